//! How often an invocation can run each block of code.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use super::{EntryPoint, Id, Module};

impl EntryPoint<'_> {
    /// By the label of each block that has a bound: the most times that one invocation runs it.
    pub(crate) fn run_counts(&self) -> HashMap<Id, u32> {
        let module = self.module;
        let mut calls_left = HashMap::<Id, usize>::new();
        for callee in self.functions().into_iter().flat_map(|it| module.callees(it)) {
            *calls_left.entry(callee).or_default() += 1;
        }
        let (mut of_functions, mut of_blocks) = (HashMap::from([(self.function, Some(1u32))]), HashMap::new());
        let mut ready = Vec::from_iter((!calls_left.contains_key(&self.function)).then_some(self.function));
        while let Some(function) = ready.pop() {
            let (looping, of_function) = (looping_blocks(module, function), of_functions[&function]);
            let mut runs = None;
            for instruction in module.function_body(function) {
                if instruction.op == Op::Label {
                    runs = of_function.filter(|_| !looping.contains(&instruction.result));
                    of_blocks.extend(runs.map(|runs| (instruction.result, runs)));
                } else if instruction.op == Op::FunctionCall {
                    let callee = instruction.operand(0);
                    let total = of_functions.entry(callee).or_insert(Some(0));
                    *total = total.zip(runs).and_then(|(total, runs)| total.checked_add(runs));
                    let left = calls_left.entry(callee).or_default();
                    *left = left.saturating_sub(1);
                    ready.extend((*left == 0).then_some(callee));
                }
            }
        }
        of_blocks
    }
}

/// The labels of the blocks that a loop's header leads to without passing its merge block.
fn looping_blocks(module: &Module, function: Id) -> HashSet<Id> {
    let (mut successors, mut loops, mut block) = (HashMap::<Id, Vec<Id>>::new(), Vec::new(), 0);
    for instruction in module.function_body(function) {
        match instruction.op {
            Op::Label => block = instruction.result,
            Op::LoopMerge => loops.push((block, instruction.operand(0))),
            Op::Branch | Op::BranchConditional | Op::Switch => {
                let targets = module
                    .referenced_ids(instruction)
                    .filter(|id| module.defined_as(*id, Op::Label).is_some());
                successors.insert(block, targets.collect());
            }
            _ => {}
        }
    }
    // An outer loop's header comes first, and takes in the loops within it.
    let mut looping = HashSet::new();
    for (header, merge) in loops {
        let mut waiting = vec![header];
        while let Some(block) = waiting.pop() {
            if block != merge && looping.insert(block) {
                waiting.extend(successors.get(&block).into_iter().flatten());
            }
        }
    }
    looping
}

#[cfg(test)]
mod tests {
    use crate::{CompileOptions, Language, Module, Stage, compile};

    #[test]
    fn a_function_runs_once_for_each_call_unless_one_is_in_a_loop() {
        let source = "#version 450
            shared uint total;
            void leaf() { total++; }
            void twice() { leaf(); leaf(); }
            void looped() { total--; }
            void main() { twice(); while (total > 0) { looped(); } if (total == 0) { twice(); leaf(); looped(); } }";
        let module =
            Module::from_words(&compile(source, &CompileOptions::new(Language::Glsl, Stage::Compute)).unwrap())
                .unwrap();
        let entry = module.entry_point("main", Stage::Compute).unwrap();
        let counts = entry.run_counts();
        let runs = |name: &str| {
            let function = entry
                .functions()
                .into_iter()
                .find(|it| module.name((*it, None)).unwrap().starts_with(name));
            let first = module
                .function_body(function.unwrap())
                .iter()
                .find(|it| it.op == super::Op::Label);
            counts.get(&first.unwrap().result).copied()
        };
        assert_eq!(
            ["main", "twice", "leaf", "looped"].map(runs),
            [Some(1), Some(2), Some(5), None]
        );
    }
}
