//! One thing that differs between two steps.

use serde_json::{Map, Value};
use vkreel_codec::ids::ObjectId;

use crate::Kind;

/// The most values that one finding names.
pub(super) const MAX_VALUES: usize = 12;
const MAX_SHOWN: usize = 120;
const MAX_ITEMS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub field: String,
    pub values: [Value; 2],
    pub summary: String,
    pub resources: [Option<ObjectId>; 2],
    pub patch: Option<String>,
    /// For members of a block, a hash of each one's name.
    pub constants: Vec<u64>,
}

/// A path such as `a.b[2]`, with its value on each side.
pub(crate) type Leaf = (String, [Value; 2]);

impl Finding {
    pub fn new(kind: Kind, summary: String) -> Self {
        Self {
            kind,
            field: String::new(),
            values: Default::default(),
            summary,
            resources: [None; 2],
            patch: None,
            constants: Vec::new(),
        }
    }

    /// One for all the leaves, under the path that they share.
    pub fn of_leaves(kind: Kind, mut leaves: Vec<Leaf>) -> Option<Self> {
        let has_more = leaves.len() > MAX_VALUES;
        leaves.truncate(MAX_VALUES);
        let told = |(path, [before, after]): &Leaf| told(path, before, after);
        let (field, values, summary) = match &leaves[..] {
            [] => return None,
            [only] => (only.0.clone(), only.1.clone(), told(only)),
            [(first, _), ..] => {
                let is_shared = |end: &usize| leaves.iter().all(|(path, _)| path.starts_with(&first[..=*end]));
                let end = first
                    .rmatch_indices(['.', '['])
                    .map(|(end, _)| end)
                    .find(is_shared)
                    .unwrap_or(0);
                let field = first[..end].to_owned();
                leaves
                    .iter_mut()
                    .for_each(|(path, _)| *path = path[end..].trim_start_matches('.').to_owned());
                let side =
                    |side: usize| Map::from_iter(leaves.iter().map(|it| (it.0.clone(), it.1[side].clone()))).into();
                let all = leaves
                    .iter()
                    .map(told)
                    .chain(has_more.then(|| "and more".to_owned()))
                    .collect::<Vec<_>>();
                let summary = format!("{field}{}{}", if end == 0 { "" } else { ": " }, all.join(", "));
                (field, [side(0), side(1)], summary)
            }
        };
        Some(Self {
            field,
            values,
            ..Self::new(kind, summary)
        })
    }

    /// The first leaf's, with a summary of all.
    pub fn of_unrelated_leaves(kind: Kind, leaves: Vec<Leaf>) -> Option<Self> {
        let mut each = leaves.into_iter().filter_map(|leaf| Self::of_leaves(kind, vec![leaf]));
        let mut first = each.next()?;
        each.by_ref()
            .take(MAX_VALUES - 1)
            .for_each(|it| first.summary += &format!(", {}", it.summary));
        first.summary += each.next().map_or("", |_| ", and more");
        Some(first)
    }

    pub fn of_values(kind: Kind, path: &str, [before, after]: [&Value; 2]) -> Option<Self> {
        let mut leaves = Vec::new();
        add_leaves(path.to_owned(), before, after, &mut leaves);
        Self::of_leaves(kind, leaves)
    }

    /// One for each member of two objects that differs.
    pub fn of_members(kind: Kind, [before, after]: [Value; 2]) -> Vec<Self> {
        let names = before.as_object().into_iter().flat_map(Map::keys);
        names
            .filter_map(|name| Self::of_values(kind, name, [&before[name], &after[name]]))
            .collect()
    }

    pub fn about(self, resources: [ObjectId; 2]) -> Self {
        Self {
            resources: resources.map(|id| Some(id).filter(|id| !id.is_null())),
            ..self
        }
    }
}

/// Of arrays that are too long to be shown whole, only the items that differ are told.
fn told(path: &str, before: &Value, after: &Value) -> String {
    let is_long = [before, after].iter().any(|it| it.to_string().len() > MAX_SHOWN);
    match (before, after) {
        (Value::Array(first), Value::Array(second)) if is_long && first.len() == second.len() && first != second => {
            let differing = first
                .iter()
                .zip(second)
                .enumerate()
                .filter(|(_, (one, other))| one != other);
            let mut each = differing.map(|(index, (one, other))| told(&format!("{path}[{index}]"), one, other));
            let mut items = Vec::from_iter(each.by_ref().take(MAX_ITEMS));
            items.extend(each.next().map(|_| "and more".to_owned()));
            items.join(", ")
        }
        _ => format!("{path}: {} -> {}", shown(before), shown(after)),
    }
}

fn shown(value: &Value) -> String {
    // Translation layers declare blocks as arrays of integers, whatever they hold.
    let float = value
        .as_u64()
        .and_then(|word| u32::try_from(word).ok())
        .map(f32::from_bits);
    if let Some(float) = float.filter(|float| (1e-6..1e6).contains(&float.abs())) {
        return format!("{value} (as a float {float})");
    }
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.char_indices()
        .nth(MAX_SHOWN)
        .map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

fn add_leaves(path: String, before: &Value, after: &Value, leaves: &mut Vec<Leaf>) {
    match (before, after) {
        _ if before == after || leaves.len() > MAX_VALUES => {}
        (Value::Object(first), Value::Object(second)) => {
            for name in first
                .keys()
                .chain(second.keys().filter(|name| !first.contains_key(*name)))
            {
                add_leaves(format!("{path}.{name}"), &before[name], &after[name], leaves);
            }
        }
        (Value::Array(first), Value::Array(second)) if first.iter().chain(second).all(Value::is_object) => {
            let indices = 0..first.len().max(second.len());
            indices.for_each(|index| add_leaves(format!("{path}[{index}]"), &before[index], &after[index], leaves));
        }
        _ => leaves.push((path, [before.clone(), after.clone()])),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_at_the_end_of_a_long_value_is_shown() {
        let matrix = |last| {
            json!([
                vec![0.1234567891; 4],
                vec![0.1234567891; 4],
                [0.1234567891, 0.25, 0.25, last]
            ])
        };
        let finding = Finding::of_values(Kind::Data, "transform", [&matrix(1.0), &matrix(2.0)]).unwrap();
        let expected = "transform[2]: [0.1234567891,0.25,0.25,1.0] -> [0.1234567891,0.25,0.25,2.0]";
        assert_eq!((&*finding.summary, &*finding.field), (expected, "transform"));
    }
}
