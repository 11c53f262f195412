//! Look-ups in a frame's model that several queries make.

use vkreel_codec::ids::AnyId;
use vkreel_schema::format_info;
use vkreel_shader::{Resource, Stage};
use vulkanalia::vk;

use crate::Result;
use crate::model::{Action, ActionFlag, ActionFlags, BindPoint, Blend, BoundDescriptor, DrawArguments, Event};
use crate::model::{EventState, FixedState, RenderTarget, Subpass, Usage, UsageScanner, Work};

/// Part of a name, in any letter case. Without any text it matches all.
pub struct NameFilter(String);

impl NameFilter {
    pub fn new(text: &Option<String>) -> Self {
        Self(text.as_deref().unwrap_or_default().to_lowercase())
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_empty() || name.to_lowercase().contains(&self.0)
    }

    /// An action's name is made only if there is a text to look for.
    pub fn matches_action(&self, action: &Action) -> bool {
        self.0.is_empty() || self.matches(&action.name())
    }
}

/// Whether an action gives the GPU something to do, as a label or the boundary of a pass does not.
pub fn does_work(action: &Action) -> bool {
    use ActionFlag::{BuildAccStruct, Clear, Copy, Dispatch, DispatchRay, Drawcall, Resolve};
    let work = [Drawcall, Dispatch, DispatchRay, Clear, Copy, Resolve, BuildAccStruct];
    action.flags.has_any(ActionFlags::of(&work))
}

/// `None` unless it is one draw whose arguments are in the call.
pub fn direct_draw(action: &Action) -> Option<DrawArguments> {
    match action.work {
        Work::Draw(draw) => Some(draw),
        _ => None,
    }
}

/// Whether it is an indirect draw or a multi-draw that may have several draws.
pub fn has_sub_draws(action: &Action) -> bool {
    match &action.work {
        _ if action.event.is_generated() => action.is_draw(),
        Work::Indirect(source) => source.max_count > 1 && !action.flags.has(ActionFlag::Auto),
        work => matches!(work, Work::MultiDraw(_)),
    }
}

/// Over all instances.
pub fn vertex_count(draw: DrawArguments) -> u64 {
    u64::from(draw.num_indices) * u64::from(draw.num_instances)
}

/// Each colour target of a subpass that a draw has a blend state for, with that state.
pub fn color_blends<'a, 'b>(
    subpass: Option<&'a Subpass>,
    fixed: &'b FixedState,
) -> impl Iterator<Item = (&'a RenderTarget, &'b Blend)> {
    let colors = subpass.into_iter().flat_map(|subpass| &subpass.colors);
    colors.filter_map(|target| Some((target, fixed.color_blend.blends.get(target.slot as usize)?)))
}

/// What is bound to a shader's resource, or to the first element of it that holds something.
pub fn first_descriptor(state: &EventState, stage: Stage, it: &Resource) -> Option<BoundDescriptor> {
    state.descriptors(BindPoint::of(stage), it.set, it.binding).next()
}

/// The ways in which an event uses one resource.
pub fn usages_of(
    scanner: &mut UsageScanner,
    event: &Event,
    resource: impl AnyId,
) -> Result<Vec<(Usage, Option<Stage>)>> {
    let mut usages = Vec::new();
    scanner.scan(event, &mut |usage, stage, ids| {
        if ids.binary_search(&resource.into()).is_ok() && !usages.contains(&(usage, stage)) {
            usages.push((usage, stage));
        }
    })?;
    Ok(usages)
}

/// A fraction, in some compressed formats.
pub fn texel_bytes(format: vk::Format) -> f64 {
    format_info(format).map_or(4.0, |info| {
        f64::from(info.block_size) / f64::from(info.block_extent.iter().product::<u32>())
    })
}
