//! Buffers and images of vkreel's own, each with its memory.

use std::ptr::NonNull;

use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::MemoryPropertyFlags as Memory;

use crate::error::unsupported;
use crate::host_memory::HostBlock;
use crate::{DeviceError, Gpu};

/// Whoever gives it to the GPU keeps it until that work is done.
pub struct OwnedBuffer {
    gpu: Gpu,
    handle: vk::Buffer,
    memory: vk::DeviceMemory,
    size: u64,
    /// The pages that its memory imports, which must outlive that.
    pages: Option<HostBlock>,
}

impl OwnedBuffer {
    /// A buffer in the GPU's own memory.
    pub fn new(gpu: &Gpu, size: u64, usage: vk::BufferUsageFlags) -> Result<Self, DeviceError> {
        Self::in_memory(gpu, size, usage, Memory::empty(), Memory::DEVICE_LOCAL, None)
    }

    /// A buffer with an address, in which the driver prepares generated commands.
    ///
    /// # Safety
    /// The device has `VK_EXT_device_generated_commands`, and has said that it needs this.
    pub unsafe fn for_preprocessing(gpu: &Gpu, needs: vk::MemoryRequirements) -> Result<Self, DeviceError> {
        let usage = vk::BufferUsageFlags2::PREPROCESS_BUFFER_EXT | vk::BufferUsageFlags2::SHADER_DEVICE_ADDRESS;
        let mut usage = vk::BufferUsageFlags2CreateInfo::builder().usage(usage);
        let mut with_address = vk::MemoryAllocateFlagsInfo::builder().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        // SAFETY: The infos are complete, and dropping the buffer frees whatever has been made so far.
        unsafe {
            let mut buffer = Self {
                gpu: gpu.clone(),
                handle: gpu.create_buffer(
                    &vk::BufferCreateInfo::builder().size(needs.size).push_next(&mut usage),
                    None,
                )?,
                memory: vk::DeviceMemory::null(),
                size: needs.size,
                pages: None,
            };
            let mut requirements = gpu.get_buffer_memory_requirements(buffer.handle);
            requirements.memory_type_bits &= needs.memory_type_bits;
            let allocation = allocation(gpu, requirements, Memory::empty(), Memory::DEVICE_LOCAL)?;
            buffer.memory = gpu.allocate_memory(&allocation.push_next(&mut with_address), None)?;
            gpu.bind_buffer_memory(buffer.handle, buffer.memory, 0)?;
            Ok(buffer)
        }
    }

    /// A buffer that fills pages of the host's.
    ///
    /// # Safety
    /// The device has `VK_EXT_external_memory_host`, and can import the pages into its host-visible memory.
    pub unsafe fn on_pages(gpu: &Gpu, pages: HostBlock, usage: vk::BufferUsageFlags) -> Result<Self, DeviceError> {
        Self::in_memory(
            gpu,
            pages.size() as u64,
            usage,
            Memory::HOST_VISIBLE,
            Memory::empty(),
            Some(pages),
        )
    }

    fn in_memory(
        gpu: &Gpu,
        size: u64,
        usage: vk::BufferUsageFlags,
        required: Memory,
        preferred: Memory,
        pages: Option<HostBlock>,
    ) -> Result<Self, DeviceError> {
        let transfer = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let mut info = vk::BufferCreateInfo::builder()
            .size(size.max(4))
            .usage(usage | transfer);
        let mut import = pages.as_ref().map(HostBlock::import_info);
        let mut external = import.map(|it| vk::ExternalMemoryBufferCreateInfo::builder().handle_types(it.handle_type));
        if let Some(external) = &mut external {
            info = info.push_next(external);
        }
        let mut with_address = vk::MemoryAllocateFlagsInfo::builder().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        // SAFETY: The infos are complete, and dropping the buffer frees whatever has been made so far.
        unsafe {
            let handle = gpu.create_buffer(&info, None)?;
            let mut buffer = Self {
                gpu: gpu.clone(),
                handle,
                memory: vk::DeviceMemory::null(),
                size,
                pages,
            };
            let mut allocation = allocation(gpu, gpu.get_buffer_memory_requirements(handle), required, preferred)?;
            if usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) {
                allocation = allocation.push_next(&mut with_address);
            }
            if let Some((import, pages)) = import.as_mut().zip(buffer.pages.as_ref()) {
                if allocation.allocation_size > pages.size() as u64 {
                    return Err(unsupported("the buffer needs more memory than its pages"));
                }
                allocation = allocation.allocation_size(pages.size() as u64).push_next(import);
            }
            buffer.memory = gpu.allocate_memory(&allocation, None)?;
            gpu.bind_buffer_memory(handle, buffer.memory, 0)?;
            Ok(buffer)
        }
    }

    /// Valid until this is dropped.
    pub fn handle(&self) -> vk::Buffer {
        self.handle
    }

    /// The bytes that were asked for.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl Drop for OwnedBuffer {
    fn drop(&mut self) {
        // SAFETY: The objects are ours, and no work uses them any more.
        unsafe {
            self.gpu.destroy_buffer(self.handle, None);
            self.gpu.free_memory(self.memory, None);
        }
    }
}

