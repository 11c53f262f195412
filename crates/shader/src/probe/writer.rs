//! The code with which a shader appends records to the log.
//!
//! A record is put together in a private array and copied by a loop.
//! A store to the buffer for each value would be simpler, but software rasterisers turn every such store into a
//! loop of its own and then take minutes to compile a real shader.

use rspirv::spirv::{LoopControl, MemoryAccess, Op, StorageClass};

use super::layout::{
    ENTRY_BYTES, ENTRY_COUNTER, ENTRY_WORDS, EntryRange, INVOCATION_COUNTER, LogBuffer, RAY_COUNTER, entry_capacity,
};
use crate::ScalarKind;
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;

/// Whether a record counts against an invocation's limit.
#[derive(Clone, Copy)]
pub(super) enum Priority {
    Step,
    Essential,
}

pub(super) struct LogWriter {
    address: u64,
    block_type: Id,
    entry_type: Id,
    step_entry_limit: u32,
    /// Private variables: 1 while the invocation logs, its number, and the entries that it has asked for.
    is_selected: Id,
    invocation: Id,
    used_entries: Id,
    /// The private variable that counts the records of steps.
    sequence: Id,
    /// Those in which records wait, and then the one for a record that is copied at once.
    arrays: Vec<PendingArray>,
    capacity: u32,
    /// The functions that copy to the log, each with what it copies.
    flushes: Vec<(Id, Vec<EntryRange>, Priority)>,
}

struct PendingArray {
    variable: Id,
    length: u32,
}

impl LogWriter {
    pub fn new(editor: &mut Editor<'_>, buffer: LogBuffer, step_entry_limit: u32, waiting_arrays: usize) -> Self {
        let uint_type = editor.uint_type();
        let entry_type = editor.vector_type(ScalarKind::Uint, 32, ENTRY_WORDS as u32);
        let [is_selected, invocation, used_entries, sequence] =
            [(); 4].map(|()| editor.variable(StorageClass::Private, uint_type));
        Self {
            address: buffer.address,
            block_type: editor.addressed_block(ENTRY_WORDS as u32, entry_type, ENTRY_BYTES as u32),
            entry_type,
            step_entry_limit,
            is_selected,
            invocation,
            used_entries,
            sequence,
            arrays: (0..=waiting_arrays)
                .map(|_| PendingArray {
                    variable: editor.new_id(),
                    length: 1,
                })
                .collect(),
            capacity: entry_capacity(buffer.size),
            flushes: Vec::new(),
        }
    }

    /// Defines a function that appends the entries of some places, unless the invocation is past its limit.
    fn define_flush(&self, editor: &mut Editor<'_>, (function, places, priority): &(Id, Vec<EntryRange>, Priority)) {
        editor.begin_function_as(*function);
        let limit = match priority {
            Priority::Step => self.step_entry_limit,
            Priority::Essential => u32::MAX,
        };
        let count = places.iter().map(|place| place.entries.len() as u32).sum();
        let [count, limit, capacity, ceiling] =
            [count, limit, self.capacity, u32::MAX / 2].map(|value| editor.uint(value));
        let used_before = editor.emit_uint(Op::Load, &[self.used_entries]);
        let sum = editor.emit_uint(Op::IAdd, &[used_before, count]);
        let has_room_to_count = editor.emit_bool(Op::ULessThan, &[sum, ceiling]);
        let used = editor.emit_uint(Op::Select, &[has_room_to_count, sum, ceiling]);
        editor.statement(Op::Store, &[self.used_entries, used]);
        let conditions = [
            self.emit_is_selected(editor),
            editor.emit_bool(Op::ULessThanEqual, &[used, limit]),
        ];
        let should_log = editor.emit_bool(Op::LogicalAnd, &conditions);
        editor.when(should_log, |editor| {
            let log = editor.pointer_to(self.block_type, self.address);
            let counter = editor.uint(ENTRY_COUNTER);
            let start = editor.atomic_add(log, &[counter], count);
            let room = editor.emit_uint(Op::ISub, &[capacity, start]);
            let conditions = [[start, capacity], [count, room]].map(|pair| editor.emit_bool(Op::ULessThanEqual, &pair));
            let fits = editor.emit_bool(Op::LogicalAnd, &conditions);
            editor.when(fits, |editor| self.emit_copy_loop(editor, places, log, [start, count]));
        });
        editor.end_function();
    }

    fn emit_entry_pointer(&self, editor: &mut Editor<'_>, array: usize, index: Id) -> Id {
        let variable = self.arrays[array].variable;
        editor.access(StorageClass::Private, self.entry_type, variable, &[index])
    }

