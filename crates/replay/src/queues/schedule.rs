//! Work on the program's queues, and the signals that order it.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{ObjectId, QueueId};
use vkreel_format::Record;
use vulkanalia::vk;

use crate::pictures::Request;

/// The moment at which a real queue has finished this many submits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(super) queue: usize,
    pub(super) submits: u64,
}

/// One step on a queue. Semaphores, fences and presented images come with a value, which for all but a timeline
/// semaphore is the number of its signal.
#[derive(Clone)]
pub(crate) struct Work {
    pub waits: Vec<(ObjectId, u64)>,
    pub action: Action,
    pub signals: Vec<(ObjectId, u64)>,
}

impl Work {
    /// It waits for nothing and signals nothing.
    pub fn of(action: Action) -> Self {
        Self {
            waits: Vec::new(),
            action,
            signals: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Action {
    Run(Vec<vk::CommandBuffer>),
    /// One batch of a call of `vkQueueBindSparse`.
    BindSparse(Record, usize),
    Read(Request),
}

/// The state of the program's synchronisation, which a session can keep and put back.
#[derive(Clone, Default)]
pub(crate) struct Schedule {
    pub(super) signals: FxHashMap<ObjectId, Signals>,
    /// By the program's queue. No entry is empty.
    pub(super) held: BTreeMap<QueueId, VecDeque<Work>>,
}

/// Of one semaphore, fence or swapchain image.
#[derive(Clone, Default)]
pub(super) struct Signals {
    /// The number of signals that the program has asked for, held ones included.
    pub(super) promised: u64,
    /// The value that needs no waiting for.
    pub(super) reached: u64,
    /// Rising values, each with the point that gives it.
    pub(super) issued: VecDeque<(u64, Point)>,
}
