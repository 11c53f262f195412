//! Gives each chunk of a frame to the part that converts it.

use rustc_hash::FxHashSet;
use vkreel_codec::{Arena, Call, Cursor, Facts, decode_call};
use vkreel_format::{ApiCall, Body, Boundary, Header, KeyframeEnd};
use vkreel_schema::{Command, EntryPoint, Level, args};
use vulkanalia::vk::{self, Handle};

use super::chunks::{self, Chunk, ChunkKind, Payload};
use super::descriptors::SetLayouts;
use super::memory::{Bindings, MappedRange};
use super::objects::{Enumerations, add_object, allocate_command_buffer, read_command_buffer_source};
use super::recordings::{Recordings, SubmitWriter};
use super::section::{CLONE_COST, Section};
use super::start_state::StartState;
use super::values::{Objects, Values};
use super::{images, messages, sparse};
use crate::error::{ImportError, Result};
use crate::limits::ITEM_COST;
use crate::output::Output;
use crate::resources::{MAX_SWAPCHAIN_IMAGES, created_objects, has_address};
use crate::synthetic::SparseBinds;
use crate::wire::Transcoder;

/// Later versions add RenderDoc's own data to the chunks of new objects.
const LAST_VERSION_WITHOUT_ADDITIONS: u64 = 0x16;

// The kinds of initial contents.
const MEMORY: u64 = 5;
const BUFFER: u64 = 6;
const IMAGE: u64 = 8;
const DESCRIPTOR_SET: u64 = 19;
const ACCELERATION_STRUCTURE: u64 = 30;

#[derive(Default)]
pub(super) struct Converter {
    pub output: Output,
    version: u64,
    objects: Objects,
    enumerations: Enumerations,
    has_unbound_sparse_buffers: bool,
    pub bindings: Bindings,
    images_with_texels: FxHashSet<u64>,
    set_layouts: SetLayouts,
    start_state: StartState,
    recordings: Recordings,
    /// The names that a user gave to objects in RenderDoc's window.
    renames: Vec<(u64, String)>,
    is_in_frame: bool,
    args: Vec<u8>,
}

impl Converter {
    pub fn new(output: Output, version: u64, instance: u64, renames: &serde_json::Value) -> Self {
        let rename = |(id, name): (&String, &serde_json::Value)| {
            let id = id.trim_start_matches("ResourceId::").parse().ok()?;
            Some((id, name.as_str()?.to_owned()))
        };
        let renames = renames["CustomResourceNames"].as_object().into_iter().flatten();
        let mut converter = Self {
            output,
            version,
            objects: Objects::from_iter([(instance, vk::ObjectType::INSTANCE)]),
            renames: renames.filter_map(rename).collect(),
            ..Self::default()
        };
        converter.enumerations.instance = instance;
        converter
    }

    /// Returns what ended the frame.
    pub fn run(&mut self, section: &mut Section) -> Result<Boundary> {
        let mut payload = Payload::default();
        let mut boundary = Boundary::Application;
        while let Some(chunk) = Chunk::read(section)? {
            let name = || chunks::name("Vulkan", chunk.id);
            if chunk.kind() == ChunkKind::CaptureEnd && self.is_in_frame {
                return Ok(boundary);
            }
            let is_present = chunk.kind() == ChunkKind::Call(Command::QueuePresentKHR.into());
            boundary = if is_present {
                Boundary::Present
            } else {
                Boundary::Application
            };
            if let Err(error) = self.chunk(chunk, section, &mut payload) {
                let cause = error.into_omission_cause().map_err(|error| error.within(name()))?;
                self.output.limitation(format!("{} was left out: {cause}", name()))?;
            }
        }
        Err(ImportError::damaged("its frame has no end"))
    }

