//! The descriptors that a shader declares.

use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reflector;
use crate::module::{Id, Instruction, Module};
use crate::{DataType, ScalarKind, ShaderError};

/// The descriptor type that a resource needs. Dynamic and inline buffers look like plain ones to a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ShaderResourceKind")]
pub enum ResourceKind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    Unknown,
}

/// A variable with a set and a binding. Several may share one binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderResource")]
pub struct Resource {
    /// The variable's name, else its block's, else one made from its set and binding.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    pub kind: ResourceKind,
    /// 1 for a single descriptor; null for an array with no fixed length.
    pub array_size: Option<u64>,
    /// Whether its declaration lets the shader write to it.
    pub is_writable: bool,
    /// Whether the entry point's code refers to it. Only then must it be bound.
    pub is_used: bool,
    pub is_read: bool,
    pub is_written: bool,
    /// The layout of a uniform or storage buffer.
    pub block: Option<DataType>,
    pub image: Option<ImageType>,
}

/// What a shader expects of an image or a texel buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderImageType")]
pub struct ImageType {
    /// `1D`, `2D`, `3D`, `Cube`, `Buffer` or `SubpassData`.
    pub dimension: String,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub is_depth: bool,
    /// The type of the values read or written.
    pub scalar: ScalarKind,
    /// SPIR-V's name for a storage image's declared format.
    pub format: Option<String>,
    pub input_attachment_index: Option<u32>,
}

impl Module {
    /// By set and binding.
    pub(super) fn descriptor_variables(&self) -> Vec<&Instruction> {
        let of_class = |class| self.all(Op::Variable).filter(move |it| it.operand(0) == class as u32);
        let classes = [
            StorageClass::UniformConstant,
            StorageClass::Uniform,
            StorageClass::StorageBuffer,
        ];
        let mut variables = Vec::from_iter(classes.into_iter().flat_map(of_class));
        variables.sort_by_key(|variable| self.set_and_binding(variable.result));
        variables
    }

    fn set_and_binding(&self, variable: Id) -> [u32; 2] {
        [Decoration::DescriptorSet, Decoration::Binding]
            .map(|kind| self.decoration((variable, None), kind).unwrap_or(0))
    }
}

impl Reflector<'_> {
    pub(super) fn resources(&self) -> Result<Vec<Resource>, ShaderError> {
        let variables = self.module.descriptor_variables().into_iter();
        variables.map(|variable| self.resource(variable)).collect()
    }

    fn resource(&self, variable: &Instruction) -> Result<Resource, ShaderError> {
        let module = self.module;
        let id = variable.result;
        let declared_type = module.pointee_of(id);
        let (type_id, array_size) = match module.array_element(declared_type) {
            Some(element) => (
                element,
                module
                    .definition(declared_type)
                    .and_then(|it| module.constant(it.operand(1))),
            ),
            None => (declared_type, Some(1)),
        };
        let sampled_image = module.defined_as(type_id, Op::TypeSampledImage);
        let image = module.defined_as(sampled_image.map_or(type_id, |it| it.operand(0)), Op::TypeImage);
        let is_storage_buffer = variable.operand(0) == StorageClass::StorageBuffer as u32
            || module.has_decoration((type_id, None), Decoration::BufferBlock);
        let kind = match (image, module.definition(type_id).map(|definition| definition.op)) {
            (Some(image), _) => image_kind(image, sampled_image.is_some()),
            (_, Some(Op::TypeSampler)) => ResourceKind::Sampler,
            (_, Some(Op::TypeAccelerationStructureKHR)) => ResourceKind::AccelerationStructure,
            (_, Some(Op::TypeStruct)) if is_storage_buffer => ResourceKind::StorageBuffer,
            (_, Some(Op::TypeStruct)) => ResourceKind::UniformBuffer,
            _ => ResourceKind::Unknown,
        };
        let [set, binding] = module.set_and_binding(id);
        let block = module
            .defined_as(type_id, Op::TypeStruct)
            .map(|_| self.types.read(type_id))
            .transpose()?;
        let is_storage = matches!(
            kind,
            ResourceKind::StorageBuffer | ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer
        );
        Ok(Resource {
            name: self
                .variable_name(id, type_id)
                .unwrap_or_else(|| format!("set{set}_binding{binding}")),
            set,
            binding,
            kind,
            array_size,
            is_writable: is_storage && !self.is_read_only(id, type_id),
            is_used: self.usage.referenced.contains(&id),
            is_read: self.usage.read.contains(&id),
            is_written: self.usage.written.contains(&id),
            block,
            image: image.map(|image| self.image_type(id, image)),
        })
    }

    fn is_read_only(&self, variable: Id, type_id: Id) -> bool {
        let is_marked = |target| self.module.has_decoration(target, Decoration::NonWritable);
        let block = self.module.defined_as(type_id, Op::TypeStruct);
        is_marked((variable, None))
            || block.is_some_and(|it| (0..it.operands.len() as u32).all(|member| is_marked((type_id, Some(member)))))
    }

    fn image_type(&self, variable: Id, image: &Instruction) -> ImageType {
        let dimension = Dim::from_u32(image.operand(1)).map_or("Unknown".to_owned(), |dim| format!("{dim:?}"));
        let format = ImageFormat::from_u32(image.operand(6)).filter(|&format| format != ImageFormat::Unknown);
        ImageType {
            dimension: dimension.trim_start_matches("Dim").to_owned(),
            is_depth: image.operand(2) == 1,
            is_array: image.operand(3) != 0,
            is_multisampled: image.operand(4) != 0,
            scalar: self
                .module
                .numeric_type(image.operand(0), (0, None))
                .map_or(ScalarKind::Float, |it| it.scalar),
            format: format.map(|format| format!("{format:?}")),
            input_attachment_index: self
                .module
                .decoration((variable, None), Decoration::InputAttachmentIndex),
        }
    }
}

fn image_kind(image: &Instruction, has_sampler: bool) -> ResourceKind {
    const STORAGE: u32 = 2;
    match (Dim::from_u32(image.operand(1)), image.operand(5)) {
        (Some(Dim::DimSubpassData), _) => ResourceKind::InputAttachment,
        (Some(Dim::DimBuffer), STORAGE) => ResourceKind::StorageTexelBuffer,
        (Some(Dim::DimBuffer), _) => ResourceKind::UniformTexelBuffer,
        (_, STORAGE) => ResourceKind::StorageImage,
        _ if has_sampler => ResourceKind::CombinedImageSampler,
        _ => ResourceKind::SampledImage,
    }
}
