//! Counts of a recording's calls and of the values in them.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::items::{flag_names, format_name};
use crate::history::{Function, History, ImageShape, NONE, Request, Resource, Shape};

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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FieldCounts {
    /// `function`, or a member of a create info, such as `image.format`.
    pub field: String,
    /// The commonest first.
    pub values: Vec<ValueCount>,
}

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

fn field(field: &str, values: &mut dyn Iterator<Item = u32>, show: &dyn Fn(u32) -> String) -> FieldCounts {
    let values = tally(values)
        .into_iter()
        .map(|(value, count)| ValueCount {
            value: show(value),
            count,
        })
        .collect();
    FieldCounts {
        field: field.to_owned(),
        values,
    }
}

impl History {
    /// With `has_fields`, also counts each function and each value of the create infos.
    pub fn statistics(&self, has_fields: bool) -> AllocationStatistics {
        let threads = tally(
            self.calls
                .iter()
                .filter(|call| call.function.is_some())
                .map(|call| call.thread),
        );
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
        self.listed()
            .iter()
            .filter(|resource| matches!(resource.shape, Shape::Buffer { .. }))
    }

    fn images(&self) -> impl Iterator<Item = &ImageShape> {
        self.listed().iter().filter_map(|resource| {
            if let Shape::Image(image) = &resource.shape {
                Some(image)
            } else {
                None
            }
        })
    }

    fn fields(&self) -> Vec<FieldCounts> {
        let requests = || self.resources.iter().map(|resource| &resource.request);
        let number = |value: u32| value.to_string();
        let hex = |value: u32| format!("{value:#x}");
        let flags = |name: &'static str, prefix: &'static str| {
            move |bits| {
                if bits == 0 {
                    "none".to_owned()
                } else {
                    flag_names(name, prefix, bits).join(" | ")
                }
            }
        };
        let properties = flags("VkMemoryPropertyFlagBits", "VK_MEMORY_PROPERTY_");
        let size_class = |size: u64| size.next_power_of_two().ilog2();
        let up_to = |power: u32| format!("up to {}", 1u64 << power);
        let functions = &mut self.calls.iter().filter_map(|call| Some(call.function? as u32));
        let fields = [
            field("function", functions, &|index| {
                Function::ALL[index as usize].name().to_owned()
            }),
            field("allocation.flags", &mut requests().map(|it| it.flags), &hex),
            field("allocation.usage", &mut requests().map(|it| it.usage), &|usage| {
                Request::USAGES[usage as usize].to_owned()
            }),
            field(
                "allocation.requiredFlags",
                &mut requests().map(|it| it.required),
                &properties,
            ),
            field(
                "allocation.preferredFlags",
                &mut requests().map(|it| it.preferred),
                &properties,
            ),
            field(
                "allocation.memoryTypeBits",
                &mut requests().map(|it| it.type_bits),
                &hex,
            ),
            field(
                "allocation.pool",
                &mut requests().map(|it| (it.pool != NONE).into()),
                &|it| ["default", "custom"][it as usize].to_owned(),
            ),
            field(
                "buffer.size",
                &mut self.buffers().map(|it| size_class(it.requirements.size)),
                &up_to,
            ),
            field(
                "buffer.usage",
                &mut self.buffers().map(|it| it.shape.usage()),
                &flags("VkBufferUsageFlagBits", "VK_BUFFER_USAGE_"),
            ),
            field("image.format", &mut self.images().map(|it| it.format), &format_name),
            field(
                "image.width",
                &mut self.images().map(|it| size_class(it.extent[0].into())),
                &up_to,
            ),
            field(
                "image.height",
                &mut self.images().map(|it| size_class(it.extent[1].into())),
                &up_to,
            ),
            field("image.mipLevels", &mut self.images().map(|it| it.mips), &number),
            field("image.arrayLayers", &mut self.images().map(|it| it.layers), &number),
            field("image.samples", &mut self.images().map(|it| it.samples), &number),
            field(
                "image.usage",
                &mut self.images().map(|it| it.usage),
                &flags("VkImageUsageFlagBits", "VK_IMAGE_USAGE_"),
            ),
            field("pool.flags", &mut self.pools.iter().map(|it| it.flags), &hex),
            field(
                "pool.blockSize",
                &mut self.pools.iter().map(|it| size_class(it.block_size)),
                &up_to,
            ),
        ];
        fields.into_iter().filter(|field| !field.values.is_empty()).collect()
    }
}
