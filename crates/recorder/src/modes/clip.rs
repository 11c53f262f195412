//! Frames that are recorded into a scratch file, until it is known which resources their keyframe needs.

use std::path::Path;
use std::sync::Arc;

use vkreel_files::{Destination, Output};
use vkreel_format::{Attachment, Body, Boundary, Description, FormatError, Header, Reader, Summary, Writer};
use vkreel_journal::PictureHeader;
use vkreel_pixels::{PixelError, Texels};
use vkreel_state::keyframe::{Cut, KeyframeError};
use vulkanalia::vk;

use super::settings::FileSettings;
use super::snapshot::Snapshot;
use crate::error::warn;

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

/// Says that a capture could not begin where it was wanted.
pub(super) fn warn_of_late_start(wanted: u64, frame: u64) {
    let cause = "submitted work waited for a signal not yet given";
    warn(format!(
        "the capture begins at frame {frame}: at frame {wanted}, {cause}"
    ));
}

/// A picture that the layer has sent.
pub(crate) fn picture_texels(header: PictureHeader, bytes: &[u8]) -> Result<Texels<'_>, PixelError> {
    let format = vk::Format::from_raw(header.format);
    Texels::new(bytes, format, vk::ImageAspectFlags::COLOR, header.width, header.height)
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
        let writer = self.writer.take();
        writer.map_or(Ok(()), |writer| writer.finish("range").map(drop))
    }

    /// A JPEG picture, or nothing if no frame had one in a format that can be shown.
    pub fn thumbnail(&self) -> Option<Vec<u8>> {
        let (header, bytes) = self.picture.as_ref()?;
        picture_texels(*header, bytes).ok()?.thumbnail_jpeg(THUMBNAIL_SIDE).ok()
    }
}

/// Writes one or more clips that follow each other as one capture, with the keyframe of the first. Gives its number of
/// frames and its totals.
pub(super) fn export(
    clips: &mut [Clip],
    thumbnail: Option<&[u8]>,
    destination: &Destination,
    settings: &FileSettings,
    ended_by: &str,
) -> Result<(u64, Summary), KeyframeError> {
    let open = |clip: &mut Clip| clip.close().and_then(|()| Reader::open(&clip.scratch.lasting_path()));
    let readers = clips.iter_mut().map(open).collect::<Result<Vec<_>, _>>()?;
    let output = destination.begin().map_err(FormatError::from)?;
    let mut writer = Writer::new(output.file(), &settings.description)?;
    let mut snapshot = &*clips[0].snapshot;
    let cut = Cut {
        state: &snapshot.state,
        frame: snapshot.frame,
        has_all_resources: settings.target.options().ref_all_resources,
    };
    cut.write(&mut writer, &mut snapshot, || readers.iter().flat_map(Reader::records))?;
    if let Some(jpeg) = thumbnail {
        writer.attach(Attachment::Thumbnail, jpeg)?;
    }
    let totals = (writer.frame_count() as u64, writer.finish(ended_by)?);
    output.commit().map_err(FormatError::from)?;
    Ok(totals)
}
