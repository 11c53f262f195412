//! The queries that explain a frame by replaying it with edits.

mod bandwidth;
mod debug;
mod diagnose;
mod experiments;
mod history;
mod interface;
mod metrics;
mod overdraw;
mod prints;
mod rays;
mod verdict;
mod vertices;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_shader::Stage;

pub use self::bandwidth::*;
pub use self::debug::*;
pub use self::diagnose::*;
pub use self::experiments::*;
pub use self::history::*;
pub use self::metrics::*;
pub use self::overdraw::*;
pub use self::prints::*;
pub use self::rays::*;
pub use self::verdict::*;
pub use self::vertices::*;
use crate::model::{Action, Condition, Event, FrameModel};
use crate::{Inspector, QueryError, Result};

/// The arguments that pick events. With none of them, it is the whole frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EventChoice {
    /// Events. A label stands for all under it, and the beginning of a render pass for the pass.
    pub event_ids: Option<Vec<EventId>>,
    /// The first of a range of events; by default the frame's first.
    pub first_event: Option<EventId>,
    /// The last of a range of events, included; by default the frame's last.
    pub last_event: Option<EventId>,
}

impl EventChoice {
    /// In the frame's order.
    fn actions<'a>(&self, model: &'a FrameModel) -> Result<Vec<&'a Action>> {
        let first = self.first_event.unwrap_or(EventId::FRAME_START);
        let last = self.last_event.unwrap_or(EventId::FRAME_END);
        if first > last {
            let valid = format!("it lies after last_event, {last}");
            return Err(QueryError::bad_argument("first_event", first, valid));
        }
        self.first_event.map(|id| model.event(id)).transpose()?;
        let is_ranged = self.event_ids.is_none() || self.first_event.or(self.last_event).is_some();
        let is_in_range = |action: &Action| is_ranged && (first..=last).contains(&action.event.id);
        let mut is_chosen: Vec<_> = model.actions().iter().map(is_in_range).collect();
        for id in self.event_ids.iter().flatten() {
            let action = model.action(*id)?;
            let index = model.actions_until(&action.event).len() - 1;
            let pass = model.pass_at(&action.event).map(|pass| &model.passes()[pass]);
            let end = match pass.filter(|pass| !pass.subpasses.is_empty() && pass.actions.start == index) {
                Some(pass) => pass.actions.end,
                None => action.descendants.end as usize,
            };
            is_chosen[index..end.max(index + 1)].fill(true);
        }
        let all = model.actions().iter().zip(is_chosen);
        Ok(all.filter(|it| it.1).map(|it| it.0).collect())
    }
}

/// Adds the sentences that are not there yet.
pub(crate) fn add_notes(notes: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for note in more {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}

/// Such as "1 draw" and "2 draws".
fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn previous<'a>(model: &'a FrameModel, event: &Event) -> &'a Event {
    &model.events()[(event.position as usize).saturating_sub(1)]
}

/// The condition under which an event does not run.
fn failed_condition(frame: &Inspector, event: &Event) -> Result<Option<Condition>> {
    let Some(condition) = frame.model()?.state(event)?.condition() else {
        return Ok(None);
    };
    let is_zero = frame.read_buffer(event, condition.resource_id, condition.byte_offset, 4)? == [0; 4];
    Ok((is_zero != condition.inverted).then_some(condition))
}

/// Of the compute shader that a dispatch has under the experiments.
fn workgroup_size(frame: &Inspector, event: &Event) -> Result<Option<[u32; 3]>> {
    let setup = frame.setup(event)?;
    Ok(setup.needed_shader(Stage::Compute)?.reflection()?.workgroup_size)
}
