//! Changes render passes so that a run can stop inside one, or leave one and come back.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{ImageViewId, RenderPassId};
use vkreel_codec::{Arena, Call, array_mut, chain, target_mut};
use vkreel_commands::{Attachment, RenderPass, Subpass, SubpassDescription};
use vkreel_replay::{OwnedObject, Replayer, Result, required, visit_structs};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, AttachmentLoadOp as Load, Handle};

/// An attachment of the open pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attached {
    pub view: ImageViewId,
    /// The layout that it has inside [`Recorder::outside_pass`](crate::Recorder::outside_pass), and must be left in.
    pub layout: vk::ImageLayout,
}

/// The pass that commands are being recorded into.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpenPass {
    /// `None` for dynamic rendering.
    pub render_pass: Option<RenderPassId>,
    pub subpass: u32,
    /// Of this subpass.
    pub colors: Vec<Option<Attached>>,
    pub depth: Option<Attached>,
    pub stencil: Option<Attached>,
}

impl From<Subpass> for OpenPass {
    fn from(subpass: Subpass) -> Self {
        let attached = |it: &Attachment| Attached {
            view: it.view,
            layout: it.final_layout,
        };
        let color = |slot| subpass.colors.iter().find(|color| color.slot == slot).map(attached);
        Self {
            render_pass: subpass.render_pass(),
            subpass: subpass.index,
            colors: (0..subpass.color_slots).map(color).collect(),
            depth: subpass.depth.as_ref().map(attached),
            stencil: subpass.stencil.as_ref().map(attached),
        }
    }
}

/// How one instance of a pass differs from the program's.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    /// It carries on with what an earlier instance has left.
    pub resumes: bool,
    /// The run stops in this subpass, so later clears and resolves must not happen.
    pub stops_in: Option<u32>,
    /// The first subpass whose resolves happen, and the first after it whose do not, where that is not all of them.
    pub resolves: Option<[u32; 2]>,
}

/// What an instance of a render pass is begun with, in place of the program's.
#[derive(Clone, Copy, Default)]
pub(super) struct Substitutes {
    pub render_pass: Option<vk::RenderPass>,
    pub framebuffer: Option<vk::Framebuffer>,
}

/// Whether a resolve that comes too early, or a second time, could change what a render pass computes.
pub(super) fn has_delicate_resolves(pass: &RenderPass) -> bool {
    match &pass.subpasses[..] {
        [only] => only.resolved().any(|resolved| only.rendered().any(|it| it == resolved)),
        several => several.iter().any(|it| it.resolved().next().is_some()),
    }
}

/// Runs `$body` with the create info of either version.
macro_rules! with_create_info {
    ($call:expr, $info:ident => $body:expr) => {
        if $call.command() == Command::CreateRenderPass {
            let $info = required(target_mut(&mut $call.args_mut::<args::CreateRenderPass>().create_info))?;
            $body
        } else {
            let $info = required(target_mut(&mut $call.args_mut::<args::CreateRenderPass2>().create_info))?;
            $body
        }
    };
}

/// # Safety
/// The info is decoded.
unsafe fn each_rendered(info: &mut vk::RenderingInfo, change: impl FnMut(&mut vk::RenderingAttachmentInfo)) {
    let lists = [
        &mut info.color_attachments,
        &mut info.depth_attachment,
        &mut info.stencil_attachment,
    ];
    // SAFETY: The caller vouches for it.
    lists
        .into_iter()
        .flat_map(|list| unsafe { array_mut(list) })
        .for_each(change);
}

/// Changes a command that begins a pass or a subpass, so that commands follow it in the same command buffer.
pub(super) fn fit_begin(call: Call, cut: Cut, substitutes: Substitutes) -> Result<()> {
    const INLINE: vk::SubpassContents = vk::SubpassContents::INLINE;
    // SAFETY: The command is decoded, and is changed only as its own type.
    unsafe {
        match call.command() {
            Command::CmdBeginRenderPass => call.args_mut::<args::CmdBeginRenderPass>().contents = INLINE,
            Command::CmdNextSubpass => call.args_mut::<args::CmdNextSubpass>().contents = INLINE,
            Command::CmdBeginRenderPass2 => {
                required(target_mut(
                    &mut call.args_mut::<args::CmdBeginRenderPass2>().subpass_begin_info,
                ))?
                .contents = INLINE
            }
            Command::CmdNextSubpass2 => {
                required(target_mut(
                    &mut call.args_mut::<args::CmdNextSubpass2>().subpass_begin_info,
                ))?
                .contents = INLINE
            }
            Command::CmdBeginRendering => {
                use vk::RenderingFlags as Flags;
                let info = required(target_mut(
                    &mut call.args_mut::<args::CmdBeginRendering>().rendering_info,
                ))?;
                info.flags -=
                    Flags::CONTENTS_SECONDARY_COMMAND_BUFFERS | Flags::CONTENTS_INLINE_KHR | Flags::SUSPENDING;
                each_rendered(info, |attachment| {
                    if cut.resumes {
                        attachment.load_op = Load::LOAD;
                    }
                    // Without a view, it is the resolve of samples that only the pass has.
                    if cut.stops_in.is_some() && !attachment.resolve_image_view.is_null() {
                        attachment.resolve_mode = vk::ResolveModeFlags::empty();
                    }
                });
            }
            _ => {}
        }
        if let Some(render_pass) = substitutes.render_pass {
            visit_structs(call, |info: &mut vk::RenderPassBeginInfo| {
                info.render_pass = render_pass;
                if let Some(framebuffer) = substitutes.framebuffer {
                    info.framebuffer = framebuffer;
                    chain::remove(&mut info.next, |it| {
                        it == vk::StructureType::RENDER_PASS_ATTACHMENT_BEGIN_INFO
                    });
                }
            });
        }
    }
    Ok(())
}

