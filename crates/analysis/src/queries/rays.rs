//! Ray launches, and builds of acceleration structures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId, PipelineId};
use vkreel_commands::{INDIRECT_TABLES_SIZE, INSTANCE_SIZE};

use crate::model::{Action, ActionFlag, BindPoint, BindingTableKind, Event, GroupHandle, Pipeline, RayShader};
use crate::model::{StructureBuild, StructureGeometry, TableRegion};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

const DEFAULT_LIMIT: u64 = 1024;
/// The bytes of a record's data that are given. A table whose stride is 0 has one record as large as itself.
const MAX_RECORD_DATA: u64 = 4096;

/// The given or the selected action, or else the last with the flag.
fn action_with<'a>(
    frame: &'a Inspector,
    event_id: Option<EventId>,
    flag: ActionFlag,
    what: &str,
) -> Result<&'a Action> {
    let model = frame.model()?;
    let test = |action: &Action| action.flags.has(flag);
    let last = || Some(model.actions().iter().rfind(|action| test(action))?.event.id);
    let event = frame.event(event_id.or(frame.selected_event()).or_else(last))?;
    model.action_where(event.id, what, test)
}

/// Where no replay can start, the rest of an answer is still worth having.
fn note_of(reading: Result<()>, what: &str) -> Result<Option<String>> {
    match reading {
        Err(QueryError::Replay(cause)) => Ok(Some(format!("{what} cannot be read: {cause}"))),
        other => other.map(|()| None),
    }
}

/// The shader groups of a ray launch, and the records of its binding tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetRayTracingState {
    /// A ray launch; by default the selected event, or else the last launch.
    pub event_id: Option<EventId>,
    /// The most records to read of each table; 1024 by default. With 0 no GPU is needed.
    pub limit: Option<u64>,
}

/// The pipeline, the shader groups and the binding tables of a ray launch.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayTracingState {
    pub event_id: EventId,
    pub pipeline_id: PipelineId,
    pub pipeline_name: String,
    pub max_recursion_depth: u32,
    pub groups: Vec<RayGroup>,
    /// Those that are not empty.
    pub tables: Vec<BindingTable>,
    /// Why tables or records are missing.
    pub note: Option<String>,
}

/// A shader group, by its index in the pipeline.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayGroup {
    pub group: usize,
    pub shaders: Vec<RayShader>,
}

/// One shader binding table of a launch, with its first `limit` records.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BindingTable {
    pub kind: BindingTableKind,
    /// Null if the address lies in no buffer.
    pub resource_id: Option<BufferId>,
    pub byte_offset: u64,
    pub byte_stride: u64,
    pub record_count: u64,
    pub records: Vec<BindingRecord>,
}

/// One record of a shader binding table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BindingRecord {
    /// Null if the record does not start with the handle of one of the pipeline's groups.
    pub group: Option<u32>,
    /// What follows the handle, as 32-bit words without the zeros at the end.
    pub data: Vec<u32>,
}

impl Query for GetRayTracingState {
    const NAME: &'static str = "get_ray_tracing_state";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = RayTracingState;

    fn run(&self, frame: &Inspector) -> Result<RayTracingState> {
        let model = frame.model()?;
        let action = action_with(frame, self.event_id, ActionFlag::DispatchRay, "a ray launch")?;
        let objects = model.objects();
        let event = &action.event;
        let unbound = || QueryError::Unavailable(format!("no ray tracing pipeline is bound at event {}", event.id));
        let pipeline = model
            .state(event)?
            .pipeline(BindPoint::RayTracing)?
            .ok_or_else(unbound)?;
        let describe = |shader| RayShader::new(shader, &pipeline.shaders, objects);
        let groups = pipeline.groups.iter().enumerate();
        let groups = groups.map(|(group, shaders)| RayGroup {
            group,
            shaders: shaders.iter().map(describe).collect(),
        });
        let mut tables: Vec<_> = model.binding_tables(event)?.iter().map(BindingTable::new).collect();
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let mut read = || {
            if let Some(place) = model.indirect_tables_place(event)?.filter(|_| limit > 0) {
                let command = frame.read_buffer(event, place.resource_id, place.byte_offset, INDIRECT_TABLES_SIZE)?;
                tables.extend(
                    model
                        .indirect_binding_tables(event, &command)
                        .iter()
                        .map(BindingTable::new),
                );
            }
            tables
                .iter_mut()
                .try_for_each(|table| table.read(frame, event, &pipeline, limit))
        };
        let reading = read();
        let indirect = tables
            .is_empty()
            .then(|| "the launch finds its tables in a buffer, which was not read".to_owned());
        Ok(RayTracingState {
            event_id: event.id,
            pipeline_id: pipeline.id,
            pipeline_name: objects.name(pipeline.id),
            max_recursion_depth: pipeline.max_recursion_depth,
            groups: groups.collect(),
            tables,
            note: note_of(reading, "the records")?.or(indirect),
        })
    }
}

