//! Reads the declarations in the text of a layout.

use std::collections::HashMap;

use super::constants::Constants;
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
    "inline",
    "flat",
    "in",
];
const IDLE_KEYS: [&str; 6] = [
    "constant_id",
    "set",
    "binding",
    "location",
    "buffer_reference_align",
    "shaderRecordEXT",
];

struct Parser<'a> {
    tokens: Tokens<'a>,
    constants: Constants<'a>,
    /// Other names for types.
    aliases: HashMap<&'a str, &'a str>,
    found: Declarations,
}

pub(super) fn parse(text: &str) -> Result<Declarations, ShaderError> {
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        constants: Constants::default(),
        aliases: HashMap::new(),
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

impl<'a> Parser<'a> {
    fn declaration(&mut self) -> Result<(), ShaderError> {
        let qualifiers = self.qualifiers()?;
        if self.accept_without_bytes()? {
            return Ok(());
        }
        let [first, second, third] = [0, 1, 2].map(|ahead| self.tokens.peek(ahead));
        let is_keyword = ["struct", "buffer", "uniform", "cbuffer"].contains(&first);
        if first.is_empty() {
            return Err(self.tokens.unexpected("a declaration"));
        } else if first == ";" || (is_keyword && second == ";") {
            let defaults = &mut self.found.defaults;
            defaults.packing = qualifiers.packing.or(defaults.packing);
            defaults.is_row_major = qualifiers.is_row_major.or(defaults.is_row_major);
            self.tokens.take();
        } else if is_keyword && third == ";" {
            // Any name can be used before its declaration.
            (0..3).for_each(|_| _ = self.tokens.take());
        } else if (is_keyword && (first != "uniform" || third == "{")) || first == "typedef" {
            self.aggregate(qualifiers)?;
        } else {
            self.tokens.accept("uniform");
            let fields = self.fields(qualifiers)?;
            let loose = &mut self.found.loose;
            loose.qualifiers.packing = loose.qualifiers.packing.or(fields[0].qualifiers.packing);
            loose.fields.extend(fields);
        }
        Ok(())
    }

    /// Takes a directive, a constant, an alias or a function, if one comes next.
    fn accept_without_bytes(&mut self) -> Result<bool, ShaderError> {
        let words = (0..3).map(|ahead| self.tokens.peek(ahead));
        let is_constant = |word| ["static", "const", "constexpr"].contains(&word);
        let constant_words = words.take_while(|it| is_constant(*it)).count();
        match [0, 1, 2, 3].map(|ahead| self.tokens.peek(constant_words + ahead)) {
            ["#", ..] => return self.directive().map(|()| true),
            [_, name, "=", _] if constant_words > 0 => {
                while self.tokens.take() != "=" {}
                // One that is no whole number is an error only where it is used.
                if self.tokens.peek(0) != "{"
                    && let Ok(value) = self.number()
                    && self.tokens.peek(0) == ";"
                {
                    self.constants.0.insert(name, value);
                }
            }
            ["typedef", old, name, ";"] | ["using" | "typealias", name, "=", old] => self.alias(name, old),
            [kind, name, "(", _] if name != "alignas" && is_name(kind) && is_name(name) => {}
            ["import" | "precision", ..] => {}
            _ if self.tokens.peek(0) == "static" => {}
            _ => return Ok(false),
        }
        self.tokens.skip_statement();
        Ok(true)
    }

    fn alias(&mut self, name: &'a str, old: &'a str) {
        self.aliases.insert(name, self.aliases.get(old).copied().unwrap_or(old));
    }

    fn directive(&mut self) -> Result<(), ShaderError> {
        self.tokens.expect("#")?;
        if self.tokens.accept("define") {
            let name = self.tokens.name("the macro's name")?;
            let first = self.tokens.peek(0);
            let value = self.tokens.line_goes_on().then(|| self.number());
            match value {
                Some(Ok(value)) if !self.tokens.line_goes_on() || is_name(self.tokens.peek(0)) => {
                    self.constants.0.insert(name, value);
                }
                Some(Err(_)) if is_name(first) && !self.tokens.line_goes_on() => self.alias(name, first),
                _ => self.tokens.skip_line(),
            }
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
        let is_typedef = self.tokens.accept("typedef");
        let keyword = self.tokens.take();
        let alignment = self.qualifiers()?.alignment;
        let is_nameless = is_typedef && self.tokens.peek(0) == "{";
        let mut name = if is_nameless { "" } else { self.tokens.name("a name")? };
        if self.found.aggregates.iter().any(|it| it.name == name) {
            return Err(fault(self.tokens.line, format!("'{name}' is declared twice")));
        }
        if keyword == "struct" && self.tokens.peek(0) == ":" {
            return Err(fault(
                self.tokens.line,
                format!("write the base of '{name}' as its first member"),
            ));
        }
        self.semantic()?;
        self.tokens.expect("{")?;
        let mut fields = Vec::new();
        while !self.tokens.accept("}") {
            let qualifiers = self.qualifiers()?;
            if !self.tokens.accept(";") && !self.accept_without_bytes()? {
                fields.extend(self.fields(qualifiers)?);
            }
        }
        if fields.is_empty() {
            return Err(fault(self.tokens.line, format!("'{name}' has no members")));
        }
        // A struct is as aligned as its most aligned member.
        fields[0].qualifiers.alignment = fields[0].qualifiers.alignment.max(alignment);
        if is_typedef {
            let given = self.tokens.name("the type's name")?;
            name = if is_nameless { given } else { name };
            self.alias(given, name);
        }
        // The name of a block's instance, or of an array of them.
        let is_block = keyword != "struct";
        if is_block && is_name(self.tokens.peek(0)) && ["", ";", "["].contains(&self.tokens.peek(1)) {
            self.tokens.take();
            self.lengths()?;
        }
        self.found.aggregates.push(Aggregate {
            name: name.to_owned(),
            is_block,
            is_relaxed: keyword == "cbuffer",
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
                "alignas" => {
                    self.tokens.take();
                    qualifiers.alignment = Some(self.number()?.max(1));
                }
                "[" => self.attribute(&mut qualifiers)?,
                _ => return Ok(qualifiers),
            }
        }
    }

    fn layout_key(&mut self, qualifiers: &mut Qualifiers) -> Result<(), ShaderError> {
        let key = self.tokens.name("a layout qualifier")?;
        let value = self.tokens.accept("=").then(|| self.number()).transpose()?;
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

    /// Of those such as `[[vk::binding(0)]]`, only an offset and the order of a matrix count.
    fn attribute(&mut self, qualifiers: &mut Qualifiers) -> Result<(), ShaderError> {
        while !self.tokens.accept("]") {
            match self.tokens.take() {
                "" => return Err(self.tokens.unexpected("']'")),
                "offset" if self.tokens.accept("(") => qualifiers.offset = Some(self.number()?),
                word @ ("row_major" | "col_major") => qualifiers.is_row_major = Some(word == "row_major"),
                word @ ("size" | "packed" | "unorm" | "snorm") => {
                    let advice = "use a Vulkan format, or layout(stride = N) before a struct";
                    return Err(fault(self.tokens.line, format!("[[{word}]] is not read: {advice}")));
                }
                _ => {}
            }
        }
        self.tokens.accept("]");
        Ok(())
    }

    /// Such as `: POSITION` and `: register(b0)`. It gives the offset of a `: packoffset(c1.y)`.
    fn semantic(&mut self) -> Result<Option<u64>, ShaderError> {
        if !self.tokens.accept(":") {
            return Ok(None);
        } else if self.tokens.name("a semantic")? != "packoffset" {
            if self.tokens.accept("(") {
                while !["", ")"].contains(&self.tokens.take()) {}
            }
            return Ok(None);
        }
        self.tokens.expect("(")?;
        let register = self
            .tokens
            .take()
            .strip_prefix('c')
            .and_then(|it| it.parse::<u32>().ok());
        let component = if self.tokens.accept(".") {
            self.tokens.take()
        } else {
            "x"
        };
        let place = register.zip(["x", "y", "z", "w"].iter().position(|it| *it == component));
        let (register, component) = place.ok_or_else(|| fault(self.tokens.line, "write packoffset(c1.y)"))?;
        self.tokens.expect(")")?;
        Ok(Some(16 * u64::from(register) + 4 * component as u64))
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
            field.qualifiers.offset = self.semantic()?.or(field.qualifiers.offset);
            if self.tokens.accept("=") {
                self.tokens.skip_value();
            } else if self.tokens.accept("@") {
                field.qualifiers.offset = Some(self.number()?);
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
        self.tokens.accept("const");
        self.tokens.accept("struct");
        let mut name = self.tokens.name("a type")?;
        // Such as `glm::vec3`.
        while self.tokens.accept(":") {
            self.tokens.expect(":")?;
            name = self.tokens.name("a type")?;
        }
        if name == "unsigned" {
            name = match ["char", "short", "int"].map(|word| self.tokens.accept(word)) {
                [true, ..] => "uint8_t",
                [_, true, _] => "uint16_t",
                _ => "uint",
            };
        }
        let name = self.aliases.get(name).copied().unwrap_or(name);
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
                        counts.push(self.number()?.to_string());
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
            lengths.push((self.tokens.peek(0) != "]").then(|| self.number()).transpose()?);
            self.tokens.expect("]")?;
        }
        Ok(lengths)
    }

    fn number(&mut self) -> Result<u64, ShaderError> {
        self.constants.evaluate(&mut self.tokens)
    }
}
