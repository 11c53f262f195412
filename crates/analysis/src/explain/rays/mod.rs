//! The rays that one invocation cast, what each hit, and why it missed the rest.

mod answers;
mod casts;
mod causes;
mod judging;
#[cfg(test)]
mod judging_tests;
mod logging;
mod results;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, StructureId};
use vkreel_shader::{RayFlags, Selection, Stage, StructureSource};

use self::answers::Describer;
use self::casts::{Cast, casts};
use self::logging::{Logged, Subject, log_rays};
pub use self::results::*;
use super::debug::FragmentChoice;
use super::vertices::{drawn_vertices, vertex_selection};
use super::{add_notes, workgroup_size};
use crate::contents::TexturePart;
use crate::model::{Action, ActionFlag, BindPoint, Event};
use crate::structures::{Scene, top_levels};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const DEFAULT_RAYS: usize = 256;
const DEFAULT_MISSES: usize = 32;

/// Each ray that a pixel or an invocation cast, what it hit, and why it missed each instance near its path.
///
/// The rays of a ray pipeline and those of ray queries are both given, from whichever shader cast them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExplainRay {
    /// Of the launch id, the global invocation id or the pixel. It is the vertex's place in the draw for a vertex shader,
    /// and the primitive or the patch for a geometry or tessellation shader.
    pub x: u32,
    /// As `x`. It is the instance for a vertex shader, and the invocation for a geometry or tessellation control shader.
    #[serde(default)]
    pub y: u32,
    /// Of the launch id or the global invocation id.
    #[serde(default)]
    pub z: u32,
    /// A ray launch, a dispatch or a draw; by default the selected event, or else the last that can cast rays.
    pub event_id: Option<EventId>,
    /// Which shader of a draw; by default the last that has a ray query.
    pub stage: Option<Stage>,
    /// The fragment's `fragment_index` in `pixel_history`; by default the last fragment that passed, or else the last.
    pub fragment_index: Option<usize>,
    /// The one instance whose misses are wanted, however far from a ray it is.
    pub instance: Option<u32>,
    /// The most rays to give; 256 by default.
    pub limit: Option<usize>,
    /// The most misses to give for each ray; 32 by default.
    pub miss_limit: Option<usize>,
    /// One sample of a multisampled pixel.
    pub sample: Option<u32>,
    /// The layer of a layered attachment.
    pub layer: Option<u32>,
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    pub sub_draw: Option<u32>,
}

/// The stages of an action whose invocations start rays, in the order in which they run.
fn casting_stages(frame: &Inspector, action: &Action) -> Result<Vec<Stage>> {
    if action.flags.has(ActionFlag::DispatchRay) {
        return Ok(vec![Stage::RayGeneration]);
    }
    let mut stages = Vec::new();
    for shader in frame.setup(&action.event)?.shaders {
        let module = shader.module()?;
        stages.extend(
            module
                .entry_point(&shader.entry_point, shader.stage)?
                .casts_rays()
                .then_some(shader.stage),
        );
    }
    stages.sort_by_key(|stage| *stage == Stage::Fragment);
    Ok(stages)
}

