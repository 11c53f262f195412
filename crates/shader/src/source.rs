//! Source text that a compiler embedded, as `OpSource` or as non-semantic debug information.

use std::collections::HashMap;

use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::module::{Id, Instruction, Module, string_words};

/// A file of source text that the compiler embedded in a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// SPIR-V 1.0 has no `OpModuleProcessed`, so glslang writes it as comments above the text, whose lines then count
    /// from a `#line 1`. Gives what those comments say, and the text.
    pub(crate) fn split_preamble(&self) -> (Vec<&str>, &str) {
        let split = self.text.split_once("\n#line 1\n").and_then(|(preamble, text)| {
            let processes = preamble.lines().map(|line| line.strip_prefix("// OpModuleProcessed "));
            Some((processes.collect::<Option<_>>()?, text))
        });
        split.unwrap_or((Vec::new(), &self.text))
    }
}

impl Module {
    /// The language that the module says it was compiled from.
    pub fn source_language(&self) -> Option<String> {
        let declared = self.all(Op::Source).map(|source| u64::from(source.operand(0)));
        let units = self
            .instructions
            .iter()
            .filter(|it| self.debug_op(it) == Some(DebugOp::DebugCompilationUnit));
        let codes = declared.chain(units.filter_map(|unit| self.constant(unit.operand(5))));
        let mut languages = codes.filter_map(|code| SourceLanguage::from_u32(code as u32));
        languages
            .find(|&language| language != SourceLanguage::Unknown)
            .map(|language| format!("{language:?}"))
    }

    /// The files whose text is embedded, in the module's order.
    pub fn source_files(&self) -> Vec<SourceFile> {
        let without_preamble = |file: SourceFile| SourceFile {
            text: file.split_preamble().1.to_owned(),
            ..file
        };
        self.embedded_files().into_iter().map(without_preamble).collect()
    }

    pub(crate) fn embedded_files(&self) -> Vec<SourceFile> {
        let mut files: Vec<SourceFile> = Vec::new();
        // Each string is taken once, so that the result is no larger than the module.
        let mut strings: HashMap<Id, String> = self.all(Op::String).map(|it| (it.result, it.string(0))).collect();
        let mut take = |id| strings.remove(&id).unwrap_or_default();
        for instruction in &self.instructions {
            let (name, text) = match (instruction.op, self.debug_op(instruction)) {
                (Op::Source, _) if instruction.operands.len() > 3 => {
                    (Some(instruction.operand(2)), instruction.string(3))
                }
                (Op::SourceContinued, _) => (None, instruction.string(0)),
                (_, Some(DebugOp::DebugSource)) => (Some(instruction.operand(2)), take(instruction.operand(3))),
                (_, Some(DebugOp::DebugSourceContinued)) => (None, take(instruction.operand(2))),
                _ => continue,
            };
            match (name, files.last_mut()) {
                (Some(name), _) if !text.is_empty() => {
                    files.push(SourceFile {
                        name: self.string(name).unwrap_or_default(),
                        text,
                    });
                }
                (None, Some(file)) => file.text += &text,
                _ => {}
            }
        }
        files
    }

    /// Embeds the text of those files that the module's lines name and that have none yet.
    pub(crate) fn with_source_files(mut self, files: &[SourceFile]) -> Vec<u32> {
        /// Well within the 65,535 words of an instruction.
        const PART_BYTES: usize = 1 << 17;
        let Some(first) = self.all(Op::Source).next().cloned() else {
            return self.to_words();
        };
        let mut added = Vec::new();
        let mut waiting = Vec::from_iter(files);
        for name in self.all(Op::String).filter(|it| it.result != first.operand(2)) {
            let Some(index) = waiting.iter().position(|file| file.name == name.string(0)) else {
                continue;
            };
            let file = waiting[index];
            waiting.retain(|other| other.name != file.name);
            let mut start = (Op::Source, vec![first.operand(0), first.operand(1), name.result]);
            let mut rest = file.text.as_str();
            while !rest.is_empty() {
                let (part, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
                added.push(Instruction::statement(start.0, &[start.1, string_words(part)].concat()));
                (start, rest) = ((Op::SourceContinued, Vec::new()), after);
            }
        }
        let is_source = |it: &Instruction| matches!(it.op, Op::Source | Op::SourceContinued | Op::String);
        let place = self.instructions.iter().rposition(is_source).map_or(0, |last| last + 1);
        self.instructions.splice(place..place, added);
        self.to_words()
    }

    /// The kind of a debug information instruction. Its own operands start at index 2.
    pub(crate) fn debug_op(&self, instruction: &Instruction) -> Option<DebugOp> {
        self.extended_set(instruction)
            .filter(|set| set.starts_with("NonSemantic.Shader.DebugInfo."))?;
        DebugOp::from_u32(instruction.operand(1))
    }
}
