//! Random commands outside a pass.

use super::values;
use crate::program::Abilities;
use crate::random::Random;
use crate::scene::*;

/// How many kinds there are, those that reach images counted twice.
pub const KINDS: u32 = 17;

/// One of that kind, which the model refuses unless its images happen to fit.
pub fn command(random: &Random, abilities: &Abilities, scene: &Scene, kind: u32) -> Option<Command> {
    let [first, second] = [random.any(&scene.images)?, random.any(&scene.images)?];
    let more_layers = random.below(first.1.layers().min(second.1.layers()));
    let area = values::area_in(random, Area::default());
    let part = |(&key, image): (&ImageKey, &Image), Area(_, _, width, height)| ImagePart {
        image: key,
        first_layer: random.below(image.layers() - more_layers),
        area: Area(
            random.below(SIZE - width + 1) as i32,
            random.below(SIZE - height + 1) as i32,
            width,
            height,
        ),
    };
    let transfer = |source_area| ImageTransfer {
        from: part(first, source_area),
        to: part(second, area),
        more_layers,
        is_mirrored: false,
    };
    let buffer_copy = || BufferImageCopy {
        buffer: random.index(BUFFERS),
        first_word: random.index(32) * 4,
        row_padding: random.sometimes(40, || random.below(3)),
        part: part(first, area),
        more_layers,
    };
    let words = |buffer| {
        let words = 1 + random.index(REGION_WORDS);
        BufferWrite {
            buffer,
            first_word: random.index(BUFFER_WORDS - words),
            more_words: words - 1,
            first_source_word: random.index(BUFFER_WORDS - words),
            value: first_word(0, random.index(1 << 16)),
            is_through_alias: random.percent(30),
            is_indirect: random.percent(30),
        }
    };
    Some(match kind {
        0 | 1 => {
            let (ImagePart { image, first_layer, .. }, format) = (part(first, area), first.1.format);
            let kept = if format.aspects().len() == 2 {
                random.below(3)
            } else {
                0
            };
            Command::ClearImage(ClearImage {
                image,
                first_layer,
                more_layers,
                value: values::clear_value(random, format),
                keeps_depth: kept == 1,
                keeps_stencil: kept == 2,
            })
        }
        2 | 3 => Command::CopyImage(transfer(area)),
        4 | 5 => {
            let halved = |size: u32| {
                if size.is_multiple_of(2) && random.percent(50) {
                    size / 2
                } else {
                    size
                }
            };
            let blit = ImageTransfer {
                is_mirrored: random.percent(30),
                ..transfer(Area(0, 0, halved(area.2), halved(area.3)))
            };
            let blits = |(_, image): (_, &Image)| abilities.formats[&image.format].blits;
            (blits(first) && blits(second)).then_some(Command::Blit(blit))?
        }
        6 | 7 => Command::Resolve(transfer(area)),
        8 => Command::BufferToImage(buffer_copy()),
        9 => Command::ImageToBuffer(buffer_copy()),
        10 => Command::ImageKernel(ImageKernel {
            part: part(first, area),
            color: random.bytes(),
        }),
        11 => Command::CopyBuffer(words(random.index(BUFFERS))),
        12 => Command::FillBuffer(words(random.index(BUFFERS))),
        13 => Command::UpdateBuffer(words(random.index(BUFFERS))),
        14 => Command::BufferKernel(words(random.index(BUFFERS))),
        _ => Command::HostWrite(words(0)),
    })
}
