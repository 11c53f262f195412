//! Changes a draw so that its fragment shader logs, or stands in for itself, at a site.

use std::sync::Arc;

use vkreel_editing::{Rewrites, RunStep, Setup};
use vkreel_shader::{Detail, Instrumented, Invocation, LogBuffer, Selection, Stage, StandIn};
use vulkanalia::vk;

use super::counterparts::primitive_of;
use super::site::Site;
use crate::Result;
use crate::explain::interface::free_location;
use crate::lookups::{direct_draw, has_sub_draws};
use crate::model::Rectangle;

/// Every device has this many locations between its stages.
const LOCATIONS: u32 = 16;

/// How the order of a draw's fragments at a pixel is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// They have the numbers of their draws, instances and primitives.
    Identities,
    /// An interlock numbers them.
    Interlock,
    /// The driver shades them in order.
    Log,
    /// The order of the log is likely, and no more.
    Unknown,
}

impl Order {
    pub fn sort(self, invocations: &mut [Invocation]) {
        match self {
            Self::Identities => invocations.sort_by_key(|it| primitive_of(&it.identity)),
            Self::Interlock => invocations.sort_by_key(|it| it.number),
            Self::Log | Self::Unknown => {}
        }
    }
}

/// The fragments of one draw that belong to a site, as its shaders can tell them.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct Choice {
    pub selection: Selection,
    /// It holds the pixel. Where it holds no other, the selection names none, so that one shader serves every pixel.
    pub scissor: Rectangle,
    pub(super) order: Order,
    has_sub_draws: bool,
}

/// Picks a layer of a pass, or one of its views. `None` if the draw cannot reach it.
pub(in crate::explain) fn layer_selection(step: &RunStep, setup: &Setup, layer: u32) -> Option<Selection> {
    let subpass = step.model().subpass_at(&step.event)?;
    let mut selection = Selection {
        lacks_geometry_shaders: step.features().geometry_shader == vk::FALSE,
        ..Selection::default()
    };
    if subpass.view_mask != 0 {
        selection.view = Some(layer);
        return (subpass.view_mask.unbounded_shr(layer) & 1 != 0).then_some(selection);
    }
    if setup.gives_primitives("Layer") && subpass.targets().all(|target| target.layer_count > 1) {
        selection.layer = Some(layer);
    }
    (layer == 0 || selection.layer.is_some()).then_some(selection)
}

/// A location at which every stage can pass the instance and the draw on.
fn origin_location(setup: &Setup) -> Result<Option<u32>> {
    let mut taken = Vec::new();
    for shader in &setup.shaders {
        let reflection = shader.reflection()?;
        taken.extend(reflection.inputs.iter().filter(|_| shader.stage != Stage::Vertex));
        if shader.stage == Stage::Fragment {
            continue;
        }
        taken.extend(&reflection.outputs);
        // Any vertex shader can, which spares most draws the parsing.
        if shader.stage == Stage::Vertex {
            continue;
        }
        let locations = reflection.outputs.iter().map(|it| it.data_type.location_count());
        let module = shader.module()?;
        let entry = module.entry_point(&shader.entry_point, shader.stage)?;
        if !entry.can_pass_origin(locations.fold(1, u64::saturating_add)) {
            return Ok(None);
        }
    }
    Ok(free_location(&taken, LOCATIONS))
}

