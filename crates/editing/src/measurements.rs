//! What a run has measured.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::DeviceId;
use vkreel_frame::Result;
use vkreel_pixels::slice_size;
use vkreel_replay::ImageData;

use crate::readings::READING_BYTES;
use crate::session::UncertainWrite;
use crate::{Counter, QuerySlot, Reading};

/// What a finished run has left on each device.
#[derive(Default)]
pub struct Measurements {
    pub(crate) devices: FxHashMap<DeviceId, DeviceResults>,
    /// The GPU's name.
    pub device_name: String,
    /// Why the results may not be those of the untouched frame, as sentences.
    pub notes: Vec<String>,
    pub(crate) uncertain_writes: BTreeSet<UncertainWrite>,
}

#[derive(Default)]
pub(crate) struct DeviceResults {
    pub queries: [Vec<u64>; 3],
    pub tick_milliseconds: f64,
    pub tick_mask: u64,
    pub readings: Vec<u8>,
    pub sheets: Vec<Vec<u8>>,
    pub scratch: Vec<u8>,
}

impl Measurements {
    fn values(&self, slot: QuerySlot, column: usize) -> impl Iterator<Item = u64> {
        let all = &self.devices[&slot.device].queries[slot.kind as usize];
        let width = slot.kind.width();
        all[slot.first as usize * width..]
            .iter()
            .skip(column)
            .step_by(width)
            .take(slot.count as usize)
            .copied()
    }

    /// The samples that passed, in all views.
    pub fn samples(&self, slot: QuerySlot) -> u64 {
        self.values(slot, 0).sum()
    }

    /// `counter` is one of the pipeline statistics, and `slot` counts those.
    pub fn statistic(&self, slot: QuerySlot, counter: Counter) -> u64 {
        self.values(slot, counter as usize).sum()
    }

    /// The time between two timestamps of one device.
    pub fn milliseconds(&self, start: QuerySlot, end: QuerySlot) -> f64 {
        let device = &self.devices[&end.device];
        let [start, stop] = [start, end].map(|slot| self.values(slot, 0).next().unwrap_or(0));
        // Timestamps wrap, and a GPU may write two that have nothing between them out of order.
        let ticks = Some(stop.wrapping_sub(start) & device.tick_mask).filter(|ticks| *ticks <= device.tick_mask / 2);
        ticks.unwrap_or(0) as f64 * device.tick_milliseconds
    }

    /// The memory that a device's shaders wrote to.
    pub fn scratch(&self, device: DeviceId) -> &[u8] {
        self.devices.get(&device).map_or(&[], |results| &results.scratch)
    }

    fn bytes(&self, reading: Reading, size: usize) -> &[u8] {
        let device = &self.devices[&reading.device];
        match reading.sheet {
            Some(sheet) => &device.sheets[sheet][reading.index as usize * size..][..size],
            None => &device.readings[reading.index as usize * READING_BYTES as usize..][..size],
        }
    }

    /// A texel that [`RunStep::read`](crate::RunStep::read) has copied, as an image of its own.
    pub fn texel(&self, reading: Reading) -> Result<ImageData> {
        let Reading { format, aspect, .. } = reading;
        Ok(ImageData {
            format,
            aspect,
            width: 1,
            height: 1,
            bytes: self.bytes(reading, slice_size(format, aspect, 1, 1)? as usize).to_vec(),
        })
    }

    /// The scratch memory of the device that a reading was made on.
    pub fn scratch_of(&self, reading: Reading) -> &[u8] {
        self.scratch(reading.device)
    }

    /// One of the words of the scratch memory that a reading has.
    pub fn word(&self, reading: Reading, index: usize) -> u32 {
        let words = self.bytes(reading, READING_BYTES as usize).as_chunks().0;
        words.get(index).copied().map_or(0, u32::from_le_bytes)
    }
}
