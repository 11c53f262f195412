//! Passes: each render pass, and each run of other work between them.

use rustc_hash::FxHashMap;

use crate::action::Action;
use crate::event::Event;
use crate::model::FrameModel;
use crate::targets::{Pass, PassKind, RenderTarget, Subpass};

impl FrameModel {
    /// In order.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// Of all passes, in order.
    pub fn subpasses(&self) -> &[Subpass] {
        &self.subpasses
    }

    /// Its boundaries and labels included.
    pub fn actions_of(&self, pass: &Pass) -> &[Action] {
        &self.actions[pass.actions.clone()]
    }

    /// The index of the pass that an event lies in.
    pub fn pass_at(&self, event: &Event) -> Option<usize> {
        let position = |action: usize| self.actions[action].event.position;
        let index = self
            .passes
            .partition_point(|pass| position(pass.actions.start) <= event.position)
            .checked_sub(1)?;
        (event.position <= position(self.passes[index].actions.end - 1)).then_some(index)
    }

    /// The command that ends a pass still lies in its last subpass.
    pub fn subpass_at(&self, event: &Event) -> Option<&Subpass> {
        let index = self
            .subpasses
            .partition_point(|subpass| subpass.events.end <= event.position);
        self.subpasses
            .get(index)
            .filter(|subpass| subpass.events.contains(&event.position))
    }

    /// What a pass draws to, each image once.
    pub fn targets_of(&self, pass: &Pass) -> Vec<&RenderTarget> {
        let mut targets: Vec<&RenderTarget> = Vec::new();
        for target in self.subpasses[pass.subpasses.clone()].iter().flat_map(Subpass::targets) {
            if targets.iter().all(|other| other.resource_id != target.resource_id) {
                targets.push(target);
            }
        }
        targets
    }

    /// The event's own subpass, and then that of each draw before it, latest first.
    pub fn recent_subpasses(&self, event: &Event) -> impl Iterator<Item = &Subpass> + Clone + use<'_> {
        let draws = self.actions_until(event).iter().rev().filter(|action| action.is_draw());
        self.subpass_at(event)
            .into_iter()
            .chain(draws.filter_map(|draw| self.subpass_at(&draw.event)))
    }

    /// The first colour slot in use at the event, or at the last draw before it that has one. Once a pass has resolved
    /// that attachment, and if it throws it away, it is the resolve attachment. A frame with no colour gives its depth.
    pub fn default_target(&self, event: &Event) -> Option<&RenderTarget> {
        let mut subpasses = self.recent_subpasses(event);
        let color = subpasses.clone().find_map(|subpass| {
            let color = subpass.colors.first()?;
            let picture = subpass.attachments.picture()?;
            let ended = self.subpasses[self.passes[subpass.pass].subpasses.clone()]
                .iter()
                .filter(|it| it.end <= event.position);
            Some(
                ended
                    .flat_map(|it| &it.resolves)
                    .find(|resolve| resolve.view_id == picture.view)
                    .unwrap_or(color),
            )
        });
        color.or_else(|| subpasses.find_map(Subpass::depth_or_stencil))
    }

    pub(crate) fn name_passes(&mut self) {
        let labels: Vec<_> = self.passes.iter().map(|pass| self.label_around(pass)).collect();
        let mut passes_under: FxHashMap<_, u32> = FxHashMap::default();
        for (pass, label) in self.passes.iter().zip(&labels) {
            *passes_under
                .entry((pass.kind as u8, label.map(|label| label.event.position)))
                .or_default() += 1;
        }
        let name = |(pass, label): (&Pass, Option<&Action>)| match label {
            Some(label) if passes_under[&(pass.kind as u8, Some(label.event.position))] == 1 => label.name(),
            Some(label) => format!("{}: {}", label.name(), self.describe_pass(pass)),
            None => self.describe_pass(pass),
        };
        let names: Vec<_> = self.passes.iter().zip(labels).map(name).collect();
        self.passes
            .iter_mut()
            .zip(names)
            .for_each(|(pass, name)| pass.name = name);
    }

    /// The innermost label around the pass or, without one, the outermost inside it that holds all its draws.
    fn label_around(&self, pass: &Pass) -> Option<&Action> {
        let actions = self.actions_of(pass);
        let around = self
            .ancestors(&actions[0])
            .find(|label| label.descendants.end as usize >= pass.actions.end);
        around.or_else(|| {
            let last_draw = (pass.actions.start + actions.iter().rposition(Action::is_draw)?) as u32;
            let first_draw = actions.iter().find(|action| action.is_draw())?;
            self.ancestors(first_draw)
                .filter(|label| label.descendants.contains(&last_draw))
                .last()
        })
    }

    fn describe_pass(&self, pass: &Pass) -> String {
        let names: Vec<_> = self
            .targets_of(pass)
            .iter()
            .map(|target| target.name.as_str())
            .collect();
        match pass.kind {
            PassKind::Render if names.is_empty() => "Render pass without targets".to_owned(),
            PassKind::Render => names.join(" + "),
            PassKind::Compute => "Compute".to_owned(),
            PassKind::RayTracing => "Ray tracing".to_owned(),
            PassKind::Transfer => "Transfers".to_owned(),
        }
    }
}
