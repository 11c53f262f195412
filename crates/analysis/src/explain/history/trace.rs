//! Follows a pixel back through copies and full-screen passes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_editing::Setup;
use vkreel_shader::{ResourceKind, Stage};
use vulkanalia::vk;

use super::reads::{TexelRead, texels_read};
use super::replays::Outcome;
use super::{Fragment, ModificationKind as Kind, PixelHistory, PixelLocation, PixelValue};
use crate::contents::{Aspect, Slice, TexturePart};
use crate::explain::debug::LoggedInvocation;
use crate::explain::{add_notes, previous};
use crate::lookups::{color_blends, direct_draw, vertex_count};
use crate::model::{BindPoint, Event, Usage, UsageScanner};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each pixel that is followed costs several replays.
const DEFAULT_PIXELS: usize = 32;
/// Two triangles.
const FULL_SCREEN_VERTICES: u64 = 6;

/// Follows a pixel back through blits, copies, resolves and full-screen passes to the draws of the scene behind it.
///
/// It logs where each pass reads the images that the frame has written, in which face and mip level. Of several reads
/// of one image, as in a blur, it follows the middle one. A resolve leads to every sample.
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
    /// The scene's draws that the pixel comes from: first those on the path through the largest colour images, latest first.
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
    pub sample: Option<u32>,
    pub aspect: Aspect,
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
        let measured = frame.frame_use_in_replay()?;
        let mut scanner = UsageScanner::measured(model, &measured);
        for action in model.actions_until(&location.slice.event) {
            scanner.scan(&action.event, &mut |usage, _, ids| {
                for id in ids.iter().filter(|_| usage.writes() && usage != Usage::Discard) {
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
                // Another sample of the pixel may have other events beneath this one.
                if hides_earlier { break } else { continue }
            }
            let (sources, is_scene_draw) = match &setup {
                Some(setup) => self.sources_of_shader(location, outcome, fragment, setup)?,
                None => (self.sources_of_copy(location, outcome)?, false),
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
                sample: slice.sample,
                aspect: slice.aspect,
                x: location.pixel[0],
                y: location.pixel[1],
                value: outcome.fragments.last().unwrap_or(fragment).after.into(),
            });
            if is_scene_draw && !self.trace.draws.contains(&event.id) {
                self.trace.draws.push(event.id);
            }
            for source in sources {
                self.follow(&source, Some(index))?;
            }
            if hides_earlier {
                break;
            }
        }
        Ok(())
    }

    /// A pixel that an event reads, as it is before the event.
    fn read_by(&self, event: &Event, resource: ObjectId, part: TexturePart, pixel: [u32; 2]) -> Result<PixelLocation> {
        let model = self.frame.model()?;
        let slice = self.frame.find_slice(Some(event.id), Some(&resource.into()), &part)?;
        let pixel = [0, 1].map(|axis| pixel[axis].min(slice.size[axis] - 1));
        PixelLocation::new(model, slice.after(previous(model, event)), pixel)
    }

    fn sources_of_copy(&self, location: &PixelLocation, outcome: &Outcome) -> Result<Vec<PixelLocation>> {
        let objects = self.frame.model()?.objects();
        let Some((source, image)) = outcome
            .touch
            .source
            .and_then(|it| Some((it, objects.image(it.resource_id)?)))
        else {
            return Ok(Vec::new());
        };
        let Slice { aspect, sample, .. } = location.slice;
        let samples = sample.map_or(0..image.samples, |sample| sample..sample + 1);
        let read = |sample| {
            let part = TexturePart {
                mip: Some(source.mip),
                layer: Some(source.layer),
                sample: Some(sample),
                aspect: Some(aspect).filter(|it| image.layouts.aspects().contains(&it.flags())),
                ..TexturePart::default()
            };
            self.read_by(&outcome.touch.event, source.resource_id, part, source.pixel)
        };
        samples.map(read).collect()
    }

    /// Colour first, and then by size. Also says whether the event is a draw of the scene.
    fn sources_of_shader(
        &mut self,
        location: &PixelLocation,
        outcome: &Outcome,
        fragment: &Fragment,
        setup: &Setup,
    ) -> Result<(Vec<PixelLocation>, bool)> {
        let action = &self
            .frame
            .model()?
            .action(outcome.touch.event.id)?
            .at(&outcome.touch.event);
        let depth = &setup.fixed.depth;
        let state = self.frame.model()?.state(&action.event)?;
        let has_depth = state.subpass().is_some_and(|subpass| subpass.depth.is_some());
        let is_solid =
            has_depth && depth.depth_enable && depth.depth_write_mask && *depth.depth_function != vk::CompareOp::ALWAYS;
        let is_small = direct_draw(action).is_some_and(|draw| vertex_count(draw) <= FULL_SCREEN_VERTICES);
        let subject = match &outcome.site {
            Some(site) => LoggedInvocation::Fragment(site, fragment),
            None => LoggedInvocation::invocation([location.pixel[0], location.pixel[1], 0]),
        };
        let stage = subject.stage();
        let resources = setup
            .shader(stage)
            .map(|shader| shader.reflection())
            .transpose()?
            .map_or(&[][..], |it| &it.resources);
        let read = resources
            .iter()
            .filter(|it| it.is_used && it.image.is_some() && (it.is_read || it.kind != ResourceKind::StorageImage));
        let mut bound = read.flat_map(|it| state.descriptors(BindPoint::of(stage), it.set, it.binding));
        if (is_solid && !is_small)
            || !bound.any(|bound| bound.resource_id.is_some_and(|id| self.is_made_here(id, &action.event)))
        {
            return Ok((Vec::new(), action.is_draw()));
        }
        if stage == Stage::Compute {
            self.note(
                "For a dispatch, the invocation whose global id is the pixel is taken to have written it.".to_owned(),
            );
        }
        let reads = match texels_read(self.frame, action, &subject, &mut self.trace.notes) {
            Ok(reads) => reads,
            Err(QueryError::Unavailable(cause) | QueryError::Shader(cause)) => {
                self.note(format!(
                    "The reads of event {} could not be followed: {cause}.",
                    action.event.id
                ));
                Vec::new()
            }
            Err(other) => return Err(other),
        };
        let mut by_image = BTreeMap::<_, Vec<TexelRead>>::new();
        for read in reads
            .into_iter()
            .filter(|read| self.is_made_here(read.image.into(), &action.event))
        {
            by_image
                .entry((read.image, read.view, read.mip, read.layer, read.sample))
                .or_default()
                .push(read);
        }
        let mut sources = Vec::new();
        for read in by_image.values().filter_map(|taps| middle(taps)) {
            let part = TexturePart {
                mip: Some(read.mip),
                layer: Some(read.layer),
                sample: read.sample,
                ..TexturePart::default()
            };
            sources.push(self.read_by(&action.event, read.view.into(), part, read.pixel)?);
        }
        let texels = |slice: &Slice| u64::from(slice.size[0]) * u64::from(slice.size[1]);
        sources.sort_by_key(|it| (it.slice.aspect != Aspect::Color, std::cmp::Reverse(texels(&it.slice))));
        let is_scene_draw =
            action.is_draw() && (!is_small || !sources.iter().any(|it| it.slice.aspect == Aspect::Color));
        Ok((sources, is_scene_draw))
    }

    fn is_made_here(&self, image: ObjectId, event: &Event) -> bool {
        self.first_writes
            .get(&image)
            .is_some_and(|first| *first < event.position)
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

fn middle(taps: &[TexelRead]) -> Option<&TexelRead> {
    let mean = [0, 1].map(|axis| taps.iter().map(|tap| f64::from(tap.pixel[axis])).sum::<f64>() / taps.len() as f64);
    let distance = |tap: &&TexelRead| (f64::from(tap.pixel[0]) - mean[0]).hypot(f64::from(tap.pixel[1]) - mean[1]);
    taps.iter()
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
}
