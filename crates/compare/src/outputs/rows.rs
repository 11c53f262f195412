//! Where each side stands after each row of two aligned frames, and what the row has written.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_analysis::model::EventUse;

use super::reached::reached_parts;
use crate::Tolerance;
use crate::frame::{Outputs, Part};
use crate::structure::{Aligned, Row};

/// A part, and its counterpart on the second side.
pub(super) type Pair = [Part; 2];

#[derive(Default)]
struct Changes {
    written: Vec<Pair>,
    /// Of the first side.
    discarded: Vec<Part>,
}

pub(super) struct Rows {
    /// The latest step of each side.
    pub steps: Vec<[Option<usize>; 2]>,
    changes: Vec<Rc<Changes>>,
}

impl Rows {
    pub fn new(aligned: &Aligned, tolerance: &Tolerance) -> Self {
        let mut steps = Vec::<[Option<usize>; 2]>::new();
        let mut changes = Vec::<Rc<Changes>>::new();
        let mut counterparts = FxHashMap::default();
        let mut previous = None;
        for row in &aligned.rows {
            steps.push([0, 1].map(|side| row[side].or(steps.last().and_then(|latest| latest[side]))));
            let outputs = [0, 1].map(|side| row[side].map(|step| &aligned.frames[side].steps[step].outputs));
            let addresses = outputs.map(|outputs| outputs.map(Arc::as_ptr));
            let addressed = written_through_addresses(aligned, *row);
            let is_alike =
                std::mem::replace(&mut previous, addressed.is_empty().then_some(addresses)) == Some(addresses);
            if let Some(same) = changes.last().filter(|_| is_alike && addressed.is_empty()) {
                changes.push(same.clone());
                continue;
            }
            let mut written = pair_up(outputs.map(|it| it.map(|it| &**it)), &mut counterparts);
            written.extend(addressed);
            // The bytes of a picture that is read back would fail a tolerance that the picture passes, and FLIP alone
            // says nothing of a buffer.
            let is_copy = [0, 1]
                .iter()
                .any(|side| row[*side].is_some_and(|it| !aligned.frames[*side].action(it).runs_shaders()));
            if (is_copy && !tolerance.is_exact()) || !tolerance.counts_pixels() {
                written.retain(|pair| matches!(pair[0], Part::Texels(_)));
            }
            let discarded = outputs[0].map(|outputs| outputs.discarded.clone()).unwrap_or_default();
            changes.push(Rc::new(Changes { written, discarded }));
        }
        Self { steps, changes }
    }

    /// What these rows write and leave defined, with images first and colour before depth.
    pub fn written(&self, rows: Range<usize>) -> Vec<Pair> {
        let mut pairs = BTreeSet::new();
        for changes in self.changes[rows].chunk_by(Rc::ptr_eq).map(|run| &run[0]) {
            if !changes.discarded.is_empty() {
                pairs.retain(|pair: &Pair| !changes.discarded.contains(&pair[0]));
            }
            pairs.extend(&changes.written);
        }
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|pair| {
            if let Part::Texels(slice) = pair[0] {
                slice.aspect
            } else {
                u32::MAX
            }
        });
        pairs
    }
}

/// Nothing until the frames have been measured, and every buffer that has an address where that has failed.
fn written_through_addresses(aligned: &Aligned, row: Row) -> Vec<Pair> {
    let steps = [0, 1].map(|side| row[side].map(|step| &aligned.frames[side].steps[step]));
    if !aligned.is_measured() || !steps.iter().flatten().any(|step| step.writes_addresses) {
        return Vec::new();
    }
    let nothing = EventUse::default();
    match [0, 1].map(|side| row[side].map_or(Some(&nothing), |step| aligned.use_of(side, step))) {
        [Some(first), Some(second)] => reached_parts(aligned, row, [first, second], |it| it.mode.writes),
        _ => aligned
            .addressed_buffers()
            .into_iter()
            .map(|spans| spans.map(Part::Bytes))
            .collect(),
    }
}

/// What a step of only one side writes is paired as it last was. `counterparts` are by side and part.
fn pair_up(outputs: [Option<&Outputs>; 2], counterparts: &mut FxHashMap<(usize, Part), Pair>) -> Vec<Pair> {
    let [Some(first), Some(second)] = outputs else {
        let known = |side: usize| {
            outputs[side]
                .into_iter()
                .flat_map(|it| &it.written)
                .map(move |it| (side, it.1))
        };
        return known(0)
            .chain(known(1))
            .filter_map(|key| counterparts.get(&key).copied())
            .collect();
    };
    let by_key: FxHashMap<_, _> = second.written.iter().copied().collect();
    let pairs = first
        .written
        .iter()
        .filter_map(|(key, part)| Some([*part, *by_key.get(key)?]));
    let pairs: Vec<_> = pairs
        .filter(|[first, second]| std::mem::discriminant(first) == std::mem::discriminant(second))
        .collect();
    counterparts.extend(
        pairs
            .iter()
            .flat_map(|pair| [((0, pair[0]), *pair), ((1, pair[1]), *pair)]),
    );
    pairs
}
