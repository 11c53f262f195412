//! A first pass over a `.gfxr`, for what a `.reel` states early and GFXReconstruct only later.

use rustc_hash::FxHashMap;
use vkreel_codec::{Arena, Call, Cursor, DeviceFacts, Facts, decode_call};
use vkreel_schema::{Command, args};
use vulkanalia::vk::{self, Handle};

use super::blocks::{Block, BlockKind, Blocks, VULKAN_FAMILY, entry_point};
use super::meta_kind::MetaKind;
use super::parameters::transcode;
use super::templates::Templates;
use crate::error::Result;
use crate::input::{driver_text, text};
use crate::limits::Budget;
use crate::resources::memory_binds;

/// The path comes first in the description of the executable.
const MAX_PATH_LENGTH: usize = 4096;

#[derive(Default)]
pub(super) struct Survey {
    pub has_frame_markers: bool,
    pub has_vulkan_calls: bool,
    pub has_direct3d_calls: bool,
    pub tool_version: String,
    pub program: String,
    pub physical_devices: FxHashMap<u64, DeviceFacts>,
    /// Of buffers, images and allocations.
    pub facts: FxHashMap<u64, Facts>,
    /// The memory of each buffer, and the offset in it.
    bindings: FxHashMap<u64, (u64, u64)>,
    args: Vec<u8>,
}

impl Survey {
    /// Stops at the first fault, which the conversion then meets and reports.
    pub fn run(blocks: &mut Blocks, mut budget: Budget) -> Self {
        let mut survey = Self::default();
        let start = blocks.offset;
        while let Ok(Some(block)) = blocks.next(&mut budget) {
            let size = |survey: &Self| {
                survey.facts.len() * size_of::<Facts>() + survey.physical_devices.len() * size_of::<DeviceFacts>()
            };
            let before = size(&survey);
            // A block that cannot be read tells nothing; those after it still may.
            survey.block(block, &mut budget).ok();
            if budget.hold(size(&survey) - before).is_err() {
                break;
            }
        }
        blocks.offset = start;
        survey
    }

