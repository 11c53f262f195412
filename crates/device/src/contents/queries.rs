//! The state and the values of queries.

use vulkanalia::prelude::v1_0::*;

use super::{DeviceError, Transfers};
use crate::{Gpu, full_barrier, read_queries};

/// As a keyframe holds them: the 64-bit values of each query, and then its availability.
///
/// # Safety
/// As for [`read_queries`].
pub unsafe fn query_results(
    gpu: &Gpu,
    pool: vk::QueryPool,
    queries: std::ops::Range<u32>,
    values_per_query: u32,
) -> Result<Vec<u8>, DeviceError> {
    // SAFETY: The caller vouches for it.
    let results = unsafe { read_queries(gpu, pool, queries, values_per_query)? };
    let with_availability = |values: Option<Vec<u8>>| {
        let availability = u64::from(values.is_some()).to_le_bytes();
        values.unwrap_or_else(|| vec![0; values_per_query as usize * size_of::<u64>()]).into_iter().chain(availability)
    };
    Ok(results.into_iter().flat_map(with_availability).collect())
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
