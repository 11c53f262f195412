//! Lists of resources, and what changed between two frames.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::ObjectId;

use super::items::{MemoryObject, When, keep_first, total};
use crate::Result;
use crate::history::{History, Lifetime, MemoryKind, MemoryUse, NONE, Resource, Step};

/// Some resources or blocks: their totals, and the largest of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryObjects {
    /// Of all that match, however many are listed.
    pub count: usize,
    pub bytes: u64,
    /// The largest first.
    pub objects: Vec<MemoryObject>,
}

/// How memory differs between the ends of two frames.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryDifference {
    pub from_frame: u64,
    pub to_frame: u64,
    /// The change in device memory allocated, and in what resources hold of it.
    pub bytes: i64,
    pub used_bytes: i64,
    /// Live at the end of the second frame and not of the first, or the reverse.
    pub added_blocks: MemoryObjects,
    pub removed_blocks: MemoryObjects,
    pub added_resources: MemoryObjects,
    pub removed_resources: MemoryObjects,
}

fn is_live(life: Lifetime, step: Option<Step>) -> bool {
    step.is_some_and(|step| life.holds(step))
}

impl History {
    /// The largest first, and the earlier of equals.
    pub(super) fn select(&self, limit: usize, is_wanted: impl Fn(&Resource) -> bool) -> MemoryObjects {
        let mut resources = Vec::from_iter(self.listed().iter().filter(|resource| is_wanted(resource)));
        let count = resources.len();
        let bytes = total(resources.iter().map(|resource| resource.requirements.size));
        let order = |it: &&Resource| (Reverse(it.requirements.size), it.life.start, it.id);
        keep_first(&mut resources, limit, order);
        let objects = resources.iter().map(|it| self.resource_object(it)).collect();
        MemoryObjects { count, bytes, objects }
    }

    fn select_blocks(&self, limit: usize, is_wanted: impl Fn(Lifetime) -> bool) -> MemoryObjects {
        let mut blocks = Vec::from_iter(self.layout.blocks.iter().filter(|block| is_wanted(block.life)));
        let count = blocks.len();
        let bytes = total(blocks.iter().map(|block| block.size));
        blocks.sort_by_key(|block| Reverse(block.size));
        let objects = blocks.iter().take(limit).map(|it| self.block_object(it)).collect();
        MemoryObjects { count, bytes, objects }
    }

    /// The resources that are live at a moment, or ever, and whose names hold `name` in any letter case.
    pub fn resources(
        &self,
        when: Option<When>,
        kind: Option<MemoryKind>,
        name: &str,
        limit: usize,
    ) -> Result<MemoryObjects> {
        let step = when.map(|when| self.step_at(when)).transpose()?;
        let name = name.to_lowercase();
        let has_name = |own: Option<&str>| own.unwrap_or_default().to_lowercase().contains(&name);
        Ok(self.select(limit, |resource| {
            step.is_none_or(|step| is_live(resource.life, step))
                && kind.is_none_or(|kind| kind == resource.params.kind())
                && has_name(self.names.get(resource.name))
        }))
    }

    /// The resources that had memory, and that no submitted work could have read.
    pub fn unused(&self, limit: usize) -> MemoryObjects {
        self.select(limit, |resource| {
            resource.usage <= MemoryUse::OnlyWritten && resource.binding != NONE
        })
    }

    /// The resources that `measured` calls unused and, with `has_others`, those that no work could have read.
    pub fn measured_unused(
        &self,
        limit: usize,
        has_others: bool,
        measured: impl Fn(ObjectId) -> Option<MemoryUse>,
    ) -> MemoryObjects {
        let mut found = self.select(limit, |resource| {
            let own = measured(resource.id.into()).filter(|_| !resource.is_shared);
            let least = own.into_iter().chain(has_others.then_some(resource.usage)).min();
            least.is_some_and(|it| it <= MemoryUse::OnlyWritten) && resource.binding != NONE
        });
        for object in &mut found.objects {
            object.used = measured(object.id.into()).into_iter().chain(object.used).min();
        }
        found
    }

    /// What was live when its device or allocator was destroyed: blocks and then resources, the largest first.
    pub fn leaks(&self) -> Vec<MemoryObject> {
        let mut leaks = self.select_blocks(usize::MAX, |life| life.is_leak).objects;
        leaks.extend(self.select(usize::MAX, |resource| resource.life.is_leak).objects);
        leaks
    }

    /// What changed from the end of one frame to the end of another.
    pub fn difference(&self, from_frame: u64, to_frame: u64, limit: usize) -> Result<MemoryDifference> {
        let from = self.step_at(When::EndOfFrame(from_frame))?;
        let to = self.step_at(When::EndOfFrame(to_frame))?;
        let before = self.level_at(from);
        let after = self.level_at(to);
        let only_at = |here, there| move |life| is_live(life, here) && !is_live(life, there);
        Ok(MemoryDifference {
            from_frame,
            to_frame,
            bytes: after.allocated.wrapping_sub(before.allocated) as i64,
            used_bytes: after.used.wrapping_sub(before.used) as i64,
            added_blocks: self.select_blocks(limit, only_at(to, from)),
            removed_blocks: self.select_blocks(limit, only_at(from, to)),
            added_resources: self.select(limit, |resource| only_at(to, from)(resource.life)),
            removed_resources: self.select(limit, |resource| only_at(from, to)(resource.life)),
        })
    }
}
