//! Loops and choices for new functions. Their values are 32-bit unsigned integers.

use rspirv::spirv::{LoopControl, Op, StorageClass};

use super::Editor;
use crate::module::Id;

impl Editor<'_> {
    /// A private variable, which a driver turns back into a value.
    fn emit_variable(&mut self, value: Id) -> Id {
        let uint_type = self.uint_type();
        let variable = self.variable(StorageClass::Private, uint_type);
        self.statement(Op::Store, &[variable, value]);
        variable
    }

    /// Emits a loop that runs at least once. `body` takes the values, and gives the next ones and whether to go on.
    /// The result is the last that it gave.
    pub fn repeat<const N: usize>(
        &mut self,
        first: [Id; N],
        body: impl FnOnce(&mut Self, [Id; N]) -> ([Id; N], Id),
    ) -> [Id; N] {
        let variables = first.map(|value| self.emit_variable(value));
        let [header, start, back, merge] = [(); 4].map(|()| self.new_id());
        self.statement(Op::Branch, &[header]);
        self.label(header);
        self.statement(Op::LoopMerge, &[merge, back, LoopControl::DONT_UNROLL.bits()]);
        self.statement(Op::Branch, &[start]);
        self.label(start);
        let values = variables.map(|variable| self.emit_uint(Op::Load, &[variable]));
        let (next, goes_on) = body(self, values);
        for (variable, value) in variables.into_iter().zip(next) {
            self.statement(Op::Store, &[variable, value]);
        }
        self.statement(Op::BranchConditional, &[goes_on, back, merge]);
        self.label(back);
        self.statement(Op::Branch, &[header]);
        self.label(merge);
        variables.map(|variable| self.emit_uint(Op::Load, &[variable]))
    }

    /// Gives what `body` gives under a condition, and else `value`.
    pub fn replace_when(&mut self, condition: Id, value: Id, body: impl FnOnce(&mut Self) -> Id) -> Id {
        let variable = self.emit_variable(value);
        self.when(condition, |editor| {
            let other = body(editor);
            editor.statement(Op::Store, &[variable, other]);
        });
        self.emit_uint(Op::Load, &[variable])
    }
}
