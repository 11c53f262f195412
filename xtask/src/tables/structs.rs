//! Lays out structs as a 64-bit C compiler does, and describes each member. A command's parameters count as a struct.

use std::fmt::Write;

use anyhow::{Context, Result, bail};

use super::registry::{Element, Field, Registry, child_text, name_of};

const POINTER_SIZE: usize = 8;

/// 64-bit flags that vulkanalia declares with 32 bits. Its structs that hold them are not tied to the tables.
const TOO_NARROW_IN_BINDINGS: [&str; 8] = [
    "VkAccessFlags3KHR",
    "VkDataGraphPipelineDispatchFlagsARM",
    "VkDataGraphPipelineSessionCreateFlagsARM",
    "VkMemoryDecompressionMethodFlagsEXT",
    "VkPhysicalDeviceSchedulingControlsFlagsARM",
    "VkTensorCreateFlagsARM",
    "VkTensorUsageFlagsARM",
    "VkTensorViewCreateFlagsARM",
];

/// What one element of a member is.
#[derive(Clone)]
pub struct Item {
    /// The expression of the schema's `Type`.
    pub expression: String,
    size: usize,
    align: usize,
    /// The bytes in memory are the bytes in the file.
    pub is_plain: bool,
    has_handles: bool,
}

impl Item {
    fn plain(expression: impl Into<String>, size: usize) -> Self {
        Self {
            expression: expression.into(),
            size,
            align: size,
            is_plain: true,
            has_handles: false,
        }
    }

    fn special(expression: &str, size: usize) -> Self {
        Self {
            is_plain: false,
            ..Self::plain(expression, size)
        }
    }

    fn handle(expression: String) -> Self {
        Self {
            has_handles: true,
            ..Self::plain(expression, 8)
        }
    }
}

/// A member's element, and how many of the field's pointers are left once the element has taken its own.
pub fn item_of(registry: &Registry, field: &Field, siblings: &[Field]) -> Result<(Item, usize)> {
    let name = field.type_name;
    let host_pointer = Ok((Item::special("HostPointer", POINTER_SIZE), 0));
    let item = match (registry.category(name), name) {
        _ if field.name == "sType" => Item::special("SType", 4),
        _ if field.name == "pNext" => {
            return Ok((
                Item {
                    has_handles: true,
                    ..Item::special("Next", 8)
                },
                0,
            ));
        }
        _ if field.name == "pData" && siblings.iter().any(|other| other.name == "descriptorUpdateTemplate") => {
            struct_item(registry, "VkWriteDescriptorSet")?
        }
        _ if field.node.has_attribute("objecttype") => {
            Item::handle(format!("AnyHandle({})", position(siblings, "objectType")?))
        }
        (_, "char") if field.pointers > 0 => return Ok((Item::special("Text", POINTER_SIZE), field.pointers - 1)),
        (_, "void") if field.pointers > 1 || field.name == "pUserData" => return host_pointer,
        (_, "VkAllocationCallbacks" | "VkBaseOutStructure") | ("funcpointer", _) => return host_pointer,
        ("handle", _) => {
            let object_type = registry.types[name]
                .attribute("objtypeenum")
                .context("a handle has no object type")?;
            Item::handle(format!("Handle({})", registry.value("VkObjectType", object_type)?))
        }
        ("enum", _) if name.contains("FlagBits") => flags_item(registry, Some(name), name.contains("FlagBits2")),
        ("enum", _) => Item::plain(format!("Enum({})", index(&registry.enums, name)?), 4),
        ("bitmask", _) => {
            let node = registry.types[name];
            let bits = node.attribute("requires").or(node.attribute("bitvalues"));
            flags_item(registry, bits, child_text(node, "type") == Some("VkFlags64"))
        }
        ("struct" | "union", _) => struct_item(registry, name)?,
        _ => match scalar(name) {
            Some((scalar, size)) => Item::plain(format!("Scalar({scalar})"), size),
            None => return host_pointer,
        },
    };
    Ok((item, field.pointers))
}

fn scalar(name: &str) -> Option<(&'static str, usize)> {
    Some(match name {
        "void" => ("Byte", 1),
        "char" => ("Char", 1),
        "uint8_t" => ("U8", 1),
        "uint16_t" => ("U16", 2),
        "uint32_t" | "VkSampleMask" | "DWORD" | "xcb_window_t" | "xcb_visualid_t" | "zx_handle_t" => ("U32", 4),
        "GgpStreamDescriptor" => ("U32", 4),
        "int32_t" | "int" => ("I32", 4),
        "uint64_t" | "size_t" | "VkDeviceSize" | "Window" | "VisualID" | "RROutput" | "GgpFrameToken" => ("U64", 8),
        "int64_t" => ("I64", 8),
        "float" => ("F32", 4),
        "double" => ("F64", 8),
        "VkBool32" => ("Bool", 4),
        "VkDeviceAddress" => ("Address", 8),
        _ => return None,
    })
}

