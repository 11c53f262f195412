//! The framing and the names of chunks.

use std::sync::LazyLock;

use vkreel_schema::{Command, EntryPoint};

use super::section::{ALIGNMENT, Section};
use crate::error::{ImportError, Result};
use crate::limits::{self, MAX_CALL_SIZE};

const HAS_CALL_STACK: u64 = 0x1_0000;
const HAS_THREAD: u64 = 0x2_0000;
const HAS_DURATION: u64 = 0x4_0000;
const HAS_TIMESTAMP: u64 = 0x8_0000;
const HAS_WIDE_LENGTH: u64 = 0x10_0000;

const SYSTEM_NAMES: [&str; 6] = [
    "DriverInit",
    "InitialContentsList",
    "InitialContents",
    "CaptureBegin",
    "CaptureScope",
    "CaptureEnd",
];
/// An API's own chunks are numbered from here, in the order of its list of names.
const FIRST_API_CHUNK: u16 = 1000;

/// A chunk's name or, if the lists lack it, its number.
pub(super) fn name(api: &str, id: u16) -> String {
    let names = match api {
        "Vulkan" => include_str!("chunk_names/vulkan.txt"),
        "OpenGL" | "OpenGL ES" => include_str!("chunk_names/opengl.txt"),
        "D3D11" => include_str!("chunk_names/d3d11.txt"),
        "D3D12" => include_str!("chunk_names/d3d12.txt"),
        "Metal" => include_str!("chunk_names/metal.txt"),
        _ => "",
    };
    let name = match id.checked_sub(FIRST_API_CHUNK) {
        Some(index) => names.lines().nth(index.into()),
        None => SYSTEM_NAMES.get(usize::from(id).wrapping_sub(1)).copied(),
    };
    name.map_or_else(|| format!("chunk {id}"), str::to_owned)
}

/// What a chunk of a Vulkan capture is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChunkKind {
    DriverInit,
    InitialContents,
    CaptureBegin,
    CaptureScope,
    CaptureEnd,
    /// The bytes of a range that this call flushed or unmapped. What RenderDoc finds changed at a submit is a flush.
    MappedWrite(Command),
    Call(EntryPoint),
    /// RenderDoc's own bookkeeping.
    Unneeded,
    /// It is not even an event.
    Annotation,
    /// No public source gives its layout, or a replay could not repeat it.
    Unsupported,
}

static VULKAN_KINDS: LazyLock<Vec<ChunkKind>> = LazyLock::new(|| {
    let kind = |name| match name {
        "CoherentMapWrite" | "vkFlushMappedMemoryRanges" => ChunkKind::MappedWrite(Command::FlushMappedMemoryRanges),
        "vkUnmapMemory" => ChunkKind::MappedWrite(Command::UnmapMemory),
        "vkUnmapMemory2" => ChunkKind::MappedWrite(Command::UnmapMemory2),
        "DeviceMemoryRefs" | "ImageRefs" | "SetShaderDebugPath" | "vkCmdIndirectSubCommand" => ChunkKind::Unneeded,
        "SetQueueAnnotation" | "SetCommandAnnotation" => ChunkKind::Annotation,
        "vkRegisterDeviceEventEXT" | "vkRegisterDisplayEventEXT" => ChunkKind::Call(Command::CreateFence.into()),
        "vkGetDescriptorEXT"
        | "vkCmdPushDescriptorSetWithTemplate2"
        | "vkCopyImageToMemory"
        | "vkCopyMemoryToImage" => ChunkKind::Unsupported,
        _ if name.contains("DescriptorBuffer") => ChunkKind::Unsupported,
        _ => EntryPoint::from_name(name).map_or(ChunkKind::Unsupported, ChunkKind::Call),
    };
    include_str!("chunk_names/vulkan.txt").lines().map(kind).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub id: u16,
    pub thread: u64,
    /// Where the payload ends in the section.
    end: u64,
}

/// The bytes of a chunk, which are aligned by their place in the section.
#[derive(Default)]
pub(super) struct Payload {
    pub bytes: Vec<u8>,
    pub end: u64,
}

impl Chunk {
    /// Passes what is left of the last chunk and reads the next one's header. `None` at the end of the section.
    #[inline]
    pub fn read(section: &mut Section) -> Result<Option<Self>> {
        section.leave_chunk()?;
        let padding = section.position().next_multiple_of(ALIGNMENT) - section.position();
        if section.left() <= padding {
            return Ok(None);
        }
        section.skip(padding)?;
        let word = section.number(4)?;
        let size_if = |flag: u64, size: u64| if word & flag == 0 { 0 } else { size };
        let stack_depth = section.number(size_if(HAS_CALL_STACK, 4))?;
        section.skip(stack_depth * 8)?;
        let thread = section.number(size_if(HAS_THREAD, 8))?;
        section.skip(size_if(HAS_DURATION, 8) + size_if(HAS_TIMESTAMP, 8))?;
        let length = section.number(4 + size_if(HAS_WIDE_LENGTH, 4))?;
        if word as u16 == 0 || length > section.left() {
            return Err(ImportError::damaged(format!(
                "no chunk starts at byte {} of the frame",
                section.position()
            )));
        }
        section.enter_chunk(length);
        Ok(Some(Self {
            id: word as u16,
            thread,
            end: section.position() + length,
        }))
    }

    #[inline]
    pub fn kind(&self) -> ChunkKind {
        match self.id {
            1 => ChunkKind::DriverInit,
            2 => ChunkKind::Unneeded,
            3 => ChunkKind::InitialContents,
            4 => ChunkKind::CaptureBegin,
            5 => ChunkKind::CaptureScope,
            6 => ChunkKind::CaptureEnd,
            id => VULKAN_KINDS
                .get(usize::from(id.wrapping_sub(FIRST_API_CHUNK)))
                .copied()
                .unwrap_or(ChunkKind::Unsupported),
        }
    }

    /// Reads what is left of the payload.
    #[inline]
    pub fn payload(&self, section: &mut Section, out: &mut Payload) -> Result<()> {
        limits::check_size(section.left(), MAX_CALL_SIZE, "a chunk")?;
        out.end = self.end;
        section.read(section.left(), &mut out.bytes)
    }
}
