//! Which variables an entry point's code refers to, reads and writes.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use crate::module::{EntryPoint, Id, Instruction, Module};

/// Static use: what the code could do, whichever branches it takes.
#[derive(Default)]
pub(crate) struct Usage {
    pub referenced: HashSet<Id>,
    pub read: HashSet<Id>,
    pub written: HashSet<Id>,
    /// The ids that are used other than as the base of an access chain.
    used_whole: HashSet<Id>,
    /// The base of each access chain, with the depth and value of each of its first constant indices.
    indexed: HashSet<(Id, usize, u64)>,
    /// The pointers and handles that each pointer or handle may come from.
    origins: HashMap<Id, Vec<Id>>,
}

impl Usage {
    pub fn of(entry: &EntryPoint<'_>) -> Self {
        let mut usage = Self::default();
        for instruction in entry.code() {
            usage.note_references(entry.module, instruction);
            usage.note_access(entry.module, instruction);
        }
        add_origins(&mut usage.read, &usage.origins);
        add_origins(&mut usage.written, &usage.origins);
        usage
    }

    /// Whether a member of a block variable is used. `depth` is the number of arrays around the block.
    pub fn uses_member(&self, variable: Id, depth: usize, member: u32) -> bool {
        self.used_whole.contains(&variable) || self.indexed.contains(&(variable, depth, member.into()))
    }

    fn note_references(&mut self, module: &Module, instruction: &Instruction) {
        if module.is_non_semantic(instruction) {
            return;
        }
        for id in module.referenced_ids(instruction) {
            self.referenced.insert(id);
            if !instruction.is_access_chain() {
                self.used_whole.insert(id);
            }
        }
        if instruction.is_access_chain() {
            for (depth, &index) in instruction.operands_from(1).iter().take(2).enumerate() {
                self.indexed.extend(
                    module
                        .constant(index)
                        .map(|value| (instruction.operand(0), depth, value)),
                );
            }
        }
    }

    fn note_access(&mut self, module: &Module, instruction: &Instruction) {
        let first = instruction.operand(0);
        for (id, mode) in module.accesses(instruction) {
            self.read.extend(mode.reads.then_some(id));
            self.written.extend(mode.writes.then_some(id));
        }
        let mut derive = |id: Id, sources: &[Id]| self.origins.entry(id).or_default().extend(sources);
        match instruction.op {
            _ if module.passes_descriptor_on(instruction) => derive(instruction.result, &[first]),
            Op::SampledImage | Op::Phi | Op::Select => derive(instruction.result, &instruction.operands),
            Op::FunctionCall => module
                .passed_arguments(instruction)
                .for_each(|(argument, parameter)| derive(parameter, &[argument])),
            Op::Store if module.is_handle(module.type_of(instruction.operand(1))) => {
                derive(first, &[instruction.operand(1)])
            }
            _ => {}
        }
    }
}

/// Adds to a set everything that its ids may come from.
fn add_origins(ids: &mut HashSet<Id>, origins: &HashMap<Id, Vec<Id>>) {
    let mut waiting: Vec<Id> = ids.iter().copied().collect();
    while let Some(id) = waiting.pop() {
        waiting.extend(
            origins
                .get(&id)
                .into_iter()
                .flatten()
                .filter(|&&origin| ids.insert(origin)),
        );
    }
}
