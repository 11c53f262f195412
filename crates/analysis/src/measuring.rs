//! How queries learn what events have really used. The frame is measured once, when one first has to know.

use std::sync::Arc;

use vkreel_codec::ids::{AnyId, ObjectId};
use vkreel_editing::UseEdits;
use vkreel_shader::Reach;

use crate::lookups::usages_of;
use crate::model::{Event, MeasuredUse, Usage, UsageScanner, UseBasis, lock};
use crate::{Inspector, QueryError, Result};

impl Inspector {
    /// For a question about the whole frame. With `may_use`, nothing is measured.
    pub fn frame_use(&self, may_use: bool) -> Result<Arc<MeasuredUse>> {
        if may_use || self.model()?.events_needing_run()?.is_empty() {
            return Ok(Arc::new(MeasuredUse::not_measured("may_use was given")));
        }
        let mut known = lock(&self.measured_use);
        if let Some(known) = &*known {
            return Ok(known.clone());
        }
        let measured = match self.measure_use(&UseEdits::default()) {
            Err(QueryError::Replay(cause) | QueryError::Unavailable(cause)) => replay_has_failed(&cause),
            measured => measured?,
        };
        Ok(known.insert(Arc::new(measured)).clone())
    }

    /// For a question about these events, which needs no GPU if their bindings tell all.
    pub fn use_by(&self, events: &[Event], may_use: bool) -> Result<(Arc<MeasuredUse>, UseBasis)> {
        let model = self.model()?;
        let needs = events
            .iter()
            .map(|it| Ok(model.needs_run(it)? || model.may_store_descriptors(it)?))
            .collect::<Result<Vec<_>>>()?;
        let measured = self.frame_use(may_use || !needs.contains(&true))?;
        let basis = measured.basis(model, events)?;
        Ok((measured, basis))
    }

    /// For a question about one resource, which needs no GPU if it is in no array and no address can lead to it.
    pub fn use_of(&self, resource: impl AnyId, may_use: bool) -> Result<(Arc<MeasuredUse>, UseBasis)> {
        let (model, resource): (_, ObjectId) = (self.model()?, resource.into());
        let objects = model.objects();
        let has_address = objects.buffer(resource).is_some_and(|it| it.address.is_some());
        let is_structure = objects.get(resource).map(|it| it.object_type);
        let is_structure = is_structure == Some(vulkanalia::vk::ObjectType::ACCELERATION_STRUCTURE_KHR);
        let leads_there =
            |it: &Reach| (has_address && !it.address_sites.is_empty()) || (is_structure && it.finds_structures);
        let mut scanner = UsageScanner::new(model);
        let mut events = Vec::new();
        for event in model.events() {
            let is_bound = |uses: Vec<(Usage, _)>| uses.iter().any(|(usage, _)| usage.is_by_shader());
            if model.any_reach(event, leads_there)?
                || !model.blind_spots(event).is_empty()
                || model.may_store_descriptors(event)?
                || (model.any_reach(event, |it| !it.arrays.is_empty())?
                    && is_bound(usages_of(&mut scanner, event, resource)?))
            {
                events.push(*event);
            }
        }
        self.use_by(&events, may_use)
    }

    /// As [`Inspector::use_of`], for a query that replays under the experiments. Those may use other elements.
    pub(crate) fn use_in_replay(&self, resource: impl AnyId) -> Result<Arc<MeasuredUse>> {
        Ok(self.use_of(resource, !self.experiments()?.is_empty())?.0)
    }

    /// As [`Inspector::frame_use`], for such a query.
    pub(crate) fn frame_use_in_replay(&self) -> Result<Arc<MeasuredUse>> {
        self.frame_use(!self.experiments()?.is_empty())
    }

    /// Runs the frame with these edits and without the experiments. The replay stays as that has left it.
    pub fn measure_use(&self, edits: &UseEdits) -> Result<MeasuredUse> {
        let measure = || {
            self.with_editor(|editor, _| {
                self.announce("measuring what the frame uses".to_owned(), None);
                editor.measure_use(self.model()?, edits)
            })
        };
        match self.experiments()?.is_empty() {
            true => measure(),
            false => self.with_experiments(Vec::new(), measure),
        }
    }

    /// For a process whose worker has crashed: later queries show what may be used, and give this as the reason.
    pub fn give_up_measuring(&self, crash: &QueryError) {
        lock(&self.measured_use).get_or_insert_with(|| Arc::new(replay_has_failed(&crash.to_string())));
    }
}

fn replay_has_failed(cause: &str) -> MeasuredUse {
    MeasuredUse::not_measured(format!("no GPU could replay the frame ({cause})"))
}
