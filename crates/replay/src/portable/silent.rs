//! Names the differences between two GPUs that no call fails on, where submitted work depends on them: the size of
//! subgroups, and what can be done with a format.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use vkreel_codec::ids::{CommandBufferId, ImageId, ImageViewId, ObjectId, SamplerId};
use vkreel_codec::{Arena, Call, Ref, id};
use vkreel_commands::{newest, newest_form};
use vkreel_schema::{Command, Numeric, args, format_info};
use vkreel_shader::Module;
use vkreel_state::{DescriptorValue, Object, Recorded, Tracker};
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::FormatFeatureFlags as Feature;

use super::formats::short_name;
use super::visit_structs;
use crate::Result;
use crate::device::Device;

impl Device {
    pub(super) fn format_features(&self, format: vk::Format, tiling: vk::ImageTiling) -> Feature {
        // SAFETY: The physical device is this instance's.
        let all = unsafe { (self.vulkan.instance).get_physical_device_format_properties(self.physical, format) };
        match tiling {
            vk::ImageTiling::LINEAR => all.linear_tiling_features,
            _ => all.optimal_tiling_features,
        }
    }

    /// The program makes an image or a view of this format, which has been translated.
    pub fn watch_format(&mut self, format: vk::Format, tiling: vk::ImageTiling) {
        if !self.memories.is_same_gpu {
            let features = self.format_features(format, tiling);
            let is_unfilterable = !features.contains(Feature::SAMPLED_IMAGE_FILTER_LINEAR) && !holds_integers(format);
            self.differences.has_unfilterable_view |= is_unfilterable;
            self.differences.has_unblendable_view |= is_unblendable(format, features);
            self.differences.has_unblittable_image |=
                is_unfilterable || !features.contains(Feature::BLIT_SRC | Feature::BLIT_DST);
        }
    }

    /// For a command buffer that is being submitted.
    pub fn check_silent_differences(&mut self, buffer: CommandBufferId, state: &Tracker) -> Result<()> {
        let Some(primary) = state.recording(buffer) else {
            return Ok(());
        };
        let secondaries = primary.secondaries.iter().filter_map(|it| state.recording(*it));
        let all = secondaries.chain([primary]).map(AsRef::as_ref);
        if self.differences.has_unblendable_view {
            self.check_blending(&Vec::from_iter(all.clone()), state)?;
        }
        for recorded in all {
            if self.differences.subgroup_note.is_some() {
                self.check_subgroups(recorded, state);
            }
            if self.differences.has_unfilterable_view {
                self.check_filtering(recorded, state);
            }
            if self.differences.has_unblittable_image {
                self.check_blits(recorded, state)?;
            }
        }
        Ok(())
    }

    fn check_subgroups(&mut self, recorded: &Recorded, state: &Tracker) {
        let differences = &mut self.differences;
        let mut unchecked = Vec::from_iter(recorded.objects().iter().copied());
        while let Some(id) = unchecked.pop() {
            let has_code =
                |it: &&Object| matches!(it.object_type, vk::ObjectType::PIPELINE | vk::ObjectType::SHADER_EXT);
            if let Some(object) = state.object(id).filter(has_code)
                && differences.checked_shaders.insert(id)
                && depends_on_subgroups(object, state, differences.subgroup_sizes, &mut unchecked)
                && let Some(note) = &differences.subgroup_note
            {
                self.notes.limit(format!("A shader {note}"));
            }
        }
    }

    fn check_filtering(&self, recorded: &Recorded, state: &Tracker) {
        // Pushed descriptors are among the objects themselves.
        let mut loose = Vec::from_iter(recorded.objects().iter().copied());
        let mut pairs = FxHashSet::default();
        let sets = recorded.objects().iter().filter_map(|id| state.descriptor_set(*id));
        for (.., descriptor) in sets.flat_map(|set| set.iter()) {
            match (descriptor.descriptor_type, descriptor.value) {
                (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, DescriptorValue::Image { view, sampler, .. }) => {
                    pairs.insert((view, sampler));
                }
                (vk::DescriptorType::SAMPLED_IMAGE, DescriptorValue::Image { view, .. }) => loose.push(view.untyped()),
                (vk::DescriptorType::SAMPLER, DescriptorValue::Image { sampler, .. }) => loose.push(sampler.untyped()),
                _ => {}
            }
        }
        let combined = pairs.into_iter().filter_map(|(view, sampler)| {
            let format = self.unfilterable_format(view, state)?;
            is_linear(sampler, state).then_some(("filters", short_name(format)))
        });
        let mut found = Vec::from_iter(combined);
        // Only the shader knows which separate sampler goes with which image.
        if loose.iter().any(|id| is_linear(id.cast(), state)) {
            let formats = loose.iter().filter_map(|id| self.unfilterable_format(id.cast(), state));
            found.extend(formats.map(|format| ("may filter", short_name(format))));
        }
        found.sort_unstable();
        for (verb, format) in found {
            self.notes.limit(format!(
                "The program {verb} images of {format}, which this GPU cannot filter."
            ));
        }
    }

