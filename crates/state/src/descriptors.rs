//! What descriptor sets hold.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use vkreel_codec::ids::{
    BufferId, BufferViewId, DescriptorPoolId, Id, ImageViewId, ObjectId, SamplerId, SetLayoutId, StructureId,
};
use vkreel_codec::{DescriptorData, Ref, id};
use vkreel_commands::{SetBinding, SetLayout};
use vulkanalia::vk::{self, DescriptorBindingFlags as BindingFlags};

/// Above what any device allows in an inline uniform block.
const MAX_INLINE_BYTES: u32 = 1 << 24;

/// One element of a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// As it was written, which tells what a mutable binding holds.
    pub descriptor_type: vk::DescriptorType,
    pub value: DescriptorValue,
}

/// The objects that it names may have been destroyed since. Their ids may be null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorValue {
    /// `sampler` is the layout's where that is immutable.
    Image {
        view: ImageViewId,
        sampler: SamplerId,
        layout: vk::ImageLayout,
    },
    Buffer {
        buffer: BufferId,
        offset: u64,
        range: u64,
    },
    TexelView(BufferViewId),
    AccelerationStructure(StructureId),
    /// Four bytes of an inline uniform block. Its element is its offset.
    InlineWord([u8; 4]),
}

impl DescriptorValue {
    pub(crate) fn of_image(info: &vk::DescriptorImageInfo) -> Self {
        Self::Image {
            view: id(info.image_view),
            sampler: id(info.sampler),
            layout: info.image_layout,
        }
    }
}

impl Descriptor {
    /// The objects that it names.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let objects = match self.value {
            DescriptorValue::Image { view, sampler, .. } => [view.untyped(), sampler.untyped()],
            DescriptorValue::Buffer { buffer, .. } => [buffer.untyped(), Id::NULL],
            DescriptorValue::TexelView(view) => [view.untyped(), Id::NULL],
            DescriptorValue::AccelerationStructure(structure) => [structure.untyped(), Id::NULL],
            DescriptorValue::InlineWord(_) => [Id::NULL; 2],
        };
        objects.into_iter().filter_map(Id::non_null)
    }
}

/// It takes memory only for what has been written, as a bindless set can have millions of slots.
#[derive(Clone, Debug)]
pub struct DescriptorSet {
    pub pool: DescriptorPoolId,
    pub layout: SetLayoutId,
    pub bindings: Arc<[SetBinding]>,
    /// The size of the last binding, where that is variable.
    pub variable_count: Option<u32>,
    /// By binding number and element.
    slots: BTreeMap<(u32, u32), Descriptor>,
}

/// Consecutive elements of one binding.
struct Span {
    binding: u32,
    elements: Range<u32>,
    /// The elements of the update that come before these.
    skipped: u32,
}

impl DescriptorSet {
    /// An empty set. A caller that follows pushed descriptors can keep them in one, with a `pool` of 0.
    pub fn new(
        pool: DescriptorPoolId,
        layout: SetLayoutId,
        described: &SetLayout,
        variable_count: Option<u32>,
    ) -> Self {
        Self {
            pool,
            layout,
            bindings: described.bindings.clone(),
            variable_count,
            slots: BTreeMap::new(),
        }
    }

    /// What the layout says of the binding with this number.
    pub fn described(&self, binding: u32) -> Option<&SetBinding> {
        self.bindings
            .get(self.bindings.binary_search_by_key(&binding, |it| it.number).ok()?)
    }

    /// The number of elements that a binding has in this set.
    pub fn count(&self, binding: u32) -> u32 {
        self.described(binding)
            .map_or(0, |binding| element_count(binding, self.variable_count))
    }

    /// What was written to a slot or, failing that, its immutable sampler.
    pub fn get(&self, binding: u32, element: u32) -> Option<Descriptor> {
        self.slots.get(&(binding, element)).copied().or_else(|| {
            let described = self.described(binding)?;
            let sampler = *described.immutable_samplers.get(element as usize)?;
            let value = DescriptorValue::Image {
                view: Id::NULL,
                sampler,
                layout: vk::ImageLayout::UNDEFINED,
            };
            Some(Descriptor {
                descriptor_type: described.descriptor_type,
                value,
            })
        })
    }

    /// The elements of a binding that have been written, in order.
    pub fn binding(&self, binding: u32) -> impl Iterator<Item = (u32, &Descriptor)> {
        self.slots
            .range((binding, 0)..=(binding, u32::MAX))
            .map(|((_, element), descriptor)| (*element, descriptor))
    }

