//! Compares the acceleration structures that the steps of two frames trace rays through.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::json;
use vkreel_analysis::Result;
use vkreel_codec::ids::StructureId;
use vkreel_commands::StructureInputs;

use super::remote::{self, Stop};
use super::search::FrameSearch;
use super::side_replay::Wanted;
use super::side_structures::StructureDigest;
use crate::Kind;
use crate::structure::{Finding, Row, first_geometry_difference};

type Pair = [StructureId; 2];

/// What a frame's comparison of structures has found, each with the row that traces through it.
#[derive(Default)]
pub(crate) struct StructureFindings {
    pub findings: Vec<(usize, Finding)>,
    /// As sentences.
    pub not_compared: Vec<(usize, String)>,
}

impl FrameSearch<'_, '_> {
    /// Rows after the frame's last build are compared at its end, which costs no further replay.
    pub(super) fn compare_structures(&mut self) -> Result<StructureFindings> {
        let aligned = self.aligned;
        let is_build = |row: &Row| {
            let builds = |side: usize| row[side].is_some_and(|it| aligned.frames[side].steps[it].changes_structures);
            builds(0) || builds(1)
        };
        let builds = Vec::from_iter((0..aligned.rows.len()).filter(|row| is_build(&aligned.rows[*row])));
        // By the number of builds before them, and the pair.
        let mut readers = BTreeMap::<(usize, Pair), Vec<usize>>::new();
        let mut top_levels = None;
        for (row, steps) in aligned.paired_rows() {
            let [first, second] = [0, 1].map(|side| &aligned.frames[side].steps[steps[side]]);
            let mut pairs = Vec::from_iter(first.structures.iter().zip(&second.structures).map(|it| [*it.0, *it.1]));
            if first.finds_structures {
                let all = top_levels.take().map_or_else(|| self.top_levels(), Ok)?;
                pairs.extend(&*top_levels.insert(all));
            }
            for pair in pairs {
                readers
                    .entry((builds.partition_point(|it| *it < row), pair))
                    .or_default()
                    .push(row);
            }
        }
        let mut found = StructureFindings::default();
        for ((builds_before, pair), rows) in readers {
            let mut stops = self.stops(rows[0], true);
            let mut digests = None;
            if builds_before == builds.len() {
                digests = self.digests(self.ends(), pair, false)?;
                stops = if digests.is_some() { self.ends() } else { stops };
            }
            let Some(digests) = digests.map_or_else(|| self.digests(stops, pair, false), |it| Ok(Some(it)))? else {
                continue;
            };
            let mut unknown = (0..2).flat_map(|side| digests[side].unknown.iter().map(move |it| (side, it)));
            if let Some((side, (id, cause))) = unknown.next() {
                let name = aligned.frames[side].model.objects().name(*id);
                let sentence = format!("The acceleration structure '{name}' was not compared, as {cause}.");
                found
                    .not_compared
                    .extend(rows.iter().map(|row| (*row, sentence.clone())));
            } else if digests[0].hash != digests[1].hash {
                let key = (pair, digests.each_ref().map(|it| it.hash));
                if !self.search.structures.contains_key(&key) {
                    let finding = self.structure_finding(stops, pair)?;
                    self.search.structures.insert(key, finding);
                }
                let finding = &self.search.structures[&key];
                found
                    .findings
                    .extend(rows.iter().filter_map(|row| Some((*row, finding.clone()?))));
            }
        }
        Ok(found)
    }

    /// All that a shader may find by an address.
    fn top_levels(&mut self) -> Result<Vec<Pair>> {
        let (stops, wanted) = (self.ends(), [Wanted::TopLevels, Wanted::TopLevels]);
        let [first, _] = remote::ask(&mut self.search.remotes, stops, wanted, false, self.progress)?;
        let pair = |id: StructureId| Some([id, self.aligned.counterparts().second(id)?.cast()]);
        Ok(first.top_levels.into_iter().filter_map(pair).collect())
    }

    fn digests(&mut self, stops: [Stop; 2], pair: Pair, wants_bytes: bool) -> Result<Option<[StructureDigest; 2]>> {
        let wanted = pair.map(Wanted::Structure);
        self.stands_at = Some(stops);
        let [first, second] = remote::ask(&mut self.search.remotes, stops, wanted, wants_bytes, self.progress)?;
        Ok(first.structure.zip(second.structure).map(Into::into))
    }

    fn inputs(&mut self, stops: [Stop; 2], pair: Pair) -> Result<Option<([StructureInputs; 2], [StructureDigest; 2])>> {
        let decode = |digests: [StructureDigest; 2]| {
            let [first, second] = digests.each_ref().map(|it| StructureInputs::decode(&it.inputs));
            Some(([first?, second?], digests))
        };
        Ok(self.digests(stops, pair, true)?.and_then(decode))
    }

    /// `None` where they hold the same triangles in other formats or with other indices.
    fn structure_finding(&mut self, stops: [Stop; 2], pair: Pair) -> Result<Option<Finding>> {
        let aligned = self.aligned;
        let name = |side: usize, id: StructureId| aligned.frames[side].model.objects().name(id);
        let names = |pair: [Option<StructureId>; 2]| [0, 1].map(|side| json!(pair[side].map(|id| name(side, id))));
        let about = |finding: Finding, pair: Pair| finding.about(pair.map(StructureId::untyped));
        let Some((inputs, digests)) = self.inputs(stops, pair)? else {
            let summary = format!("'{}' has been built on one side only", name(0, pair[0]));
            return Ok(Some(about(Finding::new(Kind::Data, summary), pair)));
        };
        if aligned.counterparts().are_others(pair.map(StructureId::untyped)) {
            let [before, after] = names(pair.map(Some));
            if let Some(finding) = Finding::of_values(Kind::State, "acceleration_structure", [&before, &after]) {
                return Ok(Some(about(finding, pair)));
            }
        }
        if let Some(finding) = first_geometry_difference(&name(0, pair[0]), inputs.each_ref()) {
            return Ok(Some(about(finding, pair)));
        }
        let bottoms = digests.map(|it| {
            FxHashMap::from_iter(
                it.bottom_levels
                    .into_iter()
                    .map(|(reference, id, hash)| (reference, (id, hash))),
            )
        });
        let mut alike = Vec::new();
        for (index, (first, second)) in inputs[0].instances().zip(inputs[1].instances()).enumerate() {
            let own = [bottoms[0].get(&first.reference), bottoms[1].get(&second.reference)];
            let ids = own.map(|it| it.map(|(id, _)| *id));
            if own[0].map(|it| it.1) == own[1].map(|it| it.1) || alike.contains(&ids) {
                continue;
            }
            let finding = match ids {
                [Some(first), Some(second)] if !aligned.counterparts().are_others([first.into(), second.into()]) => {
                    let inputs = self.inputs(stops, [first, second])?;
                    let finding = inputs.and_then(|(it, _)| first_geometry_difference(&name(0, first), it.each_ref()));
                    finding.map(|it| about(it, [first, second]))
                }
                _ => {
                    let path = format!("'{}' instances[{index}].bottom_level", name(0, pair[0]));
                    Finding::of_leaves(Kind::Data, vec![(path, names(ids))]).map(|it| about(it, pair))
                }
            };
            if finding.is_some() {
                return Ok(finding);
            }
            alike.push(ids);
        }
        Ok(None)
    }
}
