//! Says at run time which acceleration structure or which ray query an instruction is given.
//!
//! Neither can be turned into a number, so each parameter and each variable that may hold one gets a private variable
//! with the words that stand for it. That is exact, as no function of a shader calls itself.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::records::{BY_ADDRESS, UNKNOWN_SOURCE};
use crate::module::{Id, Instruction, Module};
use crate::rewrite::Editor;

/// It bounds the work on a damaged module, in which values may be made from each other.
const MAX_HOPS: u32 = 12;
/// Folds the indices of a query in nested arrays into one word.
const INDEX_FACTOR: u32 = 1 << 10;

/// The set, the binding and the element of a structure; or 0, the variable and the element of a query.
pub(super) type Origin = [Id; 3];

#[derive(Default)]
pub(super) struct Origins {
    shadows: HashMap<Id, [Id; 3]>,
}

/// Whether values of a type are structures or queries, or hold or point to some.
fn is_followed(module: &Module, type_id: Id, hops: u32) -> bool {
    let Some(definition) = module.definition(type_id).filter(|_| hops < MAX_HOPS) else {
        return false;
    };
    match definition.op {
        Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR => true,
        Op::TypePointer => is_followed(module, definition.operand(1), hops + 1),
        Op::TypeArray | Op::TypeRuntimeArray => is_followed(module, definition.operand(0), hops + 1),
        _ => false,
    }
}

impl Origins {
    fn shadow(&mut self, editor: &mut Editor<'_>, holder: Id) -> [Id; 3] {
        let uint_type = editor.uint_type();
        let declare = || [(); 3].map(|()| editor.variable(StorageClass::Private, uint_type));
        *self.shadows.entry(holder).or_insert_with(declare)
    }

    /// Emits what has to come before any instruction, for later ones to be understood.
    pub fn follow(&mut self, editor: &mut Editor<'_>, instruction: &Instruction) {
        let module = editor.module;
        let moves = match instruction.op {
            Op::FunctionCall => Vec::from_iter(module.passed_arguments(instruction)),
            Op::Store => vec![(instruction.operand(1), instruction.operand(0))],
            _ => return,
        };
        for (value, holder) in moves {
            if is_followed(module, module.type_of(value), 0) {
                let origin = self.emit(editor, value);
                for (variable, word) in self.shadow(editor, holder).into_iter().zip(origin) {
                    editor.statement(Op::Store, &[variable, word]);
                }
            }
        }
    }

    /// Emits the words that stand for a structure or a query, or for a pointer to one.
    pub fn emit(&mut self, editor: &mut Editor<'_>, value: Id) -> Origin {
        let known = self.try_emit(editor, value, 0);
        known.unwrap_or_else(|| [UNKNOWN_SOURCE, 0, 0].map(|word| editor.uint(word)))
    }

    fn try_emit(&mut self, editor: &mut Editor<'_>, value: Id, hops: u32) -> Option<Origin> {
        let module = editor.module;
        let definition = module.definition(value).filter(|_| hops < MAX_HOPS)?;
        let mut of_operand =
            |editor: &mut Editor<'_>, index| self.try_emit(editor, definition.operand(index), hops + 1);
        let decoration = |kind| module.decoration((value, None), kind);
        let holds_structure = || {
            module
                .defined_as(module.pointee_of(value), Op::TypeAccelerationStructureKHR)
                .is_some()
        };
        Some(match definition.op {
            Op::Load | Op::CopyObject => of_operand(editor, 0)?,
            _ if definition.is_access_chain() => {
                let [set, binding, mut element] = of_operand(editor, 0)?;
                for index in definition.operands_from(1) {
                    let [index, factor] = [editor.emit_number_words(&[*index])[0], editor.uint(INDEX_FACTOR)];
                    let scaled = editor.emit_uint(Op::IMul, &[element, factor]);
                    element = editor.emit_uint(Op::IAdd, &[scaled, index]);
                }
                [set, binding, element]
            }
            Op::Select => {
                let (first, second) = (of_operand(editor, 1)?, of_operand(editor, 2)?);
                [0, 1, 2].map(|word| editor.emit_uint(Op::Select, &[definition.operand(0), first[word], second[word]]))
            }
            Op::ConvertUToAccelerationStructureKHR => {
                let [low, high] = *editor.emit_number_words(&[definition.operand(0)]).first_chunk()?;
                [editor.uint(BY_ADDRESS), low, high]
            }
            Op::Variable if definition.operand(0) == StorageClass::UniformConstant as u32 => [
                decoration(Decoration::DescriptorSet)?,
                decoration(Decoration::Binding)?,
                0,
            ]
            .map(|word| editor.uint(word)),
            Op::Variable if !holds_structure() => {
                let is_query = is_followed(module, module.type_of(value), 0);
                [if is_query { 0 } else { UNKNOWN_SOURCE }, value, 0].map(|word| editor.uint(word))
            }
            Op::Variable | Op::FunctionParameter => {
                let shadow = self.shadow(editor, value);
                shadow.map(|variable| editor.emit_uint(Op::Load, &[variable]))
            }
            _ => return None,
        })
    }
}
