//! Wrong questions, missing drivers and damaged captures.

use vkreel_api::{GpuUse, Inspector, Reader, catalogue};
use vkreel_format::{ApiCall, Body, Message, Record, Recording};

use super::*;

#[test]
fn a_wrong_argument_is_named_with_what_is_valid() {
    let frame = Inspected::of("labelled-meshes").unwrap();
    let ([draw, _, _], last) = (frame.work(), frame.ask("list_events", json!({}))["total"].take());
    let cases = [
        (
            "get-pipeline-state --event-id 9999".to_owned(),
            format!("no event 9999: its events are 1 to {last}"),
        ),
        (
            "get-mesh --event-id 1".into(),
            format!("event 1 is vkQueueSubmit, not a draw with vertices: the nearest is event {draw}"),
        ),
        (
            "list-actions --frame 7".into(),
            "no frame 7: it holds frames 0 to 2".into(),
        ),
        (
            "get-texture-stats --resource-id cavnas".into(),
            "'cavnas' does not name an image: the frame has".into(),
        ),
        ("get-buffer-data --resource-id canvas".into(), "(vertices)".into()),
        (
            "get-buffer-data --resource-id indices --offset 12".into(),
            "offset cannot be 12: the valid range is 0 to 11".into(),
        ),
        (
            "disassemble-shader --stage vortex".into(),
            "'vortex': use one of vertex,".into(),
        ),
        (
            "disassemble-shader --stage geometry".into(),
            "are vertex, fragment".into(),
        ),
        (
            "get-cbuffer-contents --stage vertex --slot 2".into(),
            "slot cannot be 2: the valid range is 0 to 1".into(),
        ),
        (
            "pick-pixel --x 3 --y 64".into(),
            "y cannot be 64: the valid range is 0 to 63".into(),
        ),
        (
            "pick-pixel --x 3 --y 4 --mip 1".into(),
            "mip cannot be 1: the valid range is 0 to 0".into(),
        ),
        (
            "read-texture-pixels --x 60 --w 5".into(),
            "w cannot be 5: with x at 60, the valid range is 1 to 4".into(),
        ),
        (
            "save-texture --resource-id canvas --path a.gif".into(),
            "'gif': use png,".into(),
        ),
    ];
    for (question, message) in cases {
        frame
            .sandbox
            .vkreel(&format!("inspect {REEL} {question}"))
            .exits(2)
            .says(&message);
    }
    frame
        .sandbox
        .vkreel(&format!("inspect {REEL} save-render-target --path {REEL}/a.png"))
        .exits(3)
        .says("cannot write test.reel/a.png");
    let too_early = format!("inspect {REEL} get-buffer-data --resource-id passing --event-id {draw}");
    frame
        .sandbox
        .vkreel(&too_early)
        .exits(3)
        .says("'passing' has no contents");
}

#[test]
fn state_needs_no_driver() {
    let sandbox = Sandbox::new();
    if sandbox.capture("", "indirect-draws").unless_unsupported().is_none() {
        return;
    }
    let sandbox = sandbox
        .env("VK_DRIVER_FILES", "none.json")
        .env("VK_ICD_FILENAMES", "none.json");
    let draw = sandbox.json(&format!("inspect {REEL} get-draw-call-state"))["event_id"].take();
    let needs_nothing = |entry: &&vkreel_api::Entry| entry.arguments().iter().all(|argument| !argument.is_required);
    for entry in catalogue()
        .iter()
        .filter(|entry| entry.gpu == GpuUse::Never)
        .filter(needs_nothing)
    {
        let stage = if entry.arguments().iter().any(|argument| argument.name == "stage") {
            "--stage vertex"
        } else {
            ""
        };
        assert!(
            !sandbox
                .vkreel(&format!("inspect {REEL} {} {stage}", entry.name))
                .succeeds()
                .stdout
                .is_empty()
        );
    }
    let action = sandbox.json(&format!("inspect {REEL} get-action --event-id {draw}"));
    assert!(
        action["note"].is_string() && action["indirect"]["max_count"] == 3,
        "{action}"
    );
    sandbox
        .vkreel(&format!("inspect {REEL} pick-pixel --x 0 --y 0"))
        .exits(3)
        .says("driver");
}