    fn unfilterable_format(&self, view: ImageViewId, state: &Tracker) -> Option<vk::Format> {
        let view = state.image_view(view)?;
        let image = state.image(view.image)?;
        let features = self.format_features(self.translation.format(view.format), image.tiling);
        let can_be_filtered = image.usage.contains(vk::ImageUsageFlags::SAMPLED)
            && image.samples == 1
            && view.range.aspect_mask != vk::ImageAspectFlags::STENCIL
            && !holds_integers(view.format);
        (can_be_filtered && !features.contains(Feature::SAMPLED_IMAGE_FILTER_LINEAR)).then_some(view.format)
    }

    /// For a primary command buffer with its secondaries. It does not follow which draw goes to which attachment.
    fn check_blending(&self, all: &[&Recorded], state: &Tracker) -> Result<()> {
        let named = || all.iter().flat_map(|recorded| recorded.objects().iter().copied());
        let framebuffers = named().filter_map(|id| state.framebuffer(id));
        let views = framebuffers.flat_map(|it| it.attachments.iter().copied());
        let views = views
            .chain(named().map(ObjectId::cast))
            .filter_map(|id| state.image_view(id));
        let formats = BTreeSet::from_iter(views.filter_map(|view| {
            let image = state.image(view.image)?;
            let features = self.format_features(self.translation.format(view.format), image.tiling);
            let is_target = image.usage.contains(vk::ImageUsageFlags::COLOR_ATTACHMENT);
            (is_target && is_unblendable(view.format, features)).then(|| short_name(view.format))
        }));
        if !formats.is_empty() && (has_blending_pipeline(named().collect(), state) || switches_blending_on(all)?) {
            for format in formats {
                self.notes.limit(format!(
                    "The program may blend into images of {format}, which this GPU cannot blend."
                ));
            }
        }
        Ok(())
    }

    fn check_blits(&self, recorded: &Recorded, state: &Tracker) -> Result<()> {
        for item in recorded.commands() {
            let item = item?;
            if newest(item.entry.command()) != Command::CmdBlitImage2 {
                continue;
            }
            let arena = Arena::new();
            let args = newest_form(item.decode(&arena)?, &arena).args::<args::CmdBlitImage2>();
            let Some(blit) = args.get(|args| &args.blit_image_info) else {
                continue;
            };
            let require = |image: ImageId, feature, verb| {
                if let Some(image) = state.image(image)
                    && !(self.format_features(self.translation.format(image.format), image.tiling)).contains(feature)
                {
                    let format = short_name(image.format);
                    self.notes.limit(format!(
                        "The program blits images of {format}, which this GPU cannot {verb}."
                    ));
                }
            };
            require(id(blit.src_image), Feature::BLIT_SRC, "blit from");
            require(id(blit.dst_image), Feature::BLIT_DST, "blit to");
            if blit.filter == vk::Filter::LINEAR {
                require(id(blit.src_image), Feature::SAMPLED_IMAGE_FILTER_LINEAR, "filter");
            }
        }
        Ok(())
    }
}

fn is_unblendable(format: vk::Format, features: Feature) -> bool {
    features.contains(Feature::COLOR_ATTACHMENT)
        && !features.contains(Feature::COLOR_ATTACHMENT_BLEND)
        && !holds_integers(format)
}

fn has_blending_pipeline(mut unchecked: Vec<ObjectId>, state: &Tracker) -> bool {
    let (mut checked, mut blends) = (FxHashSet::default(), false);
    while let Some(id) = unchecked.pop() {
        let arena = Arena::new();
        let is_new = |it: &&Object| it.object_type == vk::ObjectType::PIPELINE && checked.insert(id);
        if let Some(call) = state.object(id).filter(is_new).and_then(|it| own_creation(it, &arena)) {
            visit_structs(call, |it: &mut vk::PipelineColorBlendAttachmentState| {
                blends |= it.blend_enable != vk::FALSE;
            });
            add_libraries(call, &mut unchecked);
        }
    }
    blends
}

