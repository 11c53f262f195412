//! The state of a draw.

use std::collections::BTreeMap;

use super::{Area, Bytes, choices, plain_data};

choices! {
    pub enum Compare { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always, }

    pub enum StencilOp { Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap, }

    pub enum BlendOp { Add, Subtract, ReverseSubtract, Min, Max, }

    pub enum Factor {
        Zero, One, SourceColor, OneMinusSourceColor, TargetColor, OneMinusTargetColor,
        SourceAlpha, OneMinusSourceAlpha, TargetAlpha, OneMinusTargetAlpha,
        ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha, SourceAlphaSaturate,
    }

    pub enum LogicOp {
        Clear, And, AndReverse, Copy, AndInverted, NoOp, Xor, Or,
        Nor, Equivalent, Invert, OrReverse, CopyInverted, OrInverted, Nand, Set,
    }

    pub enum Cull { None, Front, Back, Both, }

    /// The stage that picks a rectangle's layer and viewport.
    pub enum Routing { None, VertexShader, GeometryShader, }

    /// What the vertex shader writes to its region of a buffer.
    pub enum VertexWrite {
        None,
        /// Sets the bit of its instance in the word of its number.
        Store,
        /// Its number and its instance, by transform feedback.
        Feedback,
    }

    /// When the depth and stencil tests run, and on which depth.
    pub enum Tests { Late, Early, OnShaderDepth, }

    /// What the fragment shader does besides writing a rectangle's colour. All from `Discard` on may discard.
    pub enum Shading {
        Plain,
        /// There is no fragment shader, and no colour is written.
        Absent,
        Discard,
        /// Writes a sample mask.
        Mask,
        /// As `Mask`, once for each sample, whose number changes blue.
        PerSample,
        /// Counts in the word of its pixel before it discards; with several samples, it sets a bit instead.
        Store,
        /// Mixes the input attachment into red, green and blue.
        Input,
        /// The number of the primitive changes blue.
        Numbered,
    }

    /// How much of the state is set by commands.
    pub enum Dynamic { None, ViewportsAndValues, Extended, }
}

plain_data! {
    /// What a driver compiles into the draw's code.
    pub struct Pipeline {
        pub routing: Routing,
        pub has_distances: bool,
        pub vertex_write: VertexWrite,
        pub tests: Tests,
        pub shading: Shading,
        pub clamps_depth: bool,
        pub has_alpha_to_coverage: bool,
        /// In 64ths, and a 256th wider.
        pub depth_bounds: Option<[u8; 2]>,
        /// Front and back.
        pub stencil: Option<[StencilFace; 2]>,
        pub depth_test: Option<Compare>,
        pub keeps_depth: bool,
        pub logic_op: Option<LogicOp>,
        pub blends: BTreeMap<usize, Blend>,
        /// A bit for each channel that is not written, by slot.
        pub kept_channels: BTreeMap<usize, u8>,
    }

    pub struct StencilFace {
        pub compare: Compare,
        pub on_fail: StencilOp,
        pub on_depth_fail: StencilOp,
        pub on_pass: StencilOp,
        pub ignored_bits: u8,
        pub kept_bits: u8,
    }

    pub struct Blend {
        pub color: (Factor, BlendOp, Factor),
        pub alpha: (Factor, BlendOp, Factor),
    }

    /// The rest of the state, which costs a driver no compilation.
    pub struct Settings {
        pub dynamic: Dynamic,
        pub discards_all: bool,
        pub cull: Cull,
        pub is_front_clockwise: bool,
        /// Clips depth, though it is also clamped.
        pub clips_clamped_depth: bool,
        pub viewport: Viewport,
        pub more_viewports: Vec<Viewport>,
        pub discard_rectangles: Vec<Area>,
        /// Fragments outside the discard rectangles are discarded, not those inside.
        pub keeps_only_rectangles: bool,
        /// A bit for each sample that the pipeline's mask lacks.
        pub masked_samples: u8,
        pub stencil_references: [u8; 2],
        pub blend_constants: Bytes,
    }

    pub struct Viewport {
        /// Its sizes are powers of two, so that every position is exact.
        pub area: Area,
        /// Its height is negative.
        pub is_flipped: bool,
        /// In quarters.
        pub depth_range: Option<[u8; 2]>,
        /// The scissor is the part of this that lies in the render area.
        pub scissor: Area,
    }
}

impl Pipeline {
    pub fn written_channels(&self, slot: usize) -> u8 {
        match self.shading {
            Shading::Absent => 0,
            _ => !self.kept_channels.get(&slot).unwrap_or(&0) & 15,
        }
    }

    pub fn depth_bounds(&self) -> Option<[f32; 2]> {
        let [low, high] = self.depth_bounds?.map(|it| f32::from(it) / 64.0);
        Some([(low - 1.0 / 256.0).max(0.0), (high + 1.0 / 256.0).min(1.0)])
    }
}

impl Settings {
    pub fn viewports(&self) -> Vec<&Viewport> {
        std::iter::once(&self.viewport).chain(&self.more_viewports).collect()
    }

    pub fn viewports_mut(&mut self) -> impl Iterator<Item = &mut Viewport> {
        std::iter::once(&mut self.viewport).chain(&mut self.more_viewports)
    }
}

impl Viewport {
    pub fn depth_range(&self) -> [f32; 2] {
        self.depth_range.unwrap_or([0, 4]).map(|it| f32::from(it) / 4.0)
    }
}
