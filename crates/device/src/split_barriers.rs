//! Barriers that an event splits in two.
//!
//! A driver may change an image's layout anywhere between `vkCmdSetEvent2` and `vkCmdWaitEvents2`, so nobody could read
//! the image in between. Alike at capture and at replay, both commands lose their changes of layout, and a barrier
//! right after the wait makes them.

use vkreel_schema::args;
use vulkanalia::vk::{self, HasBuilder};

/// Dependencies without their changes of layout.
struct WithoutTransitions {
    infos: Vec<vk::DependencyInfo>,
    /// What the infos point to.
    _barriers: Vec<Vec<vk::ImageMemoryBarrier2>>,
    changes: Vec<vk::ImageMemoryBarrier2>,
}

impl WithoutTransitions {
    /// # Safety
    /// `infos` points to `count` valid infos.
    unsafe fn new(infos: *const vk::DependencyInfo, count: u32) -> Self {
        // SAFETY: The caller vouches for them.
        let mut infos = unsafe { copy(infos, count) };
        let mut kept = Vec::new();
        let mut changes = Vec::new();
        for info in &mut infos {
            // SAFETY: As above.
            let mut barriers = unsafe { copy(info.image_memory_barriers, info.image_memory_barrier_count) };
            let stays_in_family =
                |one: &vk::ImageMemoryBarrier2| one.src_queue_family_index == one.dst_queue_family_index;
            for barrier in barriers
                .iter_mut()
                .filter(|one| one.old_layout != one.new_layout && stays_in_family(one))
            {
                changes.push(vk::ImageMemoryBarrier2 {
                    src_stage_mask: vk::PipelineStageFlags2::ALL_COMMANDS,
                    src_access_mask: vk::AccessFlags2::MEMORY_WRITE,
                    ..*barrier
                });
                barrier.new_layout = barrier.old_layout;
            }
            (info.image_memory_barriers, info.image_memory_barrier_count) = (barriers.as_ptr(), barriers.len() as u32);
            kept.push(barriers);
        }
        Self {
            infos,
            _barriers: kept,
            changes,
        }
    }
}

unsafe fn copy<T: Copy>(start: *const T, count: u32) -> Vec<T> {
    if start.is_null() {
        return Vec::new();
    }
    // SAFETY: The caller passes a pointer that is null or valid for its count.
    unsafe { std::slice::from_raw_parts(start, count as usize) }.to_vec()
}

/// Has `set` record the command that stands for the program's.
///
/// # Safety
/// The arguments are valid.
pub unsafe fn set_event<T>(args: args::CmdSetEvent2, set: impl FnOnce(args::CmdSetEvent2) -> T) -> T {
    // SAFETY: The caller vouches for it.
    let stripped = unsafe { WithoutTransitions::new(args.dependency_info, 1) };
    let dependency_info = stripped.infos.first().map_or(args.dependency_info, std::ptr::from_ref);
    set(args::CmdSetEvent2 {
        dependency_info,
        ..args
    })
}

/// Has `wait`, and then `barrier` if a layout changes, record the commands that stand for the program's.
///
/// # Safety
/// The arguments are valid.
pub unsafe fn wait_for_events<T>(
    args: args::CmdWaitEvents2,
    wait: impl FnOnce(args::CmdWaitEvents2) -> T,
    barrier: impl FnOnce(args::CmdPipelineBarrier2) -> T,
) -> T {
    // SAFETY: The caller vouches for it.
    let stripped = unsafe { WithoutTransitions::new(args.dependency_infos, args.event_count) };
    if stripped.changes.is_empty() {
        return wait(args);
    }
    wait(args::CmdWaitEvents2 {
        dependency_infos: stripped.infos.as_ptr(),
        ..args
    });
    let dependency_info = &*vk::DependencyInfo::builder().image_memory_barriers(&stripped.changes);
    barrier(args::CmdPipelineBarrier2 {
        command_buffer: args.command_buffer,
        dependency_info,
    })
}
