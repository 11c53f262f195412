//! Decides when the records of steps are copied to the log.
//!
//! Each copy is a nest of loops in a software rasteriser, whose compiler takes minutes for a hundred of them. So a
//! record waits in a place of its own in a private array. Code runs at most once between two starts of the innermost
//! loop or function around it, so the records of that region are copied at its start, and all of them at the end.
//! A function that is called from one place belongs to the region of that place.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::spirv::Op;

use super::calls::is_milestone;
use super::layout::{ENTRY_WORDS, EntryRange, HEADER_WORDS};
use super::steps::{PlannedStep, StepPlanner};
use super::words::logged_words;
use crate::EntryPoint;
use crate::module::{Id, Instruction};

/// The most values in one record. Longer blocks are split.
const VALUES_PER_RECORD: usize = 32;
/// LLVM's time grows with the square of the stores to one array.
const ARRAY_ENTRIES: u32 = 64;
/// A GPU reserves the arrays for each of its threads. Records that do not fit are copied at once.
const MAX_ARRAYS: usize = 16;
/// A shader that would log more entries leaves out the steps that only move values about.
const COMPLETE_ENTRIES: u32 = 192;

pub(super) struct StepRecord {
    /// Of the instruction that it is written before.
    pub position: usize,
    pub steps: Vec<PlannedStep>,
    pub entry_count: u32,
    /// Where it waits.
    pub place: Option<EntryRange>,
    /// The label that starts its region.
    region: Id,
}

/// Records that wait side by side.
#[derive(Default)]
pub(super) struct FlushRegion {
    pub places: Vec<EntryRange>,
    /// Indices in [`Schedule::records`].
    pub records: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Schedule {
    pub records: Vec<StepRecord>,
    /// By the position of the instruction that they are copied before. The entry function's outer code has none.
    pub regions: HashMap<usize, FlushRegion>,
    /// The entries of each array.
    pub arrays: Vec<u32>,
}

impl Schedule {
    pub fn of(entry: &EntryPoint<'_>) -> Self {
        let complete = Self::plan(entry, false);
        let entry_count = complete
            .records
            .iter()
            .map(|record| record.entry_count)
            .fold(0, u32::saturating_add);
        if entry_count <= COMPLETE_ENTRIES {
            complete
        } else {
            Self::plan(entry, true)
        }
    }

    fn plan(entry: &EntryPoint<'_>, is_brief: bool) -> Self {
        let module = entry.module;
        let mut planner = StepPlanner::new(entry.module, is_brief);
        let mut schedule = Self::default();
        // By label: the first place in its block at which code can be added.
        let mut starts = HashMap::new();
        let mut call_counts = HashMap::<Id, u32>::new();
        for callee in entry.functions().into_iter().flat_map(|it| module.callees(it)) {
            *call_counts.entry(callee).or_default() += 1;
        }
        // A function comes after its only caller.
        let mut inherited = HashMap::from([(entry.function, 0)]);
        for function in entry.functions() {
            let body = module.function_body(function);
            let loops = innermost_loops(body);
            let mut waiting = Vec::new();
            let mut block = 0;
            let first_block = body
                .iter()
                .find(|it| it.op == Op::Label)
                .map_or(0, |label| label.result);
            let outermost = inherited.get(&function).copied().unwrap_or(first_block);
            for (position, instruction) in module.function_range(function).zip(body) {
                let mut step = planner.visit(instruction);
                // It has no value to wait for, and nothing may run after it.
                waiting.extend(step.take_if(|_| is_milestone(instruction)));
                block = if instruction.op == Op::Label {
                    instruction.result
                } else {
                    block
                };
                // Nothing may come before a phi or a parameter.
                let can_split = step.is_some() && !matches!(instruction.op, Op::Phi | Op::FunctionParameter);
                if leaves_block(instruction) || (can_split && waiting.len() >= VALUES_PER_RECORD) {
                    starts.entry(block).or_insert(position);
                    let steps: Vec<PlannedStep> = std::mem::take(&mut waiting);
                    let words = steps
                        .iter()
                        .flat_map(|step| &step.logged)
                        .map(|(_, it)| logged_words(module, it));
                    let entry_count = (HEADER_WORDS + words.sum::<usize>()).div_ceil(ENTRY_WORDS) as u32;
                    let region = loops.get(&block).copied().unwrap_or(outermost);
                    if instruction.op == Op::FunctionCall && call_counts[&instruction.operand(0)] == 1 {
                        inherited.insert(instruction.operand(0), region);
                    }
                    let record = StepRecord {
                        position,
                        steps,
                        entry_count,
                        place: None,
                        region,
                    };
                    schedule
                        .records
                        .extend(Some(record).filter(|record| !record.steps.is_empty()));
                }
                waiting.extend(step);
            }
        }
        schedule.place_records(&starts);
        schedule
    }

