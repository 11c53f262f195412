//! How many fragments each pixel gets.

mod counting;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_pixels::{FileType, Texels};
use vulkanalia::vk;

use self::counting::{Counting, Counts, rendered_layer};
use super::{EventChoice, Severity};
use crate::contents::check_view;
use crate::model::{Action, FrameModel, RenderTarget, Subpass};
use crate::queries::Appearance;
use crate::values::{Array, ResourceRef};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// The colours of 0, 1, 2 and more fragments. The last stands for all higher counts.
const HEAT: [[u8; 3]; 11] = [
    [0, 0, 0],
    [20, 40, 140],
    [0, 120, 220],
    [0, 190, 170],
    [70, 200, 60],
    [230, 220, 0],
    [250, 160, 0],
    [240, 90, 0],
    [220, 20, 20],
    [240, 90, 200],
    [255, 255, 255],
];
const HISTOGRAM_LENGTH: usize = 256;
/// Each takes a replay.
const MAX_LAYERS: usize = 64;

/// Counts the fragments at each pixel of a render target, and gives a heat map.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AnalyzeOverdraw {
    /// The number of worst pixels to list; 64 by default. Every pixel is counted.
    pub sample_count: Option<usize>,
    /// A render target; by default the colour target that the chosen events draw to most.
    pub resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    pub events: EventChoice,
    /// Count only the fragments that pass the depth and stencil tests.
    #[serde(default)]
    pub after_tests: bool,
    /// Count the fragments of the primitives' edges.
    #[serde(default)]
    pub wireframe: bool,
    /// The target's mip level; by default the one that is drawn to most.
    pub mip: Option<u32>,
    /// One layer of the target's image; by default all that the draws can reach.
    pub layer: Option<u32>,
    /// One view of a multiview pass, in place of `layer`.
    pub view: Option<u32>,
    /// One draw of an indirect draw or a multi-draw, from 0. That must be the only draw chosen.
    pub sub_draw: Option<u32>,
}

/// How many fragments each pixel of one render target gets from the chosen draws.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Overdraw {
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    /// The same as `size`.
    pub main_resolution: [u32; 2],
    pub mip: u32,
    /// Those that were counted. Each has pixels of its own.
    pub layers: Vec<u32>,
    /// To any target.
    pub total_draws_analyzed: usize,
    pub total_fragments: u64,
    pub covered_pixels: u64,
    /// Fragments for each covered pixel.
    pub average_overdraw: f64,
    /// The same measurement, under `renderdoc_parser`'s name.
    pub estimated_avg_overdraw: f64,
    pub max_overdraw: u32,
    /// `medium` above an average of 3, and `high` above 5.
    pub severity: Severity,
    /// The number of pixels with 0, 1, 2 and more fragments. Element 255 takes in all higher counts.
    pub histogram: Vec<u64>,
    pub hotspots: Vec<OverdrawnPixel>,
    /// The draw that has most fragments on the target.
    pub heaviest_event: Option<EventId>,
    /// Each set of attachments, most fragments first.
    pub per_rt_breakdown: Vec<TargetOverdraw>,
    pub hint: String,
    pub note: String,
    pub notes: Vec<String>,
    /// Rows of counts. Of several layers or views, each is the greatest.
    pub counts: Array,
    /// A PNG file: black for 0, then blue, green, yellow and red, and white from 10 on.
    pub heat_map: Blob,
}

/// A pixel, and the number of its fragments.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OverdrawnPixel {
    pub pixel: [u32; 2],
    pub count: u32,
}

/// The samples of the chosen draws that share one set of attachments.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TargetOverdraw {
    pub render_targets: Vec<ImageId>,
    pub rt_summary: String,
    pub draw_count: usize,
    pub samples: u64,
    /// Over the whole target, covered or not.
    pub samples_per_pixel: f64,
}

