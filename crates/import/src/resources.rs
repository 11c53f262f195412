//! The little that a conversion must remember of objects in order to place their contents.

use rustc_hash::FxHashMap;
use vkreel_codec::{Call, CodecError, Facts, Ref, Role, visit_call_handles};
use vkreel_schema::{Command, FormatInfo, args, format_info};
use vulkanalia::vk::{self, Handle};

use crate::error::Result;
use crate::limits::Budget;

/// What an entry of a table is taken to cost, with the table's spare room.
const ENTRY_SIZE: usize = 256;

#[derive(Default)]
pub(crate) struct Resources {
    pub images: FxHashMap<u64, Image>,
    pub buffer_sizes: FxHashMap<u64, u64>,
    pub memories: FxHashMap<u64, Memory>,
    memory_types: FxHashMap<u64, [vk::MemoryPropertyFlags; vk::MAX_MEMORY_TYPES]>,
    swapchains: FxHashMap<u64, Image>,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub size: u64,
    pub properties: vk::MemoryPropertyFlags,
    /// Where the program's last mapping began.
    pub mapped_offset: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Image {
    pub format: vk::Format,
    pub extent: vk::Extent3D,
    pub mips: u32,
    pub layers: u32,
    pub samples: u32,
    pub is_linear: bool,
    pub is_sampled: bool,
    /// The size that the capturing driver required, or 0.
    pub memory_size: u64,
    pub linear_layouts: Vec<(vk::ImageSubresource, vk::SubresourceLayout)>,
    /// The memory and the offset in it.
    pub binding: Option<(u64, u64)>,
}

impl Image {
    pub fn format_info(&self) -> Option<&'static FormatInfo> {
        format_info(self.format)
    }

    pub fn all_aspects(&self) -> vk::ImageAspectFlags {
        self.format_info()
            .map_or(vk::ImageAspectFlags::COLOR, |info| info.aspects().into_iter().collect())
    }

    /// The bytes of a row of blocks, the rows of a slice and the slices of one aspect of a mip, tightly packed.
    pub fn packed_shape(&self, aspect: vk::ImageAspectFlags, mip: u32) -> Option<[u64; 3]> {
        let info = self.format_info()?;
        let divisors = info
            .plane(aspect)
            .map_or([1; 3], |plane| [plane.width_divisor, plane.height_divisor, 1]);
        let sizes = [self.extent.width, self.extent.height, self.extent.depth];
        let [columns, rows, slices] = [0, 1, 2].map(|axis| {
            let texels = sizes[axis]
                .checked_shr(mip)
                .unwrap_or(0)
                .max(1)
                .div_ceil(divisors[axis]);
            u64::from(texels.div_ceil(info.block_extent[axis]))
        });
        let row = columns * u64::from(info.aspect_block_size(aspect));
        row.checked_mul(rows)?.checked_mul(slices).map(|_| [row, rows, slices])
    }
}

impl Resources {
    /// Takes note of a call that succeeded.
    pub fn track(&mut self, call: Call, facts: Facts, budget: &mut Budget) -> Result<()> {
        let before = self.count();
        budget.spend(facts.linear_layouts.len() as u64 * ENTRY_SIZE as u64)?;
        self.change(call, facts);
        budget.release(before * ENTRY_SIZE);
        budget.hold(self.count() * ENTRY_SIZE)
    }

    fn count(&self) -> usize {
        self.images.len()
            + self.buffer_sizes.len()
            + self.memories.len()
            + self.memory_types.len()
            + self.swapchains.len()
    }

