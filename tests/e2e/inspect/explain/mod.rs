//! Replays with edits. None may add a validation error.

mod attachments;
mod debugging;
mod experiments;
mod faults;
mod fragments;
mod history;
mod metrics;
mod prints;
mod rays;
mod shader_edits;
mod slang_stages;
mod stages;
mod vertices;

use super::*;

impl Inspected {
    /// The first action under each label of this name.
    fn labelled(&self, label: &str) -> Vec<Value> {
        fn collect(actions: &Value, label: &str, found: &mut Vec<Value>) {
            for action in actions.as_array().into_iter().flatten() {
                found.extend((action["name"] == label).then(|| action["children"][0]["event_id"].clone()));
                collect(&action["children"], label, found);
            }
        }
        let mut found = Vec::new();
        collect(&self.ask("list_actions", json!({}))["actions"], label, &mut found);
        found
    }

    #[track_caller]
    fn refusal(&self, query: &str, arguments: Value) -> String {
        self.frame.call(query, arguments).expect_err(query).to_string()
    }
}

/// The colour of a value as bytes.
#[track_caller]
fn bytes(value: &Value) -> [u8; 4] {
    ["r", "g", "b", "a"].map(|key| (value[key].as_f64().unwrap() * 255.0).round() as u8)
}
