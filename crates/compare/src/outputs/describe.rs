//! Says what a step whose output differs was given.

use serde_json::json;
use vkreel_analysis::Result;
use vkreel_analysis::values::Real;
use vkreel_codec::ids::EventId;

use super::contents;
use super::rows::Pair;
use super::search::{FrameSearch, Mismatch};
use crate::frame::{Part, Slot};
use crate::structure::{Order, place, shared_slots};
use crate::{Change, Comparison, Difference, Kind, OutputDifference, Place, Tolerance, illustrate};

/// The most inputs that are named.
const MAX_INPUTS: usize = 16;

pub(crate) struct Found {
    pub order: Order,
    pub difference: Difference,
    pub output: OutputDifference,
}

impl FrameSearch<'_, '_> {
    pub(super) fn describe(&mut self, row: usize, mismatch: Mismatch) -> Result<Found> {
        let Mismatch {
            pair,
            contents,
            comparison,
        } = mismatch;
        let frames = self.aligned.frames;
        let places = [0, 1].map(|side| {
            let frame = frames[side];
            let resource_id = Some(pair[side].resource());
            let at_start = Place {
                frame: frame.model.number(),
                event_id: EventId::FRAME_START,
                resource_id,
            };
            self.rows.steps[row][side].map_or(at_start, |step| place((frame, step), resource_id))
        });
        let resource_name = frames[0].model.objects().name(pair[0].resource());
        let (kind, slice, byte_offset) = match pair[0] {
            Part::Texels(slice) => (Kind::Image, Some(slice), None),
            Part::Bytes(span) => (Kind::Data, None, Some(span.offset)),
        };
        let summary = match contents.each_ref().map(|it| it.size) {
            [[w, h], other @ [other_w, other_h]] if slice.is_some() && [w, h] != other => {
                format!("'{resource_name}' is {w} x {h} pixels against {other_w} x {other_h}")
            }
            _ => summarise(&resource_name, &comparison, byte_offset),
        };
        let side = usize::from(self.aligned.rows[row][0].is_none());
        let site = self.aligned.rows[row][side].map(|step| (frames[side], step));
        let mut difference = Difference::new(kind, Change::Changed, places.map(Some), site, summary);
        (difference.frame, difference.event_id) = (places[side].frame, places[side].event_id);
        let value = |side: usize| {
            json!(
                comparison
                    .first_values
                    .map(|it| it[side][..if slice.is_some() { 4 } else { 1 }].to_vec())
            )
        };
        (difference.field, difference.before_value, difference.after_value) =
            (resource_name.clone(), value(0), value(1));

        let images = match pair {
            [Part::Texels(first), Part::Texels(second)]
                if self.search.wants_images && contents[0].size == contents[1].size =>
            {
                Some(illustrate(
                    &contents[0].texels(first)?,
                    &contents[1].texels(second)?,
                    &comparison,
                )?)
            }
            _ => None,
        };
        let differing_inputs = self.differing_inputs(row)?;
        let output = OutputDifference {
            before: places[0],
            after: places[1],
            name: difference.name.clone(),
            resource_name,
            aspect: slice.map(|slice| format!("{:?}", slice.aspect()).to_lowercase().replace('_', "")),
            mip: slice.map(|slice| slice.mip),
            layer: slice.map(|slice| slice.layer),
            byte_offset,
            inputs_equal: differing_inputs.is_empty(),
            differing_inputs,
            comparison,
            images,
        };
        Ok(Found {
            order: (self.aligned.number, row),
            difference,
            output,
        })
    }

    /// The names of the buffers and images that hold different values just before a row's steps use them.
    fn differing_inputs(&mut self, row: usize) -> Result<Vec<String>> {
        let ([Some(first), Some(second)], frames) = (self.aligned.rows[row], self.aligned.frames) else {
            return Ok(Vec::new());
        };
        let states = [
            frames[0].model.state(&frames[0].action(first).event)?,
            frames[1].model.state(&frames[1].action(second).event)?,
        ];
        let at = [
            &frames[0].cursor().at(first, &states[0])?,
            &frames[1].cursor().at(second, &states[1])?,
        ];
        let parts = |side: usize, slot: Slot| {
            let mut parts = Vec::new();
            at[side].visit(slot, |_, source| parts.extend(source.parts(at[side].objects)));
            parts
        };
        let read = shared_slots(at)
            .into_iter()
            .flat_map(|slot| parts(0, slot).into_iter().zip(parts(1, slot)));
        let mut pairs: Vec<Pair> = read.map(Pair::from).collect();
        if at[0].action.runs_shaders() {
            pairs.extend(self.rows.written(row..row + 1));
        }
        let stops = self.stops(row, true);
        let mut names = Vec::new();
        for pair in self.unequal(stops, &pairs)? {
            let name = at[0].objects.name(pair[0].resource());
            if names.len() < MAX_INPUTS
                && !names.contains(&name)
                && let Some(held) = self.read(stops, &[pair], true)?.pop().flatten()
                && !contents::compare(pair, &held, &Tolerance::default())?.is_within_tolerance
            {
                names.push(name);
            }
        }
        Ok(names)
    }
}

fn summarise(name: &str, comparison: &Comparison, byte_offset: Option<u64>) -> String {
    let Comparison {
        differing_pixels: count,
        share,
        max_difference,
        first_pixel,
        flip,
        ..
    } = comparison;
    let ([x, y], most) = (
        first_pixel.unwrap_or_default(),
        max_difference.iter().fold(0.0, |most, Real(it)| it.max(most)) as f32,
    );
    let (noun, first) = match byte_offset {
        Some(offset) => ("word", format!("byte {}", offset + 4 * u64::from(x))),
        None => ("pixel", format!("({x}, {y})")),
    };
    let plural = if *count == 1 { "" } else { "s" };
    let flip = flip.map(|flip| format!("; FLIP {flip:.5}")).unwrap_or_default();
    format!(
        "'{name}' differs in {count} {noun}{plural} ({:.3}%) by up to {most}, first at {first}{flip}",
        share * 100.0
    )
}
