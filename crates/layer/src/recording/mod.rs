//! Records commands. This is the layer's hot path: a small command is appended to its command buffer's list with no lock
//! and no call.

mod command_buffer;
mod named_writes;
mod observe;
mod open;
mod slots;

use vkreel_codec::{Context, Recordable};
use vkreel_device::split_barriers;
use vkreel_schema::{Command, Dispatch, EntryPoint, Function, Returned};
use vulkanalia::vk::{self, Handle};

use self::observe::is_observed;
pub use self::open::OpenRecordings;
pub use self::slots::{allocate, combined_effects, free, in_pool, pools, reset};
use self::slots::{cached_slot, uncached_slot};
use crate::device::Device;
use crate::options::validation::{self, Cause};

/// A list is sent on and begun again at this size, so that it stays in the core's nearest cache.
const PART_SIZE: usize = 16 << 10;

/// The context of `vkBeginCommandBuffer` on a secondary command buffer.
struct Secondary<'a>(&'a Device);

impl Context for Secondary<'_> {
    fn unknown_struct(&self, s_type: vk::StructureType) {
        self.0.unknown_struct(s_type);
    }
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
    if const { is_observed(A::COMMAND) || is_split_barrier(A::COMMAND) || matches!(A::COMMAND, Command::EndCommandBuffer) }
    {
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
            if buffer.annotated.is_some() {
                slots::uncache(handle);
            }
        }
        let start = buffer.list.len();
        if A::COMMAND == Command::BeginCommandBuffer && buffer.is_secondary {
            args.append_to(&mut buffer.list, entry, &Secondary(&buffer.device));
        } else {
            args.append_to(&mut buffer.list, entry, &*buffer.device);
        }
        if const { is_observed(A::COMMAND) } {
            buffer.observe(A::COMMAND, std::ptr::from_ref(&args).cast(), start);
        }
        if A::COMMAND == Command::EndCommandBuffer && buffer.device.session.settings.validates {
            // The messages of this call belong in the recording too.
            let next = buffer.device.dispatch.get(entry);
            let output = next.map_or_else(failure, |next| args.call(next));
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
            pass_split_barrier(&buffer.device.dispatch, A::COMMAND, std::ptr::from_ref(&args).cast());
            return A::Output::from_bits(0);
        }
        let next = buffer.device.dispatch.get(entry);
        next.map_or_else(failure, |next| args.call(next))
    }
}

const fn is_split_barrier(command: Command) -> bool {
    matches!(command, Command::CmdSetEvent2 | Command::CmdWaitEvents2)
}

unsafe fn pass_split_barrier(dispatch: &Dispatch, command: Command, args: *const u8) {
    // SAFETY: The caller passes this command's arguments, and what stands for them is as valid.
    unsafe {
        match command {
            Command::CmdSetEvent2 => split_barriers::set_event(*args.cast(), |set| dispatch.call(set)),
            _ => split_barriers::wait_for_events(*args.cast(), |wait| dispatch.call(wait), |it| dispatch.call(it)),
        }
    };
}
