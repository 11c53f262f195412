//! How an argument names a resource.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use vkreel_codec::ids::{Id, ObjectId};

/// `123`, `ResourceId::123` or a unique debug name. A number wins over a name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ResourceRef(pub String);

impl ResourceRef {
    /// The id, if this is written as one.
    pub fn id(&self) -> Option<ObjectId> {
        let text = self.0.trim();
        text.strip_prefix("ResourceId::").unwrap_or(text).parse().ok()
    }
}

impl<T> From<Id<T>> for ResourceRef {
    fn from(id: Id<T>) -> Self {
        Self(id.to_string())
    }
}

impl From<u64> for ResourceRef {
    fn from(id: u64) -> Self {
        Self(id.to_string())
    }
}

impl From<&str> for ResourceRef {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl fmt::Display for ResourceRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for ResourceRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        }))
    }
}

impl JsonSchema for ResourceRef {
    fn schema_name() -> Cow<'static, str> {
        "ResourceRef".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"]})
    }
}
