//! Questions about frames, with answers that are worked out from the test programs.

mod contents;
mod errors;
mod explain;
mod extensions;
mod generated;
mod heaps;
mod measured;
mod pointers;
mod state;

use std::sync::Arc;

use vkreel_api::values::Array;
use vkreel_api::{Capture, Frame, GpuOptions, InspectOptions, reference_page};

use crate::support::*;

/// The last frame of a test program. Its replay runs under the validation layer, which must stay silent.
pub struct Inspected {
    pub sandbox: Sandbox,
    pub frame: Arc<Frame>,
}

impl Inspected {
    /// `None` if the driver lacks what the program needs, which counts as a skip.
    pub fn of(program: &str) -> Option<Self> {
        Self::within(Sandbox::new(), program)
    }

    pub fn within(sandbox: Sandbox, program: &str) -> Option<Self> {
        require_validation_layer();
        sandbox.capture("", program).unless_unsupported()?;
        Some(Self::open(sandbox))
    }

    /// The last frame of the capture that the sandbox has.
    pub fn open(sandbox: Sandbox) -> Self {
        let options = InspectOptions {
            worker: Some(vec![VKREEL.into()]),
            replay: GpuOptions {
                gpu: None,
                validate: true,
            },
        };
        let frame = Capture::open(&sandbox.path(REEL), options)
            .unwrap()
            .frame(None)
            .unwrap();
        Self { sandbox, frame }
    }

    #[track_caller]
    pub fn ask(&self, query: &str, arguments: Value) -> Value {
        let answer = self
            .frame
            .call(query, arguments.clone())
            .unwrap_or_else(|error| panic!("{query} {arguments}: {error}"));
        assert_eq!(self.frame.take_validation_errors(), [""; 0], "{query} {arguments}");
        serde_json::from_str(&answer.into_plain_json().unwrap()).unwrap()
    }

    /// The event ids of the draws and dispatches.
    #[track_caller]
    pub fn work<const COUNT: usize>(&self) -> [Value; COUNT] {
        let found = self.ask(
            "search_actions",
            json!({"flags": ["Drawcall", "Dispatch", "DispatchRay"]}),
        );
        serde_json::from_value::<Vec<_>>(each(&found["matches"], "event_id"))
            .unwrap()
            .try_into()
            .unwrap()
    }

    /// Red, green, blue and alpha.
    #[track_caller]
    fn pixel(&self, arguments: Value) -> [f64; 4] {
        let rgba = &self.ask("pick_pixel", arguments)["rgba"];
        ["r", "g", "b", "a"].map(|key| {
            rgba[key]
                .as_f64()
                .unwrap_or_else(|| rgba[key].as_str().unwrap().parse().unwrap())
        })
    }

    fn id_of(&self, name: &str) -> Value {
        self.ask("get_resource", json!({"resource_id": name}))["resource_id"].take()
    }
}

/// One key of each object in a list.
#[track_caller]
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn numbers(array: &Value) -> Vec<f64> {
    serde_json::from_value::<Array>(array.clone()).unwrap().numbers()
}

/// Asserts that `actual` has all that `expected` has. Objects may have further keys.
#[track_caller]
fn assert_has(actual: &Value, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(key, value)| has(&actual[key], value)),
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual
                        .iter()
                        .zip(expected)
                        .all(|(actual, expected)| has(actual, expected))
            }
            _ => actual == expected || (actual.is_number() && actual.as_f64() == expected.as_f64()),
        }
    }
    assert!(has(actual, &expected), "expected {expected}\nin {actual}");
}

#[test]
fn the_reference_page_is_current() {
    let page = include_str!("../../../docs/queries.md");
    assert!(
        page == reference_page(),
        "run `vkreel inspect --reference > docs/queries.md`"
    );
}
