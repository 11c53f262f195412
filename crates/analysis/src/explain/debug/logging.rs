//! Runs an event with one invocation logging.

use std::sync::Arc;

use vkreel_editing::{Rewrites, RunPlan, RunStep, Setup};
use vkreel_shader::{Detail, Instrumented, Invocation, LogBuffer, Selection, Stage};

use crate::explain::add_notes;
use crate::explain::history::{
    Choice, FailureReason, Fragment, PixelLogger, Site, needs_real_run, without_depth_clipping,
};
use crate::explain::vertices::with_tags;
use crate::model::{Action, Shader};
use crate::{Inspector, QueryError, Result};

/// The invocation that logs.
#[expect(clippy::large_enum_variant, reason = "a query has only one")]
pub(in crate::explain) enum LoggedInvocation<'a> {
    /// One that passes is logged in the draw as it is. Nothing stops any other.
    Fragment(&'a Site, &'a Fragment),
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

    pub fn stage(&self) -> Stage {
        match self {
            Self::Other(stage, _) => *stage,
            Self::Fragment(..) => Stage::Fragment,
        }
    }
}

/// The draw's setup in which this fragment is shaded, and what tells it from the others.
pub(in crate::explain) fn fragment_setup(
    step: &mut RunStep,
    site: &Site,
    fragment: &Fragment,
) -> Result<(Setup, Choice)> {
    let mut setup = step.setup()?;
    let unreached = || QueryError::Unavailable(format!("event {} does not draw to that layer", site.event.id));
    let mut choice = Choice::new(step, &setup, site)?.ok_or_else(unreached)?;
    let (key, selection) = (fragment.key, &mut choice.selection);
    (selection.pixel, selection.is_ordered) = (Some(site.pixel), false);
    (selection.draw_index, selection.instance_index, selection.primitive) =
        (key.draw_index, key.instance_index, key.primitive);
    (selection.position_hash, selection.input_hash) = (key.position_hash, key.input_hash);
    if needs_real_run(&setup) && fragment.is_logged {
        // What it reads may come from the draw's other fragments.
    } else if fragment.failure.is_none() {
        for scissor in &mut setup.fixed.scissors {
            *scissor = scissor.around(site.pixel);
        }
    } else {
        setup = setup
            .without_tests()
            .without_culling()
            .without_writes()
            .with_scissor(choice.scissor);
        setup.fixed.multisample.sample_mask |= site.sample_bits(setup.fixed.multisample.samples);
        if matches!(
            fragment.failure,
            Some(FailureReason::UserClipped | FailureReason::DepthClipped)
        ) {
            setup = step.without_user_clipping(without_depth_clipping(step, setup))?;
        }
    }
    Ok((setup, choice))
}

pub(in crate::explain) struct Logged {
    pub shader: Arc<Shader>,
    pub layout: Arc<Instrumented>,
    pub invocation: Invocation,
}

/// What a shader has logged at an event, which ran once, in its changed form.
struct EventLog {
    pub layout: Arc<Instrumented>,
    pub log: vkreel_shader::Log,
}

/// The replay is left just after the event.
fn log_event(
    frame: &Inspector,
    action: &Action,
    subject: &LoggedInvocation,
    (detail, size): (Detail, u64),
    notes: &mut Vec<String>,
) -> Result<EventLog> {
    let event = action.event;
    frame.check_runs(&event)?;
    let plan = RunPlan {
        scratch_bytes: size,
        ..RunPlan::at([event])
    };
    let (mut made, measured) = frame.run("logging a shader's values", &plan, |step, _| {
        let buffer = LogBuffer {
            address: step.scratch_address()?,
            size,
        };
        let (setup, layout) = match subject {
            LoggedInvocation::Fragment(site, fragment) => {
                let (setup, choice) = fragment_setup(step, site, fragment)?;
                PixelLogger::default().logging(setup, &choice, detail, buffer)?
            }
            LoggedInvocation::Other(stage, selection) => {
                let location = selection.vertex_tags.map(|tags| tags.location);
                let setup = match location.is_some() || selection.has_task_tags {
                    true => with_tags(step.setup()?, *stage, selection, location.unwrap_or(0))?,
                    false => step.setup()?,
                };
                if *stage != Stage::Compute {
                    step.check_vertex_logging(selection)?;
                }
                let rewrite = |entry: &vkreel_shader::EntryPoint| {
                    entry
                        .instrument(selection, detail, buffer)
                        .map(|it| (it.words.clone(), it))
                };
                let (shader, layout) = Rewrites::default().get(setup.needed_shader(*stage)?, (), rewrite)?;
                (setup.with_shader(shader), layout)
            }
        };
        step.keep_as(&setup).map(|()| (step.device_id(), layout))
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
    let stage = subject.stage();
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
