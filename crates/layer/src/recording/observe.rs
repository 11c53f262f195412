//! Follows the recorded commands that add to a command buffer's effects.

use vkreel_codec::{CommandList, slice};
use vkreel_commands::{Class, class};
use vkreel_schema::{Command, args};

use super::command_buffer::CommandBuffer;
use super::slots::combined_effects;
use crate::device::Device;
use crate::effects::{Effects, is_frame_end};
use crate::storage_descriptors::{expose, expose_template};
use crate::support::guarded;

/// Whether a command can add to the effects.
pub const fn is_observed(command: Command) -> bool {
    use Class::*;
    let class = class(command);
    let is_read_in_place = matches!(
        class,
        BeginPass | Dispatch | TraceRays | ExecuteCommands | PushDescriptors
    );
    is_decoded(class) || class.has_label() || is_read_in_place || matches!(class, Unknown)
}

/// Whether such a command is for [`Effects::observe_call`], and not for [`Effects::observe`].
const fn is_decoded(class: Class) -> bool {
    use Class::*;
    class.is_transfer()
        || matches!(class, Build | BindFeedbackBuffers | EndFeedback | WaitEvents)
        || matches!(class, ExecuteGenerated | PrepareGenerated)
}

impl CommandBuffer {
    /// The command has been encoded from `start` on.
    ///
    /// # Safety
    /// `args` points to valid arguments of the command.
    #[inline(never)]
    pub unsafe fn observe(&mut self, command: Command, args: *const u8, start: usize) {
        let observe = || {
            if is_decoded(class(command)) {
                self.arena.reset();
                let item = CommandList::new(&self.list[start..]).next()?.ok()?;
                let call = item.decode(&self.arena).ok()?;
                self.effects.dispatches |= class(command) == Class::ExecuteGenerated;
                self.effects.observe_call(&self.device, call, &self.arena);
                if let Some(keeper) = &self.device.structure_inputs {
                    // SAFETY: The command is about to be recorded, and takes its command buffer first.
                    (self.effects.structures).extend(unsafe { keeper.record(*args.cast(), call) });
                }
            } else {
                // SAFETY: The caller vouches for it.
                unsafe { self.effects.observe(&self.device, command, args) };
            }
            Some(())
        };
        if guarded(observe).is_none() {
            self.device
                .limitation(format!("vkreel failed while it captured {}", command.name()));
        }
    }
}

impl Effects {
    /// Follows the commands that a program may record very many of, without decoding them.
    ///
    /// # Safety
    /// `args` points to valid arguments of the command.
    unsafe fn observe(&mut self, device: &Device, command: Command, args: *const u8) {
        let class = class(command);
        self.renders |= matches!(class, Class::BeginPass | Class::Unknown);
        self.dispatches |= matches!(class, Class::Dispatch | Class::TraceRays | Class::Unknown);
        macro_rules! match_arguments {
            ($($($name:ident)|+ ($it:ident) => $body:expr,)*) => {
                match command {
                    $($(Command::$name => {
                        // SAFETY: These are the arguments of this command, and all that they point to is valid.
                        unsafe {
                            let $it = &*args.cast::<args::$name>();
                            $body
                        }
                    })+)*
                    _ => {}
                }
            };
        }
        match_arguments! {
            CmdExecuteCommands(it) =>
                self.add(&combined_effects(slice(it.command_buffers, it.command_buffer_count).iter().copied())),
            CmdInsertDebugUtilsLabelEXT | CmdBeginDebugUtilsLabelEXT(it) =>
                self.ends_frame |= is_frame_end((*it.label_info).label_name),
            CmdDebugMarkerInsertEXT | CmdDebugMarkerBeginEXT(it) =>
                self.ends_frame |= is_frame_end((*it.marker_info).marker_name),
            CmdPushDescriptorSet(it) => expose(device, slice(it.descriptor_writes, it.descriptor_write_count)),
            CmdPushDescriptorSet2(it) => {
                let info = &*it.push_descriptor_set_info;
                expose(device, slice(info.descriptor_writes, info.descriptor_write_count));
            },
            CmdPushDescriptorSetWithTemplate(it) => expose_template(device, it.descriptor_update_template, it.data),
            CmdPushDescriptorSetWithTemplate2(it) => {
                let info = &*it.push_descriptor_set_with_template_info;
                expose_template(device, info.descriptor_update_template, info.data);
            },
        }
    }
}
