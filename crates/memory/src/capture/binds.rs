//! The calls that put resources into memory.

use vkreel_codec::ids::ObjectId;
use vkreel_codec::{Arena, Call};
use vkreel_commands::{MemoryBinding, SparseBind, memory_bindings, sparse_binds};
use vkreel_schema::format_info;
use vulkanalia::vk::{self};

use super::objects::Objects;
use crate::history::{ImageParams, MAX_SIZE};

impl Objects {
    pub fn follow_bind(&mut self, call: Call, arena: &Arena) {
        for binding in memory_bindings(call, arena) {
            match binding.plane.is_empty() {
                true => self.bind_whole(&binding),
                false => self.bind_plane(&binding),
            };
        }
        for (resource, bind) in call.try_args().map(sparse_binds).unwrap_or_default() {
            match bind {
                SparseBind::Bytes(bind) => self.bind_range(resource.id(), &bind),
                SparseBind::Texels(bind) => self.bind_texels(resource.id(), &bind),
            };
        }
    }

    fn bind_whole(&mut self, binding: &MemoryBinding) -> Option<()> {
        let size = self.resource(binding.resource.id())?.requirements.size;
        self.bind(binding.resource.id(), [0; 4], binding.memory, binding.offset, size)
    }

    /// An image, some of whose bindings have sizes that the capture does not hold.
    fn estimated_image(&mut self, id: ObjectId) -> Option<ImageParams> {
        let resource = self.resource(id)?;
        let image = *resource.params.image()?;
        resource.is_estimate = true;
        Some(image)
    }

    fn bind_plane(&mut self, binding: &MemoryBinding) -> Option<()> {
        let id = binding.resource.id();
        let mut image = self.estimated_image(id)?;
        let plane = format_info(vk::Format::from_raw(image.format as i32))?.plane(binding.plane)?;
        let [width, height, _] = image.extent;
        image.format = plane.compatible.as_raw() as u32;
        image.extent = [width / plane.width_divisor, height / plane.height_divisor, 1];
        let part = [binding.plane.bits().into(), 0, 0, 0];
        self.bind(id, part, binding.memory, binding.offset, image.packed_size())
    }

    /// Earlier ranges keep what the new one leaves of them.
    fn bind_range(&mut self, id: ObjectId, bind: &vk::SparseMemoryBind) -> Option<()> {
        let start = bind.resource_offset;
        let end = bind.resource_offset.checked_add(bind.size.min(MAX_SIZE))?;
        let bindings = &self.history.layout.bindings;
        let earlier = self.resources.get(&id)?.bindings.range(..[0, 0, 0, end]).rev();
        let earlier = earlier.map(|(part, index)| (part[3], *index, bindings[*index as usize]));
        let overlapped: Vec<_> = earlier
            .take_while(|(offset, _, binding)| offset + binding.size > start)
            .collect();
        for (offset, index, binding) in overlapped {
            self.resources.get_mut(&id)?.bindings.remove(&[0, 0, 0, offset]);
            self.unbind(index);
            let memory = self.history.layout.blocks[binding.block as usize].id;
            for kept in [offset..start, end..offset + binding.size] {
                if !kept.is_empty() {
                    let memory_offset = binding.offset + (kept.start - offset);
                    self.bind(
                        id,
                        [0, 0, 0, kept.start],
                        memory.into(),
                        memory_offset,
                        kept.end - kept.start,
                    );
                }
            }
        }
        let memory = vkreel_codec::id(bind.memory);
        self.bind(id, [0, 0, 0, start], memory, bind.memory_offset, end - start)
    }

    /// The tiles' shape is not recorded, so a region takes its texels' bytes, rounded up to whole pages.
    fn bind_texels(&mut self, id: ObjectId, bind: &vk::SparseImageMemoryBind) -> Option<()> {
        let mut image = self.estimated_image(id)?;
        image.extent = [bind.extent.width, bind.extent.height, bind.extent.depth];
        (image.mips, image.layers) = (1, 1);
        let alignment = self.resource(id)?.requirements.alignment;
        let size = image.packed_size().min(MAX_SIZE).next_multiple_of(alignment.into());
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let subresource = bind.subresource;
        let [x, y, z] = [bind.offset.x, bind.offset.y, bind.offset.z].map(i32::cast_unsigned);
        let part = [
            pair(1, subresource.aspect_mask.bits()),
            pair(subresource.mip_level, subresource.array_layer),
            pair(x, y),
            z.into(),
        ];
        self.bind(id, part, vkreel_codec::id(bind.memory), bind.memory_offset, size)
    }
}
