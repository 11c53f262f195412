//! Reaches the same facts about a frame in independent ways, so that any capture is a test, with no expected values.
//!
//! ```no_run
//! let capture = vkreel_api::open("game.reel".as_ref())?;
//! let report = vkreel_audit::audit(&capture, &Default::default(), |_, _| {})?;
//! for failure in &report.failures {
//!     println!("{}: {}", failure.check, failure.message);
//! }
//! # Ok::<(), vkreel_api::Error>(())
//! ```
#![forbid(unsafe_code)]

mod auditor;
mod contents;
mod explanations;
mod files;
mod fragments;
mod history;
mod measured;
mod pixels;
mod plain;
mod report;
mod sampling;
mod usage;
mod vertices;
mod views;

use std::sync::Arc;

use vkreel_api::model::ActionFlag;
use vkreel_api::queries::Report;
use vkreel_api::{FrameRange, GpuAccess, GpuOptions, Inspector, Query, Reader, Result};
use vkreel_device::installed::{Loader, VALIDATION_LAYER};

use self::auditor::Auditor;
use self::plain::PlainReplay;
pub use self::report::{AuditReport, Check, Failure, Tally};

/// What [`audit`] looks at.
#[derive(Clone, Debug)]
pub struct AuditOptions {
    /// By default the frame that queries take.
    pub frames: Option<FrameRange>,
    /// How many events of each frame are examined, each at a pixel. In a short frame, events come up several times.
    pub samples: u32,
    /// The same seed picks the same events and pixels.
    pub seed: u64,
    /// A number, part of a name, or the path of a driver's manifest.
    pub gpu: Option<String>,
    /// As [`ReplayOptions::exit_on_crash`](vkreel_api::ReplayOptions::exit_on_crash).
    pub exit_on_crash: bool,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            frames: None,
            samples: 12,
            seed: 0,
            gpu: None,
            exit_on_crash: false,
        }
    }
}

/// The driver is loaded into this process. `progress` hears how many samples have been examined, and how many will be.
pub fn audit(capture: &Reader, options: &AuditOptions, mut progress: impl FnMut(u64, u64)) -> Result<AuditReport> {
    if options.exit_on_crash {
        vkreel_replay::exit_on_crash();
    }
    let frames = match options.frames {
        Some(range) => {
            let own = capture.frame_index(range.first)?..=capture.frame_index(range.last)?;
            Vec::from_iter(capture.frames()[own].iter().map(|frame| frame.number))
        }
        None => vec![Inspector::new(capture.clone(), None, None)?.number()],
    };
    let mut report = AuditReport::new(options.samples, options.seed, &frames);
    let validate = Loader::open().is_ok_and(|it| it.layer_version(VALIDATION_LAYER).is_some());
    if !validate {
        report.leave_out(Check::Validation, "the validation layer is not installed");
    }
    let access = GpuAccess {
        options: GpuOptions {
            gpu: options.gpu.clone(),
            validate,
        },
        on_activity: Arc::new(|_| {}),
    };
    let total = frames.len() as u64 * u64::from(options.samples);
    let mut done = 0;
    for number in frames {
        let frame = Inspector::new(capture.clone(), Some(number), Some(access.clone()))?;
        let mut auditor = Auditor::new(&frame, &access, &mut report)?;
        auditor.audit_frame(options.samples, &mut || {
            done += 1;
            progress(done, total);
        })?;
    }
    Ok(report)
}

impl Auditor<'_> {
    fn audit_frame(&mut self, samples: u32, tick: &mut dyn FnMut()) -> Result<()> {
        let Some(last) = self.model.events().last() else {
            return Ok(());
        };
        let plain = PlainReplay::run(self)?;
        let untouched = self.check_against_plain_replay(&plain, last)?;
        self.check_validation(&plain, None);
        self.attempt(Check::Measured, last, |auditor| auditor.check_measuring_run(last));
        let mut reducible = None;
        for (action, visit) in sampling::choose_events(self.model, samples, &mut self.random)? {
            if visit == 0 {
                self.attempt(Check::Usage, &action.event, |auditor| auditor.check_usage(action));
                self.attempt(Check::Measured, &action.event, |auditor| {
                    auditor.check_measured_use(action)
                });
            }
            if action.flags.has(ActionFlag::Dispatch) && visit < 3 {
                self.attempt(Check::Views, &action.event, |auditor| {
                    auditor.check_reads_of_dispatch(action)
                });
            }
            if action.is_draw() && visit == 0 {
                self.attempt(Check::Vertices, &action.event, |auditor| auditor.check_vertices(action));
            }
            self.attempt(Check::History, &action.event, |auditor| {
                reducible = auditor.check_at_a_pixel(action, visit)?.or(reducible);
                Ok(())
            });
            self.check_is_undisturbed(&untouched, Some(action))?;
            self.check_validation(&plain, Some(action));
            tick();
        }
        self.attempt(Check::Answer, last, |auditor| {
            Report { runs: Some(1) }.run(auditor.frame).map(drop)
        });
        self.check_is_undisturbed(&untouched, None)?;
        self.check_validation(&plain, None);
        self.report.add_limitations(self.frame.replay_limitations());
        self.check_files(&plain, &untouched, reducible)
    }
}
