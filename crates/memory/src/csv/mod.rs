//! VMA's recordings, formats 1.0 to 1.8.

mod arguments;
mod calls;
mod configuration;
mod fields;
mod write;

use vkreel_files::Input;

use self::calls::CallReader;
use self::configuration::Configuration;
pub(crate) use self::configuration::preamble_lines;
use self::fields::{Fields, Parsed, quoted};
use crate::history::{Gpu, History};
use crate::{MemoryError, Result};

const TITLE: &str = "vulkan memory allocator";
/// The title is looked for in this many bytes.
const HEAD_SIZE: usize = 4096;
/// Lines and steps are counted in 32 bits.
const MAX_FILE_SIZE: u64 = u32::MAX as u64 - 1;

/// Whether a file is meant as a VMA recording: it starts like one, or is called `.csv` and is no capture.
pub fn is_recording(input: &Input) -> bool {
    let Ok(head) = input.head(HEAD_SIZE as u64) else {
        return false;
    };
    let is_csv = input
        .name()
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let has_title = || lines(&encoding_rs::UTF_8.decode(&head).0).any(|line| separator_of_title(line).is_some());
    !head.starts_with(&vkreel_format::MAGIC) && (is_csv || has_title())
}

impl History {
    /// Reads a VMA recording and estimates its blocks.
    pub fn read_recording(input: &Input) -> Result<Self> {
        let unreadable = |cause| MemoryError::Read {
            path: input.name().to_owned(),
            cause,
        };
        if input.file().metadata().map_err(unreadable)?.len() > MAX_FILE_SIZE {
            return Err(MemoryError::Unsupported("a recording can be at most 4 GiB".to_owned()));
        }
        let history = parse(&input.read().map_err(unreadable)?)?;
        history.with_estimated_layout()
    }
}

/// Lines end in any of the three ways.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).or((!rest.is_empty()).then_some(rest.len()))?;
        let (line, after) = rest.split_at(end);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        Some(line)
    })
}

/// Spreadsheets in many countries save semicolons in place of commas.
fn separator_of_title(line: &str) -> Option<u8> {
    b",;\t".iter().copied().find(|separator| {
        let mut fields = Fields::new(line, *separator);
        fields.optional_word().eq_ignore_ascii_case(TITLE)
            && fields.optional_word().eq_ignore_ascii_case("calls recording")
    })
}

enum Section {
    Version,
    BeforeCalls,
    Configuration(Box<Configuration>),
    Calls,
}

pub(crate) fn parse(bytes: &[u8]) -> Result<History> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut lines = (1..).zip(lines(&text)).peekable();
    let title = lines
        .by_ref()
        .take(HEAD_SIZE)
        .find_map(|(line, text)| Some((line, separator_of_title(text)?)));
    let (mut last_line, separator) = title.ok_or(MemoryError::NotARecording)?;
    let mut section = Section::Version;
    let mut reader = CallReader::default();
    reader.history.is_recording = true;
    reader.history.gpus = vec![Gpu::assumed()];
    while let Some((line, fields)) = lines.next().map(|(line, text)| (line, Fields::new(text, separator))) {
        last_line = line;
        let Err(cause) = read_line(&mut section, &mut reader, line, fields) else {
            continue;
        };
        // VMA buffers its output, so a program that crashed leaves half a line.
        if matches!(section, Section::Calls) && lines.peek().is_none() && !text.ends_with(['\n', '\r']) {
            reader.history.damage = Some(format!("the recording is cut off in line {line}: {cause}"));
        } else {
            return Err(MemoryError::BadLine { line, cause });
        }
    }
    let missing = match section {
        Section::Version => "the version",
        Section::Configuration(_) => "\"Config,End\"",
        Section::BeforeCalls | Section::Calls => return Ok(reader.finish()),
    };
    Err(MemoryError::BadLine {
        line: last_line,
        cause: format!("the file ends before {missing}"),
    })
}

fn read_line(section: &mut Section, reader: &mut CallReader, line: u32, mut fields: Fields) -> Parsed<()> {
    let is_marker = |mut fields: Fields, word: &str| {
        fields.optional_word().eq_ignore_ascii_case("config") && fields.optional_word().eq_ignore_ascii_case(word)
    };
    match section {
        _ if fields.is_blank() => {}
        Section::Version => {
            let major = fields.number("format's major version")?;
            let minor = fields.number("format's minor version")?;
            if major != 1 || minor > 8 {
                return Err(format!("the format is {major}.{minor}, and only 1.0 to 1.8 exist"));
            }
            *section = Section::BeforeCalls;
        }
        Section::BeforeCalls if is_marker(fields, "begin") => {
            *section = Section::Configuration(Box::new(Configuration::new()))
        }
        Section::Configuration(configuration) if is_marker(fields, "end") => {
            reader.history.gpus = vec![configuration.gpu()?];
            reader.is_always_dedicated = configuration.is_always_dedicated;
            if configuration.has_margins {
                let note = "the program's VMA left debug margins between allocations, which are not counted";
                reader.history.notes.add(note);
            }
            *section = Section::Calls;
        }
        Section::Configuration(configuration) => configuration.read(fields, &mut reader.history.notes)?,
        Section::BeforeCalls | Section::Calls => {
            *section = Section::Calls;
            if let Err(cause) = reader.read(line, fields) {
                let word = fields.optional_word();
                return Err(match word.eq_ignore_ascii_case(TITLE) {
                    true => format!("a second recording starts with {}", quoted(word)),
                    false => cause,
                });
            }
        }
    }
    Ok(())
}
