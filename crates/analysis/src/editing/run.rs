//! One edited run of a frame, and what it measured.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use vkreel_device::contents::Source;
use vkreel_replay::{Doubt, Edit, Recorder, ReplayError, Session};
use vkreel_state::events::RecordedEvent;

use super::step::Overrides;
use super::{Counter, Editor, Instruments, Slot, Step, Tally, device_error};
use crate::model::{Event, FrameModel};
use crate::{QueryError, Result};

/// How far a run goes, and the room that it needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// The id of the last event that runs.
    pub stop: u32,
    /// The most measurements of each [`Tally`].
    pub slots: [usize; 3],
    /// The most texels and words that are read in passing.
    pub readings: usize,
    /// The zeroed memory that shaders can write to, a multiple of 16.
    pub scratch_bytes: u64,
    /// The last event gets another pipeline, so transform feedback around it must not begin.
    pub changes_last_event: bool,
}

impl Plan {
    pub fn until(stop: u32) -> Self {
        Self {
            stop,
            ..Self::default()
        }
    }

    pub fn with(mut self, tally: Tally, count: usize) -> Self {
        self.slots[tally as usize] = count;
        self
    }
}

/// What a finished run has left on each device.
#[derive(Default)]
pub struct Measured {
    pub(super) devices: FxHashMap<u64, Results>,
    /// The GPU's name.
    pub device_name: String,
    /// Why the results may not be those of the untouched frame, as sentences.
    pub notes: Vec<String>,
    pub(super) doubts: BTreeSet<Doubt>,
}

#[derive(Default)]
pub(super) struct Results {
    queries: [Vec<u64>; 3],
    tick_milliseconds: f64,
    tick_mask: u64,
    pub readings: Vec<u8>,
    scratch: Vec<u8>,
}

impl Measured {
    fn values(&self, slot: Slot, column: usize) -> impl Iterator<Item = u64> {
        let all = &self.devices[&slot.device].queries[slot.tally as usize];
        let width = slot.tally.width();
        all[slot.first as usize * width..]
            .iter()
            .skip(column)
            .step_by(width)
            .take(slot.count as usize)
            .copied()
    }

    pub fn samples(&self, slot: Slot) -> u64 {
        self.values(slot, 0).sum()
    }

    pub fn statistic(&self, slot: Slot, counter: Counter) -> u64 {
        self.values(slot, counter as usize).sum()
    }

    pub fn milliseconds(&self, start: Slot, end: Slot) -> f64 {
        let ([start, stop], device) = (
            [start, end].map(|slot| self.values(slot, 0).next().unwrap_or(0)),
            &self.devices[&end.device],
        );
        // Timestamps wrap, and a GPU may write two that have nothing between them out of order.
        let ticks = Some(stop.wrapping_sub(start) & device.tick_mask).filter(|ticks| *ticks <= device.tick_mask / 2);
        ticks.unwrap_or(0) as f64 * device.tick_milliseconds
    }

    /// The memory that a device's shaders wrote to.
    pub fn scratch(&self, device: u64) -> &[u8] {
        self.devices.get(&device).map_or(&[], |results| &results.scratch)
    }
}

/// What the steps of a run share.
pub(super) struct Run<'a> {
    pub editor: &'a mut Editor,
    pub model: &'a FrameModel,
    pub plan: Plan,
    pub overrides: Overrides,
    pub reading_count: usize,
    pub notes: Vec<String>,
    /// The devices that have been prepared.
    devices: Vec<u64>,
    /// The position after that of the last event.
    next: usize,
}

struct Adapter<'a> {
    run: Run<'a>,
    edit: &'a mut dyn FnMut(&mut Step) -> Result<()>,
    error: Option<QueryError>,
}

