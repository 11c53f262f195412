//! Works out the state of semaphores, events, queries and some images at the start of the frame, which RenderDoc does
//! not store, from what the frame first does with each.

use std::collections::{BTreeMap, BTreeSet};

use vkreel_codec::{Arena, Call, Ref, decode_call};
use vkreel_format::{Body, QueryState};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

use super::chunks::{Chunk, ChunkKind, Payload};
use super::section::Section;
use super::values::{Objects, Values};
use crate::error::Result;
use crate::output::Output;
use crate::wire::Transcoder;

#[derive(Default)]
pub(super) struct StartState {
    /// Any queue.
    pub queue: u64,
    timelines: BTreeMap<u64, Timeline>,
    /// Whether the first use of a binary semaphore, a fence or an event needs it signalled.
    semaphores: BTreeMap<u64, bool>,
    fences: BTreeMap<u64, bool>,
    events: BTreeMap<u64, bool>,
    signalled_fences: BTreeSet<u64>,
    /// The number of queries of each pool.
    pools: BTreeMap<u64, u32>,
    /// By pool and first query.
    written_queries: BTreeSet<(u64, u32)>,
    /// The pool, the first query and the count of results that are copied without having been written.
    old_results: BTreeSet<(u64, u32, u32)>,
    /// RenderDoc lists no layout for an image that the frame destroys. Each has that before its first barrier.
    pub unlisted_images: BTreeMap<u64, Option<vk::ImageLayout>>,
}

#[derive(Default)]
struct Timeline {
    initial: u64,
    waits: BTreeSet<u64>,
    lowest_signal: Option<u64>,
}

const USES: [Command; 21] = [
    Command::CmdPipelineBarrier,
    Command::CmdPipelineBarrier2,
    Command::QueueSubmit,
    Command::QueueSubmit2,
    Command::QueueBindSparse,
    Command::QueuePresentKHR,
    Command::WaitSemaphores,
    Command::SignalSemaphore,
    Command::WaitForFences,
    Command::ResetFences,
    Command::SetEvent,
    Command::CmdSetEvent,
    Command::CmdSetEvent2,
    Command::CmdWaitEvents,
    Command::CmdWaitEvents2,
    Command::CmdBeginQuery,
    Command::CmdBeginQueryIndexedEXT,
    Command::CmdWriteTimestamp,
    Command::CmdWriteTimestamp2,
    Command::CmdCopyQueryPoolResults,
    Command::GetSemaphoreCounterValue,
];

impl StartState {
    /// Takes note of a call that makes an object.
    pub fn track(&mut self, call: Call) -> Option<()> {
        match call.command() {
            Command::GetDeviceQueue => {
                self.queue = call.args::<args::GetDeviceQueue>().get(|args| &args.queue)?.as_raw() as u64
            }
            Command::GetDeviceQueue2 => {
                self.queue = call.args::<args::GetDeviceQueue2>().get(|args| &args.queue)?.as_raw() as u64
            }
            Command::CreateSemaphore => {
                let args = call.args::<args::CreateSemaphore>();
                let info = args.get(|args| &args.create_info)?;
                let kind = info.find::<vk::SemaphoreTypeCreateInfo>()?;
                if kind.semaphore_type == vk::SemaphoreType::TIMELINE {
                    let semaphore = args.get(|args| &args.semaphore)?.as_raw();
                    self.timelines.entry(semaphore).or_default().initial = kind.initial_value;
                }
            }
            Command::CreateFence => {
                let args = call.args::<args::CreateFence>();
                args.get(|args| &args.create_info)
                    .filter(|info| info.flags.contains(vk::FenceCreateFlags::SIGNALED))?;
                self.signalled_fences.insert(args.get(|args| &args.fence)?.as_raw());
            }
            Command::CreateQueryPool => {
                let args = call.args::<args::CreateQueryPool>();
                let pool = args.get(|args| &args.query_pool)?.as_raw();
                self.pools.insert(pool, args.get(|args| &args.create_info)?.query_count);
            }
            _ => {}
        }
        Some(())
    }

