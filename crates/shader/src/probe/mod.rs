//! Rewrites a shader so that chosen invocations log their values to a buffer, and decodes that log.
//!
//! The buffer is reached by its device address, so descriptor sets and layouts stay as they are. The device needs
//! `bufferDeviceAddress`, and `fragmentStoresAndAtomics` or `vertexPipelineStoresAndAtomics` for those stages.
//! Logging is a side effect, so a fragment shader also runs for fragments that fail the depth and stencil tests,
//! unless it asks for early tests.

mod layout;
mod log;
mod names;
mod reads;
mod schedule;
mod selection;
mod steps;
mod words;
mod writer;

use rspirv::spirv::{Op, StorageClass};

pub use self::layout::LogBuffer;
use self::layout::{EntryRange, entry_capacity};
use self::log::LogSite;
pub use self::log::{Instrumented, Invocation, Log};
pub use self::reads::ImageRead;
use self::reads::PlannedRead;
use self::schedule::Schedule;
pub use self::selection::{Identity, Selection};
pub use self::steps::Step;
use self::writer::{LogWriter, Priority};
use crate::module::Id;
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{EntryPoint, ShaderError, SignatureElement, Stage};

/// How much an invocation logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Its outputs, or that it was discarded.
    Outputs,
    /// Also its inputs, and each step's value until it has logged that many bytes.
    Steps { byte_limit: u64 },
    /// Also its inputs, and where it reads images until it has logged that many bytes.
    Reads { byte_limit: u64 },
}

impl EntryPoint<'_> {
    /// Rewrites a vertex, fragment or compute shader to log. Tessellation evaluation and geometry shaders can log the
    /// vertices that they output.
    pub fn instrument(
        &self,
        selection: &Selection,
        detail: Detail,
        buffer: LogBuffer,
    ) -> Result<Instrumented, ShaderError> {
        let keys = selection.keys(self.stage)?;
        let logs_steps = detail != Detail::Outputs;
        if logs_steps && matches!(self.stage, Stage::Geometry | Stage::TessellationEvaluation) {
            return Err(ShaderError::Instrument(format!(
                "a {} shader can only log its outputs",
                self.stage
            )));
        }
        let reflector = Reflector::new(self);
        let logged = |class| {
            let mut signature = reflector.signature(class)?;
            // Loading a built-in that the shader leaves alone, such as its clip distances, would switch it on.
            signature.retain(|element| element.is_used && words::is_loggable(self.module, &element.data_type));
            Ok::<_, ShaderError>(signature)
        };
        let inputs = if logs_steps {
            logged(StorageClass::Input)?
        } else {
            Vec::new()
        };
        let schedule = if matches!(detail, Detail::Steps { .. }) {
            Schedule::of(self)
        } else {
            Schedule::default()
        };
        let sites = schedule
            .records
            .iter()
            .map(|it| (LogSite::Steps(it.steps.clone()), it.entry_count as usize))
            .collect();
        let result = Instrumented {
            words: Vec::new(),
            inputs,
            outputs: logged(StorageClass::Output)?,
            keys,
            sites,
        };
        let step_entry_limit = match detail {
            Detail::Outputs => u32::MAX,
            Detail::Steps { byte_limit } | Detail::Reads { byte_limit } => entry_capacity(byte_limit),
        };
        let mut editor = Editor::new(self);
        let writer = LogWriter::new(&mut editor, buffer, step_entry_limit, schedule.arrays.len());
        let logs_reads = matches!(detail, Detail::Reads { .. });
        let mut instrumenter = Instrumenter {
            editor,
            writer,
            schedule: &schedule,
            result,
            logs_reads,
        };
        let mut next_record = 0;
        for function in self.functions() {
            instrumenter.instrument_function(function, &mut next_record);
        }
        Ok(instrumenter.finish(logs_steps))
    }
}

struct Instrumenter<'a> {
    editor: Editor<'a>,
    writer: LogWriter,
    /// Its records are the first sites.
    schedule: &'a Schedule,
    result: Instrumented,
    logs_reads: bool,
}

