//! Programs that use mapped memory in ways that a tracker can miss. Most take `--memory`.

use std::alloc;
use std::sync::atomic::{AtomicBool, Ordering};

use vulkanalia::vk::ExtExternalMemoryHostExtensionDeviceCommands;

use super::support::*;

const PLACED_USAGE: BufferUsage = BufferUsage::STORAGE_BUFFER.union(BufferUsage::TRANSFER_DST);

/// A storage buffer of [`WORDS`] words at an offset in an allocation, which is mapped at `base`.
pub unsafe fn place(gpu: &Gpu, name: &str, memory: vk::DeviceMemory, base: *mut u8, offset: u64) -> Result<Buffer> {
    let handle = gpu.unbound_buffer(name, BYTES, PLACED_USAGE)?;
    gpu.bind_buffer_memory(handle, memory, offset)?;
    Ok(Buffer {
        handle,
        memory,
        size: BYTES,
        kind: Memory::Host,
        mapped: base.wrapping_add(offset as usize),
    })
}

/// What the buffers of [`place`] need, which is the same for all of them.
unsafe fn placed_requirements(gpu: &Gpu) -> Result<vk::MemoryRequirements> {
    let probe = gpu.unbound_buffer("", BYTES, PLACED_USAGE)?;
    let requirements = gpu.get_buffer_memory_requirements(probe);
    gpu.destroy(probe);
    Ok(vk::MemoryRequirements {
        size: requirements.size.next_multiple_of(requirements.alignment),
        ..requirements
    })
}

/// The GPU's output and the host's input share one page, and each frame's input comes from the last one's output.
pub fn shared_page(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let page = gpu.buffer(
        "page",
        512,
        BufferUsage::STORAGE_BUFFER,
        args.value("memory", Memory::Host)?,
    )?;
    let pipeline = gpu.compute("transform", TRANSFORM_SHADER, &TRANSFORM_BINDINGS)?;
    let halves = [0, 256].map(|offset| vk::DescriptorBufferInfo {
        buffer: page.handle,
        offset,
        range: 256,
    });
    let set = gpu.descriptor_set(
        &pipeline,
        &halves.map(|half| Descriptor::Buffer(DescriptorType::STORAGE_BUFFER, half)),
    )?;
    let mut input: Vec<u32> = (0..64).collect();
    for frame in args.frames()? {
        gpu.write(&page, 0, &input)?;
        gpu.frame(|commands| {
            commands.bind(&pipeline, &[set]);
            commands.dispatch([1, 1, 1]);
        })?;
        input = gpu.read(&page)?.split_off(64);
        check_all("output", &input, |index| {
            (0..=frame).fold(index, |word, _| transformed(word))
        })?;
    }
    Ok(())
}

/// Writes back the value that a word had before the GPU changed it, which looks like no change from the last write.
pub fn rewritten_word(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    for _ in args.frames()? {
        transform.fill(0)?;
        gpu.frame(|commands| {
            transform.record(commands);
            commands.fill(&transform.input, 7);
        })?;
        transform.check(0)?;
        check_all("input", &gpu.read(&transform.input)?, |_| 7u32)?;
    }
    Ok(())
}

/// Writes all of a coherent buffer, and flushes only its start.
pub unsafe fn partial_flush(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let start = vk::MappedMemoryRange::builder()
        .memory(transform.input.memory)
        .size(gpu.limits.non_coherent_atom_size);
    for frame in args.frames()? {
        gpu.write(&transform.input, 0, &pattern_words(frame)[..16])?;
        gpu.flush_mapped_memory_ranges(&[start])?;
        transform.fill_and_run(frame)?;
    }
    Ok(())
}

/// Maps only while it writes, each time a part that starts inside a page.
pub unsafe fn short_mappings(args: &Args) -> Result<()> {
    const PART: usize = 320;
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let memory = transform.input.memory;
    gpu.unmap_memory(memory);
    for frame in args.frames()? {
        for (index, words) in pattern_words(frame).chunks(PART).enumerate() {
            let offset = (index * PART * 4) as u64;
            let size = size_of_val(words) as u64;
            let mapped = gpu.map_memory(memory, offset, size, vk::MemoryMapFlags::empty())?;
            mapped.cast::<u32>().copy_from(words.as_ptr(), words.len());
            gpu.flush_mapped_memory_ranges(&[vk::MappedMemoryRange::builder()
                .memory(memory)
                .offset(offset)
                .size(size)])?;
            gpu.unmap_memory(memory);
        }
        transform.frame(frame)?;
    }
    Ok(())
}

