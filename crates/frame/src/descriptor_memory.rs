//! What descriptor buffers and heaps hold at each time, from the host's writes and from transfers.

use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, Id, MemoryId};
use vkreel_codec::{Arena, id};
use vkreel_commands::{Access, Bytes, Class, Part, Source, class, describe, executed_command_buffers};
use vkreel_format::{ApiCall, Body, MemoryWrite, Record};
use vkreel_schema::{Command, args};
use vkreel_state::Tracker;
use vkreel_state::events::{EventCounter, RecordedEvent, walk_recording};
use vulkanalia::vk::BufferUsageFlags as BufferUsage;

use crate::error::{QueryError, Result};
use crate::event::argument_bytes;
use crate::written::Written;

const HOLDS_DESCRIPTORS: BufferUsage = BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT
    .union(BufferUsage::SAMPLER_DESCRIPTOR_BUFFER_EXT)
    .union(BufferUsage::DESCRIPTOR_HEAP_EXT);
/// The most bytes that are kept of other memory, from which descriptors may be copied.
const MAX_STAGED: u64 = 64 << 20;
/// It stands for bytes that are not known, and is unlike any descriptor.
const UNKNOWN: u8 = 0xa5;

#[derive(Clone, Default)]
pub(crate) struct DescriptorMemory {
    buffers: FxHashMap<BufferId, Written>,
    /// The latest bytes of other memory, since the program first had a descriptor to write there.
    staged: FxHashMap<MemoryId, Written>,
    staged_size: u64,
}

impl DescriptorMemory {
    /// `None` unless it is a descriptor buffer or a heap.
    pub fn of(&self, buffer: BufferId) -> Option<&Written> {
        self.buffers.get(&buffer)
    }

    /// Whether the program has a descriptor buffer or a heap.
    pub fn is_used(&self) -> bool {
        !self.buffers.is_empty()
    }

