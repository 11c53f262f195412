//! Binds buffers and images: where the program put them if they fit there, and elsewhere if not.

use std::sync::Arc;

use vkreel_codec::ids::{BufferId, ImageId, MemoryId, ObjectId};
use vkreel_codec::{Arena, Call};
use vkreel_commands::{Resource, memory_bindings};
use vkreel_schema::args;
use vkreel_state::Tracker;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{BufferUsageFlags as BufferUsage, ImageUsageFlags as ImageUsage};

use super::block::BlockKind;
use super::{Block, Memories, Moved, Resident, Span};
use crate::device::Device;
use crate::error::{required, succeeded};
use crate::{ReplayError, Result};

const WRITTEN_BUFFER: BufferUsage = BufferUsage::TRANSFER_DST
    .union(BufferUsage::STORAGE_BUFFER)
    .union(BufferUsage::STORAGE_TEXEL_BUFFER)
    .union(BufferUsage::SHADER_DEVICE_ADDRESS)
    .union(BufferUsage::TRANSFORM_FEEDBACK_BUFFER_EXT)
    .union(BufferUsage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT);
const READ_IMAGE: ImageUsage = ImageUsage::SAMPLED.union(ImageUsage::TRANSFER_SRC);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Buffer,
    LinearImage,
    TiledImage,
}

/// A resource that is about to be bound.
struct PendingBind {
    id: ObjectId,
    memory: MemoryId,
    offset: u64,
    shape: Shape,
    /// The bytes that it had in the program's allocation, where the capture tells.
    recorded_size: Option<u64>,
    needs: vk::MemoryRequirements,
    is_written_by_gpu: bool,
    /// From its own start.
    spans: Vec<Span>,
}

impl Memories {
    /// A session's earlier run may have bound a resource that was made before its frame.
    fn is_bound(&self, resource: ObjectId, memory: MemoryId, offset: u64) -> bool {
        self.bound
            .get(&resource)
            .is_some_and(|bound| bound.contains(&(memory, offset)))
    }

    /// The allocation and the offset to bind it to.
    fn place(&mut self, bind: PendingBind) -> Result<(vk::DeviceMemory, u64)> {
        let PendingBind {
            memory, offset, needs, ..
        } = bind;
        let size = self.allocation(memory)?.size;
        if offset >= size {
            return Err(ReplayError::Invalid(format!(
                "offset {offset} is past the end of memory {memory}"
            )));
        }
        let end = offset
            .saturating_add(bind.recorded_size.unwrap_or(needs.size))
            .min(size);
        let mut moved = self.alias(&bind, end)?;
        if moved.is_none() && !self.fits_at_home(&bind)? {
            moved = Some(self.allocate_elsewhere(&bind)?);
        }
        let elsewhere = moved.as_ref().map(|(block, offset)| (block.handle, *offset));
        let place = match elsewhere {
            Some(place) => place,
            None => (self.home(memory)?.handle, offset),
        };
        self.check_aliases(&bind, end, elsewhere)?;
        let moved = moved.map(|(block, offset)| Moved {
            block,
            offset,
            size: needs.size,
            spans: Vec::new(),
        });

        let allocation = required(self.allocations.get_mut(&memory))?;
        self.has_other_addresses |=
            self.untold_addresses.remove(&bind.id) && (moved.is_some() || !allocation.has_recorded_address);
        allocation.has_moved_any |= moved.is_some();
        allocation.longest = allocation.longest.max(end - offset);
        let resident = Resident {
            end,
            is_buffer: bind.shape == Shape::Buffer,
            is_written_by_gpu: bind.is_written_by_gpu,
            moved,
        };
        allocation.residents.insert((offset, bind.id), resident);
        self.bound.entry(bind.id).or_default().push((memory, offset));
        self.set_spans(bind.id, &bind.spans)?;
        Ok(place)
    }

    /// Says where a moved resource has the program's bytes, each counted from the resource's start, and brings them.
    pub(super) fn set_spans(&mut self, resource: ObjectId, spans: &[Span]) -> Result<()> {
        let Some(&(memory, offset)) = self.bound.get(&resource).and_then(|bound| bound.last()) else {
            return Ok(());
        };
        let Some(allocation) = self.allocations.get_mut(&memory).filter(|one| one.is_host_visible()) else {
            return Ok(());
        };
        let Some(resident) = allocation.residents.get_mut(&(offset, resource)) else {
            return Ok(());
        };
        let Some(mut moved) = resident.moved.take() else {
            return Ok(());
        };
        let room = allocation.size - offset;
        let inside = spans.iter().filter(|span| span.recorded < room).map(|span| Span {
            recorded: offset + span.recorded,
            real: moved.offset + span.real,
            length: span.length.min(room - span.recorded),
        });
        moved.spans = inside.collect();
        resident.end = moved
            .spans
            .iter()
            .map(|span| span.recorded + span.length)
            .fold(resident.end, u64::max);
        let size = resident.end - offset;
        allocation.longest = allocation.longest.max(size);
        if !moved.spans.is_empty() {
            moved.write(offset, &self.read(memory, offset, size)?);
        }
        let residents = &mut required(self.allocations.get_mut(&memory))?.residents;
        required(residents.get_mut(&(offset, resource)))?.moved = Some(moved);
        Ok(())
    }

