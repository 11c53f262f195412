//! Destroying objects of any type.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{AnyId, ObjectId};
use vkreel_schema::{Command, Level, Type};
use vkreel_state::Tracker;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::ObjectType;

use crate::device::Device;
use crate::handles::from_bits;

/// By object type, the command that takes a device, the object and an allocator.
static DESTROYERS: LazyLock<FxHashMap<ObjectType, Command>> = LazyLock::new(|| {
    let destroyer = |command: &Command| match command.info().params.members {
        [_, object, allocator] if object.is_destroyed && allocator.ty == Type::HostPointer => {
            let Type::Handle(object_type) = object.ty else {
                return None;
            };
            (command.info().level == Level::Device).then_some((ObjectType::from_raw(object_type), *command))
        }
        _ => None,
    };
    Command::all().iter().filter_map(destroyer).collect()
});

/// Objects that no call changes. Others are made from them, and a session keeps them between its runs.
pub(crate) fn is_immutable(object_type: ObjectType) -> bool {
    matches!(
        object_type,
        ObjectType::SHADER_MODULE
            | ObjectType::SHADER_EXT
            | ObjectType::PIPELINE
            | ObjectType::PIPELINE_CACHE
            | ObjectType::PIPELINE_LAYOUT
            | ObjectType::DESCRIPTOR_SET_LAYOUT
            | ObjectType::DESCRIPTOR_UPDATE_TEMPLATE
            | ObjectType::RENDER_PASS
            | ObjectType::SAMPLER
            | ObjectType::SAMPLER_YCBCR_CONVERSION
    )
}

pub(crate) fn destroy_handle(
    device: &vulkanalia::Device,
    function: vkreel_schema::Function,
    command: Command,
    handle: u64,
) {
    let args = [device.handle().as_raw() as u64, handle, 0];
    // SAFETY: Every destroyer takes these three words, and the object is no longer in use.
    unsafe { command.invoke(args.as_ptr().cast(), function) };
}

impl Device {
    pub fn destroyer(&self, object_type: ObjectType) -> Option<(vkreel_schema::Function, Command)> {
        let command = *DESTROYERS.get(&object_type)?;
        Some((self.function(command.into())?, command))
    }

    /// Whether a session's next run needs the object as it was before this one.
    pub fn outlives_run(&self, id: impl AnyId) -> bool {
        let entry = self.handles.entry(id);
        self.run_start
            .zip(entry)
            .is_some_and(|(start, entry)| entry.order < start || is_immutable(entry.object_type))
    }

    /// Does what the program's call to destroy or free the object stands for.
    pub fn destroy(&mut self, id: ObjectId, state: &Tracker) {
        if let Some(pool) = state.pool(id) {
            self.forget_members(id, pool);
        }
        for image in state.swapchain(id).iter().flat_map(|swapchain| &swapchain.images) {
            self.destroy(image.untyped(), state);
        }
        if self.outlives_run(id) {
            return;
        }
        let Some(entry) = self.handles.entry(id).copied() else {
            self.handles.remove(id);
            return;
        };
        if (self.is_for_session || self.may_substitute()) && is_immutable(entry.object_type) {
            return self.lingering.push(id);
        }
        // SAFETY: The program freed the object from this pool, which therefore allows it.
        unsafe {
            match entry.object_type {
                _ if entry.handle == 0 => {}
                ObjectType::COMMAND_BUFFER => {
                    self.gpu
                        .free_command_buffers(from_bits(entry.owner), &[from_bits(entry.handle)]);
                }
                ObjectType::DESCRIPTOR_SET => {
                    // Vulkan lets this call return nothing but success.
                    self.gpu
                        .free_descriptor_sets(from_bits(entry.owner), &[from_bits(entry.handle)])
                        .ok();
                }
                _ => {}
            }
        }
        self.destroy_now(id);
    }

    /// The pool is being destroyed or, if it holds descriptor sets, reset.
    pub fn forget_members(&mut self, id: ObjectId, pool: &vkreel_state::Pool) {
        for member in &pool.members {
            if !self.outlives_run(*member) {
                self.destroy_now(*member);
            }
        }
        self.descriptors.destroy_spare_pools(&self.gpu, id.cast());
    }

    /// Destroys the kept objects that nothing was made from any more.
    pub fn sweep(&mut self, state: &Tracker) {
        let unneeded: Vec<_> = self
            .lingering
            .extract_if(.., |id| state.object(*id).is_none())
            .collect();
        unneeded.into_iter().for_each(|id| self.destroy_now(id));
    }

    pub fn destroy_now(&mut self, id: ObjectId) {
        let Some(entry) = self.handles.remove(id) else { return };
        self.structures.forget(entry.object_type, entry.handle);
        let is_own = entry.handle != 0 && entry.owner == 0 && entry.object_type != ObjectType::DEVICE_MEMORY;
        if let Some((function, command)) = self.destroyer(entry.object_type).filter(|_| is_own) {
            destroy_handle(&self.gpu, function, command, entry.handle);
        }
        self.forget_addresses(id);
        match entry.object_type {
            ObjectType::PIPELINE => _ = self.binding_tables.by_pipeline.remove(&from_bits(entry.handle)),
            ObjectType::DEVICE_MEMORY => self.memories.free(id.cast()),
            ObjectType::BUFFER => self.memories.unbind(id),
            ObjectType::IMAGE => {
                self.memories.unbind(id);
                self.images.remove(&id);
                self.queues.forget(id);
            }
            ObjectType::FENCE | ObjectType::SEMAPHORE => self.queues.forget(id),
            // Only the present engine would have kept the program from destroying images that are in use.
            ObjectType::SWAPCHAIN_KHR if self.queues.wait_idle().is_ok() => _ = self.swapchains.remove(&id),
            ObjectType::COMMAND_BUFFER => _ = self.broken_recordings.remove(&id),
            ObjectType::DESCRIPTOR_POOL => self.descriptors.destroy_spare_pools(&self.gpu, id.cast()),
            ObjectType::DESCRIPTOR_UPDATE_TEMPLATE => _ = self.descriptors.bind_points.remove(&id),
            _ => {}
        }
    }
}
