//! Why a pixel has its value.

mod fragments;
mod merging;
mod replays;
mod touches;
mod trace;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vulkanalia::vk;

pub(super) use self::fragments::{Fragment, PixelLogger, color_at};
use self::merging::Stored;
pub(super) use self::touches::Spot;
pub use self::trace::*;
use crate::contents::TexturePart;
use crate::values::{Named, Real, ResourceRef};
use crate::{GpuUse, Inspector, Query, Result};

/// Every clear, draw, copy, resolve and storage write that reached a pixel, fragment by fragment.
///
/// Of a multisampled image it follows one sample, by default the first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PixelHistory {
    /// From the left.
    pub x: u32,
    /// From the top of the image as stored.
    pub y: u32,
    /// The last event to take in; by default the selected event, or else the frame's last.
    pub event_id: Option<u32>,
    /// An image; by default colour attachment 0 of the event, or of the last draw before it.
    pub resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    pub part: TexturePart,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PixelModifications {
    pub event_id: u32,
    pub resource_id: u64,
    pub format: Named<vk::Format>,
    pub x: u32,
    pub y: u32,
    pub sample: Option<u32>,
    pub count: usize,
    pub modifications: Vec<Modification>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModificationKind {
    Clear,
    Draw,
    Copy,
    Resolve,
    StorageWrite,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    DepthClipped,
    BackfaceCulled,
    ScissorClipped,
    ShaderDiscarded,
    SampleMasked,
    DepthBoundsFailed,
    StencilTestFailed,
    DepthTestFailed,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Modification {
    pub event_id: u32,
    pub name: String,
    /// After a `discard`, which is a load or store operation `DONT_CARE`, the program cannot rely on the value.
    /// A `storage_write` is listed for each shader that writes the image anywhere.
    pub kind: ModificationKind,
    pub passed: bool,
    /// The first test that rejected it. Culled faces are listed only for a draw that has no other at the pixel.
    pub failure_reasons: Vec<FailureReason>,
    pub pixel_changed: bool,
    /// Its place among the draw's fragments at this pixel.
    pub fragment_index: usize,
    pub primitive_id: Option<u32>,
    /// As `gl_InstanceIndex`, in a draw that may have several.
    pub instance_index: Option<u32>,
    pub pre_value: PixelValue,
    pub shader_output: Option<PixelValue>,
    pub post_value: PixelValue,
    /// Whether `post_value` was worked out from the shader's output, as it is between the fragments of one draw.
    pub is_computed: bool,
    /// What a copy or a resolve read.
    pub source_id: Option<u64>,
}

/// Colour as `pick_pixel` gives it, with the depth and stencil of the same pass. What is absent or unknown is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PixelValue {
    pub r: Option<Real>,
    pub g: Option<Real>,
    pub b: Option<Real>,
    pub a: Option<Real>,
    pub depth: Option<Real>,
    pub stencil: Option<u32>,
}

impl From<Stored> for PixelValue {
    fn from(Stored { color, depth, stencil }: Stored) -> Self {
        let [r, g, b, a] = std::array::from_fn(|at| color.map(|color| Real(color[at])));
        Self {
            r,
            g,
            b,
            a,
            depth: depth.map(Real),
            stencil,
        }
    }
}

impl PixelHistory {
    fn spot(&self, frame: &Inspector) -> Result<Spot> {
        Spot::new(
            frame.model()?,
            frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?,
            [self.x, self.y],
        )
    }
}

impl Query for PixelHistory {
    const NAME: &'static str = "pixel_history";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PixelModifications;

    fn run(&self, frame: &Inspector) -> Result<PixelModifications> {
        let spot = self.spot(frame)?;
        let mut notes = Vec::new();
        let mut modifications = Vec::new();
        for outcome in spot.history(frame, &mut notes)? {
            modifications.extend(
                outcome
                    .fragments
                    .iter()
                    .enumerate()
                    .map(|(fragment_index, fragment)| Modification {
                        event_id: outcome.touch.action.event.id,
                        name: outcome.touch.action.name(),
                        kind: outcome.touch.kind,
                        passed: fragment.failure.is_none(),
                        failure_reasons: fragment.failure.into_iter().collect(),
                        pixel_changed: spot.is_changed(fragment),
                        fragment_index,
                        primitive_id: fragment.identity.primitive,
                        instance_index: fragment.identity.instance_index,
                        pre_value: fragment.before.into(),
                        shader_output: fragment.shaded.map(|it| {
                            Stored {
                                color: it.colors[0],
                                depth: Some(it.depth),
                                stencil: None,
                            }
                            .into()
                        }),
                        post_value: fragment.after.into(),
                        is_computed: fragment.is_computed,
                        source_id: outcome.touch.source.map(|source| source.resource_id),
                    }),
            );
        }
        Ok(PixelModifications {
            event_id: spot.slice.event.id,
            resource_id: spot.slice.image,
            format: Named(spot.slice.format),
            x: self.x,
            y: self.y,
            sample: spot.slice.sample,
            count: modifications.len(),
            modifications,
            notes,
        })
    }
}
