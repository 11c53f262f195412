//! Runs the generator as a developer does.
#![allow(clippy::unwrap_used)]

#[macro_use]
extern crate vkreel_test_harness;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use vkreel_test_harness::{main, skip_part};

const GENERATOR: &str = env!("CARGO_BIN_EXE_vkreel-generator");

/// What it printed, if it ended with that status.
fn generator(arguments: &[&str], status: i32) -> String {
    let mut command = Command::new(GENERATOR);
    // Lavapipe then compiles more quickly, and compiling is most of the time.
    let output = command.args(arguments).env("GALLIVM_PERF", "nopt").output().unwrap();
    let [printed, said] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output.status.code(), Some(status), "{arguments:?}\n{printed}{said}");
    printed.into_owned()
}

#[test]
fn a_seed_gives_the_same_case_each_time_and_its_neighbour_another() {
    let [first, again, next] = ["7", "7", "8"].map(|seed| generator(&["print", seed], 0));
    assert!(first == again && first != next);
}

#[test]
fn a_wrong_answer_is_found_and_shrunk_to_the_command_that_it_is_about() {
    let folder = tempfile::tempdir().unwrap();
    let [liar, case] = ["liar", "case.json"].map(|name| folder.path().join(name).display().to_string());
    let script = format!(
        "#!/bin/sh\n[ \"$1\" = inspect ] || exec '{GENERATOR}' vkreel \"$@\"\n\
         '{GENERATOR}' vkreel \"$@\" | sed s/scissor_clipped/sample_masked/\n"
    );
    std::fs::write(&liar, script).unwrap();
    std::fs::set_permissions(&liar, std::fs::Permissions::from_mode(0o755)).unwrap();
    let scissored = r#"{"draw":{"settings":{"viewport":{"scissor":[4,4,4,4]}},"sub_draws":[{"rectangles":[{}]}]}}"#;
    let case_with = |before: &str, steps: &str| {
        let pass = format!(r#"{{"pass":{{"slots":{{"0":{{"image":1}}}},"subpasses":[{{"steps":[{steps}]}}]}}}}"#);
        let scene = format!(r#"{{"images":{{"1":{{}}}},"frames":[[{before}{pass}]]}}"#);
        format!(r#"{{"questions":[{{"place":{{"image":1}}}}],"scene":{scene}}}"#)
    };
    std::fs::write(
        &case,
        case_with(r#"{"fill_buffer":{}},"#, &format!(r#"{{"clear":{{}}}},{scissored}"#)),
    )
    .unwrap();
    generator(&["check", &case], 0);
    let report = generator(&["check", &case, "--vkreel", &liar], 1);
    assert!(
        report.contains(r#"Vkreel: pixel_history: ["sample_masked"] for ["scissor_clipped"]"#),
        "{report}"
    );
    assert_eq!(
        generator(&["shrink", &case, "--vkreel", &liar], 0).trim(),
        case_with("", scissored)
    );
}

/// Each file in `cases` is a shrunk seed that once got a wrong answer.
#[test]
fn shrunk_cases_agree_with_the_model() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let mut files = Vec::from_iter(
        folder
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path().display().to_string()),
    );
    files.sort();
    files.retain(|file| {
        let said = Command::new(GENERATOR).args(["program", file]).output().unwrap().stderr;
        let is_lacking = String::from_utf8_lossy(&said).contains("the driver lacks");
        if is_lacking {
            let name = Path::new(file).file_stem().unwrap();
            skip_part(&format!("{}: the driver lacks a feature", name.display()));
        }
        !is_lacking
    });
    let arguments = Vec::from_iter(["check"].into_iter().chain(files.iter().map(String::as_str)));
    generator(&arguments, 0);
}

#[test]
fn seeds_agree_with_the_model() {
    let summary = generator(&["run", "--seeds", "0..400", "--step", "2"], 0);
    assert!(summary.contains("200 seeds: 200 agree"), "{summary}");
    if let Some(lack) = summary.lines().find(|line| line.ends_with("is not installed")) {
        skip_part(lack);
    }
}
