//! Allocating and mapping memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::{Arena, Facts, chain, slice};
use vkreel_device::host_memory::{HostBlock, SharedBlock};
use vkreel_device::patch::{Addresses, has_device_address};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, DeviceV1_0, Handle, HasBuilder, MemoryPropertyFlags as Property};

use crate::call::Call;
use crate::device::Device;
use crate::drain::settle_checksums;
use crate::mapped::Backing;

static HAS_EXPORTED: AtomicBool = AtomicBool::new(false);

/// What an allocation's chain says about who else knows the memory.
struct ExternalUse {
    host_pointer: Option<*mut u8>,
    /// The pointer is to another device's memory, for which no pages of ours can stand in.
    is_foreign: bool,
    is_imported: bool,
    is_exported: bool,
    is_for_one_image: bool,
}

impl ExternalUse {
    unsafe fn of(info: &vk::MemoryAllocateInfo) -> Self {
        // SAFETY: The caller passes a valid info.
        unsafe {
            let pointer = chain::find::<vk::ImportMemoryHostPointerInfoEXT>(info.next);
            let pointer = pointer.filter(|import| !import.handle_type.is_empty());
            let foreign = vk::ExternalMemoryHandleTypeFlags::HOST_MAPPED_FOREIGN_MEMORY_EXT;
            let descriptor = chain::find::<vk::ImportMemoryFdInfoKHR>(info.next);
            let export = chain::find::<vk::ExportMemoryAllocateInfo>(info.next);
            let dedicated = chain::find::<vk::MemoryDedicatedAllocateInfo>(info.next);
            Self {
                host_pointer: pointer.map(|import| import.host_pointer.cast()),
                is_foreign: pointer.is_some_and(|import| import.handle_type == foreign),
                is_imported: descriptor.is_some_and(|import| !import.handle_type.is_empty()),
                is_exported: export.is_some_and(|export| !export.handle_types.is_empty()),
                is_for_one_image: dedicated.is_some_and(|dedicated| !dedicated.image.is_null()),
            }
        }
    }
}

pub fn allocate(call: &mut Call, device: &Device) {
    let (args, arena): (args::AllocateMemory, _) = (call.args(), Arena::new());
    // SAFETY: The call's arguments are valid, the patches change copies, and a block outlives its allocation.
    unsafe {
        let info = *args.allocate_info;
        let mut facts = Facts::default();
        let external = ExternalUse::of(&info);
        let properties = properties_of(device, &info);
        let attempt = |call: &mut Call, block: Option<&HostBlock>| {
            let allocate_info = arena.value(info);
            let has_opaque_address = device.patcher.allocation(allocate_info, None, block, &arena);
            call.forward_with(args::AllocateMemory { allocate_info, ..args });
            has_opaque_address
        };
        call.announce();
        let block = block_for(device, &info, &external).filter(|shared| {
            attempt(call, Some(&shared.block));
            call.has_succeeded()
        });
        if block.is_none() && attempt(call, None) && call.has_succeeded() {
            let info = vk::DeviceMemoryOpaqueCaptureAddressInfo::builder().memory(*args.memory);
            let query = args::GetDeviceMemoryOpaqueCaptureAddress::new(device.handle, &*info);
            facts.opaque_address = device.dispatch.call(query);
        }
        if device.patcher.needs_repeatable_address(&info) && call.has_succeeded() {
            let chosen = block
                .as_ref()
                .map(|shared| shared.block.as_ptr())
                .or(external.host_pointer);
            let start = chosen.or_else(|| driver_address(device, *args.memory, properties));
            facts.host_address = start.map(|start| start as u64);
        }
        call.store_with(&facts);
        if call.has_succeeded() {
            if external.is_imported && !HAS_EXPORTED.load(Relaxed) {
                device.limitation("the program imported memory from outside, whose contents are not captured");
            }
            track(device, *args.memory, &info, &external, block);
        }
    }
}

