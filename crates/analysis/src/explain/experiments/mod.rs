//! Changes that stay in force for later queries, until they are removed.

mod arguments;
mod compare;
mod shaders;
mod state;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_editing::{Change, EventSet, Experiment, Experiments, Texture};
use vulkanalia::vk::DescriptorType;

pub use self::arguments::{AddExperiment, ExperimentKind};
pub use self::compare::*;
pub use self::shaders::{CheckShader, CheckedShader};
use super::counted;
use crate::lookups::does_work;
use crate::model::{Action, ActionFlag, BindPoint, FrameModel};
use crate::{Effect, GpuUse, Inspector, Query, QueryError, Result};

const MAGENTA: [f32; 4] = [1.0, 0.0, 1.0, 1.0];

/// The experiments that are in force, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListExperiments {}

/// Undoes experiments.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RemoveExperiments {
    /// By default all.
    pub experiment_ids: Option<Vec<u32>>,
}

/// The experiments that are in force after the query.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentList {
    /// The one that was just added.
    pub experiment_id: Option<u32>,
    /// All that are now in force.
    pub experiments: Vec<ExperimentEntry>,
    /// Why answers under them may be wrong.
    pub notes: Vec<String>,
}

/// One experiment, and the events that it applies to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentEntry {
    pub experiment_id: u32,
    pub kind: ExperimentKind,
    pub description: String,
    /// The events that it changes.
    pub event_count: usize,
    pub first_event: EventId,
    pub last_event: EventId,
}

impl Query for AddExperiment {
    const NAME: &'static str = "add_experiment";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::ChangesReplay;
    type Output = ExperimentList;

    fn run(&self, frame: &Inspector) -> Result<ExperimentList> {
        let mut all = frame.experiments()?;
        let id = all.last().map_or(1, |last| last.id + 1);
        all.push(self.build(frame, id)?);
        let earlier = frame.set_experiments(Experiments::new(all))?;
        // One that cannot be replayed would spoil every later query.
        if let Some(Err(error)) = frame.model()?.events().last().map(|last| frame.warm_up(last)) {
            return frame.set_experiments(earlier).and(Err(error));
        }
        Ok(ExperimentList {
            experiment_id: Some(id),
            ..ListExperiments {}.run(frame)?
        })
    }
}

impl Query for ListExperiments {
    const NAME: &'static str = "list_experiments";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ExperimentList;

    fn run(&self, frame: &Inspector) -> Result<ExperimentList> {
        let events = frame.model()?.events();
        let id_at =
            |position: Option<u32>| position.map_or(EventId::FRAME_START, |position| events[position as usize].id);
        let describe = |experiment: Experiment| ExperimentEntry {
            experiment_id: experiment.id,
            kind: match *experiment.change {
                Change::Skip | Change::FirstSubDraws(_) => ExperimentKind::Skip,
                Change::Shader(..) => ExperimentKind::Shader,
                Change::FlatColor(_) => ExperimentKind::FlatColor,
                Change::Wireframe => ExperimentKind::Wireframe,
                Change::Texture(None, _) => ExperimentKind::SmallTextures,
                Change::Texture(..) => ExperimentKind::Texture,
                Change::State(..) => ExperimentKind::State,
            },
            event_count: experiment.scope.positions().count(),
            first_event: id_at(experiment.scope.positions().next()),
            last_event: id_at(experiment.scope.positions().last()),
            description: experiment.description,
        };
        Ok(ExperimentList {
            experiment_id: None,
            experiments: frame.experiments()?.into_iter().map(describe).collect(),
            notes: frame.experiment_notes()?,
        })
    }
}

impl Query for RemoveExperiments {
    const NAME: &'static str = "remove_experiments";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::ChangesReplay;
    type Output = ExperimentList;

    fn run(&self, frame: &Inspector) -> Result<ExperimentList> {
        frame.set_experiments(Experiments::new(all_but(frame, self.experiment_ids.as_deref())?))?;
        ListExperiments {}.run(frame)
    }
}

/// The experiments in force without those of these ids. With no list, none is left.
fn all_but(frame: &Inspector, ids: Option<&[u32]>) -> Result<Vec<Experiment>> {
    let mut all = frame.experiments()?;
    let is_unknown = |id: &&u32| all.iter().all(|known| known.id != **id);
    if let Some(unknown) = ids.into_iter().flatten().find(is_unknown) {
        let known = Vec::from_iter(all.iter().map(|known| known.id.to_string())).join(", ");
        let valid = if all.is_empty() {
            "none is in force".to_owned()
        } else {
            format!("those in force are {known}")
        };
        return Err(QueryError::bad_argument("experiment_ids", unknown, valid));
    }
    all.retain(|experiment| ids.is_some_and(|ids| !ids.contains(&experiment.id)));
    Ok(all)
}

