//! Why a pixel has its value.

mod fragments;
mod kinds;
mod merging;
mod replays;
mod touches;
mod trace;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vulkanalia::vk;

pub(super) use self::fragments::{Fragment, PixelLogger, color_at};
pub use self::kinds::{FailureReason, ModificationKind};
use self::merging::Stored;
pub(super) use self::touches::{PixelEvent, PixelLocation};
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
    pub event_id: Option<EventId>,
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// The history of one pixel, up to an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PixelModifications {
    pub event_id: EventId,
    pub resource_id: ImageId,
    pub format: Named<vk::Format>,
    pub x: u32,
    pub y: u32,
    pub sample: Option<u32>,
    pub count: usize,
    pub modifications: Vec<Modification>,
    pub notes: Vec<String>,
}

/// One entry of a pixel's history: a fragment of a draw, or another event that reached the pixel.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Modification {
    pub event_id: EventId,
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
    pub source_id: Option<ObjectId>,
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
    fn location(&self, frame: &Inspector) -> Result<PixelLocation> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        PixelLocation::new(frame.model()?, slice, [self.x, self.y])
    }
}

impl Query for PixelHistory {
    const NAME: &'static str = "pixel_history";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PixelModifications;

    fn run(&self, frame: &Inspector) -> Result<PixelModifications> {
        let location = self.location(frame)?;
        let mut notes = Vec::new();
        let mut modifications = Vec::new();
        for outcome in location.history(frame, &mut notes)? {
            for (fragment_index, fragment) in outcome.fragments.iter().enumerate() {
                let shader_output = fragment.shaded.map(|it| Stored {
                    color: it.colors[0],
                    depth: Some(it.depth),
                    stencil: None,
                });
                modifications.push(Modification {
                    event_id: outcome.touch.event.id,
                    name: outcome.touch.name(frame.model()?),
                    kind: outcome.touch.kind,
                    passed: fragment.failure.is_none(),
                    failure_reasons: fragment.failure.into_iter().collect(),
                    pixel_changed: location.is_changed(fragment),
                    fragment_index,
                    primitive_id: fragment.identity.primitive,
                    instance_index: fragment.identity.instance_index,
                    pre_value: fragment.before.into(),
                    shader_output: shader_output.map(PixelValue::from),
                    post_value: fragment.after.into(),
                    is_computed: fragment.is_computed,
                    source_id: outcome.touch.source.map(|source| source.resource_id),
                });
            }
        }
        Ok(PixelModifications {
            event_id: location.slice.event.id,
            resource_id: location.slice.image,
            format: Named(location.slice.format),
            x: self.x,
            y: self.y,
            sample: location.slice.sample,
            count: modifications.len(),
            modifications,
            notes,
        })
    }
}
