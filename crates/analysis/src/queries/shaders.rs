//! A shader's code, its interface and its constants.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, ObjectId};
use vkreel_shader::{BufferLayout, DataType, Language, Pointee, Reflection, Stage, Variable};

use super::bindings::{DEFAULT_ELEMENT_LIMIT, Listing, constant_buffers, declared_elements, uniform_blocks};
use super::{ConstantBuffer, ConstantSource};
use crate::lookups::NameFilter;
use crate::model::{BindPoint, EventState, Shader};
use crate::pointers::{PointerFinder, Pointers};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// The shader that a query's arguments name. Without a stage, it is the event's only shader.
pub(crate) fn chosen_shader(state: &EventState, stage: Option<&str>, index: Option<u32>) -> Result<Arc<Shader>> {
    let stage = match (stage, &state.shaders()?[..]) {
        (Some(stage), _) => stage.parse()?,
        (None, []) => Stage::Vertex,
        (None, [only]) => only.stage,
        (None, several) => {
            let mut stages: Vec<_> = several.iter().map(|shader| shader.stage.name()).collect();
            stages.dedup();
            return Err(QueryError::Usage(format!(
                "give a stage: event {} has {}",
                state.event.id,
                stages.join(", ")
            )));
        }
    };
    state.shader(stage)?;
    let mut shaders = state.shaders_at(BindPoint::of(stage))?;
    shaders.retain(|shader| shader.stage == stage);
    Ok(shaders.swap_remove(QueryError::check_index("index", index.unwrap_or(0), shaders.len() as u64)? as usize))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DisassemblyTarget {
    #[default]
    Spirv,
    Glsl,
    Hlsl,
    Source,
}

/// A shader as SPIR-V assembly, as GLSL or HLSL, or as the source that its compiler embedded.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DisassembleShader {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`. It is needed unless the event has one shader.
    pub stage: Option<String>,
    /// `spirv` by default. `source` gives the main file, and then each included file under a title.
    pub target: Option<DisassemblyTarget>,
    /// Which of a ray tracing pipeline's shaders of this stage, from 0.
    pub index: Option<u32>,
    /// Also give the module's bytes.
    #[serde(default)]
    pub binary: bool,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// A shader's code as text, in the form that `target` names.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Disassembly {
    pub event_id: EventId,
    pub stage: Stage,
    pub resource_id: ObjectId,
    pub entry_point: String,
    pub target: DisassemblyTarget,
    pub available_targets: Vec<DisassemblyTarget>,
    /// The language that the module says it was compiled from.
    pub source_language: Option<String>,
    /// The names of the embedded files.
    pub source_files: Vec<String>,
    /// What the module says its compiler was given with `-D`, as `NAME=VALUE`. An edit of the source keeps them.
    pub macros: Vec<String>,
    /// Whether `add_experiment` makes the same shader of this text, so that it can be edited.
    pub is_editable: bool,
    /// Why it cannot be edited, or what an edit may lose.
    pub edit_notes: Vec<String>,
    pub total_lines: usize,
    pub disassembly: String,
    pub spirv: Option<Blob>,
}

impl Query for DisassembleShader {
    const NAME: &'static str = "disassemble_shader";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = Disassembly;

    fn run(&self, frame: &Inspector) -> Result<Disassembly> {
        use DisassemblyTarget::{Glsl, Hlsl, Source, Spirv};
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let shader = chosen_shader(&state, self.stage.as_deref(), self.index)?;
        let module = shader.module()?;
        let target = self.target.unwrap_or_default();
        let files = module.source_files();
        let entry = module.entry_point(&shader.entry_point, shader.stage)?;
        let no_source =
            || QueryError::bad_argument("target", "source", "the module embeds none, so use spirv, glsl or hlsl");
        let (disassembly, language) = match target {
            Spirv => (module.disassemble(), None),
            Glsl => (entry.translate(Language::Glsl)?, Some(Language::Glsl)),
            Hlsl => (entry.translate(Language::Hlsl)?, Some(Language::Hlsl)),
            Source => (
                module.source_text().ok_or_else(no_source)?,
                module.compilable_language(),
            ),
        };
        let obstacle = match language {
            Some(language) => entry.why_not_editable(&disassembly, language),
            None => Some("vkreel compiles only GLSL, HLSL and Slang.".to_owned()),
        };
        let unrecorded = Some(module.unrecorded_macros()).filter(|names| target == Source && !names.is_empty());
        let caution = unrecorded.map(|names| {
            let names = names.join(", ");
            format!("The module does not record its compiler's macros, so an edit takes these as not given: {names}.")
        });
        let macros = module.build_settings().macros;
        // SPIRV-Cross writes no HLSL for these stages.
        let has_hlsl = BindPoint::of(shader.stage) != BindPoint::RayTracing
            && !matches!(shader.stage, Stage::TessellationControl | Stage::TessellationEvaluation);
        let targets = [
            Some(Spirv),
            Some(Glsl),
            has_hlsl.then_some(Hlsl),
            files.first().map(|_| Source),
        ];
        Ok(Disassembly {
            event_id: state.event.id,
            stage: shader.stage,
            resource_id: shader.id,
            entry_point: shader.entry_point.clone(),
            target,
            available_targets: targets.into_iter().flatten().collect(),
            source_language: module.source_language(),
            source_files: files.into_iter().map(|file| file.name).collect(),
            macros: macros.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            is_editable: obstacle.is_none(),
            edit_notes: obstacle.into_iter().chain(caution).collect(),
            total_lines: disassembly.lines().count(),
            disassembly,
            spirv: self
                .binary
                .then(|| shader.code().map(|code| code.to_vec().into()))
                .transpose()?,
        })
    }
}

