//! A keyframe's contents, from a replay of the frames before it.

use vkreel_format::{Body, Header, Limitation, Position, Reader, Writer};
use vkreel_replay::{Options, ReplayError, Replayer, Subresource};
use vkreel_state::Tracker;
use vkreel_state::keyframe::{Contents, Deliver, ImagePiece, KeyframeError, Piece};

use super::TrimOptions;
use crate::{Error, Result};

pub(super) struct Replayed(Replayer);

impl Replayed {
    /// Replays up to `start`, where `frame` begins.
    pub fn up_to(
        capture: &Reader,
        frame: u64,
        start: Position,
        options: &TrimOptions,
        mut progress: impl FnMut(u64),
    ) -> Result<Self> {
        let failed = |error: ReplayError| Error::Unavailable(format!("cannot replay up to frame {frame}: {error}"));
        let mut replayer = Replayer::new(Options {
            gpu: options.gpu.clone(),
            single_queue: true,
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

    pub fn state(&self) -> &Tracker {
        self.0.state()
    }

    /// Whatever made this replay inexact has gone into the contents.
    pub fn write_limitations(&self, writer: &mut Writer) -> Result<()> {
        for text in self.0.limitations() {
            if !writer.summary().limitations.contains(&text) {
                writer.write(
                    &Header::default(),
                    &Body::Limitation(Limitation { text: text.as_bytes() }),
                )?;
            }
        }
        Ok(())
    }

    /// Nothing, if this GPU holds the image in another format than the program's.
    fn read_image(&mut self, piece: &ImagePiece) -> Result<Option<Vec<u8>>, ReplayError> {
        if Some(self.0.image_info(piece.image)?.format) != self.state().image(piece.image).map(|image| image.format) {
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

impl Contents for Replayed {
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError> {
        for piece in pieces {
            let bytes = match *piece {
                Piece::Memory { memory, offset, size } => self.0.read_memory(memory, offset, size).map(Some),
                Piece::Buffer { buffer, offset, size } => self.0.read_buffer(buffer, offset, size).map(Some),
                Piece::Vacated { memory, offset, size } => if_readable(self.0.read_vacated(memory, offset, size)),
                Piece::Queries { pool, first, count, .. } => {
                    if_readable(self.0.read_queries(pool, first..first + count))
                }
                Piece::Image(image) => self.read_image(&image),
            };
            if let Some(bytes) = bytes.map_err(|error| KeyframeError::Contents(error.to_string()))? {
                deliver(piece, &bytes)?;
            }
        }
        Ok(())
    }
}