    fn semaphore(&mut self, semaphore: vk::Semaphore, value: u64, is_wait: bool) {
        match self.timelines.get_mut(&semaphore.as_raw()) {
            Some(timeline) if is_wait => drop(timeline.waits.insert(value)),
            Some(timeline) => timeline.lowest_signal = Some(timeline.lowest_signal.unwrap_or(value).min(value)),
            None => _ = self.semaphores.entry(semaphore.as_raw()).or_insert(is_wait),
        }
    }

    fn semaphores(&mut self, semaphores: &[vk::Semaphore], values: &[u64], is_wait: bool) {
        for (semaphore, value) in semaphores.iter().zip(values.iter().chain(std::iter::repeat(&0))) {
            self.semaphore(*semaphore, *value, is_wait);
        }
    }

    fn batch(
        &mut self,
        waits: &[vk::Semaphore],
        signals: &[vk::Semaphore],
        values: Option<Ref<vk::TimelineSemaphoreSubmitInfo>>,
    ) {
        let wait_values = values.map(|info| info.list(|info| &info.wait_semaphore_values).as_slice());
        let signal_values = values.map(|info| info.list(|info| &info.signal_semaphore_values).as_slice());
        self.semaphores(waits, wait_values.unwrap_or_default(), true);
        self.semaphores(signals, signal_values.unwrap_or_default(), false);
    }

    fn barrier(&mut self, image: vk::Image, old_layout: vk::ImageLayout) {
        self.unlisted_images
            .entry(image.as_raw())
            .and_modify(|first| _ = first.get_or_insert(old_layout));
    }

    fn use_of(&mut self, call: Call) -> Option<()> {
        fn first(uses: &mut BTreeMap<u64, bool>, handles: &[impl Handle<Repr = u64>], is_wait: bool) {
            for handle in handles {
                uses.entry(handle.as_raw()).or_insert(is_wait);
            }
        }
        macro_rules! uses {
            ($($($name:ident)|+ ($args:ident) => $body:expr,)*) => {
                match call.command() {
                    $($(Command::$name => {
                        let $args = call.args::<args::$name>();
                        $body;
                    })+)*
                    _ => {}
                }
            };
        }
        uses! {
            QueueSubmit(args) => {
                for info in args.list(|args| &args.submits).refs() {
                    self.batch(&info.list(|info| &info.wait_semaphores), &info.list(|info| &info.signal_semaphores), info.find());
                }
                first(&mut self.fences, &[args.fence], false);
            },
            QueueBindSparse(args) => {
                for info in args.list(|args| &args.bind_info).refs() {
                    self.batch(&info.list(|info| &info.wait_semaphores), &info.list(|info| &info.signal_semaphores), info.find());
                }
                first(&mut self.fences, &[args.fence], false);
            },
            QueueSubmit2(args) => {
                for info in args.list(|args| &args.submits).refs() {
                    info.list(|info| &info.wait_semaphore_infos).iter().for_each(|it| self.semaphore(it.semaphore, it.value, true));
                    info.list(|info| &info.signal_semaphore_infos).iter().for_each(|it| self.semaphore(it.semaphore, it.value, false));
                }
                first(&mut self.fences, &[args.fence], false);
            },
            QueuePresentKHR(args) => self.batch(&args.get(|args| &args.present_info)?.list(|info| &info.wait_semaphores), &[], None),
            WaitSemaphores(args) => {
                let info = args.get(|args| &args.wait_info)?;
                self.semaphores(&info.list(|info| &info.semaphores), &info.list(|info| &info.values), true);
            },
            GetSemaphoreCounterValue(args) => self.semaphore(args.semaphore, *args.get(|args| &args.value)?, true),
            SignalSemaphore(args) => args.get(|args| &args.signal_info).map(|info| self.semaphore(info.semaphore, info.value, false)),
            WaitForFences(args) => first(&mut self.fences, &args.list(|args| &args.fences), true),
            ResetFences(args) => first(&mut self.fences, &args.list(|args| &args.fences), false),
            SetEvent | CmdSetEvent | CmdSetEvent2(args) => first(&mut self.events, &[args.event], false),
            CmdWaitEvents | CmdWaitEvents2(args) => first(&mut self.events, &args.list(|args| &args.events), true),
            CmdBeginQuery | CmdBeginQueryIndexedEXT | CmdWriteTimestamp | CmdWriteTimestamp2(args) =>
                self.written_queries.insert((args.query_pool.as_raw(), args.query)),
            CmdPipelineBarrier(args) =>
                args.list(|args| &args.image_memory_barriers).iter().for_each(|it| self.barrier(it.image, it.old_layout)),
            CmdPipelineBarrier2(args) => {
                let barriers = args.get(|args| &args.dependency_info)?.list(|info| &info.image_memory_barriers);
                barriers.iter().for_each(|it| self.barrier(it.image, it.old_layout));
            },
            CmdCopyQueryPoolResults(args) => {
                let pool = args.query_pool.as_raw();
                let first = args.first_query;
                let is_old = self.written_queries.range((pool, first)..(pool, first.saturating_add(args.query_count))).next().is_none();
                self.old_results.extend(is_old.then_some((pool, first, args.query_count)));
            },
        }
        Some(())
    }
}

