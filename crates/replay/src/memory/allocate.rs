//! Gives each of the program's allocations its home.

use std::collections::BTreeMap;
use std::sync::Arc;

use vkreel_codec::ids::MemoryId;
use vkreel_codec::{Facts, chain};
use vkreel_device::host_memory::HostBlock;
use vkreel_device::patch::has_device_address;
use vkreel_format::ApiCall;
use vkreel_platform::memory::MemoryHandle;
use vkreel_schema::args;
use vkreel_state::id;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::MemoryPropertyFlags as Flags;

use super::block::BlockKind;
use super::{Allocation, Block, Memories, SHARED};
use crate::Result;
use crate::device::Device;
use crate::error::{required, succeeded};
use crate::handles::Decoded;

const COHERENT: Flags = Flags::HOST_VISIBLE.union(Flags::HOST_COHERENT);
/// On another GPU the last buffer of an allocation may need more padding than it had.
const SLACK: u64 = 16 << 10;

impl Memories {
    /// A type among `allowed` for memory that had `flags`.
    pub(super) fn type_like(&self, flags: Flags, allowed: u32) -> Result<u32> {
        let (needed, liked) = match flags.contains(Flags::HOST_VISIBLE) {
            true => (COHERENT, Flags::HOST_CACHED),
            false => (Flags::empty(), Flags::DEVICE_LOCAL),
        };
        Ok(self.gpu.memory_type(allowed, needed, liked)?)
    }

    pub fn home(&mut self, memory: MemoryId) -> Result<&Arc<Block>> {
        self.home_among(memory, u32::MAX)
    }

    /// A home that is yet to be made gets one of the `allowed` types.
    pub(super) fn home_among(&mut self, memory: MemoryId, allowed: u32) -> Result<&Arc<Block>> {
        let allocation = self.allocation(memory)?;
        if allocation.home.is_none() {
            let kind = BlockKind {
                type_index: self.type_like(allocation.flags, allowed)?,
                is_mapped: allocation.is_host_visible(),
                is_tiled: false,
                has_address: allocation.has_address,
            };
            let home = Block::of_kind(&self.gpu, kind, allocation.size.saturating_add(SLACK))?;
            required(self.allocations.get_mut(&memory))?.home = Some(Arc::new(home));
        }
        required(self.allocation(memory)?.home.as_ref())
    }
}

impl Device {
    pub fn allocate(&mut self, memory: MemoryId, decoded: &Decoded, facts: &Facts) -> Result<()> {
        let info = decoded.info(|args: &args::AllocateMemory| &args.allocate_info)?;
        let is_imported = info.find::<vk::ImportMemoryHostPointerInfoEXT>().is_some();
        let info = info.value();
        // SAFETY: The info is decoded.
        let has_address = unsafe { has_device_address(info) };
        let types = &self.memories.recorded_types;
        let recorded = types.get(info.memory_type_index as usize).copied();
        let flags = recorded
            .filter(|flags| !is_imported || flags.contains(Flags::HOST_VISIBLE))
            .unwrap_or(COHERENT);
        let mut allocation = Allocation {
            size: info.allocation_size,
            flags,
            has_address,
            recorded_address: [facts.host_address, facts.opaque_address]
                .into_iter()
                .flatten()
                .find(|it| *it != 0),
            has_recorded_address: false,
            home: None,
            stand_in: None,
            residents: BTreeMap::new(),
            longest: 0,
            has_moved_any: false,
        };
        // SAFETY: The info is decoded.
        let address = facts
            .host_address
            .filter(|_| unsafe { self.patcher.needs_repeatable_address(info) });
        // An address that is taken shows when the program asks for a buffer's.
        let address = address.filter(|address| *address != 0 && self.memories.next_import.is_none());
        let pages = address.and_then(|address| HostBlock::at(address, info.allocation_size).ok());
        if self.memories.is_same_gpu || pages.is_some() {
            let is_usable = Some(flags) == recorded && (flags.contains(COHERENT) || !allocation.is_host_visible());
            let type_index = Some(info.memory_type_index).filter(|_| self.memories.is_same_gpu && is_usable);
            let home = self.make_home(&mut allocation, type_index, info, facts, pages)?;
            allocation.home = Some(Arc::new(home));
        }
        self.memories.allocations.insert(memory, allocation);
        self.handles.insert(memory, vk::ObjectType::DEVICE_MEMORY, 0, 0);
        Ok(())
    }

