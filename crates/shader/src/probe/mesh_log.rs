//! Rewrites a mesh shader to log what it outputs, and decodes that log.
//!
//! A mesh shader may not read its outputs, so each store to one is logged: its workgroup, its place among the words of
//! its variable, and its value.

use std::collections::{BTreeMap, HashMap};

use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::layout::{ENTRY_WORDS, HEADER_WORDS};
use super::words::word_count;
use super::writer::{LogWriter, Priority};
use super::{LogBuffer, Selection, VertexOutput};
use crate::data_type::TypeReader;
use crate::module::{Id, Module};
use crate::rewrite::Editor;
use crate::{DataType, EntryPoint, ScalarKind, ShaderError, Shape, Value};

/// The task's workgroup and then the mesh's, each as z and y in one word and then x, so that they sort in their order.
const KEY_WORDS: usize = 4;
/// More than any device lets a workgroup output.
const MAX_VARIABLE_WORDS: u64 = 1 << 16;
const MAX_ELEMENTS: u32 = 1 << 12;
/// The most access chains that are followed back to a variable.
const MAX_CHAINS: usize = 16;

/// What is needed to read the log of a mesh shader.
#[derive(Clone, Debug)]
pub struct MeshLayout {
    /// A vertex has the scalars of each in turn, the position first.
    pub vertex_outputs: Vec<VertexOutput>,
    /// The same for a primitive. Its indices come first.
    pub primitive_outputs: Vec<VertexOutput>,
    /// The names of those that cannot be logged.
    pub left_out: Vec<String>,
    /// The variable that each site stores to, or `None` where it sets the counts, and its words.
    sites: Vec<(Option<Id>, usize)>,
    /// The type of each variable.
    types: HashMap<Id, DataType>,
}

/// What one workgroup of a mesh shader has output. What it has not written is NaN.
#[derive(Clone, Debug, Default)]
pub struct Meshlet {
    /// Zeros without a task shader.
    pub task_workgroup: [u32; 3],
    pub workgroup: [u32; 3],
    pub vertices: Vec<Vec<Value>>,
    pub primitives: Vec<Vec<Value>>,
}

/// As they are logged.
fn words_of(data_type: &DataType) -> u64 {
    match &data_type.shape {
        Shape::Numeric(numeric) => u64::from(numeric.rows * numeric.columns * numeric.bits.div_ceil(32)),
        Shape::Array { element, length, .. } => words_of(element).saturating_mul(length.unwrap_or(0)),
        Shape::Struct { members } => (members.iter().map(|it| words_of(&it.data_type))).fold(0, u64::saturating_add),
        Shape::Opaque => 0,
    }
}

/// The first word of a part of a value: a constant, and the words that each of the indices adds. `constant` gives
/// the value of an index that picks a member.
fn place_of(whole: &DataType, path: &[u32], constant: impl Fn(u32) -> Option<u64>) -> Option<(u32, Vec<(u32, u32)>)> {
    let (mut part, mut first, mut steps) = (whole, 0, Vec::new());
    let mut path = path.iter().copied();
    while let Some(index) = path.next() {
        match &part.shape {
            Shape::Struct { members } => {
                let (before, rest) = members.split_at_checked(constant(index)? as usize)?;
                first += before.iter().map(|it| words_of(&it.data_type)).sum::<u64>();
                part = &rest.first()?.data_type;
            }
            Shape::Array { element, .. } => {
                steps.push((index, words_of(element) as u32));
                part = element;
            }
            Shape::Numeric(numeric) => {
                let width = numeric.bits.div_ceil(32);
                steps.push((index, numeric.rows * width));
                steps.extend(path.next().map(|row| (row, width)));
            }
            Shape::Opaque => return None,
        }
    }
    Some((first as u32, steps))
}

/// The output that a pointer leads into, and the ids of the indices.
fn output_path(module: &Module, mut pointer: Id) -> Option<(Id, Vec<Id>)> {
    let mut indices = Vec::new();
    for _ in 0..MAX_CHAINS {
        let chain = module.definition(pointer);
        let Some(chain) = chain.filter(|it| it.is_access_chain() || it.op == Op::CopyObject) else {
            break;
        };
        indices.splice(..0, chain.operands_from(1).iter().copied());
        pointer = chain.operand(0);
    }
    (module.class_of(pointer) == Some(StorageClass::Output)).then_some((pointer, indices))
}

