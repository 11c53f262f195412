use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::files::{
    CALL, COMPRESSED, Gfxr, INDIRECT_RDC, META_COMMAND, Rdc, SECONDARIES_RDC, TRIMMED_GFXR, WHOLE_GFXR, ZSTD,
};
use super::gfxr::fence_with_chain;
use super::{Conversion, assert_refused, bytes};

const EXPORT_FENCE_INFO: u32 = 1_000_113_000;
const RESET_FENCES: u32 = 0x1025;

/// The fixtures as they are, and expanded so that a change reaches the parsers.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let rdc = [INDIRECT_RDC, SECONDARIES_RDC].map(|file| Rdc::parse(file).file());
    let gfxr = [WHOLE_GFXR, TRIMMED_GFXR].map(|file| Gfxr::parse(file).file());
    rdc.into_iter()
        .chain(gfxr)
        .chain([INDIRECT_RDC, TRIMMED_GFXR].map(Vec::from))
        .collect()
});

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_changed_file_is_refused_or_converts_to_a_sound_capture(
        file in any::<Index>(),
        changes in prop::collection::vec((any::<Index>(), prop::sample::select(&[0u8, 1, 2, 0x7f, 0x80, 0xff][..])), 1..4),
    ) {
        let mut file = file.get(&FILES).clone();
        // Most of a file is padding and pixels, so changes go near bytes that are not zero.
        let places: Vec<_> = (4..file.len()).filter(|place| file[place - 4..*place] != [0; 4]).collect();
        changes.iter().for_each(|(place, byte)| file[*place.get(&places)] = *byte);
        if let Ok(conversion) = Conversion::with_files(&file, &[]) {
            prop_assert_eq!(conversion.capture.check(|_| {}).is_ok(), conversion.converted.origin.damage.is_none());
        }
    }
}

#[test]
fn a_cut_off_rdc_is_refused() {
    (4..INDIRECT_RDC.len())
        .step_by(97)
        .for_each(|length| assert_refused(&INDIRECT_RDC[..length], "cut off"));
}

#[test]
fn a_cut_off_gfxr_keeps_its_whole_frames_and_says_so() {
    let length = WHOLE_GFXR.len() - 3;
    let capture = Conversion::of(&WHOLE_GFXR[..length]).capture;
    assert_eq!(capture.frames().len(), 3);
    assert_eq!(
        capture.damage(),
        Some(&*format!("the file is cut off at byte {length}"))
    );
    assert_refused(&TRIMMED_GFXR[..TRIMMED_GFXR.len() / 2], "cut off");
    assert_refused(&WHOLE_GFXR[..24], "cut off");
}

#[test]
fn huge_counts_take_no_memory() {
    let reset = |count: u64| {
        Gfxr::parse(WHOLE_GFXR)
            .with_call(RESET_FENCES, bytes![3u64, u32::MAX, 0x84u32, count, 7u64, 0u32])
            .file()
    };
    let assert_left_out = |file: &[u8], cause: &str| {
        let expected = format!("vkResetFences was left out: this vkreel cannot read it ({cause})");
        assert_eq!(crate::check(file).unwrap().limitations, [expected]);
    };
    assert_left_out(&reset(u64::MAX), "the data ends early");
    assert_left_out(&reset(1), "pFences has 1 elements, but its count says 4294967295");
    assert_refused(&bytes!["GFXR", 0u32, 0u32, u32::MAX], "cut off");
    let rdc = Rdc::parse(INDIRECT_RDC).with_chunk(6, 1028, bytes![9u64, 1u32, u64::MAX >> 1, 0u64]);
    assert_left_out(&rdc.file(), "the data ends early");
}

#[test]
fn a_long_chain_converts_and_an_endless_one_is_refused() {
    let calls = Conversion::of(&fence_with_chain(EXPORT_FENCE_INFO, 1000)).calls("vkCreateFence");
    assert_eq!(calls[0]["pCreateInfo"]["pNext"].as_array().unwrap().len(), 1000);
    assert_refused(&fence_with_chain(EXPORT_FENCE_INFO, 100_000), "more than 1024 structs");
}

#[test]
fn bombs_are_refused_before_they_expand() {
    let zeros = zstd::bulk::compress(&[0; 1 << 20], 1).unwrap();
    let file = |method: u32, kind: u32, body: Vec<u8>| {
        bytes![
            "GFXR",
            0u32,
            0u32,
            1u32,
            1u32,
            method,
            body.len() as u64,
            kind | COMPRESSED,
            body
        ]
    };
    let call = |size: u64| bytes![0x1_0000 | RESET_FENCES, 1u64, size, zeros.repeat(2000)];
    assert_refused(&file(3, CALL, call(2000 << 20)), "above the limit of 128 MiB");
    assert_refused(
        &file(1, CALL, call(100 << 20)),
        "does not expand to the size that it states",
    );

    let memory = bytes![3u64, 0x82u32, 5u32, 1u32, u64::MAX, 0u32, 1u32, 0x82u32, 9u64, 0u32];
    let mut upload = Gfxr(Vec::new()).with_call(0x1015, memory).compressed(3);
    upload.extend(
        &file(
            3,
            META_COMMAND,
            bytes![0x1_0002u32, 1u64, 9u64, 0u64, 2000u64 << 20, zeros.repeat(2000)],
        )[24..],
    );
    assert_refused(&upload, "1000 times its size");

    let blocks = bytes![zeros.len() as u32, zeros].repeat(4000);
    assert_refused(
        &Rdc::parse(INDIRECT_RDC).around(ZSTD, &blocks, 4000 << 20),
        "1000 times its size",
    );
}
