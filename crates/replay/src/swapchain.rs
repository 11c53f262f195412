//! Swapchains are lists of ordinary images that the replayer owns, so a replay needs no display.

use vkreel_codec::ids::{Id, ImageId, SwapchainId};
use vkreel_codec::{Call, Ref, Role, chain};
use vkreel_device::OwnedImage;
use vkreel_format::ApiCall;
use vkreel_schema::args;
use vkreel_state::{Tracker, id};
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;
use crate::images::{MadeImage, Swapchain};
use crate::queues::{Action, Work};
use crate::{ReplayError, Result};

/// No window system gives a swapchain more images than this.
const MAX_IMAGES: usize = 256;

impl Device {
    pub fn make_swapchains(&mut self, decoded: &Decoded) -> Result<()> {
        let infos = match decoded.call.try_args::<args::CreateSwapchainKHR>() {
            Some(args) => args.list(|args| &args.create_info),
            None => decoded
                .call
                .args::<args::CreateSharedSwapchainsKHR>()
                .list(|args| &args.create_infos),
        };
        for (info, made) in infos.refs().zip(decoded.with_role(Role::Output)) {
            self.swapchains.insert(
                made.id.cast(),
                Swapchain::new(info, self.translation.merged_family.is_some()),
            );
        }
        Ok(())
    }

    pub fn make_swapchain_images(&mut self, args: Ref<args::GetSwapchainImagesKHR>) -> Result<()> {
        for (index, image) in args.list(|args| &args.swapchain_images).iter().enumerate() {
            self.name_swapchain_image(id(args.swapchain), index, id(*image))?;
            if let Some(swapchain) = self.swapchains.get_mut(&id(args.swapchain)) {
                swapchain.images[index].0 = id(*image);
            }
        }
        Ok(())
    }

    /// Makes `image` stand for one of a swapchain's images.
    pub fn name_swapchain_image(&mut self, swapchain: SwapchainId, index: usize, image: ImageId) -> Result<()> {
        if index >= MAX_IMAGES {
            return Err(ReplayError::Invalid(format!(
                "swapchain {swapchain} has more than {MAX_IMAGES} images"
            )));
        }
        self.handles.get::<vk::SwapchainKHR>(swapchain)?;
        while required(self.swapchains.get(&swapchain))?.images.len() <= index {
            let (owned, made) = self.make_swapchain_image(required(self.swapchains.get(&swapchain))?)?;
            required(self.swapchains.get_mut(&swapchain))?
                .images
                .push((Id::NULL, owned, made));
        }
        let (_, owned, made) = &required(self.swapchains.get(&swapchain))?.images[index];
        let handle = owned.handle().as_raw();
        if self.handles.find(image.into(), vk::ObjectType::IMAGE) != Some(handle) {
            self.handles.insert(image, vk::ObjectType::IMAGE, handle, handle);
            self.images.insert(image, made.clone());
        }
        Ok(())
    }

    fn make_swapchain_image(&self, swapchain: &Swapchain) -> Result<(OwnedImage, MadeImage)> {
        let is_shared = swapchain.families.len() > 1;
        let mut info = vk::ImageCreateInfo::builder()
            .flags(swapchain.flags)
            .image_type(vk::ImageType::_2D)
            .format(swapchain.format)
            .extent(vk::Extent3D {
                width: swapchain.extent.width,
                height: swapchain.extent.height,
                depth: 1,
            })
            .mip_levels(1)
            .array_layers(swapchain.layers)
            .samples(vk::SampleCountFlags::_1)
            .usage(swapchain.usage)
            .sharing_mode(if is_shared {
                vk::SharingMode::CONCURRENT
            } else {
                vk::SharingMode::EXCLUSIVE
            })
            .queue_family_indices(&swapchain.families)
            .build();
        let arena = vkreel_codec::Arena::new();
        if !swapchain.view_formats.is_empty() {
            let formats = vk::ImageFormatListCreateInfo::builder().view_formats(&swapchain.view_formats);
            chain::push(&mut info.next, formats.build(), &arena);
        }
        self.check_image(&info)?;
        // SAFETY: The device supports the image, and its chain is in the arena.
        unsafe {
            self.patcher.image(&mut info, &arena);
            chain::remove(&mut info.next, |s_type| {
                s_type == vk::StructureType::EXTERNAL_MEMORY_IMAGE_CREATE_INFO
            });
            Ok((OwnedImage::new(&self.gpu, &info)?, MadeImage::new(&info)))
        }
    }

    fn swapchain_image(&self, swapchain: vk::SwapchainKHR, index: u32) -> Option<ImageId> {
        Some(self.swapchains.get(&id(swapchain))?.images.get(index as usize)?.0)
    }

    /// An image is free once the work that its last present waited for is done.
    pub fn acquire(&mut self, call: &ApiCall, decoded: Call, state: &Tracker) -> Result<()> {
        if !matches!(call.result(), vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR) {
            return Ok(());
        }
        let (swapchain, signalled, index) = match decoded.try_args::<args::AcquireNextImageKHR>() {
            Some(args) => (
                args.swapchain,
                [id(args.semaphore).untyped(), id(args.fence).into()],
                args.get(|args| &args.image_index),
            ),
            None => {
                let args = decoded.args::<args::AcquireNextImage2KHR>();
                let info = required(args.get(|args| &args.acquire_info))?;
                let index = args.get(|args| &args.image_index);
                (
                    info.swapchain,
                    [id(info.semaphore).into(), id(info.fence).into()],
                    index,
                )
            }
        };
        if let Some(image) = self.swapchain_image(swapchain, *required(index)?) {
            self.wait_for(image, self.queues.latest(image), state)?;
        }
        for signalled in signalled.into_iter().filter(|signalled| !signalled.is_null()) {
            let value = self.queues.promise(signalled);
            self.queues.reach(signalled, value);
        }
        Ok(())
    }

    pub fn present(&mut self, args: Ref<args::QueuePresentKHR>, state: &Tracker) -> Result<()> {
        let info = required(args.get(|args| &args.present_info))?;
        let waits = info.list(|info| &info.wait_semaphores);
        let waits = waits
            .iter()
            .map(|semaphore| (id(*semaphore).into(), self.queues.latest(id(*semaphore))))
            .collect();
        let mut signalled = Vec::from_iter(self.presented_images(info).into_iter().map(Id::untyped));
        if let Some(fences) = info.find::<vk::SwapchainPresentFenceInfoKHR>() {
            let fences = fences.list(|fences| &fences.fences);
            signalled.extend(fences.iter().filter_map(|fence| id(*fence).untyped().non_null()));
        }
        let signals = signalled
            .into_iter()
            .map(|signalled| (signalled, self.queues.promise(signalled)))
            .collect();
        let action = Action::Run(Vec::new());
        self.enqueue(id(args.queue), Work { waits, action, signals }, state)
    }

    pub fn presented_images(&self, info: Ref<vk::PresentInfoKHR>) -> Vec<ImageId> {
        let swapchains = info.list(|info| &info.swapchains);
        let indices = info.list(|info| &info.image_indices);
        let images = swapchains.iter().zip(indices.iter());
        images
            .filter_map(|(swapchain, index)| self.swapchain_image(*swapchain, *index))
            .filter(|id| !id.is_null())
            .collect()
    }
}
