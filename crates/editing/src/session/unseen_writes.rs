//! Host writes that changed nothing in the program's run, and that matter once an experiment makes the GPU leave other
//! values: a counter that is reset to the zero which it still held.
//!
//! A capture has only the bytes that changed, and the pages in which there may have been more. So an unedited run
//! learns what those places held, and a run with experiments compares. Where it finds other bytes, the answer is in
//! doubt. It puts the program's back in the two cases where a write is likely: the rest of a word that the host changed,
//! and what the GPU had left alone in a page that the host wrote to and did not change.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::ids::{BufferId, MemoryId};
use vkreel_format::{Body, MemoryWrite, Record, UnseenWrite};
use vkreel_replay::{Replayer, Result, first_buffer_in};
use xxhash_rust::xxh3::xxh3_64;

const PAGE: u64 = 4096;
const WORD: u64 = 4;

/// Memory that an experiment changed, and that the host may then have written unseen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UncertainWrite {
    pub memory: MemoryId,
    /// The buffer there, if there is one.
    pub buffer: Option<BufferId>,
    /// The run took it that the host did write.
    pub is_taken_as_written: bool,
}

/// What the places held in the unedited frame, by the index of the record that names them.
#[derive(Default)]
pub(super) struct Originals(FxHashMap<usize, Vec<Original>>);

struct Original {
    memory: MemoryId,
    span: Range<u64>,
    value: Value,
}

enum Value {
    /// The host probably wrote these.
    Written(Vec<u8>),
    Hash(u64),
}

/// Follows the unedited run.
#[derive(Default)]
pub(super) struct OriginalsLearner {
    /// The memory with a page that the host wrote to and did not change.
    followed: FxHashSet<MemoryId>,
    /// Pages of it, by memory and offset, as they would be had the GPU written nothing. Others hold zeros.
    as_host_left: FxHashMap<(MemoryId, u64), Vec<u8>>,
    pub originals: Originals,
}

/// Splits a run at the ends of pages.
fn in_pages(offset: u64, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = offset.saturating_add(size);
    (offset / PAGE..end.div_ceil(PAGE))
        .map(move |page| (page * PAGE).max(offset)..(page * PAGE).saturating_add(PAGE).min(end))
}

fn size_of_memory(replayer: &Replayer, memory: MemoryId) -> u64 {
    replayer.state().memory(memory).map_or(0, |memory| memory.size)
}

/// The parts of a write's runs that exist now, page by page.
fn places(replayer: &Replayer, write: &UnseenWrite) -> Vec<Range<u64>> {
    let end = size_of_memory(replayer, write.memory);
    write
        .iter()
        .filter(|(offset, _)| *offset < end)
        .flat_map(|(offset, size)| in_pages(offset, size.min(end - offset)))
        .collect()
}

/// The bytes that share a word with a run's first or last, and that are in no run.
fn rest_of_words(write: &MemoryWrite, end: u64) -> Vec<Range<u64>> {
    let runs: Vec<_> = write
        .iter()
        .map(|(offset, bytes)| offset..offset.saturating_add(bytes.len() as u64))
        .collect();
    let mut rest = Vec::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.end <= end) {
        let before = index
            .checked_sub(1)
            .map(|index| runs[index].end)
            .filter(|before| *before <= run.start);
        let after = runs
            .get(index + 1)
            .map(|next| next.start)
            .filter(|after| *after >= run.end);
        rest.push((run.start / WORD * WORD).max(before.unwrap_or(0))..run.start);
        rest.push(run.end..run.end.next_multiple_of(WORD).min(after.unwrap_or(end)).min(end));
    }
    rest.retain(|span| !span.is_empty());
    rest
}

fn read(replayer: &mut Replayer, memory: MemoryId, span: &Range<u64>) -> Result<Vec<u8>> {
    replayer.read_memory(memory, span.start, span.end - span.start)
}

impl OriginalsLearner {
    pub fn is_needed(records: &[Record]) -> bool {
        records
            .iter()
            .any(|record| matches!(record.body(), Body::UnseenWrite(_)))
    }