fn switches_blending_on(all: &[&Recorded]) -> Result<bool> {
    for item in all.iter().flat_map(|recorded| recorded.commands()) {
        let (item, arena) = (item?, Arena::new());
        if item.entry.command() == Command::CmdSetColorBlendEnableEXT {
            let args = item.decode(&arena)?.args::<args::CmdSetColorBlendEnableEXT>();
            if args.list(|it| &it.color_blend_enables).contains(&vk::TRUE) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The call that made a pipeline or a shader object, without the others that it made.
fn own_creation<'a>(object: &'a Object, arena: &'a Arena) -> Option<Call<'a>> {
    let call = object.creation_call().decode(arena).ok()?;
    crate::pipelines::keep_only(call, arena, object.index);
    Some(call)
}

fn add_libraries(creation: Call, objects: &mut Vec<ObjectId>) {
    visit_structs(creation, |links: &mut vk::PipelineLibraryCreateInfoKHR| {
        // SAFETY: The struct is decoded.
        let libraries = unsafe { Ref::new(&*links) }.list(|links| &links.libraries);
        objects.extend(libraries.iter().map(|library| id(*library).untyped()));
    });
}

/// No GPU filters or blends those.
fn holds_integers(format: vk::Format) -> bool {
    let first = format_info(format).and_then(|info| info.components.first());
    first.is_some_and(|component| matches!(component.numeric, Numeric::Uint | Numeric::Sint))
}

/// A sampler that compares depths may filter on any GPU.
fn is_linear(sampler: SamplerId, state: &Tracker) -> bool {
    let arena = Arena::new();
    let object = state
        .object(sampler)
        .filter(|it| it.object_type == vk::ObjectType::SAMPLER);
    let call = object.and_then(|it| it.creation_call().decode(&arena).ok());
    let info = call.and_then(|call| call.try_args::<args::CreateSampler>()?.get(|args| &args.create_info));
    info.is_some_and(|info| {
        let filters = [info.mag_filter, info.min_filter].contains(&vk::Filter::LINEAR);
        (filters || info.mipmap_mode == vk::SamplerMipmapMode::LINEAR) && info.compare_enable == vk::FALSE
    })
}

/// Of a pipeline or a shader object. A stage that requires one of `sizes` has it on both GPUs. Adds the pipeline's
/// libraries to `unchecked`.
fn depends_on_subgroups(object: &Object, state: &Tracker, sizes: u32, unchecked: &mut Vec<ObjectId>) -> bool {
    type Required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo;
    let arena = Arena::new();
    let Some(call) = own_creation(object, &arena) else {
        return false;
    };
    let mut depends = false;
    let mut check = |module: Option<Module>, name: &str, required: Option<Ref<Required>>| {
        if let Some(module) = module.filter(|_| required.is_none_or(|it| it.required_subgroup_size & sizes == 0)) {
            depends |= module
                .entry_points()
                .any(|it| it.name == name && it.depends_on_subgroup_size());
        }
    };
    visit_structs(call, |stage: &mut vk::PipelineShaderStageCreateInfo| {
        // SAFETY: The struct is decoded.
        let stage = unsafe { Ref::new(&*stage) };
        let made = || {
            let call = state
                .object(id::<vk::ShaderModule>(stage.module))?
                .creation_call()
                .decode(&arena)
                .ok()?;
            call.try_args::<args::CreateShaderModule>()?
                .get(|args| &args.create_info)
        };
        let code = stage.find::<vk::ShaderModuleCreateInfo>().or_else(made);
        let module = code.and_then(|info| Module::from_words(info.list(|info| &info.code).as_slice()).ok());
        check(module, &stage.text(|it| &it.name).unwrap_or_default(), stage.find());
    });
    visit_structs(call, |info: &mut vk::ShaderCreateInfoEXT| {
        // SAFETY: The struct is decoded.
        let info = unsafe { Ref::new(&*info) };
        let module = Module::parse(info.bytes(|info| &info.code)).ok();
        check(module, &info.text(|it| &it.name).unwrap_or_default(), info.find());
    });
    add_libraries(call, unchecked);
    depends
}
