//! A small render target on which programs draw rectangles, and whose every pixel they can predict.

use bytemuck::{Pod, Zeroable};

use super::*;

pub type Rgba = [u8; 4];

pub const BLACK: Rgba = [0, 0, 0, 255];
pub const RED: Rgba = [255, 0, 0, 255];
pub const GREEN: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];
pub const WHITE: Rgba = [255; 4];

/// The width and height of a canvas.
pub const SIDE: u32 = 64;
pub const CANVAS_FORMAT: Format = Format::R8G8B8A8_UNORM;

pub const RECTANGLE_SHADER: Shader = shader!("programs/rectangle.vert");
pub const COLOR_SHADER: Shader = shader!("programs/color.frag");

pub fn to_floats(color: Rgba) -> [f32; 4] {
    color.map(|channel| f32::from(channel) / 255.0)
}

/// The push constants of `rectangle.vert`, which draws six vertices and reads no buffer.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Rectangle {
    /// Left, top, width and height, in pixels of a canvas.
    pub bounds: [f32; 4],
    pub color: [f32; 4],
    pub depth: f32,
}

impl Rectangle {
    pub fn new(bounds: [u32; 4], color: Rgba) -> Self {
        Self {
            bounds: bounds.map(|value| value as f32),
            color: to_floats(color),
            depth: 0.5,
        }
    }

    pub fn whole(color: Rgba) -> Self {
        Self::new([0, 0, SIDE, SIDE], color)
    }

    /// A square that is somewhere else in each frame.
    pub fn moving(frame: u32, color: Rgba) -> Self {
        Self::new([4 + frame * 8 % 40, 8, 16, 16], color)
    }

    pub fn at_depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    pub fn contains(&self, x: u32, y: u32) -> bool {
        let [left, top, width, height] = self.bounds.map(|value| value as u32);
        (left..left + width).contains(&x) && (top..top + height).contains(&y)
    }

    /// Draws with the pipeline that is bound.
    pub fn draw(&self, commands: Commands<'_>, pipeline: &Pipeline) {
        commands.push(pipeline, self);
        commands.draw(6, 1);
    }
}

/// A pipeline that fills rectangles on a canvas with their colour.
pub fn rectangle_spec() -> GraphicsSpec {
    GraphicsSpec::new(&[RECTANGLE_SHADER, COLOR_SHADER]).color(CANVAS_FORMAT, Blend::Opaque)
}

/// The pixel at an index of a black canvas with these rectangles painted on it in order.
pub fn painted(rectangles: &[Rectangle], index: u32) -> Rgba {
    let top = rectangles
        .iter()
        .rev()
        .find(|rectangle| rectangle.contains(index % SIDE, index / SIDE));
    top.map_or(BLACK, |rectangle| {
        rectangle.color.map(|channel| (channel * 255.0).round() as u8)
    })
}

pub struct Canvas<'a> {
    pub gpu: &'a Gpu,
    pub image: Image,
    pub readback: Buffer,
    /// Made from [`rectangle_spec`].
    pub pipeline: Pipeline,
}

impl<'a> Canvas<'a> {
    pub fn spec() -> ImageSpec {
        ImageSpec::new(
            CANVAS_FORMAT,
            [SIDE; 2],
            ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC,
        )
    }

    pub fn new(gpu: &'a Gpu) -> Result<Self> {
        Self::on(gpu, gpu.image("canvas", Self::spec())?)
    }

    pub fn on(gpu: &'a Gpu, image: Image) -> Result<Self> {
        let size = u64::from(SIDE * SIDE * image.layers * 4);
        let readback = gpu.buffer("canvas.readback", size, BufferUsage::TRANSFER_DST, Memory::Host)?;
        Ok(Self {
            gpu,
            image,
            readback,
            pipeline: gpu.graphics("rectangle", &rectangle_spec())?,
        })
    }

