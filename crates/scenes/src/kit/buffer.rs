//! Memory, and buffers that have an allocation each.

use std::str::FromStr;

use bytemuck::Pod;
use vk::MemoryPropertyFlags as Property;

use super::vulkan::*;
use super::{Gpu, Unsupported};

/// A kind of memory type. All but `Device` can be mapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    Device,
    /// The first coherent type, which on a discrete GPU is uncached.
    Host,
    Cached,
    NonCoherent,
    /// Device memory that the host can map.
    DeviceMapped,
}

impl Memory {
    fn accepts(self, flags: Property) -> bool {
        let coherent = Property::HOST_VISIBLE | Property::HOST_COHERENT;
        match self {
            Self::Device => flags.contains(Property::DEVICE_LOCAL),
            Self::Host => flags.contains(coherent),
            Self::Cached => flags.contains(coherent | Property::HOST_CACHED),
            Self::NonCoherent => flags & coherent == Property::HOST_VISIBLE,
            Self::DeviceMapped => flags.contains(coherent | Property::DEVICE_LOCAL),
        }
    }
}

impl FromStr for Memory {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "host" => Self::Host,
            "cached" => Self::Cached,
            "non-coherent" => Self::NonCoherent,
            "device-mapped" => Self::DeviceMapped,
            _ => bail!("memory is host, cached, non-coherent or device-mapped"),
        })
    }
}

/// A buffer at the start of an allocation of its own.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub memory: vk::DeviceMemory,
    pub size: u64,
    pub kind: Memory,
    /// Null for device memory.
    pub mapped: *mut u8,
}

