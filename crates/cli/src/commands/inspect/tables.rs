//! Any query's result, laid out for reading: lists of objects are tables, and trees are indented in them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use vkreel_api::Answer;
use vkreel_api::values::Array;

use crate::output::{self, escape, escape_lines};

/// The keys under which a row holds rows like itself.
const TREE_KEYS: [&str; 2] = ["children", "members"];
/// Keys that only spell out another of their row, and would keep the rows from being a table.
const JSON_ONLY_KEYS: [&str; 3] = ["render_target_info", "start_action", "render_area"];
/// A value that takes more room than this gets lines of its own.
const WIDEST_CELL: usize = 100;
const SHOWN_ARRAY_ROWS: usize = 32;
const SHOWN_EVENT_IDS: usize = 4;
const SHOWN_BYTES: usize = 1024;
const BYTES_KEY: &str = "$bytes";

type Object = Map<String, Value>;

pub fn print(answer: Answer) -> anyhow::Result<()> {
    let mut result = answer
        .into_value(|blob| Map::from_iter([(BYTES_KEY.into(), BASE64_STANDARD.encode(&**blob).into())]).into())?;
    spell_out_bytes(&mut result);
    Ok(output::print(lines(&result).join("\n"))?)
}

/// Replaces arrays and bytes with text that shows how they begin.
fn spell_out_bytes(value: &mut Value) {
    if let Some(array) = as_array(value) {
        *value = array_text(&array).into();
    } else if let Some(bytes) = value[BYTES_KEY]
        .as_str()
        .and_then(|text| BASE64_STANDARD.decode(text).ok())
    {
        *value = hex_dump(&bytes).into();
    } else if let Value::Array(items) = value {
        items.iter_mut().for_each(spell_out_bytes);
    } else if let Value::Object(fields) = value {
        // A row that counts its events stays a row, however many they are.
        if fields.contains_key("action_count")
            && let Some(Value::Array(ids)) = fields.get_mut("event_ids")
            && ids.len() > SHOWN_EVENT_IDS
        {
            ids.truncate(SHOWN_EVENT_IDS);
            ids.push("...".into());
        }
        fields.values_mut().for_each(spell_out_bytes);
    }
}

fn as_array(value: &Value) -> Option<Array> {
    let dtype = value.get("dtype")?;
    let shape = &value["shape"];
    let data = &value["data"][BYTES_KEY];
    serde_json::from_value(serde_json::json!({"dtype": dtype, "shape": shape, "data": data})).ok()
}

fn array_text(array: &Array) -> String {
    let numbers = array.numbers();
    let row_length = match array.shape[..] {
        [_, .., last] => last.max(1),
        _ => 12,
    };
    let shape: Vec<_> = array.shape.iter().map(usize::to_string).collect();
    let element = format!("{:?}", array.dtype).to_lowercase();
    let show = |row: &[f64]| row.iter().map(|value| number(*value)).collect::<Vec<_>>().join(" ");
    let rows = numbers.chunks(row_length).map(show);
    first_rows(format!("{} of {element}", shape.join(" x ")), rows, SHOWN_ARRAY_ROWS)
}

fn hex_dump(bytes: &[u8]) -> String {
    let rows = bytes.chunks(16).zip((0..).step_by(16)).map(|(row, offset)| {
        let digits: String = row.iter().map(|byte| format!(" {byte:02x}")).collect();
        format!("{offset:08x} {digits}")
    });
    first_rows(output::counted(bytes.len() as u64, "byte"), rows, SHOWN_BYTES / 16)
}

fn first_rows(title: String, mut rows: impl Iterator<Item = String>, limit: usize) -> String {
    let mut lines: Vec<_> = [title].into_iter().chain(rows.by_ref().take(limit)).collect();
    lines.extend(rows.next().map(|_| "... (--json has it all)".to_owned()));
    lines.join("\n")
}

/// Most numbers were single precision, whose shortest form is easier to read.
fn number(value: f64) -> String {
    let is_single = f64::from(value as f32) == value && value.fract() != 0.0;
    match value.abs() {
        size if size != 0.0 && !(1e-5..1e15).contains(&size) => format!("{:e}", value as f32),
        _ if is_single => (value as f32).to_string(),
        _ => format!("{value:.7}")
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned(),
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

/// The value on one line.
fn cell(value: &Value) -> String {
    let nested = |value: &Value| match value {
        Value::Array(_) => format!("[{}]", cell(value)),
        Value::Object(_) => format!("{{{}}}", cell(value)),
        _ => cell(value),
    };
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => escape(text),
        Value::Number(value) if value.is_f64() => number(value.as_f64().unwrap_or_default()),
        Value::Array(items) => items.iter().map(nested).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !is_blank(value));
            fields
                .map(|(key, value)| format!("{}={}", escape(key), nested(value)))
                .collect::<Vec<_>>()
                .join(" ")
        }
        _ => value.to_string(),
    }
}

