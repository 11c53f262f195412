//! Fences, semaphores and events, as they will be once all submitted work has run.

use std::sync::Arc;

use vkreel_codec::ids::{Id, ObjectId, SyncEventId};
use vkreel_codec::{Call, Ref, visit_call_handles};
use vkreel_format::EventSignal;
use vkreel_schema::{Command, args};
use vulkanalia::vk;

/// A fence.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub is_signalled: bool,
}

/// A semaphore of either type.
#[derive(Clone, Copy, Debug)]
pub struct Semaphore {
    pub is_timeline: bool,
    /// 1 for a binary semaphore that is signalled. Signals of work that is still blocked are not counted.
    pub value: u64,
    /// Something outside the capture may signal it.
    pub is_external: bool,
}

/// The values that a wait which has succeeded shows to be reached. `None` for a wait for any one of several.
pub(crate) fn reached_values(
    wait: Ref<'_, args::WaitSemaphores>,
) -> Option<impl Iterator<Item = (vk::Semaphore, u64)>> {
    let info = wait.get(|args| &args.wait_info)?;
    let values = info.list(|info| &info.values).refs();
    let all = info.list(|info| &info.semaphores).refs().zip(values);
    (info.semaphore_count == 1 || !info.flags.contains(vk::SemaphoreWaitFlags::ANY))
        .then(|| all.map(|(semaphore, value)| (*semaphore, *value)))
}

impl Semaphore {
    pub(crate) fn new(info: Ref<vk::SemaphoreCreateInfo>) -> Self {
        let typed = info.find::<vk::SemaphoreTypeCreateInfo>();
        let timeline = typed.filter(|typed| typed.semaphore_type == vk::SemaphoreType::TIMELINE);
        Self {
            is_timeline: timeline.is_some(),
            value: timeline.map_or(0, |timeline| timeline.initial_value),
            is_external: false,
        }
    }

    pub(crate) fn signal(&mut self, value: u64) {
        self.value = if self.is_timeline { self.value.max(value) } else { 1 };
    }
}

/// A `VkEvent`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub is_set: bool,
    /// The command that set it, unless the host did.
    pub setter: Option<Arc<Setter>>,
}

/// A `vkCmdSetEvent` or a `vkCmdSetEvent2`, whose stages or barriers a wait for the event has to repeat.
#[derive(Debug, PartialEq, Eq)]
pub struct Setter {
    is_second_version: bool,
    args: Vec<u8>,
}

impl Setter {
    pub(crate) fn new(call: Call) -> Self {
        let mut args = Vec::new();
        call.encode(&mut args);
        Self {
            is_second_version: call.command() == Command::CmdSetEvent2,
            args,
        }
    }

    pub(crate) fn from_record(record: &EventSignal) -> Self {
        Self {
            is_second_version: record.is_second_version,
            args: record.args.to_vec(),
        }
    }

    /// As a keyframe stores it.
    pub fn to_record(&self, event: SyncEventId) -> EventSignal<'_> {
        EventSignal {
            event,
            is_second_version: self.is_second_version,
            args: &self.args,
        }
    }

    /// The event, and the resources in its barriers.
    pub fn objects(&self) -> Vec<ObjectId> {
        let mut objects = Vec::new();
        // Whoever executes a damaged command reports it.
        visit_call_handles(self.to_record(Id::NULL).command(), &self.args, |_, id| objects.push(id)).ok();
        objects
    }
}
