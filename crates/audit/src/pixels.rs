//! Chooses a pixel that an event may reach, and reads it.

use std::fmt;

use vkreel_api::contents::{Aspect, Slice, TexturePart};
use vkreel_api::ids::{EventId, ObjectId};
use vkreel_api::model::{Action, Event, Rectangle, Subpass};
use vkreel_api::queries::{GetEventUsage, PickPixel, PixelHistory, PixelModifications, PixelValue};
use vkreel_api::{Inspector, Query};
use vkreel_pixels::Texels;

use crate::auditor::{Auditor, Result, Subject};
use crate::report::Check;

/// One sample of one pixel, and the event that it was chosen for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub event: Event,
    /// An attachment's view, or an image.
    pub resource: ObjectId,
    pub image: ObjectId,
    /// With every member set.
    pub part: TexturePart,
    pub pixel: [u32; 2],
    /// The layer among those of the draw's attachment, which in a multiview pass is the view.
    pub rendered_layer: u32,
}

/// The channels of one aspect, as bits, so that NaN equals NaN.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Value([u64; 4]);

impl Value {
    fn new(channels: [f64; 4]) -> Self {
        Self(channels.map(|it| if it.is_nan() { f64::NAN } else { it }.to_bits()))
    }

    pub fn channels(self) -> [f64; 4] {
        self.0.map(f64::from_bits)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.channels())
    }
}

impl Place {
    pub fn pick(&self, frame: &Inspector, event_id: EventId) -> Result<Value> {
        let query = PickPixel {
            x: self.pixel[0],
            y: self.pixel[1],
            event_id: Some(event_id),
            resource_id: Some(self.resource.into()),
            part: self.part,
        };
        let rgba = query.run(frame)?.rgba;
        Ok(match self.part.aspect {
            Some(Aspect::Depth | Aspect::Stencil) => Value::new([rgba.r.0, 0.0, 0.0, 1.0]),
            _ => Value::new([rgba.r.0, rgba.g.0, rgba.b.0, rgba.a.0]),
        })
    }

    /// The part of a value from its history that is this pixel's own.
    pub fn own(&self, value: &PixelValue) -> Option<Value> {
        Some(Value::new(match self.part.aspect {
            Some(Aspect::Depth) => [value.depth?.0, 0.0, 0.0, 1.0],
            Some(Aspect::Stencil) => [value.stencil?.into(), 0.0, 0.0, 1.0],
            _ => [value.r?.0, value.g?.0, value.b?.0, value.a?.0],
        }))
    }

    pub fn history_query(&self, last: EventId) -> PixelHistory {
        PixelHistory {
            x: self.pixel[0],
            y: self.pixel[1],
            event_id: Some(last),
            resource_id: Some(self.resource.into()),
            part: self.part,
        }
    }

    pub fn history(&self, frame: &Inspector, last: EventId) -> Result<PixelModifications> {
        self.history_query(last).run(frame)
    }

    /// The same pixel in another layer of its attachment.
    pub fn in_layer(&self, rendered_layer: u32) -> Self {
        let layer = self
            .part
            .layer
            .map(|layer| layer - self.rendered_layer + rendered_layer);
        Self {
            part: TexturePart { layer, ..self.part },
            rendered_layer,
            ..*self
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [x, y] = self.pixel;
        let [mip, layer, sample] = [self.part.mip, self.part.layer, self.part.sample].map(Option::unwrap_or_default);
        let aspect = format!("{:?}", self.part.aspect.unwrap_or(Aspect::Color)).to_lowercase();
        write!(
            formatter,
            "({x}, {y}), mip {mip}, layer {layer}, sample {sample}, {aspect}"
        )
    }
}

impl From<&Place> for Subject {
    fn from(place: &Place) -> Self {
        Self {
            event_id: Some(place.event.id),
            resource_id: Some(place.image),
        }
    }
}

/// The layers of its attachments that a subpass draws to.
pub(crate) fn rendered_layers(subpass: &Subpass) -> Vec<u32> {
    let count = subpass.targets().next().map_or(1, |target| target.layer_count);
    let is_rendered = |layer: &u32| subpass.view_mask == 0 || subpass.view_mask.unbounded_shr(*layer) & 1 != 0;
    (0..count).filter(is_rendered).collect()
}

/// Their indices, row by row.
fn differing_texels(one: &Texels, other: &Texels) -> Vec<usize> {
    let size = one.texel_bytes().len() / (one.width() as usize * one.height() as usize);
    let row_size = size * one.width() as usize;
    let rows = one
        .texel_bytes()
        .chunks(row_size)
        .zip(other.texel_bytes().chunks(row_size));
    let mut indices = Vec::new();
    for (y, (row, other_row)) in rows.enumerate().filter(|(_, (row, other_row))| row != other_row) {
        let texels = (y * one.width() as usize..).zip(row.chunks(size).zip(other_row.chunks(size)));
        indices.extend(
            texels
                .filter(|(_, (texel, other))| texel != other)
                .map(|(index, _)| index),
        );
    }
    indices
}

impl Auditor<'_> {
    /// Compares `got` with the pixel after an event. `source` completes "... the value".
    pub fn expect_value(&mut self, check: Check, place: &Place, event: &Event, got: Value, source: &str) -> Result<()> {
        let read = || place.pick(self.frame, event.id);
        let real = read()?;
        if got != real && !self.is_repeatable(read)? {
            let name = self.model.objects().name(place.image);
            let cause = format!("'{name}' is not the same in each run of the frame");
            self.report.leave_out(check, cause);
            return Ok(());
        }
        self.expect(check, place, got == real, || {
            format!("After event {}, pixel {place} is {real}, but {source} {got}.", event.id)
        });
        Ok(())
    }

