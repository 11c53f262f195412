//! What copies, clears and presents read and write.

use vkreel_analysis::model::{Action, Objects, Work};
use vkreel_codec::Call;
use vkreel_schema::{Command, args, format_info};
use vulkanalia::vk;

use super::supplied::{Effect, Rows, SliceContents, Supplied};
use super::{Part, Slice, Span};

#[derive(Default)]
pub(crate) struct Transfer {
    pub reads: Vec<Part>,
    pub writes: Vec<Part>,
    /// What it does to the supplied contents, if that is known.
    pub effects: Vec<Effect>,
    /// What it writes in a way that only the GPU can tell.
    pub made: Vec<Part>,
}

struct Builder<'a> {
    objects: &'a Objects,
    supplied: &'a Supplied,
    transfer: Transfer,
}

impl Transfer {
    pub fn of(action: &Action, call: Call, objects: &Objects, supplied: &Supplied) -> Self {
        let mut builder = Builder {
            objects,
            supplied,
            transfer: Self::default(),
        };
        if let Work::Transfer { source, destination } = action.work {
            builder.add(call, source, destination);
        }
        builder.transfer
    }

    /// Whether it only brings the program's data to where later work reads it. How data gets there varies from run
    /// to run in many programs, so it is compared where it is read.
    pub fn is_upload(&self, objects: &Objects) -> bool {
        let transfers = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let is_dead_end = |part: &Part| {
            objects
                .buffer(part.resource())
                .is_some_and(|it| transfers.contains(it.usage))
        };
        !self.effects.is_empty() && self.made.is_empty() && !self.writes.iter().any(is_dead_end)
    }
}

