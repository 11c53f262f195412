//! Where resources lie in host-visible memory, and which of their bytes shaders can write.

use vulkanalia::vk;

use super::allocation::Allocation;
use super::memory::MappedMemory;
use super::resources::{BoundResource, ResourceInfo};
use super::stores::ShaderStores;
use crate::effects::{Effects, Resource};

impl MappedMemory {
    pub fn create(&mut self, resource: Resource, info: ResourceInfo) {
        self.unbound.insert(resource, info);
    }

    pub fn bind(&mut self, resource: Resource, memory: vk::DeviceMemory, offset: u64) {
        let (Some(info), Some(allocation)) = (self.unbound.remove(&resource), self.allocations.get_mut(&memory)) else {
            return;
        };
        let span = offset.min(allocation.size())..offset.saturating_add(info.size).min(allocation.size());
        let is_exposed = !info.is_opaque && info.writers.when_rendering;
        allocation.add_resource(&self.progress, resource, BoundResource::new(span, info, is_exposed));
        self.bound_to.insert(resource, memory);
        if allocation.resources.has_tiled_and_others() {
            self.tiled_among_others.insert(memory);
        }
        if is_exposed {
            self.exposed.insert(memory);
            self.stores.when_rendering = true;
        }
    }

    /// Sparse bindings are not followed: any work may write anywhere in such memory.
    pub fn bind_sparse(&mut self, memory: vk::DeviceMemory) {
        if let Some(allocation) = self.allocations.get_mut(&memory) {
            let everything = BoundResource::new(0..allocation.size(), ResourceInfo::default(), true);
            allocation.resources.insert(Resource::Sparse, everything);
            self.exposed.insert(memory);
            self.has_sparse = true;
        }
    }

    pub fn create_view(&mut self, view: vk::BufferView, info: &vk::BufferViewCreateInfo) {
        self.views.insert(view, (info.buffer, info.offset, info.range));
    }

    pub fn destroy_view(&mut self, view: vk::BufferView) {
        self.views.remove(&view);
    }

    pub(super) fn allocation_of(&mut self, resource: Resource) -> Option<(vk::DeviceMemory, &mut Allocation)> {
        let memory = *self.bound_to.get(&resource)?;
        Some((memory, self.allocations.get_mut(&memory)?))
    }

    /// A descriptor lets shaders write this part of a buffer.
    pub fn expose(&mut self, buffer: vk::Buffer, offset: u64, size: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.allocation_of(resource)
            && let Some(span) = allocation.resources.part(resource, offset, size)
        {
            allocation.resources.expose(resource, span);
            self.exposed.insert(memory);
        }
    }

    pub fn expose_view(&mut self, view: vk::BufferView) {
        if let Some(&(buffer, offset, size)) = self.views.get(&view) {
            self.expose(buffer, offset, size);
        }
    }

    pub fn expose_address(&mut self, address: u64, size: u64) {
        if let Some((buffer, offset)) = self.addresses.find(address) {
            self.expose(buffer.handle(), offset, size);
        }
    }

    pub fn give_address(&mut self, buffer: vk::Buffer, address: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.allocation_of(resource)
            && let Some(span) = allocation.resources.part(resource, 0, vk::WHOLE_SIZE)
        {
            allocation.resources.give_address(resource);
            self.addresses
                .insert(vkreel_codec::id(buffer), address, span.end - span.start);
            self.exposed.insert(memory);
        }
    }

    pub fn add_shader(&mut self, stores: ShaderStores) {
        if stores.through_addresses && !self.stores.through_addresses {
            for allocation in self.allocations.values_mut() {
                allocation.resources.expose_addressed();
            }
        }
        self.stores = self.stores.or(stores);
    }

    pub(super) fn has_stores(&self, effects: &Effects) -> bool {
        self.stores.happen_in(effects) || self.has_sparse
    }
}
