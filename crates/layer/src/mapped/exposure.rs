//! Where resources lie in host-visible memory, and which of their bytes shaders can write.

use vulkanalia::vk;

use super::MappedMemory;
use super::allocation::{Allocation, Scene};
use super::residents::{Resident, Resource};
use super::stores::Stores;
use crate::device::Device;
use crate::effects::Effects;

#[derive(Clone, Copy)]
pub struct Shape {
    pub size: u64,
    /// A tiled image.
    pub is_opaque: bool,
    /// The work that can write an image with no command naming it.
    pub writers: Stores,
    pub is_preinitialized: bool,
}

impl MappedMemory {
    pub fn create(&mut self, resource: Resource, shape: Shape) {
        self.unbound.insert(resource, shape);
    }

    pub fn bind(&mut self, device: &Device, resource: Resource, memory: vk::DeviceMemory, offset: u64) {
        let (Some(shape), Some(allocation)) = (self.unbound.remove(&resource), self.allocations.get_mut(&memory))
        else {
            return;
        };
        let Shape {
            size,
            is_opaque,
            writers,
            ..
        } = shape;
        let span = offset.min(allocation.size())..offset.saturating_add(size).min(allocation.size());
        let is_exposed = !is_opaque && writers.when_rendering;
        let exposed = if is_exposed { span.clone() } else { 0..0 };
        let scene = Scene {
            device,
            progress: &self.progress,
            stores_through_addresses: self.stores.through_addresses,
        };
        allocation.add_resident(
            scene,
            resource,
            Resident {
                span,
                is_opaque,
                exposed,
                has_address: false,
                writers,
            },
        );
        self.homes.insert(resource, memory);
        if allocation.residents.is_mixed() {
            self.mixed.insert(memory);
        }
        if is_exposed {
            self.exposed.insert(memory);
            self.stores.when_rendering = true;
        }
    }

    /// Sparse bindings are not followed: any work may write anywhere in such memory.
    pub fn bind_sparse(&mut self, memory: vk::DeviceMemory) {
        if let Some(allocation) = self.allocations.get_mut(&memory) {
            let span = 0..allocation.size();
            allocation.residents.insert(
                Resource::Sparse,
                Resident {
                    exposed: span.clone(),
                    span,
                    is_opaque: false,
                    has_address: false,
                    writers: Stores::default(),
                },
            );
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

    pub(super) fn home(&mut self, resource: Resource) -> Option<(vk::DeviceMemory, &mut Allocation)> {
        let memory = *self.homes.get(&resource)?;
        Some((memory, self.allocations.get_mut(&memory)?))
    }

    /// A descriptor lets shaders write this part of a buffer.
    pub fn expose(&mut self, buffer: vk::Buffer, offset: u64, size: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.home(resource)
            && let Some(span) = allocation.residents.part(resource, offset, size)
        {
            allocation.residents.expose(resource, span);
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
            self.expose(vk::Handle::from_raw(buffer), offset, size);
        }
    }

    pub fn give_address(&mut self, buffer: vk::Buffer, address: u64) {
        let resource = Resource::Buffer(buffer);
        if let Some((memory, allocation)) = self.home(resource)
            && let Some(span) = allocation.residents.part(resource, 0, vk::WHOLE_SIZE)
        {
            allocation.residents.give_address(resource);
            self.addresses
                .insert(vkreel_codec::id(buffer), address, span.end - span.start);
            self.exposed.insert(memory);
        }
    }

    pub fn add_shader(&mut self, stores: Stores) {
        if stores.through_addresses && !self.stores.through_addresses {
            self.allocations
                .values_mut()
                .for_each(|allocation| allocation.residents.outdate_exposed());
        }
        self.stores = self.stores.or(stores);
    }

    pub(super) fn has_stores(&self, effects: &Effects) -> bool {
        self.stores.happen_in(effects) || self.has_sparse
    }
}
