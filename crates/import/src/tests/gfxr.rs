use serde_json::json;
use vkreel_format::{Body, Boundary};

use super::files::{Gfxr, META_COMMAND, TRIMMED_GFXR, WHOLE_GFXR};
use super::{Conversion, assert_refused, bytes};
use crate::ImportError;

const QUEUE_WAIT_IDLE: u32 = 0x1013;
const ALLOCATE_MEMORY: u32 = 0x1015;
const MAP_MEMORY: u32 = 0x1017;
const CREATE_FENCE: u32 = 0x1023;
const CREATE_BUFFER: u32 = 0x1032;
const CREATE_TEMPLATE: u32 = 0x109e;
const UPDATE_WITH_TEMPLATE: u32 = 0x10a0;

// The attributes of pointers.
const NULL: u32 = 0x1;
const SINGLE: u32 = 0x82;
const ARRAY: u32 = 0x84;

fn frames(conversion: &Conversion) -> Vec<(u64, Boundary)> {
    conversion
        .capture
        .frames()
        .iter()
        .map(|frame| (frame.number, frame.boundary))
        .collect()
}

fn empty() -> Gfxr {
    Gfxr(Vec::new())
}

/// `vkCreateFence`, with a chain of this many structs of one type, each holding the one number 1.
pub fn fence_with_chain(s_type: u32, links: usize) -> Vec<u8> {
    let chain = bytes![bytes![SINGLE, s_type].repeat(links), NULL, bytes![1u32].repeat(links)];
    empty()
        .with_call(
            CREATE_FENCE,
            bytes![3u64, SINGLE, 8u32, chain, 0u32, NULL, SINGLE, 50u64, 0u32],
        )
        .file()
}

#[test]
fn every_compression_and_arms_header_give_the_same_capture() {
    for original in [WHOLE_GFXR, TRIMMED_GFXR] {
        let expected = Conversion::of(original).contents();
        let blocks = Gfxr::parse(original);
        for method in 0..4 {
            assert!(
                Conversion::of(&blocks.compressed(method)).contents() == expected,
                "method {method}"
            );
        }
        let mut from_arm = original.to_vec();
        from_arm[7] = 0x80;
        assert!(Conversion::of(&from_arm).contents() == expected);
    }
}

#[test]
fn presents_end_frames_unless_the_file_has_markers() {
    assert_eq!(
        frames(&Conversion::of(WHOLE_GFXR))[..3],
        [0, 1, 2].map(|frame| (frame, Boundary::Present))
    );
    let marked = Gfxr::parse(WHOLE_GFXR).with(1, bytes![2u32, 1u64]);
    assert_eq!(frames(&Conversion::of(&marked.file())).len(), 1);
}

#[test]
fn a_trimmed_state_is_a_keyframe_and_frames_count_from_zero() {
    let conversion = Conversion::of(TRIMMED_GFXR);
    assert_eq!(conversion.capture.keyframes()[0].frame, 3);
    assert_eq!(frames(&conversion), [(3, Boundary::Present), (4, Boundary::Present)]);
    let records = conversion.records();
    let contents = records
        .iter()
        .filter(|record| matches!(record.body(), Body::ImageContents(_) | Body::BufferContents(_)));
    assert!(contents.clone().count() >= 2 && contents.clone().all(|record| record.is_in_keyframe()));
}

#[test]
fn an_object_that_a_trimmed_state_makes_twice_gets_two_ids() {
    let fence = bytes![3u64, SINGLE, 8u32, NULL, 0u32, NULL, SINGLE, 50u64, 0u32];
    let state = empty()
        .with(2, bytes![1u32, 1u64])
        .with_call(CREATE_FENCE, fence.clone())
        .with_call(CREATE_FENCE, fence);
    let fences = Conversion::of(&state.with(2, bytes![2u32, 1u64]).file()).calls("vkCreateFence");
    assert_eq!(fences[0]["pFence"], 50);
    assert_ne!(fences[1]["pFence"], 50);
}

