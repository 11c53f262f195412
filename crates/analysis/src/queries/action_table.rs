//! The whole action tree in a form that stays small and quick with hundreds of thousands of draws.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernels::Kernels;
use crate::model::{ActionFlag, PassKind};
use crate::values::Array;
use crate::{GpuUse, Inspector, Query, Result};

/// The action tree as arrays with a row for each action, which is the quick way to get a large one whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetActionTable {}

/// The action tree, as arrays with a row for each action.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionTable {
    pub event_ids: Array,
    /// The row of the label above, or -1.
    pub parents: Array,
    /// An index in `kinds`.
    pub kind_indices: Array,
    /// Each distinct name with its flags.
    pub kinds: Vec<ActionKind>,
    pub passes: Vec<PassRows>,
}

/// A name and flags, which any number of rows of the action table share.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ActionKind {
    pub name: String,
    /// As in `list_actions`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline_name: Option<String>,
    pub flags: Vec<ActionFlag>,
}

/// The rows of the action table that one pass covers.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PassRows {
    pub name: String,
    pub kind: PassKind,
    pub first_row: usize,
    pub row_count: usize,
}

impl Query for GetActionTable {
    const NAME: &'static str = "get_action_table";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ActionTable;

    fn run(&self, frame: &Inspector) -> Result<ActionTable> {
        let model = frame.model()?;
        let actions = model.actions();
        let mut kinds = Vec::new();
        let kernels = Kernels::new(model);
        let mut known = FxHashMap::default();
        let kind_indices = actions.iter().map(|action| {
            *known
                .entry((action.name(), kernels.name_of_launch(action), action.flags))
                .or_insert_with_key(|(name, pipeline_name, flags)| {
                    kinds.push(ActionKind {
                        name: name.clone(),
                        pipeline_name: pipeline_name.clone(),
                        flags: flags.to_vec(),
                    });
                    kinds.len() as u32 - 1
                })
        });
        let shape = [actions.len()];
        let kind_indices = kind_indices.collect::<Vec<_>>();
        let event_ids: Vec<_> = actions.iter().map(|action| action.event.id.raw()).collect();
        let parents: Vec<_> = actions
            .iter()
            .map(|action| action.parent.map_or(-1, u32::cast_signed))
            .collect();
        let passes = model.passes().iter().map(|pass| PassRows {
            name: pass.name.clone(),
            kind: pass.kind,
            first_row: pass.actions.start,
            row_count: pass.actions.len(),
        });
        Ok(ActionTable {
            event_ids: Array::new(&shape, &event_ids),
            parents: Array::new(&shape, &parents),
            kind_indices: Array::new(&shape, &kind_indices),
            kinds,
            passes: passes.collect(),
        })
    }
}