impl BindingTable {
    fn new(region: &TableRegion) -> Self {
        let byte_stride = if region.stride == 0 { region.size } else { region.stride };
        Self {
            kind: region.kind,
            resource_id: region.place.map(|place| place.resource_id),
            byte_offset: region.place.map_or(0, |place| place.byte_offset),
            byte_stride,
            record_count: region.size.div_ceil(byte_stride),
            records: Vec::new(),
        }
    }

    fn read(&mut self, frame: &Inspector, event: &Event, pipeline: &Pipeline, limit: u64) -> Result<()> {
        let (Some(buffer), objects) = (self.resource_id, frame.model()?.objects()) else {
            return Ok(());
        };
        let size = self.record_count.min(limit).saturating_mul(self.byte_stride);
        for record in frame
            .read_buffer_as_far_as_it_goes(event, buffer, self.byte_offset, size)?
            .chunks(self.byte_stride as usize)
        {
            let Some((handle, data)) = record.split_first_chunk::<{ size_of::<GroupHandle>() }>() else {
                break;
            };
            let words = data.as_chunks().0.iter().take(MAX_RECORD_DATA as usize / 4);
            let mut data: Vec<_> = words.copied().map(u32::from_le_bytes).collect();
            data.truncate(data.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1));
            self.records.push(BindingRecord {
                group: objects.shader_group(pipeline.id, handle),
                data,
            });
        }
        Ok(())
    }
}

/// The geometries and the instances from which a command builds acceleration structures.
///
/// `get_resource_usage` of a structure gives the events that build it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetAccelerationBuilds {
    /// A build; by default the selected event, or else the last build.
    pub event_id: Option<EventId>,
    /// The most instances to read of each structure; 1024 by default. With 0 no GPU is needed.
    pub limit: Option<u64>,
}

/// The acceleration structures that one command builds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AccelerationBuilds {
    pub event_id: EventId,
    pub builds: Vec<StructureBuild>,
    /// Why instances are missing.
    pub note: Option<String>,
}

impl Query for GetAccelerationBuilds {
    const NAME: &'static str = "get_acceleration_builds";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = AccelerationBuilds;

    fn run(&self, frame: &Inspector) -> Result<AccelerationBuilds> {
        let what = "a build of acceleration structures";
        let event = &action_with(frame, self.event_id, ActionFlag::BuildAccStruct, what)?.event;
        let mut builds = frame.model()?.structure_builds(event)?;
        let mut geometries = builds
            .iter_mut()
            .flat_map(|build| &mut build.geometries)
            .filter(|it| it.kind == "INSTANCES");
        let reading =
            geometries.try_for_each(|it| read_instances(it, frame, event, self.limit.unwrap_or(DEFAULT_LIMIT)));
        Ok(AccelerationBuilds {
            event_id: event.id,
            note: note_of(reading, "the instances")?,
            builds,
        })
    }
}

fn read_instances(geometry: &mut StructureGeometry, frame: &Inspector, event: &Event, limit: u64) -> Result<()> {
    let model = frame.model()?;
    let Some(place) = geometry.data else {
        return Ok(());
    };
    let size = limit
        .min(geometry.primitive_count.unwrap_or(0).into())
        .saturating_mul(geometry.byte_stride);
    let mut bytes = frame.read_buffer_as_far_as_it_goes(event, place.resource_id, place.byte_offset, size)?;
    if geometry.is_array_of_pointers {
        let read = |address: &[u8; 8]| match model.buffer_place(event, u64::from_le_bytes(*address)) {
            Some(place) => frame.read_buffer(event, place.resource_id, place.byte_offset, INSTANCE_SIZE as u64),
            None => Ok(vec![0; INSTANCE_SIZE]),
        };
        let instances = bytes.as_chunks().0.iter().map(read);
        bytes = instances.collect::<Result<Vec<_>>>()?.concat();
    }
    let decode = |bytes| model.structure_instance(event, bytes);
    geometry.instances = bytes.as_chunks().0.iter().map(decode).collect();
    Ok(())
}
