//! Command buffers. Each has its own list of encoded commands, which only the thread that records it touches.

use std::cell::UnsafeCell;
use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Arc, LazyLock, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::records::{Body, Recording};
use vkreel_codec::{Arena, CommandList, Context, Recordable, append_stack};
use vkreel_commands::class;
use vkreel_device::split_barriers;
use vkreel_journal::{Kind, NextPlace};
use vkreel_schema::{Command, EntryPoint, Function, Returned};
use vulkanalia::vk::{self, Handle};

use crate::device::Device;
use crate::effects::{self, Effects};
use crate::options::stacks;
use crate::options::validation::{self, Cause};
use crate::support::{lock, read, write};

const CACHE_BITS: u32 = 14;
/// A list is sent on and begun again at this size, so that it stays in the core's nearest cache.
const PART_SIZE: usize = 16 << 10;

/// Finds a command buffer's slot with no lock. An entry may be stale, which its handle shows.
static CACHE: [AtomicPtr<Slot>; 1 << CACHE_BITS] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];
static SLOTS: LazyLock<RwLock<Slots>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct Slots {
    by_handle: FxHashMap<vk::CommandBuffer, &'static Slot>,
    by_pool: FxHashMap<(vk::Device, vk::CommandPool), FxHashSet<vk::CommandBuffer>>,
    spare: Vec<&'static Slot>,
}

/// Slots are reused but never freed, so a stale pointer to one may be followed. The alignment keeps threads that
/// record side by side out of each other's cache lines.
#[repr(align(128))]
struct Slot {
    handle: AtomicUsize,
    buffer: UnsafeCell<Option<CommandBuffer>>,
}

// SAFETY: Vulkan makes the program synchronise all use of a command buffer and of its pool.
unsafe impl Sync for Slot {}

pub struct CommandBuffer {
    list: Vec<u8>,
    /// Where the list will be copied to.
    next_place: Option<NextPlace>,
    pub device: Arc<Device>,
    /// Its handle, if the recorder has the start of this recording.
    partly_sent: Option<u64>,
    pub effects: Effects,
    /// For the command that is being observed.
    arena: Arena,
    is_secondary: bool,
    /// While it is being recorded.
    ticket: Option<u64>,
    /// The index of the next command, in a recording whose commands get call stacks or messages. Such a recording is
    /// kept out of the cache, so that the others pay nothing for these options.
    annotated: Option<u32>,
}

/// The context of `vkBeginCommandBuffer` on a secondary command buffer.
struct Secondary<'a>(&'a Device);

impl Context for Secondary<'_> {
    fn unknown_struct(&self, s_type: vk::StructureType) {
        self.0.unknown_struct(s_type);
    }
}

#[inline(always)]
fn cache_entry(handle: vk::CommandBuffer) -> &'static AtomicPtr<Slot> {
    &CACHE[handle.as_raw().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - CACHE_BITS)]
}

#[inline(always)]
fn cached_slot(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    // SAFETY: Slots are never freed.
    let cached = unsafe { cache_entry(handle).load(Acquire).as_ref() };
    cached.filter(|slot| slot.handle.load(Relaxed) == handle.as_raw())
}

fn slot(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    cached_slot(handle).or_else(|| slot_by_lock(handle))
}

/// # Safety
/// The calling thread is about to record `entry` into the command buffer.
#[cold]
unsafe fn uncached_slot(handle: vk::CommandBuffer, entry: EntryPoint) -> Option<&'static Slot> {
    let slot = *read(&SLOTS).by_handle.get(&handle)?;
    // SAFETY: That thread has the command buffer to itself.
    match unsafe { (*slot.buffer.get()).as_mut() }.filter(|buffer| buffer.annotated.is_some()) {
        Some(buffer) => buffer.annotate(handle, entry.command()),
        None => cache_entry(handle).store(std::ptr::from_ref(slot).cast_mut(), Release),
    }
    Some(slot)
}

