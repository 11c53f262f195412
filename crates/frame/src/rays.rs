//! The shaders and the binding tables of a ray launch.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{ObjectId, PipelineId};
use vkreel_codec::{Arena, match_call};
use vkreel_schema::args;
use vkreel_shader::Stage;
use vulkanalia::vk;

use crate::error::Result;
use crate::event::Event;
use crate::model::FrameModel;
use crate::objects::{BufferPlace, Objects};
use crate::shaders::Shader;

/// Which of a ray launch's four shader binding tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BindingTableKind {
    RayGeneration,
    Miss,
    Hit,
    Callable,
}

/// Where one binding table lies.
#[derive(Clone, Copy, Debug)]
pub struct TableRegion {
    pub kind: BindingTableKind,
    /// `None` if the address lies in no buffer.
    pub place: Option<BufferPlace>,
    pub stride: u64,
    pub size: u64,
}

/// One shader of a ray tracing pipeline, or one that has a ray query.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayShader {
    pub stage: Stage,
    /// The `index` that the shader queries take.
    pub index: usize,
    pub resource_id: ObjectId,
    pub name: String,
    pub entry_point: String,
}

impl RayShader {
    /// `all` are the shaders of its pipeline or its event.
    pub fn new(shader: &Arc<Shader>, all: &[Arc<Shader>], objects: &Objects) -> Self {
        let alike = all.iter().filter(|it| it.stage == shader.stage);
        Self {
            stage: shader.stage,
            index: alike.take_while(|it| !Arc::ptr_eq(it, shader)).count(),
            resource_id: shader.id,
            name: objects.name(shader.id),
            entry_point: shader.entry_point.clone(),
        }
    }
}

impl FrameModel {
    /// Whether a ray tracing pipeline leaves out all triangles, and whether it leaves out all boxes.
    pub fn skipped_primitives(&self, pipeline: PipelineId) -> [bool; 2] {
        use vk::PipelineCreateFlags2 as Flags;
        let arena = Arena::new();
        let flags = || {
            let object = self.objects.get(pipeline)?;
            let call = object.creation_call().decode(&arena).ok()?;
            let args = call.try_args::<args::CreateRayTracingPipelinesKHR>()?;
            let info = args.list(|it| &it.create_infos).refs().nth(object.index)?;
            let wider = info.find::<vk::PipelineCreateFlags2CreateInfo>().map(|it| it.flags);
            Some(wider.unwrap_or(Flags::from_bits_truncate(info.flags.bits().into())))
        };
        let flags = flags().unwrap_or_default();
        [Flags::RAY_TRACING_SKIP_TRIANGLES_KHR, Flags::RAY_TRACING_SKIP_AABBS_KHR].map(|it| flags.contains(it))
    }

    /// The tables that are not empty, of those that a `VkTraceRaysIndirectCommand2KHR` gives.
    pub fn indirect_binding_tables(&self, event: &Event, command: &[u8]) -> Vec<TableRegion> {
        let word = |index: usize| command.as_chunks().0.get(index).copied().map_or(0, u64::from_le_bytes);
        let region = |first: usize, stride: usize| vk::StridedDeviceAddressRegionKHR {
            device_address: word(first),
            size: word(first + 1),
            stride: word(stride),
        };
        // The ray generation table has one record, and so no stride of its own.
        self.table_regions(event, [region(0, 1), region(2, 4), region(5, 7), region(8, 10)])
    }

    fn table_regions(&self, event: &Event, regions: [vk::StridedDeviceAddressRegionKHR; 4]) -> Vec<TableRegion> {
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
                let place = self.buffer_place(event, device_address);
                (size != 0 && device_address != 0).then_some(TableRegion {
                    kind,
                    place,
                    stride,
                    size,
                })
            });
        tables.collect()
    }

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
        Ok(self.table_regions(event, regions.map(|region| region.map(|it| *it).unwrap_or_default())))
    }

    /// Where `vkCmdTraceRaysIndirect2KHR` finds its tables.
    pub fn indirect_tables_place(&self, event: &Event) -> Result<Option<BufferPlace>> {
        let arena = Arena::new();
        let call = self.decode(event, &arena)?;
        Ok(match_call! { call;
            CmdTraceRaysIndirect2KHR(it) => self.buffer_place(event, it.indirect_device_address),
            _ => None,
        })
    }
}
