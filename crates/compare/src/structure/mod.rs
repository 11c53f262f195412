//! Compares the calls, state, shaders and supplied data of two frames, without a GPU.

mod addressed;
mod align;
mod aligned;
mod bytes;
mod counterparts;
mod data;
mod findings;
mod geometry;
mod list;
mod shaders;

use std::cmp::Ordering;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;
use vkreel_analysis::Result;
use vkreel_analysis::model::ActionFlag;

pub(crate) use self::addressed::{DifferingPiece, PieceCache, cuts};
pub(crate) use self::align::Row;
pub(crate) use self::aligned::Aligned;
use self::data::Pair;
pub(crate) use self::findings::Finding;
pub(crate) use self::geometry::first_difference as first_geometry_difference;
pub(crate) use self::list::{List, Order, place};
use crate::frame::{Cursor, Frame, Slot, StepInputs, begun, hash_of, settings, used_elements};
use crate::{Change, Kind};

pub(crate) struct Lists {
    pub differences: List,
    pub without_effect: List,
    /// The names of the constants that have differed without effect.
    pub idle_constants: FxHashSet<u64>,
}

/// Findings by a hash of all that they follow from.
#[derive(Default)]
struct FindingCache(FxHashMap<u64, Vec<Finding>>);

impl FindingCache {
    fn get(&mut self, key: impl std::hash::Hash, find: impl FnOnce() -> Result<Vec<Finding>>) -> Result<&[Finding]> {
        use std::collections::hash_map::Entry::{Occupied, Vacant};
        Ok(match self.0.entry(hash_of(&key)) {
            Occupied(entry) => entry.into_mut(),
            Vacant(entry) => entry.insert(find()?),
        })
    }
}