#[cold]
fn slot_by_lock(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    let slot = *read(&SLOTS).by_handle.get(&handle)?;
    cache_entry(handle).store(std::ptr::from_ref(slot).cast_mut(), Release);
    Some(slot)
}

/// What a command buffer does when it runs.
///
/// # Safety
/// It is not being recorded or freed during `'a`.
pub unsafe fn effects_of<'a>(handle: vk::CommandBuffer) -> Option<&'a Effects> {
    // SAFETY: Nothing changes it meanwhile.
    unsafe { (*slot(handle)?.buffer.get()).as_ref().map(|buffer| &buffer.effects) }
}

/// Records a command if that takes no call, and then gives the driver's function. An entry point that only does this
/// saves no registers and ends in a jump.
///
/// # Safety
/// As for [`intercept`].
#[inline(always)]
pub unsafe fn record_if_small<A: Recordable>(
    handle: vk::CommandBuffer,
    entry: EntryPoint,
    args: A,
) -> Option<Function> {
    if const {
        effects::is_observed(A::COMMAND)
            || is_split_barrier(A::COMMAND)
            || matches!(A::COMMAND, Command::EndCommandBuffer)
    } {
        return None;
    }
    // SAFETY: The calling thread has the command buffer to itself, and the caller vouches for the arguments.
    unsafe {
        let buffer = (*cached_slot(handle)?.buffer.get()).as_mut()?;
        let next = buffer.device.dispatch.exact(entry)?;
        buffer.next_place.inspect(|place| place.prefetch(buffer.list.len()));
        args.append_if_small(&mut buffer.list, entry, PART_SIZE).then_some(next)
    }
}

/// Records a command and passes it on.
///
/// # Safety
/// The arguments are valid, and `entry` is a name of their command.
#[inline(always)]
pub unsafe fn intercept<A: Recordable>(handle: vk::CommandBuffer, entry: EntryPoint, args: A) -> A::Output {
    let failure = || A::Output::from_bits(vk::Result::ERROR_UNKNOWN.to_bits());
    // SAFETY: The calling thread has the command buffer to itself, and the caller vouches for the arguments.
    unsafe {
        let slot = cached_slot(handle).or_else(|| uncached_slot(handle, entry));
        let Some(buffer) = slot.and_then(|slot| (*slot.buffer.get()).as_mut()) else {
            return failure();
        };
        if A::COMMAND == Command::BeginCommandBuffer {
            buffer.begin(handle);
        }
        let start = buffer.list.len();
        if A::COMMAND == Command::BeginCommandBuffer && buffer.is_secondary {
            args.append_to(&mut buffer.list, entry, &Secondary(&buffer.device));
        } else {
            args.append_to(&mut buffer.list, entry, &*buffer.device);
        }
        if const { effects::is_observed(A::COMMAND) } {
            buffer.observe(A::COMMAND, std::ptr::from_ref(&args).cast(), start);
        }
        if A::COMMAND == Command::EndCommandBuffer && buffer.device.session.settings.validates {
            // The messages of this call belong in the recording too.
            let output = buffer
                .device
                .dispatch
                .get(entry)
                .map_or_else(failure, |next| args.call(next));
            validation::set_cause(buffer.device.session, Cause::Unknown);
            buffer.end(handle);
            return output;
        }
        if A::COMMAND == Command::EndCommandBuffer {
            buffer.end(handle);
        } else if buffer.list.len() >= PART_SIZE {
            buffer.send_part(handle.as_raw() as u64);
        }
        if const { is_split_barrier(A::COMMAND) } {
            buffer.pass_split_barrier(A::COMMAND, std::ptr::from_ref(&args).cast());
            return A::Output::from_bits(0);
        }
        buffer
            .device
            .dispatch
            .get(entry)
            .map_or_else(failure, |next| args.call(next))
    }
}

