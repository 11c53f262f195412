//! What neighbouring seeds share: images, the shape of their passes, and pipelines.

use std::collections::BTreeMap;

use super::values;
use crate::program::Abilities;
use crate::random::Random;
use crate::scene::*;

pub const FAMILY_SEEDS: u64 = 20;
const PIPELINES_PER_PASS: usize = 3;

pub struct Family {
    pub images: BTreeMap<ImageKey, Image>,
    pub passes: Vec<PassShape>,
}

pub struct PassShape {
    /// With attachments, and no subpasses.
    pub pass: Pass,
    /// The layers that all of its images have.
    pub layers: u32,
    pub pipelines: Vec<Pipeline>,
    /// What a subpass may leave out, other than nothing.
    pub unused_slots: u32,
}

struct Maker<'a> {
    random: Random,
    abilities: &'a Abilities,
    images: BTreeMap<ImageKey, Image>,
}

impl Family {
    pub fn of(seed: u64, abilities: &Abilities) -> Self {
        let mut maker = Maker {
            random: Random::new(seed / FAMILY_SEEDS, 1),
            abilities,
            images: BTreeMap::new(),
        };
        let passes = vec![maker.pass_shape(), maker.pass_shape()];
        maker.add_image(Format::Rgba8Unorm, false, 1);
        Self {
            images: maker.images,
            passes,
        }
    }
}

