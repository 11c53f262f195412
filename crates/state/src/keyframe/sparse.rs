//! The calls that give sparse resources their memory.

use vkreel_codec::encode_args;
use vkreel_codec::ids::{DeviceId, Id, MemoryId};
use vkreel_commands::SparseBind;
use vkreel_format::{ApiCall, Body, Header, Record};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle, HasBuilder};

use super::{Keyframe, KeyframeError, queue_of};
use crate::{Object, SparseBinds, Tracker};

impl Keyframe<'_> {
    pub(super) fn bind_sparse_resources(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.iter().filter(|object| object.is_alive) {
            let Some(queue) = queue_of(self.state, object.device, vk::QueueFlags::SPARSE_BINDING) else {
                continue;
            };
            let binds = object.sparse_binds().map(SparseBinds::in_order).unwrap_or_default();
            for call in bind_calls(queue, object, &binds, |memory| self.state.is_alive(memory)) {
                self.writer.copy(&call)?;
                // SAFETY: There is no pointer.
                unsafe { self.call(args::QueueWaitIdle { queue })? };
            }
        }
        Ok(())
    }
}

/// The calls of `vkQueueBindSparse` that take a device's resources from their binds `now` to those at the `start`.
/// Each has to finish before the next.
pub fn calls_to_undo_sparse_binds(device: DeviceId, start: &Tracker, now: &Tracker) -> Vec<Record> {
    let Some(queue) = queue_of(start, device, vk::QueueFlags::SPARSE_BINDING) else {
        return Vec::new();
    };
    let mut calls = Vec::new();
    for object in start.objects().filter(|it| it.device == device && it.is_alive) {
        let Some(before) = object.sparse_binds() else { continue };
        let after = now.object(object.id).and_then(Object::sparse_binds);
        if after.is_none_or(|after| after.have_changed_since(before)) {
            let later = after.map(SparseBinds::in_order).unwrap_or_default();
            calls.extend(bind_calls(queue, object, &later, |_| false));
            calls.extend(bind_calls(queue, object, &before.in_order(), |it| start.is_alive(it)));
        }
    }
    calls
}

/// A bind whose memory `is_there` denies takes memory away instead.
fn bind_calls(
    queue: vk::Queue,
    object: &Object,
    binds: &[SparseBind],
    is_there: impl Fn(MemoryId) -> bool,
) -> Vec<Record> {
    let call = |binds: &[SparseBind]| {
        let mut bytes = Vec::new();
        let mut texels = Vec::new();
        for bind in binds {
            let memory = if is_there(bind.memory()) {
                bind.memory()
            } else {
                Id::NULL
            }
            .handle();
            match *bind {
                SparseBind::Bytes(bind) => bytes.push(vk::SparseMemoryBind { memory, ..bind }),
                SparseBind::Texels(bind) => texels.push(vk::SparseImageMemoryBind { memory, ..bind }),
            }
        }
        let (buffer, image) = (object.id.cast().handle(), object.id.cast().handle());
        let of_buffer = [vk::SparseBufferMemoryBindInfo::builder().buffer(buffer).binds(&bytes)];
        let opaque = [vk::SparseImageOpaqueMemoryBindInfo::builder()
            .image(image)
            .binds(&bytes)];
        let of_image = [vk::SparseImageMemoryBindInfo::builder().image(image).binds(&texels)];
        let info = match object.object_type {
            vk::ObjectType::BUFFER => vk::BindSparseInfo::builder().buffer_binds(&of_buffer),
            _ if texels.is_empty() => vk::BindSparseInfo::builder().image_opaque_binds(&opaque),
            _ => vk::BindSparseInfo::builder().image_binds(&of_image),
        };
        // SAFETY: The builders borrow what they point to.
        let args = unsafe { encode_args(&args::QueueBindSparse::new(queue, 1, &*info, vk::Fence::null())) };
        let call = ApiCall::new(Command::QueueBindSparse, &args);
        Record::new(&Header::default(), &Body::ApiCall(call))
    };
    // One batch may not bind a place twice, and a later bind that overlaps an earlier one must win.
    binds.chunk_by(follows).map(call).collect()
}

/// Whether a bind lies wholly after the one before it, so that the two cannot overlap.
fn follows(before: &SparseBind, bind: &SparseBind) -> bool {
    match (before, bind) {
        (SparseBind::Bytes(before), SparseBind::Bytes(bind)) => {
            before.resource_offset.saturating_add(before.size) <= bind.resource_offset
        }
        // Binds of one size whose offsets are multiples of it are either apart or the same, and the same is kept once.
        (SparseBind::Texels(before), SparseBind::Texels(bind)) => {
            let is_on_grid = |vk::SparseImageMemoryBind { offset, extent, .. }: &vk::SparseImageMemoryBind| {
                let axes = [
                    (offset.x, extent.width),
                    (offset.y, extent.height),
                    (offset.z, extent.depth),
                ];
                axes.iter().all(|(start, size)| (*start as u32).is_multiple_of(*size))
            };
            before.extent == bind.extent && is_on_grid(before) && is_on_grid(bind)
        }
        _ => false,
    }
}
