//! The reference page, made from the catalogue.

use serde_json::Value;

use super::arguments::{description, resolve};
use super::{Argument, ArgumentKind, Entry, GpuUse, catalogue};

const INTRODUCTION: &str = "\
<!-- Written by `vkreel inspect --reference`. Do not edit. -->
# Queries

Each query is a subcommand of [`vkreel inspect`](inspecting.md), with dashes for underscores, and a method of a frame in
[Python](python.md). `vkreel inspect --schema` prints the full JSON Schemas of the arguments and results.
";

/// The Markdown of `docs/queries.md`.
pub fn reference_page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for group in catalogue().chunk_by(|left, right| left.group == right.group) {
        page += &format!("\n## {}\n", group[0].group);
        page.extend(group.iter().map(section));
    }
    page
}

fn section(entry: &Entry) -> String {
    let gpu = match entry.gpu {
        GpuUse::Never => "Needs no GPU.",
        GpuUse::Sometimes => "Needs the GPU only to read contents.",
        GpuUse::Always => "Needs the GPU.",
    };
    let mut section = format!("\n### `{}`\n\n{} {gpu}\n", entry.name, entry.description());
    if !entry.arguments().is_empty() {
        section += "\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n";
        section.extend(entry.arguments().iter().map(argument_row));
    }
    let root = entry.result_schema().to_value();
    if let Some(keys) = root["properties"].as_object() {
        section += "\n| Result | Type | Meaning |\n|---|---|---|\n";
        for (key, schema) in keys {
            section += &format!(
                "| `{key}` | {} | {} |\n",
                result_type(schema, &root),
                cell(&description(schema))
            );
        }
    }
    section
}

fn argument_row(argument: &Argument) -> String {
    let default = match &argument.default {
        Some(default) => format!("`{default}`"),
        None if argument.is_required => "required".to_owned(),
        None => String::new(),
    };
    format!(
        "| `{}` | {} | {default} | {} |\n",
        argument.name,
        kind_name(&argument.kind),
        cell(&argument.help)
    )
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace("\n\n", " ")
}

fn kind_name(kind: &ArgumentKind) -> String {
    match kind {
        ArgumentKind::Integer { .. } => "integer".to_owned(),
        ArgumentKind::Number => "number".to_owned(),
        ArgumentKind::Boolean => "boolean".to_owned(),
        ArgumentKind::Text => "text".to_owned(),
        ArgumentKind::Choice(words) => words
            .iter()
            .map(|word| format!("`{word}`"))
            .collect::<Vec<_>>()
            .join(", "),
        ArgumentKind::Resource => "resource".to_owned(),
        ArgumentKind::List(item) => format!("list of {}", kind_name(item)),
        ArgumentKind::Json => "object".to_owned(),
    }
}

/// An object shows as its keys, and anything else by its kind.
fn result_type(schema: &Value, root: &Value) -> String {
    let (schema, name) = resolve(schema, root);
    if schema["items"].is_object() {
        return format!("list of {}", result_type(&schema["items"], root));
    }
    match (name, schema["properties"].as_object()) {
        (Some("Blob"), _) => "bytes".to_owned(),
        (Some("Real"), _) => "number".to_owned(),
        (Some("Array"), _) => "array".to_owned(),
        (_, Some(keys)) => format!("{{{}}}", keys.keys().map(String::as_str).collect::<Vec<_>>().join(", ")),
        _ => match ArgumentKind::of(schema, root) {
            ArgumentKind::Choice(_) => "name".to_owned(),
            kind => kind_name(&kind),
        },
    }
}
