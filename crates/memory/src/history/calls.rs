//! VMA 2's calls, with indices in place of pointers.

use super::{NONE, Name};

/// VMA 2's values, which VMA 3 has partly given other meanings.
pub(crate) mod flags {
    pub const DEDICATED: u32 = 1;
    pub const NEVER_ALLOCATE: u32 = 2;
    pub const MAPPED: u32 = 4;
    pub const CAN_BECOME_LOST: u32 = 8;
    pub const CAN_MAKE_OTHER_LOST: u32 = 0x10;
    pub const COPY_STRING: u32 = 0x20;
    pub const UPPER_ADDRESS: u32 = 0x40;
    pub const DONT_BIND: u32 = 0x80;
    pub const WITHIN_BUDGET: u32 = 0x100;
    pub const BEST_FIT: u32 = 0x1_0000;
    pub const WORST_FIT: u32 = 0x2_0000;
    pub const FIRST_FIT: u32 = 0x4_0000;

    pub const POOL_IGNORE_GRANULARITY: u32 = 2;
    pub const POOL_LINEAR: u32 = 4;
    pub const POOL_BUDDY: u32 = 8;
}

macro_rules! functions {
    ($($variant:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Function { $($variant,)* }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => concat!("vma", stringify!($variant)),)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(concat!("vma", stringify!($variant)) => Some(Self::$variant),)*
                    _ => Self::ALL.iter().copied().find(|function| function.name().eq_ignore_ascii_case(name)),
                }
            }
        }
    };
}

functions! {
    CreateBuffer DestroyBuffer CreateImage DestroyImage MapMemory UnmapMemory FlushAllocation InvalidateAllocation
    AllocateMemory AllocateMemoryForBuffer AllocateMemoryForImage AllocateMemoryPages FreeMemory FreeMemoryPages
    SetAllocationUserData GetAllocationInfo TouchAllocation ResizeAllocation CreateLostAllocation
    CreatePool DestroyPool SetPoolName MakePoolAllocationsLost DefragmentationBegin DefragmentationEnd
    CreateAllocator DestroyAllocator
}

/// One step: a line of a recording, or a call of a capture that changes memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// In a capture, the line that its export has here.
    pub line: u32,
    pub thread: u32,
    pub frame: u32,
    pub seconds: f64,
    /// `None` for a step of a capture that no VMA call stands for.
    pub function: Option<Function>,
    pub operation: Operation,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    /// The call had failed, named a null pointer, or needs no action.
    None,
    DestroyAllocator,
    CreatePool(u32),
    DestroyPool(u32),
    NamePool(u32, Name),
    MakeLost(u32),
    /// Makes `count` consecutive resources.
    Allocate {
        first: u32,
        count: u32,
        name: Name,
    },
    Free(u32),
    FreeList(u32),
    Rename(u32, Name),
    Map(u32),
    Unmap(u32),
    Touch(u32),
    /// A resource, and one of the history's ranges.
    Flush(u32, u32),
    Invalidate(u32, u32),
    /// The new size is the range's.
    Resize(u32, u32),
    Defragment(u32),
}

/// A `VmaAllocationCreateInfo`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub flags: u32,
    pub usage: u32,
    pub required: u32,
    pub preferred: u32,
    pub type_bits: u32,
    pub pool: u32,
}

impl Request {
    pub const PLAIN: Self = Self {
        flags: 0,
        usage: 0,
        required: 0,
        preferred: 0,
        type_bits: 0,
        pool: NONE,
    };
    pub const USAGES: [&str; 7] = [
        "UNKNOWN",
        "GPU_ONLY",
        "CPU_ONLY",
        "CPU_TO_GPU",
        "GPU_TO_CPU",
        "CPU_COPY",
        "GPU_LAZILY_ALLOCATED",
    ];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub memory_type: u32,
    pub flags: u32,
    pub block_size: u64,
    pub min_blocks: u64,
    pub max_blocks: u64,
    pub frames_in_use: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Defragmentation {
    /// What may move: these resources, sorted, and everything in these pools.
    pub resources: Vec<u32>,
    pub pools: Vec<u32>,
    pub max_bytes: u64,
    pub max_moves: u64,
}
