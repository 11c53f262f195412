//! Writes a layout as a text that gives it back, with every offset and stride spelled out.

use std::collections::BTreeSet;

use super::layout::{BufferLayout, Pointee, Pointees};
use crate::pointee_names::identifier;
use crate::{DataType, Member, Shape};

impl BufferLayout {
    /// What [`BufferLayout::parse`] reads as `root`, with all that its pointers lead to.
    pub fn text_of(root: &Pointee, pointees: &Pointees) -> String {
        let mut writer = Writer {
            pointees,
            structs: Vec::new(),
            pointed_to: Vec::new(),
            text: String::new(),
        };
        let own_name = pointees
            .iter()
            .find(|(_, it)| *it == root)
            .map(|(name, _)| name.as_str());
        let last = match &root.data_type.shape {
            Shape::Struct { members } => {
                let name = own_name.map_or_else(|| writer.name_for(&root.data_type), str::to_owned);
                writer.whole(&name, root.stride, members, own_name.is_some())
            }
            _ => writer.member("value", 0, &root.data_type),
        };
        let mut written = BTreeSet::from_iter(own_name);
        while let Some((name, pointee)) = writer.pointed_to.pop() {
            if let Shape::Struct { members } = &pointee.data_type.shape
                && written.insert(name)
            {
                let declaration = writer.whole(name, pointee.stride, members, true);
                writer.text += &declaration;
            }
        }
        writer.text + last.trim_start()
    }
}

struct Writer<'a> {
    pointees: &'a Pointees,
    /// Those that have a name in the text.
    structs: Vec<(&'a DataType, String)>,
    pointed_to: Vec<(&'a str, &'a Pointee)>,
    text: String,
}

impl<'a> Writer<'a> {
    fn name_for(&mut self, data_type: &'a DataType) -> String {
        let mut name = identifier(&data_type.name);
        while self.pointees.contains_key(&name) || self.structs.iter().any(|(_, taken)| *taken == name) {
            name += &format!("_{}", self.structs.len());
        }
        self.structs.push_mut((data_type, name)).1.clone()
    }

    fn whole(&mut self, name: &str, stride: Option<u64>, members: &'a [Member], is_pointee: bool) -> String {
        let start = match stride {
            Some(stride) => format!("layout(stride = {}) struct", stride.max(1)),
            None if is_pointee => "layout(buffer_reference) buffer".to_owned(),
            None => "buffer".to_owned(),
        };
        self.declaration(&start, name, members)
    }

    fn declaration(&mut self, start: &str, name: &str, members: &'a [Member]) -> String {
        // A struct with no members, or a type that has no name here, takes no bytes.
        let is_empty =
            |it: &DataType| it.size == 0 && it.members().is_empty() && !matches!(it.shape, Shape::Array { .. });
        let members = members.iter().filter(|it| !is_empty(&it.data_type));
        let lines = String::from_iter(members.map(|it| self.member(&it.name, it.offset, &it.data_type)));
        format!("{start} {name} {{\n{lines}}};\n")
    }

    fn member(&mut self, name: &str, offset: u64, mut data_type: &'a DataType) -> String {
        let (mut qualifiers, mut lengths) = (format!("offset = {offset}"), String::new());
        while let Shape::Array {
            element,
            length,
            stride,
        } = &data_type.shape
        {
            qualifiers += &format!(", array_stride = {}", stride.max(&1));
            lengths += &format!("[{}]", length.map(|it| it.to_string()).unwrap_or_default());
            data_type = element;
        }
        if let Some(matrix) = data_type.numeric().filter(|it| it.rows > 1) {
            qualifiers += &format!(", matrix_stride = {}", matrix.matrix_stride);
            qualifiers += if matrix.row_major { ", row_major" } else { "" };
        }
        format!(
            "    layout({qualifiers}) {} {}{lengths};\n",
            self.type_name(data_type),
            identifier(name)
        )
    }

    /// Declares it first, if it is a new struct.
    fn type_name(&mut self, data_type: &'a DataType) -> String {
        if let Some((name, pointee)) = (data_type.pointee.as_ref()).and_then(|it| self.pointees.get_key_value(it)) {
            self.pointed_to.push((name, pointee));
            return format!("{name}{}", if pointee.stride.is_some() { "*" } else { "" });
        }
        let Shape::Struct { members } = &data_type.shape else {
            return data_type.name.clone();
        };
        if let Some((_, name)) = self.structs.iter().find(|(known, _)| *known == data_type) {
            return name.clone();
        }
        let name = self.name_for(data_type);
        let declaration = self.declaration("struct", &name, members);
        self.text += &declaration;
        name
    }
}
