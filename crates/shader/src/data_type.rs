//! The types of a shader's data, with their layout in memory.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use rspirv::spirv::{Decoration, Op};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ShaderError;
use crate::module::{Id, IdOrMember, Module};

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 1_000_000;

/// What a scalar holds, whatever its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScalarKind {
    Bool,
    Int,
    Uint,
    Float,
    /// A pointer to a buffer, by device address.
    Address,
}

/// A scalar, vector or matrix. A vector has one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Numeric {
    pub scalar: ScalarKind,
    pub bits: u32,
    pub rows: u32,
    pub columns: u32,
    /// The bytes between a matrix's columns, or between its rows if it is row-major; 0 for other types.
    pub matrix_stride: u32,
    pub row_major: bool,
}

/// A type, named as GLSL would name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DataType {
    pub name: String,
    /// The bytes from its start to the end of its last value. An array with no fixed length counts as empty.
    pub size: u64,
    #[serde(flatten)]
    pub shape: Shape,
    /// For an address, the name of the type that it points to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointee: Option<String>,
}

/// What a type is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Numeric(Numeric),
    /// Without a length, the array fills the rest of its buffer.
    Array {
        element: Box<DataType>,
        length: Option<u64>,
        stride: u64,
    },
    Struct {
        members: Vec<Member>,
    },
    /// An image, a sampler or another type that has no bytes.
    Opaque,
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    /// `_child0`, `_child1` and so on where the module has no names.
    pub name: String,
    /// From the start of the struct.
    pub offset: u64,
    #[serde(rename = "type")]
    pub data_type: DataType,
}

impl DataType {
    pub(crate) fn new(name: String, size: u64, shape: Shape) -> Self {
        let pointee = None;
        Self {
            name,
            size,
            shape,
            pointee,
        }
    }

    /// The name of the type that it points to, or that the elements of an array do.
    pub fn innermost_pointee(&self) -> Option<&String> {
        match &self.shape {
            Shape::Array { element, .. } => element.innermost_pointee(),
            _ => self.pointee.as_ref(),
        }
    }

    /// The scalar, vector or matrix that it is, or is an array of.
    pub fn innermost_numeric(&self) -> Option<&Numeric> {
        match &self.shape {
            Shape::Numeric(numeric) => Some(numeric),
            Shape::Array { element, .. } => element.innermost_numeric(),
            _ => None,
        }
    }
}

impl Numeric {
    pub(crate) fn scalar(scalar: ScalarKind, bits: u32) -> Self {
        Self {
            scalar,
            bits,
            rows: 1,
            columns: 1,
            matrix_stride: 0,
            row_major: false,
        }
    }

    /// Where a component lies, in bytes.
    pub fn offset_of(&self, row: u32, column: u32) -> u64 {
        let (strided, packed) = if self.rows == 1 || self.row_major {
            (row, column)
        } else {
            (column, row)
        };
        u64::from(strided) * u64::from(self.matrix_stride) + u64::from(packed) * u64::from(self.bits / 8)
    }

