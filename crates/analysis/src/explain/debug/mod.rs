//! Each value that one invocation of a shader computes, logged by the GPU itself.

mod fragment_choice;
mod logging;
mod rays;
mod stages;
mod trace;
mod untouched;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_shader::{Selection, Stage};

pub(super) use self::fragment_choice::FragmentChoice;
pub(super) use self::logging::{LoggedInvocation, fragment_setup, log_invocation};
pub use self::rays::{DebugRay, RayInvocation, RayTrace};
pub use self::stages::{DebugGeometry, DebugMesh, DebugTessellation, DrawPart};
use self::trace::trace;
pub use self::trace::{InterfaceValue, ShaderTrace};
use super::vertices::{drawn_vertices, vertex_selection};
use super::workgroup_size;
use crate::contents::TexturePart;
use crate::model::ActionFlag;
use crate::values::{ResourceRef, Rgba};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each value that the fragment shader computes at a pixel, by source line and variable where the module has them.
///
/// Without a `sample`, it takes the first sample of a multisampled pixel at which a fragment passes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugShaderAtPixel {
    /// From the left.
    pub x: u32,
    /// From the top of the image as stored.
    pub y: u32,
    /// A draw. For any other event, it is the last draw before it that wrote the pixel. By default the selected event,
    /// or else the last.
    pub event_id: Option<EventId>,
    /// The image that holds the pixel; by default the first colour slot in use, or the depth of a pass without colour.
    pub resource_id: Option<ResourceRef>,
    /// The fragment's primitive; by default the last fragment that passed, or else the last.
    pub primitive: Option<u32>,
    /// The fragment's `fragment_index` in `pixel_history`, which also tells instances apart.
    pub fragment_index: Option<usize>,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// Each value that the vertex shader computes for one vertex.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugVertex {
    /// A draw.
    pub event_id: EventId,
    /// The vertex's place in the draw, from 0: its row in `get_post_vs_data`.
    pub vertex: u32,
    /// The instance, from 0.
    #[serde(default)]
    pub instance: u32,
    /// Which draw of an indirect draw or a multi-draw, from 0.
    #[serde(default)]
    pub sub_draw: u32,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    /// A view of a multiview pass; by default its first.
    pub view: Option<u32>,
}

/// Each value that one invocation of a compute shader computes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DebugCompute {
    /// A dispatch.
    pub event_id: EventId,
    /// The global invocation id: x, and perhaps y and z. By default 0, 0, 0.
    pub invocation: Option<Vec<u32>>,
    /// The most steps to give; 10000 by default.
    pub limit: Option<usize>,
    /// Which dispatch of generated commands, from 0.
    #[serde(default)]
    pub sub_draw: u32,
}

impl Query for DebugShaderAtPixel {
    const NAME: &'static str = "debug_shader_at_pixel";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let mut notes = Vec::new();
        let choice = FragmentChoice {
            pixel: [self.x, self.y],
            part: self.part,
            primitive: self.primitive,
            fragment_index: self.fragment_index,
        };
        let chosen = choice.find(
            frame,
            frame.event(self.event_id)?,
            self.resource_id.as_ref(),
            &mut notes,
        )?;
        let action = &frame.model()?.action(chosen.site.event.id)?.at(&chosen.site.event);
        let subject = LoggedInvocation::Fragment(&chosen.site, &chosen.fragment);
        let traced = || trace(frame, action, &subject, self.limit, notes);
        Ok(ShaderTrace {
            pixel: Some(chosen.site.pixel),
            sample: chosen.site.sample,
            failure_reason: chosen.fragment.failure,
            current_pixel_rgba: chosen.pixel_after.map(Rgba::from),
            ..frame.up_to_sub_draw(&action.event, self.part.sub_draw, traced)?
        })
    }
}

impl Query for DebugVertex {
    const NAME: &'static str = "debug_vertex";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let (_, ids) = drawn_vertices(frame, self.event_id, self.instance, self.sub_draw)?;
        let id = ids[QueryError::check_index("vertex", self.vertex, ids.len() as u64)? as usize];
        let id = id.ok_or_else(|| QueryError::bad_argument("vertex", self.vertex, "that index restarts the strip"))?;
        let action = &frame.sub_draw(self.event_id, self.sub_draw)?;
        let selection = Selection {
            vertex_index: Some(id),
            ..vertex_selection(frame, action, self.instance, self.sub_draw, self.view)?
        };
        let subject = LoggedInvocation::Other(Stage::Vertex, selection);
        trace(frame, action, &subject, self.limit, Vec::new())
    }
}

impl Query for DebugCompute {
    const NAME: &'static str = "debug_compute";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderTrace;

    fn run(&self, frame: &Inspector) -> Result<ShaderTrace> {
        let action = frame.model()?.action_where(self.event_id, "a dispatch", |action| {
            action.flags.has(ActionFlag::Dispatch)
        })?;
        let action = &frame.at_sub_draw(action, self.sub_draw)?;
        let given = self.invocation.as_deref().unwrap_or_default();
        let id: [u32; 3] = std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0));
        let size = workgroup_size(frame, &action.event)?;
        let dispatches = frame.group_counts(action)?;
        QueryError::check_index("sub_draw", self.sub_draw, dispatches.len().max(1) as u64)?;
        let groups = dispatches
            .get(self.sub_draw as usize)
            .copied()
            .filter(|_| action.event.command() != vkreel_schema::Command::CmdDispatchBase);
        let extent = groups
            .zip(size)
            .map(|(groups, size)| [0, 1, 2].map(|axis| groups[axis].saturating_mul(size[axis])));
        if given.len() > 3 || extent.is_some_and(|extent| (0..3).any(|axis| id[axis] >= extent[axis])) {
            let valid = extent.map_or("give up to three numbers".to_owned(), |[x, y, z]| {
                format!("the dispatch has {x} x {y} x {z} invocations")
            });
            return Err(QueryError::bad_argument("invocation", format!("{given:?}"), valid));
        }
        trace(frame, action, &LoggedInvocation::invocation(id), self.limit, Vec::new())
    }
}