/// Render passes that are compatible with the program's, by its id and their cut.
#[derive(Default)]
pub(super) struct PassVariants(FxHashMap<(RenderPassId, Cut), (OwnedObject, Vec<vk::Format>)>);

impl PassVariants {
    /// Also gives the formats of the attachments that it has more than the program's, for resolves that do not count.
    pub fn get(
        &mut self,
        replayer: &mut Replayer,
        pass: RenderPassId,
        cut: Cut,
    ) -> Result<(vk::RenderPass, &[vk::Format])> {
        if let std::collections::hash_map::Entry::Vacant(place) = self.0.entry((pass, cut)) {
            let described = required(replayer.state().render_pass(pass))?.clone();
            let mut formats = Vec::new();
            // SAFETY: Only operations, layouts and where resolves go change, which any pass allows.
            let variant = unsafe {
                replayer.make_variant(pass.into(), |call, arena| {
                    apply_cut(call, &described, cut)?;
                    formats = divert_resolves(call, arena, cut)?;
                    Ok(())
                })?
            };
            place.insert((variant, formats));
        }
        let (variant, formats) = &self.0[&(pass, cut)];
        Ok((variant.handle(), formats))
    }
}

/// Gives the formats of the attachments that it adds. A pass with one subpass stays compatible without its resolves.
fn divert_resolves(call: Call, arena: &Arena, cut: Cut) -> Result<Vec<vk::Format>> {
    let Some([first, end]) = cut.resolves else {
        return Ok(Vec::new());
    };
    let mut formats = Vec::new();
    // SAFETY: The call is decoded, and its new attachments lie in the arena.
    unsafe {
        let mut depth_resolves = Vec::new();
        if call.command() == Command::CreateRenderPass2 {
            let info = required(target_mut(&mut call.args_mut::<args::CreateRenderPass2>().create_info))?;
            let subpasses = array_mut(&mut info.subpasses).iter();
            depth_resolves
                .extend(subpasses.map(|it| chain::find_mut::<vk::SubpassDescriptionDepthStencilResolve>(it.next)));
        }
        let mut depth_resolves = depth_resolves.into_iter();
        with_create_info!(call, info => {
            let mut attachments = array_mut(&mut info.attachments).to_vec();
            let is_alone = info.subpass_count == 1;
            for (index, subpass) in (0..).zip(array_mut(&mut info.subpasses)) {
                let mut depth = depth_resolves.next().flatten();
                if (first..end).contains(&index) {
                    continue;
                } else if is_alone {
                    subpass.resolve_attachments = std::ptr::null();
                    depth.iter_mut().for_each(|it| it.depth_stencil_resolve_attachment = std::ptr::null());
                }
                let colors = array_mut(&mut subpass.resolve_attachments).iter_mut().map(|it| &mut it.attachment);
                let depth = depth.and_then(|it| target_mut(&mut it.depth_stencil_resolve_attachment));
                for number in colors.chain(depth.map(|it| &mut it.attachment)) {
                    let Some(own) = attachments.get(*number as usize).copied() else { continue };
                    *number = attachments.len() as u32;
                    formats.push(own.format);
                    let spare = attachments.push_mut(Default::default());
                    (spare.format, spare.samples, spare.final_layout) = (own.format, own.samples, vk::ImageLayout::GENERAL);
                    (spare.flags, spare.load_op, spare.stencil_load_op) = (own.flags, Load::DONT_CARE, Load::DONT_CARE);
                }
            }
            (info.attachments, info.attachment_count) = (arena.slice(&attachments).as_ptr(), attachments.len() as u32);
        });
    }
    Ok(formats)
}

fn apply_cut(call: Call, pass: &RenderPass, cut: Cut) -> Result<()> {
    let reached = pass
        .subpasses
        .iter()
        .take(cut.stops_in.map_or(usize::MAX, |subpass| subpass as usize + 1));
    let begun = Vec::from_iter(reached.flat_map(SubpassDescription::rendered));
    // SAFETY: The call is decoded.
    unsafe {
        with_create_info!(call, info => {
            for (index, attachment) in array_mut(&mut info.attachments).iter_mut().enumerate() {
                if cut.resumes {
                    attachment.initial_layout = attachment.final_layout;
                }
                if cut.resumes || !begun.contains(&index) {
                    let is_empty = attachment.initial_layout == vk::ImageLayout::UNDEFINED;
                    attachment.load_op = if is_empty { Load::DONT_CARE } else { Load::LOAD };
                    attachment.stencil_load_op = attachment.load_op;
                }
            }
        });
        if call.command() == Command::CreateRenderPass2 {
            let info = required(target_mut(&mut call.args_mut::<args::CreateRenderPass2>().create_info))?;
            for attachment in array_mut(&mut info.attachments).iter().filter(|_| cut.resumes) {
                if let Some(stencil) = chain::find_mut::<vk::AttachmentDescriptionStencilLayout>(attachment.next) {
                    stencil.stencil_initial_layout = stencil.stencil_final_layout;
                }
            }
        }
    }
    Ok(())
}
