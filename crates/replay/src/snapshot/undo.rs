//! Takes back what a run did to a device's objects.

use vkreel_codec::ids::{DescriptorSetId, DeviceId};
use vkreel_codec::{Arena, chain};
use vkreel_format::Body;
use vkreel_state::keyframe::calls_to_undo_sparse_binds;
use vkreel_state::{DescriptorValue, Details, QueryStatus, Tracker};
use vulkanalia::prelude::v1_0::*;

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::lifetimes::is_immutable;

impl Device {
    /// Destroys what the run made, and gives sparse resources, events and queries their states at the `start`.
    pub(super) fn undo_run(&mut self, id: DeviceId, start: &Tracker, now: &Tracker) -> Result<()> {
        self.queues.wait_idle()?;
        // The validation layer would take a buffer that is only reset for one that has lost the profiling lock.
        let finished = std::mem::take(&mut self.run_commands.buffers);
        finished.iter().for_each(|it| self.structures.forget_recording(*it));
        self.run_commands.free(&self.gpu, &finished);
        self.undo_sparse_binds(id, start, now)?;
        let made = self.handles.made_since(required(self.run_start)?);
        for object in made {
            // A resource from before the frame cannot be bound again, so the memory that the frame gave it stays.
            let entry = self.handles.entry(object);
            let is_kept = entry.is_some_and(|entry| is_immutable(entry.object_type));
            if !is_kept
                && !self
                    .memories
                    .has_resident(object.cast(), |it| start.object(it).is_some())
            {
                self.destroy_now(object);
            }
        }
        self.undo_moves(start)?;
        self.descriptors.roll_back(&self.gpu, false);
        for object in start.objects().filter(|object| object.device == id && object.is_alive) {
            match &object.details {
                Details::Event(event) if now.event(object.id) != Some(event) => {
                    self.put_back_event(object.id.cast(), event, start)?;
                }
                Details::ExecutionSet(set) if now.execution_set(object.id) != Some(set) => {
                    self.rewrite_execution_set(id, object.id.cast(), set, start)?;
                }
                Details::QueryPool(pool) if now.query_pool(object.id).is_none_or(|now| !now.runs().eq(pool.runs())) => {
                    let Ok(handle) = self.handles.get(object.id) else {
                        continue;
                    };
                    for (run, status) in pool.runs() {
                        let count = run.end - run.start;
                        let is_available = status != QueryStatus::Reset;
                        // SAFETY: The pool has these queries.
                        unsafe {
                            self.transfers()?
                                .set_queries(handle, pool.query_type, run.start, count, is_available)?
                        };
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn undo_sparse_binds(&mut self, id: DeviceId, start: &Tracker, now: &Tracker) -> Result<()> {
        for record in calls_to_undo_sparse_binds(id, start, now) {
            if let Body::ApiCall(call) = record.body() {
                self.submit_sparse(&record, call.decode(&Arena::new())?, start)?;
            }
        }
        Ok(())
    }

    /// Writes what a descriptor set holds in `state`, but for descriptors of objects that are gone.
    pub fn rewrite_set(&self, id: DescriptorSetId, dst_set: vk::DescriptorSet, state: &Tracker) -> Result<()> {
        let arena = Arena::new();
        let handles = &self.handles;
        let is_whole = |object| state.is_usable(object) && handles.entry(object).is_some();
        let descriptors = required(state.descriptor_set(id))?
            .iter()
            .filter(|(.., one)| one.objects().all(is_whole));
        let writes = descriptors.map(|(dst_binding, dst_array_element, descriptor)| {
            let mut write = vk::WriteDescriptorSet {
                dst_set,
                dst_binding,
                dst_array_element,
                descriptor_count: 1,
                descriptor_type: descriptor.descriptor_type,
                ..Default::default()
            };
            match descriptor.value {
                DescriptorValue::Image { view, sampler, layout } => {
                    write.image_info = arena.value(vk::DescriptorImageInfo {
                        sampler: handles.get(sampler).unwrap_or_default(),
                        image_view: handles.get(view).unwrap_or_default(),
                        image_layout: layout,
                    });
                }
                DescriptorValue::Buffer { buffer, offset, range } => {
                    let buffer = handles.get(buffer).unwrap_or_default();
                    write.buffer_info = arena.value(vk::DescriptorBufferInfo { buffer, offset, range });
                }
                DescriptorValue::TexelView(view) => {
                    write.texel_buffer_view = arena.value(handles.get(view).unwrap_or_default())
                }
                DescriptorValue::AccelerationStructure(structure) => {
                    let structures = vk::WriteDescriptorSetAccelerationStructureKHR {
                        acceleration_structure_count: 1,
                        acceleration_structures: arena.value(handles.get(structure).unwrap_or_default()),
                        ..Default::default()
                    };
                    chain::push(&mut write.next, structures, &arena);
                }
                DescriptorValue::InlineWord(word) => {
                    write.descriptor_count = 4;
                    let block = vk::WriteDescriptorSetInlineUniformBlock::builder().data(arena.slice(&word));
                    chain::push(&mut write.next, block.build(), &arena);
                }
            }
            write
        });
        // SAFETY: The set held these descriptors, and no work uses it now.
        unsafe {
            self.gpu
                .update_descriptor_sets(&writes.collect::<Vec<_>>(), &[] as &[vk::CopyDescriptorSet])
        };
        Ok(())
    }
}
