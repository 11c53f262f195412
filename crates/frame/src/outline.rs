//! Builds the action tree and the passes from the events.

use vkreel_codec::{Arena, Call};
use vulkanalia::vk;

use crate::Result;
use crate::targets::BegunRenderPass;
use crate::{Action, ActionFlag, ActionFlags, Event, FrameModel, Pass, PassKind, Subpass, Work, flags};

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
    render_pass: Option<BegunRenderPass>,
    is_in_render_pass: bool,
}

impl Outline {
    pub fn of(model: &FrameModel) -> Result<Self> {
        let mut outline = Self::default();
        let mut arena = Arena::new();
        for event in &model.events {
            let flags = flags::of_command(event.command());
            if flags.has(ActionFlag::PopMarker) {
                outline.end_label(model, event);
            } else if !flags.is_empty() {
                arena.reset();
                outline.add_action(model, event, flags, model.decode(event, &arena)?);
            }
        }
        outline.close_labels(0);
        if outline.is_in_render_pass {
            outline.end_subpass(model.events.len() as u32);
        }
        Ok(outline)
    }

    fn add_action(&mut self, model: &FrameModel, event: &Event, mut flags: ActionFlags, call: Call) {
        let work = Work::of(call, &model.objects).unwrap_or(Work::None);
        match &work {
            Work::Draw(draw) => flags.add_if(ActionFlag::Instanced, draw.num_instances > 1),
            Work::MultiDraw(_) => flags.add_if(ActionFlag::MultiAction, true),
            Work::Indirect(source) => flags.add_if(ActionFlag::MultiAction, source.max_count > 1),
            _ => {}
        }
        if let Some(clear) = call.try_args::<vkreel_schema::args::CmdClearAttachments>() {
            for attachment in clear.list(|clear| &clear.attachments).iter() {
                let is_color = attachment.aspect_mask.contains(vk::ImageAspectFlags::COLOR);
                flags.add_if(
                    if is_color {
                        ActionFlag::ClearColor
                    } else {
                        ActionFlag::ClearDepthStencil
                    },
                    true,
                );
            }
        }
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
        if flags.has(ActionFlag::PassBoundary) {
            self.cross_pass_boundary(model, event, call);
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

    fn cross_pass_boundary(&mut self, model: &FrameModel, event: &Event, call: Call) {
        let objects = &model.objects;
        let was_in_render_pass = std::mem::take(&mut self.is_in_render_pass);
        if was_in_render_pass {
            let is_end = self
                .actions
                .last()
                .is_some_and(|action| action.flags.has(ActionFlag::EndPass));
            self.end_subpass(event.position + u32::from(is_end));
        }
        let (subpass, continues) = match_call! { call;
            CmdBeginRenderPass | CmdBeginRenderPass2 (args) => {
                self.render_pass = args.get(|args| &args.render_pass_begin).map(|info| BegunRenderPass::new(info, objects));
                (self.render_pass.as_ref().and_then(|begun| begun.subpass(0, objects)), false)
            },
            CmdNextSubpass | CmdNextSubpass2 (_) => {
                let index = self.subpasses.last().map_or(0, |previous| previous.index + 1);
                (self.render_pass.as_ref().and_then(|begun| begun.subpass(index, objects)), was_in_render_pass)
            },
            CmdBeginRendering(args) => {
                let info = args.get(|args| &args.rendering_info);
                let is_resuming = info.is_some_and(|info| info.flags.contains(vk::RenderingFlags::RESUMING));
                (info.map(|info| Subpass::of_rendering(info, objects)), is_resuming)
            },
            _ => return,
        };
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
        let pass = self.passes.len() - 1;
        let events = event.position..event.position + 1;
        self.subpasses.push(Subpass {
            pass,
            events,
            ..subpass.unwrap_or_default()
        });
        self.is_in_render_pass = true;
    }

    fn end_subpass(&mut self, end: u32) {
        if let Some(subpass) = self.subpasses.last_mut() {
            subpass.events.end = end;
        }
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
