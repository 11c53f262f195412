//! Barriers, in one shape for both versions and for the host's changes of layout.

use vkreel_codec::ids::{AnyId, ObjectId};
use vkreel_codec::{Call, Ref, id, match_call};
use vulkanalia::vk;

/// A barrier on one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub resource: ObjectId,
    pub part: BarrierPart,
    pub source_family: u32,
    pub destination_family: u32,
}

/// What a barrier says of its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarrierPart {
    Buffer {
        offset: u64,
        size: u64,
    },
    /// Equal layouts mean that the layout stays what it is, which need not be what they say.
    Image {
        range: vk::ImageSubresourceRange,
        old_layout: vk::ImageLayout,
        new_layout: vk::ImageLayout,
    },
}

impl Barrier {
    /// Whether it is one half of a transfer between two queue families of the device.
    pub fn transfers_ownership(&self) -> bool {
        self.source_family != self.destination_family
            && self.source_family.max(self.destination_family) < vk::QUEUE_FAMILY_FOREIGN_EXT
    }

    /// Whether it changes a layout from `UNDEFINED`, which throws the contents away.
    pub fn discards(&self) -> bool {
        matches!(self.part, BarrierPart::Image { old_layout: vk::ImageLayout::UNDEFINED, new_layout, .. }
            if new_layout != vk::ImageLayout::UNDEFINED)
    }
}

impl BarrierPart {
    /// Whether they share a byte or a subresource, if they are of one resource.
    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |[start, size]: [u64; 2], [other_start, other_size]: [u64; 2]| {
            start < other_start.saturating_add(other_size) && other_start < start.saturating_add(size)
        };
        let mips = |range: vk::ImageSubresourceRange| [range.base_mip_level, range.level_count].map(u64::from);
        let layers = |range: vk::ImageSubresourceRange| [range.base_array_layer, range.layer_count].map(u64::from);
        match (*self, *other) {
            (
                Self::Buffer { offset, size },
                Self::Buffer {
                    offset: at,
                    size: length,
                },
            ) => meet([offset, size], [at, length]),
            (Self::Image { range, .. }, Self::Image { range: other, .. }) => {
                range.aspect_mask.intersects(other.aspect_mask)
                    && meet(mips(range), mips(other))
                    && meet(layers(range), layers(other))
            }
            _ => false,
        }
    }
}

/// Shows `visit` the barriers that a call executes. Those that `vkCmdSetEvent2` names take effect at the wait.
pub fn barriers(call: Call, mut visit: impl FnMut(Barrier)) {
    macro_rules! visit_lists {
        ($lists:expr) => {{
            let lists = $lists;
            for it in lists.list(|it| &it.buffer_memory_barriers).iter() {
                let part = BarrierPart::Buffer {
                    offset: it.offset,
                    size: it.size,
                };
                visit(barrier(
                    id(it.buffer),
                    part,
                    [it.src_queue_family_index, it.dst_queue_family_index],
                ));
            }
            for it in lists.list(|it| &it.image_memory_barriers).iter() {
                let part = image_part(it.subresource_range, it.old_layout, it.new_layout);
                visit(barrier(
                    id(it.image),
                    part,
                    [it.src_queue_family_index, it.dst_queue_family_index],
                ));
            }
        }};
    }
    match_call! { call;
        CmdPipelineBarrier | CmdWaitEvents (it) => visit_lists!(it),
        CmdPipelineBarrier2(it) => it.list(|it| &it.dependency_info).refs().for_each(|info| visit_lists!(info)),
        CmdWaitEvents2(it) => it.list(|it| &it.dependency_infos).refs().for_each(|info| visit_lists!(info)),
        TransitionImageLayout(it) => for it in it.list(|it| &it.transitions).iter() {
            let part = image_part(it.subresource_range, it.old_layout, it.new_layout);
            visit(barrier(id(it.image), part, [vk::QUEUE_FAMILY_IGNORED; 2]));
        },
        _ => {},
    }
}

fn barrier(resource: impl AnyId, part: BarrierPart, [source_family, destination_family]: [u32; 2]) -> Barrier {
    Barrier {
        resource: resource.into(),
        part,
        source_family,
        destination_family,
    }
}

fn image_part(
    range: vk::ImageSubresourceRange,
    old_layout: vk::ImageLayout,
    new_layout: vk::ImageLayout,
) -> BarrierPart {
    BarrierPart::Image {
        range,
        old_layout,
        new_layout,
    }
}

/// The events that a call waits for, and that the host may be the one to set.
pub fn events_awaited_from_host(call: Call) -> Vec<vk::Event> {
    match_call! { call;
        CmdWaitEvents(it) => {
            let follows_host = it.src_stage_mask.contains(vk::PipelineStageFlags::HOST);
            it.list(|it| &it.events).iter().copied().filter(|_| follows_host).collect()
        },
        CmdWaitEvents2(it) => {
            let waits = it.list(|it| &it.events).refs().zip(it.list(|it| &it.dependency_infos).refs());
            waits.filter(|(_, info)| follows_host(*info)).map(|(event, _)| *event).collect()
        },
        _ => Vec::new(),
    }
}

fn follows_host(info: Ref<vk::DependencyInfo>) -> bool {
    let memory = info.list(|it| &it.memory_barriers).refs().map(|it| it.src_stage_mask);
    let buffers = info
        .list(|it| &it.buffer_memory_barriers)
        .refs()
        .map(|it| it.src_stage_mask);
    let images = info
        .list(|it| &it.image_memory_barriers)
        .refs()
        .map(|it| it.src_stage_mask);
    memory
        .chain(buffers)
        .chain(images)
        .any(|stages| stages.contains(vk::PipelineStageFlags2::HOST))
}
