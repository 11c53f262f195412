//! Tells a running shader which descriptor a pointer or a handle stands for, also in a function that it is passed to.

use std::collections::HashMap;

use rspirv::spirv::Op;

use crate::module::{Id, Instruction, Module};
use crate::rewrite::Editor;

/// The most instructions that are followed back from a descriptor to its variable.
const MAX_HOPS: usize = 256;

/// A variable or a parameter, and the index of its element if that is picked in the same function.
pub(super) type Origin = (Id, Option<Id>);

#[derive(Default)]
pub(super) struct DescriptorOrigins {
    /// The number that stands for each variable. Any other has the number `unknown`.
    numbers: HashMap<Id, u32>,
    unknown: u32,
    /// For a parameter that takes descriptors: the variables in which callers pass its number and its element.
    /// SPIR-V has no recursion, so one pair is enough.
    parameters: HashMap<Id, [Id; 2]>,
}

impl Module {
    pub(super) fn origin_of(&self, mut id: Id) -> Option<Origin> {
        let mut index = None;
        for _ in 0..MAX_HOPS {
            let definition = self.definition(id)?;
            if !self.passes_descriptor_on(definition) {
                return matches!(definition.op, Op::Variable | Op::FunctionParameter).then_some((id, index));
            }
            index = index.or(self.descriptor_index(definition));
            id = definition.operand(0);
        }
        None
    }
}

impl DescriptorOrigins {
    pub fn new(numbers: impl IntoIterator<Item = (Id, u32)>, unknown: u32) -> Self {
        Self {
            numbers: numbers.into_iter().collect(),
            unknown,
            parameters: HashMap::new(),
        }
    }

    /// Must come before each instruction. `is_followed` picks the parameters that may take a numbered descriptor.
    pub fn emit_passing(
        &mut self,
        editor: &mut Editor<'_>,
        instruction: &Instruction,
        is_followed: impl Fn(Id) -> bool,
    ) {
        let module = editor.module;
        let passed = (instruction.op == Op::FunctionCall).then(|| module.passed_arguments(instruction));
        for (argument, parameter) in passed.into_iter().flatten().filter(|it| is_followed(it.1)) {
            let values = self.emit(editor, module.origin_of(argument));
            for (variable, value) in self.variables_of(editor, parameter).into_iter().zip(values) {
                editor.statement(Op::Store, &[variable, value]);
            }
        }
    }

    fn variables_of(&mut self, editor: &mut Editor<'_>, parameter: Id) -> [Id; 2] {
        let uint_type = editor.uint_type();
        let declare = || [(); 2].map(|()| editor.zeroed_variable(uint_type));
        *self.parameters.entry(parameter).or_insert_with(declare)
    }

    /// Emits the number of the variable, and the element.
    pub fn emit(&mut self, editor: &mut Editor<'_>, origin: Option<Origin>) -> [Id; 2] {
        let (source, index) = origin.unwrap_or_default();
        let [number, passed] = match editor.module.defined_as(source, Op::FunctionParameter) {
            Some(_) => self
                .variables_of(editor, source)
                .map(|it| editor.emit_uint(Op::Load, &[it])),
            None => [*self.numbers.get(&source).unwrap_or(&self.unknown), 0].map(|value| editor.uint(value)),
        };
        let Some(index) = index else {
            return [number, passed];
        };
        let uint_type = editor.uint_type();
        let is_word = editor.module.scalar_bits(editor.module.type_of(index)) == 32;
        [
            number,
            editor.emit_as(if is_word { Op::Bitcast } else { Op::UConvert }, uint_type, index),
        ]
    }
}

impl Editor<'_> {
    /// Converts one of the module's values, unless it has that type.
    pub(super) fn emit_as(&mut self, conversion: Op, wanted_type: Id, value: Id) -> Id {
        match self.module.type_of(value) == wanted_type {
            true => value,
            false => self.emit(conversion, wanted_type, &[value]),
        }
    }
}
