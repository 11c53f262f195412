//! The values of queries from before a keyframe, or before a session's frame.
//!
//! No call gives a query a value, so a copy of its result writes the saved value instead. Whether a copy meets such a
//! query depends on the resets before it, so this works only where commands are recorded in the order of execution.

use std::ops::Range;

use vkreel_codec::ids::QueryPoolId;
use vkreel_device::contents::query_results;
use vkreel_device::full_barrier;
use vkreel_schema::args;
use vkreel_state::{QueryStatus, Tracker, query_range};
use vulkanalia::prelude::v1_0::*;

use super::QueryValues;
use crate::Result;
use crate::device::Device;
use crate::error::required;

/// What a copy with these flags writes for an available query.
fn result_bytes(values: &[u64], flags: vk::QueryResultFlags) -> Vec<u8> {
    let size = if flags.contains(vk::QueryResultFlags::_64) {
        size_of::<u64>()
    } else {
        size_of::<u32>()
    };
    let availability = flags.contains(vk::QueryResultFlags::WITH_AVAILABILITY).then_some(1);
    values
        .iter()
        .copied()
        .chain(availability)
        .flat_map(|value| value.to_le_bytes().into_iter().take(size))
        .collect()
}

impl Device {
    /// The 64-bit values of each query as the program would find them, and then its availability.
    pub fn read_queries(&mut self, pool: QueryPoolId, queries: Range<u32>, state: &Tracker) -> Result<Vec<u8>> {
        let handle = self.handles.get(pool)?;
        let described = required(state.query_pool(pool))?;
        let values_per_query = required(described.values_per_query)?;
        let mut results = Vec::new();
        self.finish_transfers().and(self.queues.wait_idle())?;
        let queries: Vec<_> = queries.map(|query| (query, described.status(query))).collect();
        for run in queries.chunk_by(|one, next| one.1 == next.1) {
            if let (first, Some(QueryStatus::Available)) = run[0] {
                // SAFETY: The pool is this device's, and has the queries that have a status.
                results.extend(unsafe {
                    query_results(&self.gpu, handle, first..first + run.len() as u32, values_per_query)?
                });
                continue;
            }
            for (query, _) in run {
                let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WITH_AVAILABILITY;
                let unavailable = || vec![0; (values_per_query as usize + 1) * size_of::<u64>()];
                let saved = described.saved.get(*query);
                results.extend(saved.map_or_else(unavailable, |it| result_bytes(it, flags)));
            }
        }
        Ok(results)
    }

    /// The values that the available queries of these pools have now.
    pub fn save_queries(&mut self, pools: &[QueryPoolId], state: &Tracker) -> Result<QueryValues> {
        let mut values = QueryValues::of(state, pools.iter().copied());
        for (id, saved) in values.0.get_mut() {
            let pool = required(state.query_pool(*id))?;
            let Some(values_per_query) = pool.values_per_query else {
                continue;
            };
            for (run, _) in pool.runs().filter(|(_, status)| *status == QueryStatus::Available) {
                saved.add(run.start, values_per_query, &self.read_queries(*id, run, state)?);
            }
        }
        Ok(values)
    }

    /// Records a copy of results from the pool with the id `pool`.
    ///
    /// # Safety
    /// The command has this device's handles, and is valid.
    pub unsafe fn copy_queries(&self, pool: QueryPoolId, copy: args::CmdCopyQueryPoolResults) -> Result<()> {
        let queries = query_range(copy.first_query, copy.query_count);
        let commands = copy.command_buffer;
        let saved = self.query_values.0.borrow().get(&pool).cloned().unwrap_or_default();
        // SAFETY: Each command does part of the caller's copy, and may stand where that does.
        unsafe {
            if saved.among(queries.clone()).next().is_none() {
                return self.call(copy);
            }
            let place = |query: u32| {
                copy.dst_offset
                    .wrapping_add(copy.stride.wrapping_mul((query - queries.start).into()))
            };
            let copy_own = |own: Range<u32>| {
                let part = args::CmdCopyQueryPoolResults {
                    first_query: own.start,
                    query_count: own.len() as u32,
                    dst_offset: place(own.start),
                    ..copy
                };
                if own.is_empty() { Ok(()) } else { self.call(part) }
            };
            // An update is in another stage than the one that the program's barriers name.
            full_barrier(&self.gpu, commands, &[]);
            let mut next = queries.start;
            for (query, values) in saved.among(queries.clone()) {
                copy_own(std::mem::replace(&mut next, query + 1)..query)?;
                let bytes = result_bytes(values, copy.flags);
                self.gpu
                    .cmd_update_buffer(commands, copy.dst_buffer, place(query), &bytes);
            }
            copy_own(next..queries.end)?;
            full_barrier(&self.gpu, commands, &[]);
        }
        Ok(())
    }
}
