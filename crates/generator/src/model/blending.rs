//! Blending, logic operations and write masks, from the chapter "The Framebuffer".

use super::texels::{Range, Texel, as_sampled, decode, encode, rounded, texel_of};
use crate::scene::{Blend, BlendOp, Channel, Draw, Factor, Format, LogicOp, Number};

const ONE: Range = Range::exactly(1.0);

/// What an attachment of this format holds after a fragment's colour was written over `old`.
pub fn written_color(draw: &Draw, slot: usize, format: Format, source: Texel, old: Texel) -> Texel {
    let pipeline = &draw.pipeline;
    let constants = draw
        .settings
        .blend_constants
        .map(|it| Range::exactly(f64::from(it) / 255.0));
    texel_of(format, |at, channel| {
        match (pipeline.logic_op, pipeline.blends.get(&slot)) {
            _ if pipeline.written_channels(slot) >> at & 1 == 0 => old[at],
            (Some(operation), _) if !matches!(format.number(), Number::Float | Number::Srgb) => {
                combined(operation, channel, rounded(channel, source[at]), old[at])
            }
            (None, Some(blend)) => rounded(channel, blended(blend, format, at, [source, old, constants])),
            _ => rounded(channel, source[at]),
        }
    })
}

fn combined(operation: LogicOp, channel: Channel, source: Range, old: Range) -> Range {
    let (Some(source), Some(old)) = (source.exact(), old.exact()) else {
        return Range::UNKNOWN;
    };
    let (source, old) = (encode(channel, source), encode(channel, old));
    // The values of `VkLogicOp` are truth tables.
    let cases = [source & old, source & !old, !source & old, !source & !old];
    let bits = (0..4)
        .filter(|bit| operation as u32 >> bit & 1 == 1)
        .fold(0, |bits, bit| bits | cases[bit]);
    decode(channel, bits & (u32::MAX >> (32 - channel.bits)))
}

fn blended(blend: &Blend, format: Format, at: usize, [source, old, constants]: [Texel; 3]) -> Range {
    // The arithmetic may have no more precision than the format, so each operand and product may be rounded to it.
    let channels = format.channels();
    let coarse = |value: Range, at: usize| match channels[at].or(channels[0]) {
        Some(channel) if channel.number != Number::Srgb => rounded(channel, value),
        _ => value.map(|it| it.clamp(0.0, 1.0)).widened(0.5 / 255.0),
    };
    let [source, constants] =
        [source, constants].map(|texel| -> Texel { std::array::from_fn(|at| coarse(texel[at], at)) });
    let old = as_sampled(format, old);
    let factor = |factor| match factor {
        Factor::Zero => Range::exactly(0.0),
        Factor::One => ONE,
        Factor::SourceColor => source[at],
        Factor::OneMinusSourceColor => ONE - source[at],
        Factor::TargetColor => old[at],
        Factor::OneMinusTargetColor => ONE - old[at],
        Factor::SourceAlpha => source[3],
        Factor::OneMinusSourceAlpha => ONE - source[3],
        Factor::TargetAlpha => old[3],
        Factor::OneMinusTargetAlpha => ONE - old[3],
        Factor::ConstantColor => constants[at],
        Factor::OneMinusConstantColor => ONE - constants[at],
        Factor::ConstantAlpha => constants[3],
        Factor::OneMinusConstantAlpha => ONE - constants[3],
        Factor::SourceAlphaSaturate if at == 3 => ONE,
        Factor::SourceAlphaSaturate => source[3].zip(ONE - old[3], f64::min),
    };
    let (source_factor, operation, old_factor) = if at == 3 { blend.alpha } else { blend.color };
    let weighted = |value: Range, weight: Factor| {
        let product = value * factor(weight);
        product.widened(match channels[at] {
            Some(Channel {
                number: Number::Float,
                bits: 16,
                ..
            }) => 1e-3 * (product.magnitude() + value.magnitude()),
            Some(Channel {
                number: Number::Float, ..
            }) => 3e-7 * (product.magnitude() + value.magnitude()),
            Some(Channel { bits, .. }) if !matches!(weight, Factor::Zero | Factor::One) => {
                0.5 / f64::from((1 << bits) - 1)
            }
            _ => 0.0,
        })
    };
    let (new, kept) = (weighted(source[at], source_factor), weighted(old[at], old_factor));
    match operation {
        BlendOp::Add => new + kept,
        BlendOp::Subtract => new - kept,
        BlendOp::ReverseSubtract => kept - new,
        BlendOp::Min => source[at].zip(old[at], f64::min),
        BlendOp::Max => source[at].zip(old[at], f64::max),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::texels::cleared;

    fn written(change: impl FnOnce(&mut Draw)) -> Texel {
        let mut draw = Draw::default();
        change(&mut draw);
        let [source, old] = [[0b1100, 200, 0, 51], [0b1010, 100, 255, 255]].map(|it| cleared(Format::Rgba8Unorm, it));
        written_color(&draw, 0, Format::Rgba8Unorm, source, old).map(|it| it.map(|it| (it * 255.0).round()))
    }

    #[test]
    fn a_logic_operation_follows_the_table() {
        for (operation, red) in [
            (LogicOp::AndReverse, 0b0100),
            (LogicOp::Xor, 0b0110),
            (LogicOp::OrInverted, 0xfb),
        ] {
            let texel = written(|draw| draw.pipeline.logic_op = Some(operation));
            assert_eq!(texel[0].exact(), Some(f64::from(red)), "{operation:?}");
        }
    }

    #[test]
    fn blending_is_known_to_one_unit_and_keeps_masked_channels() {
        let over = (Factor::SourceAlpha, BlendOp::Add, Factor::OneMinusSourceAlpha);
        let texel = written(|draw| {
            draw.pipeline.blends.insert(
                0,
                Blend {
                    color: over,
                    alpha: over,
                },
            );
            draw.pipeline.kept_channels.insert(0, 0b0100);
        });
        assert_eq!((texel[1].low, texel[1].high), (119.0, 121.0));
        assert_eq!(texel[2].exact(), Some(255.0));
    }
}
