//! Finds and stores what the program has written to an allocation.

use vkreel_codec::id;
use vkreel_codec::records::{Body, MemoryWrite, UnseenWrite};

use super::allocation::{Allocation, GpuWrites};
use super::pages::{CHUNK_SIZE, Run, chunks};
use super::progress::Progress;
use super::ranges::{Ranges, Span};

/// Changes this close together are cheaper to store as one run.
const MERGED_GAP: u64 = 64;
/// The largest value of a query.
const RESULT_SIZE: u64 = 8;

impl Allocation {
    /// Stores what the program has written. In `unsure` the baseline cannot tell, so a written page is stored whole.
    /// `finished` is work that is no longer pending, and whose writes have yet to be taken in.
    pub(super) fn collect(&mut self, progress: &Progress, unsure: &Ranges, finished: &GpuWrites) {
        self.collect_within(progress, self.window.clone(), unsure, finished);
    }

    pub(super) fn collect_within(&mut self, progress: &Progress, span: Span, unsure: &Ranges, finished: &GpuWrites) {
        let Some(pages) = self.pages.as_ref().filter(|_| !span.is_empty()) else {
            return;
        };
        let written = pages.take_written(span, &self.window);
        if !written.is_empty() {
            let runs = self.store_changes(progress, &written, unsure, finished);
            self.note_unseen(progress, &written, &runs, finished);
        }
    }

    /// As [`Allocation::collect`], for pages that may have been written. Gives what it stored.
    pub(super) fn store_changes(
        &mut self,
        progress: &Progress,
        written: &Ranges,
        unsure: &Ranges,
        finished: &GpuWrites,
    ) -> Vec<Run> {
        let mut gpus = self.unfinished(progress);
        gpus.add(finished);
        let Some(pages) = &self.pages else { return Vec::new() };
        let busy = gpus.all();
        let gpus_own = if self.lacks_shadows { &busy } else { &gpus.alone }.minus(pages.shadowed());
        let opaque = self.resources.opaque();
        let baselined = &self.baselined;
        let mut runs = Vec::new();
        let whole = |span: Span, runs: &mut Vec<Run>| {
            pages.snapshot(span.clone());
            runs.push(Run::in_baseline(span));
        };
        let compare = |span: Span, runs: &mut Vec<Run>| {
            for chunk in chunks(span, CHUNK_SIZE).filter(|chunk| pages.has_changed(chunk)) {
                // A replay has other bytes in these, so one that the program wrote and did not change matters too.
                let results = self.unrepeatable.results_within(&chunk);
                let results = results.flat_map(|(_, span)| chunks(span, RESULT_SIZE));
                for part in results.chain(self.unrepeatable.opaque.within(chunk.clone())) {
                    if pages.has_changed(&part) {
                        whole(part, runs);
                    }
                }
                // Storing a byte that has not changed is harmless unless the GPU has written it or may yet.
                let is_shared = busy.overlaps(&chunk) || self.gpu_changed.overlaps(&chunk);
                let grain = if is_shared { 1 } else { 4 };
                let gap = if baselined.overlaps(&chunk) { 0 } else { MERGED_GAP };
                pages.take_changes(chunk, grain, gap, runs);
            }
        };
        let readable = written.iter().flat_map(|span| opaque.outside(span));
        for span in readable.flat_map(|span| gpus_own.outside(span)) {
            if !pages.is_watched() {
                compare(span, &mut runs);
                continue;
            }
            runs.extend(baselined.outside(span.clone()).map(|span| Run {
                span,
                is_in_baseline: false,
            }));
            for span in baselined.within(span) {
                unsure.within(span.clone()).for_each(|span| whole(span, &mut runs));
                unsure.outside(span).for_each(|span| compare(span, &mut runs));
            }
        }
        pages.publish(&runs);
        if !self.unrepeatable.is_empty() {
            runs.iter()
                .flat_map(|run| busy.outside(run.span.clone()))
                .for_each(|span| self.unrepeatable.remove(&span));
        }
        runs
    }

    /// A write of the value that is there already cannot be seen. It matters once an experiment makes the GPU leave
    /// another value, so the capture says where there may have been one.
    fn note_unseen(&mut self, progress: &Progress, written: &Ranges, runs: &[Run], finished: &GpuWrites) {
        let possible = self.gpu_written.common(written);
        if possible.is_empty() {
            return;
        }
        let mut sole = Ranges::default();
        let busy = self.unfinished(progress).all();
        match self.pages.as_ref().filter(|pages| pages.is_watched()) {
            Some(pages) => {
                let changed = runs.iter().map(|run| pages.around(run.span.clone())).collect();
                sole = possible.minus(&changed).minus(&busy).minus(&finished.all());
            }
            // Every page counts as written here, so once after each of the GPU's writes says it all.
            None => self.gpu_written = self.gpu_written.minus(&possible),
        }
        for (ranges, is_sole_write) in [(&possible.minus(&sole), false), (&sole, true)] {
            let spans = ranges.iter().flat_map(|span| chunks(span, 1 << 30));
            let runs = Vec::from_iter(spans.flat_map(|it| MemoryWrite::run(it.start, (it.end - it.start) as u32)));
            if !runs.is_empty() {
                self.link.send(&Body::UnseenWrite(UnseenWrite {
                    memory: id(self.handle),
                    is_sole_write,
                    runs: &runs,
                }));
            }
        }
    }
}
