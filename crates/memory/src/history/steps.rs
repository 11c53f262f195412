//! Time in a history, and the limits of its numbers.

/// A place in a history's calls.
pub(crate) type Step = u32;

/// The index of nothing, and the step that never comes.
pub(crate) const NONE: u32 = u32::MAX;
/// The largest allocation, 1 TiB.
pub(crate) const MAX_SIZE: u64 = 1 << 40;

/// Something is live after each step from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifetime {
    pub start: Step,
    pub end: Step,
    /// It ended only because its device or allocator did.
    pub is_leak: bool,
}

impl Lifetime {
    pub fn starting_at(start: Step) -> Self {
        Self {
            start,
            end: NONE,
            is_leak: false,
        }
    }

    pub fn holds(self, step: Step) -> bool {
        self.start <= step && step < self.end
    }

    pub fn is_open(self) -> bool {
        self.end == NONE
    }
}