impl StartState {
    /// Reads ahead through the frame in `section`, and writes the state that it needs.
    pub fn write(mut self, mut section: Section, device: u64, objects: &Objects, output: &mut Output) -> Result<()> {
        let mut payload = Payload::default();
        let mut args = Vec::new();
        while let Some(chunk) = Chunk::read(&mut section)? {
            if let ChunkKind::Call(entry) = chunk.kind()
                && USES.contains(&entry.command())
            {
                chunk.payload(&mut section, &mut payload)?;
                output.budget.hold(payload.bytes.len().min(1024) / 8)?;
                // The conversion reports a chunk that cannot be read when it gets there.
                let transcoded = Values::new(&payload, objects, &mut args).call(entry.command());
                if transcoded.is_ok()
                    && let Ok(call) = decode_call(entry, &args, &Arena::new())
                {
                    self.use_of(call);
                }
            }
        }
        let needed = |uses: &BTreeMap<u64, bool>| {
            let needed = uses.iter().filter_map(|(id, is_needed)| is_needed.then_some(*id));
            Vec::from_iter(needed.filter(|id| objects.contains_key(id)))
        };
        for (image, first) in self.unlisted_images {
            let is_sampled = output.resources.images.get(&image).is_some_and(|it| it.is_sampled);
            let layout = match first {
                Some(first) if first != vk::ImageLayout::UNDEFINED => first,
                _ if is_sampled => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
                _ => vk::ImageLayout::GENERAL,
            };
            output.whole_image_state(image, layout)?;
        }
        let queries = |pool, first, count, is_available| {
            Body::QueryState(QueryState {
                pool,
                first,
                count,
                is_available,
            })
        };
        for (pool, count) in self.pools {
            output.write_own(queries(pool.into(), 0, count, false))?;
        }
        for (pool, first, count) in self.old_results {
            output.limitation("the frame copies query results from before it, which an .rdc does not hold")?;
            output.write_own(queries(pool.into(), first, count, true))?;
        }
        for (semaphore, timeline) in self.timelines {
            let mut reached = timeline.waits.range(..timeline.lowest_signal.unwrap_or(u64::MAX));
            if let Some(&value) = reached.next_back().filter(|value| **value > timeline.initial) {
                output.signal_timeline(device, semaphore, value)?;
            }
        }
        for event in needed(&self.events) {
            output.set_event(device, event)?;
        }
        for fence in &self.signalled_fences {
            if self.fences.get(fence) == Some(&false) {
                output.reset_fence(device, *fence)?;
            }
        }
        for fence in needed(&self.fences) {
            if !self.signalled_fences.contains(&fence) {
                output.signal_on_queue(self.queue, &[], fence)?;
            }
        }
        match &needed(&self.semaphores)[..] {
            [] => Ok(()),
            semaphores => output.signal_on_queue(self.queue, semaphores, 0),
        }
    }
}
