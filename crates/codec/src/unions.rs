//! Safe reading of the unions in decoded calls. The decoder fills the member that a selector names, or else all bytes.

use vulkanalia::vk;

use crate::view::Ref;

/// The live member of a `VkAccelerationStructureGeometryDataKHR`.
pub enum GeometryData<'a> {
    Triangles(Ref<'a, vk::AccelerationStructureGeometryTrianglesDataKHR>),
    Aabbs(Ref<'a, vk::AccelerationStructureGeometryAabbsDataKHR>),
    Instances(Ref<'a, vk::AccelerationStructureGeometryInstancesDataKHR>),
}

/// The live member of a `VkDescriptorDataEXT`. A null descriptor has zeros.
pub enum DescriptorSource {
    /// An image, a sampler or both.
    Image(vk::DescriptorImageInfo),
    Buffer {
        address: u64,
        range: u64,
    },
    AccelerationStructure {
        address: u64,
    },
}

/// The live member of a `VkResourceDescriptorDataEXT`. A null descriptor of a buffer has zeros.
pub enum HeapResource<'a> {
    /// `None` for a null descriptor.
    Image(Option<(Ref<'a, vk::ImageViewCreateInfo>, vk::ImageLayout)>),
    /// Of a buffer, a texel buffer or an acceleration structure.
    Range(vk::DeviceAddressRangeEXT),
}

/// The live member of a `VkDescriptorMappingSourceDataEXT`.
pub enum MappingSource {
    ConstantOffset(vk::DescriptorMappingSourceConstantOffsetEXT),
    PushIndex(vk::DescriptorMappingSourcePushIndexEXT),
    HeapData(vk::DescriptorMappingSourceHeapDataEXT),
    /// The offset of a block in the pushed data.
    PushData(u32),
    /// The offset of an address in the pushed data.
    PushAddress(u32),
    /// An index or an address that the GPU reads from a buffer or from a shader record.
    InMemory,
}

/// The live member of a `VkIndirectCommandsTokenDataEXT`.
pub enum TokenData {
    Pushed(vk::IndirectCommandsPushConstantTokenEXT),
    VertexBuffer(vk::IndirectCommandsVertexBufferTokenEXT),
    IndexBuffer(vk::IndirectCommandsIndexBufferTokenEXT),
    ExecutionSet(vk::IndirectCommandsExecutionSetTokenEXT),
}

/// The live member of a `VkIndirectExecutionSetInfoEXT`.
pub enum ExecutionSetData<'a> {
    Pipelines(Ref<'a, vk::IndirectExecutionSetPipelineInfoEXT>),
    Shaders(Ref<'a, vk::IndirectExecutionSetShaderInfoEXT>),
}

impl Ref<'_, vk::ClearValue> {
    /// Four channels, or depth and stencil.
    pub fn words(self) -> [u32; 4] {
        // SAFETY: Any bits are integers.
        unsafe { self.color.uint32 }
    }
}

impl Ref<'_, vk::ClearColorValue> {
    /// The bits of four channels.
    pub fn words(self) -> [u32; 4] {
        // SAFETY: Any bits are integers.
        unsafe { self.uint32 }
    }
}

impl Ref<'_, vk::DeviceOrHostAddressKHR> {
    /// As a command for the device reads it.
    pub fn address(self) -> u64 {
        // SAFETY: Any bits are an address.
        unsafe { self.device_address }
    }
}

impl Ref<'_, vk::DeviceOrHostAddressConstKHR> {
    /// As a command for the device reads it.
    pub fn address(self) -> u64 {
        // SAFETY: Any bits are an address.
        unsafe { self.device_address }
    }
}

impl<'a> Ref<'a, vk::AccelerationStructureGeometryKHR> {
    /// `None` for a vendor's type of geometry, whose data is in the chain.
    pub fn data(self) -> Option<GeometryData<'a>> {
        let data = &self.value().geometry;
        // SAFETY: The type names the live member.
        unsafe {
            match self.geometry_type {
                vk::GeometryTypeKHR::TRIANGLES => Some(GeometryData::Triangles(Ref(&data.triangles))),
                vk::GeometryTypeKHR::AABBS => Some(GeometryData::Aabbs(Ref(&data.aabbs))),
                vk::GeometryTypeKHR::INSTANCES => Some(GeometryData::Instances(Ref(&data.instances))),
                _ => None,
            }
        }
    }
}

