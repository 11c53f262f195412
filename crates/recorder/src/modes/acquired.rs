//! Completes keyframes with the swapchain images that their windows held, as the program acquires them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use vkreel_format::{AcquiredContents, Body, Header};
use vkreel_journal::{Answer, WantedPiece};
use vkreel_state::Tracker;
use vkreel_state::keyframe::{ImagePiece, Piece};

use super::Output;
use super::snapshot::Snapshot;
use super::wanted::{HandleOf, describe, is_shown_by};

#[derive(Default)]
pub(super) struct Acquired {
    /// The pieces that are on their way, by the index that the layer was given.
    asked: FxHashMap<u32, Asker>,
    next_index: u32,
    /// By image and layer, what the keyframes of a whole run lack, with the frame of the first that does.
    lacked: BTreeMap<(u64, u32), (ImagePiece, u64)>,
}

enum Asker {
    /// A snapshot that has yet to be written, and the index there.
    Snapshot(Weak<Snapshot>, u32),
    /// The keyframes from this frame on, which are in the file already.
    Keyframes(ImagePiece, u64),
}

impl Acquired {
    /// The snapshot has become a keyframe of a whole run.
    pub fn note_keyframe(&mut self, snapshot: &Snapshot) {
        let earlier = std::mem::take(&mut self.lacked);
        for piece in snapshot.held_by_windows() {
            let since = earlier
                .get(&(piece.image, piece.layer))
                .map_or(snapshot.frame, |(_, since)| *since);
            self.lacked.insert((piece.image, piece.layer), (piece, since));
        }
    }

    fn ask(&mut self, piece: WantedPiece, asker: Asker) -> WantedPiece {
        self.next_index = self.next_index.wrapping_add(1);
        self.asked.insert(self.next_index, asker);
        WantedPiece {
            index: self.next_index,
            ..piece
        }
    }
}

impl Output {
    fn open_snapshots(&self) -> impl Iterator<Item = &Arc<Snapshot>> {
        let triggered = self.triggered.as_ref().map(|triggered| &triggered.clip);
        self.main
            .open_clips()
            .into_iter()
            .chain(triggered)
            .map(|clip| &clip.snapshot)
    }

    pub(super) fn awaits_acquires(&self) -> bool {
        !self.acquired.lacked.is_empty() || self.open_snapshots().any(|snapshot| snapshot.awaits_acquires())
    }

    /// `image` is the driver's handle.
    pub(super) fn image_acquired(&mut self, image: u64, state: &Tracker, handle_of: &HandleOf) -> Answer {
        let (snapshots, mut wanted): (Vec<_>, _) = (self.open_snapshots().cloned().collect(), Vec::new());
        let acquired = &mut self.acquired;
        acquired
            .asked
            .retain(|_, asker| !matches!(asker, Asker::Snapshot(snapshot, _) if snapshot.strong_count() == 0));
        for snapshot in snapshots {
            for piece in snapshot.wanted_of_acquired(image, handle_of) {
                wanted.push(acquired.ask(piece, Asker::Snapshot(Arc::downgrade(&snapshot), piece.index)));
            }
        }
        acquired.lacked.retain(|(id, _), _| state.is_usable(*id));
        let due = acquired
            .lacked
            .extract_if(.., |(id, _), _| is_shown_by(state, *id, image, handle_of));
        for (_, (piece, since)) in due.collect::<Vec<_>>() {
            let described = describe(state, 0, &Piece::Image(piece), handle_of);
            wanted.extend(described.map(|described| acquired.ask(described, Asker::Keyframes(piece, since))));
        }
        if wanted.is_empty() {
            Answer::Continue
        } else {
            Answer::ReadContents(wanted)
        }
    }

    pub(super) fn keep_acquired(&mut self, index: u32, data: &[u8]) {
        match self.acquired.asked.remove(&index) {
            Some(Asker::Snapshot(snapshot, index)) => _ = snapshot.upgrade().inspect(|it| it.keep_late(index, data)),
            Some(Asker::Keyframes(ImagePiece { image, layer, .. }, since)) => {
                let contents = AcquiredContents {
                    since,
                    image,
                    layer,
                    data,
                };
                if let Err(error) = self.main.write(&Header::default(), &Body::AcquiredContents(contents)) {
                    (self.settings.warn)(format!("cannot keep a swapchain's image for a keyframe: {error}"));
                }
            }
            None => {}
        }
    }
}
