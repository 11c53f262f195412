//! The counters that a driver offers through `VK_KHR_performance_query`.
//!
//! A GPU reads only some counters together. Vulkan's way round that is to submit the same commands once for each
//! "pass", which would repeat their effects. So the counters are split into groups of one pass, and each has a run.

use std::collections::BTreeSet;
use std::ptr::null_mut;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::DeviceId;
use vkreel_frame::{Action, FrameModel, QueryError, Result};
use vkreel_replay::succeeded;
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;

use crate::device::{Device, driver_error};
use crate::{Editor, Experiments, RunPlan};

const LOCK_WAIT_NANOSECONDS: u64 = 5_000_000_000;

/// A counter that the driver offers, in the driver's own words.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DriverCounter {
    pub name: String,
    pub category: String,
    pub description: String,
    /// Such as `generic`, `percentage`, `bytes` or `cycles`.
    pub unit: String,
    /// False if the driver counts it only over whole passes or command buffers, or needs the work run twice.
    pub is_measurable: bool,
}

impl DriverCounter {
    /// The values of several events add up. Those of other units are levels, of which the mean is taken.
    pub fn is_amount(&self) -> bool {
        ["generic", "nanoseconds", "bytes", "cycles"].contains(&self.unit.as_str())
    }
}

/// The counters of one queue family, in the driver's order.
struct FamilyCounters {
    device: Device,
    counters: Vec<(DriverCounter, vk::PerformanceCounterStorageKHR)>,
}

impl FamilyCounters {
    fn of(editor: &mut Editor, id: DeviceId) -> Result<Self> {
        let device = Device(editor.session.replayer().session_device(id)?);
        let counters = Vec::new();
        let mut offer = Self { device, counters };
        if !offer.device.has_driver_counters {
            return Ok(offer);
        }
        let mut count = 0;
        let enumerate = |counter_count: *mut u32, counters, counter_descriptions| {
            let question = args::EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR {
                physical_device: offer.device.physical,
                queue_family_index: offer.device.queue.family,
                counter_count,
                counters,
                counter_descriptions,
            };
            // SAFETY: The arrays are null, or hold as many elements as the count says.
            unsafe { offer.device.vulkan.dispatch.call(question) }
                .map(succeeded)
                .transpose()
        };
        enumerate(&mut count, null_mut(), null_mut())?;
        let mut counters = vec![vk::PerformanceCounterKHR::default(); count as usize];
        let mut texts = vec![vk::PerformanceCounterDescriptionKHR::default(); count as usize];
        enumerate(&mut count, counters.as_mut_ptr(), texts.as_mut_ptr())?;
        for ((index, counter), text) in (0..count).zip(counters).zip(texts) {
            let is_per_command = counter.scope == vk::PerformanceCounterScopeKHR::COMMAND;
            let described = DriverCounter {
                name: text.name.to_string(),
                category: text.category.to_string(),
                description: text.description.to_string(),
                unit: format!("{:?}", counter.unit).to_lowercase(),
                is_measurable: is_per_command && offer.is_one_pass(&[index]),
            };
            offer.counters.push((described, counter.storage));
        }
        Ok(offer)
    }

    fn selection(&self, indices: &[u32]) -> vk::QueryPoolPerformanceCreateInfoKHR {
        vk::QueryPoolPerformanceCreateInfoKHR::builder()
            .queue_family_index(self.device.queue.family)
            .counter_indices(indices)
            .build()
    }

    fn is_one_pass(&self, indices: &[u32]) -> bool {
        let mut passes = 0;
        let question = args::GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR {
            physical_device: self.device.physical,
            performance_query_create_info: &self.selection(indices),
            num_passes: &mut passes,
        };
        // SAFETY: The indices are of this family's counters.
        unsafe { self.device.vulkan.dispatch.call(question) };
        passes == 1
    }

    fn index_of(&self, name: &str) -> Result<u32> {
        let refuse = |cause| Err(QueryError::bad_argument("driver_counters", name, cause));
        match self.counters.iter().position(|(counter, _)| counter.name == name) {
            _ if self.counters.is_empty() => Err(self.device.lacks("the counters of VK_KHR_performance_query")),
            Some(index) if self.counters[index].0.is_measurable => Ok(index as u32),
            Some(_) => refuse("the driver cannot count it for one command in one run"),
            None => refuse("it must be a name that list_driver_counters gives"),
        }
    }

    fn value(&self, index: u32, bits: u64) -> f64 {
        use vk::PerformanceCounterStorageKHR as Storage;
        match self.counters[index as usize].1 {
            Storage::INT32 => (bits as i32).into(),
            Storage::UINT32 => (bits as u32).into(),
            Storage::INT64 => bits as i64 as f64,
            Storage::FLOAT32 => f32::from_bits(bits as u32).into(),
            Storage::FLOAT64 => f64::from_bits(bits),
            _ => bits as f64,
        }
    }
}

