//! A result as JSON, with its large binary parts beside it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{QueryError, Result};

/// Bytes. In ordinary JSON they are base64; in an [`Answer`] they are `{"$blob": index}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blob(Arc<Vec<u8>>);

/// A query's result.
#[derive(Clone, Debug)]
pub struct Answer {
    pub json: String,
    /// What each `{"$blob": index}` in the JSON stands for.
    pub blobs: Vec<Blob>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum BlobInJson {
    Beside {
        #[serde(rename = "$blob")]
        index: usize,
    },
    Base64(String),
}

thread_local! {
    /// The blobs of the answer that this thread is writing or reading. Serde has no other way to pass them along.
    static BESIDE: RefCell<Option<Vec<Blob>>> = const { RefCell::new(None) };
}

fn with_blobs_beside<T>(blobs: Vec<Blob>, work: impl FnOnce() -> serde_json::Result<T>) -> Result<(T, Vec<Blob>)> {
    let outer = BESIDE.replace(Some(blobs));
    let result = work();
    let blobs = BESIDE.replace(outer).unwrap_or_default();
    Ok((
        result.map_err(|error| QueryError::Unavailable(format!("the result cannot pass as JSON: {error}")))?,
        blobs,
    ))
}

impl Answer {
    /// Serialises a result, and sets its blobs aside.
    pub fn of(result: &impl Serialize) -> Result<Self> {
        let (json, blobs) = with_blobs_beside(Vec::new(), || serde_json::to_string(result))?;
        Ok(Self { json, blobs })
    }

    /// The result as its own type.
    pub fn decode<T: DeserializeOwned>(self) -> Result<T> {
        Ok(with_blobs_beside(self.blobs, || serde_json::from_str(&self.json))?.0)
    }

    /// JSON that stands alone, with the blobs in base64.
    pub fn into_plain_json(self) -> Result<String> {
        if self.blobs.is_empty() {
            return Ok(self.json);
        }
        Ok(self
            .into_value(|blob| BASE64_STANDARD.encode(&**blob).into())?
            .to_string())
    }

    /// The JSON, with what `show` makes of each blob in its place.
    pub fn into_value(self, show: impl Fn(&Blob) -> Value) -> Result<Value> {
        fn replace(value: &mut Value, blobs: &[Blob], show: &impl Fn(&Blob) -> Value) {
            let blob = value
                .get("$blob")
                .and_then(Value::as_u64)
                .and_then(|index| blobs.get(index as usize));
            match (blob, value) {
                (Some(blob), value) => *value = show(blob),
                (_, Value::Array(items)) => items.iter_mut().for_each(|item| replace(item, blobs, show)),
                (_, Value::Object(fields)) => fields.values_mut().for_each(|field| replace(field, blobs, show)),
                _ => {}
            }
        }
        let (mut value, blobs) = with_blobs_beside(self.blobs, || serde_json::from_str(&self.json))?;
        replace(&mut value, &blobs, &show);
        Ok(value)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl Blob {
    /// The bytes, which are copied only if the blob has clones.
    pub fn into_vec(self) -> Vec<u8> {
        Arc::unwrap_or_clone(self.0)
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let in_json = BESIDE.with_borrow_mut(|beside| match beside {
            Some(blobs) => {
                blobs.push(self.clone());
                BlobInJson::Beside { index: blobs.len() - 1 }
            }
            None => BlobInJson::Base64(BASE64_STANDARD.encode(&**self)),
        });
        in_json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match BlobInJson::deserialize(deserializer)? {
            BlobInJson::Base64(text) => BASE64_STANDARD.decode(text).map(Self::from).map_err(D::Error::custom),
            BlobInJson::Beside { index } => BESIDE
                .with_borrow(|beside| beside.as_ref()?.get(index).cloned())
                .ok_or_else(|| D::Error::custom(format!("there is no blob {index}"))),
        }
    }
}

impl JsonSchema for Blob {
    fn schema_name() -> Cow<'static, str> {
        "Blob".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "contentEncoding": "base64"})
    }
}

#[cfg(test)]
mod tests {
    use super::{Answer, Blob};

    #[test]
    fn bytes_travel_beside_the_json_and_are_base64_only_on_request() {
        let result = (
            "text".to_owned(),
            vec![Blob::from(vec![1, 2, 3]), Blob::from(vec![255])],
        );
        let answer = Answer::of(&result).unwrap();
        assert_eq!(answer.json, r#"["text",[{"$blob":0},{"$blob":1}]]"#);
        assert_eq!(answer.clone().decode::<(String, Vec<Blob>)>().unwrap(), result);
        assert_eq!(answer.into_plain_json().unwrap(), r#"["text",["AQID","/w=="]]"#);
        assert_eq!(serde_json::to_string(&result).unwrap(), r#"["text",["AQID","/w=="]]"#);
    }
}
