//! Gives each member that a text declares its place, by Vulkan's rules for offsets and strides.

use super::declarations::{Aggregate, Declarations, Field, Packing, Qualifiers, fault};
use super::layout::{BufferLayout, Pointee, Pointees};
use super::syntax::parse;
use super::type_names::numeric_named;
use crate::data_type::array_of;
use crate::{DataType, Member, Numeric, ScalarKind, ShaderError, Shape};

const MAX_DEPTH: usize = 32;
const MAX_MEMBERS: usize = 100_000;
/// Of a type, an offset or a stride.
const MAX_BYTES: u64 = u32::MAX as u64;
/// What std140 rounds the alignment of arrays, matrices and structs up to.
const VECTOR_BYTES: u64 = 16;

impl BufferLayout {
    /// The root is the members that stand outside any struct, or else the last struct or block.
    ///
    /// `packing` applies where the text names none. `format_size` gives the bytes of a type that is not a shader's, such
    /// as a Vulkan format, which is [opaque](Shape::Opaque) here.
    pub fn parse(
        text: &str,
        packing: Option<Packing>,
        format_size: &dyn Fn(&str) -> Option<u64>,
    ) -> Result<Self, ShaderError> {
        let mut declared = parse(text)?;
        declared.defaults.packing = declared.defaults.packing.or(packing);
        declared.loose.name = "row".to_owned();
        let loose = Some(&declared.loose).filter(|it| !it.fields.is_empty());
        let root = loose.or(declared.aggregates.last());
        let mut placer = Placer {
            declared: &declared,
            format_size,
            members_left: MAX_MEMBERS,
            pointed_to: Vec::new(),
        };
        let root = placer.whole(root.ok_or_else(|| fault(1, "it declares no member"))?)?;
        let mut pointees = Pointees::new();
        while let Some(field) = placer.pointed_to.pop() {
            if !pointees.contains_key(&field.type_name) {
                pointees.insert(field.type_name.clone(), placer.pointee(&field)?);
            }
        }
        Ok(Self { root, pointees })
    }
}

/// What a member inherits from what it lies in.
#[derive(Clone, Copy)]
struct Rules {
    packing: Packing,
    is_relaxed: bool,
    is_row_major: bool,
    depth: usize,
}

impl Rules {
    fn within(self, qualifiers: &Qualifiers) -> Self {
        Self {
            packing: qualifiers.packing.unwrap_or(self.packing),
            is_relaxed: self.is_relaxed && qualifiers.packing.is_none(),
            is_row_major: qualifiers.is_row_major.unwrap_or(self.is_row_major),
            depth: self.depth + 1,
        }
    }

    /// An array, a matrix or a struct, whose parts have this alignment.
    fn composite(self, data_type: DataType, alignment: u64) -> Placed {
        let alignment = self.composite_alignment(alignment);
        let extent = match self.packing {
            Packing::Scalar => data_type.size,
            _ => data_type.size.next_multiple_of(alignment),
        };
        Placed {
            data_type,
            alignment,
            extent,
        }
    }

    fn composite_alignment(self, alignment: u64) -> u64 {
        match self.packing {
            Packing::Std140 => alignment.max(VECTOR_BYTES),
            _ => alignment,
        }
    }

    fn vector_alignment(self, numeric: &Numeric, count: u32) -> u64 {
        let count = if self.packing == Packing::Scalar {
            1
        } else {
            count.next_power_of_two()
        };
        u64::from(numeric.bits / 8 * count)
    }
}

struct Placed {
    data_type: DataType,
    alignment: u64,
    /// Where the next member may start, from its own start.
    extent: u64,
}

impl Placed {
    /// That of a vector which fits into the 16 bytes that `next` lies in.
    fn relaxed_offset(&self, next: u64) -> Option<u64> {
        let Shape::Numeric(vector @ Numeric { rows: 1, .. }) = &self.data_type.shape else {
            return None;
        };
        let offset = next.next_multiple_of((vector.bits / 8).into());
        (offset % VECTOR_BYTES + self.extent <= VECTOR_BYTES).then_some(offset)
    }

    fn plain(data_type: DataType, alignment: u64) -> Self {
        Self {
            extent: data_type.size,
            data_type,
            alignment,
        }
    }
}

struct Placer<'a> {
    declared: &'a Declarations,
    format_size: &'a dyn Fn(&str) -> Option<u64>,
    members_left: usize,
    /// The pointers that have been met.
    pointed_to: Vec<Field>,
}

fn bounded(field: &Field, bytes: u64) -> Result<u64, ShaderError> {
    match bytes <= MAX_BYTES {
        true => Ok(bytes),
        false => Err(fault(
            field.line,
            format!("'{}' reaches beyond {MAX_BYTES} bytes", field.name),
        )),
    }
}

fn has_no_end(data_type: &DataType) -> bool {
    let last = data_type.members().last();
    matches!(data_type.shape, Shape::Array { length: None, .. }) || last.is_some_and(|it| has_no_end(&it.data_type))
}

