use std::fs;
use std::path::Path;

use proptest::prelude::*;
use vkreel_codec::ids::Id;
use vkreel_schema::{Command, EntryPoint};

use crate::block::{self, Kind};
use crate::*;

fn noise(seed: u64, length: usize) -> Vec<u8> {
    (0..length as u64 / 8)
        .flat_map(|index| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed).to_le_bytes())
        .collect()
}

/// Twenty frames, each with a wait and the same upload, and a keyframe before frame 10.
fn write_sample(path: &Path) {
    let mut writer = Writer::create(path, &Description::default()).unwrap();
    let header = Header {
        thread: 1,
        ..Header::default()
    };
    let upload = noise(1, 20_000);
    let queue = 3u64.to_le_bytes();
    for frame in 0..20 {
        if frame == 10 {
            writer
                .write(&header, &Body::KeyframeBegin(KeyframeBegin { frame }))
                .unwrap();
            writer
                .write(
                    &header,
                    &Body::BufferContents(BufferContents {
                        buffer: Id::new(1),
                        offset: 0,
                        data: b"kept",
                    }),
                )
                .unwrap();
            writer.write(&header, &Body::KeyframeEnd(KeyframeEnd {})).unwrap();
        }
        let runs = MemoryWrite::run(frame, upload.len() as u32);
        writer
            .write(
                &header,
                &Body::MemoryWrite(MemoryWrite {
                    memory: Id::new(2),
                    runs: &runs,
                    data: &upload,
                }),
            )
            .unwrap();
        writer
            .write(&header, &Body::ApiCall(ApiCall::new(Command::QueueWaitIdle, &queue)))
            .unwrap();
        writer
            .write(
                &header,
                &Body::FrameEnd(FrameEnd {
                    frame,
                    boundary: Boundary::Present,
                }),
            )
            .unwrap();
    }
    writer.finish("exit").unwrap();
}

fn sample() -> (tempfile::NamedTempFile, Vec<u8>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_sample(file.path());
    let bytes = fs::read(file.path()).unwrap();
    (file, bytes)
}

fn kinds(records: Records) -> Vec<u8> {
    records.map(|record| record.unwrap().body().kind()).collect()
}

fn sealed(kind: u16, contents: &[u8]) -> Vec<u8> {
    block::seal(Kind(kind), contents, &mut zstd::bulk::Compressor::new(1).unwrap()).unwrap()
}

#[test]
fn frames_and_keyframes_are_found_through_the_index() {
    let (file, bytes) = sample();
    let reader = Reader::open(file.path()).unwrap();
    reader.check(|_| {}).unwrap();
    assert_eq!(
        (reader.frames().len(), reader.summary().calls, reader.damage()),
        (20, 20, None)
    );
    assert_eq!(kinds(reader.records()), [3, 1, 4].repeat(20));
    assert_eq!(
        kinds(reader.records_of("9-10".parse().unwrap()).unwrap()),
        [3, 1, 4].repeat(2)
    );
    assert_eq!(
        kinds(reader.records_to_reach(15)),
        [&[11, 13, 12][..], &[3, 1, 4].repeat(10)].concat()
    );
    let record = reader
        .records_of(FrameRange::single(19))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let Body::MemoryWrite(write) = record.body() else {
        panic!("not a write")
    };
    assert_eq!(write.iter().collect::<Vec<_>>(), [(19, &noise(1, 20_000)[..])]);
    // The upload is stored once before the keyframe and once after it.
    assert!((40_000..50_000).contains(&bytes.len()), "{}", bytes.len());
}

#[test]
fn a_cut_off_file_keeps_its_whole_frames() {
    let (file, bytes) = sample();
    fs::write(file.path(), &bytes[..bytes.len() - 10_000]).unwrap();
    let reader = Reader::open(file.path()).unwrap();
    assert_eq!(
        (reader.frames().len(), reader.summary().ended_by.as_str()),
        (10, "unknown")
    );
    assert!(reader.damage().unwrap().contains("cut off"));
    assert_eq!(kinds(reader.records()), [3, 1, 4].repeat(10));
}

#[test]
fn another_table_of_names_and_unknown_optional_parts_are_read() {
    let mut records = vec![6, 0, 0, 0, 200, 0, 0, 0, 0, 0];
    let call = ApiCall::new(EntryPoint::from_index(1).unwrap(), &[3, 0, 0, 0, 0, 0, 0, 0]);
    record::write(&mut records, &Header::default(), &Body::ApiCall(call));
    let blocks = [
        sealed(1, b"vkFromTheFuture\nvkQueueWaitIdle"),
        sealed(6, b"{}"),
        sealed(900, b"new"),
        sealed(2, &records),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        file.path(),
        [&MAGIC[..], &[1, 0, 0, 0, 0, 0, 0, 0], &blocks.concat()].concat(),
    )
    .unwrap();
    let records: Vec<_> = Reader::open(file.path())
        .unwrap()
        .records()
        .map(Result::unwrap)
        .collect();
    let [record] = &records[..] else {
        panic!("not one record")
    };
    let Body::ApiCall(call) = record.body() else {
        panic!("not a call")
    };
    assert_eq!(call.command(), Command::QueueWaitIdle);
    assert_eq!(
        serde_json::Value::from(json::args(call.command(), call.args).unwrap()),
        serde_json::json!({"queue": 3})
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_changed_byte_is_noticed(place in prop_oneof![0..60usize, any::<usize>(), usize::MAX - 300..], bits in 1..=255u8) {
        let (file, mut bytes) = sample();
        let place = if place > usize::MAX - 301 { bytes.len() - 1 - (usize::MAX - place) } else { place % bytes.len() };
        bytes[place] ^= bits;
        fs::write(file.path(), bytes).unwrap();
        prop_assert!(Reader::open(file.path()).and_then(|reader| reader.check(drop)).is_err());
    }
}
