use std::collections::BTreeMap;

use serde_json::json;
use vkreel_format::{Attachment, Body};

use super::files::{INDIRECT_RDC, LZ4, Rdc, SECONDARIES_RDC, ZSTD};
use super::{Conversion, assert_refused, bytes};

pub const CAPTURE_BEGIN: u16 = 4;
pub const CAPTURE_END: u16 = 6;
const CREATE_SEMAPHORE: u32 = 1025;
const RESET_FENCES: u32 = 1028;
const UPDATE_DESCRIPTOR_SETS: u32 = 1036;
const DEVICE_WAIT_IDLE: u32 = 1040;
const QUEUE_SUBMIT: u32 = 1041;
const WAIT_SEMAPHORES: u32 = 1137;
const QUEUE_ANNOTATION: u32 = 1234;

// Objects of the capture of indirect draws.
pub const DEVICE: u64 = 9;
const QUEUE: u64 = 125;
const COUNT_BUFFER: u64 = 180;

pub const NO_MESSAGES: u64 = 0;

pub fn events(conversion: &Conversion) -> Vec<(u32, &'static str)> {
    let mut events = Vec::new();
    for record in conversion.records() {
        match record.body() {
            Body::ApiCall(call) => events.extend(record.header().event_id.map(|id| (id, call.entry.name()))),
            Body::Recording(recording) => {
                events.extend(
                    recording
                        .commands()
                        .map(Result::unwrap)
                        .map(|item| (item.event_id.unwrap(), item.entry.name())),
                );
            }
            _ => {}
        }
    }
    events.sort_unstable();
    events
}

#[test]
fn events_have_renderdocs_ids() {
    let fixtures = [
        (INDIRECT_RDC, include_str!("../../fixtures/indirect-draws.events")),
        (SECONDARIES_RDC, include_str!("../../fixtures/secondaries.events")),
    ];
    for (file, listed) in fixtures {
        let line = |line: &'static str| {
            line.split_once(' ')
                .map(|(id, name)| (id.parse::<u32>().unwrap(), name))
                .unwrap()
        };
        let (listed, events): (BTreeMap<_, _>, _) = (listed.lines().map(line).collect(), events(&Conversion::of(file)));
        for (id, name) in &events {
            // RenderDoc shows the end of a secondary as part of the command that executes it.
            assert!(
                listed[id] == *name || (listed[id], *name) == ("vkCmdExecuteCommands", "vkEndCommandBuffer"),
                "{id}"
            );
        }
        let direct_draws = listed.iter().filter(|event| *event.1 == "vkCmdDraw");
        assert!(
            direct_draws
                .into_iter()
                .all(|(id, name)| events.contains(&(*id, *name)))
        );
        assert_eq!(events.last().unwrap().0 + 1, *listed.last_key_value().unwrap().0);
    }
}

#[test]
fn initial_contents_and_names_keep_their_resource_ids() {
    let conversion = Conversion::of(INDIRECT_RDC);
    let names = conversion.calls("vkSetDebugUtilsObjectNameEXT");
    let count = json!({"objectType": "VK_OBJECT_TYPE_BUFFER", "objectHandle": COUNT_BUFFER, "pObjectName": "count"});
    assert!(names.iter().any(|call| call["pNameInfo"] == count));
    assert!(conversion.records().iter().any(|record| {
        matches!(record.body(), Body::BufferContents(it) if it.buffer.raw() == COUNT_BUFFER && it.data == [2, 0, 0, 0])
    }));
}

#[test]
fn every_compression_and_version_gives_the_same_capture() {
    let expected = Conversion::of(INDIRECT_RDC).contents();
    let rdc = Rdc::parse(INDIRECT_RDC);
    for (flags, block_size) in [(0, 1), (LZ4, 64 << 10), (LZ4, 1 << 20), (ZSTD, 4 << 10)] {
        assert!(
            Conversion::of(&rdc.compressed(flags, block_size)).contents() == expected,
            "{flags} {block_size}"
        );
    }
    for version in [0x16, 0x17, 0x18, 0x19, 0x20] {
        assert!(Conversion::of(&Rdc { version, ..rdc.clone() }.file()).contents() == expected);
    }
}

#[test]
fn what_is_unknown_is_named() {
    let rdc = Rdc::parse(INDIRECT_RDC);
    for version in [0x14, 0x1a, 0x21] {
        assert_refused(
            &Rdc { version, ..rdc.clone() }.file(),
            &format!("version {version:#x}, from RenderDoc 1.41"),
        );
    }
    let changed = rdc
        .with_chunk(CAPTURE_END, 1999, Vec::new())
        .with_chunk(CAPTURE_END, 1218, Vec::new())
        .with_chunk(CAPTURE_END, DEVICE_WAIT_IDLE, bytes![DEVICE, 7u32, NO_MESSAGES]);
    assert_eq!(
        Conversion::of(&changed.file()).capture.summary().limitations,
        [
            "chunk 1999 was left out: this vkreel cannot read that chunk",
            "vkGetDescriptorEXT was left out: this vkreel cannot read that chunk",
            "vkDeviceWaitIdle was left out: this vkreel cannot read it (unknown bytes follow its parameters)",
        ]
    );
}

#[test]
fn an_annotation_takes_no_event_id() {
    let rdc = Rdc::parse(INDIRECT_RDC).with_chunk(QUEUE_SUBMIT as u16, QUEUE_ANNOTATION, bytes![QUEUE]);
    assert_eq!(
        events(&Conversion::of(&rdc.file())),
        events(&Conversion::of(INDIRECT_RDC))
    );
}