fn allocation<'a>(
    gpu: &Gpu,
    requirements: vk::MemoryRequirements,
    required: Memory,
    preferred: Memory,
) -> Result<vk::MemoryAllocateInfoBuilder<'a>, DeviceError> {
    let memory_type = gpu.memory_type(requirements.memory_type_bits, required, preferred)?;
    Ok(vk::MemoryAllocateInfo::builder()
        .allocation_size(requirements.size)
        .memory_type_index(memory_type))
}

/// A mapped buffer in coherent memory, cached where the GPU has such. It can be copied from and to.
pub struct HostBuffer {
    buffer: OwnedBuffer,
    start: NonNull<u8>,
}

// SAFETY: The mapping belongs to the buffer, and any thread may use it.
unsafe impl Send for HostBuffer {}

impl HostBuffer {
    /// Its contents start undefined. Copy usage is added to `usage`.
    pub fn new(gpu: &Gpu, size: u64, usage: vk::BufferUsageFlags) -> Result<Self, DeviceError> {
        Self::preferring(gpu, size, usage, Memory::HOST_CACHED)
    }

    /// As [`HostBuffer::new`], for one that shaders read often and the host hardly ever.
    pub fn near_gpu(gpu: &Gpu, size: u64, usage: vk::BufferUsageFlags) -> Result<Self, DeviceError> {
        Self::preferring(gpu, size, usage, Memory::DEVICE_LOCAL).or_else(|_| Self::new(gpu, size, usage))
    }

    fn preferring(gpu: &Gpu, size: u64, usage: vk::BufferUsageFlags, preferred: Memory) -> Result<Self, DeviceError> {
        let coherent = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let buffer = OwnedBuffer::in_memory(gpu, size, usage, coherent, preferred, None)?;
        // SAFETY: The memory is host-visible and not yet mapped.
        let start = unsafe { gpu.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())? };
        Ok(Self {
            buffer,
            start: NonNull::new(start.cast()).ok_or(vk::ErrorCode::MEMORY_MAP_FAILED)?,
        })
    }

    /// The buffer that is kept, or a new one in its place if it has less than `size` bytes.
    pub(crate) fn reuse<'a>(kept: &'a mut Option<Self>, gpu: &Gpu, size: u64) -> Result<&'a mut Self, DeviceError> {
        let large_enough = kept.take().filter(|buffer| buffer.size() >= size);
        Ok(kept.insert(large_enough.map_or_else(|| Self::new(gpu, size, Default::default()), Ok)?))
    }

    /// Valid until this is dropped.
    pub fn handle(&self) -> vk::Buffer {
        self.buffer.handle
    }

    /// The bytes that were asked for.
    pub fn size(&self) -> u64 {
        self.buffer.size
    }

    /// The mapping. Wait for any work that writes the buffer before reading it.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: The mapping has this size, and whoever submits work on it waits before reading.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.buffer.size as usize) }
    }

    /// The mapping, whose writes need no flush. No work may be using the buffer.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: As above.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.buffer.size as usize) }
    }
}

/// An image in the GPU's own memory. Whoever gives it to the GPU keeps it until that work is done.
pub struct OwnedImage {
    gpu: Gpu,
    handle: vk::Image,
    memory: vk::DeviceMemory,
}

impl OwnedImage {
    /// # Safety
    /// `info` is valid for the device.
    pub unsafe fn new(gpu: &Gpu, info: &vk::ImageCreateInfo) -> Result<Self, DeviceError> {
        // SAFETY: The caller vouches for the info, and dropping the image frees whatever has been made so far.
        unsafe {
            let handle = gpu.create_image(info, None)?;
            let mut image = Self {
                gpu: gpu.clone(),
                handle,
                memory: vk::DeviceMemory::null(),
            };
            let requirements = gpu.get_image_memory_requirements(handle);
            let allocation = allocation(gpu, requirements, Memory::empty(), Memory::DEVICE_LOCAL)?;
            image.memory = gpu.allocate_memory(&allocation, None)?;
            gpu.bind_image_memory(handle, image.memory, 0)?;
            Ok(image)
        }
    }

    /// Valid until this is dropped.
    pub fn handle(&self) -> vk::Image {
        self.handle
    }

    /// The allocation that the image has to itself, from offset 0.
    pub fn memory(&self) -> vk::DeviceMemory {
        self.memory
    }
}

impl Drop for OwnedImage {
    fn drop(&mut self) {
        // SAFETY: The objects are ours, and no work uses them any more.
        unsafe {
            self.gpu.destroy_image(self.handle, None);
            self.gpu.free_memory(self.memory, None);
        }
    }
}
