//! Actions: the events that do work or give the frame its structure.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, Call};
use vkreel_state::id;
use vulkanalia::vk;

use crate::{ActionFlag, ActionFlags, Event, FrameModel, Objects};
use crate::{QueryError, Result};

/// A node of the action tree, whose branches are debug labels.
#[derive(Clone, Debug)]
pub struct Action {
    pub event: Event,
    pub flags: ActionFlags,
    pub work: Work,
    /// An index in [`FrameModel::actions`].
    pub parent: Option<u32>,
    /// The actions under it, which follow it directly.
    pub descendants: Range<u32>,
}

/// What an action's arguments say.
#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    None,
    Label(Box<str>),
    Draw(DrawArguments),
    /// The number of draws, unless that is 1. See [`FrameModel::recorded_draws`].
    MultiDraw(u32),
    /// Workgroups of a dispatch or a mesh draw, or the size of a ray launch.
    Groups([u32; 3]),
    Indirect(Box<IndirectSource>),
    /// Images or buffers, each 0 where there is none. A present has a source alone.
    Transfer {
        source: u64,
        destination: u64,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DrawArguments {
    /// Indices, or vertices if the draw is not indexed.
    pub num_indices: u32,
    pub num_instances: u32,
    /// The first index.
    pub index_offset: u32,
    /// What is added to each index.
    pub base_vertex: i32,
    /// The first vertex of a draw that is not indexed.
    pub vertex_offset: u32,
    pub instance_offset: u32,
}

/// Where an indirect command finds its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IndirectSource {
    pub resource_id: u64,
    pub byte_offset: u64,
    pub byte_stride: u32,
    /// The number of commands or, where a buffer holds that, its limit.
    pub max_count: u32,
    pub count_resource_id: Option<u64>,
    pub count_byte_offset: u64,
}

impl DrawArguments {
    /// From the members of a `VkDrawIndirectCommand`.
    pub fn plain([num_indices, num_instances, vertex_offset, instance_offset]: [u32; 4]) -> Self {
        Self {
            num_indices,
            num_instances,
            vertex_offset,
            instance_offset,
            ..Self::default()
        }
    }

    /// From the members of a `VkDrawIndexedIndirectCommand`.
    pub fn indexed([num_indices, num_instances, index_offset, base_vertex, instance_offset]: [u32; 5]) -> Self {
        let base_vertex = base_vertex.cast_signed();
        Self {
            num_indices,
            num_instances,
            index_offset,
            base_vertex,
            vertex_offset: 0,
            instance_offset,
        }
    }
}

