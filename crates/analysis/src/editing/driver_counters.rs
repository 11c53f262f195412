//! The counters that a driver offers through `VK_KHR_performance_query`.
//!
//! A GPU reads only some counters together. Vulkan's way round that is to submit the same commands once for each
//! "pass", which would repeat their effects. So the counters are split into groups of one pass, and each has a run.

use std::ptr::null_mut;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_replay::Session;
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;

use super::instruments::Device;
use super::{Editor, Plan, driver_error};
use crate::model::{Action, FrameModel};
use crate::{Inspector, QueryError, Result};

const LOCK_WAIT_NANOSECONDS: u64 = 5_000_000_000;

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
struct Offer {
    physical_device: vk::PhysicalDevice,
    family: u32,
    counters: Vec<(DriverCounter, vk::PerformanceCounterStorageKHR)>,
}

impl Offer {
    fn of(session: &mut Session, id: u64) -> Result<Self> {
        let replayer = session.replayer();
        let family = replayer.queue(id)?.family;
        let physical_device = replayer.physical_device(id)?.1;
        let mut offer = Self {
            physical_device,
            family,
            counters: Vec::new(),
        };
        if !replayer.has_driver_counters(id)? {
            return Ok(offer);
        }
        let vulkan = replayer.physical_device(id)?.0;
        let mut count = 0;
        let enumerate = |counter_count: *mut u32, counters, counter_descriptions| {
            // SAFETY: The arrays are null, or hold as many elements as the count says.
            let result = unsafe {
                vulkan
                    .dispatch
                    .call(args::EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR {
                        physical_device,
                        queue_family_index: family,
                        counter_count,
                        counters,
                        counter_descriptions,
                    })
            };
            result.map_or(Ok(()), succeeded)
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
                is_measurable: is_per_command && offer.is_one_pass(session, id, &[index])?,
            };
            offer.counters.push((described, counter.storage));
        }
        Ok(offer)
    }

    fn selection(&self, indices: &[u32]) -> vk::QueryPoolPerformanceCreateInfoKHR {
        vk::QueryPoolPerformanceCreateInfoKHR::builder()
            .queue_family_index(self.family)
            .counter_indices(indices)
            .build()
    }

    fn is_one_pass(&self, session: &mut Session, id: u64, indices: &[u32]) -> Result<bool> {
        let mut passes = 0;
        let question = args::GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR {
            physical_device: self.physical_device,
            performance_query_create_info: &self.selection(indices),
            num_passes: &mut passes,
        };
        // SAFETY: The indices are of this family's counters.
        unsafe { session.replayer().physical_device(id)?.0.dispatch.call(question) };
        Ok(passes == 1)
    }

    fn index_of(&self, name: &str, device: &Device) -> Result<u32> {
        let refuse = |cause| Err(QueryError::bad_argument("driver_counters", name, cause));
        match self.counters.iter().position(|(counter, _)| counter.name == name) {
            _ if self.counters.is_empty() => Err(device.lacks("the counters of VK_KHR_performance_query")),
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

fn succeeded(result: vk::Result) -> Result<()> {
    if result.as_raw() < 0 {
        Err(driver_error(result.into()))
    } else {
        Ok(())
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
    /// For each of the actions, which are this device's, the values of counters that take one pass.
    fn count_group(
        &mut self,
        (session, model): (&mut Session, &FrameModel),
        (id, offer, group): (u64, &Offer, &[u32]),
        actions: &[&Action],
    ) -> Result<Vec<Vec<f64>>> {
        let Some(last) = actions.last() else {
            return Ok(Vec::new());
        };
        // In a multiview pass a query takes a slot for each view.
        let views = |action: &&Action| {
            model
                .subpass_at(&action.event)
                .map_or(1, |it| it.view_mask.count_ones().max(1))
        };
        let count = actions.iter().map(views).sum();
        let pool = self
            .instruments_of(id)?
            .device
            .begin_profiling(&offer.selection(group), count)?;
        let mut waiting = actions.iter().peekable();
        let mut query = 0;
        let ran = self.run(session, model, &Plan::until(last.event.id), &mut |step| {
            let Some(action) = waiting.next_if(|next| next.event.position == step.event.position) else {
                return step.keep();
            };
            let gpu = step.out.gpu().clone();
            let commands = step.out.handle();
            // SAFETY: The query has been reset and is used once, and the lock was taken before the buffer began.
            unsafe {
                gpu.cmd_begin_query(commands, pool, query, vk::QueryControlFlags::empty());
                step.keep()?;
                gpu.cmd_end_query(commands, pool, query);
            }
            query += views(action);
            Ok(())
        });
        let device = &self.instruments_of(id)?.device;
        let mut results = vec![0u64; count as usize * group.len()];
        let read = ran.and_then(|_| {
            let bytes = bytemuck::cast_slice_mut(&mut results);
            let stride = 8 * group.len() as u64;
            // SAFETY: Each result is a union of eight bytes.
            unsafe {
                device
                    .gpu
                    .get_query_pool_results(pool, 0, count, bytes, stride, vk::QueryResultFlags::empty())
            }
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

impl Inspector {
    /// The device of each action, and so the devices that the editor then has instruments for.
    fn devices_of(&self, actions: &[&Action]) -> Result<Vec<u64>> {
        let mut devices = Vec::new();
        self.run(
            "replaying the frame",
            &Plan::until(actions.last().map_or(0, |last| last.event.id)),
            |step| {
                if actions
                    .get(devices.len())
                    .is_some_and(|next| next.event.position == step.event.position)
                {
                    devices.push(step.device_id());
                }
                step.keep()
            },
        )?;
        Ok(devices)
    }

    /// The counters of the GPU that runs an action.
    pub(crate) fn driver_counters(&self, action: &Action) -> Result<Vec<DriverCounter>> {
        let Some(&id) = self.devices_of(&[action])?.first() else {
            return Ok(Vec::new());
        };
        let offer = self.with_session(|session| Offer::of(session, id))?;
        Ok(offer.counters.into_iter().map(|(counter, _)| counter).collect())
    }

    /// For each action, which does work, the value of each named counter.
    pub(crate) fn count_with_driver(&self, actions: &[&Action], names: &[String]) -> Result<Vec<Vec<f64>>> {
        let mut values = vec![vec![0.0; names.len()]; actions.len()];
        let mut by_device = FxHashMap::<u64, Vec<usize>>::default();
        for (number, device) in self.devices_of(actions)?.into_iter().enumerate() {
            by_device.entry(device).or_default().push(number);
        }
        let model = self.model()?;
        self.with_editor(|editor, session| {
            for (id, numbers) in by_device {
                let offer = Offer::of(session, id)?;
                let device = &editor.instruments_of(id)?.device;
                let wanted = names
                    .iter()
                    .map(|name| offer.index_of(name, device))
                    .collect::<Result<Vec<_>>>()?;
                let mut groups: Vec<Vec<u32>> = Vec::new();
                for index in std::collections::BTreeSet::from_iter(wanted.iter().copied()) {
                    match groups.last_mut() {
                        Some(last) if offer.is_one_pass(session, id, &[last, &[index][..]].concat())? => {
                            last.push(index)
                        }
                        _ => groups.push(vec![index]),
                    }
                }
                let own: Vec<_> = numbers.iter().map(|number| actions[*number]).collect();
                for group in &groups {
                    self.announce("reading the driver's counters".to_owned(), None);
                    let rows = editor.count_group((session, model), (id, &offer, group), &own)?;
                    for (number, row) in numbers.iter().zip(rows) {
                        for (value, index) in values[*number].iter_mut().zip(&wanted) {
                            *value = group.binary_search(index).map_or(*value, |column| row[column]);
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(values)
    }
}