    /// Emits the entry with this index, counted through all the places.
    fn emit_entry(&self, editor: &mut Editor<'_>, places: &[EntryRange], index: Id) -> Id {
        let mut entry = 0;
        let mut before = 0;
        for EntryRange { array, entries } in places {
            let [zero, skipped, first, length] =
                [0, before, entries.start, entries.len() as u32].map(|value| editor.uint(value));
            let offset = editor.emit_uint(Op::ISub, &[index, skipped]);
            let is_here = editor.emit_bool(Op::ULessThan, &[offset, length]);
            let offset = editor.emit_uint(Op::Select, &[is_here, offset, zero]);
            let place = editor.emit_uint(Op::IAdd, &[first, offset]);
            let source = self.emit_entry_pointer(editor, *array, place);
            let own = editor.emit(Op::Load, self.entry_type, &[source]);
            let mask_type = editor.vector_type(ScalarKind::Bool, 32, ENTRY_WORDS as u32);
            let mask = editor.emit(Op::CompositeConstruct, mask_type, &[is_here; ENTRY_WORDS]);
            entry = if before == 0 {
                own
            } else {
                editor.emit(Op::Select, self.entry_type, &[mask, own, entry])
            };
            before += entries.len() as u32;
        }
        entry
    }

    fn emit_copy_loop(&self, editor: &mut Editor<'_>, places: &[EntryRange], log: Id, [start, count]: [Id; 2]) {
        let [before, header, repeat, after, next] = [(); 5].map(|()| editor.new_id());
        let [zero, one, entries] = [0, 1, ENTRY_WORDS as u32].map(|value| editor.uint(value));
        editor.statement(Op::Branch, &[before]);
        editor.label(before);
        editor.statement(Op::Branch, &[header]);
        editor.label(header);
        let index = editor.emit_uint(Op::Phi, &[zero, before, next, repeat]);
        let entry = self.emit_entry(editor, places, index);
        let position = editor.emit_uint(Op::IAdd, &[start, index]);
        let target = editor.access(
            StorageClass::PhysicalStorageBuffer,
            self.entry_type,
            log,
            &[entries, position],
        );
        editor.statement(
            Op::Store,
            &[target, entry, MemoryAccess::ALIGNED.bits(), ENTRY_BYTES as u32],
        );
        editor.statement(Op::LoopMerge, &[after, repeat, LoopControl::DONT_UNROLL.bits()]);
        editor.statement(Op::Branch, &[repeat]);
        editor.label(repeat);
        let uint_type = editor.uint_type();
        editor.push(Instruction::new(Op::IAdd, uint_type, next, &[index, one]));
        let has_more = editor.emit_bool(Op::ULessThan, &[next, count]);
        editor.statement(Op::BranchConditional, &[has_more, header, after]);
        editor.label(after);
    }

    /// Emits the start of the entry function, and whether the invocation logs, as it does if it meets all the conditions.
    pub fn emit_start(&self, editor: &mut Editor<'_>, conditions: &[Id]) -> Id {
        let [zero, one] = [0, 1].map(|value| editor.uint(value));
        let is_selected = editor.emit_all(conditions);
        let flag = editor.emit_uint(Op::Select, &[is_selected, one, zero]);
        editor.statement(Op::Store, &[self.is_selected, flag]);
        editor.statement(Op::Store, &[self.invocation, zero]);
        editor.statement(Op::Store, &[self.used_entries, zero]);
        editor.statement(Op::Store, &[self.sequence, zero]);
        is_selected
    }

    fn emit_is_selected(&self, editor: &mut Editor<'_>) -> Id {
        let operands = [editor.emit_uint(Op::Load, &[self.is_selected]), editor.uint(0)];
        editor.emit_bool(Op::INotEqual, &operands)
    }

    /// Follows [`Self::emit_start`] in a shader that a ray runs. All such invocations have one limit between them, and
    /// one that starts beyond it, or for another than the wanted ray, does not log. Gives whether it does.
    pub fn emit_start_for_ray(&self, editor: &mut Editor<'_>, ray: Option<u32>) -> Id {
        let is_selected = self.emit_is_selected(editor);
        editor.when(is_selected, |editor| {
            let log = editor.pointer_to(self.block_type, self.address);
            let [zero, one, limit] = [0, 1, self.step_entry_limit].map(|value| editor.uint(value));
            let [used, rays] = [ENTRY_COUNTER, RAY_COUNTER].map(|counter| {
                let counter = editor.uint(counter);
                editor.atomic_add(log, &[counter], zero)
            });
            editor.statement(Op::Store, &[self.used_entries, used]);
            let mut conditions = editor.emit_equalities(ray.map(|ray| (rays, ray.wrapping_add(1))).into_iter());
            conditions.push(editor.emit_bool(Op::ULessThan, &[used, limit]));
            let logs = editor.emit_all(&conditions);
            let flag = editor.emit_uint(Op::Select, &[logs, one, zero]);
            editor.statement(Op::Store, &[self.is_selected, flag]);
        });
        self.emit_is_selected(editor)
    }

