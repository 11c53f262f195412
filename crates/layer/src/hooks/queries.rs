//! Query pools, and checksums of the results that the program reads from them.

use vkreel_codec::id;
use vkreel_codec::records::{Body, QueryHash, Unchecked, Unverifiable};
use vkreel_commands::QueryPoolInfo;
use vkreel_device::contents::{available_values, query_results};
use vkreel_schema::args;
use vulkanalia::vk::QueryResultFlags as Flags;
use xxhash_rust::xxh3::xxh3_64;

use super::waits;
use crate::call::Call;
use crate::device::Device;
use crate::drain::drain;
use crate::objects::QueryPool;
use crate::support::{read, write};

pub fn create_pool(call: &mut Call, device: &Device) {
    if let Some((handle, info)) = call.pass_creation::<args::CreateQueryPool>() {
        let info = QueryPoolInfo::from(&info);
        let pool = QueryPool {
            info,
            unverifiable: info.why_unrepeatable(device.patcher.is_cpu),
            last_read: None,
        };
        write(&device.objects).query_pools.insert(handle, pool);
    }
}

pub fn destroy_pool(call: &mut Call, device: &Device) {
    let args: args::DestroyQueryPool = call.args();
    write(&device.objects).query_pools.remove(&args.query_pool);
    call.pass();
}

pub fn get_results(call: &mut Call, device: &Device) {
    let args: args::GetQueryPoolResults = call.args();
    waits::poll(call, device);
    if !device.session.wants_checksums() || call.result().as_raw() < 0 {
        return;
    }
    let Some(pool) = read(&device.objects).query_pools.get(&args.query_pool).copied() else {
        return;
    };
    let is_final = pool.unverifiable.is_none() && (drain(device) || call.has_succeeded());
    // A program may poll for as long as it likes, and the answer changes only with more work.
    let batches = device.memory().progress.batch_count();
    let last_read = Some((args.first_query, args.query_count, batches, is_final));
    if last_read == pool.last_read {
        return;
    }
    if let Some(pool) = write(&device.objects).query_pools.get_mut(&args.query_pool) {
        pool.last_read = last_read;
    }
    // A program that neither waits nor asks which results it got cannot use any.
    let tells_which = args.flags.intersects(Flags::WITH_AVAILABILITY | Flags::PARTIAL);
    match pool.info.values_per_query.filter(|_| is_final) {
        Some(values) => hash_available(device, &args, values),
        None if pool.unverifiable.is_none() && !tells_which => {}
        None => device.send(&Body::Unchecked(Unchecked {
            object: id(args.query_pool).into(),
            is_query_pool: true,
            first: args.first_query.into(),
            count: args.query_count.into(),
            cause: pool.unverifiable.unwrap_or(Unverifiable::UnawaitedQueries),
        })),
    }
}

/// Reads the queries again, since the program's copy may have gaps, or only 32 bits of each value.
fn hash_available(device: &Device, read: &args::GetQueryPoolResults, values: u32) {
    let queries = read.first_query..read.first_query + read.query_count;
    // SAFETY: The program has just read these queries, each of which has this many values.
    let Ok(results) = (unsafe { query_results(&device.gpu, read.query_pool, queries, values) }) else {
        return;
    };
    let results = Vec::from_iter(available_values(&results, values));
    let mut first = read.first_query;
    for run in results.chunk_by(|left, right| left.is_some() == right.is_some()) {
        let count = run.len() as u32;
        if let Some(available) = run.iter().copied().collect::<Option<Vec<_>>>() {
            device.send(&Body::QueryHash(QueryHash {
                pool: id(read.query_pool),
                first,
                count,
                values,
                hash: xxh3_64(&available.concat()),
            }));
        }
        first += count;
    }
}
