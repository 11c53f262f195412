//! How a shader's sets and bindings are mapped to descriptor heaps and to pushed data.

use std::ops::Range;
use std::sync::Arc;

use vkreel_codec::ids::ShaderObjectId;
use vkreel_codec::{Arena, MappingSource, Ref};
use vkreel_schema::args;
use vkreel_shader::{Resource, ResourceKind};
use vulkanalia::vk::{self, DescriptorType, SpirvResourceTypeFlagsEXT as Mask};

use crate::objects::Objects;

/// Of a combined index, these bits are the image's, and the rest the sampler's.
const IMAGE_INDEX_BITS: u32 = 20;

/// The mappings of one shader.
pub(crate) type Mappings = Arc<[Mapping]>;

#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    set: u32,
    bindings: Range<u32>,
    mask: Mask,
    pub source: Source,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// The second is for the samplers of combined descriptors. A sampler that the shader embeds has none.
    Heap {
        own: Option<HeapOffset>,
        combined: [Option<HeapOffset>; 2],
    },
    /// A uniform block in the resource heap.
    HeapData(HeapOffset),
    PushData(u32),
    PushAddress(u32),
    InMemory,
}

/// Where the first element lies in a heap, and how far apart they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeapOffset {
    base: u32,
    pub array_stride: u32,
    index: Option<PushedIndex>,
}

#[derive(Clone, Copy, Debug)]
struct PushedIndex {
    offset: u32,
    stride: u32,
    shift: u32,
    mask: u32,
}

impl HeapOffset {
    /// `None` if it takes an index that has not been pushed.
    pub fn with(self, pushed: &[u8]) -> Option<u64> {
        let Some(index) = self.index else {
            return Some(self.base.into());
        };
        let word = u32::from_le_bytes(*pushed.get(index.offset as usize..)?.first_chunk()?);
        Some(u64::from(self.base) + u64::from(word >> index.shift & index.mask) * u64::from(index.stride))
    }
}

impl Mapping {
    pub fn all_of(info: Option<Ref<vk::ShaderDescriptorSetAndBindingMappingInfoEXT>>) -> Mappings {
        let mappings = info.into_iter().flat_map(|it| it.list(|it| &it.mappings).refs());
        let mapping = |it: Ref<vk::DescriptorSetAndBindingMappingEXT>| Self {
            set: it.descriptor_set,
            bindings: it.first_binding..it.first_binding.saturating_add(it.binding_count),
            mask: it.resource_mask,
            source: it.data().into(),
        };
        mappings.map(mapping).collect()
    }

    pub fn all_of_object(id: ShaderObjectId, objects: &Objects) -> Option<Mappings> {
        let (object, arena) = (objects.get(id)?, Arena::new());
        let args = object
            .creation_call()
            .decode(&arena)
            .ok()?
            .try_args::<args::CreateShadersEXT>()?;
        Some(Self::all_of(
            args.list(|args| &args.create_infos).at(object.index)?.find(),
        ))
    }

    /// If it applies to a resource: the number of bindings before that one which it maps.
    pub fn place_of(&self, resource: &Resource) -> Option<u32> {
        let applies = self.set == resource.set && self.bindings.contains(&resource.binding);
        (applies && self.mask.intersects(kind_of(resource).1)).then(|| resource.binding - self.bindings.start)
    }
}

impl Source {
    pub fn reads_pushed_data(self) -> bool {
        match self {
            Self::Heap { combined, .. } => combined.iter().flatten().any(|it| it.index.is_some()),
            _ => true,
        }
    }
}

