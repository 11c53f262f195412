//! Makes a module take the capture's device addresses, on a driver that gives others.
//!
//! Pointers keep the capture's values, so arithmetic, comparisons and stored pointers are the program's. Only an access
//! goes elsewhere: its address is looked up in an [`AddressTable`], and its access chain is repeated from a base that is
//! moved by the difference. A pointer that was only cast would lose the layout of a matrix.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rspirv::spirv::{Capability, MemoryAccess, Op, StorageClass};

use super::Editor;
use super::address_table::{AddressTable, CELL_BITS_WIDTH, PAGE_BITS, ROOT_MASK};
use crate::module::{Id, Instruction, Module};
use crate::{AccessMode, ScalarKind};

/// No compiler nests access chains this deep, but a damaged module may have a circle of them.
const MAX_CHAIN: usize = 256;

/// Where a rewritten shader finds its addresses.
#[derive(Clone, Copy)]
pub struct AddressTranslation<'a> {
    /// The device address of the buffer that holds the [`AddressTable`].
    pub table: u64,
    /// A constant address in one of these is a probe's, and is this driver's already.
    pub own: &'a [Range<u64>],
    /// Whether a shader may store the address that it found in no buffer. Every stage must be allowed to store.
    pub reports_strays: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Loaded,
    Stored,
    Structure,
}

/// The operands that point to what an instruction reads or writes through device addresses.
fn accessed(module: &Module, instruction: &Instruction) -> Vec<(usize, Target)> {
    let target = |mode: AccessMode| if mode.writes { Target::Stored } else { Target::Loaded };
    let mut operands = Vec::from_iter(module.accesses(instruction).map(|(_, mode)| target(mode)).enumerate());
    // The second result of `Modf` or `Frexp`.
    if instruction.op == Op::ExtInst && !module.is_non_semantic(instruction) {
        operands.push((3, Target::Stored));
    }
    operands.retain(|(operand, _)| module.is_device_pointer(instruction.operand(*operand)));
    operands
}

/// The operand from which an instruction derives a pointer.
fn base_operand(instruction: &Instruction) -> Option<usize> {
    let name = instruction.name();
    let is_derived =
        instruction.op == Op::CopyObject || name.ends_with("AccessChain") || name.ends_with("AccessChainKHR");
    is_derived.then_some(usize::from(name.starts_with("Untyped")))
}

impl Module {
    /// The same module, with all its entry points, whose accesses go through the table. `None` if it has none.
    pub fn with_translated_addresses(&self, translation: AddressTranslation) -> Option<Vec<u32>> {
        let converts = self.all(Op::ConvertUToAccelerationStructureKHR).next().is_some();
        let has_addresses = converts || self.has_capability(Capability::PhysicalStorageBufferAddresses);
        let entry = self.entry_points().next().filter(|_| has_addresses)?;
        let mut translator = Translator {
            editor: Editor::new(&entry),
            translation,
            functions: Vec::new(),
        };
        let left_alone = self.decoding_functions();
        for function in self.all(Op::Function).filter(|it| !left_alone.contains(&it.result)) {
            for position in self.function_range(function.result) {
                translator.translate(position);
            }
        }
        if translator.functions.is_empty() {
            return None;
        }
        translator.define_functions();
        Some(translator.editor.finish_for_all_entry_points())
    }

    /// The functions that the driver calls with pointers of its own to decode a tensor, and those that they call.
    fn decoding_functions(&self) -> HashSet<Id> {
        let named = (self.all(Op::CooperativeMatrixLoadTensorNV)).flat_map(|load| load.operands.last());
        let mut open: Vec<_> = named.copied().collect();
        let mut found = HashSet::new();
        while let Some(function) = open.pop() {
            if found.insert(function) {
                open.extend(self.callees(function));
            }
        }
        found
    }

    /// The address of a pointer that is cast from two constant words.
    fn constant_address(&self, pointer: Id) -> Option<u64> {
        let pair = self.defined_as(self.defined_as(pointer, Op::Bitcast)?.operand(0), Op::ConstantComposite)?;
        Some(self.constant(pair.operand(1))? << 32 | self.constant(pair.operand(0))?)
    }
}

struct Translator<'a> {
    editor: Editor<'a>,
    translation: AddressTranslation<'a>,
    /// Each takes a base and an address, and moves the base as far as the address has to move.
    functions: Vec<(Target, Id)>,
}

