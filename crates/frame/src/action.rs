//! Actions: the events that do work or give the frame its structure.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, Id, ObjectId};
use vkreel_commands::{AccessKind, Class, Description, Draw, Launch, Part};

use crate::event::Event;
use crate::flags::{ActionFlag, ActionFlags};

/// A node of the action tree, whose branches are debug labels.
#[derive(Clone, Debug)]
pub struct Action {
    pub event: Event,
    pub flags: ActionFlags,
    pub work: Work,
    /// An index in [`FrameModel::actions`](crate::FrameModel::actions).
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
    /// The number of draws, unless that is 1. See [`FrameModel::recorded_draws`](crate::FrameModel::recorded_draws).
    MultiDraw(u32),
    /// Workgroups of a dispatch or a mesh draw, or the size of a ray launch.
    Groups([u32; 3]),
    Indirect(Box<IndirectSource>),
    /// Images or buffers, each null where there is none. A present has a source alone.
    Transfer {
        source: ObjectId,
        destination: ObjectId,
    },
}

/// The counts and offsets of one draw, indexed or not.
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
    pub resource_id: BufferId,
    pub byte_offset: u64,
    pub byte_stride: u32,
    /// The number of commands or, where a buffer holds that, its limit.
    pub max_count: u32,
    pub count_resource_id: Option<BufferId>,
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

impl From<Draw> for DrawArguments {
    fn from(draw: Draw) -> Self {
        match draw {
            Draw::Vertices(words) => Self::plain(words),
            Draw::Indices(words) => Self::indexed(words),
        }
    }
}

impl Work {
    /// Of a command that is no label, and whose addresses have been resolved.
    pub(crate) fn of(description: &Description, event: &Event) -> Option<Self> {
        let bytes = |kind: AccessKind| match description.accesses.iter().find(|access| access.kind == kind)?.part {
            Part::Bytes(bytes) => Some(bytes),
            _ => None,
        };
        Some(match &description.launch {
            Launch::Draw(draw) => Self::Draw((*draw).into()),
            Launch::MultiDraw(draws) => match draws[..] {
                [only] => Self::Draw(only.into()),
                _ => Self::MultiDraw(draws.len() as u32),
            },
            Launch::Groups(groups) => Self::Groups(*groups),
            Launch::Indirect => {
                let commands = bytes(AccessKind::IndirectRead)?;
                let count = bytes(AccessKind::IndirectCountRead);
                Self::Indirect(Box::new(IndirectSource {
                    resource_id: commands.buffer,
                    byte_offset: commands.offset,
                    byte_stride: commands.rows.row_pitch as u32,
                    max_count: commands.rows.row_count,
                    count_resource_id: count.map(|count| count.buffer),
                    count_byte_offset: count.map_or(0, |count| count.offset),
                }))
            }
            Launch::None if event.class().is_transfer() || matches!(event.class(), Class::Build | Class::Present) => {
                // A build has the structures for its ends.
                let ends = description
                    .accesses
                    .iter()
                    .filter(|it| event.class() != Class::Build || matches!(it.part, Part::Structure(_)));
                let [source, destination] = [false, true].map(|writes| {
                    let mut own = ends.clone().filter(|access| access.kind.mode().writes() == writes);
                    own.find_map(|access| access.part.resource()).unwrap_or(Id::NULL)
                });
                Self::Transfer { source, destination }
            }
            Launch::None => return None,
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

    /// The same action, for one of its [launches](crate::FrameModel::launches).
    pub fn at(&self, launch: &Event) -> Self {
        Self {
            event: *launch,
            ..self.clone()
        }
    }

    /// Whether it rasterises primitives.
    pub fn is_draw(&self) -> bool {
        self.flags.has(ActionFlag::Drawcall)
    }

    /// Whether it is a draw, a dispatch or a ray launch.
    pub fn runs_shaders(&self) -> bool {
        self.event.class().bind_point().is_some()
    }
}
