//! Reads RenderDoc's `.rdc` files. The objects and the initial contents become a keyframe, and the rest one frame.

mod chunks;
mod container;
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

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::{Cursor, DeviceFacts};
use vkreel_format::{Attachment, Body, Boundary, FrameEnd, Header, KeyframeBegin, KeyframeEnd};
use vkreel_schema::{Command, EntryPoint, Level};
use vulkanalia::vk;

use self::chunks::{Chunk, Kind};
pub(crate) use self::container::MAGIC;
use self::container::{Container, FRAME_SECTION, NOTES_SECTION, RENAMES_SECTION};
use self::descriptors::SetLayouts;
use self::memory::Bindings;
use self::objects::Pending;
use self::recordings::Recordings;
use self::section::Section;
use self::start_state::StartState;
use self::survey::Survey;
use self::values::{Objects, Values};
use crate::error::{ImportError, Result};
use crate::input::Input;
use crate::limits::Budget;
use crate::output::Output;
use crate::{Converted, Job};

/// Versions after 0x15 differ only in what follows the values that are read here, and in sparse page tables.
const VULKAN_VERSIONS: [u64; 6] = [0x15, 0x16, 0x17, 0x18, 0x19, 0x20];
/// Later versions add RenderDoc's own data to the chunks of new objects.
const LAST_VERSION_WITHOUT_ADDITIONS: u64 = 0x16;
const MAX_JSON_SECTION_SIZE: u64 = 16 << 20;

// The kinds of initial contents.
const MEMORY: u64 = 5;
const BUFFER: u64 = 6;
const IMAGE: u64 = 8;
const DESCRIPTOR_SET: u64 = 19;
const ACCELERATION_STRUCTURE: u64 = 30;

struct Converter {
    output: Output,
    version: u64,
    objects: Objects,
    instance: u64,
    /// RenderDoc captures one device.
    device: u64,
    has_null_descriptors: bool,
    has_unbound_sparse_buffers: bool,
    physical_devices: FxHashMap<u64, DeviceFacts>,
    swapchain_images: FxHashMap<u64, Vec<u64>>,
    pending: Option<Pending>,
    bindings: Bindings,
    images_with_texels: FxHashSet<u64>,
    set_layouts: SetLayouts,
    start_state: StartState,
    recordings: Recordings,
    /// The names that a user gave to objects in RenderDoc's window.
    renames: Vec<(u64, String)>,
    is_in_frame: bool,
    last_event: u32,
    args: Vec<u8>,
}

