//! Runs a draw with one of its shaders logging the vertices that it outputs.

use std::sync::Arc;

use vkreel_editing::{RunPlan, Setup};
use vkreel_shader::{LogBuffer, Selection, SignatureElement, Stage, VertexChoice, VertexLayout, VertexLog};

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
pub(super) struct VertexLogger<'a> {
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
        self.frame.check_runs(&self.event)?;
        let choice = VertexChoice {
            selection: self.selection,
            tag_location: if stage == Stage::Vertex {
                0
            } else {
                instance_location(setup)?
            },
            stream: self.stream,
        };
        let mut tagged = setup.clone();
        let earlier = STAGES.into_iter().take_while(|it| *it != stage);
        for shader in earlier.filter_map(|stage| setup.shader(stage)) {
            let module = shader.module()?;
            let entry = module.entry_point(&shader.entry_point, shader.stage)?;
            let words = entry.with_vertex_tags(&choice.selection, choice.tag_location)?;
            tagged = tagged.with_shader(Arc::new(shader.with_words(&words)));
        }
        let shader = setup.needed_shader(stage)?;
        let (_, layout) = with_log(shader, &choice, LogBuffer { address: 0, size: 0 })?;
        let mut needed = layout.bytes_for_vertices(self.vertex_count);
        loop {
            if needed > MAX_LOG_BYTES {
                return Err(QueryError::Unavailable(format!(
                    "the draw's vertices take {needed} bytes, and the limit is {MAX_LOG_BYTES}"
                )));
            }
            // Sizes come in steps, since each size is another shader to compile.
            let size = needed.next_power_of_two().max(1 << 20);
            let plan = RunPlan {
                scratch_bytes: size,
                ..RunPlan::at([self.event])
            };
            let (devices, measured) = self.frame.run("logging a draw's vertices", &plan, |step, _| {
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
                let address = step.scratch_address()?;
                let (logging, _) = with_log(shader, &choice, LogBuffer { address, size })?;
                step.run_as(&tagged.clone().with_shader(logging))?;
                Ok(step.device_id())
            })?;
            let log = layout.decode(devices.first().map_or(&[], |device| measured.scratch(*device)));
            if log.needed_bytes <= size {
                add_notes(notes, measured.notes);
                return Ok((layout, log));
            }
            needed = log.needed_bytes;
        }
    }
}

fn with_log(shader: &Shader, choice: &VertexChoice, buffer: LogBuffer) -> Result<(Arc<Shader>, VertexLayout)> {
    let module = shader.module()?;
    let entry = module.entry_point(&shader.entry_point, shader.stage)?;
    let (words, layout) = entry.with_vertex_log(choice, buffer)?;
    Ok((Arc::new(shader.with_words(&words)), layout))
}

/// The first that no stage before the rasteriser passes on to another.
fn instance_location(setup: &Setup) -> Result<u32> {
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
