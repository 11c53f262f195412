//! The sets in descriptor buffers, from the host's writes to them and the calls in which the driver gave those bytes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Call};
use vkreel_format::{Body, Record};
use vkreel_schema::{Command, args};
use vkreel_state::{Descriptor, DescriptorSet, DescriptorValue, SetBinding, Tracker, id};
use vulkanalia::vk::{self, BufferUsageFlags as BufferUsage};

use crate::Result;
use crate::{BufferPlace, Objects, lock};

const PAGE_SIZE: usize = 1024;
const PAGE: u64 = PAGE_SIZE as u64;

type Page = Arc<[u8; PAGE_SIZE]>;
/// A buffer, an offset, a layout and a time.
type SetKey = (u64, u64, u64, u32);

/// What the host has written to each descriptor buffer.
#[derive(Clone, Default)]
pub(crate) struct DescriptorMemory(FxHashMap<u64, Written>);

/// A time is the number of the frame's events that came before a write.
#[derive(Clone, Default)]
struct Written {
    /// By page: what it held from each time on.
    pages: BTreeMap<u64, Vec<(u32, Page)>>,
    times: Vec<u32>,
    /// A command writes it too, so the host's bytes tell nothing.
    is_copied_to: bool,
}

/// A set whose descriptors are worked out when they are first wanted.
pub(crate) struct BufferSet {
    pub place: BufferPlace,
    layout: u64,
    time: u32,
    contents: OnceLock<Option<DescriptorSet>>,
}

#[derive(Default)]
pub(crate) struct Cache {
    sets: Mutex<FxHashMap<SetKey, Arc<BufferSet>>>,
    /// By device.
    sizes: Mutex<FxHashMap<u64, FxHashMap<vk::DescriptorType, usize>>>,
}

impl Written {
    fn write(&mut self, mut offset: u64, mut bytes: &[u8], time: u32) {
        self.times.extend((self.times.last() != Some(&time)).then_some(time));
        while let Some(part) = bytes.split_off(..bytes.len().min((PAGE - offset % PAGE) as usize))
            && !part.is_empty()
        {
            let versions = self.pages.entry(offset / PAGE).or_default();
            let mut page = versions
                .last()
                .map_or_else(|| Arc::new([0; PAGE_SIZE]), |(_, page)| page.clone());
            versions.pop_if(|(since, _)| *since == time);
            Arc::make_mut(&mut page)[(offset % PAGE) as usize..][..part.len()].copy_from_slice(part);
            versions.push((time, page));
            offset = offset.saturating_add(part.len() as u64);
        }
    }

    fn read(&self, mut offset: u64, mut bytes: &mut [u8], time: u32) {
        while let Some(part) = bytes.split_off_mut(..bytes.len().min((PAGE - offset % PAGE) as usize))
            && !part.is_empty()
        {
            let version = self
                .pages
                .get(&(offset / PAGE))
                .and_then(|it| it.iter().rfind(|(since, _)| *since <= time));
            let page = version.map_or(&[0; PAGE_SIZE], |(_, page)| &**page);
            part.copy_from_slice(&page[(offset % PAGE) as usize..][..part.len()]);
            offset = offset.saturating_add(part.len() as u64);
        }
    }

    /// Of `count` elements of `size` bytes from `start` on, those that begin in a page that has been written.
    fn elements(&self, start: u64, size: u64, count: u64) -> impl Iterator<Item = u64> {
        let first_from = move |offset: u64| offset.saturating_sub(start).div_ceil(size).min(count);
        let pages = self
            .pages
            .range(start / PAGE..=start.saturating_add(size * count) / PAGE);
        pages.flat_map(move |(page, _)| first_from(page * PAGE)..first_from((page * PAGE).saturating_add(PAGE)))
    }
}

fn written_buffer(call: Call) -> Option<u64> {
    match_call! { call;
        CmdCopyBuffer | CmdUpdateBuffer (it) => Some(id(it.dst_buffer)),
        CmdCopyBuffer2(it) => it.get(|it| &it.copy_buffer_info).map(|it| id(it.dst_buffer)),
        _ => None,
    }
}

