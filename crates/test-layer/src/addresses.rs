//! `bufferDeviceAddressCaptureReplay`. An allocation's opaque address is where its pages lie in the process.

use std::ffi::c_void;
use std::sync::Mutex;

use vk::StructureType as Type;
use vulkanalia::vk::{self, Handle};

use crate::hooks::{Hook, find, lock};
use crate::lavapipe::{device_commands, instance_commands};
use crate::quirks::quirks;

/// Each process takes its addresses from a range of its own above this one, so that they never agree by chance.
const FIRST_ADDRESS: u64 = 0x4000_0000_0000;
const PAGE: u64 = 4096;

/// Each with its address and its size. One that has been freed has a null handle.
static ALLOCATIONS: Mutex<Vec<(vk::DeviceMemory, u64, u64)>> = Mutex::new(Vec::new());

pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        _ if !quirks().capture_replay => return None,
        "vkGetPhysicalDeviceProperties" => get_properties as Hook,
        "vkGetPhysicalDeviceProperties2" => get_properties2 as Hook,
        "vkGetPhysicalDeviceFeatures2" => get_features as Hook,
        "vkAllocateMemory" => allocate as Hook,
        "vkFreeMemory" => free as Hook,
        "vkGetDeviceMemoryOpaqueCaptureAddress" => get_opaque_address as Hook,
        _ => return None,
    })
}

/// Opaque addresses are good for one version of a driver, and these are good for every lavapipe.
unsafe extern "system" fn get_properties(physical: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties) {
    (instance_commands().get_physical_device_properties)(physical, properties);
    (*properties).driver_version = 2;
}

unsafe extern "system" fn get_properties2(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceProperties2) {
    (instance_commands().get_physical_device_properties2)(physical, all);
    get_properties(physical, &raw mut (*all).properties);
}

unsafe extern "system" fn get_features(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceFeatures2) {
    (instance_commands().get_physical_device_features2)(physical, all);
    features((*all).next).for_each(|feature| *feature = vk::TRUE);
}

/// Where a chain holds the feature, if the quirk is on.
pub unsafe fn features(chain: *const c_void) -> impl Iterator<Item = *mut vk::Bool32> {
    let in_core = find::<vk::PhysicalDeviceVulkan12Features>(chain, Type::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    let alone = find::<vk::PhysicalDeviceBufferDeviceAddressFeatures>(
        chain,
        Type::PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
    );
    let in_core = in_core.map(|features| &raw mut (*features).buffer_device_address_capture_replay);
    let alone = alone.map(|features| &raw mut (*features).buffer_device_address_capture_replay);
    in_core.into_iter().chain(alone).filter(|_| quirks().capture_replay)
}

unsafe extern "system" fn allocate(
    device: vk::Device,
    info: *const vk::MemoryAllocateInfo,
    allocator: *const vk::AllocationCallbacks,
    memory: *mut vk::DeviceMemory,
) -> vk::Result {
    let flags = find::<vk::MemoryAllocateFlagsInfo>((*info).next, Type::MEMORY_ALLOCATE_FLAGS_INFO);
    if !flags.is_some_and(|flags| {
        (*flags)
            .flags
            .contains(vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY)
    }) {
        return (device_commands().allocate_memory)(device, info, allocator, memory);
    }
    let mut allocations = lock(&ALLOCATIONS);
    let size = (*info).allocation_size.next_multiple_of(PAGE);
    let own = FIRST_ADDRESS + (u64::from(std::process::id()) % 4096) * (1 << 32);
    let asked = find::<vk::MemoryOpaqueCaptureAddressAllocateInfo>(
        (*info).next,
        Type::MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO,
    );
    let address = asked
        .map(|asked| (*asked).opaque_capture_address)
        .filter(|address| *address != 0);
    let address = address.unwrap_or(own + allocations.iter().map(|allocation| allocation.2).sum::<u64>());
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    let host_pointer = libc::mmap(
        address as _,
        size as usize,
        access,
        kind | libc::MAP_FIXED_NOREPLACE,
        -1,
        0,
    );
    if host_pointer == libc::MAP_FAILED {
        return vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS;
    }
    let handle_type = vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;
    let import = vk::ImportMemoryHostPointerInfoEXT {
        handle_type,
        host_pointer,
        ..Default::default()
    };
    let info = vk::MemoryAllocateInfo {
        next: (&raw const import).cast(),
        allocation_size: size,
        ..*info
    };
    let result = (device_commands().allocate_memory)(device, &info, allocator, memory);
    allocations.push((*memory, address, size));
    result
}

/// The address can then be asked for again.
unsafe extern "system" fn free(
    device: vk::Device,
    memory: vk::DeviceMemory,
    allocator: *const vk::AllocationCallbacks,
) {
    let mut allocations = lock(&ALLOCATIONS);
    (device_commands().free_memory)(device, memory, allocator);
    if let Some(own) = allocations.iter_mut().find(|it| it.0 == memory && !memory.is_null()) {
        own.0 = Handle::null();
        libc::munmap(own.1 as _, own.2 as usize);
    }
}

unsafe extern "system" fn get_opaque_address(
    _: vk::Device,
    info: *const vk::DeviceMemoryOpaqueCaptureAddressInfo,
) -> u64 {
    lock(&ALLOCATIONS)
        .iter()
        .rfind(|allocation| allocation.0 == (*info).memory)
        .map_or(0, |allocation| allocation.1)
}
