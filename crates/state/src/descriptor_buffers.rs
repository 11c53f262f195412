//! What the bytes in descriptor buffers and heaps mean, from the calls in which the driver gave them to the program.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DeviceId, Id, ObjectId};
use vkreel_codec::{Call, DescriptorSource, HeapResource, Ref, id, match_call, visit_call_handles};
use vkreel_format::{Body, Record};
use vulkanalia::vk;

use crate::descriptors::{Descriptor, DescriptorValue};
use crate::implied::{Implied, is_implied};
use crate::objects::ObjectTable;

/// Entries of destroyed objects are dropped whenever the table has doubled from at least this size.
const FIRST_SWEEP: usize = 256;

/// Where a descriptor is meant to lie. A driver may lay out the two kinds differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DescriptorHome {
    Buffer,
    Heap,
}

/// The descriptors that the driver has given as bytes.
#[derive(Clone, Default)]
pub struct GivenDescriptors {
    given: FxHashMap<(DeviceId, DescriptorHome, Box<[u8]>), GivenDescriptor>,
    size_after_sweep: usize,
}

#[derive(Clone)]
pub(crate) struct GivenDescriptor {
    descriptor: Descriptor,
    /// Those that the call names, and those that its addresses lie in.
    objects: Box<[ObjectId]>,
    pub call: Record,
    /// The number of that record.
    order: u64,
}

impl GivenDescriptor {
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().copied()
    }
}

impl GivenDescriptors {
    /// Whether the program has asked for none that is still of use.
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// What exactly these bytes were given for. A texel buffer is described as a buffer, and a heap's views and
    /// samplers are [implied](ObjectTable::implied_objects).
    pub fn find(&self, device: DeviceId, home: DescriptorHome, bytes: &[u8]) -> Option<Descriptor> {
        self.given
            .get(&(device, home, bytes.into()))
            .map(|given| given.descriptor)
    }

    /// The number of bytes in each type of descriptor that the program has asked for.
    pub fn sizes(&self, device: DeviceId, home: DescriptorHome) -> FxHashMap<vk::DescriptorType, usize> {
        let own = self.given.iter().filter(|(key, _)| (key.0, key.1) == (device, home));
        own.map(|((.., bytes), given)| (given.descriptor.descriptor_type, bytes.len()))
            .collect()
    }

    /// Those whose objects are usable, in the order of their calls.
    pub(crate) fn usable(&self, objects: &ObjectTable) -> Vec<&GivenDescriptor> {
        let mut given = Vec::from_iter(self.given.values());
        given.retain(|given| given.objects().all(|it| objects.is_usable(it)));
        given.sort_unstable_by_key(|given| given.order);
        given
    }

    /// The layer stores a call of its own for each descriptor of a heap. `record` holds `call`.
    pub(crate) fn add(&mut self, call: Call, record: Record, order: u64, objects: &ObjectTable) -> Option<()> {
        let (device, home, descriptor, bytes) = match_call! { call;
            GetDescriptorEXT(it) => {
                let descriptor = for_buffer(it.get(|it| &it.descriptor_info)?, id(it.device), objects)?;
                (it.device, DescriptorHome::Buffer, descriptor, it.bytes(|it| &it.descriptor))
            },
            WriteResourceDescriptorsEXT(it) => {
                let descriptor = for_heap(it.get(|it| &it.resources)?, it.device, objects)?;
                (it.device, DescriptorHome::Heap, descriptor, it.get(|it| &it.descriptors)?.bytes(|it| &it.address))
            },
            WriteSamplerDescriptorsEXT(it) => {
                let sampler = Implied::sampler(it.device, it.get(|it| &it.samplers)?).id.cast();
                let value = DescriptorValue::Image { view: Id::NULL, sampler, layout: vk::ImageLayout::UNDEFINED };
                let descriptor = Descriptor { descriptor_type: vk::DescriptorType::SAMPLER, value };
                (it.device, DescriptorHome::Heap, descriptor, it.get(|it| &it.descriptors)?.bytes(|it| &it.address))
            },
            _ => return None,
        };
        let mut named = Vec::from_iter(descriptor.objects().filter(|it| !is_implied(*it)));
        if let Body::ApiCall(stored) = record.body() {
            visit_call_handles(stored.command(), stored.args, |_, id| named.extend(id.non_null())).ok()?;
        }
        let given = GivenDescriptor {
            descriptor,
            objects: named.into(),
            call: record,
            order,
        };
        self.given.insert((id(device), home, bytes.into()), given);
        if self.given.len() >= FIRST_SWEEP.max(2 * self.size_after_sweep) {
            self.given
                .retain(|_, given| given.objects().all(|it| objects.is_alive(it)));
            self.size_after_sweep = self.given.len();
        }
        Some(())
    }
}

fn for_buffer(info: Ref<vk::DescriptorGetInfoEXT>, device: DeviceId, objects: &ObjectTable) -> Option<Descriptor> {
    let value = match info.source()? {
        DescriptorSource::Image(image) => DescriptorValue::of_image(&image),
        DescriptorSource::Buffer { address, range } => buffer_at(address, range, device, objects)?,
        DescriptorSource::AccelerationStructure { address } => structure_at(address, device, objects)?,
    };
    Some(Descriptor {
        descriptor_type: info.type_,
        value,
    })
}

fn for_heap(info: Ref<vk::ResourceDescriptorInfoEXT>, device: vk::Device, objects: &ObjectTable) -> Option<Descriptor> {
    let value = match info.resource()? {
        HeapResource::Image(image) => DescriptorValue::Image {
            view: image.map_or(Id::NULL, |(view, _)| Implied::view(device, view).id.cast()),
            sampler: Id::NULL,
            layout: image.map(|(_, layout)| layout).unwrap_or_default(),
        },
        HeapResource::Range(range) if info.type_ == vk::DescriptorType::ACCELERATION_STRUCTURE_KHR => {
            structure_at(range.address, id(device), objects)?
        }
        HeapResource::Range(range) => buffer_at(range.address, range.size, id(device), objects)?,
    };
    Some(Descriptor {
        descriptor_type: info.type_,
        value,
    })
}

fn buffer_at(address: u64, range: u64, device: DeviceId, objects: &ObjectTable) -> Option<DescriptorValue> {
    let (buffer, offset) = objects
        .device(device)?
        .buffer_addresses
        .find(address)
        .unwrap_or_default();
    Some(DescriptorValue::Buffer { buffer, offset, range })
}

fn structure_at(address: u64, device: DeviceId, objects: &ObjectTable) -> Option<DescriptorValue> {
    let found = objects.device(device)?.structure_addresses.find(address);
    Some(DescriptorValue::AccelerationStructure(
        found.map_or(Id::NULL, |(structure, _)| structure),
    ))
}