// SAFETY: a mapping belongs to no thread. Programs give their threads separate ranges of it.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Gpu {
    /// The first memory type of that kind among `allowed_types`.
    pub fn memory_type(&self, allowed_types: u32, kind: Memory) -> Result<u32> {
        // SAFETY: the physical device is this instance's.
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        let found = (0..memory.memory_type_count).find(|&index| {
            allowed_types & (1 << index) != 0 && kind.accepts(memory.memory_types[index as usize].property_flags)
        });
        Ok(found.ok_or_else(|| Unsupported(format!("a memory type of the kind {kind:?}")))?)
    }

    /// An allocation from the first memory type of that kind that the requirements allow.
    pub fn allocate(&self, requirements: vk::MemoryRequirements, kind: Memory) -> Result<vk::DeviceMemory> {
        self.allocate_with(requirements, kind, vk::MemoryAllocateFlags::empty())
    }

    /// As [`Gpu::allocate`], with flags such as that for device addresses.
    pub fn allocate_with(
        &self,
        requirements: vk::MemoryRequirements,
        kind: Memory,
        flags: vk::MemoryAllocateFlags,
    ) -> Result<vk::DeviceMemory> {
        let mut flags_info = vk::MemoryAllocateFlagsInfo::builder().flags(flags);
        let mut info = vk::MemoryAllocateInfo::builder()
            .allocation_size(requirements.size)
            .memory_type_index(self.memory_type(requirements.memory_type_bits, kind)?);
        if !flags.is_empty() {
            info = info.push_next(&mut flags_info);
        }
        // SAFETY: the memory type exists.
        Ok(self.own(unsafe { self.allocate_memory(&info, None) }?))
    }

    /// Maps a whole allocation.
    pub fn map(&self, memory: vk::DeviceMemory) -> Result<*mut u8> {
        // SAFETY: the range is the whole allocation.
        Ok(unsafe { self.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?.cast())
    }

    /// A buffer with no memory yet.
    pub fn unbound_buffer(&self, name: &str, size: u64, usage: BufferUsage) -> Result<vk::Buffer> {
        let info = vk::BufferCreateInfo::builder().size(size).usage(usage);
        // SAFETY: the create info holds no pointer.
        self.name(self.own(unsafe { self.create_buffer(&info, None) }?), name)
    }

    /// A buffer of undefined contents, mapped for life unless it is in device memory.
    pub fn buffer(&self, name: &str, size: u64, usage: BufferUsage, kind: Memory) -> Result<Buffer> {
        let handle = self.unbound_buffer(name, size, usage)?;
        let mut flags = vk::MemoryAllocateFlags::empty();
        flags.set(
            vk::MemoryAllocateFlags::DEVICE_ADDRESS,
            usage.contains(BufferUsage::SHADER_DEVICE_ADDRESS),
        );
        // SAFETY: the buffer was just made.
        let memory = self.allocate_with(unsafe { self.get_buffer_memory_requirements(handle) }, kind, flags)?;
        // SAFETY: the memory meets the buffer's requirements.
        unsafe { self.bind_buffer_memory(handle, memory, 0) }?;
        let mapped = if kind == Memory::Device {
            std::ptr::null_mut()
        } else {
            self.map(memory)?
        };
        Ok(Buffer {
            handle,
            memory,
            size,
            kind,
            mapped,
        })
    }

    /// A mapped buffer that holds `data`.
    pub fn host_buffer<T: Pod>(&self, name: &str, usage: BufferUsage, data: &[T]) -> Result<Buffer> {
        let buffer = self.buffer(name, size_of_val(data) as u64, usage, Memory::Host)?;
        self.write(&buffer, 0, data)?;
        Ok(buffer)
    }

    /// A buffer in device memory that holds `data`.
    pub fn device_buffer<T: Pod>(&self, name: &str, usage: BufferUsage, data: &[T]) -> Result<Buffer> {
        let staging = self.host_buffer("", BufferUsage::TRANSFER_SRC, data)?;
        let buffer = self.buffer(name, staging.size, usage | BufferUsage::TRANSFER_DST, Memory::Device)?;
        self.run(|commands| commands.copy_buffer(&staging, &buffer))?;
        self.discard_buffer(staging);
        Ok(buffer)
    }

    /// Destroys a buffer and frees its memory, mapped or not.
    pub fn discard_buffer(&self, buffer: Buffer) {
        self.destroy(buffer.handle);
        self.destroy(buffer.memory);
    }

    /// The buffer's device address. It must have been made with the usage for that.
    pub fn address(&self, buffer: &Buffer) -> u64 {
        // SAFETY: the buffer is bound to memory.
        unsafe { self.get_buffer_device_address(&vk::BufferDeviceAddressInfo::builder().buffer(buffer.handle)) }
    }

    /// Writes through the mapping at a byte offset, and flushes where the memory needs it.
    pub fn write<T: Pod>(&self, buffer: &Buffer, offset: usize, data: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        ensure!(
            !buffer.mapped.is_null() && offset + bytes.len() <= buffer.size as usize,
            "write outside a mapping"
        );
        // SAFETY: the range lies in the mapping.
        unsafe {
            buffer
                .mapped
                .add(offset)
                .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
        if buffer.kind == Memory::NonCoherent {
            // SAFETY: the whole allocation is mapped.
            unsafe { self.flush_mapped_memory_ranges(&[whole_range(buffer)]) }?;
        }
        Ok(())
    }

    /// Reads the whole buffer through its mapping, invalidating where the memory needs it.
    pub fn read<T: Pod>(&self, buffer: &Buffer) -> Result<Vec<T>> {
        ensure!(!buffer.mapped.is_null(), "the buffer is not mapped");
        if buffer.kind == Memory::NonCoherent {
            // SAFETY: the whole allocation is mapped.
            unsafe { self.invalidate_mapped_memory_ranges(&[whole_range(buffer)]) }?;
        }
        // SAFETY: the mapping is at least as long as the buffer.
        Ok(bytemuck::pod_collect_to_vec(unsafe {
            std::slice::from_raw_parts(buffer.mapped, buffer.size as usize)
        }))
    }
}

fn whole_range(buffer: &Buffer) -> vk::MappedMemoryRange {
    vk::MappedMemoryRange::builder()
        .memory(buffer.memory)
        .size(vk::WHOLE_SIZE)
        .build()
}
