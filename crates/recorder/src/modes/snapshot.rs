//! A program's state and contents at one moment, from which a keyframe can be written later.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use vkreel_journal::WantedPiece;
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Deliver, ImagePiece, KeyframeError, Piece, Selection};

use super::wanted::{self, HandleOf, is_shown_by};

/// The bytes that all snapshots together hold in memory.
static HELD: AtomicU64 = AtomicU64::new(0);

pub(super) struct Snapshot {
    pub state: Tracker,
    pub frame: u64,
    pieces: Vec<(Piece, Kept)>,
    /// Contents that would take [`HELD`] past this go to a file in `folder`.
    memory_limit: u64,
    folder: PathBuf,
    /// With its length.
    spill: Option<(File, u64)>,
    /// By index, the pieces of the images that a window held. They come when the program acquires them.
    late: Mutex<BTreeMap<usize, Late>>,
}

#[derive(PartialEq)]
enum Late {
    Awaited,
    Asked,
    Read(Box<[u8]>),
}

enum Kept {
    Nothing,
    Zeros,
    InMemory(Box<[u8]>),
    Spilled { offset: u64 },
}

impl Snapshot {
    /// One that still has to be given its contents.
    pub fn new(state: &Tracker, frame: u64, memory_limit: u64, folder: PathBuf) -> Self {
        // Writing the keyframe reports the error.
        let pieces = Selection::everything(state).pieces().unwrap_or_default();
        let is_held = |index: &usize| matches!(pieces[*index], Piece::Image(piece) if piece.is_held_by_window);
        let late = Mutex::new(
            (0..pieces.len())
                .filter(is_held)
                .map(|index| (index, Late::Awaited))
                .collect(),
        );
        let pieces = pieces.into_iter().map(|piece| (piece, Kept::Nothing)).collect();
        Self {
            state: state.clone(),
            frame,
            pieces,
            memory_limit,
            folder,
            spill: None,
            late,
        }
    }

    /// What the layer has to read.
    pub fn wanted(&self, handle_of: &HandleOf) -> Vec<WantedPiece> {
        let late = self.late();
        let indices = (0..self.pieces.len()).filter(|index| !late.contains_key(index));
        let pieces = indices.filter_map(|index| self.describe(index, handle_of));
        pieces.chain(wanted::handovers(&self.state, handle_of)).collect()
    }

    fn late(&self) -> MutexGuard<'_, BTreeMap<usize, Late>> {
        self.late.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn awaits_acquires(&self) -> bool {
        self.late().values().any(|late| *late == Late::Awaited)
    }

    /// What the layer has to read of an image that the program has acquired, the first time that it does.
    pub fn wanted_of_acquired(&self, image: u64, handle_of: &HandleOf) -> Vec<WantedPiece> {
        let ask = |(index, late): (&usize, &mut Late)| {
            let is_shown = is_shown_by(&self.state, self.pieces[*index].0.object(), image, handle_of);
            let wanted = self
                .describe(*index, handle_of)
                .filter(|_| is_shown && *late == Late::Awaited)?;
            *late = Late::Asked;
            Some(wanted)
        };
        self.late().iter_mut().filter_map(ask).collect()
    }

    pub fn keep_late(&self, index: u32, bytes: &[u8]) {
        if self
            .pieces
            .get(index as usize)
            .is_some_and(|(piece, _)| piece.size() == bytes.len() as u64)
        {
            self.late().insert(index as usize, Late::Read(bytes.into()));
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
        let Some((_, kept @ Kept::Nothing)) = self
            .pieces
            .get_mut(index as usize)
            .filter(|(piece, _)| piece.size() == size)
        else {
            return Err(io::Error::other("the layer sent contents that were not asked for"));
        };
        *kept = if bytes.chunks(4096).all(|page| *page == [0; 4096][..page.len()]) {
            Kept::Zeros
        } else if HELD.load(Relaxed) + size <= self.memory_limit {
            HELD.fetch_add(size, Relaxed);
            Kept::InMemory(bytes.into())
        } else {
            let (file, length) = match &mut self.spill {
                Some(spill) => spill,
                None => self.spill.insert((tempfile::tempfile_in(&self.folder)?, 0)),
            };
            file.write_all_at(bytes, *length)?;
            Kept::Spilled {
                offset: std::mem::replace(length, *length + size),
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
            if let Some(Late::Read(bytes)) = self.late().get(&index) {
                deliver(piece, bytes)?;
            }
            match (kept, &self.spill) {
                (Kept::InMemory(bytes), _) => deliver(piece, bytes)?,
                (Kept::Zeros, _) => deliver(piece, &vec![0; piece.size() as usize])?,
                (Kept::Spilled { offset }, Some((file, _))) => {
                    buffer.resize(piece.size() as usize, 0);
                    file.read_exact_at(&mut buffer, *offset)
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
        let in_memory = self.pieces.iter().filter(|(_, kept)| matches!(kept, Kept::InMemory(_)));
        HELD.fetch_sub(in_memory.map(|(piece, _)| piece.size()).sum(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_past_the_memory_limit_wait_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        let mut snapshot = Snapshot::new(&Tracker::default(), 0, 250, folder.path().to_owned());
        let pieces = [1, 2, 3, 4].map(|buffer| Piece::Buffer {
            buffer,
            offset: 0,
            size: 100,
        });
        snapshot.pieces = pieces.iter().map(|piece| (*piece, Kept::Nothing)).collect();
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
