//! Takes in what the GPU has written to an allocation: shows it to the program, and stores its checksums.

use vkreel_codec::records::{Body, MemoryHash, Unchecked, Unverifiable};
use vulkanalia::vk::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::allocation::{Allocation, Scene, Written};
use super::pages::{CHUNK_SIZE, Pages};
use super::ranges::{Ranges, Span};

impl Allocation {
    /// Takes in what the GPU did to the window while it was not mapped.
    pub fn catch_up(&mut self, scene: Scene) {
        let stale = self.in_window(&self.stale);
        let unfinished = self.unfinished(scene);
        self.stale.remove(&self.window);
        self.guard(&unfinished.all());
        let is_new = !self.guard(&stale).is_empty();
        // No baseline from before the work tells what it changed.
        self.gpu_changed.extend(stale.iter().filter(|_| is_new));
        self.absorb(
            scene,
            &Written {
                alone: stale.clone(),
                opaque: stale.clone(),
                ..Written::default()
            },
        );
        // Work may be writing this very moment, and the program cannot be: it has no pointer yet.
        let gpus_own = Written {
            alone: unfinished.all(),
            ..Written::default()
        };
        self.separate(scene, &unfinished.shared, &gpus_own);
        self.gpu_changed.extend(
            self.in_window(&unfinished.shared)
                .iter()
                .map(|span| whole_chunks(&span)),
        );
        self.gpu_written.add(&stale);
        self.hash(scene, &stale);
    }

    /// Takes in the writes of the work that the program now knows to be finished.
    pub fn finish(&mut self, scene: Scene, have_stores_finished: bool) {
        let mut written = Written::default();
        self.pending
            .extract_if(.., |pending| scene.progress.is_finished(pending.0))
            .for_each(|done| written.add(&done.1));
        if have_stores_finished {
            written
                .shared
                .add(self.residents.exposed(scene.stores_through_addresses));
        }
        self.take_in(scene, &written);
    }

    /// Takes in writes that are complete.
    pub fn take_in(&mut self, scene: Scene, written: &Written) {
        let all = written.all();
        self.note_stale(scene, &all);
        let mapped = self.in_window(&all);
        if mapped.is_empty() {
            return;
        }
        self.separate(scene, &written.shared, written);
        let fresh = self.guard(&all);
        if !fresh.is_empty() {
            self.collect(scene, &fresh, written);
        }
        self.absorb(scene, written);
        self.gpu_written.add(&mapped);
        self.hash(scene, &mapped);
    }

    /// Brings the baseline up to date where a tiled image was, so that the program's next writes there are seen.
    pub(super) fn take_in_leftovers(&mut self, scene: Scene, mut freed: Ranges) {
        if self.pages.as_ref().is_some_and(|pages| pages.is_watched()) {
            freed = freed.common(&self.guarded);
        }
        self.note_stale(scene, &freed);
        self.absorb(
            scene,
            &Written {
                alone: freed.clone(),
                opaque: freed,
                ..Written::default()
            },
        );
    }

    fn note_stale(&mut self, scene: Scene, ranges: &Ranges) {
        let unmapped = ranges.minus(&self.window.clone().into());
        self.pages
            .iter()
            .for_each(|pages| pages.invalidate(scene.device, unmapped.iter()));
        self.stale.add(&unmapped);
    }

    /// The program has a reason to think that some work has finished, and it is not known which.
    pub fn peek(&mut self, scene: Scene) {
        (0..self.pending.len()).for_each(|index| self.share_pending(scene, index));
        self.show_unfinished(scene, 0..self.size());
        let unfinished = self.unfinished(scene).all();
        let readable = self.in_window(&unfinished);
        self.gpu_written.add(&readable);
        if scene.device.session.wants_checksums() {
            self.unsettled.add(&readable);
        }
    }

    /// What unfinished work may have written, and the program's shadow does not show.
    pub fn hidden(&mut self, scene: Scene) -> Ranges {
        let unfinished = self.unfinished(scene).all();
        let shadowed = |pages: &Pages| self.in_window(&unfinished).common(pages.shadowed());
        self.pages
            .as_ref()
            .map(shadowed)
            .unwrap_or_default()
            .common(&self.guarded)
    }