/// A shader's inputs, outputs, resources and constants.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetShaderReflection {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`; by default the fragment shader, or else the first.
    pub stage: Option<String>,
    /// Which of a ray tracing pipeline's shaders of this stage, from 0.
    pub index: Option<u32>,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// The inputs, outputs, resources and constants that one shader declares.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShaderReflection {
    pub event_id: EventId,
    pub resource_id: ObjectId,
    #[serde(flatten)]
    pub reflection: Reflection,
    /// The slots that `get_cbuffer_contents` takes.
    pub constant_blocks: Vec<ConstantBuffer>,
    /// For each of the `resources` that is a block, in its place: the `layout` with which `get_buffer_data` reads it.
    pub block_layouts: Vec<Option<String>>,
}

impl Query for GetShaderReflection {
    const NAME: &'static str = "get_shader_reflection";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = ShaderReflection;

    fn run(&self, frame: &Inspector) -> Result<ShaderReflection> {
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let usual = state
            .shaders()?
            .iter()
            .map(|shader| shader.stage)
            .min_by_key(|stage| *stage != Stage::Fragment);
        let shader = chosen_shader(&state, self.stage.as_deref().or(usual.map(Stage::name)), self.index)?;
        let reflection = shader.reflection()?.clone();
        let constant_blocks = constant_buffers(&state, &shader, Listing::bound(DEFAULT_ELEMENT_LIMIT))?;
        let pointees = shader.module()?.pointees()?;
        let layout_of = |block: &DataType| {
            let (data_type, stride) = (block.clone(), None);
            BufferLayout::text_of(&Pointee { data_type, stride }, &pointees)
        };
        Ok(ShaderReflection {
            block_layouts: reflection
                .resources
                .iter()
                .map(|it| it.block.as_ref().map(layout_of))
                .collect(),
            event_id: state.event.id,
            resource_id: shader.id,
            reflection,
            constant_blocks,
        })
    }
}

/// The values in a uniform block, in the push constants or in the specialisation constants, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetCbufferContents {
    /// By default the selected event, or else the last draw or dispatch.
    pub event_id: Option<EventId>,
    /// Such as `vertex`, `fragment` (or `pixel`) or `compute`. It is needed unless the event has one shader.
    pub stage: Option<String>,
    /// The block's `index` in `get_shader_bindings`: uniform blocks come first, then push constants.
    #[serde(default)]
    pub slot: u32,
    /// Only members whose name holds this text, in any letter case.
    pub filter: Option<String>,
    /// Which block of an array of them.
    #[serde(default)]
    pub element: u32,
    /// The most elements to give of each array.
    pub limit: Option<u64>,
    /// Which of a ray tracing pipeline's shaders of this stage, from 0.
    pub index: Option<u32>,
    /// One sub-draw of generated commands, from 0, which has the state that its sequence sets. Finding that takes a GPU.
    pub sub_draw: Option<u32>,
}

/// The values in one block of a shader's constants at an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConstantValues {
    pub event_id: EventId,
    pub stage: Stage,
    pub cbuffer_index: u32,
    pub cbuffer_name: String,
    /// Which block of an array of them.
    pub element: u32,
    pub source: ConstantSource,
    pub resource_id: Option<BufferId>,
    pub byte_offset: Option<u64>,
    pub filter: Option<String>,
    pub variable_count: usize,
    pub variables: Vec<Variable>,
    #[serde(flatten)]
    pub pointers: Pointers,
    /// Says so if the block is larger than what is bound or pushed.
    pub note: Option<String>,
}

impl Query for GetCbufferContents {
    const NAME: &'static str = "get_cbuffer_contents";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = ConstantValues;

