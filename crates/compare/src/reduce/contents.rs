//! Takes out of a reduced capture the bytes that none of its work reads.
//!
//! The records are read forwards, to note what each submit needs and what each write covers. Going backwards over those
//! notes, a write keeps the bytes that later work needs and that no later write replaces.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{ImageId, MemoryId, ObjectId};
use vkreel_codec::{Arena, CodecError, visit_call_handles};
use vkreel_commands::submitted_batches;
use vkreel_format::{
    AcquiredContents, ApiCall, Body, BufferContents, FormatError, ImageContents, MemoryContents, MemoryWrite, Reader,
    Record, is_submit,
};
use vkreel_schema::Command;
use vkreel_state::{ByteRanges, Tracker};

use super::Reduction;
use super::needs::{Bytes, Needs, bytes_of};

/// What is to stay of the contents in a capture.
#[derive(Default)]
pub struct NeededContents {
    /// By the number of a record that holds contents: the bytes of its allocation or its buffer that stay.
    kept: FxHashMap<usize, Vec<Range<u64>>>,
    /// The work traces rays or could not be measured, so every buffer that has one is kept.
    pub follows_addresses: bool,
}

/// Those that hold contents have the number of their record.
enum ContentUse {
    Work(Vec<Bytes>),
    HostWrite(usize, MemoryId, Vec<Range<u64>>),
    /// With the offset of the first byte, as the record counts.
    Contents(usize, u64, Bytes),
    /// What stays or goes whole, with its resource.
    Whole(usize, ObjectId, Vec<Bytes>),
    /// An earlier frame's picture, which this one clears.
    Unseen(usize),
}

#[derive(Default)]
struct Survey {
    state: Tracker,
    steps: Vec<ContentUse>,
    /// Of the work that has been submitted and may not have begun.
    waiting: Needs,
    used: FxHashSet<ObjectId>,
    described: FxHashSet<ObjectId>,
    /// Allocations whose bytes another one may share.
    exported: FxHashSet<ObjectId>,
    follows_addresses: bool,
}

impl Reduction {
    /// `written` holds [`Reduction::records`], after their keyframe.
    pub fn needed_contents(&self, written: &Reader) -> Result<NeededContents, FormatError> {
        let mut survey = Survey::default();
        for (number, record) in written.records().enumerate() {
            survey.add(number, &record?, self)?;
        }
        let (mut wanted, mut kept) = (FxHashMap::<MemoryId, ByteRanges>::default(), FxHashMap::default());
        survey
            .exported
            .iter()
            .for_each(|memory| wanted.entry(memory.cast()).or_default().insert(0..u64::MAX));
        for step in survey.steps.into_iter().rev() {
            let mut wanted_of =
                |(memory, range): Bytes| Vec::from_iter(wanted.entry(memory).or_default().within(range));
            match step {
                ContentUse::Work(bytes) => bytes
                    .into_iter()
                    .for_each(|(memory, it)| wanted.entry(memory).or_default().insert(it)),
                ContentUse::HostWrite(number, memory, runs) => {
                    let parts: Vec<_> = runs.into_iter().flat_map(|run| wanted_of((memory, run))).collect();
                    if !survey.exported.contains(&memory) {
                        parts
                            .iter()
                            .for_each(|part| wanted.entry(memory).or_default().remove(part.clone()));
                    }
                    kept.insert(number, parts);
                }
                ContentUse::Contents(number, offset, bytes) => {
                    let start = bytes.1.start;
                    let in_record = |at: u64| offset.saturating_add(at - start);
                    let parts = wanted_of(bytes).into_iter();
                    kept.insert(number, parts.map(|it| in_record(it.start)..in_record(it.end)).collect());
                }
                ContentUse::Unseen(number) => drop(kept.insert(number, Vec::new())),
                ContentUse::Whole(number, resource, bytes) => {
                    if !survey.used.contains(&resource) && bytes.into_iter().all(|it| wanted_of(it).is_empty()) {
                        kept.insert(number, Vec::new());
                    }
                }
            }
        }
        Ok(NeededContents {
            kept,
            follows_addresses: survey.follows_addresses,
        })
    }
}

