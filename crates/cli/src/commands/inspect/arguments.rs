//! The command line of `inspect`, built from the catalogue.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Map, Value};
use vkreel_api::{Argument, ArgumentKind, Entry, catalogue};

const EXAMPLES: &str = "\
Examples:
  vkreel inspect game.reel list-actions
  vkreel inspect game.reel get-pipeline-state --event-id 20
  vkreel inspect game.reel pick-pixel --frame 5 --x 3 --y 4 --event-id 20 --json
  vkreel inspect game.reel save-texture --resource-id gbuffer.albedo --path albedo.png
  vkreel inspect pick-pixel --help";

pub enum Invocation {
    Ask(Question),
    Schema,
    Reference,
}

pub struct Question {
    pub file: PathBuf,
    pub frame: Option<u64>,
    pub entry: &'static Entry,
    pub arguments: Value,
    pub json: bool,
    pub gpu: Option<String>,
    pub validate: bool,
}

pub fn parse(arguments: Vec<OsString>) -> Result<Invocation, clap::Error> {
    let mut command = command(&arguments);
    let matches = command.try_get_matches_from_mut(arguments)?;
    if matches.get_flag("schema") {
        return Ok(Invocation::Schema);
    }
    if matches.get_flag("reference") {
        return Ok(Invocation::Reference);
    }
    let (Some(file), Some((name, given))) = (matches.get_one::<PathBuf>("file"), matches.subcommand()) else {
        return Err(command.error(ErrorKind::MissingRequiredArgument, "give a capture and then a query"));
    };
    let entry = Entry::named(name).map_err(|error| command.error(ErrorKind::InvalidSubcommand, error))?;
    let value = |argument: &Argument| Some((argument.name.clone(), value_of(argument, given)?));
    Ok(Invocation::Ask(Question {
        file: file.clone(),
        frame: given.get_one("--frame").copied(),
        entry,
        arguments: entry.arguments().iter().filter_map(value).collect::<Map<_, _>>().into(),
        json: given.get_flag("--json"),
        gpu: given.get_one("--gpu").cloned(),
        validate: given.get_flag("--validate"),
    }))
}

fn value_of(argument: &Argument, given: &ArgMatches) -> Option<Value> {
    let mut values = given
        .get_many::<String>(&argument.name)?
        .map(|text| argument.kind.parse(text));
    match argument.kind {
        ArgumentKind::List(_) => {
            let items = |value| match value {
                Value::Array(items) => items,
                single => vec![single],
            };
            Some(values.flat_map(items).collect())
        }
        _ => values.next_back(),
    }
}

/// Only the queries that the command line names get their arguments, as those take time to work out.
fn command(arguments: &[OsString]) -> Command {
    let option = |name: &'static str, help| Arg::new(name).long(name.trim_start_matches('-')).help(help);
    let flag = |name, help| option(name, help).action(ArgAction::SetTrue);
    let named = |argument: &OsString| Entry::named(argument.to_str()?).ok();
    let mut entries: Vec<_> = arguments.iter().filter_map(named).collect();
    entries.sort_by_key(|entry| entry.name);
    entries.dedup_by_key(|entry| entry.name);
    if entries.is_empty() {
        entries.extend(catalogue());
    }
    let frame_help = "The frame [default: the last that ends at a boundary]";
    let shared = [
        option("--frame", frame_help)
            .value_name("N")
            .value_parser(value_parser!(u64)),
        flag("--json", "Print the result as JSON"),
        option("--gpu", "Replay on this GPU").value_name("N|NAME"),
        flag(
            "--validate",
            "Replay under the validation layer, and exit with 1 if it finds an error",
        ),
    ];
    Command::new("vkreel inspect")
        .about("Ask about a frame: its events, state, resources, pixels and shaders")
        .override_usage("vkreel inspect FILE QUERY [--frame N] [--ARG VALUE...] [--json]")
        .after_help(EXAMPLES)
        .no_binary_name(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading("Queries")
        .arg(
            Arg::new("file")
                .value_name("FILE")
                .help("The capture")
                .value_parser(value_parser!(PathBuf)),
        )
        .args(shared.map(|option| option.global(true).help_heading("Options of every query")))
        .arg(flag("schema", "Print the JSON Schemas of all queries"))
        .arg(flag("reference", "Print the reference of all queries as Markdown"))
        .subcommands(entries.into_iter().map(subcommand))
}

fn subcommand(entry: &Entry) -> Command {
    let name = entry.name.replace('_', "-");
    Command::new(name.clone())
        .aliases((name != entry.name).then_some(entry.name))
        .about(entry.help().trim_end_matches('.').to_owned())
        .long_about(entry.description().to_owned())
        .bin_name(format!("vkreel inspect FILE {name}"))
        .args(entry.arguments().iter().map(option))
}

fn option(argument: &Argument) -> Arg {
    let name = argument.name.replace('_', "-");
    let mut help = argument.help.trim_end_matches('.').to_owned();
    if let ArgumentKind::Choice(words) = &argument.kind {
        help += &format!(" [one of: {}]", words.join(", "));
    }
    if let Some(default) = argument.default.as_ref().filter(|default| **default != false) {
        help += &format!(" [default: {default}]");
    }
    let option = Arg::new(argument.name.clone())
        .aliases((name != argument.name).then(|| argument.name.clone()))
        .long(name)
        .help(help)
        .required(argument.is_required)
        .allow_negative_numbers(true);
    match argument.kind {
        ArgumentKind::Boolean => option
            .value_name("true|false")
            .num_args(0..=1)
            .default_missing_value("true"),
        ArgumentKind::List(_) => option
            .value_name("A,B")
            .action(ArgAction::Append)
            .allow_hyphen_values(true),
        ArgumentKind::Integer { .. } | ArgumentKind::Number => option.value_name("N"),
        ArgumentKind::Resource => option.value_name("ID|NAME"),
        ArgumentKind::Text | ArgumentKind::Choice(_) => option.value_name("TEXT"),
        ArgumentKind::Json => option.value_name("JSON"),
    }
}
