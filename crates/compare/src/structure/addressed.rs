//! What differs in the data that the host supplies to buffers which shaders reach by their addresses.
//!
//! The calls tell which words differ. Where outputs differ too, a measured run tells which step reads each, and as what.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_analysis::Result;
use vkreel_analysis::model::{ActionFlag, DRIVERS_OWN_BYTES, Event, RangeUse};
use vkreel_analysis::values::little_endian;
use vkreel_codec::ids::BufferId;
use vkreel_shader::AddressSite;
use vkreel_state::{ByteRanges, Details};

use super::aligned::Aligned;
use super::bytes;
use super::counterparts::name_address;
use super::findings::{Finding, Leaf, MAX_VALUES};
use crate::Kind;
use crate::frame::{Cursor, Frame, Span, hash_of};

/// A buffer is compared in pieces, so that one which the host streams to is not read whole for each write.
const PIECE_BYTES: u64 = 1 << 18;
/// Of a piece, and of a frame: the most words that are looked for in a measured run.
const MAX_PIECE_WORDS: usize = 256;
const MAX_WORDS: usize = 1 << 14;

/// By pair of pieces: when each last changed, and the offsets of the words in which they then differed.
#[derive(Default)]
pub(crate) struct PieceCache(FxHashMap<[Span; 2], ([u64; 2], Vec<u64>)>);

/// Pieces that differ before a row's steps, which may read them.
pub(crate) struct DifferingPiece {
    row: usize,
    spans: [Span; 2],
    /// Their offsets in the buffers.
    words: Vec<u64>,
}

/// Where a measured run of one side has to tell accesses apart: after each word that differs.
pub(crate) fn cuts(pieces: &[DifferingPiece], side: usize) -> Vec<(BufferId, u64)> {
    let of_piece =
        |piece: &DifferingPiece| Vec::from_iter(piece.words.iter().map(|at| (piece.spans[side].buffer, at + 4)));
    pieces.iter().flat_map(of_piece).take(MAX_WORDS).collect()
}

