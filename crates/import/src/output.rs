//! Writes the converted capture, and lets nothing into it that does not decode.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Facts, ListItem, decode_call};
use vkreel_format::{ApiCall, Attachment, Body, BufferContents, Description, Header, Limitation, MemoryWrite, Writer};
use vkreel_schema::EntryPoint;

use crate::error::Result;
use crate::limits::{Budget, ITEM_COST, PIECE_SIZE};
use crate::resources::Resources;
use crate::{Converted, Origin};

/// More distinct notes or limitations than this would only bury the first.
const MAX_REMARKS: usize = 100;
/// Objects that the conversion makes up are numbered from here, far above the other tools' ids.
const FIRST_SPARE_ID: u64 = 1 << 40;

pub(crate) struct Output {
    /// `None` when the file is only being checked.
    writer: Option<Writer>,
    pub origin: Origin,
    pub budget: Budget,
    pub resources: Resources,
    limitations: BTreeSet<String>,
    threads: FxHashMap<u64, u32>,
    next_spare_id: u64,
    arena: Arena,
    args: Vec<u8>,
}

/// A call whose arguments are in our encoding, and may still hold values that Vulkan ignores.
pub(crate) struct ForeignCall<'a> {
    pub entry: EntryPoint,
    pub args: &'a [u8],
    pub returned: u64,
    pub facts: Facts,
}

impl<'a> ForeignCall<'a> {
    pub fn new(entry: impl Into<EntryPoint>, args: &'a [u8]) -> Self {
        Self {
            entry: entry.into(),
            args,
            returned: 0,
            facts: Facts::default(),
        }
    }
}

impl Output {
    pub fn create(path: Option<&Path>, description: &Description, origin: Origin, budget: Budget) -> Result<Self> {
        Ok(Self {
            writer: path.map(|path| Writer::create(path, description)).transpose()?,
            origin,
            budget,
            resources: Resources::default(),
            limitations: BTreeSet::new(),
            threads: FxHashMap::default(),
            next_spare_id: FIRST_SPARE_ID,
            arena: Arena::new(),
            args: Vec::new(),
        })
    }

    pub fn spare_id(&mut self) -> u64 {
        self.next_spare_id += 1;
        self.next_spare_id - 1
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
        Ok(self
            .writer
            .as_mut()
            .map_or(Ok(()), |writer| writer.write(header, body))?)
    }

    /// Writes a record that stands for no call of the program.
    pub fn write_own(&mut self, body: Body) -> Result<()> {
        self.write(&Header::default(), &body)
    }

    /// Encoding the decoded call again clears what Vulkan ignores, as the capture layer would have.
    pub fn call(&mut self, header: &Header, call: ForeignCall) -> Result<()> {
        self.arena.reset();
        let decoded = decode_call(call.entry, call.args, &self.arena)?;
        let mut args = std::mem::take(&mut self.args);
        let mut facts = Vec::new();
        args.clear();
        decoded.encode(&mut args);
        call.facts.encode(&mut facts);
        if call.returned as i32 >= 0 {
            self.resources.follow(decoded, call.facts, &mut self.budget)?;
        }
        let body = ApiCall {
            returned: call.returned,
            facts: &facts,
            ..ApiCall::new(call.entry, &args)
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
        if entry
            .command()
            .info()
            .params
            .members
            .iter()
            .all(|member| member.ty.is_plain())
        {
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

    pub fn memory_write(&mut self, header: &Header, memory: u64, offset: u64, data: &[u8]) -> Result<()> {
        for (index, data) in data.chunks(PIECE_SIZE).enumerate() {
            let runs = &MemoryWrite::run(offset.saturating_add((index * PIECE_SIZE) as u64), data.len() as u32);
            self.write(header, &Body::MemoryWrite(MemoryWrite { memory, runs, data }))?;
        }
        Ok(())
    }

    pub fn buffer_contents(&mut self, buffer: u64, offset: u64, data: &[u8]) -> Result<()> {
        for (index, data) in data.chunks(PIECE_SIZE).enumerate() {
            let offset = offset + (index * PIECE_SIZE) as u64;
            self.write_own(Body::BufferContents(BufferContents { buffer, offset, data }))?;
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

    pub fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        let notes = &mut self.origin.notes;
        if notes.len() < MAX_REMARKS && !notes.contains(&text) {
            notes.push(text);
        }
    }

    pub fn attach(&mut self, attachment: Attachment, contents: &[u8]) -> Result<()> {
        Ok(self
            .writer
            .as_mut()
            .map_or(Ok(()), |writer| writer.attach(attachment, contents))?)
    }

    /// The capture of a damaged file gets no index, so that every command reports it as incomplete.
    pub fn finish(mut self, ended_by: &str) -> Result<Converted> {
        self.attach(
            Attachment::Origin,
            &serde_json::to_vec(&self.origin).unwrap_or_default(),
        )?;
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
