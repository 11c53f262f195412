//! The commands outside a pass.

use super::events::{Drawn, Event, Kind, Write};
use super::rules::{Result, cleared_aspects, image_with, require};
use super::state::{Place, State};
use super::texels::*;
use crate::scene::*;

/// Changes the contents, and notes the events that did so.
pub struct Recorder<'a> {
    pub scene: &'a Scene,
    pub state: State,
    pub events: Vec<Event>,
    before: State,
    writes: Vec<Write>,
}

impl<'a> Recorder<'a> {
    pub fn new(scene: &'a Scene, state: State) -> Self {
        Self {
            scene,
            before: state.clone(),
            state,
            events: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// Gives each sample that the write reaches its new value, in the image's format.
    pub fn write(&mut self, write: Write, value: impl Fn(&State, Place) -> Texel) {
        let samples = self.scene.images[&write.image].samples();
        for (&layer, pixel) in write
            .layers
            .iter()
            .flat_map(|it| write.area.pixels().map(move |at| (it, at)))
        {
            for sample in 0..samples {
                let place = Place {
                    image: write.image,
                    layer,
                    sample,
                    pixel,
                };
                let texel = value(&self.state, place);
                for aspect in &write.aspects {
                    self.state.write(&place, aspect.channels(), texel);
                }
            }
        }
        self.writes.push(write);
    }

    /// All since the last event was this one's doing.
    pub fn end_event(&mut self, name: &'static str, drawn: Option<Drawn>) {
        self.events.push(Event {
            name,
            before: std::mem::replace(&mut self.before, self.state.clone()),
            after: self.state.clone(),
            writes: std::mem::take(&mut self.writes),
            drawn,
        });
    }

    fn image_of(&self, part: &ImagePart, more_layers: u32) -> Result<&'a Image> {
        require(part.area.lies_in(Area::default()), "an area is not in the image")?;
        image_with(self.scene, part.image, part.first_layer, more_layers)
    }

    fn write_part(&mut self, kind: Kind, part: &ImagePart, more_layers: u32, value: impl Fn(&State, Place) -> Texel) {
        let write = Write {
            kind,
            image: part.image,
            aspects: self.scene.images[&part.image].format.aspects().to_vec(),
            layers: (part.first_layer..=part.first_layer + more_layers).collect(),
            area: part.area,
        };
        self.write(write, value);
    }
}

pub fn run(recorder: &mut Recorder<'_>, command: &Command) -> Result {
    let name = match command {
        Command::Pass(_) => return Ok(()),
        Command::ClearImage(clear) => {
            let format = image_with(recorder.scene, clear.image, clear.first_layer, clear.more_layers)?.format;
            let write = Write {
                kind: Kind::Clear,
                image: clear.image,
                aspects: cleared_aspects(format, clear.keeps_depth, clear.keeps_stencil)?,
                layers: (clear.first_layer..=clear.first_layer + clear.more_layers).collect(),
                area: Area::default(),
            };
            let texel = cleared(format, clear.value);
            recorder.write(write, |_, _| texel);
            "vkCmdClear"
        }
        Command::CopyImage(copy) => {
            let (from, to) = images_of(recorder, copy, false)?;
            let fits = from.format.is_compatible_with(to.format) && from.samples() == to.samples();
            require(fits, "a copy does not fit")?;
            recorder.write_part(Kind::Copy, &copy.to, copy.more_layers, |state, place| {
                reinterpreted(state.texel(&source_of(copy, place)), from.format, to.format)
            });
            "vkCmdCopyImage"
        }
        Command::Blit(blit) => {
            let (from, to) = images_of(recorder, blit, true)?;
            let class = |format: Format| format.is_integer().then_some(format.number());
            let is_plain = |image: &Image| image.format.has(Aspect::Color) && !image.is_multisampled;
            let fits = is_plain(from) && is_plain(to) && class(from.format) == class(to.format);
            require(
                fits && (from.format == to.format || !to.format.is_integer()),
                "a blit does not fit",
            )?;
            recorder.write_part(Kind::Copy, &blit.to, blit.more_layers, |state, place| {
                stored(to.format, as_sampled(from.format, state.texel(&source_of(blit, place))))
            });
            "vkCmdBlitImage"
        }
        Command::Resolve(resolve) => {
            let (from, to) = images_of(recorder, resolve, false)?;
            let fits = from.format == to.format && to.format.has(Aspect::Color);
            require(
                fits && from.is_multisampled && !to.is_multisampled,
                "a resolve does not fit",
            )?;
            recorder.write_part(Kind::Resolve, &resolve.to, resolve.more_layers, |state, place| {
                resolved(state, source_of(resolve, place), from.format, from.format)
            });
            "vkCmdResolveImage"
        }
        Command::BufferToImage(copy) => {
            let format = format_of(recorder, copy)?;
            recorder.write_part(Kind::Copy, &copy.part, copy.more_layers, |state, place| {
                from_bytes(format, &state.buffers[copy.buffer][offset_of(copy, format, place)..])
            });
            "vkCmdCopyBufferToImage"
        }
        Command::ImageToBuffer(copy) => {
            let format = format_of(recorder, copy)?;
            for layer in copy.part.first_layer..=copy.part.first_layer + copy.more_layers {
                for pixel in copy.part.area.pixels() {
                    let place = Place {
                        image: copy.part.image,
                        layer,
                        sample: 0,
                        pixel,
                    };
                    let bytes = to_bytes(format, recorder.state.texel(&place));
                    let target = &mut recorder.state.buffers[copy.buffer][offset_of(copy, format, place)..];
                    target[..bytes.len()].copy_from_slice(&bytes);
                }
            }
            "vkCmdCopyImageToBuffer"
        }
        Command::CopyBuffer(write) => {
            check_words(write)?;
            let source = recorder.state.buffers[1 - write.buffer][write.first_source_word * 4..].to_vec();
            let target = &mut recorder.state.buffers[write.buffer][write.first_word * 4..];
            target[..write.words() * 4].copy_from_slice(&source[..write.words() * 4]);
            "vkCmdCopyBuffer"
        }
        Command::FillBuffer(write) => {
            write_words(recorder, write, |_, _| Some(write.value))?;
            "vkCmdFillBuffer"
        }
        Command::UpdateBuffer(write) => {
            write_words(recorder, write, |_, at| Some(write.value.wrapping_add(at as u32)))?;
            "vkCmdUpdateBuffer"
        }
        Command::HostWrite(write) => {
            require(write.buffer == 0, "that buffer is not mapped")?;
            return write_words(recorder, write, |_, at| Some(write.value.wrapping_add(at as u32)));
        }
        Command::BufferKernel(write) => {
            write_words(recorder, write, |state, at| {
                let source = state.word(1 - write.buffer, write.first_source_word + at)?;
                let old = state.word(write.buffer, write.first_word + at)?;
                Some(old.wrapping_add(source.wrapping_mul(3)).wrapping_add(write.value))
            })?;
            "vkCmdDispatch"
        }
        Command::ImageKernel(kernel) => {
            let image = recorder.image_of(&kernel.part, 0)?;
            require(
                image.format == Format::Rgba8Unorm && !image.is_multisampled,
                "not for storage",
            )?;
            recorder.write_part(Kind::StorageWrite, &kernel.part, 0, |_, _| {
                cleared(image.format, kernel.color)
            });
            "vkCmdDispatch"
        }
    };
    recorder.end_event(name, None);
    Ok(())
}

/// One value for the samples of a pixel, which are read through a view's format and are left in it.
pub fn resolved(state: &State, place: Place, format: Format, view_format: Format) -> Texel {
    let samples =
        [0, 1, 2, 3].map(|sample| reinterpreted(state.texel(&Place { sample, ..place }), format, view_format));
    if !format.has(Aspect::Color) {
        return samples[0];
    }
    texel_of(view_format, |at, channel| {
        let [first, second, third, fourth] = samples.map(|sample| sample[at]);
        let mean = |function: fn(f64) -> f64| {
            let [first, second, third, fourth] = [first, second, third, fourth].map(|it| it.map(function));
            (first + second + third + fourth) * Range::exactly(0.25)
        };
        let any = first.union(second).union(third).union(fourth);
        let value = match channel.number {
            Number::Uint | Number::Sint => any,
            Number::Srgb => mean(|it| it).union(mean(linear_to_srgb).map(srgb_to_linear)),
            // Averaging in pairs rounds twice.
            Number::Unorm if any.exact().is_none() => mean(|it| it).widened(0.5 / f64::from((1 << channel.bits) - 1)),
            Number::Unorm => any,
            Number::Float => mean(|it| it).widened(any.magnitude() * if channel.bits == 16 { 1e-3 } else { 1e-6 }),
        };
        rounded(channel, value)
    })
}

fn images_of<'a>(recorder: &Recorder<'a>, transfer: &ImageTransfer, may_scale: bool) -> Result<(&'a Image, &'a Image)> {
    let (from, to) = (transfer.from.area, transfer.to.area);
    let fits = |from: u32, to: u32| from == to || (may_scale && from * 2 == to);
    require(fits(from.2, to.2) && fits(from.3, to.3), "the sizes differ")?;
    require(may_scale || !transfer.is_mirrored, "only a blit mirrors")?;
    require(transfer.from.image != transfer.to.image, "a transfer within an image")?;
    Ok((
        recorder.image_of(&transfer.from, transfer.more_layers)?,
        recorder.image_of(&transfer.to, transfer.more_layers)?,
    ))
}

