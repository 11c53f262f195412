//! The values of queries that no replayed command has written, and the command buffers that copy them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::QueryPoolId;
use vkreel_state::{SavedQueries, Tracker};
use vulkanalia::vk;

use crate::command_pool::CommandPool;
use crate::queues::Point;

/// By pool, the values that the commands being recorded will find. There are none during an ordinary recording.
#[derive(Clone, Default)]
pub(crate) struct QueryValues(pub RefCell<FxHashMap<QueryPoolId, SavedQueries>>);

impl QueryValues {
    /// Those that the keyframe has saved, and that still hold.
    pub fn of(state: &Tracker, pools: impl IntoIterator<Item = QueryPoolId>) -> Self {
        let saved = pools
            .into_iter()
            .filter_map(|pool| Some((pool, state.query_pool(pool)?.saved.clone())));
        Self(RefCell::new(saved.collect()))
    }

    pub fn forget(&self, pool: QueryPoolId, queries: Range<u32>) {
        self.0
            .borrow_mut()
            .entry(pool)
            .and_modify(|saved| saved.forget(queries));
    }
}

#[derive(Default)]
pub(crate) struct Substitutes {
    /// The pools of which the keyframe has saved values. Without any, no submit needs substitutes.
    pub saved_pools: Vec<QueryPoolId>,
    /// Its buffers are those that may not have reached the driver yet.
    pub pool: CommandPool,
    /// Those that have, each with a point by which they are done.
    pub running: VecDeque<(Point, Vec<vk::CommandBuffer>)>,
}