    fn place_records(&mut self, starts: &HashMap<Id, usize>) {
        let mut by_region = BTreeMap::<Id, Vec<usize>>::new();
        (0..)
            .zip(&self.records)
            .for_each(|(index, record)| by_region.entry(record.region).or_default().push(index));
        for (label, records) in by_region {
            let mut region = FlushRegion::default();
            for index in records {
                let Some(place) = self.take_place(self.records[index].entry_count) else {
                    continue;
                };
                match region.places.last_mut().filter(|last| last.array == place.array) {
                    Some(last) => last.entries.end = place.entries.end,
                    None => region.places.push(place.clone()),
                }
                self.records[index].place = Some(place);
                region.records.push(index);
            }
            if let Some(start) = starts.get(&label).filter(|_| label != 0) {
                self.regions.insert(*start, region);
            }
        }
    }

    fn take_place(&mut self, entry_count: u32) -> Option<EntryRange> {
        if self.arrays.last().is_none_or(|used| used + entry_count > ARRAY_ENTRIES) {
            (self.arrays.len() < MAX_ARRAYS && entry_count <= ARRAY_ENTRIES).then(|| self.arrays.push(0))?;
        }
        let array = self.arrays.len() - 1;
        self.arrays[array] += entry_count;
        Some(EntryRange {
            array,
            entries: self.arrays[array] - entry_count..self.arrays[array],
        })
    }
}

/// For each block of a function that lies on a cycle, the header of the innermost one.
fn innermost_loops(body: &[Instruction]) -> HashMap<Id, Id> {
    let (mut order, mut headers, mut predecessors, mut block) =
        (HashMap::new(), Vec::new(), HashMap::<Id, Vec<Id>>::new(), 0);
    for instruction in body {
        let targets: Vec<_> = match instruction.op {
            Op::Label => {
                block = instruction.result;
                order.insert(block, order.len());
                continue;
            }
            Op::LoopMerge => {
                headers.push(block);
                continue;
            }
            Op::Branch => vec![instruction.operand(0)],
            Op::BranchConditional => vec![instruction.operand(1), instruction.operand(2)],
            Op::Switch => instruction.operands_from(1).iter().step_by(2).copied().collect(),
            _ => continue,
        };
        targets
            .into_iter()
            .for_each(|target| predecessors.entry(target).or_default().push(block));
    }
    // A block comes after those that dominate it, so an inner header comes after an outer one.
    let mut loops = HashMap::new();
    for header in headers {
        let mut unvisited = vec![header];
        let mut members = HashSet::new();
        while let Some(block) = unvisited.pop() {
            if members.insert(block) {
                unvisited.extend(
                    predecessors
                        .get(&block)
                        .into_iter()
                        .flatten()
                        .filter(|it| order.get(it) >= order.get(&header)),
                );
            }
        }
        loops.extend(members.into_iter().map(|member| (member, header)));
    }
    loops
}

/// Whether other code may run, or the invocation end, after this instruction. A merge must stay next to its branch.
fn leaves_block(instruction: &Instruction) -> bool {
    use Op::*;
    let is_merge = matches!(instruction.op, SelectionMerge | LoopMerge);
    let is_branch = matches!(instruction.op, Branch | BranchConditional | Switch | FunctionCall);
    let is_exit = matches!(instruction.op, Return | ReturnValue | Unreachable);
    let is_handover = is_milestone(instruction) || instruction.op == ReportIntersectionKHR;
    is_merge || is_branch || is_exit || is_handover || instruction.is_discard()
}