    fn block(&mut self, mut block: Block, budget: &mut Budget) -> Result<()> {
        match block.kind {
            BlockKind::FrameMarker => self.has_frame_markers = true,
            BlockKind::MethodCall => self.has_direct3d_calls = true,
            BlockKind::Annotation => self.annotation(block.fields)?,
            BlockKind::MetaCommand => self.meta_command(block.fields)?,
            BlockKind::Call => {
                let id = block.fields.u32()?;
                let _thread = block.fields.u64()?;
                self.has_vulkan_calls |= id >> 16 == VULKAN_FAMILY;
                let entry = (id >> 16 == VULKAN_FAMILY)
                    .then(|| entry_point(id & 0xffff).ok())
                    .flatten();
                if let Some((entry, read_facts)) = entry.and_then(|entry| Some((entry, fact_reader(entry.command())?)))
                {
                    let parameters = block.parameters(budget)?;
                    let templates = Templates::default();
                    let returned = transcode(entry.command(), parameters, &templates, &mut self.args)?.returned;
                    budget.hold(self.args.len())?;
                    read_facts(self, decode_call(entry, &self.args, &Arena::new())?, returned);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Only the version is taken: other members can hold the capturing machine's settings.
    fn annotation(&mut self, mut fields: Cursor) -> Result<()> {
        let _kind = fields.u32()?;
        let label_length = fields.u32()?;
        let _length = fields.u64()?;
        if fields.take(label_length as usize)? == b"operation" && self.tool_version.is_empty() {
            let operation: serde_json::Value = serde_json::from_slice(fields.rest()).unwrap_or_default();
            self.tool_version = operation["gfxrecon-version"].as_str().unwrap_or_default().to_owned();
        }
        Ok(())
    }

    fn meta_command(&mut self, mut fields: Cursor) -> Result<()> {
        let kind = MetaKind::of(fields.u32()?);
        let _thread = fields.u64()?;
        match kind {
            MetaKind::Executable => self.program = text(&fields.rest()[..fields.rest().len().min(MAX_PATH_LENGTH)]),
            MetaKind::OpaqueAddress => {
                let _device = fields.u64()?;
                let object = fields.u64()?;
                self.facts.entry(object).or_default().opaque_address = Some(fields.u64()?);
            }
            MetaKind::DeviceProperties => {
                let properties = &mut self.physical_devices.entry(fields.u64()?).or_default().properties;
                (properties.api_version, properties.driver_version) = (fields.u32()?, fields.u32()?);
                (properties.vendor_id, properties.device_id) = (fields.u32()?, fields.u32()?);
                properties.device_type = vk::PhysicalDeviceType::from_raw(fields.i32()?);
                properties
                    .pipeline_cache_uuid
                    .0
                    .copy_from_slice(fields.take(vk::UUID_SIZE)?);
                let name = text(fields.sized()?);
                let length = name.len().min(vk::MAX_PHYSICAL_DEVICE_NAME_SIZE - 1);
                properties.device_name = vk::StringArray::from_bytes(&name.as_bytes()[..length]);
            }
            MetaKind::MemoryProperties => {
                let memory = &mut self.physical_devices.entry(fields.u64()?).or_default().memory;
                memory.memory_type_count = fields.u32()?.min(vk::MAX_MEMORY_TYPES as u32);
                memory.memory_heap_count = fields.u32()?.min(vk::MAX_MEMORY_HEAPS as u32);
                for kind in &mut memory.memory_types[..memory.memory_type_count as usize] {
                    kind.property_flags = vk::MemoryPropertyFlags::from_bits_truncate(fields.u32()?);
                    kind.heap_index = fields.u32()?;
                }
                for heap in &mut memory.memory_heaps[..memory.memory_heap_count as usize] {
                    (heap.size, heap.flags) = (fields.u64()?, vk::MemoryHeapFlags::from_bits_truncate(fields.u32()?));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn device(&mut self, physical_device: vk::PhysicalDevice) -> &mut DeviceFacts {
        self.physical_devices
            .entry(physical_device.as_raw() as u64)
            .or_default()
    }

    fn object(&mut self, handle: impl Handle<Repr = u64>) -> &mut Facts {
        self.facts.entry(handle.as_raw()).or_default()
    }

    /// A program may ask for only the first few.
    fn queue_families(&mut self, physical_device: vk::PhysicalDevice, families: Vec<vk::QueueFamilyProperties>) {
        let known = &mut self.device(physical_device).queue_families;
        if families.len() > known.len() {
            *known = families;
        }
    }
}

type FactReader = fn(&mut Survey, Call, u64) -> Option<()>;

/// How to learn from a call and what it returned; `None` for other commands, which then need not be read.
fn fact_reader(command: Command) -> Option<FactReader> {
    macro_rules! fact_readers {
        ($survey:ident, $returned:ident; $($name:ident($args:ident) => $body:expr,)*) => {
            match command {
                $(Command::$name => Some(|$survey, call, $returned| {
                    let $args = call.args::<args::$name>();
                    $body;
                    Some(())
                }),)*
                Command::BindBufferMemory | Command::BindBufferMemory2 => Some(Survey::bind),
                _ => None,
            }
        };
    }
    fact_readers! { survey, _returned;
        GetBufferDeviceAddress(args) => survey.address(args.get(|args| &args.info)?.buffer, _returned),
        GetPhysicalDeviceProperties(args) =>
            survey.device(args.physical_device).properties = *args.get(|args| &args.properties)?,
        GetPhysicalDeviceProperties2(args) => {
            let properties = args.get(|args| &args.properties)?;
            let device = survey.device(args.physical_device);
            device.properties = properties.properties;
            let driver = properties.find::<vk::PhysicalDeviceDriverProperties>()?;
            device.driver = driver_text(&driver);
        },
        GetPhysicalDeviceMemoryProperties(args) =>
            survey.device(args.physical_device).memory = *args.get(|args| &args.memory_properties)?,
        GetPhysicalDeviceMemoryProperties2(args) =>
            survey.device(args.physical_device).memory = args.get(|args| &args.memory_properties)?.memory_properties,
        GetPhysicalDeviceQueueFamilyProperties(args) =>
            survey.queue_families(args.physical_device, args.list(|args| &args.queue_family_properties).to_vec()),
        GetPhysicalDeviceQueueFamilyProperties2(args) => {
            let families = args.list(|args| &args.queue_family_properties);
            survey.queue_families(args.physical_device, families.iter().map(|family| family.queue_family_properties).collect());
        },
        GetBufferMemoryRequirements(args) =>
            survey.object(args.buffer).requirements = Some(*args.get(|args| &args.memory_requirements)?),
        GetImageMemoryRequirements(args) =>
            survey.object(args.image).requirements = Some(*args.get(|args| &args.memory_requirements)?),
        GetBufferMemoryRequirements2(args) => survey.object(args.get(|args| &args.info)?.buffer).requirements =
            Some(args.get(|args| &args.memory_requirements)?.memory_requirements),
        GetImageMemoryRequirements2(args) => survey.object(args.get(|args| &args.info)?.image).requirements =
            Some(args.get(|args| &args.memory_requirements)?.memory_requirements),
        GetImageSubresourceLayout(args) => survey.linear_layout(
            args.image,
            *args.get(|args| &args.subresource)?,
            *args.get(|args| &args.layout)?,
        ),
        GetImageSubresourceLayout2(args) => survey.linear_layout(
            args.image,
            args.get(|args| &args.subresource)?.image_subresource,
            args.get(|args| &args.layout)?.subresource_layout,
        ),
    }
}

impl Survey {
    fn bind(&mut self, call: Call, _returned: u64) -> Option<()> {
        let binds = memory_binds(call).into_iter();
        self.bindings
            .extend(binds.map(|bind| (bind.resource, (bind.memory, bind.offset))));
        Some(())
    }

    /// A driver whose device addresses are host pointers gives this one again if the allocation lies where it did.
    fn address(&mut self, buffer: vk::Buffer, address: u64) {
        if let Some((memory, offset)) = self.bindings.remove(&buffer.as_raw()) {
            self.facts.entry(memory).or_default().host_address = address.checked_sub(offset);
        }
    }

    /// Linear images have few subresources, and a program may ask about one in every frame.
    fn linear_layout(&mut self, image: vk::Image, subresource: vk::ImageSubresource, layout: vk::SubresourceLayout) {
        const MAX_SUBRESOURCES: usize = 1024;
        let layouts = &mut self.object(image).linear_layouts;
        if layouts.len() < MAX_SUBRESOURCES && layouts.iter().all(|known| known.0 != subresource) {
            layouts.push((subresource, layout));
        }
    }
}
