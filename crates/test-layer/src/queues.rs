//! Several queues, all of which feed lavapipe's one.
//!
//! Lavapipe runs batches in order, so one that waits for a later batch would block for ever. Each fake queue therefore
//! holds its batches back until every timeline value that they wait for has been passed on or signalled.

use std::collections::{BTreeMap, VecDeque};
use std::ptr::null;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use vk::QueueFlags;
use vulkanalia::chain::input_chain;
use vulkanalia::vk::{self, Handle, HasBuilder};

use crate::hooks::{Hook, array, enumerate, lock};
use crate::lavapipe::{device_commands, instance_commands};
use crate::quirks::quirks;

const COMPUTE: QueueFlags = QueueFlags::COMPUTE.union(QueueFlags::TRANSFER);
const FAMILIES: [(QueueFlags, u32); 3] = [
    (COMPUTE.union(QueueFlags::GRAPHICS), 2),
    (COMPUTE, 2),
    (QueueFlags::TRANSFER, 1),
];

/// What the loader expects in the first word of a new dispatchable object.
const LOADER_MAGIC: usize = 0x01cd_c0de;

pub fn hook(name: &str) -> Option<Hook> {
    let hook = match name {
        "vkGetPhysicalDeviceQueueFamilyProperties" => get_families as Hook,
        "vkGetPhysicalDeviceQueueFamilyProperties2" => get_families2 as Hook,
        "vkGetDeviceQueue" => get_queue as Hook,
        "vkGetDeviceQueue2" => get_queue2 as Hook,
        "vkCreateCommandPool" => create_command_pool as Hook,
        "vkDestroyDevice" => destroy_device as Hook,
        "vkDestroySemaphore" => destroy_semaphore as Hook,
        "vkSignalSemaphore" => signal_semaphore as Hook,
        "vkQueueSubmit" => submit as Hook,
        "vkQueueSubmit2" => submit2 as Hook,
        "vkQueuePresent" => present as Hook,
        "vkQueueWaitIdle" => wait_idle as Hook,
        "vkQueueBeginDebugUtilsLabelEXT" | "vkQueueEndDebugUtilsLabelEXT" | "vkQueueInsertDebugUtilsLabelEXT" => {
            ignore as Hook
        }
        "vkSetDebugUtilsObjectNameEXT" => ignore as Hook,
        _ => return None,
    };
    quirks().queues.then_some(hook)
}

/// Stands in for the commands that would show lavapipe a fake queue only to attach text to it.
extern "system" fn ignore() -> vk::Result {
    vk::Result::SUCCESS
}

/// Semaphores with their values. A binary semaphore's is 0.
type Semaphores = Vec<(vk::Semaphore, u64)>;

#[derive(Default)]
struct Batch {
    waits: Semaphores,
    buffers: Vec<vk::CommandBuffer>,
    signals: Semaphores,
    fence: vk::Fence,
}

struct Queue {
    device: vk::Device,
    place: (u32, u32),
    real: vk::Queue,
    held: VecDeque<Batch>,
}

struct State {
    queues: BTreeMap<usize, Queue>,
    /// The highest value of each semaphore that lavapipe has been asked to signal.
    promised: BTreeMap<u64, u64>,
}

static STATE: Mutex<State> = Mutex::new(State {
    queues: BTreeMap::new(),
    promised: BTreeMap::new(),
});
static RELEASED: Condvar = Condvar::new();

impl State {
    /// Passes on every batch that lavapipe can now finish.
    unsafe fn release(&mut self) {
        let Self { queues, promised } = self;
        while let Some(queue) = queues.values_mut().find(|queue| queue.can_release(promised)) {
            let batch = queue.held.pop_front().unwrap_or_default();
            promised.extend(
                batch
                    .signals
                    .iter()
                    .map(|(semaphore, value)| (semaphore.as_raw(), *value)),
            );
            queue.pass_on(&batch);
        }
        RELEASED.notify_all();
    }
}

