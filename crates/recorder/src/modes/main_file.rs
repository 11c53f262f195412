//! The file that a process gets without being triggered.

use std::sync::Arc;
use std::time::Duration;

use vkreel_format::{Body, FormatError, FrameRange, Header, Summary, Writer};
use vkreel_state::keyframe::{KeyframeError, Selection, write_keyframe};

use super::clip::{Clip, Export};
use super::flight::Flight;
use super::snapshot::Snapshot;
use super::{Mode, OutputSettings};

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
    Last(Flight),
}

impl MainFile {
    pub fn new(settings: &OutputSettings) -> Result<Self, FormatError> {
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
            Mode::Last { frames } => Self::Last(Flight::new(frames.get())),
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
        if let Self::Frames { last, .. } = self {
            Some(last.saturating_add(1))
        } else {
            None
        }
    }

    pub fn clip(&mut self) -> Option<&mut Clip> {
        if let Self::Frames { clip, .. } = self {
            Some(clip)
        } else {
            None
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
        settings: &OutputSettings,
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
                    (settings.warn)(super::moved_message(*first, frame));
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
    pub fn finish(self, export: Export) -> Result<Option<(u64, Summary)>, KeyframeError> {
        let with_thumbnail = |mut clip: Clip, export: Export| {
            let thumbnail = clip.thumbnail();
            (!clip.is_empty())
                .then(|| export.write(&mut clip, &mut [], thumbnail.as_deref()))
                .transpose()
        };
        match self {
            Self::None | Self::Awaited(_) => Ok(None),
            Self::Whole { writer, .. } => Ok(Some((writer.frame_count() as u64, writer.finish(export.ended_by)?))),
            Self::Frames { clip, .. } => with_thumbnail(clip, export),
            Self::Ended(clip) => with_thumbnail(
                clip,
                Export {
                    ended_by: "range",
                    ..export
                },
            ),
            Self::Last(mut flight) => {
                let clips = flight.clips.make_contiguous().split_first_mut();
                clips.map(|(first, later)| export.write(first, later, None)).transpose()
            }
        }
    }
}