impl AnalyzeOverdraw {
    fn target<'a>(
        &self,
        model: &FrameModel,
        draws: &[(&Action, &'a Subpass)],
    ) -> Result<(&'a Subpass, &'a RenderTarget)> {
        let wanted = self
            .resource_id
            .as_ref()
            .map(|given| model.objects().find_typed::<vk::Image>(given))
            .transpose()?;
        let view = self
            .resource_id
            .as_ref()
            .and_then(|given| model.objects().image_view(model.objects().find_view(given)?));
        let mip = self.mip.or(view.map(|view| view.range.base_mip_level));
        let layer = self.layer.or(view.map(|view| view.range.base_array_layer));
        let is_wanted = |target: &&RenderTarget| {
            wanted.is_none_or(|id| id == target.resource_id)
                && mip.is_none_or(|mip| mip == target.mip)
                && layer.is_none_or(|layer| (target.layer..target.layer + target.layer_count).contains(&layer))
        };
        let mut uses = BTreeMap::new();
        for (_, subpass) in draws {
            for target in subpass.targets().filter(is_wanted) {
                let is_first_colour = subpass
                    .colors
                    .first()
                    .is_some_and(|first| first.view_id == target.view_id);
                uses.entry((target.resource_id, target.mip, target.layer))
                    .or_insert((is_first_colour, 0, (*subpass, target)))
                    .1 += 1;
            }
        }
        let most = uses
            .into_values()
            .max_by_key(|(is_first_colour, count, (_, target))| (*is_first_colour, *count, target.size));
        let subject = wanted.map_or("any attachment".to_owned(), |id| {
            format!("'{}'", model.objects().name(id))
        });
        let subject = if mip.or(layer).is_some() {
            format!("that part of {subject}")
        } else {
            subject
        };
        most.map(|(.., target)| target)
            .ok_or_else(|| QueryError::Unavailable(format!("none of the chosen events draws to {subject}")))
    }

    /// Of the target's image.
    fn layers(
        &self,
        frame: &Inspector,
        draws: &[(&Action, &Subpass)],
        (subpass, target): (&Subpass, &RenderTarget),
    ) -> Result<Vec<u32>> {
        match (self.layer, self.view) {
            (Some(_), Some(_)) => return Err(QueryError::Usage("give a layer or a view, not both".to_owned())),
            (Some(layer), None) => return Ok(vec![layer]),
            (None, Some(view)) => return Ok(vec![target.layer + check_view(Some(subpass), view)?]),
            (None, None) if target.layer_count == 1 => return Ok(vec![target.layer]),
            (None, None) => {}
        }
        let mut layers = BTreeSet::new();
        for (draw, subpass) in draws {
            let mut gives_layer = false;
            for launch in frame.launches(&draw.event)? {
                gives_layer |= frame.setup(&launch)?.gives_primitives("Layer");
            }
            let is_reached = |own: u32| match subpass.view_mask {
                0 => own == 0 || gives_layer,
                mask => mask.unbounded_shr(own) & 1 != 0,
            };
            let all = target.layer..target.layer + target.layer_count;
            layers.extend(all.filter(|layer| rendered_layer(subpass, target, *layer).is_some_and(is_reached)));
        }
        if layers.len() > MAX_LAYERS {
            let count = layers.len();
            return Err(QueryError::Usage(format!(
                "the draws can reach {count} layers, and {MAX_LAYERS} are counted at most: give a layer"
            )));
        }
        Ok(layers.into_iter().collect())
    }

    /// Those of a sub-draw are what it adds to those of the ones before it.
    fn count(
        &self,
        frame: &Inspector,
        counting: &Counting,
        draws: &[(&Action, &Subpass)],
        notes: &mut Vec<String>,
    ) -> Result<Counts> {
        let (Some(sub_draw), [(draw, _)]) = (self.sub_draw, draws) else {
            return match self.sub_draw {
                Some(_) => Err(QueryError::Usage("a sub_draw needs event_ids with one draw".to_owned())),
                None => counting.run(frame, draws, notes),
            };
        };
        let mut up_to = |last| frame.up_to_sub_draw(&draw.event, Some(last), || counting.run(frame, draws, notes));
        let mut counts = up_to(sub_draw)?;
        if let Some(earlier) = sub_draw.checked_sub(1).map(up_to).transpose()? {
            counts
                .fragments
                .iter_mut()
                .zip(earlier.fragments)
                .for_each(|(all, earlier)| *all = all.saturating_sub(earlier));
            counts.samples[0] = counts.samples[0].saturating_sub(earlier.samples[0]);
        }
        Ok(counts)
    }
}

fn layer_count(subpass: &Subpass, target: &RenderTarget) -> u32 {
    match subpass.view_mask {
        0 => target.layer_count,
        mask => mask.count_ones(),
    }
}

fn breakdown(draws: &[(&Action, &Subpass)], samples: &[u64]) -> Vec<TargetOverdraw> {
    let mut sets = BTreeMap::new();
    for ((_, subpass), samples) in draws.iter().zip(samples) {
        let render_targets: Vec<_> = subpass.targets().map(|target| target.resource_id).collect();
        let set = sets.entry(render_targets.clone()).or_insert_with(|| {
            let summary = |it: &RenderTarget| format!("{} {}x{} {}", it.name, it.size[0], it.size[1], it.format);
            TargetOverdraw {
                render_targets,
                rt_summary: Vec::from_iter(subpass.targets().map(summary)).join(", "),
                ..TargetOverdraw::default()
            }
        });
        let room = subpass.targets().next().map_or(1.0, |it| {
            f64::from(it.size[0]) * f64::from(it.size[1]) * f64::from(it.samples) * f64::from(layer_count(subpass, it))
        });
        set.draw_count += 1;
        set.samples += samples;
        set.samples_per_pixel += *samples as f64 / room;
    }
    let mut sets: Vec<_> = sets.into_values().collect();
    sets.sort_by_key(|set| std::cmp::Reverse(set.samples));
    sets
}

fn hotspots(counts: &[u32], width: u32, limit: usize) -> Vec<OverdrawnPixel> {
    let mut worst: Vec<_> = (0u32..)
        .zip(counts)
        .filter(|(_, count)| **count > 0)
        .map(|(index, count)| (!*count, index))
        .collect();
    if limit < worst.len() {
        worst.select_nth_unstable(limit);
        worst.truncate(limit);
    }
    worst.sort_unstable();
    worst
        .into_iter()
        .map(|(inverse, index)| OverdrawnPixel {
            pixel: [index % width, index / width],
            count: !inverse,
        })
        .collect()
}

fn heat_map(counts: &[u32], [width, height]: [u32; 2]) -> Result<Blob> {
    let colours: Vec<_> = counts
        .iter()
        .map(|count| HEAT[(*count as usize).min(HEAT.len() - 1)])
        .collect();
    let aspect = vk::ImageAspectFlags::COLOR;
    let texels = Texels::new(colours.as_flattened(), vk::Format::R8G8B8_UNORM, aspect, width, height)?;
    Ok(texels
        .encode(FileType::Png, &Appearance::default().mapping(&texels, "rgb")?)?
        .into())
}

impl Query for AnalyzeOverdraw {
    const NAME: &'static str = "analyze_overdraw";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Overdraw;

