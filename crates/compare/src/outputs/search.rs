//! Narrows a difference down to the step that makes it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_analysis::Result;
use vkreel_analysis::model::ActionFlag;
use vkreel_codec::ids::{EventId, StructureId};

use super::contents;
use super::remote::{self, Remote, Stop};
use super::rows::{Pair, Rows};
use super::side_replay::Contents;
use crate::frame::Part;
use crate::structure::{Aligned, Finding};
use crate::{Comparison, Progress, Tolerance};

pub(crate) struct Search {
    pub remotes: [Remote; 2],
    pub replays: u32,
    /// What has been left out.
    pub notes: Vec<String>,

    pub(super) tolerance: Tolerance,
    pub(super) wants_images: bool,
    /// What parts held that differed before a step wrote them, as undefined contents do.
    inherited: FxHashMap<Pair, [Contents; 2]>,
    /// The hashes with which buffers that have addresses last ended a frame differently.
    pub(super) examined: FxHashMap<Pair, [u64; 2]>,
    /// What differs between two acceleration structures with these hashes.
    pub(super) structures: FxHashMap<([StructureId; 2], [u64; 2]), Option<Finding>>,
    pub(super) fruitless: u32,
    pub(super) has_followed_a_cause: bool,
}

/// A pair of parts that is beyond the tolerance.
pub(super) struct Mismatch {
    pub(super) pair: Pair,
    pub(super) contents: [Contents; 2],
    pub(super) comparison: Comparison,
}

/// The search in one pair of frames.
pub(super) struct FrameSearch<'a, 'b> {
    pub(super) search: &'a mut Search,
    pub(super) aligned: &'a Aligned<'a>,
    pub(super) rows: Rows,
    pub(super) progress: &'a mut Progress<'b>,
    pub(super) stands_at: Option<[Stop; 2]>,
    /// Some part was not there to compare.
    pub(super) has_missed: bool,
}

impl Search {
    pub fn new(remotes: [Remote; 2], tolerance: Tolerance, wants_images: bool) -> Self {
        let (replays, notes, inherited, examined, structures, fruitless, has_followed_a_cause) = Default::default();
        Self {
            remotes,
            replays,
            notes,
            tolerance,
            wants_images,
            inherited,
            examined,
            structures,
            fruitless,
            has_followed_a_cause,
        }
    }
}

impl FrameSearch<'_, '_> {
    /// Where each side stands just after a row's steps, or just before them.
    pub fn stops(&self, row: usize, is_before: bool) -> [Stop; 2] {
        [0, 1].map(|side| {
            let frame = self.aligned.frames[side];
            let event = self.rows.steps[row][side].map_or(EventId::FRAME_START, |step| frame.action(step).event.id);
            let is_before = is_before && self.aligned.rows[row][side].is_some();
            (
                frame.model.number(),
                Some(if is_before { event.previous() } else { event }),
            )
        })
    }

    /// Where each side stands at the end of its frame.
    pub fn ends(&self) -> [Stop; 2] {
        self.aligned.frames.map(|frame| (frame.model.number(), None))
    }

    /// Pointers to the same place are given as equal bytes.
    pub fn read(&mut self, stops: [Stop; 2], pairs: &[Pair], wants_bytes: bool) -> Result<Vec<Option<[Contents; 2]>>> {
        self.search.replays += u32::from(self.stands_at.replace(stops) != Some(stops) && stops[0].1.is_some());
        let mut contents = remote::read(&mut self.search.remotes, stops, pairs, wants_bytes, self.progress)?;
        self.has_missed |= contents.iter().any(Option::is_none);
        let event = |side: usize| {
            let events = self.aligned.frames[side].model.events();
            let passed = stops[side]
                .1
                .map_or(events.len(), |stop| events.partition_point(|it| it.id <= stop));
            events.get(passed.saturating_sub(1))
        };
        for (pair, held) in pairs.iter().zip(&mut contents).filter(|_| wants_bytes) {
            if let (Part::Bytes(_), Some([first, second]), Some(events)) = (pair[0], held, event(0).zip(event(1))) {
                let mut bytes = std::mem::take(&mut second.bytes).into_vec();
                self.aligned.equalise_pointers(events.into(), &first.bytes, &mut bytes);
                second.bytes = bytes.into();
            }
        }
        Ok(contents)
    }

