#![no_main]

use std::sync::LazyLock;

use tempfile::NamedTempFile;
use vkreel_format::{Attachment, Body, Reader, json};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

/// Gives each block the right checksum, as a hostile file would have, so that changes reach the parsers.
fn reseal(file: &mut [u8]) {
    let mut offset = 16;
    while let Some(header) = file.get(offset..offset + 20) {
        let end = offset + 20 + u32::from_le_bytes(header[4..8].try_into().unwrap()) as usize;
        let Some(stored) = file.get(offset + 20..end) else { return };
        let checksum = xxh3_64_with_seed(stored, xxh3_64(&header[..12]));
        file[offset + 12..offset + 20].copy_from_slice(&checksum.to_le_bytes());
        offset = end;
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    reseal(&mut bytes);
    std::fs::write(FILE.path(), bytes).unwrap();
    let Ok(capture) = Reader::open(FILE.path()) else { return };
    capture.check(|_| {}).ok();
    capture.attachment(Attachment::Origin).ok();
    let mut tracker = vkreel_state::Tracker::default();
    for record in capture.records().map_while(Result::ok) {
        tracker.apply(&record).ok();
        match record.body() {
            Body::ApiCall(call) => drop(json::args(call.command(), call.args)),
            Body::Recording(recording) => {
                recording.commands().flatten().for_each(|item| drop(json::args(item.entry.command(), item.args)));
            }
            _ => {}
        }
    }
});
