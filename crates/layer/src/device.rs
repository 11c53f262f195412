//! What the layer keeps of a device.

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, RwLock};

use vkreel_codec::{Arena, Context, DeviceFacts, SubpassAttachments, expand_template};
use vkreel_commands::ImageInfo;
use vkreel_control::hud::Hud;
use vkreel_device::patch::Patcher;
use vkreel_device::{InputKeeper, Overlays};
use vkreel_schema::{Dispatch, Function, args};
use vulkanalia::vk::{self, Handle, HasBuilder};

use crate::instance::Instance;
use crate::link::{DeviceLink, Queue};
use crate::mapped::MappedMemory;
use crate::objects::Objects;
use crate::probes::Probes;
use crate::recording::OpenRecordings;
use crate::support::{Registry, lock, read, write};

pub static DEVICES: Registry<RegisteredDevice> = Registry::new();

/// What the layer needs of any device, captured or not.
pub struct RegisteredDevice {
    pub next_lookup: vk::PFN_vkGetDeviceProcAddr,
    pub next_destroy: Option<Function>,
    pub captured: Option<Arc<Device>>,
}

/// A device that is captured.
pub struct Device {
    pub link: DeviceLink,
    pub physical_device: vk::PhysicalDevice,
    pub instance: Arc<Instance>,
    /// The next layer's functions, by any of their names. Calls through this are not captured.
    pub dispatch: Dispatch,
    pub patcher: Patcher,
    pub facts: DeviceFacts,
    pub queues: RwLock<Vec<Arc<Queue>>>,
    pub probes: Mutex<Probes>,
    pub hud: Mutex<HeadUpDisplay>,
    pub memory: Arc<Mutex<MappedMemory>>,
    pub objects: RwLock<Objects>,
    pub open_recordings: Mutex<OpenRecordings>,
    /// Where the device has acceleration structures, and keyframes may be taken.
    pub structure_inputs: Option<InputKeeper>,
}

#[derive(Default)]
pub struct HeadUpDisplay {
    pub text: Hud,
    pub overlays: Overlays,
}

impl Deref for Device {
    type Target = DeviceLink;

    #[inline]
    fn deref(&self) -> &DeviceLink {
        &self.link
    }
}

impl Device {
    pub fn memory(&self) -> MutexGuard<'_, MappedMemory> {
        lock(&self.memory)
    }

    pub fn queues(&self) -> Vec<Arc<Queue>> {
        read(&self.queues).clone()
    }

    /// The queues that can run commands.
    pub fn working_queues(&self) -> Vec<Arc<Queue>> {
        let working = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE | vk::QueueFlags::TRANSFER;
        Vec::from_iter(self.queues().into_iter().filter(|it| it.flags.intersects(working)))
    }

    pub fn queue(&self, handle: vk::Queue) -> Option<Arc<Queue>> {
        read(&self.queues).iter().find(|queue| queue.handle == handle).cloned()
    }

    pub fn add_queue(&self, handle: vk::Queue, family: u32) {
        let mut queues = write(&self.queues);
        if !handle.is_null() && queues.iter().all(|queue| queue.handle != handle) {
            let described = self.facts.queue_families.get(family as usize);
            let queue = Queue {
                handle,
                family,
                flags: described.map(|it| it.queue_flags).unwrap_or_default(),
                index: queues.len(),
                access: Mutex::new(()),
            };
            queues.push(Arc::new(queue));
        }
    }

    /// With the usage that it was really made with.
    pub fn image(&self, image: vk::Image) -> Option<ImageInfo> {
        read(&self.objects).images.get(&image).copied()
    }
}

impl Context for Device {
    fn is_secondary(&self) -> bool {
        false
    }

    fn subpass_attachments(&self, render_pass: vk::RenderPass, subpass: u32) -> SubpassAttachments {
        let objects = read(&self.objects);
        let subpasses = objects.render_passes.get(&render_pass);
        subpasses
            .and_then(|all| all.get(subpass as usize).copied())
            .unwrap_or_default()
    }

    unsafe fn template_writes<'a>(
        &self,
        template: vk::DescriptorUpdateTemplate,
        data: *const c_void,
        arena: &'a Arena,
    ) -> &'a [vk::WriteDescriptorSet] {
        let objects = read(&self.objects);
        let entries = objects.templates.get(&template);
        // SAFETY: The data is what a call with this template was given.
        entries.map_or(&[], |entries| unsafe { expand_template(entries, data, arena) })
    }

    unsafe fn host_copy_size(&self, info: &vk::CopyMemoryToImageInfo, region: &vk::MemoryToImageCopy) -> usize {
        let image = self.image(info.dst_image);
        let layers = region.image_subresource;
        if !info.flags.contains(vk::HostImageCopyFlags::MEMCPY) {
            let pitch = [region.memory_row_length, region.memory_image_height];
            let size = image.and_then(|image| image.copy_size(&layers, region.image_extent, pitch));
            return size.unwrap_or(0) as usize;
        }
        // The bytes are in the driver's own layout, whose size only it knows.
        let subresource = vk::ImageSubresource2::builder().image_subresource(vk::ImageSubresource {
            aspect_mask: layers.aspect_mask,
            mip_level: layers.mip_level,
            array_layer: layers.base_array_layer,
        });
        let mut size = vk::SubresourceHostMemcpySize::default();
        let mut layout = vk::SubresourceLayout2::builder().push_next(&mut size);
        let query = args::GetImageSubresourceLayout2::new(self.handle, info.dst_image, &*subresource, &mut *layout);
        // SAFETY: The image is live, and the query writes into locals.
        unsafe { self.dispatch.call(query) };
        size.size as usize * image.map_or(1, |image| image.layer_count(&layers)) as usize
    }

    fn unknown_struct(&self, s_type: vk::StructureType) {
        self.session.unknown_struct(s_type);
    }
}
