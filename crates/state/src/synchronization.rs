//! Fences, semaphores, events and queries, as they will be once all submitted work has run.

use std::collections::BTreeMap;
use std::ops::Range;

use vkreel_codec::Ref;
use vulkanalia::vk;

#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub is_signalled: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Semaphore {
    pub is_timeline: bool,
    /// 1 for a binary semaphore that is signalled. Signals of work that is still blocked are not counted.
    pub value: u64,
    /// Something outside the capture may signal it.
    pub is_external: bool,
}

impl Semaphore {
    pub(crate) fn new(info: Ref<vk::SemaphoreCreateInfo>) -> Self {
        let typed = info.find::<vk::SemaphoreTypeCreateInfo>();
        let timeline = typed.filter(|typed| typed.semaphore_type == vk::SemaphoreType::TIMELINE);
        let value = timeline.map_or(0, |timeline| timeline.initial_value);
        Self { is_timeline: timeline.is_some(), value, is_external: false }
    }

    pub(crate) fn signal(&mut self, value: u64) {
        self.value = if self.is_timeline { self.value.max(value) } else { 1 };
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub is_set: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryStatus {
    Reset,
    Available,
    /// Available since before the keyframe that the capture starts with, which cannot hold its value.
    Restored,
}

#[derive(Clone, Debug)]
pub struct QueryPool {
    pub query_type: vk::QueryType,
    pub count: u32,
    /// The end and the status of each run of queries, by its start. A query in no run has never been reset.
    runs: BTreeMap<u32, (u32, QueryStatus)>,
}

impl QueryPool {
    pub(crate) fn new(info: &vk::QueryPoolCreateInfo) -> Self {
        Self { query_type: info.query_type, count: info.query_count, runs: BTreeMap::new() }
    }

    /// `None` for a query that has never been reset.
    pub fn status(&self, query: u32) -> Option<QueryStatus> {
        self.runs.range(..=query).next_back().filter(|(_, (end, _))| query < *end).map(|(_, (_, status))| *status)
    }

    pub fn runs(&self) -> impl Iterator<Item = (Range<u32>, QueryStatus)> {
        self.runs.iter().map(|(start, (end, status))| (*start..*end, *status))
    }

    pub(crate) fn has_restored(&self, queries: &Range<u32>) -> bool {
        let mut overlapping = self.runs.range(..queries.end).rev().take_while(|(_, (end, _))| queries.start < *end);
        overlapping.any(|(_, (_, status))| *status == QueryStatus::Restored)
    }

    pub(crate) fn set(&mut self, queries: Range<u32>, status: QueryStatus) {
        let (mut start, end) = (queries.start, queries.end.min(self.count));
        if start >= end {
            return;
        }
        self.split_at(start);
        self.split_at(end);
        self.runs.extract_if(start..end, |_, _| true).for_each(drop);
        if let Some((before, _)) = self.runs.range(..start).next_back().filter(|(_, run)| **run == (start, status)) {
            start = *before;
        }
        self.runs.insert(start, (end, status));
    }

    fn split_at(&mut self, query: u32) {
        if let Some((_, run)) = self.runs.range_mut(..query).next_back().filter(|(_, run)| query < run.0) {
            let rest = *run;
            run.0 = query;
            self.runs.insert(query, rest);
        }
    }
}
