//! Reads a stopped program's resources for a keyframe. The recorder says so where a piece does not come.

use std::io::{self, Write};
use std::sync::Arc;

use vkreel_device::DeviceError;
use vkreel_device::contents::{ImageInfo, ImagePart, ImageUse, Source, Transfers};
use vkreel_journal::{Kind, WantedPart, WantedPiece, WantedTexels};
use vulkanalia::vk::{self, Handle};

use super::working_queues;
use crate::device::{Device, Queue};
use crate::support::{lock, read};

/// Sends those of the pieces that are on this device. No unfinished work writes to them.
pub fn send(device: &Device, pieces: &[WantedPiece]) {
    let deliver = |index: u32, bytes: &[u8]| {
        device.session.send_bytes(Kind::Contents, &device.origin(), &index.to_le_bytes(), &[bytes]);
    };
    let mut sources = Vec::new();
    for piece in pieces.iter().filter(|piece| piece.device == device.scope()) {
        match piece.part {
            WantedPart::Memory { offset, size } => {
                let memory = device.memory();
                memory
                    .host_bytes(vk::DeviceMemory::from_raw(piece.handle), offset, size)
                    .inspect(|bytes| deliver(piece.index, bytes));
            }
            WantedPart::Buffer { offset, size } => {
                sources.push((piece, Source::Buffer { handle: vk::Buffer::from_raw(piece.handle), offset, size }));
            }
            WantedPart::Image(texels) => {
                sources.extend(image_source(device, piece.handle, texels).map(|source| (piece, source)))
            }
        }
    }
    if let Err(error) = copy_out(device, &sources, deliver) {
        writeln!(io::stderr(), "vkreel: cannot read all contents for a keyframe: {error}").ok();
    }
}

fn copy_out(
    device: &Device,
    sources: &[(&WantedPiece, Source)],
    deliver: impl Fn(u32, &[u8]),
) -> Result<(), DeviceError> {
    let queues = working_queues(device);
    if sources.is_empty() || queues.is_empty() {
        return Ok(());
    }
    let _turns: Vec<_> = queues.iter().map(|(queue, _)| lock(&queue.turn)).collect();
    let lend = |(queue, flags): &(Arc<Queue>, _)| {
        (vkreel_device::Queue { handle: queue.handle, family: queue.family }, *flags)
    };
    let mut transfers = Transfers::new(&device.gpu, &queues.iter().map(lend).collect::<Vec<_>>())?;
    // A multisampled image that cannot be read takes no other resource with it.
    let is_plain = |source: &Source| !matches!(source, Source::Image { image, .. } if image.samples > 1);
    let mut outcome = Ok(());
    for run in sources.chunk_by(|one, next| one.0.handle == next.0.handle || (is_plain(&one.1) && is_plain(&next.1))) {
        let plain: Vec<_> = run.iter().map(|(_, source)| *source).collect();
        // SAFETY: The recorder describes live resources, the gate keeps them so, and the queues are ours and idle.
        match unsafe { transfers.read(&plain, |index, bytes| deliver(run[index].0.index, bytes)) } {
            Err(error @ DeviceError::Unsupported(_)) => outcome = Err(error),
            other => other?,
        }
    }
    outcome
}

fn image_source(device: &Device, handle: u64, wanted: WantedTexels) -> Option<Source> {
    let WantedTexels { mips, mip, layer, sample, first_slice, slices, .. } = wanted;
    let (handle, aspects) = (vk::Image::from_raw(handle), vk::ImageAspectFlags::from_bits_truncate);
    let made = read(&device.objects).images.get(&handle).copied()?;
    let (image_type, samples) = (vk::ImageType::from_raw(wanted.image_type), made.samples.bits());
    made.usage.contains(vk::ImageUsageFlags::TRANSFER_SRC).then(|| Source::Image {
        image: ImageInfo {
            handle,
            image_type,
            format: made.format,
            extent: made.extent,
            mips,
            layers: made.layers,
            samples,
        },
        part: ImagePart { aspect: aspects(wanted.aspect), mip, layer, sample, first_slice },
        slices,
        state: ImageUse {
            aspects: aspects(wanted.state_aspects),
            layout: vk::ImageLayout::from_raw(wanted.layout),
            family: wanted.queue_family,
        },
    })
}
