//! Finds the buffers behind device addresses.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use vulkanalia::vk;

#[derive(Default)]
pub struct AddressBook {
    /// The size of each buffer, by its address and handle.
    sizes: BTreeMap<(u64, u64), u64>,
    addresses: FxHashMap<vk::Buffer, u64>,
    /// The size of the largest buffer so far, which bounds a search.
    longest: u64,
}

impl AddressBook {
    pub fn insert(&mut self, buffer: vk::Buffer, address: u64, size: u64) {
        self.addresses.insert(buffer, address);
        self.sizes.insert((address, vk::Handle::as_raw(buffer)), size);
        self.longest = self.longest.max(size);
    }

    pub fn remove(&mut self, buffer: vk::Buffer) {
        if let Some(address) = self.addresses.remove(&buffer) {
            self.sizes.remove(&(address, vk::Handle::as_raw(buffer)));
        }
    }

    /// The buffer that starts last among those that hold the address, and the offset in it.
    pub fn find(&self, address: u64) -> Option<(vk::Buffer, u64)> {
        let mut near = self
            .sizes
            .range((address.saturating_sub(self.longest), 0)..=(address, u64::MAX));
        let (&(start, buffer), _) = near.rfind(|((start, _), size)| address - start < **size)?;
        Some((vk::Handle::from_raw(buffer), address - start))
    }
}
