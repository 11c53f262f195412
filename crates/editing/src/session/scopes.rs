//! What each command of a batch opens or closes.

use vkreel_codec::Arena;
use vkreel_commands::class;
use vkreel_replay::{Result, required};
use vkreel_schema::args;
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
    use vkreel_commands::Class::*;
    let mut will_suspend = false;
    let role = |event: &RecordedEvent| {
        let query = || required(event.item.args.first_chunk()).map(|query| Scope::Query(*query));
        Ok(match class(event.item.entry.command()) {
            BeginCommandBuffer | EndCommandBuffer | ExecuteCommands => Role::Omitted,
            BeginPass => {
                let arena = Arena::new();
                let rendering = event.item.decode(&arena)?.try_args::<args::CmdBeginRendering>();
                let flags = rendering
                    .and_then(|args| args.get(|args| &args.rendering_info))
                    .map(|info| info.flags)
                    .unwrap_or_default();
                will_suspend = flags.contains(vk::RenderingFlags::SUSPENDING);
                if flags.contains(vk::RenderingFlags::RESUMING) {
                    Role::Omitted
                } else {
                    Role::Opens(Scope::Pass)
                }
            }
            NextSubpass => Role::NextSubpass,
            EndPass if will_suspend => Role::Omitted,
            EndPass => Role::Closes(Scope::Pass),
            BeginQuery => Role::Opens(query()?),
            EndQuery => Role::Closes(query()?),
            BeginFeedback => Role::Opens(Scope::TransformFeedback),
            EndFeedback => Role::Closes(Scope::TransformFeedback),
            BeginCondition => Role::Opens(Scope::ConditionalRendering),
            EndCondition => Role::Closes(Scope::ConditionalRendering),
            _ => Role::Plain,
        })
    };
    events.iter().map(role).collect()
}
