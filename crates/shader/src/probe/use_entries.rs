//! The code that enters a site and a key, or a range of addresses, in the [table](super::use_table).

use rspirv::spirv::{Decoration, MemoryAccess, Op, StorageClass};

use super::use_table::{ENTRY_ROWS, FULL_WORD, HEADER_ROWS, PIECES};
use crate::ScalarKind;
use crate::module::Id;
use crate::rewrite::Editor;

/// After this many entries of others, the table counts as full.
const MAX_PROBES: u32 = 96;
/// Odd numbers with well-mixed bits, for two hashes that do not follow from each other.
const MULTIPLIERS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

/// Where a shader finds the tag that tells one event from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TagSource {
    /// The first word of the table's memory.
    Table,
    /// The first word of the uniform buffer in binding 0 of this set.
    Set(u32),
}

/// What a row of four words holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A site and a key.
    Key,
    /// A site, the two words of an address, and a size.
    Address,
}

/// The declarations through which a shader reaches the table.
pub(super) struct Table {
    address: u64,
    /// Of pointers to its rows, and to its words.
    types: [Id; 2],
    tag_block: Option<Id>,
}

/// The table's memory, as rows and as words.
#[derive(Clone, Copy)]
struct Memory {
    rows: Id,
    words: Id,
}

impl Table {
    pub fn new(editor: &mut Editor<'_>, address: u64, tag_source: TagSource) -> Self {
        let (uint_type, row_type) = (editor.uint_type(), editor.row_type());
        let types =
            [(row_type, 16), (uint_type, 4)].map(|(element, stride)| editor.addressed_block(0, element, stride));
        let mut tag_block = None;
        if let TagSource::Set(set) = tag_source {
            let block_type = editor.declare_block(&[uint_type]);
            let block = *tag_block.insert(editor.variable(StorageClass::Uniform, block_type));
            editor.decorate(block, Decoration::DescriptorSet, &[set]);
            editor.decorate(block, Decoration::Binding, &[0]);
        }
        Self {
            address,
            types,
            tag_block,
        }
    }

    /// Enters the first `count` rows of a private array, which is at least one.
    pub fn emit_entries(&self, editor: &mut Editor<'_>, kind: Kind, list: Id, count: Id) {
        let (uint_type, row_type) = (editor.uint_type(), editor.row_type());
        let [rows, words] = self.types.map(|it| editor.pointer_to(it, self.address));
        let memory = Memory { rows, words };
        let [zero, one] = [0, 1].map(|value| editor.uint(value));
        let tag = match self.tag_block {
            Some(block) => {
                let place = editor.access(StorageClass::Uniform, uint_type, block, &[zero]);
                editor.emit_uint(Op::Load, &[place])
            }
            None => editor.load_row(memory, zero)[0],
        };
        let sizes = editor.load_row(memory, one);
        editor.repeat([zero], |editor, [index]| {
            let place = editor.access(StorageClass::Private, row_type, list, &[index]);
            let row = editor.emit(Op::Load, row_type, &[place]);
            let [site, low, high, size] = editor.split_row(row);
            let (key, offsets) = match kind {
                Kind::Key => (low, None),
                Kind::Address => {
                    let (piece, offset) = editor.emit_piece(memory, sizes[0], [low, high]);
                    (piece, Some([offset, editor.emit_uint(Op::IAdd, &[offset, size])]))
                }
            };
            editor.emit_entry(memory, sizes, [tag, site, key], offsets);
            let next = editor.emit_uint(Op::IAdd, &[index, one]);
            ([next], editor.emit_bool(Op::ULessThan, &[next, count]))
        });
    }
}

