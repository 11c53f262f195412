//! What the bytes in descriptor buffers mean, from the calls in which the driver gave them to the program.
#![allow(unsafe_code)]

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Ref};
use vkreel_format::{Body, Record};
use vkreel_schema::args;
use vulkanalia::vk::{self, DescriptorType as Type};

use crate::{Descriptor, DescriptorValue, Tracker, id};

/// Entries of destroyed objects are dropped whenever their table has doubled from at least this size.
const FIRST_SWEEP: usize = 256;

type DeviceAndBytes = (u64, Box<[u8]>);

#[derive(Clone, Default)]
pub(crate) struct DescriptorBuffers {
    /// With the number of the record that gave it, and that record.
    given: FxHashMap<DeviceAndBytes, (Descriptor, u64, Record)>,
    /// The size of each buffer, by its device, address and id.
    addresses: BTreeMap<(u64, u64, u64), u64>,
    /// The size of the largest buffer so far, which bounds a search.
    longest: u64,
    /// By device and address.
    structures: FxHashMap<(u64, u64), u64>,
    size_after_sweep: usize,
}

impl Tracker {
    /// The live buffer that holds a device address, and the offset in it.
    pub fn buffer_at(&self, device: u64, address: u64) -> Option<(u64, u64)> {
        let known = &self.descriptor_buffers;
        let mut near = known
            .addresses
            .range((device, address.saturating_sub(known.longest), 0)..=(device, address, !0));
        let found = near.rfind(|((_, start, buffer), size)| address - start < **size && self.is_alive(*buffer));
        found.map(|((_, start, buffer), _)| (*buffer, address - start))
    }

    /// The live acceleration structure that has a device address.
    pub fn structure_at(&self, device: u64, address: u64) -> Option<u64> {
        self.descriptor_buffers
            .structures
            .get(&(device, address))
            .copied()
            .filter(|id| self.is_alive(*id))
    }

    /// What `vkGetDescriptorEXT` gave exactly these bytes for. A texel buffer is described as a buffer.
    pub fn descriptor_of(&self, device: u64, bytes: &[u8]) -> Option<Descriptor> {
        self.descriptor_buffers
            .given
            .get(&(device, bytes.into()))
            .map(|given| given.0)
    }

    /// The number of bytes in each type of descriptor that the program has asked for.
    pub fn descriptor_sizes(&self, device: u64) -> FxHashMap<Type, usize> {
        let given = self.descriptor_buffers.given.iter().filter(|(key, _)| key.0 == device);
        given
            .map(|((_, bytes), given)| (given.0.descriptor_type, bytes.len()))
            .collect()
    }

    /// Where a binding lies in a descriptor buffer, if the program has asked.
    pub fn binding_offset(&self, set_layout: u64, binding: u32) -> Option<u64> {
        let arena = Arena::new();
        self.object(set_layout)?.notes.iter().find_map(|note| {
            let Body::ApiCall(call) = note.body() else { return None };
            let args = call
                .decode(&arena)
                .ok()?
                .try_args::<args::GetDescriptorSetLayoutBindingOffsetEXT>()?;
            args.get(|args| &args.offset)
                .filter(|_| args.binding == binding)
                .map(|offset| *offset)
        })
    }

    /// The descriptors whose objects are usable and the calls that gave them, in the order of those calls.
    pub(crate) fn given_descriptors(&self) -> Vec<(u64, Descriptor, &Record)> {
        let mut given: Vec<_> = self.descriptor_buffers.given.iter().collect();
        given.retain(|((device, _), (descriptor, ..))| {
            descriptor
                .objects()
                .chain([*device])
                .all(|object| self.is_usable(object))
        });
        given.sort_unstable_by_key(|(_, given)| given.1);
        given
            .into_iter()
            .map(|((device, _), (descriptor, _, record))| (*device, *descriptor, record))
            .collect()
    }

    pub(crate) fn add_buffer_address(&mut self, device: u64, address: u64, buffer: u64, size: u64) {
        self.descriptor_buffers
            .addresses
            .insert((device, address, buffer), size);
        self.descriptor_buffers.longest = self.descriptor_buffers.longest.max(size);
        self.sweep_descriptors();
    }

    pub(crate) fn add_structure_address(&mut self, device: u64, address: u64, structure: u64) {
        self.descriptor_buffers.structures.insert((device, address), structure);
        self.sweep_descriptors();
    }

    pub(crate) fn add_descriptor(&mut self, args: Ref<args::GetDescriptorEXT>, record: Record) -> Option<()> {
        let device = id(args.device);
        let info = args.get(|args| &args.descriptor_info)?;
        let descriptor = Descriptor {
            descriptor_type: info.type_,
            value: self.described(device, info.value())?,
        };
        let key = (device, args.bytes(|args| &args.descriptor).into());
        self.descriptor_buffers
            .given
            .insert(key, (descriptor, self.record_count, record));
        self.sweep_descriptors();
        Some(())
    }

    /// `info` is decoded.
    fn described(&self, device: u64, info: &vk::DescriptorGetInfoEXT) -> Option<DescriptorValue> {
        // SAFETY: Decoding has checked that the type selects the live member, whose pointer is null or valid.
        unsafe {
            Some(match info.type_ {
                Type::SAMPLER => {
                    let sampler = info.data.sampler.as_ref().copied().unwrap_or_default();
                    DescriptorValue::Image {
                        view: 0,
                        sampler: id(sampler),
                        layout: vk::ImageLayout::UNDEFINED,
                    }
                }
                Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT => {
                    let image = info.data.sampled_image.as_ref().copied().unwrap_or_default();
                    let view = id(image.image_view);
                    let sampler = id(image.sampler);
                    DescriptorValue::Image {
                        view,
                        sampler,
                        layout: image.image_layout,
                    }
                }
                Type::UNIFORM_BUFFER
                | Type::STORAGE_BUFFER
                | Type::UNIFORM_TEXEL_BUFFER
                | Type::STORAGE_TEXEL_BUFFER => {
                    let bytes = info.data.uniform_buffer.as_ref().copied().unwrap_or_default();
                    let (buffer, offset) = self.buffer_at(device, bytes.address).unwrap_or_default();
                    DescriptorValue::Buffer {
                        buffer,
                        offset,
                        range: bytes.range,
                    }
                }
                Type::ACCELERATION_STRUCTURE_KHR => DescriptorValue::AccelerationStructure(
                    self.structure_at(device, info.data.acceleration_structure).unwrap_or(0),
                ),
                _ => return None,
            })
        }
    }

    fn sweep_descriptors(&mut self) {
        let size = |known: &DescriptorBuffers| known.given.len() + known.addresses.len() + known.structures.len();
        if size(&self.descriptor_buffers) >= FIRST_SWEEP.max(2 * self.descriptor_buffers.size_after_sweep) {
            let mut known = std::mem::take(&mut self.descriptor_buffers);
            known
                .given
                .retain(|key, given| given.0.objects().chain([key.0]).all(|object| self.is_alive(object)));
            known.addresses.retain(|(.., buffer), _| self.is_alive(*buffer));
            known.structures.retain(|_, structure| self.is_alive(*structure));
            self.descriptor_buffers = DescriptorBuffers {
                size_after_sweep: size(&known),
                ..known
            };
        }
    }
}
