//! Records commands.

use bytemuck::Pod;
use vulkanalia::vk::ExtDebugUtilsExtensionInstanceCommands;

use super::vulkan::*;
use super::{Buffer, Gpu, Image, Pipeline};

/// The label by which a program without a window tells tools that a frame ends with this submit.
pub const FRAME_END_LABEL: &str = "vr-marker,frame_end,type,application";

const ANY_STAGE: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::ALL_COMMANDS;
const ANY_ACCESS: vk::AccessFlags2 = vk::AccessFlags2::MEMORY_READ.union(vk::AccessFlags2::MEMORY_WRITE);

/// A command buffer that is being recorded. Raw commands go to `gpu.cmd_…(commands.handle, …)`.
#[derive(Clone, Copy)]
pub struct Commands<'a> {
    pub gpu: &'a Gpu,
    pub handle: vk::CommandBuffer,
}

/// Records one raw command.
macro_rules! command {
    ($commands:ident $(.$table:ident)? => $name:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: a `Commands` exists only while its buffer is being recorded, and the arguments outlive the call.
        unsafe { $commands.gpu$(.$table)?.$name($commands.handle, $($argument),*) }
    };
}
pub(super) use command;

impl Commands<'_> {
    /// Records `body` under a debug label.
    pub fn label(&self, name: &str, body: impl FnOnce()) {
        let name = format!("{name}\0");
        let label = vk::DebugUtilsLabelEXT::builder().label_name(name.as_bytes());
        command!(self.instance => cmd_begin_debug_utils_label_ext(&label));
        body();
        command!(self.instance => cmd_end_debug_utils_label_ext());
    }

    /// Inserts a debug label that has nothing under it.
    pub fn marker(&self, name: &str) {
        let name = format!("{name}\0");
        let label = vk::DebugUtilsLabelEXT::builder().label_name(name.as_bytes());
        command!(self.instance => cmd_insert_debug_utils_label_ext(&label));
    }

    /// Ends a frame with the submit of this command buffer.
    pub fn end_frame(&self) {
        self.marker(FRAME_END_LABEL);
    }

    /// Orders everything before it ahead of everything after it, the host's reads included.
    pub fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::builder()
            .src_stage_mask(ANY_STAGE)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(ANY_STAGE | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(ANY_ACCESS)];
        command!(self => cmd_pipeline_barrier2(&vk::DependencyInfo::builder().memory_barriers(&barriers)));
    }

    /// Moves a whole image from the layout that it was last given. This is a barrier even where they are the same.
    pub fn transition(&self, image: &Image, layout: Layout) {
        self.transition_range(image, image.range(), image.layout.replace(layout), layout);
    }

    /// Moves part of an image, and leaves its noted layout alone.
    pub fn transition_range(&self, image: &Image, range: vk::ImageSubresourceRange, from: Layout, to: Layout) {
        let barriers = [vk::ImageMemoryBarrier2::builder()
            .src_stage_mask(ANY_STAGE)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(ANY_STAGE)
            .dst_access_mask(ANY_ACCESS)
            .old_layout(from)
            .new_layout(to)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image.handle)
            .subresource_range(range)];
        command!(self => cmd_pipeline_barrier2(&vk::DependencyInfo::builder().image_memory_barriers(&barriers)));
    }

    /// Binds a pipeline and its sets, if any.
    pub fn bind(&self, pipeline: &Pipeline, sets: &[vk::DescriptorSet]) {
        command!(self => cmd_bind_pipeline(pipeline.bind_point, pipeline.handle));
        if !sets.is_empty() {
            self.bind_sets(pipeline, sets);
        }
    }

    /// Binds sets from number 0 on, with no dynamic offsets.
    pub fn bind_sets(&self, pipeline: &Pipeline, sets: &[vk::DescriptorSet]) {
        command!(self => cmd_bind_descriptor_sets(pipeline.bind_point, pipeline.layout, 0, sets, &[]));
    }

    /// Pushes constants at offset 0, for all stages.
    pub fn push<T: Pod>(&self, pipeline: &Pipeline, constants: &T) {
        self.push_at(pipeline, 0, constants);
    }

    /// As [`Commands::push`], at an offset in bytes.
    pub fn push_at<T: Pod>(&self, pipeline: &Pipeline, offset: u32, constants: &T) {
        let bytes = bytemuck::bytes_of(constants);
        command!(self => cmd_push_constants(pipeline.layout, vk::ShaderStageFlags::ALL, offset, bytes));
    }

    /// Binds a vertex buffer from its start.
    pub fn bind_vertices(&self, binding: u32, buffer: &Buffer) {
        command!(self => cmd_bind_vertex_buffers(binding, &[buffer.handle], &[0]));
    }

    /// Binds an index buffer from its start.
    pub fn bind_indices(&self, buffer: &Buffer, kind: vk::IndexType) {
        command!(self => cmd_bind_index_buffer(buffer.handle, 0, kind));
    }

    /// Draws from vertex 0 and instance 0.
    pub fn draw(&self, vertices: u32, instances: u32) {
        command!(self => cmd_draw(vertices, instances, 0, 0));
    }

    /// Draws from index 0 and instance 0, with no vertex offset.
    pub fn draw_indexed(&self, indices: u32, instances: u32) {
        command!(self => cmd_draw_indexed(indices, instances, 0, 0, 0));
    }

    /// The counts are of workgroups.
    pub fn dispatch(&self, [x, y, z]: [u32; 3]) {
        command!(self => cmd_dispatch(x, y, z));
    }

    /// Executes secondary command buffers, in order.
    pub fn execute(&self, secondaries: &[vk::CommandBuffer]) {
        command!(self => cmd_execute_commands(secondaries));
    }

    /// Fills the whole buffer with one word.
    pub fn fill(&self, buffer: &Buffer, word: u32) {
        command!(self => cmd_fill_buffer(buffer.handle, 0, vk::WHOLE_SIZE, word));
    }

    /// Copies as many bytes as the smaller buffer has.
    pub fn copy_buffer(&self, from: &Buffer, to: &Buffer) {
        let region = vk::BufferCopy::builder().size(from.size.min(to.size));
        command!(self => cmd_copy_buffer(from.handle, to.handle, &[region]));
    }

    /// Leaves the image in the layout of a transfer's destination.
    pub fn clear_image(&self, image: &Image, color: [f32; 4]) {
        self.transition(image, Layout::TRANSFER_DST_OPTIMAL);
        let color = vk::ClearColorValue { float32: color };
        command!(self => cmd_clear_color_image(image.handle, image.layout.get(), &color, &[image.range()]));
    }

    /// Fills the first mip of an image from tightly packed texels.
    pub fn copy_to_image(&self, from: &Buffer, to: &Image) {
        self.transition(to, Layout::TRANSFER_DST_OPTIMAL);
        command!(self => cmd_copy_buffer_to_image(from.handle, to.handle, to.layout.get(), &[to.buffer_copy(0)]));
    }

    /// Copies the first mip of an image out as tightly packed texels.
    pub fn copy_from_image(&self, from: &Image, to: &Buffer) {
        self.transition(from, Layout::TRANSFER_SRC_OPTIMAL);
        command!(self => cmd_copy_image_to_buffer(from.handle, from.layout.get(), to.handle, &[from.buffer_copy(0)]));
    }

    /// Filters each mip down from the one before it.
    pub fn generate_mips(&self, image: &Image) {
        let bounds = |mip| {
            let vk::Extent3D { width, height, depth } = image.extent(mip);
            let [x, y, z] = [width, height, depth].map(u32::cast_signed);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z }]
        };
        for mip in 1..image.mips {
            self.transition(image, Layout::GENERAL);
            let blit = vk::ImageBlit {
                src_subresource: image.mip(mip - 1),
                src_offsets: bounds(mip - 1),
                dst_subresource: image.mip(mip),
                dst_offsets: bounds(mip),
            };
            let handle = image.handle;
            let layout = Layout::GENERAL;
            command!(self => cmd_blit_image(handle, layout, handle, layout, &[blit], vk::Filter::LINEAR));
        }
    }
}