    fn fits_at_home(&mut self, bind: &PendingBind) -> Result<bool> {
        // The padding of a buffer is never written, so it may overlap a neighbour.
        let keeps_to_its_bytes = bind.shape == Shape::Buffer
            || (self.is_same_gpu
                && bind.recorded_size.is_some_and(|size| bind.needs.size <= size)
                && bind.spans.iter().all(|span| span.real == span.recorded));
        let is_aligned = bind.offset.is_multiple_of(bind.needs.alignment.max(1));
        Ok(keeps_to_its_bytes && is_aligned && {
            let home = self.home(bind.memory)?;
            fits(home, bind.offset, home.size, bind.needs)
        })
    }

    /// The place inside a resource that was moved earlier and holds all of this one's bytes.
    fn alias(&self, bind: &PendingBind, end: u64) -> Result<Option<(Arc<Block>, u64)>> {
        let allocation = self.allocation(bind.memory)?;
        let is_buffer = bind.shape == Shape::Buffer;
        if !allocation.has_moved_any {
            return Ok(None);
        }
        Ok(allocation.overlapping(bind.offset..end).find_map(|(start, other)| {
            // Images share their contents only if they are alike, and then they start together.
            let is_alike = other.is_buffer == is_buffer && (is_buffer || start == bind.offset);
            let moved = other.moved.as_ref().filter(|moved| {
                is_alike && (is_buffer || moved.spans.is_empty() == (bind.shape == Shape::TiledImage))
            })?;
            let offset = moved.offset + bind.offset.checked_sub(start)?;
            fits(&moved.block, offset, moved.offset + moved.size, bind.needs).then(|| (moved.block.clone(), offset))
        }))
    }

    fn allocate_elsewhere(&mut self, bind: &PendingBind) -> Result<(Arc<Block>, u64)> {
        self.notes
            .adapt("Memory is laid out anew, as this GPU has other requirements for some resources.");
        let allocation = self.allocation(bind.memory)?;
        let is_tiled = bind.shape == Shape::TiledImage;
        let flags = if is_tiled {
            vk::MemoryPropertyFlags::DEVICE_LOCAL
        } else {
            allocation.flags
        };
        let kind = BlockKind {
            type_index: self.type_like(flags, bind.needs.memory_type_bits)?,
            is_mapped: allocation.is_host_visible() && !is_tiled,
            is_tiled,
            has_address: allocation.has_address && bind.shape == Shape::Buffer,
        };
        self.sub_allocator.take(&self.gpu, kind, bind.needs)
    }

    /// The host's writes reach every copy of a byte, but the GPU's reach only one.
    fn check_aliases(&self, bind: &PendingBind, end: u64, moved: Option<(vk::DeviceMemory, u64)>) -> Result<()> {
        if bind.shape != Shape::Buffer {
            return Ok(());
        }
        self.check_sparse_buffers(bind.memory, bind.offset..end)?;
        let allocation = self.allocation(bind.memory)?;
        if moved.is_none() && !allocation.has_moved_any {
            return Ok(());
        }
        let shift = moved.map(|(memory, offset)| (memory, offset.wrapping_sub(bind.offset)));
        let is_torn = allocation.overlapping(bind.offset..end).any(|(start, other)| {
            let other_shift = other
                .moved
                .as_ref()
                .map(|moved| (moved.block.handle, moved.offset.wrapping_sub(start)));
            other.is_buffer && (other.is_written_by_gpu || bind.is_written_by_gpu) && other_shift != shift
        });
        if is_torn {
            let memory = bind.memory;
            self.notes.limit(format!(
                "Buffers that overlap in memory {memory} cannot overlap alike on this GPU."
            ));
        }
        Ok(())
    }
}

fn fits(block: &Block, offset: u64, end: u64, needs: vk::MemoryRequirements) -> bool {
    offset.is_multiple_of(needs.alignment.max(1))
        && offset.saturating_add(needs.size) <= end
        && needs.memory_type_bits >> block.type_index & 1 != 0
}

