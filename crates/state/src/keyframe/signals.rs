//! The state in a keyframe that takes a queue or a call to set: sparse binds, queries, semaphores, events and
//! acquired images.

use vkreel_format::{Body, QueryState};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle, HasBuilder};

use super::{Keyframe, KeyframeError, handle};
use crate::{Details, Object, QueryStatus, SparseBind};

impl Keyframe<'_> {
    pub(super) fn bind_sparse_resources(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone().into_iter().filter(|object| object.is_alive) {
            let binds = match &object.details {
                Details::Buffer(buffer) => &buffer.sparse_binds,
                Details::Image(image) => &image.sparse_binds,
                _ => continue,
            };
            // The replaced ones are repeated so that a replay can tell when one comes back.
            let is_there = |bind: &SparseBind| self.selection.has(bind.memory()) && self.state.is_alive(bind.memory());
            let binds: Vec<_> = binds.replaced().filter(is_there).chain(binds.in_order()).collect();
            let Some(queue) = self.queue(object.device, vk::QueueFlags::SPARSE_BINDING) else { continue };
            // One batch may not bind a place twice, and a later bind that overlaps an earlier one must win.
            for run in binds.chunk_by(follows) {
                self.bind_sparse(queue, object, run)?;
                // SAFETY: There is no pointer.
                unsafe { self.call(args::QueueWaitIdle { queue })? };
            }
        }
        Ok(())
    }

    fn bind_sparse(&mut self, queue: vk::Queue, object: &Object, binds: &[SparseBind]) -> Result<(), KeyframeError> {
        let (mut bytes, mut texels) = (Vec::new(), Vec::new());
        for bind in binds {
            let memory = handle(if self.state.is_alive(bind.memory()) { bind.memory() } else { 0 });
            match *bind {
                SparseBind::Bytes(bind) => bytes.push(vk::SparseMemoryBind { memory, ..bind }),
                SparseBind::Texels(bind) => texels.push(vk::SparseImageMemoryBind { memory, ..bind }),
            }
        }
        let of_buffer = [vk::SparseBufferMemoryBindInfo::builder().buffer(handle(object.id)).binds(&bytes)];
        let opaque = [vk::SparseImageOpaqueMemoryBindInfo::builder().image(handle(object.id)).binds(&bytes)];
        let of_image = [vk::SparseImageMemoryBindInfo::builder().image(handle(object.id)).binds(&texels)];
        let info = match object.object_type {
            vk::ObjectType::BUFFER => vk::BindSparseInfo::builder().buffer_binds(&of_buffer),
            _ if texels.is_empty() => vk::BindSparseInfo::builder().image_opaque_binds(&opaque),
            _ => vk::BindSparseInfo::builder().image_binds(&of_image),
        };
        // SAFETY: The builders borrow what they point to.
        unsafe {
            self.call(args::QueueBindSparse { queue, bind_info_count: 1, bind_info: &*info, fence: vk::Fence::null() })
        }
    }

    pub(super) fn set_query_states(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone() {
            for (queries, status) in self.state.query_pool(object.id).into_iter().flat_map(|pool| pool.runs()) {
                let (first, count, is_available) =
                    (queries.start, queries.end - queries.start, status != QueryStatus::Reset);
                self.write(Body::QueryState(QueryState { pool: object.id, first, count, is_available }))?;
            }
        }
        Ok(())
    }

    pub(super) fn give_signals(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone().into_iter().filter(|object| object.is_alive) {
            let (device, fence) = (handle(object.device), vk::Fence::null());
            // SAFETY: Each pointer is to one local value.
            unsafe {
                match &object.details {
                    Details::Event(event) if event.is_set => {
                        self.call(args::SetEvent { device, event: handle(object.id) })?
                    }
                    Details::Semaphore(semaphore) if !semaphore.is_timeline && semaphore.value != 0 => {
                        let Some(queue) = self.queue(object.device, vk::QueueFlags::empty()) else { continue };
                        let semaphores = [handle(object.id)];
                        let submit = vk::SubmitInfo::builder().signal_semaphores(&semaphores);
                        self.call(args::QueueSubmit { queue, submit_count: 1, submits: &*submit, fence })?;
                    }
                    Details::Swapchain(described) => {
                        let (swapchain, semaphore) = (handle(object.id), vk::Semaphore::null());
                        for mut index in described.acquired.iter().copied() {
                            let image_index = &raw mut index;
                            self.call(args::AcquireNextImageKHR {
                                device,
                                swapchain,
                                timeout: 0,
                                semaphore,
                                fence,
                                image_index,
                            })?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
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
                let mut axes =
                    [offset.x, offset.y, offset.z].into_iter().zip([extent.width, extent.height, extent.depth]);
                axes.all(|(start, size)| start.cast_unsigned().is_multiple_of(size))
            };
            before.extent == bind.extent && is_on_grid(before) && is_on_grid(bind)
        }
        _ => false,
    }
}