    fn name(&self) -> String {
        let (scalar, prefix) = match (self.scalar, self.bits) {
            (ScalarKind::Bool, _) => ("bool".to_owned(), "b".to_owned()),
            (ScalarKind::Address, _) => ("address".to_owned(), "address_".to_owned()),
            (ScalarKind::Int, 32) => ("int".to_owned(), "i".to_owned()),
            (ScalarKind::Uint, 32) => ("uint".to_owned(), "u".to_owned()),
            (ScalarKind::Float, 32) => ("float".to_owned(), String::new()),
            (ScalarKind::Float, 64) => ("double".to_owned(), "d".to_owned()),
            (ScalarKind::Int, bits) => (format!("int{bits}_t"), format!("i{bits}")),
            (ScalarKind::Uint, bits) => (format!("uint{bits}_t"), format!("u{bits}")),
            (ScalarKind::Float, bits) => (format!("float{bits}_t"), format!("f{bits}")),
        };
        match (self.rows, self.columns) {
            (1, 1) => scalar,
            (1, columns) => format!("{prefix}vec{columns}"),
            (rows, columns) if rows == columns => format!("{prefix}mat{columns}"),
            (rows, columns) => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

impl From<Numeric> for DataType {
    fn from(numeric: Numeric) -> Self {
        let last_offset = numeric.offset_of(numeric.rows.saturating_sub(1), numeric.columns.saturating_sub(1));
        Self::new(
            numeric.name(),
            last_offset + u64::from(numeric.bits / 8),
            Shape::Numeric(numeric),
        )
    }
}

impl DataType {
    /// `None` unless it is a scalar, vector or matrix.
    pub fn numeric(&self) -> Option<&Numeric> {
        match &self.shape {
            Shape::Numeric(numeric) => Some(numeric),
            _ => None,
        }
    }

    /// The members of a struct; empty for other types.
    pub fn members(&self) -> &[Member] {
        match &self.shape {
            Shape::Struct { members } => members,
            _ => &[],
        }
    }

    /// How many input or output locations a value of this type takes.
    pub fn location_count(&self) -> u64 {
        match &self.shape {
            Shape::Numeric(numeric) => {
                let (vectors, length) = if numeric.rows == 1 {
                    (1, numeric.columns)
                } else {
                    (numeric.columns, numeric.rows)
                };
                u64::from(vectors) * if numeric.bits == 64 && length > 2 { 2 } else { 1 }
            }
            Shape::Array { element, length, .. } => element.location_count().saturating_mul(length.unwrap_or(1)),
            Shape::Struct { members } => members
                .iter()
                .map(|member| member.data_type.location_count())
                .fold(0, u64::saturating_add),
            Shape::Opaque => 0,
        }
    }
}

/// Expands a module's types into trees, within limits that hold for all of them together.
pub(crate) struct TypeReader<'a> {
    module: &'a Module,
    node_count: Cell<usize>,
    pointee_names: OnceCell<BTreeMap<Id, String>>,
}

impl<'a> TypeReader<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            node_count: Cell::new(0),
            pointee_names: OnceCell::new(),
        }
    }

    pub fn read(&self, type_id: Id) -> Result<DataType, ShaderError> {
        self.read_within(type_id, (0, None), 0)
    }

    /// `owner` is the struct member whose decorations say how matrices are laid out.
    fn read_within(&self, type_id: Id, owner: IdOrMember, depth: usize) -> Result<DataType, ShaderError> {
        self.node_count.set(self.node_count.get() + 1);
        if depth > MAX_DEPTH || self.node_count.get() > MAX_NODES {
            return Err(ShaderError::TypesTooLarge(MAX_DEPTH, MAX_NODES));
        }
        if let Some(numeric) = self.module.numeric_type(type_id, owner) {
            let names = || self.pointee_names.get_or_init(|| self.module.pointee_names());
            let pointee = (numeric.scalar == ScalarKind::Address).then(|| names().get(&type_id).cloned());
            return Ok(DataType {
                pointee: pointee.flatten(),
                ..numeric.into()
            });
        }
        match self.module.definition(type_id) {
            Some(array) if matches!(array.op, Op::TypeArray | Op::TypeRuntimeArray) => {
                let element = self.read_within(array.operand(0), owner, depth + 1)?;
                let stride = self.module.decoration((type_id, None), Decoration::ArrayStride);
                Ok(array_of(element, self.module.constant(array.operand(1)), stride))
            }
            Some(structure) if structure.op == Op::TypeStruct => self.read_struct(type_id, &structure.operands, depth),
            other => {
                let name = other
                    .map_or("unknown", |it| it.name().trim_start_matches("Type"))
                    .to_owned();
                Ok(DataType::new(name, 0, Shape::Opaque))
            }
        }
    }

    fn read_struct(&self, type_id: Id, member_types: &[Id], depth: usize) -> Result<DataType, ShaderError> {
        let mut size = 0;
        let mut members = Vec::new();
        for (index, &member_type) in (0..).zip(member_types) {
            let target = (type_id, Some(index));
            let data_type = self.read_within(member_type, target, depth + 1)?;
            let offset = self
                .module
                .decoration(target, Decoration::Offset)
                .map_or(size, u64::from);
            size = size.max(offset.saturating_add(data_type.size));
            members.push(Member {
                name: self.module.member_name(type_id, index),
                offset,
                data_type,
            });
        }
        let name = self.module.name((type_id, None)).unwrap_or("struct").to_owned();
        Ok(DataType::new(name, size, Shape::Struct { members }))
    }
}