impl Survey {
    fn add(&mut self, number: usize, record: &Record, reduction: &Reduction) -> Result<(), CodecError> {
        let span = |offset: u64, data: &[u8]| offset..offset.saturating_add(data.len() as u64);
        match record.body() {
            Body::ApiCall(call) => self.add_call(number, &call, reduction)?,
            Body::MemoryWrite(write) => {
                let runs = write.iter().map(|(offset, data)| span(offset, data));
                self.steps
                    .push(ContentUse::HostWrite(number, write.memory, runs.collect()));
            }
            Body::BufferContents(BufferContents { buffer, offset, data }) => {
                let is_bound = self.state.buffer(buffer).is_some_and(|buffer| buffer.binding.is_some());
                let mut bytes = bytes_of(&self.state, buffer.into(), span(offset, data));
                self.steps.push(match bytes.pop_if(|_| is_bound) {
                    Some(bytes) => ContentUse::Contents(number, offset, bytes),
                    None => ContentUse::Whole(number, buffer.into(), bytes),
                });
            }
            Body::MemoryContents(MemoryContents {
                memory, offset, data, ..
            }) if !data.is_empty() => {
                self.steps
                    .push(ContentUse::Contents(number, offset, (memory, span(offset, data))));
            }
            Body::ImageContents(ImageContents { image, .. })
            | Body::AcquiredContents(AcquiredContents { image, .. }) => {
                match reduction.uses.cleared_first.contains(&image) {
                    true => self.steps.push(ContentUse::Unseen(number)),
                    false => self.add_texels(number, image),
                }
            }
            _ => {}
        }
        self.state.apply(record)?;
        if !self.state.is_blocked() {
            self.waiting = Needs::default();
        }
        Ok(())
    }

    fn add_texels(&mut self, number: usize, image: ImageId) {
        self.steps.push(ContentUse::Whole(
            number,
            image.into(),
            bytes_of(&self.state, image.into(), 0..u64::MAX),
        ));
    }

    fn add_call(&mut self, number: usize, call: &ApiCall, reduction: &Reduction) -> Result<(), CodecError> {
        let mut named = Vec::new();
        visit_call_handles(call.command(), call.args, |_, id| named.push(id))?;
        match call.command() {
            Command::GetDescriptorEXT | Command::WriteResourceDescriptorsEXT => self.described.extend(named),
            Command::GetMemoryFdKHR => self.exported.extend(named),
            Command::CopyImageToImage => self.used.extend(named),
            Command::CopyMemoryToImage => {
                named.retain(|id| self.state.image(*id).is_some());
                named
                    .into_iter()
                    .for_each(|image| self.add_texels(number, image.cast()));
            }
            command if is_submit(command) => {
                let batches = submitted_batches(call.decode(&Arena::new())?).into_iter();
                self.waiting
                    .add_command_buffers(&self.state, batches.flat_map(|it| it.command_buffers).collect())?;
                self.waiting
                    .objects
                    .extend(reduction.probes.iter().map(|probe| probe.resource));
                self.add_work(reduction);
            }
            Command::SignalSemaphore | Command::SetEvent => self.add_work(reduction),
            _ => {}
        }
        Ok(())
    }

    fn add_work(&mut self, reduction: &Reduction) {
        self.waiting.complete(&self.state, &reduction.uses, &self.described);
        self.follows_addresses |= self.waiting.follows_addresses;
        self.used.extend(&self.waiting.objects);
        self.steps.push(ContentUse::Work(self.waiting.bytes(&self.state)));
    }
}

impl NeededContents {
    /// What stays of the record with this number.
    pub fn of(&self, number: usize, record: Record) -> Vec<Record> {
        let Some(kept) = self.kept.get(&number) else {
            return vec![record];
        };
        fn cut<'a>(part: &Range<u64>, offset: u64, data: &'a [u8]) -> Option<&'a [u8]> {
            data.get(part.start.checked_sub(offset)? as usize..(part.end - offset) as usize)
        }
        let with = |body: Body| Record::new(&record.header(), &body);
        match record.body() {
            Body::MemoryWrite(write) if !kept.is_empty() => {
                let mut runs = Vec::new();
                let mut data = Vec::new();
                let mut parts = kept.iter().peekable();
                for (offset, run) in write.iter() {
                    while let Some((part, bytes)) = parts.peek().and_then(|part| Some((*part, cut(part, offset, run)?)))
                    {
                        runs.extend(MemoryWrite::run(part.start, bytes.len() as u32));
                        data.extend_from_slice(bytes);
                        parts.next();
                    }
                }
                let mut write = write;
                (write.runs, write.data) = (&runs, &data);
                vec![with(Body::MemoryWrite(write))]
            }
            Body::BufferContents(whole) => {
                let piece = |part: &Range<u64>| {
                    let mut piece = whole;
                    (piece.offset, piece.data) = (part.start, cut(part, whole.offset, whole.data)?);
                    Some(with(Body::BufferContents(piece)))
                };
                kept.iter().filter_map(piece).collect()
            }
            Body::MemoryContents(whole) => {
                let piece = |part: &Range<u64>| {
                    let mut piece = whole;
                    (piece.offset, piece.data) = (part.start, cut(part, whole.offset, whole.data)?);
                    piece.size = piece.data.len() as u64;
                    Some(with(Body::MemoryContents(piece)))
                };
                kept.iter().filter_map(piece).collect()
            }
            _ => Vec::new(),
        }
    }
}
