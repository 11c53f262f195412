//! The capture and the frame as a whole.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vulkanalia::vk;

use super::{ListBuffers, ListTextures};
use crate::model::{ActionFlag, FrameModel};
use crate::values::Named;
use crate::{Effect, GpuUse, Inspector, Query, Result};

const API: &str = "Vulkan";

/// Behaviour that often surprises, by the vendor's PCI id.
const QUIRKS: [(u32, &[&str]); 4] = [
    (
        0x5143,
        &[
            "Adreno: mediump (RelaxedPrecision) values are really 16 bits wide, so large coordinates and long sums lose precision.",
            "Adreno: R11G11B10_FLOAT has no sign, and drivers have differed in what a negative output becomes; clamp it first.",
            "Adreno: some drivers have picked the wrong mip level in textureLod; compare with another GPU.",
        ],
    ),
    (
        0x13b5,
        &[
            "Mali: do not rely on what a negative output becomes in R11G11B10_FLOAT; clamp it first.",
            "Mali: a shader that can discard, or that writes depth, delays depth updates and so weakens early-Z.",
            "Mali: mediump (RelaxedPrecision) values are 16 bits wide, so sums over many terms drift.",
        ],
    ),
    (
        0x1010,
        &[
            "PowerVR: rendering is tile-based and deferred, so blending and discard defeat its hidden surface removal.",
            "PowerVR: few samplers can be bound to one stage; check maxPerStageDescriptorSamplers.",
        ],
    ),
    (
        0x106b,
        &[
            "Apple GPU: loading and storing attachments moves tile memory, so clear or discard them where you can.",
            "Apple GPU: float16 saves registers and time wherever its precision is enough.",
        ],
    ),
];

/// Builds the frame's model, and counts what is in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct OpenCapture {}

/// The capture's path, and counts of what one frame of it holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OpenedCapture {
    pub filepath: String,
    pub api: String,
    pub frame: u64,
    pub total_events: usize,
    pub total_actions: usize,
    /// The number of actions under no label.
    pub root_actions: usize,
    pub textures: usize,
    pub buffers: usize,
}

impl Query for OpenCapture {
    const NAME: &'static str = "open_capture";
    const GPU: GpuUse = GpuUse::Never;
    type Output = OpenedCapture;

    fn run(&self, frame: &Inspector) -> Result<OpenedCapture> {
        let model = frame.model()?;
        let objects = model.objects().living();
        let count = |wanted| objects.iter().filter(|object| object.object_type == wanted).count();
        Ok(OpenedCapture {
            filepath: frame.reader().path().display().to_string(),
            api: API.to_owned(),
            frame: frame.number(),
            total_events: model.events().len(),
            total_actions: model.actions().len(),
            root_actions: model.children(None).count(),
            textures: count(vk::ObjectType::IMAGE),
            buffers: count(vk::ObjectType::BUFFER),
        })
    }
}

/// Ends the replay and gives the GPU back. A later query starts it again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CloseCapture {}

/// Confirms that the replay has ended.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClosedCapture {
    pub status: String,
    pub filepath: String,
}

impl Query for CloseCapture {
    const NAME: &'static str = "close_capture";
    const GPU: GpuUse = GpuUse::Never;
    const EFFECT: Effect = Effect::ReleasesGpu;
    type Output = ClosedCapture;

    fn run(&self, frame: &Inspector) -> Result<ClosedCapture> {
        frame.release_gpu();
        Ok(ClosedCapture {
            status: "closed".to_owned(),
            filepath: frame.reader().path().display().to_string(),
        })
    }
}

/// The captured device and its known quirks, and the size of the picture.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetCaptureInfo {}

/// The captured program and device, with the frame's counts and the size of its picture.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaptureInfo {
    #[serde(flatten)]
    pub counts: OpenedCapture,
    pub program: String,
    pub device: Option<String>,
    pub vendor: Option<String>,
    pub driver: Option<String>,
    /// Of the colour target with the most draws.
    pub resolution: Option<[u32; 2]>,
    pub main_color_format: Option<Named<vk::Format>>,
    /// The event that `set_event` chose.
    pub current_event: Option<EventId>,
    /// Of the captured device, whichever GPU replays it.
    pub known_gpu_quirks: Vec<String>,
}

impl Query for GetCaptureInfo {
    const NAME: &'static str = "get_capture_info";
    const GPU: GpuUse = GpuUse::Never;
    type Output = CaptureInfo;

