//! The catalogue of queries, from which the command line, Python, the viewer and the reference page are made.

mod answer;
mod arguments;
mod entries;
mod negatives;
mod reference;

use std::sync::{LazyLock, OnceLock};

use schemars::{JsonSchema, Schema, schema_for};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::answer::{Answer, Blob};
pub use self::arguments::{Argument, ArgumentKind};
pub use self::reference::reference_page;
use crate::{Inspector, QueryError, Result};

/// A question about a frame. The type's fields are the arguments, in the order that Python takes them; its
/// documentation is the help, whose first paragraph is one line. A line in `entries.rs` puts it in the catalogue.
pub trait Query: Serialize + DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const GPU: GpuUse;
    const EFFECT: Effect = Effect::None;
    type Output: Serialize + DeserializeOwned + JsonSchema;

    fn run(&self, frame: &Inspector) -> Result<Self::Output>;
}

/// Decides where a query runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GpuUse {
    /// In the caller's process, with no driver.
    Never,
    /// In the caller's process, and again in the worker if it fails there with [`QueryError::NeedsGpu`].
    Sometimes,
    /// In the worker process.
    Always,
}

/// What a query does besides answering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// It reads or writes a path that its arguments name, so a server must not offer it.
    UsesFiles,
    /// It changes what later queries of the frame answer. A new worker is given it again, so that a crash loses nothing.
    ChangesReplay,
    /// The worker is no longer needed.
    ReleasesGpu,
}

/// A query whose type is known only by name.
pub struct Entry {
    pub name: &'static str,
    /// The heading that it is listed under.
    pub group: &'static str,
    pub gpu: GpuUse,
    pub effect: Effect,
    make_argument_schema: fn() -> Schema,
    make_result_schema: fn() -> Schema,
    run: fn(Value, &Inspector) -> Result<Answer>,
    described: OnceLock<(String, Vec<Argument>)>,
}

/// Every query, group by group.
pub fn catalogue() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(entries::all);
    &ENTRIES
}

impl Entry {
    fn of<Q: Query>(group: &'static str) -> Self {
        Self {
            name: Q::NAME,
            group,
            gpu: Q::GPU,
            effect: Q::EFFECT,
            make_argument_schema: || schema_for!(Q),
            make_result_schema: || schema_for!(Q::Output),
            run: |arguments, frame| {
                let query: Q = serde_json::from_value(arguments)
                    .map_err(|error| QueryError::Usage(format!("bad arguments for {}: {error}", Q::NAME)))?;
                Answer::of(&query.run(frame)?)
            },
            described: OnceLock::new(),
        }
    }

    /// Finds a query by its name, written with underscores or dashes.
    pub fn named(name: &str) -> Result<&'static Self> {
        let wanted = name.replace('-', "_");
        catalogue()
            .iter()
            .find(|entry| entry.name == wanted)
            .ok_or_else(|| QueryError::NoSuchQuery {
                name: name.to_owned(),
                valid: catalogue()
                    .iter()
                    .map(|entry| entry.name)
                    .collect::<Vec<_>>()
                    .join(", "),
            })
    }

    pub fn argument_schema(&self) -> Schema {
        (self.make_argument_schema)()
    }

    pub fn result_schema(&self) -> Schema {
        (self.make_result_schema)()
    }

    fn described(&self) -> &(String, Vec<Argument>) {
        self.described.get_or_init(|| {
            let schema = self.argument_schema().to_value();
            (arguments::description(&schema), arguments::of_schema(&schema))
        })
    }

    /// One line.
    pub fn help(&self) -> &str {
        self.description().lines().next().unwrap_or_default()
    }

    /// The help, and any further paragraphs.
    pub fn description(&self) -> &str {
        &self.described().0
    }

    pub fn arguments(&self) -> &[Argument] {
        &self.described().1
    }

    /// Refuses arguments that are unknown, missing or of the wrong type, and drops those that are null.
    pub fn check_arguments(&self, arguments: Value) -> Result<Value> {
        let mut given = match arguments {
            Value::Object(given) => given,
            Value::Null => Map::new(),
            other => return Err(QueryError::bad_argument("the arguments", other, "give an object")),
        };
        given.retain(|_, value| !value.is_null());
        for (name, value) in &mut given {
            let Some(argument) = self.arguments().iter().find(|argument| argument.name == *name) else {
                let names: Vec<_> = self.arguments().iter().map(|argument| argument.name.as_str()).collect();
                let names = if names.is_empty() {
                    "none".to_owned()
                } else {
                    names.join(", ")
                };
                return Err(QueryError::Usage(format!(
                    "{} has no argument '{name}': it takes {names}",
                    self.name
                )));
            };
            argument.check(value)?;
        }
        match self
            .arguments()
            .iter()
            .find(|argument| argument.is_required && !given.contains_key(&argument.name))
        {
            Some(missing) => Err(QueryError::Usage(format!(
                "{} needs the argument '{}'",
                self.name, missing.name
            ))),
            None => Ok(given.into()),
        }
    }

    /// As [`Entry::check_arguments`], with the frame's own range in the error for a negative event or coordinate.
    pub fn check_arguments_for(&self, arguments: Value, frame: &Inspector) -> Result<Value> {
        self.arguments()
            .iter()
            .try_for_each(|argument| negatives::refuse(&argument.name, &arguments, frame))?;
        self.check_arguments(arguments)
    }

    /// Runs the query in this process.
    pub fn run(&self, arguments: Value, frame: &Inspector) -> Result<Answer> {
        if frame.history.is_recording()
            && self.group != "Memory"
            && !["list_frames", "close_capture"].contains(&self.name)
        {
            return Err(QueryError::Unavailable(
                "a VMA recording can answer only the memory queries".to_owned(),
            ));
        }
        (self.run)(self.check_arguments_for(arguments, frame)?, frame)
    }
}
