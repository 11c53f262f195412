//! Writes Vulkan calls as JSON, for tests that need no GPU.
//!
//! Members have their names in C, and one that is left out is zero. Types and counts are filled in. An enum is the end
//! of its name, flags are such names with `|` between them, and a struct can be an array of its members in order. A
//! chain is a `pNext` with one key, the name of the struct. `-1` has every bit set.
//!
//! ```
//! let arguments = serde_json::json!({"srcBuffer": 1, "dstBuffer": 2, "pRegions": [{"size": 16}]});
//! let (entry, bytes) = vkreel_test_calls::encode("vkCmdCopyBuffer", &arguments);
//! assert!(vkreel_codec::decode_call(entry, &bytes, &Default::default()).is_ok());
//! ```
#![allow(unsafe_code, clippy::unwrap_used)]

use serde_json::Value;
use vkreel_codec::{Arena, Decoded, Encoder, Outputs};
use vkreel_schema::{EntryPoint, EnumInfo, Length, Member, Scalar, Shape, Struct, Type};

/// The encoded arguments of a call.
///
/// # Panics
/// If a name is not Vulkan's.
pub fn encode(name: &str, arguments: &Value) -> (EntryPoint, Vec<u8>) {
    let entry = EntryPoint::from_name(name).unwrap_or_else(|| panic!("there is no {name}"));
    let arena = Arena::new();
    let start = store(
        &arena,
        &[struct_bytes(&entry.command().info().params, arguments, &arena)],
    );
    let mut bytes = Vec::new();
    // SAFETY: The struct is this command's, and each count is that of an array in the arena.
    unsafe { Encoder::new(&mut bytes, &Decoded, Outputs::Written).call(entry.command(), start) };
    (entry, bytes)
}

fn store(arena: &Arena, elements: &[Vec<u8>]) -> *const u8 {
    let bytes = elements.concat();
    let start = arena
        .zeroed(elements.len(), elements.first().map_or(0, Vec::len))
        .as_ptr();
    // SAFETY: The elements have one size, and the arena has just made room for them all.
    unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    start
}

fn pointer_to(arena: &Arena, elements: &[Vec<u8>]) -> Vec<u8> {
    store(arena, elements).expose_provenance().to_le_bytes().into()
}

fn struct_bytes(info: &Struct, value: &Value, arena: &Arena) -> Vec<u8> {
    let mut bytes = vec![0; info.size.into()];
    let mut put = |member: &Member, value: &[u8]| bytes[member.offset.into()..][..value.len()].copy_from_slice(value);
    let own = info
        .members
        .iter()
        .filter(|member| !matches!(member.ty, Type::SType | Type::Next));
    let named = |name: &str| {
        info.members
            .iter()
            .find(|it| it.name == name)
            .unwrap_or_else(|| panic!("{} has no {name}", info.name))
    };
    let given: Vec<_> = match value {
        Value::Array(values) => own.zip(values).collect(),
        _ => value
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| (named(name), value))
            .collect(),
    };
    if let Some(s_type) = info.s_type {
        put(&info.members[0], &s_type.to_le_bytes());
    }
    for (member, value) in given {
        let elements = |values: &Value| {
            Vec::from_iter(
                values
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| element(member.ty, it, arena)),
            )
        };
        let bytes = match member.shape {
            Shape::Value | Shape::Selected(_) => element(member.ty, value, arena),
            Shape::Array(..) => elements(value).concat(),
            Shape::Pointer(Length::One) => pointer_to(arena, &[element(member.ty, value, arena)]),
            Shape::Pointer(_) => pointer_to(arena, &elements(value)),
            Shape::Pointers(_) => {
                let arrays = value
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|array| pointer_to(arena, &elements(array)));
                pointer_to(arena, &Vec::from_iter(arrays))
            }
        };
        put(member, &bytes);
        if let Shape::Pointer(Length::Count(count)) | Shape::Pointers(Length::Count(count)) = member.shape {
            let count = &info.members[usize::from(count)];
            let number = element(count.ty, &value.as_array().unwrap().len().into(), arena);
            put(
                count,
                &if count.shape == Shape::Value {
                    number
                } else {
                    pointer_to(arena, &[number])
                },
            );
        }
    }
    bytes
}

fn element(ty: Type, value: &Value, arena: &Arena) -> Vec<u8> {
    let number = match (ty, value) {
        (Type::Nested(index), _) => return struct_bytes(Struct::at(index), value, arena),
        (Type::Next, _) => {
            let (name, link) = value.as_object().unwrap().iter().next().unwrap();
            return pointer_to(
                arena,
                &[element(Type::Nested(Struct::index_of_name(name).unwrap()), link, arena)],
            );
        }
        (Type::Text, Value::String(text)) => arena.text(text.as_bytes()).expose_provenance() as i64,
        (Type::Scalar(Scalar::F32), _) => (value.as_f64().unwrap() as f32).to_bits().into(),
        (Type::Enum(index) | Type::Flags(index) | Type::Flags64(index), Value::String(names)) => names
            .split('|')
            .fold(0, |bits, name| bits | value_of(EnumInfo::at(index), name)),
        _ => value.as_i64().unwrap_or_else(|| panic!("{value} is no number")),
    };
    number.to_le_bytes()[..ty.size()].into()
}

/// Of the values whose names end so, the one with the shortest name.
fn value_of(info: &EnumInfo, ending: &str) -> i64 {
    let matches = info
        .values
        .iter()
        .filter(|(_, name)| name.replace("_BIT", "").ends_with(&format!("_{ending}")));
    matches
        .min_by_key(|(_, name)| name.len())
        .unwrap_or_else(|| panic!("{} has no {ending}", info.name))
        .0
}