impl Device {
    /// The queries are reset, and the GPU is locked for profiling until [`Device::end_profiling`].
    fn begin_profiling(&self, selection: &vk::QueryPoolPerformanceCreateInfoKHR, count: u32) -> Result<vk::QueryPool> {
        let device = self.gpu.handle();
        let mut selection = *selection;
        let info = vk::QueryPoolCreateInfo::builder().query_type(vk::QueryType::PERFORMANCE_QUERY_KHR);
        let lock = vk::AcquireProfilingLockInfoKHR {
            timeout: LOCK_WAIT_NANOSECONDS,
            ..Default::default()
        };
        // SAFETY: The device has performance queries and host resets, and is idle.
        unsafe {
            if self.call(args::AcquireProfilingLockKHR { device, info: &lock })? != vk::Result::SUCCESS {
                return Err(QueryError::Unavailable(
                    "another program is reading the GPU's counters".to_owned(),
                ));
            }
            let made = self
                .gpu
                .create_query_pool(&info.query_count(count).push_next(&mut selection), None);
            let query_pool = made
                .map_err(driver_error)
                .inspect_err(|_| self.end_profiling(vk::QueryPool::null()))?;
            self.call(args::ResetQueryPool {
                device,
                query_pool,
                first_query: 0,
                query_count: count,
            })?;
            Ok(query_pool)
        }
    }

    fn end_profiling(&self, pool: vk::QueryPool) {
        // SAFETY: The lock is held, and the run has finished.
        unsafe {
            self.gpu.destroy_query_pool(pool, None);
            let _ = self.call(args::ReleaseProfilingLockKHR {
                device: self.gpu.handle(),
            });
        }
    }
}

impl Editor {
    /// The counters that the driver of a device offers.
    pub fn driver_counters(&mut self, device: DeviceId) -> Result<Vec<DriverCounter>> {
        let offered = FamilyCounters::of(self, device)?.counters;
        Ok(offered.into_iter().map(|(counter, _)| counter).collect())
    }

    /// For each of the actions, which do work on this device, the value of each named counter.
    pub fn count_with_driver(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        device: DeviceId,
        actions: &[&Action],
        names: &[String],
    ) -> Result<Vec<Vec<f64>>> {
        let offer = FamilyCounters::of(self, device)?;
        let wanted = names.iter().map(|name| offer.index_of(name));
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for index in BTreeSet::from_iter(wanted.iter().copied()) {
            match groups.last_mut() {
                Some(last) if offer.is_one_pass(&[last, &[index][..]].concat()) => last.push(index),
                _ => groups.push(vec![index]),
            }
        }
        let mut values = vec![vec![0.0; names.len()]; actions.len()];
        for group in &groups {
            let rows = self.count_group(model, experiments, (&offer, group), actions)?;
            for (values, row) in values.iter_mut().zip(rows) {
                for (value, index) in values.iter_mut().zip(&wanted) {
                    *value = group.binary_search(index).map_or(*value, |column| row[column]);
                }
            }
        }
        Ok(values)
    }

    /// For each of the actions, the values of counters that take one pass.
    fn count_group(
        &mut self,
        model: &FrameModel,
        experiments: &Experiments,
        (offer, group): (&FamilyCounters, &[u32]),
        actions: &[&Action],
    ) -> Result<Vec<Vec<f64>>> {
        // In a multiview pass a query takes a slot for each view.
        let views = |action: &&Action| {
            let subpass = model.subpass_at(&action.event);
            subpass.map_or(1, |it| it.view_mask.count_ones().max(1))
        };
        let count = actions.iter().map(views).sum();
        let device = &offer.device;
        let gpu = &device.gpu;
        let pool = device.begin_profiling(&offer.selection(group), count)?;
        let mut query = 0;
        let plan = RunPlan::at(actions.iter().map(|action| action.event));
        let ran = self.run(model, experiments, &plan, |step, index| {
            let commands = step.out.handle();
            // SAFETY: The query has been reset and is used once, and the lock was taken before the buffer began.
            unsafe {
                gpu.cmd_begin_query(commands, pool, query, vk::QueryControlFlags::empty());
                step.keep()?;
                gpu.cmd_end_query(commands, pool, query);
            }
            query += views(&actions[index]);
            Ok(())
        });
        let mut results = vec![0u64; count as usize * group.len()];
        let read = ran.and_then(|_| {
            let bytes = bytemuck::cast_slice_mut(&mut results);
            let stride = 8 * group.len() as u64;
            // SAFETY: Each result is a union of eight bytes.
            unsafe { gpu.get_query_pool_results(pool, 0, count, bytes, stride, Default::default()) }
                .map_err(driver_error)
        });
        device.end_profiling(pool);
        if read? != vk::SuccessCode::SUCCESS {
            return Err(QueryError::Replay(
                "the driver gave no values for its counters".to_owned(),
            ));
        }
        let mut rows = results.chunks(group.len());
        let values = |action| {
            let rows: Vec<_> = rows.by_ref().take(views(action) as usize).collect();
            let total = |(column, index): (usize, &u32)| rows.iter().map(|row| offer.value(*index, row[column])).sum();
            group.iter().enumerate().map(total).collect()
        };
        Ok(actions.iter().map(values).collect())
    }
}
