//! Copies, blits, resolves and clears, on the device and on the host.

use vkreel_codec::{Ref, id};
use vkreel_schema::{args, format_info};
use vulkanalia::vk;

use crate::access::AccessKind::{self, BlitRead, BlitWrite, ClearWrite, CopyRead, CopyWrite, HostRead, HostWrite};
use crate::access::AccessKind::{QueryRead, ResolveRead, ResolveWrite, UpdateWrite};
use crate::access::Source;
use crate::class::Class;
use crate::description::Describer;
use crate::parts::{Bytes, Part, Rows, Texels};

rules! {
    out;
    CmdCopyBuffer2(it): Class::Copy => {
        let info = it.get(|it| &it.copy_buffer_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let source = out.bytes(info.src_buffer, region.src_offset, region.size);
            out.add(CopyRead, Part::Bytes(source));
            out.add_bytes(CopyWrite, info.dst_buffer, region.dst_offset, region.size).of(Source::Bytes(source));
        }
    },
    CmdCopyBufferToImage2(it): Class::Copy => {
        let info = it.get(|it| &it.copy_buffer_to_image_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let (bytes, is_exact, texels) = buffer_and_image(out, info.src_buffer, info.dst_image, region);
            out.add(CopyRead, Part::Bytes(bytes)).exact_if(is_exact);
            out.add(CopyWrite, Part::Texels(texels)).of(Source::Bytes(bytes));
        }
    },
    CmdCopyImageToBuffer2(it): Class::Copy => {
        let info = it.get(|it| &it.copy_image_to_buffer_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let (bytes, is_exact, texels) = buffer_and_image(out, info.dst_buffer, info.src_image, region);
            out.add(CopyRead, Part::Texels(texels.clone()));
            out.add(CopyWrite, Part::Bytes(bytes)).of(Source::Texels(texels)).exact_if(is_exact);
        }
    },
    CmdCopyImage2(it): Class::Copy => {
        let info = it.get(|it| &it.copy_image_info)?;
        copy_images(out, [CopyRead, CopyWrite], [info.src_image, info.dst_image], &info.list(|it| &it.regions));
    },
    CmdBlitImage2(it): Class::Blit => {
        let info = it.get(|it| &it.blit_image_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let source = between(out, info.src_image, &region.src_subresource, region.src_offsets);
            let target = between(out, info.dst_image, &region.dst_subresource, region.dst_offsets);
            transfer(out, [BlitRead, BlitWrite], source, target);
        }
    },
    CmdResolveImage2(it): Class::Resolve => {
        let info = it.get(|it| &it.resolve_image_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let source = texels(out, info.src_image, &region.src_subresource, region.src_offset, region.extent);
            let target = texels(out, info.dst_image, &region.dst_subresource, region.dst_offset, region.extent);
            transfer(out, [ResolveRead, ResolveWrite], source, target);
        }
    },
    CmdCopyQueryPoolResults(it): Class::Copy => copy_queries(out, it),
    CmdUpdateBuffer(it): Class::Copy => {
        let data = Source::Data(it.bytes(|it| &it.data), Rows::one(it.data_size));
        out.add_bytes(UpdateWrite, it.dst_buffer, it.dst_offset, it.data_size).of(data);
    },
    CmdWriteBufferMarker2AMD(it): Class::WriteMarker =>
        out.add_bytes(UpdateWrite, it.dst_buffer, it.dst_offset, 4).of(Source::Word(it.marker)),
    CmdFillBuffer(it): Class::Clear => {
        let whole_words = out.bytes(it.dst_buffer, it.dst_offset, it.size).rows.size() & !3;
        out.add_bytes(ClearWrite, it.dst_buffer, it.dst_offset, whole_words).of(Source::Word(it.data));
    },
    CmdClearColorImage | CmdClearDepthStencilImage (it): Class::Clear => for range in it.list(|it| &it.ranges).iter() {
        out.add(ClearWrite, out.subresources(it.image, range));
    },

    CopyMemoryToImage(it): Class::HostTransfer => {
        let info = it.get(|it| &it.copy_memory_to_image_info)?;
        let image = out.objects.image_info(id(info.dst_image));
        for region in info.list(|it| &it.regions).refs() {
            let pitch = [region.memory_row_length, region.memory_image_height];
            let rows = image.and_then(|image| Rows::of_region(image, &region.image_subresource, region.image_extent, pitch));
            let rows = rows.filter(|_| !info.flags.contains(vk::HostImageCopyFlags::MEMCPY));
            let source = rows.map_or(Source::Driver, |rows| Source::Data(region.bytes(|it| &it.host_pointer), rows));
            let target = texels(out, info.dst_image, &region.image_subresource, region.image_offset, region.image_extent);
            out.add(HostWrite, Part::Texels(target)).of(source);
        }
    },
    CopyImageToMemory(it): Class::HostTransfer => {
        let info = it.get(|it| &it.copy_image_to_memory_info)?;
        for region in info.list(|it| &it.regions).iter() {
            let source = texels(out, info.src_image, &region.image_subresource, region.image_offset, region.image_extent);
            out.add(HostRead, Part::Texels(source));
        }
    },
    CopyImageToImage(it): Class::HostTransfer => {
        let info = it.get(|it| &it.copy_image_to_image_info)?;
        copy_images(out, [HostRead, HostWrite], [info.src_image, info.dst_image], &info.list(|it| &it.regions));
    },
}

