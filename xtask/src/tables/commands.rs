//! Describes commands: a table for the walkers, and Rust signatures for the code that calls or exports them.

use std::fmt::Write;

use anyhow::{Context, Result};
use heck::ToSnakeCase;

use super::registry::{Element, Field, Registry, child_text, children, name_of};
use super::structs::{describe, item_of, length_text, position};

fn return_type(command: Element<'_>) -> &str {
    children(command, "proto")
        .next()
        .and_then(|proto| child_text(proto, "type"))
        .unwrap_or("void")
}

fn level(name: &str, first: &Field) -> &'static str {
    match first.type_name {
        "VkCommandBuffer" if name != "vkResetCommandBuffer" => "Recorded",
        "VkQueue" => "Queue",
        "VkDevice" | "VkCommandBuffer" | "VkExternalComputeQueueNV" => "Device",
        "VkInstance" | "VkPhysicalDevice" => "Instance",
        _ => "Global",
    }
}

pub fn emit_table(registry: &Registry) -> Result<String> {
    let count = registry.commands.len();
    let mut out = format!("use crate::table_words::*;\n\npub(crate) static COMMANDS: [CommandInfo; {count}] = [\n");
    for command in &registry.commands {
        let name = name_of(*command);
        let level = level(name, &registry.fields(*command)?[0]);
        let returns = match return_type(*command) {
            "void" => "Nothing",
            "VkResult" => "Result",
            "VkDeviceAddress" => "Address",
            _ => "Number",
        };
        let is_action = command.attribute("tasks").is_some_and(|tasks| tasks.contains("action"));
        let params = describe(registry, *command)
            .with_context(|| format!("in {name}"))?
            .expression;
        writeln!(out, "    c(Level::{level}, Returns::{returns}, {is_action}, {params}),")?;
    }
    writeln!(out, "];\n\npub(crate) const ALIASES: &[(&str, Command)] = &[")?;
    for (alias, name) in &registry.command_aliases {
        writeln!(out, "    ({alias:?}, Command::{}),", &name[2..])?;
    }
    Ok(out + "];\n")
}

/// The name that vulkanalia gives to a member: `pCreateInfo` is `create_info`.
fn rust_name(name: &str) -> String {
    let bare = name.trim_start_matches('p');
    let name = if bare.starts_with(char::is_uppercase) {
        bare
    } else {
        name
    }
    .to_snake_case();
    if name == "type" { "type_".to_owned() } else { name }
}

fn rust_type(name: &str) -> String {
    match name {
        "void" => "::std::ffi::c_void".to_owned(),
        "char" => "::std::ffi::c_char".to_owned(),
        "float" => "f32".to_owned(),
        "int" => "i32".to_owned(),
        "size_t" => "usize".to_owned(),
        "uint16_t" | "uint32_t" | "uint64_t" => format!("u{}", &name[4..6]),
        "int32_t" | "int64_t" => format!("i{}", &name[3..5]),
        _ => format!("vk::{}", name.trim_start_matches("Vk").replace("FlagBits", "Flags")),
    }
}

fn parameter_type(field: &Field) -> String {
    let pointers = field.pointers + usize::from(field.capacity.is_some());
    if field.is_const { "*const " } else { "*mut " }.repeat(pointers) + &rust_type(field.type_name)
}

/// For a command whose parameters are all plain values or counted arrays of them, each array's count.
fn flat_counts(registry: &Registry, fields: &[Field]) -> Result<Option<Vec<Option<String>>>> {
    let mut counts = Vec::new();
    for field in fields {
        let (item, pointers) = item_of(registry, field, fields)?;
        let count = length_text(field).filter(|count| position(fields, count).is_ok());
        let is_counted = pointers == 1 && count.is_some() && !field.node.has_attribute("stride");
        if !item.is_plain || field.capacity.is_some() || (pointers > 0 && !is_counted) {
            return Ok(None);
        }
        counts.push(count.map(rust_name));
    }
    Ok(Some(counts))
}

pub fn emit_signatures(registry: &Registry) -> Result<String> {
    let mut out = String::from(
        "/// Calls the macro `$each` with the signatures of all commands, which name types of `vulkanalia::vk` as `vk::Name`.\n\
         ///\n\
         /// A row is `class Name [alias entry points] (parameter: type [count], ..) -> type;`. The class is `flat` for a\n\
         /// recorded command of plain values and counted arrays (which alone name their counts), `recorded` for any other\n\
         /// recorded command, and `call` for the rest.\n\
         #[macro_export]\nmacro_rules! with_signatures { ($each:ident) => { $each! {\n",
    );
    for command in &registry.commands {
        let name = name_of(*command);
        let fields = registry.fields(*command)?;
        let is_recorded = level(name, &fields[0]) == "Recorded";
        let counts = if is_recorded && return_type(*command) == "void" {
            flat_counts(registry, &fields)?
        } else {
            None
        };
        let class = match (&counts, is_recorded) {
            (Some(_), _) => "flat",
            (None, true) => "recorded",
            (None, false) => "call",
        };
        let aliases = registry
            .command_aliases
            .iter()
            .enumerate()
            .filter(|(_, alias)| alias.1 == name);
        let aliases: Vec<_> = aliases
            .map(|(index, _)| (registry.commands.len() + index).to_string())
            .collect();
        let parameters = fields.iter().enumerate().map(|(index, field)| {
            let count = counts.as_ref().and_then(|counts| counts[index].as_ref());
            let count = count.map(|count| format!(" [{count}]")).unwrap_or_default();
            format!("{}: {}{count}", rust_name(field.name), parameter_type(field))
        });
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let returns = Some(return_type(*command))
            .filter(|name| *name != "void")
            .map_or("()".to_owned(), rust_type);
        writeln!(
            out,
            "    {class} {} [{}] ({parameters}) -> {returns};",
            &name[2..],
            aliases.join(" ")
        )?;
    }
    Ok(out + "} } }\n")
}
