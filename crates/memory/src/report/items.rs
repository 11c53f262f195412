//! Moments, blocks and resources as results show them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_schema::{EnumInfo, enum_name};

use crate::history::{Block, CreateParams, History, Lifetime, MemoryKind, MemoryUse, Resource, Step};
use crate::{MemoryError, Result};

/// The point just after one call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MemoryMoment {
    /// The calls that change memory count from 0.
    pub step: u32,
    /// Teardown has the number after the last frame's.
    pub frame: u64,
    pub seconds: f64,
    /// The line of the recording, or of the capture's export.
    pub line: u32,
}

/// A block of device memory, a buffer or an image.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemoryObject {
    /// A capture's resource id. In a recording, allocations count from 1, and so do blocks.
    pub id: u64,
    pub kind: MemoryKind,
    pub name: Option<String>,
    /// Such as `1024x1024 R8G8B8A8_UNORM, 11 mips`, or a buffer's usage.
    pub description: String,
    pub bytes: u64,
    /// The file does not hold what the driver required, and `bytes` is the packed size.
    pub is_estimate: bool,
    pub memory_type: Option<u32>,
    /// The block that a resource was last bound to, and where.
    pub block: Option<u64>,
    pub offset: Option<u64>,
    pub created: MemoryMoment,
    /// For a leak, this is when its device or allocator was destroyed.
    pub destroyed: Option<MemoryMoment>,
    pub is_leak: bool,
    /// Null for a block.
    pub used: Option<MemoryUse>,
    /// The calls that led to its creation, innermost first, if they were recorded.
    pub stack: Vec<String>,
}

/// Which moment a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Peak,
    Step(u32),
    EndOfFrame(u64),
}

pub(super) fn flag_names(enum_name: &str, prefix: &str, bits: u32) -> Vec<String> {
    let short = |name: &str| name.strip_prefix(prefix).unwrap_or(name).replace("_BIT", "");
    let info = EnumInfo::named(enum_name);
    let names = info.iter().flat_map(|info| info.bit_names(bits.into()));
    Vec::from_iter(names.map(|name| name.map_or_else(|bit| format!("{bit:#x}"), short)))
}

pub(super) fn format_name(format: u32) -> String {
    enum_name("VkFormat", format as i32).replacen("VK_FORMAT_", "", 1)
}

pub(super) fn describe(params: &CreateParams) -> String {
    match params {
        CreateParams::Memory => String::new(),
        CreateParams::Buffer { usage, .. } => {
            flag_names("VkBufferUsageFlagBits", "VK_BUFFER_USAGE_", *usage).join(" | ")
        }
        CreateParams::Image(image) => {
            let sizes = image.extent.map(|size| size.to_string());
            let sizes = &sizes[..=image.image_type.min(2) as usize];
            let mut text = format!("{} {}", sizes.join("x"), format_name(image.format));
            for (count, noun) in
                std::iter::zip([image.mips, image.layers, image.samples], ["mips", "layers", "samples"])
            {
                text.extend((count > 1).then(|| format!(", {count} {noun}")));
            }
            text + if image.tiling == 1 { ", linear" } else { "" }
        }
    }
}

impl History {
    pub(super) fn moment(&self, step: Step) -> Option<MemoryMoment> {
        let call = self.calls.get(step as usize)?;
        Some(MemoryMoment {
            step,
            frame: call.frame.into(),
            seconds: call.seconds,
            line: call.line,
        })
    }

    /// `None` before the first call.
    pub(super) fn step_at(&self, when: When) -> Result<Option<Step>> {
        match when {
            When::Peak => Ok(self.peaks().step),
            When::Step(step) if step < self.next_step() => Ok(Some(step)),
            When::Step(step) => Err(MemoryError::Usage(format!(
                "there is no step {step}: the file has {}, counted from 0",
                self.calls.len()
            ))),
            When::EndOfFrame(frame) => {
                if let (Some(first), Some(last)) = (self.frames.first(), self.frames.last())
                    && !(first..=last).contains(&&frame)
                {
                    return Err(MemoryError::Usage(format!(
                        "there is no frame {frame}: the file holds frames {first} to {last}"
                    )));
                }
                let last = self.calls.iter().rposition(|call| u64::from(call.frame) <= frame);
                Ok(last.map(|step| step as Step))
            }
        }
    }

    pub(super) fn name_of(&self, name: crate::history::Name) -> Option<String> {
        self.names.get(name).map(str::to_owned)
    }

    fn object(&self, id: u64, kind: MemoryKind, bytes: u64, life: Lifetime, stack: u32) -> MemoryObject {
        MemoryObject {
            id,
            kind,
            name: None,
            description: String::new(),
            bytes,
            is_estimate: self.is_recording,
            memory_type: None,
            block: None,
            offset: None,
            created: self.moment(life.start).unwrap_or_default(),
            destroyed: self.moment(life.end),
            is_leak: life.is_leak,
            used: None,
            stack: self.stack(stack),
        }
    }

    pub(super) fn block_object(&self, block: &Block) -> MemoryObject {
        MemoryObject {
            name: self.name_of(block.name),
            description: if block.is_dedicated { "dedicated" } else { "" }.to_owned(),
            memory_type: Some(block.memory_type.index.into()),
            ..self.object(block.id, MemoryKind::Memory, block.size, block.life, block.stack)
        }
    }

    pub(super) fn resource_object(&self, resource: &Resource) -> MemoryObject {
        let binding = self.layout.bindings.get(resource.binding as usize);
        let block = self.block_of(resource);
        let bytes = resource.requirements.size;
        MemoryObject {
            name: self.name_of(resource.name),
            description: describe(&resource.params),
            is_estimate: resource.is_estimate,
            memory_type: block.map(|block| block.memory_type.index.into()),
            block: block.map(|block| block.id),
            offset: binding.map(|binding| binding.offset),
            used: Some(resource.usage),
            ..self.object(
                resource.id,
                resource.params.kind(),
                bytes,
                resource.life,
                resource.stack,
            )
        }
    }
}

/// Sorts and truncates, without sorting what is cut off.
pub(super) fn keep_first<T, Key: Ord>(items: &mut Vec<T>, limit: usize, key: impl Fn(&T) -> Key) {
    if limit < items.len() {
        items.select_nth_unstable_by_key(limit, &key);
        items.truncate(limit);
    }
    items.sort_unstable_by_key(key);
}

pub(super) fn total(sizes: impl IntoIterator<Item = u64>) -> u64 {
    sizes.into_iter().fold(0, u64::saturating_add)
}