impl Translator<'_> {
    fn pair_type(&mut self) -> Id {
        self.editor.vector_type(ScalarKind::Uint, 32, 2)
    }

    fn translate(&mut self, position: usize) {
        let module = self.editor.module;
        let instruction = &module.instructions[position];
        let mut changes = Vec::new();
        if instruction.op == Op::ConvertUToAccelerationStructureKHR && !instruction.operands.is_empty() {
            let address = self.emit_as_pair(instruction.operand(0));
            changes.push((0, self.emit_move(Target::Structure, address, address)));
        }
        for (operand, target) in accessed(module, instruction) {
            changes.extend((self.emit_pointer(instruction.operand(operand), target)).map(|it| (operand, it)));
        }
        if !changes.is_empty() {
            let mut changed = instruction.clone();
            (changes.into_iter()).for_each(|(operand, value)| changed.operands[operand] = value);
            self.editor.push(changed);
            self.editor.replace(position);
        }
    }

    /// Emits the pointer that stands for one of the program's. `None` for a probe's own.
    fn emit_pointer(&mut self, pointer: Id, target: Target) -> Option<Id> {
        let module = self.editor.module;
        let mut chain = Vec::new();
        let mut base = pointer;
        while let Some(link) = module.definition(base).filter(|_| chain.len() < MAX_CHAIN)
            && let Some(operand) = base_operand(link).filter(|it| *it < link.operands.len())
        {
            chain.push((link, operand));
            base = link.operand(operand);
        }
        let is_own = |address| self.translation.own.iter().any(|own| own.contains(&address));
        if module.constant_address(base).is_some_and(is_own) {
            return None;
        }
        let [base_address, address] = [base, pointer].map(|it| self.emit_as_pair(it));
        let moved = self.emit_move(target, base_address, address);
        let mut pointer = self.editor.emit(Op::Bitcast, module.type_of(base), &[moved]);
        for (link, operand) in chain.into_iter().rev() {
            let mut operands = link.operands.clone();
            operands[operand] = pointer;
            pointer = self.editor.emit(link.op, link.result_type, &operands);
        }
        Some(pointer)
    }

    fn emit_as_pair(&mut self, value: Id) -> Id {
        let pair_type = self.pair_type();
        match self.editor.module.type_of(value) == pair_type {
            true => value,
            false => self.editor.emit(Op::Bitcast, pair_type, &[value]),
        }
    }

    fn emit_move(&mut self, target: Target, base: Id, address: Id) -> Id {
        let known = self.functions.iter().find(|it| it.0 == target).map(|it| it.1);
        let function = known.unwrap_or_else(|| self.functions.push_mut((target, self.editor.new_id())).1);
        let pair_type = self.pair_type();
        self.editor
            .emit(Op::FunctionCall, pair_type, &[function, base, address])
    }

    fn define_functions(&mut self) {
        let array = |words| {
            let element_type = self.editor.vector_type(ScalarKind::Uint, 32, words);
            (words, self.editor.addressed_block(0, element_type, 4 * words))
        };
        let arrays = HashMap::from([1, 2, 4].map(array));
        for (target, function) in self.functions.clone() {
            let pair_type = self.pair_type();
            let editor = &mut self.editor;
            let signature = editor.shared(Op::TypeFunction, 0, &[pair_type; 3]);
            editor.push(Instruction::new(Op::Function, pair_type, function, &[0, signature]));
            let [base, address] = [(); 2].map(|()| editor.emit(Op::FunctionParameter, pair_type, &[]));
            let first_block = editor.new_id();
            editor.label(first_block);
            let mut code = LookUp {
                editor,
                translation: self.translation,
                arrays: &arrays,
            };
            let [base, address] = [base, address].map(|pair| code.split(pair));
            let real = code.emit(target, address);
            let distance = code.subtract(base, address);
            let moved = code.add(real, distance);
            let moved = editor.emit(Op::CompositeConstruct, pair_type, &moved);
            editor.end_function_with(moved);
        }
    }
}

/// Writes the code that finds one address. A 64-bit number is its low and its high word.
struct LookUp<'a, 'b> {
    editor: &'a mut Editor<'b>,
    translation: AddressTranslation<'a>,
    /// By the words in an element, the type of the table's address as an array of such.
    arrays: &'a HashMap<u32, Id>,
}

impl LookUp<'_, '_> {
    fn split<const N: usize>(&mut self, vector: Id) -> [Id; N] {
        std::array::from_fn(|index| self.editor.emit_uint(Op::CompositeExtract, &[vector, index as u32]))
    }

    fn with_constant(&mut self, op: Op, value: Id, constant: u32) -> Id {
        let constant = self.editor.uint(constant);
        self.editor.emit_uint(op, &[value, constant])
    }

    /// 1 if the comparison holds, and else 0.
    fn count_if(&mut self, comparison: Op, operands: [Id; 2]) -> Id {
        let [zero, one] = [0, 1].map(|it| self.editor.uint(it));
        let holds = self.editor.emit_bool(comparison, &operands);
        self.editor.emit_uint(Op::Select, &[holds, one, zero])
    }

