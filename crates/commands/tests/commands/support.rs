//! A few objects, and accesses as text.

use std::collections::BTreeMap;

use serde_json::Value;
use vkreel_codec::ids::{BufferId, FramebufferId, Id, ImageId, ImageViewId, QueryPoolId, RenderPassId, SwapchainId};
use vkreel_codec::{Arena, Call, decode_call};
use vkreel_commands::*;
use vulkanalia::vk;

pub fn call<'a>(name: &str, arguments: &Value, arena: &'a Arena) -> Call<'a> {
    let (entry, bytes) = vkreel_test_calls::encode(name, arguments);
    decode_call(entry, &bytes, arena).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// | Ids | Objects |
/// |---|---|
/// | 1 to 9 | buffers of 1,002 bytes |
/// | 10 to 13 | RGBA8 images of 16 by 8, with 2 mips and 4 layers |
/// | 14, 15 | as those, in D24S8 and in BC1 |
/// | 16 | an RGBA8 volume of 16 by 8 by 4 |
/// | 20 to 24 | views of mip 0, from layer 1 on, of the images 10 to 14 |
/// | 30 | a pool of timestamps |
/// | 40 | a swapchain, whose image N is 10 + N |
pub struct Scene {
    buffer: BufferInfo,
    images: BTreeMap<u64, ImageInfo>,
    views: BTreeMap<u64, ImageView>,
    pool: QueryPoolInfo,
    pub render_pass: Option<RenderPass>,
    pub framebuffer: Option<Framebuffer>,
}

impl Default for Scene {
    fn default() -> Self {
        let image = |id| {
            let format = match id {
                14 => vk::Format::D24_UNORM_S8_UINT,
                15 => vk::Format::BC1_RGB_UNORM_BLOCK,
                _ => vk::Format::R8G8B8A8_UNORM,
            };
            let (image_type, depth, array_layers) = if id == 16 {
                (vk::ImageType::_3D, 4, 1)
            } else {
                (vk::ImageType::_2D, 1, 4)
            };
            let extent = vk::Extent3D {
                width: 16,
                height: 8,
                depth,
            };
            ImageInfo::from(&vk::ImageCreateInfo {
                image_type,
                format,
                extent,
                mip_levels: 2,
                array_layers,
                ..Default::default()
            })
        };
        let view = |id: u64| {
            let aspect_mask = if id == 24 {
                vk::ImageAspectFlags::DEPTH
            } else {
                vk::ImageAspectFlags::COLOR
            };
            let info = vk::ImageViewCreateInfo {
                image: vk::Handle::from_raw(id - 10),
                format: image(id - 10).format,
                subresource_range: vk::ImageSubresourceRange {
                    aspect_mask,
                    base_mip_level: 0,
                    level_count: 1,
                    base_array_layer: 1,
                    layer_count: u32::MAX,
                },
                ..Default::default()
            };
            (id, ImageView::new(&info, &image(id - 10)))
        };
        Self {
            buffer: BufferInfo {
                is_for_preprocessing: false,
                size: 1002,
                flags: Default::default(),
                usage: Default::default(),
            },
            images: (10..=16).map(|id| (id, image(id))).collect(),
            views: (20..=24).map(view).collect(),
            pool: (&vk::QueryPoolCreateInfo {
                query_type: vk::QueryType::TIMESTAMP,
                ..Default::default()
            })
                .into(),
            render_pass: None,
            framebuffer: None,
        }
    }
}

impl Objects for Scene {
    fn buffer_info(&self, _: BufferId) -> Option<&BufferInfo> {
        Some(&self.buffer)
    }

    fn image_info(&self, image: ImageId) -> Option<&ImageInfo> {
        self.images.get(&image.raw())
    }

    fn image_view_info(&self, view: ImageViewId) -> Option<&ImageView> {
        self.views.get(&view.raw())
    }

    fn query_pool_info(&self, pool: QueryPoolId) -> Option<&QueryPoolInfo> {
        (pool.raw() == 30).then_some(&self.pool)
    }

    fn render_pass_info(&self, _: RenderPassId) -> Option<&RenderPass> {
        self.render_pass.as_ref()
    }

    fn framebuffer_info(&self, _: FramebufferId) -> Option<&Framebuffer> {
        self.framebuffer.as_ref()
    }

    fn swapchain_image(&self, swapchain: SwapchainId, index: u32) -> Option<ImageId> {
        (swapchain.raw() == 40).then_some(Id::new(10 + u64::from(index)))
    }
}

fn bytes(start: u64, rows: Rows) -> String {
    let end = |end: u64| {
        if end > u64::MAX / 2 {
            String::new()
        } else {
            (start + end).to_string()
        }
    };
    Vec::from_iter(rows.ranges().map(|it| format!("{}..{}", start + it.start, end(it.end)))).join(",")
}

fn texels(it: &Texels) -> String {
    let aspects =
        [(1, "c"), (2, "d"), (4, "s")].map(|(bit, name)| if it.aspects.bits() & bit == 0 { "" } else { name });
    let [x, y, layers] = [0, 1, 2].map(|axis| format!("{}..{}", it.corners[0][axis], it.corners[1][axis]));
    format!(
        "{}{} mips {:?} x {x} y {y} layers {layers}",
        it.image,
        aspects.concat(),
        it.mips
    )
}

/// As in `Write CopyWrite 2 at 0..8 from 1 at 4..12`. A `~` marks one that is not exact.
pub fn text(access: &Access) -> String {
    let part = match &access.part {
        Part::Bytes(it) => format!("{} at {}", it.buffer, bytes(it.offset, it.rows)),
        Part::Address(address, rows) => format!("address {}", bytes(*address, *rows)),
        Part::Texels(it) => texels(it),
        other => format!("{other:?}"),
    };
    let source = match &access.source {
        Source::Computed => String::new(),
        Source::Bytes(it) => format!(" from {} at {}", it.buffer, it.offset),
        Source::Texels(it) => format!(" from {}", it.image),
        Source::Data(data, rows) => format!(" from {} bytes in {}", data.len(), bytes(0, *rows)),
        other => format!(" from {other:?}"),
    };
    format!(
        "{:?} {:?} {}{part}{source}",
        access.kind.mode(),
        access.kind,
        if access.is_exact { "" } else { "~" }
    )
}

pub fn accesses(name: &str, arguments: &Value, subpass: Option<&Subpass>, objects: &dyn Objects) -> Vec<String> {
    let arena = Arena::new();
    describe(call(name, arguments, &arena), subpass, objects, &arena)
        .accesses
        .iter()
        .map(text)
        .collect()
}
