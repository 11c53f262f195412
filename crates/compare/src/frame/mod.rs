//! A frame as a list of steps, each with hashes that do not depend on ids, threads or places in memory.

mod hashing;
mod inputs;
mod memory;
mod outputs;
mod parts;
mod program;
mod scanner;
pub(crate) mod settings;
mod steps;
mod supplied;
mod transfers;

use std::collections::VecDeque;

use vkreel_analysis::Result;
use vkreel_analysis::model::{Action, EventState, FrameModel, FrameWalk};
use vkreel_commands::{Class, class};
use vkreel_format::{Body, FrameRange, Reader};

pub(crate) use self::hashing::{hash_of, mix};
pub(crate) use self::inputs::{Slot, Source, StepInputs, attribute_size, used_elements};
pub(crate) use self::outputs::{Outputs, begun};
pub(crate) use self::parts::{Part, Slice, Span};
pub(crate) use self::program::{Program, Programs, shader_hash};
pub(crate) use self::scanner::Scanner;
pub(crate) use self::steps::{LEVELS, Step};
use self::supplied::Effect;
pub(crate) use self::supplied::{SliceContents, Supplied};

pub(crate) struct Frame {
    pub model: FrameModel,
    pub steps: Vec<Step>,
    start: Supplied,
    effects: Vec<Effect>,
    programs: Programs,
}

impl Frame {
    pub fn action(&self, step: usize) -> &Action {
        &self.model.actions()[self.steps[step].action as usize]
    }

    /// Equal for two frames whose steps have equal keys at that level.
    pub fn key(&self, level: usize) -> u64 {
        self.steps.iter().fold(0, |key, step| mix(key, step.keys[level]))
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            frame: self,
            scanner: Scanner::new(&self.model, self.start.clone(), self.programs.clone()),
            applied: 0,
        }
    }
}

/// Looks again at some of a frame's steps, in order.
pub(crate) struct Cursor<'a> {
    pub frame: &'a Frame,
    pub scanner: Scanner<'a>,
    applied: usize,
}

impl Cursor<'_> {
    /// Says whether the host or a copy has supplied data on the way.
    fn apply_until(&mut self, end: usize) -> bool {
        let effects = &self.frame.effects[std::mem::replace(&mut self.applied, end)..end];
        for effect in effects {
            self.scanner.supplied.apply(effect, self.frame.model.objects());
        }
        effects.iter().any(|effect| !matches!(effect, Effect::Made(..)))
    }

    /// Goes on to just before a step. Says whether data has been supplied on the way.
    pub fn advance(&mut self, step: usize) -> bool {
        self.apply_until(self.frame.steps[step].effects_before)
    }

    pub fn advance_to_end(&mut self) {
        self.apply_until(self.frame.effects.len());
    }

    /// `state` is that at the step.
    pub fn at<'b>(&mut self, step: usize, state: &'b EventState<'b>) -> Result<StepInputs<'b>> {
        self.advance(step);
        let step = &self.frame.steps[step];
        let action = &state.model().actions()[step.action as usize];
        self.scanner.at(action, state, step.sources.to_vec())
    }
}

/// The frames of a range, one after another.
pub(crate) struct Frames {
    walk: FrameWalk,
    supplied: Supplied,
    programs: Programs,
    first: u64,
    /// Those that have been read and not taken.
    pub ahead: VecDeque<Frame>,
    /// The number of those that have not been taken.
    pub left: usize,
}

impl Frames {
    pub fn new(reader: &Reader, range: FrameRange) -> Result<Self> {
        let walk = FrameWalk::new(reader, range.first, range.last)?;
        let left = reader
            .frames()
            .iter()
            .filter(|frame| range.contains(frame.number))
            .count();
        Ok(Self {
            walk,
            supplied: Supplied::default(),
            programs: Programs::default(),
            first: range.first,
            ahead: VecDeque::new(),
            left,
        })
    }

    /// Reads until `count` frames lie ahead, or all do.
    pub fn read_ahead(&mut self, count: usize) -> Result<()> {
        while self.ahead.len() < count.min(self.left) {
            let mut stored = Vec::new();
            let model = self.walk.next_frame(|record, events_before| {
                let has_contents = match record.body() {
                    Body::ApiCall(call) => class(call.command()) == Class::HostTransfer,
                    body => matches!(
                        body,
                        Body::MemoryWrite(_) | Body::BufferContents(_) | Body::ImageContents(_)
                    ),
                };
                if has_contents {
                    stored.push((events_before, record.clone()));
                }
            })?;
            let Some(model) = model else { break };
            // What comes before the first event, as a keyframe does, is not gone through again for a second look.
            let early = stored.drain(..stored.partition_point(|(events_before, _)| *events_before == 0));
            early.for_each(|(_, record)| self.supplied.apply(&Effect::Stored(record), model.objects()));
            let start = std::mem::take(&mut self.supplied);
            let is_wanted = model.number() >= self.first;
            let scanner = Scanner::new(&model, start.clone(), self.programs.clone());
            let (steps, effects, end) = steps::find(scanner, stored, is_wanted)?;
            self.supplied = end;
            self.ahead.extend(is_wanted.then_some(Frame {
                model,
                steps,
                start,
                effects,
                programs: self.programs.clone(),
            }));
        }
        Ok(())
    }

    pub fn take(&mut self) -> Option<Frame> {
        self.ahead.pop_front().inspect(|_| self.left -= 1)
    }
}
