//! Converts the contents of memory. RenderDoc stores whole allocations, laid out for the capturing GPU, so they are
//! cut up by buffer.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::Call;
use vkreel_format::Header;
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

use super::Converter;
use super::draw_counts::DrawCounts;
use super::section::Section;
use crate::error::{ImportError, Result};
use crate::limits::PIECE_SIZE;
use crate::resources::Resources;

#[derive(Default)]
pub(super) struct Bindings {
    /// By memory: the buffers and the linear images in it.
    bound: FxHashMap<u64, Vec<Bound>>,
    /// By linear image: its memory's bytes, which are needed unless its texels come too.
    pub linear_bytes: BTreeMap<u64, Vec<u8>>,
    pub draw_counts: DrawCounts,
}

#[derive(Clone)]
struct Bound {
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
        let vk::SparseMemoryBind {
            resource_offset,
            memory_offset,
            ..
        } = *bind;
        let bytes = memory_offset..memory_offset.saturating_add(bind.size.min(size.saturating_sub(resource_offset)));
        let bound = Bound {
            resource: buffer,
            is_image: false,
            bytes,
            resource_offset,
        };
        self.bound.entry(bind.memory.as_raw()).or_default().push(bound);
    }

    pub fn follow(&mut self, call: Call, resources: &Resources) {
        let mut bind = |resource: u64, is_image: bool, memory: vk::DeviceMemory, offset: u64| {
            let size = match is_image {
                true => resources
                    .images
                    .get(&resource)
                    .filter(|image| image.is_linear)
                    .map(|image| image.memory_size),
                false => resources.buffer_sizes.get(&resource).copied(),
            };
            let bound = size.map(|size| Bound {
                resource,
                is_image,
                bytes: offset..offset.saturating_add(size),
                resource_offset: 0,
            });
            self.draw_counts.bind(resource, memory.as_raw(), offset);
            self.bound.entry(memory.as_raw()).or_default().extend(bound);
        };
        match call.command() {
            Command::BindBufferMemory => {
                let args = call.args::<args::BindBufferMemory>();
                bind(args.buffer.as_raw(), false, args.memory, args.memory_offset);
            }
            Command::BindImageMemory => {
                let args = call.args::<args::BindImageMemory>();
                bind(args.image.as_raw(), true, args.memory, args.memory_offset);
            }
            Command::BindBufferMemory2 => {
                for info in call
                    .args::<args::BindBufferMemory2>()
                    .list(|args| &args.bind_infos)
                    .iter()
                {
                    bind(info.buffer.as_raw(), false, info.memory, info.memory_offset);
                }
            }
            Command::BindImageMemory2 => {
                for info in call
                    .args::<args::BindImageMemory2>()
                    .list(|args| &args.bind_infos)
                    .iter()
                {
                    bind(info.image.as_raw(), true, info.memory, info.memory_offset);
                }
            }
            _ => {}
        }
    }
}

impl Converter {
    /// The section is at the first of the allocation's `size` bytes.
    pub(super) fn memory_contents(&mut self, memory: u64, size: u64, section: &mut Section) -> Result<()> {
        let start = section.position();
        let mut piece = Vec::new();
        let mut resources = self.bindings.bound.remove(&memory).unwrap_or_default();
        resources.sort_by_key(|bound| (bound.bytes.start, bound.is_image, u64::MAX - bound.bytes.end));
        for Bound {
            resource,
            is_image,
            bytes,
            resource_offset,
        } in resources
        {
            // Bytes that several resources share reach them all through the first.
            let first = bytes.start.max(section.position() - start);
            let end = bytes.end.min(size);
            if first >= end || (is_image && first > bytes.start) {
                continue;
            }
            section.skip_to(start.saturating_add(first))?;
            if is_image {
                self.output.budget.hold((end - first) as usize)?;
                section.read(end - first, self.bindings.linear_bytes.entry(resource).or_default())?;
                continue;
            }
            for offset in (first..end).step_by(PIECE_SIZE) {
                section.read((end - offset).min(PIECE_SIZE as u64), &mut piece)?;
                self.bindings.draw_counts.write(memory, offset, &piece);
                self.output
                    .buffer_contents(resource, resource_offset + (offset - bytes.start), &piece)?;
            }
        }
        Ok(())
    }

    /// A linear image that the GPU has never touched has no texels in the file, only memory that the host wrote.
    pub(super) fn write_linear_bytes(&mut self) -> Result<()> {
        for (id, bytes) in std::mem::take(&mut self.bindings.linear_bytes) {
            self.output.budget.release(bytes.len());
            let binding = self.output.resources.images.get(&id).and_then(|image| image.binding);
            let is_mappable = |memory: &u64| {
                self.output
                    .resources
                    .memories
                    .get(memory)
                    .is_some_and(|memory| memory.properties.contains(vk::MemoryPropertyFlags::HOST_VISIBLE))
            };
            if let Some((memory, offset)) =
                binding.filter(|(memory, _)| is_mappable(memory) && !self.images_with_texels.contains(&id))
            {
                self.output.memory_write(&Header::default(), memory, offset, &bytes)?;
            }
        }
        Ok(())
    }

    /// The chunk of a flush or of an unmap.
    pub(super) fn mapped_write(&mut self, command: Command, thread: u64, section: &mut Section) -> Result<()> {
        let _device = section.number(8)?;
        if command != Command::UnmapMemory {
            // A flush has its count of ranges before the struct, and the struct of an unmap has flags.
            let (before, after) = if command == Command::UnmapMemory2 {
                (0, 4)
            } else {
                (4, 0)
            };
            let _count = section.number(before)?;
            let _s_type = section.number(4)?;
            let has_chain = section.number(1)?;
            if has_chain != 0 {
                return Err(ImportError::Unsupported("a chained struct".to_owned()));
            }
            section.skip(after)?;
        }
        let memory = section.number(8)?;
        let start = section.number(8)?;
        let _size = section.number(8)?;
        let size = section.begin_buffer()?;
        let header = self.event_header(thread);
        let mut piece = Vec::new();
        let Some(capacity) = self.output.resources.memories.get(&memory).map(|memory| memory.size) else {
            return Ok(());
        };
        let size = size.min(capacity.saturating_sub(start));
        for offset in (0..size).step_by(PIECE_SIZE) {
            section.read((size - offset).min(PIECE_SIZE as u64), &mut piece)?;
            self.bindings.draw_counts.write(memory, start + offset, &piece);
            self.output.memory_write(&header, memory, start + offset, &piece)?;
        }
        Ok(())
    }
}