fn properties_of(device: &Device, info: &vk::MemoryAllocateInfo) -> Property {
    device.facts.memory.memory_types[info.memory_type_index as usize].property_flags
}

/// Where a driver that runs on the CPU has put new memory. That place is nearly always free in another process too.
unsafe fn driver_address(device: &Device, memory: vk::DeviceMemory, properties: Property) -> Option<*mut u8> {
    // SAFETY: The memory is host-visible and not mapped.
    properties.contains(Property::HOST_VISIBLE).then(|| unsafe {
        let start = map_whole(device, memory)?;
        device.gpu.unmap_memory(memory);
        Some(start)
    })?
}

/// # Safety
/// The memory is host-visible and not mapped.
unsafe fn map_whole(device: &Device, memory: vk::DeviceMemory) -> Option<*mut u8> {
    // SAFETY: The caller vouches for the memory.
    let start = unsafe { device.gpu.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) };
    Some(start.ok()?.cast())
}

/// Pages of our own for the allocation to import, where that is possible and useful.
unsafe fn block_for(device: &Device, info: &vk::MemoryAllocateInfo, external: &ExternalUse) -> Option<SharedBlock> {
    let properties = properties_of(device, info);
    let patcher = &device.patcher;
    let can_import = patcher.imports_host_memory || external.host_pointer.is_some();
    if !can_import || external.is_foreign || external.is_imported || external.is_exported {
        return None;
    }
    // SAFETY: The caller passes a valid info, and the query writes into a local.
    unsafe {
        let shared = if patcher.needs_repeatable_address(info) {
            SharedBlock::at_repeatable_address(info.allocation_size).ok()?
        } else if external.host_pointer.is_some() {
            SharedBlock::new(info.allocation_size).ok()?
        } else {
            let is_gpus_own =
                !patcher.is_cpu && (properties.contains(Property::DEVICE_LOCAL) || external.is_for_one_image);
            let has_opaque_address = patcher.addresses == Addresses::CaptureReplay && has_device_address(info);
            let is_suitable = properties.contains(Property::HOST_VISIBLE | Property::HOST_COHERENT)
                && !is_gpus_own
                && !has_opaque_address;
            (is_suitable && device.memory().prefers_two_views())
                .then(|| SharedBlock::new(info.allocation_size))?
                .ok()?
        };
        let mut allowed = vk::MemoryHostPointerPropertiesEXT::default();
        device.dispatch.call(args::GetMemoryHostPointerPropertiesEXT {
            device: device.handle,
            handle_type: shared.block.import_info().handle_type,
            host_pointer: shared.block.as_ptr().cast(),
            memory_host_pointer_properties: &raw mut allowed,
        })?;
        (allowed.memory_type_bits >> info.memory_type_index & 1 != 0).then_some(shared)
    }
}

unsafe fn track(
    device: &Device,
    memory: vk::DeviceMemory,
    info: &vk::MemoryAllocateInfo,
    external: &ExternalUse,
    block: Option<SharedBlock>,
) {
    let size = info.allocation_size;
    let backing = match (block, external.host_pointer) {
        (stand_in, Some(start)) => Some(Backing::Imported { start, stand_in }),
        (Some(block), None) => Some(Backing::TwoViews(block)),
        (None, None) if !properties_of(device, info).contains(Property::HOST_VISIBLE) => return,
        // SAFETY: The memory is new, and the program does not have it yet.
        (None, None) => unsafe { map_for_shadow(device, memory, info, !external.is_imported) },
    };
    // Memory that is not tracked is reported if it is ever mapped.
    if let Some(Err(error)) = backing.map(|backing| device.memory().allocate(device, memory, size, backing)) {
        device.limitation(format!("writes to imported host memory are not captured: {error}"));
    }
}

