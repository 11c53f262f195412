//! The shader groups of a ray tracing pipeline, and the binding tables of a launch.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Arena, Call};
use vkreel_state::id;
use vulkanalia::vk;

use crate::Result;
use crate::{BufferPlace, Event, FrameModel, Objects, Shader};

/// Every driver's size.
pub type GroupHandle = [u8; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BindingTableKind {
    RayGeneration,
    Miss,
    Hit,
    Callable,
}

#[derive(Clone, Copy, Debug)]
pub struct TableRegion {
    pub kind: BindingTableKind,
    /// `None` if the address lies in no buffer.
    pub place: Option<BufferPlace>,
    pub stride: u64,
    pub size: u64,
}

/// The bytes at the start of a `VkTraceRaysIndirectCommand2KHR` that give its tables.
pub const INDIRECT_TABLES_SIZE: u64 = std::mem::offset_of!(vk::TraceRaysIndirectCommand2KHR, width) as u64;

/// The shaders that one record of a binding table selects.
pub type ShaderGroup = Vec<Arc<Shader>>;

impl Objects {
    pub(crate) fn keep_group_handles(&mut self, call: Call) {
        match_call! { call;
            GetRayTracingShaderGroupHandlesKHR(it) => {
                let handles = it.bytes(|it| &it.data).as_chunks().0.iter().take(it.group_count as usize);
                for (handle, group) in handles.zip(it.first_group..=u32::MAX) {
                    self.group_handles.entry((id(it.pipeline), *handle)).or_insert(group);
                }
            },
            _ => {},
        }
    }

    /// The group for which the driver gave the program this handle.
    pub fn shader_group(&self, pipeline: u64, handle: &GroupHandle) -> Option<u32> {
        self.group_handles.get(&(pipeline, *handle)).copied()
    }

    /// The tables that are not empty, of those that a `VkTraceRaysIndirectCommand2KHR` gives.
    pub fn indirect_binding_tables(&self, command: &[u8]) -> Vec<TableRegion> {
        let word = |index: usize| command.as_chunks().0.get(index).copied().map_or(0, u64::from_le_bytes);
        let region = |first: usize, stride: usize| vk::StridedDeviceAddressRegionKHR {
            device_address: word(first),
            size: word(first + 1),
            stride: word(stride),
        };
        // The ray generation table has one record, and so no stride of its own.
        self.table_regions([region(0, 1), region(2, 4), region(5, 7), region(8, 10)])
    }

    fn table_regions(&self, regions: [vk::StridedDeviceAddressRegionKHR; 4]) -> Vec<TableRegion> {
        use BindingTableKind::{Callable, Hit, Miss, RayGeneration};
        let tables = [RayGeneration, Miss, Hit, Callable]
            .into_iter()
            .zip(regions)
            .filter_map(|(kind, region)| {
                let vk::StridedDeviceAddressRegionKHR {
                    device_address,
                    stride,
                    size,
                } = region;
                let place = self.buffer_place(device_address);
                (size != 0 && device_address != 0).then_some(TableRegion {
                    kind,
                    place,
                    stride,
                    size,
                })
            });
        tables.collect()
    }
}

impl FrameModel {
    /// The tables that are not empty. `vkCmdTraceRaysIndirect2KHR` has none among its arguments.
    pub fn binding_tables(&self, event: &Event) -> Result<Vec<TableRegion>> {
        let arena = Arena::new();
        let call = self.decode(event, &arena)?;
        let regions = match_call! { call;
            CmdTraceRaysKHR | CmdTraceRaysIndirectKHR (it) => [
                it.get(|it| &it.raygen_shader_binding_table),
                it.get(|it| &it.miss_shader_binding_table),
                it.get(|it| &it.hit_shader_binding_table),
                it.get(|it| &it.callable_shader_binding_table),
            ],
            _ => [None; 4],
        };
        Ok(self
            .objects
            .table_regions(regions.map(|region| region.map(|it| *it).unwrap_or_default())))
    }

    /// Where `vkCmdTraceRaysIndirect2KHR` finds its tables.
    pub fn indirect_tables_place(&self, event: &Event) -> Result<Option<BufferPlace>> {
        let arena = Arena::new();
        let call = self.decode(event, &arena)?;
        Ok(match_call! { call;
            CmdTraceRaysIndirect2KHR(it) => self.objects.buffer_place(it.indirect_device_address),
            _ => None,
        })
    }
}
