//! Rewrites a shader so that its `debugPrintfEXT` calls log their arguments, and decodes that log.

use rspirv::spirv::Op;

use super::layout::{ENTRY_BYTES, ENTRY_WORDS, HEADER_WORDS, INVOCATION_COUNTER, site_number, split_site_number};
use super::selection::Key;
use super::steps::StepPlanner;
use super::words::{is_loggable, logged_words};
use super::writer::{LogWriter, Priority};
use super::{Identity, LogBuffer, Selection};
use crate::data_type::TypeReader;
use crate::module::{Id, Instruction, Module};
use crate::print_format::{PrintArgument, format_print};
use crate::rewrite::Editor;
use crate::{DataType, EntryPoint, ScalarKind, ShaderError};

/// What is needed to read the messages of one shader.
#[derive(Clone, Debug)]
pub struct PrintLayout {
    keys: Vec<Key>,
    sites: Vec<PrintSite>,
}

#[derive(Clone, Debug)]
struct PrintSite {
    format: String,
    arguments: Vec<PlannedArgument>,
    file: Option<String>,
    line: Option<u32>,
    entry_count: usize,
}

#[derive(Clone, Debug)]
enum PlannedArgument {
    Numbers { word_count: usize, width: u32 },
    Text(String),
}

/// One message of one invocation.
#[derive(Clone, Debug)]
pub struct Print {
    /// The one that its shader was given.
    pub shader_number: u32,
    pub identity: Identity,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub text: String,
}

impl Module {
    fn is_print(&self, instruction: &Instruction) -> bool {
        instruction.op == Op::ExtInst && self.extended_set(instruction).as_deref() == Some("NonSemantic.DebugPrintf")
    }
}

impl EntryPoint<'_> {
    /// Whether its code has a `debugPrintfEXT`.
    pub fn prints(&self) -> bool {
        self.code().any(|it| self.module.is_print(it))
    }

    /// The selected invocations log. The log's first word counts entries, and its second messages.
    pub fn with_print_log(
        &self,
        selection: &Selection,
        buffer: LogBuffer,
    ) -> Result<(Vec<u32>, PrintLayout), ShaderError> {
        let module = self.module;
        let mut layout = PrintLayout {
            keys: selection.keys(self.stage)?,
            sites: Vec::new(),
        };
        let mut editor = Editor::new(self);
        let mut writer = LogWriter::new(&mut editor, buffer, u32::MAX, 0);
        let count_message = writer.define_counting(&mut editor, INVOCATION_COUNTER);
        let mut lines = StepPlanner::new(module, true);
        for position in self.functions().into_iter().flat_map(|it| module.function_range(it)) {
            let instruction = &module.instructions[position];
            lines.follow_source(instruction);
            if !module.is_print(instruction) {
                continue;
            }
            let mut words = Vec::new();
            layout
                .keys
                .iter()
                .for_each(|key| key.emit_words(&mut editor, &mut words));
            let given = instruction.operands_from(3).iter();
            let arguments = given
                .flat_map(|id| emit_arguments(&mut editor, *id, &mut words))
                .collect();
            let (site, unordered) = (site_number(selection.shader_number, layout.sites.len()), editor.uint(0));
            let place = writer.emit_record(&mut editor, None, site, unordered, &words);
            let (file, line) = lines.file_and_line();
            layout.sites.push(PrintSite {
                format: module.string(instruction.operand(2)).unwrap_or_default(),
                arguments,
                file,
                line,
                entry_count: place.entries.len(),
            });
            writer.emit_flush(&mut editor, vec![place], Priority::Essential);
            editor.call(count_message, &[]);
            editor.insert_before(position);
        }
        let main = editor.begin_function();
        for key in &layout.keys {
            key.emit_start(&mut editor)?;
        }
        let conditions = Vec::from_iter(layout.keys.iter().flat_map(|key| key.emit_tests(&mut editor)));
        writer.emit_start(&mut editor, &conditions);
        editor.call(self.function, &[]);
        editor.end_function();
        writer.finish(&mut editor);
        Ok((editor.finish(main), layout))
    }
}

/// Slang passes all its arguments in one struct.
fn emit_arguments(editor: &mut Editor<'_>, value: Id, words: &mut Vec<Id>) -> Vec<PlannedArgument> {
    let module = editor.module;
    let data_type = TypeReader::new(module).read(module.type_of(value)).ok();
    let Some(data_type) = data_type.filter(|it| is_loggable(module, it)) else {
        return vec![PlannedArgument::Text(
            module.string(value).unwrap_or_else(|| "?".to_owned()),
        )];
    };
    editor.emit_words(value, &data_type, words);
    let parts = match data_type.members() {
        [] => vec![&data_type],
        members => members.iter().map(|it| &it.data_type).collect(),
    };
    let plan = |part: &DataType| PlannedArgument::Numbers {
        word_count: logged_words(module, part),
        width: part.innermost_numeric().map_or(32, |it| match it.scalar {
            ScalarKind::Int | ScalarKind::Uint => it.bits,
            _ => it.bits.max(32),
        }),
    };
    parts.into_iter().map(plan).collect()
}

impl PrintLayout {
    /// The messages that were logged while the buffer's first word went from `start` to `end`, as far as they fitted.
    /// Those of one invocation are in its order. A shader's number is its index in `layouts`.
    pub fn decode<'a>(
        layouts: &'a [&Self],
        buffer: &[u8],
        [start, end]: [u32; 2],
    ) -> impl Iterator<Item = Print> + use<'a> {
        let [start, end] = [start, end].map(|count| ((u64::from(count) + 1) * ENTRY_BYTES) as usize);
        let own = buffer.get(start..end.min(buffer.len())).unwrap_or_default();
        let words = Vec::from_iter(own.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let mut next = 0;
        std::iter::from_fn(move || {
            let (shader_number, index) = split_site_number(*words.get(next)?)?;
            let layout = layouts.get(shader_number as usize)?;
            let site = layout.sites.get(index)?;
            let mut record = words.get(next + HEADER_WORDS..next + site.entry_count * ENTRY_WORDS)?;
            next += site.entry_count * ENTRY_WORDS;
            let identity = Identity::take(&mut record, &layout.keys)?;
            let arguments = site.arguments.iter().map(|planned| planned.take(&mut record));
            Some(Print {
                shader_number,
                identity,
                file: site.file.clone(),
                line: site.line,
                text: format_print(&site.format, &arguments.collect::<Option<Vec<_>>>()?),
            })
        })
    }
}

impl PlannedArgument {
    fn take(&self, words: &mut &[u32]) -> Option<PrintArgument<'_>> {
        let (width, own) = match self {
            Self::Text(text) => return Some(PrintArgument::Text(text)),
            Self::Numbers { word_count, width } => (*width, words.split_off(..*word_count)?),
        };
        let join = |words: &[u32]| words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
        let components = own.chunks(1 + usize::from(width > 32)).map(join).collect();
        Some(PrintArgument::Numbers { components, width })
    }
}
