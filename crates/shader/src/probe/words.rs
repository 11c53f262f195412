//! Turns a value into 32-bit words in the shader, and those words back into a value here.
//! Narrow numbers are widened to one word, 64-bit ones take two, and matrices go column by column.

use rspirv::spirv::{BuiltIn, Capability, Op, StorageClass};

use crate::module::{Id, Module};
use crate::reflect::Reflector;
use crate::rewrite::{Editor, conversion};
use crate::{DataType, EntryPoint, Numeric, ScalarKind, ShaderError, Shape, SignatureElement, Value};

/// The most words of one value that are logged: a 4x4 matrix of doubles, or a small array or struct.
const MAX_VALUE_WORDS: u64 = 64;

/// Whether a value of the type can be logged.
pub(super) fn is_loggable(module: &Module, data_type: &DataType) -> bool {
    word_count(module, data_type, true).is_some_and(|count| (1..=MAX_VALUE_WORDS).contains(&count))
}

/// Of a type that is loggable.
pub(super) fn logged_words(module: &Module, data_type: &DataType) -> usize {
    word_count(module, data_type, true).unwrap_or(0) as usize
}

pub(super) fn word_count(module: &Module, data_type: &DataType, is_outermost: bool) -> Option<u64> {
    match &data_type.shape {
        Shape::Numeric(numeric) => {
            // A module that may only store narrow numbers can widen a vector of them, but not take anything apart.
            let arithmetic = match (numeric.scalar, numeric.bits) {
                (_, 32 | 64) => Capability::Shader,
                (ScalarKind::Float, _) => Capability::Float16,
                (_, 16) => Capability::Int16,
                _ => Capability::Int8,
            };
            let is_usable =
                numeric.bits >= 32 || (is_outermost && numeric.rows == 1) || module.has_capability(arithmetic);
            let is_usable = is_usable && (is_outermost || numeric.scalar != ScalarKind::Address);
            is_usable.then_some(u64::from(numeric.rows * numeric.columns * numeric.bits.div_ceil(32)))
        }
        Shape::Array { element, length, .. } => word_count(module, element, false)?
            .checked_mul((*length)?)
            .filter(|&count| count > 0),
        Shape::Struct { members } => members.iter().try_fold(0u64, |sum, member| {
            sum.checked_add(word_count(module, &member.data_type, false)?)
        }),
        Shape::Opaque => None,
    }
}

impl EntryPoint<'_> {
    /// The inputs or the outputs that are logged. Loading a built-in that the shader leaves alone, such as its clip
    /// distances, would switch it on.
    pub(super) fn logged_signature(&self, class: StorageClass) -> Result<Vec<SignatureElement>, ShaderError> {
        let mut signature = Reflector::new(self).signature(class)?;
        signature.retain(|element| element.is_used && is_loggable(self.module, &element.data_type));
        Ok(signature)
    }
}

