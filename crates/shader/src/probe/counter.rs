//! Makes a fragment shader count its fragments, pixel by pixel.

use rspirv::spirv::{BuiltIn, ExecutionMode, Op, StorageClass};

use super::Selection;
use crate::module::Id;
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{EntryPoint, ScalarKind, ShaderError};

/// What [`EntryPoint::with_fragment_counter`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counted {
    Fragments,
    /// The tests then run before the shader, so that fragments which it discards write depth and stencil too, and its
    /// own depth output is ignored.
    FragmentsAfterTests,
    /// The samples that the shader neither discards nor masks out.
    SurvivingSamples,
}

/// Where and what [`EntryPoint::with_fragment_counter`] counts.
#[derive(Clone, Copy, Debug)]
pub struct FragmentCounter {
    /// The device address of `width * height` 32-bit counters, row by row.
    pub address: u64,
    pub width: u32,
    pub height: u32,
    pub counted: Counted,
}

impl EntryPoint<'_> {
    /// The same fragment shader, whose selected invocations also add to their pixels' counters. The device needs
    /// `bufferDeviceAddress` and `fragmentStoresAndAtomics`.
    pub fn with_fragment_counter(
        &self,
        counter: &FragmentCounter,
        selection: &Selection,
    ) -> Result<Vec<u32>, ShaderError> {
        self.require_fragment_stage()?;
        let mut editor = Editor::new(self);
        if counter.counted == Counted::FragmentsAfterTests {
            editor.add_mode(ExecutionMode::EarlyFragmentTests);
        }
        let uint_type = editor.uint_type();
        let block_type = editor.addressed_block(0, uint_type, 4);
        let main = editor.begin_function();
        let counts_last = counter.counted == Counted::SurvivingSamples;
        let mut amount = editor.uint(1);
        if counts_last {
            editor.call(self.function, &[]);
            amount = editor.emit_surviving_samples()?;
        }
        let [x, y] = editor.load_pixel();
        let [width, height, zero] = [counter.width, counter.height, 0].map(|value| editor.uint(value));
        let mut conditions = Vec::from([[x, width], [y, height]].map(|pair| editor.emit_bool(Op::ULessThan, &pair)));
        for key in selection.keys(self.stage)? {
            conditions.extend(key.emit_tests(&mut editor));
        }
        let is_counted = editor.emit_all(&conditions);
        editor.when(is_counted, |editor| {
            let row_start = editor.emit_uint(Op::IMul, &[y, width]);
            let index = editor.emit_uint(Op::IAdd, &[row_start, x]);
            let counters = editor.pointer_to(block_type, counter.address);
            editor.atomic_add(counters, &[zero, index], amount);
        });
        if !counts_last {
            editor.call(self.function, &[]);
        }
        editor.end_function();
        Ok(editor.finish(main))
    }
}

impl Editor<'_> {
    fn emit_surviving_samples(&mut self) -> Result<Id, ShaderError> {
        let (covered, numeric) = self.load_built_in(BuiltIn::SampleMask, ScalarKind::Uint, 1);
        let mut masks = Vec::new();
        self.emit_words(covered, &numeric.into(), &mut masks);
        let mut outputs = Reflector::new(self.entry).signature(StorageClass::Output)?;
        outputs.retain(|it| it.is_used && it.built_in.as_deref() == Some("SampleMask"));
        self.emit_signature(&outputs, StorageClass::Output, &mut masks);
        let kept = self.emit_uint(Op::BitwiseAnd, &[masks[0], *masks.get(1).unwrap_or(&masks[0])]);
        Ok(self.emit_uint(Op::BitCount, &[kept]))
    }
}
