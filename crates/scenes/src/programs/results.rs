//! Programs whose results lie beside what the host writes, or beside what no replay can repeat.
//!
//! Those with a [`Page`] take `--memory`, or `--imported true` for memory of the program's own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::mapped::{imported_buffer, place};
use super::support::*;

pub const COUNT_SHADER: Shader = shader!("programs/count.comp");

/// The bytes of a page that its shader can write, and where the host writes.
const RESULT_BYTES: u64 = 256;
const HOST_OFFSET: usize = 2048;

/// One page of memory, whose first word a shader adds to.
struct Page<'a> {
    gpu: &'a Gpu,
    buffer: Buffer,
    pipeline: Pipeline,
    set: vk::DescriptorSet,
}

fn gpu_for(args: &Args) -> Result<Gpu> {
    let needs = Needs::default();
    Gpu::with(if args.value("imported", false)? {
        needs.extension(vk::EXT_EXTERNAL_MEMORY_HOST_EXTENSION)
    } else {
        needs
    })
}

impl<'a> Page<'a> {
    unsafe fn new(gpu: &'a Gpu, args: &Args) -> Result<Self> {
        let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC;
        let buffer = match args.value("imported", false)? {
            true => imported_buffer(gpu, 4096, usage)?,
            false => gpu.buffer("", 4096, usage, args.value("memory", Memory::Host)?)?,
        };
        gpu.name(buffer.handle, "counter")?;
        gpu.write(&buffer, 0, &[0u8; 4096])?;
        let pipeline = gpu.compute("count", COUNT_SHADER, &[DescriptorType::STORAGE_BUFFER])?;
        let results = vk::DescriptorBufferInfo {
            range: RESULT_BYTES,
            ..buffer.info()
        };
        let set = gpu.descriptor_set(
            &pipeline,
            &[Descriptor::Buffer(DescriptorType::STORAGE_BUFFER, results)],
        )?;
        Ok(Self {
            gpu,
            buffer,
            pipeline,
            set,
        })
    }

    /// Submits the addition, and gives its fence.
    fn add(&self, step: u32) -> Result<vk::Fence> {
        self.add_in_groups(step, [1, 1, 1])
    }

    fn add_in_groups(&self, step: u32, groups: [u32; 3]) -> Result<vk::Fence> {
        let work = self.gpu.record(|commands| {
            commands.bind(&self.pipeline, &[self.set]);
            commands.push(&self.pipeline, &step);
            commands.dispatch(groups);
            commands.barrier();
        })?;
        let fence = self.gpu.fence()?;
        self.gpu.submit(&[work], fence).map(|()| fence)
    }

    /// The page as later work sees it.
    fn copied(&self) -> Result<Vec<u32>> {
        let copy = self
            .gpu
            .buffer("copy", self.buffer.size, BufferUsage::TRANSFER_DST, Memory::Host)?;
        self.gpu.run(|commands| commands.copy_buffer(&self.buffer, &copy))?;
        self.gpu.read(&copy)
    }
}

/// Counts to four with two submits in flight, and writes its own data to the counter's page once the GPU has had time
/// to count.
pub unsafe fn counter_in_flight(args: &Args) -> Result<()> {
    let gpu = gpu_for(args)?;
    let page = Page::new(&gpu, args)?;
    let mut fences = Vec::new();
    for index in 0..4 {
        if index >= 2 {
            gpu.wait(fences[index - 2])?;
        }
        gpu.write(&page.buffer, HOST_OFFSET + 4 * index, &[index as u32 + 10])?;
        fences.push(page.add(1)?);
        std::thread::sleep(Duration::from_millis(30));
    }
    let words = page.copied()?;
    check("count", words[0], 4)?;
    check("the host's words", &words[HOST_OFFSET / 4..][..4], &[10, 11, 12, 13])
}

/// Maps the page while a million groups count in it.
pub unsafe fn mapped_in_flight(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let page = Page::new(&gpu, args)?;
    gpu.unmap_memory(page.buffer.memory);
    gpu.wait(page.add(1)?)?;
    let fence = page.add_in_groups(1, [1000, 1000, 1])?;
    std::thread::sleep(Duration::from_millis(2));
    gpu.map(page.buffer.memory)?;
    gpu.wait(fence)?;
    check("count", page.copied()?[0], 1_000_001)
}

/// The shader leaves `0x0707` in a word. The host writes to its page before the wait, and to its top byte after it.
pub unsafe fn result_beside_writes(args: &Args) -> Result<()> {
    let gpu = gpu_for(args)?;
    let page = Page::new(&gpu, args)?;
    let fence = page.add(0x0707)?;
    gpu.write(&page.buffer, HOST_OFFSET, &[1u32])?;
    gpu.wait(fence)?;
    check("result", gpu.read::<u32>(&page.buffer)?[0], 0x0707)?;
    gpu.write(&page.buffer, 3, &[9u8])?;
    check("result and byte", page.copied()?[0], 0x0900_0707)
}

/// Resets a counter before each of two dispatches, which add `--step` to it: nothing, by default.
pub unsafe fn reset_counter(args: &Args) -> Result<()> {
    let gpu = gpu_for(args)?;
    let page = Page::new(&gpu, args)?;
    let step = args.value("step", 0)?;
    for _ in 0..2 {
        gpu.write(&page.buffer, 0, &[0u32])?;
        gpu.wait(page.add(step)?)?;
        check("count", gpu.read::<u32>(&page.buffer)?[0], step)?;
    }
    Ok(())
}

