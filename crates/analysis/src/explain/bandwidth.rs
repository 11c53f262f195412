//! An estimate of the bytes that a frame reads and writes.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_editing::Counter;
use vulkanalia::vk;

use super::diagnose::attachment_risks;
use super::metrics::count;
use crate::lookups::{color_blends, does_work, first_descriptor, texel_bytes};
use crate::model::{Action, ActionFlag, FrameModel, Objects, RenderTarget, Work};
use crate::values::Named;
use crate::{GpuUse, Inspector, Query, Result};

const MEGABYTE: f64 = 1024.0 * 1024.0;
const LISTED_TARGETS: usize = 10;
const NOTE: &str = "An estimate. Samples, vertices and invocations are measured; each is taken to move its bytes once, with no \
    cache or compression. An invocation reads one texel of each texture, and no event reads more of a resource than it \
    holds. Depth is read only for samples that pass.";

/// Estimates the frame's memory traffic from measured counts of samples, vertices and invocations.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AnalyzeBandwidth {}

/// An estimate of the frame's memory traffic, in units of 2^20 bytes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Bandwidth {
    pub estimated_total_bandwidth_mb: f64,
    pub breakdown: BandwidthBreakdown,
    /// Most traffic first.
    pub passes: Vec<PassTraffic>,
    /// Attachments that a tile-based GPU would move for nothing.
    pub tile_bandwidth_warnings: Vec<String>,
    pub note: String,
    pub notes: Vec<String>,
}

/// The frame's traffic by kind of resource, and the render targets that have most.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct BandwidthBreakdown {
    pub render_targets: Traffic,
    /// Sampled and storage images.
    pub textures: Traffic,
    /// Vertices, indices, constants and storage buffers.
    pub buffers: Traffic,
    /// Copies, blits, resolves and clears outside render passes.
    pub transfers: Traffic,
    pub top_render_targets: Vec<TargetTraffic>,
}

/// What is read and written, in units of 2^20 bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Traffic {
    pub read_mb: f64,
    pub write_mb: f64,
}

/// The traffic of one image as an attachment, over the whole frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TargetTraffic {
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
    pub draw_count: usize,
    pub estimated_read_mb: f64,
    pub estimated_write_mb: f64,
    pub estimated_total_mb: f64,
}

/// All that one pass reads and writes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PassTraffic {
    /// In `list_passes`.
    pub pass_index: usize,
    pub name: String,
    pub start_event: EventId,
    pub estimated_total_mb: f64,
}

impl Traffic {
    fn add(&mut self, bytes: f64, reads: bool, writes: bool) {
        self.read_mb += if reads { bytes / MEGABYTE } else { 0.0 };
        self.write_mb += if writes { bytes / MEGABYTE } else { 0.0 };
    }

    fn total(&self) -> f64 {
        self.read_mb + self.write_mb
    }
}

/// Of a buffer, or of an image's first mip level.
fn resource_bytes(objects: &Objects, id: ObjectId) -> Option<f64> {
    let of_image = |image: &vkreel_state::Image| {
        let counts = [
            image.extent.width,
            image.extent.height,
            image.extent.depth,
            image.layers,
            image.samples,
        ];
        counts.map(f64::from).iter().product::<f64>() * texel_bytes(image.format)
    };
    objects
        .image(id)
        .map(of_image)
        .or(objects.buffer(id).map(|buffer| buffer.size as f64))
}

#[derive(Default)]
struct TrafficTotals<'a> {
    kinds: BandwidthBreakdown,
    /// With their numbers of draws.
    targets: BTreeMap<ImageId, (&'a RenderTarget, usize, Traffic)>,
}

impl<'a> TrafficTotals<'a> {
    fn total(&self) -> f64 {
        let kinds = &self.kinds;
        kinds.render_targets.total() + kinds.textures.total() + kinds.buffers.total() + kinds.transfers.total()
    }

    fn add_samples(&mut self, target: &'a RenderTarget, samples: f64, [reads, writes]: [bool; 2], draws: usize) {
        let bytes = samples * texel_bytes(*target.format);
        let own = self
            .targets
            .entry(target.resource_id)
            .or_insert((target, 0, Traffic::default()));
        own.1 += draws;
        own.2.add(bytes, reads, writes);
        self.kinds.render_targets.add(bytes, reads, writes);
    }