/// A shadow and a replay both start as zeros, so the driver's memory has to as well.
unsafe fn map_for_shadow(
    device: &Device,
    memory: vk::DeviceMemory,
    info: &vk::MemoryAllocateInfo,
    is_new: bool,
) -> Option<Backing> {
    let is_coherent = properties_of(device, info).contains(Property::HOST_COHERENT);
    let atom = (!is_coherent).then_some(device.facts.properties.limits.non_coherent_atom_size);
    let whole = vk::MappedMemoryRange::builder().memory(memory).size(vk::WHOLE_SIZE);
    // SAFETY: The memory is host-visible and not mapped, and the mapping has its size.
    unsafe {
        let start = map_whole(device, memory)?;
        if is_new {
            start.write_bytes(0, info.allocation_size as usize);
        }
        if is_new && !is_coherent {
            device.gpu.flush_mapped_memory_ranges(&[whole]).ok();
        }
        Some(Backing::Mapped { start, atom })
    }
}

pub fn export(call: &mut Call, _: &Device) {
    HAS_EXPORTED.store(true, Relaxed);
    call.pass();
}

pub fn free(call: &mut Call, device: &Device) {
    let _pages = device.memory().free(call.args::<args::FreeMemory>().memory);
    call.pass();
}

pub fn map(call: &mut Call, device: &Device) {
    let (memory, offset, size, data) = match call.command() {
        Command::MapMemory => {
            let args: args::MapMemory = call.args();
            (args.memory, args.offset, args.size, args.data)
        }
        _ => {
            let args: args::MapMemory2 = call.args();
            // SAFETY: The call's arguments are valid.
            let info = unsafe { &*args.memory_map_info };
            (info.memory, info.offset, info.size, args.data)
        }
    };
    let mut tracked = device.memory();
    if !tracked.is_tracked(memory) {
        drop(tracked);
        device.limitation("the program mapped memory that vkreel could not, so writes to it are not captured");
        return call.pass();
    }
    let mapped = tracked.map(memory, offset, size);
    // SAFETY: As above.
    unsafe { *data = mapped.as_ref().map_or(std::ptr::null_mut(), |start| start.cast()) };
    call.answer(mapped.map_or(vk::Result::ERROR_MEMORY_MAP_FAILED, |_| vk::Result::SUCCESS));
    call.store();
    tracked.catch_up(memory);
    drop(tracked);
    settle_checksums(device);
}

pub fn unmap(call: &mut Call, device: &Device) {
    let memory = match call.command() {
        Command::UnmapMemory => call.args::<args::UnmapMemory>().memory,
        // SAFETY: The call's arguments are valid.
        _ => unsafe { (*call.args::<args::UnmapMemory2>().memory_unmap_info).memory },
    };
    if !device.memory().is_tracked(memory) {
        return call.pass();
    }
    device.memory().unmap(memory);
    call.store_ahead();
    call.answer(vk::Result::SUCCESS);
}

pub fn flush(call: &mut Call, device: &Device) {
    let args: args::FlushMappedMemoryRanges = call.args();
    // SAFETY: The call's arguments are valid.
    let ranges = unsafe { slice(args.memory_ranges, args.memory_range_count) };
    for run in ranges.chunk_by(|one, next| one.memory == next.memory) {
        device.memory().flush(run[0].memory);
    }
    pass_if_untracked(call, device, ranges);
}

pub fn invalidate(call: &mut Call, device: &Device) {
    let args: args::InvalidateMappedMemoryRanges = call.args();
    // SAFETY: The call's arguments are valid.
    let ranges = unsafe { slice(args.memory_ranges, args.memory_range_count) };
    pass_if_untracked(call, device, ranges);
    for range in ranges {
        device.memory().invalidate(range.memory, range.offset, range.size);
    }
}

/// The layer itself flushes and invalidates the memory that it tracks, which the driver may not even see as mapped.
fn pass_if_untracked(call: &mut Call, device: &Device, ranges: &[vk::MappedMemoryRange]) {
    if ranges.iter().all(|range| device.memory().is_tracked(range.memory)) {
        call.store_ahead();
        call.answer(vk::Result::SUCCESS);
    } else {
        call.pass();
    }
}
