//! The one place where edits apply: a batch's commands, on their way into a command buffer.

use vkreel_codec::Arena;
use vkreel_codec::ids::{DeviceId, QueueId};
use vkreel_commands::Subpass;
use vkreel_device::{Gpu, full_barrier};
use vkreel_frame::{QueryError, Result};
use vkreel_replay::{OpenCommandBuffer, Replayer};
use vkreel_schema::Command;
use vkreel_state::events::RecordedEvent;
use vkreel_state::{ObjectTable, Tracker};
use vulkanalia::prelude::v1_0::*;

use super::passes::{Cut, OpenPass, PassVariants, fit_begin};
use super::scopes::{Role, Scope, roles};
use crate::device::driver_error;

/// Changes to a frame. To skip a command, do not keep it; to add commands, record them on
/// [`Recorder::handle`] before or after keeping it.
///
/// An edit keeps the commands that begin and end passes and queries, and leaves every image in the layout in which
/// the program's commands leave it.
pub trait Edit {
    /// Sees each recorded command up to the event at which the run stops, in the order of execution.
    fn command(&mut self, event: &RecordedEvent, out: &mut Recorder) -> Result<()> {
        out.keep(event)
    }

    /// Follows the last command of each batch, and whatever had to be closed after it. No pass is open.
    fn end_of_batch(&mut self, _out: &mut Recorder) -> Result<()> {
        Ok(())
    }
}

/// Records one batch into one primary command buffer.
pub struct Recorder<'a> {
    replayer: &'a mut Replayer,
    variants: &'a mut PassVariants,
    device: DeviceId,
    gpu: Gpu,
    commands: OpenCommandBuffer,
    events: &'a [RecordedEvent<'a>],
    roles: Vec<Role>,
    /// The number of events that run.
    count: usize,
    /// The index of the event that the edit is looking at.
    at: usize,
    /// With the indices of the events that opened them, innermost last.
    open: Vec<(Scope, usize)>,
    /// The indices of the events that have moved the open pass to a next subpass.
    subpasses: Vec<usize>,
}

