//! Gives the additions their places, and writes the module.

use rspirv::spirv::{AddressingModel, Capability, Op};

use super::Editor;
use crate::module::{Id, Instruction, string_words};

const NO_FUNCTION: Id = 0;

impl Editor<'_> {
    /// Puts the code emitted so far before an instruction of the module.
    pub fn insert_before(&mut self, position: usize) {
        self.insertions.entry(position).or_default().append(&mut self.code);
    }

    /// Puts the code emitted so far, if any, in place of an instruction of the module.
    pub fn replace(&mut self, position: usize) {
        self.insert_before(position);
        self.removed.insert(position);
    }

    /// The words of a module whose entry points stay as they are, for a rewrite that has added no variable or mode.
    pub fn finish_for_all_entry_points(self) -> Vec<u32> {
        self.finish(NO_FUNCTION)
    }

    /// The words of a module whose only entry point is this function, under the old name.
    pub fn finish(mut self, entry_function: Id) -> Vec<u32> {
        self.place_declarations(entry_function);
        let mut words = self.module.header.to_vec();
        words[3] = self.id_bound;
        for (position, instruction) in self.module.instructions.iter().enumerate() {
            self.insertions
                .get(&position)
                .into_iter()
                .flatten()
                .for_each(|added| added.write(&mut words));
            let changed_operand = match instruction.op {
                _ if self.removed.contains(&position) => continue,
                Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId if entry_function == NO_FUNCTION => None,
                Op::EntryPoint => continue,
                Op::ExecutionMode if self.removed_modes.iter().any(|it| *it as u32 == instruction.operand(1)) => {
                    continue;
                }
                Op::ExecutionMode | Op::ExecutionModeId if instruction.operand(0) != self.entry.function => continue,
                Op::ExecutionMode | Op::ExecutionModeId => Some(entry_function),
                Op::MemoryModel if self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) => {
                    Some(AddressingModel::PhysicalStorageBuffer64 as u32)
                }
                _ => None,
            };
            match changed_operand {
                Some(first) => {
                    Instruction::statement(instruction.op, &[&[first], instruction.operands_from(1)].concat())
                        .write(&mut words);
                }
                None => instruction.write(&mut words),
            }
        }
        self.functions
            .iter()
            .for_each(|instruction| instruction.write(&mut words));
        words
    }

    /// Gives each kind of declaration its place in the order that SPIR-V prescribes.
    fn place_declarations(&mut self, entry_function: Id) {
        let instructions = &self.module.instructions;
        let first = |test: fn(&Instruction) -> bool| instructions.iter().position(test).unwrap_or(0);
        for capability in self.capabilities.clone() {
            self.statement(Op::Capability, &[capability as u32]);
        }
        for extension in self.extensions.clone() {
            self.statement(Op::Extension, &string_words(extension));
        }
        self.insert_before(first(|it| it.op != Op::Capability));
        let name = string_words(&self.entry.name);
        let entry_point = [
            &[self.entry.model as u32, entry_function],
            &name[..],
            self.entry.interface,
            &self.interface,
        ];
        if entry_function != NO_FUNCTION {
            self.statement(Op::EntryPoint, &entry_point.concat());
        }
        for mode in self.modes.clone() {
            self.statement(Op::ExecutionMode, &[entry_function, mode as u32]);
        }
        self.insert_before(first(|it| it.op == Op::EntryPoint));
        self.code.append(&mut self.decorations);
        self.insert_before(first(|it| {
            it.name().starts_with("Type") || matches!(it.op, Op::Line | Op::NoLine)
        }));
        self.code.append(&mut self.globals);
        self.insert_before(first(|it| it.op == Op::Function));
    }
}
