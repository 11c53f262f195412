//! Vulkan's fragment tests and blending on the CPU, for a draw with too many fragments at a pixel to test one by one.

use vkreel_pixels::{linear_to_srgb, srgb_to_linear};
use vkreel_schema::{Numeric, format_info};
use vulkanalia::vk::{self, BlendFactor as Factor, CompareOp, StencilOp};

use super::fragments::{Fragment, Shaded};
use super::kinds::FailureReason;
use super::site::{Site, Stored};
use crate::model::{Blend, BlendEquation, FixedState, StencilFace, Subpass};

pub(super) struct OutputMerger<'a> {
    fixed: &'a FixedState,
    blend: Option<&'a Blend>,
    /// That of the view, and that in which values are given.
    color_formats: [vk::Format; 2],
    depth_format: vk::Format,
}

fn compares<T: PartialOrd>(operation: CompareOp, new: T, old: T) -> bool {
    match operation {
        CompareOp::NEVER => false,
        CompareOp::LESS => new < old,
        CompareOp::EQUAL => new == old,
        CompareOp::LESS_OR_EQUAL => new <= old,
        CompareOp::GREATER => new > old,
        CompareOp::NOT_EQUAL => new != old,
        CompareOp::GREATER_OR_EQUAL => new >= old,
        _ => true,
    }
}

fn numeric(format: vk::Format) -> Option<Numeric> {
    Some(format_info(format)?.components.first()?.numeric)
}

impl<'a> OutputMerger<'a> {
    pub fn new(fixed: &'a FixedState, subpass: &Subpass, site: &Site) -> Self {
        let color = subpass.colors.iter().find(|color| Some(color.slot) == site.color_slot);
        Self {
            fixed,
            blend: color.and_then(|color| fixed.color_blend.blends.get(color.slot as usize)),
            color_formats: [color.map(|it| *it.format), site.slices[0].map(|it| it.format)]
                .map(Option::unwrap_or_default),
            depth_format: subpass.depth.as_ref().map(|depth| *depth.format).unwrap_or_default(),
        }
    }

    /// Gives the fragment its outcome, and returns what it leaves.
    pub fn estimate(&self, fragment: &mut Fragment, stored: Stored) -> Stored {
        let unshaded = Shaded {
            depth: fragment.depth,
            ..Shaded::default()
        };
        let shaded = fragment.shaded.unwrap_or(unshaded);
        let faces = &self.fixed.stencil;
        let face = if fragment.is_front() { &faces.front } else { &faces.back };
        (fragment.failure, fragment.is_computed) = (self.test(&shaded, face, &stored), true);
        let next = self.apply(&shaded, face, fragment.failure, stored);
        Stored {
            color: if fragment.rejection_by_shader.is_some() {
                stored.color
            } else {
                next.color
            },
            ..next
        }
    }

    /// The depth as the attachment would hold it.
    fn rounded(&self, depth: f64) -> f64 {
        match format_info(self.depth_format)
            .and_then(|info| info.component('D'))
            .filter(|it| it.numeric == Numeric::Unorm)
        {
            Some(component) => {
                let steps = f64::from((1u32 << component.bits) - 1);
                (depth.clamp(0.0, 1.0) * steps).round() / steps
            }
            None => depth,
        }
    }

    /// The first test that the fragment fails. One whose attachment is missing passes.
    fn test(&self, fragment: &Shaded, face: &StencilFace, stored: &Stored) -> Option<FailureReason> {
        let depth = &self.fixed.depth;
        let stencil = &self.fixed.stencil;
        let is_out_of_bounds =
            |old: f64| depth.bounds_enable && !(depth.bounds[0].0..=depth.bounds[1].0).contains(&old);
        let mask = face.compare_mask & 0xff;
        let fails_stencil =
            |old: u32| stencil.stencil_enable && !compares(*face.function, face.reference & mask, old & mask);
        let fails_depth = |old| {
            depth.depth_enable && !compares(*depth.depth_function, self.rounded(fragment.depth), self.rounded(old))
        };
        if stored.depth.is_some_and(is_out_of_bounds) {
            Some(FailureReason::DepthBoundsFailed)
        } else if stored.stencil.is_some_and(fails_stencil) {
            Some(FailureReason::StencilTestFailed)
        } else {
            stored
                .depth
                .is_some_and(fails_depth)
                .then_some(FailureReason::DepthTestFailed)
        }
    }

