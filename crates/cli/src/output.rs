//! Results go to stdout and messages to stderr. Text from a capture cannot steer the terminal, and a closed pipe is
//! an error to return, not a panic.

use std::fmt::Display;
use std::io::{self, Write};

use comfy_table::presets::NOTHING;
use serde::Serialize;

/// The text with its control characters, line ends among them, written as escapes.
pub fn escape(text: impl Display) -> String {
    let is_hidden = |character: char| {
        // The two ranges reorder the text around them.
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text = text.to_string();
    if !text.contains(is_hidden) {
        return text;
    }
    let shown = |character: char| match is_hidden(character) {
        true => character.escape_default().collect(),
        false => String::from(character),
    };
    text.chars().map(shown).collect()
}

/// As [`escape`], but line ends and tabs stay.
pub fn escape_lines(text: impl Display) -> String {
    let line = |line: &str| line.split('\t').map(escape).collect::<Vec<_>>().join("\t");
    text.to_string().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Prints a result of one or more lines.
pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape_lines(text))
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    serde_json::to_writer_pretty(&mut stdout, value)?;
    writeln!(stdout)?;
    stdout.flush()
}

/// Prints a result as JSON if that is asked for, and otherwise as text.
pub fn print_either(as_json: bool, value: &impl Serialize, text: impl Display) -> io::Result<()> {
    if as_json { print_json(value) } else { print(text) }
}

/// Prints aligned columns, under `header` unless that is empty.
pub fn print_table<Row>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> io::Result<()>
where
    Row: IntoIterator<Item: Display>,
{
    let mut table = comfy_table::Table::new();
    table.load_style(NOTHING);
    if !header.is_empty() {
        table.set_header(header.iter().map(escape));
    }
    table.add_rows(rows.into_iter().map(|row| row.into_iter().map(escape)));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    print(table.trim_fmt())
}

/// Prints values beside their labels.
pub fn print_labelled<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> io::Result<()> {
    print_table(&[], rows.into_iter().map(|(label, value)| [label.to_owned(), value]))
}

/// Tells the user something on stderr.
pub fn note(text: impl Display) {
    // With stderr closed there is nobody to tell.
    writeln!(io::stderr(), "vkreel: {}", escape_lines(text)).ok();
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// An optional part of a line.
pub fn text_if(is_shown: bool, text: impl Display) -> String {
    if is_shown { text.to_string() } else { String::new() }
}

/// Such as `1.50 MiB`.
pub fn bytes(count: u64) -> String {
    indicatif::HumanBytes(count).to_string()
}

/// Such as `1 frame` and `1,200 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", indicatif::HumanCount(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_and_letters_are_kept() {
        assert_eq!(escape("Größe\x1b[2J\n\u{202e}"), "Größe\\u{1b}[2J\\n\\u{202e}");
        assert_eq!(escape_lines("a\tb\r\n\x07c"), "a\tb\n\\u{7}c");
    }
}
