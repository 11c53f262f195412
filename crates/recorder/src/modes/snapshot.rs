//! A program's state and contents at one moment, from which a keyframe can be written later.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use vkreel_journal::{WantedPart, WantedPiece, WantedTexels};
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Deliver, KeyframeError, Piece, Selection};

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
        let pieces = Selection::everything(state).pieces().into_iter().map(|piece| (piece, Kept::Nothing)).collect();
        Self { state: state.clone(), frame, pieces, memory_limit, folder, spill: None }
    }

    /// What the layer has to read. `handle_of` gives the driver's handle for an id.
    pub fn wanted(&self, handle_of: &dyn Fn(u64) -> Option<u64>) -> Vec<WantedPiece> {
        let wanted = |((piece, _), index): (&(Piece, Kept), u32)| {
            let part = match *piece {
                Piece::Memory { offset, size, .. } => WantedPart::Memory { offset, size },
                Piece::Buffer { offset, size, .. } => WantedPart::Buffer { offset, size },
                Piece::Image(piece) => {
                    let image = self.state.image(piece.image).filter(|_| !piece.is_held_by_window)?;
                    WantedPart::Image(WantedTexels {
                        image_type: image.image_type.as_raw(),
                        mips: image.mips,
                        aspect: piece.aspect.bits(),
                        mip: piece.mip,
                        layer: piece.layer,
                        sample: piece.sample,
                        first_slice: piece.first_slice,
                        slices: piece.slices,
                        state_aspects: piece.state_aspects.bits(),
                        layout: piece.state.layout.as_raw(),
                        queue_family: piece.state.queue_family,
                    })
                }
            };
            let device = handle_of(self.state.object(piece.object())?.device)?;
            Some(WantedPiece { index, device, handle: handle_of(piece.object())?, part })
        };
        self.pieces.iter().zip(0..).filter_map(wanted).collect()
    }

    pub fn keep(&mut self, index: u32, bytes: &[u8]) -> io::Result<()> {
        let size = bytes.len() as u64;
        let Some((_, kept @ Kept::Nothing)) =
            self.pieces.get_mut(index as usize).filter(|(piece, _)| piece.size() == size)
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
            Kept::Spilled { offset: std::mem::replace(length, *length + size) }
        };
        Ok(())
    }
}

impl Contents for &Snapshot {
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError> {
        let (mut wanted, mut buffer) = (pieces.iter().peekable(), Vec::new());
        for (piece, kept) in self.pieces.iter().filter(|(piece, _)| wanted.next_if_eq(&piece).is_some()) {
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