impl Maker<'_> {
    fn format(&self, is_multisampled: bool, fits: impl Fn(Format) -> bool) -> Option<Format> {
        let formats = self.abilities.formats.iter();
        let usable = formats.filter(|(format, it)| fits(**format) && (it.has_four_samples || !is_multisampled));
        self.random.any(usable.map(|(format, _)| *format))
    }

    fn add_image(&mut self, format: Format, is_multisampled: bool, layers: u32) -> ImageKey {
        let random = &self.random;
        let view = random.sometimes(if format.has(Aspect::Color) { 40 } else { 0 }, || {
            Some(View {
                format: self.format(is_multisampled, |it| it.is_compatible_with(format))?,
                swizzle: random.sometimes(60, || std::array::from_fn(|_| random.pick(Swizzle::ALL))),
            })
        });
        let image = Image {
            format,
            is_multisampled,
            more_layers: layers - 1 + u32::from(random.percent(15)),
            has_larger_level: !is_multisampled && random.percent(15),
            fill: values::clear_value(random, format),
            view,
        };
        let key = self.images.len() as ImageKey + 1;
        self.images.insert(key, image);
        key
    }

    fn attachment(&mut self, slot: usize, is_multisampled: bool, layers: u32) -> Option<Attachment> {
        let wants_stencil = self.random.percent(50);
        let format = self.format(is_multisampled, |it| match slot {
            DEPTH_SLOT if wants_stencil => it.aspects().len() == 2,
            DEPTH_SLOT => !it.has(Aspect::Color),
            _ => it.fits_slot(slot),
        })?;
        // The passes of a family draw to some of the same images.
        let fits = |it: &Image| it.format == format && it.is_multisampled == is_multisampled && it.layers() >= layers;
        let shared = self
            .images
            .iter()
            .find(|(_, it)| fits(it) && slot != 1)
            .map(|(key, _)| *key);
        let other = self.format(is_multisampled, |it| it.is_compatible_with(format));
        let own_format = other
            .filter(|_| shared.is_none() && self.random.percent(25))
            .unwrap_or(format);
        let is_resolved = is_multisampled && self.random.percent(60);
        Some(Attachment {
            image: shared.unwrap_or_else(|| self.add_image(own_format, is_multisampled, layers)),
            view_format: (own_format != format).then_some(format),
            resolve_to: is_resolved.then(|| self.add_image(own_format, false, layers)),
            ..Attachment::default()
        })
    }

    fn pass_shape(&mut self) -> PassShape {
        let is_multisampled = self.random.percent(35);
        let layers = self.random.pick(&[1, 1, 1, 2, 3]);
        let mut pass = Pass {
            is_render_pass: self.random.percent(50),
            view_mask: self.random.sometimes(if layers > 1 { 45 } else { 0 }, || {
                self.random
                    .pick(&[(1 << layers) - 1, 1 << (layers - 1) | 1, 1 << (layers - 1)])
            }),
            ..Pass::default()
        };
        let has_inputs = pass.is_render_pass && self.random.percent(40);
        let chances = if has_inputs {
            [100, 100, 10, 5, 70]
        } else {
            [80, 25, 20, 10, 80]
        };
        for (slot, chance) in chances.into_iter().enumerate() {
            if self.random.percent(chance) {
                let attachment = self.attachment(slot, is_multisampled, layers);
                let is_new = |new: &Attachment| pass.slots.values().all(|it| it.image != new.image);
                let attachment = attachment.filter(is_new);
                pass.slots.extend(attachment.map(|it| (slot, it)));
            }
        }
        let scene = Scene {
            images: self.images.clone(),
            frames: Vec::new(),
        };
        let mut pipelines = Vec::from_iter((0..PIPELINES_PER_PASS).map(|_| self.pipeline(&scene, &pass)));
        if has_inputs && (!is_multisampled || self.abilities.features.contains(&Feature::SampleShading)) {
            pipelines[0].shading = Shading::Input;
        }
        PassShape {
            unused_slots: self.random.any(pass.slots.keys().map(|slot| 1 << slot)).unwrap_or(0),
            pass,
            layers,
            pipelines,
        }
    }

    fn pipeline(&self, scene: &Scene, pass: &Pass) -> Pipeline {
        let random = &self.random;
        let with = |feature, chance| self.abilities.features.contains(&feature) && random.percent(chance);
        let may_route = pass.view_mask == 0 && with(Feature::MultiViewport, 35);
        let routing = match () {
            () if may_route && with(Feature::GeometryShader, 35) => Routing::GeometryShader,
            () if may_route && with(Feature::RoutingInVertexShader, 100) => Routing::VertexShader,
            () => Routing::None,
        };
        let may_record = pass.view_mask == 0 && routing != Routing::GeometryShader;
        let shading = match () {
            () if with(Feature::FragmentStores, if pass.slots.is_empty() { 80 } else { 20 }) => Shading::Store,
            () if with(Feature::SampleShading, 12) => Shading::PerSample,
            () if with(Feature::GeometryShader, 8) => Shading::Numbered,
            () if random.percent(5) => Shading::Absent,
            () => random.pick(&[Shading::Plain, Shading::Plain, Shading::Discard, Shading::Mask]),
        };
        let has_shader = shading != Shading::Absent;
        let blends = |(_, it): &(usize, &Attachment)| self.abilities.formats[&scene.format_of(it)].blends;
        let colors = || pass.attachments().filter(|(slot, _)| *slot != DEPTH_SLOT);
        Pipeline {
            routing,
            has_distances: with(Feature::Distances, 20),
            vertex_write: match () {
                () if may_record && with(Feature::TransformFeedback, 10) => VertexWrite::Feedback,
                () if with(Feature::VertexStores, 10) => VertexWrite::Store,
                () => VertexWrite::None,
            },
            tests: random.sometimes(if has_shader { 45 } else { 0 }, || {
                random.pick(&[Tests::Early, Tests::OnShaderDepth])
            }),
            shading,
            clamps_depth: with(Feature::DepthClamp, 20),
            has_alpha_to_coverage: has_shader && random.percent(12),
            depth_bounds: with(Feature::DepthBounds, 15).then(|| [random.below(32) as u8, 32 + random.below(33) as u8]),
            stencil: random.sometimes(55, || Some([self.stencil_face(), self.stencil_face()])),
            depth_test: random.sometimes(75, || Some(self.compare())),
            keeps_depth: random.percent(20),
            logic_op: with(Feature::LogicOp, 12).then(|| random.pick(LogicOp::ALL)),
            blends: Iterator::collect(
                colors()
                    .filter(|it| blends(it) && random.percent(45))
                    .map(|(slot, _)| (slot, self.blend())),
            ),
            kept_channels: Iterator::collect(
                colors()
                    .filter(|_| random.percent(20))
                    .map(|(slot, _)| (slot, 1 + random.below(15) as u8)),
            ),
        }
    }

    /// Seldom one that stops nearly all.
    fn compare(&self) -> Compare {
        let usual = [
            Compare::Less,
            Compare::LessOrEqual,
            Compare::GreaterOrEqual,
            Compare::NotEqual,
            Compare::Always,
        ];
        self.random
            .pick(if self.random.percent(35) { Compare::ALL } else { &usual })
    }

    fn stencil_face(&self) -> StencilFace {
        let random = &self.random;
        StencilFace {
            compare: if random.percent(35) {
                Compare::Always
            } else {
                self.compare()
            },
            on_fail: random.pick(StencilOp::ALL),
            on_depth_fail: random.pick(StencilOp::ALL),
            on_pass: random.pick(StencilOp::ALL),
            ignored_bits: random.sometimes(25, || random.bytes()[0]),
            kept_bits: random.sometimes(25, || random.bytes()[0]),
        }
    }

    fn blend(&self) -> Blend {
        let random = &self.random;
        let equation = || match random.below(4) {
            0 => (Factor::SourceAlpha, BlendOp::Add, Factor::OneMinusSourceAlpha),
            _ => (
                random.pick(Factor::ALL),
                random.sometimes(50, || random.pick(BlendOp::ALL)),
                random.pick(Factor::ALL),
            ),
        };
        Blend {
            color: equation(),
            alpha: equation(),
        }
    }
}
