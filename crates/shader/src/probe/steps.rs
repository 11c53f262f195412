//! Decides which instructions are steps, and what is known of each before the shader runs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, StorageClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calls::is_milestone;
use super::names::{Names, PathPart};
use super::words::{is_loggable, take_value};
use crate::data_type::TypeReader;
use crate::disassemble::Disassembler;
use crate::module::{Id, Instruction, Module};
use crate::{DataType, Value};

/// One instruction that ran, with the value that it computed, loaded or stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderStep")]
pub struct Step {
    /// SPIR-V's name for it, such as `FMul`, `Store` or `Sqrt`.
    pub operation: String,
    /// As the disassembly shows it.
    pub instruction: String,
    pub function: String,
    /// Null where the module has no line numbers.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What is loaded or stored, with the indices of this run: `lights[2].colour`.
    pub variable: Option<String>,
    /// Whether the step gives a new value to a variable that is not one of the compiler's nameless temporaries.
    pub is_assignment: bool,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Null for an image or a sampler, and for an instruction that gives no value, such as `TraceRayKHR`.
    pub value: Option<Value>,
    /// For a pointer, the name of the type that it points to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointee: Option<String>,
    /// For an address: its buffer's name and its offset, as in `materials+64`, or else `null` or `no buffer`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points_to: Option<String>,
}

impl Step {
    /// Whether the step gave a float that passes a test. A bit cast only relabels an integer, and does not count.
    pub fn gives_float(&self, test: fn(f64) -> bool) -> bool {
        self.operation != "Bitcast" && self.value.as_ref().is_some_and(|value| value.any_float(test))
    }
}

/// An instruction whose value is logged each time that it runs.
#[derive(Clone, Debug)]
pub(super) struct PlannedStep {
    /// All but the value and the variable.
    template: Step,
    path: Vec<PathPart>,
    /// The indices of the path that vary, then the step's own value if it can be logged.
    pub logged: Vec<(Id, Arc<DataType>)>,
}

impl PlannedStep {
    /// Takes the step's words off the front of a record.
    pub fn take(&self, words: &mut &[u32]) -> Option<Step> {
        let values = self.logged.iter().map(|(_, data_type)| take_value(words, data_type));
        let mut values = values.collect::<Option<Vec<_>>>()?.into_iter();
        let part_text = |part: &PathPart| match part {
            PathPart::Text(text) => Some(text.clone()),
            PathPart::Index(_) => values.next().map(|index| format!("[{index}]")),
        };
        let variable = self
            .path
            .iter()
            .map(part_text)
            .collect::<Option<String>>()
            .filter(|text| !text.is_empty());
        Some(Step {
            variable,
            value: values.next(),
            ..self.template.clone()
        })
    }
}

/// Walks through functions, keeping track of the source line.
pub(super) struct StepPlanner<'a> {
    module: &'a Module,
    names: Names<'a>,
    disassembler: Disassembler<'a>,
    type_reader: TypeReader<'a>,
    loggable_types: HashMap<Id, Option<Arc<DataType>>>,
    /// Steps that only move values about are left out.
    is_brief: bool,
    /// The values that are made of constants alone.
    constants: HashSet<Id>,
    function: String,
    /// The id of the file's name, and the line.
    source_line: Option<(Id, u32)>,
}

impl<'a> StepPlanner<'a> {
    pub fn new(module: &'a Module, is_brief: bool) -> Self {
        Self {
            module,
            is_brief,
            constants: HashSet::new(),
            names: Names::new(module),
            disassembler: Disassembler::new(module),
            type_reader: TypeReader::new(module),
            loggable_types: HashMap::new(),
            function: String::new(),
            source_line: None,
        }
    }

