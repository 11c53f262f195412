//! Completes keyframes with the swapchain images that their windows held, as the program acquires them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::ImageId;
use vkreel_format::{AcquiredContents, Body, Header};
use vkreel_journal::{Answer, WantedPiece};
use vkreel_state::Tracker;
use vkreel_state::keyframe::{ImagePiece, Piece};

use super::main_file::MainFile;
use super::snapshot::Snapshot;
use super::wanted::{HandleOf, describe, is_shown_by};
use crate::error::warn;

#[derive(Default)]
pub(super) struct SwapchainContents {
    /// The pieces that are on their way, by the index that the layer was given.
    requested: FxHashMap<u32, Recipient>,
    next_index: u32,
    /// By image and layer, what the keyframes of a whole run lack, with the frame of the first that does.
    lacked: BTreeMap<(ImageId, u32), (ImagePiece, u64)>,
}

enum Recipient {
    /// A snapshot that has yet to be written, and the index there.
    Snapshot(Weak<Snapshot>, u32),
    /// The keyframes from this frame on, which are in the file already.
    Keyframes(ImagePiece, u64),
}

impl SwapchainContents {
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

    fn request(&mut self, piece: WantedPiece, recipient: Recipient) -> WantedPiece {
        self.next_index = self.next_index.wrapping_add(1);
        self.requested.insert(self.next_index, recipient);
        WantedPiece {
            index: self.next_index,
            ..piece
        }
    }

    /// Whether a keyframe of a whole run waits for an image.
    pub fn are_lacking(&self) -> bool {
        !self.lacked.is_empty()
    }

    /// What the layer is to read of an image that the program has acquired. `image` is the driver's handle.
    pub fn wanted_of(
        &mut self,
        image: u64,
        snapshots: Vec<Arc<Snapshot>>,
        state: &Tracker,
        handle_of: &HandleOf,
    ) -> Answer {
        let mut wanted = Vec::new();
        self.requested.retain(
            |_, recipient| !matches!(recipient, Recipient::Snapshot(snapshot, _) if snapshot.strong_count() == 0),
        );
        for snapshot in snapshots {
            for piece in snapshot.wanted_of_acquired(image, handle_of) {
                wanted.push(self.request(piece, Recipient::Snapshot(Arc::downgrade(&snapshot), piece.index)));
            }
        }
        self.lacked.retain(|(id, _), _| state.is_usable(*id));
        let due = self
            .lacked
            .extract_if(.., |(id, _), _| is_shown_by(state, *id, image, handle_of));
        for (_, (piece, since)) in due.collect::<Vec<_>>() {
            let described = describe(state, 0, &Piece::Image(piece), handle_of);
            wanted.extend(described.map(|described| self.request(described, Recipient::Keyframes(piece, since))));
        }
        match wanted.is_empty() {
            true => Answer::Continue,
            false => Answer::ReadContents(wanted),
        }
    }

    pub fn keep(&mut self, index: u32, data: &[u8], main: &mut MainFile) {
        match self.requested.remove(&index) {
            Some(Recipient::Snapshot(snapshot, index)) => {
                _ = snapshot.upgrade().inspect(|it| it.keep_acquired(index, data))
            }
            Some(Recipient::Keyframes(ImagePiece { image, layer, .. }, since)) => {
                let contents = AcquiredContents {
                    since,
                    image,
                    layer,
                    data,
                };
                if let Err(error) = main.write(&Header::default(), &Body::AcquiredContents(contents)) {
                    warn(format!("cannot keep a swapchain's image for a keyframe: {error}"));
                }
            }
            None => {}
        }
    }
}
