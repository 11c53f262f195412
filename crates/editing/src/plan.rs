//! What a run has to know before it starts.

use vkreel_codec::ids::EventId;
use vkreel_frame::Event;

use crate::QueryKind;

/// The events at which a run probes, how far it goes, and the room that it needs.
#[derive(Clone, Debug, Default)]
pub struct RunPlan {
    /// Recorded commands or their [launches](vkreel_frame::FrameModel::launches), in order.
    pub events: Vec<Event>,
    /// The id of the last event that runs.
    pub stop: EventId,
    /// The most measurements of each [`QueryKind`].
    pub queries: [usize; 3],
    /// The most texels and words that are read in passing.
    pub readings: usize,
    /// The zeroed memory that shaders can write to, a multiple of 16.
    pub scratch_bytes: u64,
    /// The highest [tag](crate::RunStep::with_tag), if there are any.
    pub tags: u32,
}

impl RunPlan {
    /// It stops after the last of the events.
    pub fn at(events: impl IntoIterator<Item = Event>) -> Self {
        let events = Vec::from_iter(events);
        Self {
            stop: events.last().map_or(EventId::FRAME_START, |last| last.id),
            events,
            ..Self::default()
        }
    }

    /// Whether the program's own queries may count otherwise in the run.
    pub(crate) fn disturbs_queries(&self) -> bool {
        self.readings + self.queries[QueryKind::Samples as usize] + self.queries[QueryKind::Statistics as usize] > 0
    }

    /// Makes room for `count` measurements at each of the events.
    pub fn with(mut self, kind: QueryKind, count: usize) -> Self {
        self.queries[kind as usize] = count * self.events.len();
        self
    }
}
