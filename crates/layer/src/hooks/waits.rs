//! Calls through which the program learns that work has finished, after which it may read the results.

use vkreel_codec::records::{ApiCall, Body};
use vkreel_codec::{chain, encode_args};
use vkreel_journal::Origin;
use vkreel_schema::{Args, Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::drain::{drain, settle_checksums};
use crate::mapped::Point;
use crate::support::{lock, slice};

pub fn create_semaphore(call: &mut Call, device: &Device) {
    let args: args::CreateSemaphore = call.args();
    call.pass();
    // SAFETY: The call's arguments are valid, and the handle is read only once the driver has written it.
    unsafe {
        let kind =
            chain::find::<vk::SemaphoreTypeCreateInfo>((*args.create_info).next).filter(|_| call.has_succeeded());
        if let Some(kind) = kind.filter(|kind| kind.semaphore_type == vk::SemaphoreType::TIMELINE) {
            device
                .memory()
                .progress
                .add_timeline(*args.semaphore, kind.initial_value);
        }
    }
}

pub fn forget(call: &mut Call, device: &Device) {
    let mut memory = device.memory();
    match call.command() {
        Command::DestroySemaphore => memory
            .progress
            .forget_semaphore(call.args::<args::DestroySemaphore>().semaphore),
        Command::DestroyFence => memory.progress.forget_fence(call.args::<args::DestroyFence>().fence),
        _ => {
            let args: args::ResetFences = call.args();
            // SAFETY: The call's arguments are valid.
            unsafe { slice(args.fences, args.fence_count) }
                .iter()
                .for_each(|fence| memory.progress.forget_fence(*fence));
        }
    }
    drop(memory);
    call.pass();
}

fn reach(device: &Device, points: Vec<Point>) {
    device.memory().reach(device, points);
    settle_checksums(device);
    // The thread that holds the probes may be waiting for the GPU.
    if let Ok(mut probes) = device.probes.try_lock() {
        probes.collect(device);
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
            let origin = Origin {
                thread: 0,
                ..device.origin()
            };
            device
                .session
                .send(&origin, &Body::ApiCall(ApiCall::new(A::COMMAND, &encode_args(&args))));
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
            (
                unsafe { slice(args.fences, args.fence_count) }.to_vec(),
                args.wait_all != vk::FALSE || args.fence_count == 1,
            )
        }
    };
    // Once a fence is signalled, another thread may use it again.
    let point = |fence: &vk::Fence| device.memory().progress.fence_point(*fence);
    let before: Vec<_> = fences.iter().map(point).collect();
    call.pass();
    if call.has_succeeded() {
        let is_signalled = |fence| {
            // SAFETY: The fences are live.
            is_for_all
                || unsafe {
                    poll_and_store(
                        device,
                        args::GetFenceStatus {
                            device: device.handle,
                            fence,
                        },
                    )
                }
        };
        let signalled = fences.iter().zip(before).filter(|(fence, _)| is_signalled(**fence));
        reach(
            device,
            signalled
                .filter_map(|(fence, before)| before.or_else(|| point(fence)))
                .collect(),
        );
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
            vec![Point::Timeline(args.semaphore, *args.value)]
        } else {
            let info = &*call.args::<args::WaitSemaphores>().wait_info;
            let is_for_any = info.flags.contains(vk::SemaphoreWaitFlags::ANY) && info.semaphore_count > 1;
            let awaited = slice(info.semaphores, info.semaphore_count)
                .iter()
                .zip(slice(info.values, info.semaphore_count));
            let reached = |(&semaphore, awaited): (&vk::Semaphore, &u64)| {
                let mut value = *awaited;
                let query = args::GetSemaphoreCounterValue {
                    device: device.handle,
                    semaphore,
                    value: &raw mut value,
                };
                (!is_for_any || poll_and_store(device, query)).then_some(Point::Timeline(semaphore, value))
            };
            awaited.filter_map(reached).collect()
        }
    };
    reach(device, points);
}

pub fn idle(call: &mut Call, device: &Device) {
    let queues = match call.command() {
        Command::QueueWaitIdle => device
            .queue(call.args::<args::QueueWaitIdle>().queue)
            .into_iter()
            .collect(),
        _ => device.queues(),
    };
    // The program keeps its other threads off these queues anyway.
    let turns: Vec<_> = queues.iter().map(|queue| lock(&queue.turn)).collect();
    call.pass();
    let points = queues
        .iter()
        .map(|queue| Point::Batch(device.memory().progress.last_mark(queue.index)))
        .collect();
    drop(turns);
    if call.has_succeeded() {
        reach(device, points);
    }
}

pub fn poll(call: &mut Call, device: &Device) {
    call.pass();
    if matches!(call.result(), vk::Result::SUCCESS | vk::Result::EVENT_SET) {
        device.memory().peek(device);
        settle_checksums(device);
    }
}

/// The layer will not see a wait on the descriptor, so the results that a shadow hides are shown now.
pub fn export(call: &mut Call, device: &Device) {
    let hides_results = device.memory().hides_unfinished(device);
    if hides_results {
        drain(device);
    }
    call.pass();
}
