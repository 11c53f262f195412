//! The shader group handles that the program got, and those that this driver gives in their place.

use rustc_hash::FxHashMap;
use vkreel_device::{GroupHandle, HandleSwap};
use vulkanalia::vk;

#[derive(Default)]
pub(crate) struct BindingTables {
    /// This driver's handle for each of the program's.
    pub handles: FxHashMap<GroupHandle, GroupHandle>,
    /// The same for each pipeline. One driver may give two pipelines a handle where another gives each its own.
    pub by_pipeline: FxHashMap<vk::Pipeline, FxHashMap<GroupHandle, GroupHandle>>,
    /// From the first difference on, unless addresses are translated.
    pub swap: Option<HandleSwap>,
    /// The objects before this `order` existed when a trace was last recorded with no swap.
    pub traced_before: std::cell::Cell<u64>,
}

impl BindingTables {
    /// The program's handles, each with this driver's for a pipeline. Its own come first, and then its libraries' among
    /// the rest.
    pub fn pairs_for(&self, pipeline: vk::Pipeline) -> Vec<[GroupHandle; 2]> {
        let own = self.by_pipeline.get(&pipeline);
        let others = (self.handles.iter()).filter(|(recorded, _)| own.is_none_or(|own| !own.contains_key(*recorded)));
        let all = own.into_iter().flatten().chain(others);
        all.map(|(recorded, real)| [*recorded, *real]).collect()
    }

    #[inline]
    pub fn are_swapped(&self) -> bool {
        self.swap.is_some()
    }
}
