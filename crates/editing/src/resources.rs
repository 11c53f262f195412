//! The objects that probes and experiments need on one device, kept from run to run.

use vkreel_codec::ids::DeviceId;
use vkreel_device::{HostBuffer, OwnedBuffer};
use vkreel_frame::Result;
use vkreel_replay::Replayer;
use vulkanalia::prelude::v1_0::*;

use crate::counters::QueryPools;
use crate::device::{Device, driver_error};
use crate::measurements::DeviceResults;
use crate::pipelines::Variants;
use crate::readings::{READING_BYTES, SampleSheet, Store};
use crate::texture_sets::TextureSets;
use crate::{QueryKind, Reading, Recorder, Rewrites, RunPlan};

/// Most runs need less, so that the scratch memory seldom moves.
const LEAST_SCRATCH_BYTES: u64 = 4 << 20;

pub(crate) struct DeviceResources {
    pub variants: Variants,
    pub pools: QueryPools,
    pub sets: TextureSets,
    /// What shaders write to, with its device address. It stays where it is, so that their pipelines can be used again.
    pub scratch: Option<(OwnedBuffer, u64)>,
    /// What texels and words are copied to during a run.
    pub readings: Option<HostBuffer>,
    /// The same for texels that have several samples.
    pub sheets: Vec<SampleSheet>,
    /// What an untouched run has copied out of the program's queries.
    pub saved_results: Option<OwnedBuffer>,
    /// Shaders without their stores, and without their clipping.
    pub storeless: Rewrites,
    pub unclipped: Rewrites,
    pub device: Device,
}

impl DeviceResources {
    pub fn new(device: Device) -> Self {
        Self {
            variants: Variants::new(&device),
            pools: QueryPools::new(&device),
            sets: TextureSets::new(&device.gpu),
            scratch: None,
            readings: None,
            sheets: Vec::new(),
            saved_results: None,
            storeless: Rewrites::default(),
            unclipped: Rewrites::default(),
            device,
        }
    }

    /// Makes room for what the plan asks, and records the commands that empty it. No pass is open, and no earlier run is
    /// still on the GPU.
    pub fn prepare(&mut self, plan: &RunPlan, max_views: u32, out: &mut Recorder) -> Result<()> {
        let device = &self.device;
        self.variants.forget_if_many();
        self.sets.clear();
        self.sheets.clear();
        self.pools.prepare(device, plan.queries, max_views, out.handle())?;
        if plan.tags > 0 {
            self.variants.tags.prepare(plan.tags)?;
        }
        let reading_bytes = plan.readings as u64 * READING_BYTES;
        if reading_bytes > self.readings.as_ref().map_or(0, HostBuffer::size) {
            let buffer = HostBuffer::new(&device.gpu, reading_bytes, vk::BufferUsageFlags::empty());
            self.readings = Some(buffer.map_err(driver_error)?);
        }
        if plan.scratch_bytes > self.scratch.as_ref().map_or(0, |(buffer, _)| buffer.size()) {
            if vk::version_minor(device.properties.api_version) < 2 {
                return Err(device.lacks("Vulkan 1.2, whose device addresses let a shader log its values"));
            }
            let id = out.device_id();
            self.scratch = Some(
                out.replayer()
                    .scratch_buffer(id, plan.scratch_bytes.max(LEAST_SCRATCH_BYTES))?,
            );
        }
        if let Some(buffer) = self.scratch_for(plan) {
            // SAFETY: The buffer has this many bytes, which are a whole number of words.
            unsafe {
                out.gpu()
                    .cmd_fill_buffer(out.handle(), buffer.handle(), 0, plan.scratch_bytes, 0)
            };
        }
        Ok(())
    }

    /// `None` if the plan asks for no scratch memory.
    pub fn scratch_for(&self, plan: &RunPlan) -> Option<&OwnedBuffer> {
        Some(&self.scratch.as_ref().filter(|_| plan.scratch_bytes > 0)?.0)
    }

    /// Where a reading of this run is kept.
    pub fn store_of(&self, reading: &Reading) -> Store<'_> {
        match reading.sheet {
            Some(sheet) => Store::Sheet(&self.sheets[sheet]),
            None => Store::Buffer(self.readings.as_ref().map(HostBuffer::handle).unwrap_or_default()),
        }
    }

    /// What a finished run has left on this device, whose id is `id`.
    pub fn results(&self, replayer: &mut Replayer, id: DeviceId, plan: &RunPlan) -> Result<DeviceResults> {
        let [times, samples, statistics] = QueryKind::ALL.map(|kind| self.pools.read(kind));
        let readings = self.readings.as_ref().filter(|_| plan.readings > 0);
        // SAFETY: Each sheet describes itself, and the run has finished.
        let sheets = self
            .sheets
            .iter()
            .map(|sheet| unsafe { replayer.read_own(id, sheet.source()) });
        let sheets = sheets.collect::<Result<_, _>>()?;
        let read_scratch = |buffer| replayer.read_scratch(id, buffer, plan.scratch_bytes);
        Ok(DeviceResults {
            queries: [times?, samples?, statistics?],
            tick_milliseconds: f64::from(self.device.properties.limits.timestamp_period) / 1e6,
            tick_mask: u64::MAX >> (64 - self.pools.timestamp_bits.clamp(1, 64)),
            readings: readings.map_or_else(Vec::new, |it| {
                it.bytes()[..plan.readings * READING_BYTES as usize].to_vec()
            }),
            sheets,
            scratch: self.scratch_for(plan).map_or(Ok(Vec::new()), read_scratch)?,
        })
    }
}
