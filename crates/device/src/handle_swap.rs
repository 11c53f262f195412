//! Swaps the shader group handles in binding tables on the GPU, where only it can see what the tables hold.

use bytemuck::{Pod, Zeroable};
use vulkanalia::prelude::v1_0::*;

use crate::{DeviceError, Gpu, HostBuffer, Kernel};

/// Vulkan fixes the size.
pub type GroupHandle = [u8; 32];

const SHADER: &[u8] = include_bytes!("../spirv/rays/swap_handles.comp.spv");
const MAX_PAIRS: usize = 1 << 16;
const PAIR_SIZE: usize = size_of::<[GroupHandle; 2]>();
const COUNT_SIZE: usize = size_of::<u32>();
const GROUP_SIZE: u32 = 64;
/// The invocations that share the records of a table whose size only the GPU knows.
const INDIRECT_INVOCATIONS: u32 = 4096;

/// The shader's push constants.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    source: u64,
    pairs: u64,
    stride_in_words: u32,
    count: u32,
    side: u32,
    is_command: u32,
}

/// Whoever records it keeps it until that work is done.
pub struct HandleSwap {
    kernel: Kernel,
    pairs: HostBuffer,
    address: u64,
    count: usize,
}

impl HandleSwap {
    /// `address_of` is the device's `vkGetBufferDeviceAddress`.
    pub fn new(gpu: &Gpu, address_of: impl FnOnce(vk::Buffer) -> u64) -> Result<Self, DeviceError> {
        let size = (COUNT_SIZE + MAX_PAIRS * PAIR_SIZE) as u64;
        let pairs = HostBuffer::new(gpu, size, vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?;
        Ok(Self {
            kernel: Kernel::new(gpu, SHADER, size_of::<Constants>() as u32)?,
            address: address_of(pairs.handle()),
            pairs,
            count: 0,
        })
    }

    /// In the order in which they were added.
    pub fn pairs(&self) -> &[[GroupHandle; 2]] {
        bytemuck::cast_slice(&self.pairs.bytes()[COUNT_SIZE..][..self.count * PAIR_SIZE])
    }

    /// Adds a pair, for work that is recorded already too.
    pub fn add(&mut self, pair: [GroupHandle; 2]) -> Result<(), DeviceError> {
        let bytes = self.pairs.bytes_mut();
        let room = bytes
            .get_mut(COUNT_SIZE + self.count * PAIR_SIZE..)
            .and_then(|rest| rest.get_mut(..PAIR_SIZE));
        room.ok_or(vk::ErrorCode::TOO_MANY_OBJECTS)?
            .copy_from_slice(pair.as_flattened());
        self.count += 1;
        bytes[..COUNT_SIZE].copy_from_slice(&(self.count as u32).to_le_bytes());
        Ok(())
    }

    /// Records the swap of each handle that is on this `side` of a pair. It changes the compute pipeline and the push
    /// constants, and has no barriers.
    ///
    /// # Safety
    /// The command buffer is being recorded outside a render pass, and the regions are valid binding tables.
    pub unsafe fn record(&self, commands: vk::CommandBuffer, regions: &[vk::StridedDeviceAddressRegionKHR], side: u32) {
        for (records, stride, count) in disjoint_records(regions) {
            let constants = Constants {
                source: records,
                pairs: self.address,
                stride_in_words: (stride / 4) as u32,
                count,
                side,
                is_command: 0,
            };
            let groups = [count.div_ceil(GROUP_SIZE), 1];
            // SAFETY: The caller vouches for both.
            unsafe { self.kernel.dispatch(commands, bytemuck::bytes_of(&constants), groups) };
        }
    }

    /// As [`HandleSwap::record`], for the tables of the `VkTraceRaysIndirectCommand2KHR` at an address.
    ///
    /// # Safety
    /// The command buffer is being recorded outside a render pass, and the command is valid when it runs.
    pub unsafe fn record_indirect(&self, commands: vk::CommandBuffer, command: u64, side: u32) {
        let constants = Constants {
            source: command,
            pairs: self.address,
            stride_in_words: 0,
            count: INDIRECT_INVOCATIONS,
            side,
            is_command: 1,
        };
        let groups = [INDIRECT_INVOCATIONS / GROUP_SIZE, 4];
        // SAFETY: The caller vouches for both.
        unsafe { self.kernel.dispatch(commands, bytemuck::bytes_of(&constants), groups) };
    }
}

/// As address, stride and count. A record that two regions share is in one of them, so that it is swapped once.
fn disjoint_records(regions: &[vk::StridedDeviceAddressRegionKHR]) -> Vec<(u64, u64, u32)> {
    let mut regions: Vec<_> = regions.iter().filter(|region| region.device_address != 0).collect();
    regions.sort_by_key(|region| (region.device_address, region.size));
    let limits = regions.iter().skip(1).map(|next| next.device_address).chain([u64::MAX]);
    let records = regions.iter().zip(limits).filter_map(|(region, limit)| {
        let size = region.size.min(limit - region.device_address);
        let after_first = size.checked_sub(size_of::<GroupHandle>() as u64)?;
        let count = u32::try_from(after_first.checked_div(region.stride).unwrap_or(0) + 1).ok()?;
        Some((region.device_address, region.stride, count))
    });
    records.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_that_overlap_give_each_record_once() {
        let region = |device_address, stride, size| vk::StridedDeviceAddressRegionKHR {
            device_address,
            stride,
            size,
        };
        let regions = [
            region(1024, 64, 64),
            region(1088, 32, 4096),
            region(1152, 0, 32),
            region(0, 0, 0),
        ];
        assert_eq!(disjoint_records(&regions), [(1024, 64, 1), (1088, 32, 2), (1152, 0, 1)]);
    }
}
