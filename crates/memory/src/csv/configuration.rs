//! The block that describes the recorded device.

use std::io::{self, Write};

use vulkanalia::vk;

use super::fields::{Fields, Parsed, as_text, quoted};
use crate::history::{Gpu, Heap, MAX_SIZE, MemoryType, Notes};

pub(super) struct Configuration {
    gpu: Gpu,
    heaps: Vec<Heap>,
    types: Vec<MemoryType>,
    pub has_margins: bool,
    pub is_always_dedicated: bool,
}

impl Configuration {
    pub fn new() -> Self {
        Self {
            gpu: Gpu::assumed(),
            heaps: Vec::new(),
            types: Vec::new(),
            has_margins: false,
            is_always_dedicated: false,
        }
    }

    /// Keys were added without a new version, so unknown ones are passed over. One that might have changed the figures
    /// is named in the notes.
    pub fn read(&mut self, mut fields: Fields, notes: &mut Notes) -> Parsed<()> {
        let mut pass_over =
            |key: &str| notes.add(format!("the configuration's {} is unknown, and left out", quoted(key)));
        let section = fields.optional_word().to_lowercase();
        let key = fields.optional_word();
        let gpu = &mut self.gpu;
        match (section.as_str(), key.to_lowercase().as_str()) {
            ("physicaldevice", "apiversion") => gpu.api_version = fields.small(key)?,
            ("physicaldevice", "driverversion") => gpu.driver_version = fields.small(key)?,
            ("physicaldevice", "vendorid") => gpu.vendor_id = fields.small(key)?,
            ("physicaldevice", "deviceid") => gpu.device_id = fields.small(key)?,
            ("physicaldevice", "devicetype") => gpu.device_type = fields.small(key)?,
            ("physicaldevice", "devicename") => gpu.name = fields.text().into_owned(),
            ("physicaldevicelimits", "maxmemoryallocationcount") => gpu.max_allocations = fields.small(key)?,
            ("physicaldevicelimits", "bufferimagegranularity") => gpu.granularity = fields.number(key)?,
            ("physicaldevicelimits", "noncoherentatomsize") => gpu.atom_size = fields.number(key)?,
            ("physicaldevicememory", "heap") => {
                let index = fields.at_most("heap index", vk::MAX_MEMORY_HEAPS as u64 - 1)?;
                let heap = entry(&mut self.heaps, index);
                match fields.optional_word().to_lowercase().as_str() {
                    "size" => heap.size = fields.number("heap's size")?,
                    "flags" => heap.flags = fields.small("heap's flags")?,
                    other => pass_over(other),
                }
            }
            ("physicaldevicememory", "type") => {
                let index = fields.at_most("type index", vk::MAX_MEMORY_TYPES as u64 - 1)?;
                let kind = entry(&mut self.types, index);
                match fields.optional_word().to_lowercase().as_str() {
                    "heapindex" => kind.heap = fields.small("type's heap")?,
                    "propertyflags" => kind.flags = fields.small("type's flags")?,
                    other => pass_over(other),
                }
            }
            ("macro", "vma_default_large_heap_block_size") => gpu.block_size = fields.at_most(key, MAX_SIZE >> 4)?,
            ("macro", "vma_debug_margin") => self.has_margins = fields.number(key)? != 0,
            ("macro", "vma_debug_always_dedicated_memory") => self.is_always_dedicated = fields.number(key)? != 0,
            _ if section.parse::<u64>().is_ok() => return Err("a call comes before \"Config,End\"".to_owned()),
            ("physicaldevicememory", "heapcount" | "typecount") | ("vulkanapiversion" | "extension" | "macro", _) => {}
            ("physicaldevice" | "physicaldevicelimits" | "physicaldevicememory", _) => pass_over(key),
            _ => pass_over(&section),
        }
        Ok(())
    }

    pub fn gpu(&self) -> Parsed<Gpu> {
        for (index, MemoryType { heap, .. }) in self.types.iter().enumerate() {
            if *heap as usize >= self.heaps.len() {
                return Err(format!("memory type {index} is in heap {heap}, which is not described"));
            }
        }
        let mut gpu = self.gpu.clone();
        gpu.describe_memory(self.heaps.clone(), self.types.clone());
        Ok(gpu)
    }
}

fn entry<T: Default + Clone>(list: &mut Vec<T>, index: u64) -> &mut T {
    list.resize(list.len().max(index as usize + 1), T::default());
    &mut list[index as usize]
}

/// Writes all that comes before the first call.
pub(super) fn write_preamble(gpu: &Gpu, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Vulkan Memory Allocator,Calls recording\n1,8")?;
    writeln!(out, "Config,Begin\nVulkanApiVersion,1,0")?;
    writeln!(out, "PhysicalDevice,apiVersion,{}", gpu.api_version)?;
    writeln!(out, "PhysicalDevice,driverVersion,{}", gpu.driver_version)?;
    writeln!(out, "PhysicalDevice,vendorID,{}", gpu.vendor_id)?;
    writeln!(out, "PhysicalDevice,deviceID,{}", gpu.device_id)?;
    writeln!(out, "PhysicalDevice,deviceType,{}", gpu.device_type)?;
    writeln!(out, "PhysicalDevice,deviceName,{}", as_text(&gpu.name))?;
    let max_allocations = gpu.max_allocations;
    writeln!(out, "PhysicalDeviceLimits,maxMemoryAllocationCount,{max_allocations}")?;
    writeln!(out, "PhysicalDeviceLimits,bufferImageGranularity,{}", gpu.granularity)?;
    writeln!(out, "PhysicalDeviceLimits,nonCoherentAtomSize,{}", gpu.atom_size)?;
    if !gpu.is_assumed {
        writeln!(out, "PhysicalDeviceMemory,HeapCount,{}", gpu.heaps.len())?;
        for (index, heap) in gpu.heaps.iter().enumerate() {
            writeln!(out, "PhysicalDeviceMemory,Heap,{index},size,{}", heap.size)?;
            writeln!(out, "PhysicalDeviceMemory,Heap,{index},flags,{}", heap.flags)?;
        }
        writeln!(out, "PhysicalDeviceMemory,TypeCount,{}", gpu.types.len())?;
        for (index, kind) in gpu.types.iter().enumerate() {
            writeln!(out, "PhysicalDeviceMemory,Type,{index},heapIndex,{}", kind.heap)?;
            writeln!(out, "PhysicalDeviceMemory,Type,{index},propertyFlags,{}", kind.flags)?;
        }
    }
    writeln!(out, "Config,End")
}

pub(crate) fn preamble_lines(gpu: &Gpu) -> u32 {
    let mut text = Vec::new();
    write_preamble(gpu, &mut text).map_or(0, |()| text.iter().filter(|byte| **byte == b'\n').count() as u32)
}
