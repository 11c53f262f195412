//! Collects what an invocation uses in private lists, and enters those in the table when it ends.
//!
//! Entering is slow, and drivers inline each call of it, which takes long to compile. So only a site that may run any
//! number of times makes room on the way, and such a site first joins each use with the one before.

use rspirv::spirv::{Op, StorageClass};

use super::use_entries::{Kind, Table, TagSource};
use super::use_table::MAX_INTERVAL_BYTES;
use crate::module::Id;
use crate::rewrite::Editor;

/// A GPU reserves the lists for each of its threads. Sites beyond these many runs count as unbounded.
const MAX_BOUNDED_ROWS: u32 = 192;
/// Unbounded sites make room after this many rows of their own, if the list is longer than that.
const BATCH_ROWS: u32 = 8;
/// Each takes four registers.
const MAX_JOINING_SITES: usize = 48;

struct List {
    rows: Id,
    count: Id,
    /// The most rows that sites with a bound add.
    bounded_rows: u32,
    /// The unbounded sites since room was last made.
    unflushed: u32,
    /// Enters the rows if there are more than `threshold`.
    flush: Id,
    threshold: Id,
    /// Adds the `offered` row if it `is_new`.
    offer: Id,
    offered: Id,
    is_new: Id,
}

/// The variables in which a site keeps the range that it has not yet added.
struct OpenRange {
    site: Id,
    /// The two words of its address, its size, and the low word of the pointer that its accesses start from.
    variables: [Id; 4],
}

#[derive(Default)]
pub(super) struct UseWriter {
    /// By kind, once there is a site of it.
    lists: [Option<List>; 2],
    open_ranges: Vec<OpenRange>,
    /// Adds the open ranges, and enters all.
    ending: Option<Id>,
}

impl UseWriter {
    fn list(&mut self, editor: &mut Editor<'_>, kind: Kind) -> &mut List {
        self.lists[kind as usize].get_or_insert_with(|| {
            let (uint_type, row_type) = (editor.uint_type(), editor.row_type());
            let bool_type = editor.vector_type(crate::ScalarKind::Bool, 32, 1);
            let [threshold, offered, is_new] =
                [uint_type, row_type, bool_type].map(|it| editor.variable(StorageClass::Private, it));
            let [rows, flush, offer] = [(); 3].map(|()| editor.new_id());
            List {
                rows,
                count: editor.zeroed_variable(uint_type),
                bounded_rows: 0,
                unflushed: 0,
                flush,
                threshold,
                offer,
                offered,
                is_new,
            }
        })
    }

    /// Adds a row, unless the list lacks room for the `runs` of its site. Says whether it did.
    fn emit_bounded(&mut self, editor: &mut Editor<'_>, kind: Kind, row: [Id; 4], runs: Option<u32>) -> bool {
        let list = self.list(editor, kind);
        let Some(total) = runs
            .map(|runs| list.bounded_rows.saturating_add(runs))
            .filter(|it| *it <= MAX_BOUNDED_ROWS)
        else {
            return false;
        };
        list.bounded_rows = total;
        let row = editor.emit_row(row);
        list.emit_append(editor, row);
        true
    }

    fn emit_unbounded(&mut self, editor: &mut Editor<'_>, kind: Kind, row: [Id; 4], is_new: Id) {
        let list = self.list(editor, kind);
        list.emit_offer(editor, row, is_new);
        list.unflushed += 1;
        if list.unflushed == BATCH_ROWS {
            list.emit_room(editor);
        }
    }

    /// `runs` is the most times that an invocation comes here, if there is a bound.
    pub fn emit_key(&mut self, editor: &mut Editor<'_>, [site, key]: [Id; 2], runs: Option<u32>) {
        let (zero, uint_type) = (editor.uint(0), editor.uint_type());
        let row = [site, key, zero, zero];
        if !self.emit_bounded(editor, Kind::Key, row, runs) {
            // No site that counts has the number 0.
            let changes = [site, key].map(|value| {
                let variable = editor.zeroed_variable(uint_type);
                let last = editor.emit_uint(Op::Load, &[variable]);
                editor.statement(Op::Store, &[variable, value]);
                editor.emit_bool(Op::INotEqual, &[last, value])
            });
            let is_new = editor.emit_bool(Op::LogicalOr, &changes);
            self.emit_unbounded(editor, Kind::Key, row, is_new);
        }
    }