impl Device {
    pub fn bind(&mut self, call: Call, state: &Tracker) -> Result<()> {
        memory_bindings(call, &Arena::new())
            .into_iter()
            .try_for_each(|it| match (it.resource, it.swapchain) {
                (Resource::Buffer(buffer), _) => self.bind_buffer(buffer, it.memory, it.offset, state),
                (Resource::Image(image), Some((swapchain, index))) => {
                    self.name_swapchain_image(swapchain, index as usize, image)
                }
                (Resource::Image(image), None) => self.bind_image(
                    image,
                    Some(it.plane).filter(|it| !it.is_empty()),
                    it.memory,
                    it.offset,
                    state,
                ),
            })
    }

    fn bind_buffer(&mut self, buffer: BufferId, memory: MemoryId, offset: u64, state: &Tracker) -> Result<()> {
        if self.handles.has_failed(buffer) || self.memories.is_bound(buffer.into(), memory, offset) {
            return Ok(());
        }
        self.handles.get::<vk::DeviceMemory>(memory)?;
        let handle = self.handles.get(buffer)?;
        let described = required(state.buffer(buffer))?;
        // SAFETY: The buffer is this device's, and its place meets its requirements.
        unsafe {
            let (real, real_offset) = self.memories.place(PendingBind {
                id: buffer.into(),
                memory,
                offset,
                shape: Shape::Buffer,
                recorded_size: Some(described.size),
                needs: self.gpu.get_buffer_memory_requirements(handle),
                is_written_by_gpu: described.usage.intersects(WRITTEN_BUFFER),
                spans: vec![Span {
                    recorded: 0,
                    real: 0,
                    length: described.size,
                }],
            })?;
            self.gpu.bind_buffer_memory(handle, real, real_offset)?;
        }
        self.infer_address(buffer, memory, offset, state)
    }

    fn bind_image(
        &mut self,
        image: ImageId,
        plane: Option<vk::ImageAspectFlags>,
        memory: MemoryId,
        offset: u64,
        state: &Tracker,
    ) -> Result<()> {
        if self.handles.has_failed(image) || self.memories.is_bound(image.into(), memory, offset) {
            return Ok(());
        }
        self.handles.get::<vk::DeviceMemory>(memory)?;
        let handle = self.handles.get(image)?;
        let described = required(state.image(image))?;
        let is_linear = described.tiling == vk::ImageTiling::LINEAR;
        let (memory, memory_offset) = self.memories.place(PendingBind {
            id: image.into(),
            memory,
            offset,
            shape: if is_linear {
                Shape::LinearImage
            } else {
                Shape::TiledImage
            },
            recorded_size: described
                .requirements
                .filter(|_| plane.is_none())
                .map(|needs| needs.size),
            needs: self.image_needs(handle, plane)?,
            is_written_by_gpu: !READ_IMAGE.contains(described.usage),
            spans: if is_linear {
                self.linear_spans(image, described, plane)?
            } else {
                Vec::new()
            },
        })?;
        let mut plane = plane.map(|aspect| vk::BindImagePlaneMemoryInfo::builder().plane_aspect(aspect));
        let info = vk::BindImageMemoryInfo::builder().image(handle).memory(memory);
        let info = plane.iter_mut().fold(info, |info, plane| info.push_next(plane));
        let info = info.memory_offset(memory_offset).build();
        let bind = args::BindImageMemory2 {
            device: self.gpu.handle(),
            bind_info_count: 1,
            bind_infos: &raw const info,
        };
        // SAFETY: The image is this device's, and its place meets its requirements.
        succeeded(unsafe { self.call(bind)? }).map(drop)
    }

    pub(super) fn image_needs(
        &self,
        image: vk::Image,
        plane: Option<vk::ImageAspectFlags>,
    ) -> Result<vk::MemoryRequirements> {
        let mut plane = plane.map(|aspect| vk::ImagePlaneMemoryRequirementsInfo::builder().plane_aspect(aspect));
        let info = vk::ImageMemoryRequirementsInfo2::builder().image(image);
        let info = plane.iter_mut().fold(info, |info, plane| info.push_next(plane)).build();
        let device = self.gpu.handle();
        let mut needs = vk::MemoryRequirements2::default();
        // SAFETY: The image is this device's, and the answer goes to a local.
        unsafe {
            self.call(args::GetImageMemoryRequirements2 {
                device,
                info: &raw const info,
                memory_requirements: &raw mut needs,
            })?;
        }
        Ok(needs.memory_requirements)
    }
}
