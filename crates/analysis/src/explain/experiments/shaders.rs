//! The user's shaders in place of the program's.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::Arena;
use vkreel_editing::{Change, Setup};
use vkreel_schema::args;
use vkreel_shader::{CompileOptions, Diagnostic, Language, Module, ShaderError, Stage, compile};

use super::AddExperiment;
use crate::explain::interface::mismatches;
use crate::model::{Action, BindPoint, EventState, Shader};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// Compiles GLSL or HLSL, and gives the errors by line.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CheckShader {
    /// The shader's text.
    pub source: String,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`.
    pub stage: String,
    /// GLSL by default.
    pub language: Option<Language>,
    /// The function that is the entry point of HLSL; `main` by default.
    pub entry_point: Option<String>,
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
    const GPU: GpuUse = GpuUse::Never;
    type Output = CheckedShader;

    fn run(&self, _: &Inspector) -> Result<CheckedShader> {
        let (spirv, errors) = match self.compile([1, 0]) {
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

impl CheckShader {
    /// Compiles for a version of SPIR-V or, if the source needs more, for that of Vulkan 1.2.
    fn compile(&self, spirv_version: [u8; 2]) -> Result<Vec<u32>, ShaderError> {
        let mut options = CompileOptions::new(self.language.unwrap_or(Language::Glsl), self.stage.parse()?);
        options.source_function = self.entry_point.as_deref().unwrap_or("main");
        options.spirv_version = spirv_version;
        compile(&self.source, &options).or_else(|_| {
            options.spirv_version = spirv_version.max([1, 5]);
            compile(&self.source, &options)
        })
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
    } else {
        Stage::Compute
    };
    let stage = given.stage.as_deref().map_or(Ok(usual), str::parse)?;
    let old_shader = |action: &Action| {
        let state = model
            .state(&action.event)
            .ok()
            .filter(|state| state.bind_point() == Some(BindPoint::of(stage)))?;
        state.shader(stage).ok()
    };
    let old: FxHashMap<_, _> = actions
        .iter()
        .filter_map(|action| old_shader(action))
        .map(|old| (old.hash, old))
        .collect();
    let Some(first) = old.values().min_by_key(|shader| shader.id) else {
        return Err(QueryError::bad_argument(
            "stage",
            stage,
            "none of the chosen events has a shader there",
        ));
    };
    if given.everywhere {
        *actions = model.actions().iter().filter(|action| action.runs_shaders()).collect();
    }
    actions.retain(|action| old_shader(action).is_some_and(|shader| old.contains_key(&shader.hash)));

    let (words, entry_point) = match (&given.source, &given.spirv) {
        (Some(source), None) => {
            let text = CheckShader {
                source: source.clone(),
                stage: stage.name().to_owned(),
                language: given.language,
                entry_point: given.entry_point.clone(),
            };
            let version = first.module().map_or([1, 0], |module| module.version());
            (text.compile(version)?, "main".to_owned())
        }
        (None, Some(spirv)) => {
            let module = Module::parse(spirv)?;
            let own = module.entry_points().find(|entry| entry.stage == stage);
            let name = given.entry_point.clone().or(own.map(|entry| entry.name));
            (module.to_words(), name.unwrap_or_else(|| "main".to_owned()))
        }
        _ => {
            return Err(QueryError::Usage(
                "a shader experiment needs either 'source' or 'spirv'".to_owned(),
            ));
        }
    };
    let in_place_of = |old: &Shader| {
        let mut new = old.with_words(&words);
        new.entry_point.clone_from(&entry_point);
        Arc::new(new)
    };
    let new: FxHashMap<_, _> = old.iter().map(|(hash, old)| (*hash, in_place_of(old))).collect();

    let mut checked = FxHashSet::default();
    for action in actions.iter() {
        let state = model.state(&action.event)?;
        let hash = state.shader(stage)?.hash;
        if checked.insert((state.pipeline(BindPoint::of(stage))?.map(|pipeline| pipeline.id), hash)) {
            check_fit(&state, &frame.setup(&action.event)?, &new[&hash])?;
        }
    }
    Ok((format!("Another {stage} shader at"), Change::Shader(stage, new)))
}

/// Refuses a shader that asks for what the pipeline cannot give it.
fn check_fit(state: &EventState, setup: &Setup, new: &Arc<Shader>) -> Result<()> {
    let known = mismatches(state, setup)?;
    let mut found = mismatches(state, &setup.clone().with_shader(new.clone()))?;
    found.retain(|mismatch| mismatch.is_invalid && !known.contains(mismatch));
    let mut problems: Vec<_> = found.into_iter().map(|mismatch| mismatch.detail).collect();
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
