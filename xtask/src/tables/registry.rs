//! The parts of `vk.xml` that apply to desktop and mobile Vulkan, indexed by name.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use roxmltree::Node;

pub type Element<'a> = Node<'a, 'a>;

/// The children of `parent` called `tag`, without those that only Vulkan SC has.
pub fn children<'a>(parent: Element<'a>, tag: &'a str) -> impl Iterator<Item = Element<'a>> {
    parent
        .children()
        .filter(move |node| node.has_tag_name(tag) && lists_vulkan(node.attribute("api")))
}

fn lists_vulkan(apis: Option<&str>) -> bool {
    apis.is_none_or(|apis| apis.split(',').any(|api| api == "vulkan"))
}

pub fn child_text<'a>(parent: Element<'a>, tag: &'a str) -> Option<&'a str> {
    children(parent, tag).next()?.text()
}

/// An element's name, wherever its kind keeps it.
pub fn name_of(node: Element<'_>) -> &str {
    let holder = children(node, "proto").next().unwrap_or(node);
    node.attribute("name")
        .or_else(|| child_text(holder, "name"))
        .unwrap_or_default()
}

/// A struct member or a command parameter.
pub struct Field<'a> {
    pub node: Element<'a>,
    pub name: &'a str,
    /// The type's name, with aliases resolved.
    pub type_name: &'a str,
    pub pointers: usize,
    pub is_const: bool,
    /// The number of elements in all dimensions of a fixed array.
    pub capacity: Option<usize>,
}

pub struct Registry<'a> {
    pub root: Element<'a>,
    pub types: BTreeMap<&'a str, Element<'a>>,
    /// Core versions and extensions.
    pub features: Vec<Element<'a>>,
    pub structs: Vec<&'a str>,
    pub enums: Vec<&'a str>,
    pub commands: Vec<Element<'a>>,
    /// Other names of commands, each with the name that it stands for.
    pub command_aliases: Vec<(&'a str, &'a str)>,
    /// The values of each enum, and of the API constants, by the enum's name.
    pub values: BTreeMap<&'a str, Vec<(i64, &'a str)>>,
}

impl<'a> Registry<'a> {
    pub fn read(root: Element<'a>) -> Result<Self> {
        let section = |tag, item| children(root, tag).flat_map(move |node| children(node, item));
        let extensions = section("extensions", "extension").filter(|node| lists_vulkan(node.attribute("supported")));
        let features: Vec<_> = children(root, "feature").chain(extensions).collect();
        let required: BTreeSet<_> = features
            .iter()
            .filter(|feature| !is_left_out(**feature))
            .flat_map(|feature| required_items(*feature, "type").chain(required_items(*feature, "command")))
            .map(name_of)
            .collect();

        let types: BTreeMap<_, _> = section("types", "type").map(|node| (name_of(node), node)).collect();
        let named = |categories: &[&str]| {
            let is_wanted = |node: &Element| {
                !node.has_attribute("alias") && categories.contains(&node.attribute("category").unwrap_or_default())
            };
            types
                .iter()
                .filter(|(_, node)| is_wanted(node))
                .map(|(name, _)| *name)
                .collect::<Vec<_>>()
        };
        let mut structs = named(&["struct", "union"]);
        structs.retain(|name| required.contains(name) && !has_bit_fields(&types, name));
        let enums = named(&["enum"]);

        let (aliases, mut commands): (Vec<_>, Vec<_>) = section("commands", "command")
            .filter(|node| required.contains(name_of(*node)) && !name_of(*node).ends_with("ProcAddr"))
            .partition(|node| node.has_attribute("alias"));
        commands.sort_by_key(|node| name_of(*node));
        let command_aliases = aliases
            .iter()
            .filter_map(|node| Some((name_of(*node), node.attribute("alias")?)));

        let values = read_values(root, &features)?;
        Ok(Self {
            root,
            types,
            features,
            structs,
            enums,
            commands,
            command_aliases: command_aliases.collect(),
            values,
        })
    }

    pub fn resolve(&self, name: &'a str) -> &'a str {
        self.types
            .get(name)
            .and_then(|node| node.attribute("alias"))
            .map_or(name, |alias| self.resolve(alias))
    }

    pub fn category(&self, name: &str) -> &'a str {
        self.types
            .get(name)
            .and_then(|node| node.attribute("category"))
            .unwrap_or_default()
    }

