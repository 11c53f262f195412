//! Keeps recordings until they are submitted, and gives their commands RenderDoc's event ids.
//!
//! The ids are part of a recording, so each submission gets a recording, and a command buffer, of its own.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Arena, CommandList, Cursor, ListItem, append_event_id, decode_call, map_call_handles};
use vkreel_format::Header;
use vkreel_schema::{Command, EntryPoint, args};
use vulkanalia::vk::{self, Handle};

use super::draw_counts::{DrawCounts, has_count_buffer};
use super::messages::{self, StoredMessage};
use super::objects::{allocate_command_buffer, read_command_buffer_source};
use super::values::{Objects, Values};
use crate::error::{ImportError, Result};
use crate::limits::ITEM_COST;
use crate::output::Output;
use crate::synthetic::CommandBufferSource;
use crate::wire::Transcoder;

const MAX_NESTING: u32 = 16;

#[derive(Default)]
pub(super) struct Recordings {
    open: FxHashMap<u64, StoredRecording>,
    /// The last of each command buffer.
    ended: FxHashMap<u64, Rc<StoredRecording>>,
    /// The command buffers that the converted capture has recorded into.
    used: FxHashSet<u64>,
    /// A draw whose count is in a buffer has been given its ids.
    has_counted_draws: bool,
    last_event: u32,
}

#[derive(Default)]
struct StoredRecording {
    command_buffer: u64,
    /// RenderDoc's id for this one recording.
    baked_id: u64,
    source: CommandBufferSource,
    thread: u64,
    list: Vec<u8>,
    count: u32,
    /// For each command that was left out and still takes an id, the index of the next.
    gaps: Vec<u32>,
    /// What it executes, in order, as those command buffers were when it was recorded.
    secondaries: Vec<Rc<StoredRecording>>,
    nesting: u32,
    /// With the index of their command.
    messages: Vec<(u32, StoredMessage)>,
}

impl Recordings {
    /// Keeps an id free in a recording. Returns whether this is a command buffer that is being recorded.
    pub fn skip_event(&mut self, command_buffer: u64) -> bool {
        self.open
            .get_mut(&command_buffer)
            .map(|recorded| recorded.gaps.push(recorded.count))
            .is_some()
    }

    /// Takes the next `count` event ids, and returns the last.
    pub fn take_event_ids(&mut self, count: u32) -> u32 {
        self.last_event = self.last_event.saturating_add(count);
        self.last_event
    }

    pub fn record(&mut self, entry: EntryPoint, mut values: Values, thread: u64, output: &mut Output) -> Result<()> {
        let command = entry.command();
        let command_buffer = values.call(command)?;
        let mut messages = Vec::new();
        match command {
            Command::BeginCommandBuffer => {
                let baked_id = values.bytes.u64()?;
                let source = read_command_buffer_source(&mut values)?;
                let recorded = StoredRecording {
                    command_buffer,
                    baked_id,
                    source,
                    thread,
                    ..Default::default()
                };
                output.budget.hold(4 * size_of::<StoredRecording>())?;
                self.open.insert(command_buffer, recorded);
            }
            Command::EndCommandBuffer => {}
            _ => messages = messages::read(values.bytes)?,
        }
        let Recordings { open, ended, .. } = self;
        let recorded = open
            .get_mut(&command_buffer)
            .ok_or_else(|| ImportError::unreadable("its command buffer was never begun"))?;
        if command == Command::CmdExecuteCommands {
            let arena = Arena::new();
            let args = decode_call(entry, values.out, &arena)?.args::<args::CmdExecuteCommands>();
            let ids = args.list(|args| &args.command_buffers);
            let secondaries = ids.iter().map(|id| find(ended, id.as_raw() as u64));
            for secondary in secondaries.collect::<Result<Vec<_>>>()? {
                recorded.nesting = recorded.nesting.max(secondary.nesting + 1);
                recorded.secondaries.push(secondary);
            }
            if recorded.nesting > MAX_NESTING {
                return Err(ImportError::OverLimit(format!(
                    "command buffers are nested more than {MAX_NESTING} deep"
                )));
            }
        }
        output.append_command(&mut recorded.list, entry, values.out)?;
        for message in messages {
            output.budget.hold(ITEM_COST as usize + message.text.len())?;
            recorded.messages.push((recorded.count, message));
        }
        recorded.count += 1;
        if command == Command::EndCommandBuffer
            && let Some(recorded) = open.remove(&command_buffer)
        {
            ended.insert(command_buffer, Rc::new(recorded));
        }
        Ok(())
    }
}

/// Writes recordings as they are submitted.
pub(super) struct SubmitWriter<'a> {
    pub recordings: &'a mut Recordings,
    pub objects: &'a mut Objects,
    pub draw_counts: &'a DrawCounts,
    pub output: &'a mut Output,
}

