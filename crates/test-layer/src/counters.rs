//! `VK_KHR_performance_query`, on top of pipeline statistics. Each counter needs a pass of its own.

use std::ffi::c_void;
use std::sync::Mutex;

use vulkanalia::vk::{self, PerformanceCounterScopeKHR as Scope, PerformanceCounterStorageKHR as Storage};

use crate::hooks::{Hook, array, enumerate, find, lock};
use crate::lavapipe::{device_commands, instance_commands};
use crate::quirks::quirks;

type Statistic = vk::QueryPipelineStatisticFlags;

const COUNTERS: [(&str, Statistic, Storage, Scope); 3] = [
    (
        "Vertices",
        Statistic::INPUT_ASSEMBLY_VERTICES,
        Storage::UINT32,
        Scope::COMMAND,
    ),
    (
        "Triangles",
        Statistic::INPUT_ASSEMBLY_PRIMITIVES,
        Storage::FLOAT32,
        Scope::COMMAND,
    ),
    (
        "Clipped",
        Statistic::CLIPPING_PRIMITIVES,
        Storage::UINT64,
        Scope::COMMAND_BUFFER,
    ),
];

static POOLS: Mutex<Vec<(vk::QueryPool, Storage)>> = Mutex::new(Vec::new());

pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        "vkGetQueryPoolResults" if quirks().doubled_counts => get_results as Hook,
        _ if !quirks().driver_counters => return None,
        "vkGetPhysicalDeviceFeatures2" => get_features as Hook,
        "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCounters" => enumerate_counters as Hook,
        "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPasses" => get_passes as Hook,
        "vkAcquireProfilingLock" | "vkReleaseProfilingLock" => succeed as Hook,
        "vkCreateQueryPool" => create_pool as Hook,
        "vkGetQueryPoolResults" => get_results as Hook,
        _ => return None,
    })
}

unsafe extern "system" fn get_features(physical: vk::PhysicalDevice, all: *mut vk::PhysicalDeviceFeatures2) {
    (instance_commands().get_physical_device_features2)(physical, all);
    set_feature((*all).next, vk::TRUE);
}

pub unsafe fn set_feature(chain: *const c_void, value: vk::Bool32) {
    let s_type = vk::StructureType::PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR;
    if let Some(features) = find::<vk::PhysicalDevicePerformanceQueryFeaturesKHR>(chain, s_type) {
        (*features).performance_counter_query_pools = value;
    }
}

unsafe extern "system" fn enumerate_counters(
    _: vk::PhysicalDevice,
    _family: u32,
    count: *mut u32,
    counters: *mut vk::PerformanceCounterKHR,
    texts: *mut vk::PerformanceCounterDescriptionKHR,
) -> vk::Result {
    let _ = enumerate(&COUNTERS, count, texts, |text, it| {
        text.name = vk::StringArray::from_bytes(it.0.as_bytes())
    });
    enumerate(&COUNTERS, count, counters, |counter, it| {
        (counter.storage, counter.scope) = (it.2, it.3)
    })
}

unsafe extern "system" fn get_passes(
    _: vk::PhysicalDevice,
    info: *const vk::QueryPoolPerformanceCreateInfoKHR,
    passes: *mut u32,
) {
    *passes = (*info).counter_index_count;
}

extern "system" fn succeed() -> vk::Result {
    vk::Result::SUCCESS
}

unsafe extern "system" fn create_pool(
    device: vk::Device,
    info: *const vk::QueryPoolCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    pool: *mut vk::QueryPool,
) -> vk::Result {
    let s_type = vk::StructureType::QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR;
    let selection = find::<vk::QueryPoolPerformanceCreateInfoKHR>((*info).next, s_type);
    let counter = selection.map(|it| COUNTERS[array((*it).counter_indices, 1)[0] as usize]);
    let info = counter.map_or(*info, |(_, pipeline_statistics, ..)| vk::QueryPoolCreateInfo {
        query_type: vk::QueryType::PIPELINE_STATISTICS,
        query_count: (*info).query_count,
        pipeline_statistics,
        ..Default::default()
    });
    let result = (device_commands().create_query_pool)(device, &info, allocator, pool);
    let mut pools = lock(&POOLS);
    pools.retain(|known| known.0 != *pool);
    pools.extend(counter.map(|counter| (*pool, counter.2)));
    result
}

unsafe extern "system" fn get_results(
    device: vk::Device,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    size: usize,
    data: *mut c_void,
    stride: u64,
    flags: vk::QueryResultFlags,
) -> vk::Result {
    let result = (device_commands().get_query_pool_results)(device, pool, first, count, size, data, stride, flags);
    if quirks().doubled_counts && flags.contains(vk::QueryResultFlags::_64) {
        (0..count as usize).for_each(|index| *data.byte_add(index * stride as usize).cast::<u64>() *= 2);
    }
    if lock(&POOLS).contains(&(pool, Storage::FLOAT32)) {
        for value in (0..count as usize).map(|index| data.byte_add(index * stride as usize).cast::<u32>()) {
            *value = (*value as f32).to_bits();
        }
    }
    result
}
