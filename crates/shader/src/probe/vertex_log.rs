//! Rewrites a shader to log the vertices that it outputs for one instance of a draw, and decodes that log.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::spirv::{BuiltIn, Op};

use super::layout::{ENTRY_BYTES, ENTRY_WORDS, HEADER_WORDS};
use super::vertex_tags::tag_of_vertex;
use super::writer::{LogWriter, Priority};
use super::{LogBuffer, Selection, VertexOutput};
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;
use crate::{EntryPoint, ScalarKind, ShaderError, Stage, Value};

/// The sites that write records: a vertex, the start of a geometry shader's run, and the end of one of its strips.
const VERTEX: u32 = 1;
const START: u32 = 2;
const END_OF_STRIP: u32 = 3;

/// Tells a vertex from the others of its instance. The keys of one patch sort together, and patches in their order.
pub type VertexKey = [u32; 4];

/// What [`EntryPoint::with_vertex_log`] logs.
#[derive(Clone, Copy, Debug)]
pub struct VertexChoice {
    /// The instance, the draw and the view.
    pub selection: Selection,
    /// Where the earlier stages, made by [`EntryPoint::with_vertex_tags`], pass that on.
    pub tag_location: u32,
    /// Of a geometry shader.
    pub stream: u32,
}

/// What is needed to read the log of a shader's vertices.
#[derive(Clone, Debug)]
pub struct VertexLayout {
    /// Those of the chosen stream. A vertex has the scalars of each in turn.
    pub outputs: Vec<VertexOutput>,
    /// The names of those that cannot be logged.
    pub left_out: Vec<String>,
    /// For a geometry shader: the vertices that it takes, and the most that it emits.
    geometry: Option<[usize; 2]>,
}

/// The vertices that a shader has logged. A GPU may shade one several times, and each is here once.
#[derive(Clone, Debug, Default)]
pub struct VertexLog {
    /// Of a vertex or tessellation evaluation shader.
    pub vertices: BTreeMap<VertexKey, Vec<Value>>,
    /// Of a geometry shader, in the order of its primitives.
    pub runs: Vec<GeometryRun>,
    /// The size of buffer that would have held everything. If it was smaller, vertices are missing.
    pub needed_bytes: u64,
}

impl VertexLog {
    /// The vertex of a vertex shader that has this `gl_VertexIndex`.
    pub fn vertex(&self, index: u32) -> Option<&[Value]> {
        self.vertices.get(&tag_of_vertex(index)).map(Vec::as_slice)
    }
}

/// One invocation of a geometry shader.
#[derive(Clone, Debug, Default)]
pub struct GeometryRun {
    /// As `gl_PrimitiveIDIn` and `gl_InvocationID`.
    pub primitive: u32,
    pub invocation: u32,
    /// The vertices of its input primitive.
    pub corners: Vec<VertexKey>,
    /// The vertices that it emitted, with `None` where it ended a strip.
    pub emitted: Vec<Option<Vec<Value>>>,
}

impl EntryPoint<'_> {
    /// Rewrites a vertex, tessellation evaluation or geometry shader.
    pub fn with_vertex_log(
        &self,
        choice: &VertexChoice,
        buffer: LogBuffer,
    ) -> Result<(Vec<u32>, VertexLayout), ShaderError> {
        let is_geometry = self.stage == Stage::Geometry;
        let own = self
            .vertex_outputs()?
            .into_iter()
            .filter(|it| it.stream == choice.stream);
        let (outputs, left_out): (Vec<_>, Vec<_>) = own.partition(|it| it.is_loggable(self.module));
        let limits = [
            self.input_vertex_count(),
            self.max_output_vertices().unwrap_or(u32::MAX),
        ];
        let layout = VertexLayout {
            outputs,
            left_out: left_out.into_iter().map(|it| it.name).collect(),
            geometry: is_geometry.then_some(limits.map(|it| it as usize)),
        };
        let mut editor = Editor::new(self);
        let mut logger = Logger {
            writer: LogWriter::new(&mut editor, buffer, u32::MAX, 0),
            editor,
            layout: &layout,
        };
        let main = match is_geometry {
            true => logger.log_geometry(choice),
            false => logger.log_single_vertex(choice)?,
        };
        let Logger { mut editor, writer, .. } = logger;
        writer.finish(&mut editor);
        Ok((editor.finish(main), layout))
    }

    /// Those that a geometry shader emits to, in order.
    pub fn streams(&self) -> Vec<u32> {
        let emits = self
            .code()
            .filter(|it| matches!(it.op, Op::EmitVertex | Op::EmitStreamVertex));
        Vec::from_iter(BTreeSet::from_iter(emits.map(|it| self.stream_of(it))))
    }

    /// Of an instruction that emits a vertex or ends a strip.
    fn stream_of(&self, instruction: &Instruction) -> u32 {
        let stream = instruction.operands.first().and_then(|id| self.module.constant(*id));
        stream.unwrap_or(0) as u32
    }
}

struct Logger<'a> {
    editor: Editor<'a>,
    writer: LogWriter,
    layout: &'a VertexLayout,
}

