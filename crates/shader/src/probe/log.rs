//! Decodes the log that an instrumented shader wrote.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::selection::Identity;
use super::words::take_value;
use super::writer::{ENTRY_BYTES, ENTRY_COUNTER, ENTRY_WORDS, HEADER_WORDS};
use super::{ImageRead, Instrumented, Site};
use crate::{SignatureElement, Value};

/// One instruction that ran, with the value that it computed, loaded or stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderStep")]
pub struct Step {
    /// SPIR-V's name for it, such as `FMul`, `Store` or `Sqrt`.
    pub operation: String,
    /// As the disassembly shows it.
    pub instruction: String,
    pub function: String,
    /// Null where the module has no line numbers.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What is loaded or stored, with the indices of this run: `lights[2].colour`.
    pub variable: Option<String>,
    /// Whether the step gives a new value to a variable that is not one of the compiler's nameless temporaries.
    pub is_assignment: bool,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// Null for an image or sampler.
    pub value: Option<Value>,
}

impl Step {
    /// Whether the step gave a float that passes a test. A bit cast only relabels an integer, and does not count.
    pub fn gives_float(&self, test: fn(f64) -> bool) -> bool {
        self.operation != "Bitcast" && self.value.as_ref().is_some_and(|value| value.any_float(test))
    }
}

/// One run of the shader, or one vertex that a geometry shader emitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub identity: Identity,
    /// In the order of [`Instrumented::inputs`]; empty unless steps were logged.
    pub inputs: Vec<Value>,
    /// In the order of [`Instrumented::outputs`]; empty if the fragment was discarded.
    pub outputs: Vec<Value>,
    pub is_discarded: bool,
    pub steps: Vec<Step>,
    pub reads: Vec<ImageRead>,
    /// Whether the invocation ran on after its last logged step.
    pub is_truncated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// In the order in which they ended, which on a GPU is not that of their primitives.
    pub invocations: Vec<Invocation>,
    /// The size of buffer that would have held everything. If it was smaller, invocations are missing.
    pub needed_bytes: u64,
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
        let to_words = |bytes: &[u8]| {
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect::<Vec<_>>()
        };
        let Some(entries) = buffer.get(ENTRY_BYTES as usize..) else {
            return Log::default();
        };
        let [skipped_bytes, written_bytes] = [start, end].map(|count| u64::from(count) * ENTRY_BYTES);
        let words = to_words(
            entries
                .get(skipped_bytes as usize..entries.len().min(written_bytes as usize))
                .unwrap_or_default(),
        );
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
        let [site_number, number, turn] = *words.first_chunk()?;
        let (site, entry_count) = self.sites.get((site_number as usize).checked_sub(1)?)?;
        let record = &mut &words.split_off(..entry_count * ENTRY_WORDS)?[HEADER_WORDS..];
        match site {
            Site::Start => running.entry(number).or_default().0.inputs = take_signature(record, &self.inputs)?,
            Site::Steps(_) if turn == 0 => {}
            Site::Steps(planned) => {
                let steps = planned.iter().map(|step| step.take(record)).collect::<Option<_>>()?;
                running.entry(number).or_default().1.insert(turn, steps);
            }
            Site::Read(read) => running.entry(number).or_default().0.reads.push(read.take(record)?),
            Site::End | Site::Discard => {
                let (is_discarded, (begun, turns)) = (
                    matches!(site, Site::Discard),
                    running.remove(&number).unwrap_or_default(),
                );
                // Steps after a gap would mislead.
                let unbroken = (1..)
                    .zip(turns.keys())
                    .take_while(|(expected, turn)| expected == *turn)
                    .count();
                ended.push(Invocation {
                    is_truncated: *record.split_off_first()? != 0 || unbroken < turns.len(),
                    identity: Identity::take(record, &self.keys)?,
                    outputs: if is_discarded {
                        Vec::new()
                    } else {
                        take_signature(record, &self.outputs)?
                    },
                    is_discarded,
                    steps: turns.into_values().take(unbroken).flatten().collect(),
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
