//! The submits that may have lost a capture's device.

use serde::Serialize;
use vkreel_codec::ids::{CommandBufferId, QueueId};
use vkreel_format::Reader;
use vkreel_state::{Tracker, UnfinishedSubmits};

use crate::Result;

/// A submit whose end the program had not seen when its device was lost.
#[derive(Clone, Debug, Serialize)]
pub struct UnfinishedSubmit {
    pub frame: u64,
    /// Its place among the frame's submits, from 0.
    pub submit: u32,
    pub queue: QueueId,
    pub command_buffers: Vec<SubmittedBuffer>,
}

/// A command buffer of an [`UnfinishedSubmit`].
#[derive(Clone, Debug, Serialize)]
pub struct SubmittedBuffer {
    pub id: CommandBufferId,
    pub name: Option<String>,
}

/// Reads the capture from its last keyframe on, if it ended with a lost device.
pub(crate) fn unfinished_submits(capture: &Reader) -> Result<Vec<UnfinishedSubmit>> {
    if capture.summary().ended_by != "device_lost" {
        return Ok(Vec::new());
    }
    let mut state = Tracker::default();
    let mut unfinished = UnfinishedSubmits::default();
    for record in capture.records_to_reach(u64::MAX) {
        let record = record?;
        state.apply(&record)?;
        unfinished.apply(&state, &record)?;
    }
    let submits = unfinished.into_list().into_iter().map(|submit| UnfinishedSubmit {
        frame: submit.frame,
        submit: submit.index,
        queue: submit.queue,
        command_buffers: submit
            .command_buffers
            .into_iter()
            .map(|(id, name)| SubmittedBuffer { id, name })
            .collect(),
    });
    Ok(submits.collect())
}
