//! A pass's attachments as views, and as a render pass with its framebuffer.

use std::collections::BTreeMap;

use vkreel_scenes::kit::vulkan::{Layout, Result, vk};
use vulkanalia::prelude::v1_3::{DeviceV1_0, DeviceV1_2, Handle, HasBuilder};

use super::resources::Resources;
use super::values;
use crate::scene::*;

pub struct Targets<'a> {
    pub scene: &'a Scene,
    pub pass: &'a Pass,
    pub views: BTreeMap<ImageKey, vk::ImageView>,
    /// Both are null in dynamic rendering.
    pub render_pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
}

impl<'a> Targets<'a> {
    pub fn new(resources: &Resources<'a>, pass: &'a Pass) -> Result<Self> {
        let mut targets = Self {
            scene: resources.scene,
            pass,
            views: BTreeMap::new(),
            render_pass: vk::RenderPass::null(),
            framebuffer: vk::Framebuffer::null(),
        };
        for (key, _, attachment) in targets.images() {
            let format = resources.scene.format_of(attachment);
            let range = resources.range(key, format.aspects(), pass.first_layer, pass.view_layers());
            let kind = match range.layer_count {
                1 => vk::ImageViewType::_2D,
                _ => vk::ImageViewType::_2D_ARRAY,
            };
            let view = resources.view(key, &View::of(format), range, values::attachment_usage(format), kind)?;
            targets.views.insert(key, view);
        }
        if pass.is_render_pass {
            targets.render_pass = targets.create_render_pass(resources)?;
            let views = Vec::from_iter(targets.images().iter().map(|(key, ..)| targets.views[key]));
            let info = vk::FramebufferCreateInfo::builder()
                .render_pass(targets.render_pass)
                .attachments(&views)
                .width(SIZE)
                .height(SIZE)
                .layers(pass.more_layers + 1);
            // SAFETY: the views are in the order of the render pass's attachments.
            targets.framebuffer = resources
                .gpu
                .own(unsafe { resources.gpu.create_framebuffer(&info, None) }?);
        }
        Ok(targets)
    }

    /// Each image with its slot and attachment, in the render pass's order. The target of a resolve follows its source.
    pub fn images(&self) -> Vec<(ImageKey, usize, &'a Attachment)> {
        let both = |(slot, it): (usize, &'a Attachment)| {
            let keys = [it.image].into_iter().chain(it.resolve_to);
            keys.map(move |key| (key, slot, it))
        };
        self.pass.attachments().flat_map(both).collect()
    }

    pub fn layout(&self, slot: usize) -> Layout {
        match (self.pass.has_optimal_layouts, slot) {
            (false, _) => Layout::GENERAL,
            (true, DEPTH_SLOT) => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            (true, _) => Layout::COLOR_ATTACHMENT_OPTIMAL,
        }
    }

    pub fn input_layout(&self) -> Layout {
        match self.pass.has_optimal_layouts {
            true => Layout::SHADER_READ_ONLY_OPTIMAL,
            false => Layout::GENERAL,
        }
    }

    pub fn samples(&self) -> vk::SampleCountFlags {
        values::samples(self.scene.samples_of(self.pass))
    }

    /// Up to the last that has an attachment.
    pub fn color_slots(&self) -> std::ops::Range<usize> {
        0..self
            .pass
            .slots
            .range(..COLOR_SLOTS)
            .next_back()
            .map_or(0, |(slot, _)| slot + 1)
    }

    /// Undefined where there is no such attachment.
    pub fn format(&self, slot: usize, aspect: Aspect) -> vk::Format {
        let format = self.pass.slots.get(&slot).map(|it| self.scene.format_of(it));
        format
            .filter(|it| it.has(aspect))
            .map_or(vk::Format::UNDEFINED, values::format)
    }

    pub fn color_formats(&self) -> Vec<vk::Format> {
        self.color_slots()
            .map(|slot| self.format(slot, Aspect::Color))
            .collect()
    }

    pub fn clear_value(&self, attachment: &Attachment) -> vk::ClearValue {
        let bytes_of = |load| match load {
            Load::Clear(bytes) => bytes,
            _ => [0; 4],
        };
        let (format, mut bytes) = (self.scene.format_of(attachment), bytes_of(attachment.load));
        if format.has(Aspect::Stencil) {
            bytes[1] = bytes_of(attachment.stencil_load)[1];
        }
        values::clear_value(format, bytes)
    }

    fn describe(&self, key: ImageKey, attachment: &Attachment) -> vk::AttachmentDescription2 {
        let kept = Attachment::default();
        let own = if key == attachment.image { attachment } else { &kept };
        vk::AttachmentDescription2::builder()
            .format(values::format(self.scene.format_of(attachment)))
            .samples(values::samples(self.scene.images[&key].samples()))
            .load_op(load_op(own.load))
            .stencil_load_op(load_op(own.stencil_load))
            .store_op(store_op(own.is_discarded))
            .stencil_store_op(store_op(own.is_discarded))
            .initial_layout(Layout::GENERAL)
            .final_layout(Layout::GENERAL)
            .build()
    }

