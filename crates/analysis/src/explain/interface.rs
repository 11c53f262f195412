//! Compares what shaders declare with what an event has bound.

use vkreel_editing::Setup;
use vkreel_schema::{Numeric, format_info};
use vkreel_shader::{ImageType, Resource, ResourceKind, ScalarKind, SignatureElement, Stage};
use vulkanalia::vk::{self, DescriptorType as Type, ImageViewType as View};

use crate::Result;
use crate::lookups::color_blends;
use crate::model::{BindPoint, EventState, Shader};
use crate::values::Named;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mismatch {
    pub code: &'static str,
    pub detail: String,
    pub fix: &'static str,
    /// Vulkan forbids it, so a driver may crash on it.
    pub is_invalid: bool,
}

fn invalid(code: &'static str, detail: String, fix: &'static str) -> Mismatch {
    Mismatch {
        code,
        detail,
        fix,
        is_invalid: true,
    }
}

pub(super) fn mismatches(state: &EventState, setup: &Setup) -> Result<Vec<Mismatch>> {
    let mut found = Vec::new();
    for shader in &setup.shaders {
        let used = shader.reflection()?.resources.iter().filter(|it| it.is_used);
        found.extend(used.filter_map(|resource| check_resource(state, shader.stage, resource)));
    }
    if let Some(shader) = setup.shader(Stage::Vertex) {
        check_attributes(setup, shader, &mut found)?;
    }
    if let Some(shader) = setup
        .shader(Stage::Fragment)
        .filter(|_| !setup.fixed.rasterizer.discard)
    {
        check_varyings(setup, shader, &mut found)?;
        check_outputs(state, setup, shader, &mut found)?;
    }
    Ok(found)
}

/// The type of the values that a shader reads from a format, or writes to it.
pub(super) fn scalar_of(format: vk::Format) -> ScalarKind {
    match format_info(format)
        .and_then(|info| info.components.first())
        .map(|component| component.numeric)
    {
        Some(Numeric::Uint) => ScalarKind::Uint,
        Some(Numeric::Sint) => ScalarKind::Int,
        _ => ScalarKind::Float,
    }
}

fn suits(kind: ResourceKind, given: Type) -> bool {
    use ResourceKind as Kind;
    match given {
        Type::SAMPLER => kind == Kind::Sampler,
        Type::COMBINED_IMAGE_SAMPLER => matches!(kind, Kind::CombinedImageSampler | Kind::SampledImage | Kind::Sampler),
        Type::SAMPLED_IMAGE => kind == Kind::SampledImage,
        Type::STORAGE_IMAGE => kind == Kind::StorageImage,
        Type::UNIFORM_TEXEL_BUFFER => kind == Kind::UniformTexelBuffer,
        Type::STORAGE_TEXEL_BUFFER => kind == Kind::StorageTexelBuffer,
        Type::UNIFORM_BUFFER | Type::UNIFORM_BUFFER_DYNAMIC | Type::INLINE_UNIFORM_BLOCK => kind == Kind::UniformBuffer,
        Type::STORAGE_BUFFER | Type::STORAGE_BUFFER_DYNAMIC => kind == Kind::StorageBuffer,
        Type::INPUT_ATTACHMENT => kind == Kind::InputAttachment,
        _ => true,
    }
}

fn view_type(image: &ImageType) -> Option<View> {
    Some(match (image.dimension.as_str(), image.is_array) {
        ("1D", false) => View::_1D,
        ("1D", true) => View::_1D_ARRAY,
        ("2D", false) => View::_2D,
        ("2D", true) => View::_2D_ARRAY,
        ("3D", _) => View::_3D,
        ("Cube", false) => View::CUBE,
        ("Cube", true) => View::CUBE_ARRAY,
        _ => return None,
    })
}

