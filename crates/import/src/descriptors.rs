//! Descriptor writes, made from the descriptors that the other tools store.
#![allow(unsafe_code)]

use vkreel_codec::{Arena, DescriptorData, chain};
use vulkanalia::vk::{self, Handle, HasBuilder};

/// A descriptor of any type. What its type does not use is 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Descriptor {
    pub sampler: u64,
    pub resource: u64,
    pub layout: i32,
    pub offset: u64,
    pub range: u64,
}

/// The descriptors of one write.
pub(crate) enum Descriptors {
    Images(Vec<vk::DescriptorImageInfo>),
    Buffers(Vec<vk::DescriptorBufferInfo>),
    TexelViews(Vec<vk::BufferView>),
    InlineBytes(Vec<u8>),
    AccelerationStructures(Vec<vk::AccelerationStructureKHR>),
}

impl Descriptors {
    /// For any type but inline uniform blocks.
    pub fn new(descriptor_type: vk::DescriptorType, all: impl Iterator<Item = Descriptor>) -> Self {
        match DescriptorData::of(descriptor_type) {
            DescriptorData::Images => Self::Images(Vec::from_iter(all.map(|it| vk::DescriptorImageInfo {
                sampler: Handle::from_raw(it.sampler),
                image_view: Handle::from_raw(it.resource),
                image_layout: vk::ImageLayout::from_raw(it.layout),
            }))),
            DescriptorData::Buffers => Self::Buffers(Vec::from_iter(all.map(|it| vk::DescriptorBufferInfo {
                buffer: Handle::from_raw(it.resource),
                offset: it.offset,
                range: it.range,
            }))),
            DescriptorData::TexelViews => Self::TexelViews(all.map(|it| Handle::from_raw(it.resource)).collect()),
            _ => Self::AccelerationStructures(all.map(|it| Handle::from_raw(it.resource)).collect()),
        }
    }
}

pub(crate) struct DescriptorWrite {
    pub binding: u32,
    pub first_element: u32,
    pub descriptor_type: vk::DescriptorType,
    pub descriptors: Descriptors,
}

impl DescriptorWrite {
    /// The result points into `self` and into `arena`.
    pub fn to_vulkan(&self, set: u64, arena: &Arena) -> vk::WriteDescriptorSet {
        let mut write = vk::WriteDescriptorSet {
            dst_set: vk::DescriptorSet::from_raw(set),
            dst_binding: self.binding,
            dst_array_element: self.first_element,
            descriptor_type: self.descriptor_type,
            descriptor_count: self.count(),
            ..Default::default()
        };
        match &self.descriptors {
            Descriptors::Images(images) => write.image_info = images.as_ptr(),
            Descriptors::Buffers(buffers) => write.buffer_info = buffers.as_ptr(),
            Descriptors::TexelViews(views) => write.texel_buffer_view = views.as_ptr(),
            Descriptors::InlineBytes(bytes) => {
                let block = vk::WriteDescriptorSetInlineUniformBlock::builder().data(bytes);
                chain::push(&mut write.next, block.build(), arena);
            }
            Descriptors::AccelerationStructures(structures) => {
                let link =
                    vk::WriteDescriptorSetAccelerationStructureKHR::builder().acceleration_structures(structures);
                chain::push(&mut write.next, link.build(), arena);
            }
        }
        write
    }

    fn count(&self) -> u32 {
        (match &self.descriptors {
            Descriptors::Images(images) => images.len(),
            Descriptors::Buffers(buffers) => buffers.len(),
            Descriptors::TexelViews(views) => views.len(),
            Descriptors::InlineBytes(bytes) => bytes.len(),
            Descriptors::AccelerationStructures(structures) => structures.len(),
        }) as u32
    }

    /// Appends the write as an element of a list, in our encoding.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let arena = Arena::new();
        // SAFETY: The write points into `self` and the arena, with the counts of those arrays.
        unsafe { vkreel_codec::encode_struct(&self.to_vulkan(0, &arena), out) }
    }
}
