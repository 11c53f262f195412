//! The arguments of a query, read from its schema.

use std::fmt;

use schemars::Schema;
use serde_json::Value;

use crate::{QueryError, Result};

/// One argument of a query, as a front end offers it.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    pub help: String,
    pub kind: ArgumentKind,
    pub is_required: bool,
    /// `None` also where leaving the argument out means something that no value says.
    pub default: Option<Value>,
}

/// The values that an argument takes.
#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentKind {
    Integer {
        min: i64,
        max: u64,
    },
    Number,
    Boolean,
    Text,
    /// One of these words, in any letter case.
    Choice(Vec<String>),
    /// An id, `ResourceId::123` or a debug name.
    Resource,
    List(Box<ArgumentKind>),
    /// A value with parts of its own.
    Json,
}

/// A schema's description, with each paragraph on one line.
pub(super) fn description(schema: &Value) -> String {
    let paragraphs = schema["description"].as_str().unwrap_or_default().split("\n\n");
    paragraphs
        .map(|paragraph| paragraph.replace('\n', " "))
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// Moves the arguments that are marked `x-last` to the end. Python also takes arguments by their places, which one that
/// joins a shared group must not shift.
pub(super) fn in_order(mut schema: Schema) -> Schema {
    if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        let mut all = Vec::from_iter(std::mem::take(properties));
        all.sort_by_key(|(_, argument)| argument["x-last"] == true);
        properties.extend(all);
    }
    schema
}

pub(super) fn of_schema(root: &Value) -> Vec<Argument> {
    let is_required = |name: &str| {
        root["required"]
            .as_array()
            .is_some_and(|names| names.iter().any(|it| it == name))
    };
    let properties = root["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, schema)| Argument {
            name: name.clone(),
            help: description(schema),
            kind: ArgumentKind::of(schema, root),
            is_required: is_required(name),
            default: schema.get("default").filter(|default| !default.is_null()).cloned(),
        })
        .collect()
}

/// Follows references and leaves out the null of an optional value. Also gives the last name that was referred to.
pub(super) fn resolve<'a>(schema: &'a Value, root: &'a Value) -> (&'a Value, Option<&'a str>) {
    let schema = match schema["anyOf"].as_array().map(Vec::as_slice) {
        Some([inner, null]) if null["type"] == "null" => inner,
        _ => schema,
    };
    match schema["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
        Some(name) => (&root["$defs"][name], Some(name)),
        None => (schema, None),
    }
}

/// The words of an enum whose variants have no data.
fn choices(schema: &Value) -> Option<Vec<String>> {
    if let Some(variants) = schema["oneOf"].as_array() {
        return Some(variants.iter().map(choices).collect::<Option<Vec<_>>>()?.concat());
    }
    let words = schema
        .get("const")
        .map(std::slice::from_ref)
        .or(schema["enum"].as_array().map(Vec::as_slice))?;
    words
        .iter()
        .filter(|word| !word.is_null())
        .map(|word| word.as_str().map(str::to_owned))
        .collect()
}

impl ArgumentKind {
    pub(super) fn of(schema: &Value, root: &Value) -> Self {
        let (schema, name) = resolve(schema, root);
        if name == Some("ResourceRef") {
            return Self::Resource;
        }
        if let Some(words) = choices(schema) {
            return Self::Choice(words);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("integer") => {
                let widest = if schema["format"] == "uint32" {
                    u32::MAX.into()
                } else {
                    u64::MAX
                };
                let max = schema["maximum"].as_u64().unwrap_or(widest);
                Self::Integer {
                    min: schema["minimum"].as_i64().unwrap_or(i64::MIN),
                    max,
                }
            }
            Some("number") => Self::Number,
            Some("boolean") => Self::Boolean,
            Some("string") => Self::Text,
            Some("array") => Self::List(Box::new(Self::of(&schema["items"], root))),
            _ => Self::Json,
        }
    }

    /// What text from a command line means: a list is written with commas or as JSON.
    pub fn parse(&self, text: &str) -> Value {
        match self {
            Self::Text | Self::Choice(_) | Self::Resource => text.into(),
            Self::List(item) if **item != Self::Json && !text.starts_with('[') => {
                text.split(',').map(|part| item.parse(part.trim())).collect()
            }
            _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        }
    }

    /// Whether the value is of this kind, once a word has its proper case and a lone item has become a list.
    fn accept(&self, value: &mut Value) -> bool {
        match self {
            Self::Integer { min, max } => match value.as_u64() {
                Some(number) => number <= *max && i128::from(number) >= i128::from(*min),
                None => value.as_i64().is_some_and(|number| number >= *min),
            },
            Self::Number => value.is_number(),
            Self::Boolean => value.is_boolean(),
            Self::Text => value.is_string(),
            Self::Choice(words) => {
                let given = value.as_str().unwrap_or_default().replace('-', "_");
                let word = words
                    .iter()
                    .find(|word| word.replace('-', "_").eq_ignore_ascii_case(&given));
                word.map(|word| *value = word.as_str().into()).is_some()
            }
            Self::Resource => value.is_string() || value.is_number(),
            Self::List(item) => {
                if !value.is_array() {
                    *value = Value::Array(vec![value.take()]);
                }
                value
                    .as_array_mut()
                    .into_iter()
                    .flatten()
                    .all(|value| item.accept(value))
            }
            Self::Json => true,
        }
    }
}

impl fmt::Display for ArgumentKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer { min: i64::MIN, .. } => write!(formatter, "a whole number"),
            Self::Integer { min, max: u64::MAX } => write!(formatter, "a whole number from {min} up"),
            Self::Integer { min, max } => write!(formatter, "a whole number from {min} to {max}"),
            Self::Number => write!(formatter, "a number"),
            Self::Boolean => write!(formatter, "true or false"),
            Self::Text => write!(formatter, "text"),
            Self::Choice(words) => write!(formatter, "one of {}", words.join(", ")),
            Self::Resource => write!(formatter, "a resource's id or name"),
            Self::List(item) => write!(formatter, "a list, each item being {item}"),
            Self::Json => write!(formatter, "JSON"),
        }
    }
}

impl Argument {
    pub(super) fn check(&self, value: &mut Value) -> Result<()> {
        if self.kind.accept(value) {
            return Ok(());
        }
        Err(QueryError::bad_argument(
            &self.name,
            value,
            format!("it must be {}", self.kind),
        ))
    }
}
