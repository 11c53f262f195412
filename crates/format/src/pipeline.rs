//! Compresses blocks on a few threads and writes them in order.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use crate::block::{self, Kind, ZSTD_LEVEL};
use crate::layout::FILE_HEADER_SIZE;

/// Commands repeat within a short distance. A small table finds that three times as fast, for a sixth more bytes.
const COMMANDS_LEVEL: i32 = -5;
const COMMANDS_PARAMETERS: [CParameter; 3] = [
    CParameter::HashLog(12),
    CParameter::MinMatch(7),
    CParameter::WindowLog(17),
];
const MAX_COMPRESSORS: usize = 6;

/// What has reached the file.
pub(crate) struct Written {
    pub blocks: Vec<(u64, Kind)>,
    pub end: u64,
}

pub(crate) struct Job {
    pub kind: Kind,
    pub contents: Vec<u8>,
    pub is_mostly_commands: bool,
}

/// Each compressor takes one block at a time, so a caller that outruns them waits and memory stays bounded.
pub(crate) struct Pipeline {
    compressors: Vec<SyncSender<Job>>,
    /// Buffers that have been compressed. Using them again spares the page faults of fresh ones.
    spare: Receiver<Vec<u8>>,
    output: JoinHandle<io::Result<Written>>,
    sent: u32,
}

impl Pipeline {
    /// `file` already holds its header.
    pub fn start(file: File) -> io::Result<Self> {
        let count = (thread::available_parallelism().map_or(1, usize::from) / 2).clamp(1, MAX_COMPRESSORS);
        let (recycle, spare) = channel();
        let mut compressors = Vec::new();
        let mut results = Vec::new();
        for _ in 0..count {
            let ((send_job, jobs), (send_result, result)) = (sync_channel(0), sync_channel(1));
            let mut for_commands = Compressor::new(COMMANDS_LEVEL)?;
            let recycle = recycle.clone();
            COMMANDS_PARAMETERS
                .into_iter()
                .try_for_each(|parameter| for_commands.set_parameter(parameter))?;
            let compressor = [Compressor::new(ZSTD_LEVEL)?, for_commands];
            thread::Builder::new()
                .name("compress".into())
                .spawn(move || compress(compressor, &jobs, &send_result, &recycle))?;
            compressors.push(send_job);
            results.push(result);
        }
        let output = thread::Builder::new()
            .name("write".into())
            .spawn(move || write_in_order(file, &results))?;
        Ok(Self {
            compressors,
            spare,
            output,
            sent: 0,
        })
    }

    pub fn empty_buffer(&self) -> Vec<u8> {
        self.spare.try_recv().unwrap_or_default()
    }

    /// Returns the block's number, or `None` once writing has failed.
    pub fn send(&mut self, job: Job) -> Option<u32> {
        self.compressors[self.sent as usize % self.compressors.len()]
            .send(job)
            .ok()?;
        self.sent += 1;
        (!self.output.is_finished()).then_some(self.sent - 1)
    }

    pub fn finish(self) -> io::Result<Written> {
        drop(self.compressors);
        self.output
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the writing thread panicked")))
    }
}

type Sealed = io::Result<(Kind, Vec<u8>)>;

fn compress(
    mut compressors: [Compressor; 2],
    jobs: &Receiver<Job>,
    results: &SyncSender<Sealed>,
    recycle: &Sender<Vec<u8>>,
) {
    for mut job in jobs {
        let compressor = &mut compressors[usize::from(job.is_mostly_commands)];
        let sealed = block::seal(job.kind, &job.contents, compressor);
        if results.send(sealed.map(|sealed| (job.kind, sealed))).is_err() {
            return;
        }
        if job.kind.has_records() || job.kind == Kind::SHARED {
            job.contents.clear();
            // Nobody takes buffers back once the pipeline is finishing.
            recycle.send(job.contents).ok();
        }
    }
}

fn write_in_order(mut file: File, results: &[Receiver<Sealed>]) -> io::Result<Written> {
    let mut written = Written {
        blocks: Vec::new(),
        end: FILE_HEADER_SIZE,
    };
    for sealed in results.iter().cycle().map_while(|results| results.recv().ok()) {
        let (kind, bytes) = sealed?;
        file.write_all(&bytes)?;
        written.blocks.push((written.end, kind));
        written.end += bytes.len() as u64;
    }
    Ok(written)
}
