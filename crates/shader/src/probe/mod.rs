//! Rewrites a shader so that chosen invocations log their values to a buffer, and decodes that log.
//!
//! The buffer is reached by its device address, so descriptor sets and layouts stay as they are. The device needs
//! `bufferDeviceAddress`, and `fragmentStoresAndAtomics` or `vertexPipelineStoresAndAtomics` for those stages.
//! Logging is a side effect, so a fragment shader also runs for fragments that fail the depth and stencil tests,
//! unless it asks for early tests.

mod calls;
mod counter;
mod descriptor_origins;
mod fingerprint;
mod interface;
mod layout;
mod log;
mod mesh_log;
mod names;
mod origin;
mod prints;
mod rays;
mod reads;
mod schedule;
mod selection;
mod stand_in;
mod steps;
mod task_tags;
mod use_entries;
mod use_table;
mod use_writer;
mod uses;
mod vertex_log;
mod vertex_outputs;
mod vertex_tags;
mod words;
mod writer;

use rspirv::spirv::Op;

use self::calls::PlannedCall;
pub use self::calls::{CallArgument, Ending, ShaderCall};
pub use self::counter::{Counted, FragmentCounter};
use self::descriptor_origins::DescriptorOrigins;
use self::layout::{EntryRange, RAY_COUNTER, entry_capacity, site_number};
pub use self::layout::{LogBuffer, MAX_LOGGING_SHADERS};
use self::log::LogSite;
pub use self::log::{Instrumented, Invocation, Log};
pub use self::mesh_log::{MeshLayout, Meshlet};
pub use self::prints::{Print, PrintLayout};
pub use self::rays::*;
use self::reads::PlannedRead;
pub use self::reads::{DescriptorSlot, ImageRead};
use self::schedule::Schedule;
pub use self::selection::{FragmentKey, Identity, Selection, VertexTags};
pub use self::stand_in::StandIn;
pub use self::steps::Step;
pub use self::use_entries::TagSource;
pub use self::use_table::{UseEntry, UseTable};
pub use self::uses::{UseLog, UseSite};
pub use self::vertex_log::{GeometryRun, VertexChoice, VertexKey, VertexLayout, VertexLog};
pub use self::vertex_outputs::VertexOutput;
pub use self::vertex_tags::tag_of_vertex;
use self::writer::{LogWriter, Priority};
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;
use crate::{EntryPoint, ShaderError, Stage};

/// How much an invocation logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only which one it is. None of the shader's code runs, and its tests come after it.
    Identity,
    /// Its outputs, or that it was discarded.
    Outputs,
    /// Also its inputs, and the rays that it casts and the shaders that it calls.
    Calls { byte_limit: u64 },
    /// Also those, and each step's value until it has logged that many bytes.
    Steps { byte_limit: u64 },
    /// Also its inputs, and where it reads images until it has logged that many bytes.
    Reads { byte_limit: u64 },
}

impl EntryPoint<'_> {
    /// Rewrites a shader of any stage to log. The shaders that a ray runs have one limit between them.
    pub fn instrument(
        &self,
        selection: &Selection,
        detail: Detail,
        buffer: LogBuffer,
    ) -> Result<Instrumented, ShaderError> {
        self.refuse_older_mesh_shaders()?;
        let keys = selection.keys(self.stage)?;
        let logs_steps = !matches!(detail, Detail::Identity | Detail::Outputs);
        let runs_code = detail != Detail::Identity;
        let interface = runs_code.then(|| self.logged_interface(selection.patch_size));
        let interface = interface.transpose()?.unwrap_or_default();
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
            inputs: if logs_steps { interface.inputs } else { Vec::new() },
            outputs: interface.outputs,
            left_out: interface.left_out,
            stage: self.stage,
            shader_number: selection.shader_number,
            keys,
            sites,
        };
        let step_entry_limit = match detail {
            Detail::Identity | Detail::Outputs => u32::MAX,
            Detail::Calls { byte_limit } | Detail::Steps { byte_limit } | Detail::Reads { byte_limit } => {
                entry_capacity(byte_limit)
            }
        };
        let mut editor = Editor::new(self);
        let writer = LogWriter::new(&mut editor, buffer, step_entry_limit, schedule.arrays.len());
        let casts_first_rays = self.stage == Stage::RayGeneration;
        let mut instrumenter = Instrumenter {
            count_ray: casts_first_rays.then(|| writer.define_counting(&mut editor, RAY_COUNTER)),
            editor,
            writer,
            origins: DescriptorOrigins::of_images(self.module),
            schedule: &schedule,
            result,
            detail,
        };
        let mut next_record = 0;
        for function in self.functions().into_iter().filter(|_| runs_code) {
            instrumenter.instrument_function(function, &mut next_record);
        }
        instrumenter.finish(logs_steps, selection)
    }
}

