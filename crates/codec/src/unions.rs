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
