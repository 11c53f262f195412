//! Timestamps, occlusion queries and pipeline statistics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::DeviceId;
use vkreel_device::Gpu;
use vkreel_frame::{QueryError, Result};
use vulkanalia::prelude::v1_0::*;

use crate::device::{Device, driver_error};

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
    /// In the order of their declaration.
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
pub enum QueryKind {
    Time,
    Samples,
    Statistics,
}

impl QueryKind {
    pub(crate) const ALL: [Self; 3] = [Self::Time, Self::Samples, Self::Statistics];

    pub(crate) fn query_type(self) -> vk::QueryType {
        [
            vk::QueryType::TIMESTAMP,
            vk::QueryType::OCCLUSION,
            vk::QueryType::PIPELINE_STATISTICS,
        ][self as usize]
    }

    /// The numbers in one result.
    pub(crate) fn width(self) -> usize {
        if self == Self::Statistics {
            Counter::ComputeInvocations as usize
        } else {
            1
        }
    }
}

/// One measurement of a run. In a multiview pass it takes a query for each view.
#[derive(Clone, Copy, Debug)]
pub struct QuerySlot {
    pub(crate) device: DeviceId,
    pub(crate) kind: QueryKind,
    pub(crate) first: u32,
    pub(crate) count: u32,
}

#[derive(Clone, Copy, Default)]
struct Pool {
    handle: vk::QueryPool,
    capacity: u32,
    /// The queries that this run has reset, and of those the ones that it has used.
    ready: u32,
    used: u32,
}

/// A pool for each [`QueryKind`].
pub(crate) struct QueryPools {
    gpu: Gpu,
    pools: [Pool; 3],
    /// How many bits of a timestamp are valid; 0 if the queue has none.
    pub timestamp_bits: u32,
}

impl QueryPools {
    pub fn new(device: &Device) -> Self {
        let instance = &device.vulkan.instance;
        // SAFETY: The physical device is this instance's.
        let families = unsafe { instance.get_physical_device_queue_family_properties(device.physical) };
        Self {
            gpu: device.gpu.clone(),
            pools: Default::default(),
            timestamp_bits: families[device.queue.family as usize].timestamp_valid_bits,
        }
    }

    pub fn prepare(
        &mut self,
        device: &Device,
        counts: [usize; 3],
        views: u32,
        commands: vk::CommandBuffer,
    ) -> Result<()> {
        for (pool, kind) in self.pools.iter_mut().zip(QueryKind::ALL) {
            (pool.ready, pool.used) = ((counts[kind as usize] as u32).saturating_mul(views), 0);
            if pool.ready == 0 {
                continue;
            }
            let mut statistics = 0;
            match kind {
                QueryKind::Time => device.require(self.timestamp_bits, "timestamps on this queue")?,
                QueryKind::Samples => {}
                QueryKind::Statistics => {
                    device.require(device.features.pipeline_statistics_query, "pipeline statistics")?;
                    statistics = (1 << kind.width()) - 1;
                }
            }
            let info = vk::QueryPoolCreateInfo::builder()
                .query_type(kind.query_type())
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

    pub fn handle(&self, kind: QueryKind) -> vk::QueryPool {
        self.pools[kind as usize].handle
    }

    /// The first of `count` fresh queries.
    pub fn take(&mut self, kind: QueryKind, count: u32) -> Result<u32> {
        let pool = &mut self.pools[kind as usize];
        if pool.used + count > pool.ready {
            return Err(QueryError::Replay(format!(
                "a run needs more queries of the kind {kind:?} than it planned"
            )));
        }
        pool.used += count;
        Ok(pool.used - count)
    }

    /// The results of the queries that a finished run has used.
    pub fn read(&self, kind: QueryKind) -> Result<Vec<u64>> {
        let pool = self.pools[kind as usize];
        let mut results = vec![0u64; pool.used as usize * kind.width()];
        if !results.is_empty() {
            let bytes = bytemuck::cast_slice_mut(&mut results);
            let stride = 8 * kind.width() as u64;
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

impl Drop for QueryPools {
    fn drop(&mut self) {
        // SAFETY: The pools are ours, and every run has finished.
        self.pools
            .iter()
            .for_each(|pool| unsafe { self.gpu.destroy_query_pool(pool.handle, None) });
    }
}
