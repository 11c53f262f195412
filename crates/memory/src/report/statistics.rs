//! Counts of a recording's calls and of the values in them.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::{flag_names, format_name};
use crate::history::{Function, History, ImageParams, MemoryKind, NONE, Pool, Request, Resource};

/// For a capture, these describe the VMA calls that are inferred from it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AllocationStatistics {
    pub calls: u64,
    /// The time of the last call in the program.
    pub seconds: f64,
    pub threads: usize,
    /// The part of the calls, from 0 to 1, that one thread made.
    pub busiest_thread_share: f64,
    pub buffers: usize,
    pub images: usize,
    pub linear_images: usize,
    pub pools: usize,
    pub fields: Vec<FieldCounts>,
}

/// How often each value of one field occurs among the calls.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FieldCounts {
    /// `function`, or a member of a create info, such as `image.format`.
    pub field: String,
    /// The commonest first.
    pub values: Vec<ValueCount>,
}

/// One value of a field, and how often it occurs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ValueCount {
    pub value: String,
    pub count: u64,
}

fn tally<T: Hash + Ord + Copy>(values: impl Iterator<Item = T>) -> Vec<(T, u64)> {
    let mut counts = FxHashMap::default();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|(value, count)| (Reverse(*count), *value));
    counts
}

/// The least power of two that is as large.
fn size_class(size: u64) -> u32 {
    size.next_power_of_two().ilog2()
}

/// How a field's values are shown.
type Show<'a> = &'a dyn Fn(u32) -> String;

fn field(name: &str, values: impl Iterator<Item = u32>, show: Show) -> FieldCounts {
    let row = |(value, count)| ValueCount {
        value: show(value),
        count,
    };
    FieldCounts {
        field: name.to_owned(),
        values: tally(values).into_iter().map(row).collect(),
    }
}

impl History {
    /// With `has_fields`, also counts each function and each value of the create infos.
    pub fn statistics(&self, has_fields: bool) -> AllocationStatistics {
        let calls = self.calls.iter().filter(|call| call.function.is_some());
        let threads = tally(calls.map(|call| call.thread));
        let calls = threads.iter().map(|(_, count)| count).sum::<u64>();
        AllocationStatistics {
            calls,
            seconds: self.calls.last().map_or(0.0, |call| call.seconds),
            threads: threads.len(),
            busiest_thread_share: threads.first().map_or(0.0, |(_, count)| *count as f64 / calls as f64),
            buffers: self.buffers().count(),
            images: self.images().count(),
            linear_images: self.images().filter(|image| image.tiling == 1).count(),
            pools: self.pools.len(),
            fields: if has_fields { self.fields() } else { Vec::new() },
        }
    }

    fn buffers(&self) -> impl Iterator<Item = &Resource> {
        self.listed().iter().filter(|it| it.params.kind() == MemoryKind::Buffer)
    }

    fn images(&self) -> impl Iterator<Item = &ImageParams> {
        self.listed().iter().filter_map(|resource| resource.params.image())
    }

    fn fields(&self) -> Vec<FieldCounts> {
        let requests = || self.resources.iter().map(|resource| &resource.request);
        let request = |name, value: fn(&Request) -> u32, show: Show| field(name, requests().map(value), show);
        let buffer = |name, value: fn(&Resource) -> u32, show: Show| field(name, self.buffers().map(value), show);
        let image = |name, value: fn(&ImageParams) -> u32, show: Show| field(name, self.images().map(value), show);
        let pool = |name, value: fn(&Pool) -> u32, show: Show| field(name, self.pools.iter().map(value), show);

        let number = |value: u32| value.to_string();
        let hex = |value: u32| format!("{value:#x}");
        let up_to = |power: u32| format!("up to {}", 1u64 << power);
        let flags = |name: &str, prefix: &str, bits| match bits {
            0 => "none".to_owned(),
            _ => flag_names(name, prefix, bits).join(" | "),
        };
        let properties = |bits| flags("VkMemoryPropertyFlagBits", "VK_MEMORY_PROPERTY_", bits);
        let buffer_usage = |bits| flags("VkBufferUsageFlagBits", "VK_BUFFER_USAGE_", bits);
        let image_usage = |bits| flags("VkImageUsageFlagBits", "VK_IMAGE_USAGE_", bits);
        let function = |index: u32| Function::ALL[index as usize].name().to_owned();
        let memory_usage = |usage: u32| Request::USAGES[usage as usize].to_owned();
        let pool_kind = |is_custom: u32| ["default", "custom"][is_custom as usize].to_owned();

        let functions = self.calls.iter().filter_map(|call| Some(call.function? as u32));
        let fields = [
            field("function", functions, &function),
            request("allocation.flags", |it| it.flags, &hex),
            request("allocation.usage", |it| it.usage, &memory_usage),
            request("allocation.requiredFlags", |it| it.required, &properties),
            request("allocation.preferredFlags", |it| it.preferred, &properties),
            request("allocation.memoryTypeBits", |it| it.type_bits, &hex),
            request("allocation.pool", |it| (it.pool != NONE).into(), &pool_kind),
            buffer("buffer.size", |it| size_class(it.requirements.size), &up_to),
            buffer("buffer.usage", |it| it.params.usage(), &buffer_usage),
            image("image.format", |it| it.format, &format_name),
            image("image.width", |it| size_class(it.extent[0].into()), &up_to),
            image("image.height", |it| size_class(it.extent[1].into()), &up_to),
            image("image.mipLevels", |it| it.mips, &number),
            image("image.arrayLayers", |it| it.layers, &number),
            image("image.samples", |it| it.samples, &number),
            image("image.usage", |it| it.usage, &image_usage),
            pool("pool.flags", |it| it.flags, &hex),
            pool("pool.blockSize", |it| size_class(it.block_size), &up_to),
        ];
        fields.into_iter().filter(|field| !field.values.is_empty()).collect()
    }
}
