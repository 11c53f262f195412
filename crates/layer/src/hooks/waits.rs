//! Calls through which the program learns that work has finished, after which it may read the results.

use vkreel_codec::{chain, slice};
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::drain::{drain, settle_checksums};
use crate::mapped::SyncPoint;
use crate::support::lock;

pub fn create_semaphore(call: &mut Call, device: &Device) {
    if let Some((semaphore, info)) = call.pass_creation::<args::CreateSemaphore>()
        // SAFETY: The call's arguments are valid.
        && let Some(kind) = unsafe { chain::find::<vk::SemaphoreTypeCreateInfo>(info.next) }
        && kind.semaphore_type == vk::SemaphoreType::TIMELINE
    {
        device.memory().progress.add_timeline(semaphore, kind.initial_value);
    }
}

pub fn forget(call: &mut Call, device: &Device) {
    let mut memory = device.memory();
    let progress = &mut memory.progress;
    match call.command() {
        Command::DestroySemaphore => progress.forget_semaphore(call.args::<args::DestroySemaphore>().semaphore),
        Command::DestroyFence => progress.forget_fence(call.args::<args::DestroyFence>().fence),
        _ => {
            let args: args::ResetFences = call.args();
            // SAFETY: The call's arguments are valid.
            let fences = unsafe { slice(args.fences, args.fence_count) };
            fences.iter().for_each(|fence| progress.forget_fence(*fence));
        }
    }
    drop(memory);
    call.pass();
}

fn reach(device: &Device, points: Vec<SyncPoint>) {
    device.memory().reach(points);
    settle_checksums(device);
    // The thread that holds the probes may be waiting for the GPU.
    if let Ok(mut probes) = device.probes.try_lock() {
        probes.collect();
    }
}

/// Makes a call of vkreel's own and, if it succeeds, stores it. A replay then knows what ended a wait for any one.
///
/// # Safety
/// The arguments are valid.
unsafe fn poll_and_store<A: Args<Output = vk::Result>>(device: &Device, args: A) -> bool {
    // SAFETY: The caller vouches for it.
    unsafe {
        let has_succeeded = device.dispatch.call(args) == Some(vk::Result::SUCCESS);
        if has_succeeded {
            device.store_own_call(args);
        }
        has_succeeded
    }
}

pub fn fences(call: &mut Call, device: &Device) {
    let (fences, is_for_all) = match call.command() {
        Command::GetFenceStatus => (vec![call.args::<args::GetFenceStatus>().fence], true),
        _ => {
            let args: args::WaitForFences = call.args();
            // SAFETY: The call's arguments are valid.
            let fences = unsafe { slice(args.fences, args.fence_count) };
            (fences.to_vec(), args.wait_all != vk::FALSE || args.fence_count == 1)
        }
    };
    // Once a fence is signalled, another thread may use it again.
    let point = |fence: &vk::Fence| device.memory().progress.fence_point(*fence);
    let before: Vec<_> = fences.iter().map(point).collect();
    call.pass();
    if call.has_succeeded() {
        // SAFETY: The fences are live.
        let poll = |fence| unsafe { poll_and_store(device, args::GetFenceStatus::new(device.handle, fence)) };
        let signalled = fences.iter().zip(before).filter(|(it, _)| is_for_all || poll(**it));
        let points = signalled.filter_map(|(fence, before)| before.or_else(|| point(fence)));
        reach(device, points.collect());
    }
}

pub fn semaphores(call: &mut Call, device: &Device) {
    call.pass();
    if !call.has_succeeded() {
        return;
    }
    // SAFETY: The call's arguments are valid, and the driver has written its output.
    let points = unsafe {
        if call.command() == Command::GetSemaphoreCounterValue {
            let args: args::GetSemaphoreCounterValue = call.args();
            vec![SyncPoint::Timeline(args.semaphore, *args.value)]
        } else {
            let info = &*call.args::<args::WaitSemaphores>().wait_info;
            let is_for_any = info.flags.contains(vk::SemaphoreWaitFlags::ANY) && info.semaphore_count > 1;
            let values = slice(info.values, info.semaphore_count);
            let awaited = slice(info.semaphores, info.semaphore_count).iter().zip(values);
            let reached = |(&semaphore, awaited): (&vk::Semaphore, &u64)| {
                let mut value = *awaited;
                let query = args::GetSemaphoreCounterValue::new(device.handle, semaphore, &raw mut value);
                (!is_for_any || poll_and_store(device, query)).then_some(SyncPoint::Timeline(semaphore, value))
            };
            awaited.filter_map(reached).collect()
        }
    };
    reach(device, points);
}

pub fn idle(call: &mut Call, device: &Device) {
    let queues = match call.command() {
        Command::QueueWaitIdle => Vec::from_iter(device.queue(call.args::<args::QueueWaitIdle>().queue)),
        _ => device.queues(),
    };
    // The program keeps its other threads off these queues anyway.
    let accesses: Vec<_> = queues.iter().map(|queue| lock(&queue.access)).collect();
    call.pass();
    let points = Vec::from_iter(queues.iter().map(|it| device.memory().progress.end_of(it.index)));
    drop(accesses);
    if call.has_succeeded() {
        reach(device, points);
    }
}

pub fn poll(call: &mut Call, device: &Device) {
    call.pass();
    if matches!(call.result(), vk::Result::SUCCESS | vk::Result::EVENT_SET) {
        device.memory().peek();
        settle_checksums(device);
    }
}

/// The layer will not see a wait on the descriptor, so the results that a shadow hides are shown now.
pub fn export(call: &mut Call, device: &Device) {
    let hides_results = device.memory().hides_unfinished();
    if hides_results {
        drain(device);
    }
    call.pass();
}