struct Instrumenter<'a> {
    editor: Editor<'a>,
    writer: LogWriter,
    origins: DescriptorOrigins,
    /// Its records are the first sites.
    schedule: &'a Schedule,
    result: Instrumented,
    detail: Detail,
    /// The function that a ray generation shader calls before each of its rays.
    count_ray: Option<Id>,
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
            if matches!(self.detail, Detail::Calls { .. } | Detail::Steps { .. }) {
                self.emit_handover(instruction);
            }
            if let Some(ending) = Ending::by(instruction) {
                self.emit_ending(ending);
                self.writer.emit_stop(&mut self.editor);
            }
            if matches!(self.detail, Detail::Reads { .. }) {
                self.origins.emit_passing_images(&mut self.editor, instruction);
            }
            self.editor.insert_before(position);
            // This code goes before the next instruction.
            if instruction.op == Op::ReportIntersectionKHR {
                // What waited has been copied, and lavapipe lets the any-hit shader's arrays overwrite it.
                (0..schedule.records.len()).for_each(|index| self.emit_blank(index));
            }
            if matches!(self.detail, Detail::Reads { .. })
                && let Some((read, words)) = PlannedRead::emit(&mut self.editor, &mut self.origins, instruction)
            {
                let place = self.emit_record(LogSite::Read(read), &words);
                self.writer.emit_flush(&mut self.editor, vec![place], Priority::Step);
            }
        }
    }

    /// Logs what an instruction gives to another shader.
    fn emit_handover(&mut self, instruction: &Instruction) {
        let mut words = Vec::new();
        let site = if let Some((call, arguments)) = PlannedCall::emit(&mut self.editor, instruction) {
            words = arguments;
            LogSite::Call(call)
        } else if matches!(instruction.op, Op::EmitVertex | Op::EmitStreamVertex) {
            self.editor.emit_interface(&self.result.outputs, &mut words);
            let stream = instruction
                .operands
                .first()
                .and_then(|id| self.editor.module.constant(*id));
            LogSite::Emit(stream.unwrap_or(0) as u32)
        } else {
            return;
        };
        let place = self.emit_record(site, &words);
        self.writer
            .emit_flush(&mut self.editor, vec![place], Priority::Essential);
        if let Some(function) = self.count_ray {
            self.editor.call(function, &[]);
        }
        if instruction.op == Op::ReportIntersectionKHR {
            self.emit_ending(Ending::CutOff);
        }
    }

    fn finish(mut self, logs_steps: bool, selection: &Selection) -> Result<Instrumented, ShaderError> {
        let entry = self.editor.entry;
        let is_ordered = selection.is_ordered && entry.stage == Stage::Fragment;
        if self.detail == Detail::Identity {
            self.editor.forget_code();
        }
        let main = self.editor.begin_function();
        let mut conditions = Vec::new();
        for key in &self.result.keys {
            key.emit_start(&mut self.editor)?;
            conditions.extend(key.emit_tests(&mut self.editor));
        }
        conditions.extend(self.editor.emit_tag_tests(selection)?);
        let receiver = self.editor.task_tag_receiver(selection);
        conditions.extend(
            receiver
                .into_iter()
                .flat_map(|it| self.editor.emit_task_tests(it, selection)),
        );
        let mut is_selected = self.writer.emit_start(&mut self.editor, &conditions);
        if entry.stage.traces_rays() && entry.stage != Stage::RayGeneration {
            is_selected = self.writer.emit_start_for_ray(&mut self.editor, selection.ray);
        }
        let take_number = |editor: &mut Editor<'_>| self.writer.emit_number(editor, is_selected);
        if is_ordered {
            self.editor.in_primitive_order(take_number);
        } else if logs_steps {
            take_number(&mut self.editor);
        }
        if logs_steps {
            let mut words = Vec::new();
            self.editor.emit_interface(&self.result.inputs, &mut words);
            let place = self.emit_record(LogSite::Start, &words);
            self.writer
                .emit_flush(&mut self.editor, vec![place], Priority::Essential);
            (0..self.schedule.records.len()).for_each(|index| self.emit_blank(index));
        }
        if self.detail != Detail::Identity {
            self.editor.call(self.editor.entry.function, &[]);
        }
        // A task shader always ends where it launches its meshes.
        if entry.stage != Stage::Task {
            self.emit_ending(Ending::Returned);
        }
        self.editor.end_function();
        self.writer.finish(&mut self.editor);
        let mut words = self.editor.finish(main);
        if let Some(receiver) = receiver {
            words = entry.receiving_task_tag(&words, receiver)?;
        }
        Ok(Instrumented { words, ..self.result })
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
            site_number(self.result.shader_number, index),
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
            self.writer.emit_record(
                &mut self.editor,
                Some(place),
                site_number(self.result.shader_number, index),
                unordered,
                &[],
            );
        }
    }

    fn emit_ending(&mut self, ending: Ending) {
        let mut words = vec![self.writer.emit_is_truncated(&mut self.editor)];
        self.result
            .keys
            .iter()
            .for_each(|key| key.emit_words(&mut self.editor, &mut words));
        if self.result.ends_with_outputs(ending) {
            self.editor.emit_wait_for_outputs();
            self.editor.emit_interface(&self.result.outputs, &mut words);
        }
        let place = self.emit_record(LogSite::End(ending), &words);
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
        let number = site_number(self.result.shader_number, self.result.sites.len());
        let sequence = self.writer.emit_sequence_number(&mut self.editor);
        let place = self.writer.emit_record(&mut self.editor, None, number, sequence, words);
        self.result.sites.push((site, place.entries.len()));
        place
    }
}
