//! Queries, as they will be once all submitted work has run.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use vkreel_commands::QueryPoolInfo;

/// What a query that has been reset at some time holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryStatus {
    Reset,
    Available,
    /// Available since before the keyframe that the capture starts with. No call can give a query a value, so a
    /// replay has it only among the [`SavedQueries`].
    Restored,
}

/// The values of some queries of one pool. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct SavedQueries(Arc<BTreeMap<u32, Box<[u64]>>>);

impl SavedQueries {
    /// Takes the queries that are available among 64-bit results, each of which ends with its availability.
    pub fn add(&mut self, first: u32, values_per_query: u32, results: &[u8]) {
        let words: Vec<_> = results.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        for (query, result) in (first..u32::MAX).zip(words.chunks_exact(values_per_query as usize + 1)) {
            if let Some((1.., values)) = result.split_last() {
                Arc::make_mut(&mut self.0).insert(query, values.into());
            }
        }
    }

    /// A query's values, without its availability; `None` if none are saved.
    pub fn get(&self, query: u32) -> Option<&[u64]> {
        self.0.get(&query).map(|values| &**values)
    }

    /// Those of these queries that have values, in order.
    pub fn among(&self, queries: Range<u32>) -> impl Iterator<Item = (u32, &[u64])> {
        self.0.range(queries).map(|(query, values)| (*query, &**values))
    }

    /// These queries are reset or written again.
    pub fn forget(&mut self, queries: Range<u32>) {
        if self.among(queries.clone()).next().is_some() {
            let values = Arc::make_mut(&mut self.0);
            values.extract_if(queries, |_, _| true).for_each(drop);
        }
    }
}

/// A query pool, and the status of its queries.
#[derive(Clone, Debug)]
pub struct QueryPool {
    pub info: QueryPoolInfo,
    /// Of the restored queries, those whose values the keyframe holds.
    pub saved: SavedQueries,
    /// The end and the status of each run of queries, by its start. A query in no run has never been reset.
    runs: BTreeMap<u32, (u32, QueryStatus)>,
}

/// It ends at the last number that a query can have.
pub fn query_range(first: u32, count: u32) -> Range<u32> {
    first..first.saturating_add(count)
}

impl QueryPool {
    pub(crate) fn new(info: QueryPoolInfo) -> Self {
        Self {
            info,
            saved: SavedQueries::default(),
            runs: BTreeMap::new(),
        }
    }

    /// `None` for a query that has never been reset.
    pub fn status(&self, query: u32) -> Option<QueryStatus> {
        let (_, &(end, status)) = self.runs.range(..=query).next_back()?;
        (query < end).then_some(status)
    }

    /// The queries that have been reset at some time, in order.
    pub fn runs(&self) -> impl Iterator<Item = (Range<u32>, QueryStatus)> {
        self.runs.iter().map(|(start, (end, status))| (*start..*end, *status))
    }

    /// Whether any of these queries is restored without its value.
    pub(crate) fn lacks_values(&self, queries: &Range<u32>) -> bool {
        let earlier = self.runs.range(..queries.end).rev();
        let overlapping = earlier.take_while(|(_, (end, _))| queries.start < *end);
        let restored = overlapping.filter(|(_, (_, status))| *status == QueryStatus::Restored);
        let mut parts = restored.map(|(start, (end, _))| queries.start.max(*start)..queries.end.min(*end));
        parts.any(|part| self.saved.among(part.clone()).count() < part.len())
    }

    pub(crate) fn set(&mut self, queries: Range<u32>, status: QueryStatus) {
        let mut start = queries.start;
        let end = queries.end.min(self.count);
        if start >= end {
            return;
        }
        self.saved.forget(start..end);
        self.split_at(start);
        self.split_at(end);
        self.runs.extract_if(start..end, |_, _| true).for_each(drop);
        let last_before = self.runs.range(..start).next_back();
        if let Some((before, _)) = last_before.filter(|(_, run)| **run == (start, status)) {
            start = *before;
        }
        self.runs.insert(start, (end, status));
    }

    fn split_at(&mut self, query: u32) {
        let last_before = self.runs.range_mut(..query).next_back();
        if let Some((_, run)) = last_before.filter(|(_, run)| query < run.0) {
            let rest = *run;
            run.0 = query;
            self.runs.insert(query, rest);
        }
    }
}
