//! The file that a process gets without being triggered.

use std::sync::Arc;
use std::time::Duration;

use vkreel_format::{Body, FormatError, FrameRange, Header, Summary, Writer};
use vkreel_state::keyframe::{KeyframeError, Selection, write_keyframe};

use super::clip::{Clip, export, warn_of_late_start};
use super::flight::FlightRecorder;
use super::settings::FileSettings;
use super::snapshot::Snapshot;
use crate::Mode;

pub(super) enum MainFile {
    None,
    Whole {
        writer: Box<Writer>,
        keyframe_every: Option<u64>,
        next_keyframe: Option<u64>,
    },
    Awaited(FrameRange),
    Frames {
        clip: Clip,
        last: u64,
    },
    /// All its frames have been recorded.
    Ended(Clip),
    Last(FlightRecorder),
}

impl MainFile {
    pub fn new(settings: &FileSettings) -> Result<Self, FormatError> {
        Ok(match settings.mode {
            Mode::Whole { keyframe_every } => {
                let writer = Box::new(Writer::new(&settings.destination.open_now()?, &settings.description)?);
                let keyframe_every = keyframe_every.map(u64::from);
                Self::Whole {
                    writer,
                    keyframe_every,
                    next_keyframe: keyframe_every,
                }
            }
            Mode::Frames { frames, .. } => Self::Awaited(frames),
            Mode::Standby => Self::None,
            Mode::Last { frames } => Self::Last(FlightRecorder::new(frames.get())),
        })
    }

    #[inline]
    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        match self {
            Self::Whole { writer, .. } => writer.write(header, body),
            Self::Frames { clip, .. } => clip.write(header, body),
            Self::Last(flight) => flight.write(header, body),
            Self::None | Self::Awaited(_) | Self::Ended(_) => Ok(()),
        }
    }

    /// The frame from which on it wants a keyframe.
    pub fn next_keyframe(&self) -> Option<u64> {
        match self {
            Self::Whole { next_keyframe, .. } => *next_keyframe,
            Self::Awaited(frames) => Some(frames.first),
            Self::Last(flight) if flight.clips.is_empty() => Some(0),
            Self::Last(flight) => flight.next_keyframe(),
            _ => None,
        }
    }

    /// The first frame that it does not hold, while it is recording a range.
    pub fn end(&self) -> Option<u64> {
        match self {
            Self::Frames { last, .. } => Some(last.saturating_add(1)),
            _ => None,
        }
    }

    pub fn clip(&mut self) -> Option<&mut Clip> {
        match self {
            Self::Frames { clip, .. } => Some(clip),
            _ => None,
        }
    }

    /// Those that may yet have frames added.
    pub fn open_clips(&self) -> Vec<&Clip> {
        match self {
            Self::Frames { clip, .. } => vec![clip],
            Self::Last(flight) => flight.clips.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn end_range(&mut self) {
        *self = match std::mem::replace(self, Self::None) {
            Self::Frames { clip, .. } => Self::Ended(clip),
            other => other,
        };
    }

    pub fn take_keyframe(
        &mut self,
        snapshot: Arc<Snapshot>,
        stall: Duration,
        settings: &FileSettings,
    ) -> Result<(), KeyframeError> {
        let frame = snapshot.frame;
        match self {
            Self::Whole {
                writer,
                keyframe_every,
                next_keyframe,
            } => {
                *next_keyframe =
                    keyframe_every.and_then(|every| frame.saturating_add(1).checked_next_multiple_of(every));
                write_keyframe(writer, frame, &Selection::everything(&snapshot.state), &mut &*snapshot)?;
            }
            Self::Awaited(FrameRange { first, last }) => {
                if frame > *first {
                    warn_of_late_start(*first, frame);
                }
                *self = Self::Frames {
                    clip: Clip::begin(snapshot, &settings.destination.folder())?,
                    last: frame.max(*last),
                };
            }
            Self::Last(flight) => flight.begin(Clip::begin(snapshot, &settings.destination.folder())?, stall)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives `None` where no file was written.
    pub fn finish(self, settings: &FileSettings, ended_by: &str) -> Result<Option<(u64, Summary)>, KeyframeError> {
        let (thumbnail, mut clips, ended_by) = match self {
            Self::Whole { writer, .. } => return Ok(Some((writer.frame_count() as u64, writer.finish(ended_by)?))),
            Self::Frames { clip, .. } if !clip.is_empty() => (clip.thumbnail(), vec![clip], ended_by),
            Self::Ended(clip) if !clip.is_empty() => (clip.thumbnail(), vec![clip], "range"),
            Self::Last(flight) if !flight.clips.is_empty() => (None, flight.clips.into(), ended_by),
            _ => return Ok(None),
        };
        export(
            &mut clips,
            thumbnail.as_deref(),
            &settings.destination,
            settings,
            ended_by,
        )
        .map(Some)
    }
}