    fn chunk(&mut self, chunk: Chunk, section: &mut Section, payload: &mut Payload) -> Result<()> {
        let gathers = [Command::EnumeratePhysicalDevices, Command::GetSwapchainImagesKHR];
        if !matches!(chunk.kind(), ChunkKind::Call(entry) if gathers.contains(&entry.command())) {
            self.enumerations.replace_pending(None, &mut self.output)?;
        }
        match chunk.kind() {
            ChunkKind::MappedWrite(command) => {
                let range = MappedRange::read(command, section)?;
                let header = self.event_header(chunk.thread);
                self.bindings.write_mapped(range, &header, section, &mut self.output)
            }
            ChunkKind::Call(entry) => {
                chunk.payload(section, payload)?;
                self.call(entry, payload, chunk.thread)
            }
            ChunkKind::InitialContents if !self.is_in_frame => self.initial_contents(chunk, section, payload),
            ChunkKind::CaptureBegin if !self.is_in_frame => {
                chunk.payload(section, payload)?;
                self.begin_frame(payload, section.clone())
            }
            ChunkKind::Unneeded => {
                self.event_header(chunk.thread);
                Ok(())
            }
            ChunkKind::Unsupported => {
                if !section.number(8).is_ok_and(|first| self.recordings.skip_event(first)) {
                    self.event_header(chunk.thread);
                }
                Err(ImportError::Unsupported("that chunk".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, entry: EntryPoint, payload: &Payload, thread: u64) -> Result<()> {
        if entry.command().info().level == Level::Recorded {
            let command_buffer = Cursor::new(&payload.bytes).u64()?;
            let values = Values::new(payload, &self.objects, &mut self.args);
            let recorded = self.recordings.record(entry, values, thread, &mut self.output);
            return recorded.inspect_err(|_| _ = self.recordings.skip_event(command_buffer));
        }
        let header = self.event_header(thread);
        let Self { objects, output, .. } = self;
        let mut values = Values::new(payload, objects, &mut self.args);
        match entry.command() {
            Command::EnumeratePhysicalDevices => {
                let id = self.enumerations.physical_device(values, output)?;
                add_object(id, vk::ObjectType::PHYSICAL_DEVICE, objects, output)
            }
            Command::GetSwapchainImagesKHR => {
                let id = self.enumerations.swapchain_image(values.bytes, output)?;
                add_object(id, vk::ObjectType::IMAGE, objects, output)
            }
            // The stored count is that of the program's call, of which this chunk holds one command buffer.
            Command::AllocateCommandBuffers => {
                let source = read_command_buffer_source(&mut values)?;
                allocate_command_buffer(source, values.bytes.u64()?, objects, output)
            }
            Command::SetDebugUtilsObjectNameEXT | Command::DebugMarkerSetObjectNameEXT => {
                let id = values.bytes.u64()?;
                let name = values.text()?;
                self.name_object(id, name)
            }
            _ => self.ordinary_call(entry, payload, header),
        }
    }

    fn initial_contents(&mut self, chunk: Chunk, section: &mut Section, payload: &mut Payload) -> Result<()> {
        if std::mem::take(&mut self.has_unbound_sparse_buffers) {
            self.bind_sparse_buffers(section.clone())?;
        }
        match (section.number(4)?, section.number(8)?) {
            (DESCRIPTOR_SET, set) => {
                chunk.payload(section, payload)?;
                let values = Values::new(payload, &self.objects, &mut self.args);
                let writes = self.set_layouts.writes(set, values, &mut self.output.budget)?;
                let device = self.enumerations.device;
                writes
                    .chunks(4096)
                    .try_for_each(|writes| self.output.update_descriptor_set(device, set, writes))
            }
            (kind @ (MEMORY | IMAGE), id) => {
                if section.number(1)? != 0 {
                    self.page_tables(id, section)?;
                }
                let _size_again = section.number(8)?;
                let size = section.begin_buffer()?;
                if kind == MEMORY {
                    self.bindings.write_contents(id, size, section, &mut self.output)?;
                } else if images::write_contents(id, size, section, &mut self.output)? {
                    self.images_with_texels.insert(id);
                }
                Ok(())
            }
            (BUFFER, _) => Ok(()),
            (ACCELERATION_STRUCTURE, _) => Err(ImportError::Unsupported("a built acceleration structure".to_owned())),
            (kind, _) => Err(ImportError::Unsupported(format!(
                "a resource of the unknown kind {kind}"
            ))),
        }
    }

    fn begin_frame(&mut self, payload: &Payload, frame: Section) -> Result<()> {
        let Self {
            images_with_texels,
            output,
            ..
        } = self;
        self.bindings.write_linear_bytes(images_with_texels, output)?;
        let unlisted = &mut self.start_state.unlisted_images;
        unlisted.extend(images_with_texels.iter().map(|image| (*image, None)));
        let values = Values::new(payload, &self.objects, &mut self.args);
        let written = images::write_layouts(values, |image| _ = unlisted.remove(&image), output);
        output.omit_on_error("the list of image layouts", written)?;
        for (id, name) in std::mem::take(&mut self.renames) {
            self.name_object(id, name)?;
        }
        let start_state = std::mem::take(&mut self.start_state);
        start_state.write(frame, self.enumerations.device, &self.objects, &mut self.output)?;
        self.is_in_frame = true;
        self.output.write_own(Body::KeyframeEnd(KeyframeEnd {}))
    }

    /// In the frame, every chunk outside a command buffer is an event.
    fn event_header(&mut self, thread: u64) -> Header<'static> {
        if !self.is_in_frame {
            return Header::default();
        }
        Header {
            thread: self.output.thread(thread),
            event_id: Some(self.recordings.take_event_ids(1)),
            ..Default::default()
        }
    }

    /// The section is at the tables of a buffer or an image.
    fn page_tables(&mut self, resource: u64, section: &mut Section) -> Result<()> {
        let mut binds = SparseBinds {
            resource,
            is_image: self.output.resources.images.contains_key(&resource),
            ..Default::default()
        };
        sparse::read_binds(&mut binds, self.version, section, self.output.budget.clone())?;
        let exists = |id| self.objects.contains_key(&id);
        binds.opaque.retain(|bind| exists(bind.memory.as_raw()));
        binds.blocks.retain(|bind| exists(bind.memory.as_raw()));
        if !exists(resource) {
            return Ok(());
        }
        if let Some(&size) = self.output.resources.buffer_sizes.get(&resource) {
            self.output.budget.hold(binds.opaque.len() * ITEM_COST as usize)?;
            for bind in &binds.opaque {
                self.bindings.add_sparse(resource, size, bind);
            }
        }
        self.output.bind_sparse(self.start_state.queue, &binds)
    }

    /// Reads ahead through the initial contents, since a buffer's bytes come with its memory, which may come first.
    fn bind_sparse_buffers(&mut self, mut section: Section) -> Result<()> {
        self.output.budget.spend(CLONE_COST)?;
        loop {
            let converted = section.number(4).and_then(|kind| match kind {
                BUFFER => self.page_tables(section.number(8)?, &mut section),
                _ => Ok(()),
            });
            self.output.omit_on_error("InitialContents", converted)?;
            if Chunk::read(&mut section)?.is_none_or(|chunk| chunk.kind() != ChunkKind::InitialContents) {
                return Ok(());
            }
        }
    }

    /// An instance or a physical device may be named before there is a device to call.
    fn name_object(&mut self, id: u64, name: String) -> Result<()> {
        let device = self.enumerations.device;
        match self.objects.get(&id) {
            Some(object_type) if device != 0 => self.output.name_object(device, *object_type, id, name),
            _ => Ok(()),
        }
    }

    /// Any call whose parameters follow the registry. In a frame, it is an event.
    fn ordinary_call(&mut self, entry: EntryPoint, payload: &Payload, mut header: Header) -> Result<()> {
        let command = entry.command();
        let mut args = std::mem::take(&mut self.args);
        let mut facts = Facts::default();
        let mut values = Values::new(payload, &self.objects, &mut args);
        values.call(command)?;
        let mut image_count = 0;
        match command {
            Command::CreateBuffer | Command::CreateImage => facts.requirements = Some(values.plain()?),
            Command::CreateSwapchainKHR => image_count = values.bytes.u32()? as usize,
            Command::QueuePresentKHR => drop(values.bytes.u64()?),
            // The size of a group's capture-replay handle, and the handles.
            Command::CreateRayTracingPipelinesKHR => drop((values.bytes.u32()?, values.buffer()?)),
            _ => {}
        }
        let rest = values.bytes;
        let made = created_objects(command, &args)?;
        let may_have_additions = !made.is_empty() && self.version > LAST_VERSION_WITHOUT_ADDITIONS;
        let messages = if may_have_additions {
            Vec::new()
        } else {
            messages::read(rest)?
        };
        for (id, object_type) in made {
            add_object(id, object_type, &mut self.objects, &mut self.output)?;
            if object_type == vk::ObjectType::SWAPCHAIN_KHR {
                self.output.budget.hold(MAX_SWAPCHAIN_IMAGES * 8)?;
                let images = vec![0; image_count.min(MAX_SWAPCHAIN_IMAGES)];
                self.enumerations.swapchain_images.insert(id, images);
            }
        }
        self.track(decode_call(entry, &args, &Arena::new())?, &mut facts);
        if vkreel_format::is_submit(command) {
            let mut writer = SubmitWriter {
                recordings: &mut self.recordings,
                objects: &mut self.objects,
                draw_counts: &self.bindings.draw_counts,
                output: &mut self.output,
            };
            writer.write_submitted(entry, &mut args)?;
        }
        self.output.call(&header, ApiCall::new(entry, &args), facts)?;
        self.args = args;
        header.event_id = None;
        messages
            .iter()
            .try_for_each(|it| it.write(&header, (0, 0), &mut self.output))
    }

    fn track(&mut self, call: Call, facts: &mut Facts) -> Option<()> {
        match call.command() {
            Command::CreateDevice => {
                let args = call.args::<args::CreateDevice>();
                let physical_device = args.physical_device.as_raw() as u64;
                facts.device = self
                    .enumerations
                    .physical_devices
                    .get(&physical_device)
                    .cloned()
                    .map(Box::new);
                self.enumerations.device = args.get(|args| &args.device)?.as_raw() as u64;
                let info = args.get(|args| &args.create_info)?;
                let robustness = info.find::<vk::PhysicalDeviceRobustness2FeaturesKHR>()?;
                self.set_layouts.has_null_descriptors = robustness.null_descriptor != vk::FALSE;
            }
            Command::CreateBuffer => {
                let info = call.args::<args::CreateBuffer>().get(|args| &args.create_info)?;
                self.has_unbound_sparse_buffers |= info.flags.contains(vk::BufferCreateFlags::SPARSE_BINDING);
                facts.has_untold_address = has_address(info);
                let address = info.find::<vk::BufferOpaqueCaptureAddressCreateInfo>()?;
                facts.opaque_address = Some(address.opaque_capture_address);
            }
            Command::AllocateMemory => {
                let info = call.args::<args::AllocateMemory>().get(|args| &args.allocate_info)?;
                let address = info.find::<vk::MemoryOpaqueCaptureAddressAllocateInfo>()?;
                facts.opaque_address = Some(address.opaque_capture_address);
            }
            _ => {
                self.bindings.track(call, &self.output.resources);
                self.set_layouts.track(call);
                self.start_state.track(call);
            }
        }
        Some(())
    }
}