impl ExplainRay {
    fn action_and_stage<'a>(&self, frame: &'a Inspector) -> Result<(&'a Action, Stage)> {
        let model = frame.model()?;
        let Some(id) = self.event_id.or(frame.selected_event()) else {
            for action in model.actions().iter().rev().filter(|it| it.runs_shaders()) {
                let stages = casting_stages(frame, action).unwrap_or_default().into_iter();
                if let Some(stage) = stages.rev().find(|it| self.stage.is_none_or(|wanted| wanted == *it)) {
                    return Ok((action, stage));
                }
            }
            return Err(QueryError::Unavailable("no event of the frame casts rays".to_owned()));
        };
        let action = model.action_where(id, "a ray launch, a dispatch or a draw", Action::runs_shaders)?;
        let stages = casting_stages(frame, action)?;
        let none = || QueryError::Unavailable(format!("no shader of event {id} has a ray query"));
        match self.stage.filter(|_| !stages.is_empty()) {
            Some(stage) if !stages.contains(&stage) => {
                let names = Vec::from_iter(stages.iter().map(|it| it.name())).join(", ");
                Err(QueryError::bad_argument(
                    "stage",
                    stage,
                    format!("the rays of event {id} start in: {names}"),
                ))
            }
            given => Ok((action, given.or(stages.last().copied()).ok_or_else(none)?)),
        }
    }

    fn log(&self, frame: &Inspector, action: &Action, stage: Stage, notes: &mut Vec<String>) -> Result<Logged> {
        let sub_draw = self.sub_draw.unwrap_or(0);
        let action = &match stage {
            Stage::Fragment | Stage::RayGeneration => action.clone(),
            _ => frame.at_sub_draw(action, sub_draw)?,
        };
        let event = &action.event;
        let subject = match stage {
            Stage::Fragment => {
                let choice = FragmentChoice {
                    pixel: [self.x, self.y],
                    part: TexturePart {
                        layer: self.layer,
                        sample: self.sample,
                        view: self.view,
                        sub_draw: self.sub_draw,
                        ..TexturePart::default()
                    },
                    primitive: None,
                    fragment_index: self.fragment_index,
                };
                let chosen = choice.find(frame, event, None, notes)?;
                let subject = Subject::Fragment(&chosen.site, &chosen.fragment);
                return frame.up_to_sub_draw(event, self.sub_draw, || {
                    log_rays(frame, &chosen.site.event, &subject, notes)
                });
            }
            Stage::Vertex => {
                let (_, ids) = drawn_vertices(frame, event.id, self.y, sub_draw)?;
                let id = ids[QueryError::check_index("x", self.x, ids.len() as u64)? as usize];
                let restart = || QueryError::bad_argument("x", self.x, "that index restarts the strip");
                let selection = Selection {
                    vertex_index: Some(id.ok_or_else(restart)?),
                    ..vertex_selection(frame, action, self.y, sub_draw, self.view)?
                };
                Subject::Other(stage, Box::new(selection))
            }
            Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry => {
                let selection = Selection {
                    primitive: Some(self.x),
                    invocation: Some(self.y),
                    ..Selection::default()
                };
                Subject::Other(stage, Box::new(selection))
            }
            _ => Subject::Id(stage, [self.x, self.y, self.z]),
        };
        log_rays(frame, event, &subject, notes)
    }

    fn did_not_run(&self, frame: &Inspector, action: &Action, stage: Stage) -> Result<QueryError> {
        let size = match stage {
            Stage::RayGeneration => Some([1; 3]),
            Stage::Compute => workgroup_size(frame, &action.event)?,
            _ => None,
        };
        let id = [self.x, self.y, self.z];
        let extent = size.zip(frame.group_counts(action)?.first().copied());
        let extent = extent.map(|(size, groups)| [0, 1, 2].map(|axis| groups[axis].saturating_mul(size[axis])));
        Ok(
            match extent.filter(|extent| (0..3).any(|axis| id[axis] >= extent[axis])) {
                Some([x, y, z]) => {
                    let valid = format!("the event has {x} x {y} x {z} invocations");
                    QueryError::bad_argument("x, y and z", format!("{id:?}"), valid)
                }
                None => QueryError::Unavailable(format!(
                    "that invocation of the {stage} shader did not run at event {}",
                    action.event.id
                )),
            },
        )
    }
}

/// The structure of each ray. The replay stands just after the event.
fn structures_of(
    frame: &Inspector,
    (event, stage): (&Event, Stage),
    casts: &[Cast],
    notes: &mut Vec<String>,
) -> Result<Vec<Option<StructureId>>> {
    let model = frame.model()?;
    let state = model.state(event)?;
    let candidates = frame.with_session(|session| Ok(top_levels(session.state())))?;
    let structure_of = |cast: &Cast| {
        let found = match cast.ray.structure {
            StructureSource::Descriptor(slot) => {
                let mut bound = state.descriptors(BindPoint::of(stage), slot.set, slot.binding);
                let bound = bound.find(|it| it.element == slot.element);
                bound.map(|it| it.resource_id.map(|id| id.cast()))
            }
            StructureSource::Address(0) => Some(None),
            StructureSource::Address(address) => model.structure_at(event, address).map(Some),
            StructureSource::Unknown => None,
        };
        let (id, note) = match (found, &candidates[..]) {
            (Some(Some(id)), _) => return Some(id),
            (Some(None), _) => (None, "Some rays are cast into a null structure, and so miss."),
            (None, [only]) => (
                Some(*only),
                "Some rays' structure cannot be told, and is taken to be the only top-level one.",
            ),
            (None, _) => (
                None,
                "Some rays' structure cannot be told, so their misses are not known.",
            ),
        };
        add_notes(notes, [note.to_owned()]);
        id
    };
    Ok(casts.iter().map(structure_of).collect())
}

