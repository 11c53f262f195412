//! The flight recorder, which keeps the last frames and forgets those before.

use std::collections::VecDeque;
use std::time::Duration;

use vkreel_format::{Body, FormatError, Header};

use super::clip::Clip;

/// A keyframe stalls the program, so the frames between two take this many times as long as one.
const RUN_PER_STALL: u32 = 20;
/// Unless they hold this many bytes before then.
const CLIP_SIZE: u64 = 256 << 20;

#[derive(Default)]
pub(super) struct FlightRecorder {
    frames: u64,
    /// Oldest first, each from its own keyframe. Only the last is open.
    pub clips: VecDeque<Clip>,
    stall: Duration,
    /// Of the last clip.
    size: u64,
    times: Option<(u64, u64)>,
}

impl FlightRecorder {
    pub fn new(frames: u64) -> Self {
        Self {
            frames,
            ..Self::default()
        }
    }

    pub fn begin(&mut self, clip: Clip, stall: Duration) -> Result<(), FormatError> {
        self.clips.back_mut().map(Clip::close).transpose()?;
        self.clips.push_back(clip);
        (self.stall, self.size, self.times) = (stall, 0, None);
        Ok(())
    }

    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        self.clips.back_mut().map(|clip| clip.write(header, body)).transpose()?;
        match body {
            Body::ApiCall(call) => self.size += call.args.len() as u64,
            Body::Recording(recording) => self.size += recording.list.len() as u64,
            Body::MemoryWrite(write) => self.size += write.data.len() as u64,
            Body::FrameEnd(_) => {
                self.times = header.time.map(|now| (self.times.map_or(now, |(first, _)| first), now));
                while self.clips.iter().skip(1).map(|clip| clip.frames).sum::<u64>() >= self.frames {
                    self.clips.pop_front();
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The frame before which the next keyframe is due, once that is known.
    pub fn next_keyframe(&self) -> Option<u64> {
        let run = self.times.map_or(Duration::ZERO, |(first, last)| {
            Duration::from_nanos(last.saturating_sub(first))
        });
        let is_paid_for = run >= self.stall * RUN_PER_STALL || self.size >= CLIP_SIZE;
        let last = self.clips.back().filter(|_| is_paid_for)?;
        Some(last.snapshot.frame.saturating_add(self.frames))
    }
}