impl DescriptorMemory {
    /// `tracker` has followed the record already.
    pub fn follow(&mut self, record: &Record, tracker: &Tracker, time: u32, arena: &mut Arena) -> Result<()> {
        match record.body() {
            Body::ApiCall(call) if call.command() == Command::CreateBuffer => {
                arena.reset();
                let made = call
                    .decode(arena)?
                    .args::<args::CreateBuffer>()
                    .get(|it| &it.buffer)
                    .map_or(0, |it| id(*it));
                let usage = BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT | BufferUsage::SAMPLER_DESCRIPTOR_BUFFER_EXT;
                if tracker
                    .buffer(made)
                    .is_some_and(|buffer| buffer.usage.intersects(usage))
                {
                    self.0.retain(|buffer, _| time > 0 || tracker.is_alive(*buffer));
                    self.0.insert(made, Written::default());
                }
            }
            Body::BufferContents(contents) => {
                self.0
                    .get_mut(&contents.buffer)
                    .into_iter()
                    .for_each(|it| it.write(contents.offset, contents.data, time));
            }
            Body::MemoryWrite(write) => {
                for (buffer, written) in &mut self.0 {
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
            Body::Recording(recording) if !self.0.is_empty() => {
                use Command::{CmdCopyBuffer, CmdCopyBuffer2, CmdUpdateBuffer};
                let commands = recording.commands().flatten();
                for item in
                    commands.filter(|it| matches!(it.entry.command(), CmdCopyBuffer | CmdCopyBuffer2 | CmdUpdateBuffer))
                {
                    arena.reset();
                    let written = written_buffer(item.decode(arena)?).and_then(|buffer| self.0.get_mut(&buffer));
                    written.into_iter().for_each(|written| written.is_copied_to = true);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// As the next frame finds it.
    pub fn at_frame_end(&self) -> Self {
        let mut next = self.clone();
        for written in next.0.values_mut() {
            written.times = vec![0];
            written
                .pages
                .values_mut()
                .for_each(|it| *it = Vec::from_iter(it.pop().map(|(_, page)| (0, page))));
        }
        next
    }
}

impl Objects {
    /// The set at a device address, as the event at `position` finds it.
    pub(crate) fn buffer_set(&self, address: u64, layout: u64, position: u32) -> Option<Arc<BufferSet>> {
        let place @ BufferPlace {
            resource_id,
            byte_offset,
        } = self.buffer_place(address)?;
        let times = self
            .descriptor_memory
            .0
            .get(&resource_id)
            .map_or(&[][..], |written| &written.times);
        let time = times.iter().rfind(|time| **time <= position).copied().unwrap_or(0);
        let new = || {
            Arc::new(BufferSet {
                place,
                layout,
                time,
                contents: OnceLock::new(),
            })
        };
        Some(
            lock(&self.buffer_sets.sets)
                .entry((resource_id, byte_offset, layout, time))
                .or_insert_with(new)
                .clone(),
        )
    }

    fn descriptor_size(&self, device: u64, descriptor_type: vk::DescriptorType) -> Option<usize> {
        let mut sizes = lock(&self.buffer_sets.sizes);
        sizes
            .entry(device)
            .or_insert_with(|| self.tracker.descriptor_sizes(device))
            .get(&descriptor_type)
            .copied()
    }
}

impl BufferSet {
    /// It lacks the elements whose bytes are not those of a descriptor that the driver gave.
    pub fn contents(&self, objects: &Objects) -> Option<&DescriptorSet> {
        let decode = || {
            let layout = objects.set_layout(self.layout)?;
            let mut set = DescriptorSet::new(0, self.layout, layout, Some(u32::MAX));
            for binding in layout.bindings.iter() {
                self.decode_binding(binding, objects, &mut set);
            }
            Some(set)
        };
        self.contents.get_or_init(decode).as_ref()
    }

    fn decode_binding(&self, binding: &SetBinding, objects: &Objects, set: &mut DescriptorSet) -> Option<()> {
        let written = objects
            .descriptor_memory
            .0
            .get(&self.place.resource_id)
            .filter(|it| !it.is_copied_to)?;
        let device = objects.get(self.layout)?.device;
        let descriptor_type = binding.descriptor_type;
        let start = self
            .place
            .byte_offset
            .checked_add(objects.tracker.binding_offset(self.layout, binding.number)?)?;
        let is_inline = descriptor_type == vk::DescriptorType::INLINE_UNIFORM_BLOCK;
        let (size, step) = if is_inline {
            (4, 4)
        } else {
            (objects.descriptor_size(device, descriptor_type)?.max(1), 1)
        };
        let mut bytes = vec![0; size];
        for index in written.elements(start, size as u64, (binding.count / step).into()) {
            written.read(start.saturating_add(index * size as u64), &mut bytes, self.time);
            let descriptor = match bytes.first_chunk() {
                Some(word) if is_inline => Some(Descriptor {
                    descriptor_type,
                    value: DescriptorValue::InlineWord(*word),
                }),
                _ => objects.tracker.descriptor_of(device, &bytes),
            };
            // A driver may give one set of bytes for two types, and the layout says which is meant.
            if let Some(descriptor) = descriptor {
                set.put(
                    binding.number,
                    index as u32 * step,
                    Descriptor {
                        descriptor_type,
                        ..descriptor
                    },
                );
            }
        }
        Some(())
    }
}
