//! What descriptor sets hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use vkreel_codec::{DescriptorData, Ref, id};
use vkreel_commands::{SetBinding, SetLayout};
use vulkanalia::vk;

/// Above what any device allows in an inline uniform block.
const MAX_INLINE_BYTES: u32 = 1 << 24;

/// One element of a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// As it was written, which tells what a mutable binding holds.
    pub descriptor_type: vk::DescriptorType,
    pub value: DescriptorValue,
}

/// The objects that it names may have been destroyed since. An id of 0 is a null handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorValue {
    /// `sampler` is the layout's where that is immutable.
    Image {
        view: u64,
        sampler: u64,
        layout: vk::ImageLayout,
    },
    Buffer {
        buffer: u64,
        offset: u64,
        range: u64,
    },
    TexelView(u64),
    AccelerationStructure(u64),
    /// Four bytes of an inline uniform block. Its element is its offset.
    InlineWord([u8; 4]),
}

impl Descriptor {
    /// The objects that it names.
    pub fn objects(&self) -> impl Iterator<Item = u64> + use<> {
        let objects = match self.value {
            DescriptorValue::Image { view, sampler, .. } => [view, sampler],
            DescriptorValue::Buffer { buffer: object, .. }
            | DescriptorValue::TexelView(object)
            | DescriptorValue::AccelerationStructure(object) => [object, 0],
            DescriptorValue::InlineWord(_) => [0, 0],
        };
        objects.into_iter().filter(|object| *object != 0)
    }
}

/// It takes memory only for what has been written, as a bindless set can have millions of slots.
#[derive(Clone, Debug)]
pub struct DescriptorSet {
    pub pool: u64,
    pub layout: u64,
    pub bindings: Arc<[SetBinding]>,
    /// The size of the last binding, where that is variable.
    pub variable_count: Option<u32>,
    /// By binding number and element.
    slots: BTreeMap<(u32, u32), Descriptor>,
}

/// Consecutive elements of one binding.
#[derive(Clone, Copy)]
struct Span {
    /// An index in the layout's bindings.
    binding: usize,
    first: u32,
    count: u32,
    /// The elements of the update that come before these.
    skipped: u32,
}

impl DescriptorSet {
    /// An empty set. A caller that follows pushed descriptors can keep them in one, with a `pool` of 0.
    pub fn new(pool: u64, layout: u64, described: &SetLayout, variable_count: Option<u32>) -> Self {
        Self {
            pool,
            layout,
            bindings: described.bindings.clone(),
            variable_count,
            slots: BTreeMap::new(),
        }
    }

    pub fn described(&self, binding: u32) -> Option<&SetBinding> {
        self.bindings
            .binary_search_by_key(&binding, |binding| binding.number)
            .ok()
            .map(|index| &self.bindings[index])
    }

    /// The number of elements that a binding has in this set.
    pub fn count(&self, binding: u32) -> u32 {
        self.described(binding).map_or(0, |binding| self.count_of(binding))
    }

