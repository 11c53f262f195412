//! The state in a keyframe that takes a queue or a call to set: queries, semaphores, events and acquired images.

use vkreel_format::{Body, QueryState};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle, HasBuilder};

use super::{Keyframe, KeyframeError, handle, queue_of};
use crate::{Details, QueryStatus};

impl Keyframe<'_> {
    pub(super) fn set_query_states(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone() {
            for (queries, status) in self
                .state
                .query_pool(object.id)
                .into_iter()
                .flat_map(|pool| pool.runs())
            {
                let first = queries.start;
                let count = queries.end - queries.start;
                let is_available = status != QueryStatus::Reset;
                self.write(Body::QueryState(QueryState {
                    pool: object.id,
                    first,
                    count,
                    is_available,
                }))?;
            }
        }
        Ok(())
    }

    pub(super) fn give_signals(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.clone().into_iter().filter(|object| object.is_alive) {
            let device = handle(object.device);
            let fence = vk::Fence::null();
            // SAFETY: Each pointer is to one local value.
            unsafe {
                match &object.details {
                    Details::Event(event) if event.is_set => {
                        // No wait can repeat barriers whose resources have gone.
                        let is_there = |id: &u64| self.selection.has(*id) && self.state.is_usable(*id);
                        match event
                            .setter
                            .as_ref()
                            .filter(|setter| setter.objects().iter().all(is_there))
                        {
                            Some(setter) => self.write(Body::EventSignal(setter.to_record(object.id)))?,
                            None => self.call(args::SetEvent {
                                device,
                                event: handle(object.id),
                            })?,
                        }
                    }
                    Details::Semaphore(semaphore) if !semaphore.is_timeline && semaphore.value != 0 => {
                        let Some(queue) = queue_of(self.state, object.device, vk::QueueFlags::empty()) else {
                            continue;
                        };
                        let semaphores = [handle(object.id)];
                        let submit = vk::SubmitInfo::builder().signal_semaphores(&semaphores);
                        self.call(args::QueueSubmit {
                            queue,
                            submit_count: 1,
                            submits: &*submit,
                            fence,
                        })?;
                    }
                    Details::Swapchain(described) => {
                        let swapchain = handle(object.id);
                        let semaphore = vk::Semaphore::null();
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
