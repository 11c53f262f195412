//! Builds the models of frames, with each record read once.

use vkreel_format::{Frame, Position, Reader, Record, Records};

use crate::collect::Collector;
use crate::error::Result;
use crate::model::FrameModel;
use crate::objects::Objects;
use crate::outline::Outline;

impl FrameModel {
    /// Reads the capture from the last keyframe before the frame to the frame's end.
    pub fn build(reader: &Reader, number: u64) -> Result<Self> {
        let index = reader.frame_index(number)?;
        let start = index
            .checked_sub(1)
            .map_or_else(Position::default, |previous| reader.frames()[previous].end);
        read_frame(
            &mut reader.records_to_reach(number),
            start,
            &reader.frames()[index],
            Objects::default(),
            |_, _| {},
        )
    }

    /// The model of frame 0 of a program that makes these calls and no others.
    pub fn of_records(records: &[Record]) -> Result<Self> {
        let mut collector = Collector::default();
        records.iter().try_for_each(|record| collector.follow(record, true))?;
        finish(collector.model)
    }
}

/// Records up to `start` only lead to the frame. `objects` are those before the first record.
fn read_frame(
    records: &mut Records,
    start: Position,
    frame: &Frame,
    objects: Objects,
    mut visit: impl FnMut(&Record, u32),
) -> Result<FrameModel> {
    let mut collector = Collector::default();
    collector.model.number = frame.number;
    collector.model.objects = objects;
    for record in records {
        let record = record?;
        visit(&record, collector.model.events.len() as u32);
        collector.follow(&record, !record.is_in_keyframe() && record.end() > start)?;
        if !record.is_in_keyframe() && record.end() >= frame.end {
            break;
        }
    }
    finish(collector.model)
}

fn finish(mut model: FrameModel) -> Result<FrameModel> {
    model.classify_generated();
    Outline {
        actions: model.actions,
        passes: model.passes,
        subpasses: model.subpasses,
        ..
    } = Outline::of(&model)?;
    model.name_passes();
    Ok(model)
}

/// Builds the model of one frame after another.
pub struct FrameWalk {
    records: Records,
    frames: std::vec::IntoIter<Frame>,
    /// Where the next frame begins, and the state there.
    start: Position,
    objects: Objects,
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
            objects: Objects::default(),
        })
    }

    /// The next frame's model. `visit` sees each record up to its end, with the number of its events before that one.
    pub fn next_frame(&mut self, visit: impl FnMut(&Record, u32)) -> Result<Option<FrameModel>> {
        let Some(frame) = self.frames.next() else {
            return Ok(None);
        };
        let start = std::mem::replace(&mut self.start, frame.end);
        let model = read_frame(
            &mut self.records,
            start,
            &frame,
            std::mem::take(&mut self.objects),
            visit,
        )?;
        if self.frames.len() > 0 {
            self.objects = model.objects.for_next_frame();
        }
        Ok(Some(model))
    }
}