    /// Everything that has been written, as binding, element and descriptor, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, &Descriptor)> {
        self.slots
            .iter()
            .map(|((binding, element), descriptor)| (*binding, *element, descriptor))
    }

    /// The bytes of an inline uniform block, with zeros where nothing was written.
    pub fn inline_block(&self, binding: u32) -> Vec<u8> {
        let mut bytes = vec![0; self.count(binding).min(MAX_INLINE_BYTES) as usize];
        for (offset, descriptor) in self.binding(binding) {
            let place = bytes.get_mut(offset as usize..offset as usize + 4);
            if let (Some(place), DescriptorValue::InlineWord(word)) = (place, descriptor.value) {
                place.copy_from_slice(&word);
            }
        }
        bytes
    }

    /// An update that runs past the end of a binding carries on in the next one that is not empty.
    fn spans(&self, binding: u32, mut first: u32, total: u32) -> impl Iterator<Item = Span> + use<> {
        let start = self.bindings.partition_point(|described| described.number < binding);
        let (bindings, variable_count) = (self.bindings.clone(), self.variable_count);
        let mut rest = start..bindings.len();
        let mut skipped = 0;
        std::iter::from_fn(move || {
            while skipped < total {
                let binding = &bindings[rest.next()?];
                let size = element_count(binding, variable_count);
                let elements = first..size.min(first.saturating_add(total - skipped));
                first = first.saturating_sub(size);
                if !elements.is_empty() {
                    let span = Span {
                        binding: binding.number,
                        elements,
                        skipped,
                    };
                    skipped += span.elements.len() as u32;
                    return Some(span);
                }
            }
            None
        })
    }

    /// Fills one slot of a binding that the layout has.
    pub fn put(&mut self, binding: u32, element: u32, mut descriptor: Descriptor) {
        let Some(described) = self.described(binding) else {
            return;
        };
        if let DescriptorValue::Image { sampler, .. } = &mut descriptor.value {
            *sampler = *described.immutable_samplers.get(element as usize).unwrap_or(sampler);
        }
        self.slots.insert((binding, element), descriptor);
    }

    /// Applies a write, whatever its `dst_set`.
    pub fn write(&mut self, write: Ref<vk::WriteDescriptorSet>) {
        let descriptor_type = write.descriptor_type;
        let data = DescriptorData::of(descriptor_type);
        let step = if data == DescriptorData::InlineBytes { 4 } else { 1 };
        for span in self.spans(write.dst_binding, write.dst_array_element, write.descriptor_count) {
            for (element, index) in span.elements.zip(span.skipped as usize..).step_by(step) {
                let Some(value) = written_value(write, data, index) else {
                    return;
                };
                self.put(span.binding, element, Descriptor { descriptor_type, value });
            }
        }
    }

    /// What a copy reads from this set, by place in the copy.
    pub(crate) fn read_for_copy(&self, copy: &vk::CopyDescriptorSet) -> Vec<(u32, Descriptor)> {
        let read = |span: Span| {
            let first = span.elements.start;
            let slots = self.slots.range(span.slots());
            slots.map(move |((_, element), descriptor)| (span.skipped + (element - first), *descriptor))
        };
        let spans = self.spans(copy.src_binding, copy.src_array_element, copy.descriptor_count);
        spans.flat_map(read).collect()
    }

    pub(crate) fn write_for_copy(&mut self, copy: &vk::CopyDescriptorSet, descriptors: Vec<(u32, Descriptor)>) {
        let mut descriptors = descriptors.into_iter().peekable();
        for span in self.spans(copy.dst_binding, copy.dst_array_element, copy.descriptor_count) {
            self.slots.extract_if(span.slots(), |_, _| true).for_each(drop);
            let end = span.skipped + span.elements.len() as u32;
            while let Some((index, descriptor)) = descriptors.next_if(|(index, _)| *index < end) {
                self.put(span.binding, span.elements.start + (index - span.skipped), descriptor);
            }
        }
    }
}

impl Span {
    fn slots(&self) -> Range<(u32, u32)> {
        (self.binding, self.elements.start)..(self.binding, self.elements.end)
    }
}

fn element_count(binding: &SetBinding, variable_count: Option<u32>) -> u32 {
    match binding.flags.contains(BindingFlags::VARIABLE_DESCRIPTOR_COUNT) {
        true => variable_count.unwrap_or(0).min(binding.count),
        false => binding.count,
    }
}

fn written_value(write: Ref<vk::WriteDescriptorSet>, data: DescriptorData, index: usize) -> Option<DescriptorValue> {
    Some(match data {
        DescriptorData::Images => DescriptorValue::of_image(write.list(|write| &write.image_info).get(index)?),
        DescriptorData::Buffers => {
            let info = write.list(|write| &write.buffer_info).at(index)?;
            DescriptorValue::Buffer {
                buffer: id(info.buffer),
                offset: info.offset,
                range: info.range,
            }
        }
        DescriptorData::TexelViews => {
            DescriptorValue::TexelView(id(*write.list(|write| &write.texel_buffer_view).get(index)?))
        }
        DescriptorData::AccelerationStructures => {
            let chained = write.find::<vk::WriteDescriptorSetAccelerationStructureKHR>()?;
            DescriptorValue::AccelerationStructure(id(*chained.list(|all| &all.acceleration_structures).get(index)?))
        }
        DescriptorData::InlineBytes => {
            let block = write.find::<vk::WriteDescriptorSetInlineUniformBlock>()?;
            DescriptorValue::InlineWord(*block.bytes(|block| &block.data).get(index..)?.first_chunk()?)
        }
        DescriptorData::Unknown => return None,
    })
}
