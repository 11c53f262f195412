//! Takes in what the GPU has written to an allocation: shows it to the program, and stores its checksums.

use vkreel_codec::id;
use vkreel_codec::records::{Body, MemoryHash, Unchecked, Unverifiable};
use xxhash_rust::xxh3::xxh3_64;

use super::allocation::{Allocation, GpuWrites};
use super::pages::{CHUNK_SIZE, Pages};
use super::progress::Progress;
use super::ranges::{Ranges, Span};

impl Allocation {
    /// Takes in what the GPU did to the window while it was not mapped.
    pub fn catch_up(&mut self, progress: &Progress) {
        let stale = self.in_window(&self.stale);
        let unfinished = self.unfinished(progress);
        self.stale.remove(&self.window);
        self.keep_baseline(&unfinished.all());
        let is_new = !self.keep_baseline(&stale).is_empty();
        // No baseline from before the work tells what it changed.
        self.gpu_changed.extend(stale.iter().filter(|_| is_new));
        self.absorb(progress, &GpuWrites::of_driver(stale.clone()));
        // Work may be writing this very moment, and the program cannot be: it has no pointer yet.
        let gpus_own = GpuWrites {
            alone: unfinished.all(),
            ..GpuWrites::default()
        };
        self.separate(progress, &unfinished.shared, &gpus_own);
        let shared = self.in_window(&unfinished.shared);
        self.gpu_changed.extend(shared.iter().map(whole_chunks));
        self.gpu_written.add(&stale);
        self.hash(progress, &stale);
    }

    /// Takes in the writes of the work that the program now knows to be finished.
    pub fn finish(&mut self, progress: &Progress, have_stores_finished: bool) {
        let mut written = GpuWrites::default();
        for (_, done) in self.pending.extract_if(.., |it| progress.is_finished(it.0)) {
            written.add(&done);
        }
        if have_stores_finished {
            written.shared.add(self.resources.exposed());
        }
        self.take_in(progress, &written);
    }

    /// Takes in writes that are complete.
    pub fn take_in(&mut self, progress: &Progress, written: &GpuWrites) {
        let all = written.all();
        self.note_stale(&all);
        let mapped = self.in_window(&all);
        if mapped.is_empty() {
            return;
        }
        self.separate(progress, &written.shared, written);
        let fresh = self.keep_baseline(&all);
        if !fresh.is_empty() {
            self.collect(progress, &fresh, written);
        }
        self.absorb(progress, written);
        self.gpu_written.add(&mapped);
        self.hash(progress, &mapped);
    }

    /// Brings the baseline up to date where a tiled image was, so that the program's next writes there are seen.
    pub(super) fn take_in_leftovers(&mut self, progress: &Progress, mut freed: Ranges) {
        if self.pages.as_ref().is_some_and(|pages| pages.is_watched()) {
            freed = freed.common(&self.baselined);
        }
        self.note_stale(&freed);
        self.absorb(progress, &GpuWrites::of_driver(freed));
    }

    fn note_stale(&mut self, ranges: &Ranges) {
        let unmapped = ranges.minus(&self.window.clone().into());
        self.pages.iter().for_each(|pages| pages.invalidate(unmapped.iter()));
        self.stale.add(&unmapped);
    }

    /// The program has a reason to think that some work has finished, and it is not known which.
    pub fn peek(&mut self, progress: &Progress) {
        (0..self.pending.len()).for_each(|index| self.share_pending(progress, index));
        self.show_unfinished(progress, 0..self.size());
        let unfinished = self.unfinished(progress).all();
        let readable = self.in_window(&unfinished);
        self.gpu_written.add(&readable);
        if self.link.session.wants_checksums() {
            self.unsettled.add(&readable);
        }
    }

