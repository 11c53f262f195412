//! Converts the contents of memory. RenderDoc stores whole allocations, laid out for the capturing GPU, so they are
//! cut up by buffer.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::Call;
use vkreel_format::Header;
use vkreel_schema::Command;
use vulkanalia::vk::{self, Handle};

use super::draw_counts::DrawCounts;
use super::section::Section;
use crate::error::{ImportError, Result};
use crate::limits::PIECE_SIZE;
use crate::output::Output;
use crate::resources::{Resources, memory_binds};

#[derive(Default)]
pub(super) struct Bindings {
    /// By memory: the buffers and the linear images in it.
    bound: FxHashMap<u64, Vec<BoundResource>>,
    /// By linear image: its memory's bytes, which are needed unless its texels come too.
    linear_bytes: BTreeMap<u64, Vec<u8>>,
    pub draw_counts: DrawCounts,
}

#[derive(Clone)]
struct BoundResource {
    resource: u64,
    is_image: bool,
    /// In the memory.
    bytes: Range<u64>,
    /// Where those begin in the resource.
    resource_offset: u64,
}

impl Bindings {
    /// The last page may reach past the buffer's `size`.
    pub fn add_sparse(&mut self, buffer: u64, size: u64, bind: &vk::SparseMemoryBind) {
        let size = bind.size.min(size.saturating_sub(bind.resource_offset));
        let bound = BoundResource {
            resource: buffer,
            is_image: false,
            bytes: bind.memory_offset..bind.memory_offset.saturating_add(size),
            resource_offset: bind.resource_offset,
        };
        self.bound.entry(bind.memory.as_raw()).or_default().push(bound);
    }

    pub fn track(&mut self, call: Call, resources: &Resources) {
        for bind in memory_binds(call) {
            let size = if bind.is_image {
                let image = resources.images.get(&bind.resource);
                image.filter(|image| image.is_linear).map(|image| image.memory_size)
            } else {
                resources.buffer_sizes.get(&bind.resource).copied()
            };
            let bound = size.map(|size| BoundResource {
                resource: bind.resource,
                is_image: bind.is_image,
                bytes: bind.offset..bind.offset.saturating_add(size),
                resource_offset: 0,
            });
            self.draw_counts.bind(bind.resource, bind.memory, bind.offset);
            self.bound.entry(bind.memory).or_default().extend(bound);
        }
    }

    /// The section is at the first of the allocation's `size` bytes.
    pub fn write_contents(&mut self, memory: u64, size: u64, section: &mut Section, output: &mut Output) -> Result<()> {
        let start = section.position();
        let mut piece = Vec::new();
        let mut resources = self.bound.remove(&memory).unwrap_or_default();
        resources.sort_by_key(|bound| (bound.bytes.start, bound.is_image, u64::MAX - bound.bytes.end));
        for bound in resources {
            let BoundResource { resource, bytes, .. } = bound;
            // Bytes that several resources share reach them all through the first.
            let first = bytes.start.max(section.position() - start);
            let end = bytes.end.min(size);
            if first >= end || (bound.is_image && first > bytes.start) {
                continue;
            }
            section.skip_to(start.saturating_add(first))?;
            if bound.is_image {
                output.budget.hold((end - first) as usize)?;
                section.read(end - first, self.linear_bytes.entry(resource).or_default())?;
                continue;
            }
            for offset in (first..end).step_by(PIECE_SIZE) {
                section.read((end - offset).min(PIECE_SIZE as u64), &mut piece)?;
                self.draw_counts.write(memory, offset, &piece);
                output.buffer_contents(resource, bound.resource_offset + (offset - bytes.start), &piece)?;
            }
        }
        Ok(())
    }

    /// A linear image that the GPU has never touched has no texels in the file, only memory that the host wrote.
    pub fn write_linear_bytes(&mut self, images_with_texels: &FxHashSet<u64>, output: &mut Output) -> Result<()> {
        for (id, bytes) in std::mem::take(&mut self.linear_bytes) {
            output.budget.release(bytes.len());
            let binding = output.resources.images.get(&id).and_then(|image| image.binding);
            if let Some((memory, offset)) = binding.filter(|_| !images_with_texels.contains(&id))
                && let Some(allocation) = output.resources.memories.get(&memory)
                && allocation.properties.contains(vk::MemoryPropertyFlags::HOST_VISIBLE)
            {
                output.memory_write(&Header::default(), memory, offset, &bytes)?;
            }
        }
        Ok(())
    }

    /// The section is at the first byte of the range.
    pub fn write_mapped(
        &mut self,
        range: MappedRange,
        header: &Header,
        section: &mut Section,
        output: &mut Output,
    ) -> Result<()> {
        let MappedRange { memory, start, size } = range;
        let mut piece = Vec::new();
        let Some(capacity) = output.resources.memories.get(&memory).map(|memory| memory.size) else {
            return Ok(());
        };
        let size = size.min(capacity.saturating_sub(start));
        for offset in (0..size).step_by(PIECE_SIZE) {
            section.read((size - offset).min(PIECE_SIZE as u64), &mut piece)?;
            self.draw_counts.write(memory, start + offset, &piece);
            output.memory_write(header, memory, start + offset, &piece)?;
        }
        Ok(())
    }
}

pub(super) struct MappedRange {
    memory: u64,
    start: u64,
    size: u64,
}

impl MappedRange {
    /// From the chunk of a flush or of an unmap.
    pub fn read(command: Command, section: &mut Section) -> Result<Self> {
        let _device = section.number(8)?;
        if command != Command::UnmapMemory {
            // A flush has its count of ranges before the struct, and the struct of an unmap has flags.
            let is_unmap = command == Command::UnmapMemory2;
            section.skip(if is_unmap { 0 } else { 4 })?;
            let _s_type = section.number(4)?;
            let has_chain = section.number(1)?;
            if has_chain != 0 {
                return Err(ImportError::Unsupported("a chained struct".to_owned()));
            }
            section.skip(if is_unmap { 4 } else { 0 })?;
        }
        let memory = section.number(8)?;
        let start = section.number(8)?;
        let _size = section.number(8)?;
        let size = section.begin_buffer()?;
        Ok(Self { memory, start, size })
    }
}
