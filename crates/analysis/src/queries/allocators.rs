//! A file's allocations, played through VMA or written as a VMA recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_memory::{Allocator, AllocatorResult, ReplayOptions};

use crate::{Effect, GpuUse, Inspector, Query, Result, memory_error};

/// Plays the whole run's allocations through VMA under one allocator or several, to set beside the memory report.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReplayAllocations {
    /// Each is `vma`, `min-memory`, `min-time`, `min-offset` or `dedicated`, with an optional block size as in
    /// `vma:64M`, or `all`. By default `vma`.
    pub allocators: Vec<String>,
    /// Plays on a model of the recorded device, with no GPU.
    pub simulate: bool,
    /// How often to play, each time with a fresh device.
    pub repetitions: Option<u32>,
    /// Only these lines, such as `-10,15,18-25,31-`.
    pub lines: Option<String>,
    /// Also finds the peaks of each heap and type.
    pub statistics: bool,
    /// Gives VMA's JSON after each of these lines.
    pub dump_after_lines: Vec<u32>,
    /// The same, with the map of each block.
    pub detailed_dump_after_lines: Vec<u32>,
    /// Defragments everything after each of these lines.
    pub defragment_after_lines: Vec<u32>,
    /// The algorithm for that: 0 or 2 balanced, 1 fast, 4 full, 8 extensive.
    pub defragmentation_flags: u32,
}

/// How each allocator fared with the file's allocations.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AllocatorResults {
    pub allocators: Vec<AllocatorResult>,
}

impl Query for ReplayAllocations {
    const NAME: &'static str = "replay_allocations";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = AllocatorResults;

    fn run(&self, frame: &Inspector) -> Result<AllocatorResults> {
        let mut allocators = Allocator::list(&self.allocators).map_err(memory_error)?;
        allocators.extend(allocators.is_empty().then(Allocator::default));
        let mut options = ReplayOptions {
            simulate: self.simulate,
            repetitions: self.repetitions.unwrap_or(1),
            lines: self
                .lines
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(memory_error)?,
            statistics: self.statistics,
            dump_after_lines: self.dump_after_lines.clone(),
            detailed_dump_after_lines: self.detailed_dump_after_lines.clone(),
            defragment_after_lines: self.defragment_after_lines.clone(),
            defragmentation_flags: self.defragmentation_flags,
            ..Default::default()
        };
        if !self.simulate {
            let access = &frame.gpu()?.access;
            frame.announce("replaying allocations".to_owned(), None);
            (options.gpu, options.validate) = (access.options.gpu.clone(), access.options.validate);
        }
        let results = allocators
            .into_iter()
            .map(|allocator| frame.memory().replay(allocator, &options));
        Ok(AllocatorResults {
            allocators: results.collect::<Result<_, _>>().map_err(memory_error)?,
        })
    }
}

/// Writes a capture's allocations as a VMA 1.8 recording, inferred from its creates and binds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExportAllocations {
    /// The `.csv` file to write.
    pub output_path: String,
}

/// The VMA recording that was written, and the number of its calls.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExportedAllocations {
    pub output_path: String,
    pub calls: u64,
}

impl Query for ExportAllocations {
    const NAME: &'static str = "export_allocations";
    const GPU: GpuUse = GpuUse::Never;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = ExportedAllocations;

    fn run(&self, frame: &Inspector) -> Result<ExportedAllocations> {
        let destination = vkreel_files::Destination::claim(self.output_path.as_ref())?;
        let calls = frame.memory().export(&destination).map_err(memory_error)?;
        Ok(ExportedAllocations {
            output_path: self.output_path.clone(),
            calls,
        })
    }
}
