//! Follows the descriptors through which shaders can write to buffers.

use vkreel_codec::{Arena, Context, slice};
use vulkanalia::vk::{self, DescriptorType as Type};

use crate::device::Device;
use crate::support::read;

fn is_storage(kind: Type) -> bool {
    [
        Type::STORAGE_BUFFER,
        Type::STORAGE_BUFFER_DYNAMIC,
        Type::STORAGE_TEXEL_BUFFER,
    ]
    .contains(&kind)
}

/// Notes the buffers that these descriptors let shaders write.
///
/// # Safety
/// The writes are valid.
pub unsafe fn expose(device: &Device, writes: &[vk::WriteDescriptorSet]) {
    for write in writes.iter().filter(|write| is_storage(write.descriptor_type)) {
        let mut memory = device.memory();
        if write.descriptor_type == Type::STORAGE_TEXEL_BUFFER {
            // SAFETY: This is the array that the type calls for.
            let views = unsafe { slice(write.texel_buffer_view, write.descriptor_count) };
            views.iter().for_each(|view| memory.expose_view(*view));
            continue;
        }
        let is_dynamic = write.descriptor_type == Type::STORAGE_BUFFER_DYNAMIC;
        // SAFETY: As above.
        for info in unsafe { slice(write.buffer_info, write.descriptor_count) } {
            let size = if is_dynamic { vk::WHOLE_SIZE } else { info.range };
            memory.expose(info.buffer, info.offset, size);
        }
    }
}

/// # Safety
/// `data` is what a call with this template was given.
pub unsafe fn expose_template(device: &Device, template: vk::DescriptorUpdateTemplate, data: *const std::ffi::c_void) {
    let has_storage = |entries: &Vec<vk::DescriptorUpdateTemplateEntry>| {
        entries.iter().any(|entry| is_storage(entry.descriptor_type))
    };
    if read(&device.objects).templates.get(&template).is_some_and(has_storage) {
        // SAFETY: The caller vouches for the data.
        unsafe { expose(device, device.template_writes(template, data, &Arena::new())) };
    }
}
