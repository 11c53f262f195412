//! The debugger for tessellation, geometry, task and mesh shaders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_editing::Setup;
use vkreel_shader::{Selection, Stage, Value, VertexKey, VertexOutput, VertexTags, tag_of_vertex};

use super::logging::LoggedInvocation;
use super::trace::{InterfaceValue, ShaderTrace, trace};
use crate::explain::vertices::{VertexLogger, drawn_vertices, instance_location, vertex_selection};
use crate::explain::vertices::{log_meshes, mesh_selection};
use crate::model::Action;
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// The part of a draw that an invocation belongs to.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DrawPart {
    /// The instance, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
}

/// Each value that a tessellation control or evaluation shader computes for one vertex.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugTessellation {
    /// A draw.
    pub event_id: EventId,
    /// `tessellation_control` or `tessellation_evaluation`, which is the default.
    pub stage: Option<String>,
    /// The patch's place in the instance, from 0; by default the first.
    pub patch: Option<u32>,
    /// For control: its `gl_InvocationID`. For evaluation: one of the patch's distinct vertices or, without a `patch`, a
    /// row of `get_post_vs_data`.
    #[serde(default)]
    pub vertex: u32,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    #[serde(flatten)]
    pub part: DrawPart,
}

/// Each value that a geometry shader computes for one primitive. An output has a value for each vertex that it emits.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugGeometry {
    /// A draw.
    pub event_id: EventId,
    /// The place of its input among the instance's primitives, from 0.
    #[serde(default)]
    pub primitive: u32,
    /// Its `gl_InvocationID`.
    #[serde(default)]
    pub invocation: u32,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    #[serde(flatten)]
    pub part: DrawPart,
}

/// Each value that one invocation of a task or a mesh shader computes. Its outputs are those of its whole workgroup.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugMesh {
    /// A draw of mesh tasks.
    pub event_id: EventId,
    /// `task` or `mesh`, which is the default.
    pub stage: Option<String>,
    /// Its `gl_WorkGroupID`: x, and perhaps y and z. By default 0, 0, 0.
    pub workgroup: Option<Vec<u32>>,
    /// Its `gl_LocalInvocationID`, in the same way.
    pub invocation: Option<Vec<u32>>,
    /// For a mesh shader after a task shader: the workgroup that launched it, in the same way.
    pub task_workgroup: Option<Vec<u32>>,
    /// Which draw of an indirect draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
}

/// The default is the last.
fn stage_among(given: Option<&str>, stages @ [first, last]: [Stage; 2]) -> Result<Stage> {
    match given.map_or(Ok(last), str::parse)? {
        stage if stages.contains(&stage) => Ok(stage),
        other => Err(QueryError::bad_argument(
            "stage",
            other,
            format!("use {first} or {last}"),
        )),
    }
}

/// One instance of a draw whose vertices go through later stages.
struct Instance<'a> {
    action: Action,
    setup: Setup,
    logger: VertexLogger<'a>,
    /// The `gl_VertexIndex` at each place in the draw.
    ids: Vec<Option<u32>>,
}

impl<'a> Instance<'a> {
    fn of(frame: &'a Inspector, event_id: EventId, part: DrawPart, stage: Stage) -> Result<Self> {
        let action = frame.sub_draw(event_id, part.sub_draw)?;
        let setup = frame.setup(&action.event)?;
        setup.needed_shader(stage)?;
        let (_, ids) = drawn_vertices(frame, event_id, part.instance, part.sub_draw)?;
        let logger = VertexLogger {
            frame,
            event: action.event,
            selection: vertex_selection(frame, &action, part.instance, part.sub_draw, part.view)?,
            stream: 0,
            vertex_count: ids.len() as u64,
        };
        Ok(Self {
            action,
            setup,
            logger,
            ids,
        })
    }

    fn selection(&self, tags: &[VertexKey]) -> Result<Selection> {
        Ok(Selection {
            vertex_tags: Some(VertexTags {
                location: instance_location(&self.setup)?,
                wanted: std::array::from_fn(|index| tags.get(index).copied().unwrap_or_default()),
            }),
            ..self.logger.selection
        })
    }

