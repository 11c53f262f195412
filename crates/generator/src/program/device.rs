//! What the device can do, and a device with what a scene needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::anyhow;
use vkreel_scenes::kit::vulkan::{Result, vk};
use vkreel_scenes::kit::{Gpu, Needs, Unsupported};
use vulkanalia::loader::{LIBRARY, LibloadingLoader};
use vulkanalia::prelude::v1_3::*;

use super::values;
use crate::scene::{Feature, Format, Image, Scene};

pub const VALIDATION_LAYER: &str = "VK_LAYER_KHRONOS_validation";
const NVIDIA: u32 = 0x10de;

pub struct Abilities {
    pub name: String,
    pub is_nvidia: bool,
    pub has_validation_layer: bool,
    pub features: BTreeSet<Feature>,
    /// The formats that can be drawn to, sampled and copied.
    pub formats: BTreeMap<Format, FormatAbilities>,
}

#[derive(Clone, Copy)]
pub struct FormatAbilities {
    pub has_four_samples: bool,
    pub blends: bool,
    pub blits: bool,
}

impl Abilities {
    /// Of the device that the program will take.
    pub fn of_device() -> Result<Self> {
        // This also keeps the driver's libraries loaded for the devices that follow.
        let gpu = open([])?;
        let mut features = BTreeSet::new();
        for &feature in Feature::ALL {
            features.extend(has(feature)?.then_some(feature));
        }
        // SAFETY: the physical device is this instance's.
        let properties = unsafe { gpu.instance.get_physical_device_properties(gpu.physical) };
        let formats = Format::ALL.iter().filter_map(|&it| Some((it, abilities_of(&gpu, it)?)));
        Ok(Self {
            name: properties.device_name.to_string(),
            is_nvidia: properties.vendor_id == NVIDIA,
            has_validation_layer: has_validation_layer()?,
            features,
            formats: formats.collect(),
        })
    }

    /// Of a device that lacks nothing.
    #[cfg(test)]
    pub fn all() -> Self {
        let of = |format: Format| FormatAbilities {
            has_four_samples: true,
            blends: !format.is_integer(),
            blits: true,
        };
        Self {
            name: String::new(),
            is_nvidia: false,
            has_validation_layer: true,
            features: Feature::ALL.iter().copied().collect(),
            formats: Format::ALL.iter().map(|&it| (it, of(it))).collect(),
        }
    }

    pub fn suffice_for(&self, scene: &Scene) -> bool {
        let has_format = |image: &Image| {
            self.formats
                .get(&image.format)
                .is_some_and(|it| it.has_four_samples || !image.is_multisampled)
        };
        scene.features().is_subset(&self.features) && scene.images.values().all(has_format)
    }
}

fn has_validation_layer() -> Result<bool> {
    // SAFETY: this is the system's loader, and the call needs no instance.
    let layers = unsafe {
        let entry = Entry::new(LibloadingLoader::new(LIBRARY)?).map_err(|error| anyhow!("{error}"))?;
        entry.enumerate_instance_layer_properties()?
    };
    Ok(layers
        .iter()
        .any(|it| it.layer_name.to_string_lossy() == VALIDATION_LAYER))
}

fn abilities_of(gpu: &Gpu, format: Format) -> Option<FormatAbilities> {
    use vk::FormatFeatureFlags as Can;
    let (raw, usage) = (values::format(format), values::usage(format));
    let (kind, tiling, flags) = (
        vk::ImageType::_2D,
        vk::ImageTiling::OPTIMAL,
        vk::ImageCreateFlags::empty(),
    );
    // SAFETY: the physical device is this instance's.
    let image = unsafe {
        gpu.instance
            .get_physical_device_image_format_properties(gpu.physical, raw, kind, tiling, usage, flags)
    };
    let has = |features| gpu.supported_format(&[raw], features).is_ok();
    let draws = has(Can::COLOR_ATTACHMENT) || has(Can::DEPTH_STENCIL_ATTACHMENT);
    let counts = image.ok().filter(|_| draws && has(Can::SAMPLED_IMAGE))?.sample_counts;
    Some(FormatAbilities {
        has_four_samples: counts.contains(vk::SampleCountFlags::_4) && gpu.limits.standard_sample_locations == vk::TRUE,
        blends: has(Can::COLOR_ATTACHMENT_BLEND),
        blits: has(Can::BLIT_SRC | Can::BLIT_DST),
    })
}

pub fn has(feature: Feature) -> Result<bool> {
    match open([feature]) {
        Err(error) if error.is::<Unsupported>() => Ok(false),
        result => result.map(|_| true),
    }
}

pub fn open(features: impl IntoIterator<Item = Feature>) -> Result<Gpu> {
    let always = Needs::default().core(|core| {
        core.v1_0.independent_blend = vk::TRUE;
        core.v1_1.multiview = vk::TRUE;
    });
    Gpu::with(features.into_iter().fold(always, with_feature))
}

fn with_feature(needs: Needs, feature: Feature) -> Needs {
    const ON: vk::Bool32 = vk::TRUE;
    match feature {
        Feature::DepthBounds => needs.core(|core| core.v1_0.depth_bounds = ON),
        Feature::DepthClamp => needs.core(|core| core.v1_0.depth_clamp = ON),
        Feature::DepthClipEnable => needs
            .extension(vk::EXT_DEPTH_CLIP_ENABLE_EXTENSION)
            .features(vk::PhysicalDeviceDepthClipEnableFeaturesEXT::builder().depth_clip_enable(true)),
        Feature::DiscardRectangles => needs.extension(vk::EXT_DISCARD_RECTANGLES_EXTENSION),
        Feature::Distances => needs.core(|core| {
            core.v1_0.shader_clip_distance = ON;
            core.v1_0.shader_cull_distance = ON;
        }),
        Feature::DrawIndirectCount => needs.core(|core| core.v1_2.draw_indirect_count = ON),
        Feature::FragmentStores => needs.core(|core| core.v1_0.fragment_stores_and_atomics = ON),
        Feature::GeometryShader => needs.core(|core| core.v1_0.geometry_shader = ON),
        Feature::LogicOp => needs.core(|core| core.v1_0.logic_op = ON),
        Feature::MultiDraw => needs
            .extension(vk::EXT_MULTI_DRAW_EXTENSION)
            .features(vk::PhysicalDeviceMultiDrawFeaturesEXT::builder().multi_draw(true)),
        Feature::MultiDrawIndirect => needs.core(|core| {
            core.v1_0.multi_draw_indirect = ON;
            core.v1_0.draw_indirect_first_instance = ON;
        }),
        Feature::MultiViewport => needs.core(|core| core.v1_0.multi_viewport = ON),
        Feature::RoutingInVertexShader => needs.core(|core| {
            core.v1_2.shader_output_layer = ON;
            core.v1_2.shader_output_viewport_index = ON;
        }),
        Feature::SampleShading => needs.core(|core| core.v1_0.sample_rate_shading = ON),
        Feature::TransformFeedback => needs
            .extension(vk::EXT_TRANSFORM_FEEDBACK_EXTENSION)
            .features(vk::PhysicalDeviceTransformFeedbackFeaturesEXT::builder().transform_feedback(true)),
        Feature::VertexStores => needs.core(|core| core.v1_0.vertex_pipeline_stores_and_atomics = ON),
    }
}
