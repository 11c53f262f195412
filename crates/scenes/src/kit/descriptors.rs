//! Descriptor sets, with a pool for each.

use super::vulkan::*;
use super::{Buffer, Gpu, Image, Pipeline};

/// What one binding of a set is given.
#[derive(Clone, Copy)]
pub enum Descriptor {
    Buffer(DescriptorType, vk::DescriptorBufferInfo),
    Image(DescriptorType, vk::DescriptorImageInfo),
}

impl Descriptor {
    /// The type that its binding must have.
    pub fn kind(&self) -> DescriptorType {
        match *self {
            Self::Buffer(kind, _) | Self::Image(kind, _) => kind,
        }
    }

    /// A write of this descriptor, which it borrows.
    pub fn write(&self, set: vk::DescriptorSet, binding: u32) -> vk::WriteDescriptorSetBuilder<'_> {
        let write = vk::WriteDescriptorSet::builder()
            .dst_set(set)
            .dst_binding(binding)
            .descriptor_type(self.kind());
        match self {
            Self::Buffer(_, info) => write.buffer_info(std::slice::from_ref(info)),
            Self::Image(_, info) => write.image_info(std::slice::from_ref(info)),
        }
    }
}

impl Buffer {
    /// The whole buffer, for a descriptor.
    pub fn info(&self) -> vk::DescriptorBufferInfo {
        vk::DescriptorBufferInfo {
            buffer: self.handle,
            offset: 0,
            range: vk::WHOLE_SIZE,
        }
    }

    /// The whole buffer as a uniform buffer.
    pub fn uniform(&self) -> Descriptor {
        Descriptor::Buffer(DescriptorType::UNIFORM_BUFFER, self.info())
    }

    /// The whole buffer as a storage buffer.
    pub fn storage(&self) -> Descriptor {
        Descriptor::Buffer(DescriptorType::STORAGE_BUFFER, self.info())
    }
}

impl Image {
    /// A combined image sampler, for use in the layout `SHADER_READ_ONLY_OPTIMAL`.
    pub fn sampled(&self, sampler: vk::Sampler) -> Descriptor {
        self.descriptor(
            DescriptorType::COMBINED_IMAGE_SAMPLER,
            sampler,
            Layout::SHADER_READ_ONLY_OPTIMAL,
        )
    }

    /// A storage image, for use in the layout `GENERAL`.
    pub fn storage(&self) -> Descriptor {
        self.descriptor(DescriptorType::STORAGE_IMAGE, vk::Sampler::null(), Layout::GENERAL)
    }

    /// A descriptor of the image's own view. The sampler may be null where the type takes none.
    pub fn descriptor(&self, kind: DescriptorType, sampler: vk::Sampler, image_layout: Layout) -> Descriptor {
        Descriptor::Image(
            kind,
            vk::DescriptorImageInfo {
                sampler,
                image_view: self.view,
                image_layout,
            },
        )
    }
}

impl Gpu {
    /// A layout with one descriptor of each of these types, in bindings from 0.
    pub fn set_layout(&self, types: &[DescriptorType]) -> Result<vk::DescriptorSetLayout> {
        let bindings: Vec<_> = (0..)
            .zip(types)
            .map(|(number, &kind)| Self::binding(number, kind, 1))
            .collect();
        self.set_layout_with(&bindings, vk::DescriptorSetLayoutCreateFlags::empty())
    }

    /// A binding for every stage that may have one of its type.
    pub fn binding(number: u32, kind: DescriptorType, count: u32) -> vk::DescriptorSetLayoutBinding {
        let fragment_only = kind == DescriptorType::INPUT_ATTACHMENT;
        let stages = if fragment_only {
            vk::ShaderStageFlags::FRAGMENT
        } else {
            vk::ShaderStageFlags::ALL
        };
        let binding = vk::DescriptorSetLayoutBinding::builder()
            .binding(number)
            .descriptor_type(kind);
        binding.descriptor_count(count).stage_flags(stages).build()
    }

    /// A layout with exactly these bindings and flags.
    pub fn set_layout_with(
        &self,
        bindings: &[vk::DescriptorSetLayoutBinding],
        flags: vk::DescriptorSetLayoutCreateFlags,
    ) -> Result<vk::DescriptorSetLayout> {
        let info = vk::DescriptorSetLayoutCreateInfo::builder()
            .bindings(bindings)
            .flags(flags);
        // SAFETY: all that the create info points to outlives the call.
        Ok(self.own(unsafe { self.create_descriptor_set_layout(&info, None) }?))
    }

    /// An empty set from a new pool that holds these numbers of descriptors.
    pub fn allocate_set(
        &self,
        layout: vk::DescriptorSetLayout,
        counts: &[(DescriptorType, u32)],
    ) -> Result<vk::DescriptorSet> {
        let sizes: Vec<_> = counts
            .iter()
            .map(|&(type_, descriptor_count)| vk::DescriptorPoolSize {
                type_,
                descriptor_count,
            })
            .collect();
        let mut inline = vk::DescriptorPoolInlineUniformBlockCreateInfo::builder().max_inline_uniform_block_bindings(4);
        let mut info = vk::DescriptorPoolCreateInfo::builder().max_sets(1).pool_sizes(&sizes);
        if sizes
            .iter()
            .any(|size| size.type_ == DescriptorType::INLINE_UNIFORM_BLOCK)
        {
            info = info.push_next(&mut inline);
        }
        let layouts = [layout];
        // SAFETY: all that the infos point to outlives the calls.
        unsafe {
            let pool = self.own(self.create_descriptor_pool(&info, None)?);
            let info = vk::DescriptorSetAllocateInfo::builder()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            Ok(self.allocate_descriptor_sets(&info)?[0])
        }
    }

    /// A set for the pipeline, with these descriptors in bindings from 0.
    pub fn descriptor_set(&self, pipeline: &Pipeline, descriptors: &[Descriptor]) -> Result<vk::DescriptorSet> {
        let counts: Vec<_> = descriptors.iter().map(|descriptor| (descriptor.kind(), 1)).collect();
        let set = self.allocate_set(pipeline.set_layout, &counts)?;
        self.update_set(set, descriptors);
        Ok(set)
    }

    /// Writes these descriptors to bindings from 0.
    pub fn update_set(&self, set: vk::DescriptorSet, descriptors: &[Descriptor]) {
        let writes: Vec<_> = (0..)
            .zip(descriptors)
            .map(|(binding, descriptor)| descriptor.write(set, binding))
            .collect();
        self.write_descriptors(&writes);
    }

    /// Calls `vkUpdateDescriptorSets`, with no copies.
    pub fn write_descriptors(&self, writes: &[vk::WriteDescriptorSetBuilder<'_>]) {
        // SAFETY: the builders borrow all that they point to.
        unsafe { self.update_descriptor_sets(writes, &[] as &[vk::CopyDescriptorSet]) }
    }
}
