//! What the program has supplied to buffers and images, followed through uploads without a GPU.
//!
//! What the GPU makes is only marked as such. It is a consequence, and a difference in it is found by a replay.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use vkreel_analysis::model::Objects;
use vkreel_codec::Arena;
use vkreel_codec::ids::MemoryId;
use vkreel_commands::{Mode, Source, Texels, describe};
use vkreel_format::{ApiCall, Body, ImageContents, Record};
use vkreel_pixels::slice_size;
use vkreel_schema::format_info;
use vkreel_state::ByteRanges;
use vulkanalia::vk;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::memory::Memory;
use super::{Part, Slice, Span};

/// A larger piece is taken as made by the GPU, so that a damaged size cannot use up memory or time.
pub(super) const MAX_PIECE: u64 = 1 << 30;

#[derive(Clone, Default)]
pub(crate) struct Supplied {
    memories: FxHashMap<MemoryId, Arc<Memory>>,
    slices: Arc<BTreeMap<Slice, SliceContents>>,
    /// Counts the changes.
    pub time: u64,
}

#[derive(Clone)]
pub(crate) enum SliceContents {
    Supplied(Arc<Packed>),
    Made(Producer),
}

/// The step that has written something or, for a draw, the one that began its pass.
#[derive(Clone, Copy)]
pub(crate) struct Producer {
    pub frame: u64,
    pub step: u32,
    /// Its place among the frame's producers, which added draws do not change.
    pub rank: u32,
}

/// The tightly packed texels of a slice.
#[derive(Clone)]
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    hash: OnceLock<u64>,
}

/// A change of contents.
#[derive(Clone)]
pub(crate) enum Effect {
    /// Writes or copies by the host, or a keyframe's contents.
    Stored(Record),
    Write(Span, Vec<u8>),
    Fill(Span, u32),
    Copy {
        from: Span,
        to: Span,
    },
    Upload {
        from: Span,
        to: Slice,
        rows: Rows,
    },
    /// The results of queries. A timestamp, for one, is not repeatable.
    Results {
        span: Span,
        is_repeatable: bool,
    },
    Made(Vec<Part>, Producer),
}

/// Where rows of blocks lie in a buffer and go in a slice, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub count: u64,
    pub length: u64,
    pub source_pitch: u64,
    pub start: u64,
    pub pitch: u64,
    pub slice_size: u64,
}

impl Packed {
    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| xxh3_64(&self.bytes))
    }
}

impl Rows {
    /// `None` unless the texels lie in the slice. `source` is how they lie in a buffer or in host memory.
    pub fn new(objects: &Objects, to: Slice, texels: &Texels, source: &vkreel_commands::Rows) -> Option<Self> {
        let format = format_info(objects.image(to.image)?.format)?;
        let whole = to.size(objects)?;
        let blocks = |texels: u32, axis: usize| u64::from(texels.div_ceil(format.block_extent[axis]));
        let bytes = |texels: u32| blocks(texels, 0) * u64::from(format.aspect_block_size(to.aspect()));
        let [x, y] = [0, 1].map(|axis| texels.along(axis).start);
        let count = source.row_count.into();
        let length = source.row_size;
        let pitch = bytes(whole[0]);
        let slice_size = pitch
            .checked_mul(blocks(whole[1], 1))
            .filter(|size| *size <= MAX_PIECE)?;
        let is_inside = bytes(x) + length <= pitch && blocks(y, 1) + count <= blocks(whole[1], 1) && count * length > 0;
        is_inside.then(|| Self {
            count,
            length,
            source_pitch: source.row_pitch,
            start: blocks(y, 1) * pitch + bytes(x),
            pitch,
            slice_size,
        })
    }

    pub fn is_whole(&self) -> bool {
        self.count * self.length == self.slice_size
    }
}

