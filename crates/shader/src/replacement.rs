//! Compiles a text to take a shader's place, and tells whether a text that vkreel shows can do that unchanged.

use std::collections::BTreeSet;

use rspirv::spirv::{Op, StorageClass};

use crate::build_settings::identifiers;
use crate::{
    BuildSettings, CompileOptions, DataType, EntryPoint, Language, Module, Reflection, Resource, ResourceKind,
    ScalarKind, ShaderError, Shape, SignatureElement, Stage, compile_with,
};

/// The execution modes that change what a draw gives, and that a compiler neither adds nor drops by itself.
const ESSENTIAL_MODES: [&str; 7] = [
    "Xfb",
    "EarlyFragmentTests",
    "PostDepthCoverage",
    "PixelInterlockOrderedEXT",
    "PixelInterlockUnorderedEXT",
    "SampleInterlockOrderedEXT",
    "SampleInterlockUnorderedEXT",
];

impl EntryPoint<'_> {
    /// The module's own settings for a text in the language that it was written in, and else none.
    pub fn settings_for(&self, text: &str, language: Language) -> BuildSettings {
        let is_translation = text.contains("SPIRV_Cross_");
        if self.module.compilable_language() != Some(language) || is_translation {
            return BuildSettings::default();
        }
        let mut settings = self.module.build_settings();
        let function = settings.source_function.take().unwrap_or_else(|| {
            // Slang calls every entry point `main`, unless it is told otherwise.
            let own = self
                .module
                .name((self.function, None))
                .filter(|_| language == Language::Slang);
            own.unwrap_or(&self.name).to_owned()
        });
        let is_named = text.lines().flat_map(identifiers).any(|word| word == function);
        settings.source_function = (language != Language::Glsl && is_named).then_some(function);
        settings
    }

    /// Why a text, which is this shader's source or a translation of it, would not give the same shader back.
    pub fn why_not_editable(&self, text: &str, language: Language) -> Option<String> {
        let compare = || {
            let settings = self.settings_for(text, language);
            let options = CompileOptions {
                spirv_version: self.module.version(),
                source_function: settings.source_function.as_deref().unwrap_or("main"),
                ..CompileOptions::new(language, self.stage)
            };
            let again = Module::from_words(&compile_with_newer_if_needed(text, &options, &settings)?)?;
            if let Some(construct) = again.forbidden_construct() {
                return Ok(Some(format!("it has {construct}, which Vulkan forbids")));
            }
            Ok(difference(
                &self.reflect()?,
                &again.entry_point("main", self.stage)?.reflect()?,
            ))
        };
        match compare() {
            Ok(difference) => difference.map(|it| format!("Compiled again, it is not the same shader: {it}.")),
            Err(ShaderError::Compile(errors)) => Some(format!("It does not compile: {}", errors.first()?)),
            Err(other) => Some(other.to_string()),
        }
    }
}

/// Compiles for the options' version of SPIR-V or, if the source needs more, for that of Vulkan 1.2.
pub fn compile_with_newer_if_needed(
    text: &str,
    options: &CompileOptions<'_>,
    settings: &BuildSettings,
) -> Result<Vec<u32>, ShaderError> {
    let newer = CompileOptions {
        spirv_version: [1, 5],
        ..*options
    };
    match compile_with(text, options, settings) {
        Err(ShaderError::Compile(_))
            if options.spirv_version < newer.spirv_version && options.language != Language::Slang =>
        {
            compile_with(text, &newer, settings)
        }
        result => result,
    }
}

impl Module {
    /// What glslang can make of HLSL, and Vulkan forbids.
    pub fn forbidden_construct(&self) -> Option<&'static str> {
        let matrices = self.all(Op::TypeMatrix);
        let mut scalars = matrices.filter_map(|it| Some(self.numeric_type(it.result, (0, None))?.scalar));
        if scalars.any(|scalar| scalar != ScalarKind::Float) {
            return Some("a matrix of integers");
        }
        self.keeps_opaque_values_in_variables()
            .then_some("an image or a sampler in a variable")
    }

    /// Compilers of HLSL leave those to an optimiser, which vkreel does not have.
    fn keeps_opaque_values_in_variables(&self) -> bool {
        let is_local = |class| [StorageClass::Function as u32, StorageClass::Private as u32].contains(&class);
        let mut opaque = BTreeSet::new();
        for it in &self.instructions {
            let is_opaque = match it.op {
                Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => true,
                Op::TypeArray => opaque.contains(&it.operand(0)),
                Op::TypeStruct => it.operands.iter().any(|member| opaque.contains(member)),
                _ => false,
            };
            opaque.extend(is_opaque.then_some(it.result));
        }
        self.all(Op::Variable)
            .any(|it| is_local(it.operand(0)) && opaque.contains(&self.pointee_of(it.result)))
    }
}