    fn run(&self, frame: &Inspector) -> Result<Overdraw> {
        let model = frame.model()?;
        let draws = self.events.actions(model)?.into_iter().filter(|it| it.is_draw());
        let draws = Vec::from_iter(draws.filter_map(|draw| Some((draw, model.subpass_at(&draw.event)?))));
        let (subpass, target) = self.target(model, &draws)?;
        let layers = self.layers(frame, &draws, (subpass, target))?;
        let mut counts = vec![0; target.size[0] as usize * target.size[1] as usize];
        let mut histogram = vec![0u64; HISTOGRAM_LENGTH];
        let (mut total_fragments, mut samples, mut notes) = (0, Vec::new(), Vec::new());
        for layer in layers.iter().copied() {
            let counting = Counting {
                target,
                layer,
                after_tests: self.after_tests,
                wireframe: self.wireframe,
            };
            let own = self.count(frame, &counting, &draws, &mut notes)?;
            for (greatest, count) in counts.iter_mut().zip(own.fragments) {
                *greatest = count.max(*greatest);
                histogram[(count as usize).min(HISTOGRAM_LENGTH - 1)] += 1;
                total_fragments += u64::from(count);
            }
            samples = own.samples;
        }
        let max_overdraw = counts.iter().copied().max().unwrap_or(0);
        histogram.truncate(max_overdraw as usize + 1);
        let covered_pixels: u64 = histogram[1..].iter().sum();
        let average_overdraw = total_fragments as f64 / covered_pixels.max(1) as f64;
        let severity = if average_overdraw > 5.0 {
            Severity::High
        } else if average_overdraw > 3.0 {
            Severity::Medium
        } else {
            Severity::Low
        };
        let on_target = draws.iter().zip(&samples).filter(|((_, subpass), samples)| {
            **samples > 0 && layers.iter().any(|it| rendered_layer(subpass, target, *it).is_some())
        });
        Ok(Overdraw {
            resource_id: target.resource_id,
            name: target.name.clone(),
            size: target.size,
            main_resolution: target.size,
            mip: target.mip,
            layers: layers.clone(),
            total_draws_analyzed: draws.len(),
            total_fragments,
            covered_pixels,
            average_overdraw,
            estimated_avg_overdraw: average_overdraw,
            max_overdraw,
            severity,
            histogram,
            hotspots: hotspots(&counts, target.size[0], self.sample_count.unwrap_or(64)),
            heaviest_event: on_target
                .rev()
                .max_by_key(|(_, samples)| **samples)
                .map(|((draw, _), _)| draw.event.id),
            per_rt_breakdown: breakdown(&draws, &samples),
            hint: match severity {
                Severity::Low => "Overdraw is low.",
                _ => "Draw opaque objects front to back or after a depth pass, and make blended ones fewer or tighter.",
            }
            .to_owned(),
            note: format!(
                "Counted on the GPU, {} the depth and stencil tests.",
                if self.after_tests { "after" } else { "before" }
            ),
            notes,
            heat_map: heat_map(&counts, target.size)?,
            counts: Array::new(&[target.size[1] as usize, target.size[0] as usize], &counts),
        })
    }
}
