//! The data of descriptor writes, and turning that of an update template into the writes that it stands for.

use std::ffi::c_void;

use vulkanalia::vk::{self, DescriptorUpdateTemplateEntry as Entry, HasBuilder};

use crate::{Arena, chain};

/// Where a descriptor write keeps the descriptors of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorData {
    Images,
    Buffers,
    TexelViews,
    InlineBytes,
    AccelerationStructures,
    Unknown,
}

impl DescriptorData {
    /// [`Self::Unknown`] for a type whose data vkreel does not read.
    pub fn of(descriptor_type: vk::DescriptorType) -> Self {
        use vk::DescriptorType as Type;
        match descriptor_type {
            Type::SAMPLER | Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE => Self::Images,
            Type::INPUT_ATTACHMENT | Type::SAMPLE_WEIGHT_IMAGE_QCOM | Type::BLOCK_MATCH_IMAGE_QCOM => Self::Images,
            Type::UNIFORM_BUFFER | Type::UNIFORM_BUFFER_DYNAMIC => Self::Buffers,
            Type::STORAGE_BUFFER | Type::STORAGE_BUFFER_DYNAMIC => Self::Buffers,
            Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => Self::TexelViews,
            Type::INLINE_UNIFORM_BLOCK => Self::InlineBytes,
            Type::ACCELERATION_STRUCTURE_KHR => Self::AccelerationStructures,
            _ => Self::Unknown,
        }
    }
}

/// One write for each entry that has descriptors, with a null `dst_set`.
///
/// # Safety
/// `data` holds a descriptor at each offset and stride of `entries`.
pub unsafe fn expand_template<'a>(
    entries: &[Entry],
    data: *const c_void,
    arena: &'a Arena,
) -> &'a [vk::WriteDescriptorSet] {
    let entries = entries.iter().filter(|entry| entry.descriptor_count > 0);
    // SAFETY: The caller vouches for the data of each entry.
    let writes = Vec::from_iter(entries.map(|entry| unsafe { write_for(entry, data.cast(), arena) }));
    arena.slice(&writes)
}

unsafe fn write_for(entry: &Entry, data: *const u8, arena: &Arena) -> vk::WriteDescriptorSet {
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
            DescriptorData::Images => write.image_info = gather(entry, data, entry.stride, arena).as_ptr(),
            DescriptorData::Buffers => write.buffer_info = gather(entry, data, entry.stride, arena).as_ptr(),
            DescriptorData::TexelViews => write.texel_buffer_view = gather(entry, data, entry.stride, arena).as_ptr(),
            DescriptorData::InlineBytes => {
                let bytes = gather(entry, data, 1, arena);
                let block = vk::WriteDescriptorSetInlineUniformBlock::builder().data(bytes);
                chain::push(&mut write.next, *block, arena);
            }
            DescriptorData::AccelerationStructures => {
                let structures = gather(entry, data, entry.stride, arena);
                let list =
                    vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(structures);
                chain::push(&mut write.next, *list, arena);
            }
            DescriptorData::Unknown => {}
        }
    }
    write
}

unsafe fn gather<'a, T>(entry: &Entry, data: *const u8, stride: usize, arena: &'a Arena) -> &'a [T] {
    let count = entry.descriptor_count as usize;
    let packed = arena.reserve(count, count * size_of::<T>()).as_ptr().cast::<T>();
    // SAFETY: The source holds an element at each stride, perhaps unaligned, and the arena has room for them.
    unsafe {
        for index in 0..count {
            let source = data.add(entry.offset + index * stride);
            source.copy_to_nonoverlapping(packed.add(index).cast(), size_of::<T>());
        }
        std::slice::from_raw_parts(packed, count)
    }
}