    /// `tracker` has followed the record already, and `time` counts its events.
    pub fn follow(&mut self, record: &Record, tracker: &Tracker, time: u32, arena: &mut Arena) -> Result<()> {
        let has_descriptors = !tracker.given_descriptors().is_empty();
        match record.body() {
            Body::ApiCall(call) if call.command() == Command::CreateBuffer => {
                arena.reset();
                let made = call.decode(arena)?.args::<args::CreateBuffer>().get(|it| &it.buffer);
                let made = made.map_or(Id::NULL, |it| id(*it));
                if tracker
                    .buffer(made)
                    .is_some_and(|it| it.usage.intersects(HOLDS_DESCRIPTORS))
                {
                    self.buffers.retain(|buffer, _| time > 0 || tracker.is_alive(*buffer));
                    self.buffers.insert(made, Written::default());
                }
            }
            Body::ApiCall(call) if has_descriptors && class(call.command()) == Class::Submit => {
                self.follow_submit(&call, tracker, time, arena)?;
            }
            Body::BufferContents(contents) => match self.buffers.get_mut(&contents.buffer) {
                Some(written) => written.write(contents.offset, contents.data, time),
                None if has_descriptors => {
                    let is_source = |it: &&vkreel_state::Buffer| it.usage.contains(BufferUsage::TRANSFER_SRC);
                    if let Some(binding) = tracker
                        .buffer(contents.buffer)
                        .filter(is_source)
                        .and_then(|it| it.binding)
                    {
                        self.stage(
                            binding.memory,
                            binding.offset.saturating_add(contents.offset),
                            contents.data,
                            tracker,
                        );
                    }
                }
                None => {}
            },
            Body::MemoryWrite(write) => {
                self.follow_host(&write, tracker, time);
                for (offset, bytes) in write.iter().filter(|_| has_descriptors) {
                    self.stage(write.memory, offset, bytes, tracker);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn follow_host(&mut self, write: &MemoryWrite, tracker: &Tracker, time: u32) {
        for (buffer, written) in &mut self.buffers {
            let bound = tracker
                .buffer(*buffer)
                .and_then(|buffer| Some((buffer.binding?, buffer.size)));
            let Some((binding, size)) = bound.filter(|(binding, _)| binding.memory == write.memory) else {
                continue;
            };
            for (offset, bytes) in write.iter() {
                let inside = |place: u64| place.saturating_sub(offset).min(bytes.len() as u64) as usize;
                let part = &bytes[inside(binding.offset)..inside(binding.offset.saturating_add(size))];
                written.write(offset.saturating_sub(binding.offset), part, time);
            }
        }
    }

    fn stage(&mut self, memory: MemoryId, offset: u64, bytes: &[u8], tracker: &Tracker) {
        let staged = self.staged.entry(memory).or_default();
        let before = staged.size();
        staged.write(offset, bytes, 0);
        self.staged_size += staged.size() - before;
        if self.staged_size > MAX_STAGED {
            self.staged.retain(|memory, _| tracker.is_alive(*memory));
            let size = |all: &FxHashMap<MemoryId, Written>| all.values().map(Written::size).sum::<u64>();
            if size(&self.staged) > MAX_STAGED / 2
                && let Some(largest) = self.staged.values_mut().max_by_key(|it| it.size())
            {
                *largest = Written::default();
                largest.has_gaps = true;
            }
            self.staged_size = size(&self.staged);
        }
    }

    /// `end` is the time after the submit's last event.
    fn follow_submit(&mut self, call: &ApiCall, tracker: &Tracker, end: u32, arena: &mut Arena) -> Result<()> {
        let list_of = |command_buffer| tracker.recording(command_buffer).map(|it| argument_bytes(&it.record));
        let (mut transfers, mut count) = (Vec::new(), 0u32);
        arena.reset();
        for command_buffer in executed_command_buffers(call.decode(arena)?) {
            walk_recording(
                &mut EventCounter::default(),
                command_buffer,
                &list_of,
                &mut |event: RecordedEvent| {
                    count = count.saturating_add(1);
                    if class(event.item.entry.command()).is_transfer() {
                        transfers.push((count, event.item));
                    }
                    Ok::<_, QueryError>(())
                },
            )?;
        }
        for (number, item) in transfers {
            arena.reset();
            for access in describe(item.decode(arena)?, None, &**tracker, arena).accesses {
                if let (Part::Bytes(bytes), true) = (&access.part, access.kind.mode().writes()) {
                    self.transfer(bytes, &access, tracker, end.saturating_sub(count - number));
                }
            }
        }
        Ok(())
    }

    fn transfer(&mut self, to: &Bytes, access: &Access, tracker: &Tracker, time: u32) -> Option<()> {
        if !self.buffers.contains_key(&to.buffer) {
            // The host's bytes are no longer there to be copied.
            let (memory, range) = bound_part(to, tracker)?;
            self.staged.get_mut(&memory)?.fill(range, UNKNOWN, 0);
            return None;
        }
        let (parts, has_gaps) = match &access.source {
            Source::Bytes(from) => self.contents(from, tracker),
            Source::Data(data, _) => (vec![(0, data.to_vec())], false),
            Source::Word(_) => (Vec::new(), false),
            _ => (Vec::new(), true),
        };
        let written = self.buffers.get_mut(&to.buffer)?;
        let is_plain = !has_gaps && !matches!(access.source, Source::Word(1..));
        written.fill(to.span(), if is_plain { 0 } else { UNKNOWN }, time);
        written.has_gaps |= has_gaps;
        for (offset, bytes) in parts {
            written.write(to.offset.saturating_add(offset), &bytes, time);
        }
        Some(())
    }

    /// The parts of a copy's source that are known, and whether others may hold descriptors.
    fn contents(&self, from: &Bytes, tracker: &Tracker) -> (Vec<(u64, Vec<u8>)>, bool) {
        let known = match self.buffers.get(&from.buffer) {
            Some(written) => Some((written, from.span())),
            None => bound_part(from, tracker).and_then(|(memory, range)| Some((self.staged.get(&memory)?, range))),
        };
        known.map_or((Vec::new(), true), |(written, range)| {
            let parts = written.latest(range);
            let is_lost = |(_, bytes): &(u64, Vec<u8>)| bytes.windows(8).any(|word| word == [UNKNOWN; 8]);
            let has_gaps = written.has_gaps || parts.iter().any(is_lost);
            (parts, has_gaps)
        })
    }

    /// As the next frame finds it.
    pub fn at_frame_end(&self) -> Self {
        let mut next = self.clone();
        next.buffers.values_mut().for_each(Written::forget_the_past);
        next
    }
}

/// Where some bytes of a buffer lie in its memory.
fn bound_part(bytes: &Bytes, tracker: &Tracker) -> Option<(MemoryId, Range<u64>)> {
    let (binding, span) = (tracker.buffer(bytes.buffer)?.binding?, bytes.span());
    Some((
        binding.memory,
        binding.offset.checked_add(span.start)?..binding.offset.saturating_add(span.end),
    ))
}