    fn run(&self, frame: &Inspector) -> Result<ConstantValues> {
        let state = frame.state_at(self.event_id, self.sub_draw)?;
        let shader = chosen_shader(&state, self.stage.as_deref(), self.index)?;
        let reflection = shader.reflection()?;
        let point = BindPoint::of(shader.stage);
        let limit = self.limit.unwrap_or(u64::MAX);
        let mut blocks = constant_buffers(&state, &shader, Listing::bound(0))?;
        let mut block = blocks.swap_remove(QueryError::check_index("slot", self.slot, blocks.len() as u64)? as usize);
        let mut note = None;
        let mut variables = match (
            uniform_blocks(&shader)?.nth(self.slot as usize),
            &reflection.push_constants,
        ) {
            (Some(resource), _) => {
                QueryError::check_index("element", self.element, resource.array_size.unwrap_or(u64::MAX))?;
                let bytes = match state.set_contents(point, resource.set) {
                    Some(set) if block.source == ConstantSource::InlineBlock => set.inline_block(resource.binding),
                    _ => {
                        let bound = declared_elements(&state, point, resource)
                            .find(|it| it.element == self.element)
                            .unwrap_or_default();
                        (block.resource_id, block.byte_offset) =
                            (bound.resource_id.map(ObjectId::cast), bound.byte_offset);
                        let buffer = block.resource_id.ok_or_else(|| unbound(&state, point, &block))?;
                        let offset = bound.byte_offset.unwrap_or(0);
                        let size = bound.byte_size.unwrap_or(0);
                        frame.read_buffer_as_far_as_it_goes(&state.event, buffer, offset, size.min(block.byte_size))?
                    }
                };
                note = ((bytes.len() as u64) < block.byte_size).then(|| {
                    format!(
                        "only {} bytes are bound, and the members beyond them are left out",
                        bytes.len()
                    )
                });
                resource
                    .block
                    .iter()
                    .flat_map(|block| block.decode_members(&bytes, limit))
                    .collect()
            }
            (None, Some(pushed)) if block.source == ConstantSource::PushConstants => {
                let mut bytes = state.push_constants(point).to_vec();
                let size = block.byte_size.min(1 << 16) as usize;
                note = (bytes.len() < size).then(|| {
                    format!(
                        "the values from byte {} on were never pushed, and are shown as 0",
                        bytes.len()
                    )
                });
                bytes.resize(size, 0);
                pushed.block.decode_members(&bytes, limit)
            }
            _ => specialization_variables(reflection),
        };
        if state.event.has_sequences() && block.source != ConstantSource::Specialization {
            note = state.blind_spots().pop().or(note);
        }
        let filter = NameFilter::new(&self.filter);
        variables.retain_mut(|variable| keep_matching(variable, &filter));
        let mut finder = PointerFinder::new(frame.model()?, &state.event);
        finder.variables(&mut variables);
        Ok(ConstantValues {
            pointers: finder.finish(|| Ok(shader.module()?.pointees()?))?,
            event_id: state.event.id,
            stage: shader.stage,
            cbuffer_index: self.slot,
            cbuffer_name: block.name,
            element: self.element,
            source: block.source,
            resource_id: block.resource_id,
            byte_offset: block.byte_offset,
            filter: self.filter.clone(),
            variable_count: variables.len(),
            variables,
            note,
        })
    }
}

fn unbound(state: &EventState, point: BindPoint, block: &ConstantBuffer) -> QueryError {
    let name = &block.name;
    let event = state.event.id;
    let cause = state.blind_spots().join(" ");
    if !cause.is_empty() {
        return QueryError::Unavailable(format!("no buffer is known for '{name}' at event {event}. {cause}"));
    }
    QueryError::Unavailable(match block.set.and_then(|set| state.descriptor_buffer(point, set)) {
        Some(_) => {
            format!(
                "'{name}' is bound through a descriptor buffer or heap, in which the host wrote no descriptor for it"
            )
        }
        None => format!("no buffer is bound to '{name}' at event {event}"),
    })
}

/// A constant's id stands in for its offset.
fn specialization_variables(reflection: &Reflection) -> Vec<Variable> {
    let variables = reflection.specialization_constants.iter().map(|constant| Variable {
        name: constant.name.clone(),
        type_name: constant.type_name.clone(),
        offset: constant.constant_id.into(),
        rows: 1,
        columns: 1,
        value: Some(constant.value.clone()),
        ..Variable::default()
    });
    variables.collect()
}

/// Whether a variable or some member matches. Of a variable that does not match itself, only such members stay.
fn keep_matching(variable: &mut Variable, filter: &NameFilter) -> bool {
    filter.matches(&variable.name) || {
        variable.members.retain_mut(|member| keep_matching(member, filter));
        !variable.members.is_empty()
    }
}
