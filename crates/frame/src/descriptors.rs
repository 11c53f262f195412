//! The descriptors that are bound at an event.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{DescriptorSetId, ObjectId, SamplerId};
use vkreel_state::{Descriptor, DescriptorSet, DescriptorValue};
use vulkanalia::vk;

use crate::bound::BoundSet;
use crate::values::Named;
use crate::{BindPoint, BufferPlace, EventState, HeapKind};

/// One element of a binding. Only the keys that fit its type are there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BoundDescriptor {
    pub element: u32,
    /// The image, buffer or acceleration structure; null for a sampler alone and for a null descriptor.
    pub resource_id: Option<ObjectId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view_id: Option<ObjectId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampler_id: Option<SamplerId>,
    /// The view's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Named<vk::Format>>,
    /// Of the view's first mip level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// The first mip level, and their number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mips: Option<[u32; 2]>,
    /// The first layer, and their number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Named<vk::ImageLayout>>,
    /// With the dynamic offset added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_offset: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_size: Option<u64>,
}

impl EventState<'_> {
    fn bound_set(&self, point: BindPoint, set: u32) -> Option<&BoundSet> {
        let slot = self.bound.programs[point as usize].sets.get(set as usize);
        Some(&slot.filter(|_| !self.uses_heaps())?.set)
    }

    /// What a bound or pushed set held when the event was submitted.
    pub fn descriptor_set(&self, point: BindPoint, set: u32) -> Option<&DescriptorSet> {
        match self.bound_set(point, set)? {
            BoundSet::Allocated { id, .. } => self.model.objects.descriptor_set(*id, self.event.position),
            BoundSet::Pushed(pushed) => Some(pushed),
            _ => None,
        }
    }

    /// The id of a bound set. A pushed one has none.
    pub fn descriptor_set_id(&self, point: BindPoint, set: u32) -> Option<DescriptorSetId> {
        match self.bound_set(point, set)? {
            BoundSet::Allocated { id, .. } => Some(*id).filter(|id| !id.is_null()),
            _ => None,
        }
    }

    /// Those that were bound with a set.
    pub fn dynamic_offsets(&self, point: BindPoint, set: u32) -> &[u32] {
        match self.bound_set(point, set) {
            Some(BoundSet::Allocated { dynamic_offsets, .. }) => dynamic_offsets,
            _ => &[],
        }
    }

    /// Where a set lies, if it is in a descriptor buffer. For a set that is mapped to heaps, it is a heap's start.
    pub fn descriptor_buffer(&self, point: BindPoint, set: u32) -> Option<BufferPlace> {
        match self.bound_set(point, set) {
            Some(BoundSet::InBuffer(place, _)) => Some(*place),
            _ => self.heap(HeapKind::Resource).or(self.heap(HeapKind::Sampler)),
        }
    }

    /// As [`EventState::descriptor_set`], and also for a set in a descriptor buffer or one that is mapped to heaps.
    pub fn set_contents(&self, point: BindPoint, set: u32) -> Option<&DescriptorSet> {
        match self.bound_set(point, set) {
            Some(BoundSet::Allocated { .. } | BoundSet::Pushed(_)) => self.descriptor_set(point, set),
            _ => self.memory_sets(point).sets.get(&set)?.contents(&self.model.objects),
        }
    }

    /// The elements of a binding that hold something, in order. An inline uniform block has none.
    pub fn descriptors(&self, point: BindPoint, set: u32, binding: u32) -> impl Iterator<Item = BoundDescriptor> {
        let contents = self
            .set_contents(point, set)
            .and_then(|contents| Some((contents, contents.described(binding)?)));
        contents.into_iter().flat_map(move |(contents, described)| {
            // An immutable sampler is there without a write.
            let immutable = described.immutable_samplers.len() as u32;
            let written = contents
                .binding(binding)
                .map(|(element, _)| element)
                .filter(move |element| *element >= immutable);
            (0..immutable)
                .chain(written)
                .filter_map(move |element| self.descriptor(point, [set, binding, element]))
        })
    }

    /// One element, if it holds something.
    pub fn descriptor(&self, point: BindPoint, [set, binding, element]: [u32; 3]) -> Option<BoundDescriptor> {
        let contents = self.set_contents(point, set)?;
        let dynamic_offset = contents.described(binding)?.is_dynamic().then(|| {
            let earlier = contents
                .bindings
                .iter()
                .filter(|it| it.number < binding && it.is_dynamic());
            let index = earlier.map(|it| it.count as usize).sum::<usize>() + element as usize;
            self.dynamic_offsets(point, set).get(index).copied()
        });
        self.describe(
            element,
            contents.get(binding, element)?,
            dynamic_offset.flatten().unwrap_or(0),
        )
    }

    /// A descriptor as answers give it; `None` for a word of an inline uniform block.
    pub fn describe(&self, element: u32, descriptor: Descriptor, dynamic_offset: u32) -> Option<BoundDescriptor> {
        let objects = &self.model.objects;
        let mut bound = BoundDescriptor {
            element,
            ..BoundDescriptor::default()
        };
        match descriptor.value {
            DescriptorValue::Image { view, sampler, layout } => {
                (bound.view_id, bound.sampler_id) = (view.untyped().non_null(), sampler.non_null());
                if let Some(view) = objects.image_view(view) {
                    let extent = objects
                        .image(view.image)
                        .map(|image| image.mip_extent(view.range.base_mip_level));
                    bound.resource_id = Some(view.image.into());
                    (bound.format, bound.layout) = (Some(Named(view.format)), Some(Named(layout)));
                    bound.size = extent.map(|extent| [extent.width, extent.height]);
                    bound.mips = Some([view.range.base_mip_level, view.range.level_count]);
                    bound.layers = Some([view.range.base_array_layer, view.range.layer_count]);
                }
            }
            DescriptorValue::Buffer { buffer, offset, range } => {
                let room = objects
                    .buffer(buffer)
                    .map_or(0, |buffer| buffer.size.saturating_sub(offset));
                bound.resource_id = buffer.untyped().non_null();
                bound.byte_offset = Some(offset.saturating_add(dynamic_offset.into()));
                bound.byte_size = Some(range.min(room));
            }
            DescriptorValue::TexelView(view) => {
                bound.view_id = view.untyped().non_null();
                if let Some(view) = objects.buffer_view(view) {
                    (bound.resource_id, bound.format) = (Some(view.buffer.into()), Some(Named(view.format)));
                    (bound.byte_offset, bound.byte_size) = (Some(view.offset), Some(view.range));
                }
            }
            DescriptorValue::AccelerationStructure(structure) => bound.resource_id = structure.untyped().non_null(),
            DescriptorValue::InlineWord(_) => return None,
        }
        bound.name = bound.resource_id.map(|id| objects.name(id));
        Some(bound)
    }
}