    /// Brings a shadow up to date with what unfinished work has written so far.
    pub fn show_unfinished(&mut self, scene: Scene, span: Span) {
        let shared = self.hidden(scene).within(span).collect();
        self.absorb(
            scene,
            &Written {
                shared,
                ..Written::default()
            },
        );
    }

    /// Takes the GPU's writes to the window into the baseline and the program's shadow.
    fn absorb(&mut self, scene: Scene, written: &Written) {
        let alone = self.in_window(&written.alone);
        let shared = self.in_window(&written.shared.minus(&written.alone));
        let Some(pages) = &self.pages else { return };
        // The kernel takes our own copying for a write by the program, so it is asked just before and just after.
        let copied = self
            .in_window(&written.all())
            .common(pages.shadowed())
            .hull()
            .filter(|_| pages.is_watched());
        if let Some(span) = copied.clone() {
            self.collect_within(scene, span, &Ranges::default(), written);
        }
        let Some(pages) = &self.pages else { return };
        let mut changes = Vec::new();
        alone
            .iter()
            .for_each(|span| pages.absorb(scene.device, span, true, &mut changes));
        shared
            .iter()
            .for_each(|span| pages.absorb(scene.device, span, false, &mut changes));
        let changes = Ranges::from_iter(changes);
        if let Some(span) = changes.hull().filter(|_| copied.is_some()) {
            let pages = pages.take_written(scene.device, span, &self.window);
            self.store_changes(scene, &pages, &Ranges::default(), written);
        }
        self.gpu_changed.extend(changes.iter().map(|span| whole_chunks(&span)));
        if !self.unrepeatable.opaque.is_empty() {
            let results = changes.minus(&written.opaque).minus(&self.unfinished(scene).opaque);
            self.unrepeatable.opaque = self.unrepeatable.opaque.minus(&results);
        }
    }

    /// `ranges` are mapped, and the work that wrote them has finished.
    fn hash(&mut self, scene: Scene, ranges: &Ranges) {
        if !scene.device.session.wants_checksums() || ranges.is_empty() {
            return;
        }
        let readable = ranges.minus(self.residents.opaque());
        let mut settled = readable.minus(&self.unfinished(scene).all());
        self.unsettled.add(&readable);
        self.unsettled = self.unsettled.minus(&settled);
        for (cause, unrepeatable) in self.unrepeatable.by_cause() {
            self.list_unchecked(scene, &settled.common(unrepeatable), cause);
            settled = settled.minus(unrepeatable);
        }
        let Some(pages) = &self.pages else { return };
        for span in settled.iter() {
            let offset = span.start;
            let size = span.end - span.start;
            let hash = xxh3_64(pages.baseline(&span));
            scene.device.send(&Body::MemoryHash(MemoryHash {
                memory: self.handle.as_raw(),
                offset,
                size,
                hash,
            }));
        }
    }

    pub fn has_unsettled(&self) -> bool {
        !self.unsettled.is_empty()
    }

    /// Says that the results which unfinished work may overwrite get no checksum.
    pub fn give_up_unsettled(&mut self, scene: Scene) {
        let unsettled = std::mem::take(&mut self.unsettled).minus(self.residents.opaque());
        self.list_unchecked(scene, &unsettled, Unverifiable::UnfinishedWork);
    }

    fn list_unchecked(&self, scene: Scene, ranges: &Ranges, cause: Unverifiable) {
        for span in ranges.iter() {
            let object = self.handle.as_raw();
            let first = span.start;
            let count = span.end - span.start;
            scene.device.send(&Body::Unchecked(Unchecked {
                object,
                is_query_pool: false,
                first,
                count,
                cause,
            }));
        }
    }
}

fn whole_chunks(span: &Span) -> Span {
    span.start / CHUNK_SIZE * CHUNK_SIZE..span.end.next_multiple_of(CHUNK_SIZE)
}
