//! One action, with the arguments that an indirect command finds in a buffer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::Arena;
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_schema::args;

use super::ActionNode;
use crate::kernels::Kernels;
use crate::model::{Action, ActionFlag, DrawArguments, Event, GeneratedSequence, IndirectSource, Work};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// An action's arguments, targets and place in the tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetAction {
    /// By default the selected event, or else the last action.
    pub event_id: Option<EventId>,
    /// Whether to read an indirect command's arguments from the GPU. By default they are read if a replay can start.
    pub read_indirect: Option<bool>,
    /// The draw of an indirect draw or a multi-draw whose counts and offsets are given, from 0; by default the first.
    pub sub_draw: Option<u32>,
}

/// One action's arguments, its outputs and its place in the tree.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionDetails {
    pub event_id: EventId,
    pub name: String,
    pub flags: Vec<ActionFlag>,
    /// Indices or vertices. This and the next five are of the chosen sub-draw, and null if there is none.
    pub num_indices: Option<u32>,
    pub num_instances: Option<u32>,
    pub index_offset: Option<u32>,
    pub base_vertex: Option<i32>,
    pub vertex_offset: Option<u32>,
    pub instance_offset: Option<u32>,
    /// Each draw of an indirect draw or a multi-draw.
    pub sub_draws: Vec<DrawArguments>,
    /// The workgroups of a dispatch or of each part of a mesh draw, or the size of a ray launch.
    pub group_counts: Vec<[u32; 3]>,
    pub indirect: Option<IndirectSource>,
    /// Of generated commands: what each sequence sets for its sub-draws.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequences: Vec<GeneratedSequence>,
    /// The colour targets of a draw, or what a copy or a clear writes.
    pub outputs: Vec<ObjectId>,
    pub depth_output: Option<ImageId>,
    /// What a copy or a present reads.
    pub copy_source: Option<ObjectId>,
    /// The labels above it, outermost first.
    pub labels: Vec<String>,
    /// The name of its pass.
    pub pass: Option<String>,
    pub parent_event_id: Option<EventId>,
    pub previous_event_id: Option<EventId>,
    pub next_event_id: Option<EventId>,
    pub children_count: usize,
    /// Why an indirect command's arguments are missing.
    pub note: Option<String>,
}

impl Query for GetAction {
    const NAME: &'static str = "get_action";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = ActionDetails;

    fn run(&self, frame: &Inspector) -> Result<ActionDetails> {
        let model = frame.model()?;
        let last = model.actions().last().map(|action| action.event.id);
        let action = model.action(
            self.event_id
                .or(frame.selected_event())
                .or(last)
                .unwrap_or(EventId::new(1)),
        )?;
        let indirect = match &action.work {
            Work::Indirect(source) => Some(**source),
            _ => None,
        };
        let read = || {
            Ok(match frame.generated_stream(&action.event)? {
                Some(stream) => (
                    stream.draws.clone(),
                    stream.group_counts.clone(),
                    stream.sequences.clone(),
                ),
                None => (frame.draw_arguments(action)?, frame.group_counts(action)?, Vec::new()),
            })
        };
        let ((draws, group_counts, sequences), note) = match (indirect, self.read_indirect) {
            (Some(_), Some(false)) => (
                Default::default(),
                Some("the arguments were not read from the GPU".to_owned()),
            ),
            (Some(_), None) => match read() {
                Err(QueryError::Replay(cause)) => (
                    Default::default(),
                    Some(format!("the arguments cannot be read: {cause}")),
                ),
                result => (result?, None),
            },
            _ => (read()?, None),
        };
        let node = ActionNode::new(&Kernels::new(model), action);
        if let Some(sub_draw) = self.sub_draw.filter(|_| note.is_none()) {
            QueryError::check_index("sub_draw", sub_draw, draws.len().max(group_counts.len()) as u64)?;
        }
        let chosen = draws.get(self.sub_draw.unwrap_or(0) as usize).copied();
        let index = model.actions_until(&action.event).len() - 1;
        let neighbour = |index: Option<usize>| model.actions().get(index?).map(|action| action.event.id);
        let mut labels: Vec<_> = model.ancestors(action).map(Action::name).collect();
        labels.reverse();
        Ok(ActionDetails {
            event_id: node.event_id,
            name: node.name,
            flags: node.flags,
            num_indices: chosen.map(|draw| draw.num_indices),
            num_instances: chosen.map(|draw| draw.num_instances),
            index_offset: chosen.map(|draw| draw.index_offset),
            base_vertex: chosen.map(|draw| draw.base_vertex),
            vertex_offset: chosen.map(|draw| draw.vertex_offset),
            instance_offset: chosen.map(|draw| draw.instance_offset),
            sub_draws: if matches!(action.work, Work::Draw(_)) {
                Vec::new()
            } else {
                draws
            },
            group_counts,
            indirect,
            sequences,
            outputs: node.outputs,
            depth_output: node.depth_output,
            copy_source: match action.work {
                Work::Transfer { source, .. } if !source.is_null() => Some(source),
                _ => None,
            },
            labels,
            pass: model
                .pass_at(&action.event)
                .map(|pass| model.passes()[pass].name.clone()),
            parent_event_id: neighbour(action.parent.map(|parent| parent as usize)),
            previous_event_id: neighbour(index.checked_sub(1)),
            next_event_id: neighbour(Some(index + 1)),
            children_count: model.children(Some(action)).count(),
            note,
        })
    }
}

