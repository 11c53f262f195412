//! What the layer must remember of a device's objects to store later calls and to read pictures.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use vkreel_codec::SubpassAttachments;
use vkreel_codec::records::Unverifiable;
use vkreel_commands::{ImageInfo, QueryPoolInfo, StructureInfo};
use vulkanalia::vk::{self};

#[derive(Default)]
pub struct Objects {
    /// With the usage that they were really made with.
    pub images: FxHashMap<vk::Image, ImageInfo>,
    pub swapchains: FxHashMap<vk::SwapchainKHR, Swapchain>,
    pub structures: FxHashMap<vk::AccelerationStructureKHR, StructureInfo>,
    pub query_pools: FxHashMap<vk::QueryPool, QueryPool>,
    /// What the program gets if it asks for each shader object's binary.
    pub shader_binaries: FxHashMap<vk::ShaderEXT, Vec<u8>>,
    pub render_passes: Immutables<vk::RenderPass, Vec<SubpassAttachments>>,
    pub templates: Immutables<vk::DescriptorUpdateTemplate, Vec<vk::DescriptorUpdateTemplateEntry>>,
}

#[derive(Clone, Copy)]
pub struct QueryPool {
    pub info: QueryPoolInfo,
    pub unverifiable: Option<Unverifiable>,
    /// The first query and the count of the host's last read, the batches submitted by then, and whether it was final.
    pub last_read: Option<(u32, u32, u64, bool)>,
}

pub struct Swapchain {
    pub info: ImageInfo,
    pub images: Vec<vk::Image>,
    pub acquired: u32,
}

/// Objects that never change, so that a driver may give equal ones the same handle.
pub struct Immutables<K, V>(FxHashMap<K, (usize, V)>);

impl<K, V> Default for Immutables<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Immutables<K, V> {
    pub fn insert(&mut self, handle: K, value: V) {
        self.0.entry(handle).or_insert((0, value)).0 += 1;
    }

    pub fn get(&self, handle: &K) -> Option<&V> {
        self.0.get(handle).map(|entry| &entry.1)
    }

    pub fn remove(&mut self, handle: &K) {
        match self.0.get_mut(handle) {
            Some((count @ 2.., _)) => *count -= 1,
            _ => drop(self.0.remove(handle)),
        }
    }
}