    /// With the low word of its `root` pointer, an access joins the site's last one if they touch, or if they have the
    /// same root and so lie in one buffer.
    pub fn emit_address(&mut self, editor: &mut Editor<'_>, row: [Id; 4], root: Option<Id>, runs: Option<u32>) {
        if self.emit_bounded(editor, Kind::Address, row, runs) {
            return;
        }
        let Some(root) = root.filter(|_| self.open_ranges.len() < MAX_JOINING_SITES) else {
            let always = editor.emit_all(&[]);
            return self.emit_unbounded(editor, Kind::Address, row, always);
        };
        let ([site, low, high, size], uint_type) = (row, editor.uint_type());
        let variables = [(); 4].map(|()| editor.zeroed_variable(uint_type));
        let [old_low, old_high, old_size, old_root] = variables.map(|it| editor.emit_uint(Op::Load, &[it]));
        let [end, old_end] = [[low, size], [old_low, old_size]].map(|it| editor.emit_uint(Op::IAdd, &it));
        let [first, last] =
            [(Op::ULessThan, [low, old_low]), (Op::UGreaterThan, [end, old_end])].map(|(test, [own, old])| {
                let is_own = editor.emit_bool(test, &[own, old]);
                editor.emit_uint(Op::Select, &[is_own, own, old])
            });
        let span = editor.emit_uint(Op::ISub, &[last, first]);
        let touching = editor.emit_uint(Op::IAdd, &[size, old_size]);
        let ties = [
            editor.emit_bool(Op::IEqual, &[root, old_root]),
            editor.emit_bool(Op::ULessThanEqual, &[span, touching]),
        ];
        let (zero, limit) = (editor.uint(0), editor.uint(MAX_INTERVAL_BYTES as u32));
        let conditions = [
            editor.emit_bool(Op::LogicalOr, &ties),
            editor.emit_bool(Op::IEqual, &[high, old_high]),
            editor.emit_bool(Op::ULessThan, &[low, end]),
            editor.emit_bool(Op::ULessThan, &[old_low, old_end]),
            editor.emit_bool(Op::ULessThan, &[span, limit]),
        ];
        let joins = editor.emit_all(&conditions);
        let [new_low, new_size] =
            [[first, low], [span, size]].map(|[joined, own]| editor.emit_uint(Op::Select, &[joins, joined, own]));
        for (variable, value) in variables.into_iter().zip([new_low, high, new_size, root]) {
            editor.statement(Op::Store, &[variable, value]);
        }
        let closed_size = editor.emit_uint(Op::Select, &[joins, zero, old_size]);
        let is_closed = editor.emit_bool(Op::INotEqual, &[closed_size, zero]);
        self.emit_unbounded(editor, Kind::Address, [site, old_low, old_high, old_size], is_closed);
        self.open_ranges.push(OpenRange { site, variables });
    }

    /// Must come before the code leaves its block, or calls other code.
    pub fn emit_room(&mut self, editor: &mut Editor<'_>) {
        self.lists.iter_mut().flatten().for_each(|list| list.emit_room(editor));
    }

    /// Must come wherever the invocation may end. It may go on afterwards.
    pub fn emit_ending(&mut self, editor: &mut Editor<'_>) {
        let ending = *self.ending.get_or_insert_with(|| editor.new_id());
        editor.call(ending, &[]);
    }

    /// Adds the functions that have been called, and the lists.
    pub fn finish(self, editor: &mut Editor<'_>, address: u64, tag_source: TagSource) {
        let table = Table::new(editor, address, tag_source);
        let zero = editor.uint(0);
        for (list, kind) in self.lists.iter().zip([Kind::Key, Kind::Address]) {
            let open = self.open_ranges.len() as u32 * u32::from(kind == Kind::Address);
            list.iter().for_each(|list| list.finish(editor, &table, kind, open));
        }
        let Some(ending) = self.ending else { return };
        editor.begin_function_as(ending);
        for (range, list) in self
            .open_ranges
            .iter()
            .zip(self.lists[Kind::Address as usize].iter().cycle())
        {
            let [low, high, size, _] = range.variables.map(|it| editor.emit_uint(Op::Load, &[it]));
            let is_open = editor.emit_bool(Op::INotEqual, &[size, zero]);
            list.emit_offer(editor, [range.site, low, high, size], is_open);
        }
        self.lists.iter().flatten().for_each(|list| list.emit_flush(editor, 0));
        editor.end_function();
    }
}

impl List {
    fn emit_append(&self, editor: &mut Editor<'_>, row: Id) {
        let (row_type, one) = (editor.row_type(), editor.uint(1));
        let count = editor.emit_uint(Op::Load, &[self.count]);
        let place = editor.access(StorageClass::Private, row_type, self.rows, &[count]);
        editor.statement(Op::Store, &[place, row]);
        let next = editor.emit_uint(Op::IAdd, &[count, one]);
        editor.statement(Op::Store, &[self.count, next]);
    }

    fn emit_offer(&self, editor: &mut Editor<'_>, row: [Id; 4], is_new: Id) {
        let row = editor.emit_row(row);
        editor.statement(Op::Store, &[self.offered, row]);
        editor.statement(Op::Store, &[self.is_new, is_new]);
        editor.call(self.offer, &[]);
    }

    fn emit_flush(&self, editor: &mut Editor<'_>, threshold: u32) {
        let threshold = editor.uint(threshold);
        editor.statement(Op::Store, &[self.threshold, threshold]);
        editor.call(self.flush, &[]);
    }

    fn emit_room(&mut self, editor: &mut Editor<'_>) {
        if std::mem::take(&mut self.unflushed) > 0 {
            self.emit_flush(editor, BATCH_ROWS);
        }
    }

    /// `open_rows` may be added at the end.
    fn finish(&self, editor: &mut Editor<'_>, table: &Table, kind: Kind, open_rows: u32) {
        let (row_type, zero) = (editor.row_type(), editor.uint(0));
        let length = editor.uint(self.bounded_rows + 2 * BATCH_ROWS + open_rows);
        let array_type = editor.declare(Op::TypeArray, 0, &[row_type, length]);
        editor.define_variable(self.rows, StorageClass::Private, array_type);

        editor.begin_function_as(self.offer);
        let is_new = editor.emit_bool(Op::Load, &[self.is_new]);
        editor.when(is_new, |editor| {
            let row = editor.emit(Op::Load, row_type, &[self.offered]);
            self.emit_append(editor, row);
        });
        editor.end_function();

        editor.begin_function_as(self.flush);
        let [count, threshold] = [self.count, self.threshold].map(|it| editor.emit_uint(Op::Load, &[it]));
        let is_due = editor.emit_bool(Op::UGreaterThan, &[count, threshold]);
        editor.when(is_due, |editor| {
            table.emit_entries(editor, kind, self.rows, count);
            editor.statement(Op::Store, &[self.count, zero]);
        });
        editor.end_function();
    }
}

impl Editor<'_> {
    fn emit_row(&mut self, words: [Id; 4]) -> Id {
        let row_type = self.row_type();
        self.emit(Op::CompositeConstruct, row_type, &words)
    }
}