impl<'a> Placer<'a> {
    fn named(&self, name: &str) -> Option<&'a Aggregate> {
        self.declared.aggregates.iter().find(|it| it.name == name)
    }

    fn rules(&self, root: Option<&Aggregate>) -> Rules {
        let usual = Rules {
            packing: root.and_then(|it| it.usual_packing).unwrap_or(Packing::Scalar),
            is_relaxed: root.is_some_and(|it| it.is_relaxed),
            is_row_major: false,
            depth: 0,
        };
        usual.within(&self.declared.defaults)
    }

    fn whole(&mut self, aggregate: &Aggregate) -> Result<Pointee, ShaderError> {
        let placed = self.aggregate(aggregate, self.rules(Some(aggregate)))?;
        let padded = placed.extent.next_multiple_of(placed.alignment);
        let is_repeated = !aggregate.is_block && !has_no_end(&placed.data_type);
        Ok(Pointee {
            stride: is_repeated.then(|| aggregate.qualifiers.stride.unwrap_or(padded)),
            data_type: placed.data_type,
        })
    }

    fn pointee(&mut self, pointer: &Field) -> Result<Pointee, ShaderError> {
        if let Some(aggregate) = self.named(&pointer.type_name) {
            return self.whole(aggregate);
        }
        let rules = Rules {
            packing: Packing::Scalar,
            ..self.rules(None)
        };
        let data_type = self.element(pointer, rules)?.data_type;
        Ok(Pointee {
            stride: Some(data_type.size),
            data_type,
        })
    }

    fn aggregate(&mut self, aggregate: &Aggregate, rules: Rules) -> Result<Placed, ShaderError> {
        let rules = rules.within(&aggregate.qualifiers);
        let (mut members, mut next, mut size, mut alignment) = (Vec::<Member>::new(), 0u64, 0, 1);
        for field in &aggregate.fields {
            let refuse = |problem: String| Err(fault(field.line, problem));
            if let Some(endless) = members.last().filter(|it| has_no_end(&it.data_type)) {
                return refuse(format!("'{}' has no fixed length, and so must come last", endless.name));
            } else if rules.depth > MAX_DEPTH {
                return refuse(format!("'{}' holds itself, or nests too deep", aggregate.name));
            } else if self.members_left == 0 {
                return refuse(format!("there are more than {MAX_MEMBERS} members in all"));
            }
            self.members_left -= 1;
            let placed = self.field(field, rules.within(&field.qualifiers))?;
            let wanted = field.qualifiers.alignment.or(aggregate.qualifiers.alignment);
            let own_alignment = bounded(field, placed.alignment.max(wanted.unwrap_or(1)))?;
            let relaxed = placed
                .relaxed_offset(next)
                .filter(|_| rules.is_relaxed && wanted.is_none());
            let usual = relaxed.unwrap_or(next.next_multiple_of(own_alignment));
            let offset = bounded(field, field.qualifiers.offset.unwrap_or(usual))?;
            next = bounded(field, offset + placed.extent)?;
            (size, alignment) = (size.max(offset + placed.data_type.size), alignment.max(own_alignment));
            members.push(Member {
                name: field.name.clone(),
                offset,
                data_type: placed.data_type,
            });
        }
        let data_type = DataType::new(aggregate.name.clone(), size, Shape::Struct { members });
        Ok(rules.composite(data_type, alignment))
    }

    fn field(&mut self, field: &Field, rules: Rules) -> Result<Placed, ShaderError> {
        let is_reference = self
            .named(&field.type_name)
            .is_some_and(|it| it.qualifiers.is_reference);
        let mut placed = match field.pointer_depth + usize::from(is_reference) {
            0 => self.element(field, rules)?,
            depth => {
                let mut pointer = field.clone();
                if depth > 1 || field.type_name == "void" {
                    pointer.type_name = if depth > 1 { "address" } else { "uint" }.to_owned();
                }
                let mut data_type = DataType::from(Numeric::scalar(ScalarKind::Address, 64));
                data_type.pointee = Some(self.pointed_to.push_mut(pointer).type_name.clone());
                Placed::plain(data_type, 8)
            }
        };
        for (index, length) in field.lengths.iter().enumerate().rev() {
            if *length == Some(0) || has_no_end(&placed.data_type) {
                return Err(fault(
                    field.line,
                    format!("the elements of '{}' need a length of 1 or more", field.name),
                ));
            }
            let usual = placed
                .extent
                .next_multiple_of(rules.composite_alignment(placed.alignment));
            let stride = bounded(
                field,
                field.qualifiers.array_strides.get(index).copied().unwrap_or(usual),
            )?;
            let array = array_of(placed.data_type, *length, Some(stride as u32));
            bounded(field, array.size)?;
            placed = rules.composite(array, placed.alignment);
        }
        Ok(placed)
    }

    /// What a field is, or is an array of.
    fn element(&mut self, field: &Field, rules: Rules) -> Result<Placed, ShaderError> {
        let name = &field.type_name;
        if let Some(aggregate) = self.named(name) {
            return self.aggregate(aggregate, rules);
        }
        let Some(mut numeric) = numeric_named(name) else {
            let known = "a scalar, vector or matrix of GLSL or Slang, a struct that is declared, or a Vulkan format";
            let size = (self.format_size)(name).ok_or_else(|| fault(field.line, format!("'{name}' is not {known}")))?;
            return Ok(Placed::plain(DataType::new(name.clone(), size, Shape::Opaque), 1));
        };
        if numeric.rows == 1 {
            return Ok(Placed::plain(
                numeric.into(),
                rules.vector_alignment(&numeric, numeric.columns),
            ));
        }
        let count = if rules.is_row_major {
            numeric.columns
        } else {
            numeric.rows
        };
        let alignment = rules.composite_alignment(rules.vector_alignment(&numeric, count));
        let usual = u64::from(count * numeric.bits / 8).next_multiple_of(alignment);
        numeric.matrix_stride = bounded(field, field.qualifiers.matrix_stride.unwrap_or(usual))? as u32;
        numeric.row_major = rules.is_row_major;
        Ok(rules.composite(numeric.into(), alignment))
    }
}
