//! The baseline of `bench/memory.py`: the calls of its recording in a bare loop. It prints the seconds that they took.
#![allow(unsafe_code)]

use std::time::Instant;

use vkreel_device::{InstanceOptions, Vulkan};
use vulkanalia::Version;
use vulkanalia::prelude::v1_0::*;
use vulkanalia_vma::{Alloc, AllocationOptions, Allocator, AllocatorOptions, MemoryUsage};

/// These and `size_of_buffer` match the script.
const LIVE_BUFFERS: u64 = 2000;
const BUFFERS_PER_FRAME: u64 = 500;

fn size_of_buffer(index: u64) -> u64 {
    256 * (1 + index * 7919 % 251)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count: u64 = std::env::args().nth(1).ok_or("give the number of buffers")?.parse()?;
    let vulkan = Vulkan::open(&InstanceOptions::default())?;
    let gpu = vulkan.choose_gpu(None)?;
    let queues = [vk::DeviceQueueCreateInfo::builder().queue_priorities(&[1.0])];
    // SAFETY: The infos are complete, and each buffer is destroyed once, before its allocator and its device.
    unsafe {
        let device =
            vulkan
                .instance
                .create_device(gpu, &vk::DeviceCreateInfo::builder().queue_create_infos(&queues), None)?;
        let options = AllocatorOptions {
            version: Version::V1_1_0,
            ..AllocatorOptions::new(&vulkan.instance, &device, gpu)
        };
        let allocator = Allocator::new(&options)?;
        let request = AllocationOptions {
            usage: MemoryUsage::Unknown,
            preferred_flags: vk::MemoryPropertyFlags::DEVICE_LOCAL,
            ..Default::default()
        };
        let mut live = vec![None; LIVE_BUFFERS as usize];
        let start = Instant::now();
        for index in 0..count + LIVE_BUFFERS {
            if index % BUFFERS_PER_FRAME == 0 {
                allocator.set_current_frame_index((index / BUFFERS_PER_FRAME) as u32);
            }
            let slot = &mut live[(index % LIVE_BUFFERS) as usize];
            if let Some((buffer, allocation)) = slot.take() {
                allocator.destroy_buffer(buffer, allocation);
            }
            if index < count {
                let info = vk::BufferCreateInfo::builder()
                    .size(size_of_buffer(index))
                    .usage(vk::BufferUsageFlags::VERTEX_BUFFER);
                *slot = Some(allocator.create_buffer(info, &request)?);
            }
        }
        drop(allocator);
        println!("{}", start.elapsed().as_secs_f64());
        device.destroy_device(None);
    }
    Ok(())
}
