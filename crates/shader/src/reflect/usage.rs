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
        let second = instruction.operand(1);
        let mut derive = |sources: &[Id]| self.origins.entry(instruction.result).or_default().extend(sources);
        match instruction.op {
            Op::Load if is_handle(module, instruction.result_type) => derive(&[first]),
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::ImageTexelPointer => derive(&[first]),
            Op::CopyObject | Op::Image => derive(&[first]),
            Op::SampledImage | Op::Phi | Op::Select => derive(&instruction.operands),
            Op::FunctionCall => {
                let parameters = module.function_body(first).iter().take_while(|it| it.op != Op::Label);
                let parameters = parameters.filter(|it| it.op == Op::FunctionParameter);
                for (parameter, &argument) in parameters.zip(instruction.operands_from(1)) {
                    self.origins.entry(parameter.result).or_default().push(argument);
                }
            }
            Op::Store if is_handle(module, module.type_of(second)) => {
                self.origins.entry(first).or_default().push(second)
            }
            Op::Store | Op::AtomicStore | Op::ImageWrite | Op::CooperativeMatrixStoreKHR => {
                self.written.extend([first])
            }
            Op::Load | Op::AtomicLoad | Op::CooperativeMatrixLoadKHR | Op::TraceRayKHR => self.read.extend([first]),
            Op::RayQueryInitializeKHR => self.read.extend([second]),
            Op::CopyMemory => {
                self.written.insert(first);
                self.read.insert(second);
            }
            _ if instruction.name().starts_with("Atomic") => {
                self.written.insert(first);
                self.read.insert(first);
            }
            _ if instruction.name().starts_with("Image") && !instruction.name().starts_with("ImageQuery") => {
                self.read.insert(first);
            }
            _ => {}
        }
    }
}

fn is_handle(module: &Module, type_id: Id) -> bool {
    let handles = [
        Op::TypeImage,
        Op::TypeSampler,
        Op::TypeSampledImage,
        Op::TypeAccelerationStructureKHR,
    ];
    module
        .definition(type_id)
        .is_some_and(|definition| handles.contains(&definition.op))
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
