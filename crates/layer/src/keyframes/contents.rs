//! Reads a stopped program's resources for a keyframe. The recorder says so where a piece does not come.

use vkreel_device::DeviceError;
use vkreel_device::contents::{
    ImageInfo, ImagePart, ImageUse, MemoryInfo, RawBuffer, Release, ReleasedPart, Source, Transfers, query_results,
};
use vkreel_journal::{Kind, OpenHandover, WantedPart, WantedPiece, WantedTexels};
use vulkanalia::vk::{self, Handle};

use crate::device::Device;
use crate::support::{lock, warn};

/// Sends those of the pieces that are on this device. No unfinished work writes to them.
pub fn send(device: &Device, pieces: &[WantedPiece]) {
    let session = device.session;
    let deliver =
        |index: u32, bytes: &[u8]| session.send_bytes(Kind::Contents, &device.origin(), &index.to_le_bytes(), &[bytes]);
    let of_buffer = |handle, offset, size| Source::Buffer { handle, offset, size };
    let mut sources = Vec::new();
    let mut releases = Vec::new();
    let mut raw_buffers = Vec::new();
    for piece in pieces.iter().filter(|piece| piece.device == device.scope()) {
        match piece.part {
            WantedPart::Memory { offset, size } => {
                if let Some(bytes) = device.memory().host_bytes(Handle::from_raw(piece.handle), offset, size) {
                    deliver(piece.index, bytes);
                }
            }
            WantedPart::Vacated {
                offset,
                size,
                allocation_size,
                type_index,
                handle_types,
            } => {
                let memory = MemoryInfo {
                    handle: vk::DeviceMemory::from_raw(piece.handle),
                    size: allocation_size,
                    type_index,
                    handle_types: vk::ExternalMemoryHandleTypeFlags::from_bits_truncate(handle_types),
                };
                // SAFETY: The recorder describes a live allocation, and the gate keeps it so.
                if let Ok(raw) = unsafe { RawBuffer::new(&device.gpu, &device.patcher, &memory, offset..offset + size) }
                {
                    sources.push((piece, of_buffer(raw.handle(), raw.offset_of(offset), size)));
                    raw_buffers.push(raw);
                }
            }
            WantedPart::Buffer { offset, size } => {
                sources.push((piece, of_buffer(Handle::from_raw(piece.handle), offset, size)));
            }
            WantedPart::Image(texels) => {
                sources.extend(image_source(device, piece.handle, texels).map(|source| (piece, source)))
            }
            WantedPart::Queries {
                first,
                count,
                values_per_query,
            } => {
                let pool = vk::QueryPool::from_raw(piece.handle);
                // SAFETY: The recorder describes queries of a live pool, and the gate keeps it so.
                let results = unsafe { query_results(&device.gpu, pool, first..first + count, values_per_query) };
                results.iter().for_each(|bytes| deliver(piece.index, bytes));
            }
            WantedPart::Structure => {
                let keeper = device.structure_inputs.as_ref();
                if let Some(Ok(inputs)) = keeper.and_then(|it| it.inputs(Handle::from_raw(piece.handle))) {
                    deliver(piece.index, &inputs.encode());
                }
            }
            WantedPart::Handover(handover) => releases.push(release(piece.handle, handover)),
        }
    }
    if let Err(error) = copy_out(device, &sources, &releases, deliver) {
        warn(format!("cannot read all contents for a keyframe: {error}"));
        if let DeviceError::Timeout(_) = error {
            // A copy that is still queued uses them.
            std::mem::forget(raw_buffers);
        }
    }
}

fn copy_out(
    device: &Device,
    sources: &[(&WantedPiece, Source)],
    releases: &[Release],
    deliver: impl Fn(u32, &[u8]),
) -> Result<(), DeviceError> {
    let queues = device.working_queues();
    if sources.is_empty() || queues.is_empty() {
        return Ok(());
    }
    let _accesses: Vec<_> = queues.iter().map(|queue| lock(&queue.access)).collect();
    let lent = Vec::from_iter(queues.iter().map(|queue| (queue.lend(), queue.flags)));
    let mut transfers = Transfers::new(&device.gpu, &lent)?;
    let mut acquired = Vec::new();
    // SAFETY: The recorder describes live resources, the gate keeps them so, and the queues are ours and idle.
    unsafe {
        let outcome = releases.iter().try_for_each(|release| {
            acquired.extend(transfers.acquire(release)?.then_some(release));
            Ok(())
        });
        let outcome = outcome.and_then(|()| read_all(&mut transfers, sources, deliver));
        let released = acquired.iter().try_for_each(|release| transfers.release_again(release));
        released.and(outcome)
    }
}

/// # Safety
/// As for [`Transfers::read`].
unsafe fn read_all(
    transfers: &mut Transfers,
    sources: &[(&WantedPiece, Source)],
    deliver: impl Fn(u32, &[u8]),
) -> Result<(), DeviceError> {
    // A multisampled image that cannot be read takes no other resource with it.
    let is_plain = |source: &Source| !matches!(source, Source::Image { image, .. } if image.samples > 1);
    let mut outcome = Ok(());
    for run in sources.chunk_by(|one, next| one.0.handle == next.0.handle || (is_plain(&one.1) && is_plain(&next.1))) {
        let plain: Vec<_> = run.iter().map(|(_, source)| *source).collect();
        // SAFETY: The caller vouches for it.
        match unsafe { transfers.read(&plain, |index, bytes| deliver(run[index].0.index, bytes)) } {
            Err(error @ DeviceError::Unsupported(_)) => outcome = Err(error),
            other => other?,
        }
    }
    outcome
}

fn release(handle: u64, handover: OpenHandover) -> Release {
    let (part, [source, destination]) = match handover {
        OpenHandover::Buffer { offset, size, families } => {
            let handle = vk::Buffer::from_raw(handle);
            (ReleasedPart::Buffer { handle, offset, size }, families)
        }
        OpenHandover::Image {
            aspects,
            mips,
            layers,
            layouts,
            families,
        } => {
            let range = vk::ImageSubresourceRange {
                aspect_mask: vk::ImageAspectFlags::from_bits_truncate(aspects),
                base_mip_level: mips[0],
                level_count: mips[1],
                base_array_layer: layers[0],
                layer_count: layers[1],
            };
            let [old_layout, new_layout] = layouts.map(vk::ImageLayout::from_raw);
            let part = ReleasedPart::Image {
                handle: vk::Image::from_raw(handle),
                range,
                old_layout,
                new_layout,
            };
            (part, families)
        }
    };
    Release {
        part,
        source,
        destination,
    }
}

fn image_source(device: &Device, handle: u64, wanted: WantedTexels) -> Option<Source> {
    let handle = vk::Image::from_raw(handle);
    let aspects = vk::ImageAspectFlags::from_bits_truncate;
    let made = device.image(handle)?;
    made.usage.contains(vk::ImageUsageFlags::TRANSFER_SRC).then_some(())?;
    Some(Source::Image {
        image: ImageInfo {
            handle,
            image_type: vk::ImageType::from_raw(wanted.image_type),
            format: made.format,
            extent: made.extent,
            mips: wanted.mips,
            layers: made.layers,
            samples: made.samples,
        },
        part: ImagePart {
            aspect: aspects(wanted.aspect),
            mip: wanted.mip,
            layer: wanted.layer,
            sample: wanted.sample,
            first_slice: wanted.first_slice,
        },
        slices: wanted.slices,
        state: ImageUse {
            aspects: aspects(wanted.state_aspects),
            layout: vk::ImageLayout::from_raw(wanted.layout),
            family: wanted.queue_family,
        },
    })
}
