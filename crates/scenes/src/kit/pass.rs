//! Passes of dynamic rendering.

use super::commands::command;
use super::vulkan::*;
use super::{Commands, Image};

#[derive(Clone, Copy)]
struct Attachment<'a> {
    image: &'a Image,
    layout: Layout,
    /// With none, the attachment is loaded.
    clear: Option<vk::ClearValue>,
    resolve: Option<&'a Image>,
    store_op: vk::AttachmentStoreOp,
}

impl<'a> Attachment<'a> {
    fn new(image: &'a Image, layout: Layout, clear: Option<vk::ClearValue>) -> Self {
        Self {
            image,
            layout,
            clear,
            resolve: None,
            store_op: vk::AttachmentStoreOp::STORE,
        }
    }

    fn info(&self) -> vk::RenderingAttachmentInfo {
        let mut info = vk::RenderingAttachmentInfo::builder()
            .image_view(self.image.view)
            .image_layout(self.layout);
        info = info.store_op(self.store_op);
        if let Some(value) = self.clear {
            info = info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value);
        }
        if let Some(target) = self.resolve {
            info = info.resolve_mode(vk::ResolveModeFlags::AVERAGE);
            info = info.resolve_image_view(target.view).resolve_image_layout(self.layout);
        }
        info.build()
    }
}

/// The attachments of a pass. Each is cleared where it is given a value, loaded where not, and stored.
#[derive(Clone, Default)]
pub struct Pass<'a> {
    colors: Vec<Attachment<'a>>,
    depth: Option<Attachment<'a>>,
    stencil: Option<Attachment<'a>>,
    flags: vk::RenderingFlags,
    view_mask: u32,
}

impl<'a> Pass<'a> {
    /// Adds a colour attachment in the next slot.
    pub fn color(mut self, image: &'a Image, clear: Option<[f32; 4]>) -> Self {
        let clear = clear.map(|float32| vk::ClearValue {
            color: vk::ClearColorValue { float32 },
        });
        self.colors
            .push(Attachment::new(image, Layout::COLOR_ATTACHMENT_OPTIMAL, clear));
        self
    }

    /// Resolves the colour attachment that was added last.
    pub fn resolve(mut self, target: &'a Image) -> Self {
        if let Some(attachment) = self.colors.last_mut() {
            attachment.resolve = Some(target);
        }
        self
    }

    /// Sets the depth attachment.
    pub fn depth(mut self, image: &'a Image, clear: Option<f32>) -> Self {
        self.depth = Some(depth_stencil(
            image,
            clear.map(|depth| vk::ClearDepthStencilValue { depth, stencil: 0 }),
        ));
        self
    }

    /// Sets the stencil attachment.
    pub fn stencil(mut self, image: &'a Image, clear: Option<u32>) -> Self {
        let clear = clear.map(|stencil| vk::ClearDepthStencilValue { depth: 0.0, stencil });
        self.stencil = Some(depth_stencil(image, clear));
        self
    }

    /// Does not store depth and stencil.
    pub fn transient_depth(mut self) -> Self {
        self.depth
            .iter_mut()
            .chain(&mut self.stencil)
            .for_each(|it| it.store_op = vk::AttachmentStoreOp::DONT_CARE);
        self
    }

    /// Sets the rendering flags. A pass whose contents are secondary command buffers gets no viewport.
    pub fn flags(mut self, flags: vk::RenderingFlags) -> Self {
        self.flags = flags;
        self
    }

    /// Makes it a multiview pass, with a bit for each layer that is drawn to.
    pub fn view_mask(mut self, view_mask: u32) -> Self {
        self.view_mask = view_mask;
        self
    }

    fn attachments(&self) -> impl Iterator<Item = &Attachment<'a>> {
        self.colors.iter().chain(&self.depth).chain(&self.stencil)
    }

    fn area(&self) -> vk::Rect2D {
        self.attachments()
            .next()
            .map(|attachment| attachment.image.area())
            .unwrap_or_default()
    }
}

fn depth_stencil(image: &Image, clear: Option<vk::ClearDepthStencilValue>) -> Attachment<'_> {
    let clear = clear.map(|depth_stencil| vk::ClearValue { depth_stencil });
    Attachment::new(image, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, clear)
}

impl Commands<'_> {
    /// Moves the attachments to their layouts and records `body` in the pass, with a viewport over all of it.
    pub fn render(&self, pass: &Pass<'_>, body: impl FnOnce()) {
        for attachment in pass.attachments() {
            for image in [Some(attachment.image), attachment.resolve].into_iter().flatten() {
                self.transition(image, attachment.layout);
            }
        }
        self.render_in_place(pass, body);
    }

    /// As [`Commands::render`], with no barrier: the attachments are in their layouts already.
    pub fn render_in_place(&self, pass: &Pass<'_>, body: impl FnOnce()) {
        let colors: Vec<_> = pass.colors.iter().map(Attachment::info).collect();
        let [depth, stencil] = [pass.depth, pass.stencil].map(|attachment| attachment.as_ref().map(Attachment::info));
        let mut info = vk::RenderingInfo::builder()
            .flags(pass.flags)
            .render_area(pass.area())
            .layer_count(1)
            .view_mask(pass.view_mask)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        if let Some(stencil) = &stencil {
            info = info.stencil_attachment(stencil);
        }
        command!(self => cmd_begin_rendering(&info));
        if !pass
            .flags
            .contains(vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS)
        {
            self.viewport(pass.area());
        }
        body();
        command!(self => cmd_end_rendering());
    }

    /// Sets the viewport and the scissor.
    pub fn viewport(&self, area: vk::Rect2D) {
        let viewport = vk::Viewport::builder()
            .x(area.offset.x as f32)
            .y(area.offset.y as f32)
            .width(area.extent.width as f32)
            .height(area.extent.height as f32)
            .max_depth(1.0);
        command!(self => cmd_set_viewport(0, &[viewport]));
        command!(self => cmd_set_scissor(0, &[area]));
    }
}
