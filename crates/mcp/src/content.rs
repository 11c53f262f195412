//! Turns the bytes in an answer into what a model can read: pictures as images, and arrays as numbers.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ContentBlock;
use serde_json::{Value, json};
use vkreel_api::values::{Array, ElementType, Real};
use vkreel_api::{Answer, Blob, QueryError};

/// More bytes than this are of no use as text.
const MAX_BYTES: usize = 1 << 20;
const PICTURES: [(&[u8], &str); 2] = [(b"\x89PNG\r\n\x1a\n", "image/png"), (b"\xff\xd8\xff\xe0", "image/jpeg")];

/// The JSON, in which `{"image": N}` stands for the Nth of the images.
pub fn split(answer: Answer) -> Result<(Value, Vec<ContentBlock>), QueryError> {
    let mut value = serde_json::from_str(&answer.json).map_err(|error| QueryError::Unavailable(error.to_string()))?;
    let mut images = Vec::new();
    replace_blobs(&mut value, &answer.blobs, &mut images);
    Ok((value, images))
}

fn replace_blobs(value: &mut Value, blobs: &[Blob], images: &mut Vec<ContentBlock>) {
    let blob_in = |value: &Value| blobs.get(value.get("$blob")?.as_u64()? as usize);
    let element_type = value
        .get("dtype")
        .and_then(|dtype| serde_json::from_value::<ElementType>(dtype.clone()).ok());
    if let Some((dtype, data)) = element_type.zip(value.get("data").and_then(blob_in)) {
        let numbers = || {
            Array {
                dtype,
                shape: Vec::new(),
                data: data.clone(),
            }
            .numbers()
            .into_iter()
            .map(number)
            .collect()
        };
        value["data"] = too_large(data).unwrap_or_else(numbers);
    } else if let Some(blob) = blob_in(value) {
        *value = match PICTURES.iter().find(|(magic, _)| blob.starts_with(magic)) {
            Some((_, media_type)) => {
                images.push(ContentBlock::image(BASE64_STANDARD.encode(&**blob), *media_type));
                json!({"image": images.len()})
            }
            None => too_large(blob).unwrap_or_else(|| BASE64_STANDARD.encode(&**blob).into()),
        };
    } else if let Value::Array(items) = value {
        items.iter_mut().for_each(|item| replace_blobs(item, blobs, images));
    } else if let Value::Object(members) = value {
        members
            .values_mut()
            .for_each(|member| replace_blobs(member, blobs, images));
    }
}

fn too_large(blob: &Blob) -> Option<Value> {
    (blob.len() > MAX_BYTES).then(|| json!({"left_out": format!("{} bytes: ask for a smaller part", blob.len())}))
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        json!(value as i64)
    } else {
        json!(Real(value))
    }
}
