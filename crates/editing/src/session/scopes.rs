//! What each command of a batch opens or closes.

use vkreel_codec::Arena;
use vkreel_replay::{Result, required};
use vkreel_schema::{Command, args};
use vkreel_state::events::RecordedEvent;
use vulkanalia::vk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Pass,
    /// The encoded pool and number.
    Query([u8; 12]),
    TransformFeedback,
    ConditionalRendering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// It has no place in the one command buffer that stands for the batch: it begins, ends or executes a command
    /// buffer, or suspends or resumes a pass.
    Omitted,
    Opens(Scope),
    NextSubpass,
    Closes(Scope),
}

/// One for each event.
pub(super) fn roles(events: &[RecordedEvent]) -> Result<Vec<Role>> {
    use Command::*;
    let mut will_suspend = false;
    let role = |event: &RecordedEvent| {
        let query = || required(event.item.args.first_chunk()).map(|query| Scope::Query(*query));
        Ok(match event.item.entry.command() {
            BeginCommandBuffer | EndCommandBuffer | CmdExecuteCommands => Role::Omitted,
            CmdBeginRenderPass | CmdBeginRenderPass2 => Role::Opens(Scope::Pass),
            CmdNextSubpass | CmdNextSubpass2 => Role::NextSubpass,
            CmdBeginRendering => {
                let arena = Arena::new();
                let args = event.item.decode(&arena)?.args::<args::CmdBeginRendering>();
                let flags = required(args.get(|args| &args.rendering_info))?.flags;
                will_suspend = flags.contains(vk::RenderingFlags::SUSPENDING);
                if flags.contains(vk::RenderingFlags::RESUMING) {
                    Role::Omitted
                } else {
                    Role::Opens(Scope::Pass)
                }
            }
            CmdEndRendering | CmdEndRendering2KHR if will_suspend => Role::Omitted,
            CmdEndRenderPass | CmdEndRenderPass2 | CmdEndRendering | CmdEndRendering2KHR => Role::Closes(Scope::Pass),
            CmdBeginQuery | CmdBeginQueryIndexedEXT => Role::Opens(query()?),
            CmdEndQuery | CmdEndQueryIndexedEXT => Role::Closes(query()?),
            CmdBeginTransformFeedbackEXT => Role::Opens(Scope::TransformFeedback),
            CmdEndTransformFeedbackEXT => Role::Closes(Scope::TransformFeedback),
            CmdBeginConditionalRenderingEXT => Role::Opens(Scope::ConditionalRendering),
            CmdEndConditionalRenderingEXT => Role::Closes(Scope::ConditionalRendering),
            _ => Role::Plain,
        })
    };
    events.iter().map(role).collect()
}
