mod arguments;
mod tables;

use std::ffi::OsString;
use std::io::{self, Write};

use serde_json::{Value, json};
use vkreel_api::{Capture, Entry, Error, GpuOptions, InspectOptions, Origin, catalogue, own_command, reference_page};

use self::arguments::Invocation;
use crate::{Status, output, status};

/// Ask about a frame: its events, state, resources, pixels and shaders
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// The capture, the query and the query's arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let question = match arguments::parse(args.arguments) {
        Ok(Invocation::Ask(question)) => question,
        Ok(Invocation::Schema) => return Ok(output::print_json(&schemas()).map(|()| Status::Done)?),
        Ok(Invocation::Reference) => return Ok(output::print(reference_page()).map(|()| Status::Done)?),
        Err(help_or_error) => return Ok(status::show_help(&help_or_error)),
    };
    let replay = GpuOptions {
        gpu: question.gpu,
        validate: question.validate,
    };
    let worker = Some(own_command());
    let capture = Capture::open(&question.file, InspectOptions { worker, replay })?;
    if question.entry.name == "open_capture"
        && let Some(other) = vkreel_api::other_api(capture.reader())?
    {
        output::print_json(&other)?;
        return Ok(Status::Done);
    }
    let frame = capture.frame(question.frame).map_err(Error::from)?;
    let answer = frame
        .call(question.entry.name, question.arguments)
        .map_err(Error::from)?;
    if question.json {
        writeln!(io::stdout(), "{}", answer.into_plain_json()?)?;
    } else {
        tables::print(answer)?;
    }
    if matches!(question.entry.name, "open_capture" | "list_events" | "list_actions") {
        let notes = Origin::of(capture.reader())
            .map(|origin| origin.notes)
            .unwrap_or_default();
        notes.iter().for_each(|note| output::note(format_args!("note: {note}")));
    }
    let validation_errors = frame.take_validation_errors();
    validation_errors.iter().for_each(output::note);
    let limitations = frame.replay_limitations();
    limitations.iter().for_each(output::warn);
    Ok(match Status::after_reading(capture.reader()) {
        _ if !validation_errors.is_empty() => Status::Differs,
        _ if !limitations.is_empty() => Status::Failed,
        status => status,
    })
}

fn schemas() -> Value {
    let describe = |entry: &Entry| {
        json!({
            "name": entry.name,
            "group": entry.group,
            "help": entry.help(),
            "gpu": entry.gpu,
            "arguments": entry.argument_schema(),
            "result": entry.result_schema(),
        })
    };
    catalogue().iter().map(describe).collect()
}