impl Aligned<'_> {
    /// The whole of each buffer that has an address, with its counterpart. Those whose bytes are the driver's are left out.
    pub fn addressed_buffers(&self) -> Vec<[Span; 2]> {
        let objects = self.frames.map(|frame| frame.model.objects());
        let pairs = objects[0]
            .living()
            .into_iter()
            .filter_map(|object| match &object.details {
                Details::Buffer(first) if first.address.is_some() && !first.usage.intersects(DRIVERS_OWN_BYTES) => {
                    let ids = [object.id, self.counterparts().second(object.id)?];
                    let size = first.size.min(objects[1].buffer(ids[1])?.size);
                    Some([0, 1].map(|side| Span::new(objects[side], ids[side].cast(), 0, size)))
                }
                _ => None,
            });
        pairs.collect()
    }

    /// The rows in which both sides may read through addresses, each with its steps.
    fn address_rows(&self, with_builds: bool) -> impl Iterator<Item = (usize, [usize; 2])> {
        let reads = move |frame: &Frame, step: usize| {
            frame.steps[step].reads_addresses
                || (with_builds && frame.action(step).flags.has(ActionFlag::BuildAccStruct))
        };
        self.paired_rows()
            .filter(move |(_, steps)| [0, 1].into_iter().any(|side| reads(self.frames[side], steps[side])))
    }

    /// The supplied bytes of two spans, without what the GPU has made and with pointers to the same place made equal.
    fn comparable(&self, cursors: &[Cursor; 2], events: [&Event; 2], spans: [Span; 2]) -> [Vec<u8>; 2] {
        let objects = self.frames.map(|frame| frame.model.objects());
        let [first, mut second] = [0, 1].map(|side| cursors[side].scanner.supplied.read(objects[side], spans[side]));
        let length = first.len().min(second.len());
        for made in [0, 1]
            .into_iter()
            .flat_map(|side| cursors[side].scanner.supplied.made_in(objects[side], spans[side]))
        {
            let made = length.min(made.start as usize)..length.min(made.end as usize);
            second[made.clone()].copy_from_slice(&first[made]);
        }
        self.equalise_pointers(events, &first, &mut second);
        [first, second]
    }

    /// Each piece once, or again when the host has changed it. `with_builds` counts builds of structures as readers.
    pub fn differing_pieces(&self, cache: &mut PieceCache, with_builds: bool) -> Vec<DifferingPiece> {
        let mut rows = self.address_rows(with_builds).peekable();
        if rows.peek().is_none() {
            return Vec::new();
        }
        let in_pieces = |whole: [Span; 2]| {
            let starts = (0..whole[0].size).step_by(PIECE_BYTES as usize);
            starts.map(move |start| whole.map(|it| it.narrowed(start, PIECE_BYTES)))
        };
        let pieces = Vec::from_iter(self.addressed_buffers().into_iter().flat_map(in_pieces));
        let mut cursors = self.frames.map(Frame::cursor);
        let (mut found, mut is_first) = (Vec::new(), true);
        for (row, steps) in rows {
            let has_supplied = [0, 1].map(|side| cursors[side].advance(steps[side]));
            for spans in pieces
                .iter()
                .copied()
                .filter(|_| is_first || has_supplied.contains(&true))
            {
                let changed = |side: usize| {
                    cursors[side]
                        .scanner
                        .supplied
                        .last_change(self.frames[side].model.objects(), spans[side])
                };
                let times = [0, 1].map(changed);
                let (known_times, words) = cache.0.entry(spans).or_insert(([u64::MAX; 2], Vec::new()));
                let is_new = std::mem::replace(known_times, times) != times;
                if is_new {
                    let contents = self.comparable(&cursors, self.events(steps), spans);
                    let offsets = differing_words(&contents).map(|at| spans[0].offset + at);
                    *words = offsets.take(MAX_PIECE_WORDS).collect();
                }
                if (is_new || is_first) && !words.is_empty() {
                    let words = words.clone();
                    found.push(DifferingPiece { row, spans, words });
                }
            }
            is_first = false;
        }
        found
    }

    /// With each finding's row. Of a row that has been measured, only what it reads counts.
    pub fn addressed_findings(&self, pieces: &[DifferingPiece]) -> Result<Vec<(usize, Finding)>> {
        let mut findings = Vec::new();
        let mut cursors = self.frames.map(Frame::cursor);
        let mut differing = BTreeMap::<BufferId, BufferId>::new();
        let mut written = FxHashMap::<BufferId, ByteRanges>::default();
        let mut unseen = pieces.iter().peekable();
        let mut unreported = Vec::new();
        for (row, steps) in self.address_rows(true).take_while(|_| !pieces.is_empty()) {
            [0, 1]
                .into_iter()
                .for_each(|side| _ = cursors[side].advance(steps[side]));
            while let Some(piece) = unseen.next_if(|it| it.row <= row) {
                differing.insert(piece.spans[0].buffer, piece.spans[1].buffer);
                unreported.push(piece);
            }
            let events = self.events(steps);
            let measured = self.measured(steps);
            if let Some(measured) = measured {
                let mut seen = FxHashSet::default();
                for (first, second) in differing.iter().map(|(first, second)| (*first, *second)) {
                    let mut leaves = Vec::new();
                    for (side, buffer) in [first, second].into_iter().enumerate() {
                        let shaders = self.frames[side].model.state(events[side])?.possible_shaders()?;
                        for range in measured[side]
                            .ranges
                            .iter()
                            .filter(|it| it.buffer == buffer && it.mode.reads)
                        {
                            let site = shaders
                                .get(range.shader)
                                .and_then(|it| it.reach().address_sites.get(range.site));
                            let is_hosts =
                                |bytes: &Range<u64>| written.get(&first).is_none_or(|it| !it.overlaps(bytes.clone()));
                            let leaf = self.leaf_in(&cursors, events, [first, second], (range, site));
                            leaves
                                .extend(leaf.filter(|(bytes, _)| is_hosts(bytes) && seen.insert((first, bytes.start))));
                        }
                    }
                    leaves.sort_by_key(|(bytes, _)| bytes.start);
                    findings.extend(finding([first, second], leaves).map(|it| (row, it)));
                }
            } else if !self.is_measured() || self.frames[0].steps[steps[0]].reads_addresses {
                let may_be_read = unreported
                    .drain(..)
                    .filter_map(|it| self.unread_finding(&cursors, events, it));
                findings.extend(may_be_read.map(|it| (row, it)));
            }
            for range in measured.iter().flat_map(|it| &it[0].ranges).filter(|it| it.mode.writes) {
                written.entry(range.buffer).or_default().insert(range.bytes.clone());
            }
        }
        Ok(findings)
    }

    /// A value that differs among those that one instruction has read, and its bytes.
    fn leaf_in(
        &self,
        cursors: &[Cursor; 2],
        events: [&Event; 2],
        buffers: [BufferId; 2],
        (range, site): (&RangeUse, Option<&AddressSite>),
    ) -> Option<(Range<u64>, Leaf)> {
        let objects = self.frames.map(|frame| frame.model.objects());
        let Range { start, end } = range.bytes;
        let spans = [0, 1].map(|side| Span::new(objects[side], buffers[side], start, end.saturating_sub(start)));
        let contents = self.comparable(cursors, events, spans);
        let word = differing_words(&contents).next()?;
        let name = objects[0].name(buffers[0]);
        // Only the first and the last access of a range have a known place. A cut makes the one that matters the last.
        let typed = site.and_then(|site| {
            let data_type = site.data_type.as_ref()?;
            let last = (contents[0].len().min(contents[1].len()) as u64).checked_sub(data_type.size)?;
            let at = [0, last]
                .into_iter()
                .find(|at| (*at..at + data_type.size).contains(&word))?;
            let bytes = contents
                .each_ref()
                .map(|it| &it[at as usize..][..data_type.size as usize]);
            let address = |side: usize, address| name_address(&self.frames[side].model, events[side], address);
            let leaf = bytes::members(&site.path, bytes, std::slice::from_ref(data_type), address)
                .into_iter()
                .next();
            Some(leaf.map(|(path, values)| {
                (
                    start + at..start + at + data_type.size,
                    (format!("{path} at '{name}' + {}", start + at), values),
                )
            }))
        });
        typed.unwrap_or_else(|| Some(word_leaf(&name, &contents, start, word)))
    }

    fn unread_finding(&self, cursors: &[Cursor; 2], events: [&Event; 2], piece: &DifferingPiece) -> Option<Finding> {
        let contents = self.comparable(cursors, events, piece.spans);
        let name = self.frames[0].model.objects().name(piece.spans[0].buffer);
        let leaves = differing_words(&contents).map(|word| word_leaf(&name, &contents, piece.spans[0].offset, word));
        let mut finding = finding(piece.spans.map(|it| it.buffer), leaves.take(MAX_VALUES + 1).collect())?;
        finding.summary += "; this or a later step may read it through an address";
        Some(finding)
    }
}