impl Inspector {
    /// The arguments of each draw that an action makes, which for an indirect one are read from the GPU.
    pub fn draw_arguments(&self, action: &Action) -> Result<Vec<DrawArguments>> {
        let model = self.model()?;
        if let Some(stream) = self.generated_stream(&action.event)? {
            return Ok(stream.draws.clone());
        }
        let Work::Indirect(source) = &action.work else {
            return model.recorded_draws(action);
        };
        let arena = Arena::new();
        if let Some(call) = model
            .decode(&action.event, &arena)?
            .try_args::<args::CmdDrawIndirectByteCountEXT>()
        {
            let vertices = |[bytes]: [u32; 1]| bytes.saturating_sub(call.counter_offset) / call.vertex_stride.max(1);
            let draw = |bytes| DrawArguments::plain([vertices(bytes), call.instance_count, 0, call.first_instance]);
            return Ok(self.indirect_commands(action, source)?.into_iter().map(draw).collect());
        }
        Ok(if counts_groups(action) {
            Vec::new()
        } else if action.flags.has(ActionFlag::Indexed) {
            let commands = self.indirect_commands(action, source)?;
            commands.into_iter().map(DrawArguments::indexed).collect()
        } else {
            let commands = self.indirect_commands(action, source)?;
            commands.into_iter().map(DrawArguments::plain).collect()
        })
    }

    /// The workgroups of a dispatch or of each part of a mesh draw, or the size of a ray launch.
    pub fn group_counts(&self, action: &Action) -> Result<Vec<[u32; 3]>> {
        if let Some(stream) = self.generated_stream(&action.event)? {
            return Ok(stream.group_counts.clone());
        }
        match &action.work {
            Work::Groups(counts) => Ok(vec![*counts]),
            Work::Indirect(source) if counts_groups(action) => self.indirect_commands(action, source),
            _ => Ok(Vec::new()),
        }
    }

    /// The event after which an indirect command's buffers are read, and the number of commands in them.
    fn indirect_count(&self, action: &Action, source: &IndirectSource) -> Result<(&Event, u32)> {
        // A dispatch may overwrite its own arguments.
        let position = action.event.position.saturating_sub(u32::from(!action.is_draw()));
        let event = &self.model()?.events()[position as usize];
        let count = match source.count_resource_id {
            Some(buffer) => word(&self.read_buffer(event, buffer, source.count_byte_offset, 4)?).min(source.max_count),
            None => source.max_count,
        };
        Ok((event, count))
    }

    fn indirect_commands<const WORDS: usize>(
        &self,
        action: &Action,
        source: &IndirectSource,
    ) -> Result<Vec<[u32; WORDS]>> {
        let (event, count) = self.indirect_count(action, source)?;
        let Some(last) = count.checked_sub(1) else {
            return Ok(Vec::new());
        };
        let stride = if count == 1 {
            4 * WORDS
        } else {
            (source.byte_stride as usize).max(4)
        };
        let size = u64::from(last) * stride as u64 + 4 * WORDS as u64;
        let bytes = self.read_buffer(event, source.resource_id, source.byte_offset, size)?;
        let commands = bytes.windows(4 * WORDS).step_by(stride);
        Ok(commands
            .map(|command| std::array::from_fn(|index| word(&command[4 * index..])))
            .collect())
    }
}

fn word(bytes: &[u8]) -> u32 {
    bytes.first_chunk().copied().map_or(0, u32::from_le_bytes)
}

fn counts_groups(action: &Action) -> bool {
    !action.is_draw() || action.flags.has(ActionFlag::MeshDispatch)
}
