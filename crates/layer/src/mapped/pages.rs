//! The bytes of one allocation as the program, the driver and a replay have them, and copying between those.

use std::hint::select_unpredictable;
use std::io;

use vkreel_journal::MappedTracking;
use vkreel_platform::memory::{HostBlock, SharedBlock, page_size};
use vulkanalia::vk::{self, DeviceV1_0};

use super::guards::GUARD_SIZE;
use super::ranges::{Ranges, Span};
use super::write_records::send_writes;
use crate::link::DeviceLink;

/// Pages get a shadow in pieces of at least this size, and in at most so many, as each is a mapping of the kernel's.
const MIN_PIECE_SIZE: u64 = 64 << 10;
const MAX_PIECES: u64 = 128;
pub const CHUNK_SIZE: u64 = 4096;

/// The memory that the driver uses.
pub enum Backing {
    /// Our pages, which the driver has imported. The program gets a second view of them.
    TwoViews(SharedBlock),
    /// The driver's own, which stays mapped. The program gets a shadow.
    Mapped {
        start: *mut u8,
        /// If the memory is not coherent, the unit of flushes.
        atom: Option<u64>,
    },
    /// The program's own pages, which it told the driver to import. They are the shadow of a stand-in, if the driver
    /// would take one.
    Imported {
        start: *mut u8,
        stand_in: Option<SharedBlock>,
    },
}

// SAFETY: The pointers stay valid on any thread until the allocation is freed.
unsafe impl Send for Backing {}

pub struct Pages {
    link: DeviceLink,
    memory: vk::DeviceMemory,
    size: u64,
    /// What the program reads and writes.
    pub program: *mut u8,
    driver: *mut u8,
    /// If the driver's memory is not coherent, the unit of flushes.
    atom: Option<u64>,
    /// Where `program` is a shadow of `driver`. Elsewhere the two are the same memory.
    shadowed: Ranges,
    is_watched: bool,
    /// What a replay holds at this point of the stream. Where pages are watched it is kept, and takes memory, only
    /// for those that the GPU writes too.
    baseline: HostBlock,
    view: Option<HostBlock>,
}

// SAFETY: As for the backing.
unsafe impl Send for Pages {}

/// A span of bytes that goes into the capture, from the baseline or straight from the program's pages.
pub struct Run {
    pub span: Span,
    pub is_in_baseline: bool,
}

impl Run {
    pub fn in_baseline(span: Span) -> Self {
        Self {
            span,
            is_in_baseline: true,
        }
    }
}

/// Splits a span at the multiples of `size`.
pub fn chunks(span: Span, size: u64) -> impl Iterator<Item = Span> {
    (span.start / size..span.end.div_ceil(size))
        .map(move |index| (index * size).max(span.start)..((index + 1) * size).min(span.end))
}

