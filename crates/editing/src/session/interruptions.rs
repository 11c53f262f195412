//! Leaves a pass or pauses transform feedback, and comes back to it.

use vkreel_commands::class;
use vkreel_device::full_barrier;
use vkreel_frame::Result;
use vkreel_schema::Command;

use super::feedback::{FeedbackCounters, Pause, bound_feedback_buffers};
use super::recorder::Recorder;
use super::scopes::{Role, Scope};

impl Recorder<'_> {
    /// Ends the open pass if there is one, lets `act` record between two full barriers, and carries on with the pass.
    /// The program's queries that began inside the pass end here for good.
    pub fn outside_pass<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(depth) = self.open.iter().position(|open| open.0 == Scope::Pass) else {
            return self.between_barriers(act);
        };
        self.pause_feedback()?;
        let repeats_state = self.repeats_state_after_leaving();
        let closed = self.open.split_off(depth);
        let begin = closed[0].1;
        for (scope, opener) in closed[1..]
            .iter()
            .rev()
            .filter(|open| open.0 != Scope::TransformFeedback)
        {
            self.repeat(self.closer(*scope, *opener)?)?;
        }
        self.run_to_end_of_pass(begin, self.subpasses.len())?;

        let acted = self.between_barriers(act)?;
        self.pause.iter_mut().for_each(|pause| pause.needs_barrier = false);

        self.return_to_pass(begin)?;
        for command in [
            Command::CmdSetRenderingAttachmentLocations,
            Command::CmdSetRenderingInputAttachmentIndices,
        ] {
            let latest = (begin..=self.at).rfind(|at| self.events[*at].item.entry.command() == command);
            latest.into_iter().try_for_each(|at| self.repeat(at))?;
        }
        for at in (*self.subpasses.last().unwrap_or(&begin)..=self.at).filter(|_| repeats_state) {
            if class(self.events[at].item.entry.command()).sets_state() {
                self.repeat(at)?;
            }
        }
        for (scope, opener) in closed.into_iter().filter(|open| !matches!(open.0, Scope::Query(_))) {
            if scope == Scope::ConditionalRendering {
                self.repeat(opener)?;
            }
            self.open.push((scope, opener));
        }
        Ok(acted)
    }

    /// Each subpass of a multiview render pass begins with no state, so coming back to one sets the program's again.
    pub(crate) fn repeats_state_after_leaving(&self) -> bool {
        self.open_subpass()
            .is_some_and(|it| it.view_mask != 0 && it.render_pass().is_some())
    }

    /// Ends the pass that an event began, which is now in the subpass with this number.
    fn run_to_end_of_pass(&mut self, begin: usize, subpass: usize) -> Result<()> {
        let end = self.closer(Scope::Pass, begin)?;
        let ahead = Vec::from_iter(
            (begin..end)
                .filter(|at| self.roles[*at] == Role::NextSubpass)
                .skip(subpass),
        );
        ahead.into_iter().chain([end]).try_for_each(|at| self.repeat(at))
    }

    fn return_to_pass(&mut self, begin: usize) -> Result<()> {
        self.begin_pass(begin, true, None)?;
        self.subpasses.clone().into_iter().try_for_each(|at| self.repeat(at))
    }

    /// Runs the resolves of the subpass that is about to end.
    pub(super) fn resolve_subpass(&mut self) -> Result<()> {
        let Some((begin, subpass)) = self.opener(Scope::Pass).zip(self.open_subpass()) else {
            return Ok(());
        };
        if subpass.resolves.is_empty() {
            return Ok(());
        }
        self.run_to_end_of_pass(begin, self.subpasses.len())?;
        self.between_barriers(|out| {
            out.begin_pass(begin, true, Some(subpass.index))?;
            out.run_to_end_of_pass(begin, 0)
        })?;
        self.return_to_pass(begin)
    }

    /// Whether the program has begun transform feedback, and not ended it.
    pub(crate) fn has_feedback(&self) -> bool {
        self.opener(Scope::TransformFeedback).is_some()
    }

    /// Whether a draw would now write transform feedback.
    pub(crate) fn is_feedback_running(&self) -> bool {
        self.has_feedback() && self.pause.is_none()
    }

    fn counters(&mut self) -> Result<&FeedbackCounters> {
        if !self.objects.counters.contains_key(&self.device) {
            let counters = FeedbackCounters::new(self.replayer.session_device(self.device)?)?;
            self.objects.counters.insert(self.device, counters);
        }
        Ok(&self.objects.counters[&self.device])
    }

    /// Stops transform feedback until the next draw that is kept, if it is running.
    pub(crate) fn pause_feedback(&mut self) -> Result<()> {
        if let Some(begin) = self.opener(Scope::TransformFeedback).filter(|_| self.pause.is_none()) {
            let (commands, bound) = (self.handle(), bound_feedback_buffers(&self.events[..begin])?);
            // SAFETY: The feedback is active.
            unsafe { self.counters()?.end(commands, bound)? };
            self.pause = Some(Pause {
                bound,
                needs_barrier: true,
            });
        }
        Ok(())
    }

    /// Shaders that write feedback must be bound. It may leave the pass.
    pub(crate) fn resume_feedback(&mut self) -> Result<()> {
        if self.pause.is_some_and(|pause| pause.needs_barrier) {
            self.outside_pass(|_| Ok(()))?;
        }
        let commands = self.handle();
        match self.pause.take() {
            // SAFETY: A barrier has followed the pause, and the caller has bound the shaders.
            Some(pause) => unsafe { self.counters()?.begin(commands, pause.bound) },
            None => Ok(()),
        }
    }

    /// Where a run stops during transform feedback, the program's counters have not been written yet.
    pub(super) fn abandon_feedback(&mut self) -> Result<()> {
        self.pause_feedback()?;
        self.pause = None;
        self.open.retain(|open| open.0 != Scope::TransformFeedback);
        Ok(())
    }

    fn between_barriers<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // SAFETY: The buffer is recording outside a pass.
        let barrier = |recorder: &Self| unsafe { full_barrier(&recorder.gpu, recorder.handle(), &[]) };
        barrier(self);
        act(self).inspect(|_| barrier(self))
    }
}
