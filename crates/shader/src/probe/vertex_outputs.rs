//! Takes a shader's outputs apart into the columns of a table of vertices.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::words::is_loggable;
use crate::module::{Id, Module};
use crate::reflect::Reflector;
use crate::rewrite::Editor;
use crate::{DataType, EntryPoint, Numeric, ShaderError, Shape, Value};

/// More vectors than any device lets a shader output.
const MAX_VECTORS: usize = 1024;

/// An output, or a member of one, that is a scalar, a vector or a matrix, or an array of them.
#[derive(Clone, Debug)]
pub struct VertexOutput {
    /// With the path to it, as in `lights[1].color`.
    pub name: String,
    pub type_name: String,
    pub location: Option<u32>,
    pub built_in: Option<String>,
    /// The type of each element.
    pub numeric: Numeric,
    pub stream: u32,
    /// In a mesh shader.
    pub(super) is_per_primitive: bool,
    pub(super) variable: Id,
    element_type: Id,
    /// The indices that lead to each element from the variable or, in a mesh shader, from one vertex of it.
    pub(super) elements: Vec<Vec<u32>>,
}

impl VertexOutput {
    /// The scalars in all its elements.
    pub fn scalar_count(&self) -> usize {
        self.elements.len() * (self.numeric.rows * self.numeric.columns) as usize
    }

    /// The value that has these scalars, in which a matrix goes column by column. Arrays of arrays become one.
    pub fn value_of(&self, scalars: &[Value]) -> Value {
        let Numeric { rows, columns, .. } = self.numeric;
        let element = |own: &[Value]| {
            Value::from_components(&self.numeric, |row, column| {
                own.get((column * rows + row) as usize).cloned()
            })
        };
        let mut elements = Vec::from_iter(scalars.chunks((rows * columns) as usize).filter_map(element));
        match self.type_name.contains('[') || elements.len() != 1 {
            true => Value::List(elements),
            false => elements.remove(0),
        }
    }

    /// Whether it holds the vertices of each of a mesh shader's primitives.
    pub fn is_indices(&self) -> bool {
        let name = self.built_in.as_deref().unwrap_or_default();
        name.starts_with("Primitive") && name.ends_with("IndicesEXT")
    }

    pub(super) fn word_count(&self) -> usize {
        self.scalar_count() * self.numeric.bits.div_ceil(32) as usize
    }

    /// A matrix of narrow numbers is not, in a module that may only store those.
    pub(super) fn is_loggable(&self, module: &Module) -> bool {
        is_loggable(module, &self.numeric.into())
    }

    pub(super) fn emit_words(&self, editor: &mut Editor<'_>, words: &mut Vec<Id>) {
        for path in &self.elements {
            let indices = Vec::from_iter(path.iter().map(|index| editor.uint(*index)));
            let pointer = match indices.is_empty() {
                true => self.variable,
                false => editor.access(StorageClass::Output, self.element_type, self.variable, &indices),
            };
            let value = editor.emit(Op::Load, self.element_type, &[pointer]);
            editor.emit_words(value, &self.numeric.into(), words);
        }
    }

    /// Takes its scalars off the front of some words. A matrix goes column by column, as it takes its locations.
    pub(super) fn take_scalars<'a>(&'a self, words: &mut &'a [u32]) -> impl Iterator<Item = Value> + use<'a> {
        let Numeric { scalar, bits, .. } = self.numeric;
        let own = words.split_off(..self.word_count()).unwrap_or_default();
        own.chunks(bits.div_ceil(32) as usize).map(move |words| {
            let joined = words
                .iter()
                .rev()
                .fold(0, |joined, &word| joined << 32 | u64::from(word));
            Value::from_bits(scalar, bits.max(32), joined)
        })
    }
}

/// A part of an output variable.
#[derive(Clone)]
struct Part<'a> {
    name: String,
    location: Option<u32>,
    path: Vec<u32>,
    type_id: Id,
    data_type: &'a DataType,
}

