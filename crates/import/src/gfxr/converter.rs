//! The state of a conversion, with its frames and its keyframe.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use vkreel_codec::Cursor;
use vkreel_format::{Body, Boundary, FrameEnd, Header, KeyframeBegin, KeyframeEnd};
use vulkanalia::vk;

use super::ids::Ids;
use super::survey::Survey;
use super::templates::Templates;
use crate::error::{ImportError, Result};
use crate::origin::Converted;
use crate::output::Output;

const BEGIN_MARKER: u32 = 1;
pub(super) const END_MARKER: u32 = 2;

/// A command buffer that has been begun and not ended.
#[derive(Default)]
pub(super) struct OpenRecording {
    pub list: Vec<u8>,
    pub count: u32,
}

#[derive(Default)]
pub(super) struct Converter {
    pub output: Output,
    pub survey: Survey,
    pub ids: Ids,
    pub templates: Templates,
    pub recordings: FxHashMap<u64, OpenRecording>,
    /// Of the images whose contents are being uploaded.
    pub layouts: BTreeMap<u64, vk::ImageLayout>,
    pub is_in_state: bool,
    pub frame: u64,
    /// What a frame marker would stand for if it came now, unless the program asked for it.
    pub boundary: Option<Boundary>,
    pub has_open_frame: bool,
    pub has_calls: bool,
    pub is_trimmed: bool,
    /// The program has destroyed a device or an instance.
    pub has_ended: bool,
    pub args: Vec<u8>,
}

impl Converter {
    pub fn new(output: Output, survey: Survey) -> Self {
        Self {
            output,
            survey,
            ..Self::default()
        }
    }

    /// The calls of a trimmed file's state are the tool's, not the program's.
    pub fn header(&mut self, thread: u64) -> Header<'static> {
        let thread = if self.is_in_state {
            0
        } else {
            self.output.thread(thread)
        };
        Header {
            thread,
            ..Default::default()
        }
    }

    pub fn state_marker(&mut self, mut fields: Cursor) -> Result<()> {
        match (fields.u32()?, self.is_in_state) {
            (BEGIN_MARKER, false) if self.frame == 0 && !self.is_trimmed => {
                // GFXReconstruct counts frames from 1.
                self.frame = fields.u64()?.saturating_sub(1).min(u32::MAX.into());
                (self.is_in_state, self.is_trimmed) = (true, true);
                self.output
                    .write_own(Body::KeyframeBegin(KeyframeBegin { frame: self.frame }))
            }
            (END_MARKER, true) => {
                self.write_layouts()?;
                self.is_in_state = false;
                self.output.write_own(Body::KeyframeEnd(KeyframeEnd {}))
            }
            _ => Err(ImportError::unreadable("a state marker is out of place")),
        }
    }

    /// Layouts follow all contents, since the aspects of an image come one at a time.
    pub fn write_layouts(&mut self) -> Result<()> {
        let layouts = std::mem::take(&mut self.layouts);
        layouts
            .into_iter()
            .try_for_each(|(image, layout)| self.output.whole_image_state(image, layout))
    }

    pub fn end_frame(&mut self) -> Result<()> {
        let boundary = self.boundary.take().unwrap_or(Boundary::Application);
        self.output.write_own(Body::FrameEnd(FrameEnd {
            frame: self.frame,
            boundary,
        }))?;
        (self.frame, self.has_open_frame) = (self.frame + 1, false);
        Ok(())
    }

    /// A program that dies leaves a file that is cut off, whose calls are still worth having.
    pub fn finish(mut self, outcome: Result<()>, file_size: u64) -> Result<Converted> {
        match outcome {
            Ok(()) if self.is_in_state || !self.has_calls => return Err(ImportError::CutOff(file_size)),
            Ok(()) if self.has_open_frame => {
                self.boundary = Some(Boundary::Trailing);
                self.end_frame()?;
            }
            Ok(()) => {}
            Err(error @ (ImportError::CutOff(_) | ImportError::Damaged(_))) if self.has_calls && !self.is_in_state => {
                self.output.origin.damage = Some(error.to_string());
            }
            Err(ImportError::Unreadable(cause)) if self.has_calls && !self.is_in_state => {
                self.output.limitation(format!(
                    "the rest of the file was left out: this vkreel cannot read it ({cause})"
                ))?;
            }
            Err(error) => return Err(error),
        }
        self.output.finish(match (self.has_ended, self.is_trimmed) {
            (true, _) => "exit",
            (false, true) => "range",
            (false, false) => "unknown",
        })
    }
}