impl Work {
    pub(crate) fn of(call: Call, objects: &Objects) -> Option<Self> {
        let label = |text: Option<std::borrow::Cow<str>>| Self::Label(text.unwrap_or_default().into());
        let transfer = |source, destination| Self::Transfer { source, destination };
        let source = |resource_id, byte_offset, max_count, byte_stride| IndirectSource {
            resource_id,
            byte_offset,
            byte_stride,
            max_count,
            ..IndirectSource::default()
        };
        let at_address = |address| {
            objects
                .buffer_place(address)
                .map(|it| source(it.resource_id, it.byte_offset, 1, 0))
        };
        macro_rules! copy {
            ($args:ident $(. $info:ident)?: $source:ident, $destination:ident) => {{
                $(let $args = $args.get(|args| &args.$info)?;)?
                transfer(id($args.$source), id($args.$destination))
            }};
        }
        Some(match_call! { call;
            CmdDraw(it) =>
                Self::Draw(DrawArguments::plain([it.vertex_count, it.instance_count, it.first_vertex, it.first_instance])),
            CmdDrawIndexed(it) => Self::Draw(DrawArguments::indexed(
                [it.index_count, it.instance_count, it.first_index, it.vertex_offset.cast_unsigned(), it.first_instance],
            )),
            CmdDrawMultiEXT | CmdDrawMultiIndexedEXT (it) => match multi_draws(call)[..] {
                [only] => Self::Draw(only),
                _ => Self::MultiDraw(it.draw_count),
            },
            CmdDispatch | CmdDispatchBase | CmdDrawMeshTasksEXT (it) =>
                Self::Groups([it.group_count_x, it.group_count_y, it.group_count_z]),
            CmdTraceRaysKHR(it) => Self::Groups([it.width, it.height, it.depth]),
            CmdDrawIndirect | CmdDrawIndexedIndirect | CmdDrawMeshTasksIndirectEXT (it) =>
                Self::Indirect(source(id(it.buffer), it.offset, it.draw_count, it.stride).into()),
            CmdDrawIndirectCount | CmdDrawIndexedIndirectCount | CmdDrawMeshTasksIndirectCountEXT (it) =>
                Self::Indirect(Box::new(IndirectSource {
                    count_resource_id: Some(id(it.count_buffer)),
                    count_byte_offset: it.count_buffer_offset,
                    ..source(id(it.buffer), it.offset, it.max_draw_count, it.stride)
                })),
            CmdDrawIndirectByteCountEXT(it) =>
                Self::Indirect(source(id(it.counter_buffer), it.counter_buffer_offset, 1, 0).into()),
            CmdDispatchIndirect(it) => Self::Indirect(source(id(it.buffer), it.offset, 1, 0).into()),
            CmdTraceRaysIndirectKHR(it) => Self::Indirect(at_address(it.indirect_device_address)?.into()),
            CmdTraceRaysIndirect2KHR(it) =>
                Self::Indirect(at_address(it.indirect_device_address.checked_add(crate::INDIRECT_TABLES_SIZE)?)?.into()),
            CmdClearColorImage | CmdClearDepthStencilImage (it) => transfer(0, id(it.image)),
            CmdFillBuffer | CmdUpdateBuffer | CmdCopyQueryPoolResults (it) => transfer(0, id(it.dst_buffer)),
            CmdCopyBuffer(it) => copy!(it: src_buffer, dst_buffer),
            CmdCopyBuffer2(it) => copy!(it.copy_buffer_info: src_buffer, dst_buffer),
            CmdCopyImage | CmdBlitImage | CmdResolveImage (it) => copy!(it: src_image, dst_image),
            CmdCopyImage2(it) => copy!(it.copy_image_info: src_image, dst_image),
            CmdBlitImage2(it) => copy!(it.blit_image_info: src_image, dst_image),
            CmdResolveImage2(it) => copy!(it.resolve_image_info: src_image, dst_image),
            CmdCopyBufferToImage(it) => copy!(it: src_buffer, dst_image),
            CmdCopyBufferToImage2(it) => copy!(it.copy_buffer_to_image_info: src_buffer, dst_image),
            CmdCopyImageToBuffer(it) => copy!(it: src_image, dst_buffer),
            CmdCopyImageToBuffer2(it) => copy!(it.copy_image_to_buffer_info: src_image, dst_buffer),
            CmdCopyAccelerationStructureKHR(it) => copy!(it.info: src, dst),
            CmdBuildAccelerationStructuresKHR | CmdBuildAccelerationStructuresIndirectKHR (it) => {
                let info = it.get(|it| &it.infos)?;
                copy!(info: src_acceleration_structure, dst_acceleration_structure)
            },
            QueuePresentKHR(it) => {
                let info = it.get(|it| &it.present_info)?;
                let images = &objects.swapchain(id(*info.get(|info| &info.swapchains)?))?.images;
                transfer(*images.get(*info.get(|info| &info.image_indices)? as usize)?, 0)
            },
            CmdBeginDebugUtilsLabelEXT | CmdInsertDebugUtilsLabelEXT
            | QueueBeginDebugUtilsLabelEXT | QueueInsertDebugUtilsLabelEXT (it) =>
                label(it.get(|it| &it.label_info)?.text(|info| &info.label_name)),
            CmdDebugMarkerBeginEXT | CmdDebugMarkerInsertEXT (it) =>
                label(it.get(|it| &it.marker_info)?.text(|info| &info.marker_name)),
            _ => return None,
        })
    }
}

impl Action {
    /// A label's text, or the command with its counts, as in `vkCmdDrawIndexed(36, 1)`.
    pub fn name(&self) -> String {
        let command = self.event.entry.name();
        match &self.work {
            Work::Label(text) => text.to_string(),
            Work::Draw(draw) => format!("{command}({}, {})", draw.num_indices, draw.num_instances),
            Work::MultiDraw(count) => format!("{command}({count})"),
            Work::Groups([x, y, z]) => format!("{command}({x}, {y}, {z})"),
            _ => command.to_owned(),
        }
    }

    pub fn is_draw(&self) -> bool {
        self.flags.has(ActionFlag::Drawcall)
    }