impl Pages {
    pub fn new(link: &DeviceLink, memory: vk::DeviceMemory, size: u64, backing: &Backing) -> io::Result<Self> {
        let (settings, watcher) = (&link.session.settings, link.session.watcher.as_ref());
        let margin = if settings.guards_mappings { GUARD_SIZE } else { 0 };
        let is_watched = |view: &HostBlock| watcher.is_some_and(|it| it.watch(view, 0..view.size() as u64).is_ok());
        let (driver, atom) = match backing {
            Backing::TwoViews(shared) => (shared.block.as_ptr(), None),
            Backing::Mapped { start, atom } => (*start, *atom),
            Backing::Imported { start, stand_in } => (stand_in.as_ref().map_or(*start, |it| it.block.as_ptr()), None),
        };
        let wants_two_views = margin == 0 && settings.mapped_tracking == MappedTracking::TwoViews;
        let second_view = match backing {
            Backing::TwoViews(shared) if wants_two_views => shared.second_view().ok().filter(is_watched),
            _ => None,
        };
        let (program, is_shadow, is_watched, view) = match (backing, second_view) {
            (Backing::Imported { start, stand_in }, _) => (*start, stand_in.is_some(), false, None),
            (_, Some(view)) => (view.as_ptr(), false, true, Some(view)),
            (_, None) => {
                let shadow = HostBlock::private(size + 2 * margin)?;
                let start = shadow.as_ptr().wrapping_add(margin as usize);
                (start, true, is_watched(&shadow), Some(shadow))
            }
        };
        let shadowed = (0..if is_shadow { size } else { 0 }).into();
        let baseline = HostBlock::private(size)?;
        Ok(Self {
            link: link.clone(),
            memory,
            size,
            program,
            driver,
            atom,
            shadowed,
            is_watched,
            baseline,
            view,
        })
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Outside these bytes the program sees the GPU's writes as they happen, so a change may be either's.
    pub fn shadowed(&self) -> &Ranges {
        &self.shadowed
    }

    /// The pieces of the window that would give these bytes a shadow.
    pub fn to_separate(&self, ranges: &Ranges, window: &Span) -> Ranges {
        let piece = (self.size / MAX_PIECES).next_power_of_two().max(MIN_PIECE_SIZE);
        let around = |span: Span| {
            (span.start / piece * piece).max(window.start)..span.end.next_multiple_of(piece).min(window.end)
        };
        let lacking = ranges.within(window.clone()).flat_map(|it| self.shadowed.outside(it));
        Ranges::from_iter(lacking.map(around)).minus(&self.shadowed)
    }

    /// Makes the program's view of one such piece a shadow. Which of its pages were written is forgotten.
    pub fn separate(&mut self, backing: &Backing, piece: Span) -> io::Result<()> {
        let (Backing::TwoViews(shared), Some(view), Some(watcher)) = (backing, &self.view, &self.link.session.watcher)
        else {
            return Err(io::Error::other(
                "the driver takes no other memory in place of what the program imported",
            ));
        };
        let pages = piece.start..piece.end.next_multiple_of(page_size() as u64);
        // SAFETY: Only a second view has pieces that are not shadowed, and its window is whole pages.
        unsafe { shared.cut_loose(view, pages.start as usize..pages.end as usize)? };
        self.shadowed.insert(piece);
        watcher.watch(view, pages)
    }

    /// The whole pages around a span.
    pub fn around(&self, span: Span) -> Span {
        let page = page_size() as u64;
        (span.start / page * page).min(self.size)..span.end.min(self.size).next_multiple_of(page).min(self.size)
    }

    /// The parts of the window, among the pages around `span`, that the program may have written since the last time.
    pub fn take_written(&self, span: Span, window: &Span) -> Ranges {
        let watcher = self.link.session.watcher.as_ref().filter(|_| self.is_watched);
        let page = page_size() as u64;
        let pages = span.start / page * page..span.end.next_multiple_of(page);
        let written = watcher.and_then(|watcher| watcher.take_written(self.program, pages.clone()).ok());
        let in_window = |span: Span| span.start.max(window.start)..span.end.min(window.end);
        let written = written.unwrap_or_else(|| vec![pages]);
        written.into_iter().map(in_window).collect()
    }

    /// Other threads and the GPU may change these bytes meanwhile. Whatever they write is found again later.
    fn bytes(&self, start: *mut u8, span: &Span) -> &[u8] {
        assert!(span.start <= span.end && span.end <= self.size);
        // SAFETY: Each of the three starts is valid for the allocation's size.
        unsafe { std::slice::from_raw_parts(start.add(span.start as usize), (span.end - span.start) as usize) }
    }

    fn store(&self, start: *mut u8, offset: u64, bytes: &[u8]) {
        assert!(offset + bytes.len() as u64 <= self.size);
        // SAFETY: As above, and the bytes come from another of the three or from the stack.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), start.add(offset as usize), bytes.len()) };
    }

    pub fn baseline(&self, span: &Span) -> &[u8] {
        self.bytes(self.baseline.as_ptr(), span)
    }

    pub fn programs(&self, span: &Span) -> &[u8] {
        self.bytes(self.program, span)
    }

    pub fn drivers(&self, span: &Span) -> &[u8] {
        self.bytes(self.driver, span)
    }

    pub fn has_changed(&self, span: &Span) -> bool {
        self.bytes(self.program, span) != self.baseline(span)
    }

    /// Makes the baseline what the program has. Pages that are equal, zeros above all, are not touched.
    pub fn snapshot(&self, span: Span) {
        for chunk in chunks(span, CHUNK_SIZE).filter(|chunk| self.has_changed(chunk)) {
            self.store(self.baseline.as_ptr(), chunk.start, self.bytes(self.program, &chunk));
        }
    }

    /// Takes what has changed within a chunk into the baseline, in units of `grain` bytes, and adds it to `runs`.
    /// Runs that are at most `gap` apart become one.
    pub fn take_changes(&self, chunk: Span, grain: u64, gap: u64, runs: &mut Vec<Run>) {
        let mut copy = [0; CHUNK_SIZE as usize];
        let now = &mut copy[..(chunk.end - chunk.start) as usize];
        now.copy_from_slice(self.bytes(self.program, &chunk));
        let before = self.baseline(&chunk);
        let mut at = 0;
        while at < now.len() {
            const STRIDE: usize = 64;
            let is_same = |block: &[u8]| *block == before[at..at + STRIDE];
            if at % STRIDE == 0 && now.get(at..at + STRIDE).is_some_and(is_same) {
                at += STRIDE;
                continue;
            }
            if now[at] == before[at] {
                at += 1;
                continue;
            }
            let offset = chunk.start + at as u64;
            let span = (offset / grain * grain).max(chunk.start)..(offset / grain * grain + grain).min(chunk.end);
            at = (span.end - chunk.start) as usize;
            let reach = |last: &Run| last.span.end + if last.span.end > chunk.start { gap } else { 0 };
            match runs.last_mut() {
                Some(last) if last.is_in_baseline && (last.span.end..=reach(last)).contains(&span.start) => {
                    last.span.end = span.end
                }
                _ => runs.push(Run::in_baseline(span)),
            }
        }
        self.store(self.baseline.as_ptr(), chunk.start, now);
    }

    /// Gives the program's writes to the driver, if it does not have them, and to the capture.
    pub fn publish(&self, runs: &[Run]) {
        let bytes = |run: &Run, span: &Span| match run.is_in_baseline {
            true => self.baseline(span),
            false => self.programs(span),
        };
        for run in runs {
            self.shadowed
                .within(run.span.clone())
                .for_each(|span| self.store(self.driver, span.start, bytes(run, &span)));
        }
        if let Some(ranges) = self.in_atoms(runs.iter().map(|run| run.span.clone())) {
            // SAFETY: The ranges are mapped and aligned.
            unsafe { self.link.gpu.flush_mapped_memory_ranges(&ranges).ok() };
        }
        let writes = runs.iter().map(|run| (run.span.start, bytes(run, &run.span)));
        send_writes(&self.link, self.memory, writes);
    }

    /// Lets the layer see what the GPU has written to these spans.
    pub fn invalidate(&self, spans: impl IntoIterator<Item = Span>) {
        if let Some(ranges) = self.in_atoms(spans) {
            // SAFETY: The ranges are mapped and aligned.
            unsafe { self.link.gpu.invalidate_mapped_memory_ranges(&ranges).ok() };
        }
    }

    /// Takes what the GPU has written into the baseline and, in a shadow, shows it to the program. Unless the span
    /// `is_gpus_alone`, other bytes of it may be in use by the program's threads, and are not touched. For each chunk,
    /// `changes` gets the words from the first that changed to the last.
    pub fn absorb(&self, span: Span, is_gpus_alone: bool, changes: &mut Vec<Span>) {
        self.invalidate([span.clone()]);
        let mut copy = [0; CHUNK_SIZE as usize];
        for chunk in chunks(span, CHUNK_SIZE) {
            let now = &mut copy[..(chunk.end - chunk.start) as usize];
            read_uncached(now, self.drivers(&chunk));
            let before = self.baseline(&chunk);
            if now == before {
                continue;
            }
            let words = || now.chunks(4).zip(before.chunks(4)).map(|(now, before)| now != before);
            let first = words().position(|differs| differs);
            let last = words().rposition(|differs| differs);
            let start_of = |word: Option<usize>| chunk.start + 4 * word.unwrap_or(0) as u64;
            changes.push(start_of(first)..(start_of(last) + 4).min(chunk.end));
            if self.shadowed.overlaps(&chunk) && is_gpus_alone {
                self.store(self.program, chunk.start, now);
            } else if self.shadowed.overlaps(&chunk) {
                self.show_changes(chunk.start, now, before);
            }
            self.store(self.baseline.as_ptr(), chunk.start, now);
        }
    }

    /// Stores into the shadow exactly those bytes that differ.
    fn show_changes(&self, offset: u64, now: &[u8], before: &[u8]) {
        const LANE: usize = 64;
        let mut elsewhere = 0;
        let lanes = now.chunks(LANE).zip(before.chunks(LANE));
        for (start, (now, before)) in (offset as usize..).step_by(LANE).zip(lanes) {
            if now == before {
                continue;
            }
            for (at, (now, before)) in (start..).zip(now.iter().zip(before)) {
                // Which bytes differ is as good as random, so a branch would cost ten times as much.
                let target = select_unpredictable(now != before, self.program.wrapping_add(at), &raw mut elsewhere);
                // SAFETY: The offset is within the allocation, as `before` is.
                unsafe { target.write_volatile(*now) };
            }
        }
    }

    /// `None` if there is nothing to flush or invalidate.
    fn in_atoms(&self, spans: impl IntoIterator<Item = Span>) -> Option<Vec<vk::MappedMemoryRange>> {
        let atom = self.atom?;
        let range = |span: Span| {
            let offset = span.start / atom * atom;
            let size = span.end.next_multiple_of(atom).min(self.size) - offset;
            vk::MappedMemoryRange {
                memory: self.memory,
                offset,
                size,
                ..Default::default()
            }
        };
        Some(spans.into_iter().map(range).collect::<Vec<_>>()).filter(|ranges| !ranges.is_empty())
    }
}

/// Copies from memory that may be write-combined, which ordinary loads read one at a time across the bus.
fn read_uncached(to: &mut [u8], from: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        use std::arch::x86_64::{__m256i, _mm256_storeu_si256, _mm256_stream_load_si256};

        #[target_feature(enable = "avx2")]
        fn stream(to: &mut [u8], from: &[__m256i]) {
            for (to, from) in to.chunks_exact_mut(size_of::<__m256i>()).zip(from) {
                // SAFETY: The source is aligned, and the target has room.
                unsafe { _mm256_storeu_si256(to.as_mut_ptr().cast(), _mm256_stream_load_si256(from)) };
            }
        }
        // SAFETY: Any bytes are a valid vector, and the processor has the feature.
        unsafe {
            let (head, vectors, tail) = from.align_to();
            to[..head.len()].copy_from_slice(head);
            stream(&mut to[head.len()..], vectors);
            return to[from.len() - tail.len()..].copy_from_slice(tail);
        }
    }
    to.copy_from_slice(from);
}
