//! Rewrites a shader so that chosen invocations log their values to a buffer, and decodes that log.
//!
//! The buffer is reached by its device address, so descriptor sets and layouts stay as they are. The device needs
//! `bufferDeviceAddress`, and `fragmentStoresAndAtomics` or `vertexPipelineStoresAndAtomics` for those stages.
//! Logging is a side effect, so a fragment shader also runs for fragments that fail the depth and stencil tests,
//! unless it asks for early tests.

mod counter;
mod fingerprint;
mod layout;
mod log;
mod names;
mod origin;
mod reads;
mod schedule;
mod selection;
mod stand_in;
mod steps;
mod use_table;
mod use_writer;
mod uses;
mod vertex_log;
mod vertex_outputs;
mod vertex_tags;
mod words;
mod writer;

use rspirv::spirv::StorageClass;

pub use self::counter::{Counted, FragmentCounter};
pub use self::layout::LogBuffer;
use self::layout::{EntryRange, entry_capacity};
use self::log::LogSite;
pub use self::log::{Instrumented, Invocation, Log};
use self::reads::PlannedRead;
pub use self::reads::{DescriptorSlot, ImageRead};
use self::schedule::Schedule;
pub use self::selection::{FragmentKey, Identity, Selection};
pub use self::stand_in::StandIn;
pub use self::steps::Step;
pub use self::use_table::{UseEntry, UseTable};
pub use self::use_writer::TagSource;
pub use self::uses::{UseLog, UseSite};
pub use self::vertex_log::{GeometryRun, VertexChoice, VertexKey, VertexLayout, VertexLog};
pub use self::vertex_outputs::VertexOutput;
use self::writer::{LogWriter, Priority};
use crate::module::Id;
use crate::rewrite::Editor;
use crate::{EntryPoint, ShaderError, Stage};

/// How much an invocation logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only which one it is. None of the shader's code runs, and its tests come after it.
    Identity,
    /// Its outputs, or that it was discarded.
    Outputs,
    /// Also its inputs, and each step's value until it has logged that many bytes.
    Steps { byte_limit: u64 },
    /// Also its inputs, and where it reads images until it has logged that many bytes.
    Reads { byte_limit: u64 },
}

impl EntryPoint<'_> {
    /// Rewrites a vertex, fragment or compute shader to log.
    pub fn instrument(
        &self,
        selection: &Selection,
        detail: Detail,
        buffer: LogBuffer,
    ) -> Result<Instrumented, ShaderError> {
        let keys = selection.keys(self.stage)?;
        let logs_steps = !matches!(detail, Detail::Identity | Detail::Outputs);
        let runs_code = detail != Detail::Identity;
        let logged = |class, is_logged: bool| match is_logged {
            true => self.logged_signature(class),
            false => Ok(Vec::new()),
        };
        let inputs = logged(StorageClass::Input, logs_steps)?;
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
            outputs: logged(StorageClass::Output, runs_code)?,
            keys,
            sites,
        };
        let step_entry_limit = match detail {
            Detail::Identity | Detail::Outputs => u32::MAX,
            Detail::Steps { byte_limit } | Detail::Reads { byte_limit } => entry_capacity(byte_limit),
        };
        let mut editor = Editor::new(self);
        let writer = LogWriter::new(&mut editor, buffer, step_entry_limit, schedule.arrays.len());
        let mut instrumenter = Instrumenter {
            editor,
            writer,
            schedule: &schedule,
            result,
            detail,
        };
        let mut next_record = 0;
        for function in self.functions().into_iter().filter(|_| runs_code) {
            instrumenter.instrument_function(function, &mut next_record);
        }
        instrumenter.finish(logs_steps, selection.is_ordered && self.stage == Stage::Fragment)
    }
}

struct Instrumenter<'a> {
    editor: Editor<'a>,
    writer: LogWriter,
    /// Its records are the first sites.
    schedule: &'a Schedule,
    result: Instrumented,
    detail: Detail,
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
            }
            self.editor.insert_before(position);
            // This code goes before the next instruction.
            if matches!(self.detail, Detail::Reads { .. })
                && let Some((read, words)) = PlannedRead::emit(&mut self.editor, instruction)
            {
                let place = self.emit_record(LogSite::Read(read), &words);
                self.writer.emit_flush(&mut self.editor, vec![place], Priority::Step);
            }
        }
    }

    fn finish(mut self, logs_steps: bool, is_ordered: bool) -> Result<Instrumented, ShaderError> {
        if self.detail == Detail::Identity {
            self.editor.forget_code();
        }
        let main = self.editor.begin_function();
        let mut conditions = Vec::new();
        for key in &self.result.keys {
            key.emit_start(&mut self.editor)?;
            conditions.extend(key.emit_tests(&mut self.editor));
        }
        let is_selected = self.writer.emit_start(&mut self.editor, &conditions);
        let take_number = |editor: &mut Editor<'_>| self.writer.emit_number(editor, is_selected);
        if is_ordered {
            self.editor.in_primitive_order(take_number);
        } else if logs_steps {
            take_number(&mut self.editor);
        }
        if logs_steps {
            let mut words = Vec::new();
            self.editor
                .emit_signature(&self.result.inputs, StorageClass::Input, &mut words);
            let place = self.emit_record(LogSite::Start, &words);
            self.writer
                .emit_flush(&mut self.editor, vec![place], Priority::Essential);
            (0..self.schedule.records.len()).for_each(|index| self.emit_blank(index));
        }
        if self.detail != Detail::Identity {
            self.editor.call(self.editor.entry.function, &[]);
        }
        self.emit_ending(LogSite::End);
        self.editor.end_function();
        self.writer.finish(&mut self.editor);
        Ok(Instrumented {
            words: self.editor.finish(main),
            ..self.result
        })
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
            self.editor
                .emit_signature(&self.result.outputs, StorageClass::Output, &mut words);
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
