//! Changes that stay in force for later queries, until they are removed.

mod compare;
mod shaders;
mod state;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_editing::{Change, EventSet, Experiment, Experiments, Texture};
use vkreel_shader::Language;
use vulkanalia::vk::DescriptorType;

pub use self::compare::*;
pub use self::shaders::{CheckShader, CheckedShader};
use super::{EventChoice, counted};
use crate::model::{Action, ActionFlag, ActionFlags, BindPoint, FrameModel};
use crate::{Blob, Effect, GpuUse, Inspector, Query, QueryError, Result};

const MAGENTA: [f32; 4] = [1.0, 0.0, 1.0, 1.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExperimentKind {
    #[default]
    Skip,
    Shader,
    FlatColor,
    Wireframe,
    SmallTextures,
    Texture,
    State,
}

/// Changes some events for all later queries that replay the frame, on top of earlier experiments.
///
/// Queries that need no GPU, such as `get_pipeline_state`, still describe the capture.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AddExperiment {
    /// `small_textures` puts 2x2 texels in place of every colour texture; `texture` puts `image` at one binding.
    pub kind: ExperimentKind,
    #[serde(flatten)]
    pub events: EventChoice,
    /// For `shader`: the stage to replace; by default fragment, or compute at a dispatch.
    pub stage: Option<String>,
    /// For `shader`: GLSL or HLSL text.
    pub source: Option<String>,
    /// For `shader`: the language of `source`; GLSL by default.
    pub language: Option<Language>,
    /// For `shader`: a SPIR-V module, in place of `source`.
    pub spirv: Option<Blob>,
    /// For `shader`: the function that is the entry point of HLSL or SPIR-V; `main` by default.
    pub entry_point: Option<String>,
    /// For `shader`: also change every other event that uses one of the replaced shaders.
    #[serde(default)]
    pub everywhere: bool,
    /// For `flat_color`: red, green, blue and perhaps alpha, from 0 to 1; magenta by default.
    pub color: Option<Vec<f32>>,
    /// For `texture`: the descriptor set; 0 by default.
    pub set: Option<u32>,
    /// For `texture`: the binding.
    pub binding: Option<u32>,
    /// For `texture`: the element of an array of descriptors; 0 by default.
    pub element: Option<u32>,
    /// For `texture`: the bytes of a png, jpg, bmp, tga, hdr or exr file.
    pub image: Option<Blob>,
    /// For `state`: the parts of `get_pipeline_state` to change, as in `{"rasterizer": {"cull_mode": "NONE"}}`.
    pub state: Option<Value>,
}

/// The experiments that are in force, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListExperiments {}

/// Undoes experiments.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RemoveExperiments {
    /// By default all.
    pub experiment_ids: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentList {
    /// The one that was just added.
    pub experiment_id: Option<u32>,
    /// All that are now in force.
    pub experiments: Vec<ExperimentEntry>,
    /// Why answers under them may be wrong.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExperimentEntry {
    pub experiment_id: u32,
    pub kind: ExperimentKind,
    pub description: String,
    /// The events that it changes.
    pub event_count: usize,
    pub first_event: u32,
    pub last_event: u32,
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
        let id_at = |position: Option<u32>| position.map_or(0, |position| events[position as usize].id);
        let describe = |experiment: Experiment| ExperimentEntry {
            experiment_id: experiment.id,
            kind: match *experiment.change {
                Change::Skip => ExperimentKind::Skip,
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
    if let Some(unknown) = ids
        .into_iter()
        .flatten()
        .find(|id| all.iter().all(|known| known.id != **id))
    {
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
        use ActionFlag::{BuildAccStruct, Clear, Copy, Dispatch, DispatchRay, Drawcall, Resolve};
        use ExperimentKind as Kind;
        self.refuse_other_kinds_arguments()?;
        let (subjects, wanted): (&[_], _) = match self.kind {
            Kind::Skip => (
                &[Drawcall, Dispatch, DispatchRay, Clear, Copy, Resolve, BuildAccStruct],
                "does work",
            ),
            Kind::Shader | Kind::SmallTextures | Kind::Texture => (&[Drawcall, Dispatch], "is a draw or a dispatch"),
            Kind::FlatColor | Kind::Wireframe | Kind::State => (&[Drawcall], "is a draw"),
        };
        let model = frame.model()?;
        let mut actions = self.events.actions(frame.model()?)?;
        actions.retain(|action| action.flags.has_any(ActionFlags::of(subjects)));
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
        Ok(Experiment::new(
            id,
            description,
            EventSet::new(actions.iter().map(|action| action.event.position)),
            change,
        ))
    }

    fn refuse_other_kinds_arguments(&self) -> Result<()> {
        let given = [
            (
                ExperimentKind::Shader,
                "source and spirv belong to the kind shader",
                self.source.is_some() || self.spirv.is_some(),
            ),
            (
                ExperimentKind::FlatColor,
                "color belongs to the kind flat_color",
                self.color.is_some(),
            ),
            (
                ExperimentKind::Texture,
                "image and binding belong to the kind texture",
                self.image.is_some() || self.binding.is_some(),
            ),
            (
                ExperimentKind::State,
                "state belongs to the kind state",
                self.state.is_some(),
            ),
        ];
        let stray = given
            .into_iter()
            .find(|(kind, _, is_given)| *is_given && *kind != self.kind);
        stray.map_or(Ok(()), |(_, message, _)| Err(QueryError::Usage(message.to_owned())))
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
