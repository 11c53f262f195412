//! The bytes of one allocation as the program, the driver and a replay have them, and copying between those.

use std::io;

use vkreel_codec::records::{Body, MemoryWrite};
use vkreel_device::host_memory::{HostBlock, page_size};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};

use super::guards::GUARD_SIZE;
use super::ranges::Span;
use crate::device::Device;

/// A run this long gets a record of its own, so that the file stores an upload once however often it is repeated.
const LONE_RUN_SIZE: usize = 64 << 10;
const MAX_RECORD_SIZE: usize = 4 << 20;
pub const CHUNK_SIZE: u64 = 4096;

/// The memory that the driver uses.
pub enum Backing {
    /// Our pages, which the driver has imported. The program gets a second view of them.
    TwoViews(HostBlock),
    /// The driver's own, which stays mapped. The program gets a shadow.
    Mapped {
        start: *mut u8,
        /// If the memory is not coherent, the unit of flushes.
        atom: Option<u64>,
    },
    /// The program's own pages, which the driver has imported.
    Imported(*mut u8),
}

// SAFETY: The pointers stay valid on any thread until the allocation is freed.
unsafe impl Send for Backing {}

pub struct Pages {
    memory: vk::DeviceMemory,
    size: u64,
    /// What the program reads and writes.
    pub program: *mut u8,
    /// With the unit of flushes, if `program` is a shadow of this.
    driver: Option<(*mut u8, Option<u64>)>,
    is_watched: bool,
    /// What a replay holds at this point of the stream. Where pages are watched it is kept, and takes memory, only
    /// for those that the GPU writes too.
    baseline: HostBlock,
    _view: Option<HostBlock>,
}

// SAFETY: As for the backing.
unsafe impl Send for Pages {}

/// A span of bytes that goes into the capture, from the baseline or straight from the program's pages.
pub struct Run {
    pub span: Span,
    pub is_in_baseline: bool,
}

/// Splits a span at the multiples of `size`.
pub fn chunks(span: Span, size: u64) -> impl Iterator<Item = Span> {
    (span.start / size..span.end.div_ceil(size))
        .map(move |index| (index * size).max(span.start)..((index + 1) * size).min(span.end))
}

