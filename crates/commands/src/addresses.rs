//! Which object a device address lies in. A driver gives the addresses of a destroyed object to later ones.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// Sizes of one class have the same number of bits, which bounds how far before an address its holder can start.
type SizeClass = u32;
/// A size class, a first address, and the number of insertions before this one.
type Key = (SizeClass, u64, u64);

/// The address ranges of one device's buffers, or of its acceleration structures. `K` is the type of their ids.
#[derive(Clone, Default)]
pub struct AddressMap<K> {
    holders: BTreeMap<Key, Holder<K>>,
    keys: FxHashMap<K, Key>,
    /// A bit for each class that has ever had an object.
    classes: u64,
    insertions: u64,
}

#[derive(Clone)]
struct Holder<K> {
    object: K,
    size: u64,
    lifetime: Range<u32>,
}

impl<K: Copy + Eq + Hash> AddressMap<K> {
    /// For an object that lives until it is removed.
    pub fn insert(&mut self, object: K, address: u64, size: u64) {
        self.insert_for(0..u32::MAX, object, address, size);
    }

    /// For an object that lives at these times, on a clock of the caller's.
    pub fn insert_for(&mut self, lifetime: Range<u32>, object: K, address: u64, size: u64) {
        self.remove(object);
        let key = (size.max(1).ilog2(), address, self.insertions);
        self.holders.insert(key, Holder { object, size, lifetime });
        self.keys.insert(object, key);
        self.classes |= 1 << key.0;
        self.insertions += 1;
    }

    /// The object has been destroyed.
    pub fn remove(&mut self, object: K) {
        if let Some(key) = self.keys.remove(&object) {
            self.holders.remove(&key);
        }
    }

    /// As [`AddressMap::find_at`], where no object has a lifetime.
    pub fn find(&self, address: u64) -> Option<(K, u64)> {
        self.find_at(0, address)
    }

    /// The object that holds an address at a time, and the offset in it. Of several, it is the one inserted last.
    pub fn find_at(&self, time: u32, address: u64) -> Option<(K, u64)> {
        let last = self.holding(time, address).max_by_key(|(insertion, _)| *insertion);
        last.map(|(_, place)| place)
    }

    /// All objects that hold an address at a time, each with the offset in it.
    pub fn all_at(&self, time: u32, address: u64) -> impl Iterator<Item = (K, u64)> {
        self.holding(time, address).map(|(_, place)| place)
    }

    /// Each with the number of its insertion.
    fn holding(&self, time: u32, address: u64) -> impl Iterator<Item = (u64, (K, u64))> {
        let near = move |class: SizeClass| {
            let first = address.saturating_sub(u64::MAX >> (63 - class));
            self.holders.range((class, first, 0)..=(class, address, u64::MAX))
        };
        (0..u64::BITS)
            .filter(|class| self.classes >> class & 1 != 0)
            .flat_map(near)
            .filter(move |((_, start, _), holder)| address - start < holder.size && holder.lifetime.contains(&time))
            .map(move |((_, start, insertion), holder)| (*insertion, (holder.object, address - start)))
    }
}
