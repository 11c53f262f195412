//! The inputs and outputs of a shader.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reflector;
use crate::module::{Id, IdOrMember};
use crate::{DataType, ShaderError, Shape, Stage};

/// An input or output. A block gives one for each member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SignatureElement {
    pub name: String,
    /// Null for a built-in.
    pub location: Option<u32>,
    /// The first component that it takes at its location.
    pub component: u32,
    /// 1 for the second source of dual-source blending.
    pub index: u32,
    /// SPIR-V's name for it, such as `Position` or `FragCoord`.
    pub built_in: Option<String>,
    /// Without the outer array of stages that see several vertices.
    #[serde(rename = "type")]
    pub data_type: DataType,
    pub is_flat: bool,
    pub is_used: bool,
    /// The variable, and the member of it if it is a block.
    #[serde(skip)]
    pub(crate) source: IdOrMember,
    /// The variable is an array, with an element for each vertex or, in a mesh shader, each primitive.
    #[serde(skip)]
    pub(crate) is_per_vertex: bool,
}

impl Reflector<'_> {
    /// Before SPIR-V 1.4, in which Slang also writes ray and mesh shaders, an entry point lists only inputs and outputs.
    pub(crate) fn interface_variables(&self, class: StorageClass) -> Vec<Id> {
        let is_listed = matches!(class, StorageClass::Input | StorageClass::Output) || self.module.version() >= [1, 4];
        let class_of = |id| Some(self.module.defined_as(id, Op::Variable)?.operand(0));
        let listed = self.entry.interface.iter().copied();
        let declared = self.variables(class).map(|it| it.result);
        match is_listed {
            true => listed.filter(|id| class_of(*id) == Some(class as u32)).collect(),
            false => declared.filter(|id| self.usage.referenced.contains(id)).collect(),
        }
    }

    pub(crate) fn signature(&self, class: StorageClass) -> Result<Vec<SignatureElement>, ShaderError> {
        let mut elements = Vec::new();
        for variable in self.interface_variables(class) {
            self.add_elements(variable, class, &mut elements)?;
        }
        elements.sort_by_key(|element| (element.location, element.component, element.index));
        Ok(elements)
    }

    fn add_elements(
        &self,
        variable: Id,
        class: StorageClass,
        elements: &mut Vec<SignatureElement>,
    ) -> Result<(), ShaderError> {
        let module = self.module;
        let declared_type = module.pointee_of(variable);
        let vertex_type = module
            .array_element(declared_type)
            .filter(|_| self.is_per_vertex(variable, class));
        let type_id = vertex_type.unwrap_or(declared_type);
        let data_type = self.types.read(type_id)?;
        let mut location = module.decoration((variable, None), Decoration::Location);
        let Shape::Struct { members } = data_type.shape else {
            let element = elements.push_mut(self.element((variable, None), (variable, None), location, data_type));
            element.is_per_vertex = vertex_type.is_some();
            return Ok(());
        };
        for (index, member) in (0..).zip(members) {
            let target = (type_id, Some(index));
            location = module.decoration(target, Decoration::Location).or(location);
            let mut element = self.element((variable, Some(index)), target, location, member.data_type);
            element.is_per_vertex = vertex_type.is_some();
            element.is_used = self
                .usage
                .uses_member(variable, usize::from(vertex_type.is_some()), index);
            if let Some(block_name) = module.name((variable, None)).filter(|_| element.built_in.is_none()) {
                element.name = format!("{block_name}.{}", element.name);
            }
            location = location.map(|first| first.saturating_add(element.data_type.location_count() as u32));
            elements.push(element);
        }
        Ok(())
    }

    fn is_per_vertex(&self, variable: Id, class: StorageClass) -> bool {
        let built_in = self.module.decoration((variable, None), Decoration::BuiltIn);
        let is_level = matches!(
            built_in.and_then(BuiltIn::from_u32),
            Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
        );
        let is_patch = is_level || self.module.has_decoration((variable, None), Decoration::Patch);
        match (self.entry.stage, class) {
            (Stage::TessellationControl, _) | (Stage::TessellationEvaluation, StorageClass::Input) => !is_patch,
            (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
            _ => false,
        }
    }

    fn element(
        &self,
        source: IdOrMember,
        decorated: IdOrMember,
        location: Option<u32>,
        data_type: DataType,
    ) -> SignatureElement {
        let decoration = |kind| {
            self.module
                .decoration(decorated, kind)
                .or(self.module.decoration((source.0, None), kind))
        };
        let built_in = decoration(Decoration::BuiltIn).map(built_in_name);
        let name = self.module.name(decorated).map(str::to_owned).or(built_in.clone());
        SignatureElement {
            name: name.unwrap_or_else(|| format!("location{}", location.unwrap_or(0))),
            location: location.filter(|_| built_in.is_none()),
            component: decoration(Decoration::Component).unwrap_or(0),
            index: decoration(Decoration::Index).unwrap_or(0),
            built_in,
            data_type,
            is_flat: decoration(Decoration::Flat).is_some(),
            is_used: self.usage.referenced.contains(&source.0),
            source,
            is_per_vertex: false,
        }
    }
}

pub(crate) fn built_in_name(value: u32) -> String {
    BuiltIn::from_u32(value).map_or_else(|| format!("BuiltIn{value}"), |built_in| format!("{built_in:?}"))
}
