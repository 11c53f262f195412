//! Reads the results of queries on the host.

use std::ops::Range;

use vulkanalia::prelude::v1_0::*;

use crate::{DeviceError, Gpu};

/// The 64-bit values of each query as little-endian bytes, or `None` for one that is not available. It does not wait.
///
/// # Safety
/// The pool is this device's and has these queries, which have been reset and have this many values each.
pub unsafe fn read_queries(
    gpu: &Gpu,
    pool: vk::QueryPool,
    queries: Range<u32>,
    values: u32,
) -> Result<Vec<Option<Vec<u8>>>, DeviceError> {
    let (count, width) = (queries.len(), values as usize + 1);
    let mut words = vec![0u64; count * width];
    let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WITH_AVAILABILITY;
    if count > 0 {
        let bytes = bytemuck::cast_slice_mut(&mut words);
        // SAFETY: There is room for each query's values and its availability, and the caller vouches for the rest.
        unsafe { gpu.get_query_pool_results(pool, queries.start, count as u32, bytes, 8 * width as u64, flags)? };
    }
    let result = |words: &[u64]| {
        let (availability, values) = words.split_last()?;
        (*availability != 0).then(|| bytemuck::cast_slice(values).to_vec())
    };
    Ok(words.chunks_exact(width).map(result).collect())
}