    fn count_of(&self, binding: &SetBinding) -> u32 {
        let is_variable = binding
            .flags
            .contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT);
        if is_variable {
            self.variable_count.unwrap_or(0).min(binding.count)
        } else {
            binding.count
        }
    }

    /// What was written to a slot or, failing that, its immutable sampler.
    pub fn get(&self, binding: u32, element: u32) -> Option<Descriptor> {
        self.slots.get(&(binding, element)).copied().or_else(|| {
            let described = self.described(binding)?;
            let sampler = *described.immutable_samplers.get(element as usize)?;
            let value = DescriptorValue::Image {
                view: 0,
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
    fn span_at(&self, mut binding: usize, mut first: u32, skipped: u32, total: u32) -> Option<Span> {
        (skipped < total).then_some(())?;
        loop {
            let size = self.count_of(self.bindings.get(binding)?);
            if first < size {
                return Some(Span {
                    binding,
                    first,
                    count: (size - first).min(total - skipped),
                    skipped,
                });
            }
            (binding, first) = (binding + 1, first - size);
        }
    }

    fn first_span(&self, binding: u32, element: u32, total: u32) -> Option<Span> {
        self.span_at(
            self.bindings.partition_point(|described| described.number < binding),
            element,
            0,
            total,
        )
    }

    fn next_span(&self, span: Span, total: u32) -> Option<Span> {
        self.span_at(span.binding + 1, 0, span.skipped + span.count, total)
    }

    fn store(&mut self, span: Span, index: u32, mut descriptor: Descriptor) {
        let binding = &self.bindings[span.binding];
        let element = span.first + (index - span.skipped);
        if let (DescriptorValue::Image { sampler, .. }, Some(immutable)) =
            (&mut descriptor.value, binding.immutable_samplers.get(element as usize))
        {
            *sampler = *immutable;
        }
        self.slots.insert((binding.number, element), descriptor);
    }

    /// Fills one slot of a binding that the layout has.
    pub fn put(&mut self, binding: u32, element: u32, descriptor: Descriptor) {
        if let Ok(binding) = self.bindings.binary_search_by_key(&binding, |binding| binding.number) {
            self.store(
                Span {
                    binding,
                    first: element,
                    count: 1,
                    skipped: 0,
                },
                0,
                descriptor,
            );
        }
    }

    /// Applies a write, whatever its `dst_set`.
    pub fn write(&mut self, write: Ref<vk::WriteDescriptorSet>) {
        let descriptor_type = write.descriptor_type;
        let total = write.descriptor_count;
        let data = DescriptorData::of(descriptor_type);
        let step = if data == DescriptorData::InlineBytes { 4 } else { 1 };
        let mut next = self.first_span(write.dst_binding, write.dst_array_element, total);
        while let Some(span) = next {
            for index in (span.skipped..span.skipped + span.count).step_by(step) {
                let Some(value) = written_value(write, data, index as usize) else {
                    return;
                };
                self.store(span, index, Descriptor { descriptor_type, value });
            }
            next = self.next_span(span, total);
        }
    }

    /// What a copy reads from this set, by place in the copy.
    pub(crate) fn read_for_copy(&self, copy: &vk::CopyDescriptorSet) -> Vec<(u32, Descriptor)> {
        let total = copy.descriptor_count;
        let first = self.first_span(copy.src_binding, copy.src_array_element, total);
        let read = |span: Span| {
            let number = self.bindings[span.binding].number;
            let slots = self
                .slots
                .range((number, span.first)..(number, span.first + span.count));
            slots.map(move |((_, element), descriptor)| (span.skipped + (element - span.first), *descriptor))
        };
        std::iter::successors(first, |span| self.next_span(*span, total))
            .flat_map(read)
            .collect()
    }

    pub(crate) fn write_for_copy(&mut self, copy: &vk::CopyDescriptorSet, descriptors: Vec<(u32, Descriptor)>) {
        let mut descriptors = descriptors.into_iter().peekable();
        let mut next = self.first_span(copy.dst_binding, copy.dst_array_element, copy.descriptor_count);
        while let Some(span) = next {
            let number = self.bindings[span.binding].number;
            self.slots
                .extract_if((number, span.first)..(number, span.first + span.count), |_, _| true)
                .for_each(drop);
            while let Some((index, descriptor)) = descriptors.next_if(|(index, _)| *index < span.skipped + span.count) {
                self.store(span, index, descriptor);
            }
            next = self.next_span(span, copy.descriptor_count);
        }
    }
}

fn written_value(write: Ref<vk::WriteDescriptorSet>, data: DescriptorData, index: usize) -> Option<DescriptorValue> {
    Some(match data {
        DescriptorData::Images => {
            let info = write.list(|write| &write.image_info).at(index)?;
            DescriptorValue::Image {
                view: id(info.image_view),
                sampler: id(info.sampler),
                layout: info.image_layout,
            }
        }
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
            let bytes = write
                .find::<vk::WriteDescriptorSetInlineUniformBlock>()?
                .bytes(|block| &block.data);
            DescriptorValue::InlineWord(*bytes.get(index..)?.first_chunk()?)
        }
        DescriptorData::Unknown => return None,
    })
}
