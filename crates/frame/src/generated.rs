//! Events whose commands the GPU reads from a buffer, and what cannot be known of an event without reading buffers.

use std::sync::Arc;

use vkreel_codec::ids::ObjectId;
use vkreel_codec::{Arena, id};
use vkreel_commands::{Class, CommandsLayout, StateToken};
use vkreel_schema::{Command, args};
use vkreel_state::ExecutionSet;

use crate::error::{QueryError, Result};
use crate::event::{Event, GeneratedWork};
use crate::model::FrameModel;
use crate::shaders::Shader;
use crate::state::EventState;

/// What an event that runs generated commands says of them.
#[derive(Clone, Copy)]
pub struct GeneratedCommands<'a> {
    pub layout: &'a CommandsLayout,
    /// As it is when the event is submitted.
    pub execution_set: Option<&'a ExecutionSet>,
    /// The most draws that one sequence can count.
    pub max_draw_count: u32,
}

impl FrameModel {
    /// `None` for any other event.
    pub fn generated(&self, event: &Event) -> Option<GeneratedCommands<'_>> {
        if event.command() != Command::CmdExecuteGeneratedCommandsEXT {
            return None;
        }
        let arena = Arena::new();
        let args = self
            .decode(event, &arena)
            .ok()?
            .args::<args::CmdExecuteGeneratedCommandsEXT>();
        let info = args.get(|it| &it.generated_commands_info)?;
        Some(GeneratedCommands {
            layout: self.objects.commands_layout(id(info.indirect_commands_layout))?,
            execution_set: self
                .objects
                .execution_set(id(info.indirect_execution_set), event.position),
            max_draw_count: info.max_draw_count,
        })
    }

    /// Gives each such event the class of the work that its layout launches.
    pub(crate) fn classify_generated(&mut self) {
        for position in 0..self.events.len() {
            if self.events[position].class() == Class::ExecuteGenerated {
                let launch = self.generated(&self.events[position]).and_then(|it| it.layout.launch);
                self.events[position].generated = Some(GeneratedWork::of(launch.map(|it| it.class)));
            }
        }
    }

    /// Fails for generated commands as a whole. `wish` completes "vkreel cannot".
    pub fn refuse_generated(&self, event: &Event, wish: &str) -> Result<()> {
        if !event.has_sequences() {
            return Ok(());
        }
        let obstacle = self.stream(event).and_then(|it| it.obstacle.clone());
        let cause = obstacle.map_or_else(String::new, |cause| format!(", as {cause}"));
        Err(QueryError::Unavailable(format!(
            "vkreel cannot {wish} the generated commands of event {}{cause}",
            event.id
        )))
    }

    /// The pipelines or shader objects that an event's generated commands can choose, each with its shaders.
    pub fn generated_programs(&self, event: &Event) -> Vec<(ObjectId, Vec<Arc<Shader>>)> {
        let Some(set) = self
            .generated(event)
            .filter(|_| event.has_sequences())
            .and_then(|it| it.execution_set)
        else {
            return Vec::new();
        };
        let shaders_of = |id: ObjectId| match set.has_pipelines {
            true => Some(self.pipeline(id.cast()).ok()?.shaders.clone()),
            false => Some(vec![self.shader_object(id.cast())?]),
        };
        let mut ids = Vec::from_iter(set.slots.values().copied());
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| Some((id, shaders_of(id)?))).collect()
    }

    /// As [`EventState::blind_spots`]. It costs nothing in a frame that has no such event.
    pub fn blind_spots(&self, event: &Event) -> Vec<String> {
        let may_have =
            event.is_generated() || (self.objects.descriptor_memory.is_used() && event.class().bind_point().is_some());
        let found = may_have.then(|| self.with_state(event, EventState::blind_spots).ok());
        found.flatten().unwrap_or_default()
    }
}

impl EventState<'_> {
    /// What the state does not show of this event's shaders, bindings and constants, and why, as sentences.
    pub fn blind_spots(&self) -> Vec<String> {
        let Some(point) = self.bind_point() else {
            return Vec::new();
        };
        let mut sentences = self.memory_sets(point).gaps.clone();
        if self.model.objects.descriptor_memory.is_used() {
            self.note_empty_bindings(point, &mut sentences);
        }
        if self.indexes_heaps() {
            sentences
                .push("A shader indexes the descriptor heaps itself, so it may use any descriptor in them.".to_owned());
        }
        let Some(generated) = self.model.generated(&self.event).filter(|_| self.event.has_sequences()) else {
            return sentences;
        };
        let mut parts = Vec::from_iter(generated.layout.state.iter().map(|(_, token)| match token {
            StateToken::Pipeline => "pipeline",
            StateToken::ShaderObjects(_) => "shaders",
            StateToken::Pushed { .. } | StateToken::SequenceIndex { .. } => "push constants",
            StateToken::IndexBuffer { .. } => "index buffer",
            StateToken::VertexBuffer { .. } => "vertex buffers",
        }));
        parts.extend(
            generated
                .layout
                .launch
                .filter(|it| it.is_counted)
                .map(|_| "buffer of draws"),
        );
        parts.extend((self.event.class() == Class::TraceRays).then_some("binding tables"));
        parts.sort_unstable();
        parts.dedup();
        if !parts.is_empty() {
            sentences.push(format!(
                "Each generated sequence sets its own {}. Without a sub_draw, the state is that before the first.",
                parts.join(", ")
            ));
        }
        sentences
    }

    /// As [`EventState::shaders`], and after those the others that generated commands can choose.
    pub fn possible_shaders(&self) -> Result<Vec<Arc<Shader>>> {
        let mut all = self.shaders()?;
        for shader in self
            .model
            .generated_programs(&self.event)
            .into_iter()
            .flat_map(|(_, own)| own)
        {
            if !all.iter().any(|known| Arc::ptr_eq(known, &shader)) {
                all.push(shader);
            }
        }
        Ok(all)
    }

    /// Whether one of its shaders takes descriptors from a heap with no binding in between.
    pub fn indexes_heaps(&self) -> bool {
        self.uses_heaps()
            && self
                .shaders()
                .is_ok_and(|all| all.iter().any(|shader| shader.indexes_heaps()))
    }
}
