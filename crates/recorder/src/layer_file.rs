//! The name and the hash of the layer's library. `build.rs` includes this file too.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub fn name() -> String {
    format!("{DLL_PREFIX}vkreel_layer{DLL_SUFFIX}")
}

pub fn hash(contents: &[u8]) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(contents))
}
