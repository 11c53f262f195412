//! A draw of rectangles.

use super::{Bytes, Pipeline, Routing, SIZE, Settings, Shading, VertexWrite, choices, plain_data};

/// A rectangle is two triangles.
pub const RECTANGLE_VERTICES: u32 = 6;
/// How much deeper each instance lies than the one before.
pub const INSTANCE_DEPTH_STEP: f64 = 1.0 / 32.0;

choices! {
    pub enum Launch { Direct, Indirect, IndirectCount, Multi, }
}

plain_data! {
    pub struct Draw {
        pub pipeline: Pipeline,
        pub settings: Settings,
        pub launch: Launch,
        pub is_indexed: bool,
        /// The regions of the buffers that its shaders write, counted through both.
        pub vertex_region: usize,
        pub fragment_region: usize,
        /// The driver's fault, which vkreel reports as it is: it does not number each sub-draw's primitives from 0.
        pub numbers_primitives_through: bool,
        pub sub_draws: Vec<SubDraw>,
    }

    /// Each instance lies one pixel lower than the one before, and each view one further right. Both change green.
    pub struct SubDraw {
        pub first_instance: u32,
        pub more_instances: u32,
        pub rectangles: Vec<Rectangle>,
    }

    pub struct Rectangle {
        /// How far the left, top, right and bottom edge lie inside the image's, in quarters of a pixel. No edge is in
        /// the middle of a pixel.
        pub insets: [i32; 4],
        pub is_counter_clockwise: bool,
        pub layer: u32,
        pub viewport: usize,
        /// In 32nds, at the middle of the image.
        pub depth: i32,
        /// In eighths for each pixel, rightwards and downwards.
        pub slopes: [i32; 2],
        /// The clip distance is negative left of this column.
        pub clip_column: u32,
        pub has_negative_cull_distance: bool,
        pub color: Bytes,
        /// A bit for each pixel of a square of four, which the shader discards.
        pub discarded_pixels: u8,
        /// A bit for each sample that the shader's mask lacks.
        pub masked_samples: u8,
        /// In 64ths above a quarter.
        pub shader_depth: u8,
        /// Red is the low byte of the count that the shader found.
        pub shows_count: bool,
    }
}

impl Draw {
    /// The regions that its shaders write.
    pub fn regions(&self) -> impl Iterator<Item = usize> {
        let vertex = (self.pipeline.vertex_write != VertexWrite::None).then_some(self.vertex_region);
        let fragment = (self.pipeline.shading == Shading::Store).then_some(self.fragment_region);
        vertex.into_iter().chain(fragment)
    }

    /// The layer and the viewport that a rectangle goes to.
    pub fn route_of(&self, rectangle: &Rectangle) -> (u32, usize) {
        match self.pipeline.routing {
            Routing::None => (0, 0),
            _ => (rectangle.layer, rectangle.viewport),
        }
    }

    /// The number of the first vertex of a sub-draw, counted through the draw.
    pub fn first_vertex_of(&self, sub_draw: usize) -> u32 {
        self.sub_draws[..sub_draw].iter().map(SubDraw::vertices).sum()
    }
}

impl SubDraw {
    pub fn vertices(&self) -> u32 {
        self.rectangles.len() as u32 * RECTANGLE_VERTICES
    }

    pub fn instances(&self) -> std::ops::RangeInclusive<u32> {
        self.first_instance..=self.first_instance + self.more_instances
    }
}

impl Rectangle {
    /// Left, top, right and bottom, in pixels.
    pub fn edges(&self) -> [f64; 4] {
        let [left, top, right, bottom] = self.insets.map(|it| f64::from(it) / 4.0);
        [left, top, f64::from(SIZE) - right, f64::from(SIZE) - bottom]
    }

    pub fn is_flat(&self) -> bool {
        self.slopes == [0, 0]
    }

    /// Before the viewport's range. At every sample, a slope has an odd number of 128ths, which no flat one has.
    pub fn depth_at(&self, [x, y]: [f64; 2]) -> f64 {
        let middle = f64::from(SIZE) / 2.0;
        let rise = f64::from(self.slopes[0]) * (x - middle) + f64::from(self.slopes[1]) * (y - middle);
        f64::from(self.depth) / 32.0 + if self.is_flat() { 0.0 } else { rise / 8.0 + 1.0 / 128.0 }
    }
}
