//! Commands that have a newer form. The schema has already made one command of those that only differ in name.

use std::sync::LazyLock;

use vkreel_codec::{Arena, Call, Conversion, Fill};
use vkreel_schema::Command;
use vulkanalia::vk::{self, ShaderStageFlags as Stages};

/// The members that a newer form has renamed or added.
const FILLS: &[(&str, Fill)] = &[
    ("bindInfoCount", Fill::Constant(1)),
    ("deviceMask", Fill::Constant(1)),
    ("objectHandle", Fill::Member("object")),
    ("pLabelInfo", Fill::Member("pMarkerInfo")),
    ("pLabelName", Fill::Member("pMarkerName")),
    ("size", Fill::Constant(vk::WHOLE_SIZE)),
    ("stage", Fill::Member("pipelineStage")),
    ("stageFlags", Fill::Derived("pipelineBindPoint", stage_bits)),
];

/// The command that says all that this one does, which is itself unless a later version or extension has replaced it.
///
/// Barriers and submits keep both forms, as the newer ones arrange the same facts otherwise. [`barriers`](crate::barriers)
/// and [`submitted_batches`](crate::submitted_batches) read either.
pub const fn newest(command: Command) -> Command {
    use Command::*;
    match command {
        AcquireNextImageKHR => AcquireNextImage2KHR,
        BindBufferMemory => BindBufferMemory2,
        BindImageMemory => BindImageMemory2,
        CmdBeginQuery => CmdBeginQueryIndexedEXT,
        CmdBeginRenderPass => CmdBeginRenderPass2,
        CmdBindDescriptorBufferEmbeddedSamplersEXT => CmdBindDescriptorBufferEmbeddedSamplers2EXT,
        CmdBindDescriptorSets => CmdBindDescriptorSets2,
        CmdBindIndexBuffer => CmdBindIndexBuffer2,
        CmdBindVertexBuffers => CmdBindVertexBuffers2,
        CmdBlitImage => CmdBlitImage2,
        CmdCopyBuffer => CmdCopyBuffer2,
        CmdCopyBufferToImage => CmdCopyBufferToImage2,
        CmdCopyImage => CmdCopyImage2,
        CmdCopyImageToBuffer => CmdCopyImageToBuffer2,
        CmdDebugMarkerBeginEXT => CmdBeginDebugUtilsLabelEXT,
        CmdDebugMarkerEndEXT => CmdEndDebugUtilsLabelEXT,
        CmdDebugMarkerInsertEXT => CmdInsertDebugUtilsLabelEXT,
        CmdDispatch => CmdDispatchBase,
        CmdEndQuery => CmdEndQueryIndexedEXT,
        CmdEndRenderPass => CmdEndRenderPass2,
        CmdEndRendering => CmdEndRendering2KHR,
        CmdNextSubpass => CmdNextSubpass2,
        CmdPushConstants => CmdPushConstants2,
        CmdPushDescriptorSet => CmdPushDescriptorSet2,
        CmdPushDescriptorSetWithTemplate => CmdPushDescriptorSetWithTemplate2,
        CmdResetEvent => CmdResetEvent2,
        CmdResolveImage => CmdResolveImage2,
        CmdSetDepthBias => CmdSetDepthBias2EXT,
        CmdSetDescriptorBufferOffsetsEXT => CmdSetDescriptorBufferOffsets2EXT,
        CmdWriteBufferMarkerAMD => CmdWriteBufferMarker2AMD,
        CmdWriteTimestamp => CmdWriteTimestamp2,
        CreateRenderPass => CreateRenderPass2,
        DebugMarkerSetObjectNameEXT => SetDebugUtilsObjectNameEXT,
        GetDeviceQueue => GetDeviceQueue2,
        MapMemory => MapMemory2,
        UnmapMemory => UnmapMemory2,
        _ => command,
    }
}

/// The call as one of its [`newest`] command. It is for reading: a driver may lack that command, and a chain keeps
/// the structs of the older form.
#[inline]
pub fn newest_form<'a>(call: Call<'a>, arena: &'a Arena) -> Call<'a> {
    static CONVERSIONS: LazyLock<Vec<Option<Conversion>>> = LazyLock::new(|| {
        let conversion = |old: Command| (newest(old) != old).then(|| Conversion::new(old, newest(old), FILLS));
        Command::all().iter().copied().map(conversion).collect()
    });
    CONVERSIONS[call.command() as usize]
        .as_ref()
        .map_or(call, |conversion| conversion.apply(call, arena))
}

/// Every shader stage of a bind point; none for a vendor's.
pub fn stages_of(bind_point: vk::PipelineBindPoint) -> Stages {
    match bind_point {
        vk::PipelineBindPoint::GRAPHICS => Stages::ALL_GRAPHICS | Stages::TASK_EXT | Stages::MESH_EXT,
        vk::PipelineBindPoint::COMPUTE => Stages::COMPUTE,
        vk::PipelineBindPoint::RAY_TRACING_KHR => {
            let hits = Stages::ANY_HIT_KHR | Stages::CLOSEST_HIT_KHR | Stages::INTERSECTION_KHR;
            hits | Stages::RAYGEN_KHR | Stages::MISS_KHR | Stages::CALLABLE_KHR
        }
        _ => Stages::empty(),
    }
}

fn stage_bits(bind_point: u32) -> u32 {
    stages_of(vk::PipelineBindPoint::from_raw(bind_point.cast_signed())).bits()
}
