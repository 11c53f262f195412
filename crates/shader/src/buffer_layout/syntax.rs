//! Reads the declarations in the text of a layout.

use std::collections::HashMap;

use super::declarations::{Aggregate, Declarations, Field, Packing, Qualifiers, fault};
use super::tokens::{Tokens, is_name};
use crate::ShaderError;

const MAX_NESTING: usize = 16;
/// They say nothing about where bytes lie.
const IDLE_WORDS: [&str; 13] = [
    "readonly",
    "writeonly",
    "restrict",
    "coherent",
    "volatile",
    "highp",
    "mediump",
    "lowp",
    "precise",
    "public",
    "static",
    "flat",
    "in",
];
const IDLE_KEYS: [&str; 5] = [
    "set",
    "binding",
    "location",
    "buffer_reference_align",
    "shaderRecordEXT",
];

struct Parser<'a> {
    tokens: Tokens<'a>,
    constants: HashMap<&'a str, u64>,
    found: Declarations,
}

pub(super) fn parse(text: &str) -> Result<Declarations, ShaderError> {
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        constants: HashMap::new(),
        found: Declarations::default(),
    };
    while !parser.tokens.peek(0).is_empty() {
        parser.declaration()?;
    }
    Ok(parser.found)
}

fn packing_named(word: &str) -> Option<Packing> {
    match word {
        "std140" => Some(Packing::Std140),
        "std430" => Some(Packing::Std430),
        "scalar" => Some(Packing::Scalar),
        _ => None,
    }
}

