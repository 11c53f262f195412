//! The boundaries of subpasses, and the clears inside them.

use vulkanalia::vk::{self, AttachmentLoadOp as Load, ImageAspectFlags as Aspect};

use crate::access::AccessKind::{self, AttachmentResolveRead, AttachmentResolveWrite, ColorClear, ColorLoad};
use crate::access::AccessKind::{DepthStencilClear, DepthStencilLoad, Discard, LayoutDiscard};
use crate::access::Source;
use crate::class::Class;
use crate::description::Describer;
use crate::parts::{Part, Texels};
use crate::subpass::{Attachment, Subpass};

rules! {
    out;
    CmdBeginRenderPass2 | CmdBeginRendering (_): Class::BeginPass => begin(out)?,
    CmdNextSubpass2(_): Class::NextSubpass => {
        end(out)?;
        begin(out)?;
    },
    CmdEndRenderPass2 | CmdEndRendering2KHR (_): Class::EndPass => end(out)?,
    CmdClearAttachments(it): Class::ClearAttachments => for cleared in it.list(|it| &it.attachments).iter() {
        clear(out, cleared, &it.list(|it| &it.rects))?;
    },
    // The draws after it write the resolve attachments, which nothing here follows.
    CmdBeginCustomResolveEXT(_): Class::Unknown => out.add_unknown(),
}

fn add_all(out: &mut Describer, kind: AccessKind, boxes: Vec<Texels>) {
    for texels in boxes {
        out.add(kind, Part::Texels(texels));
    }
}

/// How the attachment is loaded, and how it is cleared.
fn kinds_of(attachment: &Attachment) -> (AccessKind, AccessKind) {
    match attachment.aspect {
        Aspect::COLOR => (ColorLoad, ColorClear),
        _ => (DepthStencilLoad, DepthStencilClear),
    }
}

/// The attachments that it draws to or reads, each once.
fn rendered(subpass: &Subpass) -> impl Iterator<Item = &Attachment> {
    let is_target = |input: &Attachment| {
        subpass
            .targets()
            .any(|it| (it.view, it.aspect) == (input.view, input.aspect))
    };
    subpass
        .targets()
        .chain(subpass.inputs.iter().filter(move |input| !is_target(input)))
}

fn begin(out: &mut Describer) -> Option<()> {
    let subpass = Subpass::begun_by(out.call, out.subpass, out.objects, out.arena)?;
    for attachment in rendered(&subpass)
        .chain(&subpass.resolves)
        .filter(|it| it.starts_undefined)
    {
        let view = out.objects.image_view_info(attachment.view)?;
        let range = vk::ImageSubresourceRange {
            aspect_mask: attachment.aspect,
            ..view.range
        };
        let mut whole = Texels::of_range(view.image, out.objects.image_info(view.image), &range);
        whole.corners[0][2] = range.base_array_layer.into();
        whole.corners[1][2] = whole.corners[0][2] + i64::from(range.layer_count);
        // The operations of the subpass say what becomes of the texels that it renders.
        if subpass.texels(attachment) != std::slice::from_ref(&whole) {
            out.add(LayoutDiscard, Part::Texels(whole));
        }
    }
    for attachment in rendered(&subpass) {
        let (load, clear) = kinds_of(attachment);
        match attachment.load_op {
            Load::LOAD => add_all(out, load, subpass.texels(attachment)),
            Load::CLEAR => add_all(out, clear, subpass.texels(attachment)),
            Load::DONT_CARE => add_all(out, Discard, subpass.texels(attachment)),
            _ => {}
        }
    }
    (!subpass.has_unknown_view).then_some(())
}

fn end(out: &mut Describer) -> Option<()> {
    let subpass = out.subpass?;
    for resolve in &subpass.resolves {
        let resolved = subpass
            .targets()
            .find(|it| (it.slot, it.aspect) == (resolve.slot, resolve.aspect))?;
        for (source, target) in subpass.texels(resolved).into_iter().zip(subpass.texels(resolve)) {
            out.add(AttachmentResolveRead, Part::Texels(source.clone()));
            out.add(AttachmentResolveWrite, Part::Texels(target))
                .of(Source::Texels(source));
        }
    }
    for attachment in rendered(subpass)
        .chain(&subpass.resolves)
        .filter(|it| it.store_op == vk::AttachmentStoreOp::DONT_CARE)
    {
        add_all(out, Discard, subpass.texels(attachment));
    }
    Some(())
}

fn clear(out: &mut Describer, cleared: &vk::ClearAttachment, rectangles: &[vk::ClearRect]) -> Option<()> {
    let subpass = out.subpass?;
    let is_meant = |it: &&Attachment| {
        cleared.aspect_mask.contains(it.aspect) && (it.aspect != Aspect::COLOR || it.slot == cleared.color_attachment)
    };
    for attachment in subpass.targets().filter(is_meant) {
        for it in rectangles {
            let layers = it.base_array_layer..it.base_array_layer.saturating_add(it.layer_count);
            add_all(
                out,
                kinds_of(attachment).1,
                subpass.texels_within(attachment, it.rect, layers),
            );
        }
    }
    Some(())
}
