//! The user's shaders in place of the program's.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::Arena;
use vkreel_codec::ids::EventId;
use vkreel_editing::{Change, Setup, ShaderKey};
use vkreel_schema::args;
use vkreel_shader::{
    BuildSettings, CompileOptions, Diagnostic, Language, Module, ShaderError, Stage, compile_with_newer_if_needed,
};

use super::AddExperiment;
use crate::explain::interface::mismatches;
use crate::model::{Action, ActionFlag, BindPoint, Event, EventState, Shader};
use crate::queries::chosen_shader;
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// Compiles GLSL, HLSL or Slang, and gives the errors by line.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CheckShader {
    /// The shader's text.
    pub source: String,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`.
    pub stage: String,
    /// GLSL by default, or Slang for a text without `#version` in the place of Slang.
    pub language: Option<Language>,
    /// The function that is the entry point of HLSL or Slang; `main` by default.
    pub entry_point: Option<String>,
    /// An event whose shader of this stage the text is an edit of. It gets that module's macros and included files.
    pub event_id: Option<EventId>,
    /// Which of that event's shaders of this stage, if it is a ray launch, from 0.
    pub index: Option<u32>,
    /// The sub-draw whose shader it would replace, at generated commands.
    pub sub_draw: Option<u32>,
}

/// The outcome of compiling a shader's text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CheckedShader {
    pub is_valid: bool,
    pub errors: Vec<Diagnostic>,
    /// The module, if it compiled.
    pub spirv: Option<Blob>,
}

impl Query for CheckShader {
    const NAME: &'static str = "check_shader";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = CheckedShader;

    fn run(&self, frame: &Inspector) -> Result<CheckedShader> {
        let build = match self.event_id {
            Some(id) => self.build_like(&*chosen_shader(
                &frame.state_at(Some(id), self.sub_draw)?,
                Some(&self.stage),
                self.index,
            )?),
            None => Build::default(),
        };
        let (spirv, errors) = match self.compile(&build) {
            Ok(words) => (Some(bytemuck::cast_slice(&words).to_vec().into()), Vec::new()),
            Err(ShaderError::Compile(errors)) => (None, errors),
            Err(other) => return Err(other.into()),
        };
        Ok(CheckedShader {
            is_valid: spirv.is_some(),
            errors,
            spirv,
        })
    }
}

/// How the shader that a text replaces was compiled.
#[derive(Default, PartialEq)]
struct Build {
    minor_version: u8,
    is_slang: bool,
    settings: BuildSettings,
}

impl CheckShader {
    fn language(&self, replaces_slang: bool) -> Language {
        let is_slang = replaces_slang && !self.source.contains("#version");
        self.language
            .unwrap_or(if is_slang { Language::Slang } else { Language::Glsl })
    }

    /// A shader that the capture holds no SPIR-V for can be replaced too.
    fn build_like(&self, old: &Shader) -> Build {
        let recorded = || {
            let module = old.module().ok()?;
            let entry = module.entry_point(&old.entry_point, old.stage).ok()?;
            let is_slang = module.compilable_language() == Some(Language::Slang);
            Some(Build {
                is_slang,
                minor_version: module.version()[1],
                settings: entry.settings_for(&self.source, self.language(is_slang)),
            })
        };
        recorded().unwrap_or_default()
    }

    fn compile(&self, build: &Build) -> Result<Vec<u32>, ShaderError> {
        let function = self.entry_point.as_ref().or(build.settings.source_function.as_ref());
        let options = CompileOptions {
            source_function: function.map_or("main", String::as_str),
            spirv_version: [1, build.minor_version],
            ..CompileOptions::new(self.language(build.is_slang), self.stage.parse()?)
        };
        compile_with_newer_if_needed(&self.source, &options, &build.settings)
    }
}

/// The code that an experiment gives, as it is for each shader that it replaces.
enum NewCode {
    /// With what each way of building it has given.
    Text(CheckShader, Vec<(Build, Vec<u32>)>),
    /// With the name of its entry point.
    Module(Vec<u32>, String),
}

impl NewCode {
    fn of(given: &AddExperiment, stage: Stage) -> Result<Self> {
        match (&given.source, &given.spirv) {
            (Some(source), None) => {
                let text = CheckShader {
                    source: source.clone(),
                    stage: stage.name().to_owned(),
                    language: given.language,
                    entry_point: given.entry_point.clone(),
                    event_id: None,
                    index: None,
                    sub_draw: None,
                };
                Ok(Self::Text(text, Vec::new()))
            }
            (None, Some(spirv)) => {
                let module = Module::parse(spirv)?;
                let own = module.entry_points().find(|entry| entry.stage == stage);
                let name = given.entry_point.clone().or(own.map(|entry| entry.name));
                Ok(Self::Module(
                    module.to_words(),
                    name.unwrap_or_else(|| "main".to_owned()),
                ))
            }
            _ => Err(QueryError::Usage(
                "a shader experiment needs either 'source' or 'spirv'".to_owned(),
            )),
        }
    }

    fn in_place_of(&mut self, old: &Shader) -> Result<Arc<Shader>> {
        let (words, entry_point) = match self {
            Self::Module(words, name) => (&*words, name.as_str()),
            Self::Text(text, built) => {
                let build = text.build_like(old);
                let known = match built.iter().position(|(known, _)| *known == build) {
                    Some(index) => &built[index],
                    None => {
                        let words = text.compile(&build)?;
                        &*built.push_mut((build, words))
                    }
                };
                (&known.1, "main")
            }
        };
        let mut new = old.with_words(words);
        new.entry_point = entry_point.to_owned();
        Ok(Arc::new(new))
    }
}

