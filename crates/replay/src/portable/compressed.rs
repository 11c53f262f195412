//! Images of a compressed format that this GPU lacks. They get a plain format, and a copy into one reads from a buffer
//! of the replayer's, into which the program's blocks are decoded just before the copy runs.

use std::sync::{Arc, Mutex, PoisonError};

use vkreel_codec::{Arena, Call, ListItem, array_mut, target_mut};
use vkreel_device::HostBuffer;
use vkreel_schema::{Command, FormatInfo, args, format_info};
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
pub(crate) type DecodedBytes = Vec<[u64; 4]>;

fn unsupported(action: &str, format: vk::Format) -> ReplayError {
    ReplayError::Unsupported(format!(
        "this GPU lacks {}, and vkreel cannot {action}",
        short_name(format)
    ))
}

impl Device {
    /// Chooses a substitute if the program's image needs one.
    pub fn fit_compressed_image(&mut self, image: u64, info: &vk::ImageCreateInfo) -> Result<()> {
        let is_lacking = |format: &FormatInfo| {
            // SAFETY: The physical device is this instance's.
            let properties = unsafe {
                self.vulkan
                    .instance
                    .get_physical_device_format_properties(self.physical, format.format)
            };
            properties.optimal_tiling_features.is_empty()
        };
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
        self.compressed.images.insert(image, (info.format, info.array_layers));
        Ok(())
    }

    /// `call` is `item` with this device's handles, about to be recorded into `handle`.
    pub fn redirect_copy(&self, handle: vk::CommandBuffer, item: &ListItem, call: Call, arena: &Arena) -> Result<()> {
        let original = item.decode(arena)?;
        let images = &self.compressed.images;
        let format = |image: vk::Image| images.get(&id(image)).map(|image| image.0);
        let read_back =
            |image| format(image).map_or(Ok(()), |format| Err(unsupported("compress an image again", format)));
        let copy = |source, destination| match (format(source), format(destination)) {
            (Some(one), Some(other))
                if format_info(one).map(|it| it.class) == format_info(other).map(|it| it.class) =>
            {
                Ok(())
            }
            (None, None) => Ok(()),
            (Some(format), _) | (_, Some(format)) => {
                Err(unsupported("copy its blocks to or from another format", format))
            }
        };
        /// The two forms of a copy have the same members.
        macro_rules! upload {
            ($original:expr, $live:expr) => {{
                let original = $original;
                let live = $live;
                let Some(&(format, layers)) = images.get(&id(original.dst_image)) else {
                    return Ok(());
                };
                let mut regions = Vec::new();
                let mut size = 0u64;
                for region in array_mut(&mut live.regions) {
                    let subresource = region.image_subresource;
                    let mut extent = region.image_extent;
                    let layers = subresource
                        .layer_count
                        .min(layers.saturating_sub(subresource.base_array_layer));
                    extent.depth = extent.depth.saturating_mul(layers);
                    let blocks = Blocks {
                        format,
                        extent,
                        pitch: [region.buffer_row_length, region.buffer_image_height],
                    };
                    regions.push((region.buffer_offset, blocks));
                    (
                        region.buffer_offset,
                        region.buffer_row_length,
                        region.buffer_image_height,
                    ) = (size, 0, 0);
                    size = size.saturating_add(blocks.decoded_size()?);
                }
                live.src_buffer = self.add_upload(handle, id(original.src_buffer), regions, size)?;
            }};
        }
        // SAFETY: Both calls are decoded, and each is read as the command that it is.
        unsafe {
            match original.command() {
                Command::CmdCopyBufferToImage => {
                    upload!(
                        original.args::<args::CmdCopyBufferToImage>(),
                        call.args_mut::<args::CmdCopyBufferToImage>()
                    );
                }
                Command::CmdCopyBufferToImage2 => {
                    let info = original
                        .args::<args::CmdCopyBufferToImage2>()
                        .get(|args| &args.copy_buffer_to_image_info);
                    let live =
                        target_mut(&mut call.args_mut::<args::CmdCopyBufferToImage2>().copy_buffer_to_image_info);
                    upload!(required(info)?, required(live)?);
                }
                Command::CmdCopyImageToBuffer => read_back(original.args::<args::CmdCopyImageToBuffer>().src_image)?,
                Command::CmdCopyImageToBuffer2 => {
                    read_back(
                        required(
                            original
                                .args::<args::CmdCopyImageToBuffer2>()
                                .get(|args| &args.copy_image_to_buffer_info),
                        )?
                        .src_image,
                    )?;
                }
                Command::CmdCopyImage => {
                    let args = original.args::<args::CmdCopyImage>();
                    copy(args.src_image, args.dst_image)?;
                }
                Command::CmdCopyImage2 => {
                    let info = required(original.args::<args::CmdCopyImage2>().get(|args| &args.copy_image_info))?;
                    copy(info.src_image, info.dst_image)?;
                }
                _ => {
                    let mut recorded = self.compressed.recorded.borrow_mut();
                    let secondaries =
                        required(call.try_args::<args::CmdExecuteCommands>())?.list(|args| &args.command_buffers);
                    let copies: Vec<_> = secondaries
                        .iter()
                        .filter_map(|it| recorded.get(it))
                        .flat_map(|it| it.copies.clone())
                        .collect();
                    recorded.entry(handle).or_default().copies.extend(copies);
                }
            }
        }
        Ok(())
    }

    /// Returns the buffer that will hold the texels.
    fn add_upload(
        &self,
        handle: vk::CommandBuffer,
        source: u64,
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
                    watched.push([upload.source, *offset, bytes.len() as u64, xxh3_64(&bytes)]);
                }
            }
        }
        Ok(watched)
    }

    /// Once the work is submitted: blocks that it wrote itself were decoded too early.
    pub fn check_uploads(&mut self, watched: DecodedBytes, state: &Tracker) -> Result<()> {
        for [buffer, offset, size, hash] in watched {
            if xxh3_64(&self.read_buffer(buffer, offset, size, state)?) != hash {
                self.notes.limit(format!(
                    "Buffer {buffer} is written in the submit that copies it to a format that this GPU lacks."
                ));
            }
        }
        Ok(())
    }
}