    /// As like the program's allocation as the driver needs it to be to give the same addresses.
    fn make_home(
        &mut self,
        allocation: &mut Allocation,
        type_index: Option<u32>,
        recorded: &vk::MemoryAllocateInfo,
        facts: &Facts,
        pages: Option<HostBlock>,
    ) -> Result<Block> {
        let allowed = pages
            .as_ref()
            .map_or(Ok(u32::MAX), |pages| self.importable_types(pages))?;
        let memory_type_index = match type_index.filter(|index| allowed >> index & 1 != 0) {
            Some(index) => index,
            None => self.memories.type_like(allocation.flags, allowed)?,
        };
        let arena = vkreel_codec::Arena::new();
        let mut info = vk::MemoryAllocateInfo {
            allocation_size: allocation.size,
            memory_type_index,
            ..Default::default()
        };
        if allocation.has_address {
            let flags = vk::MemoryAllocateFlagsInfo::builder().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            chain::push(&mut info.next, flags.build(), &arena);
        }
        if let Some(dedicated) = self.dedication(recorded, memory_type_index) {
            chain::push(&mut info.next, dedicated, &arena);
        }
        // SAFETY: The info is decoded.
        let export = unsafe { chain::find::<vk::ExportMemoryAllocateInfo>(recorded.next) };
        if pages.is_none() && export.is_some_and(|export| self.shares(export.handle_types)) {
            let export = vk::ExportMemoryAllocateInfo::builder().handle_types(SHARED);
            chain::push(&mut info.next, export.build(), &arena);
        }
        if let Some(fd) = self.memories.next_import.take().map(MemoryHandle::into_imported) {
            let import = vk::ImportMemoryFdInfoKHR::builder().handle_type(SHARED).fd(fd);
            chain::push(&mut info.next, import.build(), &arena);
        }
        let is_mapped = allocation.is_host_visible();
        // SAFETY: The chain is in the arena, and the type is coherent if the host uses it.
        unsafe {
            let mut plain = info;
            let is_repeatable = self
                .patcher
                .allocation(&mut info, facts.opaque_address, pages.as_ref(), &arena);
            allocation.has_recorded_address = pages.is_some() || (is_repeatable && facts.opaque_address.is_some());
            match Block::new(&self.gpu, &info, is_mapped, pages) {
                Err(error) if facts.opaque_address.is_some() && !error.is_fatal() => {
                    allocation.has_recorded_address = false;
                    self.patcher.allocation(&mut plain, None, None, &arena);
                    Block::new(&self.gpu, &plain, is_mapped, None)
                }
                made => made,
            }
        }
    }

    /// The program's dedication of an allocation, if the resource still has its size and can have its type.
    fn dedication(&self, info: &vk::MemoryAllocateInfo, type_index: u32) -> Option<vk::MemoryDedicatedAllocateInfo> {
        // SAFETY: The info is decoded, and the resource is this device's.
        unsafe {
            let recorded = chain::find::<vk::MemoryDedicatedAllocateInfo>(info.next)?;
            let image = self.handles.get::<vk::Image>(id(recorded.image)).unwrap_or_default();
            let buffer = self.handles.get::<vk::Buffer>(id(recorded.buffer)).unwrap_or_default();
            let needs = match (image.is_null(), buffer.is_null()) {
                (false, _) => self.gpu.get_image_memory_requirements(image),
                (_, false) => self.gpu.get_buffer_memory_requirements(buffer),
                _ => return None,
            };
            let fits = needs.size == info.allocation_size && needs.memory_type_bits >> type_index & 1 != 0;
            let dedicated = vk::MemoryDedicatedAllocateInfo::builder().image(image).buffer(buffer);
            fits.then_some(dedicated.build())
        }
    }

    fn importable_types(&self, pages: &HostBlock) -> Result<u32> {
        let import = pages.import_info();
        let mut properties = vk::MemoryHostPointerPropertiesEXT::default();
        // SAFETY: The pages are mapped, and the answer goes to a local.
        succeeded(unsafe {
            self.call(args::GetMemoryHostPointerPropertiesEXT {
                device: self.gpu.handle(),
                handle_type: import.handle_type,
                host_pointer: import.host_pointer,
                memory_host_pointer_properties: &raw mut properties,
            })?
        })?;
        Ok(properties.memory_type_bits)
    }

    /// `decoded` asks for the address of a buffer or an acceleration structure.
    pub fn compare_address(&mut self, call: &ApiCall, decoded: &Decoded) -> Result<()> {
        let address = self.pass_on(decoded)?;
        self.memories.note_addresses(address != call.returned, false);
        Ok(())
    }
}