/// Their offsets.
fn differing_words([first, second]: &[Vec<u8>; 2]) -> impl Iterator<Item = u64> {
    let pairs = (0..).step_by(4).zip(first.chunks(4).zip(second.chunks(4)));
    let count = if first == second { 0 } else { usize::MAX };
    pairs
        .take(count)
        .filter(|(_, (one, other))| one != other)
        .map(|(at, _)| at)
}

fn word_leaf(buffer: &str, contents: &[Vec<u8>; 2], start: u64, word: u64) -> (Range<u64>, Leaf) {
    let value = |bytes: &Vec<u8>| little_endian(&bytes[word as usize..bytes.len().min(word as usize + 4)]).into();
    let at = start + word;
    (
        at..at + 4,
        (format!("'{buffer}' + {at}"), contents.each_ref().map(value)),
    )
}

/// Its words count as constants, which are set apart where they have no effect.
fn finding(buffers: [BufferId; 2], leaves: Vec<(Range<u64>, Leaf)>) -> Option<Finding> {
    let (bytes, leaves): (Vec<_>, Vec<_>) = leaves.into_iter().unzip();
    Some(Finding {
        constants: bytes
            .iter()
            .take(MAX_VALUES)
            .map(|it| hash_of(&(buffers, it.start / 16)))
            .collect(),
        ..Finding::of_unrelated_leaves(Kind::Data, leaves)?.about(buffers.map(BufferId::untyped))
    })
}
