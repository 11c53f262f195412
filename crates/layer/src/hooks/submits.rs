//! Calls that set the GPU to work, before which the program's writes to memory are stored.

use std::ffi::c_void;
use std::sync::Arc;

use vkreel_codec::chain;
use vkreel_codec::records::Boundary;
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::call::Call;
use crate::device::Device;
use crate::effects::{Effects, is_frame_end};
use crate::mapped::{Batch, refresher};
use crate::recording::effects_of;
use crate::support::{lock, slice};
use crate::{frames, probes};

struct Submission {
    queue: vk::Queue,
    batches: Vec<Batch>,
    fence: vk::Fence,
    has_boundary: bool,
}

pub fn submit(call: &mut Call, device: &Arc<Device>) {
    frames::before_work(device.session);
    // SAFETY: The call's arguments are valid, and the command buffers in them are not being recorded.
    let Submission {
        queue,
        batches,
        fence,
        has_boundary,
    } = unsafe { submission(call, device) };
    let Some(queue) = device.queue(queue) else {
        return call.pass();
    };
    let turn = lock(&queue.turn);
    let mut memory = device.memory();
    memory.submit(device, queue.index, &batches, fence);
    if memory.needs_refresher(device) {
        refresher::start(device);
    }
    drop(memory);
    call.pass();

    let has_label = batches.iter().any(|batch| batch.effects.ends_frame);
    let mark = has_boundary
        .then_some(Boundary::Extension)
        .or(has_label.then_some(Boundary::Label));
    if call.has_succeeded() && (call.command() != Command::QueueBindSparse || mark.is_some()) {
        let boundary = frames::after_submit(device, &queue, mark, batches.iter().any(|batch| batch.effects.renders));
        drop(turn);
        boundary
            .into_iter()
            .for_each(|boundary| frames::end_frame(device.session, boundary));
    }
}

/// The semaphores of a `VkSubmitInfo` or a `VkBindSparseInfo`.
macro_rules! batch_of {
    ($info:ident, $effects:expr) => {{
        let values = chain::find::<vk::TimelineSemaphoreSubmitInfo>($info.next)
            .copied()
            .unwrap_or_default();
        let paired = |semaphores: &[vk::Semaphore], values: &[u64]| {
            semaphores
                .iter()
                .copied()
                .zip(values.iter().copied().chain(std::iter::repeat(0)))
                .collect()
        };
        Batch {
            waits: paired(
                slice($info.wait_semaphores, $info.wait_semaphore_count),
                slice(values.wait_semaphore_values, values.wait_semaphore_value_count),
            ),
            effects: $effects,
            signals: paired(
                slice($info.signal_semaphores, $info.signal_semaphore_count),
                slice(values.signal_semaphore_values, values.signal_semaphore_value_count),
            ),
        }
    }};
}

unsafe fn submission(call: &Call, device: &Device) -> Submission {
    // SAFETY: The caller passes a valid call.
    unsafe {
        let is_boundary = |next: *const c_void| {
            chain::find::<vk::FrameBoundaryEXT>(next)
                .is_some_and(|info| info.flags.contains(vk::FrameBoundaryFlagsEXT::FRAME_END))
        };
        let effects = |buffers: &mut dyn Iterator<Item = vk::CommandBuffer>| {
            let mut all = Effects::default();
            buffers
                .filter_map(|buffer| effects_of(buffer))
                .for_each(|effects| all.add(effects));
            all
        };
        match call.command() {
            Command::QueueSubmit => {
                let args::QueueSubmit {
                    queue,
                    submit_count,
                    submits,
                    fence,
                } = call.args();
                let batch = |info: &vk::SubmitInfo| {
                    batch_of!(
                        info,
                        effects(&mut slice(info.command_buffers, info.command_buffer_count).iter().copied())
                    )
                };
                let infos = slice(submits, submit_count);
                Submission {
                    queue,
                    batches: infos.iter().map(batch).collect(),
                    fence,
                    has_boundary: infos.iter().any(|info| is_boundary(info.next)),
                }
            }
            Command::QueueSubmit2 => {
                let args::QueueSubmit2 {
                    queue,
                    submit_count,
                    submits,
                    fence,
                } = call.args();
                let semaphores =
                    |infos: &[vk::SemaphoreSubmitInfo]| infos.iter().map(|info| (info.semaphore, info.value)).collect();
                let batch = |info: &vk::SubmitInfo2| Batch {
                    waits: semaphores(slice(info.wait_semaphore_infos, info.wait_semaphore_info_count)),
                    effects: effects(
                        &mut slice(info.command_buffer_infos, info.command_buffer_info_count)
                            .iter()
                            .map(|one| one.command_buffer),
                    ),
                    signals: semaphores(slice(info.signal_semaphore_infos, info.signal_semaphore_info_count)),
                };
                let infos = slice(submits, submit_count);
                Submission {
                    queue,
                    batches: infos.iter().map(batch).collect(),
                    fence,
                    has_boundary: infos.iter().any(|info| is_boundary(info.next)),
                }
            }
            _ => {
                let args::QueueBindSparse {
                    queue,
                    bind_info_count,
                    bind_info,
                    fence,
                } = call.args();
                let infos = slice(bind_info, bind_info_count);
                for binds in infos
                    .iter()
                    .flat_map(|info| slice(info.buffer_binds, info.buffer_bind_count))
                {
                    slice(binds.binds, binds.bind_count)
                        .iter()
                        .for_each(|bind| device.memory().bind_sparse(bind.memory));
                }
                let batches = infos.iter().map(|info| batch_of!(info, Effects::default())).collect();
                Submission {
                    queue,
                    batches,
                    fence,
                    has_boundary: infos.iter().any(|info| is_boundary(info.next)),
                }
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
    let turn = lock(&queue.turn);
    call.pass();
    // SAFETY: The call's arguments are valid.
    let mark = unsafe { is_frame_end((*args.label_info).label_name) }.then_some(Boundary::Label);
    if let Some(boundary) = frames::after_mark(device, mark) {
        probes::read_default_target(device, &queue);
        drop(turn);
        frames::end_frame(device.session, boundary);
    }
}

/// Work that was submitted earlier may read what the program has written since.
pub fn signal(call: &mut Call, device: &Device) {
    let mut memory = device.memory();
    memory.flush_all(device);
    if call.command() == Command::SignalSemaphore {
        // SAFETY: The call's arguments are valid.
        let info = unsafe { &*call.args::<args::SignalSemaphore>().signal_info };
        memory.progress.signal_from_host(info.semaphore, info.value);
    }
    drop(memory);
    call.pass();
}
