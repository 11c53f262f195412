//! The calls that put resources into memory.

use vkreel_codec::{Call, Ref};
use vkreel_schema::{Command, args, format_info};
use vulkanalia::vk::{self, Handle};

use super::objects::Objects;
use crate::history::{ImageShape, MAX_SIZE, Shape};

impl Objects {
    pub fn follow_bind(&mut self, call: Call) {
        match call.command() {
            Command::BindBufferMemory => {
                let args = call.args::<args::BindBufferMemory>();
                self.bind_whole(args.buffer.as_raw(), args.memory, args.memory_offset);
            }
            Command::BindImageMemory => {
                let args = call.args::<args::BindImageMemory>();
                self.bind_whole(args.image.as_raw(), args.memory, args.memory_offset);
            }
            Command::BindBufferMemory2 => {
                for info in call
                    .args::<args::BindBufferMemory2>()
                    .list(|args| &args.bind_infos)
                    .iter()
                {
                    self.bind_whole(info.buffer.as_raw(), info.memory, info.memory_offset);
                }
            }
            Command::BindImageMemory2 => {
                for info in call
                    .args::<args::BindImageMemory2>()
                    .list(|args| &args.bind_infos)
                    .refs()
                {
                    match info.find::<vk::BindImagePlaneMemoryInfo>() {
                        Some(plane) => self.bind_plane(&info, plane.plane_aspect),
                        None => self.bind_whole(info.image.as_raw(), info.memory, info.memory_offset),
                    };
                }
            }
            _ => call
                .args::<args::QueueBindSparse>()
                .list(|args| &args.bind_info)
                .refs()
                .for_each(|info| self.bind_sparse(info)),
        }
    }

    fn bind_whole(&mut self, id: u64, memory: vk::DeviceMemory, offset: u64) -> Option<()> {
        let size = self.resource(id)?.requirements.size;
        self.bind(id, [0; 4], memory.as_raw(), offset, size)
    }

    fn bind_plane(&mut self, info: &vk::BindImageMemoryInfo, aspect: vk::ImageAspectFlags) -> Option<()> {
        let resource = self.resource(info.image.as_raw())?;
        let Shape::Image(image) = resource.shape else {
            return None;
        };
        resource.is_estimate = true;
        let plane = format_info(vk::Format::from_raw(image.format as i32))?.plane(aspect)?;
        let extent = [
            image.extent[0] / plane.width_divisor,
            image.extent[1] / plane.height_divisor,
            1,
        ];
        let size = ImageShape {
            format: plane.compatible.as_raw() as u32,
            extent,
            ..image
        }
        .packed_size();
        self.bind(
            info.image.as_raw(),
            [aspect.bits().into(), 0, 0, 0],
            info.memory.as_raw(),
            info.memory_offset,
            size,
        )
    }

    fn bind_sparse(&mut self, info: Ref<vk::BindSparseInfo>) {
        for binds in info.list(|info| &info.buffer_binds).refs() {
            binds
                .list(|binds| &binds.binds)
                .iter()
                .for_each(|bind| _ = self.bind_range(binds.buffer.as_raw(), bind));
        }
        for binds in info.list(|info| &info.image_opaque_binds).refs() {
            binds
                .list(|binds| &binds.binds)
                .iter()
                .for_each(|bind| _ = self.bind_range(binds.image.as_raw(), bind));
        }
        for binds in info.list(|info| &info.image_binds).refs() {
            binds
                .list(|binds| &binds.binds)
                .iter()
                .for_each(|bind| _ = self.bind_texels(binds.image.as_raw(), bind));
        }
    }

    /// Earlier ranges keep what the new one leaves of them.
    fn bind_range(&mut self, id: u64, bind: &vk::SparseMemoryBind) -> Option<()> {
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
            for kept in [offset..start, end..offset + binding.size]
                .into_iter()
                .filter(|kept| !kept.is_empty())
            {
                self.bind(
                    id,
                    [0, 0, 0, kept.start],
                    memory,
                    binding.offset + (kept.start - offset),
                    kept.end - kept.start,
                );
            }
        }
        self.bind(
            id,
            [0, 0, 0, start],
            bind.memory.as_raw(),
            bind.memory_offset,
            end - start,
        )
    }

    /// The tiles' shape is not recorded, so a region takes its texels' bytes, rounded up to whole pages.
    fn bind_texels(&mut self, id: u64, bind: &vk::SparseImageMemoryBind) -> Option<()> {
        let resource = self.resource(id)?;
        let Shape::Image(image) = resource.shape else {
            return None;
        };
        resource.is_estimate = true;
        let extent = [bind.extent.width, bind.extent.height, bind.extent.depth];
        let size = ImageShape {
            extent,
            mips: 1,
            layers: 1,
            ..image
        }
        .packed_size()
        .min(MAX_SIZE);
        let size = size.next_multiple_of(resource.requirements.alignment.into());
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let (subresource, [x, y, z]) = (
            bind.subresource,
            [bind.offset.x, bind.offset.y, bind.offset.z].map(i32::cast_unsigned),
        );
        let part = [
            pair(1, subresource.aspect_mask.bits()),
            pair(subresource.mip_level, subresource.array_layer),
            pair(x, y),
            z.into(),
        ];
        self.bind(id, part, bind.memory.as_raw(), bind.memory_offset, size)
    }
}
