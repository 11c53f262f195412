//! VMA 2's lost allocations, played as frees.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// The live allocations that can become lost.
#[derive(Default)]
pub(super) struct LosableResources {
    /// Pool, frame of last use, and resource.
    by_age: BTreeSet<[u32; 3]>,
    entries: FxHashMap<u32, [u32; 3]>,
}

impl LosableResources {
    pub fn touch(&mut self, pool: u32, resource: u32, frame: u32) {
        self.forget(resource);
        self.entries.insert(resource, [pool, frame, resource]);
        self.by_age.insert([pool, frame, resource]);
    }

    #[inline]
    pub fn forget(&mut self, resource: u32) {
        if !self.entries.is_empty()
            && let Some(entry) = self.entries.remove(&resource)
        {
            self.by_age.remove(&entry);
        }
    }

    /// The allocation of a pool that has gone unused for longest, if that is since before `frame`.
    pub fn stalest(&self, pool: u32, frame: u32) -> Option<u32> {
        let [_, _, resource] = self.by_age.range([pool, 0, 0]..[pool, frame, 0]).next()?;
        Some(*resource)
    }
}