    /// A pass that clears the canvas to black.
    pub fn pass(&self) -> Pass<'_> {
        Pass::default().color(&self.image, Some(to_floats(BLACK)))
    }

    /// Binds the canvas's pipeline and draws, inside a pass.
    pub fn draw(&self, commands: Commands<'_>, rectangles: &[Rectangle]) {
        commands.bind(&self.pipeline, &[]);
        rectangles
            .iter()
            .for_each(|rectangle| rectangle.draw(commands, &self.pipeline));
    }

    /// Clears the canvas and draws, in a pass of its own.
    pub fn paint(&self, commands: Commands<'_>, rectangles: &[Rectangle]) {
        commands.render(&self.pass(), || self.draw(commands, rectangles));
    }

    /// Records the read-back of the canvas and the end of the frame.
    pub fn finish(&self, commands: Commands<'_>) {
        commands.copy_from_image(&self.image, &self.readback);
        commands.barrier();
        commands.end_frame();
    }

    /// Runs `body` as a frame, and checks that it leaves just these rectangles on a black canvas.
    pub fn frame(&self, expected: &[Rectangle], body: impl FnOnce(Commands<'_>)) -> Result<()> {
        self.gpu.run(|commands| {
            body(commands);
            self.finish(commands);
        })?;
        self.check(expected)
    }

    /// Checks the pixels that were last read back.
    pub fn check(&self, expected: &[Rectangle]) -> Result<()> {
        check_all("canvas", &self.gpu.read(&self.readback)?, |index| {
            painted(expected, index)
        })
    }
}

/// A pipeline that multiplies each rectangle's colour by the texture in binding 0.
pub fn textured_spec() -> GraphicsSpec {
    let shaders = vec![RECTANGLE_SHADER, shader!("programs/texture.frag")];
    GraphicsSpec {
        shaders,
        ..rectangle_spec()
    }
    .bindings(&[DescriptorType::COMBINED_IMAGE_SAMPLER])
}

/// A pipeline that draws a rectangle for each instance in a vertex buffer of them.
pub fn instanced_spec() -> GraphicsSpec {
    let attributes = [(Format::R32G32B32A32_SFLOAT, 0), (Format::R32G32B32A32_SFLOAT, 16)];
    GraphicsSpec {
        shaders: vec![shader!("programs/instanced.vert"), COLOR_SHADER],
        ..rectangle_spec()
    }
    .vertex_buffer::<Rectangle>(vk::VertexInputRate::INSTANCE, &attributes)
}

/// A texture of one colour.
pub fn plain_texture(gpu: &Gpu, name: &str, color: Rgba) -> Result<Image> {
    gpu.texture(
        name,
        ImageSpec::new(CANVAS_FORMAT, [4, 4], ImageUsage::SAMPLED),
        &[color; 16],
    )
}

pub fn nearest_sampler(gpu: &Gpu) -> Result<vk::Sampler> {
    gpu.sampler(vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE)
}

impl Canvas<'_> {
    /// Runs frames that each draw a moving white square with another pipeline, and expects it in that colour.
    pub fn moving_square(
        &self,
        args: &Args,
        pipeline: &Pipeline,
        sets: &[vk::DescriptorSet],
        color: Rgba,
    ) -> Result<()> {
        args.frames()?.try_for_each(|frame| {
            self.frame(&[Rectangle::moving(frame, color)], |commands| {
                commands.render(&self.pass(), || {
                    commands.bind(pipeline, sets);
                    Rectangle::moving(frame, WHITE).draw(commands, pipeline);
                });
            })
        })
    }

    /// Runs frames that each paint a moving square.
    pub fn animate(&self, frames: std::ops::Range<u32>, color: Rgba) -> Result<()> {
        let mut squares = frames.map(|frame| [Rectangle::moving(frame, color)]);
        squares.try_for_each(|square| self.frame(&square, |commands| self.paint(commands, &square)))
    }
}

pub fn depth_stencil_format(gpu: &Gpu) -> Result<Format> {
    let formats = [Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT];
    gpu.supported_format(&formats, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
}
