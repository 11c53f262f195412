//! The sets in descriptor buffers, from the host's writes to them and the calls in which the driver gave those bytes.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, DeviceId, Id, SetLayoutId};
use vkreel_commands::SetBinding;
use vkreel_state::{Descriptor, DescriptorSet, DescriptorValue};
use vulkanalia::vk;

use crate::lock::lock;
use crate::objects::{BufferPlace, Objects};

/// A buffer, an offset, a layout and a time.
type SetKey = (BufferId, u64, SetLayoutId, u32);
/// The bytes in each type of descriptor.
type Sizes = Arc<FxHashMap<vk::DescriptorType, usize>>;

/// A set whose descriptors are worked out when they are first wanted.
pub(crate) struct BufferSet {
    pub place: BufferPlace,
    layout: SetLayoutId,
    time: u32,
    sizes: Sizes,
    contents: OnceLock<Option<DescriptorSet>>,
}

#[derive(Default)]
pub(crate) struct BufferSets {
    sets: Mutex<FxHashMap<SetKey, Arc<BufferSet>>>,
    /// By device.
    sizes: Mutex<FxHashMap<DeviceId, Sizes>>,
}

impl BufferSets {
    /// The set at a device address, as the event at `position` finds it.
    pub fn at(&self, address: u64, layout: SetLayoutId, position: u32, objects: &Objects) -> Option<Arc<BufferSet>> {
        let device = objects.get(layout)?.device;
        let place = objects.buffer_at(device, position, address)?;
        let written = objects.descriptor_memory.0.get(&place.resource_id);
        let time = written
            .and_then(|it| it.times.iter().rfind(|time| **time <= position))
            .copied()
            .unwrap_or(0);
        let new = || {
            let given = objects.tracker.given_descriptors();
            let sizes = lock(&self.sizes)
                .entry(device)
                .or_insert_with(|| given.sizes(device).into())
                .clone();
            Arc::new(BufferSet {
                place,
                layout,
                time,
                sizes,
                contents: OnceLock::new(),
            })
        };
        let key = (place.resource_id, place.byte_offset, layout, time);
        Some(lock(&self.sets).entry(key).or_insert_with(new).clone())
    }
}

impl BufferSet {
    /// It lacks the elements whose bytes are not those of a descriptor that the driver gave.
    pub fn contents(&self, objects: &Objects) -> Option<&DescriptorSet> {
        let decode = || {
            let layout = objects.set_layout(self.layout)?;
            let mut set = DescriptorSet::new(Id::NULL, self.layout, layout, Some(u32::MAX));
            for binding in layout.bindings.iter() {
                self.decode_binding(binding, objects, &mut set);
            }
            Some(set)
        };
        self.contents.get_or_init(decode).as_ref()
    }

    fn decode_binding(&self, binding: &SetBinding, objects: &Objects, set: &mut DescriptorSet) -> Option<()> {
        let written = objects
            .descriptor_memory
            .0
            .get(&self.place.resource_id)
            .filter(|it| !it.is_copied_to)?;
        let device = objects.get(self.layout)?.device;
        let descriptor_type = binding.descriptor_type;
        let start = self
            .place
            .byte_offset
            .checked_add(objects.get(self.layout)?.binding_offset(binding.number)?)?;
        let is_inline = descriptor_type == vk::DescriptorType::INLINE_UNIFORM_BLOCK;
        let (size, step) = if is_inline {
            (4, 4)
        } else {
            ((*self.sizes.get(&descriptor_type)?).max(1), 1)
        };
        let mut bytes = vec![0; size];
        for index in written.elements(start, size as u64, (binding.count / step).into()) {
            written.read(start.saturating_add(index * size as u64), &mut bytes, self.time);
            let descriptor = match bytes.first_chunk() {
                Some(word) if is_inline => Some(Descriptor {
                    descriptor_type,
                    value: DescriptorValue::InlineWord(*word),
                }),
                _ => objects.tracker.given_descriptors().find(device, &bytes),
            };
            // A driver may give one set of bytes for two types, and the layout says which is meant.
            if let Some(descriptor) = descriptor {
                set.put(
                    binding.number,
                    index as u32 * step,
                    Descriptor {
                        descriptor_type,
                        ..descriptor
                    },
                );
            }
        }
        Some(())
    }
}
