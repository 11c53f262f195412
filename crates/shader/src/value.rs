//! Values of shader types, as plain data.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::module::sign_extend;
use crate::{Numeric, ScalarKind};

/// A scalar, or a list of values: a vector's components, a matrix's rows, an array's elements or a struct's members.
/// In JSON, NaN, the infinities and addresses are strings.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    Address(u64),
    List(Vec<Value>),
}

impl Value {
    pub(crate) fn from_bits(scalar: ScalarKind, width: u32, bits: u64) -> Self {
        match (scalar, width) {
            (ScalarKind::Bool, _) => Self::Bool(bits != 0),
            (ScalarKind::Int, _) => Self::Int(sign_extend(bits, width)),
            (ScalarKind::Uint, _) => Self::Uint(bits),
            (ScalarKind::Address, _) => Self::Address(bits),
            (ScalarKind::Float, 16) => Self::Float(half::f16::from_bits(bits as u16).to_f64()),
            (ScalarKind::Float, 32) => Self::Float(f32::from_bits(bits as u32).into()),
            (ScalarKind::Float, _) => Self::Float(f64::from_bits(bits)),
        }
    }

    /// Builds a scalar, vector or matrix from its components, given by row and column.
    pub(crate) fn from_components(numeric: &Numeric, component: impl Fn(u32, u32) -> Option<Self>) -> Option<Self> {
        let row = |row| {
            (0..numeric.columns)
                .map(|column| component(row, column))
                .collect::<Option<_>>()
                .map(Self::List)
        };
        match (numeric.rows, numeric.columns) {
            (1, 1) => component(0, 0),
            (1, _) => row(0),
            (rows, _) => (0..rows).map(row).collect::<Option<_>>().map(Self::List),
        }
    }

    /// Every scalar in order, as a number.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Bool(value) => vec![f64::from(*value)],
            Self::Int(value) => vec![*value as f64],
            Self::Uint(value) | Self::Address(value) => vec![*value as f64],
            Self::Float(value) => vec![*value],
            Self::List(values) => values.iter().flat_map(Self::numbers).collect(),
        }
    }

    /// Whether any float in the value passes a test.
    pub fn any_float(&self, test: fn(f64) -> bool) -> bool {
        match self {
            Self::Float(value) => test(*value),
            Self::List(values) => values.iter().any(|value| value.any_float(test)),
            _ => false,
        }
    }

    fn from_json(json: serde_json::Value) -> Option<Self> {
        match json {
            serde_json::Value::Bool(value) => Some(Self::Bool(value)),
            serde_json::Value::Number(number) => number
                .as_u64()
                .map(Self::Uint)
                .or(number.as_i64().map(Self::Int))
                .or(number.as_f64().map(Self::Float)),
            serde_json::Value::String(text) => match text.strip_prefix("0x") {
                Some(digits) => u64::from_str_radix(digits, 16).ok().map(Self::Address),
                None => text.parse().ok().map(Self::Float),
            },
            serde_json::Value::Array(values) => values
                .into_iter()
                .map(Self::from_json)
                .collect::<Option<_>>()
                .map(Self::List),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(formatter, "{value}"),
            Self::Int(value) => write!(formatter, "{value}"),
            Self::Uint(value) => write!(formatter, "{value}"),
            Self::Address(value) => write!(formatter, "{value:#x}"),
            Self::Float(value) if value.is_infinite() => {
                formatter.write_str(if *value > 0.0 { "Infinity" } else { "-Infinity" })
            }
            Self::Float(value) if f64::from(*value as f32) == *value => write!(formatter, "{:?}", *value as f32),
            Self::Float(value) => write!(formatter, "{value:?}"),
            Self::List(values) => {
                write!(
                    formatter,
                    "({})",
                    values.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(value) => value.serialize(serializer),
            Self::Uint(value) => value.serialize(serializer),
            Self::Float(value) if value.is_finite() => value.serialize(serializer),
            Self::Float(_) | Self::Address(_) => serializer.collect_str(self),
            Self::List(values) => values.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(serde_json::Value::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("expected a boolean, a number, an address or a list of them"))
    }
}

impl JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "ShaderValue".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A scalar, or nested lists of scalars. A matrix is a list of rows.",
            "type": ["boolean", "number", "string", "array"],
        })
    }
}