impl SubmitWriter<'_> {
    /// Writes the recordings that a submit executes, and makes its arguments name them.
    pub fn write_submitted(&mut self, entry: EntryPoint, args: &mut [u8]) -> Result<()> {
        let mut written = Vec::new();
        for batch in batches(entry, args)? {
            // RenderDoc shows an empty batch as an event.
            self.recordings.take_event_ids(batch.is_empty().into());
            for command_buffer in batch {
                written.push(self.write_recording(&*find(&self.recordings.ended, command_buffer)?)?);
            }
        }
        replace_command_buffers(entry.command(), args, written)
    }

    /// Returns the command buffer that holds it.
    fn write_recording(&mut self, recorded: &StoredRecording) -> Result<u64> {
        self.output
            .budget
            .spend(recorded.list.len() as u64 + u64::from(recorded.count) * 16 + recorded.gaps.len() as u64)?;
        let mut list = Vec::with_capacity(recorded.list.len() + recorded.count as usize * 8);
        let mut secondaries = recorded.secondaries.iter();
        let mut gaps = recorded.gaps.iter().peekable();
        for (item, index) in CommandList::new(&recorded.list).zip(0..) {
            let item = item?;
            while gaps.next_if_eq(&&index).is_some() {
                self.recordings.take_event_ids(1);
            }
            let (before, after) = self.extra_events(&item)?;
            append_event_id(&mut list, self.recordings.take_event_ids(1 + before));
            if item.entry.command() == Command::CmdExecuteCommands {
                let arena = Arena::new();
                let executed = item.decode(&arena)?.args::<args::CmdExecuteCommands>();
                let own = secondaries
                    .by_ref()
                    .take(executed.list(|args| &args.command_buffers).len());
                let written = own.map(|it| self.write_recording(it)).collect::<Result<_>>()?;
                let mut args = item.args.to_vec();
                replace_command_buffers(Command::CmdExecuteCommands, &mut args, written)?;
                ListItem { args: &args, ..item }.append_to(&mut list);
            } else {
                item.append_to(&mut list);
            }
            self.recordings.take_event_ids(after);
        }
        let unused = [recorded.command_buffer, recorded.baked_id]
            .into_iter()
            .find(|id| self.recordings.used.insert(*id));
        let command_buffer = unused.unwrap_or_else(|| self.output.spare_id());
        if !self.objects.contains_key(&command_buffer) {
            allocate_command_buffer(recorded.source, command_buffer, self.objects, self.output)?;
        }
        let header = Header {
            thread: self.output.thread(recorded.thread),
            ..Default::default()
        };
        for (index, message) in &recorded.messages {
            message.write(&header, (command_buffer, *index), self.output)?;
        }
        self.output.recording(&header, command_buffer, recorded.count, &list)?;
        Ok(command_buffer)
    }

    /// The ids that RenderDoc gives to events of its own making, before and after the one that stands for the command.
    #[inline]
    fn extra_events(&mut self, item: &ListItem) -> Result<(u32, u32)> {
        // The indirect draws begin with the buffer and the offset of their parameters.
        let mut rest = Cursor::new(item.args.get(16..).unwrap_or_default());
        Ok(match item.entry.command() {
            Command::CmdExecuteCommands => (0, 1),
            Command::CmdDrawIndirect | Command::CmdDrawIndexedIndirect | Command::CmdDrawMeshTasksIndirectEXT => {
                match rest.u32()? {
                    0 => (0, 0),
                    1 => (1, 0),
                    count => (0, count.saturating_add(1)),
                }
            }
            command if has_count_buffer(command) => {
                let count = self.draw_counts.get(rest.u64()?, rest.u64()?).min(rest.u32()?);
                if !std::mem::replace(&mut self.recordings.has_counted_draws, true) {
                    self.output.note(format!(
                        "RenderDoc's event ids after {} depend on the counts of indirect draws, and differ from these if the GPU changes a count during the frame",
                        self.recordings.last_event.saturating_add(1)
                    ));
                }
                (0, count.saturating_add(1))
            }
            _ => (0, 0),
        })
    }
}

fn find(ended: &FxHashMap<u64, Rc<StoredRecording>>, command_buffer: u64) -> Result<Rc<StoredRecording>> {
    ended
        .get(&command_buffer)
        .cloned()
        .ok_or_else(|| ImportError::unreadable(format!("command buffer {command_buffer} was never recorded")))
}

/// The command buffers of each batch of a submit.
fn batches(entry: EntryPoint, args: &[u8]) -> Result<Vec<Vec<u64>>> {
    let arena = Arena::new();
    let id = |command_buffer: &vk::CommandBuffer| command_buffer.as_raw() as u64;
    let call = decode_call(entry, args, &arena)?;
    Ok(match call.try_args::<args::QueueSubmit>() {
        Some(args) => {
            let submits = args.list(|args| &args.submits).refs();
            submits
                .map(|submit| submit.list(|submit| &submit.command_buffers).iter().map(id).collect())
                .collect()
        }
        None => {
            let submits = call.args::<args::QueueSubmit2>().list(|args| &args.submits).refs();
            let infos = submits.map(|submit| submit.list(|submit| &submit.command_buffer_infos));
            infos
                .map(|infos| infos.iter().map(|info| id(&info.command_buffer)).collect())
                .collect()
        }
    })
}

fn replace_command_buffers(command: Command, args: &mut [u8], replacements: Vec<u64>) -> Result<()> {
    let mut replacements = replacements.into_iter();
    Ok(map_call_handles(command, args, |handle, id| {
        match handle.object_type {
            vk::ObjectType::COMMAND_BUFFER => replacements.next().unwrap_or(id),
            _ => id,
        }
    })?)
}
