//! Follows the rays of one invocation of a launch from shader to shader.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_editing::{Rewrites, RunPlan};
use vkreel_shader::{Detail, Instrumented, Invocation, LogBuffer, MAX_LOGGING_SHADERS, Selection, Stage};

use super::logging::Logged;
use super::trace::{STEP_BYTES, ShaderTrace};
use super::untouched::Written;
use crate::explain::add_notes;
use crate::model::{ActionFlag, Event, Shader};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// With more shaders than this, a first run finds those that the rays meet, and only they are compiled to log steps.
const FEW_SHADERS: usize = 8;
const FIRST_LOG_BYTES: u64 = 4 << 20;
const MAX_LOG_BYTES: u64 = 256 << 20;

/// Each value that one invocation of a ray launch computes, in its ray generation shader and in all that its rays run.
///
/// For rays that a compute or a fragment shader casts with a ray query, debug that shader.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugRay {
    /// A ray launch.
    pub event_id: EventId,
    /// The launch id, as `gl_LaunchIDEXT`.
    #[serde(default)]
    pub x: u32,
    /// Its second component.
    #[serde(default)]
    pub y: u32,
    /// Its third component.
    #[serde(default)]
    pub z: u32,
    /// Follow only this one of the ray generation shader's `calls`, from 0; by default all that fit in the log.
    pub ray: Option<u32>,
    /// Only the shaders of this stage log steps, which is quicker. The others still give their inputs and outputs.
    pub stage: Option<String>,
    /// The most steps to give of each invocation; 10000 by default.
    pub limit: Option<usize>,
}

/// The shaders that ran for one invocation of a ray launch.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayTrace {
    pub event_id: EventId,
    pub launch_id: [u32; 3],
    /// Whether the event wrote the same with the logging shaders as without; null where it writes nothing, or where not all
    /// that it writes is known.
    pub matches_untouched: Option<bool>,
    /// Steps or whole invocations are missing, since the log was full.
    pub is_truncated: bool,
    /// In the order in which they began, the ray generation shader first. Only the first of each shader has its
    /// `source_files`.
    pub invocations: Vec<RayInvocation>,
    pub notes: Vec<String>,
}

/// One run of one of a ray tracing pipeline's shaders.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayInvocation {
    /// Which of the pipeline's shaders of its stage: the `index` that the shader queries take.
    pub shader_index: usize,
    /// The index of the invocation that cast the ray, made the call or reported the hit.
    pub caller: Option<usize>,
    /// Which of that one's `calls`.
    pub call: Option<usize>,
    /// The number of callers above it.
    pub depth: usize,
    /// Of what the ray has met, as `gl_InstanceID`.
    pub instance: Option<u32>,
    pub geometry_index: Option<u32>,
    /// Where the ray has met it, in a closest-hit or an any-hit shader.
    pub hit_t: Option<f32>,
    #[serde(flatten)]
    pub trace: ShaderTrace,
}

struct RayLogger<'a> {
    frame: &'a Inspector,
    event: Event,
    shaders: &'a [Arc<Shader>],
    selection: Selection,
}

/// The layouts are in the places of the shaders.
struct RayLog {
    layouts: Vec<Arc<Instrumented>>,
    invocations: Vec<Invocation>,
    is_full: bool,
}