impl EntryPoint<'_> {
    /// Rewrites a mesh shader, so that its selected workgroups log.
    pub fn with_mesh_log(
        &self,
        selection: &Selection,
        buffer: LogBuffer,
    ) -> Result<(Vec<u32>, MeshLayout), ShaderError> {
        self.refuse_older_mesh_shaders()?;
        let mut layout = self.mesh_layout()?;
        let mut editor = Editor::new(self);
        let mut writer = LogWriter::new(&mut editor, buffer, u32::MAX, 0);
        let receiver = editor.task_tag_receiver(selection);
        for position in self
            .functions()
            .into_iter()
            .flat_map(|it| self.module.function_range(it))
        {
            let instruction = &self.module.instructions[position];
            let logged = match instruction.op {
                Op::SetMeshOutputsEXT => Some((None, vec![instruction.operand(0), instruction.operand(1)])),
                Op::Store | Op::CopyMemory => layout.emit_store(&mut editor, position),
                _ => None,
            };
            let Some((variable, values)) = logged else { continue };
            let words = [emit_key(&mut editor, receiver), values].concat();
            layout.sites.push((variable, words.len()));
            let unordered = editor.uint(0);
            let place = writer.emit_record(&mut editor, None, layout.sites.len() as u32, unordered, &words);
            writer.emit_flush(&mut editor, vec![place], Priority::Essential);
            editor.insert_before(position);
        }
        let main = editor.begin_function();
        let keys = selection.keys(self.stage)?;
        let mut conditions = Vec::from_iter(keys.iter().flat_map(|key| key.emit_tests(&mut editor)));
        conditions.extend(
            receiver
                .into_iter()
                .flat_map(|it| editor.emit_task_tests(it, selection)),
        );
        writer.emit_start(&mut editor, &conditions);
        editor.call(self.function, &[]);
        editor.end_function();
        writer.finish(&mut editor);
        let words = editor.finish(main);
        match receiver {
            Some(receiver) => Ok((self.receiving_task_tag(&words, receiver)?, layout)),
            None => Ok((words, layout)),
        }
    }

    fn mesh_layout(&self) -> Result<MeshLayout, ShaderError> {
        let module = self.module;
        let outputs = self.vertex_outputs()?.into_iter();
        let (outputs, left_out): (Vec<_>, Vec<_>) = outputs.partition(|it| it.is_loggable(module));
        let mut types = HashMap::new();
        for output in &outputs {
            let data_type = TypeReader::new(module).read(module.pointee_of(output.variable))?;
            if words_of(&data_type) > MAX_VARIABLE_WORDS {
                return Err(ShaderError::Instrument(format!(
                    "its output '{}' is too large",
                    output.name
                )));
            }
            types.insert(output.variable, data_type);
        }
        let (mut primitive_outputs, vertex_outputs): (Vec<_>, Vec<_>) =
            outputs.into_iter().partition(|it| it.is_per_primitive);
        primitive_outputs.sort_by_key(|it| !it.is_indices());
        Ok(MeshLayout {
            vertex_outputs,
            primitive_outputs,
            left_out: left_out.into_iter().map(|it| it.name).collect(),
            sites: Vec::new(),
            types,
        })
    }
}

fn emit_key(editor: &mut Editor<'_>, receiver: Option<Id>) -> Vec<Id> {
    let task = match receiver {
        Some(receiver) => editor.emit_task_tag(receiver).to_vec(),
        None => vec![editor.uint(0); 3],
    };
    let own = editor.emit_built_in(BuiltIn::WorkgroupId, ScalarKind::Uint, 3);
    let half = editor.uint(16);
    let packed = |group: Vec<Id>| {
        let high = editor.emit_uint(Op::ShiftLeftLogical, &[group[2], half]);
        [editor.emit_uint(Op::BitwiseOr, &[high, group[1]]), group[0]]
    };
    [task, own].map(packed).concat()
}

/// The counts that a workgroup has set, and the words of each variable that it has written.
#[derive(Default)]
struct Written {
    counts: Option<[u32; 2]>,
    variables: BTreeMap<Id, Vec<Option<u32>>>,
}

