//! What is made and freed frame after frame.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::keep_first;
use crate::history::{History, Lifetime, MemoryKind, Name};

/// Something that waits for frames in flight before it is freed still counts.
const MAX_FRAMES_LIVE: u32 = 4;
const MIN_CONSECUTIVE_FRAMES: usize = 3;
const MAX_NAMES: usize = 4;

/// Short-lived objects of one kind and usage that were made in consecutive frames.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryChurn {
    pub kind: MemoryKind,
    /// The first few distinct ones.
    pub names: Vec<String>,
    pub first_id: u64,
    pub count: u64,
    /// The number of frames in which one was made.
    pub frames: u64,
    pub first_frame: u64,
    pub last_frame: u64,
    pub min_bytes: u64,
    pub max_bytes: u64,
    pub total_bytes: u64,
    /// Where the first was made.
    pub stack: Vec<String>,
}

#[derive(Clone, Copy)]
struct ShortLived {
    id: u64,
    size: u64,
    kind: MemoryKind,
    /// A resource's usage, or a block's type.
    usage: u32,
    frame: u32,
    name: Name,
    stack: u32,
}

#[derive(Clone, Copy, Default)]
struct Streak {
    frame: u32,
    length: u32,
    longest: u32,
    /// Its place in the result, from 1.
    row: u32,
}

impl History {
    /// The most bytes first.
    pub fn churn(&self, limit: usize) -> Vec<MemoryChurn> {
        let last_frame = self.frames.last().copied().unwrap_or(0);
        let frame_if_brief = |life: Lifetime| {
            let made = self.calls.get(life.start as usize)?.frame;
            let freed = self.calls.get(life.end as usize)?.frame;
            // Teardown frees everything, so it counts only for what the last frame made.
            let is_in_run = u64::from(freed) <= last_frame || u64::from(made) == last_frame;
            let is_brief = !life.is_leak && freed.wrapping_sub(made) <= MAX_FRAMES_LIVE && is_in_run;
            (is_brief && life.start >= self.first_own_step).then_some(made)
        };
        let allocated = self.layout.blocks.iter().filter(|_| !self.is_recording);
        let blocks = allocated.filter_map(|block| {
            Some(ShortLived {
                id: block.id,
                size: block.size,
                kind: MemoryKind::Memory,
                usage: block.memory_type.index.into(),
                frame: frame_if_brief(block.life)?,
                name: block.name,
                stack: block.stack,
            })
        });
        let resources = self.listed().iter().filter_map(|resource| {
            Some(ShortLived {
                id: resource.id,
                size: resource.requirements.size,
                kind: resource.params.kind(),
                usage: resource.params.usage(),
                frame: frame_if_brief(resource.life)?,
                name: resource.name,
                stack: resource.stack,
            })
        });
        let mut objects = blocks.chain(resources).collect();
        let mut rows = Vec::new();
        // Equal sizes first, so that a steady pattern is not mixed up with one-offs; then whatever the size.
        self.take_streaks(&mut objects, u64::MAX, &mut rows);
        self.take_streaks(&mut objects, 0, &mut rows);
        keep_first(&mut rows, limit, |row| {
            (Reverse(row.total_bytes), row.kind, row.first_id)
        });
        rows
    }

    fn take_streaks(&self, objects: &mut Vec<ShortLived>, size_mask: u64, rows: &mut Vec<MemoryChurn>) {
        let needed = self.frames.len().clamp(2, MIN_CONSECUTIVE_FRAMES) as u32;
        let mut places = FxHashMap::default();
        let mut streaks = Vec::<Streak>::new();
        let follow = |object: &ShortLived| {
            let pattern = (object.size & size_mask, object.usage, object.kind);
            let place = *places.entry(pattern).or_insert(streaks.len() as u32);
            streaks.extend((place as usize == streaks.len()).then(Streak::default));
            let streak = &mut streaks[place as usize];
            streak.length = match object.frame.wrapping_sub(streak.frame) {
                0 => streak.length.max(1),
                1 => streak.length + 1,
                _ => 1,
            };
            (streak.frame, streak.longest) = (object.frame, streak.longest.max(streak.length));
            place
        };
        let mut places = objects.iter().map(follow).collect::<Vec<_>>().into_iter();
        objects.retain(|object| {
            let streak = &mut streaks[places.next().unwrap_or(0) as usize];
            if streak.longest >= needed {
                if streak.row == 0 {
                    rows.push(self.empty_row(object));
                    streak.row = rows.len() as u32;
                }
                self.add_to_row(&mut rows[streak.row as usize - 1], object);
            }
            streak.longest < needed
        });
    }

    fn empty_row(&self, first: &ShortLived) -> MemoryChurn {
        MemoryChurn {
            kind: first.kind,
            names: Vec::new(),
            first_id: first.id,
            count: 0,
            frames: 1,
            first_frame: first.frame.into(),
            last_frame: first.frame.into(),
            min_bytes: first.size,
            max_bytes: first.size,
            total_bytes: 0,
            stack: self.stack(first.stack),
        }
    }

    fn add_to_row(&self, row: &mut MemoryChurn, object: &ShortLived) {
        row.count += 1;
        row.frames += u64::from(std::mem::replace(&mut row.last_frame, object.frame.into()) != u64::from(object.frame));
        (row.min_bytes, row.max_bytes) = (row.min_bytes.min(object.size), row.max_bytes.max(object.size));
        row.total_bytes = row.total_bytes.saturating_add(object.size);
        if row.names.len() < MAX_NAMES
            && let Some(name) = self.names.get(object.name)
            && !row.names.iter().any(|known| known == name)
        {
            row.names.push(name.to_owned());
        }
    }
}
