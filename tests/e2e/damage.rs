//! Files that are cut off or have a byte changed.

use std::fs;

use vkreel_codec::{Arena, array_mut, encode_args, target_mut};
use vkreel_format::{ApiCall, Body, Record};
use vkreel_schema::{Command, args};

use crate::support::*;

/// The screenshots in a folder, by name, which is then removed.
fn take_screenshots(sandbox: &Sandbox, folder: &str) -> Vec<(String, Vec<u8>)> {
    let Ok(entries) = sandbox.path(folder).read_dir() else {
        return Vec::new();
    };
    let read = |entry: fs::DirEntry| {
        (
            entry.file_name().into_string().unwrap(),
            fs::read(entry.path()).unwrap(),
        )
    };
    let mut screenshots: Vec<_> = entries.map(Result::unwrap).map(read).collect();
    screenshots.sort();
    fs::remove_dir_all(sandbox.path(folder)).unwrap();
    screenshots
}

#[test]
fn a_cut_off_file_replays_its_whole_frames_and_gives_3() {
    // This is several blocks of data that does not compress.
    let sandbox = Sandbox::with_capture("compute --frames 400");
    let whole = fs::read(sandbox.path(REEL)).unwrap();
    let mut frames = Vec::new();
    for length in [whole.len() / 2, whole.len() * 4 / 5, whole.len() - 1] {
        fs::write(sandbox.path("cut.reel"), &whole[..length]).unwrap();
        let report = sandbox
            .vkreel("replay cut.reel --verify --json")
            .exits(3)
            .says("cut off")
            .json();
        assert_eq!(report["checks"]["failed"], 0);
        assert!(
            report["checks"]["passed"].as_u64() >= report["frames"].as_u64(),
            "{report}"
        );
        let info = sandbox.vkreel("info cut.reel --json").exits(3).json();
        assert_eq!((&info["complete"], &info["frames"]), (&json!(false), &report["frames"]));
        sandbox.vkreel("check cut.reel").exits(3);
        frames.push(report["frames"].as_u64().unwrap());
    }
    assert!(0 < frames[0] && frames[0] < frames[1] && frames[2] == 400, "{frames:?}");
}

#[test]
fn what_is_not_a_capture_is_refused_by_name() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("empty.reel"), "").unwrap();
    fs::write(sandbox.path("text.reel"), "not a capture\n".repeat(20)).unwrap();
    for file in ["empty.reel", "text.reel", "missing.reel"] {
        for command in ["replay", "info", "check", "calls"] {
            sandbox.vkreel(&format!("{command} {file}")).exits(3).says(file);
        }
    }
}

#[test]
fn no_flipped_byte_gives_a_crash_or_a_wrong_picture() {
    let sandbox = Sandbox::with_capture("load --draws 16");
    sandbox.vkreel("replay test.reel --screenshots out").succeeds();
    let right = take_screenshots(&sandbox, "out");
    let whole = fs::read(sandbox.path(REEL)).unwrap();
    assert_eq!(right.len(), 3);

    let mut seed = 1u64;
    let mut random = |limit: usize| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    for round in 0..200 {
        // The header and the index are small, so half of the flips are aimed at the two ends.
        let offset = [
            random(whole.len()),
            random(whole.len()),
            random(64),
            whole.len() - 1 - random(256),
        ][round % 4];
        let mut flipped = whole.clone();
        flipped[offset] ^= 1 + random(255) as u8;
        fs::write(sandbox.path("flipped.reel"), flipped).unwrap();
        let run = sandbox.vkreel("replay flipped.reel --screenshots out");
        let screenshots = take_screenshots(&sandbox, "out");
        let is_honest = match run.status {
            0 => screenshots == right,
            3 => right.starts_with(&screenshots),
            _ => false,
        };
        assert!(is_honest, "byte {offset}: {run}");
    }
}

#[test]
fn a_host_copy_that_would_read_past_its_data_is_refused() {
    let sandbox = Sandbox::new();
    let Some(_) = sandbox.capture("", "host-image-copy").unless_unsupported() else {
        return;
    };
    let with_longer_rows = |record: Record| {
        let Body::ApiCall(call) = record.body() else {
            return record;
        };
        if call.command() != Command::CopyMemoryToImage {
            return record;
        }
        let arena = Arena::new();
        // SAFETY: Nothing else has the decoded call, and only a number in it changes.
        let args = unsafe {
            let args: &mut args::CopyMemoryToImage = call.decode(&arena).unwrap().args_mut();
            let info = target_mut(&mut args.copy_memory_to_image_info).unwrap();
            array_mut(&mut info.regions)[0].memory_row_length = 1 << 20;
            encode_args(args)
        };
        Record::new(&record.header(), &Body::ApiCall(ApiCall { args: &args, ..call }))
    };
    sandbox.save_records(
        "edited.reel",
        &Vec::from_iter(sandbox.records().into_iter().map(with_longer_rows)),
    );
    sandbox.vkreel("replay edited.reel").exits(3).says("fewer bytes");
}
