//! Images of a compressed format that this GPU lacks. They get a plain format, and a copy into one reads from a buffer
//! of the replayer's, into which the program's blocks are decoded just before the copy runs.

use std::sync::{Arc, Mutex, PoisonError};

use vkreel_codec::ids::{BufferId, ImageId};
use vkreel_codec::{Arena, Call, ListItem, Ref, match_call};
use vkreel_commands::newest_form;
use vkreel_device::HostBuffer;
use vkreel_schema::{FormatInfo, args, format_info};
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;
use xxhash_rust::xxh3::xxh3_64;

use super::decompress::{Blocks, plain_substitute};
use super::formats::short_name;
use super::uploads::Upload;
use crate::device::Device;
use crate::error::required;
use crate::{ReplayError, Result};

/// The decoded regions of one copy take no more than this.
const MAX_DECODED_SIZE: u64 = 1 << 34;

/// Bytes of a buffer that were decoded and that the GPU can write: the buffer, offset, size and hash.
pub(crate) type DecodedBytes = Vec<(BufferId, u64, u64, u64)>;

fn unsupported(action: &str, format: vk::Format) -> ReplayError {
    ReplayError::Unsupported(format!(
        "this GPU lacks {}, and vkreel cannot {action}",
        short_name(format)
    ))
}

impl Device {
    /// Chooses a substitute if the program's image needs one.
    pub fn fit_compressed_image(&mut self, image: ImageId, info: &vk::ImageCreateInfo) -> Result<()> {
        let is_lacking = |format: &FormatInfo| self.format_features(format.format, vk::ImageTiling::OPTIMAL).is_empty();
        if !format_info(info.format).is_some_and(|format| plain_substitute(format).is_some() && is_lacking(format)) {
            return Ok(());
        }
        if info.tiling == vk::ImageTiling::LINEAR
            || info.usage.contains(vk::ImageUsageFlags::HOST_TRANSFER)
            || info
                .flags
                .intersects(vk::ImageCreateFlags::BLOCK_TEXEL_VIEW_COMPATIBLE | vk::ImageCreateFlags::SPARSE_RESIDENCY)
        {
            return Err(unsupported(
                "stand in for an image whose blocks the host or a shader reaches",
                info.format,
            ));
        }
        if self.compressed.images.is_empty() {
            let lacking = FormatInfo::all()
                .iter()
                .filter_map(|format| Some((format, plain_substitute(format)?)));
            let lacking: Vec<_> = lacking
                .filter(|(format, _)| is_lacking(format))
                .map(|(format, plain)| (format.format, plain))
                .collect();
            self.translation.formats.extend(lacking);
        }
        self.compressed.images.insert(image, info.into());
        Ok(())
    }

    /// `call` is `item` with this device's handles, about to be recorded into `handle`. Returns whether this has
    /// recorded a copy in its place.
    pub fn redirect_copy(&self, handle: vk::CommandBuffer, item: &ListItem, call: Call, arena: &Arena) -> Result<bool> {
        let original = newest_form(item.decode(arena)?, arena);
        let format = |image: vk::Image| self.compressed.images.get(&id(image)).map(|image| image.format);
        match_call! { original;
            CmdCopyBufferToImage2(it) => return self.redirect_upload(handle, required(it.get(|it| &it.copy_buffer_to_image_info))?, newest_form(call, arena)),
            CmdCopyImageToBuffer2(it) => if let Some(format) = format(required(it.get(|it| &it.copy_image_to_buffer_info))?.src_image) {
                return Err(unsupported("compress an image again", format));
            },
            CmdCopyImage2(it) => {
                let info = required(it.get(|it| &it.copy_image_info))?;
                let formats = [info.src_image, info.dst_image].map(format);
                let [source, target] = formats.map(|format| Some(format_info(format?)?.class));
                if let Some(format) = formats[0].or(formats[1]).filter(|_| source != target) {
                    return Err(unsupported("copy its blocks to or from another format", format));
                }
            },
            CmdExecuteCommands(_) => {
                let mut recorded = self.compressed.recorded.borrow_mut();
                let secondaries = call.args::<args::CmdExecuteCommands>().list(|it| &it.command_buffers);
                let copies = Vec::from_iter(secondaries.iter().filter_map(|it| recorded.get(it)).flat_map(|it| it.copies.clone()));
                recorded.entry(handle).or_default().copies.extend(copies);
            },
            _ => {},
        }
        Ok(false)
    }