pub(crate) fn array_of(element: DataType, length: Option<u64>, stride: Option<u32>) -> DataType {
    let stride = stride.map_or(element.size, u64::from);
    let last = length.and_then(|length| length.checked_sub(1));
    let size = last.map_or(0, |last| last.saturating_mul(stride).saturating_add(element.size));
    let (base, inner_lengths) = element
        .name
        .split_at(element.name.find('[').unwrap_or(element.name.len()));
    let name = format!(
        "{base}[{}]{inner_lengths}",
        length.map(|length| length.to_string()).unwrap_or_default()
    );
    let element = Box::new(element);
    DataType::new(
        name,
        size,
        Shape::Array {
            element,
            length,
            stride,
        },
    )
}

impl Module {
    /// By pointer type.
    pub(crate) fn pointee_names(&self) -> BTreeMap<Id, String> {
        self.name_pointees(|type_id| {
            let plain = self.vector_type(type_id).filter(|it| it.scalar != ScalarKind::Address);
            plain.map(|it| it.name())
        })
    }

    pub(crate) fn member_name(&self, struct_type: Id, index: u32) -> String {
        self.name((struct_type, Some(index)))
            .map_or_else(|| format!("_child{index}"), str::to_owned)
    }

    pub(crate) fn numeric_type(&self, type_id: Id, owner: IdOrMember) -> Option<Numeric> {
        let Some(matrix) = self.defined_as(type_id, Op::TypeMatrix) else {
            return self.vector_type(type_id);
        };
        let column = self
            .vector_type(matrix.operand(0))
            .filter(|column| column.columns > 1)?;
        Some(Numeric {
            rows: column.columns,
            columns: component_count(matrix.operand(1))?,
            matrix_stride: self
                .decoration(owner, Decoration::MatrixStride)
                .unwrap_or(column.columns * column.bits / 8),
            row_major: self.has_decoration(owner, Decoration::RowMajor),
            ..column
        })
    }

    fn vector_type(&self, type_id: Id) -> Option<Numeric> {
        let Some(vector) = self.defined_as(type_id, Op::TypeVector) else {
            return self.scalar_type(type_id);
        };
        Some(Numeric {
            columns: component_count(vector.operand(1))?,
            ..self.scalar_type(vector.operand(0))?
        })
    }

    fn scalar_type(&self, type_id: Id) -> Option<Numeric> {
        const PHYSICAL_STORAGE: u32 = rspirv::spirv::StorageClass::PhysicalStorageBuffer as u32;
        let definition = self.definition(type_id)?;
        let (scalar, bits) = match (definition.op, &definition.operands[..]) {
            (Op::TypeBool, _) => (ScalarKind::Bool, 32),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0]) => (ScalarKind::Uint, bits),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _]) => (ScalarKind::Int, bits),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => (ScalarKind::Float, bits),
            (Op::TypePointer, &[PHYSICAL_STORAGE, _]) => (ScalarKind::Address, 64),
            _ => return None,
        };
        Some(Numeric::scalar(scalar, bits))
    }
}

fn component_count(count: u32) -> Option<u32> {
    (2..=16).contains(&count).then_some(count)
}
