//! Numbers a frame's events, in the same way for the replayer and for the frame model.
//!
//! Ids count from 1 in each frame. A queue call takes one; if it is a submit, the commands of its command buffers
//! follow, each from `vkBeginCommandBuffer` to `vkEndCommandBuffer`, with secondaries after the command that executes them.

use vkreel_codec::ids::{CommandBufferId, EventId};
use vkreel_codec::{Arena, CodecError, CommandList, ListItem};
use vkreel_commands::executed_command_buffers;
use vkreel_schema::{Command, Level};

/// Command buffers nest deeper than this only where a damaged file makes one execute itself.
const MAX_NESTING: u32 = 16;
/// A frame of 200,000 draws has about a million events.
const MAX_EVENTS: u32 = 100_000_000;

/// Why the events of a frame cannot be numbered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EventError {
    #[error(transparent)]
    Codec(#[from] CodecError),
    #[error("command buffers are nested more than {MAX_NESTING} deep")]
    NestedTooDeep,
    #[error("a frame has more than {MAX_EVENTS} events")]
    TooMany,
}

/// Hands out the ids of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventCounter {
    last: EventId,
    count: u32,
    has_given_ids: bool,
}

impl EventCounter {
    /// The id of the next event. An imported capture gives its own ids; an event that lacks one there shares the id
    /// before it, so that it takes none of the other tool's. Ids never decrease.
    #[inline]
    pub fn next(&mut self, given: Option<u32>) -> EventId {
        self.count = self.count.saturating_add(1);
        self.has_given_ids |= given.is_some();
        let counted = if self.has_given_ids {
            self.last
        } else {
            self.last.next()
        };
        self.last = counted.max(given.unwrap_or(0).into());
        self.last
    }

    /// The id of the latest event, or the frame's start before the first.
    pub fn last(&self) -> EventId {
        self.last
    }
}

/// Whether a call that is not recorded into a command buffer is an event.
pub fn is_event(command: Command) -> bool {
    command.info().level == Level::Queue
}

/// A recorded command, as an event.
#[derive(Clone, Copy)]
pub struct RecordedEvent<'a> {
    pub id: EventId,
    pub command_buffer: CommandBufferId,
    /// The command's place in its recording, from 0.
    pub index: u32,
    /// 0 in a primary command buffer, 1 in the secondaries that it executes, and so on.
    pub depth: u32,
    pub item: ListItem<'a>,
}

/// Numbers the commands that submitting `command_buffer` executes, and shows each to `visit`. `list_of` gives a
/// command buffer's current recording; one that has none has no events.
pub fn walk_recording<'a, E: From<EventError>>(
    counter: &mut EventCounter,
    command_buffer: CommandBufferId,
    list_of: &impl Fn(CommandBufferId) -> Option<&'a [u8]>,
    visit: &mut impl FnMut(RecordedEvent<'a>) -> Result<(), E>,
) -> Result<(), E> {
    walk(counter, command_buffer, 0, list_of, visit)
}

fn walk<'a, E: From<EventError>>(
    counter: &mut EventCounter,
    command_buffer: CommandBufferId,
    depth: u32,
    list_of: &impl Fn(CommandBufferId) -> Option<&'a [u8]>,
    visit: &mut impl FnMut(RecordedEvent<'a>) -> Result<(), E>,
) -> Result<(), E> {
    if depth > MAX_NESTING {
        return Err(EventError::NestedTooDeep.into());
    }
    for (item, index) in CommandList::new(list_of(command_buffer).unwrap_or_default()).zip(0..) {
        let item = item.map_err(EventError::from)?;
        if counter.count >= MAX_EVENTS {
            return Err(EventError::TooMany.into());
        }
        visit(RecordedEvent {
            id: counter.next(item.event_id),
            command_buffer,
            index,
            depth,
            item,
        })?;
        if item.entry.command() == Command::CmdExecuteCommands {
            for secondary in executed_command_buffers(item.decode(&Arena::new()).map_err(EventError::from)?) {
                walk(counter, secondary, depth + 1, list_of, visit)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::EventCounter;

    #[test]
    fn given_ids_win_and_events_without_one_take_none_of_them() {
        let mut counter = EventCounter::default();
        let ids = [None, None, Some(7), None, Some(8), Some(3)].map(|given| counter.next(given).raw());
        assert_eq!(ids, [1, 2, 7, 7, 8, 8]);
    }
}
