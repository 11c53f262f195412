//! Commands that the GPU reads from a buffer: a stream of sequences, each of which sets some state and launches work.

use vkreel_codec::ids::PipelineLayoutId;
use vkreel_codec::{Ref, TokenData, id};
use vulkanalia::vk::{self, IndirectCommandsTokenTypeEXT as Type};

use crate::class::{Class, DrawInput};

/// What each sequence of a stream holds.
#[derive(Clone, Debug)]
pub struct CommandsLayout {
    pub stride: u32,
    /// That of the push constants. It is null where the layout describes one in place.
    pub pipeline_layout: PipelineLayoutId,
    /// Each with its offset in a sequence.
    pub state: Vec<(u32, StateToken)>,
    /// `None` for a kind of work that vkreel does not know.
    pub launch: Option<LaunchToken>,
}

/// State that a sequence sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateToken {
    /// An index in the execution set.
    Pipeline,
    /// This many indices in the execution set, one for each stage.
    ShaderObjects(u32),
    /// Push constants or, without stages, pushed data.
    Pushed {
        stages: Option<vk::ShaderStageFlags>,
        offset: u32,
        size: u32,
    },
    /// The sequence's own index is pushed at this offset, and the stream holds nothing for it.
    SequenceIndex {
        stages: Option<vk::ShaderStageFlags>,
        offset: u32,
    },
    /// With Direct3D's number for the type of index, or else Vulkan's.
    IndexBuffer {
        has_dxgi_format: bool,
    },
    VertexBuffer {
        slot: u32,
    },
}

/// The work that a sequence launches.
#[derive(Clone, Copy, Debug)]
pub struct LaunchToken {
    pub offset: u32,
    /// That of the indirect command which it stands for.
    pub class: Class,
    /// The sequence holds the address, the stride and the number of several draws.
    pub is_counted: bool,
    /// Its arguments are NVIDIA's count of tasks and first task.
    pub counts_tasks: bool,
}

impl From<Ref<'_, vk::IndirectCommandsLayoutCreateInfoEXT>> for CommandsLayout {
    fn from(info: Ref<vk::IndirectCommandsLayoutCreateInfoEXT>) -> Self {
        let tokens = info.list(|it| &it.tokens);
        let state = (tokens.refs()).filter_map(|token| Some((token.offset, state_of(token)?)));
        Self {
            stride: info.indirect_stride,
            pipeline_layout: id(info.pipeline_layout),
            state: state.collect(),
            launch: tokens.last().and_then(launch_of),
        }
    }
}

impl CommandsLayout {
    /// Whether a sequence binds an index or a vertex buffer.
    pub fn binds_inputs(&self) -> bool {
        let binds = |token| matches!(token, StateToken::IndexBuffer { .. } | StateToken::VertexBuffer { .. });
        self.state.iter().any(|(_, token)| binds(*token))
    }

    /// Whether a sequence holds device addresses that the driver follows.
    pub fn has_addresses(&self) -> bool {
        self.binds_inputs()
            || self
                .launch
                .is_none_or(|it| it.is_counted || it.class == Class::TraceRays)
    }
}

fn state_of(token: Ref<vk::IndirectCommandsLayoutTokenEXT>) -> Option<StateToken> {
    Some(match token.details()? {
        TokenData::ExecutionSet(it) if it.type_ == vk::IndirectExecutionSetInfoTypeEXT::PIPELINES => {
            StateToken::Pipeline
        }
        TokenData::ExecutionSet(it) => StateToken::ShaderObjects(it.shader_stages.bits().count_ones()),
        TokenData::Pushed(it) => {
            let vk::PushConstantRange { offset, size, .. } = it.update_range;
            let is_data = matches!(token.type_, Type::PUSH_DATA | Type::PUSH_DATA_SEQUENCE_INDEX);
            let stages = (!is_data).then_some(it.update_range.stage_flags);
            match token.type_ {
                Type::SEQUENCE_INDEX | Type::PUSH_DATA_SEQUENCE_INDEX => StateToken::SequenceIndex { stages, offset },
                _ => StateToken::Pushed { stages, offset, size },
            }
        }
        TokenData::IndexBuffer(it) => StateToken::IndexBuffer {
            has_dxgi_format: it.mode == vk::IndirectCommandsInputModeFlagsEXT::DXGI_INDEX_BUFFER,
        },
        TokenData::VertexBuffer(it) => StateToken::VertexBuffer {
            slot: it.vertex_binding_unit,
        },
    })
}

fn launch_of(token: &vk::IndirectCommandsLayoutTokenEXT) -> Option<LaunchToken> {
    let counts_tasks = matches!(token.type_, Type::DRAW_MESH_TASKS_NV | Type::DRAW_MESH_TASKS_COUNT_NV);
    let (class, is_counted) = match token.type_ {
        Type::DRAW => (Class::Draw(DrawInput::Vertices), false),
        Type::DRAW_COUNT => (Class::Draw(DrawInput::Vertices), true),
        Type::DRAW_INDEXED => (Class::Draw(DrawInput::Indices), false),
        Type::DRAW_INDEXED_COUNT => (Class::Draw(DrawInput::Indices), true),
        Type::DRAW_MESH_TASKS | Type::DRAW_MESH_TASKS_NV => (Class::Draw(DrawInput::Workgroups), false),
        Type::DRAW_MESH_TASKS_COUNT | Type::DRAW_MESH_TASKS_COUNT_NV => (Class::Draw(DrawInput::Workgroups), true),
        Type::DISPATCH => (Class::Dispatch, false),
        Type::TRACE_RAYS2 => (Class::TraceRays, false),
        _ => return None,
    };
    Some(LaunchToken {
        offset: token.offset,
        class,
        is_counted,
        counts_tasks,
    })
}
