//! Follows a pixel back through copies and full-screen passes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_editing::Setup;
use vkreel_shader::{Detail, ImageRead, ResourceKind, Stage};
use vulkanalia::vk;

use super::replays::Outcome;
use super::touches::Source;
use super::{Fragment, ModificationKind as Kind, PixelHistory, PixelLocation, PixelValue};
use crate::contents::TexturePart;
use crate::explain::debug::{LoggedInvocation, log_invocation};
use crate::explain::{add_notes, previous};
use crate::lookups::{color_blends, direct_draw, vertex_count};
use crate::model::{BindPoint, BoundDescriptor, Event, EventState, Usage, UsageScanner};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each pixel that is followed costs several replays.
const DEFAULT_PIXELS: usize = 32;
/// Two triangles.
const FULL_SCREEN_VERTICES: u64 = 6;
const READ_LOG_BYTES: u64 = 1 << 18;

/// Follows a pixel back through blits, copies, resolves and full-screen passes to the draws of the scene behind it.
///
/// It logs where each pass reads the colour images that the frame has written. Of several reads of one image, as in
/// a blur, it follows the middle one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TracePixel {
    #[serde(flatten)]
    pub pixel: PixelHistory,
    /// The most pixels to follow; 32 by default.
    pub limit: Option<usize>,
}

/// The way from a pixel back to the draws of the scene behind it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct PixelTrace {
    /// The scene's draws that the pixel comes from: first those on the path through the largest images, latest first.
    pub draws: Vec<EventId>,
    /// A tree, in which each hop is followed by those that it read.
    pub hops: Vec<Hop>,
    pub notes: Vec<String>,
}

/// A pixel on that way, with an event that wrote it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hop {
    pub depth: usize,
    /// The index of the hop that read this one's pixel.
    pub parent: Option<usize>,
    pub event_id: EventId,
    pub name: String,
    pub kind: Kind,
    /// It has more than two triangles or writes depth, or it reads no colour that the frame has made.
    pub is_scene_draw: bool,
    pub resource_id: ImageId,
    pub resource_name: String,
    pub mip: u32,
    pub layer: u32,
    pub x: u32,
    pub y: u32,
    /// After the event.
    pub value: PixelValue,
}

struct Tracer<'a> {
    frame: &'a Inspector,
    /// By image: the position of the first event that writes it.
    first_writes: FxHashMap<ObjectId, u32>,
    /// Images, pixels and the events that wrote them.
    seen: FxHashSet<(ImageId, u32, u32, [u32; 2], u32)>,
    pixels_left: usize,
    trace: PixelTrace,
}

impl Query for TracePixel {
    const NAME: &'static str = "trace_pixel";
    const GPU: GpuUse = GpuUse::Always;
    type Output = PixelTrace;

    fn run(&self, frame: &Inspector) -> Result<PixelTrace> {
        let model = frame.model()?;
        let location = self.pixel.location(frame)?;
        let mut first_writes = FxHashMap::default();
        let mut scanner = UsageScanner::new(model);
        for action in model.actions_until(&location.slice.event) {
            scanner.scan(&action.event, &mut |usage, _, ids| {
                for id in ids
                    .iter()
                    .filter(|_| usage.writes() && !matches!(usage, Usage::Discard | Usage::DepthStencilTarget))
                {
                    first_writes.entry(*id).or_insert(action.event.position);
                }
            })?;
        }
        let mut tracer = Tracer {
            frame,
            first_writes,
            seen: FxHashSet::default(),
            pixels_left: self.limit.unwrap_or(DEFAULT_PIXELS).min(1024),
            trace: PixelTrace::default(),
        };
        tracer.follow(&location, None)?;
        Ok(tracer.trace)
    }
}