    pub fn pixel_within(&mut self, area: Rectangle) -> [u32; 2] {
        let mut along = |start: i32, length: u32| start.max(0).cast_unsigned() + self.random.u32(..length.max(1));
        [along(area.x, area.width), along(area.y, area.height)]
    }

    /// Also says whether the event changes it. `None` if the event writes no image. The first visit to an event takes a
    /// pixel that it changes, the second one inside a triangle, and the third any.
    pub fn choose_place(&mut self, action: &Action, visit: u32) -> Result<Option<(Place, bool)>> {
        let Some((mut place, area)) = self.choose_subresource(action)? else {
            return Ok(None);
        };
        let resource = place.resource.into();
        let slice = self
            .frame
            .find_slice(Some(place.event.id), Some(&resource), &place.part)?;
        let before = self.frame.read_texels(&slice.after(self.previous(&place.event)))?;
        let after = self.frame.read_texels(&slice)?;
        let width = slice.size[0] as usize;
        let changed = differing_texels(&before, &after);
        // Where the samples of a pixel differ, an edge or a crossing lies between them.
        let samples = slice.image_in(self.model.objects())?.samples;
        let mut uneven = Vec::new();
        if samples > 1 && self.random.u8(..4) > 0 {
            let sample = slice
                .sample
                .map(|sample| (sample + self.random.u32(1..samples)) % samples);
            uneven = differing_texels(&after, &self.frame.read_texels(&Slice { sample, ..slice })?);
            let changed_too = Vec::from_iter(uneven.iter().copied().filter(|it| changed.binary_search(it).is_ok()));
            uneven = if changed_too.is_empty() { uneven } else { changed_too };
        }
        let turn = (visit + u32::from(self.random.u8(..4) == 0)) % 3;
        let changed_pixel = self.random.choice(&changed).filter(|_| turn == 0);
        let changed_pixel = self.random.choice(&uneven).or(changed_pixel);
        let changed_pixel = changed_pixel.map(|index| [(index % width) as u32, (index / width) as u32]);
        let covered = match changed_pixel {
            None if turn < 2 && action.is_draw() => self.pixel_in_a_triangle(action),
            _ => None,
        };
        let whole = Rectangle {
            width: slice.size[0],
            height: slice.size[1],
            ..Rectangle::default()
        };
        place.pixel = changed_pixel
            .or(covered)
            .unwrap_or_else(|| self.pixel_within(area.unwrap_or(whole)));
        let index = place.pixel[1] as usize * width + place.pixel[0] as usize;
        Ok(Some((place, changed.binary_search(&index).is_ok())))
    }

    /// A place without its pixel, and a draw's render area.
    fn choose_subresource(&mut self, action: &Action) -> Result<Option<(Place, Option<Rectangle>)>> {
        let objects = self.model.objects();
        let event = action.event;
        let mut candidates = Vec::new();
        let subpass = self.model.subpass_at(&event).filter(|_| action.is_draw());
        if let Some(subpass) = subpass {
            let colors = subpass.colors.iter().map(|it| (it, Aspect::Color));
            let depth = subpass.depth.iter().map(|it| (it, Aspect::Depth));
            let stencil = subpass.stencil.iter().map(|it| (it, Aspect::Stencil));
            let rendered_layer = self.random.choice(rendered_layers(subpass)).unwrap_or(0);
            // Colour has most to tell, so it comes up more often.
            for (target, aspect) in colors
                .clone()
                .chain(colors.clone())
                .chain(colors)
                .chain(depth)
                .chain(stencil)
            {
                let part = (Some(aspect), target.mip, target.layer + rendered_layer);
                candidates.push((ObjectId::from(target.view_id), part, rendered_layer));
            }
        } else {
            let query = GetEventUsage {
                event_id: Some(event.id),
                ..Default::default()
            };
            for used in query.run(self.frame)?.usages.iter().filter(|it| it.writes) {
                if let Some(image) = objects.image(used.resource_id) {
                    let mip = self.random.u32(..image.mips) * self.random.u32(..2);
                    let layer = self.random.u32(..Slice::layer_count(image, mip));
                    candidates.push((used.resource_id, (None, mip, layer), 0));
                }
            }
        }
        let Some((resource, (aspect, mip, layer), rendered_layer)) = self.random.choice(candidates) else {
            return Ok(None);
        };
        let mut part = TexturePart {
            mip: Some(mip),
            layer: Some(layer),
            aspect,
            ..TexturePart::default()
        };
        let slice = self.frame.find_slice(Some(event.id), Some(&resource.into()), &part)?;
        part.aspect = Some(slice.aspect);
        part.sample = Some(self.random.u32(..slice.image_in(objects)?.samples));
        let place = Place {
            event,
            resource,
            image: slice.image.into(),
            part,
            pixel: [0, 0],
            rendered_layer,
        };
        Ok(Some((place, subpass.map(|subpass| subpass.render_area))))
    }
}