    fn add_action(&mut self, frame: &'a Inspector, action: &Action, counts: &BTreeMap<Counter, u64>) -> Result<()> {
        let model = frame.model()?;
        let count = |counter| counts.get(&counter).copied().unwrap_or(0) as f64;
        if let Work::Transfer { source, destination } = action.work {
            let [from, to] = [source, destination].map(|id| resource_bytes(model.objects(), id));
            let bytes = from.into_iter().chain(to).reduce(f64::min).unwrap_or(0.0);
            self.kinds.transfers.add(bytes, from.is_some(), to.is_some());
        }
        if !action.runs_shaders() {
            return Ok(());
        }
        let state = model.state(&action.event)?;
        let setup = frame.setup(&action.event)?;
        if let Some(subpass) = state.subpass() {
            let fixed = &setup.fixed;
            let samples = count(Counter::SamplesPassed);
            for (target, blend) in color_blends(Some(subpass), fixed) {
                self.add_samples(target, samples, [blend.writes() && blend.enabled, blend.writes()], 1);
            }
            if let Some(target) = subpass.depth_or_stencil() {
                let is_tested = fixed.depth.depth_enable || fixed.stencil.stencil_enable;
                let is_written = fixed.depth.depth_enable && fixed.depth.depth_write_mask;
                self.add_samples(target, samples, [is_tested, is_written], 1);
            }
            let per_vertex = fixed.vertex_bindings.iter().filter(|it| !it.per_instance);
            let stride: u32 = per_vertex.map(|it| it.stride).sum();
            let indices = state.index_buffer().filter(|_| action.flags.has(ActionFlag::Indexed));
            let vertex_bytes = count(Counter::VertexInvocations) * f64::from(stride);
            let index_bytes = count(Counter::InputVertices) * f64::from(indices.map_or(0, |it| it.byte_stride));
            self.kinds.buffers.add(vertex_bytes + index_bytes, true, false);
        }
        for shader in &setup.shaders {
            let invocations = count(match shader.stage {
                vkreel_shader::Stage::Fragment => Counter::FragmentInvocations,
                vkreel_shader::Stage::Compute => Counter::ComputeInvocations,
                _ => Counter::VertexInvocations,
            });
            let mut seen = BTreeSet::new();
            let resources = shader.reflection().map_or(&[][..], |it| &it.resources);
            for resource in resources.iter().filter(|it| it.is_used) {
                let is_new = seen.insert((resource.set, resource.binding));
                let Some(bound) = first_descriptor(&state, shader.stage, resource).filter(|_| is_new) else {
                    continue;
                };
                let reads = resource.is_read || !resource.is_written;
                let writes = resource.is_written;
                let room = bound
                    .byte_size
                    .map(|size| size as f64)
                    .or(bound.resource_id.and_then(|id| resource_bytes(model.objects(), id)));
                // An invocation is taken to touch one vector of a buffer.
                let bytes =
                    (invocations * bound.format.map_or(16.0, |format| texel_bytes(*format))).min(room.unwrap_or(0.0));
                match bound.byte_size {
                    Some(_) => self.kinds.buffers.add(bytes, reads, writes),
                    None => self.kinds.textures.add(bytes, reads, writes),
                }
            }
        }
        Ok(())
    }

    fn add_clears_and_resolves(&mut self, model: &'a FrameModel, subpasses: std::ops::Range<usize>) {
        for subpass in &model.subpasses()[subpasses] {
            let samples = |target: &RenderTarget| {
                f64::from(subpass.render_area.width) * f64::from(subpass.render_area.height) * f64::from(target.samples)
            };
            let cleared = subpass.targets().filter(|target| target.clear_value.is_some());
            for target in cleared.chain(&subpass.resolves) {
                self.add_samples(target, samples(target), [false, true], 0);
            }
            let is_resolved = |color: &&RenderTarget| subpass.resolves.iter().any(|resolve| resolve.slot == color.slot);
            for target in subpass.colors.iter().filter(is_resolved) {
                self.add_samples(target, samples(target), [true, false], 0);
            }
        }
    }
}

impl Query for AnalyzeBandwidth {
    const NAME: &'static str = "analyze_bandwidth";
    const GPU: GpuUse = GpuUse::Always;
    type Output = Bandwidth;

    fn run(&self, frame: &Inspector) -> Result<Bandwidth> {
        let model = frame.model()?;
        let mut notes = Vec::new();
        let mut totals = TrafficTotals::default();
        let mut passes = Vec::new();
        let work_of = |pass| model.actions_of(pass).iter().filter(|action| does_work(action));
        let work = Vec::from_iter(model.passes().iter().flat_map(work_of));
        let mut counts = count(frame, &work, &Counter::ALL, &mut notes)?.into_iter();
        for (pass_index, pass) in model.passes().iter().enumerate() {
            let before = totals.total();
            totals.add_clears_and_resolves(model, pass.subpasses.clone());
            work_of(pass)
                .zip(&mut counts)
                .try_for_each(|(action, counts)| totals.add_action(frame, action, &counts))?;
            let start_event = model.actions_of(pass)[0].event.id;
            passes.push(PassTraffic {
                pass_index,
                name: pass.name.clone(),
                start_event,
                estimated_total_mb: totals.total() - before,
            });
        }
        passes.sort_by(|one, other| other.estimated_total_mb.total_cmp(&one.estimated_total_mb));
        let describe = |(target, draw_count, traffic): &(&RenderTarget, usize, Traffic)| TargetTraffic {
            resource_id: target.resource_id,
            name: target.name.clone(),
            size: target.size,
            format: target.format,
            draw_count: *draw_count,
            estimated_read_mb: traffic.read_mb,
            estimated_write_mb: traffic.write_mb,
            estimated_total_mb: traffic.total(),
        };
        let mut top_render_targets: Vec<_> = totals.targets.values().map(describe).collect();
        top_render_targets.sort_by(|one, other| other.estimated_total_mb.total_cmp(&one.estimated_total_mb));
        top_render_targets.truncate(LISTED_TARGETS);
        Ok(Bandwidth {
            estimated_total_bandwidth_mb: totals.total(),
            breakdown: BandwidthBreakdown {
                top_render_targets,
                ..totals.kinds
            },
            passes,
            tile_bandwidth_warnings: attachment_risks(model)?
                .into_iter()
                .map(|finding| finding.detail)
                .collect(),
            note: NOTE.to_owned(),
            notes,
        })
    }
}
