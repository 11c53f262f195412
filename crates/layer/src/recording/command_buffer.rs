//! A command buffer's own list of encoded commands, which only the thread that records it touches.

use std::sync::Arc;

use vkreel_codec::records::{Body, Recording};
use vkreel_codec::{Arena, append_stack, id};
use vkreel_journal::{Kind, NextPlace};
use vkreel_schema::Command;
use vulkanalia::vk::{self, Handle};

use crate::device::Device;
use crate::effects::Effects;
use crate::options::stacks;
use crate::options::validation::{self, Cause};
use crate::support::{guarded, lock};

pub(super) struct CommandBuffer {
    pub list: Vec<u8>,
    /// Where the list will be copied to.
    pub next_place: Option<NextPlace>,
    pub device: Arc<Device>,
    /// Its handle, if the recorder has the start of this recording.
    partly_sent: Option<u64>,
    pub effects: Effects,
    /// For the command that is being observed.
    pub arena: Arena,
    pub is_secondary: bool,
    /// While it is being recorded.
    ticket: Option<u64>,
    /// The index of the next command, in a recording whose commands get call stacks or messages. Such a recording is
    /// kept out of the cache, so that the others pay nothing for these options.
    pub annotated: Option<u32>,
}

impl CommandBuffer {
    pub fn new(device: Arc<Device>, is_secondary: bool) -> Self {
        Self {
            list: Vec::new(),
            next_place: None,
            device,
            partly_sent: None,
            effects: Effects::default(),
            arena: Arena::new(),
            is_secondary,
            ticket: None,
            annotated: None,
        }
    }

    pub fn begin(&mut self, handle: vk::CommandBuffer) {
        self.reset();
        self.next_place = self.device.session.next_place();
        if self.device.session.settings.validates || stacks::are_on(self.device.session) {
            self.annotated = Some(0);
            self.annotate(handle, Command::BeginCommandBuffer);
        }
        self.ticket = Some(lock(&self.device.open_recordings).open());
    }

    /// Precedes the recording of a command.
    pub fn annotate(&mut self, handle: vk::CommandBuffer, command: Command) {
        let session = self.device.session;
        let index = self.annotated.unwrap_or(0);
        self.annotated = Some(index.wrapping_add(1));
        let cause = Cause::Command(self.device.scope(), handle.as_raw() as u64, index);
        validation::set_cause(session, cause);
        let stack = guarded(|| stacks::of_call(session, command));
        if !stack.is_empty() {
            append_stack(&mut self.list, &stack);
        }
    }

    #[cold]
    pub fn send_part(&mut self, handle: u64) {
        let (session, origin) = (self.device.session, self.device.origin());
        session.send_bytes(Kind::Commands, &origin, &handle.to_le_bytes(), &[&self.list]);
        (self.partly_sent, self.next_place) = (Some(handle), session.next_place());
        self.list.clear();
    }

    pub fn end(&mut self, handle: vk::CommandBuffer) {
        // The recorder counts the commands as it gives them ids.
        let body = Body::Recording(Recording {
            command_buffer: id(handle),
            count: 0,
            list: &[],
        });
        let origin = self.device.origin();
        self.device.session.send_with_tail(&origin, &body, &[&self.list]);
        self.partly_sent = None;
        self.close();
    }

    pub fn reset(&mut self) {
        self.close();
        self.effects.clear();
    }

    fn close(&mut self) {
        self.list.clear();
        if let Some(handle) = self.partly_sent {
            self.send_part(handle);
        }
        (self.partly_sent, self.annotated) = (None, None);
        if let Some(ticket) = self.ticket.take() {
            let due = lock(&self.device.open_recordings).close(ticket);
            for destroy in due {
                destroy(&self.device, &self.device.dispatch);
            }
        }
    }
}
