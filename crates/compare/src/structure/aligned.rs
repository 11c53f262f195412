//! Two frames side by side: their steps, their resources, and what they were measured to use.

use std::cell::OnceCell;

use serde_json::json;
use vkreel_analysis::model::{Event, EventUse, MeasuredUse};
use vkreel_codec::ids::ObjectId;

use super::align::{Keys, Row, align};
use super::counterparts::Counterparts;
use super::findings::Finding;
use crate::Kind;
use crate::frame::Frame;

/// Two frames that stand for each other.
pub(crate) struct Aligned<'a> {
    pub frames: [&'a Frame; 2],
    pub rows: Vec<Row>,
    /// The rows whose hashes differ.
    pub(super) suspects: Vec<usize>,
    /// How many pairs came before.
    pub number: u64,
    counterparts: OnceCell<Counterparts>,
    /// Once the search for an output has needed it.
    measured: OnceCell<[MeasuredUse; 2]>,
}

impl<'a> Aligned<'a> {
    pub fn new(frames: [&'a Frame; 2], number: u64) -> Self {
        let [first, second] = frames.map(|frame| {
            let keys = |step: usize| Keys {
                levels: frame.steps[step].keys,
                is_anchor: frame.action(step).runs_shaders(),
            };
            (0..frame.steps.len()).map(keys).collect::<Vec<_>>()
        });
        let rows = align([&first, &second]);
        let is_same = |row: &Row| {
            let [first, second] = [0, 1].map(|side| row[side].map(|step| &frames[side].steps[step]));
            first.map(|it| (it.keys[0], it.producers)) == second.map(|it| (it.keys[0], it.producers))
        };
        Self {
            frames,
            suspects: (0..rows.len()).filter(|index| !is_same(&rows[*index])).collect(),
            rows,
            number,
            counterparts: OnceCell::new(),
            measured: OnceCell::new(),
        }
    }

    pub fn counterparts(&self) -> &Counterparts {
        self.counterparts
            .get_or_init(|| Counterparts::new(self.frames.map(|frame| &frame.model)))
    }

    /// As [`Counterparts::equalise_pointers`].
    pub fn equalise_pointers(&self, events: [&Event; 2], first: &[u8], second: &mut [u8]) {
        if first != second {
            self.counterparts()
                .equalise_pointers(self.frames.map(|frame| &frame.model), events, first, second);
        }
    }

    /// The rows that both sides have, each with its steps.
    pub fn paired_rows(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        self.rows
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, [row[0]?, row[1]?])))
    }

    pub fn events(&self, steps: [usize; 2]) -> [&'a Event; 2] {
        [0, 1].map(|side| &self.frames[side].action(steps[side]).event)
    }

    pub fn set_measured(&self, measured: [MeasuredUse; 2]) {
        self.measured.get_or_init(|| measured);
    }

    pub fn is_measured(&self) -> bool {
        self.measured.get().is_some()
    }

    /// What a step was measured to use.
    pub fn use_of(&self, side: usize, step: usize) -> Option<&EventUse> {
        self.measured.get()?[side].at(&self.frames[side].action(step).event)
    }

    /// `None` unless both steps have been measured.
    pub fn measured(&self, steps: [usize; 2]) -> Option<[&EventUse; 2]> {
        Some([self.use_of(0, steps[0])?, self.use_of(1, steps[1])?])
    }

    /// That a descriptor with this name leads to another resource on the second side, if it does.
    pub fn rebinding(&self, name: &str, resources: [ObjectId; 2]) -> Option<Finding> {
        let [before, after] = [0, 1].map(|side| json!(self.frames[side].model.objects().name(resources[side])));
        let finding = Finding::of_values(Kind::State, name, [&before, &after])?;
        self.counterparts()
            .are_others(resources)
            .then(|| finding.about(resources))
    }
}
