//! Runs a draw with one of its shaders logging the vertices that it outputs.

use std::sync::Arc;

use vkreel_editing::{RunPlan, RunStep, Setup};
use vkreel_shader::{
    EntryPoint, LogBuffer, Selection, ShaderError, SignatureElement, Stage, VertexChoice, VertexLayout, VertexLog,
};

use crate::explain::add_notes;
use crate::explain::interface::free_location;
use crate::model::{Event, Shader};
use crate::{Inspector, QueryError, Result};

const MAX_LOG_BYTES: u64 = 1 << 30;
/// The most that desktop GPUs pass between two stages.
const MAX_LOCATIONS: u32 = 32;
const STAGES: [Stage; 4] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
];

/// Logs one instance of a draw.
pub(in crate::explain) struct VertexLogger<'a> {
    pub frame: &'a Inspector,
    pub event: Event,
    pub selection: Selection,
    pub stream: u32,
    /// How many vertices the draw gives its vertex shader.
    pub vertex_count: u64,
}

impl VertexLogger<'_> {
    /// `setup` is the draw's, perhaps with a stage added.
    pub fn log(&self, setup: &Setup, stage: Stage, notes: &mut Vec<String>) -> Result<(VertexLayout, VertexLog)> {
        let choice = VertexChoice {
            selection: self.selection,
            tag_location: if stage == Stage::Vertex {
                0
            } else {
                instance_location(setup)?
            },
            stream: self.stream,
        };
        let tagged = with_tags(setup.clone(), stage, &choice.selection, choice.tag_location)?;
        let with_log = |buffer| {
            rewritten(setup.needed_shader(stage)?, |entry| {
                entry.with_vertex_log(&choice, buffer)
            })
        };
        let (_, layout) = with_log(LogBuffer { address: 0, size: 0 })?;
        let expected = layout.bytes_for_vertices(self.vertex_count);
        let log = run_until_it_fits(self.frame, &self.event, expected, notes, |step, buffer| {
            let lacks = |feature| Err(QueryError::Unavailable(format!("the GPU lacks {feature}")));
            step.check_vertex_logging(&self.selection)?;
            if stage == Stage::Geometry && step.features().geometry_shader == 0 {
                return lacks("geometryShader");
            } else if stage == Stage::Geometry
                && choice.selection.view.is_some()
                && !step.probe_features().multiview_geometry
            {
                return lacks("multiviewGeometryShader");
            }
            Ok(tagged.clone().with_shader(with_log(buffer)?.0))
        })?;
        let log = layout.decode(&log);
        Ok((layout, log))
    }
}

/// Gives the log of a draw that has run with the setup from `logging`.
pub(super) fn run_until_it_fits(
    frame: &Inspector,
    event: &Event,
    mut needed: u64,
    notes: &mut Vec<String>,
    mut logging: impl FnMut(&mut RunStep, LogBuffer) -> Result<Setup>,
) -> Result<Vec<u8>> {
    frame.check_runs(event)?;
    while needed <= MAX_LOG_BYTES {
        // Sizes come in steps, since each size is another shader to compile.
        let size = needed.next_power_of_two().max(1 << 20);
        let plan = RunPlan {
            scratch_bytes: size,
            ..RunPlan::at([*event])
        };
        let (devices, mut measured) = frame.run("logging a draw's vertices", &plan, |step, _| {
            let address = step.scratch_address()?;
            let setup = logging(step, LogBuffer { address, size })?;
            step.run_as(&setup).map(|()| step.device_id())
        })?;
        add_notes(notes, std::mem::take(&mut measured.notes));
        let log = devices.first().map_or(&[][..], |device| measured.scratch(*device));
        needed = LogBuffer::needed_bytes(log);
        if needed <= size {
            return Ok(log[..log.len().min(needed as usize)].to_vec());
        }
    }
    Err(QueryError::Unavailable(format!(
        "the draw's vertices take {needed} bytes, and the limit is {MAX_LOG_BYTES}"
    )))
}

pub(super) fn rewritten<T>(
    shader: &Shader,
    rewrite: impl FnOnce(&EntryPoint) -> Result<(Vec<u32>, T), ShaderError>,
) -> Result<(Arc<Shader>, T)> {
    let (words, extra) = rewrite(&shader.module()?.entry_point(&shader.entry_point, shader.stage)?)?;
    Ok((Arc::new(shader.with_words(&words)), extra))
}

/// The same setup, whose shaders before `stage` tell it what it needs to find the selected invocations.
pub(in crate::explain) fn with_tags(setup: Setup, stage: Stage, selection: &Selection, location: u32) -> Result<Setup> {
    setup.with_each_shader(|_, shader| {
        let tag = |entry: &EntryPoint| match entry.stage {
            Stage::Task => Ok((entry.with_task_tag(selection)?, ())),
            _ => Ok((entry.with_vertex_tags(selection, location)?, ())),
        };
        match shader.stage < stage && shader.stage != Stage::Fragment {
            true => Ok(rewritten(shader, tag)?.0),
            false => Ok(shader.clone()),
        }
    })
}

/// The first that no stage before the rasteriser passes on to another.
pub(in crate::explain) fn instance_location(setup: &Setup) -> Result<u32> {
    let mut taken: Vec<&SignatureElement> = Vec::new();
    for shader in STAGES.into_iter().filter_map(|stage| setup.shader(stage)) {
        let reflection = shader.reflection()?;
        taken.extend(reflection.inputs.iter().filter(|_| shader.stage != Stage::Vertex));
        taken.extend(reflection.outputs.iter().filter(|_| shader.stage != Stage::Geometry));
    }
    free_location(&taken, MAX_LOCATIONS).ok_or_else(|| {
        QueryError::Unavailable("the shaders use every location, and vkreel needs one to follow an instance".to_owned())
    })
}
