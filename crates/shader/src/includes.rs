//! Puts the files that a source includes in their places. They come from a module or from the text, never from a disk.

use crate::{Diagnostic, SourceFile};

/// The lines that follow this, and a name, are an included file.
const TITLE: &str = "// Included file: ";
/// Files that include each other twice over would otherwise grow without bound.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 64;

/// One text for editing: the main file, and then each of the others under a title.
pub(crate) fn join(main: &SourceFile, included: &[SourceFile]) -> String {
    let titled = |file: &SourceFile| format!("\n{TITLE}{}\n{}", quotable(&file.name), file.text);
    main.text.clone() + &included.iter().map(titled).collect::<String>()
}

/// A main file, and those that it may include.
pub(crate) struct Sources {
    /// The main file is first.
    pub files: Vec<SourceFile>,
    /// For those that came from the text: the lines before each.
    lines_before: Vec<u32>,
}

impl Sources {
    /// Undoes [`join`]. A file in the text hides a recorded one of its name.
    pub fn new(main_name: &str, text: &str, recorded: &[SourceFile]) -> Self {
        let file = |name: &str, text: &str| SourceFile {
            name: quotable(name),
            text: text.to_owned(),
        };
        let title = format!("\n{TITLE}");
        let mut parts = text.split(&title);
        let mut files = vec![file(main_name, parts.next().unwrap_or_default())];
        let mut lines_before = vec![0];
        let mut line_count = 0;
        for part in parts {
            let (name, text) = part.split_once('\n').unwrap_or((part, ""));
            line_count += files[files.len() - 1].text.matches('\n').count() as u32 + 2;
            lines_before.push(line_count);
            files.push(file(name.trim(), text));
        }
        files.extend(recorded.iter().map(|it| file(&it.name, &it.text)));
        Self { files, lines_before }
    }

    /// The main file with all that it includes. A directive that names no known file stays, for the compiler to refuse
    /// unless a condition leaves it out. `None` if the result is too long.
    pub fn expand(&self) -> Option<String> {
        let mut text = String::new();
        self.expand_into(&mut vec![0], &mut text)?;
        Some(text)
    }

    /// `open` holds the files that are being expanded, the innermost last.
    fn expand_into(&self, open: &mut Vec<usize>, out: &mut String) -> Option<()> {
        let own = *open.last().filter(|_| open.len() < MAX_DEPTH)?;
        let file = &self.files[own];
        let is_once = |line: &str| directive(line).is_some_and(|it| it == ("pragma", "once"));
        let has_guard = own > 0 && file.text.lines().any(is_once);
        if has_guard {
            *out += &format!("#ifndef VKREEL_INCLUDED_{own}\n#define VKREEL_INCLUDED_{own}\n");
        }
        if own > 0 {
            *out += &format!("#line 1 \"{}\"\n", file.name);
        }
        let mut has_moved = false;
        for (next_number, (line, is_code)) in (2..).zip(lines_outside_comments(&file.text)) {
            let included = included_name(line).filter(|_| is_code);
            match included.and_then(|name| find(&self.files, &file.name, name)) {
                // Its guard would leave nothing of it.
                Some(index) if open.contains(&index) => out.push('\n'),
                Some(index) => {
                    open.push(index);
                    self.expand_into(open, out)?;
                    open.pop();
                    has_moved = true;
                }
                None => *out += &format!("{line}\n"),
            }
            // A `#line` in a branch that is not taken does nothing, so each later branch needs one too.
            let is_branch = directive(line).is_some_and(|(word, _)| ["elif", "else", "endif"].contains(&word));
            if has_moved && is_code && (included.is_some() || is_branch) && !line.ends_with('\\') {
                *out += &format!("#line {next_number} \"{}\"\n", file.name);
            }
            (out.len() <= MAX_EXPANDED_BYTES).then_some(())?;
        }
        if has_guard {
            *out += "#endif\n";
        }
        Some(())
    }

    /// An error at a line of a file, as one at a line of the text that was given.
    pub fn diagnostic(&self, file: &str, line: u32, message: &str) -> Diagnostic {
        let index = self.files.iter().position(|it| it.name == file).unwrap_or(0);
        match self.lines_before.get(index) {
            Some(before) => Diagnostic {
                line: Some(before.saturating_add(line)),
                message: message.to_owned(),
            },
            None => Diagnostic {
                line: None,
                message: format!("{file}, line {line}: {message}"),
            },
        }
    }
}

/// The first file that no other includes.
pub(crate) fn main_file(files: &[SourceFile]) -> usize {
    let mut is_included = vec![false; files.len()];
    for file in files {
        let included = file.text.lines().filter_map(included_name).map(str::to_owned);
        let names = included.chain(file.text.lines().filter_map(imported_paths).flatten());
        for index in names.filter_map(|name| find(files, &file.name, &name)) {
            is_included[index] = true;
        }
    }
    is_included.iter().position(|is_included| !is_included).unwrap_or(0)
}

/// The word of a preprocessor directive, and the rest of its line.
pub(crate) fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    let (word, rest) = rest.split_at(rest.find(|it: char| !it.is_alphabetic()).unwrap_or(rest.len()));
    Some((word, rest.trim()))
}

fn included_name(line: &str) -> Option<&str> {
    let (_, rest) = directive(line).filter(|(word, _)| *word == "include")?;
    Some(rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?.0)
}

/// The files that a line of Slang may import.
fn imported_paths(line: &str) -> Option<[String; 2]> {
    let mut words = line.split(';').next()?.split_whitespace();
    words.find(|word| ["import", "__include"].contains(word))?;
    let name = words.next()?.trim_matches('"');
    let path = name.strip_suffix(".slang").unwrap_or(name).replace('.', "/") + ".slang";
    Some([path.replace('_', "-"), path])
}

/// Each line, with whether it begins and ends outside a block comment.
fn lines_outside_comments(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.trim_start_matches('\u{feff}')
        .lines()
        .scan(false, |is_in_comment, line| {
            let began_in_comment = *is_in_comment;
            let mut rest = line;
            while let Some((before, after)) = rest.split_once(if *is_in_comment { "*/" } else { "/*" })
                && (*is_in_comment || !(before.contains("//") || before.ends_with('/')))
            {
                (*is_in_comment, rest) = (!*is_in_comment, after);
            }
            Some((line, !began_in_comment && !*is_in_comment))
        })
}

/// The file beside the one that includes it, or else one in any folder, since the search path is not recorded.
fn find(files: &[SourceFile], includer: &str, name: &str) -> Option<usize> {
    let beside = format!("{includer}/../{name}");
    let beside = path_parts(&beside);
    let wanted = path_parts(name);
    let paths = || files.iter().map(|file| path_parts(&file.name));
    paths()
        .position(|path| path == beside)
        .or_else(|| paths().position(|path| path == wanted))
        .or_else(|| paths().position(|path| !wanted.is_empty() && path.ends_with(&wanted)))
}

/// Without `.` and `..`.
pub(crate) fn path_parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

/// A name that can stand in a `#line` directive.
fn quotable(name: &str) -> String {
    name.replace('\\', "/").replace(['"', '\n', '\r'], "_")
}
