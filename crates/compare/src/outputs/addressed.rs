//! Outputs and inputs that shaders reach through device addresses, which only a measured run can name.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_analysis::model::{EventUse, RangeUse, Usage, UsageScanner};
use vkreel_analysis::{QueryError, Result};
use vkreel_codec::ids::{BufferId, EventId};

use super::contents;
use super::remote;
use super::rows::Pair;
use super::search::FrameSearch;
use super::side_replay::Wanted;
use crate::frame::{Frame, LEVELS, Part, Span};
use crate::structure::{Aligned, DifferingPiece, Row, cuts};

impl FrameSearch<'_, '_> {
    /// Whether the frames end with a difference in any buffer that they may have written through an address, other
    /// than one which the host has supplied or which was there before.
    pub(super) fn addressed_differ_at_end(&mut self) -> Result<bool> {
        let frames = self.aligned.frames;
        let stores = |frame: &&Frame| frame.steps.iter().any(|step| step.writes_addresses);
        if !frames.iter().any(stores) || !self.search.tolerance.counts_pixels() {
            return Ok(false);
        }
        let mut scratch = Vec::new();
        let mut scanner = UsageScanner::new(&frames[0].model);
        for action in frames[0].model.actions().iter().filter(|it| !it.runs_shaders()) {
            scanner.scan(&action.event, &mut |usage, _, ids| {
                scratch.extend(ids.iter().filter(|_| usage == Usage::BuildScratch))
            })?;
        }
        let mut buffers = self.aligned.addressed_buffers();
        buffers.retain(|spans| !scratch.contains(&spans[0].buffer.untyped()));
        let pairs = Vec::from_iter(buffers.iter().map(|spans| spans.map(Part::Bytes)));
        let mut cursors = frames.map(Frame::cursor);
        let mut differs = false;
        for ((pair, spans), hashed) in pairs.iter().zip(buffers).zip(self.read(self.ends(), &pairs, false)?) {
            let hashes = hashed.map(|it| it.map(|it| it.hash)).unwrap_or_default();
            if hashes[0] == hashes[1] || self.search.examined.insert(*pair, hashes) == Some(hashes) || differs {
                continue;
            }
            let Some(mut held) = self.read(self.ends(), &[*pair], true)?.pop().flatten() else {
                continue;
            };
            let supplied = [0, 1].map(|side| {
                cursors[side].advance_to_end();
                let bytes = cursors[side]
                    .scanner
                    .supplied
                    .read(frames[side].model.objects(), spans[side]);
                held[side].with_bytes(bytes)
            });
            contents::hide_unchanged(&mut held, &supplied);
            differs = !contents::compare(*pair, &held, &self.search.tolerance)?.is_within_tolerance;
        }
        Ok(differs)
    }

    /// Measures both frames, if their steps need that. `pieces` are those whose readers are to be found.
    pub(super) fn measure(&mut self, pieces: &[DifferingPiece]) -> Result<()> {
        let frames = self.aligned.frames;
        if frames[0].model.events_needing_run()?.is_empty() && frames[1].model.events_needing_run()?.is_empty() {
            return Ok(());
        }
        let stops = frames.map(|frame| (frame.model.number(), Some(EventId::FRAME_START)));
        let wanted = [0, 1].map(|side| Wanted::Use(cuts(pieces, side)));
        let [first, second] = remote::ask(&mut self.search.remotes, stops, wanted, false, self.progress)?;
        (self.search.replays, self.stands_at) = (self.search.replays + 1, None);
        let measured = first.measured.zip(second.measured);
        let measured = measured.ok_or_else(|| QueryError::Replay("a replay measured nothing".to_owned()))?;
        self.aligned.set_measured(measured.into());
        Ok(())
    }
}

/// By side and buffer, the pairs that one instruction reaches alone. They stand for each other, whatever their names.
fn paired_by_site(measured: [&EventUse; 2]) -> FxHashMap<(usize, BufferId), [BufferId; 2]> {
    let [first, second] = measured.map(|used| {
        let mut buffers = BTreeMap::<_, Option<BufferId>>::new();
        for range in &used.ranges {
            let only = buffers.entry((range.shader, range.site)).or_insert(Some(range.buffer));
            *only = only.filter(|it| *it == range.buffer);
        }
        buffers
    });
    let pairs = first
        .into_iter()
        .filter_map(|(site, first)| Some([first?, (*second.get(&site)?)?]));
    pairs
        .flat_map(|pair| [0, 1].map(|side| ((side, pair[side]), pair)))
        .collect()
}

/// In each pair of buffers, from the first to the last byte that either side reaches in this way.
pub(super) fn reached_parts(
    aligned: &Aligned,
    row: Row,
    measured: [&EventUse; 2],
    is_wanted: fn(&RangeUse) -> bool,
) -> Vec<Pair> {
    let shaders = [0, 1].map(|side| row[side].map(|step| aligned.frames[side].steps[step].keys[LEVELS - 1]));
    let by_site = (shaders[0] == shaders[1])
        .then(|| paired_by_site(measured))
        .unwrap_or_default();
    let mut hulls = BTreeMap::<[BufferId; 2], Range<u64>>::new();
    for (side, range) in [0, 1]
        .into_iter()
        .flat_map(|side| measured[side].ranges.iter().map(move |it| (side, it)))
    {
        let counterparts = || Some(aligned.counterparts().pair_of(side, range.buffer)?.map(|it| it.cast()));
        let buffers = by_site.get(&(side, range.buffer)).copied().or_else(counterparts);
        let Some(buffers) = buffers.filter(|_| is_wanted(range)) else {
            continue;
        };
        let hull = hulls.entry(buffers).or_insert(range.bytes.clone());
        *hull = hull.start.min(range.bytes.start)..hull.end.max(range.bytes.end);
    }
    let parts = |(buffers, bytes): ([BufferId; 2], Range<u64>)| {
        let span = |side: usize| {
            Span::new(
                aligned.frames[side].model.objects(),
                buffers[side],
                bytes.start,
                bytes.end - bytes.start,
            )
        };
        [0, 1].map(|side| Part::Bytes(span(side)))
    };
    hulls.into_iter().map(parts).collect()
}
