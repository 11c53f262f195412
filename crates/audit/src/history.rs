//! The values of a pixel's history against the pixel itself, and the way into the checks that start from a history.

use vkreel_api::model::Action;
use vkreel_api::queries::{Modification, ModificationKind};
use vkreel_api::{QueryError, ids::EventId};

use crate::auditor::{Auditor, Result};
use crate::pixels::Place;
use crate::report::Check;

/// Besides the sampled event. Each takes two replays.
const READ_EVENTS: usize = 3;

impl Auditor<'_> {
    /// Gives the place, if the event changes it.
    pub fn check_at_a_pixel(&mut self, action: &Action, visit: u32) -> Result<Option<Place>> {
        let event = &action.event;
        let Some((place, is_changed)) = self.choose_place(action, visit)? else {
            if action.is_draw() {
                self.attempt(Check::Debugger, event, |auditor| {
                    auditor.check_without_attachments(action)
                });
            }
            return Ok(None);
        };
        let last = self.end_of_history(&place)?;
        let history = place.history(self.frame, last)?;
        self.expect(Check::History, &place, history.doubtful_events.is_empty(), || {
            format!(
                "At pixel {place}, the history fails its own checks: {}",
                history.notes.join(" ")
            )
        });
        self.check_values(&place, &history.modifications, last)?;
        let own = Vec::from_iter(
            history
                .modifications
                .iter()
                .filter(|it| it.event_id == event.id)
                .cloned(),
        );
        let explains_change = |it: &Modification| it.pixel_changed || it.kind == ModificationKind::Discard;
        if is_changed && !own.iter().any(explains_change) {
            // Fragments may change a value and change it back, but then it is not changed.
            let before = place.pick(self.frame, self.previous(event).id)?;
            self.expect_value(
                Check::History,
                &place,
                event,
                before,
                "by its history the event leaves it at",
            )?;
        }
        if action.is_draw() {
            let format = *history.format;
            self.attempt(Check::Fragments, event, |auditor| auditor.check_fragments(&place, &own));
            self.attempt(Check::Debugger, event, |auditor| {
                auditor.check_outputs(&place, &own, format)
            });
            self.attempt(Check::Overdraw, event, |auditor| auditor.check_overdraw(&place, &own));
            self.attempt(Check::Vertices, event, |auditor| {
                auditor.check_coverage(action, &place, &own)
            });
            self.attempt(Check::Views, event, |auditor| auditor.check_reads_at_pixel(&place));
            if visit < 3 {
                self.attempt(Check::Verdict, event, |auditor| auditor.check_verdict(&place, &own));
            }
        }
        if visit == 0 {
            self.attempt(Check::History, event, |auditor| auditor.check_trace(&place));
        }
        Ok(is_changed.then_some(place))
    }

    /// The sampled event or, half of the time, the frame's last, if the image lives that long.
    fn end_of_history(&mut self, place: &Place) -> Result<EventId> {
        let last = self.last_event()?.id;
        if self.random.bool() {
            return Ok(place.event.id);
        }
        match place.pick(self.frame, last) {
            Err(QueryError::Unavailable(_)) => Ok(place.event.id),
            other => other.map(|_| last),
        }
    }

    fn check_values(&mut self, place: &Place, history: &[Modification], last: EventId) -> Result<()> {
        let is_defined = |it: &Modification| it.kind != ModificationKind::Discard;
        for [earlier, later] in history.array_windows().filter(|pair| pair.iter().all(is_defined)) {
            if let Some((left, found)) = place.own(&earlier.post_value).zip(place.own(&later.pre_value)) {
                self.expect(Check::History, place, left == found, || {
                    let [one, other] = [earlier.event_id, later.event_id];
                    format!("At pixel {place}, event {one} leaves {left}, but the next entry, of event {other}, finds {found}.")
                });
            }
        }
        if let Some(value) = history
            .last()
            .filter(|it| is_defined(it))
            .and_then(|it| place.own(&it.post_value))
        {
            self.expect_value(
                Check::History,
                place,
                self.model.event(last)?,
                value,
                "its history ends with",
            )?;
        }
        let events = history.chunk_by(|one, other| one.event_id == other.event_id);
        let events = events.filter(|entries| entries.iter().all(is_defined));
        let (own, others): (Vec<_>, Vec<_>) = events.partition(|entries| entries[0].event_id == place.event.id);
        for entries in own.into_iter().chain(self.some_of(others, READ_EVENTS)) {
            let event = self.model.event(entries[0].event_id)?;
            // Nothing can be read between a load operation and the beginning of its pass, or at a copy by the host.
            if let Some(value) = place
                .own(&entries[0].pre_value)
                .filter(|_| entries[0].kind == ModificationKind::Draw)
            {
                self.expect_value(
                    Check::History,
                    place,
                    self.previous(event),
                    value,
                    "the next draw's history finds",
                )?;
            }
            if let Some(value) = place.own(&entries[entries.len() - 1].post_value) {
                self.expect_value(Check::History, place, event, value, "its history has")?;
            }
        }
        Ok(())
    }
}