    pub fn value(&self, group: &str, name: &str) -> Result<i64> {
        let found = self
            .values
            .get(group)
            .and_then(|values| values.iter().find(|value| value.1 == name));
        Ok(found.with_context(|| format!("{group} has no {name}"))?.0)
    }

    /// The members of a struct or the parameters of a command.
    pub fn fields(&self, parent: Element<'a>) -> Result<Vec<Field<'a>>> {
        children(parent, "member")
            .chain(children(parent, "param"))
            .map(|node| self.field(node))
            .collect()
    }

    fn field(&self, node: Element<'a>) -> Result<Field<'a>> {
        let parts = node.children().filter(|child| !child.has_tag_name("comment"));
        let declaration: String = parts.filter_map(|child| child.text()).collect();
        let mut capacity = None;
        for dimension in declaration
            .split('[')
            .skip(1)
            .map(|part| part.trim_end().trim_end_matches(']'))
        {
            let length = dimension
                .parse()
                .or_else(|_| self.value("API Constants", dimension).map(|n| n as usize))?;
            capacity = Some(capacity.unwrap_or(1) * length);
        }
        Ok(Field {
            node,
            name: name_of(node),
            type_name: self.resolve(child_text(node, "type").context("a field has no type")?),
            pointers: declaration.matches('*').count(),
            is_const: declaration.trim_start().starts_with("const"),
            capacity,
        })
    }
}

/// Structs with bit fields only ever lie in device memory, so no call passes them.
fn has_bit_fields(types: &BTreeMap<&str, Element>, name: &str) -> bool {
    let is_bit_field = |member: Element| {
        let punctuation: String = member
            .children()
            .filter(Node::is_text)
            .filter_map(|part| part.text())
            .collect();
        let holds_one = || child_text(member, "type").is_some_and(|inner| has_bit_fields(types, inner));
        punctuation.contains(':') || (!punctuation.contains('*') && holds_one())
    };
    types
        .get(name)
        .is_some_and(|node| children(*node, "member").any(is_bit_field))
}

/// Video is described by a second registry, and provisional extensions may still change their layouts.
pub fn is_left_out(feature: Element) -> bool {
    name_of(feature).contains("_video_") || feature.has_attribute("provisional")
}

pub fn required_items<'a>(feature: Element<'a>, tag: &'a str) -> impl Iterator<Item = Element<'a>> {
    children(feature, "require").flat_map(move |block| children(block, tag))
}

fn read_values<'a>(root: Element<'a>, features: &[Element<'a>]) -> Result<BTreeMap<&'a str, Vec<(i64, &'a str)>>> {
    let declared =
        children(root, "enums").flat_map(|group| children(group, "enum").map(move |item| (name_of(group), item, None)));
    let added = features.iter().flat_map(|feature| {
        required_items(*feature, "enum")
            .filter_map(|item| Some((item.attribute("extends")?, item, feature.attribute("number"))))
    });
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (group, item, extension) in declared.chain(added) {
        if let Some(value) = enum_value(item, extension)? {
            groups.entry(group).or_default().push((value, name_of(item)));
        }
    }
    for values in groups.values_mut() {
        values.sort_unstable();
        values.dedup();
    }
    Ok(groups)
}

/// `None` for an alias, and for the API constants that are not plain integers.
fn enum_value(item: Element, extension: Option<&str>) -> Result<Option<i64>> {
    if let Some(bit) = item.attribute("bitpos") {
        return Ok(Some(1 << bit.parse::<u32>()?));
    }
    if let Some(offset) = item.attribute("offset") {
        let extension: i64 = item
            .attribute("extnumber")
            .or(extension)
            .context("no extension number")?
            .parse()?;
        let value = 1_000_000_000 + (extension - 1) * 1000 + offset.parse::<i64>()?;
        return Ok(Some(if item.has_attribute("dir") { -value } else { value }));
    }
    Ok(item.attribute("value").and_then(|text| match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits.trim_end_matches("ULL"), 16).ok(),
        None => text.parse().ok(),
    }))
}