#[test]
fn a_program_may_know_the_address_of_a_buffer_in_a_trimmed_state() {
    let buffer = |id: u64, usage: u32| {
        bytes![
            3u64, SINGLE, 12u32, NULL, 0u32, 16u64, usage, 0u32, 0u32, NULL, NULL, SINGLE, id, 0u32
        ]
    };
    let state = empty()
        .with(2, bytes![1u32, 1u64])
        .with_call(CREATE_BUFFER, buffer(50, 0x2_0000));
    let state = state
        .with_call(CREATE_BUFFER, buffer(51, 0x20))
        .with(2, bytes![2u32, 1u64]);
    let records = Conversion::of(&state.with_call(CREATE_BUFFER, buffer(52, 0x2_0000)).file()).records();
    let untold = records.iter().filter_map(|record| match record.body() {
        Body::ApiCall(call) => Some(call.decode_facts().unwrap().has_untold_address),
        _ => None,
    });
    assert_eq!(untold.collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_mapped_write_counts_from_the_mapping() {
    let file = empty()
        .with_call(
            ALLOCATE_MEMORY,
            bytes![3u64, SINGLE, 5u32, NULL, 1004u64, 0u32, NULL, SINGLE, 9u64, 0u32],
        )
        .with_call(
            MAP_MEMORY,
            bytes![3u64, 9u64, 900u64, u64::MAX, 0u32, SINGLE, 0x7000u64, 0u32],
        )
        .with(META_COMMAND, bytes![0x1_0002u32, 1u64, 9u64, 100u64, 6u64, "abcdef"]);
    let records = Conversion::of(&file.file()).records();
    let Body::MemoryWrite(write) = records[2].body() else {
        panic!("the write is missing")
    };
    assert_eq!(write.iter().collect::<Vec<_>>(), [(1000, &b"abcd"[..])]);
}

#[test]
fn template_data_is_dealt_out_to_the_entries() {
    let entry = |binding: u32, count: u32, kind: u32| bytes![binding, 0u32, count, kind, 0u64, 0u64];
    let entries = bytes![
        entry(0, 1, 6),
        entry(1, 2, 2),
        entry(2, 4, 1_000_138_000),
        entry(3, 1, 7)
    ];
    let info = bytes![
        1_000_085_000u32,
        NULL,
        0u32,
        4u32,
        ARRAY,
        4u64,
        entries,
        0u32,
        7u64,
        0u32,
        0u64,
        0u32
    ];
    let images = bytes![99u64, 21u64, 5u32, 99u64, 22u64, 1u32];
    let buffers = bytes![31u64, 16u64, 32u64, 32u64, 0u64, 8u64];
    let data = bytes![
        SINGLE,
        2u64,
        2u64,
        0u64,
        images,
        buffers,
        4u64,
        1_000_138_000u32,
        "abcd"
    ];
    let file = empty()
        .with_call(CREATE_TEMPLATE, bytes![3u64, SINGLE, info, NULL, SINGLE, 40u64, 0u32])
        .with_call(UPDATE_WITH_TEMPLATE, bytes![3u64, 41u64, 40u64, data]);
    let writes = &Conversion::of(&file.file()).calls("vkUpdateDescriptorSetWithTemplate")[0]["pData"];
    assert_eq!(
        writes[0]["pBufferInfo"],
        json!([{"buffer": 31, "offset": 16, "range": 32}])
    );
    assert_eq!(
        writes[1]["pImageInfo"][1],
        json!({"sampler": null, "imageView": 22, "imageLayout": "VK_IMAGE_LAYOUT_GENERAL"})
    );
    assert_eq!(writes[2]["pNext"][0]["pData"], "YWJjZA==");
    assert_eq!(writes[3]["pBufferInfo"][0]["buffer"], 32);
}

#[test]
fn asset_blocks_run_in_place_and_only_from_beside_the_capture() {
    let mut capture = Gfxr::parse(TRIMMED_GFXR);
    let is_upload = |block: &(u32, Vec<u8>)| block.0 == META_COMMAND && matches!(block.1[0], 7 | 8);
    let first = capture.0.iter().position(is_upload).unwrap();
    let count = capture.0[first..].iter().take_while(|block| is_upload(block)).count();
    let name = "/elsewhere/../a.gfxa";
    let reference = (
        META_COMMAND,
        bytes![0x1_0022u32, 1u64, count as u32, 24u64, name.len() as u32, name],
    );
    let assets = Gfxr(capture.0.splice(first..first + count, [reference.clone()]).collect());
    let convert = |assets: &[u8]| Conversion::with_files(&capture.file(), &[("a.gfxa", assets)]);

    let surplus = assets.with_call(QUEUE_WAIT_IDLE, bytes![4u64, 0u32]).compressed(3);
    assert!(convert(&surplus).unwrap().contents() == Conversion::of(TRIMMED_GFXR).contents());
    let missing = Conversion::with_files(&capture.file(), &[]).err().unwrap();
    assert!(matches!(missing, ImportError::MissingAssets { name, .. } if name.as_os_str() == "a.gfxa"));
    assert!(
        convert(&Gfxr(vec![reference]).file())
            .err()
            .unwrap()
            .to_string()
            .contains("refers to another")
    );
}

#[test]
fn the_environment_and_the_capture_settings_stay_out() {
    let secret = "TOKEN=hunter2";
    let label = "operation";
    let settings = format!(r#"{{"gfxrecon-version": "1.0.5", "capture-parameters": "{secret}"}}"#);
    let mut file = Gfxr::parse(WHOLE_GFXR);
    file.0.insert(
        0,
        (
            5,
            bytes![2u32, label.len() as u32, settings.len() as u64, label, &*settings],
        ),
    );
    let conversion = Conversion::of(
        &file
            .with(META_COMMAND, bytes![0x1_0020u32, 1u64, secret.len() as u64, secret])
            .file(),
    );
    assert!(conversion.contents() == Conversion::of(WHOLE_GFXR).contents());
    let described = format!("{:?} {:?}", conversion.converted, conversion.capture.description());
    assert!(described.contains("GFXReconstruct 1.0.5") && !described.contains("hunter2"));
}

#[test]
fn what_is_unknown_is_named() {
    let unknown = Gfxr::parse(WHOLE_GFXR)
        .with_call(0x1fff, Vec::new())
        .with(META_COMMAND, bytes![0x1_0063u32])
        .with(77, bytes![0u8]);
    let limitations = Conversion::of(&unknown.file()).capture.summary().limitations.join("\n");
    assert!(
        ["call 0x1fff", "meta-command 99", "type 77"]
            .iter()
            .all(|name| limitations.contains(name)),
        "{limitations}"
    );

    let mut file = Gfxr::parse(WHOLE_GFXR);
    file.0.extend(Gfxr::parse(&fence_with_chain(1_999_999_000, 1)).0);
    assert_eq!(
        Conversion::of(&file.file()).converted.limitations,
        ["vkCreateFence was left out: this vkreel cannot read a struct whose sType is 1999999000"]
    );
    assert_refused(&bytes!["GFXR", 1u32, 2u32, 0u32], "version 1.2");
    assert_refused(&bytes!["GFXR", 0u32, 0u32, 1u32, 1u32, 9u32], "compression method 9");
}