    fn add(&mut self, left: [Id; 2], right: [Id; 2]) -> [Id; 2] {
        let [low, high] = [0, 1].map(|word| self.editor.emit_uint(Op::IAdd, &[left[word], right[word]]));
        let carry = self.count_if(Op::ULessThan, [low, left[0]]);
        [low, self.editor.emit_uint(Op::IAdd, &[high, carry])]
    }

    fn subtract(&mut self, left: [Id; 2], right: [Id; 2]) -> [Id; 2] {
        let [low, high] = [0, 1].map(|word| self.editor.emit_uint(Op::ISub, &[left[word], right[word]]));
        let borrow = self.count_if(Op::ULessThan, [left[0], right[0]]);
        [low, self.editor.emit_uint(Op::ISub, &[high, borrow])]
    }

    /// The type of an element of this many words, and a pointer to the one at an index.
    fn element(&mut self, words: u32, index: Id) -> (Id, Id) {
        let element_type = self.editor.vector_type(ScalarKind::Uint, 32, words);
        let table = self.editor.pointer_to(self.arrays[&words], self.translation.table);
        let indices = [self.editor.uint(0), index];
        let class = StorageClass::PhysicalStorageBuffer;
        (element_type, self.editor.access(class, element_type, table, &indices))
    }

    /// Loads the element whose index is the sum of two.
    fn load(&mut self, words: u32, terms: [Id; 2]) -> Id {
        let index = self.editor.emit_uint(Op::IAdd, &terms);
        let (element_type, pointer) = self.element(words, index);
        (self.editor).emit(
            Op::Load,
            element_type,
            &[pointer, MemoryAccess::ALIGNED.bits(), 4 * words],
        )
    }

    /// The address here.
    fn emit(&mut self, target: Target, [low, high]: [Id; 2]) -> [Id; 2] {
        let harmless = |offset: u32| self.translation.table + u64::from(offset);
        let (roots, otherwise) = match target {
            Target::Loaded => (AddressTable::BUFFER_ROOTS, harmless(AddressTable::ZEROS)),
            Target::Stored => (AddressTable::BUFFER_ROOTS, harmless(AddressTable::SINK)),
            Target::Structure => (AddressTable::STRUCTURE_ROOTS, 0),
        };
        let [zero, roots, page_bits] = [0, roots / 4, PAGE_BITS].map(|it| self.editor.uint(it));
        let root = self.with_constant(Op::BitwiseAnd, high, ROOT_MASK);
        let pages = self.load(1, [roots, root]);
        let page = self.with_constant(Op::ShiftRightLogical, low, PAGE_BITS);
        let page = self.load(1, [pages, page]);

        let cells = self.with_constant(Op::ShiftRightLogical, page, CELL_BITS_WIDTH);
        let cell_bits = self.with_constant(Op::BitwiseAnd, page, (1 << CELL_BITS_WIDTH) - 1);
        let shift = self.editor.emit_uint(Op::ISub, &[page_bits, cell_bits]);
        let in_page = self.with_constant(Op::BitwiseAnd, low, (1 << PAGE_BITS) - 1);
        let cell = self.editor.emit_uint(Op::ShiftRightLogical, &[in_page, shift]);
        let cell = self.load(2, [cells, cell]);
        let [leaf, next_start] = self.split(cell);
        let is_next = self.count_if(Op::UGreaterThanEqual, [low, next_start]);
        let leaf = self.load(4, [leaf, is_next]);
        let [start, size, real_low, real_high] = self.split(leaf);

        let offset = self.editor.emit_uint(Op::ISub, &[low, start]);
        let is_stray = self.editor.emit_bool(Op::UGreaterThanEqual, &[offset, size]);
        if self.translation.reports_strays {
            self.report(target, is_stray, [low, high]);
        }
        let real = self.add([real_low, real_high], [offset, zero]);
        [0, 1].map(|word| {
            let otherwise = self.editor.uint((otherwise >> (32 * word)) as u32);
            self.editor.emit_uint(Op::Select, &[is_stray, otherwise, real[word]])
        })
    }

    fn report(&mut self, target: Target, mut is_stray: Id, [low, high]: [Id; 2]) {
        let [zero, one, place] = [0, 1, AddressTable::REPORT / 16].map(|it| self.editor.uint(it));
        if target == Target::Structure {
            let either = self.editor.emit_uint(Op::BitwiseOr, &[low, high]);
            let is_not_null = self.editor.emit_bool(Op::INotEqual, &[either, zero]);
            is_stray = self.editor.emit_bool(Op::LogicalAnd, &[is_stray, is_not_null]);
        }
        let (report_type, pointer) = self.element(4, place);
        self.editor.when(is_stray, |editor| {
            let report = editor.emit(Op::CompositeConstruct, report_type, &[low, high, one, zero]);
            editor.statement(Op::Store, &[pointer, report, MemoryAccess::ALIGNED.bits(), 16]);
        });
    }
}
