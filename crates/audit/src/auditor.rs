//! What the checks of one frame share.

use fastrand::Rng;
use vkreel_api::ids::{EventId, ObjectId};
use vkreel_api::model::{Event, FrameModel};
use vkreel_api::{GpuAccess, Inspector, QueryError};

use crate::report::{AuditReport, Check, Failure};

pub(crate) type Result<T> = std::result::Result<T, QueryError>;

/// How often a value is read again, to learn whether the frame itself gives the same each time.
const REPEATS: usize = 3;

/// What a comparison is about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subject {
    pub event_id: Option<EventId>,
    pub resource_id: Option<ObjectId>,
}

impl From<&Event> for Subject {
    fn from(event: &Event) -> Self {
        Self {
            event_id: Some(event.id),
            resource_id: None,
        }
    }
}

pub(crate) struct Auditor<'a> {
    pub frame: &'a Inspector,
    pub model: &'a FrameModel,
    pub access: &'a GpuAccess,
    pub random: Rng,
    pub report: &'a mut AuditReport,
}

impl<'a> Auditor<'a> {
    pub fn new(frame: &'a Inspector, access: &'a GpuAccess, report: &'a mut AuditReport) -> Result<Self> {
        Ok(Self {
            frame,
            model: frame.model()?,
            access,
            random: Rng::with_seed(report.seed ^ frame.number().rotate_left(32)),
            report,
        })
    }

    /// Counts one comparison. `message` says what disagrees.
    pub fn expect(&mut self, check: Check, subject: impl Into<Subject>, holds: bool, message: impl FnOnce() -> String) {
        if holds {
            return self.report.pass(check);
        }
        let Subject { event_id, resource_id } = subject.into();
        self.report.fail(Failure {
            check,
            frame: self.frame.number(),
            event_id,
            resource_id,
            resource_name: resource_id.map(|id| self.model.objects().name(id)),
            message: message(),
        });
    }

    /// A query that says what this frame or this GPU lacks leaves the check out. Any other error fails it.
    pub fn attempt(&mut self, check: Check, event: &Event, work: impl FnOnce(&mut Self) -> Result<()>) {
        match work(self) {
            Ok(()) => {}
            Err(QueryError::Unavailable(cause)) => self.report.leave_out(check, cause),
            Err(error) => self.expect(check, event, false, || format!("A query gave no answer: {error}.")),
        }
    }

    /// Whether `read` gives the same after each of several runs of the frame.
    pub fn is_repeatable<T: PartialEq>(&self, read: impl Fn() -> Result<T>) -> Result<bool> {
        let first = read()?;
        for _ in 0..REPEATS {
            self.frame.rewind()?;
            if read()? != first {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The event before this one, or this one if it is the frame's first.
    pub fn previous(&self, event: &Event) -> &'a Event {
        &self.model.events()[(event.position as usize).saturating_sub(1)]
    }

    /// Up to `count` of the items, in their order.
    pub fn some_of<T>(&mut self, mut items: Vec<T>, count: usize) -> Vec<T> {
        while items.len() > count {
            items.remove(self.random.usize(..items.len()));
        }
        items
    }
}
