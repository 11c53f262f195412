//! Entry points, and the functions that they reach.

use std::collections::HashSet;

use rspirv::spirv::{ExecutionMode, ExecutionModel, Op};

use super::{Id, Instruction, Module, split_string};
use crate::{ShaderError, Stage};

/// One shader of a module.
#[derive(Clone, Debug)]
pub struct EntryPoint<'a> {
    pub name: String,
    pub stage: Stage,
    pub(crate) module: &'a Module,
    pub(crate) model: ExecutionModel,
    pub(crate) function: Id,
    pub(crate) interface: &'a [Id],
}

impl Module {
    /// Leaves out those of OpenCL kernels and of unknown stages.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        self.all(Op::EntryPoint).filter_map(|instruction| {
            let model = ExecutionModel::from_u32(instruction.operand(0))?;
            let (name, interface) = split_string(instruction.operands_from(2));
            let stage = Stage::from_execution_model(model)?;
            Some(EntryPoint {
                name,
                stage,
                module: self,
                model,
                function: instruction.operand(1),
                interface,
            })
        })
    }

    /// The error lists the entry points that there are.
    pub fn entry_point(&self, name: &str, stage: Stage) -> Result<EntryPoint<'_>, ShaderError> {
        let found = self.entry_points().find(|it| it.name == name && it.stage == stage);
        found.ok_or_else(|| {
            let all = Vec::from_iter(self.entry_points().map(|it| format!("{} '{}'", it.stage, it.name)));
            ShaderError::NoEntryPoint {
                wanted: format!("{stage} entry point '{name}'"),
                available: if all.is_empty() {
                    "none".to_owned()
                } else {
                    all.join(", ")
                },
            }
        })
    }
}

impl<'a> EntryPoint<'a> {
    /// What the source calls its function. Slang keeps that name, and calls every entry point `main`.
    pub fn function_name(&self) -> Option<&str> {
        self.module.name((self.function, None))
    }

    /// The entry point's own function, then every function that it may call.
    pub(crate) fn functions(&self) -> Vec<Id> {
        let mut functions = vec![self.function];
        let mut seen = HashSet::from([self.function]);
        let mut next = 0;
        while let Some(&function) = functions.get(next) {
            functions.extend(self.module.callees(function).filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        functions
    }

    /// The instructions of all of [`Self::functions`].
    pub(crate) fn code(&self) -> impl Iterator<Item = &'a Instruction> {
        let module = self.module;
        self.functions()
            .into_iter()
            .flat_map(|function| module.function_body(function))
    }

    pub(crate) fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.execution_modes().any(|(present, _)| present == mode)
    }

    pub(crate) fn execution_modes(&self) -> impl Iterator<Item = (ExecutionMode, &'a [u32])> {
        let function = self.function;
        let modes = self
            .module
            .instructions
            .iter()
            .filter(|it| matches!(it.op, Op::ExecutionMode | Op::ExecutionModeId));
        modes
            .filter(move |instruction| instruction.operand(0) == function)
            .filter_map(|instruction| {
                Some((
                    ExecutionMode::from_u32(instruction.operand(1))?,
                    instruction.operands_from(2),
                ))
            })
    }
}
