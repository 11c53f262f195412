//! A keyframe's contents, from a replay of the frames before it.

use std::collections::BTreeMap;

use vkreel_codec::ids::BufferId;
use vkreel_format::{Body, FormatError, Header, Limitation, Position, Reader, Record, Writer};
use vkreel_replay::{GpuChoice, Options, ReplayError, Replayer, Subresource};
use vkreel_state::ByteRanges;
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Cut, Deliver, ImagePiece, KeyframeError, Piece};

use crate::{Error, Result};

pub(super) struct ReplayedContents(Replayer);

impl ReplayedContents {
    /// Replays up to `start`, where `frame` begins.
    pub fn up_to(
        capture: &Reader,
        frame: u64,
        start: Position,
        gpu: GpuChoice,
        mut progress: impl FnMut(u64),
    ) -> Result<Self> {
        let failed = |error: ReplayError| Error::Unavailable(format!("cannot replay up to frame {frame}: {error}"));
        let mut replayer = Replayer::new(Options {
            gpu,
            single_queue: true,
            keeps_structures: true,
            ..Options::default()
        });
        for record in capture.records_to_reach(frame) {
            let record = record?;
            replayer.execute(&record).map_err(failed)?;
            if let Body::FrameEnd(end) = record.body() {
                progress(end.frame.saturating_add(1));
            }
            if record.end() >= start {
                break;
            }
        }
        replayer.wait_idle().map_err(failed)?;
        Ok(Self(replayer))
    }

    /// That of the frame that the replay has reached.
    pub fn state(&self) -> Tracker {
        self.0.state().clone()
    }

    /// Writes a keyframe of this state, and then the frame's records.
    pub fn write_cut<I: Iterator<Item = Result<Record, FormatError>>>(
        mut self,
        writer: &mut Writer,
        (frame, state): (u64, &Tracker),
        has_all_resources: bool,
        records: impl Fn() -> I,
    ) -> Result<()> {
        let cut = Cut {
            state,
            frame,
            has_all_resources,
        };
        cut.write(writer, &mut self, records).map_err(|error| match error {
            KeyframeError::Format(error) => Error::Format(error),
            other => Error::Unavailable(other.to_string()),
        })?;
        // Whatever made this replay inexact has gone into the contents.
        for text in self.0.limitations() {
            if !writer.summary().limitations.contains(&text) {
                let limitation = Limitation { text: text.as_bytes() };
                writer.write(&Header::default(), &Body::Limitation(limitation))?;
            }
        }
        Ok(())
    }

    /// Nothing, if this GPU holds the image in another format than the program's.
    fn read_image(&mut self, piece: &ImagePiece) -> Result<Option<Vec<u8>>, ReplayError> {
        if Some(self.0.image_info(piece.image)?.format) != self.0.state().image(piece.image).map(|image| image.format) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        for slice in piece.first_slice..piece.first_slice + piece.slices {
            // An image has several layers or several slices, never both.
            let part = Subresource {
                aspect: piece.aspect,
                mip: piece.mip,
                layer: piece.layer + slice,
                sample: Some(piece.sample),
            };
            bytes.extend(self.0.read_image(piece.image, part)?.bytes);
        }
        Ok(Some(bytes))
    }
}

/// For pieces of which the keyframe notes the lack, and that its frames may never need.
fn if_readable(bytes: Result<Vec<u8>, ReplayError>) -> Result<Option<Vec<u8>>, ReplayError> {
    bytes
        .map(Some)
        .or_else(|error| if error.is_fatal() { Err(error) } else { Ok(None) })
}

/// Leaves out the `unused` bytes of buffers, which the capture's own GPU would take for acceleration structures.
fn deliver_around(
    unused: &BTreeMap<BufferId, ByteRanges>,
    piece: &Piece,
    bytes: &[u8],
    deliver: &mut Deliver,
) -> Result<(), KeyframeError> {
    let Piece::Buffer { buffer, offset, size } = *piece else {
        return deliver(piece, bytes);
    };
    let whole = offset..offset + size;
    let mut parts = unused.get(&buffer).map_or(vec![whole.clone()], |it| it.outside(whole));
    // A piece of which nothing comes would count as unreadable.
    parts.extend(parts.is_empty().then_some(offset..offset));
    parts.into_iter().try_for_each(|part| {
        let own = &bytes[(part.start - offset) as usize..(part.end - offset) as usize];
        let (offset, size) = (part.start, own.len() as u64);
        deliver(&Piece::Buffer { buffer, offset, size }, own)
    })
}

impl Contents for ReplayedContents {
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError> {
        let unused = self.0.unused_structure_bytes();
        for piece in pieces {
            let bytes = match *piece {
                Piece::Memory { memory, offset, size } => self.0.read_memory(memory, offset, size).map(Some),
                Piece::Buffer { buffer, offset, size } => self.0.read_buffer(buffer, offset, size).map(Some),
                Piece::Vacated { memory, offset, size } => if_readable(self.0.read_vacated(memory, offset, size)),
                Piece::Queries { pool, first, count, .. } => {
                    if_readable(self.0.read_queries(pool, first..first + count))
                }
                Piece::Structure(structure) => match self.0.structure_inputs(structure) {
                    Ok(kept) => Ok(kept.ok().map(|inputs| inputs.encode())),
                    Err(error) => if_readable(Err(error)),
                },
                Piece::Image(image) => self.read_image(&image),
            };
            if let Some(bytes) = bytes.map_err(|error| KeyframeError::Contents(error.to_string()))? {
                deliver_around(&unused, piece, &bytes, deliver)?;
            }
        }
        Ok(())
    }
}
