//! The validation messages with which most chunks of a frame end.

use vkreel_codec::Cursor;
use vkreel_format::{Body, Header, Message};
use vulkanalia::vk::DebugUtilsMessageSeverityFlagsEXT as Severity;

use crate::error::{ImportError, Result};
use crate::output::Output;

/// What RenderDoc fills the rest of a chunk with, where it overestimated the length.
const FILLER: u8 = 0xbb;

pub(super) struct StoredMessage {
    severity: Severity,
    id: u32,
    pub text: Vec<u8>,
}

/// Reads all that follows a call's parameters. Anything but messages there means that the chunk is laid out in a way
/// that this reader does not know, and that the parameters were misread.
pub(super) fn read(mut bytes: Cursor) -> Result<Vec<StoredMessage>> {
    let is_over = |bytes: &Cursor| bytes.rest().iter().all(|byte| *byte == FILLER);
    let message = |bytes: &mut Cursor| -> Result<_> {
        let _event = bytes.u32()?;
        let _category = bytes.u32()?;
        let severity = bytes.u32()?;
        let _source = bytes.u32()?;
        let id = bytes.u32()?;
        let severity = [Severity::ERROR, Severity::WARNING, Severity::WARNING]
            .get(severity as usize)
            .copied();
        Ok(StoredMessage {
            severity: severity.unwrap_or(Severity::INFO),
            id,
            text: bytes.sized()?.to_vec(),
        })
    };
    let count = if is_over(&bytes) { Some(0) } else { bytes.u64().ok() };
    let messages = count.and_then(|count| (0..count).map(|_| message(&mut bytes).ok()).collect::<Option<Vec<_>>>());
    messages
        .filter(|_| is_over(&bytes))
        .ok_or_else(|| ImportError::unreadable("unknown bytes follow its parameters"))
}

impl StoredMessage {
    /// `command` is a command buffer and an index in its next recording, or zeros.
    pub fn write(&self, header: &Header, command: (u64, u32), output: &mut Output) -> Result<()> {
        let (command_buffer, command_index) = command;
        let severity = self.severity.bits();
        let id = format!("{:#x}", self.id);
        output.budget.spend(self.text.len() as u64)?;
        let message = Message {
            severity,
            command_buffer: command_buffer.into(),
            command_index,
            id: id.as_bytes(),
            text: &self.text,
        };
        output.write(header, &Body::Message(message))
    }
}
