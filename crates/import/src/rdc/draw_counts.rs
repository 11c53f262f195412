//! Follows the words of memory that indirect draws take their counts from, since RenderDoc gives each draw an id.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use vkreel_schema::Command;

#[derive(Default)]
pub(super) struct DrawCounts {
    /// Each count's buffer and offset, from the first pass.
    pub places: BTreeSet<(u64, u64)>,
    /// The memory and the offset in it, for the buffers that hold counts.
    bindings: FxHashMap<u64, (u64, u64)>,
    /// The bytes of the counts, by memory and offset.
    bytes: BTreeMap<(u64, u64), u8>,
}

pub(super) fn has_count_buffer(command: Command) -> bool {
    matches!(
        command,
        Command::CmdDrawIndirectCount
            | Command::CmdDrawIndexedIndirectCount
            | Command::CmdDrawMeshTasksIndirectCountEXT
    )
}

impl DrawCounts {
    pub fn bind(&mut self, buffer: u64, memory: u64, start: u64) {
        let mut offsets = self.places.range((buffer, 0)..=(buffer, u64::MAX)).peekable();
        if offsets.peek().is_some() && self.bindings.insert(buffer, (memory, start)).is_none() {
            let addresses =
                offsets.flat_map(|(_, offset)| (0..4).map(move |byte| start.wrapping_add(*offset).wrapping_add(byte)));
            self.bytes.extend(addresses.map(|address| ((memory, address), 0)));
        }
    }

    /// Takes note of initial contents or of a write by the host.
    pub fn write(&mut self, memory: u64, start: u64, data: &[u8]) {
        for ((_, address), byte) in self
            .bytes
            .range_mut((memory, start)..(memory, start.saturating_add(data.len() as u64)))
        {
            *byte = data[(address - start) as usize];
        }
    }

    /// What the GPU writes during the frame is not known here.
    pub fn get(&self, buffer: u64, offset: u64) -> u32 {
        let (memory, start) = self.bindings.get(&buffer).copied().unwrap_or_default();
        let byte = |index| {
            self.bytes
                .get(&(memory, start.wrapping_add(offset).wrapping_add(index)))
                .copied()
                .unwrap_or(0)
        };
        u32::from_le_bytes([0, 1, 2, 3].map(byte))
    }
}