impl Parser<'_> {
    fn declaration(&mut self) -> Result<(), ShaderError> {
        if self.tokens.accept("#") {
            return self.directive();
        }
        let qualifiers = self.qualifiers()?;
        let [first, second, third] = [0, 1, 2].map(|ahead| self.tokens.peek(ahead));
        let is_keyword = ["struct", "buffer", "uniform", "cbuffer"].contains(&first);
        if first == ";" || (is_keyword && second == ";") {
            let defaults = &mut self.found.defaults;
            defaults.packing = qualifiers.packing.or(defaults.packing);
            defaults.is_row_major = qualifiers.is_row_major.or(defaults.is_row_major);
            self.tokens.take();
        } else if is_keyword && third == ";" {
            // Any name can be used before its declaration.
            (0..3).for_each(|_| _ = self.tokens.take());
        } else if is_keyword && (first != "uniform" || third == "{") {
            self.aggregate(qualifiers)?;
        } else if self.tokens.accept("const") {
            self.tokens.name("a type")?;
            let name = self.tokens.name("the constant's name")?;
            self.tokens.expect("=")?;
            let value = self.sum()?;
            self.constants.insert(name, value);
        } else {
            self.tokens.accept("uniform");
            let fields = self.fields(qualifiers)?;
            let loose = &mut self.found.loose;
            loose.qualifiers.packing = loose.qualifiers.packing.or(fields[0].qualifiers.packing);
            loose.fields.extend(fields);
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<(), ShaderError> {
        if self.tokens.accept("define") {
            let name = self.tokens.name("the macro's name")?;
            let value = self.sum()?;
            self.constants.insert(name, value);
            return Ok(());
        } else if !self.tokens.accept("pack") {
            return Err(self.tokens.unexpected("'define' or 'pack'"));
        }
        self.tokens.expect("(")?;
        let packing = packing_named(self.tokens.peek(0));
        self.found.defaults.packing = Some(packing.ok_or_else(|| self.tokens.unexpected("std140, std430 or scalar"))?);
        self.tokens.take();
        self.tokens.expect(")")
    }

    fn aggregate(&mut self, qualifiers: Qualifiers) -> Result<(), ShaderError> {
        let keyword = self.tokens.take();
        let name = self.tokens.name("a name")?.to_owned();
        if self.found.aggregates.iter().any(|it| it.name == name) {
            return Err(fault(self.tokens.line, format!("'{name}' is declared twice")));
        }
        self.skip_semantic()?;
        self.tokens.expect("{")?;
        let mut fields = Vec::new();
        while !self.tokens.accept("}") {
            if !self.tokens.accept(";") {
                let qualifiers = self.qualifiers()?;
                fields.extend(self.fields(qualifiers)?);
            }
        }
        if fields.is_empty() {
            return Err(fault(self.tokens.line, format!("'{name}' has no members")));
        }
        // The name of a block's instance, or of an array of them.
        let is_block = keyword != "struct";
        if is_block && is_name(self.tokens.peek(0)) && ["", ";", "["].contains(&self.tokens.peek(1)) {
            self.tokens.take();
            self.lengths()?;
        }
        self.found.aggregates.push(Aggregate {
            name,
            is_block,
            usual_packing: is_block.then_some(if keyword == "buffer" {
                Packing::Std430
            } else {
                Packing::Std140
            }),
            qualifiers,
            fields,
        });
        Ok(())
    }

    fn qualifiers(&mut self) -> Result<Qualifiers, ShaderError> {
        let mut qualifiers = Qualifiers::default();
        loop {
            match self.tokens.peek(0) {
                word if IDLE_WORDS.contains(&word) => _ = self.tokens.take(),
                "row_major" | "column_major" => qualifiers.is_row_major = Some(self.tokens.take() == "row_major"),
                "layout" => {
                    self.tokens.take();
                    self.tokens.expect("(")?;
                    self.layout_key(&mut qualifiers)?;
                    while self.tokens.accept(",") {
                        self.layout_key(&mut qualifiers)?;
                    }
                    self.tokens.expect(")")?;
                }
                "[" => self.attribute(&mut qualifiers)?,
                _ => return Ok(qualifiers),
            }
        }
    }

    fn layout_key(&mut self, qualifiers: &mut Qualifiers) -> Result<(), ShaderError> {
        let key = self.tokens.name("a layout qualifier")?;
        let value = self.tokens.accept("=").then(|| self.sum()).transpose()?;
        match (key, value) {
            ("offset", Some(_)) => qualifiers.offset = value,
            ("align", Some(1..)) => qualifiers.alignment = value,
            ("stride", Some(1..)) => qualifiers.stride = value,
            ("matrix_stride", Some(1..)) => qualifiers.matrix_stride = value,
            ("array_stride", Some(stride @ 1..)) => qualifiers.array_strides.push(stride),
            ("row_major" | "column_major", None) => qualifiers.is_row_major = Some(key == "row_major"),
            ("buffer_reference", None) => qualifiers.is_reference = true,
            ("push_constant", None) => qualifiers.packing = qualifiers.packing.or(Some(Packing::Std430)),
            _ if packing_named(key).is_some() => qualifiers.packing = packing_named(key),
            _ if IDLE_KEYS.contains(&key) => {}
            _ => {
                let known = "std140, std430, scalar, row_major, column_major, buffer_reference, offset = N, and \
                             align, stride, array_stride or matrix_stride = N, from 1";
                return Err(fault(self.tokens.line, format!("'{key}' is none of {known}")));
            }
        }
        Ok(())
    }

    /// Of those such as `[[vk::binding(0)]]`, only an offset counts.
    fn attribute(&mut self, qualifiers: &mut Qualifiers) -> Result<(), ShaderError> {
        while !self.tokens.accept("]") {
            match self.tokens.take() {
                "" => return Err(self.tokens.unexpected("']'")),
                "offset" if self.tokens.accept("(") => qualifiers.offset = Some(self.sum()?),
                _ => {}
            }
        }
        self.tokens.accept("]");
        Ok(())
    }

    /// Such as `: POSITION` and `: register(b0)`.
    fn skip_semantic(&mut self) -> Result<(), ShaderError> {
        if self.tokens.accept(":") {
            if self.tokens.name("a semantic")? == "packoffset" {
                return Err(fault(
                    self.tokens.line,
                    "write layout(offset = N) in place of packoffset",
                ));
            }
            if self.tokens.accept("(") {
                while !["", ")"].contains(&self.tokens.take()) {}
            }
        }
        Ok(())
    }

    /// One or more fields of one type, up to their semicolon.
    fn fields(&mut self, qualifiers: Qualifiers) -> Result<Vec<Field>, ShaderError> {
        let mut shared = self.type_expression(qualifiers, 0)?;
        let mut fields = Vec::new();
        loop {
            let mut field = shared.clone();
            while self.tokens.accept("*") {
                field.pointer_depth += 1;
            }
            field.name = match self.tokens.peek(0) {
                "" | ";" | "@" | "}" if fields.is_empty() => field.type_name.clone(),
                _ => self.tokens.name("a member's name")?.to_owned(),
            };
            field.lengths.splice(..0, self.lengths()?);
            self.skip_semantic()?;
            if self.tokens.accept("@") {
                field.qualifiers.offset = Some(self.sum()?);
            }
            fields.push(field);
            shared.qualifiers.offset = None;
            if !self.tokens.accept(",") {
                break;
            }
        }
        if !["", "}"].contains(&self.tokens.peek(0)) {
            self.tokens.expect(";")?;
        }
        Ok(fields)
    }

    /// A field that has no name yet.
    fn type_expression(&mut self, qualifiers: Qualifiers, depth: usize) -> Result<Field, ShaderError> {
        let name = self.tokens.name("a type")?;
        let mut field = Field {
            line: self.tokens.line,
            name: String::new(),
            type_name: name.to_owned(),
            pointer_depth: 0,
            lengths: Vec::new(),
            qualifiers,
        };
        if depth < MAX_NESTING && self.tokens.accept("<") {
            field = self.type_expression(field.qualifiers, depth + 1)?;
            match name {
                "Ptr" => field.pointer_depth += 1,
                "StructuredBuffer" | "RWStructuredBuffer" => {
                    field.lengths.insert(0, None);
                    field.qualifiers.packing = field.qualifiers.packing.or(Some(Packing::Std430));
                }
                "vector" | "matrix" => {
                    let mut counts = Vec::new();
                    while self.tokens.accept(",") {
                        counts.push(self.sum()?.to_string());
                    }
                    field.type_name += &counts.join("x");
                }
                _ => return Err(fault(field.line, format!("the layout of a {name}<> is not known"))),
            }
            self.tokens.expect(">")?;
        }
        // As in Slang, a star belongs to the type, and so to each name in a list.
        while self.tokens.accept("*") {
            field.pointer_depth += 1;
        }
        field.lengths.extend(self.lengths()?);
        Ok(field)
    }

    fn lengths(&mut self) -> Result<Vec<Option<u64>>, ShaderError> {
        let mut lengths = Vec::new();
        while lengths.len() < MAX_NESTING && self.tokens.accept("[") {
            lengths.push((self.tokens.peek(0) != "]").then(|| self.sum()).transpose()?);
            self.tokens.expect("]")?;
        }
        Ok(lengths)
    }

    /// A sum of products of numbers and constants.
    fn sum(&mut self) -> Result<u64, ShaderError> {
        let (mut sum, mut product) = (0u64, self.number()?);
        loop {
            if self.tokens.accept("*") {
                product = product.saturating_mul(self.number()?);
            } else if self.tokens.accept("+") {
                (sum, product) = (sum.saturating_add(product), self.number()?);
            } else {
                return Ok(sum.saturating_add(product));
            }
        }
    }

    fn number(&mut self) -> Result<u64, ShaderError> {
        let word = self.tokens.peek(0);
        let digits = word.trim_end_matches(['u', 'U']);
        let written = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => digits.parse().ok(),
        };
        let value = written.or(self.constants.get(word).copied());
        let value = value.ok_or_else(|| {
            self.tokens
                .unexpected("a whole number or a constant that has been declared")
        })?;
        self.tokens.take();
        Ok(value)
    }
}