impl Tracer<'_> {
    fn note(&mut self, note: String) {
        add_notes(&mut self.trace.notes, [note]);
    }

    fn follow(&mut self, location: &PixelLocation, parent: Option<usize>) -> Result<()> {
        let frame = self.frame;
        let model = self.frame.model()?;
        let slice = location.slice;
        let Some(left) = self.pixels_left.checked_sub(1) else {
            self.note("The limit was reached before every path had ended.".to_owned());
            return Ok(());
        };
        self.pixels_left = left;
        let history = location.history(frame, &mut self.trace.notes)?;
        if history.is_empty() {
            let ([x, y], name) = (location.pixel, model.objects().name(slice.image));
            self.note(format!("Pixel ({x}, {y}) of '{name}' comes from before this frame."));
        }
        for outcome in history.iter().rev() {
            let event = &outcome.touch.event;
            let Some(fragment) = outcome.fragments.iter().rfind(|fragment| fragment.failure.is_none()) else {
                continue;
            };
            let setup = event.class().bind_point().map(|_| frame.setup(event)).transpose()?;
            let Some(hides_earlier) = hides_earlier(location, outcome, setup.as_ref()) else {
                continue;
            };
            if !self
                .seen
                .insert((slice.image, slice.mip, slice.layer, location.pixel, event.position))
            {
                break;
            }
            let (sources, is_scene_draw) = match &setup {
                Some(setup) => self.sources_of_shader(location, outcome, fragment, setup)?,
                None => {
                    let is_image = |it: &Source| model.objects().image(it.resource_id).is_some();
                    (Vec::from_iter(outcome.touch.source.filter(is_image)), false)
                }
            };
            let index = self.trace.hops.len();
            self.trace.hops.push(Hop {
                depth: parent.map_or(0, |parent| self.trace.hops[parent].depth + 1),
                parent,
                event_id: event.id,
                name: outcome.touch.name(model),
                kind: outcome.touch.kind,
                is_scene_draw,
                resource_id: slice.image,
                resource_name: model.objects().name(slice.image),
                mip: slice.mip,
                layer: slice.layer,
                x: location.pixel[0],
                y: location.pixel[1],
                value: fragment.after.into(),
            });
            if is_scene_draw && !self.trace.draws.contains(&event.id) {
                self.trace.draws.push(event.id);
            }
            for source in sources {
                let part = TexturePart {
                    mip: Some(source.mip),
                    layer: Some(source.layer),
                    ..TexturePart::default()
                };
                let slice = frame.find_slice(Some(event.id), Some(&source.resource_id.into()), &part)?;
                let pixel = [0, 1].map(|axis| source.pixel[axis].min(slice.size[axis] - 1));
                let read = PixelLocation::new(model, slice.after(previous(model, event)), pixel)?;
                self.follow(&read, Some(index))?;
            }
            if hides_earlier {
                break;
            }
        }
        Ok(())
    }

    /// Largest image first. Also says whether the event is a draw of the scene.
    fn sources_of_shader(
        &mut self,
        location: &PixelLocation,
        outcome: &Outcome,
        fragment: &Fragment,
        setup: &Setup,
    ) -> Result<(Vec<Source>, bool)> {
        let action = self.frame.model()?.action(outcome.touch.event.id)?;
        let depth = &setup.fixed.depth;
        let state = self.frame.model()?.state(&action.event)?;
        let has_depth = state.subpass().is_some_and(|subpass| subpass.depth.is_some());
        let is_solid =
            has_depth && depth.depth_enable && depth.depth_write_mask && *depth.depth_function != vk::CompareOp::ALWAYS;
        let is_small = direct_draw(action).is_some_and(|draw| vertex_count(draw) <= FULL_SCREEN_VERTICES);
        let (stage, subject) = match outcome.touch.kind {
            Kind::Draw => (
                Stage::Fragment,
                LoggedInvocation::Fragment(location, &fragment.identity, true),
            ),
            _ => (
                Stage::Compute,
                LoggedInvocation::invocation([location.pixel[0], location.pixel[1], 0]),
            ),
        };
        let resources = setup
            .shader(stage)
            .map(|shader| shader.reflection())
            .transpose()?
            .map_or(&[][..], |it| &it.resources);
        let read = resources
            .iter()
            .filter(|it| it.is_used && it.image.is_some() && (it.is_read || it.kind != ResourceKind::StorageImage));
        let mut bound = read.flat_map(|it| state.descriptors(BindPoint::of(stage), it.set, it.binding));
        if (is_solid && !is_small) || !bound.any(|bound| self.is_made_here(&bound, &action.event)) {
            return Ok((Vec::new(), action.is_draw()));
        }
        if stage == Stage::Compute {
            self.note(
                "For a dispatch, the invocation whose global id is the pixel is taken to have written it.".to_owned(),
            );
        }
        let byte_limit = READ_LOG_BYTES;
        let detail = Detail::Reads { byte_limit };
        let reads = match log_invocation(self.frame, action, &subject, detail, &mut self.trace.notes) {
            Ok(logged) => logged.invocation.reads,
            Err(QueryError::Unavailable(cause) | QueryError::Shader(cause)) => {
                self.note(format!(
                    "The reads of event {} could not be followed: {cause}.",
                    action.event.id
                ));
                Vec::new()
            }
            Err(other) => return Err(other),
        };
        let mut by_image = BTreeMap::<_, Vec<Source>>::new();
        for (size, source) in reads
            .iter()
            .filter_map(|read| self.locate(&state, stage, read, location))
        {
            by_image
                .entry((std::cmp::Reverse(size), source.resource_id, source.mip, source.layer))
                .or_default()
                .push(source);
        }
        let sources: Vec<_> = by_image.values().filter_map(|taps| middle(taps)).collect();
        let is_scene_draw = action.is_draw() && (!is_small || sources.is_empty());
        Ok((sources, is_scene_draw))
    }

    fn is_made_here(&self, bound: &BoundDescriptor, event: &Event) -> bool {
        let format = bound.format.and_then(|format| vkreel_schema::format_info(*format));
        let first_write = bound.resource_id.and_then(|id| self.first_writes.get(&id));
        format.is_some_and(|it| it.component('R').is_some()) && first_write.is_some_and(|first| *first < event.position)
    }

    /// The texel that a read hits in the first mip level of its view, with the number of that level's texels.
    fn locate(
        &self,
        state: &EventState,
        stage: Stage,
        read: &ImageRead,
        location: &PixelLocation,
    ) -> Option<(u64, Source)> {
        let point = BindPoint::of(stage);
        let bound = state
            .descriptors(point, read.set, read.binding)
            .find(|bound| bound.element == read.element)?;
        let view = bound.view_id.filter(|_| self.is_made_here(&bound, &state.event))?;
        let view = state.model().objects().image_view(view)?;
        let described = state.descriptor_set(point, read.set)?.described(read.binding)?;
        let is_input = described.descriptor_type == vk::DescriptorType::INPUT_ATTACHMENT;
        let layer = match view.view_type {
            vk::ImageViewType::_2D => 0,
            vk::ImageViewType::_2D_ARRAY => read
                .coordinate
                .get(2)
                .map_or(0, |layer| layer.round() as u32)
                .min(view.range.layer_count.saturating_sub(1)),
            _ => return None,
        };
        let size = bound.size?;
        let coordinate = read.coordinate.first_chunk::<2>()?;
        let along = |axis: usize| match read.is_in_texels {
            _ if is_input => location.pixel[axis],
            true => coordinate[axis] as u32,
            false => (coordinate[axis] * f64::from(size[axis])) as u32,
        };
        let source = Source {
            resource_id: view.image.into(),
            mip: view.range.base_mip_level,
            layer: view.range.base_array_layer + layer,
            pixel: [0, 1].map(along),
        };
        Some((u64::from(size[0]) * u64::from(size[1]), source))
    }
}

