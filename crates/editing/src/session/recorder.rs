//! The one place where edits apply: a batch's commands, on their way into a command buffer.

use rustc_hash::FxHashMap;
use vkreel_codec::Arena;
use vkreel_codec::ids::{DeviceId, PipelineId, QueueId};
use vkreel_commands::{Class, Subpass, class};
use vkreel_device::{Gpu, full_barrier};
use vkreel_frame::{QueryError, Result};
use vkreel_replay::{OpenCommandBuffer, Replayer};
use vkreel_schema::Command;
use vkreel_state::events::RecordedEvent;
use vkreel_state::{ObjectTable, Tracker};
use vulkanalia::prelude::v1_0::*;

use super::feedback::{FeedbackCounters, Pause};
use super::passes::{Cut, OpenPass, PassVariants, Substitutes, fit_begin, has_delicate_resolves};
use super::scopes::{Role, Scope, roles};
use super::spare_targets::SpareTargets;
use crate::device::driver_error;
use crate::ray_pipelines::RayVariant;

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

    /// Whether it may call [`Recorder::outside_pass`] inside a pass, for which some passes have to be begun otherwise.
    fn may_leave_passes(&self) -> bool {
        true
    }

    /// Follows the last command of each batch, and whatever had to be closed after it. No pass is open.
    fn end_of_batch(&mut self, _out: &mut Recorder) -> Result<()> {
        Ok(())
    }
}

/// What recorders make, and keep from run to run.
#[derive(Default)]
pub(super) struct RecorderObjects {
    pub spare_targets: SpareTargets,
    variants: PassVariants,
    pub counters: FxHashMap<DeviceId, FeedbackCounters>,
}

/// Records one batch into one primary command buffer.
pub struct Recorder<'a> {
    pub(super) replayer: &'a mut Replayer,
    pub(super) objects: &'a mut RecorderObjects,
    pub(super) device: DeviceId,
    pub(super) gpu: Gpu,
    commands: OpenCommandBuffer,
    pub(super) events: &'a [RecordedEvent<'a>],
    pub(super) roles: Vec<Role>,
    /// The number of events that run.
    count: usize,
    /// The index of the event that the edit is looking at.
    pub(super) at: usize,
    /// With the indices of the events that opened them, innermost last.
    pub(super) open: Vec<(Scope, usize)>,
    /// The indices of the events that have moved the open pass to a next subpass.
    pub(super) subpasses: Vec<usize>,
    may_leave_passes: bool,
    /// The open pass has no resolves of its own. Those of each subpass get an instance of the pass to themselves.
    resolves_apart: bool,
    pub(super) pause: Option<Pause>,
}

