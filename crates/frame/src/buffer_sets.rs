//! The sets whose descriptors lie in the program's memory, from the bytes there and the calls in which the driver gave
//! those bytes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use vkreel_codec::Arena;
use vkreel_codec::ids::{DeviceId, Id, SetLayoutId};
use vkreel_commands::{SetBinding, SetLayout};
use vkreel_schema::args;
use vkreel_state::{Descriptor, DescriptorHome, DescriptorSet, DescriptorValue};
use vulkanalia::vk::{self, DescriptorType};

use crate::lock::lock;
use crate::objects::{BufferPlace, Objects};

/// The bytes in each type of descriptor.
type Sizes = Arc<FxHashMap<DescriptorType, usize>>;

/// Evenly spaced descriptors, as a buffer holds them from some time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub place: BufferPlace,
    /// 0 where all elements are one descriptor.
    pub stride: u64,
    pub count: u32,
    pub time: u32,
}

/// Where a binding that is mapped to heaps finds its descriptors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Placement {
    /// The second run has the samplers of combined descriptors.
    Heap(Run, Option<Run>),
    Buffer(BufferPlace),
    Structure(vkreel_codec::ids::StructureId),
    Inline(Vec<u8>),
}

/// A binding's number, its type, its number of elements and, if that is known, where they are.
pub(crate) type MappedBinding = (u32, DescriptorType, u32, Option<Placement>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum SetSource {
    /// With the time.
    Buffer(BufferPlace, SetLayoutId, u32),
    /// Sorted by number.
    Heaps(Arc<[MappedBinding]>),
}

/// A set whose descriptors are worked out when they are first wanted.
pub(crate) struct BufferSet {
    source: SetSource,
    finder: Finder,
    contents: OnceLock<Option<DescriptorSet>>,
}

/// The sets of one bind point that lie in memory.
#[derive(Clone, Default)]
pub(crate) struct MemorySets {
    pub sets: BTreeMap<u32, Arc<BufferSet>>,
    /// Why the descriptors of some resources are not known, as sentences.
    pub gaps: Vec<String>,
}

/// Tells what bytes in memory stand for.
#[derive(Clone)]
pub(crate) struct Finder {
    device: DeviceId,
    home: DescriptorHome,
    sizes: Sizes,
    /// The different sizes, largest first.
    tried: Arc<[usize]>,
}

/// Each set stays for as long as the model.
#[derive(Default)]
pub(crate) struct BufferSets {
    sets: Mutex<FxHashMap<SetSource, Arc<BufferSet>>>,
    finders: Mutex<FxHashMap<(DeviceId, DescriptorHome), Finder>>,
}

impl BufferSets {
    /// The set at a place in a descriptor buffer, as the event at `position` finds it.
    pub fn in_buffer(
        &self,
        place: BufferPlace,
        layout: SetLayoutId,
        position: u32,
        objects: &Objects,
    ) -> Option<Arc<BufferSet>> {
        let time = objects.descriptor_memory.of(place.resource_id)?.time_for(position);
        let finder = self.finder(objects.get(layout)?.device, DescriptorHome::Buffer, objects);
        Some(self.shared(SetSource::Buffer(place, layout, time), finder))
    }

    pub fn in_heaps(&self, bindings: Vec<MappedBinding>, device: DeviceId, objects: &Objects) -> Arc<BufferSet> {
        self.shared(
            SetSource::Heaps(bindings.into()),
            self.finder(device, DescriptorHome::Heap, objects),
        )
    }

    pub fn finder(&self, device: DeviceId, home: DescriptorHome, objects: &Objects) -> Finder {
        let new = || {
            let mut sizes = objects.tracker.given_descriptors().sizes(device, home);
            let mut tried = Vec::from_iter(sizes.values().copied().filter(|size| *size != 0));
            tried.sort_unstable_by(|one, other| other.cmp(one));
            tried.dedup();
            let stated = objects
                .tracker
                .device(device)
                .filter(|_| home == DescriptorHome::Buffer);
            for (kind, size) in stated.iter().flat_map(|it| &it.facts.descriptor_sizes) {
                sizes.entry(*kind).or_insert(*size as usize);
            }
            Finder {
                device,
                home,
                sizes: sizes.into(),
                tried: tried.into(),
            }
        };
        lock(&self.finders).entry((device, home)).or_insert_with(new).clone()
    }

    fn shared(&self, source: SetSource, finder: Finder) -> Arc<BufferSet> {
        let new = |source: &SetSource| {
            Arc::new(BufferSet {
                source: source.clone(),
                finder,
                contents: OnceLock::new(),
            })
        };
        lock(&self.sets).entry(source).or_insert_with_key(new).clone()
    }
}

impl Finder {
    /// The descriptor that these bytes begin with, and its size. They are as many as [`Finder::largest`].
    pub fn find(&self, bytes: &[u8], objects: &Objects) -> Option<(Descriptor, usize)> {
        let given = objects.tracker.given_descriptors();
        (self.tried.iter()).find_map(|size| Some((given.find(self.device, self.home, bytes.get(..*size)?)?, *size)))
    }

    pub fn largest(&self) -> usize {
        self.tried.first().copied().unwrap_or(0)
    }

    /// The elements of a run that hold a descriptor.
    fn descriptors(&self, run: Run, objects: &Objects) -> Vec<(u32, Descriptor)> {
        let Some(written) = objects.descriptor_memory.of(run.place.resource_id) else {
            return Vec::new();
        };
        let start = run.place.byte_offset;
        let mut bytes = vec![0; self.largest()];
        let mut at = |index: u64| {
            written.read(start.saturating_add(index * run.stride), &mut bytes, run.time);
            Some((index as u32, self.find(&bytes, objects)?.0))
        };
        match run.stride {
            0 => (0..run.count.into()).map_while(at).collect(),
            _ => written
                .elements(start, run.stride, run.count.into())
                .filter_map(&mut at)
                .collect(),
        }
    }
}

impl BufferSet {
    /// It lacks the elements whose bytes are not those of a descriptor that the driver gave.
    pub fn contents(&self, objects: &Objects) -> Option<&DescriptorSet> {
        let decode = || match &self.source {
            SetSource::Buffer(place, id, time) => {
                let layout = objects.set_layout(*id)?;
                let mut set = DescriptorSet::new(Id::NULL, *id, layout, Some(u32::MAX));
                for binding in layout.bindings.iter() {
                    self.decode_in_buffer(binding, (*place, *time), objects, &mut set);
                }
                Some(set)
            }
            SetSource::Heaps(bindings) => Some(self.decode_in_heaps(bindings, objects)),
        };
        self.contents.get_or_init(decode).as_ref()
    }

    fn decode_in_buffer(
        &self,
        binding: &SetBinding,
        (mut place, time): (BufferPlace, u32),
        objects: &Objects,
        set: &mut DescriptorSet,
    ) -> Option<()> {
        let descriptor_type = binding.descriptor_type;
        place.byte_offset = place
            .byte_offset
            .checked_add(binding_offset(set.layout, binding.number, objects)?)?;
        let size_of = |kind: &DescriptorType| self.finder.sizes.get(kind).copied();
        let stride = match descriptor_type {
            DescriptorType::INLINE_UNIFORM_BLOCK => {
                let written = objects.descriptor_memory.of(place.resource_id)?;
                for index in written.elements(place.byte_offset, 4, (binding.count / 4).into()) {
                    let mut word = [0; 4];
                    written.read(place.byte_offset.saturating_add(4 * index), &mut word, time);
                    set.put(binding.number, 4 * index as u32, inline(word));
                }
                return Some(());
            }
            DescriptorType::MUTABLE_EXT => mutable_types(set.layout, binding.number, objects)?
                .iter()
                .filter_map(size_of)
                .max()?,
            _ => size_of(&descriptor_type)?,
        };
        let run = Run {
            place,
            stride: stride.max(1) as u64,
            count: binding.count,
            time,
        };
        for (element, mut descriptor) in self.finder.descriptors(run, objects) {
            // A driver may give one set of bytes for two types, and the layout says which is meant.
            if descriptor_type != DescriptorType::MUTABLE_EXT {
                descriptor.descriptor_type = descriptor_type;
            }
            set.put(binding.number, element, descriptor);
        }
        Some(())
    }

    fn decode_in_heaps(&self, bindings: &[MappedBinding], objects: &Objects) -> DescriptorSet {
        let described = bindings.iter().map(|&(number, descriptor_type, count, _)| SetBinding {
            number,
            descriptor_type,
            count,
            stages: vk::ShaderStageFlags::ALL,
            flags: vk::DescriptorBindingFlags::PARTIALLY_BOUND,
            immutable_samplers: Vec::new(),
        });
        let layout = SetLayout {
            flags: Default::default(),
            bindings: described.collect(),
        };
        let mut set = DescriptorSet::new(Id::NULL, Id::NULL, &layout, None);
        for &(number, descriptor_type, _, ref placement) in bindings {
            let mut put = |value| set.put(number, 0, Descriptor { descriptor_type, value });
            match placement {
                Some(Placement::Heap(run, samplers)) => {
                    let samplers = samplers.iter().flat_map(|run| self.finder.descriptors(*run, objects));
                    let samplers = FxHashMap::from_iter(samplers);
                    for (element, mut descriptor) in self.finder.descriptors(*run, objects) {
                        if let DescriptorValue::Image { sampler, .. } = &mut descriptor.value
                            && let Some(DescriptorValue::Image { sampler: own, .. }) =
                                samplers.get(&element).map(|it| it.value)
                        {
                            *sampler = own;
                        }
                        set.put(number, element, descriptor);
                    }
                }
                Some(Placement::Buffer(place)) => put(DescriptorValue::Buffer {
                    buffer: place.resource_id,
                    offset: place.byte_offset,
                    range: vk::WHOLE_SIZE,
                }),
                Some(Placement::Structure(structure)) => put(DescriptorValue::AccelerationStructure(*structure)),
                Some(Placement::Inline(bytes)) => {
                    for (word, offset) in bytes.as_chunks().0.iter().zip((0..).step_by(4)) {
                        set.put(number, offset, inline(*word));
                    }
                }
                None => {}
            }
        }
        set
    }
}

/// Where a binding lies in its set. A program need not ask for that of a layout's first, which drivers put at the start.
pub(crate) fn binding_offset(layout: SetLayoutId, binding: u32, objects: &Objects) -> Option<u64> {
    let asked = |number| objects.get(layout)?.binding_offset(number);
    asked(binding).or_else(|| {
        let mut bindings = objects.set_layout(layout)?.bindings.iter().filter(|it| it.count > 0);
        let is_first = bindings.all(|it| it.number >= binding && asked(it.number) != Some(0));
        is_first.then_some(0)
    })
}

fn inline(word: [u8; 4]) -> Descriptor {
    Descriptor {
        descriptor_type: DescriptorType::INLINE_UNIFORM_BLOCK,
        value: DescriptorValue::InlineWord(word),
    }
}

/// The types that a mutable binding can hold. Each element takes the room of the largest.
fn mutable_types(layout: SetLayoutId, binding: u32, objects: &Objects) -> Option<Vec<DescriptorType>> {
    let arena = Arena::new();
    let creation = objects.get(layout)?.creation_call().decode(&arena).ok()?;
    let info = creation
        .try_args::<args::CreateDescriptorSetLayout>()?
        .get(|it| &it.create_info)?;
    let index = info
        .list(|it| &it.bindings)
        .iter()
        .position(|it| it.binding == binding)?;
    let lists = info.find::<vk::MutableDescriptorTypeCreateInfoEXT>()?;
    let list = lists.list(|it| &it.mutable_descriptor_type_lists).at(index)?;
    Some(list.list(|it| &it.descriptor_types).to_vec())
}
