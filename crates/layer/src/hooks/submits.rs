//! Calls that set the GPU to work, before which the program's writes to memory are stored.

use std::ffi::c_void;

use vkreel_codec::records::Boundary;
use vkreel_codec::{chain, slice};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::effects::{Effects, is_frame_end};
use crate::mapped::{Batch, refresher};
use crate::recording::combined_effects;
use crate::support::lock;
use crate::{frames, pictures};

pub fn submit(call: &mut Call, device: &Device) {
    frames::before_work(device.session);
    // SAFETY: The call's arguments are valid, and the command buffers in them are not being recorded.
    let (queue, batches, fence) = unsafe { submission(call, device) };
    let Some(queue) = device.queue(queue) else {
        return call.pass();
    };
    let access = lock(&queue.access);
    let mut memory = device.memory();
    memory.submit(device.session, queue.index, &batches, fence);
    if memory.needs_refresher() {
        refresher::start(&device.memory);
    }
    drop(memory);
    if let Some(keeper) = &device.structure_inputs {
        keeper.submit(batches.iter().flat_map(|batch| &batch.effects.structures));
    }
    call.pass();

    let has_boundary = batches.iter().any(|batch| batch.has_frame_boundary);
    let has_label = batches.iter().any(|batch| batch.effects.ends_frame);
    let mark = has_boundary
        .then_some(Boundary::Extension)
        .or(has_label.then_some(Boundary::Label));
    if call.has_succeeded() && (call.command() != Command::QueueBindSparse || mark.is_some()) {
        let boundary = frames::after_submit(device, &queue, mark, batches.iter().any(|batch| batch.effects.renders));
        drop(access);
        if let Some(boundary) = boundary {
            frames::end_frame(device.session, boundary);
        }
    }
}

/// The semaphores of a `VkSubmitInfo` or a `VkBindSparseInfo`.
macro_rules! batch_of {
    ($info:ident, $effects:expr) => {{
        let values = chain::find::<vk::TimelineSemaphoreSubmitInfo>($info.next);
        let values = values.copied().unwrap_or_default();
        Batch {
            waits: with_values(
                slice($info.wait_semaphores, $info.wait_semaphore_count),
                slice(values.wait_semaphore_values, values.wait_semaphore_value_count),
            ),
            effects: $effects,
            signals: with_values(
                slice($info.signal_semaphores, $info.signal_semaphore_count),
                slice(values.signal_semaphore_values, values.signal_semaphore_value_count),
            ),
            has_frame_boundary: has_frame_boundary($info.next),
        }
    }};
}

fn with_values(semaphores: &[vk::Semaphore], values: &[u64]) -> Vec<(vk::Semaphore, u64)> {
    let values = values.iter().copied().chain(std::iter::repeat(0));
    semaphores.iter().copied().zip(values).collect()
}

unsafe fn has_frame_boundary(next: *const c_void) -> bool {
    // SAFETY: The caller passes a valid chain.
    let boundary = unsafe { chain::find::<vk::FrameBoundaryEXT>(next) };
    boundary.is_some_and(|it| it.flags.contains(vk::FrameBoundaryFlagsEXT::FRAME_END))
}

/// Reads the program's own arguments, as decoding them would slow every submit down.
unsafe fn submission(call: &Call, device: &Device) -> (vk::Queue, Vec<Batch>, vk::Fence) {
    // SAFETY: The caller passes a valid call.
    unsafe {
        match call.command() {
            Command::QueueSubmit => {
                let args: args::QueueSubmit = call.args();
                let batches = slice(args.submits, args.submit_count).iter().map(|info| {
                    let buffers = slice(info.command_buffers, info.command_buffer_count);
                    batch_of!(info, combined_effects(buffers.iter().copied()))
                });
                (args.queue, batches.collect(), args.fence)
            }
            Command::QueueSubmit2 => {
                let args: args::QueueSubmit2 = call.args();
                let semaphores =
                    |infos: &[vk::SemaphoreSubmitInfo]| infos.iter().map(|info| (info.semaphore, info.value)).collect();
                let batches = slice(args.submits, args.submit_count).iter().map(|info| {
                    let buffers = slice(info.command_buffer_infos, info.command_buffer_info_count);
                    Batch {
                        waits: semaphores(slice(info.wait_semaphore_infos, info.wait_semaphore_info_count)),
                        effects: combined_effects(buffers.iter().map(|it| it.command_buffer)),
                        signals: semaphores(slice(info.signal_semaphore_infos, info.signal_semaphore_info_count)),
                        has_frame_boundary: has_frame_boundary(info.next),
                    }
                });
                (args.queue, batches.collect(), args.fence)
            }
            _ => {
                let args: args::QueueBindSparse = call.args();
                let infos = slice(args.bind_info, args.bind_info_count);
                let buffers = infos.iter().flat_map(|it| slice(it.buffer_binds, it.buffer_bind_count));
                for bind in buffers.flat_map(|it| slice(it.binds, it.bind_count)) {
                    device.memory().bind_sparse(bind.memory);
                }
                let batches = infos.iter().map(|info| batch_of!(info, Effects::default()));
                (args.queue, batches.collect(), args.fence)
            }
        }
    }
}

/// The label that ends a frame may be on the queue itself.
pub fn insert_label(call: &mut Call, device: &Device) {
    frames::before_work(device.session);
    let args: args::QueueInsertDebugUtilsLabelEXT = call.args();
    let Some(queue) = device.queue(args.queue) else {
        return call.pass();
    };
    let access = lock(&queue.access);
    call.pass();
    // SAFETY: The call's arguments are valid.
    let mark = unsafe { is_frame_end((*args.label_info).label_name) }.then_some(Boundary::Label);
    if let Some(boundary) = frames::after_mark(device, mark) {
        pictures::read_default_target(device, &queue);
        drop(access);
        frames::end_frame(device.session, boundary);
    }
}

/// Work that was submitted earlier may read what the program has written since.
pub fn signal(call: &mut Call, device: &Device) {
    let mut memory = device.memory();
    memory.flush_all();
    if call.command() == Command::SignalSemaphore {
        // SAFETY: The call's arguments are valid.
        let info = unsafe { &*call.args::<args::SignalSemaphore>().signal_info };
        memory.progress.signal_from_host(info.semaphore, info.value);
    }
    drop(memory);
    call.pass();
}
