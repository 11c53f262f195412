//! Barriers, events, queries, labels, and the calls that give work to a queue.

use vkreel_codec::id;
use vulkanalia::vk;

use crate::access::AccessKind::{Barrier, LayoutDiscard, PresentRead, QueryReset, QueryWrite};
use crate::barriers::{BarrierPart, barriers};
use crate::batches::presented_images;
use crate::class::Class;
use crate::description::Describer;
use crate::parts::{Part, Texels};
use crate::subpass::Subpass;

rules! {
    out;
    CmdPipelineBarrier | CmdPipelineBarrier2 (_): Class::Barrier => add_barriers(out),
    CmdWaitEvents | CmdWaitEvents2 (it): Class::WaitEvents => {
        for event in it.list(|it| &it.events).iter() {
            out.add(Barrier, Part::Event(id(*event)));
        }
        add_barriers(out);
    },
    TransitionImageLayout(_): Class::HostTransfer => add_barriers(out),

    CmdEndQueryIndexedEXT(it): Class::EndQuery => write_query(out, it.query_pool, it.query),
    CmdWriteTimestamp2(it): Class::WriteQueries => write_query(out, it.query_pool, it.query),
    CmdResetQueryPool | ResetQueryPool (it): Class::ResetQueries =>
        out.add(QueryReset, Part::Queries(id(it.query_pool), it.first_query..it.first_query.saturating_add(it.query_count))),

    QueuePresentKHR(it): Class::Present => for (swapchain, index) in presented_images(it.get(|it| &it.present_info)?) {
        let shown = vk::ImageSubresourceRange {
            aspect_mask: vk::ImageAspectFlags::COLOR,
            level_count: 1,
            layer_count: vk::REMAINING_ARRAY_LAYERS,
            ..Default::default()
        };
        let image = out.objects.swapchain_image(swapchain, index);
        let texels = image.map(|image| Texels::of_range(image, out.objects.image_info(image), &shown));
        out.add(PresentRead, texels.map_or(Part::Unknown, Part::Texels));
    },
    _ => {
        CmdSetEvent | CmdSetEvent2: Class::SetEvent,
        CmdResetEvent2: Class::ResetEvent,
        CmdBeginQueryIndexedEXT: Class::BeginQuery,
        CmdBeginDebugUtilsLabelEXT | QueueBeginDebugUtilsLabelEXT: Class::BeginLabel,
        CmdEndDebugUtilsLabelEXT | QueueEndDebugUtilsLabelEXT: Class::EndLabel,
        CmdInsertDebugUtilsLabelEXT | QueueInsertDebugUtilsLabelEXT: Class::InsertLabel,
        CmdSetCheckpointNV: Class::Annotation,
        BeginCommandBuffer: Class::BeginCommandBuffer,
        EndCommandBuffer: Class::EndCommandBuffer,
        // The commands that these execute have their own accesses.
        CmdExecuteCommands: Class::ExecuteCommands,
        QueueSubmit | QueueSubmit2: Class::Submit,
        QueueBindSparse: Class::BindSparse,
    }
}

fn add_barriers(out: &mut Describer) {
    barriers(out.call, |barrier| match barrier.part {
        BarrierPart::Buffer { offset, size } => {
            out.add_bytes(Barrier, barrier.resource.cast().handle(), offset, size);
        }
        BarrierPart::Image { range, .. } => {
            let part = out.subresources(barrier.resource.cast().handle(), &range);
            out.add(Barrier, part.clone());
            if barrier.discards() {
                out.add(LayoutDiscard, part);
            }
        }
    });
}

/// With multiview, a query is one for each view.
fn write_query(out: &mut Describer, pool: vk::QueryPool, query: u32) {
    let count = out.subpass.map_or(1, Subpass::view_count);
    out.add(QueryWrite, Part::Queries(id(pool), query..query.saturating_add(count)));
}
