//! Converts meta-commands: mapped writes, and the contents and states of a trimmed file.

use vkreel_codec::Cursor;
use vkreel_format::Header;
use vulkanalia::vk;

use super::blocks::Block;
use super::converter::Converter;
use super::meta_kind::MetaKind;
use crate::contents::Subresource;
use crate::error::{ImportError, Result};
use crate::limits::{self, MAX_UPLOAD_SIZE};
use crate::resources::Image;

impl Converter {
    pub(super) fn meta_command(&mut self, id: u32, block: Block) -> Result<()> {
        let converted = match MetaKind::of(id) {
            MetaKind::FillMemory => self.fill_memory(block),
            MetaKind::SwapchainState => self.swapchain_state(block.fields),
            MetaKind::EndUploads => self.write_layouts(),
            MetaKind::BufferContents => self.buffer_contents(block),
            MetaKind::ImageContents => self.image_contents(block),
            MetaKind::Unsupported(what) => self.output.limitation(format!("{what} were left out")),
            MetaKind::Unknown(kind) => self
                .output
                .limitation(format!("the unknown meta-command {kind} was left out")),
            MetaKind::Experimental(kind) => {
                self.output
                    .note(format!("the experimental meta-command {kind:#x} was left out"));
                Ok(())
            }
            _ => Ok(()),
        };
        self.output
            .omit_on_error(format_args!("the meta-command {}", id & 0xffff), converted)
    }

    fn fill_memory(&mut self, mut block: Block) -> Result<()> {
        let fields = &mut block.fields;
        let thread = fields.u64()?;
        let id = self.ids.get(fields.u64()?);
        let offset = fields.u64()?;
        let size = fields.u64()?;
        let Some(memory) = self.output.resources.memories.get(&id) else {
            return self
                .output
                .limitation("writes to memory that Vulkan did not allocate were left out");
        };
        let offset = memory.mapped_offset.saturating_add(offset);
        // The tool writes whole pages, and the last may reach past the allocation.
        let bytes_left = memory.size.saturating_sub(offset);
        let header = self.header(thread);
        let data = block.data(size, &mut self.output.budget)?;
        self.output
            .memory_write(&header, id, offset, &data[..size.min(bytes_left) as usize])
    }

    fn swapchain_state(&mut self, mut fields: Cursor) -> Result<()> {
        let _thread = fields.u64()?;
        let device = self.ids.get(fields.u64()?);
        let swapchain = self.ids.get(fields.u64()?);
        let _last_presented = fields.u32()?;
        let count = fields.u32()?;
        // The entries have grown between versions.
        let entry_size = fields.rest().len() / count.max(1) as usize;
        for _ in 0..count {
            let mut entry = Cursor::new(fields.take(entry_size)?);
            let image = self.ids.get(entry.u64()?);
            let index = entry.u32()?;
            let layout = entry.i32()?;
            self.output
                .whole_image_state(image, vk::ImageLayout::from_raw(layout))?;
            if entry.u32()? != 0 {
                self.output.acquire_image(device, swapchain, index)?;
            }
        }
        Ok(())
    }

    fn buffer_contents(&mut self, mut block: Block) -> Result<()> {
        let fields = &mut block.fields;
        let _thread = fields.u64()?;
        let _device = fields.u64()?;
        let buffer = self.ids.get(fields.u64()?);
        let size = fields.u64()?;
        let Some(&capacity) = self.output.resources.buffer_sizes.get(&buffer) else {
            return Ok(());
        };
        let data = block.data(size, &mut self.output.budget)?;
        self.output
            .buffer_contents(buffer, 0, &data[..size.min(capacity) as usize])
    }

