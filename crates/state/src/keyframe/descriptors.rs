//! The writes that fill a keyframe's descriptor sets and execution sets.

use std::ptr::null;

use vkreel_codec::ids::Id;
use vkreel_codec::{Arena, chain};
use vkreel_format::{ApiCall, Body};
use vkreel_schema::args;
use vulkanalia::vk::{self, HasBuilder};

use super::{Keyframe, KeyframeError};
use crate::{Descriptor, DescriptorSet, DescriptorValue as Value, Details};

/// A binding, an element, and what it holds.
type Slot = (u32, u32, Descriptor);

impl Keyframe<'_> {
    pub(super) fn write_descriptors(&mut self) -> Result<(), KeyframeError> {
        let mut arena = Arena::new();
        for object in self.objects.iter().filter(|it| self.selection.is_filled(it.id)) {
            if let Details::ExecutionSet(set) = &object.details {
                for (command, args) in set.updates(object.device, object.id.cast(), |it| self.can_use(it)) {
                    self.write(Body::ApiCall(ApiCall::new(command, &args)))?;
                }
            }
            let Details::DescriptorSet(set) = &object.details else {
                continue;
            };
            let mut slots = Vec::from_iter(writable_slots(set));
            slots.retain(|(.., descriptor)| descriptor.objects().all(|id| self.can_use(id)));
            arena.reset();
            let runs = slots.chunk_by(is_next);
            let writes = Vec::from_iter(runs.map(|run| write_of(object.id.cast().handle(), run, &arena)));
            if !writes.is_empty() {
                let (device, count) = (object.device.handle(), writes.len() as u32);
                let update = args::UpdateDescriptorSets::new(device, count, writes.as_ptr(), 0, null());
                // SAFETY: The writes point into the arena, with the counts that they give.
                unsafe { self.call(update)? };
            }
        }
        Ok(())
    }
}

/// Without immutable samplers, which cannot be written and may have been destroyed.
fn writable_slots(set: &DescriptorSet) -> impl Iterator<Item = Slot> {
    set.iter().filter_map(|(binding, element, descriptor)| {
        let mut descriptor = *descriptor;
        if let Value::Image { sampler, .. } = &mut descriptor.value
            && !set.described(binding)?.immutable_samplers.is_empty()
        {
            *sampler = Id::NULL;
            (descriptor.descriptor_type != vk::DescriptorType::SAMPLER).then_some(())?;
        }
        Some((binding, element, descriptor))
    })
}

fn is_next((binding, element, descriptor): &Slot, next: &Slot) -> bool {
    let is_inline = matches!(descriptor.value, Value::InlineWord(_));
    let step = if is_inline { 4 } else { 1 };
    (*binding, element.wrapping_add(step), descriptor.descriptor_type) == (next.0, next.1, next.2.descriptor_type)
}

fn write_of(dst_set: vk::DescriptorSet, run: &[Slot], arena: &Arena) -> vk::WriteDescriptorSet {
    let mut images = vec![];
    let mut buffers = vec![];
    let mut views = vec![];
    let mut structures = vec![];
    let mut bytes = vec![];
    for (.., descriptor) in run {
        match descriptor.value {
            Value::Image { view, sampler, layout } => images.push(vk::DescriptorImageInfo {
                sampler: sampler.handle(),
                image_view: view.handle(),
                image_layout: layout,
            }),
            Value::Buffer { buffer, offset, range } => {
                let buffer = buffer.handle();
                buffers.push(vk::DescriptorBufferInfo { buffer, offset, range });
            }
            Value::TexelView(view) => views.push(view.handle()),
            Value::AccelerationStructure(structure) => structures.push(structure.handle()),
            Value::InlineWord(word) => bytes.extend(word),
        }
    }
    // Only the list that belongs to the type is read.
    let mut write = vk::WriteDescriptorSet {
        dst_set,
        dst_binding: run[0].0,
        dst_array_element: run[0].1,
        descriptor_count: run.len().max(bytes.len()) as u32,
        descriptor_type: run[0].2.descriptor_type,
        image_info: arena.slice(&images).as_ptr(),
        buffer_info: arena.slice(&buffers).as_ptr(),
        texel_buffer_view: arena.slice(&views).as_ptr(),
        ..Default::default()
    };
    if !structures.is_empty() {
        let chained = vk::WriteDescriptorSetAccelerationStructureKHR::builder();
        let chained = chained.acceleration_structures(arena.slice(&structures));
        chain::push(&mut write.next, *chained, arena);
    }
    if !bytes.is_empty() {
        let block = vk::WriteDescriptorSetInlineUniformBlock::builder().data(arena.slice(&bytes));
        chain::push(&mut write.next, *block, arena);
    }
    write
}
