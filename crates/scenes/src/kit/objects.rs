//! Names objects, and destroys them with their device.

use std::ffi::CString;
use std::sync::{MutexGuard, PoisonError};

use vulkanalia::vk::{
    ExtDebugUtilsExtensionInstanceCommands, ExtShaderObjectExtensionDeviceCommands,
    KhrAccelerationStructureExtensionDeviceCommands,
};

use super::Gpu;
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

pub(super) struct Owned {
    kind: vk::ObjectType,
    raw: u64,
    destroy: unsafe fn(&Device, u64),
}

impl Gpu {
    /// Has the object destroyed when the device is.
    pub fn own<T: Object>(&self, object: T) -> T {
        self.owned().push(Owned {
            kind: T::TYPE,
            raw: object.as_raw(),
            destroy: T::destroy,
        });
        object
    }

    /// Leaves an object alive when the device is destroyed.
    pub fn disown<T: Object>(&self, object: T) {
        let mut owned = self.owned();
        if let Some(index) = owned
            .iter()
            .rposition(|owned| (owned.kind, owned.raw) == (T::TYPE, object.as_raw()))
        {
            owned.remove(index);
        }
    }

    /// Destroys an object now, whether or not it is owned.
    pub fn destroy<T: Object>(&self, object: T) {
        self.disown(object);
        // SAFETY: the program is done with the object, and the list no longer holds it.
        unsafe { T::destroy(self, object.as_raw()) }
    }

    /// Gives an object its debug name. An empty name leaves it unnamed.
    pub fn name<T: Handle<Repr = u64>>(&self, object: T, name: &str) -> Result<T> {
        if !name.is_empty() {
            let name = CString::new(name)?;
            let info = vk::DebugUtilsObjectNameInfoEXT::builder()
                .object_type(T::TYPE)
                .object_handle(object.as_raw())
                .object_name(name.as_bytes_with_nul());
            // SAFETY: the type is that of the handle, and the name outlives the call.
            unsafe { self.instance.set_debug_utils_object_name_ext(self.handle(), &info) }?;
        }
        Ok(object)
    }

    pub(super) fn destroy_owned(&self) {
        for owned in self.owned().drain(..).rev() {
            // SAFETY: the list holds only live objects, and the device is idle.
            unsafe { (owned.destroy)(self, owned.raw) }
        }
    }

    fn owned(&self) -> MutexGuard<'_, Vec<Owned>> {
        self.owned.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
