//! What the host has written to descriptor buffers, and when.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, Id};
use vkreel_codec::{Arena, id};
use vkreel_commands::{AccessKind, NoObjects, class, describe};
use vkreel_format::{Body, Record};
use vkreel_schema::{Command, args};
use vkreel_state::Tracker;
use vulkanalia::vk::BufferUsageFlags as BufferUsage;

use crate::error::Result;

const PAGE_SIZE: usize = 1024;
const PAGE: u64 = PAGE_SIZE as u64;

type Page = Arc<[u8; PAGE_SIZE]>;

/// What the host has written to each descriptor buffer.
#[derive(Clone, Default)]
pub(crate) struct DescriptorMemory(pub FxHashMap<BufferId, Written>);

/// A time is the number of the frame's events that came before a write.
#[derive(Clone, Default)]
pub(crate) struct Written {
    /// By page: what it held from each time on.
    pages: BTreeMap<u64, Vec<(u32, Page)>>,
    pub times: Vec<u32>,
    /// A command writes it too, so the host's bytes tell nothing.
    pub is_copied_to: bool,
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

    pub fn read(&self, mut offset: u64, mut bytes: &mut [u8], time: u32) {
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
    pub fn elements(&self, start: u64, size: u64, count: u64) -> impl Iterator<Item = u64> {
        let first_from = move |offset: u64| offset.saturating_sub(start).div_ceil(size).min(count);
        let pages = self
            .pages
            .range(start / PAGE..=start.saturating_add(size * count) / PAGE);
        pages.flat_map(move |(page, _)| first_from(page * PAGE)..first_from((page * PAGE).saturating_add(PAGE)))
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
                    .map_or(Id::NULL, |it| id(*it));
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
                for item in recording
                    .commands()
                    .flatten()
                    .filter(|it| class(it.entry.command()).is_transfer())
                {
                    arena.reset();
                    let accesses = describe(item.decode(arena)?, None, &NoObjects, arena).accesses;
                    // Bytes that a program clears before the host writes them are still the host's.
                    let copies = accesses
                        .iter()
                        .filter(|it| it.kind.mode().writes() && it.kind != AccessKind::ClearWrite);
                    for buffer in copies.filter_map(|it| it.part.resource()) {
                        if let Some(written) = self.0.get_mut(&buffer) {
                            written.is_copied_to = true;
                        }
                    }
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
