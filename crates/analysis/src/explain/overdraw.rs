//! How many fragments each pixel gets.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, Id, ImageId};
use vkreel_editing::{QueryKind, Rewrites, RunPlan};
use vkreel_pixels::{FileType, Texels};
use vkreel_shader::{EntryPoint, FragmentCounter};
use vulkanalia::vk;

use super::{EventChoice, Severity};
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
}

/// How many fragments each pixel of one render target gets from the chosen draws.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Overdraw {
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    /// The same as `size`.
    pub main_resolution: [u32; 2],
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
    /// Rows of counts. The layers and views of a pass add up.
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
    fn target<'a>(&self, model: &FrameModel, draws: &[(&Action, &'a Subpass)]) -> Result<&'a RenderTarget> {
        let wanted = self
            .resource_id
            .as_ref()
            .map(|given| model.objects().find_typed::<vk::Image>(given))
            .transpose()?;
        let mut uses = BTreeMap::new();
        for (_, subpass) in draws {
            for target in subpass
                .targets()
                .filter(|target| wanted.is_none_or(|id| id == target.resource_id))
            {
                let is_first_colour = subpass
                    .colors
                    .first()
                    .is_some_and(|first| first.view_id == target.view_id);
                uses.entry((target.resource_id, target.mip, target.layer))
                    .or_insert((is_first_colour, 0, target))
                    .1 += 1;
            }
        }
        let most = uses
            .into_values()
            .max_by_key(|(is_first_colour, count, target)| (*is_first_colour, *count, target.size));
        let subject = wanted.map_or("any attachment".to_owned(), |id| {
            format!("'{}'", model.objects().name(id))
        });
        most.map(|(.., target)| target)
            .ok_or_else(|| QueryError::Unavailable(format!("none of the chosen events draws to {subject}")))
    }

    /// The counts of the target's pixels, and the samples of each draw.
    fn measure(
        &self,
        frame: &Inspector,
        draws: &[(&Action, &Subpass)],
        target: &RenderTarget,
    ) -> Result<(Vec<u32>, Vec<u64>, Vec<String>)> {
        let [width, height] = target.size;
        let pixel_count = width as usize * height as usize;
        let mut plan = RunPlan::at(draws.iter().map(|(draw, _)| draw.event)).with(QueryKind::Samples, 1);
        plan.scratch_bytes = (4 * pixel_count as u64).next_multiple_of(16);
        let mut device = Id::NULL;
        let mut rewrites = Rewrites::<bool>::default();
        let (slots, measured) = frame.run("counting fragments", &plan, |step, index| {
            let Some(mut setup) = step.repeatable_setup()? else {
                return step.keep().map(|()| None);
            };
            // Where the draw itself can count, its fragments also hide each other as they really do.
            let is_real = self.after_tests
                && !self.wireframe
                && !setup.shading_decides_coverage()?
                && !setup.has_side_effects()
                && !setup.fixed.multisample.sample_shading;
            if !is_real {
                setup = setup.without_writes().without_shading()?;
                setup = if self.after_tests { setup } else { setup.without_tests() };
                setup = if self.wireframe { setup.in_wireframe() } else { setup };
            }
            if draws[index].1.targets().any(|it| is_same(it, target)) {
                let counter = FragmentCounter {
                    address: step.scratch_address()?,
                    width,
                    height,
                    after_tests: self.after_tests,
                };
                let count = |entry: &EntryPoint| Ok((entry.with_fragment_counter(&counter)?, ()));
                let (shader, _) = rewrites.get(&setup.fragment_shader()?, self.after_tests, count)?;
                (setup, device) = (setup.with_shader(shader), step.device_id());
            }
            let slot = step.count_samples(&setup)?;
            if !is_real {
                step.keep()?;
            }
            Ok(Some(slot))
        })?;
        let mut counts: Vec<u32> = bytemuck::pod_collect_to_vec(measured.scratch(device));
        counts.resize(pixel_count, 0);
        let samples = slots
            .into_iter()
            .map(|slot| slot.map_or(0, |slot| measured.samples(slot)))
            .collect();
        Ok((counts, samples, measured.notes))
    }
}

fn is_same(one: &RenderTarget, other: &RenderTarget) -> bool {
    (one.resource_id, one.mip, one.layer) == (other.resource_id, other.mip, other.layer)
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
            f64::from(it.size[0]) * f64::from(it.size[1]) * f64::from(it.samples)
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
        let target = self.target(model, &draws)?;
        let (counts, samples, notes) = self.measure(frame, &draws, target)?;
        let max_overdraw = counts.iter().copied().max().unwrap_or(0);
        let mut histogram = vec![0u64; (max_overdraw as usize + 1).min(HISTOGRAM_LENGTH)];
        counts
            .iter()
            .for_each(|count| histogram[(*count as usize).min(HISTOGRAM_LENGTH - 1)] += 1);
        let total_fragments = counts.iter().copied().map(u64::from).sum::<u64>();
        let covered_pixels = counts.len() as u64 - histogram[0];
        let average_overdraw = total_fragments as f64 / covered_pixels.max(1) as f64;
        let severity = if average_overdraw > 5.0 {
            Severity::High
        } else if average_overdraw > 3.0 {
            Severity::Medium
        } else {
            Severity::Low
        };
        let on_target = draws
            .iter()
            .zip(&samples)
            .filter(|((_, subpass), samples)| **samples > 0 && subpass.targets().any(|it| is_same(it, target)));
        Ok(Overdraw {
            resource_id: target.resource_id,
            name: target.name.clone(),
            size: target.size,
            main_resolution: target.size,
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
