//! Decodes the log that an instrumented shader wrote.

use std::collections::{BTreeMap, HashMap};

use super::calls::{Ending, PlannedCall, ShaderCall};
use super::layout::{ENTRY_BYTES, ENTRY_COUNTER, ENTRY_WORDS, HEADER_WORDS, split_site_number};
use super::reads::{ImageRead, PlannedRead};
use super::selection::{Identity, Key};
use super::steps::{PlannedStep, Step};
use super::words::take_value;
use crate::{SignatureElement, Stage, Value};

/// One run of a shader.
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
    pub ending: Ending,
    /// The outputs at each vertex that a geometry shader emitted, to any stream.
    pub emitted: Vec<Vec<Value>>,
    /// The stream of each of those.
    pub emitted_streams: Vec<u32>,
    pub calls: Vec<ShaderCall>,
    /// That of its shader's [selection](super::Selection::shader_number).
    pub shader_number: u32,
    /// Among the shaders of a ray: the number of the invocation that led to it, and the index of that one's call.
    pub caller: Option<(u32, usize)>,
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
    /// The names of the inputs and outputs that cannot be logged.
    pub left_out: Vec<String>,
    pub(super) stage: Stage,
    pub(super) shader_number: u32,
    pub(super) keys: Vec<Key>,
    /// The places that write a record, each with its number of entries.
    pub(super) sites: Vec<(LogSite, usize)>,
}

#[derive(Clone, Debug)]
pub(super) enum LogSite {
    Start,
    Steps(Vec<PlannedStep>),
    Read(PlannedRead),
    Call(PlannedCall),
    /// To this stream.
    Emit(u32),
    /// [`Ending::CutOff`] is only a precaution, and another may follow.
    End(Ending),
}

/// An invocation whose end has not been read.
#[derive(Default)]
struct Running {
    invocation: Invocation,
    by_sequence_number: BTreeMap<u32, Vec<Step>>,
    /// That of the last steps before each call.
    call_sequence_numbers: Vec<u32>,
}

impl Running {
    fn finish(self) -> Invocation {
        let Self {
            mut invocation,
            by_sequence_number,
            ..
        } = self;
        // Steps after a gap would mislead.
        let mut counts = vec![0];
        for (sequence, steps) in by_sequence_number {
            if sequence as usize == counts.len() {
                invocation.steps.extend(steps);
                counts.push(invocation.steps.len());
            } else {
                invocation.is_truncated = true;
            }
        }
        for (call, sequence) in invocation.calls.iter_mut().zip(self.call_sequence_numbers) {
            call.steps_before = counts.get(sequence as usize).copied().unwrap_or(invocation.steps.len());
        }
        invocation
    }
}

#[derive(Default)]
struct Decoder {
    running: HashMap<u32, Running>,
    /// The invocations of a ray that wait for each other, with their stages, innermost last.
    callers: Vec<(u32, Stage)>,
    ended: Vec<Invocation>,
}

impl Instrumented {
    /// Decodes the contents of the log buffer after the shader has run.
    pub fn decode(&self, buffer: &[u8]) -> Log {
        self.decode_between(buffer, 0, buffer.first_chunk().copied().map_or(0, u32::from_le_bytes))
    }

    /// Decodes one shader's part of a log that several have written in turn. `start` and `end` are the values that
    /// the buffer's first word had before and after this one ran.
    pub fn decode_between(&self, buffer: &[u8], start: u32, end: u32) -> Log {
        Self::decode_shared(&[self], buffer, start, end)
    }

    /// Decodes the log of the shaders of a ray tracing pipeline, in which one invocation of the launch was selected.
    /// The invocations are in the order in which they began.
    pub fn decode_rays(shaders: &[&Self], buffer: &[u8]) -> Log {
        let end = buffer.first_chunk().copied().map_or(0, u32::from_le_bytes);
        let mut log = Self::decode_shared(shaders, buffer, 0, end);
        log.invocations.sort_by_key(|invocation| invocation.number);
        log
    }

