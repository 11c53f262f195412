//! Describes, checks and runs a query whose arguments are JSON.

use std::sync::OnceLock;

use schemars::{Schema, schema_for};
use serde_json::{Map, Value};

use super::{Answer, Argument, Effect, GpuUse, Query, arguments, limitations, negatives};
use crate::{Inspector, QueryError, Result};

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

impl Entry {
    pub(super) fn of<Q: Query>(group: &'static str) -> Self {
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

    /// A JSON Schema, made anew at each call, as is that of the result.
    pub fn argument_schema(&self) -> Schema {
        arguments::in_order((self.make_argument_schema)())
    }

    /// A JSON Schema of the query's [`Query::Output`], with the `limitations` that [`Entry::run`] may add.
    pub fn result_schema(&self) -> Schema {
        let schema = (self.make_result_schema)();
        match self.gpu {
            GpuUse::Never => schema,
            GpuUse::Sometimes | GpuUse::Always => limitations::declare(schema),
        }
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

    /// In the order in which Python takes them.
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
        let mut required = self.arguments().iter().filter(|argument| argument.is_required);
        match required.find(|argument| !given.contains_key(&argument.name)) {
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

    /// Runs the query in this process. If it rests on a replay that may differ from the program, the answer says why
    /// under `limitations`.
    pub fn run(&self, arguments: Value, frame: &Inspector) -> Result<Answer> {
        if frame.history.is_recording()
            && self.group != "Memory"
            && !["list_frames", "close_capture"].contains(&self.name)
        {
            return Err(QueryError::Unavailable(
                "a VMA recording can answer only the memory queries".to_owned(),
            ));
        }
        let answer = (self.run)(self.check_arguments_for(arguments, frame)?, frame)?;
        Ok(match self.gpu {
            GpuUse::Never => answer,
            GpuUse::Sometimes | GpuUse::Always => answer.with_limitations(&frame.replay_limitations()),
        })
    }
}