const fn is_split_barrier(command: Command) -> bool {
    matches!(command, Command::CmdSetEvent2 | Command::CmdWaitEvents2)
}

impl CommandBuffer {
    fn begin(&mut self, handle: vk::CommandBuffer) {
        self.reset();
        self.next_place = self.device.session.next_place();
        if self.device.session.settings.validates || stacks::are_on(self.device.session) {
            cache_entry(handle).store(std::ptr::null_mut(), Release);
            self.annotated = Some(0);
            self.annotate(handle, Command::BeginCommandBuffer);
        }
        self.ticket = Some(lock(&self.device.open_recordings).open());
    }

    /// Precedes the recording of a command.
    fn annotate(&mut self, handle: vk::CommandBuffer, command: Command) {
        let session = self.device.session;
        let index = self.annotated.unwrap_or(0);
        self.annotated = Some(index.wrapping_add(1));
        validation::set_cause(
            session,
            Cause::Command {
                device: self.device.scope(),
                command_buffer: handle.as_raw() as u64,
                index,
            },
        );
        let stack = catch_unwind(AssertUnwindSafe(|| stacks::of_call(session, command))).unwrap_or_default();
        if !stack.is_empty() {
            append_stack(&mut self.list, &stack);
        }
    }

    #[cold]
    fn send_part(&mut self, handle: u64) {
        self.device.session.send_bytes(
            Kind::Commands,
            &self.device.origin(),
            &handle.to_le_bytes(),
            &[&self.list],
        );
        (self.partly_sent, self.next_place) = (Some(handle), self.device.session.next_place());
        self.list.clear();
    }

    fn end(&mut self, handle: vk::CommandBuffer) {
        // The recorder counts the commands as it gives them ids.
        let body = Body::Recording(Recording {
            command_buffer: handle.as_raw() as u64,
            count: 0,
            list: &[],
        });
        self.device
            .session
            .send_with_tail(&self.device.origin(), &body, &[&self.list]);
        self.partly_sent = None;
        self.close();
    }

    fn reset(&mut self) {
        self.close();
        self.effects.clear();
    }

    fn close(&mut self) {
        self.list.clear();
        if let Some(handle) = self.partly_sent {
            self.send_part(handle);
        }
        (self.partly_sent, self.annotated) = (None, None);
        if let Some(ticket) = self.ticket.take() {
            let due = lock(&self.device.open_recordings).close(ticket);
            due.into_iter().for_each(|destroy| destroy(&self.device));
        }
    }

    unsafe fn pass_split_barrier(&self, command: Command, args: *const u8) {
        let dispatch = &self.device.dispatch;
        // SAFETY: The caller passes this command's arguments, and what stands for them is as valid.
        unsafe {
            match command {
                Command::CmdSetEvent2 => split_barriers::set_event(*args.cast(), |set| dispatch.call(set)),
                _ => split_barriers::wait_for_events(*args.cast(), |wait| dispatch.call(wait), |it| dispatch.call(it)),
            }
        };
    }

    /// The command has been encoded from `start` on.
    #[inline(never)]
    unsafe fn observe(&mut self, command: Command, args: *const u8, start: usize) {
        let observe = || {
            if effects::is_decoded(class(command)) {
                self.arena.reset();
                let call = CommandList::new(&self.list[start..])
                    .next()?
                    .ok()?
                    .decode(&self.arena)
                    .ok()?;
                self.effects.observe_call(&self.device, call, &self.arena);
            } else {
                // SAFETY: The caller passes this command's arguments.
                unsafe { self.effects.observe(&self.device, command, args) };
            }
            Some(())
        };
        if !matches!(catch_unwind(AssertUnwindSafe(observe)), Ok(Some(()))) {
            self.device
                .session
                .limitation(format!("vkreel failed while it captured {}", command.name()));
        }
    }
}