    fn trace(&self, stage: Stage, selection: Selection, limit: Option<usize>) -> Result<ShaderTrace> {
        let subject = LoggedInvocation::Other(stage, selection);
        trace(self.logger.frame, &self.action, &subject, limit, Vec::new())
    }

    /// The tag of the first vertex of a patch.
    fn patch_tag(&self, patch: u32) -> Result<VertexKey> {
        let size = self.setup.fixed.patch_control_points.max(1) as usize;
        let runs = self.ids.split(Option::is_none);
        let firsts = Vec::from_iter(runs.flat_map(|run| run.chunks_exact(size)).filter_map(|patch| patch[0]));
        Ok(tag_of_vertex(
            firsts[QueryError::check_index("patch", patch, firsts.len() as u64)? as usize],
        ))
    }

    /// The vertices of each patch after the control shader.
    fn control_vertex_count(&self) -> Result<u32> {
        let mut count = None;
        for stage in [Stage::TessellationEvaluation, Stage::TessellationControl] {
            let shader = self.setup.needed_shader(stage)?;
            count = shader
                .module()?
                .entry_point(&shader.entry_point, stage)?
                .declared_output_vertices()
                .or(count);
        }
        Ok(count.unwrap_or(1))
    }
}

impl DebugTessellation {
    fn control(&self, instance: &Instance) -> Result<ShaderTrace> {
        let patch = self.patch.unwrap_or(0);
        let vertex = QueryError::check_index("vertex", self.vertex, instance.control_vertex_count()?.into())?;
        let selection = Selection {
            invocation: Some(vertex),
            patch_size: instance.setup.fixed.patch_control_points,
            ..instance.selection(&[instance.patch_tag(patch)?])?
        };
        let numbered = |primitive| {
            instance.trace(
                Stage::TessellationControl,
                Selection { primitive, ..selection },
                self.limit,
            )
        };
        match numbered(Some(patch)) {
            // Some drivers number patches anew within a draw, and there its first vertex has to tell the patch.
            Err(QueryError::Unavailable(_)) => numbered(None),
            other => other,
        }
    }

    fn evaluation(&self, instance: &Instance) -> Result<ShaderTrace> {
        let stage = Stage::TessellationEvaluation;
        let wanted = self.patch.map(|patch| instance.patch_tag(patch)).transpose()?;
        let (_, log) = instance.logger.log(&instance.setup, stage, &mut Vec::new())?;
        let mut keys = Vec::from_iter(log.vertices.into_keys());
        keys.retain(|key| wanted.is_none_or(|wanted| key[1] == wanted[1]));
        if keys.iter().any(|key| Some(key[0]) == self.patch) {
            keys.retain(|key| Some(key[0]) == self.patch);
        }
        if keys.is_empty() {
            let message = "the tessellator gives no vertex there: see the levels that the control shader outputs";
            return Err(QueryError::Unavailable(message.to_owned()));
        }
        let key = keys[QueryError::check_index("vertex", self.vertex, keys.len() as u64)? as usize];
        let selection = Selection {
            patch_size: instance.control_vertex_count()?,
            ..instance.selection(&[key])?
        };
        instance.trace(stage, selection, self.limit)
    }
}

impl Query for DebugTessellation {
    const NAME: &'static str = "debug_tessellation";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let stage = stage_among(
            self.stage.as_deref(),
            [Stage::TessellationControl, Stage::TessellationEvaluation],
        )?;
        let instance = Instance::of(frame, self.event_id, self.part, stage)?;
        match stage {
            Stage::TessellationControl => self.control(&instance),
            _ => self.evaluation(&instance),
        }
    }
}

