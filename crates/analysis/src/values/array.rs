//! Arrays of numbers, which travel as bytes and which Python sees as NumPy arrays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Blob;

/// NumPy's name for the type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ElementType {
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Int8,
    Int16,
    Int32,
    Int64,
    Float16,
    Float32,
    Float64,
}

/// Little-endian numbers, with the last index changing fastest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Array {
    pub dtype: ElementType,
    pub shape: Vec<usize>,
    pub data: Blob,
}

/// A number that an [`Array`] can hold.
pub trait Element: bytemuck::Pod {
    /// The `dtype` of an array of these.
    const TYPE: ElementType;
}

macro_rules! elements {
    ($($type:ty: $name:ident),*) => {
        $(impl Element for $type {
            const TYPE: ElementType = ElementType::$name;
        })*

        impl Array {
            /// The elements in order, whatever their type.
            pub fn numbers(&self) -> Vec<f64> {
                match self.dtype {
                    $(ElementType::$name => self.elements::<$type>().map(|element| element as f64).collect(),)*
                    ElementType::Float16 => self.elements().map(|bits| half::f16::from_bits(bits).to_f64()).collect(),
                }
            }
        }

        impl ElementType {
            /// In bytes.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$name => size_of::<$type>(),)*
                    Self::Float16 => size_of::<half::f16>(),
                }
            }
        }
    };
}

elements!(u8: Uint8, u16: Uint16, u32: Uint32, u64: Uint64, i8: Int8, i16: Int16, i32: Int32, i64: Int64, f32: Float32, f64: Float64);

impl Array {
    /// `shape` multiplies to the number of elements.
    pub fn new<T: Element>(shape: &[usize], elements: &[T]) -> Self {
        Self {
            dtype: T::TYPE,
            shape: shape.to_vec(),
            data: bytemuck::cast_slice(elements).to_vec().into(),
        }
    }

    /// The elements in order, if they are of type `T`.
    pub fn to_vec<T: Element>(&self) -> Option<Vec<T>> {
        (self.dtype == T::TYPE).then(|| self.elements().collect())
    }

    fn elements<T: Element>(&self) -> impl Iterator<Item = T> {
        self.data.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }
}