pub fn allocate(device: &Arc<Device>, info: &vk::CommandBufferAllocateInfo, handles: &[vk::CommandBuffer]) {
    let mut slots = write(&SLOTS);
    for handle in handles {
        let fresh = || {
            &*Box::leak(Box::new(Slot {
                handle: AtomicUsize::new(0),
                buffer: UnsafeCell::new(None),
            }))
        };
        let slot = slots.spare.pop().unwrap_or_else(fresh);
        let is_secondary = info.level == vk::CommandBufferLevel::SECONDARY;
        let buffer = CommandBuffer {
            list: Vec::new(),
            next_place: None,
            device: device.clone(),
            partly_sent: None,
            effects: Effects::default(),
            arena: Arena::new(),
            is_secondary,
            ticket: None,
            annotated: None,
        };
        // SAFETY: No handle leads to a spare slot.
        unsafe { *slot.buffer.get() = Some(buffer) };
        slot.handle.store(handle.as_raw(), Release);
        slots.by_handle.insert(*handle, slot);
    }
    slots
        .by_pool
        .entry((device.handle, info.command_pool))
        .or_default()
        .extend(handles);
}

/// The pools that have had command buffers.
pub fn pools(device: &Device) -> Vec<vk::CommandPool> {
    read(&SLOTS)
        .by_pool
        .keys()
        .filter(|key| key.0 == device.handle)
        .map(|key| key.1)
        .collect()
}

pub fn in_pool(device: &Device, pool: vk::CommandPool) -> Vec<vk::CommandBuffer> {
    read(&SLOTS)
        .by_pool
        .get(&(device.handle, pool))
        .into_iter()
        .flatten()
        .copied()
        .collect()
}

/// # Safety
/// The program is resetting these command buffers.
pub unsafe fn reset(handles: &[vk::CommandBuffer]) {
    for slot in handles.iter().filter_map(|handle| slot(*handle)) {
        // SAFETY: The calling thread has them to itself.
        unsafe { (*slot.buffer.get()).iter_mut().for_each(CommandBuffer::reset) };
    }
}

/// # Safety
/// The program is freeing these command buffers of this pool.
pub unsafe fn free(device: &Device, pool: vk::CommandPool, handles: &[vk::CommandBuffer]) {
    let handles: Vec<_> = handles.iter().copied().filter(|handle| !handle.is_null()).collect();
    // SAFETY: The calling thread has them to itself.
    unsafe { reset(&handles) };
    let mut slots = write(&SLOTS);
    let key = (device.handle, pool);
    for handle in &handles {
        let Some(slot) = slots.by_handle.remove(handle) else {
            continue;
        };
        slot.handle.store(0, Release);
        // SAFETY: As above.
        unsafe { *slot.buffer.get() = None };
        slots.spare.push(slot);
        slots.by_pool.entry(key).or_default().remove(handle);
    }
    if slots.by_pool.get(&key).is_some_and(FxHashSet::is_empty) {
        slots.by_pool.remove(&key);
    }
}

pub type Destruction = Box<dyn FnOnce(&Device) + Send>;

/// A recording is stored where it ends, but a layout or a template that it used may be destroyed before that. Such a
/// destruction waits here for the recordings that were open at the time.
#[derive(Default)]
pub struct OpenRecordings {
    next_ticket: u64,
    open: BTreeSet<u64>,
    waiting: VecDeque<(u64, Destruction)>,
}

impl OpenRecordings {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn postpone(&mut self, destruction: Destruction) {
        self.waiting.push_back((self.next_ticket, destruction));
    }

    fn open(&mut self) -> u64 {
        self.open.insert(self.next_ticket);
        self.next_ticket += 1;
        self.next_ticket - 1
    }

    fn close(&mut self, ticket: u64) -> Vec<Destruction> {
        self.open.remove(&ticket);
        let oldest = self.open.first().copied().unwrap_or(u64::MAX);
        let due = self.waiting.partition_point(|waiting| waiting.0 <= oldest);
        self.waiting.drain(..due).map(|waiting| waiting.1).collect()
    }
}
