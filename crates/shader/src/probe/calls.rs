//! The instructions with which a shader hands work to another, or ends in a way of its own.

use rspirv::spirv::Op;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::{is_loggable, take_value};
use crate::data_type::TypeReader;
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;
use crate::{DataType, Value};

/// A ray that a shader cast, a shader that it called, a hit that it reported or the work that it launched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShaderCall {
    /// SPIR-V's name for it: `TraceRayKHR`, `ExecuteCallableKHR`, `ReportIntersectionKHR` or `EmitMeshTasksEXT`.
    pub operation: String,
    pub arguments: Vec<CallArgument>,
    /// How many of the caller's logged steps come before it.
    pub steps_before: usize,
}

/// One argument of a call, such as a ray's `origin`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CallArgument {
    pub name: String,
    pub value: Value,
}

/// How an invocation ended. `cut_off` is an intersection shader whose hit ended the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ShaderEnding")]
pub enum Ending {
    #[default]
    Returned,
    Discarded,
    IgnoredIntersection,
    TerminatedRay,
    CutOff,
}

impl Ending {
    /// `None` if the invocation runs on after the instruction.
    pub(super) fn by(instruction: &Instruction) -> Option<Self> {
        match instruction.op {
            _ if instruction.is_discard() => Some(Self::Discarded),
            Op::IgnoreIntersectionKHR => Some(Self::IgnoredIntersection),
            Op::TerminateRayKHR => Some(Self::TerminatedRay),
            Op::EmitMeshTasksEXT => Some(Self::Returned),
            _ => None,
        }
    }
}

/// The first operand that is logged, and the names from there on.
fn argument_names(op: Op) -> Option<(usize, &'static [&'static str])> {
    const RAY: [&str; 9] = [
        "flags",
        "cull_mask",
        "record_offset",
        "record_stride",
        "miss_index",
        "origin",
        "t_min",
        "direction",
        "t_max",
    ];
    match op {
        Op::TraceRayKHR => Some((1, &RAY)),
        Op::ExecuteCallableKHR => Some((0, &["record_index"])),
        Op::ReportIntersectionKHR => Some((0, &["t", "hit_kind"])),
        Op::EmitMeshTasksEXT => Some((0, &["x", "y", "z"])),
        _ => None,
    }
}

/// Whether the instruction gives no value and is a step all the same.
pub(super) fn is_milestone(instruction: &Instruction) -> bool {
    use Op::*;
    let op = instruction.op;
    matches!(
        op,
        TraceRayKHR | ExecuteCallableKHR | IgnoreIntersectionKHR | TerminateRayKHR
    ) || matches!(op, EmitVertex | EmitStreamVertex | EndPrimitive | EndStreamPrimitive)
        || matches!(op, EmitMeshTasksEXT | SetMeshOutputsEXT)
}

#[derive(Clone, Debug)]
pub(super) struct PlannedCall {
    operation: &'static str,
    arguments: Vec<(&'static str, DataType)>,
}

impl PlannedCall {
    /// Emits the words of the arguments, if the instruction is a call.
    pub fn emit(editor: &mut Editor<'_>, instruction: &Instruction) -> Option<(Self, Vec<Id>)> {
        let (first, names) = argument_names(instruction.op)?;
        let module = editor.module;
        let (mut arguments, mut words) = (Vec::new(), Vec::new());
        for (name, value) in names.iter().zip(instruction.operands_from(first)) {
            let data_type = TypeReader::new(module).read(module.type_of(*value)).ok();
            if let Some(data_type) = data_type.filter(|it| is_loggable(module, it)) {
                editor.emit_words(*value, &data_type, &mut words);
                arguments.push((*name, data_type));
            }
        }
        let operation = instruction.name();
        Some((Self { operation, arguments }, words))
    }

    /// Takes the arguments off the front of a record.
    pub fn take(&self, words: &mut &[u32]) -> Option<ShaderCall> {
        let take = |(name, data_type): &(&str, DataType)| {
            Some(CallArgument {
                name: (*name).to_owned(),
                value: take_value(words, data_type)?,
            })
        };
        Some(ShaderCall {
            operation: self.operation.to_owned(),
            arguments: self.arguments.iter().map(take).collect::<Option<_>>()?,
            steps_before: 0,
        })
    }
}
