//! What a layout is, whether it was written as text or is a shader's.

use std::collections::BTreeMap;

use crate::DataType;

/// What lies at an address.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointee {
    pub data_type: DataType,
    /// The bytes from one value to the next. A block has none, since there is only one of it.
    pub stride: Option<u64>,
}

/// By the names that [`DataType::pointee`] gives.
pub type Pointees = BTreeMap<String, Pointee>;

/// A type that bytes are read as, and all that its pointers may lead to.
#[derive(Clone, Debug, PartialEq)]
pub struct BufferLayout {
    pub root: Pointee,
    pub pointees: Pointees,
}
