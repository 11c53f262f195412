//! What a replay of allocations found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One allocator's run. With several repetitions, all but the times and the validation errors are the last one's.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AllocatorResult {
    pub name: String,
    pub device: String,
    /// The device was a model of the recorded one, so the times are VMA's alone.
    pub is_simulated: bool,
    /// The mean over the repetitions, without dumps and the making of the device.
    pub seconds: f64,
    pub total_seconds: f64,
    pub calls: u64,
    /// Calls that succeeded in the program and not here.
    pub failed_calls: u64,
    /// The calls of `vkAllocateMemory`, and the sum of their sizes.
    pub blocks: u64,
    pub block_bytes: u64,
    pub peak_blocks: u64,
    /// The most device memory that was allocated at once.
    pub peak_bytes: u64,
    /// The most that allocations held at once.
    pub peak_used_bytes: u64,
    /// What no allocation held of `peak_bytes`, when that was at its fullest.
    pub waste_bytes: u64,
    /// The types that blocks were allocated from.
    pub types: Vec<AllocatedType>,
    /// Empty unless statistics were asked for.
    pub statistics: Vec<AllocatorPeaks>,
    pub defragmentations: Vec<DefragmentationResult>,
    pub dumps: Vec<AllocatorDump>,
    pub validation_errors: u64,
    pub warnings: Vec<String>,
}

/// The blocks that were ever allocated from one memory type, and the sum of their sizes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AllocatedType {
    pub memory_type: u32,
    pub blocks: u64,
    pub block_bytes: u64,
}

/// The greatest value that each figure had after any call.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AllocatorPeaks {
    /// `total`, `heap N` or `type N`.
    pub scope: String,
    pub blocks: u64,
    pub allocations: u64,
    pub unused_ranges: u64,
    pub bytes: u64,
    pub used_bytes: u64,
    pub unused_bytes: u64,
}

/// What one defragmentation moved and freed, at a line of the recording.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DefragmentationResult {
    pub line: u32,
    pub seconds: f64,
    pub bytes_moved: u64,
    pub bytes_freed: u64,
    pub allocations_moved: u64,
    pub blocks_freed: u64,
}

/// VMA's own description of its state after one line of the recording.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AllocatorDump {
    pub line: u32,
    /// What VmaReplay calls this file.
    pub file_name: String,
    /// The text of `vmaBuildStatsString`. `vkreel memory` writes it to the file instead.
    pub json: String,
}