    /// The replayer is idle at the frame's start.
    pub fn new(records: &[Record], replayer: &mut Replayer) -> Result<Self> {
        let mut learner = Self::default();
        for record in records {
            if let Body::UnseenWrite(write) = record.body()
                && write.is_sole_write
            {
                learner.followed.insert(write.memory);
                for span in places(replayer, &write) {
                    let bytes = read(replayer, write.memory, &span)?;
                    learner.left(write.memory, &span).copy_from_slice(&bytes);
                }
            }
        }
        Ok(learner)
    }

    /// `span` lies in one page.
    fn left(&mut self, memory: MemoryId, span: &Range<u64>) -> &mut [u8] {
        let start = span.start / PAGE * PAGE;
        let page = self
            .as_host_left
            .entry((memory, start))
            .or_insert_with(|| vec![0; PAGE as usize]);
        &mut page[(span.start - start) as usize..(span.end - start) as usize]
    }

    /// Precedes the execution of a record.
    pub fn learn(&mut self, index: usize, record: &Record, replayer: &mut Replayer) -> Result<()> {
        let originals = match record.body() {
            Body::MemoryWrite(write) => self.around(&write, replayer)?,
            Body::UnseenWrite(write) => self.within(&write, replayer)?,
            _ => return Ok(()),
        };
        self.originals
            .0
            .extend((!originals.is_empty()).then_some((index, originals)));
        Ok(())
    }

    fn around(&mut self, write: &MemoryWrite, replayer: &mut Replayer) -> Result<Vec<Original>> {
        let memory = write.memory;
        if self.followed.contains(&memory) {
            for (offset, bytes) in write.iter() {
                for span in in_pages(offset, bytes.len() as u64) {
                    let part = (span.start - offset) as usize..(span.end - offset) as usize;
                    self.left(memory, &span).copy_from_slice(&bytes[part]);
                }
            }
        }
        let rest = rest_of_words(write, size_of_memory(replayer, memory));

        let original = |span| {
            Ok(Original {
                memory,
                value: Value::Written(read(replayer, memory, &span)?),
                span,
            })
        };
        rest.into_iter().map(original).collect()
    }

    fn within(&mut self, write: &UnseenWrite, replayer: &mut Replayer) -> Result<Vec<Original>> {
        let memory = write.memory;
        let mut originals = Vec::new();
        for span in places(replayer, write) {
            let now = read(replayer, memory, &span)?;
            if write.is_sole_write {
                let words = now
                    .chunks(WORD as usize)
                    .zip(self.left(memory, &span).chunks(WORD as usize));
                let is_untouched: Vec<_> = words.map(|(now, left)| now == left).collect();
                let mut start = 0;
                for words in is_untouched.chunk_by(bool::eq) {
                    let part = start..(start + words.len() * WORD as usize).min(now.len());
                    if words[0] {
                        let span = span.start + part.start as u64..span.start + part.end as u64;
                        originals.push(Original {
                            memory,
                            span,
                            value: Value::Written(now[part.clone()].to_vec()),
                        });
                    }
                    start = part.end;
                }
            }
            originals.push(Original {
                memory,
                span,
                value: Value::Hash(xxh3_64(&now)),
            });
        }
        Ok(originals)
    }
}

impl Originals {
    /// Precedes the execution of the record with this index, in a run with experiments.
    pub fn put_back(
        &self,
        index: usize,
        replayer: &mut Replayer,
        uncertain: &mut BTreeSet<UncertainWrite>,
    ) -> Result<()> {
        let Some(originals) = self.0.get(&index) else {
            return Ok(());
        };
        let mut changed: FxHashMap<(MemoryId, bool), Range<u64>> = FxHashMap::default();
        for Original { memory, span, value } in originals {
            let now = read(replayer, *memory, span)?;
            let first_change = match value {
                Value::Hash(hash) if *hash != xxh3_64(&now) => span.clone(),
                Value::Written(bytes) if *bytes != now => {
                    replayer.write_memory(*memory, span.start, bytes)?;
                    span.start + now.iter().zip(bytes).take_while(|(now, then)| now == then).count() as u64..span.end
                }
                _ => continue,
            };
            changed
                .entry((*memory, matches!(value, Value::Written(_))))
                .or_insert(first_change);
        }
        for ((memory, is_taken_as_written), span) in changed {
            uncertain.insert(UncertainWrite {
                memory,
                buffer: first_buffer_in(replayer.state(), memory, &span),
                is_taken_as_written,
            });
        }
        Ok(())
    }
}
