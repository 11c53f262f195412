//! Reads RenderDoc's `.rdc` files. The objects and the initial contents become a keyframe, and the rest one frame.

mod chunks;
mod container;
mod converter;
mod descriptors;
mod draw_counts;
mod images;
mod memory;
mod messages;
mod objects;
mod recordings;
mod section;
mod sparse;
mod start_state;
mod survey;
mod values;

use vkreel_format::{Attachment, Body, FrameEnd, KeyframeBegin};

pub(crate) use self::container::MAGIC;
use self::container::{Container, FRAME_SECTION, NOTES_SECTION, RENAMES_SECTION};
use self::converter::Converter;
use self::objects::read_driver_init;
use self::section::Section;
use self::survey::Survey;
use self::values::{Objects, Values};
use crate::error::{ImportError, Result};
use crate::input::Input;
use crate::limits::Budget;
use crate::origin::Converted;
use crate::paths::Paths;

/// Versions after 0x15 differ only in what follows the values that are read here, and in sparse page tables.
const VULKAN_VERSIONS: [u64; 6] = [0x15, 0x16, 0x17, 0x18, 0x19, 0x20];
const MAX_JSON_SECTION_SIZE: u64 = 16 << 20;

pub(crate) fn convert(mut input: Input, paths: Paths) -> Result<Converted> {
    let container = Container::read(&mut input)?;
    let mut budget = Budget::new(input.size());
    let entry = container
        .section(FRAME_SECTION)
        .ok_or(ImportError::CutOff(input.size()))?;
    let mut origin = paths.origin("rdc", "RenderDoc", &container.tool_version);
    (origin.api, origin.format_version) = (container.api.clone(), format!("{:#x}", entry.version));
    let is_vulkan = container.api == "Vulkan";
    if is_vulkan && !VULKAN_VERSIONS.contains(&entry.version) {
        let version = entry.version;
        let tool = &container.tool_version;
        return Err(ImportError::Unsupported(format!(
            "a Vulkan frame of version {version:#x}, from RenderDoc {tool}"
        )));
    }
    let [notes, renames] =
        [NOTES_SECTION, RENAMES_SECTION].map(|kind| json_section(&container, &input, kind, &mut budget));
    let mut section = Section::open(input, entry, &mut budget)?;
    let survey = Survey::run(section.clone(), is_vulkan)?;
    origin.chunks = survey
        .counts
        .iter()
        .map(|(id, count)| (chunks::name(&container.api, *id), *count))
        .collect();

    let start =
        is_vulkan.then(|| read_driver_init(Values::new(&survey.driver_init, &Objects::default(), &mut Vec::new())));
    let start = start.transpose().map_err(|error| error.within("DriverInit"))?;
    let program = start
        .as_ref()
        .map(|(application, _)| application.name.to_string_lossy())
        .unwrap_or_default();
    let mut output = paths.start(origin, &program, Some(container.host), budget)?;
    let comments = notes["comments"].as_str().unwrap_or_default().as_bytes();
    for (attachment, contents) in [
        (Attachment::Thumbnail, &container.thumbnail[..]),
        (Attachment::Comments, comments),
    ] {
        if !contents.is_empty() {
            output.attach(attachment, contents)?;
        }
    }
    let Some((application, instance)) = start else {
        return output.finish("range");
    };

    output.write_own(Body::KeyframeBegin(KeyframeBegin { frame: survey.frame }))?;
    output.create_instance(&application, instance)?;
    let mut converter = Converter::new(output, entry.version, instance, &renames);
    converter.bindings.draw_counts.places = survey.count_places;
    let boundary = converter.run(&mut section)?;
    converter.output.write_own(Body::FrameEnd(FrameEnd {
        frame: survey.frame,
        boundary,
    }))?;
    converter.output.finish("range")
}

/// Null for a section that is missing or cannot be read, since a frame does not depend on these.
fn json_section(container: &Container, input: &Input, kind: u32, budget: &mut Budget) -> serde_json::Value {
    let mut bytes = Vec::new();
    let entry = container
        .section(kind)
        .filter(|entry| entry.size <= MAX_JSON_SECTION_SIZE);
    entry.and_then(|entry| {
        Section::open(input.clone(), entry, budget)
            .ok()?
            .read(entry.size, &mut bytes)
            .ok()
    });
    serde_json::from_slice(&bytes).unwrap_or_default()
}
