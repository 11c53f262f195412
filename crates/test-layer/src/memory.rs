//! Memory types and requirements like those of a discrete GPU.

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use vk::MemoryPropertyFlags as Property;
use vulkanalia::vk::{self, Handle};

use crate::hooks::{Hook, array, lock};
use crate::lavapipe::{device_commands, instance_commands};
use crate::quirks::quirks;

const COHERENT: Property = Property::HOST_VISIBLE.union(Property::HOST_COHERENT);
const TYPES: [Property; 5] = [
    Property::DEVICE_LOCAL,
    COHERENT,
    Property::HOST_VISIBLE.union(Property::HOST_CACHED),
    COHERENT.union(Property::HOST_CACHED),
    COHERENT.union(Property::DEVICE_LOCAL),
];
const ALL_TYPES: u32 = (1 << TYPES.len()) - 1;
/// As on real drivers, only coherent host memory can be imported from a pointer.
const IMPORTABLE_TYPES: u32 = 0b01010;
/// As on NVIDIA's driver, the host cannot reach the memory of sparse resources.
const SPARSE_TYPES: u32 = 0b00001;
/// Lavapipe asks for this much of sparse resources, and of no others.
const SPARSE_ALIGNMENT: u64 = 4096;
const SPARSE_BLOCK: u64 = 64 << 10;
const ALIGNMENT: u64 = 2048;

pub fn hook(name: &str) -> Option<Hook> {
    let types = quirks().memory_types;
    let requirements = quirks().memory_types || quirks().alignment;
    Some(match name {
        "vkGetPhysicalDeviceMemoryProperties" if types => get_memory_properties as Hook,
        "vkGetPhysicalDeviceMemoryProperties2" if types => get_memory_properties2 as Hook,
        "vkGetMemoryHostPointerPropertiesEXT" if types => get_host_pointer_properties as Hook,
        "vkAllocateMemory" if types => allocate as Hook,
        "vkFreeMemory" if types => free as Hook,
        "vkMapMemory" if types => map as Hook,
        "vkMapMemory2" if types => map2 as Hook,
        "vkFlushMappedMemoryRanges" if types => synchronize::<true> as Hook,
        "vkInvalidateMappedMemoryRanges" if types => synchronize::<false> as Hook,
        "vkGetBufferMemoryRequirements" if requirements => get_buffer_memory_requirements as Hook,
        "vkGetImageMemoryRequirements" if requirements => get_image_memory_requirements as Hook,
        "vkGetBufferMemoryRequirements2" if requirements => get_buffer_memory_requirements2 as Hook,
        "vkGetImageMemoryRequirements2" if requirements => get_image_memory_requirements2 as Hook,
        "vkGetDeviceBufferMemoryRequirements" if requirements => get_device_buffer_memory_requirements as Hook,
        "vkGetDeviceImageMemoryRequirements" if requirements => get_device_image_memory_requirements as Hook,
        _ => return None,
    })
}

unsafe extern "system" fn get_memory_properties(
    physical: vk::PhysicalDevice,
    memory: *mut vk::PhysicalDeviceMemoryProperties,
) {
    (instance_commands().get_physical_device_memory_properties)(physical, memory);
    let memory = &mut *memory;
    (memory.memory_type_count, memory.memory_heap_count) = (TYPES.len() as u32, 2);
    memory.memory_heaps[1] = vk::MemoryHeap {
        flags: vk::MemoryHeapFlags::empty(),
        ..memory.memory_heaps[0]
    };
    for (slot, property_flags) in memory.memory_types.iter_mut().zip(TYPES) {
        *slot = vk::MemoryType {
            property_flags,
            heap_index: u32::from(!property_flags.contains(Property::DEVICE_LOCAL)),
        };
    }
}

unsafe extern "system" fn get_memory_properties2(
    physical: vk::PhysicalDevice,
    memory: *mut vk::PhysicalDeviceMemoryProperties2,
) {
    get_memory_properties(physical, &raw mut (*memory).memory_properties);
}

unsafe extern "system" fn get_host_pointer_properties(
    _: vk::Device,
    _: vk::ExternalMemoryHandleTypeFlags,
    _: *const c_void,
    properties: *mut vk::MemoryHostPointerPropertiesEXT,
) -> vk::Result {
    (*properties).memory_type_bits = IMPORTABLE_TYPES;
    vk::Result::SUCCESS
}

fn change_requirements(requirements: &mut vk::MemoryRequirements) {
    let is_sparse = requirements.alignment >= SPARSE_ALIGNMENT;
    if quirks().memory_types {
        requirements.memory_type_bits = if is_sparse { SPARSE_TYPES } else { ALL_TYPES };
    }
    if quirks().alignment {
        requirements.alignment = if is_sparse {
            SPARSE_BLOCK
        } else {
            requirements.alignment.max(ALIGNMENT)
        };
        requirements.size = (requirements.size + 1).next_multiple_of(requirements.alignment);
    }
}