/// The first way in which `new` meets the pipeline differently from `old`.
fn difference(old: &Reflection, new: &Reflection) -> Option<String> {
    for resource in new.resources.iter().filter(|it| it.is_used) {
        let Resource { name, set, binding, .. } = resource;
        let mut there = old
            .resources
            .iter()
            .filter(|it| (it.set, it.binding) == (*set, *binding));
        if !there.any(|old| stands_for(resource, old)) {
            return Some(format!(
                "'{name}' is not what the module has at set {set}, binding {binding}"
            ));
        }
    }
    let start = |block: &DataType| block.members().iter().map(|member| member.offset / 4).min();
    let is_moved = |old: &DataType, new: &DataType| start(old) != start(new) || is_laid_out_otherwise(old, new);
    if let Some(pushed) = old.push_constants.as_ref().filter(|it| it.is_used)
        && (new.push_constants.as_ref()).is_none_or(|new| is_moved(&pushed.block, &new.block))
    {
        return Some("the push constants are not where they were".to_owned());
    }
    let lost = |old: &[SignatureElement], new: &[SignatureElement]| {
        let kept: BTreeSet<_> = new.iter().flat_map(slots).collect();
        let mut used = old.iter().filter(|it| it.is_used);
        used.find(|it| !slots(it).all(|slot| kept.contains(&slot)))
            .map(|it| it.name.clone())
    };
    if let Some(name) = lost(&old.inputs, &new.inputs).or(lost(&old.outputs, &new.outputs)) {
        return Some(format!("'{name}' is lost, or is at another location"));
    }
    let has = |shader: &Reflection, mode: &str| shader.execution_modes.iter().any(|it| it == mode);
    // Zink also declares transform feedback in fragment shaders, where it means nothing.
    let mut modes = ESSENTIAL_MODES
        .into_iter()
        .filter(|mode| *mode != "Xfb" || old.stage != Stage::Fragment);
    let mode = modes.find(|mode| has(old, mode) != has(new, mode))?;
    Some(format!("the execution mode {mode} is not kept"))
}

/// The built-in, or each location with the component and the index.
fn slots(element: &SignatureElement) -> impl Iterator<Item = (Option<&str>, u32, u32, u32)> {
    /// More than any device has.
    const MAX_LOCATIONS: u64 = 256;
    let count = element
        .location
        .map_or(1, |_| element.data_type.location_count().min(MAX_LOCATIONS));
    (0..count as u32).map(|offset| {
        let location = element.location.unwrap_or(0).saturating_add(offset);
        (element.built_in.as_deref(), location, element.component, element.index)
    })
}

fn stands_for(new: &Resource, old: &Resource) -> bool {
    use ResourceKind::{CombinedImageSampler, SampledImage, Sampler};
    let format = |resource: &Resource| resource.image.as_ref().and_then(|image| image.format.clone());
    let is_storage = matches!(new.kind, ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer);
    let blocks = old.block.as_ref().zip(new.block.as_ref());
    (new.kind == old.kind || (old.kind == CombinedImageSampler && matches!(new.kind, SampledImage | Sampler)))
        && (!is_storage || format(new) == format(old))
        && blocks.is_none_or(|(old, new)| !is_laid_out_otherwise(old, new))
}

/// Only members of the same types are compared: a translation may read a block as plain words.
fn is_laid_out_otherwise(old: &DataType, new: &DataType) -> bool {
    match (&old.shape, &new.shape) {
        (Shape::Numeric(old_numeric), Shape::Numeric(new_numeric)) => {
            old.name == new.name && old_numeric != new_numeric
        }
        (
            Shape::Array { element, stride, .. },
            Shape::Array {
                element: new_element,
                stride: new_stride,
                ..
            },
        ) => old.name == new.name && (stride != new_stride || is_laid_out_otherwise(element, new_element)),
        (Shape::Struct { members: old }, Shape::Struct { members: new }) => {
            let pairs = || old.iter().zip(new);
            old.len() == new.len()
                && pairs().all(|(old, new)| old.data_type.name == new.data_type.name)
                && pairs()
                    .any(|(old, new)| old.offset != new.offset || is_laid_out_otherwise(&old.data_type, &new.data_type))
        }
        _ => false,
    }
}
