//! What calls do to objects that already exist.

use vkreel_codec::ids::AnyId;
use vkreel_codec::{Arena, Call, id};
use vkreel_commands::{BarrierPart, barriers, memory_bindings, newest, object_name, sparse_binds, submitted_batches};
use vkreel_format::{Body, Record};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::layouts::SubresourceState;
use crate::queries::{QueryStatus, query_range};
use crate::synchronization::reached_values;
use crate::tracker::Tracker;

/// Bounds the calls kept with one object, such as the labels that a program begins on a queue and never ends.
const MAX_NOTES: usize = 1024;

/// Gives the record that is being followed, to be kept.
pub(crate) type Keep<'a> = &'a dyn Fn() -> Record;

/// A call that succeeded.
#[derive(Clone, Copy)]
pub(crate) struct SuccessfulCall<'a> {
    /// In its newest form.
    pub call: Call<'a>,
    pub arena: &'a Arena,
    pub returned: u64,
    pub keep: Keep<'a>,
}

impl SuccessfulCall<'_> {
    /// It neither timed out nor found its object not ready.
    fn is_complete(self) -> bool {
        self.returned == 0
    }
}

/// `None` for a call that changes nothing here, which then need not be decoded.
pub(crate) fn handler(command: Command) -> Option<fn(&mut Tracker, SuccessfulCall) -> Option<()>> {
    macro_rules! handlers {
        ($tracker:ident, $done:ident; $($($name:ident)|+ ($args:pat) => $body:expr,)*) => {
            match newest(command) {
                $($(Command::$name => Some(|$tracker, $done| {
                    let $args = $done.call.try_args::<args::$name>()?;
                    $body;
                    Some(())
                }),)+)*
                _ => None,
            }
        };
    }
    handlers! { tracker, done;
        QueueSubmit | QueueSubmit2 (args) => tracker.submit(id(args.queue), submitted_batches(done.call), args.fence),
        QueueBindSparse(args) => {
            sparse_binds(args).into_iter().for_each(|(resource, bind)| tracker.bind_sparse(resource.id(), bind));
            tracker.submit(id(args.queue), submitted_batches(done.call), args.fence);
        },
        QueuePresentKHR(args) => {
            tracker.submit(id(args.queue), submitted_batches(done.call), vk::Fence::default());
            tracker.present(args.get(|args| &args.present_info)?);
        },
        QueueWaitIdle(args) => tracker.drain(id(args.queue)),
        DeviceWaitIdle(args) =>
            tracker.device(id(args.device))?.queues.clone().into_iter().for_each(|queue| tracker.drain(queue)),
        AcquireNextImage2KHR(args) => {
            let is_suboptimal = done.returned as i32 == vk::Result::SUBOPTIMAL_KHR.as_raw();
            let index = *args.get(|args| &args.image_index).filter(|_| done.is_complete() || is_suboptimal)?;
            tracker.acquire(args.get(|args| &args.acquire_info)?.value(), index);
        },
        ReleaseSwapchainImagesKHR(args) => {
            let info = args.get(|args| &args.release_info)?;
            info.list(|info| &info.image_indices).iter().for_each(|index| tracker.give_back(id(info.swapchain), *index));
        },

        ResetFences(args) => args.list(|args| &args.fences).iter().for_each(|fence| tracker.set_fence(*fence, false)),
        SetEvent(args) => tracker.set_event(id(args.event), true, None),
        ResetEvent(args) => tracker.set_event(id(args.event), false, None),
        SignalSemaphore(args) => {
            let info = args.get(|args| &args.signal_info)?;
            tracker.reach(info.semaphore, info.value);
        },
        GetSemaphoreCounterValue(args) => tracker.reach(args.semaphore, *args.get(|args| &args.value)?),
        WaitSemaphores(args) => for (semaphore, value) in reached_values(args).filter(|_| done.is_complete())? {
            tracker.reach(semaphore, value);
        },
        ImportSemaphoreFdKHR(args) => {
            let semaphore = tracker.semaphore_mut(id(args.get(|args| &args.import_semaphore_fd_info)?.semaphore))?;
            semaphore.is_external = true;
            semaphore.signal(0);
        },
        GetSemaphoreFdKHR(args) => {
            let info = args.get(|args| &args.get_fd_info)?;
            let semaphore = tracker.semaphore_mut(id(info.semaphore))?;
            semaphore.is_external = true;
            // Exporting a sync file waits on the semaphore.
            if info.handle_type == vk::ExternalSemaphoreHandleTypeFlags::SYNC_FD {
                semaphore.value = 0;
            }
        },
        ImportFenceFdKHR(args) => tracker.set_fence(args.get(|args| &args.import_fence_fd_info)?.fence, true),
        ResetQueryPool(args) => tracker
            .query_pool_mut(id(args.query_pool))?
            .set(query_range(args.first_query, args.query_count), QueryStatus::Reset),

        BindBufferMemory2 | BindImageMemory2 (_) => for binding in memory_bindings(done.call, done.arena) {
            tracker.bind(binding);
        },
        MapMemory2(args) => {
            let info = args.get(|args| &args.memory_map_info)?;
            tracker.map(info.memory, info.offset, info.size);
        },
        UnmapMemory2(args) => tracker.memory_mut(id(args.get(|args| &args.memory_unmap_info)?.memory))?.mapping = None,
        GetBufferDeviceAddress(args) => {
            let buffer = id(args.get(|args| &args.info)?.buffer);
            if tracker.buffer_mut(buffer)?.address.replace(done.returned).is_none() {
                let size = tracker.buffer(buffer)?.size;
                tracker.device_mut(id(args.device))?.buffer_addresses.insert(buffer, done.returned, size);
                tracker.note(buffer, done);
            }
        },
        GetAccelerationStructureDeviceAddressKHR(args) => {
            let structure = id(args.get(|args| &args.info)?.acceleration_structure);
            tracker.structure_mut(structure)?.address = Some(done.returned);
            tracker.device_mut(id(args.device))?.structure_addresses.insert(structure, done.returned, 1);
            tracker.note(structure, done);
        },
        GetMemoryFdKHR(args) => tracker.note(id(args.get(|args| &args.get_fd_info)?.memory), done),
        GetDescriptorEXT | WriteResourceDescriptorsEXT | WriteSamplerDescriptorsEXT (_) =>
            tracker.given_descriptors.add(done.call, (done.keep)(), tracker.record_count, &tracker.objects),
        RegisterCustomBorderColorEXT(args) => tracker.objects.get_mut(id(args.device))?.notes.push((done.keep)()),
        UnregisterCustomBorderColorEXT(args) => {
            let notes = &mut tracker.objects.get_mut(id(args.device))?.notes;
            notes.retain(|note| border_color_of(note, done.arena) != Some(args.index));
        },
        UpdateIndirectExecutionSetPipelineEXT(args) => {
            let writes = args.list(|args| &args.execution_set_writes);
            let set = tracker.execution_set_mut(id(args.indirect_execution_set))?;
            set.slots.extend(writes.iter().map(|write| (write.index, id(write.pipeline).untyped())));
        },
        UpdateIndirectExecutionSetShaderEXT(args) => {
            let writes = args.list(|args| &args.execution_set_writes);
            let set = tracker.execution_set_mut(id(args.indirect_execution_set))?;
            set.slots.extend(writes.iter().map(|write| (write.index, id(write.shader).untyped())));
        },
        GetDescriptorSetLayoutSizeEXT | GetDescriptorSetLayoutBindingOffsetEXT (args) =>
            tracker.add_note(id(args.layout), done),
        GetRayTracingShaderGroupHandlesKHR(args) => tracker.add_note(id(args.pipeline), done),
        GetImageSubresourceLayout | GetImageSubresourceLayout2 (args) => tracker.add_note(id(args.image), done),
        TransitionImageLayout(_) => barriers(done.call, |barrier| {
            if let BarrierPart::Image { range, new_layout, .. } = barrier.part {
                tracker.transition(barrier.resource.cast(), &range, SubresourceState::unowned(new_layout));
            }
        }),

        UpdateDescriptorSets(args) => {
            for write in args.list(|args| &args.descriptor_writes).refs() {
                if let Some(set) = tracker.descriptor_set_mut(id(write.dst_set)) {
                    set.write(write);
                }
            }
            for copy in args.list(|args| &args.descriptor_copies).iter() {
                tracker.copy_descriptors(copy);
            }
        },
        UpdateDescriptorSetWithTemplate(args) => {
            let set = tracker.descriptor_set_mut(id(args.descriptor_set))?;
            args.template_writes().refs().for_each(|write| set.write(write));
        },
        ResetDescriptorPool(args) => for set in std::mem::take(&mut tracker.pool_mut(id(args.descriptor_pool))?.members) {
            tracker.objects.kill(set);
        },
        ResetCommandBuffer(args) => tracker.reset_command_buffer(id(args.command_buffer)),
        ResetCommandPool(args) => for command_buffer in tracker.pool(id(args.command_pool))?.members.clone() {
            tracker.reset_command_buffer(command_buffer.cast());
        },

        QueueBeginDebugUtilsLabelEXT(args) => {
            let queue = tracker.objects.get_mut(id(args.queue)).filter(|queue| queue.notes.len() < MAX_NOTES)?;
            queue.notes.push((done.keep)());
        },
        QueueEndDebugUtilsLabelEXT(args) => {
            let notes = &mut tracker.objects.get_mut(id(args.queue))?.notes;
            notes.remove(notes.iter().rposition(|note| is_call_of(note, Command::QueueBeginDebugUtilsLabelEXT))?);
        },
        SetDebugUtilsObjectNameEXT(_) => {
            let (object, name) = object_name(done.call, done.arena)?;
            tracker.objects.get_mut(object)?.name = (!name.is_empty()).then(|| name.into_owned());
            tracker.note(object, done);
        },
    }
}

