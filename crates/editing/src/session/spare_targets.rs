//! Images that take the resolves which must not happen yet.
//!
//! A pass can be left only through its last subpass, and the end of each subpass resolves. A render pass with several
//! subpasses stays compatible with the program's pipelines only while it has those resolves, so they go elsewhere.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::DeviceId;
use vkreel_commands::Subpass;
use vkreel_device::{Gpu, OwnedImage, barrier_aspects};
use vkreel_replay::{Replayer, Result, required};
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;

/// A format, a width, a height and a number of layers.
type Shape = (vk::Format, [u32; 3]);

struct SpareTarget {
    gpu: Gpu,
    view: vk::ImageView,
    _image: OwnedImage,
}

struct OwnedFramebuffer(Gpu, vk::Framebuffer);

impl Drop for SpareTarget {
    fn drop(&mut self) {
        // SAFETY: The view is ours, and every run has finished.
        unsafe { self.gpu.destroy_image_view(self.view, None) };
    }
}

impl Drop for OwnedFramebuffer {
    fn drop(&mut self) {
        // SAFETY: The framebuffer is ours, and the run that used it has finished.
        unsafe { self.0.destroy_framebuffer(self.1, None) };
    }
}

#[derive(Default)]
pub(super) struct SpareTargets {
    /// They come before the views that they hold, and are dropped first.
    framebuffers: FxHashMap<(vk::RenderPass, Vec<vk::ImageView>, [u32; 3]), OwnedFramebuffer>,
    /// Each is for one place among a pass's spare attachments.
    targets: FxHashMap<(DeviceId, usize, Shape), SpareTarget>,
}

impl SpareTargets {
    /// The views that the frame makes are others in each run.
    pub fn forget_framebuffers(&mut self) {
        self.framebuffers.clear();
    }

    /// The framebuffer of the pass that `first` begins, with an attachment more for each of `formats`, as `variant` has.
    pub fn framebuffer(
        &mut self,
        replayer: &Replayer,
        first: &Subpass,
        variant: vk::RenderPass,
        formats: &[vk::Format],
    ) -> Result<vk::Framebuffer> {
        let id = required(first.framebuffer())?;
        let own = required(replayer.state().framebuffer(id))?;
        let pass = required(first.render_pass().and_then(|it| replayer.state().render_pass(it)))?;
        let all_views = pass.subpasses.iter().fold(0, |mask, it| mask | it.view_mask);
        let size = [own.width, own.height, own.layers];
        let layers = own.layers.max(u32::BITS - all_views.leading_zeros());
        let (device, gpu) = (replayer.device_id(id)?, replayer.gpu(id)?);
        let views = first.views().iter().map(|view| replayer.handle(*view));
        let mut views = views.collect::<Result<Vec<vk::ImageView>>>()?;
        for (index, format) in formats.iter().enumerate() {
            let key = (device, index, (*format, [own.width, own.height, layers]));
            if let Entry::Vacant(place) = self.targets.entry(key) {
                place.insert(SpareTarget::new(gpu, key.2)?);
            }
            views.push(self.targets[&key].view);
        }
        let key = (variant, views, size);
        if let Some(known) = self.framebuffers.get(&key) {
            return Ok(known.1);
        }
        let info = vk::FramebufferCreateInfo::builder()
            .render_pass(variant)
            .attachments(&key.1);
        let info = info.width(own.width).height(own.height).layers(own.layers);
        // SAFETY: The views are the program's for this pass, and ours for the attachments that the variant has more.
        let handle = unsafe { gpu.create_framebuffer(&info, None)? };
        self.framebuffers.insert(key, OwnedFramebuffer(gpu.clone(), handle));
        Ok(handle)
    }
}

impl SpareTarget {
    fn new(gpu: &Gpu, (format, [width, height, layers]): Shape) -> Result<Self> {
        let aspect_mask = barrier_aspects(required(format_info(format))?);
        let usage = match aspect_mask {
            vk::ImageAspectFlags::COLOR => vk::ImageUsageFlags::COLOR_ATTACHMENT,
            _ => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        };
        let info = vk::ImageCreateInfo {
            image_type: vk::ImageType::_2D,
            format,
            extent: vk::Extent3D {
                width,
                height,
                depth: 1,
            },
            mip_levels: 1,
            array_layers: layers,
            samples: vk::SampleCountFlags::_1,
            usage,
            ..Default::default()
        };
        let range = vk::ImageSubresourceRange::builder()
            .aspect_mask(aspect_mask)
            .level_count(1)
            .layer_count(layers);
        // SAFETY: The program has an attachment of this format and at least this size.
        unsafe {
            let image = OwnedImage::new(gpu, &info)?;
            let view = vk::ImageViewCreateInfo::builder().image(image.handle()).format(format);
            let view = view.view_type(vk::ImageViewType::_2D_ARRAY).subresource_range(range);
            Ok(Self {
                gpu: gpu.clone(),
                view: gpu.create_image_view(&view, None)?,
                _image: image,
            })
        }
    }
}