impl Builder<'_> {
    fn add(&mut self, call: Call, source: u64, destination: u64) -> Option<()> {
        let objects = self.objects;
        let span = |buffer, offset, size| Span::new(objects, buffer, offset, size);
        // Each of these commands has a second form, with the same members in a struct.
        macro_rules! regions {
            ($first:ident, $second:ident.$info:ident, |$region:ident| $body:expr) => {
                if let Some(it) = call.try_args::<args::$first>() {
                    it.list(|it| &it.regions).iter().for_each(|$region| $body);
                } else if let Some(it) = call.try_args::<args::$second>() {
                    it.get(|it| &it.$info)?
                        .list(|it| &it.regions)
                        .iter()
                        .for_each(|$region| $body);
                }
            };
        }
        macro_rules! buffer_image_copy {
            ($it:ident) => {
                vk::BufferImageCopy {
                    buffer_offset: $it.buffer_offset,
                    buffer_row_length: $it.buffer_row_length,
                    buffer_image_height: $it.buffer_image_height,
                    image_subresource: $it.image_subresource,
                    image_offset: $it.image_offset,
                    image_extent: $it.image_extent,
                }
            };
        }
        macro_rules! between_images {
            ($it:ident, $from:expr, $to:expr) => {{
                let read = Slice::of_layers(objects, source, &$it.src_subresource, $from);
                self.transfer.reads.extend(read.into_iter().map(Part::Texels));
                self.make(Slice::of_layers(objects, destination, &$it.dst_subresource, $to));
            }};
        }
        let depths = |offset: vk::Offset3D, extent: vk::Extent3D| [offset.z as u32, extent.depth];
        let between = |[first, last]: [vk::Offset3D; 2]| [first.z.min(last.z) as u32, first.z.abs_diff(last.z)];
        regions!(CmdCopyBuffer, CmdCopyBuffer2.copy_buffer_info, |it| {
            self.copy(
                span(source, it.src_offset, it.size),
                span(destination, it.dst_offset, it.size),
            );
        });
        regions!(
            CmdCopyBufferToImage,
            CmdCopyBufferToImage2.copy_buffer_to_image_info,
            |it| {
                self.upload(source, destination, &buffer_image_copy!(it));
            }
        );
        regions!(
            CmdCopyImageToBuffer,
            CmdCopyImageToBuffer2.copy_image_to_buffer_info,
            |it| {
                for (slice, bytes) in self.slices_in_buffer(destination, source, &buffer_image_copy!(it)) {
                    self.transfer.reads.push(Part::Texels(slice));
                    self.transfer.writes.push(Part::Bytes(bytes));
                    self.transfer.made.push(Part::Bytes(bytes));
                }
            }
        );
        regions!(CmdCopyImage, CmdCopyImage2.copy_image_info, |it| {
            between_images!(it, depths(it.src_offset, it.extent), depths(it.dst_offset, it.extent));
        });
        regions!(CmdResolveImage, CmdResolveImage2.resolve_image_info, |it| {
            between_images!(it, depths(it.src_offset, it.extent), depths(it.dst_offset, it.extent));
        });
        regions!(CmdBlitImage, CmdBlitImage2.blit_image_info, |it| {
            between_images!(it, between(it.src_offsets), between(it.dst_offsets));
        });
        let mut clear = |ranges: &[vk::ImageSubresourceRange]| {
            ranges
                .iter()
                .for_each(|range| self.make(Slice::of_range(objects, destination, range)));
        };
        match call.command() {
            Command::CmdClearColorImage => clear(&call.args::<args::CmdClearColorImage>().list(|it| &it.ranges)),
            Command::CmdClearDepthStencilImage => {
                clear(&call.args::<args::CmdClearDepthStencilImage>().list(|it| &it.ranges));
            }
            Command::CmdFillBuffer => {
                let it = call.args::<args::CmdFillBuffer>();
                let to = span(destination, it.dst_offset, it.size);
                self.supply(Part::Bytes(to), Effect::Fill(to, it.data));
            }
            Command::CmdUpdateBuffer => {
                let it = call.args::<args::CmdUpdateBuffer>();
                let to = span(destination, it.dst_offset, it.data_size);
                self.supply(Part::Bytes(to), Effect::Write(to, it.bytes(|it| &it.data).to_vec()));
            }
            Command::CmdCopyQueryPoolResults => {
                // Timestamps never repeat, so these are no output to compare.
                let it = call.args::<args::CmdCopyQueryPoolResults>();
                let size = it.stride.max(4).saturating_mul(it.query_count.into());
                self.transfer
                    .made
                    .push(Part::Bytes(span(destination, it.dst_offset, size)));
            }
            Command::QueuePresentKHR => {
                let colour = vk::ImageAspectFlags::COLOR.bits();
                let shown = objects.image(source).map(|_| Slice {
                    image: source,
                    aspect: colour,
                    mip: 0,
                    layer: 0,
                });
                self.transfer.reads.extend(shown.map(Part::Texels));
                self.transfer.writes.extend(shown.map(Part::Texels));
            }
            _ => {}
        }
        Some(())
    }

    fn supply(&mut self, part: Part, effect: Effect) {
        self.transfer.writes.push(part);
        self.transfer.effects.push(effect);
    }

    fn make(&mut self, slices: impl IntoIterator<Item = Slice>) {
        for part in slices.into_iter().map(Part::Texels) {
            self.transfer.writes.push(part);
            self.transfer.made.push(part);
        }
    }

    fn is_known(&self, span: Span) -> bool {
        self.supplied.made_in(self.objects, span).is_empty()
    }

    fn copy(&mut self, from: Span, to: Span) {
        self.transfer.reads.push(Part::Bytes(from));
        self.supply(Part::Bytes(to), Effect::Copy { from, to });
        if self.supplied.made_in(self.objects, from).contains(&(0..from.size)) {
            self.transfer.made.push(Part::Bytes(to));
        }
    }

    fn upload(&mut self, buffer: u64, image: u64, copy: &vk::BufferImageCopy) {
        let corner = [copy.image_offset.x, copy.image_offset.y];
        let extent = copy.image_extent;
        for (to, from) in self.slices_in_buffer(buffer, image, copy) {
            self.transfer.reads.push(Part::Bytes(from));
            let is_made = matches!(self.supplied.held(to), Some(SliceContents::Made(_)));
            match Rows::new(
                self.objects,
                to,
                corner,
                [extent.width, extent.height],
                copy.buffer_row_length,
            ) {
                Some(rows) if self.is_known(from) && (rows.is_whole() || !is_made) => {
                    self.supply(Part::Texels(to), Effect::Upload { from, to, rows });
                }
                _ => self.make([to]),
            }
        }
    }

    /// Each slice of a copy between a buffer and an image, with its bytes in the buffer.
    fn slices_in_buffer(&self, buffer: u64, image: u64, copy: &vk::BufferImageCopy) -> Vec<(Slice, Span)> {
        let Some(format) = self.objects.image(image).and_then(|it| format_info(it.format)) else {
            return Vec::new();
        };
        let at = &copy.image_subresource;
        let extent = vk::Extent3D {
            depth: 1,
            ..copy.image_extent
        };
        let size = |layers| {
            format.copy_size(
                at.aspect_mask,
                extent,
                layers,
                [copy.buffer_row_length, copy.buffer_image_height],
            )
        };
        let slices = Slice::of_layers(
            self.objects,
            image,
            at,
            [copy.image_offset.z as u32, copy.image_extent.depth],
        );
        let span = |index: u32| {
            let offset = copy.buffer_offset.saturating_add(size(index + 1) - size(1));
            Span::new(self.objects, buffer, offset, size(1))
        };
        slices.into_iter().zip((0..).map(span)).collect()
    }
}
