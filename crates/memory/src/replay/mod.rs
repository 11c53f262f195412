//! Allocation replay through the real VMA.
#![allow(unsafe_code)]

mod allocate;
mod defragment;
mod device;
mod ledger;
mod lost;
mod options;
mod player;
mod results;
mod simulated;
mod translate;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Instant;

use vkreel_device::ValidationLog;

use self::device::ReplayDevice;
use self::ledger::Ledger;
pub use self::options::{Allocator, LineRanges, ReplayOptions};
use self::player::Player;
pub use self::results::*;
use crate::history::{Call, History, Layout};
use crate::{MemoryError, Result};

/// What happens after a line, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    Dump,
    DetailedDump,
    Defragment,
}

impl History {
    /// Plays the calls through VMA under one allocator.
    pub fn replay(&self, allocator: Allocator, options: &ReplayOptions) -> Result<AllocatorResult> {
        if ![0, 1, 2, 4, 8].contains(&options.defragmentation_flags) {
            return Err(MemoryError::Usage(
                "the defragmentation flags are 0, 1 (fast), 2 (balanced), 4 (full) or 8 (extensive)".to_owned(),
            ));
        }
        let log = ValidationLog::default();
        let repetitions = options.repetitions.max(1);
        let mut result = AllocatorResult::default();
        let mut total_seconds = 0.0;
        for _ in 0..repetitions {
            let target = match options.simulate {
                true => ReplayDevice::simulated(self.gpu()),
                false => ReplayDevice::open(self.gpu(), options, &log)?,
            };
            result = self.replay_once(&target, allocator, options)?;
            total_seconds += result.seconds;
        }
        let messages = log.errors().into_iter().map(|error| error.message);
        result.warnings.extend(messages);
        result.seconds = total_seconds / f64::from(repetitions);
        result.total_seconds = total_seconds;
        result.validation_errors = log.count();
        Ok(result)
    }

    fn replay_once(
        &self,
        target: &ReplayDevice,
        allocator: Allocator,
        options: &ReplayOptions,
    ) -> Result<AllocatorResult> {
        let ledger = RefCell::new(Ledger::new(&target.gpu, options.statistics));
        let mut player = Player::new(self, target, &ledger, allocator)?;
        player.applies_names = options.names;
        if !options.simulate {
            for difference in target.gpu.differences_from(self.gpu()) {
                player.notes.add(difference);
            }
        }
        translate::note_mappings(self, options.simulate, &mut player.notes);
        if allocator.block_size.is_some() && target.gpu.heaps.iter().any(|heap| heap.size <= 1 << 30) {
            player
                .notes
                .add("in a heap of 1 GiB or less, VMA's blocks are an eighth of the heap, whatever the block size");
        }
        let mut start = 0;
        for (line, pause) in pauses(options) {
            let end = self.calls.partition_point(|call| call.line <= line);
            player.play_timed(start, &self.calls[start..end], options)?;
            start = end;
            if self.calls.last().is_none_or(|last| last.line < line) {
                player.notes.add(format!("line {line} is after the last call"));
            }
            player.pause(line, pause, options.defragmentation_flags);
        }
        player.play_timed(start, &self.calls[start..], options)?;
        let mut result = AllocatorResult {
            name: allocator.to_string(),
            device: target.gpu.name.clone(),
            is_simulated: options.simulate,
            warnings: player.notes.to_vec(),
            ..std::mem::take(&mut player.result)
        };
        ledger.borrow().report(&mut result);
        Ok(result)
    }

    /// A recording holds no block and no offset, so they are what VMA makes of its calls on the recorded device.
    pub(crate) fn with_estimated_layout(mut self) -> Result<Self> {
        let target = ReplayDevice::simulated(self.gpu());
        let ledger = RefCell::new(Ledger::new(&target.gpu, false));
        ledger.borrow_mut().layout = Some(Layout::default());
        let mut player = Player::new(&self, &target, &ledger, Allocator::default())?;
        player.is_lenient = true;
        translate::note_mappings(&self, true, &mut player.notes);
        player.play_timed(0, &self.calls, &ReplayOptions::default())?;
        // Taken first, since dropping the player frees what the program never did.
        let mut layout = ledger.borrow_mut().layout.take().unwrap_or_default();
        let notes = player.notes.to_vec();
        drop(player);
        for (index, binding) in (0..).zip(&layout.bindings) {
            self.resources[binding.resource as usize].binding = index;
            let block = &mut layout.blocks[binding.block as usize];
            block.is_dedicated |= block.size == binding.size
                && (block.life.start, block.life.end) == (binding.life.start, binding.life.end);
        }
        self.layout = layout;
        notes.into_iter().for_each(|note| self.notes.add(note));
        Ok(self)
    }
}

fn pauses(options: &ReplayOptions) -> BTreeSet<(u32, Pause)> {
    let lists = [
        (&options.dump_after_lines, Pause::Dump),
        (&options.detailed_dump_after_lines, Pause::DetailedDump),
        (&options.defragment_after_lines, Pause::Defragment),
    ];
    BTreeSet::from_iter(
        lists
            .iter()
            .flat_map(|(lines, pause)| lines.iter().map(|line| (*line, *pause))),
    )
}

impl Player<'_> {
    fn play_timed(&mut self, first_step: usize, calls: &[Call], options: &ReplayOptions) -> Result<()> {
        let start = Instant::now();
        for (step, call) in (first_step as u32..).zip(calls) {
            if call.function.is_some() && options.lines.as_ref().is_none_or(|lines| lines.contains(call.line)) {
                self.play(step, call)?;
            }
        }
        self.result.seconds += start.elapsed().as_secs_f64();
        Ok(())
    }

    fn pause(&mut self, line: u32, pause: Pause, flags: u32) {
        let dump = |player: &mut Self, suffix: &str| {
            let file_name = format!("VmaReplay_Line{line:04}{suffix}.json");
            let json = player.dump(pause != Pause::Dump);
            player.result.dumps.push(AllocatorDump { line, file_name, json });
        };
        if pause == Pause::Defragment {
            dump(self, "_Defragment_1Before");
            self.line = line;
            self.defragment_everything(flags);
            self.ledger.borrow_mut().sample();
            dump(self, "_Defragment_2After");
        } else {
            dump(self, "");
        }
    }
}
