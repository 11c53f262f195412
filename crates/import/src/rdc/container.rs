//! The header and the sections of an `.rdc`, which are the same for every API.

use vkreel_format::Host;

use crate::error::{ImportError, Result};
use crate::input::{Input, text};

pub(crate) const MAGIC: &[u8; 4] = b"RDOC";
const OLDEST_VERSION: u32 = 0x100;
const NEWEST_VERSION: u32 = 0x102;
const MAX_THUMBNAIL_SIZE: u32 = 64 << 20;
const MAX_SECTIONS: usize = 1024;

pub(super) const FRAME_SECTION: u32 = 1;
pub(super) const NOTES_SECTION: u32 = 4;
pub(super) const RENAMES_SECTION: u32 = 5;

pub(super) struct Container {
    pub tool_version: String,
    /// A JPEG picture, or nothing.
    pub thumbnail: Vec<u8>,
    pub api: String,
    pub host: Host,
    pub sections: Vec<SectionEntry>,
}

#[derive(Clone, Copy)]
pub(super) struct SectionEntry {
    pub kind: u32,
    pub version: u64,
    pub flags: u32,
    pub start: u64,
    pub stored_size: u64,
    pub size: u64,
}

impl Container {
    pub fn read(input: &mut Input) -> Result<Self> {
        let mut header = input.cursor(8, 32)?;
        let version = header.u32()?;
        let first_section = header.u32()?;
        let tool_version = text(header.take(16)?);
        if !(OLDEST_VERSION..=NEWEST_VERSION).contains(&version) {
            return Err(ImportError::Unsupported(format!(
                "container version {version:#x} from RenderDoc {tool_version}"
            )));
        }
        let _width_and_height = header.u32()?;
        let thumbnail_size = header.u32()?;
        if thumbnail_size > MAX_THUMBNAIL_SIZE {
            return Err(ImportError::OverLimit(format!(
                "its thumbnail is said to have {thumbnail_size} bytes"
            )));
        }
        let thumbnail = input.bytes(40, thumbnail_size.into())?.to_vec();
        let mut fields = input.cursor(40 + u64::from(thumbnail_size), 13)?;
        let machine = fields.u64()?;
        let driver = fields.u32()?;
        let name_length = fields.u8()?;
        let api = match driver {
            1 => "D3D11".to_owned(),
            2 => "OpenGL".to_owned(),
            4 => "D3D12".to_owned(),
            8 => "Vulkan".to_owned(),
            9 => "OpenGL ES".to_owned(),
            11 => "Metal".to_owned(),
            _ => {
                format!(
                    "{} (driver {driver})",
                    text(input.bytes(53 + u64::from(thumbnail_size), name_length.into())?)
                )
            }
        };
        Ok(Self {
            tool_version,
            thumbnail,
            api,
            host: host(machine),
            sections: sections(input, first_section.into())?,
        })
    }

    pub fn section(&self, kind: u32) -> Option<SectionEntry> {
        self.sections.iter().find(|section| section.kind == kind).copied()
    }
}

fn host(machine: u64) -> Host {
    let system = [(1, "Windows"), (2, "Linux"), (4, "macOS"), (8, "Android")]
        .into_iter()
        .find(|row| machine & row.0 != 0);
    let processors = [
        (0x1100, "x86"),
        (0x2100, "x86_64"),
        (0x1200, "arm"),
        (0x2200, "aarch64"),
    ];
    let processor = processors.into_iter().find(|row| machine & row.0 == row.0);
    Host {
        os_version: system.map(|row| row.1.to_owned()),
        architecture: processor.map(|row| row.1.to_owned()),
        ..Default::default()
    }
}

fn sections(input: &mut Input, mut offset: u64) -> Result<Vec<SectionEntry>> {
    let mut sections = Vec::new();
    while offset < input.size() && sections.len() < MAX_SECTIONS {
        let section = match input.bytes(offset, 1)?[0] {
            0 => binary_section(input, offset)?,
            b'A' => text_section(input, offset)?,
            // An editor may have ended a text section with a line break.
            b'\r' | b'\n' if !sections.is_empty() => break,
            _ => return Err(ImportError::damaged(format!("no section starts at byte {offset}"))),
        };
        offset = section
            .start
            .checked_add(section.stored_size)
            .filter(|end| *end <= input.size())
            .ok_or(ImportError::CutOff(input.size()))?;
        sections.push(section);
    }
    Ok(sections)
}

fn binary_section(input: &mut Input, offset: u64) -> Result<SectionEntry> {
    let mut fields = input.cursor(offset + 4, 36)?;
    let kind = fields.u32()?;
    let stored_size = fields.u64()?;
    let size = fields.u64()?;
    let version = fields.u64()?;
    let flags = fields.u32()?;
    let name_length = fields.u32()?;
    Ok(SectionEntry {
        kind,
        version,
        flags,
        start: offset + 40 + u64::from(name_length),
        stored_size,
        size,
    })
}

/// After the `A`, lines give the length, the type, the version and the name.
fn text_section(input: &mut Input, offset: u64) -> Result<SectionEntry> {
    let head = input.bytes(offset, (input.size() - offset).min(4096))?;
    let lines: Vec<_> = head.split_inclusive(|byte| *byte == b'\n').take(5).collect();
    let number = |index: usize| lines.get(index).and_then(|line| text(line).trim().parse::<u64>().ok());
    let (Some(size), Some(kind), Some(version), 5) = (number(1), number(2), number(3), lines.len()) else {
        return Err(ImportError::damaged(format!(
            "the text section at byte {offset} has no header"
        )));
    };
    let start = offset + lines.iter().map(|line| line.len() as u64).sum::<u64>();
    Ok(SectionEntry {
        kind: kind as u32,
        version,
        flags: 0,
        start,
        stored_size: size,
        size,
    })
}