    /// `live` is the same copy with this device's handles.
    fn redirect_upload(
        &self,
        handle: vk::CommandBuffer,
        copy: Ref<vk::CopyBufferToImageInfo2>,
        live: Call,
    ) -> Result<bool> {
        let Some(image) = self.compressed.images.get(&id(copy.dst_image)) else {
            return Ok(false);
        };
        let mut sources = Vec::new();
        let mut regions = Vec::new();
        let mut size = 0u64;
        for region in copy.list(|it| &it.regions).iter() {
            let mut extent = region.image_extent;
            extent.depth = extent
                .depth
                .saturating_mul(image.layer_count(&region.image_subresource));
            let blocks = Blocks {
                format: image.format,
                extent,
                pitch: [region.buffer_row_length, region.buffer_image_height],
            };
            sources.push((region.buffer_offset, blocks));
            regions.push(vk::BufferImageCopy {
                buffer_offset: size,
                image_subresource: region.image_subresource,
                image_offset: region.image_offset,
                image_extent: region.image_extent,
                ..Default::default()
            });
            size = size.saturating_add(blocks.decoded_size()?);
        }
        let decoded = self.add_upload(handle, id(copy.src_buffer), sources, size)?;
        let live = required(
            live.args::<args::CmdCopyBufferToImage2>()
                .get(|it| &it.copy_buffer_to_image_info),
        )?;
        // SAFETY: The regions are the program's, and their texels lie end to end in the buffer.
        unsafe {
            self.gpu
                .cmd_copy_buffer_to_image(handle, decoded, live.dst_image, live.dst_image_layout, &regions)
        };
        Ok(true)
    }

    /// Returns the buffer that will hold the texels.
    fn add_upload(
        &self,
        handle: vk::CommandBuffer,
        source: BufferId,
        regions: Vec<(u64, Blocks)>,
        size: u64,
    ) -> Result<vk::Buffer> {
        required((1..=MAX_DECODED_SIZE).contains(&size).then_some(()))?;
        let decoded = HostBuffer::new(&self.gpu, size, vk::BufferUsageFlags::TRANSFER_SRC)?;
        let buffer = decoded.handle();
        let upload = Arc::new(Upload {
            source,
            regions,
            decoded: Mutex::new(decoded),
        });
        self.compressed
            .recorded
            .borrow_mut()
            .entry(handle)
            .or_default()
            .copies
            .push(upload);
        Ok(buffer)
    }

    /// Decodes what these command buffers, which are about to run, copy into images.
    pub fn decode_uploads(&mut self, buffers: &[vk::CommandBuffer], state: &Tracker) -> Result<DecodedBytes> {
        let recorded = self.compressed.recorded.get_mut();
        let uploads: Vec<_> = buffers
            .iter()
            .filter_map(|buffer| recorded.get(buffer))
            .flat_map(|it| it.copies.clone())
            .collect();
        let mut watched = DecodedBytes::new();
        if uploads.is_empty() {
            return Ok(watched);
        }
        self.queues.wait_idle()?;
        self.compressed.recorded.get_mut().retain(|handle, uploads| {
            let is_spent = uploads.has_run && state.recording(uploads.owner).is_none();
            uploads.has_run |= buffers.contains(handle);
            !is_spent || buffers.contains(handle)
        });
        let writable = vk::BufferUsageFlags::TRANSFER_DST | vk::BufferUsageFlags::STORAGE_BUFFER;
        for upload in uploads {
            let mut decoded = upload.decoded.lock().unwrap_or_else(PoisonError::into_inner);
            let mut at = 0;
            for (offset, blocks) in &upload.regions {
                let bytes = self.read_buffer(upload.source, *offset, blocks.size()?, state)?;
                let texels = blocks.decode(&bytes)?;
                decoded.bytes_mut()[at..][..texels.len()].copy_from_slice(&texels);
                at += texels.len();
                if state
                    .buffer(upload.source)
                    .is_some_and(|buffer| buffer.usage.intersects(writable))
                {
                    watched.push((upload.source, *offset, bytes.len() as u64, xxh3_64(&bytes)));
                }
            }
        }
        Ok(watched)
    }

    /// Once the work is submitted: blocks that it wrote itself were decoded too early.
    pub fn check_uploads(&mut self, watched: DecodedBytes, state: &Tracker) -> Result<()> {
        for (buffer, offset, size, hash) in watched {
            if xxh3_64(&self.read_buffer(buffer, offset, size, state)?) != hash {
                self.notes.limit(format!(
                    "Buffer {buffer} is written in the submit that copies it to a format that this GPU lacks."
                ));
            }
        }
        Ok(())
    }
}
