//! The map of each block: its resources, gaps and aliases.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::{MemoryMoment, When, describe, keep_first, total};
use crate::Result;
use crate::history::{Binding, Block, History, MemoryKind, MemoryUse, NONE, Step};

/// The blocks that are live at one moment, with what lies in each.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryMap {
    /// Null before the first call.
    pub at: Option<MemoryMoment>,
    /// The blocks and offsets are simulated, since a VMA recording holds none.
    pub is_estimate: bool,
    pub count: usize,
    pub bytes: u64,
    pub used_bytes: u64,
    /// The largest first.
    pub blocks: Vec<MemoryBlock>,
}

/// One `VkDeviceMemory`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryBlock {
    pub id: u64,
    pub name: Option<String>,
    pub device: usize,
    pub heap: u32,
    pub memory_type: u32,
    pub bytes: u64,
    /// A byte that several resources hold counts once.
    pub used_bytes: u64,
    pub is_dedicated: bool,
    /// In order of offset.
    pub resources: Vec<PlacedResource>,
    pub gaps: Vec<MemoryGap>,
    pub aliases: Vec<MemoryAlias>,
}

/// A resource in a block, at an offset in bytes from the block's start.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlacedResource {
    pub id: u64,
    pub kind: MemoryKind,
    /// As in the report's `by_kind`.
    pub class: String,
    pub name: Option<String>,
    pub description: String,
    pub offset: u64,
    pub bytes: u64,
    pub used: MemoryUse,
}

/// Bytes of a block that no resource holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryGap {
    pub offset: u64,
    pub bytes: u64,
}

/// A run of resources in one block, each of which overlaps another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryAlias {
    pub block: u64,
    pub step: u32,
    /// The whole run.
    pub offset: u64,
    pub bytes: u64,
    /// The bytes that more than one of them holds.
    pub shared_bytes: u64,
    pub resources: Vec<u64>,
    pub names: Vec<Option<String>>,
}

impl History {
    /// The largest `limit` blocks that are live at a moment, or only the one with this id.
    pub fn map(&self, when: When, id: Option<u64>, limit: usize) -> Result<MemoryMap> {
        let step = self.step_at(when)?;
        let is_wanted =
            |block: &Block| step.is_some_and(|step| block.life.holds(step)) && id.is_none_or(|id| id == block.id);
        let numbered = (0..).zip(&self.layout.blocks);
        let mut live = Vec::from_iter(numbered.filter(|(_, block)| is_wanted(block)));
        let count = live.len();
        let level = self.level_at(step);
        keep_first(&mut live, limit, |(index, block)| (Reverse(block.size), *index));
        let blocks = self.block_maps(live.into_iter().map(|(index, _)| (index, step.unwrap_or(0))).collect());
        let at = step.and_then(|step| self.moment(step));
        Ok(MemoryMap {
            at,
            is_estimate: self.is_recording,
            count,
            bytes: level.allocated,
            used_bytes: level.used,
            blocks,
        })
    }

    /// The aliases of each block at the moment when it had the most shared bytes.
    pub(super) fn aliases(&self) -> Vec<MemoryAlias> {
        let most_aliased = (0..).zip(self.layout.blocks.iter().map(|block| block.most_aliased));
        let maps = self.block_maps(most_aliased.filter(|(_, step)| *step != NONE).collect());
        maps.into_iter().flat_map(|block| block.aliases).collect()
    }

    fn block_maps(&self, wanted: Vec<(u32, Step)>) -> Vec<MemoryBlock> {
        let mut contents = FxHashMap::from_iter(wanted.iter().map(|(block, step)| (*block, (*step, Vec::new()))));
        for binding in self.layout.bindings.iter().filter(|_| !wanted.is_empty()) {
            if let Some((step, bindings)) = contents.get_mut(&binding.block)
                && binding.life.holds(*step)
            {
                bindings.push(binding);
            }
        }
        let map = |(index, _): &(u32, Step)| {
            let (step, bindings) = contents.remove(index)?;
            Some(self.block_map(&self.layout.blocks[*index as usize], step, bindings))
        };
        wanted.iter().filter_map(map).collect()
    }

    fn block_map(&self, block: &Block, step: Step, mut bindings: Vec<&Binding>) -> MemoryBlock {
        bindings.sort_by_key(|binding| binding.offset);
        let resources: Vec<_> = bindings.into_iter().map(|binding| self.placed(binding)).collect();
        let mut gaps = Vec::new();
        let mut add_gap = |offset: u64, end: u64| {
            let bytes = end.saturating_sub(offset);
            gaps.extend((bytes > 0).then_some(MemoryGap { offset, bytes }));
        };
        let mut aliases = Vec::new();
        let mut end = 0;
        let mut rest = &resources[..];
        while let Some(first) = rest.first() {
            add_gap(end, first.offset);
            let mut count = 1;
            let mut shared_bytes = 0;
            let mut shared_end = 0;
            end = first.offset + first.bytes;
            while let Some(next) = rest.get(count).filter(|next| next.offset < end) {
                let overlap_end = end.min(next.offset + next.bytes);
                shared_bytes += overlap_end.saturating_sub(next.offset.max(shared_end));
                count += 1;
                shared_end = shared_end.max(overlap_end);
                end = end.max(next.offset + next.bytes);
            }
            aliases.extend((count > 1).then(|| MemoryAlias {
                block: block.id,
                step,
                offset: first.offset,
                bytes: end - first.offset,
                shared_bytes,
                resources: rest[..count].iter().map(|resource| resource.id).collect(),
                names: rest[..count].iter().map(|resource| resource.name.clone()).collect(),
            }));
            rest = &rest[count..];
        }
        add_gap(end, block.size);
        let device = usize::from(block.memory_type.gpu);
        let memory_type = block.memory_type.index;
        MemoryBlock {
            id: block.id,
            name: self.name_of(block.name),
            device,
            heap: self.gpus[device].types[usize::from(memory_type)].heap,
            memory_type: memory_type.into(),
            bytes: block.size,
            used_bytes: block.size - total(gaps.iter().map(|gap| gap.bytes)),
            is_dedicated: block.is_dedicated,
            resources,
            gaps,
            aliases,
        }
    }

    fn placed(&self, binding: &Binding) -> PlacedResource {
        let resource = &self.resources[binding.resource as usize];
        PlacedResource {
            id: resource.id,
            kind: resource.params.kind(),
            class: resource.params.class().1.to_owned(),
            name: self.name_of(resource.name),
            description: describe(&resource.params),
            offset: binding.offset,
            bytes: binding.size,
            used: resource.usage,
        }
    }
}
