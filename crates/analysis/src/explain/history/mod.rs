//! Why a pixel has its value.

mod census;
mod counterparts;
mod estimates;
mod fragments;
mod judging;
mod kinds;
mod logger;
mod reads;
mod replays;
mod site;
mod touches;
mod trace;
mod trials;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vulkanalia::vk;

pub(super) use self::census::needs_real_run;
pub(super) use self::fragments::{Fragment, FragmentNumbers, color_at};
pub use self::kinds::{FailureReason, ModificationKind};
pub(super) use self::logger::{Choice, PixelLogger, layer_selection, without_depth_clipping};
pub use self::reads::TexelRead;
pub(super) use self::site::Site;
use self::site::Stored;
pub(super) use self::touches::{PixelEvent, PixelLocation};
pub use self::trace::*;
use crate::contents::TexturePart;
use crate::lookups::has_sub_draws;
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
    /// The events at which the history fails one of its own checks. `notes` say what cannot be trusted there.
    pub doubtful_events: Vec<EventId>,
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
    /// In an indirect draw or a multi-draw that may have several.
    pub sub_draw: Option<u32>,
    pub pre_value: PixelValue,
    pub shader_output: Option<PixelValue>,
    pub post_value: PixelValue,
    /// Whether `passed` and `post_value` are estimates, as they are in a draw with over 512 fragments at the pixel.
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
        let mut doubtful_events = Vec::new();
        let mut numbers = FragmentNumbers::default();
        for outcome in location.history(frame, &mut notes)? {
            doubtful_events.extend(outcome.is_doubtful.then_some(outcome.touch.event.id));
            let has_sub_draws = frame
                .model()?
                .action_at(&outcome.touch.event)
                .is_some_and(has_sub_draws);
            let sequence = frame.model()?.sub_draws_of(&outcome.touch.event);
            let sub_draw = |draw_index: Option<u32>| match &sequence {
                Some(own) if own.len() == 1 => Some(own.start),
                Some(own) => draw_index.map(|index| own.start + index),
                None => draw_index.filter(|_| has_sub_draws),
            };
            let indices = numbers.next(&outcome.touch.event, outcome.fragments.len());
            for (fragment_index, fragment) in indices.zip(&outcome.fragments) {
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
                    sub_draw: sub_draw(fragment.identity.draw_index),
                    pre_value: fragment.before.into(),
                    shader_output: shader_output.map(PixelValue::from),
                    post_value: fragment.after.into(),
                    is_computed: fragment.is_computed,
                    source_id: outcome.touch.source.map(|source| source.resource_id),
                });
            }
        }
        doubtful_events.dedup();
        Ok(PixelModifications {
            event_id: location.slice.event.id,
            resource_id: location.slice.image,
            format: Named(location.slice.format),
            x: self.x,
            y: self.y,
            sample: location.slice.sample,
            count: modifications.len(),
            modifications,
            doubtful_events,
            notes,
        })
    }
}