macro_rules! requirement_hooks {
    ($($name:ident($subject:ty) -> $answer:ty $(: $field:ident)?;)*) => {$(
        unsafe extern "system" fn $name(device: vk::Device, subject: $subject, answer: *mut $answer) {
            (device_commands().$name)(device, subject, answer);
            change_requirements(&mut (*answer)$(.$field)?);
        }
    )*};
}

requirement_hooks! {
    get_buffer_memory_requirements(vk::Buffer) -> vk::MemoryRequirements;
    get_image_memory_requirements(vk::Image) -> vk::MemoryRequirements;
    get_buffer_memory_requirements2(*const vk::BufferMemoryRequirementsInfo2) -> vk::MemoryRequirements2: memory_requirements;
    get_image_memory_requirements2(*const vk::ImageMemoryRequirementsInfo2) -> vk::MemoryRequirements2: memory_requirements;
    get_device_buffer_memory_requirements(*const vk::DeviceBufferMemoryRequirements) -> vk::MemoryRequirements2: memory_requirements;
    get_device_image_memory_requirements(*const vk::DeviceImageMemoryRequirements) -> vk::MemoryRequirements2: memory_requirements;
}

struct Allocation {
    flags: Property,
    layout: Layout,
    /// For memory that is not coherent, the address of the host's copy, which only a flush or an invalidate links to
    /// what the GPU sees.
    cache: Option<usize>,
}

static ALLOCATIONS: Mutex<BTreeMap<u64, Allocation>> = Mutex::new(BTreeMap::new());

unsafe extern "system" fn allocate(
    device: vk::Device,
    info: *const vk::MemoryAllocateInfo,
    allocator: *const vk::AllocationCallbacks,
    memory: *mut vk::DeviceMemory,
) -> vk::Result {
    let real_info = vk::MemoryAllocateInfo {
        memory_type_index: 0,
        ..*info
    };
    let result = (device_commands().allocate_memory)(device, &real_info, allocator, memory);
    if result == vk::Result::SUCCESS {
        let flags = TYPES[(*info).memory_type_index as usize];
        let layout = Layout::from_size_align_unchecked((*info).allocation_size as usize, 4096);
        let cache = (flags & COHERENT == Property::HOST_VISIBLE).then(|| alloc::alloc_zeroed(layout) as usize);
        lock(&ALLOCATIONS).insert((*memory).as_raw(), Allocation { flags, layout, cache });
    }
    result
}

unsafe extern "system" fn free(device: vk::Device, memory: vk::DeviceMemory, _: *const vk::AllocationCallbacks) {
    if let Some(Allocation {
        layout,
        cache: Some(cache),
        ..
    }) = lock(&ALLOCATIONS).remove(&memory.as_raw())
    {
        alloc::dealloc(cache as *mut u8, layout);
    }
    (device_commands().free_memory)(device, memory, null());
}

/// Lavapipe's memory is always mapped, so asking again costs nothing and needs no unmap.
unsafe fn real_address(device: vk::Device, memory: vk::DeviceMemory) -> *mut u8 {
    let mut address = null_mut();
    let _ = (device_commands().map_memory)(
        device,
        memory,
        0,
        vk::WHOLE_SIZE,
        vk::MemoryMapFlags::empty(),
        &mut address,
    );
    address.cast()
}

unsafe extern "system" fn map(
    device: vk::Device,
    memory: vk::DeviceMemory,
    offset: u64,
    _size: u64,
    _: vk::MemoryMapFlags,
    address: *mut *mut u8,
) -> vk::Result {
    let allocation = &lock(&ALLOCATIONS)[&memory.as_raw()];
    if !allocation.flags.contains(Property::HOST_VISIBLE) {
        return vk::Result::ERROR_MEMORY_MAP_FAILED;
    }
    *address = allocation
        .cache
        .map_or_else(|| real_address(device, memory), |cache| cache as *mut u8)
        .add(offset as usize);
    vk::Result::SUCCESS
}

unsafe extern "system" fn map2(
    device: vk::Device,
    info: *const vk::MemoryMapInfo,
    address: *mut *mut u8,
) -> vk::Result {
    map(
        device,
        (*info).memory,
        (*info).offset,
        (*info).size,
        (*info).flags,
        address,
    )
}

unsafe extern "system" fn synchronize<const FLUSH: bool>(
    device: vk::Device,
    count: u32,
    ranges: *const vk::MappedMemoryRange,
) -> vk::Result {
    for range in array(ranges, count) {
        if let Allocation {
            layout,
            cache: Some(cache),
            ..
        } = lock(&ALLOCATIONS)[&range.memory.as_raw()]
        {
            let offset = range.offset as usize;
            let host = (cache as *mut u8).add(offset);
            let gpu = real_address(device, range.memory).add(offset);
            let (from, to) = if FLUSH { (host, gpu) } else { (gpu, host) };
            to.copy_from_nonoverlapping(from, (range.size as usize).min(layout.size() - offset));
        }
    }
    vk::Result::SUCCESS
}