    fn create_render_pass(&self, resources: &Resources<'_>) -> Result<vk::RenderPass> {
        let (pass, images) = (self.pass, self.images());
        let index_of = |key: Option<ImageKey>| {
            let index = images.iter().position(|it| Some(it.0) == key);
            index.map_or(vk::ATTACHMENT_UNUSED, |index| index as u32)
        };
        let reference = |key, layout| {
            vk::AttachmentReference2::builder()
                .attachment(index_of(key))
                .layout(layout)
        };
        // For each subpass: the slots that it writes and resolves, its input, and what it preserves.
        let references = Vec::from_iter(pass.subpasses.iter().enumerate().map(|(index, subpass)| {
            let written: [_; COLOR_SLOTS + 1] =
                std::array::from_fn(|slot| reference(pass.written(index, slot).map(|it| it.image), self.layout(slot)));
            let resolved: [_; COLOR_SLOTS + 1] = std::array::from_fn(|slot| {
                let last = pass
                    .written(index, slot)
                    .filter(|_| pass.writers(slot).next_back() == Some(index));
                reference(last.and_then(|it| it.resolve_to), self.layout(slot))
            });
            let input = pass.slots.get(&0).filter(|_| subpass.has_input);
            let input =
                input.map(|it| reference(Some(it.image), self.input_layout()).aspect_mask(vk::ImageAspectFlags::COLOR));
            let is_preserved = |slot: usize| {
                let users = Vec::from_iter(pass.users(slot));
                !users.contains(&index) && users.first() < Some(&index) && users.last() > Some(&index)
            };
            let preserved = pass.attachments().filter(|(slot, _)| is_preserved(*slot));
            (
                written,
                resolved,
                input,
                Vec::from_iter(preserved.map(|(_, it)| index_of(Some(it.image)))),
            )
        }));
        let mut depth_resolves = Vec::from_iter(references.iter().map(|(_, resolved, ..)| {
            vk::SubpassDescriptionDepthStencilResolve::builder()
                .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
                .stencil_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
                .depth_stencil_resolve_attachment(&resolved[DEPTH_SLOT])
        }));
        let mut subpasses = Vec::new();
        for ((written, resolved, input, preserved), depth_resolve) in references.iter().zip(&mut depth_resolves) {
            let is_used = |it: &vk::AttachmentReference2Builder| it.attachment != vk::ATTACHMENT_UNUSED;
            let mut subpass = vk::SubpassDescription2::builder()
                .view_mask(pass.view_mask)
                .color_attachments(&written[self.color_slots()])
                .input_attachments(input.as_slice())
                .preserve_attachments(preserved);
            if resolved[self.color_slots()].iter().any(is_used) {
                subpass = subpass.resolve_attachments(&resolved[self.color_slots()]);
            }
            if is_used(&written[DEPTH_SLOT]) {
                subpass = subpass.depth_stencil_attachment(&written[DEPTH_SLOT]);
            }
            if is_used(&resolved[DEPTH_SLOT]) {
                subpass = subpass.push_next(depth_resolve);
            }
            subpasses.push(subpass);
        }
        let attachments = Vec::from_iter(
            images
                .iter()
                .map(|&(key, _, attachment)| self.describe(key, attachment)),
        );
        let dependencies = dependencies(subpasses.len() as u32);
        let info = vk::RenderPassCreateInfo2::builder()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: all that the create info points to outlives the call.
        Ok(resources
            .gpu
            .own(unsafe { resources.gpu.create_render_pass2(&info, None) }?))
    }
}

/// Each subpass waits for all that is before it, inside the pass and outside.
fn dependencies(subpasses: u32) -> Vec<vk::SubpassDependency2Builder<'static>> {
    let order = Vec::from_iter(
        [vk::SUBPASS_EXTERNAL]
            .into_iter()
            .chain(0..subpasses)
            .chain([vk::SUBPASS_EXTERNAL]),
    );
    let pairs = (0..order.len()).flat_map(|at| order[at + 1..].iter().map(move |later| (at, *later)));
    let dependency = |(earlier, later)| {
        vk::SubpassDependency2::builder()
            .src_subpass(earlier)
            .dst_subpass(later)
            .src_stage_mask(vk::PipelineStageFlags::ALL_GRAPHICS)
            .dst_stage_mask(vk::PipelineStageFlags::ALL_GRAPHICS)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
    };
    let pairs = pairs.map(|(at, later)| (order[at], later));
    pairs
        .filter(|(earlier, later)| earlier != later)
        .map(dependency)
        .collect()
}

pub fn load_op(load: Load) -> vk::AttachmentLoadOp {
    match load {
        Load::Keep => vk::AttachmentLoadOp::LOAD,
        Load::Clear(_) => vk::AttachmentLoadOp::CLEAR,
        Load::DontCare => vk::AttachmentLoadOp::DONT_CARE,
    }
}

pub fn store_op(is_discarded: bool) -> vk::AttachmentStoreOp {
    match is_discarded {
        true => vk::AttachmentStoreOp::DONT_CARE,
        false => vk::AttachmentStoreOp::STORE,
    }
}
