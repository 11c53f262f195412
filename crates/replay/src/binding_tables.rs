//! The shader group handles that the program got, and those that this driver gives in their place.

use rustc_hash::FxHashMap;
use vkreel_device::{GroupHandle, HandleSwap};

#[derive(Default)]
pub(crate) struct BindingTables {
    /// This driver's handle for each of the program's.
    pub handles: FxHashMap<GroupHandle, GroupHandle>,
    /// From the first difference on.
    pub swap: Option<HandleSwap>,
    /// The objects before this `order` existed when a trace was last recorded with no swap.
    pub traced_before: std::cell::Cell<u64>,
}

impl BindingTables {
    #[inline]
    pub fn are_swapped(&self) -> bool {
        self.swap.is_some()
    }
}