impl Pages {
    pub fn new(device: &Device, memory: vk::DeviceMemory, size: u64, backing: &Backing) -> io::Result<Self> {
        let margin = if device.session.settings.guards_mappings { GUARD_SIZE } else { 0 };
        let shadow = || HostBlock::private(size + 2 * margin).map(Some);
        let (view, start, driver) = match *backing {
            Backing::TwoViews(ref block) if margin > 0 => (shadow()?, block.as_ptr(), Some((block.as_ptr(), None))),
            Backing::TwoViews(ref block) => (Some(block.second_view()?), block.as_ptr(), None),
            Backing::Mapped { start, atom } => (shadow()?, start, Some((start, atom))),
            Backing::Imported(start) => (None, start, None),
        };
        let watching = device.session.watcher.as_ref().zip(view.as_ref());
        let is_watched = watching.is_some_and(|(watcher, view)| watcher.watch(view).is_ok());
        let program = view.as_ref().map_or(start, |view| view.as_ptr().wrapping_add(margin as usize));
        Ok(Self { memory, size, program, driver, is_watched, baseline: HostBlock::private(size)?, _view: view })
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Whether the program sees the GPU's writes as they happen, so that a change may be either's.
    pub fn is_shared_with_gpu(&self) -> bool {
        self.driver.is_none()
    }

    /// The whole pages around a span.
    pub fn around(&self, span: Span) -> Span {
        let page = page_size() as u64;
        (span.start / page * page).min(self.size)..span.end.min(self.size).next_multiple_of(page).min(self.size)
    }

    /// The parts of the window that the program may have written since the last time.
    pub fn take_written(&self, device: &Device, window: Span) -> Vec<Span> {
        let Some(watcher) = device.session.watcher.as_ref().filter(|_| self.is_watched) else { return vec![window] };
        let pages = window.start..window.end.next_multiple_of(page_size() as u64);
        let mut written = watcher.take_written(self.program, pages).unwrap_or_else(|_| vec![window.clone()]);
        written.iter_mut().for_each(|span| span.end = span.end.min(window.end));
        written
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
        unsafe { start.add(offset as usize).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    pub fn baseline(&self, span: &Span) -> &[u8] {
        self.bytes(self.baseline.as_ptr(), span)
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
        let (before, mut at) = (self.baseline(&chunk), 0);
        while at < now.len() {
            const STRIDE: usize = 64;
            if at % STRIDE == 0 && now.get(at..at + STRIDE).is_some_and(|block| *block == before[at..at + STRIDE]) {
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
            match runs
                .last_mut()
                .filter(|last| last.is_in_baseline && last.span.end <= span.start && reach(last) >= span.start)
            {
                Some(last) => last.span.end = span.end,
                None => runs.push(Run { span, is_in_baseline: true }),
            }
        }
        self.store(self.baseline.as_ptr(), chunk.start, now);
    }

    /// Gives the program's writes to the driver, if it does not have them, and to the capture.
    pub fn publish(&self, device: &Device, runs: &[Run]) {
        let source = |run: &Run| if run.is_in_baseline { self.baseline.as_ptr() } else { self.program };
        if let Some((driver, _)) = self.driver {
            runs.iter().for_each(|run| self.store(driver, run.span.start, self.bytes(source(run), &run.span)));
            if let Some(ranges) = self.in_atoms(runs.iter().map(|run| run.span.clone())) {
                let (memory_range_count, memory_ranges) = (ranges.len() as u32, ranges.as_ptr());
                // SAFETY: The ranges are mapped and aligned.
                unsafe {
                    device.dispatch.call(args::FlushMappedMemoryRanges {
                        device: device.handle,
                        memory_range_count,
                        memory_ranges,
                    })
                };
            }
        }
        let mut record = Record::default();
        for run in runs {
            for start in run.span.clone().step_by(MAX_RECORD_SIZE) {
                let bytes = self.bytes(source(run), &(start..run.span.end.min(start + MAX_RECORD_SIZE as u64)));
                let is_alone = bytes.len() >= LONE_RUN_SIZE;
                if is_alone || record.size + bytes.len() > MAX_RECORD_SIZE {
                    record.send(device, self.memory);
                }
                record.push(start, bytes);
                if is_alone {
                    record.send(device, self.memory);
                }
            }
        }
        record.send(device, self.memory);
    }

    /// Takes what the GPU has written into the baseline and, in a shadow, shows it to the program. Unless the span
    /// `is_gpus_alone`, other bytes of it may be in use by the program's threads, and are not touched.
    pub fn absorb(&self, device: &Device, span: Span, is_gpus_alone: bool) {
        let Some((driver, _)) = self.driver else { return self.snapshot(span) };
        if let Some(ranges) = self.in_atoms([span.clone()]) {
            let (memory_range_count, memory_ranges) = (ranges.len() as u32, ranges.as_ptr());
            // SAFETY: The ranges are mapped and aligned.
            unsafe {
                device.dispatch.call(args::InvalidateMappedMemoryRanges {
                    device: device.handle,
                    memory_range_count,
                    memory_ranges,
                })
            };
        }
        let mut copy = [0; CHUNK_SIZE as usize];
        for chunk in chunks(span, CHUNK_SIZE) {
            let now = &mut copy[..(chunk.end - chunk.start) as usize];
            read_uncached(now, self.bytes(driver, &chunk));
            let before = self.baseline(&chunk);
            if now == before {
                continue;
            }
            if is_gpus_alone {
                self.store(self.program, chunk.start, now);
            } else {
                for at in (0..now.len()).filter(|at| now[*at] != before[*at]) {
                    self.store(self.program, chunk.start + at as u64, &now[at..=at]);
                }
            }
            self.store(self.baseline.as_ptr(), chunk.start, now);
        }
    }

    /// `None` if there is nothing to flush or invalidate.
    fn in_atoms(&self, spans: impl IntoIterator<Item = Span>) -> Option<Vec<vk::MappedMemoryRange>> {
        let atom = self.driver?.1?;
        let range = |span: Span| {
            let offset = span.start / atom * atom;
            let size = span.end.next_multiple_of(atom).min(self.size) - offset;
            vk::MappedMemoryRange { memory: self.memory, offset, size, ..Default::default() }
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

/// The runs of one [`MemoryWrite`].
#[derive(Default)]
struct Record<'a> {
    runs: Vec<u8>,
    data: Vec<&'a [u8]>,
    size: usize,
}

impl<'a> Record<'a> {
    fn push(&mut self, offset: u64, bytes: &'a [u8]) {
        self.runs.extend(MemoryWrite::run(offset, bytes.len() as u32));
        self.data.push(bytes);
        self.size += bytes.len();
    }

    fn send(&mut self, device: &Device, memory: vk::DeviceMemory) {
        let Self { runs, data, .. } = std::mem::take(self);
        if !data.is_empty() {
            let body = Body::MemoryWrite(MemoryWrite { memory: memory.as_raw(), runs: &runs, data: &[] });
            device.session.send_with_tail(&device.origin(), &body, &data);
        }
    }
}