/// Submits while another thread maps, writes, unmaps, and frees memory that is still mapped.
pub unsafe fn unmap_race(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let memory = args.value("memory", Memory::Host)?;
    let finished = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let churn = scope.spawn(|| {
            for _ in (0..2000).take_while(|_| !finished.load(Ordering::Relaxed)) {
                let mut buffer = word_buffer(&gpu, "", memory)?;
                buffer.mapped.write_bytes(1, BYTES as usize);
                gpu.unmap_memory(buffer.memory);
                buffer.mapped = gpu.map(buffer.memory)?;
                buffer.mapped.write_bytes(2, BYTES as usize);
                gpu.discard_buffer(buffer);
            }
            Ok(())
        });
        let frames = (0..args.value("frames", 30)?).try_for_each(|frame| transform.fill_and_run(frame));
        finished.store(true, Ordering::Relaxed);
        frames.and(join(churn))
    })
}

/// Draws to a tiled image in the mapped allocation that also holds the vertices which the host writes.
pub unsafe fn mapped_image(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let image = gpu.unbound_image("canvas", Canvas::spec())?;
    let handle = gpu.unbound_buffer("vertices", 256, BufferUsage::VERTEX_BUFFER)?;
    let for_image = gpu.get_image_memory_requirements(image);
    let for_buffer = gpu.get_buffer_memory_requirements(handle);
    let offset = for_buffer
        .size
        .next_multiple_of(for_image.alignment.max(gpu.limits.buffer_image_granularity));
    let memory_type_bits = for_image.memory_type_bits & for_buffer.memory_type_bits;
    let both = vk::MemoryRequirements {
        size: offset + for_image.size,
        memory_type_bits,
        ..for_image
    };
    let memory = gpu.allocate(both, Memory::Host)?;
    gpu.bind_buffer_memory(handle, memory, 0)?;
    gpu.bind_image_memory(image, memory, offset)?;
    let vertices = Buffer {
        handle,
        memory,
        size: 256,
        kind: Memory::Host,
        mapped: gpu.map(memory)?,
    };
    let canvas = Canvas::on(&gpu, gpu.wrap_image(image, Canvas::spec())?)?;
    let pipeline = gpu.graphics("instanced", &instanced_spec())?;

    // Only the first frame clears, so every later one shows what the image held before it.
    let mut trail = Vec::new();
    for frame in args.frames()? {
        trail.push(Rectangle::moving(frame, [RED, GREEN, BLUE][frame as usize % 3]));
        gpu.write(&vertices, 0, &trail[frame as usize..])?;
        canvas.frame(&trail, |commands| {
            commands.render(
                &Pass::default().color(&canvas.image, (frame == 0).then(|| to_floats(BLACK))),
                || {
                    commands.bind(&pipeline, &[]);
                    commands.bind_vertices(0, &vertices);
                    commands.draw(6, 1);
                },
            );
        })?;
    }
    Ok(())
}

/// Writes one buffer and reads another that overlaps its second half. Neither is asked for its requirements.
pub unsafe fn aliased_buffers(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let requirements = placed_requirements(&gpu)?;
    Unsupported::unless(
        (BYTES / 2).is_multiple_of(requirements.alignment),
        "small buffer alignments",
    )?;
    let memory = gpu.allocate(
        vk::MemoryRequirements {
            size: requirements.size * 2,
            ..requirements
        },
        Memory::Device,
    )?;
    let written = place(&gpu, "written", memory, std::ptr::null_mut(), 0)?;
    let read = place(&gpu, "read", memory, std::ptr::null_mut(), BYTES / 2)?;
    let first = Transform::between(&gpu, word_buffer(&gpu, "input", Memory::Host)?, written)?;
    let filler = Transform::between(&gpu, first.input, read)?;
    let second = Transform::between(&gpu, read, word_buffer(&gpu, "output", Memory::Host)?)?;
    for frame in args.frames()? {
        first.fill(frame)?;
        gpu.frame(|commands| {
            [&filler, &first, &second]
                .into_iter()
                .for_each(|step| step.record(commands))
        })?;
        check_all("output", &gpu.read(&second.output)?, |index| {
            let source = if index < WORDS / 2 { index + WORDS / 2 } else { index };
            transformed(transformed(pattern(frame, source)))
        })?;
    }
    Ok(())
}

