//! Decodes the log that an instrumented shader wrote.

use std::collections::{BTreeMap, HashMap};

use super::layout::{ENTRY_BYTES, ENTRY_COUNTER, ENTRY_WORDS, HEADER_WORDS};
use super::reads::{ImageRead, PlannedRead};
use super::selection::{Identity, Key};
use super::steps::{PlannedStep, Step};
use super::words::take_value;
use crate::{SignatureElement, Value};

/// One run of the shader, or one vertex that a geometry shader emitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub identity: Identity,
    /// In the order of [`Instrumented::inputs`]; empty unless steps were logged.
    pub inputs: Vec<Value>,
    /// In the order of [`Instrumented::outputs`]; empty if the fragment was discarded.
    pub outputs: Vec<Value>,
    /// The same as they were logged, for a [`StandIn`](super::StandIn).
    pub output_words: Vec<u32>,
    /// It rises with the order of a pixel's primitives, if the selection [is ordered](super::Selection::is_ordered).
    pub number: u32,
    pub is_discarded: bool,
    pub steps: Vec<Step>,
    pub reads: Vec<ImageRead>,
    /// Whether the invocation ran on after its last logged step.
    pub is_truncated: bool,
}

/// What an instrumented shader logged in one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// In the order in which they ended, which on a GPU is not that of their primitives.
    pub invocations: Vec<Invocation>,
    /// The size of buffer that would have held everything. If it was smaller, invocations are missing.
    pub needed_bytes: u64,
}

/// A shader that logs, with what is needed to read its log.
#[derive(Clone, Debug)]
pub struct Instrumented {
    /// The new module. It has one entry point, named as before.
    pub words: Vec<u32>,
    /// The inputs and outputs that the code uses, and that are logged.
    pub inputs: Vec<SignatureElement>,
    pub outputs: Vec<SignatureElement>,
    pub(super) keys: Vec<Key>,
    /// The places that write a record, each with its number of entries. The first has the number 1.
    pub(super) sites: Vec<(LogSite, usize)>,
}

#[derive(Clone, Debug)]
pub(super) enum LogSite {
    Start,
    Steps(Vec<PlannedStep>),
    Read(PlannedRead),
    Discard,
    End,
}

impl Instrumented {
    /// Decodes the contents of the log buffer after the shader has run.
    pub fn decode(&self, buffer: &[u8]) -> Log {
        self.decode_between(buffer, 0, buffer.first_chunk().copied().map_or(0, u32::from_le_bytes))
    }

    /// Decodes one shader's part of a log that several have written in turn. `start` and `end` are the values that
    /// the buffer's first word had before and after this one ran.
    pub fn decode_between(&self, buffer: &[u8], start: u32, end: u32) -> Log {
        const { assert!(ENTRY_COUNTER == 0) };
        let Some(entries) = buffer.get(ENTRY_BYTES as usize..) else {
            return Log::default();
        };
        let [skipped_bytes, written_bytes] = [start, end].map(|count| u64::from(count) * ENTRY_BYTES);
        let own = entries.get(skipped_bytes as usize..entries.len().min(written_bytes as usize));
        let (chunks, _) = own.unwrap_or_default().as_chunks();
        let words = Vec::from_iter(chunks.iter().copied().map(u32::from_le_bytes));
        let mut log = Log {
            invocations: Vec::new(),
            needed_bytes: ENTRY_BYTES + written_bytes,
        };
        let mut rest = &words[..];
        let mut running = HashMap::new();
        while self
            .take_record(&mut rest, &mut running, &mut log.invocations)
            .is_some()
        {}
        log
    }

    /// `None` at the end of the log, or at the first record that did not fit in it.
    fn take_record(
        &self,
        words: &mut &[u32],
        running: &mut HashMap<u32, (Invocation, BTreeMap<u32, Vec<Step>>)>,
        ended: &mut Vec<Invocation>,
    ) -> Option<()> {
        let [site_number, number, sequence] = *words.first_chunk()?;
        let (site, entry_count) = self.sites.get((site_number as usize).checked_sub(1)?)?;
        let record = &mut &words.split_off(..entry_count * ENTRY_WORDS)?[HEADER_WORDS..];
        match site {
            LogSite::Start => running.entry(number).or_default().0.inputs = take_signature(record, &self.inputs)?,
            LogSite::Steps(_) if sequence == 0 => {}
            LogSite::Steps(planned) => {
                let steps = planned.iter().map(|step| step.take(record)).collect::<Option<_>>()?;
                running.entry(number).or_default().1.insert(sequence, steps);
            }
            LogSite::Read(read) => running.entry(number).or_default().0.reads.push(read.take(record)?),
            LogSite::End | LogSite::Discard => {
                let is_discarded = matches!(site, LogSite::Discard);
                let (begun, by_sequence_number) = running.remove(&number).unwrap_or_default();
                // Steps after a gap would mislead.
                let unbroken = (1..)
                    .zip(by_sequence_number.keys())
                    .take_while(|(expected, sequence)| expected == *sequence)
                    .count();
                ended.push(Invocation {
                    is_truncated: *record.split_off_first()? != 0 || unbroken < by_sequence_number.len(),
                    identity: Identity::take(record, &self.keys)?,
                    output_words: if is_discarded { Vec::new() } else { record.to_vec() },
                    number,
                    outputs: take_signature(record, if is_discarded { &[] } else { &self.outputs })?,
                    is_discarded,
                    steps: by_sequence_number.into_values().take(unbroken).flatten().collect(),
                    ..begun
                });
            }
        }
        Some(())
    }
}

fn take_signature(words: &mut &[u32], signature: &[SignatureElement]) -> Option<Vec<Value>> {
    signature
        .iter()
        .map(|element| take_value(words, &element.data_type))
        .collect()
}
