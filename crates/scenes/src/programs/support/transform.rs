//! A compute kernel whose every result a program can predict.

use super::*;

pub const TRANSFORM_SHADER: Shader = shader!("programs/transform.comp");
pub const TRANSFORM_BINDINGS: [DescriptorType; 2] = [DescriptorType::STORAGE_BUFFER; 2];

/// The number of words in most programs' buffers, which is four pages.
pub const WORDS: u32 = 4096;
pub const BYTES: u64 = WORDS as u64 * 4;

/// What `transform.comp` makes of each word.
pub fn transformed(word: u32) -> u32 {
    word.wrapping_mul(3).wrapping_add(1)
}

/// A word of input that differs for each seed and index.
pub fn pattern(seed: u32, index: u32) -> u32 {
    (seed + 1).wrapping_mul(0x9e37_79b9) ^ index.wrapping_mul(0x0101_0107)
}

pub fn pattern_words(seed: u32) -> Vec<u32> {
    (0..WORDS).map(|index| pattern(seed, index)).collect()
}

/// A mapped storage buffer of [`WORDS`] words that can also be copied.
pub fn word_buffer(gpu: &Gpu, name: &str, memory: Memory) -> Result<Buffer> {
    gpu.buffer(
        name,
        BYTES,
        BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST,
        memory,
    )
}

/// Transforms an input buffer into an output buffer, each of [`WORDS`] words.
pub struct Transform<'a> {
    pub gpu: &'a Gpu,
    pub pipeline: Pipeline,
    pub set: vk::DescriptorSet,
    pub input: Buffer,
    pub output: Buffer,
}

impl<'a> Transform<'a> {
    /// Both buffers are in the mapped memory that `--memory` names.
    pub fn new(gpu: &'a Gpu, args: &Args) -> Result<Self> {
        let memory = args.value("memory", Memory::Host)?;
        Self::between(
            gpu,
            word_buffer(gpu, "input", memory)?,
            word_buffer(gpu, "output", memory)?,
        )
    }

    pub fn between(gpu: &'a Gpu, input: Buffer, output: Buffer) -> Result<Self> {
        let pipeline = gpu.compute("transform", TRANSFORM_SHADER, &TRANSFORM_BINDINGS)?;
        let set = gpu.descriptor_set(&pipeline, &[input.storage(), output.storage()])?;
        Ok(Self {
            gpu,
            pipeline,
            set,
            input,
            output,
        })
    }

    pub fn fill(&self, seed: u32) -> Result<()> {
        self.gpu.write(&self.input, 0, &pattern_words(seed))
    }

    /// Records the dispatch, and a barrier after it.
    pub fn record(&self, commands: Commands<'_>) {
        commands.bind(&self.pipeline, &[self.set]);
        commands.dispatch([WORDS / 64, 1, 1]);
        commands.barrier();
    }

    /// Records a command buffer that dispatches and ends a frame, and can be submitted again and again.
    pub fn record_frame(&self) -> Result<vk::CommandBuffer> {
        self.gpu.record(|commands| {
            self.record(commands);
            commands.end_frame();
        })
    }

    /// Checks that the output is the transformed pattern of this seed.
    pub fn check(&self, seed: u32) -> Result<()> {
        check_all("output", &self.gpu.read(&self.output)?, |index| {
            transformed(pattern(seed, index))
        })
    }

    /// Runs the dispatch as a frame and checks it, for input that is in place.
    pub fn frame(&self, seed: u32) -> Result<()> {
        self.gpu.frame(|commands| self.record(commands))?;
        self.check(seed)
    }

    /// Fills the input, runs the dispatch as a frame and checks it.
    pub fn fill_and_run(&self, seed: u32) -> Result<()> {
        self.fill(seed)?;
        self.frame(seed)
    }
}
