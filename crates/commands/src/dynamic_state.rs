//! Dynamic state, and which of it the bind of a pipeline disturbs.

use vkreel_codec::Ref;
use vulkanalia::vk::{self, DynamicState as State, GraphicsPipelineLibraryFlagsEXT as Library};

/// The struct of a graphics pipeline's create info that holds a state, where it is not dynamic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateGroup {
    VertexInput,
    InputAssembly,
    Tessellation,
    Viewport,
    Rasterization,
    Multisample,
    DepthStencil,
    ColorBlend,
}

macro_rules! grouped_states {
    ($($group:ident: $($state:ident)*;)*) => {
        const STATES: &[(State, StateGroup)] = &[$($((State::$state, StateGroup::$group),)*)*];
    };
}

grouped_states! {
    VertexInput: VERTEX_INPUT_EXT VERTEX_INPUT_BINDING_STRIDE;
    InputAssembly: PRIMITIVE_TOPOLOGY PRIMITIVE_RESTART_ENABLE;
    Tessellation: PATCH_CONTROL_POINTS_EXT TESSELLATION_DOMAIN_ORIGIN_EXT;
    Viewport: VIEWPORT SCISSOR DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT DEPTH_CLAMP_RANGE_EXT;
    Rasterization: POLYGON_MODE_EXT CULL_MODE FRONT_FACE RASTERIZER_DISCARD_ENABLE DEPTH_CLAMP_ENABLE_EXT
        DEPTH_CLIP_ENABLE_EXT DEPTH_BIAS_ENABLE DEPTH_BIAS LINE_WIDTH LINE_RASTERIZATION_MODE_EXT LINE_STIPPLE
        LINE_STIPPLE_ENABLE_EXT CONSERVATIVE_RASTERIZATION_MODE_EXT EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT
        PROVOKING_VERTEX_MODE_EXT RASTERIZATION_STREAM_EXT;
    Multisample: RASTERIZATION_SAMPLES_EXT SAMPLE_MASK_EXT ALPHA_TO_COVERAGE_ENABLE_EXT ALPHA_TO_ONE_ENABLE_EXT
        SAMPLE_LOCATIONS_EXT SAMPLE_LOCATIONS_ENABLE_EXT;
    DepthStencil: DEPTH_TEST_ENABLE DEPTH_COMPARE_OP DEPTH_WRITE_ENABLE DEPTH_BOUNDS_TEST_ENABLE DEPTH_BOUNDS
        STENCIL_TEST_ENABLE STENCIL_OP STENCIL_COMPARE_MASK STENCIL_WRITE_MASK STENCIL_REFERENCE;
    ColorBlend: BLEND_CONSTANTS LOGIC_OP_ENABLE_EXT LOGIC_OP_EXT COLOR_BLEND_ENABLE_EXT COLOR_BLEND_EQUATION_EXT
        COLOR_BLEND_ADVANCED_EXT COLOR_WRITE_MASK_EXT COLOR_WRITE_ENABLE_EXT;
}

fn index_of(state: State) -> Option<usize> {
    let state = match state {
        State::VIEWPORT_WITH_COUNT => State::VIEWPORT,
        State::SCISSOR_WITH_COUNT => State::SCISSOR,
        _ => state,
    };
    STATES.iter().position(|(known, _)| *known == state)
}

impl StateGroup {
    /// `None` for a vendor's state, and for one that has a struct of its own in the chain.
    pub fn of(state: State) -> Option<Self> {
        index_of(state).map(|index| STATES[index].1)
    }

    /// The part of a pipeline whose library decides whether these states are dynamic.
    pub fn library(self) -> Library {
        match self {
            Self::VertexInput | Self::InputAssembly => Library::VERTEX_INPUT_INTERFACE,
            Self::Tessellation | Self::Viewport | Self::Rasterization => Library::PRE_RASTERIZATION_SHADERS,
            Self::DepthStencil => Library::FRAGMENT_SHADER,
            Self::Multisample | Self::ColorBlend => Library::FRAGMENT_OUTPUT_INTERFACE,
        }
    }

    /// A capture holds only the structs that Vulkan reads.
    fn is_in(self, info: Ref<vk::GraphicsPipelineCreateInfo>) -> bool {
        match self {
            Self::VertexInput => !info.vertex_input_state.is_null(),
            Self::InputAssembly => !info.input_assembly_state.is_null(),
            Self::Tessellation => !info.tessellation_state.is_null(),
            Self::Viewport => !info.viewport_state.is_null(),
            Self::Rasterization => !info.rasterization_state.is_null(),
            Self::Multisample => !info.multisample_state.is_null(),
            Self::DepthStencil => !info.depth_stencil_state.is_null(),
            Self::ColorBlend => !info.color_blend_state.is_null(),
        }
    }
}

/// A set of the states that have a [`StateGroup`].
///
/// Binding a pipeline disturbs the states that it [holds](DynamicStates::held_by) and that are not dynamic in it: what
/// commands had set them to is undefined until they are set again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DynamicStates(u64);

impl DynamicStates {
    /// What setting or declaring one state covers. Vertex input has its strides.
    pub fn of(state: State) -> Self {
        let own = Self(index_of(state).map_or(0, |index| 1 << index));
        match state {
            State::VERTEX_INPUT_EXT => own.union(Self::of(State::VERTEX_INPUT_BINDING_STRIDE)),
            _ => own,
        }
    }

    /// The states for which a create info has a struct.
    pub fn held_by(info: Ref<vk::GraphicsPipelineCreateInfo>) -> Self {
        let held = STATES.iter().zip(0..).filter(|((_, group), _)| group.is_in(info));
        Self(held.fold(0, |bits, (_, index)| bits | 1 << index))
    }

    /// Those in either set.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those in both sets.
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Those that are not in `other`.
    pub fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether it has no state.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Viewports and scissors are named as if their counts were not dynamic.
    pub fn iter(self) -> impl Iterator<Item = State> {
        STATES
            .iter()
            .zip(0..)
            .filter(move |(_, index)| self.0 >> index & 1 != 0)
            .map(|((state, _), _)| *state)
    }
}
