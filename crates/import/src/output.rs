//! Writes the converted capture, and lets nothing into it that does not decode.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Facts, ListItem, decode_call};
use vkreel_format::{
    ApiCall, Attachment, Body, BufferContents, Description, Header, Limitation, MemoryWrite, Recording, Writer,
};
use vkreel_schema::EntryPoint;

use crate::error::Result;
use crate::limits::{Budget, ITEM_COST, PIECE_SIZE};
use crate::resources::Resources;
use crate::{Converted, Origin};

/// More distinct notes or limitations than this would only bury the first.
const MAX_REMARKS: usize = 100;
/// Objects that the conversion makes up are numbered from here, far above the other tools' ids.
const FIRST_SPARE_ID: u64 = 1 << 40;

#[derive(Default)]
pub(crate) struct Output {
    /// `None` when the file is only being checked.
    writer: Option<Writer>,
    pub origin: Origin,
    pub budget: Budget,
    pub resources: Resources,
    limitations: BTreeSet<String>,
    threads: FxHashMap<u64, u32>,
    spare_id_count: u64,
    arena: Arena,
    args: Vec<u8>,
}

impl Output {
    pub fn create(path: Option<&Path>, description: &Description, origin: Origin, budget: Budget) -> Result<Self> {
        Ok(Self {
            writer: path.map(|path| Writer::create(path, description)).transpose()?,
            origin,
            budget,
            ..Self::default()
        })
    }

    pub fn spare_id(&mut self) -> u64 {
        self.spare_id_count += 1;
        FIRST_SPARE_ID + self.spare_id_count - 1
    }

    /// Our number for one of the other tool's threads.
    pub fn thread(&mut self, foreign: u64) -> u32 {
        let next = self.threads.len() as u32 + 1;
        if next > u16::MAX.into() {
            next
        } else {
            *self.threads.entry(foreign).or_insert(next)
        }
    }

    pub fn write(&mut self, header: &Header, body: &Body) -> Result<()> {
        self.budget.spend(ITEM_COST)?;
        let Some(writer) = &mut self.writer else { return Ok(()) };
        Ok(writer.write(header, body)?)
    }

    /// Writes a record that stands for no call of the program.
    pub fn write_own(&mut self, body: Body) -> Result<()> {
        self.write(&Header::default(), &body)
    }

    /// Encoding the decoded call again clears what Vulkan ignores, as the capture layer would have.
    pub fn call(&mut self, header: &Header, call: ApiCall, facts: Facts) -> Result<()> {
        self.arena.reset();
        let decoded = decode_call(call.entry, call.args, &self.arena)?;
        let mut args = std::mem::take(&mut self.args);
        let mut encoded_facts = Vec::new();
        args.clear();
        decoded.encode(&mut args);
        facts.encode(&mut encoded_facts);
        if call.returned as i32 >= 0 {
            self.resources.track(decoded, facts, &mut self.budget)?;
        }
        let body = ApiCall {
            args: &args,
            facts: &encoded_facts,
            ..call
        };
        let written = self.write(header, &Body::ApiCall(body));
        self.args = args;
        written
    }

    #[inline]
    pub fn append_command(&mut self, list: &mut Vec<u8>, entry: EntryPoint, args: &[u8]) -> Result<()> {
        self.arena.reset();
        let decoded = decode_call(entry, args, &self.arena)?;
        let start = list.len();
        let members = entry.command().info().params.members;
        if members.iter().all(|member| member.ty.is_plain()) {
            ListItem {
                entry,
                args,
                stack: &[],
                event_id: None,
            }
            .append_to(list);
        } else {
            decoded.append_to(list);
        }
        self.budget.hold(list.len() - start)
    }

    pub fn recording(&mut self, header: &Header, command_buffer: u64, count: u32, list: &[u8]) -> Result<()> {
        let recording = Recording {
            command_buffer: command_buffer.into(),
            count,
            list,
        };
        self.write(header, &Body::Recording(recording))
    }

    pub fn memory_write(&mut self, header: &Header, memory: u64, offset: u64, data: &[u8]) -> Result<()> {
        for (index, data) in data.chunks(PIECE_SIZE).enumerate() {
            let runs = &MemoryWrite::run(offset.saturating_add((index * PIECE_SIZE) as u64), data.len() as u32);
            self.write(
                header,
                &Body::MemoryWrite(MemoryWrite {
                    memory: memory.into(),
                    runs,
                    data,
                }),
            )?;
        }
        Ok(())
    }

    pub fn buffer_contents(&mut self, buffer: u64, offset: u64, data: &[u8]) -> Result<()> {
        for (index, data) in data.chunks(PIECE_SIZE).enumerate() {
            let offset = offset + (index * PIECE_SIZE) as u64;
            self.write_own(Body::BufferContents(BufferContents {
                buffer: buffer.into(),
                offset,
                data,
            }))?;
        }
        Ok(())
    }

    /// Says that a replay may differ from the program.
    pub fn limitation(&mut self, text: impl Into<String>) -> Result<()> {
        let text = text.into();
        if self.limitations.len() < MAX_REMARKS && self.limitations.insert(text.clone()) {
            self.write_own(Body::Limitation(Limitation { text: text.as_bytes() }))?;
        }
        Ok(())
    }

    /// Unless `outcome` is an error that ends the conversion, makes its error the reason why `what` was left out.
    pub fn omit_on_error(&mut self, what: impl Display, outcome: Result<()>) -> Result<()> {
        outcome.or_else(|error| self.limitation(format!("{what} was left out: {}", error.into_omission_cause()?)))
    }

    pub fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        let notes = &mut self.origin.notes;
        if notes.len() < MAX_REMARKS && !notes.contains(&text) {
            notes.push(text);
        }
    }

    pub fn attach(&mut self, attachment: Attachment, contents: &[u8]) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        Ok(writer.attach(attachment, contents)?)
    }

    /// The capture of a damaged file gets no index, so that every command reports it as incomplete.
    pub fn finish(mut self, ended_by: &str) -> Result<Converted> {
        let origin = serde_json::to_vec(&self.origin).unwrap_or_default();
        self.attach(Attachment::Origin, &origin)?;
        match self.writer {
            Some(writer) if self.origin.damage.is_some() => writer.abandon()?,
            Some(writer) => drop(writer.finish(ended_by)?),
            None => {}
        }
        Ok(Converted {
            origin: self.origin,
            limitations: self.limitations.into_iter().collect(),
        })
    }
}
