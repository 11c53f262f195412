//! Finds the structure that a query's arguments name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, StructureId};
use vkreel_state::Tracker;
use vulkanalia::vk;

use super::scene::Scene;
use crate::model::{BindPoint, Event};
use crate::values::ResourceRef;
use crate::{Inspector, QueryError, Result};

/// The arguments that pick an acceleration structure at an event.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StructureChoice {
    /// An acceleration structure; by default the one that is bound at the event, or else the newest top-level one.
    pub resource_id: Option<ResourceRef>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
}

/// Oldest first.
pub(crate) fn live_structures(state: &Tracker) -> Vec<StructureId> {
    let live = state
        .objects()
        .filter(|it| it.is_alive && state.structure(it.id).is_some());
    let mut ids = Vec::from_iter(live.map(|it| it.id.cast()));
    ids.sort_unstable();
    ids
}

/// The live structures that have been built with instances, oldest first.
pub(crate) fn top_levels(state: &Tracker) -> Vec<StructureId> {
    let mut ids = live_structures(state);
    ids.retain(|id| {
        state.structure(*id).and_then(|it| it.level()) == Some(vk::AccelerationStructureTypeKHR::TOP_LEVEL)
    });
    ids
}

/// The first structure that the shaders of an event can trace rays in.
fn bound_structure(frame: &Inspector, event: &Event) -> Result<Option<StructureId>> {
    let model = frame.model()?;
    if !model.action_at(event).is_some_and(|action| action.runs_shaders()) {
        return Ok(None);
    }
    let state = model.state(event)?;
    for shader in state.shaders()? {
        let resources = shader.reflection().into_iter().flat_map(|it| &it.resources);
        let declared = resources.filter(|it| it.kind == vkreel_shader::ResourceKind::AccelerationStructure);
        let mut bound = declared.flat_map(|it| state.descriptors(BindPoint::of(shader.stage), it.set, it.binding));
        if let Some(id) = bound.find_map(|it| it.resource_id) {
            return Ok(Some(id.cast()));
        }
    }
    Ok(None)
}

impl StructureChoice {
    /// The structure as it is after the event.
    pub(crate) fn read(&self, frame: &Inspector) -> Result<(EventId, Scene)> {
        let (event, objects) = (frame.event(self.event_id)?, frame.model()?.objects());
        let named = match &self.resource_id {
            Some(given) => Some(objects.find_typed(given)?),
            None => bound_structure(frame, event)?,
        };
        let scene = frame.run_to(event, |session| {
            let live = live_structures(session.state());
            let id = named.or(top_levels(session.state()).pop()).or(live.last().copied());
            let lacking = match id {
                Some(id) if live.contains(&id) => return Scene::read(session, id),
                Some(id) => format!("'{}' does not exist", objects.name(id)),
                None => "there is no acceleration structure".to_owned(),
            };
            Err(QueryError::Unavailable(format!("{lacking} at event {}", event.id)))
        })?;
        Ok((event.id, scene))
    }
}