fn flags_item(registry: &Registry, bits: Option<&str>, is_wide: bool) -> Item {
    let declared_wide = |bits| {
        registry
            .root
            .children()
            .any(|n| name_of(n) == bits && n.has_attribute("bitwidth"))
    };
    let is_wide = is_wide || bits.is_some_and(declared_wide);
    let expression = match (bits.and_then(|bits| index(&registry.enums, bits).ok()), is_wide) {
        (Some(index), false) => format!("Flags({index})"),
        (Some(index), true) => format!("Flags64({index})"),
        (None, false) => "Scalar(U32)".to_owned(),
        (None, true) => "Scalar(U64)".to_owned(),
    };
    Item::plain(expression, if is_wide { 8 } else { 4 })
}

fn struct_item(registry: &Registry, name: &str) -> Result<Item> {
    let layout = describe(registry, registry.types[name])?;
    Ok(Item {
        expression: format!("Nested({})", index(&registry.structs, name)?),
        ..layout
    })
}

fn index(names: &[&str], name: &str) -> Result<usize> {
    names
        .binary_search(&name)
        .ok()
        .with_context(|| format!("{name} is used but not in the tables"))
}

pub fn position(fields: &[Field], name: &str) -> Result<usize> {
    fields
        .iter()
        .position(|field| field.name == name)
        .with_context(|| format!("no field is called {name}"))
}

/// The first dimension of a field's `len`.
pub fn length_text<'a>(field: &Field<'a>) -> Option<&'a str> {
    let text = field.node.attribute("altlen").or(field.node.attribute("len"))?;
    text.split(',').next().filter(|length| *length != "null-terminated")
}

fn length(registry: &Registry, field: &Field, siblings: &[Field]) -> Result<String> {
    let Some(text) = length_text(field) else {
        return Ok(if field.type_name == "void" { "ByRule" } else { "One" }.to_owned());
    };
    Ok(if let Some((outer, inner)) = text.split_once("->") {
        let outer = position(siblings, outer)?;
        let members = registry.fields(registry.types[siblings[outer].type_name])?;
        format!("Inside({outer}, {})", position(&members, inner)?)
    } else if let Some(bytes) = text.strip_suffix(" / 4") {
        format!("Words({})", position(siblings, bytes)?)
    } else if let Some(samples) = text.strip_suffix(" + 31) / 32") {
        format!("SampleMask({})", position(siblings, &samples[1..])?)
    } else if text == "1" {
        "One".to_owned()
    } else if text == "2*VK_UUID_SIZE" {
        "Fixed(32)".to_owned()
    } else {
        format!("Count({})", position(siblings, text)?)
    })
}

fn shape(registry: &Registry, field: &Field, siblings: &[Field], pointers: usize) -> Result<String> {
    Ok(match (pointers, field.capacity) {
        (0, Some(capacity)) if field.node.has_tag_name("param") => format!("Pointer(Fixed({capacity}))"),
        (0, Some(capacity)) => match length_text(field) {
            Some(count) => format!("Array({capacity}, Some({}))", position(siblings, count)?),
            None => format!("Array({capacity}, None)"),
        },
        (0, None) => match field.node.attribute("selector") {
            Some(selector) => format!("Selected({})", position(siblings, selector)?),
            None => "Value".to_owned(),
        },
        (1, None) => format!("Pointer({})", length(registry, field, siblings)?),
        (2, None) => format!("Pointers({})", length(registry, field, siblings)?),
        _ => bail!("{} has a shape that the tables cannot hold", field.name),
    })
}

/// The one parameter of a destroy or free command that names what it ends.
fn is_destroyed(registry: &Registry, owner: &str, field: &Field, siblings: &[Field]) -> bool {
    let last_handle = siblings
        .iter()
        .rfind(|other| registry.category(other.type_name) == "handle");
    (owner.starts_with("vkDestroy") || owner.starts_with("vkFree"))
        && last_handle.is_some_and(|last| last.name == field.name)
}