fn check_resource(state: &EventState, stage: Stage, resource: &Resource) -> Option<Mismatch> {
    const LAYOUT_FIX: &str = "Make the descriptor set layout and the shader agree.";
    let point = BindPoint::of(stage);
    let Resource { name, set, binding, .. } = resource;
    let kind = resource.kind;
    let subject = format!("The {stage} shader's '{name}' (set {set}, binding {binding})");
    let fault = |code, problem: &str, fix| Some(invalid(code, format!("{subject} {problem}."), fix));
    let Some(contents) = state.descriptor_set(point, *set) else {
        let missing = fault("set_not_bound", "has no set bound", "Bind the set before the event.");
        return missing.filter(|_| state.descriptor_buffer(point, *set).is_none() && !state.uses_heaps());
    };
    let Some(described) = contents.described(*binding) else {
        return fault("binding_missing", "is not in the bound set's layout", LAYOUT_FIX);
    };
    let given = Named(described.descriptor_type);
    if kind != ResourceKind::Unknown && !suits(kind, *given) {
        let problem = format!("is a {kind:?}, but the set has a {given}");
        return fault("descriptor_type", &problem, LAYOUT_FIX);
    }
    if described.stages.bits() & stage.vulkan_bit() == 0 {
        return fault("stage_flags", "is not visible to this stage", LAYOUT_FIX);
    }
    let is_variable = described
        .flags
        .contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT);
    if let Some(size) = resource
        .array_size
        .filter(|size| !is_variable && *size > described.count.into())
    {
        let problem = format!("has {size} elements, but the set has {}", described.count);
        return fault("descriptor_count", &problem, LAYOUT_FIX);
    }
    // Which elements of an array are used is not known, and a shader may alias one binding with several types.
    if resource.array_size != Some(1) || *given == Type::INLINE_UNIFORM_BLOCK {
        return None;
    }
    let Some(bound) = state.descriptors(point, *set, *binding).next() else {
        let unwritten = fault("descriptor_unwritten", "was never written", "Write the descriptor.");
        return unwritten.filter(|_| !described.flags.contains(vk::DescriptorBindingFlags::PARTIALLY_BOUND));
    };
    if let (Some(block), Some(size), Some(_)) = (&resource.block, bound.byte_size, bound.resource_id) {
        // Translators declare blocks as large arrays, of which shaders read only what is bound.
        let is_raw = matches!(&block.shape, vkreel_shader::Shape::Struct { members }
            if members.last().is_some_and(|last| matches!(last.data_type.shape, vkreel_shader::Shape::Array { .. }) && last.offset <= size));
        return (size < block.size && !is_raw).then(|| Mismatch {
            code: "buffer_too_small",
            detail: format!("{subject} has {} bytes, but only {size} are bound.", block.size),
            fix: "Bind a range that covers the whole block.",
            is_invalid: false,
        });
    }
    let objects = state.model().objects();
    let image = resource.image.as_ref()?;
    let view = objects.image_view(bound.view_id?)?;
    let is_colour = view.range.aspect_mask == vk::ImageAspectFlags::COLOR;
    let problem = match view_type(image) {
        Some(wanted) if wanted != view.view_type => {
            format!(
                "needs a {} view, but has a {} one",
                Named(wanted),
                Named(view.view_type)
            )
        }
        _ if image.is_multisampled != (objects.image(view.image)?.samples > 1) => {
            "differs from its image in being multisampled".to_owned()
        }
        _ if is_colour && image.scalar != scalar_of(view.format) => {
            format!("has {:?} values, but its view is {}", image.scalar, Named(view.format))
        }
        _ => return None,
    };
    let fix = "Bind a view of the type that the shader declares.";
    fault("image_type", &problem, fix)
}

fn located(elements: &[SignatureElement]) -> impl Iterator<Item = (u32, ScalarKind, &SignatureElement)> {
    let used = elements.iter().filter(|element| element.is_used);
    used.filter_map(|element| {
        Some((
            element.location?,
            element.data_type.innermost_numeric()?.scalar,
            element,
        ))
    })
}

pub(super) fn takes(element: &SignatureElement, location: u32) -> bool {
    element
        .location
        .is_some_and(|first| location >= first && u64::from(location - first) < element.data_type.location_count())
}

/// The lowest location under `limit` that none of these takes.
pub(super) fn free_location(taken: &[&SignatureElement], limit: u32) -> Option<u32> {
    (0..limit).find(|location| !taken.iter().any(|it| takes(it, *location)))
}

fn check_attributes(setup: &Setup, shader: &Shader, found: &mut Vec<Mismatch>) -> Result<()> {
    const FIX: &str = "Make the vertex input state and the shader agree.";
    for (location, scalar, input) in located(&shader.reflection()?.inputs) {
        let subject = format!("The vertex input '{}' (location {location})", input.name);
        let mut attributes = setup.fixed.vertex_attributes.iter();
        match attributes.find(|attribute| attribute.location == location) {
            None => found.push(invalid(
                "attribute_missing",
                format!("{subject} has no attribute."),
                FIX,
            )),
            Some(attribute) if scalar_of(attribute.format) != scalar => {
                let detail = format!(
                    "{subject} is a {}, but its format is {}.",
                    input.data_type.name,
                    Named(attribute.format)
                );
                found.push(invalid("attribute_type", detail, FIX));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn check_varyings(setup: &Setup, shader: &Shader, found: &mut Vec<Mismatch>) -> Result<()> {
    const FIX: &str = "Give the two stages the same locations and types.";
    let stages = [
        Stage::Mesh,
        Stage::Geometry,
        Stage::TessellationEvaluation,
        Stage::Vertex,
    ];
    let Some(earlier) = stages.iter().find_map(|stage| setup.shader(*stage)) else {
        return Ok(());
    };
    for (location, _, input) in located(&shader.reflection()?.inputs) {
        if !earlier.reflection()?.outputs.iter().any(|it| takes(it, location)) {
            let detail = format!(
                "The fragment input '{}' (location {location}) is no output of the {} shader.",
                input.name, earlier.stage
            );
            found.push(invalid("varying_missing", detail, FIX));
        }
    }
    Ok(())
}

fn check_outputs(state: &EventState, setup: &Setup, shader: &Shader, found: &mut Vec<Mismatch>) -> Result<()> {
    for (target, _) in color_blends(state.subpass(), &setup.fixed).filter(|(_, blend)| blend.writes()) {
        let Some(location) = state.output_location(target.slot) else {
            continue;
        };
        let output = located(&shader.reflection()?.outputs).find(|(.., output)| takes(output, location));
        let subject = format!("Colour attachment {}, '{}',", target.slot, target.name);
        let (code, detail, fix) = match output {
            None => (
                "output_missing",
                format!(
                    "{subject} is written, but the fragment shader has no output for it, so it gets undefined values."
                ),
                "Write the output, or set the attachment's write mask to 0.",
            ),
            Some((_, scalar, output)) if scalar != scalar_of(*target.format) => (
                "output_type",
                format!("{subject} is {}, but gets a {}.", target.format, output.data_type.name),
                "Give the output the type of the attachment's format.",
            ),
            Some(_) => continue,
        };
        found.push(Mismatch {
            code,
            detail,
            fix,
            is_invalid: false,
        });
    }
    Ok(())
}
