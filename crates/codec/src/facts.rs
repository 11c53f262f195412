//! What the driver said about a new object, beyond what the call that made it returns.

use vkreel_schema::Described;
use vulkanalia::vk;

use crate::wire::write_sized;
use crate::{Arena, CodecError, Cursor, decode_struct, encode_struct};

const REQUIREMENTS: u16 = 1;
const OPAQUE_ADDRESS: u16 = 2;
const HOST_ADDRESS: u16 = 3;
const LINEAR_LAYOUT: u16 = 4;
const DEVICE: u16 = 5;
const DESCRIPTOR_DATA: u16 = 6;
const UNTOLD_ADDRESS: u16 = 7;
const SUBGROUP_SIZE: u16 = 8;
const DESCRIPTOR_SIZE: u16 = 9;

/// Stored with the call that makes a device, an allocation, or something that a descriptor can name.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Of a buffer or an image, as vkreel made it.
    pub requirements: Option<vk::MemoryRequirements>,
    /// The capture-replay address of a buffer or an allocation.
    pub opaque_address: Option<u64>,
    /// Where an allocation lay in the process, on a driver whose device addresses are host pointers.
    pub host_address: Option<u64>,
    /// The program may know this buffer's device address, though no call in the capture returns it.
    pub has_untold_address: bool,
    /// Of each subresource of a linear image.
    pub linear_layouts: Vec<(vk::ImageSubresource, vk::SubresourceLayout)>,
    pub device: Option<Box<DeviceFacts>>,
    /// What makes the driver give the same descriptors for this object again, in a descriptor buffer.
    pub descriptor_data: Option<Vec<u8>>,
}

/// The physical device behind a device.
#[derive(Clone, Debug, Default)]
pub struct DeviceFacts {
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub queue_families: Vec<vk::QueueFamilyProperties>,
    /// The driver's own name and version text, where it gives them.
    pub driver: String,
    pub subgroup_size: Option<u32>,
    /// The bytes that each type takes in a descriptor buffer, on a device that has those.
    pub descriptor_sizes: Vec<(vk::DescriptorType, u32)>,
}

impl Facts {
    /// Appends those that are known, each with its tag and its length.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let mut fact = |tag: u16, write: &dyn Fn(&mut Vec<u8>)| {
            out.extend_from_slice(&tag.to_le_bytes());
            write_sized(out, write);
        };
        if let Some(requirements) = &self.requirements {
            fact(REQUIREMENTS, &|out| write(requirements, out));
        }
        for (tag, address) in [(OPAQUE_ADDRESS, self.opaque_address), (HOST_ADDRESS, self.host_address)] {
            if let Some(address) = address {
                fact(tag, &|out| out.extend_from_slice(&address.to_le_bytes()));
            }
        }
        if self.has_untold_address {
            fact(UNTOLD_ADDRESS, &|_| {});
        }
        for (subresource, layout) in &self.linear_layouts {
            fact(LINEAR_LAYOUT, &|out| {
                write(subresource, out);
                write(layout, out);
            });
        }
        if let Some(data) = &self.descriptor_data {
            fact(DESCRIPTOR_DATA, &|out| out.extend_from_slice(data));
        }
        if let Some(device) = &self.device {
            fact(DEVICE, &|out| {
                write(&device.properties, out);
                write(&device.memory, out);
                write_sized(out, |out| {
                    device.queue_families.iter().for_each(|family| write(family, out))
                });
                write_sized(out, |out| out.extend_from_slice(device.driver.as_bytes()));
            });
            if let Some(size) = device.subgroup_size {
                fact(SUBGROUP_SIZE, &|out| out.extend_from_slice(&size.to_le_bytes()));
            }
            for (kind, size) in &device.descriptor_sizes {
                fact(DESCRIPTOR_SIZE, &|out| {
                    out.extend_from_slice(&kind.as_raw().to_le_bytes());
                    out.extend_from_slice(&size.to_le_bytes());
                });
            }
        }
    }

    /// Skips the facts that it does not know.
    pub fn decode(bytes: &[u8]) -> Result<Self, CodecError> {
        let mut facts = Self::default();
        let mut bytes = Cursor::new(bytes);
        while !bytes.is_empty() {
            let tag = bytes.u16()?;
            let fact = &mut Cursor::new(bytes.sized()?);
            match tag {
                REQUIREMENTS => facts.requirements = Some(read(fact)?),
                OPAQUE_ADDRESS => facts.opaque_address = Some(fact.u64()?),
                HOST_ADDRESS => facts.host_address = Some(fact.u64()?),
                UNTOLD_ADDRESS => facts.has_untold_address = true,
                LINEAR_LAYOUT => facts.linear_layouts.push((read(fact)?, read(fact)?)),
                DESCRIPTOR_DATA => facts.descriptor_data = Some(fact.rest().to_vec()),
                DEVICE => {
                    let device = facts.device.insert(Box::default());
                    device.properties = read(fact)?;
                    device.memory = read(fact)?;
                    let families = &mut Cursor::new(fact.sized()?);
                    while !families.is_empty() {
                        device.queue_families.push(read(families)?);
                    }
                    device.driver = String::from_utf8_lossy(fact.sized()?).into_owned();
                }
                SUBGROUP_SIZE => {
                    let size = fact.u32()?;
                    facts
                        .device
                        .iter_mut()
                        .for_each(|device| device.subgroup_size = Some(size));
                }
                DESCRIPTOR_SIZE => {
                    let size = (vk::DescriptorType::from_raw(fact.u32()?.cast_signed()), fact.u32()?);
                    (facts.device.iter_mut()).for_each(|device| device.descriptor_sizes.push(size));
                }
                _ => {}
            }
        }
        Ok(facts)
    }
}

fn write<T: Described>(value: &T, out: &mut Vec<u8>) {
    // SAFETY: None of the structs among the facts has a pointer.
    unsafe { encode_struct(value, out) }
}

fn read<T: Described>(bytes: &mut Cursor) -> Result<T, CodecError> {
    decode_struct(bytes, &Arena::new()).map(|value| *value)
}