/// Leaves in `actions` those whose shader is replaced.
pub(super) fn replacement<'a>(
    given: &AddExperiment,
    frame: &'a Inspector,
    actions: &mut Vec<&'a Action>,
) -> Result<(String, Change)> {
    let model = frame.model()?;
    let usual = if actions.iter().any(|action| action.is_draw()) {
        Stage::Fragment
    } else if actions.iter().all(|action| action.flags.has(ActionFlag::DispatchRay)) {
        Stage::RayGeneration
    } else {
        Stage::Compute
    };
    let stage = given.stage.as_deref().map_or(Ok(usual), str::parse)?;
    let old_shaders = |launch: &Event| {
        let state = model
            .state(launch)
            .ok()
            .filter(|state| state.bind_point() == Some(BindPoint::of(stage)));
        let mut shaders = state.and_then(|state| state.shaders().ok()).unwrap_or_default();
        shaders.retain(|shader| shader.stage == stage);
        shaders
    };
    let index = given.index.unwrap_or(0) as usize;
    let identity = |shader: &Arc<Shader>| (shader.id, shader.hash, shader.entry_point.clone());
    let launches_of = |actions: &[&Action]| -> Result<Vec<Event>> {
        let each = actions.iter().map(|it| frame.launches(&it.event));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    };
    let named = match (given.sub_draw, &actions[..]) {
        (None, _) => launches_of(actions)?,
        (Some(index), [only]) if only.event.is_generated() => vec![frame.at_sub_draw(only, index)?.event],
        _ => {
            return Err(QueryError::Usage(
                "a sub_draw needs event_ids with one event of generated commands".to_owned(),
            ));
        }
    };
    let chosen: FxHashSet<_> = named
        .iter()
        .filter_map(|it| old_shaders(it).get(index).map(identity))
        .collect();
    if chosen.is_empty() {
        let most = named.iter().map(|it| old_shaders(it).len() as u64).max().unwrap_or(0);
        QueryError::check_index("index", index as u32, if most == 0 { u64::MAX } else { most })?;
        return Err(QueryError::bad_argument(
            "stage",
            stage,
            "none of the chosen events has a shader there",
        ));
    }
    if given.everywhere {
        *actions = model.actions().iter().filter(|action| action.runs_shaders()).collect();
    }
    let replaced = |launch: &Event| {
        let all = (0..).zip(old_shaders(launch));
        let own = all.filter(|(place, old)| (given.everywhere || *place == index) && chosen.contains(&identity(old)));
        Vec::from_iter(own.map(|(_, old)| old))
    };
    let mut launches = launches_of(actions)?;
    launches.retain(|launch| !replaced(launch).is_empty());
    actions.retain(|action| {
        launches
            .binary_search_by_key(&action.event.position, |it| it.position)
            .is_ok()
    });

    let mut code = NewCode::of(given, stage)?;
    let mut replacements = FxHashMap::default();
    let mut checked = FxHashSet::default();
    for launch in &launches {
        let state = model.state(launch)?;
        let pipeline = state.pipeline(BindPoint::of(stage))?.map(|pipeline| pipeline.id);
        for old in replaced(launch) {
            let new = match replacements.entry(ShaderKey::of(&old)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(code.in_place_of(&old)?),
            };
            if checked.insert((pipeline, identity(&old))) {
                check_fit(&state, &frame.setup(launch)?, new)?;
            }
        }
    }
    Ok((
        format!("Another {stage} shader at"),
        Change::Shader(stage, replacements),
    ))
}

/// Refuses a shader that asks for what the pipeline cannot give it.
fn check_fit(state: &EventState, setup: &Setup, new: &Arc<Shader>) -> Result<()> {
    let known = mismatches(state, setup)?;
    let mut found = mismatches(state, &setup.clone().with_shader(new.clone()))?;
    found.retain(|mismatch| mismatch.is_invalid && !known.contains(mismatch));
    let mut problems: Vec<_> = found.into_iter().map(|mismatch| mismatch.detail).collect();
    if let Some(construct) = new.module()?.forbidden_construct() {
        problems.push(format!("It has {construct}, which Vulkan forbids."));
    }
    if let Some(pushed) = &new.reflection()?.push_constants
        && let Some(room) = push_constant_room(state, new.stage)
        && pushed.is_used
        && pushed.block.size > room
    {
        problems.push(format!(
            "Its push constants have {} bytes, but the layout gives the stage {room}.",
            pushed.block.size
        ));
    }
    match problems.is_empty() {
        true => Ok(()),
        false => Err(QueryError::Shader(format!(
            "the shader does not fit event {}:\n  {}",
            state.event.id,
            problems.join("\n  ")
        ))),
    }
}

/// Where the pipeline layout's range for a stage ends.
fn push_constant_room(state: &EventState, stage: Stage) -> Option<u64> {
    let layout = state.pipeline(BindPoint::of(stage)).ok()??.layout;
    let arena = Arena::new();
    let object = state.model().objects().get(layout)?;
    let call = object.creation_call().decode(&arena).ok()?;
    let info = call
        .try_args::<args::CreatePipelineLayout>()?
        .get(|args| &args.create_info)?;
    let ranges = info.list(|info| &info.push_constant_ranges).as_slice().iter();
    let own = ranges.filter(|range| range.stage_flags.bits() & stage.vulkan_bit() != 0);
    let ends = own.map(|range| u64::from(range.offset) + u64::from(range.size));
    Some(ends.max().unwrap_or(0))
}