impl RayLogger<'_> {
    /// The replay is left just after the event. `logs_steps` gets the place of a shader.
    fn log(&self, logs_steps: impl Fn(usize) -> bool, notes: &mut Vec<String>) -> Result<RayLog> {
        let mut size = FIRST_LOG_BYTES;
        loop {
            let plan = RunPlan {
                scratch_bytes: size,
                ..RunPlan::at([self.event])
            };
            let mut layouts = Vec::new();
            let (devices, measured) = self.frame.run("logging the shaders of a ray", &plan, |step, _| {
                let address = step.scratch_address()?;
                let setup = step.setup()?.with_each_shader(|place, shader| {
                    let (logging, layout) =
                        self.rewrite(shader, place, logs_steps(place), LogBuffer { address, size })?;
                    layouts.push(layout);
                    Ok(logging)
                })?;
                step.keep_as(&setup).map(|()| step.device_id())
            })?;
            let buffer = devices.first().map_or(&[][..], |device| measured.scratch(*device));
            let log = Instrumented::decode_rays(&Vec::from_iter(layouts.iter().map(|it| &**it)), buffer);
            if log.needed_bytes <= size {
                add_notes(notes, measured.notes);
                return Ok(RayLog {
                    layouts,
                    invocations: log.invocations,
                    is_full: log.needed_bytes >= STEP_BYTES,
                });
            }
            size = log.needed_bytes.next_power_of_two();
            if size > MAX_LOG_BYTES {
                let message = format!("the invocation casts more rays than {MAX_LOG_BYTES} bytes can list");
                return Err(QueryError::Unavailable(message));
            }
        }
    }

    fn rewrite(
        &self,
        shader: &Arc<Shader>,
        place: usize,
        logs_steps: bool,
        buffer: LogBuffer,
    ) -> Result<(Arc<Shader>, Arc<Instrumented>)> {
        let selection = Selection {
            shader_number: place as u32,
            ..self.selection
        };
        // It leaves room for the shaders of its rays, however late it casts them.
        let byte_limit = STEP_BYTES / if shader.stage == Stage::RayGeneration { 2 } else { 1 };
        let detail = match logs_steps {
            true => Detail::Steps { byte_limit },
            false => Detail::Calls { byte_limit },
        };
        Rewrites::default().get(shader, (), |entry| {
            entry
                .instrument(&selection, detail, buffer)
                .map(|it| (it.words.clone(), it))
        })
    }

    fn describe(&self, log: RayLog, limit: Option<usize>) -> Result<Vec<RayInvocation>> {
        let indices = FxHashMap::from_iter(log.invocations.iter().map(|it| it.number).zip(0..));
        let mut described = Vec::<RayInvocation>::new();
        let mut met = BTreeSet::new();
        for invocation in log.invocations {
            let place = invocation.shader_number as usize;
            let (shader, layout) = (self.shaders[place].clone(), log.layouts[place].clone());
            let (caller, call) = invocation.caller.unzip();
            let caller: Option<usize> = caller.and_then(|number| indices.get(&number).copied());
            let identity = invocation.identity;
            let source_files = met.insert(place).then(|| shader.module().map(|it| it.source_files()));
            let trace = ShaderTrace::of(
                self.frame,
                &self.event,
                Logged {
                    shader,
                    layout,
                    invocation,
                },
                limit,
            )?;
            described.push(RayInvocation {
                shader_index: self.shaders[..place]
                    .iter()
                    .filter(|it| it.stage == trace.stage)
                    .count(),
                caller,
                call,
                depth: caller
                    .and_then(|index| described.get(index))
                    .map_or(0, |caller| caller.depth + 1),
                instance: identity.instance_index,
                geometry_index: identity.geometry_index,
                hit_t: identity.hit_t,
                trace: ShaderTrace {
                    source_files: source_files.transpose()?.unwrap_or_default(),
                    ..trace
                },
            });
        }
        Ok(described)
    }
}

impl Query for DebugRay {
    const NAME: &'static str = "debug_ray";
    const GPU: GpuUse = GpuUse::Always;
    type Output = RayTrace;

    fn run(&self, frame: &Inspector) -> Result<RayTrace> {
        let model = frame.model()?;
        let action = model.action_where(self.event_id, "a ray launch", |it| {
            it.flags.has(ActionFlag::DispatchRay)
        })?;
        let launch_id = [self.x, self.y, self.z];
        for size in frame.group_counts(action)? {
            for ((name, id), size) in ["x", "y", "z"].into_iter().zip(launch_id).zip(size) {
                QueryError::check_index(name, id, size.into())?;
            }
        }
        frame.check_runs(&action.event)?;
        let setup = frame.setup(&action.event)?;
        let stage = self.stage.as_deref().map(str::parse::<Stage>).transpose()?;
        stage.map(|stage| setup.needed_shader(stage)).transpose()?;
        if setup.shaders.len() > MAX_LOGGING_SHADERS {
            return Err(QueryError::Unavailable(format!(
                "the pipeline has more than {MAX_LOGGING_SHADERS} shaders"
            )));
        }
        let logger = RayLogger {
            frame,
            event: action.event,
            shaders: &setup.shaders,
            selection: Selection {
                global_id: Some(launch_id),
                ray: self.ray,
                ..Selection::default()
            },
        };
        let mut notes = Vec::new();
        let first_run = (setup.shaders.len() > FEW_SHADERS).then(|| logger.log(|_| false, &mut notes));
        let met = first_run
            .transpose()?
            .map(|log| BTreeSet::from_iter(log.invocations.iter().map(|it| it.shader_number)));
        let logs_steps = |place: usize| {
            stage.is_none_or(|stage| setup.shaders[place].stage == stage)
                && met.as_ref().is_none_or(|met| met.contains(&(place as u32)))
        };
        let written = Written::by(frame, action, None)?;
        let log = logger.log(logs_steps, &mut notes)?;
        let matches_untouched = written.matches_untouched(frame, &mut notes)?;
        let is_full = log.is_full;
        let invocations = logger.describe(log, self.limit)?;
        let unreached = || QueryError::Unavailable(format!("event {} has no invocation {launch_id:?}", self.event_id));
        let first = invocations
            .first()
            .filter(|it| it.trace.stage == Stage::RayGeneration)
            .ok_or_else(unreached)?;
        self.ray
            .map(|ray| QueryError::check_index("ray", ray, first.trace.calls.len() as u64))
            .transpose()?;
        if is_full {
            notes.push("The log is full, so the shaders of later rays are missing: choose one with 'ray'.".to_owned());
        }
        Ok(RayTrace {
            event_id: self.event_id,
            launch_id,
            matches_untouched,
            is_truncated: is_full || invocations.iter().any(|it| it.trace.is_truncated),
            invocations,
            notes,
        })
    }
}
