//! The sub-draws of generated commands, each of which has the state of its sequence.

use std::sync::Arc;

use vkreel_codec::ids::EventId;

use crate::model::{Action, Event, EventState, GeneratedStream};
use crate::{Inspector, QueryError, Result};

impl Inspector {
    /// Under the experiments. `None` for an event that runs no generated commands of a known kind.
    pub(crate) fn generated_stream(&self, event: &Event) -> Result<Option<Arc<GeneratedStream>>> {
        let model = self.model()?;
        let read = || {
            self.with_editor(|editor, experiments| {
                self.announce("reading generated commands".to_owned(), Some(event.id));
                editor.stream(model, experiments, event)
            })
        };
        (event.is_generated() && event.class().bind_point().is_some())
            .then(read)
            .transpose()
    }

    /// As [`FrameModel::launches`](crate::model::FrameModel::launches), which this first reads.
    pub fn launches(&self, event: &Event) -> Result<Vec<Event>> {
        match self.generated_stream(event) {
            Err(QueryError::Unavailable(_)) => Ok(vec![*event]),
            read => read.and(self.model()).map(|model| model.launches(event)),
        }
    }

    /// Of generated commands, the action for the sequence that has a sub-draw. Any other stays as it is.
    pub fn at_sub_draw(&self, action: &Action, sub_draw: u32) -> Result<Action> {
        let Some(stream) = self.generated_stream(&action.event)? else {
            return Ok(action.clone());
        };
        QueryError::check_index("sub_draw", sub_draw, stream.sub_draw_count() as u64)?;
        if stream.obstacle.is_some() {
            self.model()?.refuse_generated(&action.event.whole(), "look into")?;
        }
        Ok(action.at(&action.event.in_sequence(stream.sequence_of(sub_draw))))
    }

    /// The draw with this id, [at](Inspector::at_sub_draw) one of its sub-draws.
    pub(crate) fn sub_draw(&self, event_id: EventId, sub_draw: u32) -> Result<Action> {
        self.at_sub_draw(self.model()?.draw(event_id)?, sub_draw)
    }

    /// The `gl_DrawIndex` of a sub-draw among `count`, if its launch has several.
    pub(crate) fn draw_index(&self, launch: &Event, sub_draw: u32, count: usize) -> Result<Option<u32>> {
        let own = self.model()?.sub_draws_of(launch).unwrap_or(0..count as u32);
        Ok((own.len() > 1).then(|| sub_draw.saturating_sub(own.start)))
    }

    /// As [`Inspector::state`], for a sub-draw if one is given.
    pub(crate) fn state_at(&self, event_id: Option<EventId>, sub_draw: Option<u32>) -> Result<EventState<'_>> {
        let (model, state) = (self.model()?, self.state(event_id)?);
        let Some(sub_draw) = sub_draw else { return Ok(state) };
        let action = model.action(state.event.id)?;
        if !action.event.is_generated() {
            let count = self.draw_arguments(action)?.len().max(self.group_counts(action)?.len());
            QueryError::check_index("sub_draw", sub_draw, count as u64)?;
        }
        model.state(&self.at_sub_draw(action, sub_draw)?.event)
    }
}
