//! Reads images for checksums, screenshots and thumbnails: a frame's last picture, and what the host copies out.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use vkreel_codec::records::{Body, ImageHash, ImageProbe, TexelHash};
use vkreel_device::{DeviceError, Picture, Readback, Semaphores, read_on_host};
use vkreel_journal::{Answer, Kind, PictureHeader, Question};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};
use xxhash_rust::xxh3::xxh3_64;

use crate::device::{Device, Queue};
use crate::support::{lock, read, slice, try_lock};

/// The work before a probe may be a whole frame on a software driver.
const PATIENCE: Duration = Duration::from_secs(60);

/// Holding these keeps the program from destroying an image.
#[derive(Default)]
pub struct Probes {
    /// With their queue families.
    spare: Vec<(u32, Readback)>,
    /// Those behind work that waits for the host, which the layer must not wait for.
    running: Vec<Running>,
}

struct Running {
    serial: u64,
    family: u32,
    readback: Readback,
    picture: Picture,
    frame: u64,
    is_screenshot: bool,
}

pub fn are_wanted(device: &Device) -> bool {
    let switches = device.session.switches();
    (switches.checksums.load(Relaxed) || device.session.wants_picture(device.session.frames.current()))
        && device.session.is_connected()
}

/// The caller holds the turn of `held`.
pub fn read_default_target(device: &Device, held: &Queue) -> Option<()> {
    let mut probes = are_wanted(device).then(|| lock(&device.probes))?;
    let Answer::Target(target) = device.session.ask(&Question::DefaultTarget)? else {
        return None;
    };
    let queue = device
        .queue(vk::Queue::from_raw(target.queue as usize))
        .filter(|_| target.device == device.scope())?;
    // Another thread may be waiting on that queue for something that only this one will do.
    let _turn = if queue.handle == held.handle {
        None
    } else {
        Some(try_lock(&queue.turn)?)
    };
    let image = vk::Image::from_raw(target.image);
    let layout = vk::ImageLayout::from_raw(target.layout);
    let picture = picture_of(device, image, target.mip, target.layer, layout)?;
    probes.read(device, &queue, picture, &[], true);
    Some(())
}

/// Reads the images that are about to be presented. Returns whether that has used up the present's semaphores.
pub fn read_presented(device: &Device, queue: &Queue, images: &[vk::Image], waits: &[vk::Semaphore]) -> bool {
    let mut probes = lock(&device.probes);
    let mut has_waited = false;
    for (index, image) in images.iter().enumerate() {
        if let Some(picture) = picture_of(device, *image, 0, 0, vk::ImageLayout::PRESENT_SRC_KHR) {
            has_waited |= probes.read(device, queue, picture, if has_waited { &[] } else { waits }, index == 0);
        }
    }
    has_waited
}

/// Copies each region again, since the program's copy may have gaps or the driver's own layout.
///
/// # Safety
/// The program has just made this copy.
pub unsafe fn hash_host_read(device: &Device, copy: &vk::CopyImageToMemoryInfo) {
    let Some(info) = read(&device.objects).images.get(&copy.src_image).copied() else {
        return;
    };
    // SAFETY: The copy's regions are valid.
    for region in unsafe { slice(copy.regions, copy.region_count) } {
        let mut subresource = region.image_subresource;
        let offset = region.image_offset;
        let extent = region.image_extent;
        subresource.layer_count = subresource
            .layer_count
            .min(info.layers.saturating_sub(subresource.base_array_layer));
        let image = copy.src_image.as_raw();
        let layout = copy.src_image_layout;
        let read = TexelHash {
            image,
            layout,
            subresource,
            offset,
            extent,
            hash: 0,
        };
        let Some(size) = info.copy_size(&subresource, extent, [0, 0]) else {
            continue;
        };
        let texels = read_on_host(copy.src_image, info.format, &read, size, |info| {
            let args = args::CopyImageToMemory {
                device: device.handle,
                copy_image_to_memory_info: info,
            };
            // SAFETY: The region is the program's, and its memory has room for it.
            (unsafe { device.dispatch.call(args) } == Some(vk::Result::SUCCESS))
                .then_some(())
                .ok_or(())
        });
        if let Ok(texels) = texels {
            device.send(&Body::TexelHash(TexelHash {
                hash: xxh3_64(&texels),
                ..read
            }));
        }
    }
}

