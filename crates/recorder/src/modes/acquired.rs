//! Completes snapshots with the swapchain images that their windows held, as the program acquires them.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use vkreel_journal::Answer;

use super::Output;
use super::snapshot::Snapshot;

/// The pieces that are on their way.
#[derive(Default)]
pub(super) struct Acquired {
    /// By the index that the layer was given: the snapshot, and the index there.
    asked: FxHashMap<u32, (Weak<Snapshot>, u32)>,
    next_index: u32,
}

impl Acquired {
    pub fn keep(&mut self, index: u32, bytes: &[u8]) {
        if let Some((snapshot, index)) = self.asked.remove(&index) {
            snapshot.upgrade().inspect(|snapshot| snapshot.keep_late(index, bytes));
        }
    }
}

impl Output {
    pub(super) fn open_snapshots(&self) -> impl Iterator<Item = &Arc<Snapshot>> {
        let triggered = self.triggered.as_ref().map(|triggered| &triggered.clip);
        self.main.open_clips().into_iter().chain(triggered).map(|clip| &clip.snapshot)
    }

    /// `image` is the driver's handle.
    pub(super) fn image_acquired(&mut self, image: u64, handle_of: &dyn Fn(u64) -> Option<u64>) -> Answer {
        let (snapshots, mut wanted): (Vec<_>, _) = (self.open_snapshots().cloned().collect(), Vec::new());
        let Acquired { asked, next_index } = &mut self.acquired;
        asked.retain(|_, (snapshot, _)| snapshot.strong_count() > 0);
        for snapshot in snapshots {
            for mut piece in snapshot.wanted_of_acquired(image, handle_of) {
                *next_index = next_index.wrapping_add(1);
                asked
                    .insert(*next_index, (Arc::downgrade(&snapshot), std::mem::replace(&mut piece.index, *next_index)));
                wanted.push(piece);
            }
        }
        if wanted.is_empty() { Answer::Continue } else { Answer::ReadContents(wanted) }
    }
}
