//! Finds actions, and their places in the tree of debug labels.

use vkreel_codec::Arena;
use vkreel_codec::ids::EventId;
use vkreel_commands::Launch;

use crate::action::{Action, DrawArguments, Work};
use crate::error::{QueryError, Result};
use crate::event::Event;
use crate::model::FrameModel;

impl FrameModel {
    /// The whole tree, in the order of the events.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// In order.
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
    pub fn action(&self, event_id: EventId) -> Result<&Action> {
        self.action_where(event_id, "an action", |_| true)
    }

    /// As [`FrameModel::action`], for a draw.
    pub fn draw(&self, event_id: EventId) -> Result<&Action> {
        self.action_where(event_id, "a draw", Action::is_draw)
    }

    /// `expected` says what passes the test, as in "a draw".
    pub fn action_where(&self, event_id: EventId, expected: &str, test: impl Fn(&Action) -> bool) -> Result<&Action> {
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
        Ok(match self.describe(&action.event, &Arena::new())?.launch {
            Launch::MultiDraw(draws) => draws.into_iter().map(DrawArguments::from).collect(),
            _ => Vec::new(),
        })
    }
}
