//! Reads texels with `vkCopyImageToMemory`, for the checksum of a program's own such copy.

use vkreel_codec::records::TexelHash;
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;

/// The region that `read` names, tightly packed in `size` bytes. `copy` makes the call.
pub fn read_on_host<E>(
    image: vk::Image,
    format: vk::Format,
    read: &TexelHash,
    size: u64,
    copy: impl FnOnce(&vk::CopyImageToMemoryInfo) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let mut texels = vec![0; size as usize];
    let regions = [vk::ImageToMemoryCopy {
        host_pointer: texels.as_mut_ptr().cast(),
        image_subresource: read.subresource,
        image_offset: read.offset,
        image_extent: read.extent,
        ..Default::default()
    }];
    copy(
        &vk::CopyImageToMemoryInfo::builder()
            .src_image(image)
            .src_image_layout(read.layout)
            .regions(&regions),
    )?;
    let depth = format_info(format).and_then(|format| format.component('D'));
    // The fourth byte of a 24-bit depth is undefined.
    if read.subresource.aspect_mask == vk::ImageAspectFlags::DEPTH && depth.is_some_and(|depth| depth.bits == 24) {
        texels.iter_mut().skip(3).step_by(4).for_each(|byte| *byte = 0);
    }
    Ok(texels)
}