impl Editor<'_> {
    /// Emits a pointer to an input or an output, and gives it with the type that it points to.
    pub(super) fn emit_pointer_to(&mut self, element: &SignatureElement, class: StorageClass) -> (Id, Id) {
        let (variable, member) = element.source;
        let type_id = self.module.pointee_of(variable);
        let Some(member) = member else {
            return (variable, type_id);
        };
        let type_id = self
            .module
            .definition(type_id)
            .map_or(0, |block| block.operand(member as usize));
        let index = self.uint(member);
        (self.access(class, type_id, variable, &[index]), type_id)
    }

    pub(super) fn emit_signature(&mut self, signature: &[SignatureElement], class: StorageClass, words: &mut Vec<Id>) {
        for element in signature {
            let (pointer, type_id) = self.emit_pointer_to(element, class);
            let value = self.emit(Op::Load, type_id, &[pointer]);
            self.emit_words(value, &element.data_type, words);
        }
    }

    pub(super) fn emit_built_in_words(
        &mut self,
        built_in: BuiltIn,
        scalar: ScalarKind,
        count: u32,
        words: &mut Vec<Id>,
    ) {
        let (value, numeric) = self.load_built_in(built_in, scalar, count);
        self.emit_words(value, &numeric.into(), words);
    }

    /// Emits the value that has these words, of a type that a fragment shader can output.
    pub(super) fn emit_from_words(
        &mut self,
        type_id: Id,
        data_type: &DataType,
        words: &[Id],
    ) -> Result<Id, ShaderError> {
        match &data_type.shape {
            Shape::Numeric(numeric) if numeric.rows == 1 && numeric.bits <= 32 => {
                let [words_type, wide_type] =
                    [ScalarKind::Uint, numeric.scalar].map(|it| self.vector_type(it, 32, numeric.columns));
                let mut value = match words {
                    [only] => *only,
                    _ => self.emit(Op::CompositeConstruct, words_type, words),
                };
                if numeric.scalar != ScalarKind::Uint {
                    value = self.emit(Op::Bitcast, wide_type, &[value]);
                }
                Ok(match numeric.bits {
                    32 => value,
                    _ => self.emit(conversion(numeric.scalar), type_id, &[value]),
                })
            }
            Shape::Array { element, .. } => {
                let element_type = self.module.array_element(type_id).unwrap_or(0);
                let elements = words.chunks(logged_words(self.module, element).max(1));
                let elements = elements.map(|words| self.emit_from_words(element_type, element, words));
                let elements = elements.collect::<Result<Vec<_>, _>>()?;
                Ok(self.emit(Op::CompositeConstruct, type_id, &elements))
            }
            _ => Err(ShaderError::Instrument(format!(
                "no attachment takes an output of type {}",
                data_type.name
            ))),
        }
    }

    /// Emits the words of a value whose type is loggable.
    pub(super) fn emit_words(&mut self, value: Id, data_type: &DataType, words: &mut Vec<Id>) {
        self.emit_part(&[value], data_type, words);
    }

    /// `path` is a value followed by the indices of a part of it.
    fn emit_part(&mut self, path: &[u32], data_type: &DataType, words: &mut Vec<Id>) {
        let child = |index: u32| [path, &[index]].concat();
        match &data_type.shape {
            Shape::Numeric(numeric) if numeric.rows == 1 => self.emit_vector(path, numeric, numeric.columns, words),
            Shape::Numeric(matrix) => {
                (0..matrix.columns).for_each(|column| self.emit_vector(&child(column), matrix, matrix.rows, words));
            }
            Shape::Array { element, length, .. } => {
                (0..length.unwrap_or(0) as u32).for_each(|index| self.emit_part(&child(index), element, words));
            }
            Shape::Struct { members } => {
                (0..)
                    .zip(members)
                    .for_each(|(index, member)| self.emit_part(&child(index), &member.data_type, words));
            }
            Shape::Opaque => {}
        }
    }

    fn emit_vector(&mut self, path: &[u32], numeric: &Numeric, count: u32, words: &mut Vec<Id>) {
        let mut vector = path[0];
        if path.len() > 1 {
            let vector_type = self.vector_type(numeric.scalar, numeric.bits, count);
            vector = self.emit(Op::CompositeExtract, vector_type, path);
        }
        if numeric.bits < 32 {
            let wide_type = self.vector_type(numeric.scalar, 32, count);
            vector = self.emit(conversion(numeric.scalar), wide_type, &[vector]);
        }
        let scalar_type = self.vector_type(numeric.scalar, numeric.bits.max(32), 1);
        for index in 0..count {
            let scalar = if count == 1 {
                vector
            } else {
                self.emit(Op::CompositeExtract, scalar_type, &[vector, index])
            };
            match (numeric.scalar, numeric.bits) {
                (_, 64) => {
                    let pair_type = self.vector_type(ScalarKind::Uint, 32, 2);
                    let pair = self.emit(Op::Bitcast, pair_type, &[scalar]);
                    words.extend([0, 1].map(|half| self.emit_uint(Op::CompositeExtract, &[pair, half])));
                }
                (ScalarKind::Bool, _) => {
                    let operands = [scalar, self.uint(1), self.uint(0)];
                    words.push(self.emit_uint(Op::Select, &operands));
                }
                (ScalarKind::Uint, _) => words.push(scalar),
                _ => words.push(self.emit_uint(Op::Bitcast, &[scalar])),
            }
        }
    }
}

/// Takes one value off the front of some words.
pub(super) fn take_value(words: &mut &[u32], data_type: &DataType) -> Option<Value> {
    match &data_type.shape {
        Shape::Numeric(numeric) => {
            let width = numeric.bits.div_ceil(32) as usize;
            let own = words.split_off(..(numeric.rows * numeric.columns) as usize * width)?;
            Value::from_components(numeric, |row, column| {
                let scalar = &own[(column * numeric.rows + row) as usize * width..][..width];
                let bits = scalar.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
                Some(Value::from_bits(numeric.scalar, numeric.bits.max(32), bits))
            })
        }
        Shape::Array { element, length, .. } => (0..(*length)?)
            .map(|_| take_value(words, element))
            .collect::<Option<_>>()
            .map(Value::List),
        Shape::Struct { members } => members
            .iter()
            .map(|member| take_value(words, &member.data_type))
            .collect::<Option<_>>()
            .map(Value::List),
        Shape::Opaque => None,
    }
}
