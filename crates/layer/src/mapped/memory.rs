//! The host-visible allocations of a device, and the calls in which the program maps and uses them.

use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::BufferId;
use vkreel_commands::AddressMap;
use vulkanalia::vk;

use super::allocation::Allocation;
use super::pages::Backing;
use super::progress::Progress;
use super::resources::ResourceInfo;
use super::stores::ShaderStores;
use super::unrepeatable::Unrepeatable;
use crate::effects::Resource;
use crate::link::DeviceLink;

type Allocations = FxHashMap<vk::DeviceMemory, Allocation>;

#[derive(Default)]
pub struct MappedMemory {
    prefers_two_views: bool,
    pub progress: Progress,
    /// A wait of the layer's own has failed, so it tries no other.
    pub has_stalled: bool,
    pub(super) has_refresher: bool,
    pub(super) allocations: Allocations,
    /// The allocations that the program can write now, those that unfinished commands write, and those with anything
    /// that shaders can reach.
    pub(super) mapped: FxHashSet<vk::DeviceMemory>,
    pub(super) busy: FxHashSet<vk::DeviceMemory>,
    pub(super) exposed: FxHashSet<vk::DeviceMemory>,
    /// Those that have held both tiled images and other resources.
    pub(super) tiled_among_others: FxHashSet<vk::DeviceMemory>,
    pub(super) unbound: FxHashMap<Resource, ResourceInfo>,
    pub(super) bound_to: FxHashMap<Resource, vk::DeviceMemory>,
    /// Each view's buffer, offset and size.
    pub(super) views: FxHashMap<vk::BufferView, (vk::Buffer, u64, u64)>,
    pub(super) addresses: AddressMap<BufferId>,
    /// Of the buffers that are in no host-visible allocation.
    pub(super) unrepeatable: FxHashMap<Resource, Unrepeatable>,
    /// Imports that share host memory.
    pub(super) overlapping: Vec<[vk::DeviceMemory; 2]>,
    pub(super) stores: ShaderStores,
    pub(super) has_sparse: bool,
}

/// Runs `work` on each of some allocations.
pub(super) fn each<'a>(
    allocations: &mut Allocations,
    handles: impl IntoIterator<Item = &'a vk::DeviceMemory>,
    mut work: impl FnMut(&mut Allocation),
) {
    for handle in handles {
        if let Some(allocation) = allocations.get_mut(handle) {
            work(allocation);
        }
    }
}

impl MappedMemory {
    pub fn new(prefers_two_views: bool) -> Self {
        Self {
            prefers_two_views,
            ..Self::default()
        }
    }

    pub fn allocate(
        &mut self,
        link: &DeviceLink,
        memory: vk::DeviceMemory,
        size: u64,
        backing: Backing,
    ) -> io::Result<()> {
        let new = Allocation::new(link.clone(), memory, size, backing);
        let allocation = self.allocations.entry(memory).insert_entry(new).into_mut();
        if self.stores.through_addresses {
            allocation.resources.expose_addressed();
        }
        // The program needs no mapping to write to memory of its own.
        if let Some(own) = allocation.imported_addresses() {
            allocation.map(0..size)?;
            let overlaps = |other: &&vk::DeviceMemory| {
                let addresses = self.allocations.get(other).and_then(Allocation::imported_addresses);
                addresses.is_some_and(|other| other.start < own.end && own.start < other.end)
            };
            self.overlapping
                .extend(self.mapped.iter().filter(overlaps).map(|other| [*other, memory]));
            self.mapped.insert(memory);
        }
        Ok(())
    }

    /// The result holds pages that the driver uses until it has freed the memory.
    pub fn free(&mut self, memory: vk::DeviceMemory) -> Option<impl Sized + use<>> {
        for set in [
            &mut self.mapped,
            &mut self.busy,
            &mut self.exposed,
            &mut self.tiled_among_others,
        ] {
            set.remove(&memory);
        }
        self.overlapping.retain(|pair| !pair.contains(&memory));
        let mut allocation = self.allocations.remove(&memory)?;
        allocation.remove_guards();
        Some(allocation)
    }

    /// Precedes the destruction of the device, after which nothing may touch what the program has leaked.
    pub fn close(&mut self) {
        [&mut self.mapped, &mut self.busy, &mut self.exposed]
            .into_iter()
            .for_each(FxHashSet::clear);
    }

    /// A preinitialized image cannot declare that it may be bound to imported pages, and new memory may be for one.
    pub fn prefers_two_views(&self) -> bool {
        self.prefers_two_views && !self.unbound.values().any(|info| info.is_preinitialized)
    }

    pub fn is_tracked(&self, memory: vk::DeviceMemory) -> bool {
        self.allocations.contains_key(&memory)
    }

    /// [`MappedMemory::catch_up`] follows it, once the call is stored.
    pub fn map(&mut self, memory: vk::DeviceMemory, offset: u64, size: u64) -> io::Result<*mut u8> {
        let allocation = self.allocations.get_mut(&memory).ok_or(io::ErrorKind::NotFound)?;
        let start = allocation.map(offset..offset.saturating_add(size))?;
        self.mapped.insert(memory);
        Ok(start.wrapping_add(offset as usize))
    }

    pub fn catch_up(&mut self, memory: vk::DeviceMemory) {
        each(&mut self.allocations, [&memory], |it| it.catch_up(&self.progress));
    }

    pub fn unmap(&mut self, memory: vk::DeviceMemory) {
        if let Some(allocation) = self.allocations.get_mut(&memory).filter(|it| !it.is_imported()) {
            allocation.unmap(&self.progress);
            self.mapped.remove(&memory);
        }
    }

    /// Stores the program's writes to one allocation.
    pub fn flush(&mut self, memory: vk::DeviceMemory) {
        each(&mut self.allocations, [&memory], |it| it.flush(&self.progress));
    }

    /// The program is about to read these bytes, whatever it knows of the work that writes them.
    pub fn invalidate(&mut self, memory: vk::DeviceMemory, offset: u64, size: u64) {
        if let Some(allocation) = self.allocations.get_mut(&memory) {
            allocation.show_unfinished(&self.progress, offset..offset.saturating_add(size));
        }
    }

    pub fn flush_image(&mut self, image: vk::Image) {
        if let Some((memory, _)) = self.allocation_of(Resource::Image(image)) {
            self.flush(memory);
        }
    }

    /// What the program would find in an allocation that it has used, once its writes have been stored.
    pub fn host_bytes(&self, memory: vk::DeviceMemory, offset: u64, size: u64) -> Option<&[u8]> {
        self.allocations.get(&memory)?.host_bytes(offset, size)
    }

    pub fn flush_all(&mut self) {
        each(&mut self.allocations, &self.mapped, |it| it.flush(&self.progress));
    }

    pub fn destroy(&mut self, resource: Resource) {
        self.unbound.remove(&resource);
        self.unrepeatable.remove(&resource);
        if let Resource::Buffer(buffer) = resource {
            self.addresses.remove(vkreel_codec::id(buffer));
        }
        if let Some(allocation) = self
            .bound_to
            .remove(&resource)
            .and_then(|it| self.allocations.get_mut(&it))
        {
            allocation.remove_resource(&self.progress, resource);
        }
    }
}
