//! Copies a capture without its command line, its paths and its host's name.

use memchr::memmem;
use vkreel_commands::{class, newest};
use vkreel_files::Output;
use vkreel_format::{
    Attachment, Body, Description, Header, Host, Limitation, Program, Reader, Record, Summary, Writer,
};
use vkreel_import::Origin;
use vkreel_schema::Command;

use super::masks::Masks;
use crate::Result;

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
const SPIRV_HEADER_SIZE: usize = 20;

/// `cut` was made from `original`, and has one keyframe at most. `keep` gives what stays of a record, by its number.
pub(super) fn copy(
    original: &Reader,
    cut: &Reader,
    output: &Output,
    keep: impl Fn(usize, Record) -> Vec<Record>,
) -> Result<Summary> {
    let described = original.description();
    let mut masks = Masks::new(described, &Origin::of(original).unwrap_or_default().file);
    let host = Host {
        hostname: None,
        ..described.host.clone()
    };
    let description = Description {
        program: Program::default(),
        host,
        ..described.clone()
    };
    let mut writer = Writer::new(output.file(), &description)?;
    for (number, record) in cut.records().enumerate() {
        keep(number, record?)
            .iter()
            .try_for_each(|record| write(&mut writer, record, &mut masks))?;
    }
    if let Some(picture) = cut.attachment(Attachment::Thumbnail)? {
        writer.attach(Attachment::Thumbnail, &picture)?;
    }
    if let Some(mut origin) = Origin::of(cut) {
        (origin.file, origin.damage) = Default::default();
        for note in &mut origin.notes {
            let mut text = std::mem::take(note).into_bytes();
            masks.cover(&mut text);
            *note = String::from_utf8_lossy(&text).into_owned();
        }
        writer.attach(Attachment::Origin, &serde_json::to_vec(&origin).unwrap_or_default())?;
    }
    Ok(writer.finish(&cut.summary().ended_by)?)
}

fn write(writer: &mut Writer, record: &Record, masks: &mut Masks) -> Result<()> {
    let header = Header {
        stack: &[],
        ..record.header()
    };
    match record.body() {
        Body::Message(_) => {}
        Body::ApiCall(call) if is_private(call.command()) => {}
        Body::ApiCall(mut call) => {
            let mut args = call.args.to_vec();
            let mut facts = call.facts.to_vec();
            cover_texts(call.command(), &mut args, masks);
            cover_shaders(&mut args, masks);
            cover_shaders(&mut facts, masks);
            (call.args, call.facts) = (&args, &facts);
            writer.write(&header, &Body::ApiCall(call))?;
        }
        Body::Recording(mut recording) => {
            let mut list = Vec::new();
            let mut args = Vec::new();
            for item in recording.commands() {
                let mut item = item?;
                item.args.clone_into(&mut args);
                cover_texts(item.entry.command(), &mut args, masks);
                (item.args, item.stack) = (&args, &[]);
                item.append_to(&mut list);
            }
            recording.list = &list;
            writer.write(&header, &Body::Recording(recording))?;
        }
        Body::Limitation(limitation) => {
            let mut text = limitation.text.to_vec();
            masks.cover(&mut text);
            writer.write(&header, &Body::Limitation(Limitation { text: &text }))?;
        }
        body => writer.write(&header, &body)?,
    }
    Ok(())
}

/// These carry whatever the program likes, and do nothing in a replay.
fn is_private(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        SetDebugUtilsObjectTagEXT | DebugMarkerSetObjectTagEXT | SubmitDebugUtilsMessageEXT | DebugReportMessageEXT
    )
}

/// Covers the secrets in the text that is for people. Other text, such as an entry point's name, must stay.
fn cover_texts(command: Command, args: &mut [u8], masks: &mut Masks) {
    let is_for_people = class(command).has_label()
        || matches!(
            newest(command),
            Command::CreateInstance | Command::SetDebugUtilsObjectNameEXT
        );
    if !is_for_people {
        return;
    }
    // Text is stored after its length plus one.
    for start in 4..args.len() {
        let length = word(args, start - 4).and_then(|count| count.checked_sub(1));
        let text = length.and_then(|length| args[start..].get_mut(..length));
        if let Some(text) = text.filter(|text| !text.starts_with(b"VK_") && memchr::memchr(0, text).is_none()) {
            masks.cover(text);
        }
    }
}

/// Covers the secrets in the debug information of any SPIR-V among these bytes.
fn cover_shaders(bytes: &mut [u8], masks: &mut Masks) {
    const SOURCE_CONTINUED: usize = 2;
    const SOURCE: usize = 3;
    const STRING: usize = 7;
    const MODULE_PROCESSED: usize = 330;
    // Extensions of the source, names, and what comes before the debug information.
    const OTHERS: [usize; 10] = [4, 5, 6, 10, 11, 14, 15, 16, 17, 331];
    for module in memmem::find_iter(bytes, &SPIRV_MAGIC).collect::<Vec<_>>() {
        let mut start = module + SPIRV_HEADER_SIZE;
        while let Some((opcode, size)) = word(bytes, start).map(|first| (first & 0xffff, (first >> 16) * 4)) {
            let Some(instruction) = bytes[start..].get_mut(..size).filter(|_| size > 0) else {
                break;
            };
            start += size;
            let words_before = match opcode {
                SOURCE_CONTINUED | MODULE_PROCESSED => 1,
                STRING => 2,
                SOURCE => 4,
                _ if OTHERS.contains(&opcode) => continue,
                _ => break,
            };
            let operand = instruction.get_mut(words_before * 4..).unwrap_or_default();
            let text = operand.split_mut(|byte| *byte == 0).next().unwrap_or_default();
            if matches!(opcode, SOURCE | SOURCE_CONTINUED) || text.contains(&b'\n') {
                masks.cover_in_source(text);
            } else {
                masks.cover(text);
            }
        }
    }
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
