//! Reads images back from the GPU, and sends their checksums and screenshots to the recorder.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::id;
use vkreel_codec::records::{Body, ImageHash, ImageProbe};
use vkreel_device::{DeviceError, Picture, Readback, Semaphores};
use vkreel_journal::{Kind, PictureHeader};
use vulkanalia::vk::{self};
use xxhash_rust::xxh3::xxh3_64;

use crate::link::{DeviceLink, Queue};
use crate::support::GPU_TIMEOUT;

/// Holding these keeps the program from destroying an image.
pub struct Probes {
    link: DeviceLink,
    /// With their queue families.
    spare: Vec<(u32, Readback)>,
    /// Those behind work that waits for the host, which the layer must not wait for.
    running: Vec<RunningProbe>,
}

struct RunningProbe {
    serial: u64,
    family: u32,
    readback: Readback,
    picture: Picture,
    frame: u64,
    is_screenshot: bool,
}

impl Probes {
    pub fn new(link: DeviceLink) -> Self {
        Self {
            link,
            spare: Vec::new(),
            running: Vec::new(),
        }
    }

    /// Starts to read a picture, and waits for it unless earlier work `is_gated` by the host. Returns whether `waits`
    /// have been used up. The caller holds the queue's `access`.
    pub fn read(
        &mut self,
        queue: &Queue,
        picture: Picture,
        waits: &[vk::Semaphore],
        is_screenshot: bool,
        is_gated: bool,
    ) -> bool {
        let semaphores = Semaphores {
            wait: waits,
            signal: if is_gated { waits } else { &[] },
        };
        let spare = self.spare.iter().position(|spare| spare.0 == queue.family);
        let readback = match spare {
            Some(index) => Ok(self.spare.swap_remove(index).1),
            None => Readback::new(&self.link.gpu, queue.family),
        };
        // SAFETY: A spare readback is idle, the queue is ours for now, and the image lives until it has been read.
        let start = |mut idle: Readback| unsafe { idle.start(queue.handle, &picture, semaphores).map(|()| idle) };
        let Ok(readback) = readback.and_then(start).inspect_err(|error| report(&self.link, error)) else {
            return false;
        };

        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = NEXT_SERIAL.fetch_add(1, Relaxed);
        let frame = self.link.session.frames.current();
        self.link.send(&Body::ImageProbe(ImageProbe {
            serial,
            frame,
            queue: id(queue.handle),
            image: id(picture.image),
            mip: picture.mip,
            layer: picture.layer,
            layout: picture.layout,
        }));
        self.running.push(RunningProbe {
            serial,
            family: queue.family,
            readback,
            picture,
            frame,
            is_screenshot,
        });
        self.finish(|running| !is_gated && running.serial == serial);
        !is_gated
    }

    /// Sends what has been read, after waiting for the probes that `must_end` picks.
    fn finish(&mut self, must_end: impl Fn(&RunningProbe) -> bool) {
        for mut running in std::mem::take(&mut self.running) {
            if !must_end(&running) && matches!(running.readback.is_done(), Ok(false)) {
                self.running.push(running);
                continue;
            }
            match running.send(&self.link) {
                Ok(()) => self.spare.push((running.family, running.readback)),
                Err(error) => report(&self.link, &error),
            }
        }
    }

    pub fn collect(&mut self) {
        self.finish(|_| false);
    }

    /// Precedes the destruction of these images.
    pub fn release(&mut self, images: &[vk::Image]) {
        self.finish(|running| images.contains(&running.picture.image));
    }

    /// Precedes the destruction of the device.
    pub fn close(&mut self) {
        self.finish(|_| true);
        self.spare.clear();
    }
}

impl RunningProbe {
    fn send(&mut self, link: &DeviceLink) -> Result<(), DeviceError> {
        let texels = self.readback.wait(GPU_TIMEOUT)?;
        let session = link.session;
        link.send(&Body::ImageHash(ImageHash {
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
            session.send_bytes(Kind::Picture, &link.origin(), &header.to_bytes(), &[texels]);
        }
        Ok(())
    }
}

fn report(link: &DeviceLink, error: &DeviceError) {
    // The program hears of a lost device by itself.
    if !matches!(error, DeviceError::Vulkan(vk::ErrorCode::DEVICE_LOST)) {
        link.limitation(format!("a frame's image could not be read: {error}"));
    }
}