impl Queue {
    unsafe fn can_release(&self, promised: &BTreeMap<u64, u64>) -> bool {
        let will_come = |&(semaphore, value): &(vk::Semaphore, u64)| {
            let mut current = 0;
            promised.get(&semaphore.as_raw()).copied().unwrap_or(0) >= value || {
                let _ = (device_commands().get_semaphore_counter_value)(self.device, semaphore, &mut current);
                current >= value
            }
        };
        self.held.front().is_some_and(|batch| batch.waits.iter().all(will_come))
    }

    unsafe fn pass_on(&self, batch: &Batch) {
        let (waits, wait_values): (Vec<_>, Vec<_>) = batch.waits.iter().copied().unzip();
        let (signals, signal_values): (Vec<_>, Vec<_>) = batch.signals.iter().copied().unzip();
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
        let values = vk::TimelineSemaphoreSubmitInfo::builder().wait_semaphore_values(&wait_values);
        let mut values = values.signal_semaphore_values(&signal_values);
        let info = vk::SubmitInfo::builder()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&batch.buffers)
            .signal_semaphores(&signals)
            .push_next(&mut values);
        let _ = (device_commands().queue_submit)(self.real, 1, &*info, batch.fence);
    }
}

unsafe fn families(physical: vk::PhysicalDevice) -> [vk::QueueFamilyProperties; 3] {
    let mut real = vk::QueueFamilyProperties::default();
    (instance_commands().get_physical_device_queue_family_properties)(physical, &mut 1, &mut real);
    FAMILIES.map(|(queue_flags, queue_count)| vk::QueueFamilyProperties {
        queue_flags,
        queue_count,
        ..real
    })
}

unsafe extern "system" fn get_families(
    physical: vk::PhysicalDevice,
    count: *mut u32,
    slots: *mut vk::QueueFamilyProperties,
) {
    let _ = enumerate(&families(physical), count, slots, |slot, family| *slot = family);
}

unsafe extern "system" fn get_families2(
    physical: vk::PhysicalDevice,
    count: *mut u32,
    slots: *mut vk::QueueFamilyProperties2,
) {
    let _ = enumerate(&families(physical), count, slots, |slot, family| {
        slot.queue_family_properties = family
    });
}

unsafe extern "system" fn get_queue(device: vk::Device, family: u32, index: u32, handle: *mut vk::Queue) {
    let queues = &mut lock(&STATE).queues;
    let place = (family, index);
    let existing = queues
        .iter()
        .find(|(_, queue)| (queue.device, queue.place) == (device, place))
        .map(|(raw, _)| *raw);
    *handle = vk::Queue::from_raw(existing.unwrap_or_else(|| {
        let raw = Box::into_raw(Box::new(LOADER_MAGIC)) as usize;
        let mut real = vk::Queue::null();
        (device_commands().get_device_queue)(device, 0, 0, &mut real);
        queues.insert(
            raw,
            Queue {
                device,
                place,
                real,
                held: VecDeque::new(),
            },
        );
        raw
    }));
}

unsafe extern "system" fn get_queue2(device: vk::Device, info: *const vk::DeviceQueueInfo2, handle: *mut vk::Queue) {
    get_queue(device, (*info).queue_family_index, (*info).queue_index, handle);
}

unsafe extern "system" fn create_command_pool(
    device: vk::Device,
    info: *const vk::CommandPoolCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    pool: *mut vk::CommandPool,
) -> vk::Result {
    let info = vk::CommandPoolCreateInfo {
        queue_family_index: 0,
        ..*info
    };
    (device_commands().create_command_pool)(device, &info, allocator, pool)
}

unsafe extern "system" fn destroy_device(device: vk::Device, allocator: *const vk::AllocationCallbacks) {
    lock(&STATE).queues.retain(|_, queue| queue.device != device);
    (device_commands().destroy_device)(device, allocator);
}

