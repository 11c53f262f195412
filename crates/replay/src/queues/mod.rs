//! Orders work on the GPU.
//!
//! The driver never sees the program's fences and semaphores. Each real queue has one timeline semaphore that counts
//! its submits, and a signal is remembered as a [`Point`] on one of those. Work is held on the CPU, per queue of the
//! program, until every signal that it waits for has a point; so queues can be merged without deadlock, and nothing
//! that reaches the driver can wait for ever.

mod schedule;
mod submit;
mod timelines;
mod waits;

use vkreel_codec::Ref;
use vkreel_codec::ids::{AnyId, ObjectId, SemaphoreId};
use vkreel_schema::args;
use vulkanalia::vk;

use self::schedule::Signals;
pub(crate) use self::schedule::{Action, Point, Schedule, Work};
pub(crate) use self::timelines::Queues;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Nothing,
    Point(Point),
    /// No work that the driver has will give the value.
    NotIssued,
}

impl Queues {
    fn signals(&mut self, object: impl AnyId) -> &mut Signals {
        self.schedule.signals.entry(object.into()).or_default()
    }

    pub fn add_semaphore(&mut self, semaphore: SemaphoreId, args: Ref<args::CreateSemaphore>) {
        let typed = args
            .get(|args| &args.create_info)
            .and_then(|info| info.find::<vk::SemaphoreTypeCreateInfo>());
        if let Some(timeline) = typed.filter(|typed| typed.semaphore_type == vk::SemaphoreType::TIMELINE) {
            self.reach(semaphore, timeline.initial_value);
        }
    }

    pub fn forget(&mut self, object: ObjectId) {
        self.schedule.signals.remove(&object);
    }

    /// The value of the last signal of something that is not a timeline semaphore.
    pub fn latest(&self, object: impl AnyId) -> u64 {
        self.schedule
            .signals
            .get(&object.into())
            .map_or(0, |signals| signals.promised)
    }

    /// The value for the next signal of something that is not a timeline semaphore.
    pub fn promise(&mut self, object: impl AnyId) -> u64 {
        let signals = self.signals(object);
        signals.promised += 1;
        signals.promised
    }

    /// A signal from the host.
    pub fn reach(&mut self, object: impl AnyId, value: u64) {
        let signals = self.signals(object);
        signals.reached = signals.reached.max(value);
    }

    fn issue(&mut self, object: ObjectId, value: u64, point: Point) {
        let mut issued = std::mem::take(&mut self.signals(object).issued);
        // One finished point is kept, as waiting for it also makes its writes visible.
        while issued.get(1).is_some_and(|(_, next)| self.is_known_done(*next)) {
            issued.pop_front();
        }
        if issued.back().is_none_or(|(last, _)| *last < value) {
            issued.push_back((value, point));
        }
        self.signals(object).issued = issued;
    }

    fn need(&self, object: impl AnyId, value: u64) -> Need {
        match self.schedule.signals.get(&object.into()) {
            _ if value == 0 => Need::Nothing,
            Some(signals) if value <= signals.reached => Need::Nothing,
            Some(signals) => {
                let first = signals.issued.partition_point(|(issued, _)| *issued < value);
                signals
                    .issued
                    .get(first)
                    .map_or(Need::NotIssued, |(_, point)| Need::Point(*point))
            }
            None => Need::NotIssued,
        }
    }

    pub fn holds_work(&self) -> bool {
        !self.schedule.held.is_empty()
    }
}
