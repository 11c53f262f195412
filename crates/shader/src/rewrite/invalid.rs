//! Rewrites a fragment shader to keep only the fragments whose outputs are NaN, infinite or negative.

use rspirv::spirv::{ExecutionMode, MemoryAccess, Op, StorageClass};

use super::{Editor, conversion};
use crate::module::Id;
use crate::reflect::Reflector;
use crate::{EntryPoint, ScalarKind, ShaderError, Shape};

const INFINITY: u32 = 0x7f80_0000;
const SIGN: u32 = 1 << 31;

/// What is looked for in the output at one location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OutputCheck {
    /// Red, green, blue and alpha.
    pub channels: [bool; 4],
    pub finds_negative: bool,
}

/// What a rewritten shader has counted at one location. Its memory starts as zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InvalidOutputs {
    pub nan: u32,
    pub infinite: u32,
    pub negative: u32,
    /// One of the pixels: x in the low half, and y in the high one.
    pub pixel: u32,
}

impl EntryPoint<'_> {
    /// The same fragment shader, which discards its fragment unless an output fails its check in `checks`, by location.
    ///
    /// With the device address of an [`InvalidOutputs`] for each location, it counts the fragments that pass the depth
    /// and stencil tests there instead. Those tests then run first.
    pub fn with_output_checks(&self, checks: &[OutputCheck], address: Option<u64>) -> Result<Vec<u32>, ShaderError> {
        self.require_fragment_stage()?;
        let outputs = Reflector::new(self).signature(StorageClass::Output)?;
        let mut editor = Editor::new(self);
        let uint_type = editor.uint_type();
        let block_type = address.map(|_| editor.addressed_block(0, uint_type, 4));
        if address.is_some() {
            editor.add_mode(ExecutionMode::EarlyFragmentTests);
        }
        let main = editor.begin_function();
        editor.call(self.function, &[]);
        let zero = editor.uint(0);
        let never = editor.emit_bool(Op::INotEqual, &[zero, zero]);
        let mut found = vec![[never; 3]; checks.len()];
        for output in outputs
            .iter()
            .filter(|it| it.is_used && it.index == 0 && it.source.1.is_none())
        {
            let (element, length) = match &output.data_type.shape {
                Shape::Array { element, length, .. } => (&**element, Some(length.unwrap_or(0) as usize)),
                _ => (&output.data_type, None),
            };
            let numeric = element.numeric().filter(|numeric| numeric.scalar == ScalarKind::Float);
            let Some((first, numeric)) = output.location.zip(numeric) else {
                continue;
            };
            let whole = editor.emit(Op::Load, self.module.pointee_of(output.source.0), &[output.source.0]);
            let places = (0..).zip(
                checks
                    .iter()
                    .zip(&mut found)
                    .skip(first as usize)
                    .take(length.unwrap_or(1)),
            );
            for (index, (check, found)) in places {
                let is_checked = |column: &u32| check.channels.get((output.component + column) as usize) == Some(&true);
                for column in (0..numeric.columns).filter(is_checked) {
                    let path = length
                        .map(|_| index)
                        .into_iter()
                        .chain((numeric.columns > 1).then_some(column));
                    let bits = editor.float_bits(whole, &path.collect::<Vec<_>>(), numeric.bits);
                    let kinds = editor
                        .classify(bits)
                        .into_iter()
                        .take(2 + usize::from(check.finds_negative));
                    for (any, is_of_kind) in found.iter_mut().zip(kinds) {
                        *any = editor.emit_bool(Op::LogicalOr, &[*any, is_of_kind]);
                    }
                }
            }
        }
        match block_type.zip(address) {
            Some((block_type, address)) => editor.count_invalid(&found, block_type, address),
            None => editor.discard_unless_any(never, found.as_flattened()),
        }
        editor.end_function();
        Ok(editor.finish(main))
    }
}

impl Editor<'_> {
    fn float_bits(&mut self, whole: Id, path: &[u32], width: u32) -> Id {
        let [own_type, wide_type] = [width, 32].map(|bits| self.vector_type(ScalarKind::Float, bits, 1));
        let own = if path.is_empty() {
            whole
        } else {
            self.emit(Op::CompositeExtract, own_type, &[&[whole], path].concat())
        };
        let wide = if width == 32 {
            own
        } else {
            self.emit(conversion(ScalarKind::Float), wide_type, &[own])
        };
        self.emit_uint(Op::Bitcast, &[wide])
    }

    /// Whether a float is NaN, infinite and negative. Its bits are tested, since a compiler may assume that no float is NaN.
    fn classify(&mut self, bits: Id) -> [Id; 3] {
        let [unsigned, infinity, least_negative] = [!SIGN, INFINITY, SIGN + 1].map(|value| self.uint(value));
        let size = self.emit_uint(Op::BitwiseAnd, &[bits, unsigned]);
        let below_zero = self.emit_uint(Op::ISub, &[bits, least_negative]);
        [
            (Op::UGreaterThan, size),
            (Op::IEqual, size),
            (Op::ULessThan, below_zero),
        ]
        .map(|(comparison, value)| self.emit_bool(comparison, &[value, infinity]))
    }

    fn count_invalid(&mut self, found: &[[Id; 3]], block_type: Id, address: u64) {
        let [x, y] = self.load_pixel();
        let [zero, one, half] = [0, 1, 16].map(|value| self.uint(value));
        let row = self.emit_uint(Op::ShiftLeftLogical, &[y, half]);
        let pixel = self.emit_uint(Op::BitwiseOr, &[row, x]);
        for (first_word, kinds) in (0..).step_by(4).zip(found) {
            for (word, is_found) in (first_word..).zip(kinds) {
                self.when(*is_found, |editor| {
                    let counters = editor.pointer_to(block_type, address);
                    let uint_type = editor.uint_type();
                    let [count, place] = [word, first_word + 3].map(|index| editor.uint(index));
                    editor.atomic_add(counters, &[zero, count], one);
                    let place = editor.access(StorageClass::PhysicalStorageBuffer, uint_type, counters, &[zero, place]);
                    editor.statement(Op::Store, &[place, pixel, MemoryAccess::ALIGNED.bits(), 4]);
                });
            }
        }
    }

    fn discard_unless_any(&mut self, never: Id, conditions: &[Id]) {
        let any = conditions
            .iter()
            .fold(never, |any, next| self.emit_bool(Op::LogicalOr, &[any, *next]));
        let discard = self.new_id();
        let merge = self.new_id();
        self.statement(Op::SelectionMerge, &[merge, 0]);
        self.statement(Op::BranchConditional, &[any, merge, discard]);
        self.label(discard);
        self.statement(Op::Kill, &[]);
        self.label(merge);
    }
}
