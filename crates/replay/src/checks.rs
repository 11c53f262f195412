//! Compares what a replay gives with the checksums in the capture.

use rustc_hash::FxHashMap;
use serde::Serialize;
use vkreel_device::contents::available_values;
use vkreel_format::{Body, MemoryHash, QueryHash};
use vkreel_state::query_range;
use xxhash_rust::xxh3::xxh3_64;

use crate::unchecked::UncheckedResults;
use crate::{ReplayError, Replayer, Result};

/// Further failures are only counted.
const MAX_DESCRIBED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Checks {
    pub passed: u64,
    pub failed: u64,
    /// What differed, for the first few that failed.
    pub failures: Vec<String>,
    #[serde(skip)]
    pub(crate) unchecked: UncheckedResults,
}

impl Checks {
    pub(crate) fn count(&mut self, is_equal: bool, describe: impl FnOnce() -> String) {
        self.passed += u64::from(is_equal);
        self.failed += u64::from(!is_equal);
        if !is_equal && self.failures.len() < MAX_DESCRIBED {
            self.failures.push(describe());
        }
    }
}

impl Replayer {
    /// Compares the checksum of something that the host could read, if the record is one.
    pub(crate) fn check_host_read(&mut self, body: &Body) -> Result<()> {
        let Some(mut checks) = self.checks.take() else {
            return Ok(());
        };
        let outcome = self.count_host_read(body, &mut checks);
        self.checks = Some(checks);
        outcome
    }

    fn count_host_read(&mut self, body: &Body, checks: &mut Checks) -> Result<()> {
        let frame = self.frame;
        match *body {
            Body::MemoryHash(MemoryHash {
                memory,
                offset,
                size,
                hash,
            }) => {
                let is_equal = xxh3_64(&self.device_of(memory)?.memories.read(memory, offset, size)?) == hash;
                checks.count(is_equal, || {
                    format!("frame {frame}: {size} bytes at offset {offset} of memory {memory} differ")
                });
            }
            Body::TexelHash(read) => {
                let is_equal = xxh3_64(&self.device_of(read.image)?.read_on_host(&read, &self.state)?) == read.hash;
                checks.count(is_equal, || {
                    format!("frame {frame}: what the host read from image {} differs", read.image)
                });
            }
            Body::QueryHash(
                read @ QueryHash {
                    pool,
                    first,
                    count,
                    hash,
                    ..
                },
            ) => {
                let is_equal = self.query_hash(&read)? == Some(hash);
                checks.count(is_equal, || {
                    format!("frame {frame}: {count} results from query {first} of pool {pool} differ")
                });
            }
            Body::Unchecked(results) => checks.unchecked.add(&results, self),
            _ => {}
        }
        Ok(())
    }

    /// `None` if one of them is not available.
    fn query_hash(&mut self, read: &QueryHash) -> Result<Option<u64>> {
        let queries = query_range(read.first, read.count);
        let pool = self.state.query_pool(read.pool);
        if !pool.is_some_and(|pool| pool.values_per_query == Some(read.values) && queries.end <= pool.count) {
            return Err(ReplayError::Invalid(format!("pool {} has no such queries", read.pool)));
        }
        let results = self.with_device(read.pool, |device, state| {
            device.read_queries(read.pool, queries, state)
        })?;
        let values: Option<Vec<_>> = available_values(&results, read.values).collect();
        Ok(values.map(|values| xxh3_64(&values.concat())))
    }
}

/// The probes that still lack one of their two hashes, by serial. Either may come first.
#[derive(Default)]
pub(crate) struct OpenProbes(FxHashMap<u64, OpenProbe>);

struct OpenProbe {
    frame: u64,
    image: u64,
    first_hash: Option<u64>,
}

impl OpenProbes {
    pub fn open(&mut self, serial: u64, frame: u64, image: u64) {
        self.0.insert(
            serial,
            OpenProbe {
                frame,
                image,
                first_hash: None,
            },
        );
    }

    /// Takes the capture's hash or the replay's.
    pub fn add_hash(&mut self, serial: u64, hash: u64, checks: &mut Checks) {
        let Some(probe) = self.0.get_mut(&serial) else { return };
        if let Some(other) = probe.first_hash.replace(hash) {
            checks.count(other == hash, || {
                format!("frame {}: image {} differs", probe.frame, probe.image)
            });
            self.0.remove(&serial);
        }
    }
}
