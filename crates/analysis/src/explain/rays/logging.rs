//! Runs an event with the shaders of one invocation logging their rays.

use std::sync::Arc;

use vkreel_editing::{Rewrites, RunPlan, RunStep};
use vkreel_shader::{LogBuffer, RayLog, RayLogger, Selection, Stage};

use crate::explain::add_notes;
use crate::explain::debug::fragment_setup;
use crate::explain::history::{Fragment, PixelLogger, Site};
use crate::model::{Event, Shader};
use crate::{Inspector, QueryError, Result};

/// Room for some 50,000 records.
const LOG_BYTES: u64 = 4 << 20;

/// The invocation that logs.
pub(super) enum Subject<'a> {
    /// A launch id or a global id, with the stage that has it.
    Id(Stage, [u32; 3]),
    Fragment(&'a Site, &'a Fragment),
    Other(Stage, Box<Selection>),
}

pub(super) struct Logged {
    pub log: RayLog,
    /// By their numbers in the log, with how to read the records of those that logged.
    pub shaders: Vec<Arc<Shader>>,
    pub loggers: Vec<Option<Arc<RayLogger>>>,
}

fn record(step: &mut RunStep, subject: &Subject) -> Result<Logged> {
    let buffer = LogBuffer {
        address: step.scratch_address()?,
        size: LOG_BYTES,
    };
    let (setup, stage, selection) = match *subject {
        Subject::Id(stage, id) => {
            step.write_scratch(&RayLog::start_words(id))?;
            (step.setup()?, stage, Selection::default())
        }
        Subject::Fragment(site, fragment) => {
            let (setup, choice) = fragment_setup(step, site, fragment)?;
            let setup = PixelLogger::default().with_origins(setup, &choice)?;
            (setup, Stage::Fragment, choice.selection)
        }
        Subject::Other(stage, ref selection) => {
            step.check_vertex_logging(selection)?;
            (step.setup()?, stage, **selection)
        }
    };
    let mut logged = Logged {
        log: RayLog::default(),
        shaders: setup.shaders.clone(),
        loggers: Vec::new(),
    };
    let setup = setup.with_each_shader(|place, shader| {
        if stage != Stage::RayGeneration && shader.stage != stage {
            logged.loggers.push(None);
            return Ok(shader.clone());
        }
        let (shader, logger) =
            Rewrites::default().get(shader, (), |entry| entry.log_rays(&selection, buffer, place as u32))?;
        logged.loggers.push(Some(logger));
        Ok(shader)
    })?;
    step.keep_as(&setup).map(|()| logged)
}

/// The replay is left just after the event.
pub(super) fn log_rays(frame: &Inspector, event: &Event, subject: &Subject, notes: &mut Vec<String>) -> Result<Logged> {
    frame.check_runs(event)?;
    let plan = RunPlan {
        scratch_bytes: LOG_BYTES,
        // The id is written from outside the pass.
        readings: usize::from(matches!(subject, Subject::Id(Stage::Task | Stage::Mesh, _))),
        ..RunPlan::at([*event])
    };
    let probe = |step: &mut RunStep, _| record(step, subject).map(|logged| (step.device_id(), logged));
    let (mut made, measured) = frame.run("logging rays", &plan, probe)?;
    let missed = || QueryError::Replay(format!("the replay did not run event {}", event.id));
    let (device, mut logged) = made.pop().ok_or_else(missed)?;
    logged.log = RayLog::decode(measured.scratch(device));
    add_notes(notes, measured.notes);
    Ok(logged)
}
