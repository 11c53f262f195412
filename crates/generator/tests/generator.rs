//! Runs the generator as a developer does.
#![allow(clippy::unwrap_used)]

#[macro_use]
extern crate vkreel_test_harness;

use std::process::{Command, Output};

use vkreel_test_harness::main;

fn generator(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vkreel-generator"));
    command.args(arguments.split(' ')).output().unwrap()
}

#[test]
fn a_seed_gives_the_same_case_each_time_and_its_neighbour_another() {
    let [first, again, next] = ["print 7", "print 7", "print 8"].map(|arguments| generator(arguments).stdout);
    assert!(first == again && first != next && !first.is_empty());
}