impl<'a> Part<'a> {
    /// Its members or its elements.
    fn children(&self, module: &Module) -> Vec<Self> {
        let named: Vec<_> = match &self.data_type.shape {
            Shape::Struct { members } => members
                .iter()
                .map(|it| (format!(".{}", it.name), &it.data_type))
                .collect(),
            Shape::Array { element, length, .. } => {
                let indices = 0..length.unwrap_or(0).min(MAX_VECTORS as u64 + 1);
                indices.map(|index| (format!("[{index}]"), &**element)).collect()
            }
            Shape::Numeric(_) | Shape::Opaque => Vec::new(),
        };
        let mut next_location = self.location;
        let child = |(index, (suffix, data_type)): (u32, (String, &'a DataType))| {
            let location = next_location;
            next_location = location.map(|it| it.saturating_add(data_type.location_count() as u32));
            Self {
                name: format!("{}{suffix}", self.name),
                location,
                path: [&self.path[..], &[index]].concat(),
                type_id: child_type(module, self.type_id, index),
                data_type,
            }
        };
        (0..).zip(named).map(child).collect()
    }

    /// The parts for which `is_leaf` holds, in order. Each part that is looked at takes one from the budget.
    fn leaves(self, module: &Module, is_leaf: fn(&DataType) -> bool, budget: &mut usize) -> Option<Vec<Self>> {
        let (mut unvisited, mut leaves) = (vec![self], Vec::new());
        while let Some(part) = unvisited.pop() {
            *budget = budget.checked_sub(1)?;
            match is_leaf(part.data_type) {
                true => leaves.push(part),
                false => unvisited.extend(part.children(module).into_iter().rev()),
            }
        }
        Some(leaves)
    }
}

fn child_type(module: &Module, type_id: Id, index: u32) -> Id {
    let member = || module.definition(type_id).map_or(0, |it| it.operand(index as usize));
    module.array_element(type_id).unwrap_or_else(member)
}

impl EntryPoint<'_> {
    /// Those that the code uses: the position first, then the other built-ins, and the rest by location.
    pub(super) fn vertex_outputs(&self) -> Result<Vec<VertexOutput>, ShaderError> {
        let module = self.module;
        let too_many = || ShaderError::Instrument(format!("it has more than {MAX_VECTORS} outputs"));
        let mut budget = 4 * MAX_VECTORS;
        let mut outputs = Vec::new();
        // Loading a built-in that the shader leaves alone, such as its clip distances, would switch it on.
        for element in Reflector::new(self)
            .signature(StorageClass::Output)?
            .iter()
            .filter(|it| it.is_used)
        {
            let (variable, member) = element.source;
            let declared_type = module.pointee_of(variable);
            let vertex_type = module.array_element(declared_type).filter(|_| element.is_per_vertex);
            let declared_type = vertex_type.unwrap_or(declared_type);
            let is_per_primitive = [(declared_type, member), (variable, None)]
                .into_iter()
                .any(|target| module.has_decoration(target, Decoration::PerPrimitiveEXT))
                || (element.built_in.as_deref()).is_some_and(|name| name.starts_with("Primitive"));
            let stream_of = |target| module.decoration(target, Decoration::Stream);
            let stream = stream_of((declared_type, member)).or(stream_of((variable, None)));
            let whole = Part {
                name: element.name.clone(),
                location: element.location,
                path: Vec::from_iter(member),
                type_id: member.map_or(declared_type, |index| child_type(module, declared_type, index)),
                data_type: &element.data_type,
            };
            let columns = whole.leaves(module, |it| it.innermost_numeric().is_some(), &mut budget);
            for column in columns.ok_or_else(too_many)? {
                let elements = column.clone().leaves(module, |it| it.numeric().is_some(), &mut budget);
                let elements = elements.ok_or_else(too_many)?;
                if let Some((first, numeric)) = elements.first().zip(column.data_type.innermost_numeric()) {
                    outputs.push(VertexOutput {
                        name: column.name,
                        type_name: column.data_type.name.clone(),
                        location: column.location,
                        built_in: element.built_in.clone(),
                        numeric: *numeric,
                        stream: stream.unwrap_or(0),
                        is_per_primitive,
                        variable,
                        element_type: first.type_id,
                        elements: elements.into_iter().map(|it| it.path).collect(),
                    });
                }
            }
        }
        outputs.sort_by_key(|output| output.built_in.as_deref() != Some("Position"));
        Ok(outputs)
    }
}