impl Query for DebugGeometry {
    const NAME: &'static str = "debug_geometry";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let instance = Instance::of(frame, self.event_id, self.part, Stage::Geometry)?;
        let (_, mut log) = instance.logger.log(&instance.setup, Stage::Geometry, &mut Vec::new())?;
        let invocation_count = log.runs.iter().map(|run| u64::from(run.invocation) + 1).max();
        QueryError::check_index("invocation", self.invocation, invocation_count.unwrap_or(1))?;
        log.runs.retain(|run| run.invocation == self.invocation);
        let run = &log.runs[QueryError::check_index("primitive", self.primitive, log.runs.len() as u64)? as usize];
        let selection = Selection {
            primitive: Some(run.primitive),
            invocation: Some(run.invocation),
            ..instance.selection(&run.corners)?
        };
        instance.trace(Stage::Geometry, selection, self.limit)
    }
}

/// Up to three numbers, which lie within `size` if that is known.
fn id_within(name: &str, given: &Option<Vec<u32>>, size: Option<[u32; 3]>) -> Result<[u32; 3]> {
    let given = given.as_deref().unwrap_or_default();
    let id: [u32; 3] = std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0));
    if given.len() > 3 || size.is_some_and(|size| (0..3).any(|axis| id[axis] >= size[axis])) {
        let valid = size.map_or("give up to three numbers".to_owned(), |[x, y, z]| {
            format!("there are {x} x {y} x {z}")
        });
        return Err(QueryError::bad_argument(name, format!("{given:?}"), valid));
    }
    Ok(id)
}

/// Each output of a mesh, with its scalars in each of the rows.
fn mesh_outputs<'a>(outputs: &'a [VertexOutput], rows: &'a [Vec<Value>]) -> impl Iterator<Item = InterfaceValue> {
    outputs.iter().scan(0, move |next, output| {
        let columns = *next..*next + output.scalar_count();
        *next = columns.end;
        let value = |row: &Vec<Value>| output.value_of(&row[columns.clone()]);
        let described = InterfaceValue {
            name: output.name.clone(),
            type_name: output.type_name.clone(),
            location: output.location,
            built_in: output.built_in.clone(),
            value: Value::List(Vec::new()),
            pointee: None,
            points_to: None,
        };
        Some(described.with_values(rows.iter().map(value).collect()))
    })
}

impl Query for DebugMesh {
    const NAME: &'static str = "debug_mesh";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let stage = stage_among(self.stage.as_deref(), [Stage::Task, Stage::Mesh])?;
        let action = &frame.sub_draw(self.event_id, self.sub_draw)?;
        let setup = frame.setup(&action.event)?;
        let size = setup.needed_shader(stage)?.reflection()?.workgroup_size;
        let (of_draw, counts) = mesh_selection(frame, action, self.sub_draw, self.view)?;
        let follows_task = of_draw.has_task_tags && stage == Stage::Mesh;
        if self.task_workgroup.is_some() && !follows_task {
            return Err(QueryError::Usage(
                "task_workgroup is for a mesh shader that a task shader launches".to_owned(),
            ));
        }
        let workgroup = id_within("workgroup", &self.workgroup, Some(counts).filter(|_| !follows_task))?;
        let local = id_within("invocation", &self.invocation, size)?;
        let of_workgroup = Selection {
            workgroup: Some(workgroup),
            has_task_tags: follows_task,
            task_workgroup: Some(id_within("task_workgroup", &self.task_workgroup, Some(counts))?),
            ..of_draw
        };
        let global = |axis: usize| {
            workgroup[axis]
                .wrapping_mul(size.map_or(1, |it| it[axis]))
                .wrapping_add(local[axis])
        };
        let selection = Selection {
            global_id: Some([0, 1, 2].map(global)),
            ..of_workgroup
        };
        let mut traced = trace(
            frame,
            action,
            &LoggedInvocation::Other(stage, selection),
            self.limit,
            Vec::new(),
        )?;
        if stage == Stage::Mesh {
            let (layout, meshlets) = log_meshes(frame, &action.event, &of_workgroup, &mut traced.notes)?;
            for meshlet in meshlets.iter().take(1) {
                traced
                    .outputs
                    .extend(mesh_outputs(&layout.vertex_outputs, &meshlet.vertices));
                traced
                    .outputs
                    .extend(mesh_outputs(&layout.primitive_outputs, &meshlet.primitives));
            }
        }
        Ok(traced)
    }
}
