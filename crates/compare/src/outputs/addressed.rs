//! Outputs that shaders write through device addresses, which only a measured run can name.

use vkreel_analysis::model::{Usage, UsageScanner};
use vkreel_analysis::{QueryError, Result};
use vkreel_codec::ids::EventId;

use super::search::FrameSearch;
use super::side_replay::Wanted;
use super::{contents, remote};
use crate::frame::{Frame, Part};
use crate::structure::{DifferingPiece, cuts};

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
