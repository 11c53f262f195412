//! What `--verify` covers, what it lists as unchecked, and programs that assume more than the layer offers.

use vkreel_format::Body;
use vkreel_schema::Command;

use crate::inspect::Inspected;
use crate::support::*;

#[test]
fn a_copied_timestamp_hides_only_its_own_bytes() {
    for sandbox in [Sandbox::new(), Sandbox::new().quirks(DISCRETE_GPU)] {
        let sandbox = sandbox.round_trip("timestamp-among-results").unwrap();
        let unchecked = sandbox.verify(REEL)["unchecked"].take();
        let [sentence] = unchecked.as_array().unwrap().as_slice() else {
            panic!("{unchecked}")
        };
        let sentence = sentence.as_str().unwrap();
        assert!(
            sentence.starts_with("timestamps, within bytes 192 to 199 of") && sentence.contains("results"),
            "{sentence}"
        );
        sandbox
            .vkreel(&format!("replay {REEL} --verify"))
            .succeeds()
            .prints(sentence);
        sandbox.drop_last_command("edited.reel", Command::CmdDispatch);
        sandbox.verify_fails("edited.reel");
    }
}

#[test]
fn counted_samples_are_verified_whether_they_are_copied_or_read() {
    let sandbox = Sandbox::with_capture("queries");
    sandbox.drop_last_command("edited.reel", Command::CmdDraw);
    let failures =
        sandbox.vkreel("replay edited.reel --verify --json").exits(1).json()["checks"]["failures"].to_string();
    assert!(
        failures.contains("8 bytes at offset 0 of memory") && failures.contains("from query 0 of pool"),
        "{failures}"
    );
}

#[test]
fn results_are_verified_while_other_work_is_always_in_flight() {
    let sandbox = Sandbox::with_capture("frames-in-flight");
    let records = sandbox.records();
    let first_wait = records
        .iter()
        .position(|it| matches!(it.body(), Body::ApiCall(it) if it.command() == Command::WaitForFences));
    let until_next_call = records[first_wait.unwrap() + 1..]
        .iter()
        .take_while(|it| !matches!(it.body(), Body::ApiCall(_)));
    // The program reads its first output there.
    assert!(
        until_next_call
            .map(|it| it.body())
            .any(|it| matches!(it, Body::MemoryHash(it) if it.size == 16384))
    );
    assert_eq!(sandbox.verify(REEL)["unchecked"], json!([]));
}

#[test]
fn a_drivers_shader_binary_is_refused_and_the_layers_keeps_its_spirv() {
    const PROGRAM: &str = "shader-cache --cache shaders.bin";
    let sandbox = Sandbox::new();
    let Some(_) = sandbox.native(PROGRAM).unless_unsupported() else {
        return;
    };
    let drivers = std::fs::read(sandbox.path("shaders.bin")).unwrap();
    for options in ["", "--trusting true"] {
        std::fs::write(sandbox.path("shaders.bin"), &drivers).unwrap();
        sandbox
            .capture("--checksums", &format!("{PROGRAM} {options}"))
            .succeeds()
            .prints("compiled");
        sandbox.verify(REEL);
    }
    sandbox
        .capture("--checksums", PROGRAM)
        .succeeds()
        .prints("from the cache");
    sandbox.verify(REEL);

    let mut damaged = std::fs::read(sandbox.path("shaders.bin")).unwrap();
    damaged[200] ^= 1;
    std::fs::write(sandbox.path("shaders.bin"), damaged).unwrap();
    sandbox.capture("", PROGRAM).succeeds().prints("compiled");

    let frame = Inspected::within(sandbox, PROGRAM).unwrap();
    let shader = frame.ask("disassemble_shader", json!({"stage": "compute"})).to_string();
    assert!(shader.contains("atomicAdd"), "{shader}");
}

#[test]
fn a_hidden_extension_that_is_enabled_anyway_is_named() {
    let sandbox = Sandbox::new();
    let extension = match sandbox
        .vkreel("doctor --extensions")
        .stdout
        .contains("VK_NV_copy_memory_indirect")
    {
        true => "VK_NV_copy_memory_indirect",
        false => "VK_KHR_copy_memory_indirect",
    };
    let program = format!("assumed-extension --extension {extension}");
    let Some(native) = sandbox.native(&program).unless_unsupported() else {
        return;
    };
    assert_eq!(sandbox.capture("", &program).says(extension).stdout, native.stdout);
    sandbox.vkreel(&format!("replay {REEL}")).exits(3).says(extension);
}

#[test]
fn an_extension_that_the_user_hid_is_named_and_captured() {
    let sandbox = Sandbox::new();
    let run = sandbox.capture(
        "--checksums --hide-extension VK_KHR_push_descriptor",
        "assumed-extension",
    );
    run.succeeds().says("enabled VK_KHR_push_descriptor");
    sandbox.verify(REEL);
}