/// Whether nothing that came before the event shows through it; `None` if it adds nothing to the pixel.
fn hides_earlier(location: &PixelLocation, outcome: &Outcome, setup: Option<&Setup>) -> Option<bool> {
    let is_changed = outcome.fragments.iter().any(|fragment| location.is_changed(fragment));
    let drawn = outcome.touch.attachment.zip(setup);
    let blend = drawn.and_then(|((subpass, target), setup)| {
        let mut blends = color_blends(Some(subpass), &setup.fixed);
        Some(blends.find(|(color, _)| color.view_id == target.view_id)?.1)
    });
    match (outcome.touch.kind, blend) {
        (Kind::Discard, _) => None,
        (Kind::Draw, Some(blend)) if blend.writes() => {
            let is_opaque = |fragment: &Fragment| {
                let alpha = fragment
                    .shaded
                    .and_then(|it| it.colors[0])
                    .map_or(0.0, |color| color[3]);
                let keeps_none = *blend.color.destination == vk::BlendFactor::ZERO
                    && *blend.color.source != vk::BlendFactor::DST_COLOR;
                let is_covered = *blend.color.destination == vk::BlendFactor::ONE_MINUS_SRC_ALPHA && alpha >= 1.0;
                fragment.failure.is_none() && (!blend.enabled || keeps_none || is_covered)
            };
            let hides = blend.write_mask.bits() & 0b111 == 0b111 && outcome.fragments.iter().any(is_opaque);
            (hides || is_changed).then_some(hides)
        }
        (Kind::Draw | Kind::StorageWrite, _) => is_changed.then_some(true),
        _ => Some(true),
    }
}

fn middle(taps: &[Source]) -> Option<Source> {
    let mean = [0, 1].map(|axis| taps.iter().map(|tap| f64::from(tap.pixel[axis])).sum::<f64>() / taps.len() as f64);
    let distance = |tap: &&Source| (f64::from(tap.pixel[0]) - mean[0]).hypot(f64::from(tap.pixel[1]) - mean[1]);
    taps.iter()
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
        .copied()
}