impl Ref<'_, vk::DescriptorGetInfoEXT> {
    /// `None` for a type of descriptor that a descriptor buffer cannot hold.
    pub fn source(self) -> Option<DescriptorSource> {
        use vk::DescriptorType as Type;
        // SAFETY: The type names the live member, whose pointer is null or leads into the arena.
        unsafe {
            Some(match self.type_ {
                Type::SAMPLER => DescriptorSource::Image(vk::DescriptorImageInfo {
                    sampler: self.data.sampler.as_ref().copied().unwrap_or_default(),
                    ..Default::default()
                }),
                Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT => {
                    DescriptorSource::Image(self.data.sampled_image.as_ref().copied().unwrap_or_default())
                }
                Type::UNIFORM_BUFFER
                | Type::STORAGE_BUFFER
                | Type::UNIFORM_TEXEL_BUFFER
                | Type::STORAGE_TEXEL_BUFFER => {
                    let vk::DescriptorAddressInfoEXT { address, range, .. } =
                        self.data.uniform_buffer.as_ref().copied().unwrap_or_default();
                    DescriptorSource::Buffer { address, range }
                }
                Type::ACCELERATION_STRUCTURE_KHR => DescriptorSource::AccelerationStructure {
                    address: self.data.acceleration_structure,
                },
                _ => return None,
            })
        }
    }
}

impl<'a> Ref<'a, vk::ResourceDescriptorInfoEXT> {
    /// `None` for a vendor's type of descriptor.
    pub fn resource(self) -> Option<HeapResource<'a>> {
        use vk::DescriptorType as Type;
        // SAFETY: The type names the live member, whose pointers are null or lead into the arena.
        unsafe {
            Some(match self.type_ {
                Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT => HeapResource::Image(
                    (self.data.image.as_ref()).and_then(|it| Some((Ref(it.view.as_ref()?), it.layout))),
                ),
                Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => HeapResource::Range(
                    self.data
                        .texel_buffer
                        .as_ref()
                        .map(|it| it.address_range)
                        .unwrap_or_default(),
                ),
                Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER | Type::ACCELERATION_STRUCTURE_KHR => {
                    HeapResource::Range(self.data.address_range.as_ref().copied().unwrap_or_default())
                }
                _ => return None,
            })
        }
    }
}

impl Ref<'_, vk::DescriptorSetAndBindingMappingEXT> {
    /// Where the bindings find their descriptors.
    pub fn data(self) -> MappingSource {
        use vk::DescriptorMappingSourceEXT as Source;
        // SAFETY: The source names the live member.
        unsafe {
            match self.source {
                Source::HEAP_WITH_CONSTANT_OFFSET => MappingSource::ConstantOffset(self.source_data.constant_offset),
                Source::HEAP_WITH_PUSH_INDEX => MappingSource::PushIndex(self.source_data.push_index),
                Source::RESOURCE_HEAP_DATA => MappingSource::HeapData(self.source_data.heap_data),
                Source::PUSH_DATA => MappingSource::PushData(self.source_data.push_data_offset),
                Source::PUSH_ADDRESS => MappingSource::PushAddress(self.source_data.push_address_offset),
                _ => MappingSource::InMemory,
            }
        }
    }
}

impl Ref<'_, vk::IndirectCommandsLayoutTokenEXT> {
    /// `None` for a type of token that has no data.
    pub fn details(self) -> Option<TokenData> {
        use vk::IndirectCommandsTokenTypeEXT as Type;
        // SAFETY: The type names the live member, whose pointer is null or leads into the arena.
        unsafe {
            Some(match self.type_ {
                Type::PUSH_CONSTANT | Type::SEQUENCE_INDEX | Type::PUSH_DATA | Type::PUSH_DATA_SEQUENCE_INDEX => {
                    TokenData::Pushed(*self.data.push_constant.as_ref()?)
                }
                Type::VERTEX_BUFFER => TokenData::VertexBuffer(*self.data.vertex_buffer.as_ref()?),
                Type::INDEX_BUFFER => TokenData::IndexBuffer(*self.data.index_buffer.as_ref()?),
                Type::EXECUTION_SET => TokenData::ExecutionSet(*self.data.execution_set.as_ref()?),
                _ => return None,
            })
        }
    }
}

impl<'a> Ref<'a, vk::IndirectExecutionSetCreateInfoEXT> {
    /// What the set holds at first.
    pub fn data(self) -> Option<ExecutionSetData<'a>> {
        use vk::IndirectExecutionSetInfoTypeEXT as Type;
        // SAFETY: The type names the live member, whose pointer is null or leads into the arena.
        unsafe {
            match self.type_ {
                Type::PIPELINES => Some(ExecutionSetData::Pipelines(Ref(self.info.pipeline_info.as_ref()?))),
                Type::SHADER_OBJECTS => Some(ExecutionSetData::Shaders(Ref(self.info.shader_info.as_ref()?))),
                _ => None,
            }
        }
    }
}
