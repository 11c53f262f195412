//! Crashes, refusals and shared handle values.

use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

use vulkanalia::vk::{self, Handle};

use crate::hooks::{Hook, array, lock};
use crate::lavapipe::device_commands;
use crate::quirks::quirks;

pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        "vkAcquireNextImage" if quirks().out_of_date.is_some() => acquire_next_image as Hook,
        "vkWaitForFences" if quirks().device_lost.is_some() => wait_for_fences as Hook,
        "vkCreateComputePipelines" if quirks().compile_required => create_compute_pipelines as Hook,
        "vkCreateSampler" if quirks().shared_handles => create_sampler as Hook,
        "vkDestroySampler" if quirks().shared_handles => destroy_sampler as Hook,
        _ => return None,
    })
}

/// Counts a call, from 1.
fn count(calls: &AtomicU32) -> Option<u32> {
    Some(calls.fetch_add(1, Ordering::Relaxed) + 1)
}

static CRASHING_COMMAND: AtomicPtr<()> = AtomicPtr::new(std::ptr::null_mut());

/// Wraps the entry point of the command that is to crash.
pub fn with_crash(name: &str, entry_point: Hook) -> Hook {
    if quirks().crash.as_ref().is_none_or(|(command, _)| command != name) {
        return entry_point;
    }
    CRASHING_COMMAND.store(entry_point.cast_mut(), Ordering::Relaxed);
    crash_or_forward as Hook
}

/// Stands in for any command of up to six arguments that are not floats, since those travel in the same registers.
unsafe extern "system" fn crash_or_forward(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> usize {
    type Command = unsafe extern "system" fn(usize, usize, usize, usize, usize, usize) -> usize;
    static CALLS: AtomicU32 = AtomicU32::new(0);
    if count(&CALLS) == quirks().crash.as_ref().map(|(_, call)| *call) {
        std::process::abort();
    }
    std::mem::transmute::<*mut (), Command>(CRASHING_COMMAND.load(Ordering::Relaxed))(a, b, c, d, e, f)
}

unsafe extern "system" fn acquire_next_image(
    device: vk::Device,
    swapchain: vk::SwapchainKHR,
    timeout: u64,
    semaphore: vk::Semaphore,
    fence: vk::Fence,
    index: *mut u32,
) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    if count(&CALLS) == quirks().out_of_date {
        return vk::Result::ERROR_OUT_OF_DATE_KHR;
    }
    (device_commands().acquire_next_image_khr)(device, swapchain, timeout, semaphore, fence, index)
}

unsafe extern "system" fn wait_for_fences(
    device: vk::Device,
    fence_count: u32,
    fences: *const vk::Fence,
    all: vk::Bool32,
    timeout: u64,
) -> vk::Result {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let result = (device_commands().wait_for_fences)(device, fence_count, fences, all, timeout);
    if count(&CALLS) >= quirks().device_lost {
        vk::Result::ERROR_DEVICE_LOST
    } else {
        result
    }
}

unsafe extern "system" fn create_compute_pipelines(
    device: vk::Device,
    cache: vk::PipelineCache,
    count: u32,
    infos: *const vk::ComputePipelineCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    pipelines: *mut vk::Pipeline,
) -> vk::Result {
    let mut outcome = vk::Result::SUCCESS;
    for (index, info) in array(infos, count).iter().enumerate() {
        let result = if info
            .flags
            .contains(vk::PipelineCreateFlags::FAIL_ON_PIPELINE_COMPILE_REQUIRED)
        {
            *pipelines.add(index) = vk::Pipeline::null();
            vk::Result::PIPELINE_COMPILE_REQUIRED
        } else {
            (device_commands().create_compute_pipelines)(device, cache, 1, info, allocator, pipelines.add(index))
        };
        if result != vk::Result::SUCCESS {
            outcome = result;
        }
    }
    outcome
}

/// An entry for each time that a live sampler was handed out.
static SAMPLERS: Mutex<Vec<(vk::Device, String, vk::Sampler)>> = Mutex::new(Vec::new());

unsafe extern "system" fn create_sampler(
    device: vk::Device,
    info: *const vk::SamplerCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    sampler: *mut vk::Sampler,
) -> vk::Result {
    let mut samplers = lock(&SAMPLERS);
    let description = format!("{:?}", *info);
    match samplers
        .iter()
        .find(|(owner, equal, _)| *owner == device && *equal == description)
    {
        Some((_, _, existing)) => *sampler = *existing,
        None => match (device_commands().create_sampler)(device, info, allocator, sampler) {
            vk::Result::SUCCESS => {}
            error => return error,
        },
    }
    samplers.push((device, description, *sampler));
    vk::Result::SUCCESS
}

unsafe extern "system" fn destroy_sampler(
    device: vk::Device,
    sampler: vk::Sampler,
    allocator: *const vk::AllocationCallbacks,
) {
    let mut samplers = lock(&SAMPLERS);
    if let Some(index) = samplers.iter().position(|entry| entry.2 == sampler) {
        samplers.remove(index);
    }
    if !samplers.iter().any(|entry| entry.2 == sampler) {
        (device_commands().destroy_sampler)(device, sampler, allocator);
    }
}
