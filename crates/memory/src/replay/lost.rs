//! VMA 2's lost allocations, played as frees.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::player::Player;

/// The live allocations that can become lost.
#[derive(Default)]
pub(super) struct Losable {
    /// Pool, frame of last use, and resource.
    by_age: BTreeSet<[u32; 3]>,
    entries: FxHashMap<u32, [u32; 3]>,
}

impl Losable {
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
}

impl Player<'_> {
    /// Frees the stalest allocation of a pool, if its frame is no longer in use.
    pub fn lose_one(&mut self, pool: u32) -> bool {
        let in_use = self
            .history
            .pools
            .get(pool as usize)
            .map_or(u32::MAX, |pool| pool.frames_in_use);
        let stale = [pool, 0, 0]..[pool, self.frame.saturating_sub(in_use), 0];
        let stalest = self.losable.by_age.range(stale).next().copied();
        stalest.map(|[_, _, resource]| self.free(resource)).is_some()
    }
}