impl<'a> Aligned<'a> {
    fn sites(&self, row: Row) -> [Option<(&'a Frame, usize)>; 2] {
        [0, 1].map(|side| row[side].map(|step| (self.frames[side], step)))
    }

    /// Lists a finding about a row that both sides have. The outputs are known to agree after the first `agreed` rows, so
    /// constants that differ there have no effect.
    pub fn add(&self, lists: &mut Lists, agreed: usize, (index, finding): (usize, &Finding)) {
        let is_idle = match index.cmp(&agreed) {
            _ if finding.constants.is_empty() => false,
            Ordering::Less => true,
            Ordering::Equal => false,
            Ordering::Greater => finding.constants.iter().all(|name| lists.idle_constants.contains(name)),
        };
        let mut list = &mut lists.differences;
        if is_idle {
            lists.idle_constants.extend(&finding.constants);
            list = &mut lists.without_effect;
        }
        list.add(
            (self.number, index),
            Change::Changed,
            self.sites(self.rows[index]),
            finding,
        );
    }

    /// The first row that differs in more than its data.
    pub fn first_change(&self) -> Option<usize> {
        let key = |row: usize, side: usize| self.rows[row][side].map(|step| self.frames[side].steps[step].keys[1]);
        self.suspects.iter().copied().find(|row| key(*row, 0) != key(*row, 1))
    }

    /// Adds the differences to the lists until they are full. Says whether the row `agreed` has one.
    pub fn compare(&self, lists: &mut Lists, agreed: usize) -> Result<bool> {
        let suspects = &self.suspects;
        if suspects.is_empty() {
            return Ok(false);
        }
        let rows_by_step = [0, 1].map(|side| self.rows.iter().filter(|row| row[side].is_some()).copied().collect());
        let mut cursors = self.frames.map(Frame::cursor);
        let mut known = FindingCache::default();
        let mut has_cause = false;
        let moves = self.moves(suspects);
        for index in suspects.iter().copied() {
            if lists.differences.is_truncated && index != agreed {
                continue;
            }
            let row = self.rows[index];
            let order = (self.number, index);
            let sites = |row: Row| self.sites(row);
            if let [Some(first), Some(second)] = row {
                let findings = self.compare_steps([first, second], &mut cursors, &rows_by_step, &mut known)?;
                findings
                    .iter()
                    .for_each(|finding| self.add(lists, agreed, (index, finding)));
                has_cause |= index == agreed && !findings.is_empty();
                continue;
            }
            has_cause |= index == agreed;
            let (change, summary, row) = match (moves.get(&index), row) {
                (Some(other), _) if *other < index => continue,
                (Some(other), _) => (
                    Change::Moved,
                    "moved",
                    [0, 1].map(|side| row[side].or(self.rows[*other][side])),
                ),
                (_, [Some(_), _]) => (Change::Removed, "removed", row),
                _ => (Change::Added, "added", row),
            };
            let mut actions = sites(row).into_iter().flatten().map(|(frame, step)| frame.action(step));
            if !actions.any(|action| action.flags.has(ActionFlag::EndPass)) {
                let finding = Finding::new(Kind::Call, summary.to_owned());
                lists.differences.add(order, change, sites(row), &finding);
            }
        }
        Ok(has_cause)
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
        cursors: &mut [Cursor<'a>; 2],
        rows: &[Vec<Row>; 2],
        known: &mut FindingCache,
    ) -> Result<Vec<Finding>> {
        let actions = [0, 1].map(|side| self.frames[side].action(steps[side]));
        let models = self.frames.map(|frame| &frame.model);
        let states = [models[0].state(&actions[0].event)?, models[1].state(&actions[1].event)?];
        let at = [
            &cursors[0].at(steps[0], &states[0])?,
            &cursors[1].at(steps[1], &states[1])?,
        ];
        let mut findings = Vec::new();
        if self.frames[0].steps[steps[0]].arguments != self.frames[1].steps[steps[1]].arguments {
            let [before, after] = [0, 1].map(|side| settings::arguments(models[side], actions[side]));
            findings.extend(Finding::of_values(Kind::Call, "arguments", [&before?, &after?]));
        }
        if let [Some(first), Some(second)] = [0, 1].map(|side| begun(models[side], actions[side])) {
            findings.extend(Finding::of_members(Kind::State, [first, second].map(settings::targets)));
        }
        if let [Some(first), Some(second)] = at.map(|at| at.fixed.as_deref()) {
            let states = || [first, second].map(settings::fixed_state);
            let find = || Ok(Finding::of_members(Kind::State, states()));
            findings.extend_from_slice(known.get(("state", at.map(|at| at.state_hash)), find)?);
        }
        let programs = at.map(|at| at.program.hash);
        findings.extend_from_slice(known.get(("shaders", programs), || {
            Ok(shaders::compare(at.map(|at| &*at.program)))
        })?);

        let mut pair = Pair {
            at,
            cursors,
            rows: [&rows[0], &rows[1]],
            aligned: self,
        };
        for slot in shared_slots(at) {
            let hashes = [0, 1].map(|side| pair.cursors[side].scanner.hash_slot(at[side], slot));
            if hashes[0] != hashes[1] {
                let layouts = at.map(|at| (at.state_hash, at.vertices.clone()));
                let used = used_elements(at, self.measured(steps), slot);
                let key = (slot, hashes, programs, layouts, &used);
                findings.extend_from_slice(known.get(key, || Ok(pair.compare_slot(slot, used.as_ref())))?);
            }
        }
        let [before, after] = at.map(|at| json!(at.state.condition().map(|it| json!({"inverted": it.inverted}))));
        let condition = Finding::of_values(Kind::State, "conditional_rendering", [&before, &after]);
        findings.extend(condition);
        Ok(findings)
    }
}

/// A slot that only one side has follows from a difference in the shaders, the state or the arguments.
pub(crate) fn shared_slots(at: [&StepInputs; 2]) -> Vec<Slot> {
    at[0]
        .slots()
        .filter(|slot| at[1].slots().any(|other| other == *slot))
        .collect()
}
