//! Puts together the long recordings that the layer sends in parts.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::CommandBufferId;

/// Keeping this many lists for their room spares the page faults of fresh ones.
const MAX_SPARE: usize = 16;

#[derive(Default)]
pub struct OpenRecordings {
    /// By command buffer.
    open: FxHashMap<CommandBufferId, Parts>,
    spare: Vec<Vec<u8>>,
}

pub struct Parts {
    pub list: Vec<u8>,
    pub count: u32,
}

impl OpenRecordings {
    pub fn add(&mut self, command_buffer: CommandBufferId, list: &[u8], count: u32) {
        let fresh = || Parts {
            list: self.spare.pop().unwrap_or_default(),
            count: 0,
        };
        let parts = self.open.entry(command_buffer).or_insert_with(fresh);
        parts.list.extend_from_slice(list);
        parts.count = parts.count.saturating_add(count);
    }

    pub fn take(&mut self, command_buffer: CommandBufferId) -> Option<Parts> {
        self.open.remove(&command_buffer)
    }

    pub fn recycle(&mut self, Parts { mut list, .. }: Parts) {
        if self.spare.len() < MAX_SPARE {
            list.clear();
            self.spare.push(list);
        }
    }
}