impl Editor {
    pub(super) fn run(
        &mut self,
        session: &mut Session,
        model: &FrameModel,
        plan: &Plan,
        edit: &mut dyn FnMut(&mut Step) -> Result<()>,
    ) -> Result<Measured> {
        self.position = None;
        let ((overrides, notes, devices), has_experiments) = (Default::default(), !self.experiments.is_empty());
        let run = Run {
            editor: self,
            model,
            plan: *plan,
            overrides,
            reading_count: 0,
            notes,
            devices,
            next: 0,
        };
        let mut adapter = Adapter { run, edit, error: None };
        let outcome = if has_experiments {
            session.run_experiment(plan.stop, &mut adapter)
        } else {
            session.run_edited(plan.stop, &mut adapter).map(|()| BTreeSet::new())
        };
        let doubts = adapter.error.map_or_else(|| Ok(outcome?), Err)?;
        let Run { devices, notes, .. } = adapter.run;
        let read = |id: &u64| Ok((*id, self.instruments[id].results(session, *id, plan)?));
        let device_name = devices
            .first()
            .map(|id| self.instruments[id].device.properties.device_name.to_string())
            .unwrap_or_default();
        Ok(Measured {
            devices: devices.iter().map(read).collect::<Result<_>>()?,
            device_name,
            notes,
            doubts,
        })
    }
}

impl Instruments {
    fn results(&self, session: &mut Session, id: u64, plan: &Plan) -> Result<Results> {
        let mut results = Results {
            tick_milliseconds: f64::from(self.device.properties.limits.timestamp_period) / 1e6,
            tick_mask: u64::MAX >> (64 - self.device.timestamp_bits.clamp(1, 64)),
            readings: self
                .readings
                .as_ref()
                .filter(|_| plan.readings > 0)
                .map_or_else(Vec::new, |it| it.bytes().to_vec()),
            ..Results::default()
        };
        for tally in Tally::ALL {
            results.queries[tally as usize] = self.pools.read(tally)?;
        }
        if let Some((buffer, _)) = self.scratch.as_ref().filter(|_| plan.scratch_bytes > 0) {
            let source = Source::Buffer {
                handle: buffer.handle(),
                offset: 0,
                size: plan.scratch_bytes,
            };
            let transfers = session.replayer().transfers(id)?;
            // SAFETY: The buffer is this device's and has these bytes, and the device is idle.
            unsafe { transfers.read(&[source], |_, bytes| results.scratch = bytes.to_vec()) }.map_err(device_error)?;
        }
        Ok(results)
    }
}

impl Run<'_> {
    /// The model's event for a command. Ids alone do not tell, since those of an imported capture may repeat.
    fn find(&mut self, recorded: &RecordedEvent) -> Result<Event> {
        let is_it = |event: &Event| {
            (event.id, event.index, u32::from(event.depth)) == (recorded.id, recorded.index, recorded.depth + 1)
        };
        let event = self.model.events()[self.next..].iter().find(|event| is_it(event));
        let event =
            event.ok_or_else(|| QueryError::Replay(format!("the replay ran event {} out of turn", recorded.id)))?;
        self.next = event.position as usize + 1;
        Ok(*event)
    }

    fn prepare_device(&mut self, out: &mut Recorder) -> Result<()> {
        let id = out.device_id();
        if self.devices.contains(&id) {
            return Ok(());
        }
        let instruments = match self.editor.instruments.entry(id) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(place) => place.insert(Instruments::new(out)?),
        };
        let max_views = self
            .model
            .subpasses()
            .iter()
            .map(|subpass| subpass.view_mask.count_ones())
            .fold(1, u32::max);
        out.outside_pass(|out| Ok(instruments.prepare(&self.plan, max_views, out.handle())))??;
        self.devices.push(id);
        Ok(())
    }
}

impl Adapter<'_> {
    fn step(&mut self, recorded: &RecordedEvent, out: &mut Recorder) -> Result<()> {
        self.run.prepare_device(out)?;
        let event = self.run.find(recorded)?;
        (self.edit)(&mut Step::new(event, recorded, out, &mut self.run))
    }
}

impl Edit for Adapter<'_> {
    fn command(&mut self, recorded: &RecordedEvent, out: &mut Recorder) -> vkreel_replay::Result<()> {
        self.step(recorded, out)
            .map_err(|error| ReplayError::BadRequest(self.error.insert(error).to_string()))
    }

    fn end_of_batch(&mut self, _: &mut Recorder) -> vkreel_replay::Result<()> {
        self.run.overrides = Overrides::default();
        Ok(())
    }
}
