//! Compresses blocks on a few threads and writes them in order.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use crate::block::{self, FILE_HEADER_SIZE, Kind};

/// The fastest level that still codes entropy; above it, time grows faster than files shrink.
pub(crate) const ZSTD_LEVEL: i32 = 1;
const MAX_COMPRESSORS: usize = 6;

/// What has reached the file.
pub(crate) struct Written {
    pub blocks: Vec<(u64, Kind)>,
    pub end: u64,
}

/// Each compressor takes one block at a time, so a caller that outruns them waits and memory stays bounded.
pub(crate) struct Pipeline {
    compressors: Vec<SyncSender<(Kind, Vec<u8>)>>,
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
        let (mut compressors, mut results) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let ((send_job, jobs), (send_result, result)) = (sync_channel(0), sync_channel(1));
            let (compressor, recycle) = (zstd::bulk::Compressor::new(ZSTD_LEVEL)?, recycle.clone());
            thread::Builder::new()
                .name("compress".into())
                .spawn(move || compress(compressor, &jobs, &send_result, &recycle))?;
            compressors.push(send_job);
            results.push(result);
        }
        let output = thread::Builder::new().name("write".into()).spawn(move || write_in_order(file, &results))?;
        Ok(Self { compressors, spare, output, sent: 0 })
    }

    pub fn empty_buffer(&self) -> Vec<u8> {
        self.spare.try_recv().unwrap_or_default()
    }

    /// Returns the block's number, or `None` once writing has failed.
    pub fn send(&mut self, kind: Kind, contents: Vec<u8>) -> Option<u32> {
        self.compressors[self.sent as usize % self.compressors.len()].send((kind, contents)).ok()?;
        self.sent += 1;
        (!self.output.is_finished()).then_some(self.sent - 1)
    }

    pub fn finish(self) -> io::Result<Written> {
        drop(self.compressors);
        self.output.join().unwrap_or_else(|_| Err(io::Error::other("the writing thread panicked")))
    }
}

type Sealed = io::Result<(Kind, Vec<u8>)>;

fn compress(
    mut compressor: zstd::bulk::Compressor,
    jobs: &Receiver<(Kind, Vec<u8>)>,
    results: &SyncSender<Sealed>,
    recycle: &Sender<Vec<u8>>,
) {
    for (kind, mut contents) in jobs {
        if results.send(block::seal(kind, &contents, &mut compressor).map(|sealed| (kind, sealed))).is_err() {
            return;
        }
        if kind.has_records() || kind == Kind::SHARED {
            contents.clear();
            // Nobody takes buffers back once the pipeline is finishing.
            recycle.send(contents).ok();
        }
    }
}

fn write_in_order(mut file: File, results: &[Receiver<Sealed>]) -> io::Result<Written> {
    let mut written = Written { blocks: Vec::new(), end: FILE_HEADER_SIZE };
    for sealed in results.iter().cycle().map_while(|results| results.recv().ok()) {
        let (kind, bytes) = sealed?;
        file.write_all(&bytes)?;
        written.blocks.push((written.end, kind));
        written.end += bytes.len() as u64;
    }
    Ok(written)
}
