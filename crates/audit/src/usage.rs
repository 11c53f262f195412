//! The contents that change across an event, against its write usage.

use std::collections::BTreeSet;
use std::ops::Range;

use vkreel_api::Query;
use vkreel_api::ids::{MemoryId, ObjectId};
use vkreel_api::model::{Action, Objects};
use vkreel_api::queries::{EventUsage, GetEventUsage};

use crate::auditor::{Auditor, Result};
use crate::contents::read_parts_after;
use crate::report::Check;

/// Of those that the event uses, and again of those that the frame writes.
const WATCHED_RESOURCES: usize = 8;

impl Auditor<'_> {
    pub fn check_usage(&mut self, action: &Action) -> Result<()> {
        let event = &action.event;
        let objects = self.model.objects();
        let query = GetEventUsage {
            event_id: Some(event.id),
            ..Default::default()
        };
        let EventUsage { usages, basis, .. } = query.run(self.frame)?;
        let written = Vec::from_iter(usages.iter().filter(|it| it.writes).map(|it| it.resource_id));
        let has_contents = |id: &ObjectId| objects.buffer(*id).is_some() || objects.image(*id).is_some();
        let used = usages.iter().map(|it| it.resource_id).filter(has_contents);
        let mut watched = BTreeSet::from_iter(self.some_of(used.take(1024).collect(), WATCHED_RESOURCES));
        let attached = self.model.subpass_at(event).map(|it| it.attachments.images(objects));
        watched.extend(attached.into_iter().flatten().map(ObjectId::from));
        watched.extend(self.results_of_frame()?.into_iter().take(WATCHED_RESOURCES));
        let addressed = objects
            .living()
            .into_iter()
            .map(|it| it.id)
            .filter(|id| objects.buffer(*id).is_some_and(|it| it.address.is_some()));
        let stores = self
            .model
            .any_reach(event, |it| it.address_sites.iter().any(|site| site.mode.writes))?;
        watched.extend(self.some_of(addressed.filter(|_| stores).take(1024).collect(), WATCHED_RESOURCES));
        watched.retain(|id| {
            !written
                .iter()
                .any(|other| id == other || share_memory(objects, [*id, *other]))
        });
        if !basis.is_exact {
            let cause = "what a shader stores through a device address could not be measured";
            self.report.leave_out(Check::Usage, cause);
            watched.retain(|id| objects.buffer(*id).is_none_or(|buffer| buffer.address.is_none()));
        }
        let parts = self.parts_of(watched);
        let before = read_parts_after(&parts, self.frame, self.previous(event))?;
        let after = read_parts_after(&parts, self.frame, event)?;
        let differs =
            |index: &usize| before[*index].is_some() && after[*index].is_some() && before[*index] != after[*index];
        let changed = Vec::from_iter((0..parts.len()).filter(differs));
        if changed.is_empty() {
            self.report.pass(Check::Usage);
        }
        for part in changed.into_iter().map(|index| parts[index]) {
            let message = || format!("The event changes {part}, but its usage has no write to that resource.");
            self.expect_of_part(Check::Usage, (part, Some(action)), event, false, message)?;
        }
        Ok(())
    }
}

/// Sparse resources may share any of their blocks.
fn share_memory(objects: &Objects, pair: [ObjectId; 2]) -> bool {
    match pair.map(|id| bytes_of(objects, id)) {
        [Some((memory, one)), Some((other_memory, other))] => {
            memory == other_memory && one.start < other.end && other.start < one.end
        }
        _ => pair.iter().all(|id| is_sparse(objects, *id)),
    }
}

fn is_sparse(objects: &Objects, id: ObjectId) -> bool {
    let of_buffer = objects.buffer(id).map(|it| it.binding.is_none());
    let of_image = objects
        .image(id)
        .map(|it| it.bindings.is_empty() && it.swapchain.is_none());
    of_buffer.or(of_image).unwrap_or(false)
}

fn bytes_of(objects: &Objects, id: ObjectId) -> Option<(MemoryId, Range<u64>)> {
    let (binding, size) = match objects.buffer(id) {
        Some(buffer) => (buffer.binding.as_ref()?, buffer.size),
        None => {
            let image = objects.image(id)?;
            (image.bindings.first()?, image.requirements?.size)
        }
    };
    Some((binding.memory, binding.offset..binding.offset.saturating_add(size)))
}
