//! Programs that hand the GPU addresses of buffers.

use super::support::*;

/// Pushes one address at an offset and another as two separate halves, both before the pipeline is bound. The first
/// leads to a table in device memory, which holds the address of the middle of the input buffer.
pub fn device_addresses(args: &Args) -> Result<()> {
    let gpu = Gpu::with(Needs::default().device_addresses())?;
    let (usage, memory) = (BufferUsage::SHADER_DEVICE_ADDRESS, args.value("memory", Memory::Host)?);
    let input = gpu.buffer("input", 2 * BYTES, usage, memory)?;
    let output = gpu.buffer("output", BYTES, usage, memory)?;
    let table = gpu.device_buffer("table", usage, &[gpu.address(&input) + BYTES])?;
    let pipeline = gpu.compute("follow pointers", shader!("programs/follow_pointers.comp"), &[])?;
    let output_address = gpu.address(&output);
    for frame in args.frames()? {
        gpu.write(&input, BYTES as usize, &pattern_words(frame))?;
        gpu.frame(|commands| {
            commands.push_at(&pipeline, 0, &[(output_address >> 32) as u32, 0]);
            commands.push_at(&pipeline, 8, &[output_address as u32, 0, 0, 0]);
            commands.push_at(&pipeline, 24, &gpu.address(&table));
            commands.bind(&pipeline, &[]);
            commands.dispatch([WORDS / 64, 1, 1]);
        })?;
        check_all("output", &gpu.read(&output)?, |index| transformed(pattern(frame, index)))?;
    }
    Ok(())
}
