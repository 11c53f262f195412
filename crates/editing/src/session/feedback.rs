//! The counters with which the program's transform feedback is paused. While it runs, no pipeline can be bound and no
//! pass can end.

use vkreel_codec::Arena;
use vkreel_device::OwnedBuffer;
use vkreel_frame::Result;
use vkreel_replay::SessionDevice;
use vkreel_schema::{Command, args};
use vkreel_state::events::RecordedEvent;
use vulkanalia::vk;

use crate::device::{Device, driver_error};

/// More than any device has.
const MAX_BINDINGS: usize = 32;

/// Where the GPU notes how far it has written each buffer, to go on from there.
pub(super) struct FeedbackCounters {
    buffer: OwnedBuffer,
    device: Device,
}

/// The program's transform feedback, while a probe has stopped it.
#[derive(Clone, Copy)]
pub(super) struct Pause {
    /// The bindings that have a buffer, as bits.
    pub bound: u32,
    /// No barrier has yet followed the writing of the counters.
    pub needs_barrier: bool,
}

/// The bindings that have a buffer at the last of these events, as bits.
pub(super) fn bound_feedback_buffers(events: &[RecordedEvent]) -> Result<u32> {
    let mut bound = 0;
    let own = events
        .iter()
        .rev()
        .take_while(|it| it.item.entry.command() != Command::BeginCommandBuffer);
    for event in own.filter(|it| it.item.entry.command() == Command::CmdBindTransformFeedbackBuffersEXT) {
        let arena = Arena::new();
        let call = event.item.decode(&arena)?;
        let bind = call.args::<args::CmdBindTransformFeedbackBuffersEXT>();
        bound |= (!u32::MAX.unbounded_shl(bind.binding_count)).unbounded_shl(bind.first_binding);
    }
    Ok(bound)
}

impl FeedbackCounters {
    pub fn new(device: SessionDevice) -> Result<Self> {
        let usage = vk::BufferUsageFlags::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT;
        Ok(Self {
            buffer: OwnedBuffer::new(&device.gpu, 4 * MAX_BINDINGS as u64, usage).map_err(driver_error)?,
            device: Device(device),
        })
    }

    /// A buffer and an offset for each binding up to the last of `bound`.
    fn places(&self, bound: u32) -> (Vec<vk::Buffer>, Vec<u64>) {
        let place = |binding: u32| match bound >> binding & 1 {
            0 => (vk::Buffer::default(), 0),
            _ => (self.buffer.handle(), 4 * u64::from(binding)),
        };
        (0..u32::BITS - bound.leading_zeros()).map(place).unzip()
    }

    /// Ends the feedback, and notes where the buffers in `bound` stand.
    ///
    /// # Safety
    /// Feedback is active in the command buffer.
    pub unsafe fn end(&self, command_buffer: vk::CommandBuffer, bound: u32) -> Result<()> {
        let (buffers, offsets) = self.places(bound);
        let end = args::CmdEndTransformFeedbackEXT {
            command_buffer,
            first_counter_buffer: 0,
            counter_buffer_count: buffers.len() as u32,
            counter_buffers: buffers.as_ptr(),
            counter_buffer_offsets: offsets.as_ptr(),
        };
        // SAFETY: The caller vouches for the state, and the arrays outlive the call.
        unsafe { self.device.call(end) }
    }

    /// # Safety
    /// A barrier has followed [`FeedbackCounters::end`] with the same `bound`, and shaders that write feedback are bound.
    pub unsafe fn begin(&self, command_buffer: vk::CommandBuffer, bound: u32) -> Result<()> {
        let (buffers, offsets) = self.places(bound);
        let begin = args::CmdBeginTransformFeedbackEXT {
            command_buffer,
            first_counter_buffer: 0,
            counter_buffer_count: buffers.len() as u32,
            counter_buffers: buffers.as_ptr(),
            counter_buffer_offsets: offsets.as_ptr(),
        };
        // SAFETY: The caller vouches for the state, and the arrays outlive the call.
        unsafe { self.device.call(begin) }
    }
}
