//! Describes enums, extensions and formats.

use std::fmt::Write;

use anyhow::{Context, Result};
use heck::ToUpperCamelCase;

use super::registry::{Element, Registry, children, is_left_out, name_of, required_items};

pub fn emit_enums(registry: &Registry) -> Result<String> {
    let count = registry.enums.len();
    let mut out = format!("use crate::EnumInfo;\n\npub(crate) static ENUMS: [EnumInfo; {count}] = [\n");
    for name in &registry.enums {
        let values = registry.values.get(name).map(Vec::as_slice).unwrap_or_default();
        writeln!(out, "    EnumInfo {{ name: {name:?}, values: &{values:?} }},")?;
    }
    Ok(out + "];\n")
}

pub fn emit_extensions(registry: &Registry) -> Result<String> {
    let mut extensions: Vec<_> = registry
        .features
        .iter()
        .filter(|node| node.has_tag_name("extension"))
        .collect();
    extensions.sort_by_key(|node| name_of(**node));
    let mut out = String::from("use crate::Extension;\n\npub(crate) static EXTENSIONS: &[Extension] = &[\n");
    for node in extensions {
        let types = required_items(*node, "type").map(|item| registry.resolve(name_of(item)));
        let structs: Vec<_> = types
            .filter_map(|name| registry.structs.binary_search(&name).ok())
            .collect();
        let commands: Vec<_> = required_items(*node, "command").map(name_of).collect();
        writeln!(
            out,
            "    Extension {{ name: {:?}, is_device: {}, in_tables: {}, platform: {:?}, promoted_to: {:?}, depends: {:?}, \
             structs: &{structs:?}, commands: &{commands:?} }},",
            name_of(*node),
            node.attribute("type") == Some("device"),
            !is_left_out(*node),
            node.attribute("platform"),
            node.attribute("promotedto"),
            node.attribute("depends").unwrap_or_default(),
        )?;
    }
    Ok(out + "];\n")
}

fn attribute<'a>(node: Element<'a>, name: &str) -> Result<&'a str> {
    node.attribute(name)
        .with_context(|| format!("{} has no {name}", name_of(node)))
}

pub fn emit_formats(registry: &Registry) -> Result<String> {
    let mut rows = Vec::new();
    for node in children(registry.root, "formats").flat_map(|formats| children(formats, "format")) {
        let Ok(value) = registry.value("VkFormat", name_of(node)) else {
            continue;
        };
        let mut components = Vec::new();
        for component in children(node, "component") {
            let bits = attribute(component, "bits")?.parse().unwrap_or(0);
            let numeric = attribute(component, "numericFormat")?.to_upper_camel_case();
            let plane = component.attribute("planeIndex").unwrap_or("0");
            components.push(format!(
                "component('{}', {bits}, Numeric::{numeric}, {plane})",
                name_of(component)
            ));
        }
        let mut planes = Vec::new();
        for plane in children(node, "plane") {
            let format = registry.value("VkFormat", attribute(plane, "compatible")?)?;
            let width = attribute(plane, "widthDivisor")?;
            let height = attribute(plane, "heightDivisor")?;
            planes.push(format!("plane({width}, {height}, {format})"));
        }
        let row = format!(
            "    FormatInfo {{ format: Format::from_raw({value}), name: {:?}, class: {:?}, block_size: {}, block_extent: [{}], \
             packed: {:?}, compressed: {:?}, components: &[{}], planes: &[{}] }},\n",
            name_of(node),
            attribute(node, "class")?,
            attribute(node, "blockSize")?,
            node.attribute("blockExtent").unwrap_or("1,1,1"),
            node.attribute("packed").map(str::parse::<u8>).transpose()?,
            node.attribute("compressed"),
            components.join(", "),
            planes.join(", "),
        );
        rows.push((value, row));
    }
    rows.sort();
    let rows: String = rows.into_iter().map(|(_, row)| row).collect();
    Ok(format!(
        "use vulkanalia::vk::Format;\n\nuse crate::formats::{{FormatInfo, Numeric, component, plane}};\n\n\
         pub(crate) static FORMATS: &[FormatInfo] = &[\n{rows}];\n"
    ))
}