#[test]
fn a_recording_that_is_submitted_twice_has_new_ids_in_a_command_buffer_of_its_own() {
    let first = &Conversion::of(INDIRECT_RDC).calls("vkQueueSubmit")[0]["pSubmits"][0]["pCommandBuffers"][0];
    let batch = bytes![
        4u32,
        0u8,
        0u32,
        0u64,
        0u64,
        1u32,
        1u64,
        first.as_u64().unwrap(),
        0u32,
        0u64
    ];
    let again = Rdc::parse(INDIRECT_RDC).with_chunk(
        CAPTURE_END,
        QUEUE_SUBMIT,
        bytes![QUEUE, 1u32, 1u64, batch, 0u64, NO_MESSAGES],
    );
    let conversion = Conversion::of(&again.file());
    assert_ne!(
        &conversion.calls("vkQueueSubmit")[1]["pSubmits"][0]["pCommandBuffers"][0],
        first
    );
    assert!(events(&conversion).windows(2).all(|pair| pair[0].0 < pair[1].0));
}

#[test]
fn semaphores_start_as_the_frame_needs_them() {
    let semaphore = |id: u64, chain: Vec<u8>| bytes![DEVICE, 9u32, chain, 0u32, 0u8, id];
    let timeline = bytes![1u8, 1_000_207_002u32, 1u8, 1_000_207_002u32, 0u8, 1u32, 0u64];
    let batch = bytes![4u32, 0u8, 1u32, 1u64, 900u64, 1u64, 1u32, 0u32, 0u64, 0u32, 0u64];
    let wait = bytes![
        DEVICE,
        1_000_207_004u32,
        0u8,
        1u32,
        1u64,
        901u64,
        1u64,
        41u64,
        u64::MAX,
        NO_MESSAGES
    ];
    let rdc = Rdc::parse(INDIRECT_RDC)
        .with_chunk(CAPTURE_BEGIN, CREATE_SEMAPHORE, semaphore(900, bytes![0u8]))
        .with_chunk(CAPTURE_BEGIN, CREATE_SEMAPHORE, semaphore(901, timeline))
        .with_chunk(
            CAPTURE_END,
            QUEUE_SUBMIT,
            bytes![QUEUE, 1u32, 1u64, batch, 0u64, NO_MESSAGES],
        )
        .with_chunk(CAPTURE_END, WAIT_SEMAPHORES, wait);
    let conversion = Conversion::of(&rdc.file());
    assert_eq!(
        conversion.calls("vkQueueSubmit")[0]["pSubmits"][0]["pSignalSemaphores"],
        json!([900])
    );
    assert_eq!(
        conversion.calls("vkSignalSemaphore")[0]["pSignalInfo"],
        json!({"semaphore": 901, "value": 41})
    );
}

#[test]
fn a_write_to_a_set_that_the_file_lacks_is_dropped() {
    let write = bytes![
        35u32,
        0u8,
        777u64,
        0u32,
        0u32,
        1u32,
        7u32,
        0u64,
        1u64,
        COUNT_BUFFER,
        0u64,
        4u64,
        0u64
    ];
    let update = bytes![DEVICE, 1u32, 1u64, write, 0u32, 0u64, NO_MESSAGES];
    let conversion = Conversion::of(
        &Rdc::parse(INDIRECT_RDC)
            .with_chunk(CAPTURE_END, UPDATE_DESCRIPTOR_SETS, update)
            .file(),
    );
    assert_eq!(
        conversion.calls("vkUpdateDescriptorSets").last().unwrap()["descriptorWriteCount"],
        0
    );
}

#[test]
fn a_stored_validation_message_follows_its_call() {
    let payload = bytes![DEVICE, 0u32, 0u64, 1u64, 0u32, 0u32, 0u32, 0u32, 255u32, 4u32, "oops"];
    let records = Conversion::of(
        &Rdc::parse(INDIRECT_RDC)
            .with_chunk(CAPTURE_END, RESET_FENCES, payload)
            .file(),
    )
    .records();
    let Body::Message(message) = records[records.len() - 2].body() else {
        panic!("the message is missing")
    };
    assert_eq!((message.severity, message.text), (0x1000, &b"oops"[..]));
}

#[test]
fn another_apis_capture_is_described_and_has_no_frame() {
    let empty = Rdc {
        driver: 2,
        version: 0x23,
        frame: bytes![6u32, 0u32],
    };
    let rdc = empty
        .with_chunk(CAPTURE_END, 1001, bytes![1u64])
        .with_chunk(CAPTURE_END, 1001, Vec::new());
    let Conversion { converted, capture } = Conversion::of(&rdc.with_chunk(CAPTURE_END, 9999, Vec::new()).file());
    let origin = converted.origin;
    assert_eq!((&*origin.api, &*origin.tool_version), ("OpenGL", "1.41 0123456789"));
    assert_eq!(
        json!(origin.chunks),
        json!({"CaptureEnd": 1, "chunk 9999": 1, "MakeContextCurrent": 2})
    );
    assert!(origin.why_not_replayable().unwrap().contains("vkreel capture --gl"));
    assert_eq!(capture.attachment(Attachment::Thumbnail).unwrap().unwrap(), b"JPEG");
    assert_eq!(
        (capture.frames().len(), capture.description().host.os_version.as_deref()),
        (0, Some("Windows"))
    );
}
