//! Tests that drive the `vkreel` command as a user does.
#![allow(unsafe_code, clippy::unwrap_used)]

#[macro_use]
extern crate vkreel_test_harness;

mod audit;
mod capture;
mod churn;
mod comparing;
mod comparing_reach;
mod damage;
mod device_contents;
mod faults;
mod files;
mod fixtures;
mod hazards;
mod import;
mod inspect;
mod keyframes;
mod mapped_memory;
mod memory;
mod modern_features;
mod mutants;
mod options;
mod portable;
mod replay;
mod secrets;
mod sessions;
mod support;
mod targets;
mod travel;
mod verifying;
mod viewer;

use vkreel_test_harness::main;