impl MeshLayout {
    /// Emits the place and the words of a store, if it is one to an output.
    fn emit_store(&self, editor: &mut Editor<'_>, position: usize) -> Option<(Option<Id>, Vec<Id>)> {
        let module = editor.module;
        let store = &module.instructions[position];
        let (variable, path) = output_path(module, store.operand(0))?;
        let (first, steps) = place_of(self.types.get(&variable)?, &path, |index| module.constant(index))?;
        let type_of = |type_id| TypeReader::new(module).read(type_id).ok();
        let stored_type = module.pointee_of(store.operand(0));
        let data_type = type_of(stored_type).filter(|it| word_count(module, it, true).is_some())?;
        let index_types = steps
            .iter()
            .map(|(index, _)| type_of(module.type_of(*index)).filter(|it| it.numeric().is_some()));
        let index_types = index_types.collect::<Option<Vec<_>>>()?;
        let mut words = vec![editor.uint(first)];
        for ((index, stride), index_type) in steps.into_iter().zip(index_types) {
            let mut index_words = Vec::new();
            editor.emit_words(index, &index_type, &mut index_words);
            let factors = [index_words[0], editor.uint(stride)];
            let terms = [words[0], editor.emit_uint(Op::IMul, &factors)];
            words[0] = editor.emit_uint(Op::IAdd, &terms);
        }
        let value = match store.op {
            Op::CopyMemory => editor.emit(Op::Load, stored_type, &[store.operand(1)]),
            _ => store.operand(1),
        };
        editor.emit_words(value, &data_type, &mut words);
        Some((Some(variable), words))
    }

    /// The workgroups that have set their counts, in the order in which they are drawn.
    pub fn decode(&self, buffer: &[u8]) -> Vec<Meshlet> {
        let words = Vec::from_iter(buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let mut groups = BTreeMap::<[u32; KEY_WORDS], Written>::new();
        let mut rest = words.get(ENTRY_WORDS..).unwrap_or_default();
        while let Some(&(variable, length)) = rest
            .first()
            .and_then(|site| self.sites.get((*site as usize).checked_sub(1)?))
            && let Some(record) = rest.split_off(..(HEADER_WORDS + length).next_multiple_of(ENTRY_WORDS))
            && let Some((key, [first, values @ ..])) = record[HEADER_WORDS..][..length].split_first_chunk()
        {
            let written = groups.entry(*key).or_default();
            let Some(variable) = variable else {
                written.counts = values.first().map(|primitives| [*first, *primitives]);
                continue;
            };
            let own = written.variables.entry(variable).or_default();
            let end = (*first as usize).saturating_add(values.len());
            if end as u64 <= words_of(&self.types[&variable]) {
                own.resize(own.len().max(end), None);
                own.splice(*first as usize..end, values.iter().copied().map(Some));
            }
        }
        let columns = [&self.vertex_outputs, &self.primitive_outputs].map(|outputs| self.columns(outputs));
        let meshlet = |([task_high, task_x, high, x], written): ([u32; KEY_WORDS], Written)| {
            let [vertices, primitives] = written.counts?;
            Some(Meshlet {
                task_workgroup: [task_x, task_high & 0xffff, task_high >> 16],
                workgroup: [x, high & 0xffff, high >> 16],
                vertices: written.rows(&columns[0], vertices),
                primitives: written.rows(&columns[1], primitives),
            })
        };
        groups.into_iter().filter_map(meshlet).collect()
    }

    /// One for each scalar.
    fn columns<'a>(&self, outputs: &'a [VertexOutput]) -> Vec<Column<'a>> {
        let mut columns = Vec::new();
        for output in outputs {
            let Shape::Array { element: row, .. } = &self.types[&output.variable].shape else {
                continue;
            };
            let width = output.numeric.bits.div_ceil(32);
            for path in &output.elements {
                let (first, steps) = place_of(row, path, |index| Some(index.into())).unwrap_or_default();
                let first = first + steps.iter().map(|(index, stride)| index * stride).sum::<u32>();
                columns.extend((0..output.numeric.rows * output.numeric.columns).map(|scalar| Column {
                    output,
                    first: (first + scalar * width) as usize,
                    stride: words_of(row) as usize,
                }));
            }
        }
        columns
    }
}

/// Where one scalar of each row lies among the words of its variable.
struct Column<'a> {
    output: &'a VertexOutput,
    first: usize,
    stride: usize,
}

impl Written {
    fn rows(&self, columns: &[Column], count: u32) -> Vec<Vec<Value>> {
        let scalar = |column: &Column, row: usize| {
            let numeric = column.output.numeric;
            let words = self.variables.get(&column.output.variable)?;
            let mut own = words.get(column.first + row * column.stride..)?.iter().copied();
            let low = own.next()??;
            let high = if numeric.bits > 32 { own.next()?? } else { 0 };
            let bits = u64::from(high) << 32 | u64::from(low);
            Some(Value::from_bits(numeric.scalar, numeric.bits.max(32), bits))
        };
        let row = |row| {
            Vec::from_iter(
                columns
                    .iter()
                    .map(|it| scalar(it, row).unwrap_or(Value::Float(f64::NAN))),
            )
        };
        (0..count.min(MAX_ELEMENTS) as usize).map(row).collect()
    }
}
