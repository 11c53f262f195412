//! Turns the data of a descriptor update template into the writes that it stands for.

use std::ffi::c_void;

use vulkanalia::vk;

use crate::{Arena, DescriptorData, chain};

/// One write for each entry that has descriptors, with a null `dst_set`.
///
/// # Safety
/// `data` holds a descriptor at each offset and stride of `entries`.
pub unsafe fn expand_template<'a>(
    entries: &[vk::DescriptorUpdateTemplateEntry],
    data: *const c_void,
    arena: &'a Arena,
) -> &'a [vk::WriteDescriptorSet] {
    let entries = entries.iter().filter(|entry| entry.descriptor_count > 0);
    // SAFETY: The caller vouches for the data of each entry.
    let writes: Vec<_> = entries
        .map(|entry| unsafe { write_for(entry, data.cast(), arena) })
        .collect();
    arena.slice(&writes)
}

unsafe fn write_for(
    entry: &vk::DescriptorUpdateTemplateEntry,
    data: *const u8,
    arena: &Arena,
) -> vk::WriteDescriptorSet {
    let count = entry.descriptor_count;
    let mut write = vk::WriteDescriptorSet {
        dst_binding: entry.dst_binding,
        dst_array_element: entry.dst_array_element,
        descriptor_count: count,
        descriptor_type: entry.descriptor_type,
        ..Default::default()
    };
    // SAFETY: The type of the entry says what its data holds.
    unsafe {
        match DescriptorData::of(entry.descriptor_type) {
            DescriptorData::Images => write.image_info = gather(entry, data, entry.stride, arena),
            DescriptorData::Buffers => write.buffer_info = gather(entry, data, entry.stride, arena),
            DescriptorData::TexelViews => write.texel_buffer_view = gather(entry, data, entry.stride, arena),
            DescriptorData::InlineBytes => {
                let data = gather::<u8>(entry, data, 1, arena).cast();
                let block = vk::WriteDescriptorSetInlineUniformBlock {
                    data_size: count,
                    data,
                    ..Default::default()
                };
                chain::push(&mut write.next, block, arena);
            }
            DescriptorData::AccelerationStructures => {
                let structures = vk::WriteDescriptorSetAccelerationStructureKHR {
                    acceleration_structure_count: count,
                    acceleration_structures: gather(entry, data, entry.stride, arena),
                    ..Default::default()
                };
                chain::push(&mut write.next, structures, arena);
            }
            DescriptorData::Unknown => {}
        }
    }
    write
}

unsafe fn gather<T>(
    entry: &vk::DescriptorUpdateTemplateEntry,
    data: *const u8,
    stride: usize,
    arena: &Arena,
) -> *const T {
    let count = entry.descriptor_count as usize;
    let size = size_of::<T>();
    let packed = arena.reserve(count, count * size).as_ptr();
    for index in 0..count {
        // SAFETY: The source holds an element here, perhaps unaligned, and the arena has room for it.
        unsafe {
            packed
                .add(index * size)
                .copy_from_nonoverlapping(data.add(entry.offset + index * stride), size)
        };
    }
    packed.cast()
}
