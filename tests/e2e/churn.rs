//! Frames that end while many threads make, map, submit and destroy.

use crate::support::*;

const CHURN: &str = "handle-churn --threads 8 --rounds 10 --frames 2";

#[test]
fn a_whole_run_verifies() {
    for quirks in ["", DISCRETE_GPU] {
        let sandbox = Sandbox::new().quirks(quirks);
        sandbox.capture("--checksums --frame-per-submit", CHURN).succeeds();
        sandbox.verify(REEL);
    }
}

#[test]
fn frames_from_the_midst_of_it_verify() {
    for mode in ["--frames 30-60", "--last 30 --checksums"] {
        let sandbox = Sandbox::new();
        sandbox.capture(&format!("--frame-per-submit {mode}"), CHURN).succeeds();
        sandbox.verify(REEL);
    }
}

#[test]
fn standby_changes_nothing() {
    let sandbox = Sandbox::new();
    let native = sandbox.native(CHURN).succeeds();
    assert_eq!(
        sandbox.capture("--standby --frame-per-submit", CHURN).succeeds().stdout,
        native.stdout
    );
}
