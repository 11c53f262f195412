//! A device with the recorded heaps and types and no memory behind them, on which the real VMA runs.
//!
//! All its dispatchable handles are the address of one [`Simulated`], which outlives the allocator that uses them.

use std::cell::Cell;
use std::ffi::c_void;

use vulkanalia::vk::{self, Handle};

use crate::history::{Gpu, Requirements};

pub(super) struct Simulated {
    properties: vk::PhysicalDeviceProperties,
    memory: vk::PhysicalDeviceMemoryProperties,
    /// Those of the buffer or image that is being made.
    pub requirements: Cell<Requirements>,
    memory_count: Cell<u64>,
}

impl Simulated {
    pub fn new(gpu: &Gpu) -> Box<Self> {
        /// VMA leaves out the types that have a vendor's flags, unless the program opts in.
        const CORE_PROPERTIES: u32 = 0x3f;
        let alignment = |value: u64| value.min(1 << 20).next_power_of_two();
        let mut properties = vk::PhysicalDeviceProperties {
            api_version: vk::make_version(1, 0, 0),
            device_type: vk::PhysicalDeviceType::from_raw(gpu.device_type as i32),
            device_name: vk::StringArray::from_bytes(b"simulated"),
            ..Default::default()
        };
        properties.limits.max_memory_allocation_count = gpu.max_allocations;
        properties.limits.buffer_image_granularity = alignment(gpu.granularity);
        properties.limits.non_coherent_atom_size = alignment(gpu.atom_size);
        let mut memory = vk::PhysicalDeviceMemoryProperties {
            memory_heap_count: gpu.heaps.len() as u32,
            memory_type_count: gpu.types.len() as u32,
            ..Default::default()
        };
        for (place, heap) in memory.memory_heaps.iter_mut().zip(&gpu.heaps) {
            place.size = heap.size.min(1 << 56);
            place.flags = vk::MemoryHeapFlags::from_bits_truncate(heap.flags);
        }
        for (place, kind) in memory.memory_types.iter_mut().zip(&gpu.types) {
            place.property_flags = vk::MemoryPropertyFlags::from_bits_truncate(kind.flags & CORE_PROPERTIES);
            place.heap_index = kind.heap;
        }
        Box::new(Self {
            properties,
            memory,
            requirements: Cell::new(Requirements::new(0, 1, 0)),
            memory_count: Cell::new(0),
        })
    }

    pub fn handle<H: Handle<Repr = usize>>(&self) -> H {
        H::from_raw(std::ptr::from_ref(self).expose_provenance())
    }

    /// # Safety
    /// The handle came from [`Simulated::handle`] of one that is still alive.
    unsafe fn behind<'a>(handle: impl Handle<Repr = usize>) -> &'a Self {
        // SAFETY: The caller vouches for it.
        unsafe { &*std::ptr::with_exposed_provenance(handle.as_raw()) }
    }

    /// The functions that VMA calls under Vulkan 1.0.
    pub fn commands() -> (vk::InstanceCommands, vk::DeviceCommands) {
        // SAFETY: A loader that finds nothing gives no pointer to trust.
        let (instance, device) = unsafe { (vk::InstanceCommands::load(|_| None), vk::DeviceCommands::load(|_| None)) };
        let instance = vk::InstanceCommands {
            get_physical_device_properties: get_properties,
            get_physical_device_memory_properties: get_memory_properties,
            ..instance
        };
        let device = vk::DeviceCommands {
            allocate_memory,
            free_memory: destroy,
            map_memory,
            unmap_memory,
            flush_mapped_memory_ranges: accept_ranges,
            invalidate_mapped_memory_ranges: accept_ranges,
            create_buffer: create,
            create_image: create,
            destroy_buffer: destroy,
            destroy_image: destroy,
            get_buffer_memory_requirements: get_requirements,
            get_image_memory_requirements: get_requirements,
            bind_buffer_memory: bind,
            bind_image_memory: bind,
            ..device
        };
        (instance, device)
    }
}

unsafe extern "system" fn get_properties(gpu: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties) {
    // SAFETY: VMA passes the handle that it was given, and room for the answer.
    unsafe { out.write(Simulated::behind(gpu).properties) }
}

unsafe extern "system" fn get_memory_properties(gpu: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceMemoryProperties) {
    // SAFETY: As above.
    unsafe { out.write(Simulated::behind(gpu).memory) }
}

unsafe extern "system" fn get_requirements<H>(device: vk::Device, _: H, out: *mut vk::MemoryRequirements) {
    // SAFETY: As above.
    unsafe { out.write(Simulated::behind(device).requirements.get().into()) }
}

unsafe extern "system" fn allocate_memory(
    device: vk::Device,
    _: *const vk::MemoryAllocateInfo,
    _: *const vk::AllocationCallbacks,
    out: *mut vk::DeviceMemory,
) -> vk::Result {
    // SAFETY: As above.
    unsafe {
        let count = &Simulated::behind(device).memory_count;
        count.set(count.get() + 1);
        out.write(vk::DeviceMemory::from_raw(count.get()));
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn create<Info, H: Handle<Repr = u64>>(
    _: vk::Device,
    _: *const Info,
    _: *const vk::AllocationCallbacks,
    out: *mut H,
) -> vk::Result {
    // SAFETY: VMA passes room for the answer.
    unsafe { out.write(H::from_raw(1)) };
    vk::Result::SUCCESS
}

/// Neither VMA nor the player reads or writes through a mapping.
unsafe extern "system" fn map_memory(
    _: vk::Device,
    _: vk::DeviceMemory,
    _: u64,
    _: u64,
    _: vk::MemoryMapFlags,
    out: *mut *mut c_void,
) -> vk::Result {
    // SAFETY: VMA passes room for the answer.
    unsafe { out.write(std::ptr::dangling_mut()) };
    vk::Result::SUCCESS
}

extern "system" fn unmap_memory(_: vk::Device, _: vk::DeviceMemory) {}

extern "system" fn destroy<H>(_: vk::Device, _: H, _: *const vk::AllocationCallbacks) {}

extern "system" fn bind<H>(_: vk::Device, _: H, _: vk::DeviceMemory, _: u64) -> vk::Result {
    vk::Result::SUCCESS
}

extern "system" fn accept_ranges(_: vk::Device, _: u32, _: *const vk::MappedMemoryRange) -> vk::Result {
    vk::Result::SUCCESS
}

impl From<Requirements> for vk::MemoryRequirements {
    fn from(needs: Requirements) -> Self {
        Self {
            size: needs.size.max(1),
            alignment: needs.alignment.into(),
            memory_type_bits: needs.type_bits,
        }
    }
}
