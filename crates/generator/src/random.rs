//! Random choices that a seed fixes on every machine and in every release.

use std::cell::Cell;
use std::ops::RangeInclusive;

/// SplitMix64.
pub struct Random(Cell<u64>);

impl Random {
    /// Each purpose has a sequence of its own.
    pub fn new(seed: u64, purpose: u8) -> Self {
        Self(Cell::new(Self(Cell::new(seed ^ u64::from(purpose) << 56)).next()))
    }

    pub fn next(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mut bits = self.0.get();
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    pub fn below(&self, end: u32) -> u32 {
        (self.next() % u64::from(end)) as u32
    }

    pub fn index(&self, end: usize) -> usize {
        self.below(end as u32) as usize
    }

    pub fn within(&self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below(range.end().abs_diff(*range.start()) + 1) as i32
    }

    pub fn percent(&self, chance: u32) -> bool {
        self.below(100) < chance
    }

    /// A value with that chance, and otherwise the default.
    pub fn sometimes<T: Default>(&self, chance: u32, value: impl FnOnce() -> T) -> T {
        if self.percent(chance) { value() } else { T::default() }
    }

    pub fn bytes(&self) -> [u8; 4] {
        (self.next() as u32).to_le_bytes()
    }

    /// The list must not be empty.
    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.index(choices.len())].clone()
    }

    pub fn any<T>(&self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| choices.swap_remove(self.index(choices.len())))
    }
}
