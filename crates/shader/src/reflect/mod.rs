//! What a shader takes and gives.

mod precision;
mod reach;
mod reads;
mod reflector;
mod resources;
mod signature;
mod subgroups;
mod usage;

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::precision::PrecisionUse;
pub use self::reach::{AddressSite, Elements, Reach};
pub use self::reads::BlockRead;
pub(crate) use self::reflector::Reflector;
pub use self::resources::{ImageType, Resource, ResourceKind};
pub use self::signature::SignatureElement;
pub(crate) use self::signature::built_in_name;
use crate::module::{EntryPoint, Id, Instruction};
use crate::{DataType, ShaderError, Stage, Value};

/// The interface of one entry point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reflection {
    pub entry_point: String,
    pub stage: Stage,
    /// Major and minor.
    pub spirv_version: [u8; 2],
    /// Built-ins first, then by location.
    pub inputs: Vec<SignatureElement>,
    pub outputs: Vec<SignatureElement>,
    /// All that the module declares, by set and binding.
    pub resources: Vec<Resource>,
    pub push_constants: Option<PushConstants>,
    pub specialization_constants: Vec<SpecializationConstant>,
    pub workgroup_size: Option<[u32; 3]>,
    /// SPIR-V's names, such as `EarlyFragmentTests` and `DepthReplacing`.
    pub execution_modes: Vec<String>,
    pub capabilities: Vec<String>,
    /// Whether the code can discard a fragment.
    pub can_discard: bool,
    /// Whether the code can write a buffer or an image, through a descriptor or an address.
    pub can_store: bool,
    pub precision: PrecisionUse,
}

/// A shader's block of push constants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderPushConstants")]
pub struct PushConstants {
    pub name: String,
    /// Its offsets count from the start of all push constants.
    pub block: DataType,
    pub is_used: bool,
}

/// A scalar constant that a pipeline can set by its `constant_id`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpecializationConstant {
    pub name: String,
    pub constant_id: u32,
    #[serde(rename = "type")]
    pub type_name: String,
    /// The value that the module was specialised with, else its default.
    pub value: Value,
}

impl EntryPoint<'_> {
    /// Fails only for types that are too large to describe.
    pub fn reflect(&self) -> Result<Reflection, ShaderError> {
        let reflector = Reflector::new(self);
        let capabilities = self
            .module
            .all(Op::Capability)
            .map(|instruction| instruction.operand(0));
        let capability_name = |value| Capability::from_u32(value).map_or(format!("{value}"), |it| format!("{it:?}"));
        Ok(Reflection {
            entry_point: self.name.clone(),
            stage: self.stage,
            spirv_version: self.module.version(),
            inputs: reflector.signature(StorageClass::Input)?,
            outputs: reflector.signature(StorageClass::Output)?,
            resources: reflector.resources()?,
            push_constants: reflector.push_constants()?,
            specialization_constants: reflector.specialization_constants(),
            workgroup_size: reflector.workgroup_size(),
            execution_modes: self.execution_modes().map(|(mode, _)| format!("{mode:?}")).collect(),
            capabilities: capabilities.map(capability_name).collect(),
            can_discard: self.code().any(Instruction::is_discard),
            can_store: self.can_store(),
            precision: reflector.precision(),
        })
    }
}

impl Reflector<'_> {
    fn push_constants(&self) -> Result<Option<PushConstants>, ShaderError> {
        let is_used = |variable: &Id| self.usage.referenced.contains(variable);
        let variables = self
            .variables(StorageClass::PushConstant)
            .map(|variable| variable.result);
        let Some(variable) = variables.max_by_key(is_used) else {
            return Ok(None);
        };
        let type_id = self.module.pointee_of(variable);
        let name = self
            .variable_name(variable, type_id)
            .unwrap_or_else(|| "push_constants".to_owned());
        Ok(Some(PushConstants {
            name,
            block: self.types.read(type_id)?,
            is_used: is_used(&variable),
        }))
    }

    fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let describe = |constant: &Instruction| {
            let target = (constant.result, None);
            let constant_id = self.module.decoration(target, Decoration::SpecId)?;
            let numeric = self.module.numeric_type(constant.result_type, target)?;
            Some(SpecializationConstant {
                name: self
                    .module
                    .name(target)
                    .map_or_else(|| format!("constant{constant_id}"), str::to_owned),
                constant_id,
                type_name: DataType::from(numeric).name,
                value: Value::from_bits(numeric.scalar, numeric.bits, self.module.constant(constant.result)?),
            })
        };
        let mut constants: Vec<_> = self.module.instructions.iter().filter_map(describe).collect();
        constants.sort_by_key(|constant| constant.constant_id);
        constants
    }

    fn workgroup_size(&self) -> Option<[u32; 3]> {
        if !matches!(self.entry.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            return None;
        }
        let constants = |ids: &[Id]| {
            ids.iter()
                .map(|&id| Some(self.module.constant(id)? as u32))
                .collect::<Option<Vec<_>>>()
        };
        // A constant decorated as the built-in wins over the execution mode.
        let built_in = self.module.instructions.iter().find(|it| {
            matches!(it.op, Op::ConstantComposite | Op::SpecConstantComposite)
                && self.module.decoration((it.result, None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
        });
        let size = match built_in {
            Some(composite) => constants(&composite.operands),
            None => self.entry.execution_modes().find_map(|(mode, operands)| match mode {
                ExecutionMode::LocalSize => Some(operands.to_vec()),
                ExecutionMode::LocalSizeId => constants(operands),
                _ => None,
            }),
        };
        size?.try_into().ok()
    }
}
