//! Frames that are recorded into a scratch file, until it is known which resources their keyframe needs.

use std::path::Path;
use std::sync::Arc;

use vkreel_files::{Destination, Output};
use vkreel_format::{Attachment, Body, Boundary, Description, FormatError, Header, Reader, Summary, Writer};
use vkreel_journal::PictureHeader;
use vkreel_pixels::Texels;
use vkreel_state::keyframe::{Cut, KeyframeError};
use vulkanalia::vk;

use super::snapshot::Snapshot;

const THUMBNAIL_SIDE: u32 = 512;

pub(super) struct Clip {
    pub snapshot: Arc<Snapshot>,
    scratch: Output,
    /// Until the clip is closed.
    writer: Option<Writer>,
    /// Those that ended at a boundary.
    pub frames: u64,
    pub has_trailing_frame: bool,
    picture: Option<(PictureHeader, Vec<u8>)>,
}

/// How clips become a capture.
pub(super) struct Export<'a> {
    pub destination: &'a Destination,
    pub description: &'a Description,
    pub has_all_resources: bool,
    pub ended_by: &'a str,
}

impl Clip {
    pub fn begin(snapshot: Arc<Snapshot>, folder: &Path) -> Result<Self, FormatError> {
        let scratch = Output::scratch(folder)?;
        let writer = Some(Writer::new(scratch.file(), &Description::default())?);
        Ok(Self {
            snapshot,
            scratch,
            writer,
            frames: 0,
            has_trailing_frame: false,
            picture: None,
        })
    }

    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        if let Body::FrameEnd(end) = body {
            self.has_trailing_frame = end.boundary == Boundary::Trailing;
            self.frames += u64::from(!self.has_trailing_frame);
        }
        self.writer.as_mut().map_or(Ok(()), |writer| writer.write(header, body))
    }

    pub fn is_empty(&self) -> bool {
        self.frames == 0 && !self.has_trailing_frame
    }

    /// The thumbnail shows the first frame that has a picture.
    pub fn wants_pictures(&self) -> bool {
        self.picture
            .as_ref()
            .is_none_or(|(header, _)| header.frame >= self.snapshot.frame + self.frames)
    }

    pub fn show(&mut self, header: PictureHeader, texels: &[u8]) {
        if self.wants_pictures() && header.frame >= self.snapshot.frame {
            self.picture = Some((header, texels.to_vec()));
        }
    }

    pub fn close(&mut self) -> Result<(), FormatError> {
        self.writer
            .take()
            .map(|writer| writer.finish("range"))
            .transpose()
            .map(drop)
    }

    /// A JPEG picture, or nothing if no frame had one in a format that can be shown.
    pub fn thumbnail(&self) -> Option<Vec<u8>> {
        let (
            PictureHeader {
                format, width, height, ..
            },
            texels,
        ) = self.picture.as_ref()?;
        let texels = Texels::new(
            texels,
            vk::Format::from_raw(*format),
            vk::ImageAspectFlags::COLOR,
            *width,
            *height,
        );
        texels.ok()?.thumbnail_jpeg(THUMBNAIL_SIDE).ok()
    }
}

impl Export<'_> {
    /// Writes clips that follow each other as one capture, with the keyframe of the first. Gives its number of frames
    /// and its totals.
    pub fn write(
        &self,
        first: &mut Clip,
        later: &mut [Clip],
        thumbnail: Option<&[u8]>,
    ) -> Result<(u64, Summary), KeyframeError> {
        let open = |clip: &mut Clip| clip.close().and_then(|()| Reader::open(&clip.scratch.lasting_path()));
        let readers = std::iter::once(&mut *first)
            .chain(later)
            .map(open)
            .collect::<Result<Vec<_>, _>>()?;
        let output = self.destination.begin().map_err(FormatError::from)?;
        let mut writer = Writer::new(output.file(), self.description)?;
        let Snapshot { state, frame, .. } = &*first.snapshot;
        let cut = Cut {
            state,
            frame: *frame,
            has_all_resources: self.has_all_resources,
        };
        cut.write(&mut writer, &mut &*first.snapshot, || {
            readers.iter().flat_map(Reader::records)
        })?;
        thumbnail
            .map(|jpeg| writer.attach(Attachment::Thumbnail, jpeg))
            .transpose()?;
        let totals = (writer.frame_count() as u64, writer.finish(self.ended_by)?);
        output.commit().map_err(FormatError::from)?;
        Ok(totals)
    }
}
