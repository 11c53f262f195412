//! The state of the fixed functions, whether a pipeline or a command set it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vulkanalia::vk;

use crate::values::{Flags, Named, Real};

/// The state of the fixed functions, whether a pipeline or a command set it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FixedState {
    pub vertex_bindings: Vec<VertexBinding>,
    pub vertex_attributes: Vec<VertexAttribute>,
    pub topology: Named<vk::PrimitiveTopology>,
    pub primitive_restart: bool,
    pub patch_control_points: u32,
    pub viewports: Vec<Viewport>,
    pub scissors: Vec<Rectangle>,
    pub discard_rectangles: DiscardRectangles,
    pub rasterizer: Rasterizer,
    pub multisample: Multisample,
    pub depth: DepthState,
    pub stencil: StencilState,
    pub color_blend: ColorBlend,
}

/// How the vertex buffer in one slot is stepped through. The stride is in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexBinding {
    pub binding: u32,
    pub stride: u32,
    pub per_instance: bool,
    pub divisor: u32,
}

/// Where a vertex shader's input is read. The offset is in bytes, within an element of the binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    pub location: u32,
    pub binding: u32,
    pub format: vk::Format,
    pub offset: u32,
}

/// A `VkViewport`, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Viewport {
    pub x: Real,
    pub y: Real,
    pub width: Real,
    /// Negative where the picture is flipped.
    pub height: Real,
    pub min_depth: Real,
    pub max_depth: Real,
}

/// In pixels, with `x` and `y` at its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rectangle {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// The test of `VK_EXT_discard_rectangles`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiscardRectangles {
    pub is_enabled: bool,
    /// Fragments inside a rectangle are discarded, and not those outside all of them.
    pub is_exclusive: bool,
    pub rectangles: Vec<Rectangle>,
}

impl Rectangle {
    /// The one that holds only this pixel.
    pub fn of_pixel([x, y]: [u32; 2]) -> Self {
        Self {
            x: x.cast_signed(),
            y: y.cast_signed(),
            width: 1,
            height: 1,
        }
    }

    /// The part of it that holds a pixel and its eight neighbours.
    pub fn around(&self, pixel: [u32; 2]) -> Self {
        let [x, y] = pixel.map(|at| at.saturating_sub(1).cast_signed());
        let [width, height] = pixel.map(|at| at.min(1) + 2);
        self.intersection(Self { x, y, width, height })
    }

    /// The part of it that lies in another.
    pub fn intersection(&self, other: Self) -> Self {
        let span = |starts: [i32; 2], lengths: [u32; 2]| {
            let first = starts[0].max(starts[1]);
            let [end, other_end] = [0, 1].map(|at| i64::from(starts[at]) + i64::from(lengths[at]));
            (first, (end.min(other_end) - i64::from(first)).max(0) as u32)
        };
        let across = span([self.x, other.x], [self.width, other.width]);
        match (across, span([self.y, other.y], [self.height, other.height])) {
            ((x, width @ 1..), (y, height @ 1..)) => Self { x, y, width, height },
            _ => Self::default(),
        }
    }

    /// Whether a pixel lies in it.
    pub fn holds(&self, [x, y]: [u32; 2]) -> bool {
        let within =
            |start: i32, length: u32, at: u32| (0..i64::from(length)).contains(&(i64::from(at) - i64::from(start)));
        within(self.x, self.width, x) && within(self.y, self.height, y)
    }
}

impl DiscardRectangles {
    /// Whether they discard the fragments at a pixel.
    pub fn discard(&self, pixel: [u32; 2]) -> bool {
        self.is_enabled && self.rectangles.iter().any(|it| it.holds(pixel)) == self.is_exclusive
    }
}

/// How primitives are clipped, culled and turned into fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rasterizer {
    pub fill_mode: Named<vk::PolygonMode>,
    pub cull_mode: Named<vk::CullModeFlags>,
    pub front_ccw: bool,
    /// Whether primitives are thrown away before they are rasterised.
    pub discard: bool,
    pub depth_clamp: bool,
    /// Null where it is the opposite of `depth_clamp`.
    pub depth_clip: Option<bool>,
    /// Whether depth in clip space runs from -1 to 1, as in OpenGL.
    pub depth_negative_one_to_one: bool,
    pub depth_bias_enable: bool,
    pub depth_bias: Real,
    pub depth_bias_clamp: Real,
    pub depth_bias_slope: Real,
    pub line_width: Real,
    pub line_mode: Named<vk::LineRasterizationMode>,
    pub line_stipple: bool,
    pub conservative: Named<vk::ConservativeRasterizationModeEXT>,
    pub provoking_vertex_last: bool,
}

