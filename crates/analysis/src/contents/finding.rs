//! Finds the slice that a query's arguments name.

use vkreel_codec::ids::{AnyId, EventId, ImageId, ObjectId};
use vulkanalia::vk;

use super::slice::{Aspect, Slice, TexturePart, described_image, size_through_view, slice_size};
use crate::model::{ActionFlag, Event, FrameModel, Subpass, Work};
use crate::values::ResourceRef;
use crate::{Inspector, QueryError, Result};

/// Passes a view that a subpass has.
pub(crate) fn check_view(subpass: Option<&Subpass>, view: u32) -> Result<u32> {
    let mask = subpass.map_or(0, |subpass| subpass.view_mask);
    let views = Vec::from_iter((0..u32::BITS).filter(|it| mask >> it & 1 != 0));
    match &views[..] {
        _ if views.contains(&view) => Ok(view),
        [] => Err(QueryError::bad_argument("view", view, "this is no multiview pass")),
        _ => Err(QueryError::bad_argument(
            "view",
            view,
            format!("the pass has the views {views:?}"),
        )),
    }
}

/// The layer of an image that a view of its latest pass is, or by default the first that the event draws to.
fn layer_of_view(model: &FrameModel, event: &Event, image: ImageId, view: Option<u32>) -> Result<Option<u32>> {
    let mut subpasses = model
        .recent_subpasses(event)
        .take(if view.is_some() { usize::MAX } else { 1 });
    let drawn = subpasses.find_map(|subpass| {
        let mut attached = subpass
            .targets()
            .chain(&subpass.resolves)
            .chain(&subpass.depth_stencil_resolve);
        Some((subpass, attached.find(|it| it.resource_id == image)?))
    });
    let first_view = drawn
        .map(|it| it.0.view_mask)
        .filter(|mask| *mask != 0)
        .map(u32::trailing_zeros);
    let view = view
        .map(|view| check_view(drawn.map(|it| it.0), view))
        .transpose()?
        .or(first_view);
    Ok(drawn.zip(view).map(|((_, target), view)| target.layer + view))
}

/// The view of the default target or, in a frame that draws nothing, the last image that was written or presented.
fn default_picture(model: &FrameModel, event: &Event) -> Result<ObjectId> {
    let transferred = model
        .actions_until(event)
        .iter()
        .rev()
        .filter_map(|action| match action.work {
            Work::Transfer { source, .. } if action.flags.has(ActionFlag::Present) => Some(source),
            Work::Transfer { destination, .. } => Some(destination),
            _ => None,
        });
    let mut images = transferred.filter(|id| model.objects().image(*id).is_some());
    model
        .default_target(event)
        .map(|target| target.view_id.into())
        .or_else(|| images.next())
        .ok_or_else(|| {
            let first = model.draws().find(|draw| model.default_target(&draw.event).is_some());
            let first = first
                .map(|draw| format!(", or an event from {} on", draw.event.id))
                .unwrap_or_default();
            QueryError::Usage(format!(
                "nothing has been drawn by event {}, so it has no target: give a resource_id{first}",
                event.id
            ))
        })
}

impl Inspector {
    /// The first mip level and layer of a view or an image, after an event.
    pub(crate) fn first_slice(&self, event: &Event, id: impl AnyId) -> Result<Slice> {
        self.find_slice(
            Some(event.id),
            Some(&ResourceRef::from(id.into())),
            &TexturePart::default(),
        )
    }

    /// What a query's arguments name. It needs no GPU.
    pub fn find_slice(
        &self,
        event_id: Option<EventId>,
        resource: Option<&ResourceRef>,
        part: &TexturePart,
    ) -> Result<Slice> {
        let model = self.model()?;
        let event = *self.event(event_id)?;
        let objects = model.objects();
        let given_view = resource.and_then(|given| objects.find_view(given));
        let named = match resource {
            Some(given) => {
                let image = objects.find_typed::<vk::Image>(given)?;
                let drawn_to = model
                    .subpass_at(&event)
                    .and_then(|it| it.targets().find(|target| target.resource_id == image));
                given_view
                    .or(drawn_to.map(|target| target.view_id.into()))
                    .unwrap_or(image.into())
            }
            None => {
                // Depth and stencil are those of the pass, not of its colour target.
                let wants_depth = matches!(part.aspect, Some(Aspect::Depth | Aspect::Stencil));
                let depth = model
                    .recent_subpasses(&event)
                    .filter(|_| wants_depth)
                    .find_map(|it| it.depth_or_stencil());
                depth.map_or_else(|| default_picture(model, &event), |target| Ok(target.view_id.into()))?
            }
        };
        let id = objects.viewed(named).cast();
        let range = objects.image_view(named).map(|view| view.range).unwrap_or_default();
        let image = described_image(objects, id)?;
        let aspects: Vec<_> = Aspect::ALL
            .into_iter()
            .filter(|it| image.layouts.aspects().contains(&it.flags()))
            .collect();
        let of_view = aspects
            .iter()
            .find(|it| given_view.is_some() && it.flags() == range.aspect_mask);
        let aspect = part
            .aspect
            .or(of_view.or(aspects.first()).copied())
            .unwrap_or(Aspect::Color);
        if !aspects.contains(&aspect) {
            let names: Vec<_> = aspects.into_iter().map(Aspect::name).collect();
            let valid = format!("'{}' has {}", objects.name(id), names.join(", "));
            return Err(QueryError::bad_argument("aspect", aspect.name(), valid));
        }
        let mip = QueryError::check_index("mip", part.mip.unwrap_or(range.base_mip_level), image.mips.into())?;
        if part.layer.is_some() && part.view.is_some() {
            return Err(QueryError::Usage("give a layer or a view, not both".to_owned()));
        }
        let is_attached = given_view.is_none_or(|id| {
            model
                .subpass_at(&event)
                .is_some_and(|it| it.targets().any(|it| id == it.view_id))
        });
        let of_pass = layer_of_view(model, &event, id, part.view)?.filter(|_| is_attached || part.view.is_some());
        let layer = part.layer.or(of_pass).unwrap_or(range.base_array_layer);
        let layer = QueryError::check_index("layer", layer, Slice::layer_count(image, mip).into())?;
        let sample = part
            .sample
            .map(|sample| QueryError::check_index("sample", sample, image.samples.into()))
            .transpose()?;
        // An image that is named is read as it is stored.
        let through = objects
            .image_view(named)
            .filter(|_| aspect == Aspect::Color && (resource.is_none() || given_view.is_some()));
        let format = through.map_or(image.format, |view| view.format);
        let size = slice_size(image, mip, aspect.flags());
        Ok(Slice {
            event,
            sub_draw: part.sub_draw,
            image: id,
            format,
            swizzle: through.map(|view| view.components).unwrap_or_default(),
            stored_format: image.format,
            aspect,
            mip,
            layer,
            sample,
            size: if format == image.format {
                size
            } else {
                size_through_view(size, image.format, format)
            },
        })
    }
}
