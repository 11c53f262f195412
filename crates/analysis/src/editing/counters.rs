//! Timestamps, occlusion queries and pipeline statistics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_device::Gpu;
use vulkanalia::prelude::v1_0::*;

use super::instruments::Device;
use super::{Plan, driver_error};
use crate::{QueryError, Result};

/// What the GPU can count. All but the last two are in the order of Vulkan's pipeline statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Counter {
    InputVertices,
    InputPrimitives,
    VertexInvocations,
    GeometryInvocations,
    GeometryPrimitives,
    ClipperInvocations,
    ClipperPrimitives,
    FragmentInvocations,
    TessellationPatches,
    TessellationEvaluationInvocations,
    ComputeInvocations,
    SamplesPassed,
}

impl Counter {
    pub const ALL: [Self; 12] = [
        Self::InputVertices,
        Self::InputPrimitives,
        Self::VertexInvocations,
        Self::GeometryInvocations,
        Self::GeometryPrimitives,
        Self::ClipperInvocations,
        Self::ClipperPrimitives,
        Self::FragmentInvocations,
        Self::TessellationPatches,
        Self::TessellationEvaluationInvocations,
        Self::ComputeInvocations,
        Self::SamplesPassed,
    ];
}

/// A kind of query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Time,
    Samples,
    Statistics,
}

impl Tally {
    pub(super) const ALL: [Self; 3] = [Self::Time, Self::Samples, Self::Statistics];

    pub(super) fn query_type(self) -> vk::QueryType {
        [
            vk::QueryType::TIMESTAMP,
            vk::QueryType::OCCLUSION,
            vk::QueryType::PIPELINE_STATISTICS,
        ][self as usize]
    }

    /// The numbers in one result.
    pub(super) fn width(self) -> usize {
        if self == Self::Statistics {
            Counter::ComputeInvocations as usize
        } else {
            1
        }
    }
}

/// One measurement of a run. In a multiview pass it takes a query for each view.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(super) device: u64,
    pub(super) tally: Tally,
    pub(super) first: u32,
    pub(super) count: u32,
}

#[derive(Clone, Copy, Default)]
struct Pool {
    handle: vk::QueryPool,
    capacity: u32,
    /// The queries that this run has reset, and of those the ones that it has used.
    ready: u32,
    used: u32,
}

/// A pool for each [`Tally`].
pub(super) struct Pools {
    gpu: Gpu,
    pools: [Pool; 3],
}

impl Pools {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pools: Default::default(),
        }
    }

    pub fn prepare(&mut self, device: &Device, plan: &Plan, max_views: u32, commands: vk::CommandBuffer) -> Result<()> {
        for (pool, tally) in self.pools.iter_mut().zip(Tally::ALL) {
            (pool.ready, pool.used) = ((plan.slots[tally as usize] as u32).saturating_mul(max_views), 0);
            if pool.ready == 0 {
                continue;
            }
            match tally {
                Tally::Time => device.require(device.timestamp_bits, "timestamps on this queue")?,
                Tally::Samples => {}
                Tally::Statistics => {
                    device.require(device.features.pipeline_statistics_query, "pipeline statistics")?
                }
            }
            let statistics = if tally == Tally::Statistics {
                (1 << tally.width()) - 1
            } else {
                0
            };
            let info = vk::QueryPoolCreateInfo::builder()
                .query_type(tally.query_type())
                .query_count(pool.ready)
                .pipeline_statistics(vk::QueryPipelineStatisticFlags::from_bits_truncate(statistics));
            // SAFETY: No work uses the old pool, and the command buffer is recording outside a pass.
            unsafe {
                if pool.ready > pool.capacity {
                    let larger = self.gpu.create_query_pool(&info, None).map_err(driver_error)?;
                    self.gpu
                        .destroy_query_pool(std::mem::replace(&mut pool.handle, larger), None);
                    pool.capacity = pool.ready;
                }
                self.gpu.cmd_reset_query_pool(commands, pool.handle, 0, pool.ready);
            }
        }
        Ok(())
    }

    pub fn handle(&self, tally: Tally) -> vk::QueryPool {
        self.pools[tally as usize].handle
    }

    /// The first of `count` fresh queries.
    pub fn take(&mut self, tally: Tally, count: u32) -> Result<u32> {
        let pool = &mut self.pools[tally as usize];
        if pool.used + count > pool.ready {
            return Err(QueryError::Replay(format!(
                "a run needs more queries of the kind {tally:?} than it planned"
            )));
        }
        pool.used += count;
        Ok(pool.used - count)
    }

    /// The results of the queries that a finished run has used.
    pub fn read(&self, tally: Tally) -> Result<Vec<u64>> {
        let pool = self.pools[tally as usize];
        let mut results = vec![0u64; pool.used as usize * tally.width()];
        if !results.is_empty() {
            let bytes = bytemuck::cast_slice_mut(&mut results);
            let stride = 8 * tally.width() as u64;
            let flags = vk::QueryResultFlags::_64;
            // SAFETY: The pool has these queries, and the results fit.
            unsafe {
                self.gpu
                    .get_query_pool_results(pool.handle, 0, pool.used, bytes, stride, flags)
            }
            .map_err(driver_error)?;
        }
        Ok(results)
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        // SAFETY: The pools are ours, and every run has finished.
        self.pools
            .iter()
            .for_each(|pool| unsafe { self.gpu.destroy_query_pool(pool.handle, None) });
    }
}
