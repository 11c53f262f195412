//! The frame's images, buffers and other objects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use vkreel_codec::ids::{BufferId, EventId, ImageId, ObjectId};
use vkreel_schema::format_info;
use vkreel_shader::Stage;
use vkreel_state::{Buffer, Image, Object};
use vulkanalia::vk;

use super::UsedRange;
use crate::lookups::{NameFilter, usages_of};
use crate::model::{Objects, Usage, UsageScanner, UseBasis};
use crate::values::{Flags, Named, ResourceRef};
use crate::{GpuUse, Inspector, Query, Result};

/// The living objects whose name holds some text, each with that name.
fn named<'a>(objects: &'a Objects, filter: &Option<String>) -> impl Iterator<Item = (&'a Object, String)> + use<'a> {
    let filter = NameFilter::new(filter);
    let all = objects
        .living()
        .into_iter()
        .map(|object| (object, objects.name(object.id)));
    all.filter(move |(_, name)| filter.matches(name))
}

/// The images that are alive during the frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListTextures {
    /// Only those whose name holds this text, in any letter case.
    pub filter: Option<String>,
}

/// The images that are alive during the frame and pass the filter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextureList {
    pub count: usize,
    pub textures: Vec<TextureEntry>,
}

/// An image's shape, format and usage.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextureEntry {
    pub resource_id: ImageId,
    /// The debug name, or else the type and the id.
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    /// Each face of a cube counts.
    pub array_size: u32,
    pub mips: u32,
    pub samples: u32,
    pub format: Named<vk::Format>,
    /// 1, 2 or 3.
    pub dimension: u32,
    pub is_cube: bool,
    pub is_swapchain: bool,
    /// The size of its texels, tightly packed. A driver may take more.
    pub byte_size: u64,
    /// The usage that the program gave it.
    pub creation_flags: Flags<vk::ImageUsageFlags>,
}

impl TextureEntry {
    /// Describes an image under the given id and name.
    pub fn new(resource_id: ImageId, name: String, image: &Image) -> Self {
        let mip_size = |mip| {
            let Some(format) = format_info(image.format) else {
                return 0;
            };
            let aspect_size = |aspect| {
                let extent = image.mip_extent(mip);
                let [across, down] = format
                    .plane(aspect)
                    .map_or([1, 1], |plane| [plane.width_divisor, plane.height_divisor]);
                let extent = vk::Extent3D {
                    width: extent.width / across,
                    height: extent.height / down,
                    ..extent
                };
                format.copy_size(aspect, extent, image.layers, [0, 0])
            };
            format
                .aspects()
                .into_iter()
                .map(aspect_size)
                .fold(0, u64::saturating_add)
        };
        Self {
            resource_id,
            name,
            width: image.extent.width,
            height: image.extent.height,
            depth: image.extent.depth,
            array_size: image.layers,
            mips: image.mips,
            samples: image.samples,
            format: Named(image.format),
            dimension: image.image_type.as_raw().cast_unsigned().saturating_add(1),
            is_cube: image.flags.contains(vk::ImageCreateFlags::CUBE_COMPATIBLE),
            is_swapchain: image.swapchain.is_some(),
            byte_size: (0..image.mips)
                .map(mip_size)
                .fold(0, u64::saturating_add)
                .saturating_mul(image.samples.into()),
            creation_flags: Flags(image.usage),
        }
    }
}

impl Query for ListTextures {
    const NAME: &'static str = "list_textures";
    const GPU: GpuUse = GpuUse::Never;
    type Output = TextureList;

    fn run(&self, frame: &Inspector) -> Result<TextureList> {
        let objects = frame.model()?.objects();
        let describe =
            |(object, name): (&Object, _)| Some(TextureEntry::new(object.id.cast(), name, objects.image(object.id)?));
        let textures: Vec<_> = named(objects, &self.filter).filter_map(describe).collect();
        Ok(TextureList {
            count: textures.len(),
            textures,
        })
    }
}

/// The buffers that are alive during the frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListBuffers {
    /// Only those whose name holds this text, in any letter case.
    pub filter: Option<String>,
}

/// The buffers that are alive during the frame and pass the filter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BufferList {
    pub count: usize,
    pub buffers: Vec<BufferEntry>,
}

/// A buffer's size, address and usage.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BufferEntry {
    pub resource_id: BufferId,
    /// The debug name, or else the type and the id.
    pub name: String,
    /// In bytes.
    pub length: u64,
    /// Its device address in hexadecimal, if the program asked for it.
    pub address: Option<String>,
    /// The usage that the program gave it.
    pub creation_flags: Flags<vk::BufferUsageFlags>,
}

impl BufferEntry {
    fn new(resource_id: BufferId, name: String, buffer: &Buffer) -> Self {
        let address = buffer.address.map(|address| format!("{address:#x}"));
        Self {
            resource_id,
            name,
            length: buffer.size,
            address,
            creation_flags: Flags(buffer.usage),
        }
    }
}

impl Query for ListBuffers {
    const NAME: &'static str = "list_buffers";
    const GPU: GpuUse = GpuUse::Never;
    type Output = BufferList;

    fn run(&self, frame: &Inspector) -> Result<BufferList> {
        let objects = frame.model()?.objects();
        let describe =
            |(object, name): (&Object, _)| Some(BufferEntry::new(object.id.cast(), name, objects.buffer(object.id)?));
        let buffers: Vec<_> = named(objects, &self.filter).filter_map(describe).collect();
        Ok(BufferList {
            count: buffers.len(),
            buffers,
        })
    }
}