    /// What a fragment with this outcome leaves.
    fn apply(
        &self,
        fragment: &Shaded,
        face: &StencilFace,
        failure: Option<FailureReason>,
        mut stored: Stored,
    ) -> Stored {
        let depth = &self.fixed.depth;
        let stencil = &self.fixed.stencil;
        let operation = match failure {
            None => *face.pass_op,
            Some(FailureReason::StencilTestFailed) => *face.fail_op,
            Some(FailureReason::DepthTestFailed) => *face.depth_fail_op,
            Some(_) => return stored,
        };
        if let Some(old) = stored.stencil.as_mut().filter(|_| stencil.stencil_enable) {
            let new = match operation {
                StencilOp::ZERO => 0,
                StencilOp::REPLACE => face.reference,
                StencilOp::INCREMENT_AND_CLAMP => (*old + 1).min(0xff),
                StencilOp::DECREMENT_AND_CLAMP => old.saturating_sub(1),
                StencilOp::INVERT => !*old,
                StencilOp::INCREMENT_AND_WRAP => *old + 1,
                StencilOp::DECREMENT_AND_WRAP => old.wrapping_sub(1),
                _ => *old,
            };
            *old = (new & face.write_mask | *old & !face.write_mask) & 0xff;
        }
        if failure.is_none() {
            if depth.depth_enable && depth.depth_write_mask {
                stored.depth = stored.depth.and(Some(self.rounded(fragment.depth)));
            }
            if let Some(blend) = self.blend.filter(|blend| blend.writes()) {
                stored.color = stored.color.and_then(|old| self.blended(blend, fragment, old));
            }
        }
        stored
    }

    /// `None` under a logical or an advanced operation.
    fn blended(&self, blend: &Blend, fragment: &Shaded, old: [f64; 4]) -> Option<[f64; 4]> {
        let [view_is_srgb, image_is_srgb] = self.color_formats.map(|format| numeric(format) == Some(Numeric::Srgb));
        let recode = |color: [f64; 4], to_view: bool| {
            let curve = if to_view == view_is_srgb {
                srgb_to_linear
            } else {
                linear_to_srgb
            };
            std::array::from_fn(|at| {
                if at < 3 && view_is_srgb != image_is_srgb {
                    curve(color[at])
                } else {
                    color[at]
                }
            })
        };
        let clamp = |value: f64| match numeric(self.color_formats[0]) {
            Some(Numeric::Unorm | Numeric::Srgb) => value.clamp(0.0, 1.0),
            Some(Numeric::Snorm) => value.clamp(-1.0, 1.0),
            _ => value,
        };
        let source = fragment.colors[0]
            .filter(|_| !self.fixed.color_blend.logic_op_enable)?
            .map(clamp);
        let (second, destination): (_, [f64; 4]) =
            (fragment.colors[1].unwrap_or_default().map(clamp), recode(old, true));
        let constant = self.fixed.color_blend.blend_factor.map(|factor| clamp(factor.0));
        let factor = |factor: Factor, at: usize| match factor {
            Factor::ZERO => 0.0,
            Factor::SRC_COLOR => source[at],
            Factor::ONE_MINUS_SRC_COLOR => 1.0 - source[at],
            Factor::DST_COLOR => destination[at],
            Factor::ONE_MINUS_DST_COLOR => 1.0 - destination[at],
            Factor::SRC_ALPHA => source[3],
            Factor::ONE_MINUS_SRC_ALPHA => 1.0 - source[3],
            Factor::DST_ALPHA => destination[3],
            Factor::ONE_MINUS_DST_ALPHA => 1.0 - destination[3],
            Factor::CONSTANT_COLOR => constant[at],
            Factor::ONE_MINUS_CONSTANT_COLOR => 1.0 - constant[at],
            Factor::CONSTANT_ALPHA => constant[3],
            Factor::ONE_MINUS_CONSTANT_ALPHA => 1.0 - constant[3],
            Factor::SRC_ALPHA_SATURATE if at < 3 => source[3].min(1.0 - destination[3]),
            Factor::SRC1_COLOR => second[at],
            Factor::ONE_MINUS_SRC1_COLOR => 1.0 - second[at],
            Factor::SRC1_ALPHA => second[3],
            Factor::ONE_MINUS_SRC1_ALPHA => 1.0 - second[3],
            _ => 1.0,
        };
        let mix = |equation: &BlendEquation, at: usize| {
            let new = source[at] * factor(*equation.source, at);
            let old = destination[at] * factor(*equation.destination, at);
            Some(match *equation.operation {
                _ if !blend.enabled => source[at],
                vk::BlendOp::ADD => new + old,
                vk::BlendOp::SUBTRACT => new - old,
                vk::BlendOp::REVERSE_SUBTRACT => old - new,
                vk::BlendOp::MIN => source[at].min(destination[at]),
                vk::BlendOp::MAX => source[at].max(destination[at]),
                _ => return None,
            })
        };
        let mut new = destination;
        let info = format_info(self.color_formats[0])?;
        for (at, name) in "RGBA".chars().enumerate() {
            if blend.write_mask.bits() >> at & 1 != 0 && info.component(name).is_some() {
                new[at] = clamp(mix(if at < 3 { &blend.color } else { &blend.alpha }, at)?);
            }
        }
        Some(recode(new, false))
    }
}