fn between(out: &Describer, image: vk::Image, at: &vk::ImageSubresourceLayers, offsets: [vk::Offset3D; 2]) -> Texels {
    Texels::between(id(image), out.objects.image_info(id(image)), at, offsets)
}

fn texels(
    out: &Describer,
    image: vk::Image,
    at: &vk::ImageSubresourceLayers,
    start: vk::Offset3D,
    size: vk::Extent3D,
) -> Texels {
    let end = vk::Offset3D {
        x: start.x.saturating_add_unsigned(size.width),
        y: start.y.saturating_add_unsigned(size.height),
        z: start.z.saturating_add_unsigned(size.depth),
    };
    between(out, image, at, [start, end])
}

fn transfer(out: &mut Describer, [read, write]: [AccessKind; 2], source: Texels, target: Texels) {
    out.add(read, Part::Texels(source.clone()));
    out.add(write, Part::Texels(target)).of(Source::Texels(source));
}

/// An extent counts texels of the source, and a block of the one image becomes a block of the other.
fn copy_images(out: &mut Describer, kinds: [AccessKind; 2], images: [vk::Image; 2], regions: &[vk::ImageCopy2]) {
    let formats = images.map(|image| format_info(out.objects.image_info(id(image))?.format));
    let [source_block, target_block] = formats.map(|format| format.map_or([1; 3], |format| format.block_extent));
    let scaled = |texels: u32, axis: usize| match source_block[axis] == target_block[axis] {
        true => texels,
        false => texels.div_ceil(source_block[axis]).saturating_mul(target_block[axis]),
    };
    for region in regions {
        let vk::Extent3D { width, height, depth } = region.extent;
        let size = vk::Extent3D {
            width: scaled(width, 0),
            height: scaled(height, 1),
            depth,
        };
        let source = texels(
            out,
            images[0],
            &region.src_subresource,
            region.src_offset,
            region.extent,
        );
        let target = texels(out, images[1], &region.dst_subresource, region.dst_offset, size);
        transfer(out, kinds, source, target);
    }
}

/// The two sides of a copy, and whether the bytes are exact. Without the image's format, they run to the buffer's end.
fn buffer_and_image(
    out: &Describer,
    buffer: vk::Buffer,
    image: vk::Image,
    region: &vk::BufferImageCopy2,
) -> (Bytes, bool, Texels) {
    let pitch = [region.buffer_row_length, region.buffer_image_height];
    let info = out.objects.image_info(id(image));
    let rows = info.and_then(|info| Rows::of_region(info, &region.image_subresource, region.image_extent, pitch));
    let mut bytes = out.bytes(buffer, region.buffer_offset, vk::WHOLE_SIZE);
    bytes.rows = rows.unwrap_or(bytes.rows);
    (
        bytes,
        rows.is_some(),
        texels(
            out,
            image,
            &region.image_subresource,
            region.image_offset,
            region.image_extent,
        ),
    )
}

fn copy_queries(out: &mut Describer, it: Ref<args::CmdCopyQueryPoolResults>) {
    let pool = id(it.query_pool);
    let is_awaited = it.flags.contains(vk::QueryResultFlags::WAIT);
    out.add(
        QueryRead,
        Part::Queries(pool, it.first_query..it.first_query.saturating_add(it.query_count)),
    );
    let write = match out
        .objects
        .query_pool_info(pool)
        .and_then(|info| info.result_size(it.flags))
    {
        Some(size) => out.add_rows(
            CopyWrite,
            it.dst_buffer,
            it.dst_offset,
            Rows::strided(size, it.query_count, it.stride),
        ),
        None => out
            .add_bytes(CopyWrite, it.dst_buffer, it.dst_offset, vk::WHOLE_SIZE)
            .at_most(),
    };
    write.of(Source::Queries { pool, is_awaited }).exact_if(is_awaited);
}
