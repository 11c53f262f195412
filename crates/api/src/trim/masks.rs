//! Finds paths and telling words in text, and covers them with as many other bytes, so that nothing around them moves.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;
use vkreel_format::Description;

/// A shorter argument, such as `-v` or `2`, tells nothing and is part of many names.
const SHORTEST_ARGUMENT: usize = 4;
const LONGEST_EXTENSION: usize = 8;

pub(super) struct Masks {
    /// Longest first.
    words: Vec<Vec<u8>>,
    /// Each secret has a number of its own, so that names which differed still do.
    numbers: HashMap<Vec<u8>, usize>,
}

impl Masks {
    /// `source` is the name of the file that the capture was imported from.
    pub fn new(description: &Description, source: &str) -> Self {
        let program = &description.program;
        let host = description.host.hostname.as_deref().unwrap_or_default();
        let given = program
            .arguments
            .iter()
            .map(String::as_str)
            .chain([program.path.as_str(), source]);
        let with_parts = given.flat_map(|word| {
            let value = word.split_once('=').map_or(word, |(_, value)| value);
            [word, value, value.rsplit(['/', '\\']).next().unwrap_or_default()]
        });
        let hosts = [host, host.split('.').next().unwrap_or_default()]
            .into_iter()
            .filter(|name| !name.is_empty());
        let mut words: Vec<Vec<u8>> = with_parts
            .filter(|word| word.len() >= SHORTEST_ARGUMENT)
            .chain(hosts)
            .map(Into::into)
            .collect();
        words.sort_unstable_by(|first, second| (second.len(), second).cmp(&(first.len(), first)));
        words.dedup();
        Self {
            words,
            numbers: HashMap::new(),
        }
    }

    /// Covers the paths, the parts of the command line and the host's name.
    pub fn cover(&mut self, text: &mut [u8]) {
        for line in text.split_mut(|byte| *byte == b'\n') {
            if let Some(paths) = paths_in(line) {
                cover(&mut self.numbers, &mut line[paths]);
            }
            let length = line.len();
            for word in self.words.iter().skip_while(|word| word.len() > length) {
                for start in memmem::find_iter(line, word).collect::<Vec<_>>() {
                    let around = [
                        start.checked_sub(1).map(|before| &line[before]),
                        line.get(start + word.len()),
                    ];
                    if !around.into_iter().flatten().any(u8::is_ascii_alphanumeric) {
                        cover(&mut self.numbers, &mut line[start..start + word.len()]);
                    }
                }
            }
        }
    }

    /// As [`Masks::cover`], in a shader's source. Only what does not make its code is touched.
    pub fn cover_in_source(&mut self, source: &mut [u8]) {
        const MARKS: [(&[u8], &[u8]); 4] = [(b"//", b"\n"), (b"/*", b"*/"), (b"#line", b"\n"), (b"#include", b"\n")];
        let mut at = 0;
        while at < source.len() {
            let Some((opening, closing)) = MARKS.iter().find(|(opening, _)| source[at..].starts_with(opening)) else {
                at += 1;
                continue;
            };
            let rest = &mut source[at + opening.len()..];
            let end = memmem::find(rest, closing).unwrap_or(rest.len());
            // A directive's number stays, even if it is an argument too.
            let start = if opening[0] == b'#' {
                memchr::memchr2(b'"', b'<', &rest[..end]).unwrap_or(end)
            } else {
                0
            };
            self.cover(&mut rest[start..end]);
            at += opening.len() + end + closing.len();
        }
    }
}

fn cover(numbers: &mut HashMap<Vec<u8>, usize>, secret: &mut [u8]) {
    let next = numbers.len() + 1;
    let number = numbers.entry(secret.to_vec()).or_insert(next).to_string();
    secret.fill(b'_');
    secret
        .iter_mut()
        .rev()
        .zip(number.bytes().rev())
        .for_each(|(byte, digit)| *byte = digit);
}

/// From the start of a line's first path to the end of its last. A path may hold spaces, so all between them counts.
fn paths_in(line: &[u8]) -> Option<Range<usize>> {
    let mut start = 0;
    let words = line
        .split(|byte| byte.is_ascii_whitespace() || b"\"'`=,;()<>[]".contains(byte))
        .map(|word| {
            start += word.len() + 1;
            (start - word.len() - 1, word)
        });
    let mut from_path = words.skip_while(|(_, word)| !is_path(word)).peekable();
    let first = from_path.peek()?.0;
    let (last, word) = from_path
        .filter(|(_, word)| word.iter().any(is_separator) || has_extension(word))
        .last()?;
    Some(first..last + word.len())
}

/// A label such as `Scene/Shadows` is none.
fn is_path(word: &[u8]) -> bool {
    let Some(first) = word.iter().position(is_separator) else {
        return false;
    };
    let has_root = matches!(
        word[..first],
        [] | [b'~' | b'.'] | [b'.', b'.'] | [.., b':'] | [b'-', ..]
    );
    let is_named = word.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    is_named && (has_root || has_extension(word) || word.iter().filter(|byte| is_separator(byte)).count() >= 3)
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

/// What follows it, such as `:12` for a line, does not matter.
fn has_extension(word: &[u8]) -> bool {
    let name = word.rsplit(is_separator).next().unwrap_or_default();
    name.split(|byte| *byte == b'.').skip(1).any(|rest| {
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        length <= LONGEST_EXTENSION && rest.first().is_some_and(u8::is_ascii_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use vkreel_format::{Host, Program};

    use super::*;

    fn covered(text: &str, cover: fn(&mut Masks, &mut [u8])) -> String {
        let program = Program {
            path: "/opt/quest".into(),
            arguments: vec!["--key=sesame".into(), "2".into()],
            pid: 0,
        };
        let host = Host {
            hostname: Some("ada.example.test".into()),
            ..Host::default()
        };
        let mut bytes = text.as_bytes().to_vec();
        cover(
            &mut Masks::new(
                &Description {
                    program,
                    host,
                    ..Description::default()
                },
                "",
            ),
            &mut bytes,
        );
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn paths_and_known_words_go_and_labels_stay() {
        for (text, expected) in [
            (
                "Scene/Shadows 1/2 for quests of Canada",
                "Scene/Shadows 1/2 for quests of Canada",
            ),
            (
                "texture '/home/Jo Doe/a b.png' mip 2",
                "texture '___________________1' mip 2",
            ),
            ("C:\\art\\é", "________1"),
            ("pass at src/draw.cpp:12", "pass at ______________1"),
            ("quest on ada with sesame", "____2 on __3 with _____1"),
        ] {
            assert_eq!(covered(text, Masks::cover), expected);
        }
    }

    #[test]
    fn source_keeps_its_code() {
        let source = "#line 1 \"/a/b\"\nquest = a/b.x; /* /a/b */ c/d.y; // ~/c\n";
        assert_eq!(
            covered(source, Masks::cover_in_source),
            "#line 1 \"___1\"\nquest = a/b.x; /* ___1 */ c/d.y; // __2\n"
        );
        assert_eq!(
            covered("/*\n * ~/c\n */ a/b.x;", Masks::cover_in_source),
            "/*\n * __1\n */ a/b.x;"
        );
    }
}
