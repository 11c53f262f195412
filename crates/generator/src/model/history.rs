//! The history of one sample, from the events of a frame.

use super::events::{Drawn, Event, Failure, Fragment, Kind, Slots};
use super::state::Place;
use super::texels::{Range, Texel};
use crate::scene::{Aspect, DEPTH_SLOT, Scene};

/// The parts of a value that an answer must have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub color: Option<Texel>,
    pub depth: Option<Range>,
    pub stencil: Option<Range>,
}

#[derive(Clone)]
pub struct Entry<'a> {
    /// Its place among the frame's events.
    pub event: usize,
    pub kind: Kind,
    pub before: Value,
    pub after: Value,
    /// Of a draw, with the slot that holds the pixel.
    pub fragment: Option<(&'a Fragment, usize)>,
    /// It does not write the pixel, but may be listed: a shader that stores elsewhere in the image, or a fragment
    /// outside the render area.
    pub is_optional: bool,
}

impl Value {
    pub fn of(aspect: Aspect, texel: Texel) -> Self {
        Self {
            color: (aspect == Aspect::Color).then_some(texel),
            depth: (aspect == Aspect::Depth).then_some(texel[0]),
            stencil: (aspect == Aspect::Stencil).then_some(texel[1]),
        }
    }

    fn in_pass(scene: &Scene, drawn: &Drawn, slot: usize, slots: &Slots) -> Self {
        let part = |aspect: Aspect| {
            let format = scene.images[&drawn.targets[DEPTH_SLOT]?].format;
            Some(slots[DEPTH_SLOT]?[aspect.channels().start]).filter(|_| format.has(aspect))
        };
        Self {
            color: slots[slot].filter(|_| slot != DEPTH_SLOT),
            depth: part(Aspect::Depth),
            stencil: part(Aspect::Stencil),
        }
    }
}

impl Drawn {
    /// Those of one sample. Culled faces count only where the draw has no others.
    pub fn fragments_at(&self, place: &Place) -> Vec<&Fragment> {
        let is_there = |it: &&Fragment| (it.layer, it.sample, it.pixel) == (place.layer, place.sample, place.pixel);
        let is_culled = |it: &&Fragment| it.failure == Some(Failure::BackfaceCulled);
        let (culled, others): (Vec<_>, Vec<_>) = self.fragments.iter().filter(is_there).partition(is_culled);
        if others.is_empty() { culled } else { others }
    }

    /// What the sample holds when a sub-draw begins, if that or a later one reaches it.
    pub fn texel_before(&self, place: &Place, sub_draw: u32) -> Option<Texel> {
        let first = self
            .fragments_at(place)
            .into_iter()
            .find(|it| it.sub_draw.number >= sub_draw)?;
        first.before[self.slot_of(place)?]
    }

    pub fn slot_of(&self, place: &Place) -> Option<usize> {
        self.targets.iter().position(|target| *target == Some(place.image))
    }
}

pub fn history<'a>(scene: &Scene, events: &'a [std::rc::Rc<Event>], place: &Place, aspect: Aspect) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (index, event) in events.iter().enumerate() {
        for write in event.writes.iter().filter(|write| write.image == place.image) {
            let is_written = write.aspects.contains(&aspect)
                && write.layers.contains(&place.layer)
                && write.area.contains(place.pixel);
            if is_written || write.kind == Kind::StorageWrite {
                entries.push(Entry {
                    event: index,
                    kind: write.kind,
                    before: Value::of(aspect, event.before.texel(place)),
                    after: Value::of(aspect, event.after.texel(place)),
                    fragment: None,
                    is_optional: !is_written,
                });
            }
        }
        let Some(drawn) = &event.drawn else { continue };
        let Some(slot) = drawn.slot_of(place) else { continue };
        entries.extend(drawn.fragments_at(place).into_iter().map(|fragment| Entry {
            event: index,
            kind: Kind::Draw,
            before: Value::in_pass(scene, drawn, slot, &fragment.before),
            after: Value::in_pass(scene, drawn, slot, &fragment.after),
            fragment: Some((fragment, slot)),
            is_optional: !drawn.render_area.contains(place.pixel),
        }));
    }
    entries
}