fn member_flags(registry: &Registry, owner: &str, field: &Field, siblings: &[Field], is_pointer: bool) -> u8 {
    let optional: Vec<_> = field.node.attribute("optional").unwrap_or("false").split(',').collect();
    let unchecked = field.node.has_attribute("noautovalidity") || field.node.has_attribute("objecttype");
    let flags = [
        is_pointer && !field.is_const,
        unchecked || optional[0] == "true",
        unchecked || optional.get(usize::from(is_pointer)) == Some(&"true"),
        is_destroyed(registry, owner, field, siblings),
    ];
    flags
        .iter()
        .enumerate()
        .map(|(bit, is_set)| u8::from(*is_set) << bit)
        .sum()
}

/// The values of the selector for which a union holds `field`.
fn selection(registry: &Registry, field: &Field) -> Option<Vec<i64>> {
    let all_values = || registry.values.values().flatten();
    let names = field.node.attribute("selection")?.split(',');
    Some(
        names
            .filter_map(|name| Some(all_values().find(|value| value.1 == name)?.0))
            .collect(),
    )
}

/// Describes a struct, a union or a command's parameters; the expression builds the schema's `Struct`.
pub fn describe(registry: &Registry, node: Element) -> Result<Item> {
    let name = name_of(node);
    let fields = registry.fields(node)?;
    let is_union = node.attribute("category") == Some("union");
    let mut whole = Item::plain("", 0);
    let mut members = String::new();
    let mut s_type = None;
    let mut is_selected = false;
    for field in &fields {
        let (item, pointers) = item_of(registry, field, &fields)?;
        let shape = shape(registry, field, &fields, pointers)?;
        let is_pointer = shape.starts_with("Pointer");
        let (size, align) = match is_pointer {
            true => (POINTER_SIZE, POINTER_SIZE),
            false => (item.size * field.capacity.unwrap_or(1), item.align),
        };
        let offset = if is_union {
            0
        } else {
            whole.size.next_multiple_of(align)
        };
        let is_partly_used = field.capacity.is_some() && field.node.has_attribute("len");
        whole.is_plain &= item.is_plain && !is_pointer && !is_partly_used && (is_union || offset == whole.size);
        whole.has_handles |= item.has_handles;
        whole.size = whole.size.max(offset + size);
        whole.align = whole.align.max(align);
        if let Some(value) = field.node.attribute("values") {
            s_type = Some(registry.value("VkStructureType", value)?);
        }
        let flags = member_flags(registry, name, field, &fields, is_pointer);
        write!(
            members,
            "m({:?}, {offset}, {}, {shape}, {flags})",
            field.name, item.expression
        )?;
        if let Some(values) = selection(registry, field) {
            is_selected = true;
            write!(members, ".when(&{values:?})")?;
        }
        members.push_str(", ");
    }
    // A union without a selector is kept as its bytes; those that hold a host address are never followed.
    whole.is_plain = if is_union {
        !is_selected
    } else {
        whole.is_plain && whole.size.is_multiple_of(whole.align)
    };
    whole.size = whole.size.next_multiple_of(whole.align);
    let flags = u8::from(whole.is_plain) | u8::from(whole.has_handles) << 1 | u8::from(is_union) << 2;
    let members = members.trim_end_matches(", ");
    whole.expression = format!("s({name:?}, {}, {s_type:?}, {flags}, &[{members}])", whole.size);
    Ok(whole)
}

pub fn emit(registry: &Registry) -> Result<String> {
    let count = registry.structs.len();
    let mut table = format!("use crate::table_words::*;\n\npub(crate) static STRUCTS: [Struct; {count}] = [\n");
    let mut bindings = String::new();
    let mut by_s_type = Vec::new();
    for (index, name) in registry.structs.iter().enumerate() {
        let node = registry.types[name];
        let layout = describe(registry, node).with_context(|| format!("in {name}"))?;
        writeln!(table, "    {},", layout.expression)?;
        let fields = registry.fields(node)?;
        if !fields
            .iter()
            .any(|field| TOO_NARROW_IN_BINDINGS.contains(&field.type_name))
        {
            writeln!(bindings, "    {} {index} {}", &name[2..], layout.size)?;
        }
        if let Some(value) = fields[0].node.attribute("values") {
            by_s_type.push((registry.value("VkStructureType", value)?, index));
        }
    }
    by_s_type.sort_unstable();
    writeln!(table, "];\n\npub(crate) static BY_S_TYPE: &[(i32, u16)] = &[")?;
    for row in by_s_type {
        writeln!(table, "    {row:?},")?;
    }
    Ok(format!("{table}];\n\ndescribed! {{\n{bindings}}}\n"))
}