impl Logger<'_> {
    /// Gives the new entry function, as does [`Self::log_geometry`].
    fn log_single_vertex(&mut self, choice: &VertexChoice) -> Result<Id, ShaderError> {
        let main = self.editor.begin_function();
        let key = self.editor.emit_own_tag(&choice.selection, choice.tag_location)?;
        self.emit_start(key, false);
        self.editor.call(self.editor.entry.function, &[]);
        self.emit_vertex(key.to_vec());
        self.editor.end_function();
        Ok(main)
    }

    fn log_geometry(&mut self, choice: &VertexChoice) -> Id {
        let entry = self.editor.entry;
        for function in entry.functions() {
            for (position, instruction) in
                (entry.module.function_range(function)).zip(entry.module.function_body(function))
            {
                let is_chosen = || entry.stream_of(instruction) == choice.stream;
                match instruction.op {
                    Op::EmitVertex | Op::EmitStreamVertex if is_chosen() => self.emit_vertex(Vec::new()),
                    Op::EndPrimitive | Op::EndStreamPrimitive if is_chosen() => self.emit_record(END_OF_STRIP, &[]),
                    _ => continue,
                }
                self.editor.insert_before(position);
            }
        }
        let main = self.editor.begin_function();
        let count = entry.input_vertex_count();
        let tags = self.editor.emit_input_tags(choice.tag_location, count, count);
        self.emit_start(tags[0], true);
        let mut words = Vec::new();
        for built_in in [BuiltIn::PrimitiveId, BuiltIn::InvocationId] {
            words.extend(self.editor.emit_built_in(built_in, ScalarKind::Uint, 1));
        }
        words.extend(tags.as_flattened());
        self.emit_record(START, &words);
        self.editor.call(entry.function, &[]);
        self.editor.end_function();
        main
    }

    fn emit_start(&mut self, [_, mark, ..]: [Id; 4], takes_number: bool) {
        let zero = self.editor.uint(0);
        let is_selected = self.editor.emit_bool(Op::INotEqual, &[mark, zero]);
        self.writer.emit_start(&mut self.editor, &[is_selected]);
        if takes_number {
            self.writer.emit_number(&mut self.editor, is_selected);
        }
    }

    fn emit_vertex(&mut self, mut words: Vec<Id>) {
        for output in &self.layout.outputs {
            output.emit_words(&mut self.editor, &mut words);
        }
        self.emit_record(VERTEX, &words);
    }

    fn emit_record(&mut self, site: u32, words: &[Id]) {
        let sequence = self.writer.emit_next_sequence_number(&mut self.editor);
        let place = self.writer.emit_record(&mut self.editor, None, site, sequence, words);
        self.writer
            .emit_flush(&mut self.editor, vec![place], Priority::Essential);
    }
}

impl VertexLayout {
    /// The size of buffer that holds that many vertices of a vertex shader.
    pub fn bytes_for_vertices(&self, count: u64) -> u64 {
        let entries = (self.record_words(VERTEX).unwrap_or(0) / ENTRY_WORDS) as u64;
        entries
            .saturating_mul(count)
            .saturating_add(1)
            .saturating_mul(ENTRY_BYTES)
    }

    fn record_words(&self, site: u32) -> Option<usize> {
        let values: usize = self.outputs.iter().map(VertexOutput::word_count).sum();
        let key = VertexKey::default().len();
        let own = match (site, self.geometry) {
            (VERTEX, None) => key + values,
            (VERTEX, Some(_)) => values,
            (START, Some([corners, _])) => 2 + key * corners,
            (END_OF_STRIP, Some(_)) => 0,
            _ => return None,
        };
        Some((HEADER_WORDS + own).next_multiple_of(ENTRY_WORDS))
    }

    /// Decodes the contents of the log buffer after the shader has run.
    pub fn decode(&self, buffer: &[u8]) -> VertexLog {
        let words = Vec::from_iter(buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let mut log = VertexLog {
            needed_bytes: LogBuffer::needed_bytes(buffer),
            ..VertexLog::default()
        };
        // By invocation: its start, and its other records by their sequence numbers.
        let mut invocations = BTreeMap::<u32, (&[u32], BTreeMap<u32, Option<&[u32]>>)>::new();
        let mut rest = words.get(ENTRY_WORDS..).unwrap_or_default();
        while let Some(&[site, invocation, sequence]) = rest.first_chunk()
            && let Some(record) = self.record_words(site).and_then(|length| rest.split_off(..length))
        {
            let record = &record[HEADER_WORDS..];
            if self.geometry.is_none() {
                let vertex = record
                    .split_first_chunk()
                    .map(|(key, values)| (*key, self.scalars(values)));
                log.vertices.extend(vertex);
            } else if site == START {
                invocations.entry(invocation).or_default().0 = record;
            } else {
                let records = &mut invocations.entry(invocation).or_default().1;
                records.insert(sequence, (site == VERTEX).then_some(record));
            }
        }
        let in_order = invocations.into_values().filter_map(|(start, records)| {
            let (&[primitive, invocation], corners) = start.split_first_chunk()?;
            let [corner_count, mut room] = self.geometry?;
            let corners: Vec<VertexKey> = corners.as_chunks().0.get(..corner_count)?.to_vec();
            // A GPU drops the vertices that are more than the shader declares.
            let emitted = records.into_values().take_while(|record| {
                let fits = room > 0;
                room = room.saturating_sub(record.iter().len());
                fits
            });
            let emitted = emitted.map(|record| record.map(|words| self.scalars(words))).collect();
            let [patch, ..] = *corners.first()?;
            Some((
                (patch, primitive, corners.clone(), invocation),
                GeometryRun {
                    primitive,
                    invocation,
                    corners,
                    emitted,
                },
            ))
        });
        log.runs = BTreeMap::from_iter(in_order).into_values().collect();
        log
    }

    fn scalars<'a>(&'a self, mut words: &'a [u32]) -> Vec<Value> {
        self.outputs.iter().flat_map(|it| it.take_scalars(&mut words)).collect()
    }
}
