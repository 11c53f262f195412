//! A fragment shader that lets one fragment of a draw through, with outputs that an earlier run has logged.
//!
//! Drawing with it again and again sends a pixel's fragments through the GPU's own tests and blending one at a time.
//! None of the program's code runs, so it does not matter what that code reads or stores.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, MemoryAccess, Op, StorageClass};

use super::layout::{ENTRY_BYTES, ENTRY_WORDS};
use super::selection::{FragmentKey, Selection};
use super::words::logged_words;
use crate::module::Id;
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{EntryPoint, ShaderError};

/// The words of a table: the counter by which equal fragments find one winner, whether they need it, the key, the
/// bits of the key that count, and the outputs.
const CLAIMS: u32 = 0;
const HAS_TWINS: usize = 1;
const KEY: usize = 2;
const MASK: usize = KEY + FragmentKey::WORDS;
const OUTPUTS: usize = MASK + FragmentKey::WORDS;

/// What [`EntryPoint::stand_in`] has made.
#[derive(Clone, Debug)]
pub struct StandIn {
    pub words: Vec<u32>,
    table_words: usize,
}

impl StandIn {
    /// What the shader must find at its address. `has_twins` says that several fragments have the key, of which it then
    /// takes any one, once. `outputs` are an [`Invocation`](super::Invocation)'s `output_words`, or none.
    pub fn table(&self, key: &FragmentKey, has_twins: bool, outputs: &[u32]) -> Vec<u32> {
        let mut table = vec![0, has_twins.into()];
        table.extend(key.words().map(Option::unwrap_or_default));
        table.extend(key.words().map(|word| word.map_or(0, |_| u32::MAX)));
        table.extend(outputs);
        table.resize(self.table_words, 0);
        table
    }
}

impl EntryPoint<'_> {
    /// `selection` is that with which the fragments were logged, and `address`, a multiple of 16, is that of the
    /// [table](StandIn::table). The tests run after the stand-in. It masks every sample but the selected one and, for
    /// a shader that asks for early tests, gives no depth.
    pub fn stand_in(&self, selection: &Selection, address: u64) -> Result<StandIn, ShaderError> {
        self.require_fragment_stage()?;
        let outputs = self.logged_signature(StorageClass::Output)?;
        let output_words: usize = outputs.iter().map(|it| logged_words(self.module, &it.data_type)).sum();
        let table_words = (OUTPUTS + output_words).next_multiple_of(ENTRY_WORDS);
        let mut editor = Editor::new(self);
        editor.forget_code();
        let is_early = self.has_mode(ExecutionMode::EarlyFragmentTests);
        if is_early {
            use ExecutionMode::{DepthGreater, DepthLess, DepthReplacing, DepthUnchanged};
            editor.remove_modes(&[DepthReplacing, DepthGreater, DepthLess, DepthUnchanged]);
        }
        let main = editor.begin_function();
        let table = editor.emit_table(address, table_words);

        let zero = editor.uint(0);
        let mut conditions = Vec::new();
        for key in selection.keys(self.stage)? {
            key.emit_start(&mut editor)?;
            conditions.extend(key.emit_tests(&mut editor));
            if let Some(place) = key.place_in_fragment_key() {
                let mut own = Vec::new();
                key.emit_words(&mut editor, &mut own);
                let difference = editor.emit_uint(Op::BitwiseXor, &[own[0], table[KEY + place]]);
                let difference = editor.emit_uint(Op::BitwiseAnd, &[difference, table[MASK + place]]);
                conditions.push(editor.emit_bool(Op::IEqual, &[difference, zero]));
            }
        }
        let has_key = editor.emit_all(&conditions);
        let is_first = editor.emit_claim(address, [has_key, table[HAS_TWINS]]);

        let mut words = &table[OUTPUTS..];
        for output in &outputs {
            let own = words
                .split_off(..logged_words(self.module, &output.data_type))
                .unwrap_or_default();
            let is_given = match output.built_in.as_deref() {
                Some("SampleMask") => false,
                Some(_) => !is_early,
                None => true,
            };
            if is_given {
                let (pointer, type_id) = editor.emit_pointer_to(output, StorageClass::Output);
                let value = editor.emit_from_words(type_id, &output.data_type, own)?;
                editor.statement(Op::Store, &[pointer, value]);
            }
        }
        editor.emit_sample_mask(selection.sample)?;
        let is_chosen = editor.emit_all(&[has_key, is_first]);
        editor.discard_unless(is_chosen);
        editor.end_function();
        Ok(StandIn {
            words: editor.finish(main),
            table_words,
        })
    }
}