/// The images and buffers that are alive during the frame, or every object.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListResources {
    /// Only those whose name holds this text, in any letter case.
    pub filter: Option<String>,
    /// Also views, samplers, pipelines and all other objects.
    #[serde(default)]
    pub all: bool,
}

/// The images and buffers, or all objects, that are alive during the frame and pass the filter.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceList {
    pub count: usize,
    pub resources: Vec<ResourceEntry>,
}

/// An object of any type, in brief.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceEntry {
    pub resource_id: ObjectId,
    /// The debug name, or else the type and the id.
    pub name: String,
    /// Such as `IMAGE` or `BUFFER`.
    #[serde(rename = "type")]
    pub object_type: Named<vk::ObjectType>,
}

impl ResourceEntry {
    fn new((object, name): (&Object, String)) -> Self {
        Self {
            resource_id: object.id,
            name,
            object_type: Named(object.object_type),
        }
    }
}

impl Query for ListResources {
    const NAME: &'static str = "list_resources";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ResourceList;

    fn run(&self, frame: &Inspector) -> Result<ResourceList> {
        let mut resources: Vec<_> = named(frame.model()?.objects(), &self.filter)
            .map(ResourceEntry::new)
            .collect();
        resources
            .retain(|entry| self.all || matches!(*entry.object_type, vk::ObjectType::IMAGE | vk::ObjectType::BUFFER));
        Ok(ResourceList {
            count: resources.len(),
            resources,
        })
    }
}

/// The call that made an object, such as a sampler, and the objects that it was made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetResource {
    /// Any object.
    pub resource_id: ResourceRef,
}

/// One object, with the call that made it and the objects that it was made from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceDetails {
    #[serde(flatten)]
    pub resource: ResourceEntry,
    /// Null unless the program named it.
    pub debug_name: Option<String>,
    /// Null unless it is an image.
    pub texture: Option<TextureEntry>,
    /// Null unless it is a buffer.
    pub buffer: Option<BufferEntry>,
    pub made_from: Vec<ResourceEntry>,
    pub call: String,
    /// By Vulkan's own names, as `vkreel calls` gives them.
    pub args: Map<String, Value>,
}

impl Query for GetResource {
    const NAME: &'static str = "get_resource";
    const GPU: GpuUse = GpuUse::Never;
    type Output = ResourceDetails;

    fn run(&self, frame: &Inspector) -> Result<ResourceDetails> {
        let objects = frame.model()?.objects();
        let entry = |object: &Object| ResourceEntry::new((object, objects.name(object.id)));
        let object = objects.find_object(&self.resource_id, &[])?;
        let call = object.creation_call();
        Ok(ResourceDetails {
            resource: entry(object),
            texture: objects
                .image(object.id)
                .map(|image| TextureEntry::new(object.id.cast(), objects.name(object.id), image)),
            buffer: objects
                .buffer(object.id)
                .map(|it| BufferEntry::new(object.id.cast(), objects.name(object.id), it)),
            debug_name: object.name.clone(),
            made_from: object
                .dependencies
                .iter()
                .filter_map(|id| objects.get(*id))
                .map(entry)
                .collect(),
            call: call.entry.name().to_owned(),
            args: vkreel_format::json::args(call.command(), call.args)?,
        })
    }
}

/// The events that use a resource, and how.
///
/// Elements of descriptor arrays and data behind device addresses count if the shaders really reach them, which one
/// replay of the frame measures. A single descriptor counts if the shader's code refers to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetResourceUsage {
    /// An image, a buffer, an acceleration structure, a sampler, a shader or a pipeline.
    pub resource_id: ResourceRef,
    /// The most uses to give.
    pub limit: Option<usize>,
    /// Shows what may be used, which needs no GPU, in place of measuring what is.
    #[serde(default)]
    pub may_use: bool,
}

/// The uses of one resource, in the frame's order.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ResourceUsage {
    pub resource_id: ObjectId,
    pub name: String,
    /// All uses, whatever the limit.
    pub count: usize,
    pub usages: Vec<ResourceUse>,
    /// Events that may use it too: vkreel cannot tell what their commands reach.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_event_ids: Vec<EventId>,
    #[serde(flatten)]
    pub basis: UseBasis,
}

/// One way in which an event uses the resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResourceUse {
    pub event_id: EventId,
    pub usage: Usage,
    pub stage: Option<Stage>,
    /// The bytes that are reached through device addresses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<UsedRange>,
}

impl Query for GetResourceUsage {
    const NAME: &'static str = "get_resource_usage";
    const GPU: GpuUse = GpuUse::Sometimes;
    type Output = ResourceUsage;

    fn run(&self, frame: &Inspector) -> Result<ResourceUsage> {
        let model = frame.model()?;
        let resource_id = model.objects().viewed(model.objects().find(&self.resource_id, &[])?);
        let (measured, basis) = frame.use_of(resource_id, self.may_use)?;
        let mut scanner = UsageScanner::measured(model, &measured);
        let mut usages = Vec::new();
        for event in model.events() {
            for (usage, stage) in usages_of(&mut scanner, event, resource_id)? {
                usages.push(ResourceUse {
                    event_id: event.id,
                    usage,
                    stage,
                    ranges: UsedRange::all(model, (event, measured.at(event)), (stage, resource_id.cast()))?,
                });
            }
        }
        let count = usages.len();
        usages.truncate(self.limit.unwrap_or(count));
        Ok(ResourceUsage {
            resource_id,
            name: model.objects().name(resource_id),
            count,
            usages,
            unknown_event_ids: model.unknown_events().map(|event| event.id).collect(),
            basis,
        })
    }
}