fn source_of(transfer: &ImageTransfer, place: Place) -> Place {
    let (from, to) = (transfer.from.area, transfer.to.area);
    let (x, y) = (place.pixel[0] - to.0 as u32, place.pixel[1] - to.1 as u32);
    let x = if transfer.is_mirrored { to.2 - 1 - x } else { x };
    Place {
        image: transfer.from.image,
        layer: place.layer - transfer.to.first_layer + transfer.from.first_layer,
        sample: place.sample,
        pixel: [from.0 as u32 + x * from.2 / to.2, from.1 as u32 + y * from.3 / to.3],
    }
}

fn format_of(recorder: &Recorder<'_>, copy: &BufferImageCopy) -> Result<Format> {
    let image = recorder.image_of(&copy.part, copy.more_layers)?;
    require(
        image.format.has(Aspect::Color) && !image.is_multisampled,
        "not for a buffer",
    )?;
    let (area, bytes) = (copy.part.area, image.format.bytes());
    let texels = ((area.2 + copy.row_padding) * area.3 * (copy.more_layers + 1)) as usize;
    let fits = copy.buffer < BUFFERS && copy.first_word * 4 + texels * bytes <= BUFFER_WORDS * 4;
    require(
        fits && (copy.first_word * 4).is_multiple_of(bytes),
        "the texels do not fit the buffer",
    )?;
    Ok(image.format)
}

fn offset_of(copy: &BufferImageCopy, format: Format, place: Place) -> usize {
    let area = copy.part.area;
    let row = (place.layer - copy.part.first_layer) * area.3 + place.pixel[1] - area.1 as u32;
    let texel = row * (area.2 + copy.row_padding) + place.pixel[0] - area.0 as u32;
    copy.first_word * 4 + texel as usize * format.bytes()
}

fn check_words(write: &BufferWrite) -> Result {
    let end = write.first_word.max(write.first_source_word) + write.words();
    require(write.buffer < BUFFERS && end <= BUFFER_WORDS, "no such words")
}

fn write_words(
    recorder: &mut Recorder<'_>,
    write: &BufferWrite,
    word: impl Fn(&State, usize) -> Option<u32>,
) -> Result {
    check_words(write)?;
    for at in 0..write.words() {
        let word = word(&recorder.state, at);
        recorder.state.set_word(write.buffer, write.first_word + at, word);
    }
    Ok(())
}
