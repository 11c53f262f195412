//! Gives every answer that rests on a replay the reasons why that may differ from the program.

use schemars::Schema;
use serde_json::{Value, json};

use super::Answer;

/// The key that an answer has only while there are such reasons.
const KEY: &str = "limitations";

/// Adds the key to the schema of a query's result.
pub(super) fn declare(mut result: Schema) -> Schema {
    if let Some(keys) = result.get_mut("properties").and_then(Value::as_object_mut) {
        let meaning = "Why the replay may differ from the program. Left out if nothing is known.";
        let schema = json!({"description": meaning, "type": "array", "items": {"type": "string"}});
        keys.insert(KEY.to_owned(), schema);
    }
    result
}

impl Answer {
    pub(super) fn with_limitations(mut self, limitations: &[String]) -> Self {
        if !limitations.is_empty() && self.json.ends_with('}') {
            self.json.pop();
            let separator = if self.json == "{" { "" } else { "," };
            self.json += &format!("{separator}\"{KEY}\":{}}}", json!(limitations));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::KEY;
    use crate::{GpuUse, catalogue};

    #[test]
    fn every_result_that_may_rest_on_a_replay_is_an_object_with_room_for_them() {
        for entry in catalogue() {
            let schema = entry.result_schema().to_value();
            let is_required = schema["required"]
                .as_array()
                .is_some_and(|keys| keys.contains(&KEY.into()));
            let is_added = schema["properties"][KEY].is_object() && !is_required;
            assert_eq!(is_added, entry.gpu != GpuUse::Never, "{}", entry.name);
        }
    }
}
