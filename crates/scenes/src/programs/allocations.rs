//! A known pattern of allocations.

use super::support::*;

const KIB: u64 = 1024;

/// Every size is given by the program, so the figures are the same on any driver that pads none of these resources.
///
/// - A block of 1 MiB holds `left` at 0-256 KiB, `right` at 128-384 KiB, `forgotten texture` (256 KiB, only cleared)
///   at 512 KiB and `spare` (64 KiB, never touched) at 768 KiB. So 704 KiB are used and 128 KiB are shared.
/// - Each frame makes `scratch`, of 64 KiB, in a block of its own, copies through it, and frees it.
/// - Frame 1 makes `cache`, of 128 KiB, in a block of its own. With `--leak true` neither is ever freed.
///
/// So N frames allocate N + 2 blocks, and the peak is 1216 KiB, in frame 1.
pub unsafe fn known_allocations(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transfer = BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
    let spec = ImageSpec::new(
        Format::R8G8B8A8_UNORM,
        [256, 256],
        ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST,
    );
    let texture = gpu.unbound_image("forgotten texture", spec)?;
    let needs = gpu.get_image_memory_requirements(texture);
    let memory = gpu.allocate(
        vk::MemoryRequirements {
            size: 1024 * KIB,
            ..needs
        },
        Memory::Device,
    )?;
    gpu.bind_image_memory(texture, memory, 512 * KIB)?;
    let texture = gpu.wrap_image(texture, spec)?;
    let place = |name: &str, offset: u64, size: u64| -> Result<Buffer> {
        let handle = gpu.unbound_buffer(name, size, transfer)?;
        gpu.get_buffer_memory_requirements(handle);
        gpu.bind_buffer_memory(handle, memory, offset)?;
        Ok(Buffer {
            handle,
            memory,
            size,
            kind: Memory::Device,
            mapped: std::ptr::null_mut(),
        })
    };
    let left = place("left", 0, 256 * KIB)?;
    let right = place("right", 128 * KIB, 256 * KIB)?;
    place("spare", 768 * KIB, 64 * KIB)?;

    let region = [vk::BufferCopy {
        size: 4,
        ..Default::default()
    }];
    for frame in args.frames()? {
        let cache = (frame == 1)
            .then(|| gpu.buffer("cache", 128 * KIB, transfer, Memory::Host))
            .transpose()?;
        let scratch = gpu.buffer("scratch", 64 * KIB, transfer, Memory::Host)?;
        gpu.frame(|commands| {
            commands.transition(&texture, Layout::TRANSFER_DST_OPTIMAL);
            commands.clear_image(&texture, [0.0; 4]);
            commands.fill(&left, frame);
            for (from, to) in [(&left, &right), (&right, &scratch)] {
                commands.barrier();
                gpu.cmd_copy_buffer(commands.handle, from.handle, to.handle, &region);
            }
        })?;
        check("the copied word", gpu.read::<u32>(&scratch)?[0], frame)?;
        gpu.discard_buffer(scratch);
        if let (Some(cache), true) = (cache, args.value("leak", false)?) {
            gpu.disown(cache.handle);
            gpu.disown(cache.memory);
        }
    }
    Ok(())
}
