//! Reads back what a step whose output differs was given.

use std::collections::BTreeMap;

use vkreel_analysis::Result;

use super::contents;
use super::reached::reached_parts;
use super::rows::Pair;
use super::search::FrameSearch;
use crate::Tolerance;
use crate::frame::{Part, Slot, used_elements};
use crate::structure::{Finding, shared_slots};

/// The most inputs that are named.
const MAX_INPUTS: usize = 16;

#[derive(Default)]
pub(super) struct Inputs {
    /// The names of the buffers and images that hold different values.
    pub differing_inputs: Vec<String>,
    /// As sentences.
    pub not_compared: Vec<String>,
    pub rebindings: Vec<Finding>,
}

impl FrameSearch<'_, '_> {
    /// Just before a row's steps use them.
    pub(super) fn compare_inputs(&mut self, row: usize) -> Result<Inputs> {
        let (aligned, mut inputs) = (self.aligned, Inputs::default());
        let ([Some(first), Some(second)], frames) = (aligned.rows[row], aligned.frames) else {
            return Ok(inputs);
        };
        let events = aligned.events([first, second]);
        let states = [frames[0].model.state(events[0])?, frames[1].model.state(events[1])?];
        let at = [
            &frames[0].cursor().at(first, &states[0])?,
            &frames[1].cursor().at(second, &states[1])?,
        ];
        let measured = aligned.measured([first, second]);
        let mut pairs = Vec::<Pair>::new();
        let mut descriptors = BTreeMap::new();
        for slot in shared_slots(at) {
            let used = used_elements(at, measured, slot);
            let [own, mut others] = at.map(|at| {
                let mut parts = BTreeMap::<u32, Vec<Part>>::new();
                at.visit(slot, |element, source| {
                    if used.as_ref().is_none_or(|it| it.contains(&element)) {
                        parts.insert(element, source.parts(at.objects));
                    }
                });
                parts
            });
            for (element, parts) in own {
                for pair in parts
                    .into_iter()
                    .zip(others.remove(&element).unwrap_or_default())
                    .map(Pair::from)
                {
                    pairs.push(pair);
                    descriptors.extend(matches!(slot, Slot::Binding { .. }).then_some((pair, (slot, element))));
                }
            }
        }
        match measured {
            Some(measured) => pairs.extend(reached_parts(aligned, aligned.rows[row], measured, |it| it.mode.reads)),
            None if frames[0].steps[first].reads_addresses => {
                let sentence = "What its shaders read through addresses could not be measured, and was not compared.";
                inputs.not_compared.push(sentence.to_owned());
            }
            None => {}
        }
        let blind_spots = states[0].blind_spots().into_iter();
        (inputs.not_compared).extend(blind_spots.map(|it| format!("Not all of its inputs were compared. {it}")));
        if at[0].action.runs_shaders() {
            pairs.extend(self.rows.written(row..row + 1));
        }
        let stops = self.stops(row, true);
        for pair in self.unequal(stops, &pairs)? {
            let (resources, names) = (pair.map(Part::resource), &mut inputs.differing_inputs);
            let name = at[0].objects.name(resources[0]);
            if names.len() < MAX_INPUTS
                && !names.contains(&name)
                && let Some(held) = self.read(stops, &[pair], true)?.pop().flatten()
                && !contents::compare(pair, &held, &Tolerance::default())?.is_within_tolerance
            {
                names.push(name);
                let descriptor = descriptors
                    .get(&pair)
                    .map(|(slot, element)| at[0].name_of(*slot, *element));
                inputs
                    .rebindings
                    .extend(descriptor.and_then(|name| aligned.rebinding(&name, resources)));
            }
        }
        Ok(inputs)
    }
}
