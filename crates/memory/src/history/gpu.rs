//! What allocation depends on in a physical device.

use vulkanalia::vk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Heap {
    pub size: u64,
    pub flags: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MemoryType {
    pub heap: u32,
    pub flags: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gpu {
    pub name: String,
    pub api_version: u32,
    pub driver_version: u32,
    pub vendor_id: u32,
    pub device_id: u32,
    pub device_type: u32,
    pub max_allocations: u32,
    pub granularity: u64,
    pub atom_size: u64,
    /// At most 16.
    pub heaps: Vec<Heap>,
    /// From 1 to 32, each in one of the heaps.
    pub types: Vec<MemoryType>,
    /// The block size that the recorded VMA was built with; 0 for VMA's own.
    pub block_size: u64,
    /// The file does not describe its memory.
    pub is_assumed: bool,
}

impl Gpu {
    /// A common discrete GPU.
    pub fn assumed() -> Self {
        Self {
            name: "unknown".to_owned(),
            api_version: vk::make_version(1, 0, 0),
            driver_version: 0,
            vendor_id: 0,
            device_id: 0,
            device_type: vk::PhysicalDeviceType::DISCRETE_GPU.as_raw() as u32,
            max_allocations: 4096,
            granularity: 1,
            atom_size: 64,
            heaps: [(8 << 30, 1), (16 << 30, 0)]
                .map(|(size, flags)| Heap { size, flags })
                .to_vec(),
            types: [(0, 1), (1, 6), (1, 14)]
                .map(|(heap, flags)| MemoryType { heap, flags })
                .to_vec(),
            block_size: 0,
            is_assumed: true,
        }
    }

    pub fn new(properties: &vk::PhysicalDeviceProperties, memory: &vk::PhysicalDeviceMemoryProperties) -> Self {
        let name = properties.device_name.map(|byte| byte as u8);
        let name = name.split(|byte| *byte == 0).next().unwrap_or_default();
        let mut gpu = Self {
            name: String::from_utf8_lossy(name).into_owned(),
            api_version: properties.api_version,
            driver_version: properties.driver_version,
            vendor_id: properties.vendor_id,
            device_id: properties.device_id,
            device_type: properties.device_type.as_raw() as u32,
            max_allocations: properties.limits.max_memory_allocation_count,
            granularity: properties.limits.buffer_image_granularity,
            atom_size: properties.limits.non_coherent_atom_size,
            ..Self::assumed()
        };
        let heaps = memory.memory_heaps.iter().take(memory.memory_heap_count as usize);
        let types = memory.memory_types.iter().take(memory.memory_type_count as usize);
        let heaps = heaps.map(|heap| (heap.size, heap.flags.bits()));
        let types = types.map(|kind| (kind.heap_index, kind.property_flags.bits()));
        gpu.describe_memory(
            heaps.map(|(size, flags)| Heap { size, flags }).collect(),
            types.map(|(heap, flags)| MemoryType { heap, flags }).collect(),
        );
        gpu
    }

    /// Leaves the memory as it was unless there are types and each is in one of the heaps.
    pub fn describe_memory(&mut self, heaps: Vec<Heap>, types: Vec<MemoryType>) {
        if !types.is_empty() && types.iter().all(|kind| (kind.heap as usize) < heaps.len()) {
            (self.heaps, self.types, self.is_assumed) = (heaps, types, false);
        }
    }

    /// The type here that is most like one with these flags. Being mappable counts most.
    pub fn closest_type(&self, flags: u32) -> u32 {
        let host_visible = vk::MemoryPropertyFlags::HOST_VISIBLE.bits();
        let distance = |index: &usize| {
            let missing = flags & !self.types[*index].flags;
            let extra = self.types[*index].flags & !flags;
            (missing & host_visible, missing.count_ones(), extra.count_ones())
        };
        (0..self.types.len()).min_by_key(distance).unwrap_or(0) as u32
    }

    /// A sentence for each way in which this device allocates unlike the recorded one.
    pub fn differences_from(&self, recorded: &Self) -> Vec<String> {
        if recorded.is_assumed {
            return vec![format!(
                "the file does not describe its device, which may differ from {}",
                self.name
            )];
        }
        let aspects = |gpu: &Self| {
            let heaps = Vec::from_iter(gpu.heaps.iter().map(|heap| format!("{} MiB", heap.size >> 20)));
            let types = Vec::from_iter(gpu.types.iter().map(|kind| format!("{:#x}", kind.flags)));
            [
                ("the device", gpu.name.clone()),
                ("the driver version", gpu.driver_version.to_string()),
                ("maxMemoryAllocationCount", gpu.max_allocations.to_string()),
                ("bufferImageGranularity", gpu.granularity.to_string()),
                ("nonCoherentAtomSize", gpu.atom_size.to_string()),
                ("the list of heaps", heaps.join(", ")),
                ("the list of memory types' flags", types.join(", ")),
            ]
        };
        let pairs = std::iter::zip(aspects(self), aspects(recorded)).filter(|(here, there)| here != there);
        pairs
            .map(|((what, here), (_, there))| format!("{what} is {here} here, and was {there} when recorded"))
            .collect()
    }
}