impl From<MappingSource> for Source {
    fn from(source: MappingSource) -> Self {
        let fixed = |base, array_stride| HeapOffset {
            base,
            array_stride,
            index: None,
        };
        let indexed = |heap: HeapOffset, [offset, stride, shift, mask]: [u32; 4]| HeapOffset {
            index: Some(PushedIndex {
                offset,
                stride,
                shift,
                mask,
            }),
            ..heap
        };
        let heap = |own, image, sampler, embedded: *const vk::SamplerCreateInfo| Self::Heap {
            own: embedded.is_null().then_some(own),
            combined: [Some(image), embedded.is_null().then_some(sampler)],
        };
        match source {
            MappingSource::ConstantOffset(it) => {
                let own = fixed(it.heap_offset, it.heap_array_stride);
                heap(
                    own,
                    own,
                    fixed(it.sampler_heap_offset, it.sampler_heap_array_stride),
                    it.embedded_sampler,
                )
            }
            MappingSource::PushIndex(it) => {
                let own = |mask| {
                    indexed(
                        fixed(it.heap_offset, it.heap_array_stride),
                        [it.push_offset, it.heap_index_stride, 0, mask],
                    )
                };
                let (mask, offset, shift) = match it.use_combined_image_sampler_index {
                    vk::FALSE => (u32::MAX, it.sampler_push_offset, 0),
                    _ => ((1 << IMAGE_INDEX_BITS) - 1, it.push_offset, IMAGE_INDEX_BITS),
                };
                let samplers = fixed(it.sampler_heap_offset, it.sampler_heap_array_stride);
                let sampler = indexed(samplers, [offset, it.sampler_heap_index_stride, shift, u32::MAX]);
                heap(own(u32::MAX), own(mask), sampler, it.embedded_sampler)
            }
            MappingSource::HeapData(it) => {
                Self::HeapData(indexed(fixed(it.heap_offset, 0), [it.push_offset, 1, 0, u32::MAX]))
            }
            MappingSource::PushData(offset) => Self::PushData(offset),
            MappingSource::PushAddress(offset) => Self::PushAddress(offset),
            MappingSource::InMemory => Self::InMemory,
        }
    }
}

/// The type of descriptor that a resource takes, and the bits by which a mapping can select it.
pub(crate) fn kind_of(resource: &Resource) -> (DescriptorType, Mask) {
    use ResourceKind as Kind;
    let either = |read_only, writable| if resource.is_writable { writable } else { read_only };
    let image = either(Mask::READ_ONLY_IMAGE, Mask::READ_WRITE_IMAGE);
    match resource.kind {
        Kind::Sampler => (DescriptorType::SAMPLER, Mask::SAMPLER),
        Kind::CombinedImageSampler => (DescriptorType::COMBINED_IMAGE_SAMPLER, Mask::COMBINED_SAMPLED_IMAGE),
        Kind::SampledImage => (DescriptorType::SAMPLED_IMAGE, Mask::SAMPLED_IMAGE),
        Kind::UniformTexelBuffer => (
            DescriptorType::UNIFORM_TEXEL_BUFFER,
            Mask::SAMPLED_IMAGE | Mask::COMBINED_SAMPLED_IMAGE,
        ),
        Kind::StorageImage => (DescriptorType::STORAGE_IMAGE, image),
        Kind::StorageTexelBuffer => (DescriptorType::STORAGE_TEXEL_BUFFER, image),
        Kind::InputAttachment => (
            DescriptorType::INPUT_ATTACHMENT,
            Mask::READ_ONLY_IMAGE | Mask::READ_WRITE_IMAGE,
        ),
        Kind::UniformBuffer => (DescriptorType::UNIFORM_BUFFER, Mask::UNIFORM_BUFFER),
        Kind::StorageBuffer => (
            DescriptorType::STORAGE_BUFFER,
            either(Mask::READ_ONLY_STORAGE_BUFFER, Mask::READ_WRITE_STORAGE_BUFFER),
        ),
        Kind::AccelerationStructure => (DescriptorType::ACCELERATION_STRUCTURE_KHR, Mask::ACCELERATION_STRUCTURE),
        Kind::Unknown => (DescriptorType::MUTABLE_EXT, Mask::empty()),
    }
}
