//! What a device keeps beside the program's descriptor pools and templates.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DescriptorPoolId, ObjectId};
use vkreel_device::Gpu;
use vulkanalia::prelude::v1_0::*;

#[derive(Default)]
pub(crate) struct Descriptors {
    /// By pool, more pools like it. Another driver's pool may hold fewer sets, and a session leaves the program's
    /// pools as the frame found them.
    pub spare_pools: FxHashMap<DescriptorPoolId, Vec<vk::DescriptorPool>>,
    /// By template.
    pub bind_points: FxHashMap<ObjectId, vk::PipelineBindPoint>,
    /// The spare pools from before a session's runs.
    frozen_pools: Vec<(DescriptorPoolId, Vec<vk::DescriptorPool>)>,
}

impl Descriptors {
    pub fn destroy_spare_pools(&mut self, gpu: &Gpu, pool: DescriptorPoolId) {
        for spare in self.spare_pools.remove(&pool).unwrap_or_default() {
            // SAFETY: The program has given up the sets in it.
            unsafe { gpu.destroy_descriptor_pool(spare, None) };
        }
    }

    /// Keeps the sets that are in spare pools now out of reach of a session's runs.
    pub fn freeze(&mut self) {
        self.frozen_pools.extend(self.spare_pools.drain());
    }

    /// Destroys the spare pools since [`Descriptors::freeze`], or with `all` every one.
    pub fn roll_back(&mut self, gpu: &Gpu, all: bool) {
        let frozen = if all {
            std::mem::take(&mut self.frozen_pools)
        } else {
            Vec::new()
        };
        for spare in self.spare_pools.drain().chain(frozen).flat_map(|(_, spares)| spares) {
            // SAFETY: The device is idle, and the sets in it are forgotten.
            unsafe { gpu.destroy_descriptor_pool(spare, None) };
        }
    }
}
