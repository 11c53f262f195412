//! Takes a `.reel` through the decoder, the tracker, a keyframe, and the frame model with its queries.
#![no_main]

mod reel_edits;

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

use serde_json::json;
use tempfile::NamedTempFile;
use vkreel_analysis::{Effect, GpuUse, Inspector, catalogue};
use vkreel_codec::{Arena, Context, Encoder, Outputs, decode_call};
use vkreel_format::{Attachment, Body, Position, Reader, Writer};
use vkreel_schema::EntryPoint;
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Cut, Deliver, KeyframeError, Piece};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

static FILES: LazyLock<[NamedTempFile; 2]> = LazyLock::new(|| [(); 2].map(|()| NamedTempFile::new().unwrap()));

/// Answers for arguments that are in an arena.
struct Decoded;

impl Context for Decoded {}

/// The encoder follows every pointer as far as a driver would, so the sanitizer checks the decoder's guarantees.
fn read_as_a_driver(entry: EntryPoint, args: &[u8]) {
    // Most calls of an input are those of the last one.
    static SEEN: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    if !SEEN
        .lock()
        .unwrap()
        .insert(xxh3_64_with_seed(args, entry.command() as u64))
    {
        return;
    }
    vkreel_format::json::args(entry.command(), args).ok();
    let arena = Arena::new();
    if let Ok(call) = decode_call(entry, args, &arena) {
        // SAFETY: This is what is being tested.
        unsafe { Encoder::new(&mut Vec::new(), &Decoded, Outputs::Absent).call(entry.command(), call.as_ptr()) };
    }
}

/// Stands in for a GPU, and has only the small pieces.
struct Zeros;

impl Contents for Zeros {
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError> {
        let mut small = pieces.iter().filter(|piece| piece.size() <= 4096).take(16);
        small.try_for_each(|piece| deliver(piece, &[0; 4096][..piece.size() as usize]))
    }
}

/// Writes the capture from a keyframe in this state on, and follows that too.
fn cut(capture: &Reader, state: &Tracker, start: Position, has_all_resources: bool) {
    let mut writer = Writer::new(&FILES[1].reopen().unwrap(), capture.description()).unwrap();
    let cut = Cut {
        state,
        frame: 1,
        has_all_resources,
    };
    if cut
        .write(&mut writer, &mut Zeros, || capture.records_from(start))
        .is_ok()
        && writer.finish("range").is_ok()
    {
        let mut tracker = Tracker::default();
        let trimmed = Reader::open(FILES[1].path()).unwrap();
        trimmed
            .records()
            .map_while(Result::ok)
            .for_each(|record| _ = tracker.apply(&record));
    }
}

/// Asks one of the questions that need no GPU, about one event.
fn ask(frame: &Inspector, choice: u64) {
    let Ok(model) = frame.model() else { return };
    let entries = catalogue()
        .iter()
        .filter(|entry| entry.gpu != GpuUse::Always && entry.effect == Effect::None);
    let entries: Vec<_> = entries.collect();
    let entry = entries[(choice >> 32) as usize % entries.len()];
    let action = model
        .actions()
        .get(choice as u32 as usize % model.actions().len().max(1));
    let event = action.filter(|_| entry.arguments().iter().any(|argument| argument.name == "event_id"));
    entry
        .run(
            event.map_or(json!({}), |action| json!({"event_id": action.event.id})),
            frame,
        )
        .ok();
}

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match !seed.is_multiple_of(16) && reel_edits::mutate_records(&mut bytes[..size], seed) {
        true => size,
        false => libfuzzer_sys::fuzzer_mutate(bytes, size, max_size),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choice = xxh3_64(bytes);
    let mut bytes = bytes.to_vec();
    reel_edits::reseal(&mut bytes);
    std::fs::write(FILES[0].path(), bytes).unwrap();
    std::fs::write(FILES[1].path(), []).unwrap();
    let Ok(capture) = Reader::open(FILES[0].path()) else {
        return;
    };
    if choice.is_multiple_of(8) {
        capture.check(|_| {}).ok();
    }
    capture.attachment(Attachment::Origin).ok();
    let mut tracker = Tracker::default();
    let mut first_end = None;
    for record in capture.records().map_while(Result::ok) {
        tracker.apply(&record).ok();
        match record.body() {
            Body::ApiCall(call) => read_as_a_driver(call.entry, call.args),
            Body::Recording(recording) => recording
                .commands()
                .flatten()
                .for_each(|item| read_as_a_driver(item.entry, item.args)),
            Body::FrameEnd(_) if first_end.is_none() => first_end = Some((tracker.clone(), record.end())),
            _ => {}
        }
    }
    first_end
        .into_iter()
        .for_each(|(state, start)| cut(&capture, &state, start, choice.is_multiple_of(2)));
    if let Ok(frame) = Inspector::new(capture, None, None) {
        (0..6).for_each(|seed| ask(&frame, xxh3_64_with_seed(&choice.to_le_bytes(), seed)));
    }
});
