//! The recordings of a device that have begun and not ended.

use std::collections::{BTreeSet, VecDeque};

use vkreel_schema::Dispatch;

use crate::link::DeviceLink;

pub type Destruction = Box<dyn FnOnce(&DeviceLink, &Dispatch) + Send>;

/// A recording is stored where it ends, but a layout or a template that it used may be destroyed before that. Such a
/// destruction waits here for the recordings that were open at the time.
#[derive(Default)]
pub struct OpenRecordings {
    next_ticket: u64,
    open: BTreeSet<u64>,
    waiting: VecDeque<(u64, Destruction)>,
}

impl OpenRecordings {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn postpone(&mut self, destruction: Destruction) {
        self.waiting.push_back((self.next_ticket, destruction));
    }

    pub(super) fn open(&mut self) -> u64 {
        self.open.insert(self.next_ticket);
        self.next_ticket += 1;
        self.next_ticket - 1
    }

    pub(super) fn close(&mut self, ticket: u64) -> Vec<Destruction> {
        self.open.remove(&ticket);
        let oldest = self.open.first().copied().unwrap_or(u64::MAX);
        let due = self.waiting.partition_point(|waiting| waiting.0 <= oldest);
        self.waiting.drain(..due).map(|waiting| waiting.1).collect()
    }
}