impl Editor<'_> {
    pub(super) fn row_type(&mut self) -> Id {
        self.vector_type(ScalarKind::Uint, 32, 4)
    }

    fn split_row(&mut self, row: Id) -> [Id; 4] {
        [0, 1, 2, 3].map(|index| self.emit_uint(Op::CompositeExtract, &[row, index]))
    }

    fn with_constant(&mut self, op: Op, value: Id, constant: u32) -> Id {
        let constant = self.uint(constant);
        self.emit_uint(op, &[value, constant])
    }

    fn row_pointer(&mut self, memory: Memory, row: Id) -> Id {
        let (row_type, zero) = (self.row_type(), self.uint(0));
        self.access(StorageClass::PhysicalStorageBuffer, row_type, memory.rows, &[zero, row])
    }

    fn load_row(&mut self, memory: Memory, row: Id) -> [Id; 4] {
        let (row_type, pointer) = (self.row_type(), self.row_pointer(memory, row));
        let row = self.emit(Op::Load, row_type, &[pointer, MemoryAccess::ALIGNED.bits(), 16]);
        self.split_row(row)
    }

    fn word_pointer(&mut self, memory: Memory, row: Id, word: u32) -> Id {
        let (uint_type, zero) = (self.uint_type(), self.uint(0));
        let first = self.with_constant(Op::IMul, row, 4);
        let index = self.with_constant(Op::IAdd, first, word);
        self.access(
            StorageClass::PhysicalStorageBuffer,
            uint_type,
            memory.words,
            &[zero, index],
        )
    }

    fn emit_atomic_max(&mut self, pointer: Id, value: Id) {
        let (scope, relaxed) = (self.atomic_scope(), self.uint(0));
        self.emit_uint(Op::AtomicUMax, &[pointer, scope, relaxed, value]);
    }

    /// Searches the intervals for an address. Gives the key of its piece, and its offset in the interval.
    fn emit_piece(&mut self, memory: Memory, interval_count: Id, [low, high]: [Id; 2]) -> (Id, Id) {
        let [zero, one] = [0, 1].map(|value| self.uint(value));
        let start = [zero, interval_count];
        let [interval, _] = self.repeat(start, |editor, [first, count]| {
            let half = editor.with_constant(Op::ShiftRightLogical, count, 1);
            let middle = editor.emit_uint(Op::IAdd, &[first, half]);
            let row = editor.with_constant(Op::IAdd, middle, HEADER_ROWS);
            let [start_low, start_high, ..] = editor.load_row(memory, row);
            let is_near = editor.emit_bool(Op::IEqual, &[high, start_high]);
            let own = editor.emit_uint(Op::Select, &[is_near, low, high]);
            let start = editor.emit_uint(Op::Select, &[is_near, start_low, start_high]);
            let is_before = editor.emit_bool(Op::ULessThan, &[own, start]);
            let first = editor.emit_uint(Op::Select, &[is_before, first, middle]);
            let count = editor.emit_uint(Op::ISub, &[count, half]);
            ([first, count], editor.emit_bool(Op::UGreaterThan, &[count, one]))
        });
        let row = self.with_constant(Op::IAdd, interval, HEADER_ROWS);
        let [start_low, _, shift, _] = self.load_row(memory, row);
        let offset = self.emit_uint(Op::ISub, &[low, start_low]);
        let piece = self.emit_uint(Op::ShiftRightLogical, &[offset, shift]);
        // An address far beyond any buffer still names a piece of its own interval.
        let piece = self.with_constant(Op::BitwiseAnd, piece, PIECES - 1);
        let first_piece = self.with_constant(Op::IMul, interval, PIECES);
        (self.emit_uint(Op::IAdd, &[first_piece, piece]), offset)
    }

    fn emit_key_hash(&mut self, words: [Id; 3], multiplier: u32) -> Id {
        let seed = self.uint(multiplier);
        words.into_iter().fold(seed, |hash, word| {
            let sum = self.emit_uint(Op::IAdd, &[hash, word]);
            let product = self.with_constant(Op::IMul, sum, multiplier);
            let upper = self.with_constant(Op::ShiftRightLogical, product, 15);
            self.emit_uint(Op::BitwiseXor, &[product, upper])
        })
    }

    /// Finds or claims the entry of a tag, a site and a key, and widens its offsets. Most calls only read.
    fn emit_entry(&mut self, memory: Memory, sizes: [Id; 4], identity: [Id; 3], offsets: Option<[Id; 2]>) {
        let [_, first_row, mask, _] = sizes;
        let [zero, one, max_probes] = [0, 1, MAX_PROBES].map(|value| self.uint(value));
        let [home, mark] = MULTIPLIERS.map(|multiplier| self.emit_key_hash(identity, multiplier));
        let is_zero = self.emit_bool(Op::IEqual, &[mark, zero]);
        let mark = self.emit_uint(Op::Select, &[is_zero, one, mark]);
        let [_, row, owner, lowest, end] = self.repeat([zero; 5], |editor, [probes, ..]| {
            let slot = editor.emit_uint(Op::IAdd, &[home, probes]);
            let slot = editor.emit_uint(Op::BitwiseAnd, &[slot, mask]);
            let row = editor.with_constant(Op::IMul, slot, ENTRY_ROWS);
            let row = editor.emit_uint(Op::IAdd, &[first_row, row]);
            let [owner, lowest, end, _] = editor.load_row(memory, row);
            let is_free = editor.emit_bool(Op::IEqual, &[owner, zero]);
            let owner = editor.replace_when(is_free, owner, |editor| {
                editor.emit_entry_claim(memory, row, mark, identity)
            });
            let probes = editor.emit_uint(Op::IAdd, &[probes, one]);
            let goes_on = [
                editor.emit_bool(Op::INotEqual, &[owner, mark]),
                editor.emit_bool(Op::ULessThan, &[probes, max_probes]),
            ];
            ([probes, row, owner, lowest, end], editor.emit_all(&goes_on))
        });
        let is_full = self.emit_bool(Op::INotEqual, &[owner, mark]);
        self.when(is_full, |editor| {
            let flag = editor.word_pointer(memory, zero, FULL_WORD);
            editor.statement(Op::Store, &[flag, one, MemoryAccess::ALIGNED.bits(), 4]);
        });
        let Some([offset, own_end]) = offsets else { return };
        let complement = self.emit_uint(Op::Not, &[offset]);
        for (word, own, known) in [(1, complement, lowest), (2, own_end, end)] {
            let is_wider = self.emit_bool(Op::UGreaterThan, &[own, known]);
            self.when(is_wider, |editor| {
                let pointer = editor.word_pointer(memory, row, word);
                editor.emit_atomic_max(pointer, own);
            });
        }
    }

    /// Gives the mark that the entry has afterwards.
    fn emit_entry_claim(&mut self, memory: Memory, row: Id, mark: Id, [tag, site, key]: [Id; 3]) -> Id {
        let (scope, zero) = (self.atomic_scope(), self.uint(0));
        let pointer = self.word_pointer(memory, row, 0);
        let earlier = self.emit_uint(Op::AtomicCompareExchange, &[pointer, scope, zero, zero, mark, zero]);
        let was_free = self.emit_bool(Op::IEqual, &[earlier, zero]);
        self.replace_when(was_free, earlier, |editor| {
            let (row_type, next) = (editor.row_type(), editor.with_constant(Op::IAdd, row, 1));
            let identity = editor.emit(Op::CompositeConstruct, row_type, &[tag, site, key, zero]);
            let pointer = editor.row_pointer(memory, next);
            editor.statement(Op::Store, &[pointer, identity, MemoryAccess::ALIGNED.bits(), 16]);
            mark
        })
    }
}
