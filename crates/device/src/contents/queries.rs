//! The state and the values of queries.

use vulkanalia::prelude::v1_0::*;

use super::Transfers;
use crate::{DeviceError, Gpu, full_barrier};

/// The 64-bit values of each query, and then its availability. It does not wait.
///
/// # Safety
/// The pool is this device's and has these queries, which have been reset and have this many values each.
pub unsafe fn query_results(
    gpu: &Gpu,
    pool: vk::QueryPool,
    queries: std::ops::Range<u32>,
    values_per_query: u32,
) -> Result<Vec<u8>, DeviceError> {
    let stride = (values_per_query as usize + 1) * size_of::<u64>();
    let mut words = vec![0u64; queries.len() * (values_per_query as usize + 1)];
    let results = bytemuck::cast_slice_mut(&mut words);
    let count = queries.len() as u32;
    let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WITH_AVAILABILITY;
    if count > 0 {
        // SAFETY: There is room for each query's values and its availability, and the caller vouches for the rest.
        unsafe { gpu.get_query_pool_results(pool, queries.start, count, results, stride as u64, flags)? };
    }
    Ok(results.to_vec())
}

impl Transfers {
    /// Resets queries and, if `is_available`, lets them measure nothing, so that a wait for them ends. Queries of
    /// a kind that needs more than a beginning and an end stay reset.
    ///
    /// # Safety
    /// See the [module](super). The pool has these queries.
    pub unsafe fn set_queries(
        &mut self,
        pool: vk::QueryPool,
        query_type: vk::QueryType,
        first: u32,
        count: u32,
        is_available: bool,
    ) -> Result<(), DeviceError> {
        use vk::QueryType as Type;
        // SAFETY: The caller vouches for the pool, and each query is reset before it is used.
        self.step(move |gpu, buffer| unsafe {
            gpu.cmd_reset_query_pool(buffer, pool, first, count);
            full_barrier(gpu, buffer, &[]);
            for query in (first..first.saturating_add(count)).filter(|_| is_available) {
                match query_type {
                    Type::TIMESTAMP => {
                        gpu.cmd_write_timestamp(buffer, vk::PipelineStageFlags::TOP_OF_PIPE, pool, query)
                    }
                    Type::OCCLUSION
                    | Type::PIPELINE_STATISTICS
                    | Type::TRANSFORM_FEEDBACK_STREAM_EXT
                    | Type::PRIMITIVES_GENERATED_EXT
                    | Type::MESH_PRIMITIVES_GENERATED_EXT => {
                        gpu.cmd_begin_query(buffer, pool, query, vk::QueryControlFlags::empty());
                        gpu.cmd_end_query(buffer, pool, query);
                    }
                    _ => {}
                }
            }
        });
        Ok(())
    }
}

/// The values of each query among [`query_results`], or `None` for one that is not available.
pub fn available_values(results: &[u8], values_per_query: u32) -> impl Iterator<Item = Option<&[u8]>> {
    let results = results.chunks_exact((values_per_query as usize + 1) * size_of::<u64>());
    results.map(|result| {
        result
            .split_last_chunk()
            .filter(|(_, available)| **available != [0; 8])
            .map(|parts| parts.0)
    })
}
