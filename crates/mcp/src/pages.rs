//! Cuts a long result into pages, each of which is JSON by itself.

use std::collections::VecDeque;

use serde_json::{Value, json};

/// About how many bytes of JSON a page has.
const PAGE_SIZE: usize = 24_000;
/// How many results keep their pages.
const KEPT_RESULTS: usize = 8;

#[derive(Default)]
pub struct Pages {
    /// Each with its number, the latest last.
    results: VecDeque<(u64, Vec<Value>)>,
}

impl Pages {
    /// The first page has the result's own shape, with its long lists and texts cut short. Each later one has a `path`
    /// to one of those, as a JSON pointer, and the `items` or the `text` that follow from `start`.
    pub fn first(&mut self, mut result: Value) -> Value {
        let mut rest = Vec::new();
        shorten(&mut result, String::new(), PAGE_SIZE, &mut rest);
        if !rest.is_empty() && result.is_object() {
            let number = self.results.back().map_or(1, |(number, _)| number + 1);
            let count = rest.len();
            for (index, page) in std::iter::once(&mut result).chain(&mut rest).take(count).enumerate() {
                (page["next_cursor"], page["pages_left"]) = (json!(format!("{number}.{index}")), json!(count - index));
            }
            self.results
                .drain(..self.results.len().saturating_sub(KEPT_RESULTS - 1));
            self.results.push_back((number, rest));
        }
        result
    }

    pub fn at(&self, cursor: &str) -> Option<Value> {
        let (number, index) = cursor.split_once('.')?;
        let (_, pages) = self.results.iter().find(|(other, _)| number.parse() == Ok(*other))?;
        pages.get(index.parse::<usize>().ok()?).cloned()
    }
}

fn size(value: &Value) -> usize {
    value.to_string().len() + 1
}

/// Moves what does not fit in `room` to later pages, which come in an order in which each path exists already.
fn shorten(value: &mut Value, path: String, room: usize, later: &mut Vec<Value>) {
    if size(value) <= room {
        return;
    }
    match value {
        Value::Object(members) => {
            let sizes: Vec<_> = members.values().map(size).collect();
            let long = sizes.iter().filter(|size| **size > room / sizes.len()).count().max(1);
            for (name, member) in members {
                shorten(
                    member,
                    format!("{path}/{}", name.replace('~', "~0").replace('/', "~1")),
                    room / long,
                    later,
                );
            }
        }
        Value::String(text) => {
            let whole = std::mem::take(text);
            let (head, mut rest) = whole.split_at(whole.floor_char_boundary(room));
            let mut start = head.chars().count();
            *text = head.to_owned();
            while !rest.is_empty() {
                let (piece, after) = rest.split_at(rest.floor_char_boundary(PAGE_SIZE));
                later.push(json!({"path": path, "start": start, "text": piece}));
                (start, rest) = (start + piece.chars().count(), after);
            }
        }
        Value::Array(items) => {
            let mut rest = VecDeque::from(std::mem::take(items));
            let mut start = 0;
            while !rest.is_empty() {
                let room = if start == 0 { room } else { PAGE_SIZE };
                let mut used = 0;
                let mut inner = Vec::new();
                let fitting = rest.iter().take_while(|item| {
                    used += size(item);
                    used <= room
                });
                let count = fitting.count().max(1);
                let mut page: Vec<_> = rest.drain(..count).collect();
                shorten(&mut page[0], format!("{path}/{start}"), room, &mut inner);
                match start {
                    0 => *items = page,
                    _ => later.push(json!({"path": path, "start": start, "items": page})),
                }
                later.append(&mut inner);
                start += count;
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{PAGE_SIZE, Pages};

    #[test]
    fn the_pages_of_a_nested_result_are_short_and_add_up_to_it() {
        let children: Vec<_> = (0..4000).map(|id| json!({"event_id": id, "name": "draw"})).collect();
        let whole = json!({"a/b": "é".repeat(30_000), "actions": [1, {"children": children}, 2], "count": 3});
        let mut pages = Pages::default();
        let mut joined = pages.first(whole.clone());
        let mut cursor = joined.as_object_mut().unwrap().remove("next_cursor").unwrap();
        assert!(joined.as_object_mut().unwrap().remove("pages_left").unwrap().as_u64() > Some(5));
        while let Some(page) = cursor.as_str().and_then(|cursor| pages.at(cursor)) {
            assert!(page.to_string().len() < PAGE_SIZE + 200);
            match joined.pointer_mut(page["path"].as_str().unwrap()).unwrap() {
                Value::String(text) => *text += page["text"].as_str().unwrap(),
                list => list
                    .as_array_mut()
                    .unwrap()
                    .extend_from_slice(page["items"].as_array().unwrap()),
            }
            cursor = page["next_cursor"].clone();
        }
        assert_eq!(joined, whole);
    }
}
