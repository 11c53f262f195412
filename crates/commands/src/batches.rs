//! The work that a call gives to a queue, in one shape for every way of giving it.

use vkreel_codec::ids::{CommandBufferId, SemaphoreId, SwapchainId};
use vkreel_codec::{Call, List, Ref, id, match_call};
use vulkanalia::vk;

/// One element of a submit. Semaphores come with their values, which are 0 for binary ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub waits: Vec<(SemaphoreId, u64)>,
    pub command_buffers: Vec<CommandBufferId>,
    pub signals: Vec<(SemaphoreId, u64)>,
}

/// The semaphores of a `VkSubmitInfo` or a `VkBindSparseInfo`.
macro_rules! batch_of_semaphores {
    ($info:ident) => {{
        let values = $info.find::<vk::TimelineSemaphoreSubmitInfo>();
        Batch {
            waits: with_values(
                $info.list(|it| &it.wait_semaphores),
                values.map(|it| it.list(|it| &it.wait_semaphore_values)),
            ),
            command_buffers: Vec::new(),
            signals: with_values(
                $info.list(|it| &it.signal_semaphores),
                values.map(|it| it.list(|it| &it.signal_semaphore_values)),
            ),
        }
    }};
}

fn with_values(semaphores: List<vk::Semaphore>, values: Option<List<u64>>) -> Vec<(SemaphoreId, u64)> {
    let values = values
        .map_or(&[][..], List::as_slice)
        .iter()
        .copied()
        .chain(std::iter::repeat(0));
    semaphores.iter().copied().map(id).zip(values).collect()
}

/// The batches of a submit or a sparse bind, or the waits of a present as one batch; none for any other call.
pub fn submitted_batches(call: Call) -> Vec<Batch> {
    let of_submit = |info: Ref<vk::SubmitInfo>| Batch {
        command_buffers: info.list(|it| &it.command_buffers).iter().copied().map(id).collect(),
        ..batch_of_semaphores!(info)
    };
    let semaphores =
        |infos: List<vk::SemaphoreSubmitInfo>| infos.iter().map(|it| (id(it.semaphore), it.value)).collect();
    let of_submit2 = |info: Ref<vk::SubmitInfo2>| Batch {
        waits: semaphores(info.list(|it| &it.wait_semaphore_infos)),
        command_buffers: info
            .list(|it| &it.command_buffer_infos)
            .iter()
            .map(|it| id(it.command_buffer))
            .collect(),
        signals: semaphores(info.list(|it| &it.signal_semaphore_infos)),
    };
    let of_present = |info: Ref<vk::PresentInfoKHR>| Batch {
        waits: with_values(info.list(|it| &it.wait_semaphores), None),
        ..Batch::default()
    };
    match_call! { call;
        QueueSubmit(it) => it.list(|it| &it.submits).refs().map(of_submit).collect(),
        QueueSubmit2(it) => it.list(|it| &it.submits).refs().map(of_submit2).collect(),
        QueueBindSparse(it) => it.list(|it| &it.bind_info).refs().map(|info| batch_of_semaphores!(info)).collect(),
        QueuePresentKHR(it) => it.list(|it| &it.present_info).refs().map(of_present).collect(),
        _ => Vec::new(),
    }
}

/// The command buffers that a submit or a `vkCmdExecuteCommands` executes, in order; none for any other call.
pub fn executed_command_buffers(call: Call) -> Vec<CommandBufferId> {
    match_call! { call;
        CmdExecuteCommands(it) => it.list(|it| &it.command_buffers).iter().copied().map(id).collect(),
        _ => submitted_batches(call).into_iter().flat_map(|batch| batch.command_buffers).collect(),
    }
}

/// The swapchains of a present, each with the index of its image.
pub fn presented_images(info: Ref<'_, vk::PresentInfoKHR>) -> impl Iterator<Item = (SwapchainId, u32)> {
    let images = info
        .list(|it| &it.swapchains)
        .refs()
        .zip(info.list(|it| &it.image_indices).refs());
    images.map(|(swapchain, index)| (id(*swapchain), *index))
}
