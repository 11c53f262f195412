//! Bindings and addresses.

use serde_json::json;
use vkreel_codec::Arena;
use vkreel_codec::ids::Id;
use vkreel_commands::{AddressMap, Resource, memory_bindings};

use crate::support::call;

#[test]
fn both_forms_of_a_bind_give_the_same_binding() {
    let arena = Arena::new();
    let bindings = |name, arguments| memory_bindings(call(name, &arguments, &arena), &arena);
    let first = bindings("vkBindImageMemory", json!([99, 10, 5, 256]));
    assert_eq!(
        (first[0].resource, first[0].memory, first[0].offset),
        (Resource::Image(Id::new(10)), Id::new(5), 256)
    );
    assert_eq!(
        first,
        bindings(
            "vkBindImageMemory2",
            json!({"device": 99, "pBindInfos": [[10, 5, 256]]})
        )
    );
    assert_eq!(
        bindings("vkBindBufferMemory", json!([99, 1, 5, 0]))[0].resource,
        Resource::Buffer(Id::new(1))
    );
}

#[test]
fn an_address_belongs_to_the_object_that_lives_at_the_time() {
    let mut map = AddressMap::default();
    map.insert_for(0..5, 1, 1000, 100);
    map.insert_for(5..9, 2, 1050, 1 << 40);
    assert_eq!(
        [4, 5, 9].map(|time| map.find_at(time, 1060)),
        [Some((1, 60)), Some((2, 10)), None]
    );
    assert_eq!(
        [999, 1099, 1100].map(|address| map.find_at(0, address)),
        [None, Some((1, 99)), None]
    );
}

#[test]
fn of_objects_that_share_an_address_the_last_wins_until_it_is_removed() {
    let mut map = AddressMap::default();
    map.insert(2, 0, u64::MAX);
    map.insert(1, 1000, 7);
    assert_eq!(map.find(1006), Some((1, 6)));
    map.remove(1);
    assert_eq!(map.find(1006), Some((2, 1006)));
}
