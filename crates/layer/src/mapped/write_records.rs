//! Packs the program's writes into records.

use vkreel_codec::id;
use vkreel_codec::records::{Body, MemoryWrite};
use vulkanalia::vk::{self};

use crate::link::DeviceLink;

/// A run this long gets a record of its own, so that the file stores an upload once however often it is repeated.
const LONE_RUN_SIZE: usize = 64 << 10;
const MAX_RECORD_SIZE: usize = 4 << 20;

/// Each run is an offset and the bytes there.
pub fn send_writes<'a>(link: &DeviceLink, memory: vk::DeviceMemory, runs: impl Iterator<Item = (u64, &'a [u8])>) {
    let mut record = WriteRecord::default();
    for (offset, bytes) in runs {
        for (offset, bytes) in (offset..).step_by(MAX_RECORD_SIZE).zip(bytes.chunks(MAX_RECORD_SIZE)) {
            let is_alone = bytes.len() >= LONE_RUN_SIZE;
            if is_alone || record.size + bytes.len() > MAX_RECORD_SIZE {
                record.send(link, memory);
            }
            record.push(offset, bytes);
            if is_alone {
                record.send(link, memory);
            }
        }
    }
    record.send(link, memory);
}

/// The runs of one [`MemoryWrite`].
#[derive(Default)]
struct WriteRecord<'a> {
    runs: Vec<u8>,
    data: Vec<&'a [u8]>,
    size: usize,
}

impl<'a> WriteRecord<'a> {
    fn push(&mut self, offset: u64, bytes: &'a [u8]) {
        self.runs.extend(MemoryWrite::run(offset, bytes.len() as u32));
        self.data.push(bytes);
        self.size += bytes.len();
    }

    fn send(&mut self, link: &DeviceLink, memory: vk::DeviceMemory) {
        let Self { runs, data, .. } = std::mem::take(self);
        if !data.is_empty() {
            let body = Body::MemoryWrite(MemoryWrite {
                memory: id(memory),
                runs: &runs,
                data: &[],
            });
            link.session.send_with_tail(&link.origin(), &body, &data);
        }
    }
}
