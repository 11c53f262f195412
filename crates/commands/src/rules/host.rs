//! Calls on the host that reach the contents of no resource.

use vkreel_schema::{Command, Level, Returns, Type};

use crate::class::Class;
use crate::description::Describer;

rules! {
    _out;
    _ => {
        BindBufferMemory2 | BindImageMemory2: Class::BindMemory,
        UpdateDescriptorSets | UpdateDescriptorSetWithTemplate: Class::UpdateDescriptors,
        AllocateCommandBuffers | AllocateDescriptorSets | AllocateMemory: Class::Allocate,
        EnumeratePhysicalDevices | EnumeratePhysicalDeviceGroups | GetDeviceQueue2 | GetSwapchainImagesKHR
        | GetDisplayModePropertiesKHR | GetDisplayModeProperties2KHR | GetDisplayPlaneSupportedDisplaysKHR
        | GetPhysicalDeviceDisplayPropertiesKHR | GetPhysicalDeviceDisplayProperties2KHR
        | GetDrmDisplayEXT | GetRandROutputDisplayEXT | GetWinrtDisplayNV: Class::Retrieve,
        DeferredOperationJoinKHR | DeviceWaitIdle | GetDeferredOperationResultKHR | GetEventStatus | GetFenceStatus
        | GetPipelinePropertiesEXT | QueueWaitIdle | WaitForFences | WaitForPresentKHR | WaitForPresent2KHR
        | WaitSemaphores: Class::Observe,
        AcquireDrmDisplayEXT | AcquireProfilingLockKHR | AcquireXlibDisplayEXT: Class::Observe,
        // Their results lie behind pointers in structs that they read.
        WriteResourceDescriptorsEXT | WriteSamplerDescriptorsEXT: Class::Observe,
        UnregisterCustomBorderColorEXT | UpdateIndirectExecutionSetPipelineEXT
        | UpdateIndirectExecutionSetShaderEXT: Class::Control,
        AntiLagUpdateAMD | DebugMarkerSetObjectTagEXT | DebugReportMessageEXT | DisplayPowerControlEXT
        | FlushMappedMemoryRanges | ImportFenceFdKHR | ImportSemaphoreFdKHR | InvalidateMappedMemoryRanges
        | LatencySleepNV | MapMemory2 | MergePipelineCaches | MergeValidationCachesEXT | QueueNotifyOutOfBandNV
        | ReleaseDisplayEXT | ReleaseProfilingLockKHR | ReleaseSwapchainImagesKHR | ResetCommandBuffer
        | ResetCommandPool | ResetDescriptorPool | ResetEvent | ResetFences | SetDebugUtilsObjectNameEXT
        | SetDebugUtilsObjectTagEXT | SetDeviceMemoryPriorityEXT | SetEvent | SetHdrMetadataEXT | SetLatencyMarkerNV
        | SetLatencySleepModeNV | SetLocalDimmingAMD | SetPrivateData | SetSwapchainPresentTimingQueueSizeEXT
        | SignalSemaphore | SubmitDebugUtilsMessageEXT | TrimCommandPool | UnmapMemory2: Class::Control,
    }
}

/// The class of a call that only makes or destroys objects, or returns values. Its parameters tell which.
pub(super) const fn class_by_parameters(command: Command) -> Option<Class> {
    let info = command.info();
    let mut class = if matches!(info.returns, Returns::Address | Returns::Number) {
        Some(Class::Observe)
    } else {
        None
    };
    let mut members = info.params.members;
    while let [member, rest @ ..] = members {
        match member.ty {
            _ if matches!(info.level, Level::Recorded) => return None,
            _ if member.is_destroyed => return Some(Class::Destroy),
            Type::Handle(_) if member.is_output => return Some(Class::Create),
            _ if member.is_output => class = Some(Class::Observe),
            _ => {}
        }
        members = rest;
    }
    class
}
