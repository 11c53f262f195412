//! Edits to an uncompressed `.reel` that get past its container. Most of a file is texels, where a blind edit is wasted.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const FILE_HEADER: usize = 16;
const BLOCK_HEADER: usize = 20;

/// Of a record that is neither a call nor a recording, only this much is fields.
const FIELD_BYTES: usize = 64;

const EDGES: [u32; 10] = [
    0,
    1,
    2,
    31,
    64,
    0xffff,
    0x7fff_ffff,
    0x8000_0000,
    u32::MAX - 1,
    u32::MAX,
];

fn word(file: &[u8], at: usize) -> Option<u32> {
    file.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// The items that lie end to end in `within`. Each has a header with the length of its rest at `length_at`.
fn items(file: &[u8], within: Range<usize>, header: usize, length_at: usize) -> Vec<Range<usize>> {
    let item = |start: usize| {
        let end = start + header + word(file, start + length_at)? as usize;
        (end <= within.end).then_some(start..end)
    };
    std::iter::successors(item(within.start), |last| item(last.end)).collect()
}

fn blocks(file: &[u8]) -> Vec<Range<usize>> {
    items(file, FILE_HEADER..file.len(), BLOCK_HEADER, 4)
}

/// Gives each block the right checksum, as a hostile file would have.
pub fn reseal(file: &mut [u8]) {
    for block in blocks(file) {
        let (header, stored) = file[block].split_at_mut(BLOCK_HEADER);
        let checksum = xxh3_64_with_seed(stored, xxh3_64(&header[..12]));
        header[12..].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// Changes the fields of a few records, or moves one. The file keeps its size. False if it has no records.
pub fn mutate_records(file: &mut [u8], seed: u32) -> bool {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = xxh3_64(&state.to_le_bytes());
        state as usize % limit
    };
    let of_records = blocks(file)
        .into_iter()
        .filter(|block| matches!(file[block.start], 2 | 3));
    let records = of_records.map(|block| items(file, block.start + BLOCK_HEADER..block.end, 4, 0));
    let records: Vec<_> = records.filter(|records| !records.is_empty()).collect();
    if records.is_empty() {
        return false;
    }
    if below(8) == 0 {
        let block = &records[below(records.len())];
        let first = below(block.len());
        let last = first + below(block.len() - first);
        file[block[first].start..block[last].end].rotate_left(block[first].len());
        return true;
    }
    let fields = |record: &Range<usize>| match file[record.start + 4] {
        1 | 2 => record.start + 4..record.end,
        _ => record.start + 4..record.end.min(record.start + FIELD_BYTES),
    };
    let fields: Vec<_> = records
        .iter()
        .flatten()
        .filter(|record| record.len() > 8)
        .map(fields)
        .collect();
    // Recordings are few and long, so a long record is picked more often.
    let weighted: Vec<_> = fields
        .iter()
        .flat_map(|span| vec![span; span.len().div_ceil(128).min(16)])
        .collect();
    for _ in 0..weighted.len().min(1 + below(4)) {
        let span = weighted[below(weighted.len())];
        let at = span.start + below(span.len() - 3);
        let old = word(file, at).unwrap_or_default();
        let new = match below(4) {
            0 => EDGES[below(EDGES.len())],
            1 => old.wrapping_add(below(17) as u32).wrapping_sub(8),
            2 => old ^ (1 << below(32)),
            _ => {
                let window = &mut file[at..span.end.min(at + 16)];
                libfuzzer_sys::fuzzer_mutate(window, window.len(), window.len());
                continue;
            }
        };
        file[at..at + 4].copy_from_slice(&new.to_le_bytes());
    }
    !weighted.is_empty()
}