    /// The pairs whose bytes are not the same.
    pub fn unequal(&mut self, stops: [Stop; 2], pairs: &[Pair]) -> Result<Vec<Pair>> {
        let hashed = pairs.iter().zip(self.read(stops, pairs, false)?);
        Ok(hashed
            .filter(|(_, it)| it.as_ref().is_some_and(|it| it[0].hash != it[1].hash))
            .map(|it| *it.0)
            .collect())
    }

    fn judge(&mut self, stops: [Stop; 2], pair: Pair, hides_inherited: bool) -> Result<Option<Mismatch>> {
        let Some(mut contents) = self.read(stops, &[pair], true)?.pop().flatten() else {
            return Ok(None);
        };
        if let Some(inherited) = self.search.inherited.get(&pair).filter(|_| hides_inherited) {
            contents::hide_unchanged(&mut contents, inherited);
        }
        let comparison = contents::compare(pair, &contents, &self.search.tolerance)?;
        Ok((!comparison.is_within_tolerance).then_some(Mismatch {
            pair,
            contents,
            comparison,
        }))
    }

    pub fn mismatch(&mut self, stops: [Stop; 2], pairs: &[Pair]) -> Result<Option<Mismatch>> {
        for pair in self.unequal(stops, pairs)? {
            if let Some(mismatch) = self.judge(stops, pair, true)? {
                return Ok(Some(mismatch));
            }
        }
        Ok(None)
    }

    fn differs_after(&mut self, rows: Range<usize>) -> Result<bool> {
        let pairs = self.rows.written(rows.clone());
        Ok(!pairs.is_empty() && self.mismatch(self.stops(rows.end - 1, false), &pairs)?.is_some())
    }

    /// `likely` is the row to try first.
    pub fn first_mismatch(&mut self, likely: usize) -> Result<Option<(usize, Mismatch)>> {
        let count = self.aligned.rows.len();
        // The rows before `start` are known to agree.
        let mut start = 0;
        let mut stride = 1;
        while start < count {
            let mut end = if start < likely {
                likely
            } else {
                count.min(start + stride)
            };
            if !self.differs_after(start..end)? {
                (start, stride) = (end, if start < likely { 1 } else { 2 * stride });
                continue;
            }
            while end - start > 1 {
                let middle = start.midpoint(end);
                if self.differs_after(start..middle)? {
                    end = middle
                } else {
                    start = middle
                }
            }
            if let Some(mismatch) = self.caused_by(start)? {
                return Ok(Some((start, mismatch)));
            }
            (start, stride) = (end, 1);
        }
        Ok(None)
    }

    /// What differs after a row and is not just left as it was.
    fn caused_by(&mut self, row: usize) -> Result<Option<Mismatch>> {
        let before = self.stops(row, true);
        let after = self.stops(row, false);
        let is_present = self.aligned.rows[row][0]
            .is_some_and(|it| self.aligned.frames[0].action(it).flags.has(ActionFlag::Present));
        for pair in self.unequal(after, &self.rows.written(row..row + 1))? {
            let Some(mismatch) = self.judge(after, pair, !is_present)? else {
                continue;
            };
            if is_present || self.judge(before, pair, true)?.is_none() {
                return Ok(Some(mismatch));
            }
            self.search.remotes.iter_mut().for_each(|remote| remote.restarts = true);
            if self.judge(before, pair, true)?.is_none() {
                return Ok(Some(mismatch));
            }
            let inherited = self.read(before, &[pair], true)?.pop().flatten();
            self.search.inherited.extend(inherited.map(|contents| (pair, contents)));
            if let Some(mismatch) = self.judge(after, pair, true)? {
                return Ok(Some(mismatch));
            }
            let name = self.aligned.frames[0].model.objects().name(pair[0].resource());
            let note = format!(
                "Part of '{name}' differs before any compared event changes it. It is undefined or from an earlier frame, and \
                 is left out."
            );
            self.search
                .notes
                .extend((!self.search.notes.contains(&note)).then_some(note));
        }
        Ok(None)
    }
}
