//! The rules against values that are worked out by hand from the specification.
#![allow(clippy::unwrap_used)]

mod accesses;
mod classes;
mod passes;
mod resources;
mod support;