/// The number of samples, and how they are covered and shaded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Multisample {
    pub samples: u32,
    /// Of the first 32 samples.
    pub sample_mask: u32,
    pub sample_shading: bool,
    pub min_sample_shading: Real,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
}

/// The depth test and the depth bounds test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DepthState {
    pub depth_enable: bool,
    pub depth_function: Named<vk::CompareOp>,
    /// Depth is written only where the test is enabled too.
    pub depth_write_mask: bool,
    pub bounds_enable: bool,
    pub bounds: [Real; 2],
}

/// The stencil test, for front and back faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StencilState {
    pub stencil_enable: bool,
    pub front: StencilFace,
    pub back: StencilFace,
}

/// The stencil test and its operations for one face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StencilFace {
    pub function: Named<vk::CompareOp>,
    pub fail_op: Named<vk::StencilOp>,
    pub pass_op: Named<vk::StencilOp>,
    pub depth_fail_op: Named<vk::StencilOp>,
    pub compare_mask: u32,
    pub write_mask: u32,
    pub reference: u32,
}

/// How fragments are combined with the colour attachments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ColorBlend {
    pub blend_factor: [Real; 4],
    pub logic_op_enable: bool,
    pub logic_op: Named<vk::LogicOp>,
    /// One for each colour slot.
    pub blends: Vec<Blend>,
}

/// The blending and the write mask of one colour slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Blend {
    pub enabled: bool,
    pub write_mask: Flags<vk::ColorComponentFlags>,
    /// `VK_EXT_color_write_enable` has switched the attachment off, whatever its mask.
    pub writes_disabled: bool,
    pub color: BlendEquation,
    pub alpha: BlendEquation,
}

/// The factors and the operation that blend colour, or alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlendEquation {
    pub source: Named<vk::BlendFactor>,
    pub destination: Named<vk::BlendFactor>,
    pub operation: Named<vk::BlendOp>,
}

impl Default for Multisample {
    fn default() -> Self {
        Self {
            samples: 1,
            sample_mask: u32::MAX,
            sample_shading: false,
            min_sample_shading: Real(0.0),
            alpha_to_coverage: false,
            alpha_to_one: false,
        }
    }
}

impl From<vk::Viewport> for Viewport {
    fn from(viewport: vk::Viewport) -> Self {
        let vk::Viewport {
            x,
            y,
            width,
            height,
            min_depth,
            max_depth,
        } = viewport;
        let [x, y, width, height, min_depth, max_depth] = [x, y, width, height, min_depth, max_depth].map(Real::from);
        Self {
            x,
            y,
            width,
            height,
            min_depth,
            max_depth,
        }
    }
}

impl From<vk::Rect2D> for Rectangle {
    fn from(vk::Rect2D { offset, extent }: vk::Rect2D) -> Self {
        Self {
            x: offset.x,
            y: offset.y,
            width: extent.width,
            height: extent.height,
        }
    }
}

impl From<vk::StencilOpState> for StencilFace {
    fn from(face: vk::StencilOpState) -> Self {
        let vk::StencilOpState {
            compare_mask,
            write_mask,
            reference,
            ..
        } = face;
        let [fail_op, pass_op, depth_fail_op] = [face.fail_op, face.pass_op, face.depth_fail_op].map(Named);
        Self {
            function: Named(face.compare_op),
            fail_op,
            pass_op,
            depth_fail_op,
            compare_mask,
            write_mask,
            reference,
        }
    }
}

impl BlendEquation {
    pub(crate) fn new(source: vk::BlendFactor, destination: vk::BlendFactor, operation: vk::BlendOp) -> Self {
        Self {
            source: Named(source),
            destination: Named(destination),
            operation: Named(operation),
        }
    }

    /// Such as `src * SRC_ALPHA + dst * ONE_MINUS_SRC_ALPHA`.
    pub fn formula(&self) -> String {
        let source = format!("src * {}", self.source);
        let destination = format!("dst * {}", self.destination);
        match *self.operation {
            vk::BlendOp::ADD => format!("{source} + {destination}"),
            vk::BlendOp::SUBTRACT => format!("{source} - {destination}"),
            vk::BlendOp::REVERSE_SUBTRACT => format!("{destination} - {source}"),
            _ => format!("{}(src, dst)", self.operation),
        }
    }
}

impl Blend {
    /// Whether any channel is written.
    pub fn writes(&self) -> bool {
        !self.writes_disabled && !self.write_mask.is_empty()
    }
}