    /// Whether it is a draw, a dispatch or a ray launch.
    pub fn runs_shaders(&self) -> bool {
        self.is_draw() || self.flags.has(ActionFlag::Dispatch) || self.flags.has(ActionFlag::DispatchRay)
    }
}

impl FrameModel {
    /// The whole tree, in the order of the events.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn draws(&self) -> impl DoubleEndedIterator<Item = &Action> {
        self.actions.iter().filter(|action| action.is_draw())
    }

    /// The actions up to and including an event.
    pub fn actions_until(&self, event: &Event) -> &[Action] {
        &self.actions[..self
            .actions
            .partition_point(|action| action.event.position <= event.position)]
    }

    /// The action that an event is, if it is one.
    pub fn action_at(&self, event: &Event) -> Option<&Action> {
        self.actions_until(event)
            .last()
            .filter(|action| action.event.position == event.position)
    }

    /// An action by its event's id, or an error that names the nearest ones.
    pub fn action(&self, event_id: u32) -> Result<&Action> {
        self.action_where(event_id, "an action", |_| true)
    }

    pub fn draw(&self, event_id: u32) -> Result<&Action> {
        self.action_where(event_id, "a draw", Action::is_draw)
    }

    /// `expected` says what passes the test, as in "a draw".
    pub fn action_where(&self, event_id: u32, expected: &str, test: impl Fn(&Action) -> bool) -> Result<&Action> {
        let event = self.event(event_id)?;
        self.action_at(event).filter(|action| test(action)).ok_or_else(|| {
            let (before, after) = self.actions.split_at(self.actions_until(event).len());
            let nearest = [
                before.iter().rfind(|action| test(action)),
                after.iter().find(|action| test(action)),
            ];
            let nearest: Vec<_> = nearest
                .into_iter()
                .flatten()
                .map(|action| action.event.id.to_string())
                .collect();
            let expected = match nearest.len() {
                0 => format!("{expected}, and the frame has none"),
                _ => format!("{expected}: the nearest is event {}", nearest.join(" or ")),
            };
            QueryError::WrongEvent {
                event_id,
                name: event.entry.name().to_owned(),
                expected,
            }
        })
    }

    /// The actions directly under one, or at the top of the tree.
    pub fn children(&self, parent: Option<&Action>) -> impl Iterator<Item = &Action> + Clone + use<'_> {
        let range = parent.map_or(0..self.actions.len() as u32, |parent| parent.descendants.clone());
        let at = move |index: u32| range.contains(&index).then(|| &self.actions[index as usize]);
        let first = at(parent.map_or(0, |parent| parent.descendants.start));
        std::iter::successors(first, move |action| at(action.descendants.end))
    }

    /// The labels that an action lies under, innermost first.
    pub fn ancestors(&self, action: &Action) -> impl Iterator<Item = &Action> + use<'_> {
        let parent = |action: &Action| action.parent.map(|parent| &self.actions[parent as usize]);
        std::iter::successors(parent(action), move |action| parent(action))
    }

    /// The arguments of a draw, or of each part of a multi-draw. An indirect draw's are not in the calls.
    pub fn recorded_draws(&self, action: &Action) -> Result<Vec<DrawArguments>> {
        if let Work::Draw(draw) = action.work {
            return Ok(vec![draw]);
        }
        Ok(multi_draws(self.decode(&action.event, &Arena::new())?))
    }
}

fn multi_draws(call: Call) -> Vec<DrawArguments> {
    match_call! { call;
        CmdDrawMultiEXT(it) => {
            let words = |part: &vk::MultiDrawInfoEXT| [part.vertex_count, it.instance_count, part.first_vertex, it.first_instance];
            it.list(|it| &it.vertex_info).iter().map(words).map(DrawArguments::plain).collect()
        },
        CmdDrawMultiIndexedEXT(it) => {
            let words = |part: &vk::MultiDrawIndexedInfoEXT| {
                let base_vertex = it.get(|it| &it.vertex_offset).map_or(part.vertex_offset, |shared| *shared);
                [part.index_count, it.instance_count, part.first_index, base_vertex.cast_unsigned(), it.first_instance]
            };
            it.list(|it| &it.index_info).iter().map(words).map(DrawArguments::indexed).collect()
        },
        _ => Vec::new(),
    }
}
