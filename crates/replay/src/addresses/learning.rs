//! Learns which address here stands for which of the capture's.

use vkreel_codec::ids::{BufferId, MemoryId, ObjectId, StructureId};
use vkreel_device::HostBuffer;
use vkreel_format::ApiCall;
use vkreel_schema::args;
use vkreel_shader::{AddressRange, AddressTable};
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;

use super::space::AddressSpace;
use super::translation::Addresses;
use crate::device::Device;
use crate::handles::Decoded;
use crate::portable::AddressFeatures;
use crate::{Result, required};

impl Device {
    pub fn start_translating_addresses(&mut self, features: AddressFeatures) -> Result<()> {
        let usage = vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let table = HostBuffer::near_gpu(&self.gpu, AddressTable::SIZE, usage)?;
        let address = self.buffer_address(table.handle())?;
        self.addresses = Some(Addresses::new(features, AddressSpace::new(table, address)));
        Ok(())
    }

    /// Whether acceleration structures are this driver's own, and not the capture's again.
    pub fn has_own_structures(&self) -> bool {
        self.addresses.as_ref().is_some_and(|it| it.features.has_structures)
    }

    /// `decoded` asks for the address of a buffer or an acceleration structure.
    pub fn learn_address(&mut self, call: &ApiCall, decoded: &Decoded, state: &Tracker) -> Result<()> {
        if self.addresses.is_none() {
            return self.compare_address(call, decoded);
        }
        if let Some(args) = decoded.call.try_args::<args::GetBufferDeviceAddress>() {
            let buffer = id(required(args.get(|args| &args.info))?.buffer);
            let memory = required(state.buffer(buffer))?.binding.map(|it| it.memory);
            return self.place_buffer(buffer, call.returned, memory, state);
        }
        let info = decoded.info(|args: &args::GetAccelerationStructureDeviceAddressKHR| &args.info)?;
        self.place_structure(id(info.acceleration_structure), call.returned)
    }

    /// For a buffer that has just been bound. A driver's opaque address of an allocation is its device address, as far
    /// as drivers are known; with another, shaders follow addresses that are in no buffer, which is reported.
    pub fn infer_address(&mut self, buffer: BufferId, memory: MemoryId, offset: u64, state: &Tracker) -> Result<()> {
        let is_untold = self.addresses.as_mut().is_some_and(|it| it.untold.remove(&buffer));
        match self.memories.recorded_address(memory).filter(|_| is_untold) {
            Some(start) => self.place_buffer(buffer, start.wrapping_add(offset), Some(memory), state),
            None => Ok(()),
        }
    }

    fn place_buffer(
        &mut self,
        buffer: BufferId,
        recorded: u64,
        memory: Option<MemoryId>,
        state: &Tracker,
    ) -> Result<()> {
        if self.handles.has_failed(buffer) {
            return Ok(());
        }
        let described = required(state.buffer(buffer))?;
        let range = AddressRange {
            recorded,
            real: self.buffer_address(self.handles.get(buffer)?)?,
            size: described.size,
        };
        let addresses = required(self.addresses.as_mut())?;
        addresses.space.add_buffer(buffer, range, memory);
        if described.usage.contains(vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR) {
            addresses.largest_binding_table = addresses.largest_binding_table.max(described.size);
        }
        Ok(())
    }

    pub(super) fn place_structure(&mut self, structure: StructureId, recorded: u64) -> Result<()> {
        let real = self.structure_address(structure)?;
        (required(self.addresses.as_mut())?.space).add_structure(structure, recorded, real);
        Ok(())
    }

    /// The one that it has on this device.
    pub fn structure_address(&self, structure: StructureId) -> Result<u64> {
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::builder();
        let info = &info.acceleration_structure(self.handles.get(structure)?).build();
        let device = self.gpu.handle();
        // SAFETY: The structure is this device's.
        unsafe { self.call(args::GetAccelerationStructureDeviceAddressKHR { device, info }) }
    }

    /// The object is being destroyed.
    pub fn forget_addresses(&mut self, object: ObjectId) {
        let Some(addresses) = &mut self.addresses else { return };
        addresses.space.forget(object);
        addresses.untold.remove(&object);
        let room = addresses.rooms.remove(&object).unwrap_or_default();
        room.storages.iter().for_each(|it| self.destroy_structure(it.replaced));
    }

    /// Precedes each submit. A table that has to change waits for the work that reads it.
    pub fn update_address_table(&mut self) -> Result<()> {
        let is_due = |it: &&mut Addresses| it.space.is_table_stale();
        match self.addresses.as_mut().filter(is_due) {
            Some(addresses) if self.memories.uses_addresses || self.is_for_session => {
                self.queues.wait_idle()?;
                addresses.space.write_table()
            }
            _ => Ok(()),
        }
    }

    pub fn note_stray_address(&self) {
        if let Some(address) = self.addresses.as_ref().and_then(|it| it.space.stray()) {
            self.notes.limit(format!(
                "The GPU followed the address {address:#x}, which is in no buffer or acceleration structure whose \
                 address the capture has. It found zeros there."
            ));
        }
    }
}
