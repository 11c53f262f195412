//! Takes a shader's stores away, so that it can run again without changing what the frame computes.

use std::collections::HashSet;

use rspirv::spirv::{Op, StorageClass};

use super::Editor;
use crate::module::{Id, Instruction, Module};
use crate::{EntryPoint, ScalarKind};

/// How an instruction writes what its first operand names.
#[derive(Clone, Copy, PartialEq)]
enum Store {
    Plain,
    /// An atomic that also gives the old value.
    Exchange,
}

/// `None` unless it writes memory that outlasts the shader.
fn store_by(module: &Module, instruction: &Instruction) -> Option<Store> {
    use StorageClass::{Image, PhysicalStorageBuffer, StorageBuffer, Uniform};
    let (_, mode) = module.accesses(instruction).find(|(_, mode)| mode.writes)?;
    let store = if mode.reads { Store::Exchange } else { Store::Plain };
    if instruction.op == Op::ImageWrite {
        return Some(store);
    }
    let class = module.definition(module.type_of(instruction.operand(0)))?.operand(0);
    let is_outside = matches!(
        StorageClass::from_u32(class)?,
        Uniform | StorageBuffer | PhysicalStorageBuffer | Image
    );
    is_outside.then_some(store)
}

impl EntryPoint<'_> {
    /// Whether its code can write a buffer or an image, through a descriptor or an address.
    pub(crate) fn can_store(&self) -> bool {
        self.code().any(|it| store_by(self.module, it).is_some())
    }

    /// Whether it uses what an atomic gives, so that it may compute other values [`Self::without_stores`].
    pub fn uses_exchanged_values(&self) -> bool {
        let exchanges = self
            .code()
            .filter(|it| store_by(self.module, it) == Some(Store::Exchange));
        let values = HashSet::<Id>::from_iter(exchanges.map(|it| it.result));
        self.code().flat_map(|it| &it.operands).any(|id| values.contains(id))
    }

    /// The same shader, which writes no buffer and no image. An atomic gives the value that is there, with what the
    /// invocation itself has added, so that a loop which counts by one still ends.
    pub fn without_stores(&self) -> Vec<u32> {
        let mut editor = Editor::new(self);
        for function in self.functions() {
            let body = self.module.function_body(function);
            for (position, instruction) in self.module.function_range(function).zip(body) {
                let Some(store) = store_by(self.module, instruction) else {
                    continue;
                };
                if store == Store::Exchange {
                    let value = editor.emit_read_in_place_of(instruction);
                    let (result_type, result) = (instruction.result_type, instruction.result);
                    editor.push(Instruction::new(Op::CopyObject, result_type, result, &[value]));
                }
                editor.replace(position);
            }
        }
        editor.finish(self.function)
    }
}

impl Editor<'_> {
    fn emit_read_in_place_of(&mut self, atomic: &Instruction) -> Id {
        let value_type = atomic.result_type;
        let nothing = self.shared(Op::ConstantNull, value_type, &[]);
        let numeric = self.module.numeric_type(value_type, (0, None));
        // A device may be able to add floats atomically, and yet not to load them so.
        let Some(numeric) = numeric.filter(|it| it.scalar != ScalarKind::Float) else {
            return nothing;
        };
        let relaxed = self.uint(0);
        let stored = self.emit(
            Op::AtomicLoad,
            value_type,
            &[atomic.operand(0), atomic.operand(1), relaxed],
        );
        let one = &[1, 0][..numeric.bits.div_ceil(32).min(2) as usize];
        let (op, amount) = match atomic.op {
            Op::AtomicIAdd => (Op::IAdd, atomic.operand(3)),
            Op::AtomicISub => (Op::ISub, atomic.operand(3)),
            Op::AtomicIIncrement => (Op::IAdd, self.shared(Op::Constant, value_type, one)),
            Op::AtomicIDecrement => (Op::ISub, self.shared(Op::Constant, value_type, one)),
            _ => return stored,
        };
        let total = self.zeroed_variable(value_type);
        let so_far = self.emit(Op::Load, value_type, &[total]);
        let sum = self.emit(op, value_type, &[so_far, amount]);
        self.statement(Op::Store, &[total, sum]);
        self.emit(Op::IAdd, value_type, &[stored, so_far])
    }
}
