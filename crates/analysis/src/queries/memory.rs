//! Where memory goes. These look at the whole file, which may be a VMA recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_memory::{
    AllocationStatistics, MemoryChurn, MemoryDifference, MemoryKind, MemoryMap, MemoryObject, MemoryObjects,
    MemoryReport, MemoryTimeline, When,
};

use crate::{GpuUse, Inspector, Query, QueryError, Result, memory_error};

macro_rules! memory_queries {
    ($($query:ident $name:literal -> $output:ty = |$this:pat_param, $frame:ident| $body:expr;)*) => {$(
        impl Query for $query {
            const NAME: &'static str = $name;
            const GPU: GpuUse = GpuUse::Never;
            type Output = $output;

            fn run(&self, $frame: &Inspector) -> Result<$output> {
                let $this = self;
                Ok($body)
            }
        }
    )*};
}

/// Where memory goes in the whole run: its peak, leaks, aliases, unused resources and churn.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMemoryReport {
    /// The most rows in each list but that of leaks; 20 by default.
    pub limit: Option<u32>,
}

/// The bytes allocated and used over time: in all, in each heap and in each memory type.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMemoryTimeline {
    /// The most points; 1000 by default. Each keeps the peak of the steps that it stands for.
    pub points: Option<u32>,
    /// The first step to cover.
    pub first_step: Option<u32>,
    /// The last step to cover.
    pub last_step: Option<u32>,
}

/// Each block of device memory with the resources, gaps and aliases in it, at the end of the frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetMemoryMap {
    /// After this step of the timeline instead.
    pub step: Option<u32>,
    /// At the peak instead.
    #[serde(default)]
    pub at_peak: bool,
    /// Only the block with this id.
    pub block: Option<u64>,
    /// Only this many of the largest blocks.
    pub limit: Option<u32>,
}

/// The buffers and images that are live at the end of the frame, with their memory and lifetimes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListMemoryResources {
    /// After this step of the timeline instead.
    pub step: Option<u32>,
    /// At the peak instead.
    #[serde(default)]
    pub at_peak: bool,
    /// All of the whole run instead.
    #[serde(default)]
    pub whole_run: bool,
    /// Only those of this kind.
    pub kind: Option<MemoryKind>,
    /// Only those whose names hold this text, in any letter case.
    pub name: Option<String>,
    /// Only this many of the largest.
    pub limit: Option<u32>,
}

/// What was still live when its device or allocator was destroyed, with call stacks where they were recorded.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListMemoryLeaks {}

/// What was still live when its device or allocator was destroyed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryLeakList {
    pub leaks: Vec<MemoryObject>,
}

/// What is allocated and freed frame after frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListMemoryChurn {
    /// Only this many groups, those with the most bytes.
    pub limit: Option<u32>,
}

/// The groups of objects that are allocated and freed frame after frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryChurnList {
    pub churn: Vec<MemoryChurn>,
}

/// What was allocated and freed from the end of another frame to the end of this one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiffMemory {
    /// The other frame.
    pub from_frame: u64,
    /// Only this many of the largest in each list.
    pub limit: Option<u32>,
}

/// Counts of the VMA calls, their threads, and the values in their create infos.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetAllocationStatistics {}

fn rows(limit: Option<u32>) -> usize {
    limit.map_or(usize::MAX, |limit| limit as usize)
}

fn moment(step: Option<u32>, at_peak: bool, frame: &Inspector) -> Result<When> {
    match (step, at_peak) {
        (Some(_), true) => Err(QueryError::Usage("give step or at_peak, not both".to_owned())),
        (Some(step), false) => Ok(When::Step(step)),
        (None, true) => Ok(When::Peak),
        (None, false) => Ok(When::EndOfFrame(frame.number())),
    }
}

memory_queries! {
    GetMemoryReport "get_memory_report" -> MemoryReport = |query, frame| frame.memory().report(rows(query.limit.or(Some(20))));
    GetMemoryTimeline "get_memory_timeline" -> MemoryTimeline = |query, frame| {
        let first = query.first_step.unwrap_or(0);
        let last = query.last_step.unwrap_or(u32::MAX);
        frame.memory().timeline(first, last, query.points.unwrap_or(1000))
    };
    GetMemoryMap "get_memory_map" -> MemoryMap = |query, frame| {
        frame.memory().map(moment(query.step, query.at_peak, frame)?, query.block, rows(query.limit)).map_err(memory_error)?
    };
    ListMemoryResources "list_memory_resources" -> MemoryObjects = |query, frame| {
        if query.whole_run && (query.step.is_some() || query.at_peak) {
            return Err(QueryError::Usage("whole_run cannot go with step or at_peak".to_owned()));
        }
        let when = Some(moment(query.step, query.at_peak, frame)?).filter(|_| !query.whole_run);
        frame.memory().resources(when, query.kind, query.name.as_deref().unwrap_or_default(), rows(query.limit)).map_err(memory_error)?
    };
    ListMemoryLeaks "list_memory_leaks" -> MemoryLeakList = |_, frame| MemoryLeakList { leaks: frame.memory().leaks() };
    ListMemoryChurn "list_memory_churn" -> MemoryChurnList = |query, frame| {
        MemoryChurnList { churn: frame.memory().churn(rows(query.limit)) }
    };
    DiffMemory "diff_memory" -> MemoryDifference = |query, frame| {
        frame.memory().difference(query.from_frame, frame.number(), rows(query.limit)).map_err(memory_error)?
    };
    GetAllocationStatistics "get_allocation_statistics" -> AllocationStatistics = |_, frame| frame.memory().statistics(true);
}