    fn run(&self, frame: &Inspector) -> Result<CaptureInfo> {
        let devices = &frame.reader().summary().devices;
        let main = drawn_targets(frame.model()?)
            .into_iter()
            .find(|target| !target.is_depth);
        let quirks = QUIRKS
            .iter()
            .filter(|(vendor, _)| devices.iter().any(|device| device.vendor_id == *vendor));
        Ok(CaptureInfo {
            counts: OpenCapture {}.run(frame)?,
            program: frame.reader().description().program.path.clone(),
            device: devices.last().map(|device| device.name.clone()),
            vendor: devices.last().map(|device| device.vendor.clone()),
            driver: devices
                .last()
                .map(|device| format!("{} {}", device.driver, device.driver_version).trim().to_owned()),
            resolution: main.as_ref().map(|target| target.size),
            main_color_format: main.map(|target| target.format),
            current_event: frame.selected_event(),
            known_gpu_quirks: quirks
                .flat_map(|(_, quirks)| *quirks)
                .map(|quirk| (*quirk).to_owned())
                .collect(),
        })
    }
}

/// The frame's work and memory in figures, and its render targets.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetFrameOverview {}

/// The frame's work and memory in figures, and its render targets.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FrameOverview {
    pub filepath: String,
    pub api: String,
    pub frame: u64,
    /// Of the colour target with the most draws.
    pub resolution: Option<[u32; 2]>,
    pub total_events: usize,
    pub total_actions: usize,
    pub draw_calls: usize,
    /// Clear commands. A pass that clears as it begins is not one.
    pub clears: usize,
    pub dispatches: usize,
    pub copies: usize,
    pub render_passes: usize,
    pub textures: ResourceTotal,
    pub buffers: ResourceTotal,
    /// The one with the most draws comes first.
    pub render_targets: Vec<DrawnTarget>,
}

/// The number and the size of the frame's images, or of its buffers.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceTotal {
    pub count: usize,
    /// In units of 2^20 bytes.
    pub total_memory_mb: f64,
}

/// An image that the frame draws to, with the number of those draws.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DrawnTarget {
    pub resource_id: ImageId,
    pub name: String,
    pub size: [u32; 2],
    pub format: Named<vk::Format>,
    pub is_depth: bool,
    pub draw_count: usize,
}

impl Query for GetFrameOverview {
    const NAME: &'static str = "get_frame_overview";
    const GPU: GpuUse = GpuUse::Never;
    type Output = FrameOverview;

    fn run(&self, frame: &Inspector) -> Result<FrameOverview> {
        let model = frame.model()?;
        let count = |flag| model.actions().iter().filter(|action| action.flags.has(flag)).count();
        let total = |sizes: Vec<u64>| {
            let megabytes = sizes.iter().map(|size| *size as f64 / f64::from(1 << 20)).sum::<f64>();
            ResourceTotal {
                count: sizes.len(),
                total_memory_mb: (megabytes * 1000.0).round() / 1000.0 + 0.0,
            }
        };
        let render_targets = drawn_targets(model);
        let textures = ListTextures::default().run(frame)?.textures;
        let buffers = ListBuffers::default().run(frame)?.buffers;
        Ok(FrameOverview {
            filepath: frame.reader().path().display().to_string(),
            api: API.to_owned(),
            frame: frame.number(),
            resolution: render_targets
                .iter()
                .find(|target| !target.is_depth)
                .map(|target| target.size),
            total_events: model.events().len(),
            total_actions: model.actions().len(),
            draw_calls: count(ActionFlag::Drawcall),
            clears: count(ActionFlag::Clear),
            dispatches: count(ActionFlag::Dispatch),
            copies: count(ActionFlag::Copy),
            render_passes: model.passes().iter().filter(|pass| !pass.subpasses.is_empty()).count(),
            textures: total(textures.iter().map(|it| it.byte_size).collect()),
            buffers: total(buffers.iter().map(|it| it.length).collect()),
            render_targets,
        })
    }
}

fn drawn_targets(model: &FrameModel) -> Vec<DrawnTarget> {
    let mut targets = BTreeMap::new();
    for subpass in model.draws().filter_map(|draw| model.subpass_at(&draw.event)) {
        for (index, target) in subpass.targets().enumerate() {
            let drawn = targets.entry(target.resource_id).or_insert_with(|| DrawnTarget {
                resource_id: target.resource_id,
                name: target.name.clone(),
                size: target.size,
                format: target.format,
                is_depth: index == subpass.colors.len(),
                draw_count: 0,
            });
            drawn.draw_count += 1;
        }
    }
    let mut targets: Vec<_> = targets.into_values().collect();
    targets.sort_by_key(|target| std::cmp::Reverse((target.draw_count, !target.is_depth)));
    targets
}
