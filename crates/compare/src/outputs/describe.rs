//! Describes the first output that differs.

use serde_json::json;
use vkreel_analysis::Result;
use vkreel_analysis::values::Real;
use vkreel_codec::ids::EventId;

use super::StructureFindings;
use super::inputs::Inputs;
use super::search::{FrameSearch, Mismatch};
use crate::frame::Part;
use crate::structure::{Finding, Order, place};
use crate::{Change, Comparison, Difference, Kind, OutputDifference, Place, illustrate};

pub(crate) struct Found {
    pub order: Order,
    pub difference: Difference,
    pub output: OutputDifference,
    /// Descriptors that lead to other resources, with other contents.
    pub rebindings: Vec<Finding>,
}

impl FrameSearch<'_, '_> {
    pub(super) fn describe(&mut self, row: usize, mismatch: Mismatch, structures: &StructureFindings) -> Result<Found> {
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
        let Inputs {
            mut differing_inputs,
            mut not_compared,
            rebindings,
        } = self.compare_inputs(row)?;
        let of_structures = structures
            .findings
            .iter()
            .filter(|it| it.0 == row)
            .filter_map(|it| it.1.resources[0]);
        differing_inputs.extend(of_structures.map(|id| frames[0].model.objects().name(id)));
        not_compared.extend(
            structures
                .not_compared
                .iter()
                .filter(|it| it.0 == row)
                .map(|it| it.1.clone()),
        );
        let output = OutputDifference {
            before: places[0],
            after: places[1],
            name: difference.name.clone(),
            resource_name,
            aspect: slice.map(|slice| format!("{:?}", slice.aspect()).to_lowercase().replace('_', "")),
            mip: slice.map(|slice| slice.mip),
            layer: slice.map(|slice| slice.layer),
            byte_offset,
            inputs_equal: differing_inputs.is_empty() && not_compared.is_empty(),
            differing_inputs,
            not_compared,
            comparison,
            images,
        };
        Ok(Found {
            order: (self.aligned.number, row),
            difference,
            output,
            rebindings,
        })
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