impl Choice {
    /// `None` if the draw cannot reach the site's layer.
    pub fn new(step: &RunStep, setup: &Setup, site: &Site) -> Result<Option<Self>> {
        let Some(mut selection) = layer_selection(step, setup, site.layer) else {
            return Ok(None);
        };
        let action = step.model().action_at(&step.event);
        let has_instances = action.and_then(direct_draw).is_none_or(|draw| draw.num_instances > 1);
        let has_sub_draws = action.is_some_and(has_sub_draws);
        selection.lacks_draw_index = has_sub_draws && !step.probe_features().draw_parameters;
        let last = setup.last_geometry_shader();
        let vertex = last.filter(|shader| shader.stage == Stage::Vertex);
        if has_instances {
            selection.origin_location = origin_location(setup)?;
        }
        let must_give_id = last.is_some_and(|shader| matches!(shader.stage, Stage::Geometry | Stage::Mesh));
        selection.log_primitive =
            !selection.lacks_geometry_shaders && (!must_give_id || setup.gives_primitives("PrimitiveId"));
        selection.log_viewport = setup.fixed.scissors.len() > 1 && setup.gives_primitives("ViewportIndex");
        selection.log_hashes = true;
        selection.sample = site.sample;
        let mut scissor = Rectangle::of_pixel(site.pixel);
        // Lavapipe 22 moves a scissor by half a pixel where there are several samples.
        if let Some(subpass) = step
            .model()
            .subpass_at(&step.event)
            .filter(|_| setup.fixed.multisample.samples > 1)
        {
            (scissor, selection.pixel) = (subpass.render_area.around(site.pixel), Some(site.pixel));
        }
        let has_origins = !selection.lacks_draw_index && (!has_instances || selection.origin_location.is_some());
        let order = if vertex.is_some() && selection.log_primitive && has_origins {
            Order::Identities
        } else if step.shades_in_order() {
            Order::Log
        } else if step.probe_features().pixel_interlock {
            Order::Interlock
        } else {
            Order::Unknown
        };
        selection.is_ordered = order == Order::Interlock;
        Ok(Some(Self {
            selection,
            scissor,
            order,
            has_sub_draws: has_sub_draws && !selection.lacks_draw_index,
        }))
    }
}

/// Keeps its rewrites, which many draws share.
#[derive(Default)]
pub(in crate::explain) struct PixelLogger {
    origins: Rewrites<(u32, bool)>,
    loggers: Rewrites<String, Instrumented>,
    stand_ins: Rewrites<String, StandIn>,
}

impl PixelLogger {
    /// Lets the stages pass the instance and the draw on, if the choice needs those.
    pub fn with_origins(&mut self, mut setup: Setup, choice: &Choice) -> Result<Setup> {
        let Some(location) = choice.selection.origin_location else {
            return Ok(setup);
        };
        for shader in setup.shaders.iter_mut().filter(|it| it.stage != Stage::Fragment) {
            (*shader, _) = self.origins.get(shader, (location, choice.has_sub_draws), |entry| {
                Ok((entry.with_origin(location, choice.has_sub_draws), ()))
            })?;
        }
        Ok(setup)
    }

    pub fn logging(
        &mut self,
        setup: Setup,
        choice: &Choice,
        detail: Detail,
        buffer: LogBuffer,
    ) -> Result<(Setup, Arc<Instrumented>)> {
        let key = format!("{:?} {detail:?} {buffer:?}", choice.selection);
        let (logger, layout) = self.loggers.get(&setup.fragment_shader()?, key, |entry| {
            let instrumented = entry.instrument(&choice.selection, detail, buffer)?;
            Ok((instrumented.words.clone(), instrumented))
        })?;
        Ok((self.with_origins(setup, choice)?.with_shader(logger), layout))
    }

    /// `address` is that of the stand-in's table.
    pub(super) fn standing_in(&mut self, setup: Setup, choice: &Choice, address: u64) -> Result<(Setup, Arc<StandIn>)> {
        let key = format!("{:?} {address}", choice.selection);
        let (shader, stand_in) = self.stand_ins.get(&setup.fragment_shader()?, key, |entry| {
            let stand_in = entry.stand_in(&choice.selection, address)?;
            Ok((stand_in.words.clone(), stand_in))
        })?;
        Ok((self.with_origins(setup, choice)?.with_shader(shader), stand_in))
    }
}

/// The same setup without clipping by depth, as far as the GPU can switch that off.
pub(in crate::explain) fn without_depth_clipping(step: &RunStep, setup: Setup) -> Setup {
    match step.features().depth_clamp {
        vk::FALSE => setup,
        _ => setup.without_depth_clip(),
    }
}
