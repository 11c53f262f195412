//! The frame as queries run it, against the plain replay.

use vkreel_api::model::{Action, Event};
use vkreel_api::{GpuChoice, Inspector, ids::EventId};
use vkreel_format::Body;
use vkreel_replay::{Options, Replayer, ValidationLog, read_ahead};

use crate::auditor::{Auditor, Result, Subject};
use crate::contents::{Contents, Part, read_parts, read_parts_after};
use crate::report::Check;

/// Some parts of what a frame writes, before it and after its last event.
pub(crate) struct FrameContents {
    pub parts: Vec<Part>,
    start: Contents,
    end: Contents,
}

pub(crate) struct PlainReplay {
    contents: FrameContents,
    /// The ids of its validation errors, which are the program's own.
    errors: Vec<String>,
}

impl FrameContents {
    pub fn of(frame: &Inspector, parts: &[Part]) -> Result<Self> {
        let read_after = |event: EventId| {
            frame.with_session(|session| {
                session.run_to(event)?;
                Ok(read_parts(parts, session.replayer()))
            })
        };
        Ok(Self {
            parts: parts.to_vec(),
            start: read_after(EventId::FRAME_START)?,
            end: read_after(frame.event(None)?.id)?,
        })
    }

    /// How many bytes of a part end differently, of those that either frame changes. The others may never have had a
    /// value. `None` if one of the two does not have the part.
    fn differing_bytes(&self, other: &Self, index: usize) -> Option<usize> {
        let ends = [self.end[index].as_ref()?, other.end[index].as_ref()?];
        if ends[0] == ends[1] {
            return Some(0);
        }
        let starts = [&self.start[index], &other.start[index]];
        let is_changed =
            |side: usize, at: usize| starts[side].as_ref().is_some_and(|it| it.get(at) != ends[side].get(at));
        let differs = |at: &usize| ends[0].get(*at) != ends[1].get(*at) && (is_changed(0, *at) || is_changed(1, *at));
        Some((0..ends[0].len()).filter(differs).count())
    }
}

impl PlainReplay {
    /// Executes the program's own command buffers on the program's own queues.
    pub fn run(auditor: &mut Auditor) -> Result<Self> {
        let resources = auditor.results_of_frame()?;
        let parts = auditor.parts_of(resources);
        // Two replays may need the same addresses.
        auditor.frame.release_gpu();
        let given = &auditor.access.options;
        let log = ValidationLog::default();
        let mut replayer = Replayer::new(Options {
            gpu: GpuChoice::from_option(given.gpu.as_deref()),
            validation: given.validate.then(|| log.clone()),
            ..Options::default()
        });
        let mut calls = auditor.model.events().iter().filter(|event| event.depth == 0);
        let first = calls.next().map(|event| auditor.model.record(event).end());
        let last = calls
            .next_back()
            .map(|event| auditor.model.record(event).end())
            .or(first);
        let mut start = Vec::new();
        for record in read_ahead(auditor.frame.reader().records_to_reach(auditor.frame.number())) {
            let record = record?;
            if Some(record.end()) == first {
                start = read_parts(&parts, &mut replayer);
            }
            // Work may wait for what the host does after the frame's last event.
            let is_past = !record.is_in_keyframe() && Some(record.end()) > last;
            if is_past && (!replayer.holds_work() || matches!(record.body(), Body::Recording(_))) {
                break;
            }
            replayer.execute(&record)?;
        }
        replayer.finish_held_work()?;
        start.resize(parts.len(), None);
        let end = read_parts(&parts, &mut replayer);
        Ok(Self {
            contents: FrameContents { parts, start, end },
            errors: log.errors().into_iter().map(|error| error.id).collect(),
        })
    }

    /// The errors of a frame's replays since the last call, but for those of the program's own kinds.
    pub fn new_errors(&self, frame: &Inspector) -> Vec<String> {
        let errors = frame.take_validation_kinds().into_iter();
        let new = errors.filter(|error| !self.errors.contains(&error.id));
        new.map(|error| format!("{}: {}", error.id, error.message)).collect()
    }
}

impl Auditor<'_> {
    /// Gives the contents that later runs must have too.
    pub fn check_against_plain_replay(&mut self, plain: &PlainReplay, last: &Event) -> Result<FrameContents> {
        let own = FrameContents::of(self.frame, &plain.contents.parts)?;
        self.compare_frames(Check::Session, [&own, &plain.contents], last, "the plain replay")?;
        Ok(own)
    }

    /// The first of the two is this frame's.
    pub fn compare_frames(
        &mut self,
        check: Check,
        [own, other]: [&FrameContents; 2],
        last: &Event,
        other_name: &str,
    ) -> Result<()> {
        for (index, part) in own.parts.iter().enumerate() {
            let Some(count) = own.differing_bytes(other, index) else {
                continue;
            };
            let message = || format!("At the frame's end, {count} bytes in {part} differ from {other_name}.");
            self.expect_of_part(check, (*part, None), last, count == 0, message)?;
        }
        Ok(())
    }

    /// `action` is the one that the last queries were about, or none for those about the whole frame.
    pub fn check_is_undisturbed(&mut self, untouched: &FrameContents, action: Option<&Action>) -> Result<()> {
        let last = *self.last_event()?;
        let now = read_parts_after(&untouched.parts, self.frame, &last)?;
        match (0..now.len()).find(|index| now[*index] != untouched.end[*index] && !self.varies(untouched.parts[*index]))
        {
            None => self.report.pass(Check::Session),
            Some(index) => {
                let part = untouched.parts[index];
                let message = || format!("After queries, the frame leaves other values in {part} than before them.");
                self.expect_of_part(Check::Session, (part, action), &last, false, message)?;
            }
        }
        Ok(())
    }

    fn varies(&self, part: Part) -> bool {
        self.report
            .not_checked
            .iter()
            .any(|it| it.ends_with(&self.variation(part)))
    }

    fn variation(&self, part: Part) -> String {
        let name = self.model.objects().name(part.resource());
        format!("'{name}' is not the same in each run of frame {}", self.frame.number())
    }

    /// As [`Auditor::expect`], but a part that the frame itself does not repeat after `event` is left out.
    pub fn expect_of_part(
        &mut self,
        check: Check,
        (part, action): (Part, Option<&Action>),
        event: &Event,
        holds: bool,
        message: impl FnOnce() -> String,
    ) -> Result<()> {
        if !holds && !self.is_part_repeatable(part, event)? {
            self.report.leave_out(check, self.variation(part));
            return Ok(());
        }
        let subject = Subject {
            event_id: action.map(|action| action.event.id),
            resource_id: Some(part.resource()),
        };
        self.expect(check, subject, holds, message);
        Ok(())
    }

    /// `action` is the one that the last queries were about.
    pub fn check_validation(&mut self, plain: &PlainReplay, action: Option<&Action>) {
        let subject = action.map_or_else(Subject::default, |action| Subject::from(&action.event));
        self.expect_no_errors(subject, plain.new_errors(self.frame));
    }

    pub fn expect_no_errors(&mut self, subject: Subject, errors: Vec<String>) {
        if errors.is_empty() && self.access.options.validate {
            self.report.pass(Check::Validation);
        }
        for error in errors {
            self.expect(Check::Validation, subject, false, || error);
        }
    }
}
