//! One frame, as queries see it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use vkreel_codec::ids::EventId;
use vkreel_format::{Boundary, Reader};
use vkreel_memory::History;

use crate::gpu::{Gpu, GpuAccess};
use crate::model::{Event, EventState, FrameModel, MeasuredUse, lock};
use crate::{QueryError, Result, SharedHistory};

/// A frame of a capture. Its model is built, and its replay started, when a query first needs them.
pub struct Inspector {
    reader: Reader,
    number: u64,
    model: OnceLock<Result<FrameModel>>,
    pub(crate) history: SharedHistory,
    /// Once a query has needed it.
    pub(crate) measured_use: Mutex<Option<Arc<MeasuredUse>>>,
    /// 0 while none is selected.
    selected_event: AtomicU32,
    /// `None` in a process that may not load a driver.
    pub(crate) gpu: Option<Gpu>,
}

impl Inspector {
    /// The default frame is the last that ends at a boundary, else the only one.
    pub fn new(reader: Reader, frame: Option<u64>, access: Option<GpuAccess>) -> Result<Self> {
        let frames = reader.frames();
        let default = frames
            .iter()
            .rfind(|frame| frame.boundary != Boundary::Trailing)
            .or(frames.last());
        let number = frame.or(default.map(|frame| frame.number)).ok_or_else(|| {
            let cause = reader.damage().unwrap_or("the program submitted no work");
            QueryError::Capture(format!("the capture holds no whole frame: {cause}"))
        })?;
        reader.frame_index(number)?;
        Ok(Self {
            reader,
            number,
            model: OnceLock::new(),
            history: SharedHistory::default(),
            measured_use: Mutex::default(),
            selected_event: AtomicU32::new(0),
            gpu: access.map(Gpu::new),
        })
    }

    /// Without this, the frame reads a history of its own.
    pub fn with_history(mut self, history: SharedHistory) -> Self {
        self.history = history;
        self
    }

    /// Another frame of the capture, on the same GPU. This one's replay ends, as both may need the same addresses.
    pub(crate) fn other_frame(&self, number: u64) -> Result<Self> {
        let access = self.gpu.as_ref().map(|gpu| {
            lock(&gpu.replay).editor = None;
            gpu.access.clone()
        });
        Self::new(self.reader.clone(), Some(number), access)
    }

    /// What the whole file does with memory.
    pub fn memory(&self) -> &History {
        self.history.of_capture(&self.reader)
    }

    /// The whole capture that the frame is in.
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// The frame's number in its capture.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The first call builds it.
    pub fn model(&self) -> Result<&FrameModel> {
        self.model
            .get_or_init(|| FrameModel::build(&self.reader, self.number))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The event that an argument gives, or else the selected one, or else the frame's last.
    pub fn event(&self, event_id: Option<EventId>) -> Result<&Event> {
        let model = self.model()?;
        match (event_id.or(self.selected_event()), model.events().last()) {
            (None, Some(last)) => Ok(last),
            (id, _) => model.event(id.unwrap_or(EventId::new(1))),
        }
    }

    /// The state at the event that an argument gives, or else at the selected one, or else at the last that runs
    /// shaders: nothing is bound at the frame's very end.
    pub fn state(&self, event_id: Option<EventId>) -> Result<EventState<'_>> {
        let model = self.model()?;
        let last = || Some(model.actions().iter().rfind(|it| it.runs_shaders())?.event.id);
        model.state(self.event(event_id.or(self.selected_event()).or_else(last))?)
    }

    /// The event that `set_event` chose.
    pub fn selected_event(&self) -> Option<EventId> {
        Some(self.selected_event.load(Ordering::Relaxed).into()).filter(|id| *id != EventId::FRAME_START)
    }

    /// Chooses the event that queries take when they are given none.
    pub fn select_event(&self, event_id: Option<EventId>) {
        self.selected_event
            .store(event_id.unwrap_or(EventId::FRAME_START).raw(), Ordering::Relaxed);
    }
}
