//! What running a command buffer means to the layer: the memory it may write, and whether it ends a frame.

use std::ffi::{CStr, c_char};
use std::ops::Range;

use vkreel_codec::records::Unverifiable;
use vkreel_device::StructureChange;
use vulkanalia::vk;

const FRAME_END_LABEL: &CStr = c"vr-marker,frame_end,type,application";

#[derive(Default)]
pub struct Effects {
    pub writes: Vec<Write>,
    pub structures: Vec<StructureChange>,
    pub renders: bool,
    /// It runs compute or ray-tracing shaders.
    pub dispatches: bool,
    pub waits_for_host: bool,
    pub ends_frame: bool,
}

/// Something that is bound to memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Resource {
    Buffer(vk::Buffer),
    Image(vk::Image),
    /// Whatever sparse resources are bound to an allocation.
    Sparse,
}

/// Bytes of a resource. They may reach past its end.
#[derive(Clone, PartialEq)]
pub struct ResourceBytes {
    pub resource: Resource,
    pub span: Range<u64>,
}

/// A write that a command names. Those of shaders are inferred from descriptors and addresses.
#[derive(Clone, PartialEq)]
pub enum Write {
    Resource(ResourceBytes, WriteKind),
    /// The size may reach past the end of the buffer that has the address.
    Address {
        address: u64,
        size: u64,
        kind: WriteKind,
    },
}

/// What a write leaves in its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    /// Every byte of the range is written.
    Whole,
    /// Some bytes may keep their values.
    Partial,
    /// A copy from this offset of a buffer.
    Copy(vk::Buffer, u64),
    /// Results that need not be the same at replay.
    Unrepeatable { cause: Unverifiable, is_whole: bool },
    /// Data in the driver's own layout.
    DriverData,
}

impl ResourceBytes {
    pub fn new(resource: Resource, offset: u64, size: u64) -> Self {
        let span = offset..offset.saturating_add(size);
        Self { resource, span }
    }

    pub fn size(&self) -> u64 {
        self.span.end - self.span.start
    }
}

impl Write {
    /// To any of its bytes.
    pub fn of_image(image: vk::Image) -> Self {
        let whole = ResourceBytes::new(Resource::Image(image), 0, vk::WHOLE_SIZE);
        Self::Resource(whole, WriteKind::Partial)
    }
}

impl WriteKind {
    pub fn writes_every_byte(self) -> bool {
        use WriteKind::*;
        matches!(self, Whole | Copy(..) | Unrepeatable { is_whole: true, .. })
    }
}

/// # Safety
/// `text` is null or NUL-terminated.
pub unsafe fn is_frame_end(text: *const c_char) -> bool {
    // SAFETY: The caller vouches for it.
    !text.is_null() && unsafe { CStr::from_ptr(text) } == FRAME_END_LABEL
}

impl Effects {
    pub fn clear(&mut self) {
        self.writes.clear();
        *self = Self {
            writes: std::mem::take(&mut self.writes),
            ..Self::default()
        };
    }

    pub fn add(&mut self, other: &Self) {
        self.writes.extend_from_slice(&other.writes);
        self.structures.extend_from_slice(&other.structures);
        self.renders |= other.renders;
        self.dispatches |= other.dispatches;
        self.waits_for_host |= other.waits_for_host;
        self.ends_frame |= other.ends_frame;
    }
}