impl Supplied {
    pub fn apply(&mut self, effect: &Effect, objects: &Objects) {
        match effect {
            Effect::Stored(record) => match record.body() {
                Body::MemoryWrite(write) => {
                    let (memory, time) = self.memory(write.memory);
                    write
                        .iter()
                        .for_each(|(offset, bytes)| memory.write(offset, bytes, time));
                }
                Body::BufferContents(it) => {
                    let span = Span::new(objects, it.buffer, it.offset, it.data.len() as u64);
                    self.write(objects, span, it.data);
                }
                Body::ImageContents(contents) if contents.sample == 0 => _ = self.restore(objects, contents),
                Body::ApiCall(call) => _ = self.copy_on_host(objects, &call),
                _ => {}
            },
            Effect::Write(span, bytes) => self.write(objects, *span, bytes),
            Effect::Fill(span, _) if span.size > MAX_PIECE => self.forget(objects, *span),
            Effect::Fill(span, word) => self.write(objects, *span, &word.to_le_bytes().repeat(span.size as usize / 4)),
            Effect::Copy { from, to } => {
                let made = self.made_in(objects, *from);
                let unrepeatable = self.unrepeatable_in(objects, *from);
                self.write(objects, *to, &self.read(objects, *from));
                made.into_iter()
                    .for_each(|made| self.forget(objects, to.narrowed(made.start, made.end - made.start)));
                unrepeatable
                    .iter()
                    .for_each(|it| self.mark(objects, to.narrowed(it.start, it.end - it.start), false));
            }
            Effect::Upload { from, to, rows } => self.upload(&self.read(objects, *from), *to, rows),
            Effect::Results { span, is_repeatable } => self.mark(objects, *span, *is_repeatable),
            Effect::Made(parts, producer) => {
                for part in parts {
                    match *part {
                        Part::Bytes(span) => self.forget(objects, span),
                        Part::Texels(slice) => self.hold(slice, SliceContents::Made(*producer)),
                    }
                }
            }
        }
    }

    fn upload(&mut self, source: &[u8], to: Slice, rows: &Rows) {
        let mut bytes = match Arc::make_mut(&mut self.slices).remove(&to) {
            Some(SliceContents::Supplied(packed)) => Arc::unwrap_or_clone(packed).bytes,
            _ => Vec::new(),
        };
        bytes.resize(rows.slice_size as usize, 0);
        let places = bytes[rows.start as usize..].chunks_mut(rows.pitch as usize);
        for (place, row) in places
            .zip(source.chunks(rows.source_pitch as usize))
            .take(rows.count as usize)
        {
            let length = row.len().min(rows.length as usize);
            place[..length].copy_from_slice(&row[..length]);
        }
        self.supply(to, bytes);
    }

    /// Texels that come from another image, or in the driver's own layout, count as not written.
    fn copy_on_host(&mut self, objects: &Objects, call: &ApiCall) -> Option<()> {
        let arena = Arena::new();
        for access in describe(call.decode(&arena).ok()?, None, objects, &arena).accesses {
            let (vkreel_commands::Part::Texels(texels), Mode::Write) = (&access.part, access.kind.mode()) else {
                continue;
            };
            for (to, index) in Slice::of_texels(objects, texels).into_iter().zip(0u64..) {
                if let Source::Data(data, source) = &access.source
                    && let Some(rows) = Rows::new(objects, to, texels, source)
                {
                    self.upload(
                        data.get(index.saturating_mul(source.slice_pitch) as usize..)?,
                        to,
                        &rows,
                    );
                } else {
                    self.time += 1;
                    Arc::make_mut(&mut self.slices).remove(&to);
                }
            }
        }
        Some(())
    }

    fn mark(&mut self, objects: &Objects, span: Span, is_repeatable: bool) {
        if let Some((memory, range)) = span.place(objects) {
            let unrepeatable = &mut self.memory(memory).0.unrepeatable;
            if is_repeatable {
                unrepeatable.remove(range)
            } else {
                unrepeatable.insert(range)
            }
        }
    }

    /// The bytes that hold results which no other run need repeat, counted from the span's start.
    pub fn unrepeatable_in(&self, objects: &Objects, span: Span) -> ByteRanges {
        let mut found = ByteRanges::default();
        if let Some((memory, range)) = self.find(objects, span) {
            memory
                .unrepeatable
                .within(range.clone())
                .for_each(|it| found.insert(it.start - range.start..it.end - range.start));
        }
        found
    }