    fn change(&mut self, call: Call, facts: Facts) -> Option<()> {
        match call.command() {
            Command::CreateDevice => {
                let device = call.args::<args::CreateDevice>().get(|args| &args.device)?.as_raw() as u64;
                let types = facts.device?.memory.memory_types.map(|kind| kind.property_flags);
                self.memory_types.insert(device, types);
            }
            Command::AllocateMemory => {
                let args = call.args::<args::AllocateMemory>();
                let info = args.get(|args| &args.allocate_info)?;
                let types = self.memory_types.get(&(args.device.as_raw() as u64));
                let properties = types.and_then(|types| types.get(info.memory_type_index as usize).copied());
                let memory = Memory {
                    size: info.allocation_size,
                    properties: properties.unwrap_or_default(),
                    mapped_offset: 0,
                };
                self.memories.insert(args.get(|args| &args.memory)?.as_raw(), memory);
            }
            Command::MapMemory => {
                let args = call.args::<args::MapMemory>();
                self.memories.get_mut(&args.memory.as_raw())?.mapped_offset = args.offset;
            }
            Command::MapMemory2 => {
                let info = call.args::<args::MapMemory2>().get(|args| &args.memory_map_info)?;
                self.memories.get_mut(&info.memory.as_raw())?.mapped_offset = info.offset;
            }
            Command::CreateBuffer => {
                let args = call.args::<args::CreateBuffer>();
                let buffer = args.get(|args| &args.buffer)?.as_raw();
                self.buffer_sizes
                    .insert(buffer, args.get(|args| &args.create_info)?.size);
            }
            Command::CreateImage => {
                let args = call.args::<args::CreateImage>();
                let info = args.get(|args| &args.create_info)?;
                let image = Image {
                    format: info.format,
                    extent: info.extent,
                    mips: info.mip_levels,
                    layers: info.array_layers,
                    samples: info.samples.bits().max(1),
                    is_linear: info.tiling == vk::ImageTiling::LINEAR,
                    is_sampled: info.usage.contains(vk::ImageUsageFlags::SAMPLED),
                    memory_size: facts.requirements.map_or(0, |requirements| requirements.size),
                    linear_layouts: facts.linear_layouts,
                    binding: None,
                };
                self.images.insert(args.get(|args| &args.image)?.as_raw(), image);
            }
            Command::CreateSwapchainKHR => {
                let args = call.args::<args::CreateSwapchainKHR>();
                let info = args.get(|args| &args.create_info)?;
                let vk::Extent2D { width, height } = info.image_extent;
                let image = Image {
                    format: info.image_format,
                    extent: vk::Extent3D {
                        width,
                        height,
                        depth: 1,
                    },
                    mips: 1,
                    layers: info.image_array_layers,
                    samples: 1,
                    ..Default::default()
                };
                self.swapchains
                    .insert(args.get(|args| &args.swapchain)?.as_raw(), image);
            }
            Command::GetSwapchainImagesKHR => {
                let args = call.args::<args::GetSwapchainImagesKHR>();
                let image = self.swapchains.get(&args.swapchain.as_raw())?;
                let ids = args
                    .list(|args| &args.swapchain_images)
                    .refs()
                    .take(MAX_SWAPCHAIN_IMAGES);
                self.images.extend(ids.map(|id| (id.as_raw(), image.clone())));
            }
            Command::DestroyBuffer => {
                self.buffer_sizes
                    .remove(&call.args::<args::DestroyBuffer>().buffer.as_raw());
            }
            Command::DestroyImage => drop(self.images.remove(&call.args::<args::DestroyImage>().image.as_raw())),
            Command::FreeMemory => drop(self.memories.remove(&call.args::<args::FreeMemory>().memory.as_raw())),
            _ => {
                for bind in memory_binds(call) {
                    if let Some(image) = self.images.get_mut(&bind.resource).filter(|_| bind.is_image) {
                        image.binding = Some((bind.memory, bind.offset));
                    }
                }
            }
        }
        Some(())
    }
}

pub(crate) struct MemoryBind {
    pub resource: u64,
    pub is_image: bool,
    pub memory: u64,
    pub offset: u64,
}

impl MemoryBind {
    fn new<H: Handle<Repr = u64>>(resource: H, memory: vk::DeviceMemory, offset: u64) -> Self {
        Self {
            resource: resource.as_raw(),
            is_image: H::TYPE == vk::ObjectType::IMAGE,
            memory: memory.as_raw(),
            offset,
        }
    }
}

/// The buffers and images that a call binds to memory.
pub(crate) fn memory_binds(call: Call) -> Vec<MemoryBind> {
    if let Some(args) = call.try_args::<args::BindBufferMemory>() {
        vec![MemoryBind::new(args.buffer, args.memory, args.memory_offset)]
    } else if let Some(args) = call.try_args::<args::BindImageMemory>() {
        vec![MemoryBind::new(args.image, args.memory, args.memory_offset)]
    } else if let Some(args) = call.try_args::<args::BindBufferMemory2>() {
        let infos = args.list(|args| &args.bind_infos).refs();
        Vec::from_iter(infos.map(|it| MemoryBind::new(it.buffer, it.memory, it.memory_offset)))
    } else if let Some(args) = call.try_args::<args::BindImageMemory2>() {
        let infos = args.list(|args| &args.bind_infos).refs();
        Vec::from_iter(infos.map(|it| MemoryBind::new(it.image, it.memory, it.memory_offset)))
    } else {
        Vec::new()
    }
}

/// The id and the type of each object that a call makes.
pub(crate) fn created_objects(command: Command, args: &[u8]) -> Result<Vec<(u64, vk::ObjectType)>, CodecError> {
    let mut created = Vec::new();
    visit_call_handles(command, args, |handle, id| {
        created.extend((handle.role == Role::Output).then_some((id.raw(), handle.object_type)))
    })?;
    Ok(created)
}

/// Whether the program may ask for the buffer's device address.
pub(crate) fn has_address(info: Ref<vk::BufferCreateInfo>) -> bool {
    match info.find::<vk::BufferUsageFlags2CreateInfo>() {
        Some(wider) => wider.usage.contains(vk::BufferUsageFlags2::SHADER_DEVICE_ADDRESS),
        None => info.usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS),
    }
}

pub(crate) const MAX_SWAPCHAIN_IMAGES: usize = 256;