impl AddExperiment {
    fn build(&self, frame: &Inspector, id: u32) -> Result<Experiment> {
        use ExperimentKind as Kind;
        self.refuse_other_kinds_arguments()?;
        let is_shaded = |action: &Action| action.is_draw() || action.flags.has(ActionFlag::Dispatch);
        let (is_subject, wanted): (fn(&Action) -> bool, _) = match self.kind {
            Kind::Skip => (does_work, "does work"),
            Kind::Shader => (Action::runs_shaders, "is a draw, a dispatch or a ray launch"),
            Kind::SmallTextures | Kind::Texture => (is_shaded, "is a draw or a dispatch"),
            Kind::FlatColor | Kind::Wireframe | Kind::State => (Action::is_draw, "is a draw"),
        };
        let model = frame.model()?;
        let mut actions = self.events.actions(frame.model()?)?;
        actions.retain(|action| is_subject(action));
        if actions.is_empty() {
            return Err(QueryError::Usage(format!("none of the chosen events {wanted}")));
        }
        let (what, change) = match self.kind {
            Kind::Skip => ("Skip".to_owned(), Change::Skip),
            Kind::Wireframe => ("Wireframe at".to_owned(), Change::Wireframe),
            Kind::FlatColor => ("Flat colour at".to_owned(), Change::FlatColor(self.flat_color()?)),
            Kind::SmallTextures => (
                "2x2 textures at".to_owned(),
                Change::Texture(None, Arc::new(Texture::two_by_two()?)),
            ),
            Kind::Texture => self.texture(model, &mut actions)?,
            Kind::Shader => shaders::replacement(self, frame, &mut actions)?,
            Kind::State => (
                "Other state at".to_owned(),
                state::change(frame, needed("state", &self.state)?, &actions)?,
            ),
        };
        let description = match actions[..] {
            [only] => format!("{what} event {}", only.event.id),
            _ => format!("{what} {}", counted(actions.len() as u64, "event")),
        };
        let scope = EventSet::new(actions.iter().map(|action| action.event.position));
        Ok(Experiment::new(id, description, scope, change))
    }

    fn refuse_other_kinds_arguments(&self) -> Result<()> {
        use ExperimentKind::{FlatColor, Shader, State, Texture};
        let stray = if self.kind != Shader && (self.source.is_some() || self.spirv.is_some()) {
            "source and spirv belong to the kind shader"
        } else if self.kind != Shader && self.sub_draw.is_some() {
            "sub_draw belongs to the kind shader"
        } else if self.kind != FlatColor && self.color.is_some() {
            "color belongs to the kind flat_color"
        } else if self.kind != Texture && (self.image.is_some() || self.binding.is_some()) {
            "image and binding belong to the kind texture"
        } else if self.kind != State && self.state.is_some() {
            "state belongs to the kind state"
        } else {
            return Ok(());
        };
        Err(QueryError::Usage(stray.to_owned()))
    }

    fn flat_color(&self) -> Result<[f32; 4]> {
        match self.color.as_deref().unwrap_or(&MAGENTA) {
            &[r, g, b] => Ok([r, g, b, 1.0]),
            &[r, g, b, a] => Ok([r, g, b, a]),
            other => Err(QueryError::bad_argument(
                "color",
                format!("{other:?}"),
                "give three or four numbers",
            )),
        }
    }

    /// Keeps the actions that have a texture at the binding.
    fn texture(&self, model: &FrameModel, actions: &mut Vec<&Action>) -> Result<(String, Change)> {
        let texels = vkreel_pixels::decode_image(needed("image", &self.image)?)
            .map_err(|error| QueryError::Usage(error.to_string()))?;
        let set = self.set.unwrap_or(0);
        let binding = *needed("binding", &self.binding)?;
        let element = self.element.unwrap_or(0);
        let texture = Texture(texels);
        let has_texture = |action: &Action| {
            let state = model.state(&action.event).ok()?;
            let point = state.bind_point().unwrap_or(BindPoint::Graphics);
            let kind = state.descriptor_set(point, set)?.described(binding)?.descriptor_type;
            let bound = state
                .descriptors(point, set, binding)
                .find(|bound| bound.element == element)?;
            texture.format_like(*bound.format?)?;
            let is_sampled = matches!(
                kind,
                DescriptorType::COMBINED_IMAGE_SAMPLER | DescriptorType::SAMPLED_IMAGE
            );
            Some(is_sampled && model.objects().image(bound.resource_id?)?.samples == 1)
        };
        actions.retain(|action| has_texture(action) == Some(true));
        let place = format!("set {set}, binding {binding}");
        if actions.is_empty() {
            return Err(QueryError::Usage(format!(
                "none of the chosen events has a colour texture at {place}, element {element}"
            )));
        }
        Ok((
            format!("Another texture in {place} at"),
            Change::Texture(Some([set, binding, element]), Arc::new(texture)),
        ))
    }
}

fn needed<'a, T>(name: &str, given: &'a Option<T>) -> Result<&'a T> {
    given
        .as_ref()
        .ok_or_else(|| QueryError::Usage(format!("this kind of experiment needs the argument '{name}'")))
}