    fn memory(&mut self, id: MemoryId) -> (&mut Memory, u64) {
        self.time += 1;
        (Arc::make_mut(self.memories.entry(id).or_default()), self.time)
    }

    fn write(&mut self, objects: &Objects, span: Span, bytes: &[u8]) {
        if let Some((memory, range)) = span.place(objects) {
            let (memory, time) = self.memory(memory);
            memory.write(range.start, &bytes[..bytes.len().min(span.size as usize)], time);
        }
    }

    fn forget(&mut self, objects: &Objects, span: Span) {
        if let Some((memory, range)) = span.place(objects) {
            let (memory, time) = self.memory(memory);
            self.time = if memory.forget(range, time) { time } else { time - 1 };
        }
    }

    fn restore(&mut self, objects: &Objects, contents: ImageContents) -> Option<()> {
        let ImageContents {
            image, aspect, data, ..
        } = contents;
        let first = Slice {
            image,
            aspect: aspect.bits(),
            mip: contents.mip,
            layer: contents.layer.checked_add(contents.first_slice)?,
        };
        let [width, height] = first.size(objects)?;
        let size = slice_size(objects.image(image)?.format, aspect, width, height)
            .ok()
            .filter(|size| *size > 0)?;
        for (bytes, layer) in data.chunks_exact(size as usize).zip(first.layer..u32::MAX) {
            self.supply(Slice { layer, ..first }, bytes.to_vec());
        }
        Some(())
    }

    fn supply(&mut self, slice: Slice, bytes: Vec<u8>) {
        let hash = OnceLock::new();
        self.hold(slice, SliceContents::Supplied(Arc::new(Packed { bytes, hash })));
    }

    fn hold(&mut self, slice: Slice, held: SliceContents) {
        self.time += 1;
        Arc::make_mut(&mut self.slices).insert(slice, held);
    }

    /// Lets go of what the frame has destroyed.
    pub fn end_frame(&mut self, objects: &Objects) {
        let state = objects.tracker();
        self.memories.retain(|memory, _| state.is_alive(*memory));
        if !self.slices.keys().all(|slice| state.is_alive(slice.image)) {
            Arc::make_mut(&mut self.slices).retain(|slice, _| state.is_alive(slice.image));
        }
    }

    /// `None` for a slice that nothing has written.
    pub fn held(&self, slice: Slice) -> Option<&SliceContents> {
        self.slices.get(&slice)
    }

    fn find(&self, objects: &Objects, span: Span) -> Option<(&Memory, Range<u64>)> {
        let (memory, range) = span.place(objects).filter(|_| span.size <= MAX_PIECE)?;
        Some((self.memories.get(&memory)?, range))
    }

    /// What the GPU has made reads as zeros.
    pub fn read(&self, objects: &Objects, span: Span) -> Vec<u8> {
        match self.find(objects, span) {
            Some((memory, range)) => memory.chunks(range).collect::<Vec<_>>().concat(),
            None => vec![0; span.size.min(MAX_PIECE) as usize],
        }
    }

    /// The ranges whose bytes are not known, counted from the span's start.
    pub fn made_in(&self, objects: &Objects, span: Span) -> Vec<Range<u64>> {
        let is_sparse = objects
            .buffer(span.buffer)
            .is_none_or(|it| it.flags.contains(vk::BufferCreateFlags::SPARSE_BINDING));
        match self.find(objects, span) {
            Some((memory, range)) => memory.made_in(range),
            None => Vec::from_iter((is_sparse || span.size > MAX_PIECE).then_some(0..span.size)),
        }
    }

    pub fn last_change(&self, objects: &Objects, span: Span) -> u64 {
        self.find(objects, span)
            .map_or(0, |(memory, range)| memory.last_change(range))
    }

    pub fn hash(&self, objects: &Objects, span: Span) -> u64 {
        let Some((memory, range)) = self.find(objects, span) else {
            return 0;
        };
        let mut chunks = memory.chunks(range);
        let first = chunks.next().unwrap_or_default();
        if first.len() as u64 == span.size {
            return xxh3_64(first);
        }
        let mut hasher = Xxh3::new();
        std::iter::once(first)
            .chain(chunks)
            .for_each(|chunk| hasher.update(chunk));
        hasher.digest()
    }
}