pub(crate) fn is_call_of(record: &Record, command: Command) -> bool {
    matches!(record.body(), Body::ApiCall(call) if newest(call.command()) == newest(command))
}

/// The index that a call has registered a colour under.
fn border_color_of(record: &Record, arena: &Arena) -> Option<u32> {
    let Body::ApiCall(call) = record.body() else {
        return None;
    };
    let args = call
        .decode(arena)
        .ok()?
        .try_args::<args::RegisterCustomBorderColorEXT>()?;
    Some(*args.get(|args| &args.index)?)
}

impl Tracker {
    fn reach(&mut self, semaphore: vk::Semaphore, value: u64) {
        self.signal(id(semaphore), value);
        self.unblock();
    }

    fn map(&mut self, memory: vk::DeviceMemory, offset: u64, size: u64) {
        if let Some(memory) = self.memory_mut(id(memory)) {
            memory.mapping = Some(offset.min(memory.size)..offset.saturating_add(size).min(memory.size));
            memory.is_used_by_host = true;
        }
    }

    fn copy_descriptors(&mut self, copy: &vk::CopyDescriptorSet) -> Option<()> {
        let descriptors = self.descriptor_set(id(copy.src_set))?.read_for_copy(copy);
        self.descriptor_set_mut(id(copy.dst_set))?
            .write_for_copy(copy, descriptors);
        Some(())
    }

    /// Keeps the call for keyframes, unless it has been made before.
    fn add_note(&mut self, object: impl AnyId, done: SuccessfulCall) {
        if let Some(object) = self.get_mut(object).filter(|it| it.notes.len() < MAX_NOTES) {
            let record = (done.keep)();
            if object.notes.iter().all(|note| note.body() != record.body()) {
                object.notes.push(record);
            }
        }
    }

    /// Keeps the call for keyframes, in place of an earlier one of its kind.
    fn note(&mut self, object: impl AnyId, done: SuccessfulCall) {
        if let Some(object) = self.objects.get_mut(object) {
            object.notes.retain(|note| !is_call_of(note, done.call.command()));
            object.notes.push((done.keep)());
        }
    }
}
