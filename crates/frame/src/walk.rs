//! The models of many frames, with each record read once.

use vkreel_format::{Frame, Position, Reader, Record, Records};
use vkreel_state::Tracker;

use crate::FrameModel;
use crate::Result;
use crate::descriptor_memory::DescriptorMemory;
use crate::events::Collector;

/// Builds the model of one frame after another.
pub struct FrameWalk {
    records: Records,
    frames: std::vec::IntoIter<Frame>,
    /// Where the next frame begins, and the state there.
    start: Position,
    tracker: Tracker,
    descriptor_memory: DescriptorMemory,
}

impl FrameWalk {
    /// Walks from the last keyframe at or before frame `first` to frame `last`.
    pub fn new(reader: &Reader, first: u64, last: u64) -> Result<Self> {
        reader.frame_index(first)?;
        let keyframe = reader.keyframes().iter().rfind(|keyframe| keyframe.frame <= first);
        let all = &reader.frames()[..=reader.frame_index(last)?];
        let (before, frames) =
            all.split_at(all.partition_point(|it| keyframe.is_some_and(|key| it.number < key.frame)));
        let start = before.last().map_or_else(Position::default, |previous| previous.end);
        let records = reader.records_to_reach(first);
        let frames = Vec::from(frames).into_iter();
        Ok(Self {
            records,
            frames,
            start,
            tracker: Tracker::default(),
            descriptor_memory: DescriptorMemory::default(),
        })
    }

    /// The next frame's model. `visit` sees each record up to its end, with the number of its events before that one.
    pub fn next_frame(&mut self, mut visit: impl FnMut(&Record, u32)) -> Result<Option<FrameModel>> {
        let Some(frame) = self.frames.next() else {
            return Ok(None);
        };
        let mut collector = Collector::default();
        collector.all.objects.tracker = std::mem::take(&mut self.tracker);
        collector.all.objects.descriptor_memory = std::mem::take(&mut self.descriptor_memory);
        for record in &mut self.records {
            let record = record?;
            visit(&record, collector.all.events.len() as u32);
            collector.follow(&record, !record.is_in_keyframe() && record.end() > self.start)?;
            if !record.is_in_keyframe() && record.end() >= frame.end {
                break;
            }
        }
        self.start = frame.end;
        if self.frames.len() > 0 {
            self.tracker = collector.all.objects.tracker.clone();
            self.descriptor_memory = collector.all.objects.descriptor_memory.at_frame_end();
        }
        FrameModel::of(collector.all, frame.number).map(Some)
    }
}
