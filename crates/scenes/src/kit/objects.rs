//! The objects that a device destroys.

use vulkanalia::vk::{
    ExtDeviceGeneratedCommandsExtensionDeviceCommands, ExtShaderObjectExtensionDeviceCommands,
    KhrAccelerationStructureExtensionDeviceCommands,
};

use super::vulkan::*;

/// A handle that a device destroys.
pub trait Object: Handle<Repr = u64> {
    /// # Safety
    ///
    /// `raw` is a live handle of this type and device that no pending work uses.
    unsafe fn destroy(device: &Device, raw: u64);
}

macro_rules! objects {
    ($($handle:ident => $destroy:ident,)*) => {$(
        impl Object for vk::$handle {
            unsafe fn destroy(device: &Device, raw: u64) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(Self::from_raw(raw), None) }
            }
        }
    )*};
}

objects! {
    AccelerationStructureKHR => destroy_acceleration_structure_khr,
    Buffer => destroy_buffer,
    BufferView => destroy_buffer_view,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    DescriptorUpdateTemplate => destroy_descriptor_update_template,
    DeviceMemory => free_memory,
    Event => destroy_event,
    Fence => destroy_fence,
    Framebuffer => destroy_framebuffer,
    Image => destroy_image,
    ImageView => destroy_image_view,
    IndirectCommandsLayoutEXT => destroy_indirect_commands_layout_ext,
    IndirectExecutionSetEXT => destroy_indirect_execution_set_ext,
    Pipeline => destroy_pipeline,
    PipelineCache => destroy_pipeline_cache,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    RenderPass => destroy_render_pass,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderEXT => destroy_shader_ext,
    ShaderModule => destroy_shader_module,
}

struct OwnedObject {
    kind: vk::ObjectType,
    raw: u64,
    destroy: unsafe fn(&Device, u64),
}

/// The objects that go when their device does.
#[derive(Default)]
pub(super) struct OwnedObjects(Vec<OwnedObject>);

impl OwnedObjects {
    pub fn add<T: Object>(&mut self, object: T) {
        self.0.push(OwnedObject {
            kind: T::TYPE,
            raw: object.as_raw(),
            destroy: T::destroy,
        });
    }

    pub fn remove<T: Object>(&mut self, object: T) {
        let is_it = |owned: &OwnedObject| (owned.kind, owned.raw) == (T::TYPE, object.as_raw());
        if let Some(index) = self.0.iter().rposition(is_it) {
            self.0.remove(index);
        }
    }

    /// # Safety
    ///
    /// The objects are this device's, and it is idle.
    pub unsafe fn destroy_all(&mut self, device: &Device) {
        for owned in self.0.drain(..).rev() {
            // SAFETY: the list holds only live objects, and the rest is the caller's promise.
            unsafe { (owned.destroy)(device, owned.raw) }
        }
    }
}