fn picture_of(device: &Device, image: vk::Image, mip: u32, layer: u32, layout: vk::ImageLayout) -> Option<Picture> {
    let info = read(&device.objects).images.get(&image).copied()?;
    let format = info.format;
    let extent = info.extent;
    let samples = vk::SampleCountFlags::from_bits_truncate(info.samples);
    let aspect = vk::ImageAspectFlags::COLOR;
    let is_readable = info.usage.contains(vk::ImageUsageFlags::TRANSFER_SRC);
    is_readable.then_some(Picture {
        image,
        format,
        extent,
        samples,
        aspect,
        mip,
        layer,
        layout,
    })
}

impl Probes {
    /// Returns whether `waits` have been used up. The caller holds the queue's turn.
    fn read(
        &mut self,
        device: &Device,
        queue: &Queue,
        picture: Picture,
        waits: &[vk::Semaphore],
        is_screenshot: bool,
    ) -> bool {
        let is_gated = device.memory().is_waiting_for_host();
        let semaphores = Semaphores {
            wait: waits,
            signal: if is_gated { waits } else { &[] },
        };
        let spare = self
            .spare
            .iter()
            .position(|spare| spare.0 == queue.family)
            .map(|index| self.spare.swap_remove(index).1);
        let readback = spare
            .map_or_else(|| Readback::new(&device.gpu, queue.family), Ok)
            .and_then(|mut readback| {
                // SAFETY: A spare readback is idle, the queue is ours for now, and the image lives until it has been read.
                unsafe { readback.start(queue.handle, &picture, semaphores).map(|()| readback) }
            });
        let Ok(readback) = readback.inspect_err(|error| report(device, error)) else {
            return false;
        };

        static NEXT_SERIAL: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        let serial = NEXT_SERIAL.fetch_add(1, Relaxed);
        let frame = device.session.frames.current();
        let Picture {
            image,
            mip,
            layer,
            layout,
            ..
        } = picture;
        let queue_handle = queue.handle.as_raw() as u64;
        let image = image.as_raw();
        device.send(&Body::ImageProbe(ImageProbe {
            serial,
            frame,
            queue: queue_handle,
            image,
            mip,
            layer,
            layout,
        }));
        self.running.push(Running {
            serial,
            family: queue.family,
            readback,
            picture,
            frame,
            is_screenshot,
        });
        self.finish(device, |running| !is_gated && running.serial == serial);
        !is_gated
    }

    /// Sends what has been read, after waiting for the probes that `must_end` picks.
    fn finish(&mut self, device: &Device, must_end: impl Fn(&Running) -> bool) {
        for mut running in std::mem::take(&mut self.running) {
            if !must_end(&running) && matches!(running.readback.is_done(), Ok(false)) {
                self.running.push(running);
                continue;
            }
            match running.send(device) {
                Ok(()) => self.spare.push((running.family, running.readback)),
                Err(error) => report(device, &error),
            }
        }
    }

    pub fn collect(&mut self, device: &Device) {
        self.finish(device, |_| false);
    }

    /// Precedes the destruction of these images.
    pub fn release(&mut self, device: &Device, images: &[vk::Image]) {
        self.finish(device, |running| images.contains(&running.picture.image));
    }

    /// Precedes the destruction of the device.
    pub fn close(&mut self, device: &Device) {
        self.finish(device, |_| true);
        self.spare.clear();
    }
}

impl Running {
    fn send(&mut self, device: &Device) -> Result<(), DeviceError> {
        let texels = self.readback.wait(PATIENCE)?;
        let session = device.session;
        device.send(&Body::ImageHash(ImageHash {
            serial: self.serial,
            hash: xxh3_64(texels),
        }));
        if self.is_screenshot && session.wants_picture(self.frame) {
            let vk::Extent3D { width, height, .. } = self.picture.size();
            let header = PictureHeader {
                frame: self.frame,
                format: self.picture.format.as_raw(),
                width,
                height,
            };
            session.send_bytes(Kind::Picture, &device.origin(), &header.to_bytes(), &[texels]);
        }
        Ok(())
    }
}

fn report(device: &Device, error: &DeviceError) {
    // The program hears of a lost device by itself.
    if !matches!(error, DeviceError::Vulkan(vk::ErrorCode::DEVICE_LOST)) {
        device
            .session
            .limitation(format!("a frame's image could not be read: {error}"));
    }
}
