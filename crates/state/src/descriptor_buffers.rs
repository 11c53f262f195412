//! What the bytes in descriptor buffers mean, from the calls in which the driver gave them to the program.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{DeviceId, Id, ObjectId};
use vkreel_codec::{DescriptorSource, Ref, id};
use vkreel_format::Record;
use vkreel_schema::args;
use vulkanalia::vk;

use crate::descriptors::{Descriptor, DescriptorValue};
use crate::objects::ObjectTable;

/// Entries of destroyed objects are dropped whenever the table has doubled from at least this size.
const FIRST_SWEEP: usize = 256;

/// What `vkGetDescriptorEXT` has given.
#[derive(Clone, Default)]
pub struct GivenDescriptors {
    /// By device and bytes.
    given: FxHashMap<(DeviceId, Box<[u8]>), GivenDescriptor>,
    size_after_sweep: usize,
}

#[derive(Clone)]
pub(crate) struct GivenDescriptor {
    pub device: DeviceId,
    pub descriptor: Descriptor,
    pub call: Record,
    /// The number of that record.
    order: u64,
}

impl GivenDescriptor {
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.descriptor.objects().chain([self.device.into()])
    }
}

impl GivenDescriptors {
    /// What exactly these bytes were given for. A texel buffer is described as a buffer.
    pub fn find(&self, device: DeviceId, bytes: &[u8]) -> Option<Descriptor> {
        self.given.get(&(device, bytes.into())).map(|given| given.descriptor)
    }

    /// The number of bytes in each type of descriptor that the program has asked for.
    pub fn sizes(&self, device: DeviceId) -> FxHashMap<vk::DescriptorType, usize> {
        let own = self.given.iter().filter(|(_, given)| given.device == device);
        own.map(|((_, bytes), given)| (given.descriptor.descriptor_type, bytes.len()))
            .collect()
    }

    /// Those whose objects are usable, in the order of their calls.
    pub(crate) fn usable(&self, objects: &ObjectTable) -> Vec<&GivenDescriptor> {
        let mut given = Vec::from_iter(self.given.values());
        given.retain(|given| given.objects().all(|it| objects.is_usable(it)));
        given.sort_unstable_by_key(|given| given.order);
        given
    }

    pub(crate) fn add(
        &mut self,
        args: Ref<args::GetDescriptorEXT>,
        call: Record,
        order: u64,
        objects: &ObjectTable,
    ) -> Option<()> {
        let device = id(args.device);
        let info = args.get(|args| &args.descriptor_info)?;
        let value = match info.source()? {
            DescriptorSource::Image(image) => DescriptorValue::of_image(&image),
            DescriptorSource::Buffer { address, range } => {
                let found = objects.device(device)?.buffer_addresses.find(address);
                let (buffer, offset) = found.unwrap_or_default();
                DescriptorValue::Buffer { buffer, offset, range }
            }
            DescriptorSource::AccelerationStructure { address } => {
                let found = objects.device(device)?.structure_addresses.find(address);
                DescriptorValue::AccelerationStructure(found.map_or(Id::NULL, |(structure, _)| structure))
            }
        };
        let descriptor = Descriptor {
            descriptor_type: info.type_,
            value,
        };
        let key = (device, args.bytes(|args| &args.descriptor).into());
        let given = GivenDescriptor {
            device,
            descriptor,
            call,
            order,
        };
        self.given.insert(key, given);
        if self.given.len() >= FIRST_SWEEP.max(2 * self.size_after_sweep) {
            self.given
                .retain(|_, given| given.objects().all(|it| objects.is_alive(it)));
            self.size_after_sweep = self.given.len();
        }
        Some(())
    }
}