/// Makes no call until it sees the result appear in coherent memory.
pub unsafe fn spinning_host(args: &Args) -> Result<()> {
    let gpu = gpu_for(args)?;
    let page = Page::new(&gpu, args)?;
    let fence = page.add(5)?;
    let began = Instant::now();
    while page.buffer.mapped.cast::<u32>().read_volatile() == 0 && began.elapsed() < Duration::from_secs(60) {
        std::thread::yield_now();
    }
    check("count", page.buffer.mapped.cast::<u32>().read_volatile(), 5)?;
    gpu.wait(fence)
}

/// Another thread counts in the words of a page while a shader first gets to write there.
pub unsafe fn racing_writer(args: &Args) -> Result<()> {
    const FIRST: usize = RESULT_BYTES as usize / 4;
    let gpu = gpu_for(args)?;
    for _ in 0..args.value("pages", 20)? {
        let page = Page::new(&gpu, args)?;
        let finished = AtomicBool::new(false);
        let buffer = &page.buffer;
        let rounds = std::thread::scope(|scope| {
            let writer = scope.spawn(|| {
                let mut rounds = 0;
                while !finished.load(Ordering::Relaxed) {
                    let words = (FIRST..1024).map(|index| buffer.mapped.cast::<u32>().add(index));
                    words.for_each(|word| word.write_volatile(word.read_volatile() + 1));
                    rounds += 1;
                }
                Ok(rounds)
            });
            let added = page.add(3).and_then(|fence| gpu.wait(fence));
            finished.store(true, Ordering::Relaxed);
            added.and(join(writer))
        })?;
        let words = page.copied()?;
        check(
            "count, and whether all writes arrived",
            (words[0], words[FIRST..].iter().all(|word| *word == rounds)),
            (3, true),
        )?;
    }
    Ok(())
}

/// A shader fills a buffer in device memory, a timestamp replaces its bytes 64 to 71, and its first 256 bytes are
/// copied to offset 128 of a mapped one.
pub unsafe fn timestamp_among_results(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let transform = Transform::between(
        &gpu,
        word_buffer(&gpu, "input", Memory::Host)?,
        word_buffer(&gpu, "pool", Memory::Device)?,
    )?;
    let results = gpu.buffer("results", 384, BufferUsage::TRANSFER_DST, Memory::Host)?;
    let queries = gpu.query_pool(vk::QueryType::TIMESTAMP, 1)?;
    let pool = transform.output.handle;
    for frame in args.frames()? {
        transform.fill(frame)?;
        gpu.frame(|commands| {
            let handle = commands.handle;
            let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WAIT;
            transform.record(commands);
            gpu.cmd_reset_query_pool(handle, queries, 0, 1);
            gpu.cmd_write_timestamp2(handle, vk::PipelineStageFlags2::ALL_COMMANDS, queries, 0);
            gpu.cmd_copy_query_pool_results(handle, queries, 0, 1, pool, 64, 8, flags);
            commands.barrier();
            gpu.cmd_copy_buffer(
                handle,
                pool,
                results.handle,
                &[vk::BufferCopy {
                    src_offset: 0,
                    dst_offset: 128,
                    size: 256,
                }],
            );
        })?;
        let words: Vec<u32> = gpu.read(&results)?;
        check_all("before the timestamp", &words[32..48], |index| {
            transformed(pattern(frame, index))
        })?;
        check_all("after it", &words[50..], |index| {
            transformed(pattern(frame, index + 18))
        })?;
    }
    Ok(())
}

/// Puts its input and its output where a tiled image was, in mapped memory. The input is zeros, as that memory was
/// before the image.
///
/// With `--kept true` the image lives on, and each frame clears it first: in a pass, with `--drawn true`. With
/// `--filled true` a command fills the first word of the input before the host writes it. `--late-map true` maps the
/// memory only once the image has been written.
pub unsafe fn reused_image_memory(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let is_kept = args.value("kept", false)?;
    let is_drawn = args.value("drawn", false)?;
    let usage = if is_drawn {
        ImageUsage::COLOR_ATTACHMENT
    } else {
        ImageUsage::TRANSFER_DST
    };
    let spec = || ImageSpec::new(Format::R8G8B8A8_UNORM, [128, 128], usage | ImageUsage::SAMPLED);
    let image = gpu.unbound_image("", spec())?;
    let memory = gpu.allocate(gpu.get_image_memory_requirements(image), Memory::Host)?;
    let early = (!args.value("late-map", false)?).then(|| gpu.map(memory)).transpose()?;
    gpu.bind_image_memory(image, memory, 0)?;
    let image = gpu.wrap_image(image, spec())?;
    let clear = || {
        image.layout.set(Layout::UNDEFINED);
        gpu.run(|commands| match is_drawn {
            true => commands.render(&Pass::default().color(&image, Some([1.0; 4])), || {}),
            false => commands.clear_image(&image, [1.0; 4]),
        })
    };
    clear()?;
    if !is_kept {
        gpu.destroy(image.view);
        gpu.destroy(image.handle);
    }
    let base = early.map_or_else(|| gpu.map(memory), Ok)?;
    let transform = Transform::between(
        &gpu,
        place(&gpu, "input", memory, base, 0)?,
        place(&gpu, "output", memory, base, BYTES)?,
    )?;
    for frame in args.frames()? {
        if is_kept && frame > 0 {
            clear()?;
        }
        if args.value("filled", false)? {
            gpu.run(|commands| gpu.cmd_fill_buffer(commands.handle, transform.input.handle, 0, 4, 7))?;
        }
        gpu.write(&transform.input, 0, &[0u32; WORDS as usize])?;
        gpu.frame(|commands| transform.record(commands))?;
        check_all("output", &gpu.read(&transform.output)?, |_| transformed(0))?;
    }
    Ok(())
}