    /// Takes the instructions of each function in order.
    pub fn visit(&mut self, instruction: &Instruction) -> Option<PlannedStep> {
        self.follow_source(instruction);
        let (pointer, value) = match instruction.op {
            Op::Store => (Some(instruction.operand(0)), instruction.operand(1)),
            Op::Load => (Some(instruction.operand(0)), instruction.result),
            Op::Function | Op::Variable | Op::Undef => return None,
            _ if instruction.is_access_chain() => return None,
            _ => (None, instruction.result),
        };
        let path = match pointer {
            Some(pointer) => self.names.path(pointer),
            None => self
                .names
                .of(value)
                .map(|name| PathPart::Text(name.to_owned()))
                .into_iter()
                .collect(),
        };
        let is_temporary = path
            .first()
            .is_none_or(|it| matches!(it, PathPart::Text(root) if root.starts_with('%')));
        if self.is_brief && is_temporary && self.only_moves(instruction) {
            return None;
        }
        let mut logged = Vec::new();
        for part in &path {
            if let PathPart::Index(index) = *part {
                logged.push((index, self.loggable_type(index)?));
            }
        }
        let data_type = self.loggable_type(value);
        let type_name = data_type.as_ref().map(|data_type| data_type.name.clone());
        let pointee = data_type.as_ref().and_then(|data_type| data_type.pointee.clone());
        // An image has no value, but the slot of an array that it was taken from is worth a step.
        logged.extend(data_type.map(|data_type| (value, data_type)));
        if logged.is_empty() && !is_milestone(instruction) {
            return None;
        }
        let (file, line) = self.file_and_line();
        let template = Step {
            operation: self.module.operation_name(instruction).to_owned(),
            instruction: self.disassembler.assignment(instruction) + &self.disassembler.operation(instruction),
            function: self.function.clone(),
            file,
            line,
            variable: None,
            is_assignment: instruction.op != Op::Load && !is_temporary,
            type_name,
            value: None,
            pointee,
            points_to: None,
        };
        Some(PlannedStep { template, path, logged })
    }

    /// Whether the instruction repeats what other steps or the code show. Translated shaders consist mostly of these,
    /// and every logged value slows the driver's compiler.
    fn only_moves(&mut self, instruction: &Instruction) -> bool {
        let module = self.module;
        let is_constant = |id: &Id| self.constants.contains(id) || module.constant(*id).is_some();
        let is_folded = matches!(
            instruction.op,
            Op::Bitcast | Op::IAdd | Op::IMul | Op::BitwiseAnd | Op::ShiftRightLogical
        );
        if is_folded && instruction.operands.iter().all(is_constant) {
            return self.constants.insert(instruction.result);
        }
        let is_local = |pointer| {
            let class = module
                .definition(module.type_of(pointer))
                .map(|pointer_type| pointer_type.operand(0));
            class == Some(StorageClass::Function as u32) || class == Some(StorageClass::Private as u32)
        };
        match instruction.op {
            Op::CompositeConstruct | Op::CompositeExtract | Op::VectorShuffle | Op::CopyObject | Op::Bitcast => true,
            Op::Load | Op::Store => is_local(instruction.operand(0)),
            _ => false,
        }
    }

    /// Of the last instruction that it has seen.
    pub fn file_and_line(&self) -> (Option<String>, Option<u32>) {
        let (file, line) = self.source_line.unzip();
        (file.and_then(|file| self.module.string(file)), line)
    }

    pub fn follow_source(&mut self, instruction: &Instruction) {
        let module = self.module;
        self.source_line = match (instruction.op, module.debug_op(instruction)) {
            (Op::Function, _) => {
                self.function = self.names.function(instruction.result);
                None
            }
            (Op::Line, _) => Some((instruction.operand(0), instruction.operand(1))),
            (_, Some(DebugOp::DebugLine)) => {
                let file = module
                    .definition(instruction.operand(2))
                    .map(|source| source.operand(2));
                file.zip(module.constant(instruction.operand(3)).map(|line| line as u32))
            }
            (Op::NoLine, _) | (_, Some(DebugOp::DebugNoLine)) => None,
            // Strictly a line ends with its block, but compilers leave it out where the next block is on the same one.
            _ => self.source_line,
        };
    }

    fn loggable_type(&mut self, value: Id) -> Option<Arc<DataType>> {
        let type_id = self.module.type_of(value);
        let read = || {
            self.type_reader
                .read(type_id)
                .ok()
                .filter(|it| is_loggable(self.module, it))
                .map(Arc::new)
        };
        self.loggable_types.entry(type_id).or_insert_with(read).clone()
    }
}
