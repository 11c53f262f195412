//! What `vk.xml` cannot say: which members Vulkan ignores, so that they may hold junk, and how long host data is.

#[macro_use]
mod members;
mod pipeline;
pub(crate) mod required;

use vkreel_schema::{Command, Described, Struct, args};
use vulkanalia::vk::{self, Handle};

pub(crate) use self::members::Ignored;
use self::pipeline::PipelineScope;
use crate::{Arena, Context, DescriptorData, chain, lengths};

/// What the structs being encoded say about the structs inside them.
#[derive(Default)]
pub(crate) struct Scope {
    pipeline: PipelineScope,
    descriptor_type: Option<vk::DescriptorType>,
    continues_render_pass: bool,
    inherits_render_pass: bool,
    host_copy: Option<vk::CopyMemoryToImageInfo>,
}

fn has_sampler(descriptor_type: vk::DescriptorType) -> bool {
    matches!(
        descriptor_type,
        vk::DescriptorType::SAMPLER | vk::DescriptorType::COMBINED_IMAGE_SAMPLER
    )
}

pub(crate) fn belongs_to_loader(s_type: vk::StructureType) -> bool {
    matches!(
        s_type,
        vk::StructureType::LOADER_INSTANCE_CREATE_INFO | vk::StructureType::LOADER_DEVICE_CREATE_INFO
    )
}

/// A cache's contents are large, and useless to any other driver.
pub(crate) fn ignored_params(command: Command) -> Ignored {
    match command {
        Command::GetPipelineCacheData => ignore!(args::GetPipelineCacheData: [data] if true),
        Command::GetValidationCacheDataEXT => ignore!(args::GetValidationCacheDataEXT: [data] if true),
        _ => Ignored::NONE,
    }
}

/// # Safety
/// `base` points to the struct with this index, as a valid call passes it.
pub(crate) unsafe fn ignored_members(index: u16, base: *const u8, scope: &mut Scope, context: &dyn Context) -> Ignored {
    let is_exclusive = |mode| mode != vk::SharingMode::CONCURRENT;
    // SAFETY: Each arm reads its own struct, and only those pointers that are never ignored.
    unsafe {
        by_struct! { index, base, else pipeline::ignored_members(index, base, &mut scope.pipeline, context);
            BufferCreateInfo(info) =>
                ignore!(This: [queue_family_index_count, queue_family_indices] if is_exclusive(info.sharing_mode)),
            ImageCreateInfo(info) =>
                ignore!(This: [queue_family_index_count, queue_family_indices] if is_exclusive(info.sharing_mode)),
            SwapchainCreateInfoKHR(info) =>
                ignore!(This: [queue_family_index_count, queue_family_indices] if is_exclusive(info.image_sharing_mode)),
            PhysicalDeviceImageDrmFormatModifierInfoEXT(info) =>
                ignore!(This: [queue_family_index_count, queue_family_indices] if is_exclusive(info.sharing_mode)),
            DeviceCreateInfo(_) => ignore!(This: [enabled_layer_count, enabled_layer_names] if true),
            PipelineCacheCreateInfo(_) => ignore!(This: [initial_data_size, initial_data] if true),
            LayerSettingEXT(_) => ignore!(This: [value_count, values] if true),
            ImageCompressionControlEXT(info) => ignore!(This:
                [compression_control_plane_count, fixed_rate_flags]
                    if !info.flags.contains(vk::ImageCompressionFlagsEXT::FIXED_RATE_EXPLICIT)),
            FramebufferCreateInfo(info) =>
                ignore!(This: [attachments] if info.flags.contains(vk::FramebufferCreateFlags::IMAGELESS)),
            DescriptorSetLayoutBinding(binding) =>
                ignore!(This: [immutable_samplers] if !has_sampler(binding.descriptor_type)),
            WriteDescriptorSet(write) => {
                scope.descriptor_type = Some(write.descriptor_type);
                let data = DescriptorData::of(write.descriptor_type);
                ignore!(This:
                    [image_info] if data != DescriptorData::Images,
                    [buffer_info] if data != DescriptorData::Buffers,
                    [texel_buffer_view] if data != DescriptorData::TexelViews)
            },
            DescriptorGetInfoEXT(info) => {
                scope.descriptor_type = Some(info.type_);
                Ignored::NONE
            },
            DescriptorImageInfo(_) => ignore!(This:
                [sampler] if !scope.descriptor_type.is_none_or(has_sampler),
                [image_view, image_layout] if scope.descriptor_type == Some(vk::DescriptorType::SAMPLER)),
            CommandBufferBeginInfo(info) => {
                scope.continues_render_pass = info.flags.contains(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
                ignore!(This: [inheritance_info] if !context.is_secondary())
            },
            CommandBufferInheritanceInfo(info) => {
                scope.inherits_render_pass = !info.render_pass.is_null();
                ignore!(This: [render_pass, subpass, framebuffer] if !scope.continues_render_pass)
            },
            CommandBufferInheritanceRenderingInfo(_) => ignore!(This:
                [color_attachment_count, color_attachment_formats]
                    if !scope.continues_render_pass || scope.inherits_render_pass),
            CommandBufferInheritanceViewportScissorInfoNV(info) =>
                ignore!(This: [viewport_depths] if info.viewport_scissor_2d == vk::FALSE),
            RenderingAttachmentInfo(info) => ignore!(This:
                [resolve_image_view, resolve_image_layout] if info.image_view.is_null() || info.resolve_mode.is_empty()),
            BindImageMemoryInfo(info) => ignore!(This:
                [memory, memory_offset] if chain::find::<vk::BindImageMemorySwapchainInfoKHR>(info.next)
                    .is_some_and(|bind| !bind.swapchain.is_null())),
            CopyMemoryToImageInfo(info) => {
                scope.host_copy = Some(*info);
                Ignored::NONE
            },
        }
    }
}

/// The elements to store for a pointer whose length the registry does not give; null for one that is not kept.
///
/// # Safety
/// `base` points to the struct `info`, as a valid call passes it, and `start` is the pointer's value.
pub(crate) unsafe fn array(
    info: &Struct,
    base: *const u8,
    start: *const u8,
    scope: &Scope,
    context: &dyn Context,
    arena: &Arena,
) -> (*const u8, usize) {
    // SAFETY: The struct is told by its members or its row, and the caller vouches for its contents.
    unsafe {
        if let Some(template) = info.member("descriptorUpdateTemplate") {
            let template = vk::DescriptorUpdateTemplate::from_raw(lengths::integer(template, base));
            let writes = context.template_writes(template, start.cast(), arena);
            return (writes.as_ptr().cast(), writes.len());
        }
        match &scope.host_copy {
            Some(copy) if std::ptr::eq(info, vk::MemoryToImageCopy::info()) => {
                (start, context.host_copy_size(copy, &*base.cast()))
            }
            _ => (std::ptr::null(), 0),
        }
    }
}
