//! The state in a keyframe that takes a queue or a call to set: queries, semaphores, events and acquired images.

use vkreel_format::{Body, QueryState};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle, HasBuilder};

use super::{Keyframe, KeyframeError, queue_of};
use crate::{Details, QueryPool, QueryStatus};

impl Keyframe<'_> {
    pub(super) fn set_query_states(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects {
            for (queries, status) in self.state.query_pool(object.id).into_iter().flat_map(QueryPool::runs) {
                self.write(Body::QueryState(QueryState {
                    pool: object.id.cast(),
                    first: queries.start,
                    count: queries.end - queries.start,
                    is_available: status != QueryStatus::Reset,
                }))?;
            }
        }
        Ok(())
    }

    pub(super) fn give_signals(&mut self) -> Result<(), KeyframeError> {
        for object in self.objects.iter().filter(|object| object.is_alive) {
            let device = object.device.handle();
            let fence = vk::Fence::null();
            // SAFETY: Each pointer is to one local value.
            unsafe {
                match &object.details {
                    Details::Event(event) if event.is_set => {
                        // No wait can repeat barriers whose resources have gone.
                        let setter = event.setter.as_ref();
                        match setter.filter(|it| it.objects().into_iter().all(|id| self.can_use(id))) {
                            Some(setter) => self.write(Body::EventSignal(setter.to_record(object.id.cast())))?,
                            None => self.call(args::SetEvent::new(device, object.id.cast().handle()))?,
                        }
                    }
                    Details::Semaphore(semaphore) if !semaphore.is_timeline && semaphore.value != 0 => {
                        let Some(queue) = queue_of(self.state, object.device, vk::QueueFlags::empty()) else {
                            continue;
                        };
                        let semaphores = [object.id.cast().handle()];
                        let submit = vk::SubmitInfo::builder().signal_semaphores(&semaphores);
                        self.call(args::QueueSubmit::new(queue, 1, &*submit, fence))?;
                    }
                    Details::Swapchain(described) => {
                        let swapchain = object.id.cast().handle();
                        let semaphore = vk::Semaphore::null();
                        for mut index in described.acquired.iter().copied() {
                            let acquire =
                                args::AcquireNextImageKHR::new(device, swapchain, 0, semaphore, fence, &mut index);
                            self.call(acquire)?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
