//! Reads and decompresses records on a thread of their own, a little ahead of their execution.

use std::sync::mpsc::sync_channel;
use std::thread;

use vkreel_format::{FormatError, Record, Records};

const BATCH_BYTES: usize = 256 << 10;
const BATCHES_AHEAD: usize = 2;

/// The same records, read by another thread. It ends soon after the iterator is dropped.
pub fn read_ahead(mut records: Records) -> impl Iterator<Item = Result<Record, FormatError>> {
    let (sender, batches) = sync_channel(BATCHES_AHEAD);
    thread::spawn(move || {
        loop {
            let mut batch = Vec::new();
            let mut bytes = 0;
            while let Some(record) = (bytes < BATCH_BYTES).then(|| records.next()).flatten() {
                bytes += record.as_ref().map_or(0, Record::size);
                batch.push(record);
            }
            if batch.is_empty() || sender.send(batch).is_err() {
                return;
            }
        }
    });
    batches.into_iter().flatten()
}
