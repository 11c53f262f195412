//! The code with which a shader appends records about rays to the log.

use rspirv::spirv::{BuiltIn, MemoryAccess, Op, StorageClass};

use super::records::{INVOCATION_COUNTER, Kind, RECORD_BYTES, RECORD_COUNTER, RECORD_WORDS, START_WORDS};
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;
use crate::{LogBuffer, ScalarKind};

/// The log is written in vectors of this many words, the first of which is its header.
const VECTOR_WORDS: usize = 4;
/// Where a record has the values that say which query it is about, or which records a trace uses.
const LAST_VALUES: usize = RECORD_WORDS - 3;

pub(super) struct Appender {
    buffer: LogBuffer,
    shader_number: u32,
    block_type: Id,
    vector_type: Id,
    /// It takes the vectors of a record.
    function: Id,
    /// Private variables: 1 if the invocation logs, and its number.
    is_selected: Id,
    invocation: Id,
}

impl Editor<'_> {
    /// Starts a function that returns nothing, and gives it with its parameters.
    pub(super) fn begin_function_taking(&mut self, types: &[Id]) -> (Id, Vec<Id>) {
        let (function, void) = (self.new_id(), self.shared(Op::TypeVoid, 0, &[]));
        let function_type = self.shared(Op::TypeFunction, 0, &[&[void], types].concat());
        self.push(Instruction::new(Op::Function, void, function, &[0, function_type]));
        let parameters = Vec::from_iter(types.iter().map(|it| self.emit(Op::FunctionParameter, *it, &[])));
        let first_block = self.new_id();
        self.label(first_block);
        (function, parameters)
    }

    /// Emits the words of the module's own numbers and vectors.
    pub(super) fn emit_number_words(&mut self, values: &[Id]) -> Vec<Id> {
        let mut words = Vec::new();
        for value in values {
            match self.module.numeric_type(self.module.type_of(*value), (0, None)) {
                Some(numeric) => self.emit_words(*value, &numeric.into(), &mut words),
                None => words.push(self.uint(0)),
            }
        }
        words
    }
}

impl Appender {
    /// No code is waiting in the editor.
    pub fn new(editor: &mut Editor<'_>, buffer: LogBuffer, shader_number: u32) -> Self {
        let uint_type = editor.uint_type();
        let vector_type = editor.vector_type(ScalarKind::Uint, 32, VECTOR_WORDS as u32);
        let (function, vectors) = editor.begin_function_taking(&[vector_type; RECORD_WORDS / VECTOR_WORDS]);
        let own = Self {
            buffer,
            shader_number,
            block_type: editor.addressed_block(VECTOR_WORDS as u32, vector_type, 4 * VECTOR_WORDS as u32),
            vector_type,
            function,
            is_selected: editor.variable(StorageClass::Private, uint_type),
            invocation: editor.variable(StorageClass::Private, uint_type),
        };
        let capacity = buffer.size.saturating_sub(4 * START_WORDS as u64) / RECORD_BYTES;
        let [counter, one, capacity, length] =
            [RECORD_COUNTER, 1, capacity as u32, vectors.len() as u32].map(|value| editor.uint(value));
        own.when_selected(editor, |editor| {
            let log = editor.pointer_to(own.block_type, buffer.address);
            let index = editor.atomic_add(log, &[counter], one);
            let fits = editor.emit_bool(Op::ULessThan, &[index, capacity]);
            editor.when(fits, |editor| {
                let mut place = editor.emit_uint(Op::IMul, &[index, length]);
                for vector in vectors {
                    place = editor.emit_uint(Op::IAdd, &[place, one]);
                    let target = own.emit_vector_pointer(editor, place);
                    editor.statement(Op::Store, &[target, vector, MemoryAccess::ALIGNED.bits(), 16]);
                }
            });
        });
        editor.end_function();
        own
    }

    fn emit_vector_pointer(&self, editor: &mut Editor<'_>, index: Id) -> Id {
        let log = editor.pointer_to(self.block_type, self.buffer.address);
        let path = [editor.uint(VECTOR_WORDS as u32), index];
        editor.access(StorageClass::PhysicalStorageBuffer, self.vector_type, log, &path)
    }

    /// Only new functions may use this.
    pub fn when_selected(&self, editor: &mut Editor<'_>, body: impl FnOnce(&mut Editor<'_>)) {
        let operands = [editor.emit_uint(Op::Load, &[self.is_selected]), editor.uint(0)];
        let is_selected = editor.emit_bool(Op::INotEqual, &operands);
        editor.when(is_selected, body);
    }

    /// Emits whether a built-in is the id that the log starts with. One shader so serves every invocation.
    pub fn emit_id_tests(&self, editor: &mut Editor<'_>, built_in: BuiltIn) -> Vec<Id> {
        let first = editor.uint(0);
        let pointer = self.emit_vector_pointer(editor, first);
        let wanted = editor.emit(Op::Load, self.vector_type, &[pointer, MemoryAccess::ALIGNED.bits(), 16]);
        let mut own = Vec::new();
        editor.emit_built_in_words(built_in, ScalarKind::Uint, 3, &mut own);
        let test = |(axis, own)| {
            let wanted = editor.emit_uint(Op::CompositeExtract, &[wanted, axis]);
            editor.emit_bool(Op::IEqual, &[own, wanted])
        };
        (0..).zip(own).map(test).collect()
    }

    /// Emits the start of the entry function. The invocation logs if it meets all the conditions.
    pub fn emit_start(&self, editor: &mut Editor<'_>, conditions: &[Id], takes_number: bool) {
        let [zero, one, counter] = [0, 1, INVOCATION_COUNTER].map(|value| editor.uint(value));
        let is_selected = editor.emit_all(conditions);
        let flag = editor.emit_uint(Op::Select, &[is_selected, one, zero]);
        editor.statement(Op::Store, &[self.is_selected, flag]);
        editor.statement(Op::Store, &[self.invocation, zero]);
        if takes_number {
            editor.when(is_selected, |editor| {
                let log = editor.pointer_to(self.block_type, self.buffer.address);
                let number = editor.atomic_add(log, &[counter], one);
                editor.statement(Op::Store, &[self.invocation, number]);
            });
        }
    }

    /// Emits a record, which has up to three `last` values at its end.
    pub fn emit(&self, editor: &mut Editor<'_>, kind: Kind, values: &[Id], last: &[Id]) {
        let mut words = vec![
            editor.uint(self.shader_number << 8 | kind as u32),
            editor.emit_uint(Op::Load, &[self.invocation]),
        ];
        let zero = editor.uint(0);
        words.extend(values);
        words.resize(LAST_VALUES, zero);
        words.extend(last);
        words.resize(RECORD_WORDS, zero);
        let vectors = words.chunks(VECTOR_WORDS);
        let vectors = Vec::from_iter(vectors.map(|it| editor.emit(Op::CompositeConstruct, self.vector_type, it)));
        editor.call(self.function, &vectors);
    }
}