impl<'a> Recorder<'a> {
    pub(super) fn begin(
        replayer: &'a mut Replayer,
        variants: &'a mut PassVariants,
        queue: QueueId,
        events: &'a [RecordedEvent<'a>],
        count: usize,
    ) -> Result<Self> {
        let device = replayer.device_id(queue)?;
        Ok(Self {
            gpu: replayer.gpu(device)?.clone(),
            commands: replayer.begin_command_buffer(device, events[0].command_buffer)?,
            replayer,
            variants,
            device,
            events,
            roles: roles(events)?,
            count,
            at: 0,
            open: Vec::new(),
            subpasses: Vec::new(),
        })
    }

    /// Appends to `executed` the commands that change layouts or draw, as far as they have run.
    pub(super) fn record(mut self, edit: &mut dyn Edit, executed: &mut Vec<u8>) -> Result<vk::CommandBuffer> {
        let events = self.events;
        for (at, event) in events[..self.count].iter().enumerate() {
            self.at = at;
            edit.command(event, &mut self)?;
            if !matches!(
                event.item.entry.command(),
                Command::BeginCommandBuffer | Command::CmdExecuteCommands
            ) {
                event.item.append_to(executed);
            }
        }
        for (at, event) in events.iter().enumerate().skip(self.count) {
            let is_needed = match self.roles[at] {
                _ if self.open.is_empty() => break,
                Role::Closes(scope) => self.opener(scope).is_some(),
                Role::NextSubpass => self.opener(Scope::Pass).is_some(),
                _ => false,
            };
            if is_needed {
                self.at = at;
                self.keep(event)?;
                event.item.append_to(executed);
            }
        }
        edit.end_of_batch(&mut self)?;
        // SAFETY: The buffer is recording, and every pass in it has ended.
        unsafe {
            if self.count < events.len() {
                full_barrier(&self.gpu, self.commands.handle, &[]);
            }
            self.gpu
                .end_command_buffer(self.commands.handle)
                .map_err(driver_error)?;
        }
        Ok(self.commands.handle)
    }

    /// The command buffer that is being recorded.
    pub fn handle(&self) -> vk::CommandBuffer {
        self.commands.handle
    }

    /// The device that the command buffer belongs to.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The id of the device that the batch runs on.
    pub fn device_id(&self) -> DeviceId {
        self.device
    }

    /// For handles and variants. The state is that before the submit.
    pub fn replayer(&mut self) -> &mut Replayer {
        self.replayer
    }

    /// The program's objects before the submit.
    pub fn state(&self) -> &Tracker {
        self.replayer.state()
    }

    /// Records a command as the program did: the one that the edit is looking at, or again an earlier one that opens
    /// and closes nothing, such as a bind or a draw.
    #[inline]
    pub fn keep(&mut self, event: &RecordedEvent) -> Result<()> {
        let is_current = std::ptr::eq(event.item.args, self.events[self.at].item.args);
        match if is_current { self.roles[self.at] } else { Role::Plain } {
            Role::Plain => return Ok(self.replayer.record(self.device, &mut self.commands, &event.item)?),
            Role::Omitted => return Ok(()),
            Role::Opens(Scope::Pass) => {
                self.subpasses.clear();
                self.open.push((Scope::Pass, self.at));
                return self.begin_pass(self.at, false);
            }
            Role::Opens(scope) => self.open.push((scope, self.at)),
            Role::NextSubpass => self.subpasses.push(self.at),
            // A query that had to end early does not end again.
            Role::Closes(scope) if self.opener(scope).is_none() => return Ok(()),
            Role::Closes(scope) => self.open.retain(|open| open.0 != scope),
        }
        self.repeat(self.at)
    }

    fn opener(&self, scope: Scope) -> Option<usize> {
        self.open.iter().find(|open| open.0 == scope).map(|open| open.1)
    }

    fn closer(&self, scope: Scope, opener: usize) -> Result<usize> {
        let found = self.roles[opener..]
            .iter()
            .position(|role| *role == Role::Closes(scope));
        found
            .map(|after| opener + after)
            .ok_or_else(|| QueryError::Replay(format!("a {scope:?} never ends")))
    }

    fn begin_pass(&mut self, begin: usize, resumes: bool) -> Result<()> {
        let is_cut_short = self.closer(Scope::Pass, begin)? >= self.count;
        let subpass = || {
            self.roles[begin..self.count]
                .iter()
                .filter(|role| **role == Role::NextSubpass)
                .count() as u32
        };
        let cut = Cut {
            resumes,
            stops_in: is_cut_short.then(subpass),
        };
        let pass = self.subpass_after([begin]).and_then(|first| first.render_pass());
        let variant = pass.map_or(Ok(None), |pass| self.variants.get(self.replayer, pass, cut))?;
        self.record_fitted(begin, cut, variant)
    }

    /// Records an event without taking note of what it opens or closes.
    fn repeat(&mut self, at: usize) -> Result<()> {
        self.record_fitted(at, Cut::default(), None)
    }

    fn record_fitted(&mut self, at: usize, cut: Cut, variant: Option<vk::RenderPass>) -> Result<()> {
        let item = &self.events[at].item;
        let replayer = &self.replayer;
        // SAFETY: The variant is compatible with the program's pass, and the secondaries are recorded in place.
        Ok(unsafe {
            replayer.record_changed(self.device, &mut self.commands, item, |call| {
                fit_begin(call, cut, variant)
            })
        }?)
    }

    /// The subpass that the last of these events begins, after the others.
    fn subpass_after(&self, boundaries: impl IntoIterator<Item = usize>) -> Option<Subpass> {
        let arena = Arena::new();
        let objects: &ObjectTable = self.state();
        boundaries.into_iter().fold(None, |open, at| {
            Subpass::begun_by(
                self.events[at].item.decode(&arena).ok()?,
                open.as_ref(),
                objects,
                &arena,
            )
        })
    }

    /// `None` outside a pass.
    pub(crate) fn open_pass(&self) -> Option<OpenPass> {
        let boundaries = [self.opener(Scope::Pass)?]
            .into_iter()
            .chain(self.subpasses.iter().copied());
        let mut pass = OpenPass::from(self.subpass_after(boundaries)?);
        let depth_and_stencil = [&mut pass.depth, &mut pass.stencil];
        for attached in pass.colors.iter_mut().chain(depth_and_stencil).flatten() {
            attached.layout = self.replayer.layout(self.device, attached.layout).ok()?;
        }
        Some(pass)
    }

    /// Ends the open pass if there is one, lets `act` record between two full barriers, and carries on with the pass.
    /// The program's queries that began inside the pass end here for good.
    pub fn outside_pass<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(depth) = self.open.iter().position(|open| open.0 == Scope::Pass) else {
            return self.between_barriers(act);
        };
        if self.opener(Scope::TransformFeedback).is_some() {
            return Err(QueryError::Replay(
                "vkreel cannot leave a pass during transform feedback".to_owned(),
            ));
        }
        let closed = self.open.split_off(depth);
        let begin = closed[0].1;
        let end = self.closer(Scope::Pass, closed[0].1)?;
        for (scope, opener) in closed[1..].iter().rev() {
            self.repeat(self.closer(*scope, *opener)?)?;
        }
        let subpasses: Vec<_> = (begin..end).filter(|at| self.roles[*at] == Role::NextSubpass).collect();
        let (passed, ahead) = subpasses.split_at(self.subpasses.len().min(subpasses.len()));
        ahead.iter().chain([&end]).try_for_each(|at| self.repeat(*at))?;

        let acted = self.between_barriers(act)?;

        self.begin_pass(begin, true)?;
        passed.iter().try_for_each(|at| self.repeat(*at))?;
        for command in [
            Command::CmdSetRenderingAttachmentLocations,
            Command::CmdSetRenderingInputAttachmentIndices,
        ] {
            let latest = (begin..=self.at).rfind(|at| self.events[*at].item.entry.command() == command);
            latest.into_iter().try_for_each(|at| self.repeat(at))?;
        }
        self.open.push(closed[0]);
        for condition in closed.into_iter().filter(|open| open.0 == Scope::ConditionalRendering) {
            self.repeat(condition.1)?;
            self.open.push(condition);
        }
        Ok(acted)
    }

    fn between_barriers<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // SAFETY: The buffer is recording outside a pass.
        let barrier = |recorder: &Self| unsafe { full_barrier(&recorder.gpu, recorder.commands.handle, &[]) };
        barrier(self);
        act(self).inspect(|_| barrier(self))
    }
}
