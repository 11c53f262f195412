//! Compares the calls, state, shaders and supplied data of two frames, without a GPU.

mod align;
mod bytes;
mod data;
mod findings;
mod list;
mod shaders;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use vkreel_analysis::Result;
use vkreel_analysis::model::ActionFlag;

pub(crate) use self::align::Row;
use self::align::{Keys, align};
use self::data::Pair;
use self::findings::Finding;
pub(crate) use self::list::{List, Order, place};
use crate::frame::{At, Cursor, Frame, Slot, begun, hash_of, settings};
use crate::{Change, Kind};

/// Two frames that stand for each other.
pub(crate) struct Aligned<'a> {
    pub frames: [&'a Frame; 2],
    pub rows: Vec<Row>,
    /// How many pairs came before.
    pub number: u64,
}

/// Findings by a hash of all that they follow from.
#[derive(Default)]
struct Known(FxHashMap<u64, Vec<Finding>>);

impl Known {
    fn get(&mut self, key: impl std::hash::Hash, find: impl FnOnce() -> Result<Vec<Finding>>) -> Result<&[Finding]> {
        use std::collections::hash_map::Entry::{Occupied, Vacant};
        Ok(match self.0.entry(hash_of(&key)) {
            Occupied(entry) => entry.into_mut(),
            Vacant(entry) => entry.insert(find()?),
        })
    }
}

impl<'a> Aligned<'a> {
    pub fn new(frames: [&'a Frame; 2], number: u64) -> Self {
        let [first, second] = frames.map(|frame| {
            let keys =
                |step: usize| Keys { levels: frame.steps[step].keys, is_anchor: frame.action(step).runs_shaders() };
            (0..frame.steps.len()).map(keys).collect::<Vec<_>>()
        });
        Self { frames, rows: align([&first, &second]), number }
    }

    fn is_plainly_same(&self, row: Row) -> bool {
        let [first, second] = [0, 1].map(|side| row[side].map(|step| &self.frames[side].steps[step]));
        first
            .zip(second)
            .is_some_and(|(first, second)| (first.keys[0], first.makers) == (second.keys[0], second.makers))
    }

    /// Adds the differences to the list until that is full, and gives the rows that have some.
    pub fn compare(&self, list: &mut List) -> Result<Vec<usize>> {
        let suspects: Vec<_> = (0..self.rows.len()).filter(|index| !self.is_plainly_same(self.rows[*index])).collect();
        if suspects.is_empty() {
            return Ok(suspects);
        }
        let rows_by_step =
            [0, 1].map(|side| self.rows.iter().filter(|row| row[side].is_some()).copied().collect::<Vec<_>>());
        let (mut cursors, mut known, mut differing) = (self.frames.map(Frame::cursor), Known::default(), Vec::new());
        let moves = self.moves(&suspects);
        for index in suspects {
            if list.is_truncated {
                differing.push(index);
                continue;
            }
            let (row, order) = (self.rows[index], (self.number, index));
            let sites = |row: Row| [0, 1].map(|side| row[side].map(|step| (self.frames[side], step)));
            if let [Some(first), Some(second)] = row {
                let findings = self.compare_steps([first, second], &mut cursors, &rows_by_step, &mut known)?;
                findings.iter().for_each(|finding| list.add(order, Change::Changed, sites(row), finding));
                differing.extend(findings.first().map(|_| index));
                continue;
            }
            differing.push(index);
            let (change, summary, row) = match (moves.get(&index), row) {
                (Some(other), _) if *other < index => continue,
                (Some(other), _) => (Change::Moved, "moved", [0, 1].map(|side| row[side].or(self.rows[*other][side]))),
                (_, [Some(_), _]) => (Change::Removed, "removed", row),
                _ => (Change::Added, "added", row),
            };
            if !sites(row).into_iter().flatten().any(|(frame, step)| frame.action(step).flags.has(ActionFlag::EndPass))
            {
                let (field, values, resources, patch) = Default::default();
                let finding =
                    Finding { kind: Kind::Call, field, values, summary: summary.to_owned(), resources, patch };
                list.add(order, change, sites(row), &finding);
            }
        }
        Ok(differing)
    }

    /// For each row whose lone step the other side has elsewhere, that other row.
    fn moves(&self, suspects: &[usize]) -> FxHashMap<usize, usize> {
        let (mut waiting, mut moves) = (FxHashMap::<_, VecDeque<usize>>::default(), FxHashMap::default());
        for index in suspects.iter().copied() {
            let (side, step) = match self.rows[index] {
                [Some(step), None] => (0, step),
                [None, Some(step)] => (1, step),
                _ => continue,
            };
            let key = self.frames[side].steps[step].keys[0];
            match waiting.get_mut(&(1 - side, key)).and_then(VecDeque::pop_front) {
                Some(other) => moves.extend([(index, other), (other, index)]),
                None => waiting.entry((side, key)).or_default().push_back(index),
            }
        }
        moves
    }

    fn compare_steps(
        &self,
        steps: [usize; 2],
        cursors: &mut [Cursor; 2],
        rows: &[Vec<Row>; 2],
        known: &mut Known,
    ) -> Result<Vec<Finding>> {
        let actions = [0, 1].map(|side| self.frames[side].action(steps[side]));
        let models = self.frames.map(|frame| &frame.model);
        let states = [models[0].state(&actions[0].event)?, models[1].state(&actions[1].event)?];
        let at = [&cursors[0].at(steps[0], &states[0])?, &cursors[1].at(steps[1], &states[1])?];
        let mut findings = Vec::new();
        if self.frames[0].steps[steps[0]].arguments != self.frames[1].steps[steps[1]].arguments {
            let [before, after] = [0, 1].map(|side| settings::arguments(models[side], actions[side]));
            findings.extend(Finding::of_values(Kind::Call, "arguments", [&before?, &after?]));
        }
        if let [Some(first), Some(second)] = [0, 1].map(|side| begun(models[side], actions[side])) {
            findings.extend(Finding::of_members(Kind::State, [first, second].map(settings::targets)));
        }
        if let [Some(first), Some(second)] = at.map(|at| at.fixed.as_deref()) {
            let find = || Ok(Finding::of_members(Kind::State, [first, second].map(settings::fixed_state)));
            findings.extend_from_slice(known.get(("state", at.map(|at| at.state_hash)), find)?);
        }
        let programs = at.map(|at| at.program.hash);
        findings
            .extend_from_slice(known.get(("shaders", programs), || Ok(shaders::compare(at.map(|at| &*at.program))))?);

        let mut pair = Pair { at, cursors, rows: [&rows[0], &rows[1]] };
        for slot in shared_slots(at) {
            let hashes = [0, 1].map(|side| pair.cursors[side].scanner.hash_slot(at[side], slot));
            if hashes[0] != hashes[1] {
                let key = (slot, hashes, programs, at.map(|at| (at.state_hash, at.vertices.clone())));
                findings.extend_from_slice(known.get(key, || Ok(pair.compare_slot(slot)))?);
            }
        }
        let conditions =
            at.map(|at| serde_json::json!(at.state.condition().map(|it| serde_json::json!({"inverted": it.inverted}))));
        findings.extend(Finding::of_values(Kind::State, "conditional_rendering", conditions.each_ref()));
        Ok(findings)
    }
}

/// A slot that only one side has follows from a difference in the shaders, the state or the arguments.
pub(crate) fn shared_slots(at: [&At; 2]) -> Vec<Slot> {
    at[0].slots().filter(|slot| at[1].slots().any(|other| other == *slot)).collect()
}
