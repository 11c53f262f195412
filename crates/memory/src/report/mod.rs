//! The answers that need no GPU.

mod blocks;
mod churn;
mod items;
mod levels;
mod resources;
mod statistics;

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::blocks::*;
pub use self::churn::MemoryChurn;
use self::items::keep_first;
pub use self::items::{MemoryMoment, MemoryObject, When};
pub use self::levels::{MemoryScope, MemorySeries, MemoryTimeline};
pub use self::resources::{MemoryDifference, MemoryObjects};
pub use self::statistics::*;
use crate::AllocatorResult;
use crate::history::{CreateParams, History, MemoryKind, NONE, Resource, Step};

/// What a whole capture or VMA recording does with memory.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryReport {
    /// `capture` or `vma_recording`.
    pub source: String,
    /// The blocks are simulated, since a VMA recording holds none, and so are the figures that come from them.
    pub is_estimate: bool,
    pub devices: Vec<String>,
    pub frames: usize,
    /// A capture's calls of `vkAllocateMemory`, or a recording's VMA allocations.
    pub allocations: usize,
    /// The `VkDeviceMemory` objects that were ever allocated, and the most at once.
    pub blocks: usize,
    pub peak_blocks: u64,
    /// The most device memory that was allocated at once.
    pub peak_bytes: u64,
    /// The most that resources held at once.
    pub peak_used_bytes: u64,
    /// What no resource held of `peak_bytes`, when that was at its fullest.
    pub waste_bytes: u64,
    /// That moment, and the resources that were live then.
    pub peak_at: Option<MemoryMoment>,
    pub live_at_peak: MemoryObjects,
    pub heaps: Vec<MemoryScope>,
    pub types: Vec<MemoryScope>,
    /// Of the resources that had memory, those with the most at the peak first.
    pub by_kind: Vec<ResourceGroup>,
    pub by_name: Vec<ResourceGroup>,
    pub aliases: Vec<MemoryAlias>,
    pub unused: MemoryObjects,
    pub churn: Vec<MemoryChurn>,
    /// Everything that was live when its device or allocator was destroyed.
    pub leaks: Vec<MemoryObject>,
    /// The resources whose device or allocator the file does not see destroyed.
    pub live_at_end: MemoryObjects,
    pub statistics: AllocationStatistics,
    /// Filled in by whoever replays.
    pub allocators: Vec<AllocatorResult>,
    pub notes: Vec<String>,
    /// Whether the whole file could be read.
    pub complete: bool,
}

/// The totals of the resources that share a name or a class of usage.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ResourceGroup {
    /// Null where the group mixes kinds.
    pub kind: Option<MemoryKind>,
    /// The name, or the class of usage. Null for the resources without a name.
    pub name: Option<String>,
    /// Over the whole run.
    pub count: u64,
    pub total_bytes: u64,
    pub count_at_peak: u64,
    pub bytes_at_peak: u64,
}

impl History {
    /// Each list but that of leaks has at most `limit` rows.
    pub fn report(&self, limit: usize) -> MemoryReport {
        let peaks = self.peaks();
        let peak = peaks.step.unwrap_or(0);
        let scopes = self.scopes(&peaks).into_iter().map(|(_, scope)| scope);
        let (types, heaps) = scopes.partition(|it| it.memory_type.is_some());
        let block_changes = self.layout.changes.iter().filter(|change| change.is_block);
        let block_counts = block_changes.scan(0, |count, change| {
            Some(*count + change.bytes.signum()).inspect(|now| *count = *now)
        });
        let class_of = |it: &Resource| (it.params.class().0, Some(it.params.class().1));
        let name_of = |it: &Resource| (it.name.index(), self.names.get(it.name));
        let mut aliases = self.aliases();
        keep_first(&mut aliases, limit, |alias| {
            (Reverse(alias.shared_bytes), alias.block, alias.offset)
        });
        MemoryReport {
            source: if self.is_recording { "vma_recording" } else { "capture" }.to_owned(),
            is_estimate: self.is_recording,
            devices: self.gpus.iter().map(|gpu| gpu.name.clone()).collect(),
            frames: self.frames.len(),
            allocations: if self.is_recording {
                self.listed_count
            } else {
                self.layout.blocks.len()
            },
            blocks: self.layout.blocks.len(),
            peak_blocks: block_counts.max().unwrap_or(0) as u64,
            peak_bytes: peaks.fullest.allocated,
            peak_used_bytes: peaks.highest[0].used,
            waste_bytes: peaks.fullest.allocated.saturating_sub(peaks.fullest.used),
            peak_at: self.moment(peak),
            live_at_peak: self.select(limit, |resource| resource.life.holds(peak) && resource.binding != NONE),
            heaps,
            types,
            by_kind: self.groups(CreateParams::CLASS_COUNT, class_of, peak, usize::MAX),
            by_name: self.groups(self.names.len() + 1, name_of, peak, limit),
            aliases,
            unused: self.unused(limit),
            churn: self.churn(limit),
            leaks: self.leaks(),
            live_at_end: self.select(limit, |resource| resource.life.is_open()),
            statistics: self.statistics(false),
            allocators: Vec::new(),
            notes: self.report_notes(),
            complete: self.damage.is_none(),
        }
    }

    /// `group_of` gives the number of a resource's group, which is below `count`, and its name.
    fn groups<'a>(
        &self,
        count: usize,
        group_of: impl Fn(&Resource) -> (usize, Option<&'a str>),
        peak: Step,
        limit: usize,
    ) -> Vec<ResourceGroup> {
        let mut groups: Vec<Option<(&Resource, ResourceGroup)>> = vec![None; count];
        for resource in self.listed().iter().filter(|resource| resource.binding != NONE) {
            let kind = Some(resource.params.kind());
            let size = resource.requirements.size;
            let (_, group) = groups[group_of(resource).0].get_or_insert_with(|| (resource, ResourceGroup::default()));
            group.kind = kind.filter(|_| group.count == 0 || group.kind == kind);
            group.count += 1;
            group.total_bytes = group.total_bytes.saturating_add(size);
            if resource.life.holds(peak) {
                group.count_at_peak += 1;
                group.bytes_at_peak = group.bytes_at_peak.saturating_add(size);
            }
        }
        let mut groups: Vec<_> = groups.into_iter().flatten().collect();
        keep_first(&mut groups, limit, |(first, group)| {
            (Reverse((group.bytes_at_peak, group.total_bytes)), first.id)
        });
        let named = |(first, group)| {
            let name = group_of(first).1.map(str::to_owned);
            ResourceGroup { name, ..group }
        };
        groups.into_iter().map(named).collect()
    }

    fn report_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.is_recording {
            notes.push("a recording holds no blocks and no image sizes: they are estimated by playing it through VMA 3 on a model of its device");
        }
        if self.gpu().is_assumed && !self.calls.is_empty() {
            notes.push("the file does not describe its device's memory: a common discrete GPU is assumed");
        }
        if !self.is_recording && self.listed().iter().any(|it| it.is_estimate && it.binding != NONE) {
            notes.push("the capture lacks some resources' sizes, which are estimated");
        }
        notes.into_iter().map(String::from).chain(self.notes.to_vec()).collect()
    }
}