fn is_text_block(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains('\n'))
}

fn fits_in_a_cell(value: &Value) -> bool {
    !is_text_block(value) && (value.is_string() || cell(value).len() <= WIDEST_CELL)
}

fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => object_lines(fields),
        Value::Array(items) => list_lines(items),
        Value::String(text) => escape_lines(text).lines().map(str::to_owned).collect(),
        _ => vec![cell(value)],
    }
}

fn object_lines(fields: &Object) -> Vec<String> {
    let is_inline = |value: &Value| !value[0].is_object() && fits_in_a_cell(value);
    let inline = fields.iter().filter(|(_, value)| is_inline(value));
    let width = inline.map(|(key, _)| key.len()).max().unwrap_or(0);
    let mut all = Vec::new();
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        if is_inline(value) {
            let text = if is_blank(value) { "none".into() } else { cell(value) };
            all.push(format!("{:width$}  {text}", escape(key)));
        } else {
            all.push(format!("{}:", escape(key)));
            all.extend(lines(value).into_iter().map(|line| format!("  {line}")));
        }
    }
    all
}

fn list_lines(items: &[Value]) -> Vec<String> {
    let mut rows = Vec::new();
    if collect_rows(items, 0, &mut rows) {
        return table(&rows);
    }
    let bulleted = |item| {
        let bullets = std::iter::once("- ").chain(std::iter::repeat("  "));
        bullets.zip(lines(item)).map(|(bullet, line)| format!("{bullet}{line}"))
    };
    items.iter().flat_map(bulleted).collect()
}

/// Flattens a tree into rows with their depths. Fails unless every value fits in a cell.
fn collect_rows<'a>(items: &'a [Value], depth: usize, rows: &mut Vec<(usize, &'a Object)>) -> bool {
    items.iter().all(|item| {
        let Value::Object(fields) = item else { return false };
        rows.push((depth, fields));
        fields.iter().all(|(key, value)| match value {
            Value::Array(children) if TREE_KEYS.contains(&key.as_str()) => collect_rows(children, depth + 1, rows),
            _ => key == "value" || JSON_ONLY_KEYS.contains(&key.as_str()) || fits_in_a_cell(value),
        })
    })
}

fn table(rows: &[(usize, &Object)]) -> Vec<String> {
    let mut columns: Vec<&str> = Vec::new();
    for (key, value) in rows.iter().flat_map(|(_, fields)| fields.iter()) {
        let is_listed = [&TREE_KEYS[..], &JSON_ONLY_KEYS, &columns]
            .iter()
            .any(|keys| keys.contains(&key.as_str()));
        if !is_blank(value) && !is_listed {
            columns.push(key);
        }
    }
    let row = |(depth, fields): &(usize, &Object)| -> Vec<String> {
        let indent = |column: &str| "  ".repeat(if column == "name" { *depth } else { 0 });
        let text = |column: &str| match fields.get(column) {
            None | Some(Value::Null) => String::new(),
            Some(value) => cell(value),
        };
        columns.iter().map(|column| indent(column) + &text(column)).collect()
    };
    let cells: Vec<Vec<String>> = std::iter::once(columns.iter().map(escape).collect())
        .chain(rows.iter().map(row))
        .collect();
    let widest = |column: usize| cells.iter().map(|row| row[column].chars().count()).fold(0, usize::max);
    let widths: Vec<_> = (0..columns.len()).map(|it| widest(it).min(WIDEST_CELL)).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(text, width)| format!("{text:width$}  "))
            .collect::<String>()
    };
    cells.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_tree_is_a_table_with_indented_names() {
        let draw = json!({"event_id": 12, "name": "vkCmdDraw", "size": [3, 0.1f32]});
        let result = json!({"total": 2, "actions": [{"event_id": 3, "name": "a\u{1b}b", "children": [draw]}]});
        let expected = [
            "total  2",
            "actions:",
            "  event_id  name         size",
            "  3         a\\u{1b}b",
            "  12          vkCmdDraw  3, 0.1",
        ];
        assert_eq!(super::lines(&result), expected);
    }
}
