//! The real queues, and how far each has come.

use std::time::Duration;

use vkreel_codec::Ref;
use vkreel_device::{DeviceError, Gpu, Queue, Readback};
use vkreel_schema::{Args, Command, Dispatch, Function, args};
use vulkanalia::prelude::v1_0::*;

use super::{Point, Schedule};
use crate::error::succeeded;
use crate::pictures::Picture;
use crate::{ReplayError, Result};

/// The CPU runs no more submits than this ahead of a queue, which bounds what is remembered of them.
const MAX_AHEAD: u64 = 4096;

struct Timeline {
    queue: Queue,
    index: u32,
    semaphore: vk::Semaphore,
    issued: u64,
    done: u64,
    readback: Option<Readback>,
}

pub(crate) struct Queues {
    gpu: Gpu,
    wait_semaphores: Function,
    timelines: Vec<Timeline>,
    pub schedule: Schedule,
    /// What reads have given since it was last taken.
    pub pictures: Vec<Picture>,
    pub wait_limit: Duration,
    is_stuck: bool,
}

impl Queues {
    pub fn new(gpu: &Gpu, dispatch: &Dispatch, wait_limit: Duration) -> Result<Self> {
        let lacking = || ReplayError::Unsupported("the driver lacks timeline semaphores".to_owned());
        Ok(Self {
            gpu: gpu.clone(),
            wait_semaphores: dispatch.get(Command::WaitSemaphores).ok_or_else(lacking)?,
            timelines: Vec::new(),
            schedule: Schedule::default(),
            pictures: Vec::new(),
            wait_limit,
            is_stuck: false,
        })
    }

    /// # Safety
    /// The device was made with `info`, which is decoded.
    pub unsafe fn open(&mut self, info: &vk::DeviceCreateInfo) -> Result<()> {
        let mut kind = vk::SemaphoreTypeCreateInfo::builder().semaphore_type(vk::SemaphoreType::TIMELINE);
        let timeline = vk::SemaphoreCreateInfo::builder().push_next(&mut kind);
        // SAFETY: The device has these queues, and timeline semaphores.
        unsafe {
            for family in Ref::new(info).list(|info| &info.queue_create_infos).as_slice() {
                for index in 0..family.queue_count {
                    let family = family.queue_family_index;
                    let queue = Queue {
                        handle: self.gpu.get_device_queue(family, index),
                        family,
                    };
                    let semaphore = self.gpu.create_semaphore(&timeline, None)?;
                    self.timelines.push(Timeline {
                        queue,
                        index,
                        semaphore,
                        issued: 0,
                        done: 0,
                        readback: None,
                    });
                }
            }
        }
        Ok(())
    }

    /// The device is idle.
    pub fn close(&mut self) {
        for timeline in self.timelines.drain(..) {
            // SAFETY: The semaphore is ours, and nothing waits for it.
            unsafe { self.gpu.destroy_semaphore(timeline.semaphore, None) };
        }
    }

    pub fn abandon(&mut self) {
        std::mem::forget(std::mem::take(&mut self.timelines));
    }

    /// The real queue that does the work of one of the program's. Merged queues all have the first.
    pub fn real(&self, queue: Option<&vkreel_state::Queue>) -> usize {
        let place = queue.map(|queue| (queue.family, queue.index));
        self.timelines
            .iter()
            .position(|real| Some((real.queue.family, real.index)) == place)
            .unwrap_or(0)
    }

    pub fn queue(&self, real: usize) -> Queue {
        self.timelines[real].queue
    }

    pub fn all(&self) -> impl Iterator<Item = Queue> {
        self.timelines.iter().map(|timeline| timeline.queue)
    }

    pub fn readback(&mut self, real: usize) -> Result<&mut Readback> {
        let timeline = &mut self.timelines[real];
        Ok(match timeline.readback.take() {
            Some(readback) => timeline.readback.insert(readback),
            None => timeline
                .readback
                .insert(Readback::new(&self.gpu, timeline.queue.family)?),
        })
    }

