//! Keeps a shader from clipping or culling its own primitives.

use std::collections::HashSet;

use rspirv::spirv::{Op, StorageClass};

use super::Editor;
use crate::module::{Id, Instruction};
use crate::reflect::Reflector;
use crate::{EntryPoint, ShaderError, SignatureElement, Stage};

/// More than any device has of distances, or of a mesh shader's vertices.
const MAX_LENGTH: u64 = 1024;

impl SignatureElement {
    /// Whether it is an output by which the shader removes primitives, or parts of them.
    pub fn removes_primitives(&self) -> bool {
        let built_in = self.built_in.as_deref();
        self.is_used && matches!(built_in, Some("ClipDistance" | "CullDistance" | "CullPrimitiveEXT"))
    }
}

impl EntryPoint<'_> {
    /// The same shader, whose clip and cull distances are all 1, and which culls no primitive of a mesh.
    pub fn without_clipping(&self) -> Result<Vec<u32>, ShaderError> {
        let module = self.module;
        let mut outputs = Reflector::new(self).signature(StorageClass::Output)?;
        outputs.retain(SignatureElement::removes_primitives);
        // A mesh shader has an array of each block.
        let member_depth = usize::from(self.stage == Stage::Mesh);
        let mut editor = Editor::new(self);
        let mut pointers: HashSet<Id> = outputs
            .iter()
            .filter(|it| it.source.1.is_none())
            .map(|it| it.source.0)
            .collect();
        let leads_to_output = |chain: &Instruction| {
            let member = module
                .constant(chain.operand(1 + member_depth))
                .map(|index| index as u32);
            member.is_some() && outputs.iter().any(|it| it.source == (chain.operand(0), member))
        };
        for function in self.functions() {
            for (position, instruction) in module.function_range(function).zip(module.function_body(function)) {
                let pointer = instruction.operand(0);
                if instruction.is_access_chain() && (pointers.contains(&pointer) || leads_to_output(instruction)) {
                    pointers.insert(instruction.result);
                } else if matches!(instruction.op, Op::Store | Op::CopyMemory) && pointers.contains(&pointer) {
                    let value = editor.keeping_value(module.pointee_of(pointer), 0)?;
                    editor.statement(Op::Store, &[pointer, value]);
                    editor.replace(position);
                }
            }
        }
        Ok(editor.finish(self.function))
    }
}

impl Editor<'_> {
    /// A constant that keeps a primitive: 1, false, or arrays of them.
    fn keeping_value(&mut self, type_id: Id, depth: u32) -> Result<Id, ShaderError> {
        let odd = || ShaderError::Instrument("a clip or cull distance has an unknown type".to_owned());
        let definition = self.module.definition(type_id).filter(|_| depth <= 2).ok_or_else(odd)?;
        Ok(match definition.op {
            Op::TypeBool => self.shared(Op::ConstantFalse, type_id, &[]),
            Op::TypeFloat => self.shared(Op::Constant, type_id, &[1f32.to_bits()]),
            Op::TypeArray => {
                let length = self.module.constant(definition.operand(1));
                let length = length.filter(|length| *length <= MAX_LENGTH).ok_or_else(odd)?;
                let element = self.keeping_value(definition.operand(0), depth + 1)?;
                self.shared(Op::ConstantComposite, type_id, &vec![element; length as usize])
            }
            _ => return Err(odd()),
        })
    }
}