    fn decode_shared(shaders: &[&Self], buffer: &[u8], start: u32, end: u32) -> Log {
        const { assert!(ENTRY_COUNTER == 0) };
        let Some(entries) = buffer.get(ENTRY_BYTES as usize..) else {
            return Log::default();
        };
        let [skipped_bytes, written_bytes] = [start, end].map(|count| u64::from(count) * ENTRY_BYTES);
        let own = entries.get(skipped_bytes as usize..entries.len().min(written_bytes as usize));
        let (chunks, _) = own.unwrap_or_default().as_chunks();
        let words = Vec::from_iter(chunks.iter().copied().map(u32::from_le_bytes));
        let (mut rest, mut decoder) = (&words[..], Decoder::default());
        while decoder.take_record(shaders, &mut rest).is_some() {}
        Log {
            invocations: decoder.ended,
            needed_bytes: ENTRY_BYTES + written_bytes,
        }
    }
}

impl Decoder {
    /// `None` at the end of the log, or at the first record that did not fit in it.
    fn take_record(&mut self, shaders: &[&Instrumented], words: &mut &[u32]) -> Option<()> {
        let [site_number, number, sequence] = *words.first_chunk()?;
        let (shader_number, index) = split_site_number(site_number)?;
        let shader = shaders.iter().find(|it| it.shader_number == shader_number)?;
        let (site, entry_count) = shader.sites.get(index)?;
        let record = &mut &words.split_off(..entry_count * ENTRY_WORDS)?[HEADER_WORDS..];
        let caller = shader.stage.traces_rays().then(|| self.go_to(number, shader.stage));
        let running = self.running.entry(number).or_default();
        let invocation = &mut running.invocation;
        (invocation.number, invocation.shader_number) = (number, shader_number);
        invocation.caller = invocation.caller.or(caller.flatten());
        match site {
            LogSite::Start => invocation.inputs = take_signature(record, &shader.inputs)?,
            LogSite::Steps(_) if sequence == 0 => {}
            LogSite::Steps(planned) => {
                let steps = planned.iter().map(|step| step.take(record)).collect::<Option<_>>()?;
                running.by_sequence_number.insert(sequence, steps);
            }
            LogSite::Read(read) => invocation.reads.push(read.take(record)?),
            LogSite::Call(call) => {
                invocation.calls.push(call.take(record)?);
                running.call_sequence_numbers.push(sequence);
            }
            LogSite::Emit(stream) => {
                invocation.emitted.push(take_signature(record, &shader.outputs)?);
                invocation.emitted_streams.push(*stream);
            }
            LogSite::End(ending) => {
                (invocation.ending, invocation.is_discarded) = (*ending, *ending == Ending::Discarded);
                invocation.is_truncated = *record.split_off_first()? != 0;
                invocation.identity = Identity::take(record, &shader.keys)?;
                if shader.ends_with_outputs(*ending) {
                    invocation.output_words = record.to_vec();
                    invocation.outputs = take_signature(record, &shader.outputs)?;
                }
                if *ending != Ending::CutOff {
                    self.end(number);
                }
            }
        }
        Some(())
    }

    fn end(&mut self, number: u32) {
        self.callers.pop_if(|innermost| innermost.0 == number);
        self.ended.extend(self.running.remove(&number).map(Running::finish));
    }

    /// Follows a ray to the invocation that wrote a record. Gives its caller, if it has just begun.
    fn go_to(&mut self, number: u32, stage: Stage) -> Option<(u32, usize)> {
        // Only an any-hit shader runs while an intersection shader waits, unless that one's hit has ended the search.
        if let Some(&(waiting, Stage::Intersection)) = self.callers.last()
            && waiting != number
            && stage != Stage::AnyHit
        {
            self.end(waiting);
        }
        let innermost = self.callers.last().map(|it| it.0);
        if innermost == Some(number) {
            return None;
        }
        self.callers.push((number, stage));
        let calls = &self.running.get(&innermost?)?.invocation.calls;
        innermost.zip(calls.len().checked_sub(1))
    }
}

impl Instrumented {
    /// The outputs of a geometry shader have no values once it has emitted them.
    pub(super) fn ends_with_outputs(&self, ending: Ending) -> bool {
        ending != Ending::Discarded && self.stage != Stage::Geometry
    }
}

fn take_signature(words: &mut &[u32], signature: &[SignatureElement]) -> Option<Vec<Value>> {
    signature
        .iter()
        .map(|element| take_value(words, &element.data_type))
        .collect()
}