impl Instrumenter<'_> {
    fn instrument_function(&mut self, function: Id, next_record: &mut usize) {
        let module = self.editor.module;
        let schedule = self.schedule;
        for (position, instruction) in module.function_range(function).zip(module.function_body(function)) {
            if let Some(region) = schedule.regions.get(&position) {
                self.writer
                    .emit_flush(&mut self.editor, region.places.clone(), Priority::Step);
                region.records.iter().for_each(|index| self.emit_blank(*index));
            }
            if schedule
                .records
                .get(*next_record)
                .is_some_and(|record| record.position == position)
            {
                self.emit_steps(*next_record);
                *next_record += 1;
            }
            if instruction.is_discard() {
                self.emit_ending(LogSite::Discard);
                self.writer.emit_stop(&mut self.editor);
            } else if matches!(instruction.op, Op::EmitVertex | Op::EmitStreamVertex) {
                self.emit_ending(LogSite::End);
            } else if let Some(read) = self.logs_reads.then(|| PlannedRead::of(module, instruction)).flatten() {
                let mut words = Vec::new();
                read.logged
                    .iter()
                    .for_each(|(value, data_type)| self.editor.emit_words(*value, data_type, &mut words));
                let place = self.emit_record(LogSite::Read(read), &words);
                self.writer.emit_flush(&mut self.editor, vec![place], Priority::Step);
            }
            self.editor.insert_before(position);
        }
    }

    fn finish(mut self, logs_steps: bool) -> Instrumented {
        let main = self.editor.begin_function();
        let conditions: Vec<Id> = self
            .result
            .keys
            .iter()
            .flat_map(|key| key.emit_tests(&mut self.editor))
            .collect();
        self.writer.emit_start(&mut self.editor, &conditions, logs_steps);
        if logs_steps {
            let mut words = Vec::new();
            emit_signature(&mut self.editor, &self.result.inputs, StorageClass::Input, &mut words);
            let place = self.emit_record(LogSite::Start, &words);
            self.writer
                .emit_flush(&mut self.editor, vec![place], Priority::Essential);
            (0..self.schedule.records.len()).for_each(|index| self.emit_blank(index));
        }
        self.editor.call(self.editor.entry.function, &[]);
        if self.editor.entry.stage != Stage::Geometry {
            self.emit_ending(LogSite::End);
        }
        self.editor.end_function();
        self.writer.finish(&mut self.editor);
        Instrumented {
            words: self.editor.finish(main),
            ..self.result
        }
    }

    fn emit_steps(&mut self, index: usize) {
        let record = &self.schedule.records[index];
        let mut words = Vec::new();
        for (value, data_type) in record.steps.iter().flat_map(|step| &step.logged) {
            self.editor.emit_words(*value, data_type, &mut words);
        }
        let sequence = self.writer.emit_next_sequence_number(&mut self.editor);
        let place = self.writer.emit_record(
            &mut self.editor,
            record.place.as_ref(),
            index as u32 + 1,
            sequence,
            &words,
        );
        if record.place.is_none() {
            self.writer.emit_flush(&mut self.editor, vec![place], Priority::Step);
        }
    }

    /// Marks the place of a record as empty.
    fn emit_blank(&mut self, index: usize) {
        if let Some(place) = &self.schedule.records[index].place {
            let unordered = self.editor.uint(0);
            self.writer
                .emit_record(&mut self.editor, Some(place), index as u32 + 1, unordered, &[]);
        }
    }

    fn emit_ending(&mut self, site: LogSite) {
        let mut words = vec![self.writer.emit_is_truncated(&mut self.editor)];
        self.result
            .keys
            .iter()
            .for_each(|key| key.emit_words(&mut self.editor, &mut words));
        if matches!(site, LogSite::End) {
            emit_signature(&mut self.editor, &self.result.outputs, StorageClass::Output, &mut words);
        }
        let place = self.emit_record(site, &words);
        let waiting = self
            .schedule
            .arrays
            .iter()
            .enumerate()
            .map(|(array, length)| EntryRange {
                array,
                entries: 0..*length,
            });
        self.writer
            .emit_flush(&mut self.editor, waiting.chain([place]).collect(), Priority::Essential);
    }

    /// Adds a site whose record does not wait.
    fn emit_record(&mut self, site: LogSite, words: &[Id]) -> EntryRange {
        let number = self.result.sites.len() as u32 + 1;
        let unordered = self.editor.uint(0);
        let place = self
            .writer
            .emit_record(&mut self.editor, None, number, unordered, words);
        self.result.sites.push((site, place.entries.len()));
        place
    }
}

fn emit_signature(editor: &mut Editor<'_>, signature: &[SignatureElement], class: StorageClass, words: &mut Vec<Id>) {
    for element in signature {
        let (mut pointer, member) = element.source;
        let mut type_id = editor.module.pointee_of(pointer);
        if let Some(member) = member {
            type_id = editor
                .module
                .definition(type_id)
                .map_or(0, |block| block.operand(member as usize));
            let index = editor.uint(member);
            pointer = editor.access(class, type_id, pointer, &[index]);
        }
        let value = editor.emit(Op::Load, type_id, &[pointer]);
        editor.emit_words(value, &element.data_type, words);
    }
}