/// A buffer in zeroed memory of the program's own, which is imported by pointer and never given back.
pub unsafe fn imported_buffer(gpu: &Gpu, size: u64, usage: BufferUsage) -> Result<Buffer> {
    let limits: vk::PhysicalDeviceExternalMemoryHostPropertiesEXT = gpu.properties();
    let handle_type = vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;
    let mut external = vk::ExternalMemoryBufferCreateInfo::builder().handle_types(handle_type);
    let info = vk::BufferCreateInfo::builder()
        .size(size)
        .usage(usage)
        .push_next(&mut external);
    let handle = gpu.own(gpu.create_buffer(&info, None)?);
    let requirements = gpu.get_buffer_memory_requirements(handle);

    let alignment = limits.min_imported_host_pointer_alignment as usize;
    let block = alloc::Layout::from_size_align(requirements.size as usize, alignment)?.pad_to_align();
    let mapped = alloc::alloc_zeroed(block);
    let mut allowed = vk::MemoryHostPointerPropertiesEXT::default();
    gpu.get_memory_host_pointer_properties_ext(handle_type, &*mapped.cast(), &mut allowed)?;
    let mut import = vk::ImportMemoryHostPointerInfoEXT {
        handle_type,
        host_pointer: mapped.cast(),
        ..Default::default()
    };
    let info = vk::MemoryAllocateInfo::builder()
        .allocation_size(block.size() as u64)
        .memory_type_index(gpu.memory_type(allowed.memory_type_bits & requirements.memory_type_bits, Memory::Host)?)
        .push_next(&mut import);
    let memory = gpu.own(gpu.allocate_memory(&info, None)?);
    gpu.bind_buffer_memory(handle, memory, 0)?;
    Ok(Buffer {
        handle,
        memory,
        size,
        kind: Memory::Host,
        mapped,
    })
}

/// Its input is its own memory, imported by pointer and never mapped.
pub unsafe fn host_pointer(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().extension(vk::EXT_EXTERNAL_MEMORY_HOST_EXTENSION))?;
    let input = imported_buffer(&gpu, BYTES, BufferUsage::STORAGE_BUFFER)?;
    let transform = Transform::between(&gpu, input, word_buffer(&gpu, "output", Memory::Host)?)?;
    args.frames()?.try_for_each(|frame| transform.fill_and_run(frame))?;
    gpu.discard_buffer(input);
    Ok(())
}

/// Writes its input after the submit that reads it, and before the host signal that lets that submit start.
pub fn late_host_write(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::new(&gpu, args)?;
    let start = gpu.timeline()?;
    let done = gpu.timeline()?;
    let work = transform.record_frame()?;
    for frame in args.frames()? {
        let value = u64::from(frame) + 1;
        gpu.submit_between(gpu.queue, &[(start, value)], &[work], &[(done, value)])?;
        transform.fill(frame)?;
        gpu.signal_timeline(start, value)?;
        gpu.wait_timeline(done, value)?;
        transform.check(frame)?;
    }
    Ok(())
}

/// Keeps two frames in flight, each with its own buffers, so that it writes and reads while other work is pending.
pub fn frames_in_flight(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let slot = || -> Result<_> {
        let transform = Transform::new(&gpu, args)?;
        Ok((transform.record_frame()?, gpu.fence()?, transform))
    };
    let slots = [slot()?, slot()?];
    let frames = args.value("frames", 6)?;
    for frame in 0..frames + 2 {
        let (work, fence, transform) = &slots[frame as usize % 2];
        if frame >= 2 {
            gpu.wait(*fence)?;
            transform.check(frame - 2)?;
        }
        if frame < frames {
            transform.fill(frame)?;
            gpu.submit(&[*work], *fence)?;
        }
    }
    Ok(())
}
