//! The demo scene and the Vulkan test programs.
#![allow(unsafe_code)]

pub mod demo;
pub mod kit;
#[cfg(feature = "programs")]
pub mod programs;
