//! Reads a buffer's bytes as a tensor.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::values::{Array, ElementType};
use crate::{QueryError, Result};

/// NumPy's limit.
const MAX_DIMENSIONS: usize = 32;

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TensorType {
    Float16,
    Bfloat16,
    Float32,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
}

impl TensorType {
    /// One with the same bytes.
    fn stored(self) -> ElementType {
        match self {
            Self::Float16 => ElementType::Float16,
            Self::Float32 => ElementType::Float32,
            Self::Float64 => ElementType::Float64,
            Self::Int8 => ElementType::Int8,
            Self::Int16 => ElementType::Int16,
            Self::Int32 => ElementType::Int32,
            Self::Int64 => ElementType::Int64,
            Self::Uint8 => ElementType::Uint8,
            Self::Uint16 | Self::Bfloat16 => ElementType::Uint16,
            Self::Uint32 => ElementType::Uint32,
            Self::Uint64 => ElementType::Uint64,
        }
    }
}

pub(super) struct Tensor {
    dtype: TensorType,
    shape: Vec<usize>,
    pub byte_count: u64,
}

impl Tensor {
    /// One length may be -1, for as many as fit in `room` bytes. No shape is `[-1]`.
    pub fn fitting(dtype: TensorType, shape: Option<&[i64]>, room: u64) -> Result<Self> {
        let given = shape.unwrap_or(&[-1]);
        let refuse = |valid: String| Err(QueryError::bad_argument("shape", format!("{given:?}"), valid));
        let is_sound = given.iter().all(|it| *it >= 1 || *it == -1) && given.iter().filter(|it| **it < 0).count() < 2;
        if !is_sound || !(1..=MAX_DIMENSIONS).contains(&given.len()) {
            return refuse(format!(
                "give 1 to {MAX_DIMENSIONS} lengths of 1 or more, of which one may be -1"
            ));
        }
        let lengths = given.iter().map(|length| length.unsigned_abs());
        let least = lengths.fold(dtype.stored().size() as u64, u64::saturating_mul);
        if least > room {
            return refuse(format!("that takes {least} bytes, and there are {room}"));
        }
        let free = if given.contains(&-1) { room / least } else { 1 };
        Ok(Self {
            dtype,
            shape: given
                .iter()
                .map(|it| u64::try_from(*it).unwrap_or(free) as usize)
                .collect(),
            byte_count: least * free,
        })
    }

    /// `data` has [`Tensor::byte_count`] bytes. NumPy has no bfloat16, and each is exactly a float32.
    pub fn read(&self, data: &[u8]) -> Array {
        if self.dtype == TensorType::Bfloat16 {
            let widen = |half: &[u8; 2]| f32::from_le_bytes([0, 0, half[0], half[1]]);
            return Array::new(&self.shape, &Vec::from_iter(data.as_chunks().0.iter().map(widen)));
        }
        Array {
            dtype: self.dtype.stored(),
            shape: self.shape.clone(),
            data: data.to_vec().into(),
        }
    }
}
