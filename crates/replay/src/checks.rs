//! Compares what a replay gives with the checksums in the capture.

use rustc_hash::FxHashMap;
use serde::Serialize;
use vkreel_codec::ids::{ImageId, QueryPoolId};
use vkreel_device::contents::available_values;
use vkreel_format::{Body, MemoryHash, QueryHash, Unchecked, Unverifiable};
use vkreel_state::{Tracker, query_range};
use vulkanalia::vk::QueryType;
use xxhash_rust::xxh3::xxh3_64;

use crate::device::Device;
use crate::unchecked::UncheckedResults;
use crate::{ReplayError, Result};

/// Further failures are only counted.
const MAX_DESCRIBED: usize = 20;

/// How many of the capture's checksums a replay has matched.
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

    /// `body` is the checksum of something that the host could read from this device.
    pub(crate) fn count_host_read(
        &mut self,
        body: &Body,
        device: &mut Device,
        state: &Tracker,
        frame: u64,
    ) -> Result<()> {
        match *body {
            Body::MemoryHash(
                read @ MemoryHash {
                    memory, offset, size, ..
                },
            ) => {
                let is_equal = xxh3_64(&device.memories.read(memory, offset, size)?) == read.hash;
                self.count(is_equal, || {
                    format!("frame {frame}: {size} bytes at offset {offset} of memory {memory} differ")
                });
            }
            Body::TexelHash(read) => {
                let is_equal = xxh3_64(&device.read_on_host(&read, state)?) == read.hash;
                self.count(is_equal, || {
                    format!("frame {frame}: what the host read from image {} differs", read.image)
                });
            }
            Body::QueryHash(QueryHash { pool, first, count, .. })
                if device.has_own_structures() && has_sizes(pool, state) =>
            {
                let sizes = Unchecked {
                    cause: Unverifiable::DriverData,
                    object: pool.into(),
                    is_query_pool: true,
                    first: first.into(),
                    count: count.into(),
                };
                self.unchecked.add(&sizes, state, frame);
            }
            Body::QueryHash(read @ QueryHash { pool, first, count, .. }) => {
                let is_equal = query_hash(&read, device, state)? == Some(read.hash);
                self.count(is_equal, || {
                    format!("frame {frame}: {count} results from query {first} of pool {pool} differ")
                });
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether its queries are of the bytes that acceleration structures take.
fn has_sizes(pool: QueryPoolId, state: &Tracker) -> bool {
    state.query_pool(pool).is_some_and(|pool| {
        matches!(
            pool.query_type,
            QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR
                | QueryType::ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR
                | QueryType::ACCELERATION_STRUCTURE_SIZE_KHR
        )
    })
}

/// `None` if one of them is not available.
fn query_hash(read: &QueryHash, device: &mut Device, state: &Tracker) -> Result<Option<u64>> {
    let queries = query_range(read.first, read.count);
    let pool = state.query_pool(read.pool);
    if !pool.is_some_and(|pool| pool.values_per_query == Some(read.values) && queries.end <= pool.count) {
        return Err(ReplayError::Invalid(format!("pool {} has no such queries", read.pool)));
    }
    let results = device.read_queries(read.pool, queries, state)?;
    let values: Option<Vec<_>> = available_values(&results, read.values).collect();
    Ok(values.map(|values| xxh3_64(&values.concat())))
}

/// The probes that still lack one of their two hashes, by serial. Either may come first.
#[derive(Default)]
pub(crate) struct OpenProbes(FxHashMap<u64, OpenProbe>);

struct OpenProbe {
    frame: u64,
    image: ImageId,
    first_hash: Option<u64>,
}

impl OpenProbes {
    pub fn open(&mut self, serial: u64, frame: u64, image: ImageId) {
        let probe = OpenProbe {
            frame,
            image,
            first_hash: None,
        };
        self.0.insert(serial, probe);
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