impl EntryPoint<'_> {
    /// The same fragment shader, which discards every fragment that is not selected. Its tests come after it.
    pub fn only_for(&self, selection: &Selection) -> Result<Vec<u32>, ShaderError> {
        self.require_fragment_stage()?;
        let mut editor = Editor::new(self);
        editor.remove_modes(&[ExecutionMode::EarlyFragmentTests, ExecutionMode::PostDepthCoverage]);
        let main = editor.begin_function();
        editor.call(self.function, &[]);
        let keys = selection.keys(self.stage)?;
        let conditions = Vec::from_iter(keys.iter().flat_map(|key| key.emit_tests(&mut editor)));
        let is_selected = editor.emit_all(&conditions);
        editor.discard_unless(is_selected);
        editor.end_function();
        Ok(editor.finish(main))
    }
}

impl Editor<'_> {
    /// Loads whole entries, since a software rasteriser makes a loop of each load.
    fn emit_table(&mut self, address: u64, word_count: usize) -> Vec<Id> {
        let entry_type = self.vector_type(crate::ScalarKind::Uint, 32, ENTRY_WORDS as u32);
        let block_type = self.addressed_block(0, entry_type, ENTRY_BYTES as u32);
        let block = self.pointer_to(block_type, address);
        let mut words = Vec::new();
        for index in 0..word_count / ENTRY_WORDS {
            let indices = [self.uint(0), self.uint(index as u32)];
            let pointer = self.access(StorageClass::PhysicalStorageBuffer, entry_type, block, &indices);
            let entry = self.emit(
                Op::Load,
                entry_type,
                &[pointer, MemoryAccess::ALIGNED.bits(), ENTRY_BYTES as u32],
            );
            words.extend((0..ENTRY_WORDS as u32).map(|at| self.emit_uint(Op::CompositeExtract, &[entry, at])));
        }
        words
    }

    /// A mask that is declared must be written, even where it lets every sample through.
    fn emit_sample_mask(&mut self, sample: Option<u32>) -> Result<(), ShaderError> {
        let outputs = Reflector::new(self.entry).signature(StorageClass::Output)?;
        let own = outputs.iter().find(|it| it.built_in.as_deref() == Some("SampleMask"));
        let (array, element_type) = match own.map(|it| self.emit_pointer_to(it, StorageClass::Output)) {
            Some((array, type_id)) => (array, self.module.array_element(type_id).unwrap_or(type_id)),
            None if sample.is_none() => return Ok(()),
            None => {
                let (uint_type, one) = (self.uint_type(), self.uint(1));
                let array_type = self.declare(Op::TypeArray, 0, &[uint_type, one]);
                let array = self.variable(StorageClass::Output, array_type);
                self.decorate(array, Decoration::BuiltIn, &[BuiltIn::SampleMask as u32]);
                (array, uint_type)
            }
        };
        let bits = sample.map_or(u32::MAX, |sample| 1u32.unbounded_shl(sample));
        let (mask, zero) = (self.shared(Op::Constant, element_type, &[bits]), self.uint(0));
        let first = self.access(StorageClass::Output, element_type, array, &[zero]);
        self.statement(Op::Store, &[first, mask]);
        Ok(())
    }

    /// Emits whether no twin has come before this fragment.
    fn emit_claim(&mut self, address: u64, [has_key, has_twins]: [Id; 2]) -> Id {
        let uint_type = self.uint_type();
        let [zero, one, place] = [0, 1, CLAIMS].map(|value| self.uint(value));
        let earlier = self.zeroed_variable(uint_type);
        let has_twins = self.emit_bool(Op::INotEqual, &[has_twins, zero]);
        let must_claim = self.emit_all(&[has_key, has_twins]);
        let block_type = self.addressed_block(0, uint_type, 4);
        self.when(must_claim, |editor| {
            let block = editor.pointer_to(block_type, address);
            let count = editor.atomic_add(block, &[zero, place], one);
            editor.statement(Op::Store, &[earlier, count]);
        });
        let count = self.emit_uint(Op::Load, &[earlier]);
        self.emit_bool(Op::IEqual, &[count, zero])
    }

    fn discard_unless(&mut self, condition: Id) {
        let [discarding, merge] = [(); 2].map(|()| self.new_id());
        self.statement(Op::SelectionMerge, &[merge, 0]);
        self.statement(Op::BranchConditional, &[condition, merge, discarding]);
        self.label(discarding);
        self.statement(Op::Kill, &[]);
        self.label(merge);
    }
}