#[test]
fn a_stored_message_belongs_to_the_event_of_its_command() {
    let frame = Inspected::of("rectangles").unwrap();
    let mut records = frame.sandbox.records();
    let last = records
        .iter()
        .rposition(|record| matches!(record.body(), Body::Recording(_)))
        .unwrap();
    let Body::Recording(Recording { command_buffer, .. }) = records[last].body() else {
        unreachable!()
    };
    let message = Message {
        severity: 0x1000,
        command_buffer,
        command_index: 2,
        id: b"VUID-1",
        text: b"wrong",
    };
    records.insert(last, Record::new(&Default::default(), &Body::Message(message)));
    frame.sandbox.save_records("noted.reel", &records);
    // The submit is event 1, and the command with index 0 is event 2.
    let stored = json!([{"event_id": 4, "severity": "error", "id": "VUID-1", "text": "wrong"}]);
    assert_has(
        &frame.sandbox.json("inspect noted.reel list-messages")["messages"],
        stored.clone(),
    );
    assert_has(
        &frame.sandbox.json("inspect noted.reel get-event --event-id 4")["messages"],
        stored,
    );
}

#[test]
fn quirks_are_those_of_the_captured_device() {
    const ARM: u32 = 0x13b5;
    let sandbox = Inspected::of("rectangles").unwrap().sandbox;
    let vendor = Reader::open(&sandbox.path(REEL)).unwrap().summary().devices[0]
        .vendor_id
        .to_le_bytes();
    let records = sandbox.records().into_iter().map(|record| match record.body() {
        Body::ApiCall(call) if call.command() == vkreel_schema::Command::CreateDevice => {
            let mut facts = call.facts.to_vec();
            let at = call.facts.windows(4).position(|it| it == vendor).unwrap();
            facts[at..at + 4].copy_from_slice(&ARM.to_le_bytes());
            Record::new(&record.header(), &Body::ApiCall(ApiCall { facts: &facts, ..call }))
        }
        _ => record.clone(),
    });
    sandbox.save_records("mali.reel", &records.collect::<Vec<_>>());
    let quirks = |file: &str| sandbox.json(&format!("inspect {file} get-capture-info"))["known_gpu_quirks"].to_string();
    assert!(quirks("mali.reel").contains("Mali: ") && !quirks("mali.reel").contains("Adreno"));
}

#[test]
fn calls_with_wrong_values_give_errors_and_never_a_panic() {
    let queries = [
        "list_actions",
        "list_passes",
        "get_frame_overview",
        "get_draw_call_state",
        "analyze_state_changes",
    ];
    let mut seed = 1u64;
    let mut random = |limit: usize| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    for program in [
        "labelled-meshes --frames 1",
        "subpasses --frames 1",
        "secondaries --frames 1",
    ] {
        let sandbox = Inspected::of(program).unwrap().sandbox;
        let sound = sandbox.records();
        let mut answered = 0;
        for _ in 0..60 {
            let mut spoil = |bytes: &[u8]| {
                let mut bytes = bytes.to_vec();
                if bytes.len() > 4 && random(20) == 0 {
                    let at = random(bytes.len() - 4);
                    bytes[at..at + 4].copy_from_slice(&[u32::MAX, 0, 1, 1 << 31][random(4)].to_le_bytes());
                }
                bytes
            };
            let records = sound.iter().map(|record| match record.body() {
                Body::ApiCall(call) => Record::new(
                    &record.header(),
                    &Body::ApiCall(ApiCall {
                        args: &spoil(call.args),
                        ..call
                    }),
                ),
                Body::Recording(recording) => {
                    let mut list = Vec::new();
                    for item in recording.commands().map(Result::unwrap) {
                        vkreel_codec::ListItem {
                            args: &spoil(item.args),
                            ..item
                        }
                        .append_to(&mut list);
                    }
                    Record::new(
                        &record.header(),
                        &Body::Recording(Recording {
                            list: &list,
                            ..recording
                        }),
                    )
                }
                _ => record.clone(),
            });
            sandbox.save_records("spoilt.reel", &records.collect::<Vec<_>>());
            let frame = Inspector::new(Reader::open(&sandbox.path("spoilt.reel")).unwrap(), None, None).unwrap();
            let entries = catalogue().iter().filter(|entry| queries.contains(&entry.name));
            answered += entries.filter(|entry| entry.run(Value::Null, &frame).is_ok()).count();
        }
        assert!(
            answered > 0,
            "every spoilt capture of {program} was refused, so the model was not reached"
        );
    }
}
