//! What the layer must remember of a device's objects to store later calls and to read pictures.

use std::ffi::c_void;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use vkreel_codec::records::Unverifiable;
use vkreel_codec::{Arena, Context, SubpassAttachments, expand_template};
use vkreel_commands::{Build, ImageInfo, QueryPoolInfo, StructureInfo};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};

use crate::device::Device;
use crate::support::read;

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

/// Answers the rules of commands.
pub struct KnownObjects<'a> {
    pub device: &'a Device,
    pub objects: &'a Objects,
}

impl vkreel_commands::Objects for KnownObjects<'_> {
    fn image_info(&self, image: u64) -> Option<&ImageInfo> {
        self.objects.images.get(&vk::Image::from_raw(image))
    }

    fn query_pool_info(&self, pool: u64) -> Option<&QueryPoolInfo> {
        Some(&self.objects.query_pools.get(&vk::QueryPool::from_raw(pool))?.info)
    }

    fn scratch_size(&self, build: &Build) -> Option<u64> {
        let counts = Vec::from_iter(build.geometries.iter().map(|geometry| geometry.primitive_count));
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: The info is a copy of a valid one, each geometry has a count, and the query writes into a local.
        unsafe {
            self.device.dispatch.call(args::GetAccelerationStructureBuildSizesKHR {
                device: self.device.handle,
                build_type: vk::AccelerationStructureBuildTypeKHR::DEVICE,
                build_info: build.info.value(),
                max_primitive_counts: counts.as_ptr(),
                size_info: &raw mut sizes,
            })?
        };
        Some(if build.is_update() {
            sizes.update_scratch_size
        } else {
            sizes.build_scratch_size
        })
    }
}

impl Context for Device {
    fn is_secondary(&self) -> bool {
        false
    }

    fn subpass_attachments(&self, render_pass: vk::RenderPass, subpass: u32) -> SubpassAttachments {
        let objects = read(&self.objects);
        objects
            .render_passes
            .get(&render_pass)
            .and_then(|subpasses| subpasses.get(subpass as usize))
            .copied()
            .unwrap_or_default()
    }

    unsafe fn template_writes<'a>(
        &self,
        template: vk::DescriptorUpdateTemplate,
        data: *const c_void,
        arena: &'a Arena,
    ) -> &'a [vk::WriteDescriptorSet] {
        // SAFETY: The data is what a call with this template was given.
        read(&self.objects)
            .templates
            .get(&template)
            .map_or(&[], |entries| unsafe { expand_template(entries, data, arena) })
    }

    unsafe fn host_copy_size(&self, info: &vk::CopyMemoryToImageInfo, region: &vk::MemoryToImageCopy) -> usize {
        if !info.flags.contains(vk::HostImageCopyFlags::MEMCPY) {
            let pitch = [region.memory_row_length, region.memory_image_height];
            let image = read(&self.objects).images.get(&info.dst_image).copied();
            let size = image.and_then(|image| image.copy_size(&region.image_subresource, region.image_extent, pitch));
            return size.unwrap_or(0) as usize;
        }
        // The bytes are in the driver's own layout, whose size only it knows.
        let layers = region.image_subresource;
        let image_subresource = vk::ImageSubresource {
            aspect_mask: layers.aspect_mask,
            mip_level: layers.mip_level,
            array_layer: layers.base_array_layer,
        };
        let subresource = vk::ImageSubresource2 {
            image_subresource,
            ..Default::default()
        };
        let mut size = vk::SubresourceHostMemcpySize::default();
        let mut layout = vk::SubresourceLayout2 {
            next: (&raw mut size).cast(),
            ..Default::default()
        };
        // SAFETY: The image is live, and the query writes into locals.
        unsafe {
            self.dispatch.call(args::GetImageSubresourceLayout2 {
                device: self.handle,
                image: info.dst_image,
                subresource: &raw const subresource,
                layout: &raw mut layout,
            })
        };
        let layer_count = read(&self.objects)
            .images
            .get(&info.dst_image)
            .map_or(1, |image| image.layer_count(&layers));
        size.size as usize * layer_count as usize
    }

    fn unknown_struct(&self, s_type: vk::StructureType) {
        self.session.unknown_struct(s_type);
    }
}