    /// Defines a function that adds 1 to a word of the header, in an invocation that logs.
    pub fn define_counting(&self, editor: &mut Editor<'_>, counter: u32) -> Id {
        let function = editor.begin_function();
        let is_selected = self.emit_is_selected(editor);
        editor.when(is_selected, |editor| {
            let log = editor.pointer_to(self.block_type, self.address);
            let [counter, one] = [counter, 1].map(|value| editor.uint(value));
            editor.atomic_add(log, &[counter], one);
        });
        editor.end_function();
        function
    }

    /// Emits the number of the last record of steps.
    pub fn emit_sequence_number(&self, editor: &mut Editor<'_>) -> Id {
        editor.emit_uint(Op::Load, &[self.sequence])
    }

    /// Gives an invocation that logs the next number.
    pub fn emit_number(&self, editor: &mut Editor<'_>, is_selected: Id) {
        editor.when(is_selected, |editor| {
            let log = editor.pointer_to(self.block_type, self.address);
            let [counter, one] = [INVOCATION_COUNTER, 1].map(|value| editor.uint(value));
            let number = editor.atomic_add(log, &[counter], one);
            editor.statement(Op::Store, &[self.invocation, number]);
        });
    }

    /// Emits a word that is 1 if the invocation has had to leave out steps.
    pub fn emit_is_truncated(&self, editor: &mut Editor<'_>) -> Id {
        let [limit, one, zero] = [self.step_entry_limit, 1, 0].map(|value| editor.uint(value));
        let used = editor.emit_uint(Op::Load, &[self.used_entries]);
        let is_over = editor.emit_bool(Op::UGreaterThan, &[used, limit]);
        editor.emit_uint(Op::Select, &[is_over, one, zero])
    }

    /// Emits the end of an invocation's logging.
    pub fn emit_stop(&self, editor: &mut Editor<'_>) {
        let zero = editor.uint(0);
        editor.statement(Op::Store, &[self.is_selected, zero]);
    }

    /// Emits the number of a record of steps, counted from 1.
    pub fn emit_next_sequence_number(&self, editor: &mut Editor<'_>) -> Id {
        let operands = [editor.emit_uint(Op::Load, &[self.sequence]), editor.uint(1)];
        let sequence = editor.emit_uint(Op::IAdd, &operands);
        editor.statement(Op::Store, &[self.sequence, sequence]);
        sequence
    }

    /// Puts a record in its place, or else in the last array. Gives the entries that it takes.
    pub fn emit_record(
        &mut self,
        editor: &mut Editor<'_>,
        place: Option<&EntryRange>,
        site: u32,
        sequence: Id,
        values: &[Id],
    ) -> EntryRange {
        let mut words = vec![
            editor.uint(site),
            editor.emit_uint(Op::Load, &[self.invocation]),
            sequence,
        ];
        words.extend(values);
        words.resize(words.len().next_multiple_of(ENTRY_WORDS), editor.uint(0));
        let (array, first) = place.map_or((self.arrays.len() - 1, 0), |place| (place.array, place.entries.start));
        for (index, entry) in (first..).zip(words.chunks_exact(ENTRY_WORDS)) {
            let entry = editor.emit(Op::CompositeConstruct, self.entry_type, entry);
            let index = editor.uint(index);
            let slot = self.emit_entry_pointer(editor, array, index);
            editor.statement(Op::Store, &[slot, entry]);
        }
        let end = first + (words.len() / ENTRY_WORDS) as u32;
        self.arrays[array].length = self.arrays[array].length.max(end);
        EntryRange {
            array,
            entries: first..end,
        }
    }

    /// Copies entries of the private arrays to the log, in one loop.
    pub fn emit_flush(&mut self, editor: &mut Editor<'_>, places: Vec<EntryRange>, priority: Priority) {
        if !places.is_empty() {
            let function = editor.new_id();
            editor.call(function, &[]);
            self.flushes.push((function, places, priority));
        }
    }

    /// Defines the functions that copy, and the private arrays, now that their lengths are known.
    pub fn finish(self, editor: &mut Editor<'_>) {
        self.flushes.iter().for_each(|flush| self.define_flush(editor, flush));
        for array in self.arrays {
            let length = editor.uint(array.length);
            let array_type = editor.declare(Op::TypeArray, 0, &[self.entry_type, length]);
            editor.define_variable(array.variable, StorageClass::Private, array_type);
        }
    }
}