    /// What unfinished work may have written, and the program's shadow does not show.
    pub fn hidden(&mut self, progress: &Progress) -> Ranges {
        let unfinished = self.unfinished(progress).all();
        let shadowed = |pages: &Pages| self.in_window(&unfinished).common(pages.shadowed());
        let shadowed = self.pages.as_ref().map(shadowed).unwrap_or_default();
        shadowed.common(&self.baselined)
    }

    /// Brings a shadow up to date with what unfinished work has written so far.
    pub fn show_unfinished(&mut self, progress: &Progress, span: Span) {
        let written = GpuWrites {
            shared: self.hidden(progress).within(span).collect(),
            ..GpuWrites::default()
        };
        self.absorb(progress, &written);
    }

    /// Takes the GPU's writes to the window into the baseline and the program's shadow.
    fn absorb(&mut self, progress: &Progress, written: &GpuWrites) {
        let alone = self.in_window(&written.alone);
        let shared = self.in_window(&written.shared.minus(&written.alone));
        let Some(pages) = &self.pages else { return };
        // The kernel takes our own copying for a write by the program, so it is asked just before and just after.
        let shadowed = self.in_window(&written.all()).common(pages.shadowed());
        let copied = shadowed.hull().filter(|_| pages.is_watched());
        if let Some(span) = copied.clone() {
            self.collect_within(progress, span, &Ranges::default(), written);
        }
        let Some(pages) = &self.pages else { return };
        let mut changes = Vec::new();
        alone.iter().for_each(|span| pages.absorb(span, true, &mut changes));
        shared.iter().for_each(|span| pages.absorb(span, false, &mut changes));
        let changes = Ranges::from_iter(changes);
        if let Some(span) = changes.hull().filter(|_| copied.is_some()) {
            let pages = pages.take_written(span, &self.window);
            self.store_changes(progress, &pages, &Ranges::default(), written);
        }
        self.gpu_changed.extend(changes.iter().map(whole_chunks));
        if !self.unrepeatable.opaque.is_empty() {
            let results = changes.minus(&written.opaque).minus(&self.unfinished(progress).opaque);
            self.unrepeatable.opaque = self.unrepeatable.opaque.minus(&results);
        }
    }

    /// `ranges` are mapped, and the work that wrote them has finished.
    fn hash(&mut self, progress: &Progress, ranges: &Ranges) {
        if !self.link.session.wants_checksums() || ranges.is_empty() {
            return;
        }
        let readable = ranges.minus(self.resources.opaque());
        let mut settled = readable.minus(&self.unfinished(progress).all());
        self.unsettled.add(&readable);
        self.unsettled = self.unsettled.minus(&settled);
        for (cause, unrepeatable) in self.unrepeatable.by_cause() {
            self.list_unchecked(&settled.common(unrepeatable), cause);
            settled = settled.minus(unrepeatable);
        }
        let Some(pages) = &self.pages else { return };
        for span in settled.iter() {
            self.link.send(&Body::MemoryHash(MemoryHash {
                memory: id(self.handle),
                offset: span.start,
                size: span.end - span.start,
                hash: xxh3_64(pages.baseline(&span)),
            }));
        }
    }

    pub fn has_unsettled(&self) -> bool {
        !self.unsettled.is_empty()
    }

    /// Says that the results which unfinished work may overwrite get no checksum.
    pub fn give_up_unsettled(&mut self) {
        let unsettled = std::mem::take(&mut self.unsettled).minus(self.resources.opaque());
        self.list_unchecked(&unsettled, Unverifiable::UnfinishedWork);
    }

    fn list_unchecked(&self, ranges: &Ranges, cause: Unverifiable) {
        for span in ranges.iter() {
            self.link.send(&Body::Unchecked(Unchecked {
                object: id(self.handle).into(),
                is_query_pool: false,
                first: span.start,
                count: span.end - span.start,
                cause,
            }));
        }
    }
}

fn whole_chunks(span: Span) -> Span {
    span.start / CHUNK_SIZE * CHUNK_SIZE..span.end.next_multiple_of(CHUNK_SIZE)
}
