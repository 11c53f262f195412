//! The kinds of meta-command.

#[derive(Clone, Copy)]
pub(super) enum MetaKind {
    FillMemory,
    SwapchainState,
    EndUploads,
    BufferContents,
    ImageContents,
    DeviceProperties,
    MemoryProperties,
    OpaqueAddress,
    Executable,
    RunAssetBlocks,
    /// A replay does not need it. The capturing process's environment is among these, and is never read.
    Unneeded,
    /// With what it holds.
    Unsupported(&'static str),
    /// A fork's own.
    Experimental(u32),
    Unknown(u32),
}

impl MetaKind {
    pub fn of(id: u32) -> Self {
        match id & 0xffff {
            2 => Self::FillMemory,
            4 => Self::SwapchainState,
            6 => Self::EndUploads,
            7 => Self::BufferContents,
            8 => Self::ImageContents,
            11 => Self::DeviceProperties,
            12 => Self::MemoryProperties,
            14 => Self::OpaqueAddress,
            18 => Self::Executable,
            34 => Self::RunAssetBlocks,
            1 | 3 | 5 | 10 | 13 | 15 | 21 | 22 | 26 | 27 | 32 | 33 | 37 => Self::Unneeded,
            9 | 24 | 35 => Self::Unsupported("Android hardware buffers"),
            28..=30 => Self::Unsupported("acceleration structures that were built before the first frame"),
            39 => Self::Unsupported("the contents of tensors"),
            kind @ 0x8000.. => Self::Experimental(kind),
            kind => Self::Unknown(kind),
        }
    }
}
