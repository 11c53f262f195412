//! The writes that fill a keyframe's descriptor sets.

use vkreel_codec::{Arena, chain};
use vkreel_schema::args;
use vulkanalia::vk;

use super::{Keyframe, KeyframeError, handle};
use crate::{Descriptor, DescriptorSet, DescriptorValue as Value};

/// A binding, an element, and what it holds.
type Slot = (u32, u32, Descriptor);

impl Keyframe<'_> {
    pub(super) fn write_descriptors(&mut self) -> Result<(), KeyframeError> {
        let mut arena = Arena::new();
        for object in self.objects.clone() {
            let Some(set) = self
                .state
                .descriptor_set(object.id)
                .filter(|_| self.selection.is_filled(object.id))
            else {
                continue;
            };
            let is_live = |(.., descriptor): &Slot| {
                descriptor
                    .objects()
                    .all(|id| self.selection.has(id) && self.state.is_usable(id))
            };
            let slots: Vec<_> = writable_slots(set).filter(is_live).collect();
            arena.reset();
            let writes: Vec<_> = slots
                .chunk_by(is_next)
                .map(|run| write_of(handle(object.id), run, &arena))
                .collect();
            if !writes.is_empty() {
                // SAFETY: The writes point into the arena, with the counts that they give.
                unsafe {
                    self.call(args::UpdateDescriptorSets {
                        device: handle(object.device),
                        descriptor_write_count: writes.len() as u32,
                        descriptor_writes: writes.as_ptr(),
                        descriptor_copy_count: 0,
                        descriptor_copies: std::ptr::null(),
                    })?;
                }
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
            *sampler = 0;
            (descriptor.descriptor_type != vk::DescriptorType::SAMPLER).then_some(())?;
        }
        Some((binding, element, descriptor))
    })
}

fn is_next((binding, element, descriptor): &Slot, next: &Slot) -> bool {
    let step = if matches!(descriptor.value, Value::InlineWord(_)) {
        4
    } else {
        1
    };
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
            Value::Image { view, sampler, layout } => {
                images.push(vk::DescriptorImageInfo {
                    sampler: handle(sampler),
                    image_view: handle(view),
                    image_layout: layout,
                });
            }
            Value::Buffer { buffer, offset, range } => {
                buffers.push(vk::DescriptorBufferInfo {
                    buffer: handle(buffer),
                    offset,
                    range,
                });
            }
            Value::TexelView(view) => views.push(handle(view)),
            Value::AccelerationStructure(structure) => structures.push(handle(structure)),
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
        let chained = vk::WriteDescriptorSetAccelerationStructureKHR {
            acceleration_structure_count: write.descriptor_count,
            acceleration_structures: arena.slice(&structures).as_ptr(),
            ..Default::default()
        };
        chain::push(&mut write.next, chained, arena);
    }
    if !bytes.is_empty() {
        let data_size = write.descriptor_count;
        let data = arena.slice(&bytes).as_ptr().cast();
        chain::push(
            &mut write.next,
            vk::WriteDescriptorSetInlineUniformBlock {
                data_size,
                data,
                ..Default::default()
            },
            arena,
        );
    }
    write
}
