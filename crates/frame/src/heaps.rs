//! The descriptors that an event finds in the program's memory: in descriptor buffers, or in heaps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, Id, SetLayoutId};
use vkreel_commands::StateToken;
use vkreel_shader::{Resource, ResourceKind};
use vkreel_state::{Descriptor, DescriptorHome};
use vulkanalia::vk::{BufferUsageFlags, DescriptorType};

use crate::bound::{BindPoint, BoundHeap, BoundSet};
use crate::buffer_sets::{MappedBinding, MemorySets, Placement, Run, binding_offset};
use crate::heap_mappings::{HeapOffset, Mapping, Mappings, Source, kind_of};
use crate::objects::BufferPlace;
use crate::shaders::Shader;
use crate::state::EventState;

/// A descriptor in a heap starts at a multiple of this.
const HEAP_STEP: u64 = 4;
/// An array whose elements are all one descriptor shows this many at most.
const MAX_REPEATS: u32 = 1 << 16;

/// Vulkan has one heap for samplers, and one for all else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HeapKind {
    Resource,
    Sampler,
}

impl EventState<'_> {
    /// Whether its shaders find their descriptors through heaps.
    pub fn uses_heaps(&self) -> bool {
        self.bound.uses_heaps
    }

    /// Where a heap starts, if one is bound.
    pub fn heap(&self, kind: HeapKind) -> Option<BufferPlace> {
        Some(self.bound_heap(kind)?.place)
    }

    fn bound_heap(&self, kind: HeapKind) -> Option<BoundHeap> {
        self.bound.heaps[kind as usize].filter(|_| self.uses_heaps())
    }

    /// Each descriptor in a heap, with its offset there. Null descriptors are left out.
    pub fn heap_contents(&self, kind: HeapKind) -> impl Iterator<Item = (u64, Descriptor)> {
        let objects = &self.model.objects;
        let found = self
            .bound_heap(kind)
            .and_then(|heap| Some((heap, objects.descriptor_memory.of(heap.place.resource_id)?)));
        found.into_iter().flat_map(move |(heap, written)| {
            let finder = (self.model.buffer_sets).finder(self.model.device(&self.event), DescriptorHome::Heap, objects);
            let (mut bytes, mut next) = (vec![0; finder.largest()], 0);
            let steps = written.elements(heap.place.byte_offset, HEAP_STEP, heap.size / HEAP_STEP);
            steps.map(|step| step * HEAP_STEP).filter_map(move |offset| {
                (offset >= next).then_some(())?;
                written.read(heap.place.byte_offset + offset, &mut bytes, self.event.position);
                bytes.iter().any(|byte| *byte != 0).then_some(())?;
                let (descriptor, size) = finder
                    .find(&bytes, objects)
                    .filter(|(it, _)| it.objects().next().is_some())?;
                next = offset + size as u64;
                Some((offset, descriptor))
            })
        })
    }

    /// Whether a buffer is one of the bound heaps, or holds a bound set.
    pub(crate) fn has_descriptors_in(&self, buffer: BufferId) -> bool {
        if self.uses_heaps() {
            return self
                .bound
                .heaps
                .iter()
                .flatten()
                .any(|it| it.place.resource_id == buffer);
        }
        let mut slots = self
            .bind_point()
            .into_iter()
            .flat_map(|point| &self.bound.programs[point as usize].sets);
        slots.any(|slot| matches!(slot.set, BoundSet::InBuffer(place, _) if place.resource_id == buffer))
    }

    pub(crate) fn memory_sets(&self, point: BindPoint) -> &MemorySets {
        self.memory_sets[point as usize].get_or_init(|| match self.uses_heaps() {
            true => self.sets_in_heaps(point),
            false => self.sets_in_buffers(point),
        })
    }

    fn sets_in_buffers(&self, point: BindPoint) -> MemorySets {
        let (mut found, model) = (MemorySets::default(), self.model);
        for (number, slot) in (0..).zip(&self.bound.programs[point as usize].sets) {
            if let BoundSet::InBuffer(place, layout) = slot.set {
                let set = model
                    .buffer_sets
                    .in_buffer(place, layout, self.event.position, &model.objects);
                found.sets.extend(set.map(|set| (number, set)));
                self.note_gaps_in(place.resource_id, &mut found.gaps);
                found.gaps.extend(self.unplaced_bindings(point, number, layout));
            }
        }
        found
    }

    /// A sentence for each binding that the shaders use of a set in a descriptor buffer, and whose place is not known.
    fn unplaced_bindings(&self, point: BindPoint, set: u32, layout: SetLayoutId) -> BTreeSet<String> {
        let shaders = self.shaders_at(point).unwrap_or_default();
        let declared = shaders
            .iter()
            .flat_map(|it| it.reflection().map_or(&[][..], |it| &it.resources));
        let is_unplaced = |it: &&Resource| {
            it.is_used && it.set == set && binding_offset(layout, it.binding, &self.model.objects).is_none()
        };
        let sentence = |Resource { name, binding, .. }: &Resource| {
            format!(
                "The descriptors of '{name}' (set {set}, binding {binding}) are not known, as the program did not ask \
                 for that binding's offset."
            )
        };
        declared.filter(is_unplaced).map(sentence).collect()
    }

    fn note_gaps_in(&self, buffer: BufferId, gaps: &mut Vec<String>) {
        let objects = &self.model.objects;
        let mut add = |gap: String| gaps.extend((!gaps.contains(&gap)).then_some(gap));
        if objects.descriptor_memory.of(buffer).is_some_and(|it| it.has_gaps) {
            let name = objects.name(buffer);
            add(format!(
                "Descriptors that were copied to '{name}' from bytes that the host did not write are not known."
            ));
        }
        let stores = BufferUsageFlags::STORAGE_BUFFER | BufferUsageFlags::STORAGE_TEXEL_BUFFER;
        if objects.buffer(buffer).is_some_and(|it| it.usage.intersects(stores)) {
            let name = objects.name(buffer);
            add(format!(
                "'{name}' is also a storage buffer, and descriptors that a shader writes there are not known: these are \
                 the last that the host or a copy wrote."
            ));
        }
    }

    /// Of the bindings in memory that a shader uses, and that no other sentence is about.
    pub(crate) fn note_empty_bindings(&self, point: BindPoint, sentences: &mut Vec<String>) {
        let shaders = self.shaders_at(point).unwrap_or_default();
        let resources = shaders
            .iter()
            .filter_map(|it| it.reflection().ok())
            .flat_map(|it| &it.resources);
        for Resource { name, set, binding, .. } in resources.filter(|it| it.is_used && it.kind != ResourceKind::Sampler)
        {
            let contents = self
                .memory_sets(point)
                .sets
                .get(set)
                .and_then(|it| it.contents(&self.model.objects));
            let is_empty = contents.is_some_and(|contents| {
                let kind = contents.described(*binding).map(|it| it.descriptor_type);
                kind != Some(DescriptorType::INLINE_UNIFORM_BLOCK) && contents.binding(*binding).next().is_none()
            });
            let place = format!("(set {set}, binding {binding})");
            if is_empty && !sentences.iter().any(|it| it.contains(&place)) {
                sentences.push(format!(
                    "Neither the host nor a copy has written a descriptor for '{name}' {place}. One that a shader has \
                     written is not known."
                ));
            }
        }
    }

    fn mapped_shaders(&self, point: BindPoint) -> Vec<(Arc<Shader>, Mappings)> {
        let of_object = |id: &Id<_>| {
            self.model
                .shader_object(*id)
                .zip(Mapping::all_of_object(*id, &self.model.objects))
        };
        match self.pipeline(point).ok().flatten() {
            Some(pipeline) => pipeline.heap_mappings.clone(),
            None => self.bound.programs[point as usize]
                .shader_objects
                .iter()
                .filter_map(of_object)
                .collect(),
        }
    }

    fn sets_in_heaps(&self, point: BindPoint) -> MemorySets {
        let mut found = MemorySets::default();
        let mut bindings = BTreeMap::<(u32, u32), MappedBinding>::new();
        let shaders = self.mapped_shaders(point);
        let mut resources = Vec::from_iter(shaders.iter().flat_map(|(shader, mappings)| {
            let declared = shader.reflection().map_or(&[][..], |it| &it.resources);
            declared.iter().map(move |resource| (resource, mappings))
        }));
        resources.sort_by_key(|(resource, _)| !resource.is_used);
        for (resource, mappings) in resources {
            let Resource { name, set, binding, .. } = resource;
            let mut note = |cause: &str| {
                let gap =
                    format!("The descriptors of '{name}' (set {set}, binding {binding}) are not known, as {cause}.");
                found
                    .gaps
                    .extend((resource.is_used && !found.gaps.contains(&gap)).then_some(gap));
            };
            let mapping = mappings.iter().find_map(|it| Some((it.source, it.place_of(resource)?)));
            let placed = mapping.map(|(source, place)| self.place(point, resource, source, place));
            let placement = placed.and_then(|placed| placed.map_err(&mut note).ok().flatten());
            let (kind, count) = match &placement {
                Some(Placement::Inline(bytes)) => (DescriptorType::INLINE_UNIFORM_BLOCK, bytes.len() as u32),
                Some(Placement::Heap(run, _)) => (kind_of(resource).0, run.count),
                _ => (kind_of(resource).0, 1),
            };
            let known = bindings
                .entry((*set, *binding))
                .or_insert_with(|| (*binding, kind, count, placement.clone()));
            if known.3 != placement && resource.is_used {
                note("another variable has that binding and another mapping");
                known.3 = None;
            }
        }
        let bindings = Vec::from_iter(bindings);
        for set in bindings.chunk_by(|one, other| one.0.0 == other.0.0) {
            let own = set.iter().map(|(_, binding)| binding.clone()).collect();
            let contents = (self.model.buffer_sets).in_heaps(own, self.model.device(&self.event), &self.model.objects);
            found.sets.insert(set[0].0.0, contents);
        }
        for heap in self.bound.heaps.iter().flatten() {
            self.note_gaps_in(heap.place.resource_id, &mut found.gaps);
        }
        found
    }

    /// `place` counts the bindings before this one in its mapping. An error is a clause; `None` is nothing bound.
    fn place(
        &self,
        point: BindPoint,
        resource: &Resource,
        source: Source,
        place: u32,
    ) -> Result<Option<Placement>, &'static str> {
        let pushed = self.push_constants(point);
        let layout = self
            .model
            .generated(&self.event)
            .filter(|_| self.event.has_sequences())
            .map(|it| it.layout);
        let pushes = |(_, token): &(u32, StateToken)| {
            matches!(token, StateToken::Pushed { .. } | StateToken::SequenceIndex { .. })
        };
        if layout.is_some_and(|it| it.state.iter().any(pushes)) && source.reads_pushed_data() {
            return Err("the generated commands push data of their own");
        }
        let run = |kind: HeapKind, at: HeapOffset| {
            let (heap, stride) = (self.bound_heap(kind)?, u64::from(at.array_stride));
            let offset = at.with(pushed)?.checked_add(stride * u64::from(place))?;
            let room = heap
                .size
                .checked_sub(offset)?
                .checked_div(stride)
                .map_or(MAX_REPEATS.into(), |room| room + 1);
            let written = self.model.objects.descriptor_memory.of(heap.place.resource_id)?;
            Some(Run {
                place: BufferPlace {
                    byte_offset: heap.place.byte_offset.checked_add(offset)?,
                    ..heap.place
                },
                stride,
                count: room.min(resource.array_size.unwrap_or(u64::MAX)).min(u32::MAX.into()) as u32,
                time: written.time_for(self.event.position),
            })
        };
        let at_address = |offset: u32| {
            let address = u64::from_le_bytes(*pushed.get(offset as usize..)?.first_chunk()?);
            match resource.kind {
                ResourceKind::AccelerationStructure => {
                    self.model.structure_at(&self.event, address).map(Placement::Structure)
                }
                _ => self.model.buffer_place(&self.event, address).map(Placement::Buffer),
            }
        };
        Ok(match (source, resource.kind) {
            (
                Source::Heap {
                    combined: [image, sampler],
                    ..
                },
                ResourceKind::CombinedImageSampler,
            ) => {
                let samplers = sampler.and_then(|at| run(HeapKind::Sampler, at));
                image
                    .and_then(|at| run(HeapKind::Resource, at))
                    .map(|images| Placement::Heap(images, samplers))
            }
            (Source::Heap { own, .. }, kind) => {
                let heap = if kind == ResourceKind::Sampler {
                    HeapKind::Sampler
                } else {
                    HeapKind::Resource
                };
                own.and_then(|at| run(heap, at)).map(|run| Placement::Heap(run, None))
            }
            (Source::HeapData(at), _) => run(HeapKind::Resource, at).map(|run| Placement::Buffer(run.place)),
            (Source::PushData(offset), _) => pushed.get(offset as usize..).map(|bytes| {
                let size = resource
                    .block
                    .as_ref()
                    .map_or(0, |block| block.size.next_multiple_of(4));
                Placement::Inline(bytes[..bytes.len().min(size as usize)].to_vec())
            }),
            (Source::PushAddress(offset), _) => at_address(offset),
            (Source::InMemory, _) => {
                return Err("the GPU reads their index or address from a buffer or a shader record");
            }
        })
    }
}