pub(crate) fn convert(mut input: Input, job: Job) -> Result<Converted> {
    let container = Container::read(&mut input)?;
    let mut budget = Budget::new(input.size());
    let entry = container
        .section(FRAME_SECTION)
        .ok_or(ImportError::CutOff(input.size()))?;
    let mut origin = job.origin("rdc", "RenderDoc", &container.tool_version);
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

    let mut args = Vec::new();
    let objects = Objects::default();
    let start =
        is_vulkan.then(|| Converter::read_driver_init(&mut Values::new(&survey.driver_init, 0, &objects, &mut args)));
    let start = start.transpose().map_err(|error| error.within("DriverInit"))?;
    let program = start
        .as_ref()
        .map(|(application, _)| application.name.to_string_lossy())
        .unwrap_or_default();
    let mut output = job.start(origin, &program, Some(container.host), budget)?;
    for (attachment, contents) in [
        (Attachment::Thumbnail, &container.thumbnail[..]),
        (
            Attachment::Comments,
            notes["comments"].as_str().unwrap_or_default().as_bytes(),
        ),
    ] {
        (!contents.is_empty())
            .then(|| output.attach(attachment, contents))
            .transpose()?;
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

impl Converter {
    fn new(output: Output, version: u64, instance: u64, renames: &serde_json::Value) -> Self {
        let rename = |(id, name): (&String, &serde_json::Value)| {
            Some((
                id.trim_start_matches("ResourceId::").parse().ok()?,
                name.as_str()?.to_owned(),
            ))
        };
        Self {
            output,
            version,
            objects: Objects::from_iter([(instance, vk::ObjectType::INSTANCE)]),
            instance,
            device: 0,
            has_null_descriptors: false,
            has_unbound_sparse_buffers: false,
            physical_devices: FxHashMap::default(),
            swapchain_images: FxHashMap::default(),
            pending: None,
            bindings: Bindings::default(),
            images_with_texels: FxHashSet::default(),
            set_layouts: SetLayouts::default(),
            start_state: StartState::default(),
            recordings: Recordings::default(),
            renames: renames["CustomResourceNames"]
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(rename)
                .collect(),
            is_in_frame: false,
            last_event: 0,
            args: Vec::new(),
        }
    }

    /// Returns what ended the frame.
    fn run(&mut self, section: &mut Section) -> Result<Boundary> {
        let mut payload = Vec::new();
        let mut boundary = Boundary::Application;
        while let Some(chunk) = Chunk::read(section)? {
            let name = || chunks::name("Vulkan", chunk.id);
            if chunk.kind() == Kind::CaptureEnd && self.is_in_frame {
                return Ok(boundary);
            }
            let is_present = chunk.kind() == Kind::Call(Command::QueuePresentKHR.into());
            boundary = if is_present {
                Boundary::Present
            } else {
                Boundary::Application
            };
            if let Err(error) = self.chunk(chunk, section, &mut payload) {
                let cause = error.into_gap().map_err(|error| error.within(name()))?;
                self.output.limitation(format!("{} was left out: {cause}", name()))?;
            }
        }
        Err(ImportError::damaged("its frame has no end"))
    }

    fn chunk(&mut self, chunk: Chunk, section: &mut Section, payload: &mut Vec<u8>) -> Result<()> {
        let gathers = [Command::EnumeratePhysicalDevices, Command::GetSwapchainImagesKHR];
        if !matches!(chunk.kind(), Kind::Call(entry) if gathers.contains(&entry.command())) {
            self.replace_pending(None)?;
        }
        match chunk.kind() {
            Kind::MappedWrite(command) => self.mapped_write(command, chunk.thread, section),
            Kind::Call(entry) => {
                chunk.payload(section, payload)?;
                self.call(entry, payload, chunk)
            }
            Kind::InitialContents if !self.is_in_frame => self.initial_contents(chunk, section, payload),
            Kind::CaptureBegin if !self.is_in_frame => {
                chunk.payload(section, payload)?;
                self.begin_frame(payload, chunk.end, section.clone())
            }
            Kind::Unneeded => {
                self.event_header(chunk.thread);
                Ok(())
            }
            Kind::Unsupported => {
                if !section.number(8).is_ok_and(|first| self.recordings.skip_event(first)) {
                    self.event_header(chunk.thread);
                }
                Err(ImportError::Unsupported("that chunk".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, entry: EntryPoint, payload: &[u8], chunk: Chunk) -> Result<()> {
        if entry.command().info().level == Level::Recorded {
            let command_buffer = Cursor::new(payload).u64()?;
            let recorded = self.record(entry, payload, chunk.end, chunk.thread);
            return recorded.inspect_err(|_| _ = self.recordings.skip_event(command_buffer));
        }
        let header = self.event_header(chunk.thread);
        match entry.command() {
            Command::EnumeratePhysicalDevices => self.physical_device(payload, chunk.end),
            Command::GetSwapchainImagesKHR => self.swapchain_image(payload, chunk.end),
            Command::AllocateCommandBuffers => self.command_buffer(payload, chunk.end),
            Command::SetDebugUtilsObjectNameEXT | Command::DebugMarkerSetObjectNameEXT => {
                self.object_name(payload, chunk.end)
            }
            _ => self.ordinary_call(entry, payload, chunk.end, header),
        }
    }

    fn initial_contents(&mut self, chunk: Chunk, section: &mut Section, payload: &mut Vec<u8>) -> Result<()> {
        if std::mem::take(&mut self.has_unbound_sparse_buffers) {
            self.bind_sparse_buffers(section.clone())?;
        }
        match (section.number(4)?, section.number(8)?) {
            (DESCRIPTOR_SET, set) => {
                chunk.payload(section, payload)?;
                self.set_contents(set, payload, chunk.end)
            }
            (kind @ (MEMORY | IMAGE), id) => {
                if section.number(1)? != 0 {
                    self.page_tables(id, section)?;
                }
                let _size_again = section.number(8)?;
                let size = section.begin_buffer()?;
                if kind == MEMORY {
                    self.memory_contents(id, size, section)
                } else {
                    self.image_contents(id, size, section)
                }
            }
            (BUFFER, _) => Ok(()),
            (ACCELERATION_STRUCTURE, _) => Err(ImportError::Unsupported("a built acceleration structure".to_owned())),
            (kind, _) => Err(ImportError::Unsupported(format!(
                "a resource of the unknown kind {kind}"
            ))),
        }
    }

    fn begin_frame(&mut self, payload: &[u8], end: u64, frame: Section) -> Result<()> {
        self.write_linear_bytes()?;
        if let Err(error) = self.image_layouts(payload, end) {
            self.output
                .limitation(format!("the list of image layouts was left out: {}", error.into_gap()?))?;
        }
        std::mem::take(&mut self.renames)
            .into_iter()
            .try_for_each(|(id, name)| self.name_object(id, name))?;
        self.write_start_state(frame)?;
        self.is_in_frame = true;
        self.output.write_own(Body::KeyframeEnd(KeyframeEnd {}))
    }

    /// In the frame, every chunk outside a command buffer is an event.
    fn event_header(&mut self, thread: u64) -> Header<'static> {
        if !self.is_in_frame {
            return Header::default();
        }
        self.last_event = self.last_event.saturating_add(1);
        Header {
            thread: self.output.thread(thread),
            event_id: Some(self.last_event),
            ..Default::default()
        }
    }
}
