//! What calls do to objects that already exist.

use vkreel_codec::{Call, Ref};
use vkreel_format::{Body, Record};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::{Binding, QueryStatus, Tracker, id, query_range, submitted_batches};

/// Bounds the calls kept with one object, such as the labels that a program begins on a queue and never ends.
const MAX_NOTES: usize = 1024;

/// A call that succeeded.
#[derive(Clone, Copy)]
pub(crate) struct Done<'a> {
    pub call: Call<'a>,
    pub returned: u64,
    /// Gives the call's record, to be kept.
    pub keep: &'a dyn Fn() -> Record,
}

impl Done<'_> {
    /// It neither timed out nor found its object not ready.
    fn is_complete(self) -> bool {
        self.returned == 0
    }
}

/// `None` for a call that changes nothing here, which then need not be decoded.
pub(crate) fn handler(command: Command) -> Option<fn(&mut Tracker, Done) -> Option<()>> {
    macro_rules! handlers {
        ($tracker:ident, $done:ident; $($($name:ident)|+ ($args:pat) => $body:expr,)*) => {
            match command {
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
            args.list(|args| &args.bind_info).refs().for_each(|info| tracker.bind_sparse(info));
            tracker.submit(id(args.queue), submitted_batches(done.call), args.fence);
        },
        QueuePresentKHR(args) => tracker.present(id(args.queue), args.get(|args| &args.present_info)?),
        QueueWaitIdle(args) => tracker.drain(id(args.queue)),
        DeviceWaitIdle(args) =>
            tracker.device(id(args.device))?.queues.clone().into_iter().for_each(|queue| tracker.drain(queue)),
        AcquireNextImageKHR(args) => {
            let index = acquired_index(done, args.get(|args| &args.image_index))?;
            tracker.acquire(args.swapchain, index, args.semaphore, args.fence);
        },
        AcquireNextImage2KHR(args) => {
            let index = acquired_index(done, args.get(|args| &args.image_index))?;
            let info = args.get(|args| &args.acquire_info)?;
            tracker.acquire(info.swapchain, index, info.semaphore, info.fence);
        },
        ReleaseSwapchainImagesKHR(args) => {
            let info = args.get(|args| &args.release_info)?;
            info.list(|info| &info.image_indices).iter().for_each(|index| tracker.give_back(info.swapchain, *index));
        },

        ResetFences(args) => args.list(|args| &args.fences).iter().for_each(|fence| tracker.set_fence(*fence, false)),
        SetEvent(args) => tracker.set_event(id(args.event), true, None),
        ResetEvent(args) => tracker.set_event(id(args.event), false, None),
        SignalSemaphore(args) => {
            let info = args.get(|args| &args.signal_info)?;
            tracker.reach(info.semaphore, info.value);
        },
        GetSemaphoreCounterValue(args) => tracker.reach(args.semaphore, *args.get(|args| &args.value)?),
        WaitSemaphores(args) => {
            let info = args.get(|args| &args.wait_info).filter(|_| done.is_complete())?;
            if info.semaphore_count == 1 || !info.flags.contains(vk::SemaphoreWaitFlags::ANY) {
                let values = info.list(|info| &info.values);
                for (semaphore, value) in info.list(|info| &info.semaphores).iter().zip(values.iter()) {
                    tracker.reach(*semaphore, *value);
                }
            }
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

        BindBufferMemory(args) => tracker.bind_buffer(args.buffer, args.memory, args.memory_offset),
        BindBufferMemory2(args) => for info in args.list(|args| &args.bind_infos).iter() {
            tracker.bind_buffer(info.buffer, info.memory, info.memory_offset);
        },
        BindImageMemory(args) => {
            tracker.image_mut(id(args.image))?.bindings = vec![binding(args.memory, args.memory_offset)];
            tracker.take_over(id(args.image));
        },
        BindImageMemory2(args) => for info in args.list(|args| &args.bind_infos).refs() {
            tracker.bind_image(info);
            tracker.take_over(id(info.image));
        },
        MapMemory(args) => tracker.map(args.memory, args.offset, args.size),
        MapMemory2(args) => {
            let info = args.get(|args| &args.memory_map_info)?;
            tracker.map(info.memory, info.offset, info.size);
        },
        UnmapMemory(args) => tracker.memory_mut(id(args.memory))?.mapping = None,
        UnmapMemory2(args) => tracker.memory_mut(id(args.get(|args| &args.memory_unmap_info)?.memory))?.mapping = None,
        GetBufferDeviceAddress(args) => {
            let buffer = id(args.get(|args| &args.info)?.buffer);
            if tracker.buffer_mut(buffer)?.address.replace(done.returned).is_none() {
                tracker.add_buffer_address(id(args.device), done.returned, buffer, tracker.buffer(buffer)?.size);
                tracker.note(buffer, done);
            }
        },
        GetAccelerationStructureDeviceAddressKHR(args) => {
            let structure = id(args.get(|args| &args.info)?.acceleration_structure);
            tracker.add_structure_address(id(args.device), done.returned, structure);
            tracker.note(structure, done);
        },
        GetMemoryFdKHR(args) => tracker.note(id(args.get(|args| &args.get_fd_info)?.memory), done),
        GetDescriptorEXT(args) => tracker.add_descriptor(args, (done.keep)()),
        GetDescriptorSetLayoutSizeEXT | GetDescriptorSetLayoutBindingOffsetEXT (args) =>
            tracker.add_note(id(args.layout), done),
        GetRayTracingShaderGroupHandlesKHR(args) => tracker.add_note(id(args.pipeline), done),
        GetImageSubresourceLayout | GetImageSubresourceLayout2 (args) => tracker.add_note(id(args.image), done),
        TransitionImageLayout(args) => for info in args.list(|args| &args.transitions).iter() {
            tracker.transition(id(info.image), &info.subresource_range, info.new_layout, vk::QUEUE_FAMILY_IGNORED);
        },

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
            tracker.reset_command_buffer(command_buffer);
        },

        QueueBeginDebugUtilsLabelEXT(args) => {
            let queue = tracker.objects.get_mut(id(args.queue)).filter(|queue| queue.notes.len() < MAX_NOTES)?;
            queue.notes.push((done.keep)());
        },
        QueueEndDebugUtilsLabelEXT(args) => {
            let notes = &mut tracker.objects.get_mut(id(args.queue))?.notes;
            notes.remove(notes.iter().rposition(|note| is_call_of(note, Command::QueueBeginDebugUtilsLabelEXT))?);
        },
        SetDebugUtilsObjectNameEXT(args) => {
            let info = args.get(|args| &args.name_info)?;
            tracker.rename(info.object_handle, info.text(|info| &info.object_name).as_deref(), done);
        },
        DebugMarkerSetObjectNameEXT(args) => {
            let info = args.get(|args| &args.name_info)?;
            tracker.rename(info.object, info.text(|info| &info.object_name).as_deref(), done);
        },
    }
}

fn acquired_index(done: Done, index: Option<Ref<u32>>) -> Option<u32> {
    let is_suboptimal = done.returned as i32 == vk::Result::SUBOPTIMAL_KHR.as_raw();
    index
        .filter(|_| done.is_complete() || is_suboptimal)
        .map(|index| *index)
}

pub(crate) fn is_call_of(record: &Record, command: Command) -> bool {
    matches!(record.body(), Body::ApiCall(call) if call.command() == command)
}

fn binding(memory: vk::DeviceMemory, offset: u64) -> Binding {
    Binding {
        memory: id(memory),
        offset,
        plane: vk::ImageAspectFlags::empty(),
    }
}

impl Tracker {
    fn reach(&mut self, semaphore: vk::Semaphore, value: u64) {
        self.signal(id(semaphore), value);
        self.unblock();
    }

    fn bind_buffer(&mut self, buffer: vk::Buffer, memory: vk::DeviceMemory, offset: u64) {
        let Some(buffer) = self.buffer_mut(id(buffer)) else {
            return;
        };
        buffer.binding = Some(binding(memory, offset));
        let size = buffer.size;
        if let Some(memory) = self.memory_mut(id(memory)) {
            memory.touch(offset, size);
        }
        self.take_over_bytes(id(memory), offset..offset.saturating_add(size));
    }

    fn bind_image(&mut self, info: Ref<vk::BindImageMemoryInfo>) {
        let Some(image) = self.image_mut(id(info.image)) else {
            return;
        };
        if let Some(bind) = info
            .find::<vk::BindImageMemorySwapchainInfoKHR>()
            .filter(|bind| id(bind.swapchain) != 0)
        {
            image.swapchain = Some((id(bind.swapchain), bind.image_index));
        } else {
            let plane = info
                .find::<vk::BindImagePlaneMemoryInfo>()
                .map(|plane| plane.plane_aspect)
                .unwrap_or_default();
            image.bindings.retain(|binding| binding.plane != plane);
            image.bindings.push(Binding {
                plane,
                ..binding(info.memory, info.memory_offset)
            });
        }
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

    fn rename(&mut self, object: u64, name: Option<&str>, done: Done) {
        if let Some(object) = self.objects.get_mut(object) {
            object.name = name.filter(|name| !name.is_empty()).map(str::to_owned);
        }
        self.note(object, done);
    }

    /// Keeps the call for keyframes, unless it has been made before.
    fn add_note(&mut self, object: u64, done: Done) {
        if let Some(object) = self
            .objects
            .get_mut(object)
            .filter(|object| object.notes.len() < MAX_NOTES)
        {
            let record = (done.keep)();
            if object.notes.iter().all(|note| note.body() != record.body()) {
                object.notes.push(record);
            }
        }
    }

    /// Keeps the call for keyframes, in place of an earlier one of its kind.
    fn note(&mut self, object: u64, done: Done) {
        if let Some(object) = self.objects.get_mut(object) {
            let command = done.call.command();
            object.notes.retain(|note| !is_call_of(note, command));
            object.notes.push((done.keep)());
        }
    }
}
