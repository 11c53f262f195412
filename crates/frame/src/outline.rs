//! Builds the action tree and the passes from the events.

use vkreel_codec::Arena;
use vkreel_commands::{AccessKind, Class, Part, label_text};
use vulkanalia::vk;

use crate::action::{Action, Work};
use crate::error::Result;
use crate::event::Event;
use crate::flags::{self, ActionFlag, ActionFlags};
use crate::model::FrameModel;
use crate::targets::{Pass, PassKind, Subpass};

/// Labels that are nested deeper, as those of a program that never ends them are, become leaves.
const MAX_LABEL_DEPTH: usize = 48;

#[derive(Default)]
pub(crate) struct Outline {
    pub actions: Vec<Action>,
    pub passes: Vec<Pass>,
    pub subpasses: Vec<Subpass>,
    /// The open labels, outermost first.
    labels: Vec<u32>,
    labels_too_deep: usize,
    is_in_render_pass: bool,
}

impl Outline {
    pub fn of(model: &FrameModel) -> Result<Self> {
        let mut outline = Self::default();
        let mut arena = Arena::new();
        for event in &model.events {
            let flags = flags::of_class(event.class());
            if flags.has(ActionFlag::PopMarker) {
                outline.end_label(model, event);
            } else if !flags.is_empty() {
                arena.reset();
                outline.add_action(model, event, flags, &arena)?;
            }
        }
        outline.close_labels(0);
        if let Some(subpass) = outline.subpasses.last_mut().filter(|_| outline.is_in_render_pass) {
            subpass.events.end = model.events.len() as u32;
        }
        Ok(outline)
    }

    fn open_subpass(&self) -> Option<&vkreel_commands::Subpass> {
        Some(&self.subpasses.last().filter(|_| self.is_in_render_pass)?.attachments)
    }

    /// What the arguments say, and the flags that follow from them.
    fn work(&self, model: &FrameModel, event: &Event, flags: &mut ActionFlags, arena: &Arena) -> Result<Work> {
        if event.class().has_label() {
            return Ok(Work::Label(
                label_text(model.decode(event, arena)?, arena)
                    .unwrap_or_default()
                    .into(),
            ));
        }
        let description = model.describe_in(event, self.open_subpass(), arena)?;
        for access in &description.accesses {
            flags.add_if(ActionFlag::Indirect, access.kind == AccessKind::IndirectRead);
            if let Part::Texels(texels) = &access.part
                && flags.has(ActionFlag::Clear)
            {
                let is_color = texels.aspects.contains(vk::ImageAspectFlags::COLOR);
                flags.add_if(ActionFlag::ClearColor, is_color);
                flags.add_if(ActionFlag::ClearDepthStencil, !is_color);
            }
        }
        let work = Work::of(&description, event).unwrap_or(Work::None);
        match &work {
            Work::Draw(draw) => flags.add_if(ActionFlag::Instanced, draw.num_instances > 1),
            Work::MultiDraw(_) => flags.add_if(ActionFlag::MultiAction, true),
            Work::Indirect(source) => flags.add_if(ActionFlag::MultiAction, source.max_count > 1),
            _ => {}
        }
        Ok(work)
    }

    fn add_action(&mut self, model: &FrameModel, event: &Event, mut flags: ActionFlags, arena: &Arena) -> Result<()> {
        let is_boundary = event.class().is_pass_boundary();
        let work = if is_boundary {
            Work::None
        } else {
            self.work(model, event, &mut flags, arena)?
        };
        let index = self.actions.len() as u32;
        let parent = self.labels.last().copied();
        self.actions.push(Action {
            event: *event,
            flags,
            work,
            parent,
            descendants: index + 1..index + 1,
        });
        if flags.has(ActionFlag::PushMarker) {
            match self.labels.len() {
                MAX_LABEL_DEPTH => self.labels_too_deep += 1,
                _ => self.labels.push(index),
            }
        }
        if is_boundary {
            let begun = vkreel_commands::Subpass::begun_by(
                model.decode(event, arena)?,
                self.open_subpass(),
                &model.objects,
                arena,
            );
            self.cross_pass_boundary(model, event, begun.unwrap_or_default());
        } else if !self.is_in_render_pass {
            self.add_to_other_pass(index);
        }
        if let Some(pass) = self
            .passes
            .last_mut()
            .filter(|_| self.is_in_render_pass || flags.has(ActionFlag::EndPass))
        {
            pass.actions.end = index as usize + 1;
        }
        Ok(())
    }

    /// Ends the innermost label of the same kind on the same queue. One that began before the frame is not there.
    fn end_label(&mut self, model: &FrameModel, end: &Event) {
        if self.labels_too_deep > 0 {
            self.labels_too_deep -= 1;
            return;
        }
        let matches = |label: &u32| {
            let begin = &self.actions[*label as usize].event;
            (begin.depth == 0) == (end.depth == 0) && model.queue(begin) == model.queue(end)
        };
        if let Some(depth) = self.labels.iter().rposition(matches) {
            self.close_labels(depth);
        }
    }

    fn close_labels(&mut self, depth: usize) {
        for label in self.labels.drain(depth..) {
            self.actions[label as usize].descendants.end = self.actions.len() as u32;
        }
    }

    /// A subpass whose objects the capture lacks has no attachments.
    fn cross_pass_boundary(&mut self, model: &FrameModel, event: &Event, begun: vkreel_commands::Subpass) {
        let is_end = event.class() == Class::EndPass;
        let was_in_render_pass = std::mem::replace(&mut self.is_in_render_pass, !is_end);
        if let Some(ended) = self.subpasses.last_mut().filter(|_| was_in_render_pass) {
            ended.end = event.position;
            ended.events.end = event.position + u32::from(is_end);
        }
        if is_end {
            return;
        }
        let continues = begun.is_resuming || (event.class() == Class::NextSubpass && was_in_render_pass);
        let action = self.actions.len() - 1;
        let next = self.subpasses.len();
        match self
            .passes
            .last_mut()
            .filter(|pass| continues && pass.kind == PassKind::Render)
        {
            Some(pass) => pass.subpasses.end = next + 1,
            None => self.passes.push(Pass::new(PassKind::Render, action, next..next + 1)),
        }
        self.subpasses.push(Subpass::new(
            begun,
            self.passes.len() - 1,
            event.position,
            &model.objects,
        ));
    }

    /// Outside render passes, a pass is a run of work of one kind under one label.
    fn add_to_other_pass(&mut self, index: u32) {
        use ActionFlag::{BuildAccStruct, Clear, Copy, Dispatch, DispatchRay, Resolve};
        let (index, action) = (index as usize, &self.actions[index as usize]);
        let kind = match action.flags {
            flags if flags.has(Dispatch) => PassKind::Compute,
            flags if flags.has(DispatchRay) => PassKind::RayTracing,
            flags if flags.has_any(ActionFlags::of(&[Clear, Copy, Resolve, BuildAccStruct])) => PassKind::Transfer,
            _ => return,
        };
        match self.passes.last_mut() {
            Some(pass) if pass.kind == kind && self.actions[pass.actions.start].parent == action.parent => {
                pass.actions.end = index + 1;
            }
            _ => self.passes.push(Pass::new(kind, index, 0..0)),
        }
    }
}
