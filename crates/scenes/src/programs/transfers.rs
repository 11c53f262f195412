//! Programs whose copies carry the results of queries, or span submits.

use vulkanalia::vk::ExtDebugUtilsExtensionInstanceCommands;

use super::support::*;

/// The host writes two words of `--stale` and one of `--word`. A timestamp, copied with a stride of 0, replaces the
/// first two, and all three go on through `relay` to `results`.
pub unsafe fn relayed_timestamp(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let [stale, word]: [u32; 2] = [args.value("stale", 1)?, args.value("word", 2)?];
    let usage = BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
    let source = gpu.buffer("source", 12, usage, Memory::Host)?;
    let relay = gpu.buffer("relay", 12, usage, Memory::Device)?;
    let results = gpu.buffer("results", 12, usage, Memory::Host)?;
    let pool = gpu.query_pool(vk::QueryType::TIMESTAMP, 1)?;
    let flags = vk::QueryResultFlags::_64 | vk::QueryResultFlags::WAIT;
    for _ in args.frames()? {
        gpu.write(&source, 0, &[stale, stale, word])?;
        gpu.frame(|commands| {
            gpu.cmd_reset_query_pool(commands.handle, pool, 0, 1);
            gpu.cmd_write_timestamp2(commands.handle, vk::PipelineStageFlags2::ALL_COMMANDS, pool, 0);
            gpu.cmd_copy_query_pool_results(commands.handle, pool, 0, 1, source.handle, 0, 0, flags);
            for (from, to) in [(&source, &relay), (&relay, &results)] {
                commands.barrier();
                commands.copy_buffer(from, to);
            }
        })?;
        let words: Vec<u32> = gpu.read(&results)?;
        check("the timestamp arrived", words[..2] != [stale; 2], true)?;
        check("word", words[2], word)?;
    }
    Ok(())
}

/// Fills a buffer in each of two submits, with a label on the queue between them, and then draws a square of 256 pixels.
pub unsafe fn labelled_queue(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let buffer = gpu.buffer("filled", 4, BufferUsage::TRANSFER_DST, Memory::Device)?;
    let label = vk::DebugUtilsLabelEXT::builder().label_name(b"between\0");
    args.frames()?.try_for_each(|frame| {
        gpu.run(|commands| commands.fill(&buffer, 1))?;
        gpu.instance
            .queue_insert_debug_utils_label_ext(gpu.queue.handle, &label);
        let square = [Rectangle::moving(frame, GREEN)];
        canvas.frame(&square, |commands| {
            commands.fill(&buffer, 2);
            canvas.paint(commands, &square);
        })
    })
}
