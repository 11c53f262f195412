//! A program's state and contents at one moment, from which a keyframe can be written later.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use vkreel_journal::WantedPiece;
use vkreel_platform::file::{create_nameless, read_exact_at, write_all_at};
use vkreel_platform::lock;
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Deliver, ImagePiece, KeyframeError, Piece, Selection};

use super::wanted::{self, HandleOf, is_shown_by};

/// The bytes that all snapshots together hold in memory.
static HELD: AtomicU64 = AtomicU64::new(0);

pub(super) struct Snapshot {
    pub state: Tracker,
    pub frame: u64,
    pieces: Vec<(Piece, StoredPiece)>,
    /// Contents that would take [`HELD`] past this go to a file in `folder`.
    memory_limit: u64,
    folder: PathBuf,
    /// With its length.
    spill: Option<(File, u64)>,
    /// By index, the pieces of the images that a window held. They come when the program acquires them.
    acquired: Mutex<BTreeMap<usize, AcquiredPiece>>,
}

#[derive(PartialEq)]
enum AcquiredPiece {
    Awaited,
    Requested,
    Read(Box<[u8]>),
}

enum StoredPiece {
    Nothing,
    Zeros,
    InMemory(Box<[u8]>),
    Spilled { offset: u64, size: usize },
}

impl Snapshot {
    /// One that still has to be given its contents.
    pub fn new(state: &Tracker, frame: u64, memory_limit: u64, folder: PathBuf) -> Self {
        // Writing the keyframe reports the error.
        let pieces = Selection::everything(state).pieces().unwrap_or_default();
        let is_held = |index: &usize| matches!(pieces[*index], Piece::Image(piece) if piece.is_held_by_window);
        let held = (0..pieces.len()).filter(is_held);
        let acquired = Mutex::new(held.map(|index| (index, AcquiredPiece::Awaited)).collect());
        let pieces = pieces.into_iter().map(|piece| (piece, StoredPiece::Nothing)).collect();
        Self {
            state: state.clone(),
            frame,
            pieces,
            memory_limit,
            folder,
            spill: None,
            acquired,
        }
    }

    /// What the layer has to read.
    pub fn wanted(&self, handle_of: &HandleOf) -> Vec<WantedPiece> {
        let acquired = lock(&self.acquired);
        let indices = (0..self.pieces.len()).filter(|index| !acquired.contains_key(index));
        let pieces = indices.filter_map(|index| self.describe(index, handle_of));
        pieces.chain(wanted::handovers(&self.state, handle_of)).collect()
    }

    pub fn awaits_acquires(&self) -> bool {
        lock(&self.acquired)
            .values()
            .any(|acquired| *acquired == AcquiredPiece::Awaited)
    }

    /// What the layer has to read of an image that the program has acquired, the first time that it does.
    pub fn wanted_of_acquired(&self, image: u64, handle_of: &HandleOf) -> Vec<WantedPiece> {
        let ask = |(index, acquired): (&usize, &mut AcquiredPiece)| {
            let is_shown = is_shown_by(&self.state, self.pieces[*index].0.object(), image, handle_of);
            let wanted = self
                .describe(*index, handle_of)
                .filter(|_| is_shown && *acquired == AcquiredPiece::Awaited)?;
            *acquired = AcquiredPiece::Requested;
            Some(wanted)
        };
        lock(&self.acquired).iter_mut().filter_map(ask).collect()
    }

    pub fn keep_acquired(&self, index: u32, bytes: &[u8]) {
        let piece = self.pieces.get(index as usize);
        if piece.is_some_and(|(piece, _)| piece.size() == bytes.len() as u64) {
            lock(&self.acquired).insert(index as usize, AcquiredPiece::Read(bytes.into()));
        }
    }

    pub fn held_by_windows(&self) -> impl Iterator<Item = ImagePiece> {
        self.pieces.iter().filter_map(|(piece, _)| match piece {
            Piece::Image(piece) if piece.is_held_by_window => Some(*piece),
            _ => None,
        })
    }

    fn describe(&self, index: usize, handle_of: &HandleOf) -> Option<WantedPiece> {
        wanted::describe(&self.state, index as u32, &self.pieces[index].0, handle_of)
    }

    pub fn keep(&mut self, index: u32, bytes: &[u8]) -> io::Result<()> {
        let size = bytes.len() as u64;
        let entry = self.pieces.get_mut(index as usize);
        let fits = |piece: &Piece| piece.size() == size || matches!(piece, Piece::Structure(_));
        let Some((piece, kept @ StoredPiece::Nothing)) = entry.filter(|(piece, _)| fits(piece)) else {
            return Err(io::Error::other("the layer sent contents that were not asked for"));
        };
        *kept = if piece.size() == size && bytes.chunks(4096).all(|page| *page == [0; 4096][..page.len()]) {
            StoredPiece::Zeros
        } else if HELD.load(Relaxed) + size <= self.memory_limit {
            HELD.fetch_add(size, Relaxed);
            StoredPiece::InMemory(bytes.into())
        } else {
            let (file, length) = match &mut self.spill {
                Some(spill) => spill,
                None => self.spill.insert((create_nameless(&self.folder)?, 0)),
            };
            write_all_at(file, bytes, *length)?;
            StoredPiece::Spilled {
                offset: std::mem::replace(length, *length + size),
                size: bytes.len(),
            }
        };
        Ok(())
    }
}

impl Contents for &Snapshot {
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError> {
        let mut wanted = pieces.iter().peekable();
        let mut buffer = Vec::new();
        let pieces = self.pieces.iter().enumerate();
        for (index, (piece, kept)) in pieces.filter(|(_, (piece, _))| wanted.next_if_eq(&piece).is_some()) {
            if let Some(AcquiredPiece::Read(bytes)) = lock(&self.acquired).get(&index) {
                deliver(piece, bytes)?;
            }
            match (kept, &self.spill) {
                (StoredPiece::InMemory(bytes), _) => deliver(piece, bytes)?,
                (StoredPiece::Zeros, _) => deliver(piece, &vec![0; piece.size() as usize])?,
                (StoredPiece::Spilled { offset, size }, Some((file, _))) => {
                    buffer.resize(*size, 0);
                    read_exact_at(file, &mut buffer, *offset)
                        .map_err(|error| KeyframeError::Contents(error.to_string()))?;
                    deliver(piece, &buffer)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        let held = self.pieces.iter().map(|(_, kept)| match kept {
            StoredPiece::InMemory(bytes) => bytes.len() as u64,
            _ => 0,
        });
        HELD.fetch_sub(held.sum(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_past_the_memory_limit_wait_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        let mut snapshot = Snapshot::new(&Tracker::default(), 0, 250, folder.path().to_owned());
        let pieces = [1, 2, 3, 4].map(|buffer: u64| Piece::Buffer {
            buffer: buffer.into(),
            offset: 0,
            size: 100,
        });
        snapshot.pieces = pieces.iter().map(|piece| (*piece, StoredPiece::Nothing)).collect();
        (0..4).for_each(|index| snapshot.keep(index, &[index as u8 + 1; 100]).unwrap());
        assert_eq!((HELD.load(Relaxed), snapshot.spill.as_ref().unwrap().1), (200, 200));

        let mut read = Vec::new();
        let mut deliver = |_: &Piece, bytes: &[u8]| {
            read.push(bytes.to_vec());
            Ok(())
        };
        (&snapshot).read(&[pieces[0], pieces[3]], &mut deliver).unwrap();
        assert_eq!(read, [[1; 100], [4; 100]]);
        drop(snapshot);
        assert_eq!(HELD.load(Relaxed), 0);
    }
}