    fn image_contents(&mut self, mut block: Block) -> Result<()> {
        let fields = &mut block.fields;
        let _thread = fields.u64()?;
        let _device = fields.u64()?;
        let id = self.ids.get(fields.u64()?);
        let size = fields.u64()?;
        let aspect = vk::ImageAspectFlags::from_bits_truncate(fields.u32()?);
        let layout = vk::ImageLayout::from_raw(fields.i32()?);
        let level_sizes = (0..fields.u32()?)
            .map(|_| fields.u64())
            .collect::<Result<Vec<_>, _>>()?;
        let Some(image) = self.output.resources.images.get(&id).cloned() else {
            return Ok(());
        };
        self.layouts.insert(id, layout);
        if size == 0 {
            return Ok(());
        }
        if image.format_info().is_none() {
            return self.output.omit_contents_of_unknown_format(id);
        }
        let data = block.data(size, &mut self.output.budget)?;
        let first = Subresource::first(id, aspect);
        let memory = image
            .binding
            .and_then(|(memory, _)| self.output.resources.memories.get(&memory));
        let readable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_CACHED;
        if image.is_linear
            && (level_sizes.is_empty() || memory.is_some_and(|memory| memory.properties.contains(readable)))
        {
            self.linear_contents(first, &image, layout, data)
        } else if layout == vk::ImageLayout::UNDEFINED {
            Ok(())
        } else {
            self.packed_contents(first, &image, &level_sizes, data)
        }
    }

    /// Each level holds all of its layers. Newer versions align the levels, and only the total size shows that.
    fn packed_contents(&mut self, first: Subresource, image: &Image, level_sizes: &[u64], data: &[u8]) -> Result<()> {
        if image.samples > 1 {
            self.output
                .note("multisampled images start with their resolved contents, which is all that the file holds");
        }
        let is_aligned = level_sizes.iter().fold(0, |sum: u64, size| sum.saturating_add(*size)) < data.len() as u64;
        let block_size = image
            .format_info()
            .map_or(1, |info| u64::from(info.aspect_block_size(first.aspect)));
        let alignment = (1..=4)
            .map(|factor| factor * block_size)
            .find(|size| size % 4 == 0)
            .filter(|_| is_aligned);
        let mut start = 0u64;
        for (level_size, mip) in level_sizes.iter().zip(0..image.mips) {
            start = start
                .checked_next_multiple_of(alignment.unwrap_or(1))
                .unwrap_or(u64::MAX);
            let layer_size = Subresource { mip, ..first }.size(image)?;
            for (layer, sample) in
                (0..image.layers).flat_map(|layer| (0..image.samples).map(move |sample| (layer, sample)))
            {
                let offset = start.saturating_add(layer_size.saturating_mul(layer.into()));
                let texels = data.get(offset as usize..).unwrap_or_default();
                self.output.budget.spend(if sample > 0 { layer_size } else { 0 })?;
                let at = Subresource {
                    mip,
                    layer,
                    sample,
                    ..first
                };
                self.output.image_contents(at, image, texels)?;
            }
            start = start.saturating_add(*level_size);
        }
        Ok(())
    }

    /// The bytes are those of the image's memory, with the capturing driver's pitches.
    fn linear_contents(
        &mut self,
        first: Subresource,
        image: &Image,
        layout: vk::ImageLayout,
        data: &[u8],
    ) -> Result<()> {
        let is_untouched = matches!(layout, vk::ImageLayout::PREINITIALIZED | vk::ImageLayout::UNDEFINED);
        if is_untouched || image.linear_layouts.is_empty() {
            let (memory, offset) = image
                .binding
                .ok_or_else(|| ImportError::unreadable("an image with contents has no memory"))?;
            return self.output.memory_write(&Header::default(), memory, offset, data);
        }
        let mut texels = Vec::new();
        for (subresource, pitches) in image
            .linear_layouts
            .iter()
            .filter(|layout| layout.0.aspect_mask == first.aspect)
        {
            let at = Subresource {
                mip: subresource.mip_level,
                layer: subresource.array_layer,
                ..first
            };
            let size = at.size(image)?;
            let [row_size, rows, _] = image.packed_shape(at.aspect, at.mip).unwrap_or([1; 3]);
            if size > 2 * data.len() as u64 {
                return Err(ImportError::short_contents(first.image));
            }
            self.output.budget.spend(size)?;
            texels.clear();
            limits::resize(&mut texels, size, MAX_UPLOAD_SIZE, "an image")?;
            for (row, index) in texels.chunks_mut(row_size.max(1) as usize).zip(0u64..) {
                let slice_start = pitches
                    .offset
                    .saturating_add(pitches.depth_pitch.saturating_mul(index / rows));
                let offset = slice_start.saturating_add(pitches.row_pitch.saturating_mul(index % rows));
                let stored = data.get(offset as usize..).unwrap_or_default();
                let length = stored.len().min(row.len());
                row[..length].copy_from_slice(&stored[..length]);
            }
            self.output.image_contents(at, image, &texels)?;
        }
        Ok(())
    }
}
