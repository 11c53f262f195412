//! Runs an event with one invocation logging.

use std::sync::Arc;

use vkreel_editing::{Rewrites, RunPlan};
use vkreel_shader::{Detail, Identity, Instrumented, Invocation, LogBuffer, Selection, Stage};

use crate::explain::add_notes;
use crate::explain::history::{PixelLocation, PixelLogger};
use crate::model::{Action, Shader};
use crate::{Inspector, QueryError, Result};

/// The invocation that logs.
pub(in crate::explain) enum LoggedInvocation<'a> {
    /// With whether it passes its tests. If so the draw writes the pixel as usual, and else no test stops it.
    Fragment(&'a PixelLocation, &'a Identity, bool),
    Other(Stage, Selection),
}

impl LoggedInvocation<'_> {
    pub fn invocation(global_id: [u32; 3]) -> Self {
        let selection = Selection {
            global_id: Some(global_id),
            ..Selection::default()
        };
        Self::Other(Stage::Compute, selection)
    }
}

pub(in crate::explain) struct Logged {
    pub shader: Arc<Shader>,
    pub layout: Arc<Instrumented>,
    pub invocation: Invocation,
}

/// What a shader has logged at an event, which ran once, in its changed form.
pub(in crate::explain) struct EventLog {
    pub layout: Arc<Instrumented>,
    pub log: vkreel_shader::Log,
}

/// The replay is left just after the event.
pub(in crate::explain) fn log_event(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    (detail, size): (Detail, u64),
    notes: &mut Vec<String>,
) -> Result<EventLog> {
    let event = action.event;
    if frame.is_skipped(&event)? {
        return Err(QueryError::Unavailable(format!(
            "an experiment skips event {}",
            event.id
        )));
    }
    let plan = RunPlan {
        scratch_bytes: size,
        changes_last_event: true,
        ..RunPlan::at([event])
    };
    let (mut made, measured) = frame.run("logging a shader's values", &plan, |step, _| {
        let setup = step.setup()?;
        let (setup, layout) = match subject {
            LoggedInvocation::Fragment(location, identity, passes) => {
                let setup = if *passes {
                    setup
                } else {
                    setup.without_tests().without_culling().without_writes()
                };
                PixelLogger::default().instrument(step, setup, location, Some(identity), (detail, size))?
            }
            LoggedInvocation::Other(stage, selection) => {
                if *stage != Stage::Compute && step.features().vertex_pipeline_stores_and_atomics == 0 {
                    return Err(QueryError::Unavailable(
                        "the GPU lacks vertexPipelineStoresAndAtomics".to_owned(),
                    ));
                }
                let buffer = LogBuffer {
                    address: step.scratch_address()?,
                    size,
                };
                let rewrite = |entry: &vkreel_shader::EntryPoint| {
                    entry
                        .instrument(selection, detail, buffer)
                        .map(|it| (it.words.clone(), it))
                };
                let (shader, layout) = Rewrites::default().get(setup.needed_shader(*stage)?, (), rewrite)?;
                (setup.with_shader(shader), layout)
            }
        };
        step.run_as(&setup).map(|()| (step.device_id(), layout))
    })?;
    let (device, layout) = made
        .pop()
        .ok_or_else(|| QueryError::Replay(format!("the replay did not run event {}", event.id)))?;
    let log = layout.decode(measured.scratch(device));
    add_notes(notes, measured.notes);
    Ok(EventLog { layout, log })
}

/// The replay is left just after the event.
pub(in crate::explain) fn log_invocation(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    detail: Detail,
    notes: &mut Vec<String>,
) -> Result<Logged> {
    let stage = match subject {
        LoggedInvocation::Other(stage, _) => *stage,
        LoggedInvocation::Fragment(..) => Stage::Fragment,
    };
    let shader = frame.setup(&action.event)?.needed_shader(stage)?.clone();
    let (Detail::Steps { byte_limit } | Detail::Reads { byte_limit }) = detail else {
        return Err(QueryError::Unavailable(
            "one invocation logs its steps or its reads".to_owned(),
        ));
    };
    // A GPU may shade one vertex several times.
    let mut size = 4 * byte_limit;
    loop {
        let EventLog { layout, mut log } = log_event(frame, action, subject, (detail, size), notes)?;
        match log.invocations.pop() {
            Some(invocation) => {
                return Ok(Logged {
                    shader,
                    layout,
                    invocation,
                });
            }
            None if size == 4 * byte_limit && (size + 1..=1 << 30).contains(&log.needed_bytes) => {
                size = log.needed_bytes.next_multiple_of(16)
            }
            None => {
                return Err(QueryError::Unavailable(format!(
                    "that invocation of the {stage} shader did not run at event {}",
                    action.event.id
                )));
            }
        }
    }
}