unsafe extern "system" fn destroy_semaphore(
    device: vk::Device,
    semaphore: vk::Semaphore,
    _: *const vk::AllocationCallbacks,
) {
    lock(&STATE).promised.remove(&semaphore.as_raw());
    (device_commands().destroy_semaphore)(device, semaphore, null());
}

unsafe extern "system" fn signal_semaphore(device: vk::Device, info: *const vk::SemaphoreSignalInfo) -> vk::Result {
    let result = (device_commands().signal_semaphore)(device, info);
    lock(&STATE).release();
    result
}

unsafe fn hold(queue: vk::Queue, batches: impl Iterator<Item = Batch>, fence: vk::Fence) -> vk::Result {
    let mut state = lock(&STATE);
    let Some(queue) = state.queues.get_mut(&queue.as_raw()) else {
        return vk::Result::ERROR_DEVICE_LOST;
    };
    queue.held.extend(batches.chain((!fence.is_null()).then(|| Batch {
        fence,
        ..Batch::default()
    })));
    state.release();
    vk::Result::SUCCESS
}

unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo,
    fence: vk::Fence,
) -> vk::Result {
    let batches = array(infos, count).iter().map(|info| {
        let timeline = vk::StructureType::TIMELINE_SEMAPHORE_SUBMIT_INFO;
        let values = input_chain(info.next).find(|link| link.as_base_ref().s_type == timeline);
        let values: vk::TimelineSemaphoreSubmitInfo = values.map(|link| *link.as_ref()).unwrap_or_default();
        let pair = |semaphores: &[vk::Semaphore], values: &[u64]| {
            semaphores
                .iter()
                .copied()
                .zip(values.iter().copied().chain(std::iter::repeat(0)))
                .collect()
        };
        let wait_values = array(values.wait_semaphore_values, values.wait_semaphore_value_count);
        let signal_values = array(values.signal_semaphore_values, values.signal_semaphore_value_count);
        Batch {
            waits: pair(array(info.wait_semaphores, info.wait_semaphore_count), wait_values),
            buffers: array(info.command_buffers, info.command_buffer_count).to_vec(),
            signals: pair(
                array(info.signal_semaphores, info.signal_semaphore_count),
                signal_values,
            ),
            ..Batch::default()
        }
    });
    hold(queue, batches, fence)
}

unsafe extern "system" fn submit2(
    queue: vk::Queue,
    count: u32,
    infos: *const vk::SubmitInfo2,
    fence: vk::Fence,
) -> vk::Result {
    let pairs = |infos: &[vk::SemaphoreSubmitInfo]| infos.iter().map(|info| (info.semaphore, info.value)).collect();
    let batches = array(infos, count).iter().map(|info| {
        let buffers = array(info.command_buffer_infos, info.command_buffer_info_count);
        Batch {
            waits: pairs(array(info.wait_semaphore_infos, info.wait_semaphore_info_count)),
            buffers: buffers.iter().map(|buffer| buffer.command_buffer).collect(),
            signals: pairs(array(info.signal_semaphore_infos, info.signal_semaphore_info_count)),
            ..Batch::default()
        }
    });
    hold(queue, batches, fence)
}

/// Waits until a queue holds nothing back, and gives the real queue with the lock that guards it.
fn drain(queue: vk::Queue) -> (vk::Queue, MutexGuard<'static, State>) {
    let state = RELEASED.wait_while(lock(&STATE), |state| !state.queues[&queue.as_raw()].held.is_empty());
    let state = state.unwrap_or_else(PoisonError::into_inner);
    (state.queues[&queue.as_raw()].real, state)
}

unsafe extern "system" fn present(queue: vk::Queue, info: *const vk::PresentInfoKHR) -> vk::Result {
    let (real, _lock) = drain(queue);
    (device_commands().queue_present_khr)(real, info)
}

unsafe extern "system" fn wait_idle(queue: vk::Queue) -> vk::Result {
    let (real, _lock) = drain(queue);
    (device_commands().queue_wait_idle)(real)
}
