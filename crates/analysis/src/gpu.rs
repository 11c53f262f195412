//! The frame's replay, which starts when a query first needs it.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use vkreel_replay::{Options, Session, ValidationLog};

use crate::editing::Editor;
use crate::model::{Event, lock};
use crate::{Activity, GpuAccess, Inspector, QueryError, Result};

pub(crate) struct Gpu {
    pub access: GpuAccess,
    /// It holds objects of the session's devices, so it is dropped first.
    editor: Mutex<Editor>,
    session: Mutex<Option<Session>>,
    validation: ValidationLog,
    /// By id: how many validation errors have been reported.
    reported: Mutex<FxHashMap<String, u64>>,
}

impl Gpu {
    pub fn new(access: GpuAccess) -> Self {
        let (editor, session, validation, reported) = Default::default();
        Self {
            access,
            editor,
            session,
            validation,
            reported,
        }
    }
}

impl Inspector {
    /// Says what the replay is about to do, for the message if the driver crashes. `text` completes "while ...".
    pub fn announce(&self, text: String, event_id: Option<u32>) {
        if let Some(gpu) = &self.gpu {
            (gpu.access.on_activity)(Activity { text, event_id });
        }
    }

    /// Lends `work` the replay. It must not ask this frame for contents meanwhile, as that would wait for itself.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        self.with_editor(|editor, session| {
            editor.lose_position();
            work(session)
        })
    }

    pub(crate) fn editor(&self) -> Result<MutexGuard<'_, Editor>> {
        Ok(lock(&self.gpu.as_ref().ok_or(QueryError::NeedsGpu)?.editor))
    }

    pub(crate) fn with_editor<T>(&self, work: impl FnOnce(&mut Editor, &mut Session) -> Result<T>) -> Result<T> {
        let gpu = self.gpu.as_ref().ok_or(QueryError::NeedsGpu)?;
        let mut kept = lock(&gpu.session);
        let mut session = kept.take().map_or_else(|| self.open_session(gpu), Ok)?;
        let mut editor = lock(&gpu.editor);
        let result = work(&mut editor, &mut session);
        // A replay that has failed may have lost its device, so the next query starts another.
        match result {
            Err(QueryError::Replay(_)) => editor.leave_session(),
            _ => *kept = Some(session),
        }
        result
    }

    /// Lends `read` the replay, stopped after an event, for reading a resource that must exist by then.
    pub fn read_after<T>(
        &self,
        event: &Event,
        resource: u64,
        read: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let id = event.id;
        let name = self.model()?.objects().name(resource);
        self.with_editor(|editor, session| {
            self.announce(format!("replaying frame {} to event {id}", self.number()), Some(id));
            editor.run_to(session, self.model()?, id)?;
            if !session.state().is_usable(resource) {
                let cause = "it is made later, has been destroyed, or has no memory";
                return Err(QueryError::Unavailable(format!(
                    "'{name}' has no contents at event {id}: {cause}"
                )));
            }
            self.announce(format!("reading '{name}' at event {id}"), Some(id));
            read(session)
        })
    }

    fn open_session(&self, gpu: &Gpu) -> Result<Session> {
        let given = &gpu.access.options;
        let frame = self.number();
        let options = Options {
            gpu: given
                .gpu
                .as_deref()
                .and_then(|choice| choice.parse().ok())
                .unwrap_or_default(),
            validation: given.validate.then(|| gpu.validation.clone()),
            ..Options::default()
        };
        self.announce(format!("replaying up to frame {frame}"), None);
        let progress =
            |passed: u64| self.announce(format!("replaying frame {} on the way to {frame}", passed + 1), None);
        Ok(Session::open_with_progress(self.reader(), frame, options, progress)?)
    }

    /// Ends the replay.
    pub fn release_gpu(&self) {
        if let Some(gpu) = &self.gpu {
            let mut session = lock(&gpu.session);
            lock(&gpu.editor).leave_session();
            *session = None;
        }
    }

    /// The validation layer's errors since the last call, one for each kind.
    pub fn take_validation_errors(&self) -> Vec<String> {
        let Some(gpu) = &self.gpu else { return Vec::new() };
        let mut reported = lock(&gpu.reported);
        let errors = gpu.validation.errors().into_iter();
        errors
            .filter(|error| reported.insert(error.id.clone(), error.count) != Some(error.count))
            .map(|it| it.message)
            .collect()
    }

    /// Why contents that the replay gives may differ from the program's. None until it has started.
    pub fn replay_limitations(&self) -> Vec<String> {
        let limitations = |gpu: &Gpu| {
            lock(&gpu.session)
                .as_mut()
                .map(|session| session.replayer().limitations())
        };
        let mut all = self.gpu.as_ref().and_then(limitations).unwrap_or_default();
        all.extend(self.experiment_notes().unwrap_or_default());
        all
    }
}
