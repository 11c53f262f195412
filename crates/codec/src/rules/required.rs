//! What decoded members must satisfy beyond the tables: pointers that Vulkan reads in some cases only, and sizes that
//! say how far a driver reads.

use vkreel_schema::{Command, Described, args};
use vulkanalia::vk;

use crate::{CodecError, DescriptorData, chain};

fn present<T>(name: &'static str, start: *const T, count: u32) -> Result<(), CodecError> {
    match start.is_null() && count > 0 {
        true => Err(CodecError::Missing(name)),
        false => Ok(()),
    }
}

/// For an array that a pipeline library may leave out, whatever its count.
///
/// # Safety
/// The count may be written.
unsafe fn absent<T>(start: *const T, count: *mut u32) -> Result<(), CodecError> {
    if start.is_null() {
        // SAFETY: The caller vouches for it.
        unsafe { count.write(0) };
    }
    Ok(())
}

/// # Safety
/// `base` points to the decoded input struct with this index.
pub(crate) unsafe fn check_struct(index: u16, base: *mut u8) -> Result<(), CodecError> {
    let families = |mode, start, count| match mode {
        vk::SharingMode::CONCURRENT => present("pQueueFamilyIndices", start, count),
        _ => Ok(()),
    };
    // SAFETY: Each arm reads its own struct, whose chain is decoded.
    unsafe {
        by_struct! { index, base, else Ok(());
            BufferCreateInfo(info) => families(info.sharing_mode, info.queue_family_indices, info.queue_family_index_count),
            ImageCreateInfo(info) => families(info.sharing_mode, info.queue_family_indices, info.queue_family_index_count),
            FramebufferCreateInfo(info) => {
                let is_imageless = info.flags.contains(vk::FramebufferCreateFlags::IMAGELESS);
                present("pAttachments", info.attachments, if is_imageless { 0 } else { info.attachment_count })
            },
            GraphicsPipelineCreateInfo(info) => absent(info.stages, &raw mut (*base.cast::<This>()).stage_count),
            PipelineRenderingCreateInfo(info) =>
                absent(info.color_attachment_formats, &raw mut (*base.cast::<This>()).color_attachment_count),
            BindDescriptorSetsInfo(info) => present("pDynamicOffsets", info.dynamic_offsets, info.dynamic_offset_count),
            ShaderCreateInfoEXT(info) => present("pSetLayouts", info.set_layouts, info.set_layout_count)
                .and(present("pPushConstantRanges", info.push_constant_ranges, info.push_constant_range_count)),
            AccelerationStructureBuildGeometryInfoKHR(info) =>
                present("pGeometries", info.geometries, if info.pointer_geometries.is_null() { info.geometry_count } else { 0 }),
            WriteDescriptorSet(write) => check_write(write),
        }
    }
}

/// # Safety
/// The write is decoded.
unsafe fn check_write(write: &vk::WriteDescriptorSet) -> Result<(), CodecError> {
    let count = write.descriptor_count;
    let chained = |name, stored: Option<u32>| match stored.unwrap_or(0) as usize {
        stored if stored >= count as usize => Ok(()),
        stored => Err(CodecError::wrong_count(name, stored, count as usize)),
    };
    // SAFETY: The chain is decoded.
    let block = unsafe { chain::find::<vk::WriteDescriptorSetInlineUniformBlock>(write.next) };
    // SAFETY: As above.
    let list = unsafe { chain::find::<vk::WriteDescriptorSetAccelerationStructureKHR>(write.next) };
    match DescriptorData::of(write.descriptor_type) {
        DescriptorData::Images => present("pImageInfo", write.image_info, count),
        DescriptorData::Buffers => present("pBufferInfo", write.buffer_info, count),
        DescriptorData::TexelViews => present("pTexelBufferView", write.texel_buffer_view, count),
        DescriptorData::InlineBytes => chained("pData", block.map(|block| block.data_size)),
        DescriptorData::AccelerationStructures => chained(
            "pAccelerationStructures",
            list.map(|it| it.acceleration_structure_count),
        ),
        DescriptorData::Unknown => Ok(()),
    }
}

/// The draws of a multi-draw are stored packed, so any other stride would lead past them.
///
/// # Safety
/// `base` points to the decoded arguments of the command.
#[inline]
pub(crate) unsafe fn check_params(command: Command, base: *mut u8) -> Result<(), CodecError> {
    // SAFETY: Each arm reads the arguments of its own command.
    unsafe {
        match command {
            Command::CmdDrawMultiEXT => {
                let args = &mut *base.cast::<args::CmdDrawMultiEXT>();
                args.stride = size_of::<vk::MultiDrawInfoEXT>() as u32;
                present("pVertexInfo", args.vertex_info, args.draw_count)
            }
            Command::CmdDrawMultiIndexedEXT => {
                let args = &mut *base.cast::<args::CmdDrawMultiIndexedEXT>();
                args.stride = size_of::<vk::MultiDrawIndexedInfoEXT>() as u32;
                present("pIndexInfo", args.index_info, args.draw_count)
            }
            _ => Ok(()),
        }
    }
}
