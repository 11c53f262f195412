//! The fragment shader, and the tests on either side of it, in the order of the chapter "Fragment Operations".

use super::blending::written_color;
use super::events::{Failure, Fragment, Slots};
use super::rules::{Result, known, require};
use super::state::{Place, State};
use super::texels::{Range, Texel, as_sampled, reinterpreted, rounded};
use crate::scene::*;

/// A sample that a rectangle covers.
pub struct Covered<'a> {
    pub rectangle: &'a Rectangle,
    pub is_front: bool,
    pub view: u32,
    pub depth: Range,
    /// If depth is clamped.
    pub depth_limits: Option<[f64; 2]>,
    /// With the failure, if it has one, that stopped it before the shader and the tests.
    pub fragment: Fragment,
}

/// The end of one draw's pipeline.
pub struct Stage<'a> {
    scene: &'a Scene,
    pass: &'a Pass,
    subpass: usize,
    draw: &'a Draw,
    /// For each pixel, how many fragments counted there, and whether one showed the count.
    counts: [(u32, bool); REGION_WORDS],
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, pass: &'a Pass, subpass: usize, draw: &'a Draw) -> Self {
        Self {
            scene,
            pass,
            subpass,
            draw,
            counts: [(0, false); REGION_WORDS],
        }
    }

    pub fn are_shown_counts_certain(&self) -> bool {
        self.counts.iter().all(|&(count, is_shown)| count == 1 || !is_shown)
    }

    pub fn run(&mut self, state: &mut State, mut covered: Covered<'_>) -> Result<Fragment> {
        covered.fragment.before = self.slots(state, &covered.fragment);
        match covered.fragment.failure {
            None => covered.fragment.failure = self.shade_and_test(state, &mut covered)?,
            // The shader need not run for a fragment with no sample left, but it may.
            Some(Failure::SampleMasked) => require(self.draw.pipeline.shading != Shading::Store, "a store may happen")?,
            Some(_) => {}
        }
        covered.fragment.after = self.slots(state, &covered.fragment);
        Ok(covered.fragment)
    }

    fn place(&self, slot: usize, fragment: &Fragment) -> Option<Place> {
        Some(Self::place_in(self.pass.written(self.subpass, slot)?, fragment))
    }

    fn place_in(attachment: &Attachment, fragment: &Fragment) -> Place {
        Place {
            image: attachment.image,
            layer: fragment.layer,
            sample: fragment.sample,
            pixel: fragment.pixel,
        }
    }

    fn slots(&self, state: &State, fragment: &Fragment) -> Slots {
        std::array::from_fn(|slot| Some(state.texel(&self.place(slot, fragment)?)))
    }

    /// The format of the image in a slot, and of its view.
    fn formats(&self, slot: usize) -> (Format, Format) {
        let attachment = &self.pass.slots[&slot];
        let format = self.scene.images[&attachment.image].format;
        (format, attachment.view_format.unwrap_or(format))
    }

    fn shade_and_test(&mut self, state: &mut State, covered: &mut Covered<'_>) -> Result<Option<Failure>> {
        let pipeline = &self.draw.pipeline;
        if pipeline.tests == Tests::Early
            && let Some(failure) = self.test(state, covered)?
        {
            return Ok(Some(failure));
        }
        if let Some(failure) = self.shade(state, covered)? {
            return Ok(Some(failure));
        }
        if pipeline.tests != Tests::Early
            && let Some(failure) = self.test(state, covered)?
        {
            return Ok(Some(failure));
        }
        for (slot, source) in covered.fragment.colors.into_iter().flatten().enumerate() {
            let Some(place) = self.place(slot, &covered.fragment) else {
                continue;
            };
            if pipeline.written_channels(slot) != 0 {
                let (format, view_format) = self.formats(slot);
                let old = reinterpreted(state.texel(&place), format, view_format);
                let new = written_color(self.draw, slot, view_format, source, old);
                state.write(
                    &place,
                    Aspect::Color.channels(),
                    reinterpreted(new, view_format, format),
                );
            }
        }
        Ok(None)
    }

    fn shade(&mut self, state: &mut State, covered: &mut Covered<'_>) -> Result<Option<Failure>> {
        let (pipeline, rectangle, fragment) = (&self.draw.pipeline, covered.rectangle, &mut covered.fragment);
        let shading = pipeline.shading;
        if shading == Shading::Absent {
            return Ok(None);
        }
        let [x, y] = fragment.pixel;
        let mut bytes = rectangle.color;
        bytes[1] = bytes[1].wrapping_add((37 * fragment.instance.number + 16 * covered.view) as u8);
        if shading == Shading::Store {
            let (region, index) = (self.draw.fragment_region, (y * SIZE + x) as usize);
            if self.scene.samples_of(self.pass) > 1 {
                state.change_word(region, index, |old| Some(old? | 1 << (bytes[1] & 31)));
            } else {
                let count = state.change_word(region, index, |old| Some(old?.wrapping_add(1)));
                self.counts[index].0 += 1;
                if rectangle.shows_count {
                    self.counts[index].1 = true;
                    bytes[0] = known(count, "a count is not known")? as u8;
                }
            }
        }
        if shading != Shading::Plain && rectangle.discarded_pixels >> (y % 2 * 2 + x % 2) & 1 == 1 {
            return Ok(Some(Failure::ShaderDiscarded));
        }
        if shading == Shading::PerSample {
            bytes[2] = bytes[2].wrapping_add(40 * fragment.sample as u8);
        }
        if shading == Shading::Numbered {
            bytes[2] = bytes[2].wrapping_add((fragment.primitives[0] / 2 * 40) as u8);
        }
        if pipeline.tests == Tests::OnShaderDepth {
            covered.depth = Range::exactly(0.25 + f64::from(rectangle.shader_depth) / 64.0);
            fragment.shader_depth = Some(covered.depth);
        }
        // A division is good to 2.5 units in the last place.
        let mut color: Texel = bytes.map(|it| Range::exactly(f64::from(it) / 255.0).widened(f64::from(it) * 2e-9));
        if shading == Shading::Input {
            let (format, view_format) = self.formats(0);
            let earlier = state.texel(&Self::place_in(&self.pass.slots[&0], fragment));
            let earlier = as_sampled(view_format, reinterpreted(earlier, format, view_format));
            for at in 0..3 {
                color[at] =
                    ((color[at] + earlier[at]) * Range::exactly(0.5)).widened(1e-6 * (1.0 + earlier[at].magnitude()));
            }
        }
        fragment.colors = Some([
            color,
            [color[1], color[2], color[0], color[3]],
            bytes.map(|it| Range::exactly(f64::from(it))),
            bytes.map(|it| Range::exactly(f64::from(it) - 128.0)),
        ]);
        let writes_mask = matches!(shading, Shading::Mask | Shading::PerSample);
        let is_masked = writes_mask && rectangle.masked_samples >> fragment.sample & 1 == 1;
        require(
            !pipeline.has_alpha_to_coverage || matches!(bytes[3], 0 | 255),
            "alpha gives no fixed coverage",
        )?;
        Ok((is_masked || (pipeline.has_alpha_to_coverage && bytes[3] == 0)).then_some(Failure::SampleMasked))
    }

    /// The depth bounds, stencil and depth tests, with their writes.
    fn test(&self, state: &mut State, covered: &Covered<'_>) -> Result<Option<Failure>> {
        let pipeline = &self.draw.pipeline;
        let Some(place) = self.place(DEPTH_SLOT, &covered.fragment) else {
            return Ok(None);
        };
        let [depth_channel, stencil_channel, ..] = self.formats(DEPTH_SLOT).0.channels();
        let mut texel = state.texel(&place);
        if let Some([low, high]) = pipeline.depth_bounds().filter(|_| depth_channel.is_some()) {
            let [low, high] = [low, high].map(|it| Range::exactly(it.into()));
            if !compare(Compare::GreaterOrEqual, texel[0], low)? || !compare(Compare::LessOrEqual, texel[0], high)? {
                return Ok(Some(Failure::DepthBoundsFailed));
            }
        }
        let side = usize::from(!covered.is_front);
        let face = pipeline
            .stencil
            .as_ref()
            .filter(|_| stencil_channel.is_some())
            .map(|it| &it[side]);
        let reference = self.draw.settings.stencil_references[side];
        let mut failure = None;
        if let Some(face) = face {
            let old = known(texel[1].exact(), "a stencil value is not known")? as u8;
            let [reference, old] = [reference, old].map(|it| Range::exactly((it & !face.ignored_bits).into()));
            failure = (!compare(face.compare, reference, old)?).then_some(Failure::StencilTestFailed);
        }
        if let (None, Some(operation), Some(channel)) = (failure, pipeline.depth_test, depth_channel) {
            let [low, high] = covered.depth_limits.unwrap_or([0.0, 1.0]);
            let depth = rounded(channel, covered.depth.map(|it| it.clamp(low, high)));
            if !compare(operation, depth, texel[0])? {
                failure = Some(Failure::DepthTestFailed);
            } else if !pipeline.keeps_depth {
                texel[0] = depth;
            }
        }
        if let Some(face) = face {
            let operation = match failure {
                None => face.on_pass,
                Some(Failure::DepthTestFailed) => face.on_depth_fail,
                Some(_) => face.on_fail,
            };
            let old = texel[1].low as u8;
            let new = stencil_result(operation, old, reference);
            texel[1] = Range::exactly((old & face.kept_bits | new & !face.kept_bits).into());
        }
        state.write(&place, 0..2, texel);
        Ok(failure)
    }
}

fn compare(operation: Compare, new: Range, old: Range) -> Result<bool> {
    // The values of `VkCompareOp` have a bit each for less, equal and greater.
    let may_be = [
        new.low < old.high,
        new.low <= old.high && old.low <= new.high,
        new.high > old.low,
    ];
    let may_give = |result: bool| (0..3).any(|bit| may_be[bit] && (operation as u32 >> bit & 1 == 1) == result);
    require(may_give(true) != may_give(false), "a test could go either way")?;
    Ok(may_give(true))
}

fn stencil_result(operation: StencilOp, old: u8, reference: u8) -> u8 {
    match operation {
        StencilOp::Keep => old,
        StencilOp::Zero => 0,
        StencilOp::Replace => reference,
        StencilOp::IncrementClamp => old.saturating_add(1),
        StencilOp::DecrementClamp => old.saturating_sub(1),
        StencilOp::Invert => !old,
        StencilOp::IncrementWrap => old.wrapping_add(1),
        StencilOp::DecrementWrap => old.wrapping_sub(1),
    }
}