impl<'a> Recorder<'a> {
    pub(super) fn begin(
        replayer: &'a mut Replayer,
        objects: &'a mut RecorderObjects,
        queue: QueueId,
        events: &'a [RecordedEvent<'a>],
        count: usize,
    ) -> Result<Self> {
        let device = replayer.device_id(queue)?;
        Ok(Self {
            gpu: replayer.gpu(device)?.clone(),
            commands: replayer.begin_command_buffer(device, events[0].command_buffer)?,
            replayer,
            objects,
            device,
            events,
            roles: roles(events)?,
            count,
            at: 0,
            open: Vec::new(),
            subpasses: Vec::new(),
            may_leave_passes: false,
            resolves_apart: false,
            pause: None,
        })
    }

    /// Appends to `executed` the commands that change layouts or draw, as far as they have run.
    pub(super) fn record(mut self, edit: &mut dyn Edit, executed: &mut Vec<u8>) -> Result<vk::CommandBuffer> {
        let events = self.events;
        self.may_leave_passes = edit.may_leave_passes() || self.roles.contains(&Role::Opens(Scope::TransformFeedback));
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
        let role = if is_current { self.roles[self.at] } else { Role::Plain };
        if role == Role::Closes(Scope::TransformFeedback) && self.at >= self.count {
            return self.abandon_feedback();
        }
        if self.pause.is_some()
            && (role == Role::Closes(Scope::TransformFeedback)
                || matches!(
                    class(event.item.entry.command()),
                    Class::Draw(_) | Class::ExecuteGenerated
                ))
        {
            self.resume_feedback()?;
        }
        if matches!(role, Role::NextSubpass | Role::Closes(Scope::Pass)) && self.resolves_apart && self.at < self.count
        {
            self.resolve_subpass()?;
        }
        match role {
            Role::Plain => return Ok(self.replayer.record(self.device, &mut self.commands, &event.item)?),
            Role::Omitted => return Ok(()),
            Role::Opens(Scope::Pass) => {
                self.subpasses.clear();
                self.open.push((Scope::Pass, self.at));
                let pass = self
                    .subpass_after([self.at])
                    .and_then(|first| self.state().render_pass(first.render_pass()?));
                self.resolves_apart = self.may_leave_passes && pass.is_some_and(has_delicate_resolves);
                return self.begin_pass(self.at, false, None);
            }
            Role::Opens(scope) => self.open.push((scope, self.at)),
            Role::NextSubpass => self.subpasses.push(self.at),
            // A query that had to end early does not end again.
            Role::Closes(scope) if self.opener(scope).is_none() => return Ok(()),
            Role::Closes(scope) => self.open.retain(|open| open.0 != scope),
        }
        self.repeat(self.at)
    }

    /// Records a draw or a dispatch as [`Recorder::keep`] does, but leaves transform feedback as it is. With a count, an
    /// indirect draw or a multi-draw has at most that many draws.
    pub(crate) fn repeat_launch(&mut self, event: &RecordedEvent, sub_draw_count: Option<u32>) -> Result<()> {
        let mut members = event.item.entry.command().info().params.members.iter();
        let limit = sub_draw_count.and_then(|count| {
            Some((
                count,
                members.find(|it| ["drawCount", "maxDrawCount"].contains(&it.name))?,
            ))
        });
        let Some((count, member)) = limit else {
            return Ok(self.replayer.record(self.device, &mut self.commands, &event.item)?);
        };
        // SAFETY: The member is a count of 32 bits, and any smaller count is valid too.
        Ok(unsafe {
            self.replayer
                .record_changed(self.device, &mut self.commands, &event.item, |call| {
                    let own = call.as_ptr().add(member.offset.into()).cast::<u32>();
                    own.write(own.read().min(count));
                    Ok(())
                })
        }?)
    }

    /// Records a ray launch with a variant of the pipeline that the program has bound, and then binds that again.
    pub(crate) fn trace_with(
        &mut self,
        event: &RecordedEvent,
        variant: &mut RayVariant,
        own: PipelineId,
    ) -> Result<()> {
        let (commands, point) = (self.handle(), vk::PipelineBindPoint::RAY_TRACING_KHR);
        let own = self.replayer.handle(own)?;
        // SAFETY: The variant has the layout of the program's pipeline.
        unsafe { self.gpu.cmd_bind_pipeline(commands, point, variant.handle) };
        self.replayer
            .record_trace_of_variant(self.device, &mut self.commands, &event.item, &mut variant.swap)?;
        // SAFETY: The program has bound this pipeline here.
        unsafe { self.gpu.cmd_bind_pipeline(commands, point, own) };
        // The variant's own stack size has disturbed the one that the program set.
        let sets_stack =
            |at: &usize| self.events[*at].item.entry.command() == Command::CmdSetRayTracingPipelineStackSizeKHR;
        let is_dynamic = variant.replaces_dynamic_stack;
        (0..self.at)
            .rfind(sets_stack)
            .filter(|_| is_dynamic)
            .map_or(Ok(()), |at| self.repeat(at))
    }

    pub(super) fn opener(&self, scope: Scope) -> Option<usize> {
        self.open.iter().find(|open| open.0 == scope).map(|open| open.1)
    }

    pub(super) fn closer(&self, scope: Scope, opener: usize) -> Result<usize> {
        let found = self.roles[opener..]
            .iter()
            .position(|role| *role == Role::Closes(scope));
        found
            .map(|after| opener + after)
            .ok_or_else(|| QueryError::Replay(format!("a {scope:?} never ends")))
    }

    /// With `resolving`, the instance has the resolves of that subpass alone.
    pub(super) fn begin_pass(&mut self, begin: usize, resumes: bool, resolving: Option<u32>) -> Result<()> {
        let is_cut_short = self.closer(Scope::Pass, begin)? >= self.count;
        let subpass = || {
            self.roles[begin..self.count]
                .iter()
                .filter(|role| **role == Role::NextSubpass)
                .count() as u32
        };
        let stops_in = is_cut_short.then(subpass);
        let resolves = match resolving {
            Some(index) => Some([index, index + 1]),
            None if self.resolves_apart => Some([0, 0]),
            None => stops_in.map(|last| [0, last]),
        };
        let cut = Cut {
            resumes,
            stops_in,
            resolves,
        };
        let mut substitutes = Substitutes::default();
        if let Some(first) = self.subpass_after([begin]).filter(|_| cut != Cut::default())
            && let Some(pass) = first.render_pass()
        {
            let (variant, formats) = self.objects.variants.get(self.replayer, pass, cut)?;
            substitutes.render_pass = Some(variant);
            if !formats.is_empty() {
                substitutes.framebuffer = Some(self.objects.spare_targets.framebuffer(
                    self.replayer,
                    &first,
                    variant,
                    formats,
                )?);
            }
        }
        self.record_fitted(begin, cut, substitutes)
    }

    /// Records an event without taking note of what it opens or closes.
    pub(super) fn repeat(&mut self, at: usize) -> Result<()> {
        self.record_fitted(at, Cut::default(), Substitutes::default())
    }

    fn record_fitted(&mut self, at: usize, cut: Cut, substitutes: Substitutes) -> Result<()> {
        let item = &self.events[at].item;
        let replayer = &self.replayer;
        // SAFETY: The variant is compatible with the program's pass, and the secondaries are recorded in place.
        Ok(unsafe {
            replayer.record_changed(self.device, &mut self.commands, item, |call| {
                fit_begin(call, cut, substitutes)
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

    pub(super) fn open_subpass(&self) -> Option<Subpass> {
        let begin = self.opener(Scope::Pass)?;
        self.subpass_after([begin].into_iter().chain(self.subpasses.iter().copied()))
    }

    /// `None` outside a pass.
    pub(crate) fn open_pass(&self) -> Option<OpenPass> {
        let mut pass = OpenPass::from(self.open_subpass()?);
        let depth_and_stencil = [&mut pass.depth, &mut pass.stencil];
        for attached in pass.colors.iter_mut().chain(depth_and_stencil).flatten() {
            attached.layout = self.replayer.layout(self.device, attached.layout).ok()?;
        }
        Some(pass)
    }
}