impl Query for ExplainRay {
    const NAME: &'static str = "explain_ray";
    const GPU: GpuUse = GpuUse::Always;
    type Output = RayExplanation;

    fn run(&self, frame: &Inspector) -> Result<RayExplanation> {
        let ((action, stage), model) = (self.action_and_stage(frame)?, frame.model()?);
        let mut notes = Vec::new();
        let mut logged = self.log(frame, action, stage, &mut notes)?;
        match (logged.log.invocation_count, stage) {
            (0, _) => return Err(self.did_not_run(frame, action, stage)?),
            (1, _) | (_, Stage::Vertex | Stage::Fragment | Stage::TessellationEvaluation) => {}
            (count, _) => notes.push(format!(
                "{count} invocations have this id, in several instances, draws, views or tasks. These rays are of one."
            )),
        }
        // Only a tessellation evaluation shader has several invocations that are not the same one again.
        (logged.log.records).retain(|it| it.invocation == 0 || stage == Stage::TessellationEvaluation);
        logged.log.records.sort_by_key(|it| it.invocation);
        let all = casts(&logged.log.records, &|number| {
            Some(logged.shaders.get(number as usize)?.stage)
        });
        let given = &all[..all.len().min(self.limit.unwrap_or(DEFAULT_RAYS))];
        if logged.log.is_truncated {
            notes.push("The log is full: later rays are missing, and the last ones may lack steps.".to_owned());
        }
        if logged.loggers.iter().flatten().any(|it| it.has_unlogged_rays) {
            notes.push("Rays that are cast through hit objects, or with motion, are not logged.".to_owned());
        }
        let structures = structures_of(frame, (&action.event, stage), given, &mut notes)?;
        let mut scenes = BTreeMap::new();
        for id in structures.iter().flatten() {
            if !scenes.contains_key(id) {
                let scene = frame.with_session(|session| Scene::read(session, *id))?;
                add_notes(&mut notes, scene.notes(model.objects()));
                scenes.insert(*id, scene);
            }
        }
        let instance_count = scenes.values().map(|it| it.instances.len() as u64).max();
        if let Some((instance, count)) = self.instance.zip(instance_count) {
            QueryError::check_index("instance", instance, count)?;
        }
        let pipeline = model.state(&action.event)?.pipeline(BindPoint::RayTracing)?;
        let [skips_triangles, skips_boxes] = pipeline.map_or([false; 2], |it| model.skipped_primitives(it.id));
        let mut pipeline_flags = RayFlags::empty();
        pipeline_flags.set(RayFlags::SKIP_TRIANGLES_KHR, skips_triangles);
        pipeline_flags.set(RayFlags::SKIP_AAB_BS_KHR, skips_boxes);
        let describer = Describer {
            objects: model.objects(),
            logged: &logged,
            pipeline_flags,
            instance: self.instance,
            miss_limit: self.miss_limit.unwrap_or(DEFAULT_MISSES),
        };
        let rays = given
            .iter()
            .zip(structures)
            .enumerate()
            .filter_map(|(index, (cast, id))| {
                describer.ray(index, cast, id.and_then(|id| scenes.get(&id)), &mut notes)
            });
        Ok(RayExplanation {
            event_id: action.event.id,
            stage,
            invocation: [self.x, self.y, self.z],
            ray_count: all.len(),
            rays: rays.collect(),
            notes,
        })
    }
}