    /// The end of all work that a real queue has been given.
    pub fn end_of(&self, queue: usize) -> Point {
        Point {
            queue,
            submits: self.timelines[queue].issued,
        }
    }

    pub fn is_known_done(&self, point: Point) -> bool {
        self.timelines[point.queue].done >= point.submits
    }

    /// Gives the driver a batch, and returns the point of its end.
    ///
    /// # Safety
    /// The command buffers can be executed on this queue.
    pub unsafe fn run(&mut self, queue: usize, waits: &[Point], buffers: &[vk::CommandBuffer]) -> Result<Point> {
        if waits.is_empty() && buffers.is_empty() {
            return Ok(self.end_of(queue));
        }
        let mut semaphores = Vec::new();
        let mut values = Vec::new();
        for (index, timeline) in self.timelines.iter().enumerate() {
            let latest = waits
                .iter()
                .filter(|point| point.queue == index)
                .map(|point| point.submits)
                .max();
            if let Some(submits) = latest.filter(|submits| *submits > 0) {
                semaphores.push(timeline.semaphore);
                values.push(submits);
            }
        }
        let timeline = &mut self.timelines[queue];
        let signal = [timeline.semaphore];
        let end = [timeline.issued + 1];
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; semaphores.len()];
        let mut values = vk::TimelineSemaphoreSubmitInfo::builder()
            .wait_semaphore_values(&values)
            .signal_semaphore_values(&end);
        let submit = vk::SubmitInfo::builder()
            .wait_semaphores(&semaphores)
            .wait_dst_stage_mask(&stages)
            .command_buffers(buffers)
            .signal_semaphores(&signal)
            .push_next(&mut values);
        // SAFETY: The caller vouches for the buffers, and every wait is for work that the driver already has.
        unsafe {
            self.gpu
                .queue_submit(timeline.queue.handle, &[submit], vk::Fence::null())?
        };
        timeline.issued += 1;
        self.wait(Point {
            queue,
            submits: end[0].saturating_sub(MAX_AHEAD),
        })?;
        Ok(self.end_of(queue))
    }

    /// Whether the point is reached within `limit`.
    fn reaches(&mut self, point: Point, limit: Duration) -> Result<bool> {
        if self.is_known_done(point) {
            return Ok(true);
        }
        let timeline = &mut self.timelines[point.queue];
        let semaphores = [timeline.semaphore];
        let values = [point.submits];
        let info = vk::SemaphoreWaitInfo::builder()
            .semaphores(&semaphores)
            .values(&values)
            .build();
        let timeout = u64::try_from(limit.as_nanos()).unwrap_or(u64::MAX);
        let wait = args::WaitSemaphores {
            device: self.gpu.handle(),
            wait_info: &raw const info,
            timeout,
        };
        // SAFETY: The function is this command's, and the semaphore is ours.
        let is_reached = succeeded(unsafe { wait.call(self.wait_semaphores) })? == vk::Result::SUCCESS;
        if is_reached {
            timeline.done = point.submits;
        }
        Ok(is_reached)
    }

    pub fn wait(&mut self, point: Point) -> Result<()> {
        if self.is_stuck || !self.reaches(point, self.wait_limit)? {
            self.is_stuck = true;
            return Err(DeviceError::Timeout(self.wait_limit).into());
        }
        Ok(())
    }

    /// Waits for all work that the driver has. Held work stays held.
    pub fn wait_idle(&mut self) -> Result<()> {
        (0..self.timelines.len()).try_for_each(|queue| self.wait(self.end_of(queue)))
    }

    /// Whether all work that the driver has ends within `limit` for each queue.
    pub fn goes_idle(&mut self, limit: Duration) -> Result<bool> {
        for queue in 0..self.timelines.len() {
            if !self.reaches(self.end_of(queue), limit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
