//! What is made and freed frame after frame.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::keep_first;
use crate::history::{History, Life, MemoryKind, Name};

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
struct Brief {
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
        let brief_frame = |life: Life| {
            let made = self.calls.get(life.start as usize)?.frame;
            let freed = self.calls.get(life.end as usize)?.frame;
            // Teardown frees everything, so it counts only for what the last frame made.
            let is_in_run = u64::from(freed) <= last_frame || u64::from(made) == last_frame;
            let is_brief = !life.is_leak && freed.wrapping_sub(made) <= MAX_FRAMES_LIVE && is_in_run;
            (is_brief && life.start >= self.first_own_step).then_some(made)
        };
        let blocks = self
            .layout
            .blocks
            .iter()
            .filter(|_| !self.is_recording)
            .filter_map(|block| {
                let usage = block.memory_type.index.into();
                let frame = brief_frame(block.life)?;
                Some(Brief {
                    id: block.id,
                    size: block.size,
                    kind: MemoryKind::Memory,
                    usage,
                    frame,
                    name: block.name,
                    stack: block.stack,
                })
            });
        let resources = self.listed().iter().filter_map(|resource| {
            let kind = resource.shape.kind();
            let usage = resource.shape.usage();
            let frame = brief_frame(resource.life)?;
            Some(Brief {
                id: resource.id,
                size: resource.requirements.size,
                kind,
                usage,
                frame,
                name: resource.name,
                stack: resource.stack,
            })
        });
        let mut briefs = blocks.chain(resources).collect();
        let mut rows = Vec::new();
        // Equal sizes first, so that a steady pattern is not mixed up with one-offs; then whatever the size.
        self.take_streaks(&mut briefs, u64::MAX, &mut rows);
        self.take_streaks(&mut briefs, 0, &mut rows);
        keep_first(&mut rows, limit, |row| {
            (std::cmp::Reverse(row.total_bytes), row.kind, row.first_id)
        });
        rows
    }

    fn take_streaks(&self, briefs: &mut Vec<Brief>, size_mask: u64, rows: &mut Vec<MemoryChurn>) {
        let needed = self.frames.len().clamp(2, MIN_CONSECUTIVE_FRAMES) as u32;
        let mut places = FxHashMap::default();
        let mut streaks = Vec::<Streak>::new();
        let follow = |brief: &Brief| {
            let place = *places
                .entry((brief.size & size_mask, brief.usage, brief.kind))
                .or_insert(streaks.len() as u32);
            streaks.extend((place as usize == streaks.len()).then(Streak::default));
            let streak = &mut streaks[place as usize];
            streak.length = match brief.frame.wrapping_sub(streak.frame) {
                0 => streak.length.max(1),
                1 => streak.length + 1,
                _ => 1,
            };
            (streak.frame, streak.longest) = (brief.frame, streak.longest.max(streak.length));
            place
        };
        let mut places = briefs.iter().map(follow).collect::<Vec<_>>().into_iter();
        briefs.retain(|brief| {
            let streak = &mut streaks[places.next().unwrap_or(0) as usize];
            if streak.longest >= needed {
                if streak.row == 0 {
                    rows.push(self.empty_row(brief));
                    streak.row = rows.len() as u32;
                }
                self.add_to_row(&mut rows[streak.row as usize - 1], brief);
            }
            streak.longest < needed
        });
    }

    fn empty_row(&self, first: &Brief) -> MemoryChurn {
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
            stack: self.stacks.get(first.stack as usize).cloned().unwrap_or_default(),
        }
    }

    fn add_to_row(&self, row: &mut MemoryChurn, brief: &Brief) {
        row.count += 1;
        row.frames += u64::from(std::mem::replace(&mut row.last_frame, brief.frame.into()) != u64::from(brief.frame));
        (row.min_bytes, row.max_bytes) = (row.min_bytes.min(brief.size), row.max_bytes.max(brief.size));
        row.total_bytes = row.total_bytes.saturating_add(brief.size);
        if row.names.len() < MAX_NAMES {
            let name = self
                .names
                .get(brief.name)
                .filter(|name| !row.names.iter().any(|known| known == name));
            row.names.extend(name.map(str::to_owned));
        }
    }
}
