// Written by `cargo xtask tables` from vk.xml 1.4.343. Do not edit.

use crate::table_words::*;

pub(crate) static STRUCTS: [Struct; 1202] = [
    s("VkAabbPositionsKHR", 24, None, 1, &[m("minX", 0, Scalar(F32), Value, 0), m("minY", 4, Scalar(F32), Value, 0), m("minZ", 8, Scalar(F32), Value, 0), m("maxX", 12, Scalar(F32), Value, 0), m("maxY", 16, Scalar(F32), Value, 0), m("maxZ", 20, Scalar(F32), Value, 0)]),
    s("VkAccelerationStructureBuildGeometryInfoKHR", 80, Some(1000150000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(5), Value, 0), m("flags", 20, Flags(24), Value, 6), m("mode", 24, Enum(25), Value, 6), m("srcAccelerationStructure", 32, Handle(1000150000), Value, 6), m("dstAccelerationStructure", 40, Handle(1000150000), Value, 6), m("geometryCount", 48, Scalar(U32), Value, 6), m("pGeometries", 56, Nested(11), Pointer(Count(7)), 2), m("ppGeometries", 64, Nested(11), Pointers(Count(7)), 2), m("scratchData", 72, Nested(250), Value, 6)]),
    s("VkAccelerationStructureBuildRangeInfoKHR", 16, None, 1, &[m("primitiveCount", 0, Scalar(U32), Value, 0), m("primitiveOffset", 4, Scalar(U32), Value, 0), m("firstVertex", 8, Scalar(U32), Value, 0), m("transformOffset", 12, Scalar(U32), Value, 0)]),
    s("VkAccelerationStructureBuildSizesInfoKHR", 40, Some(1000150020), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructureSize", 16, Scalar(U64), Value, 0), m("updateScratchSize", 24, Scalar(U64), Value, 0), m("buildScratchSize", 32, Scalar(U64), Value, 0)]),
    s("VkAccelerationStructureCaptureDescriptorDataInfoEXT", 32, Some(1000316009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructure", 16, Handle(1000150000), Value, 6), m("accelerationStructureNV", 24, Handle(1000165000), Value, 6)]),
    s("VkAccelerationStructureCreateInfoKHR", 64, Some(1000150017), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("createFlags", 16, Flags(2), Value, 6), m("buffer", 24, Handle(9), Value, 0), m("offset", 32, Scalar(U64), Value, 0), m("size", 40, Scalar(U64), Value, 0), m("type", 48, Enum(5), Value, 0), m("deviceAddress", 56, Scalar(Address), Value, 6)]),
    s("VkAccelerationStructureCreateInfoNV", 64, Some(1000165001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("compactedSize", 16, Scalar(U64), Value, 0), m("info", 24, Nested(16), Value, 0)]),
    s("VkAccelerationStructureDeviceAddressInfoKHR", 24, Some(1000150002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructure", 16, Handle(1000150000), Value, 0)]),
    s("VkAccelerationStructureGeometryAabbsDataKHR", 32, Some(1000150003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("data", 16, Nested(249), Value, 6), m("stride", 24, Scalar(U64), Value, 0)]),
    s("VkAccelerationStructureGeometryDataKHR", 64, None, 6, &[m("triangles", 0, Nested(15), Value, 0).when(&[0]), m("aabbs", 0, Nested(8), Value, 0).when(&[1]), m("instances", 0, Nested(10), Value, 0).when(&[2])]),
    s("VkAccelerationStructureGeometryInstancesDataKHR", 32, Some(1000150004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("arrayOfPointers", 16, Scalar(Bool), Value, 0), m("data", 24, Nested(249), Value, 6)]),
    s("VkAccelerationStructureGeometryKHR", 96, Some(1000150006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("geometryType", 16, Enum(125), Value, 0), m("geometry", 24, Nested(9), Selected(2), 0), m("flags", 88, Flags(123), Value, 6)]),
    s("VkAccelerationStructureGeometryLinearSweptSpheresDataNV", 96, Some(1000429009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexFormat", 16, Enum(113), Value, 0), m("vertexData", 24, Nested(249), Value, 0), m("vertexStride", 32, Scalar(U64), Value, 0), m("radiusFormat", 40, Enum(113), Value, 0), m("radiusData", 48, Nested(249), Value, 0), m("radiusStride", 56, Scalar(U64), Value, 0), m("indexType", 64, Enum(140), Value, 0), m("indexData", 72, Nested(249), Value, 0), m("indexStride", 80, Scalar(U64), Value, 0), m("indexingMode", 88, Enum(231), Value, 0), m("endCapsMode", 92, Enum(232), Value, 0)]),
    s("VkAccelerationStructureGeometryMotionTrianglesDataNV", 24, Some(1000327000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexData", 16, Nested(249), Value, 6)]),
    s("VkAccelerationStructureGeometrySpheresDataNV", 88, Some(1000429010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexFormat", 16, Enum(113), Value, 0), m("vertexData", 24, Nested(249), Value, 0), m("vertexStride", 32, Scalar(U64), Value, 0), m("radiusFormat", 40, Enum(113), Value, 0), m("radiusData", 48, Nested(249), Value, 0), m("radiusStride", 56, Scalar(U64), Value, 0), m("indexType", 64, Enum(140), Value, 0), m("indexData", 72, Nested(249), Value, 0), m("indexStride", 80, Scalar(U64), Value, 0)]),
    s("VkAccelerationStructureGeometryTrianglesDataKHR", 64, Some(1000150005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexFormat", 16, Enum(113), Value, 0), m("vertexData", 24, Nested(249), Value, 6), m("vertexStride", 32, Scalar(U64), Value, 0), m("maxVertex", 40, Scalar(U32), Value, 0), m("indexType", 44, Enum(140), Value, 0), m("indexData", 48, Nested(249), Value, 6), m("transformData", 56, Nested(249), Value, 6)]),
    s("VkAccelerationStructureInfoNV", 40, Some(1000165012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(5), Value, 0), m("flags", 20, Flags(24), Value, 6), m("instanceCount", 24, Scalar(U32), Value, 6), m("geometryCount", 28, Scalar(U32), Value, 6), m("pGeometries", 32, Nested(350), Pointer(Count(5)), 0)]),
    s("VkAccelerationStructureMemoryRequirementsInfoNV", 32, Some(1000165008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(3), Value, 0), m("accelerationStructure", 24, Handle(1000165000), Value, 0)]),
    s("VkAccelerationStructureMotionInfoNV", 24, Some(1000327002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxInstances", 16, Scalar(U32), Value, 0), m("flags", 20, Scalar(U32), Value, 6)]),
    s("VkAccelerationStructureTrianglesOpacityMicromapEXT", 72, Some(1000396009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("indexType", 16, Enum(140), Value, 0), m("indexBuffer", 24, Nested(249), Value, 6), m("indexStride", 32, Scalar(U64), Value, 0), m("baseTriangle", 40, Scalar(U32), Value, 0), m("usageCountsCount", 44, Scalar(U32), Value, 6), m("pUsageCounts", 48, Nested(490), Pointer(Count(6)), 2), m("ppUsageCounts", 56, Nested(490), Pointers(Count(6)), 2), m("micromap", 64, Handle(1000396000), Value, 6)]),
    s("VkAccelerationStructureVersionInfoKHR", 24, Some(1000150009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pVersionData", 16, Scalar(U8), Pointer(Fixed(32)), 0)]),
    s("VkAcquireNextImageInfoKHR", 56, Some(1000060010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchain", 16, Handle(1000001000), Value, 0), m("timeout", 24, Scalar(U64), Value, 0), m("semaphore", 32, Handle(5), Value, 6), m("fence", 40, Handle(7), Value, 6), m("deviceMask", 48, Scalar(U32), Value, 0)]),
    s("VkAcquireProfilingLockInfoKHR", 32, Some(1000116004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(9), Value, 6), m("timeout", 24, Scalar(U64), Value, 0)]),
    s("VkAllocationCallbacks", 48, None, 0, &[m("pUserData", 0, HostPointer, Value, 6), m("pfnAllocation", 8, HostPointer, Value, 6), m("pfnReallocation", 16, HostPointer, Value, 6), m("pfnFree", 24, HostPointer, Value, 6), m("pfnInternalAllocation", 32, HostPointer, Value, 6), m("pfnInternalFree", 40, HostPointer, Value, 6)]),
    s("VkAmigoProfilingSubmitInfoSEC", 32, Some(1000485001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("firstDrawTimestamp", 16, Scalar(U64), Value, 0), m("swapBufferTimestamp", 24, Scalar(U64), Value, 0)]),
    s("VkAndroidHardwareBufferFormatProperties2ANDROID", 72, Some(1000129006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("externalFormat", 24, Scalar(U64), Value, 0), m("formatFeatures", 32, Flags64(115), Value, 0), m("samplerYcbcrConversionComponents", 40, Nested(121), Value, 0), m("suggestedYcbcrModel", 56, Enum(246), Value, 0), m("suggestedYcbcrRange", 60, Enum(247), Value, 0), m("suggestedXChromaOffset", 64, Enum(28), Value, 0), m("suggestedYChromaOffset", 68, Enum(28), Value, 0)]),
    s("VkAndroidHardwareBufferFormatPropertiesANDROID", 72, Some(1000129002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("externalFormat", 24, Scalar(U64), Value, 0), m("formatFeatures", 32, Flags(114), Value, 0), m("samplerYcbcrConversionComponents", 36, Nested(121), Value, 0), m("suggestedYcbcrModel", 52, Enum(246), Value, 0), m("suggestedYcbcrRange", 56, Enum(247), Value, 0), m("suggestedXChromaOffset", 60, Enum(28), Value, 0), m("suggestedYChromaOffset", 64, Enum(28), Value, 0)]),
    s("VkAndroidHardwareBufferFormatResolvePropertiesANDROID", 24, Some(1000468002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorAttachmentFormat", 16, Enum(113), Value, 0)]),
    s("VkAndroidHardwareBufferPropertiesANDROID", 32, Some(1000129001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allocationSize", 16, Scalar(U64), Value, 0), m("memoryTypeBits", 24, Scalar(U32), Value, 0)]),
    s("VkAndroidHardwareBufferUsageANDROID", 24, Some(1000129000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("androidHardwareBufferUsage", 16, Scalar(U64), Value, 0)]),
    s("VkAndroidSurfaceCreateInfoKHR", 32, Some(1000008000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("window", 24, HostPointer, Value, 6)]),
    s("VkAntiLagDataAMD", 32, Some(1000476001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mode", 16, Enum(11), Value, 0), m("maxFPS", 20, Scalar(U32), Value, 0), m("pPresentationInfo", 24, Nested(32), Pointer(One), 2)]),
    s("VkAntiLagPresentationInfoAMD", 32, Some(1000476002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stage", 16, Enum(12), Value, 0), m("frameIndex", 24, Scalar(U64), Value, 0)]),
    s("VkApplicationInfo", 48, Some(0), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pApplicationName", 16, Text, Value, 6), m("applicationVersion", 24, Scalar(U32), Value, 0), m("pEngineName", 32, Text, Value, 6), m("engineVersion", 40, Scalar(U32), Value, 0), m("apiVersion", 44, Scalar(U32), Value, 0)]),
    s("VkAttachmentDescription", 36, None, 1, &[m("flags", 0, Flags(13), Value, 6), m("format", 4, Enum(113), Value, 0), m("samples", 8, Flags(241), Value, 0), m("loadOp", 12, Enum(14), Value, 0), m("storeOp", 16, Enum(15), Value, 0), m("stencilLoadOp", 20, Enum(14), Value, 0), m("stencilStoreOp", 24, Enum(15), Value, 0), m("initialLayout", 28, Enum(134), Value, 0), m("finalLayout", 32, Enum(134), Value, 0)]),
    s("VkAttachmentDescription2", 56, Some(1000109000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(13), Value, 6), m("format", 20, Enum(113), Value, 0), m("samples", 24, Flags(241), Value, 0), m("loadOp", 28, Enum(14), Value, 0), m("storeOp", 32, Enum(15), Value, 0), m("stencilLoadOp", 36, Enum(14), Value, 0), m("stencilStoreOp", 40, Enum(15), Value, 0), m("initialLayout", 44, Enum(134), Value, 0), m("finalLayout", 48, Enum(134), Value, 0)]),
    s("VkAttachmentDescriptionStencilLayout", 24, Some(1000241002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stencilInitialLayout", 16, Enum(134), Value, 0), m("stencilFinalLayout", 20, Enum(134), Value, 0)]),
    s("VkAttachmentFeedbackLoopInfoEXT", 24, Some(1000527001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("feedbackLoopEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkAttachmentReference", 8, None, 1, &[m("attachment", 0, Scalar(U32), Value, 0), m("layout", 4, Enum(134), Value, 0)]),
    s("VkAttachmentReference2", 32, Some(1000109001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachment", 16, Scalar(U32), Value, 0), m("layout", 20, Enum(134), Value, 0), m("aspectMask", 24, Flags(128), Value, 6)]),
    s("VkAttachmentReferenceStencilLayout", 24, Some(1000241001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stencilLayout", 16, Enum(134), Value, 0)]),
    s("VkAttachmentSampleCountInfoAMD", 40, Some(1000044008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorAttachmentCount", 16, Scalar(U32), Value, 6), m("pColorAttachmentSamples", 24, Flags(241), Pointer(Count(2)), 6), m("depthStencilAttachmentSamples", 32, Flags(241), Value, 6)]),
    s("VkAttachmentSampleLocationsEXT", 48, None, 2, &[m("attachmentIndex", 0, Scalar(U32), Value, 0), m("sampleLocationsInfo", 8, Nested(1057), Value, 0)]),
    s("VkBaseInStructure", 16, None, 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkBaseOutStructure", 16, None, 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkBeginCustomResolveInfoEXT", 16, Some(1000628001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkBindAccelerationStructureMemoryInfoNV", 56, Some(1000165006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructure", 16, Handle(1000165000), Value, 0), m("memory", 24, Handle(8), Value, 0), m("memoryOffset", 32, Scalar(U64), Value, 0), m("deviceIndexCount", 40, Scalar(U32), Value, 6), m("pDeviceIndices", 48, Scalar(U32), Pointer(Count(5)), 0)]),
    s("VkBindBufferMemoryDeviceGroupInfo", 32, Some(1000060013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceIndexCount", 16, Scalar(U32), Value, 6), m("pDeviceIndices", 24, Scalar(U32), Pointer(Count(2)), 0)]),
    s("VkBindBufferMemoryInfo", 40, Some(1000157000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0), m("memory", 24, Handle(8), Value, 0), m("memoryOffset", 32, Scalar(U64), Value, 0)]),
    s("VkBindDataGraphPipelineSessionMemoryInfoARM", 48, Some(1000507005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("session", 16, Handle(1000507000), Value, 0), m("bindPoint", 24, Enum(61), Value, 0), m("objectIndex", 28, Scalar(U32), Value, 0), m("memory", 32, Handle(8), Value, 0), m("memoryOffset", 40, Scalar(U64), Value, 0)]),
    s("VkBindDescriptorBufferEmbeddedSamplersInfoEXT", 40, Some(1000545008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stageFlags", 16, Flags(262), Value, 0), m("layout", 24, Handle(17), Value, 6), m("set", 32, Scalar(U32), Value, 6)]),
    s("VkBindDescriptorSetsInfo", 64, Some(1000545003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stageFlags", 16, Flags(262), Value, 0), m("layout", 24, Handle(17), Value, 6), m("firstSet", 32, Scalar(U32), Value, 6), m("descriptorSetCount", 36, Scalar(U32), Value, 0), m("pDescriptorSets", 40, Handle(23), Pointer(Count(5)), 0), m("dynamicOffsetCount", 48, Scalar(U32), Value, 6), m("pDynamicOffsets", 56, Scalar(U32), Pointer(Count(7)), 6)]),
    s("VkBindHeapInfoEXT", 48, Some(1000135003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("heapRange", 16, Nested(225), Value, 0), m("reservedRangeOffset", 32, Scalar(U64), Value, 0), m("reservedRangeSize", 40, Scalar(U64), Value, 0)]),
    s("VkBindImageMemoryDeviceGroupInfo", 48, Some(1000060014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceIndexCount", 16, Scalar(U32), Value, 6), m("pDeviceIndices", 24, Scalar(U32), Pointer(Count(2)), 0), m("splitInstanceBindRegionCount", 32, Scalar(U32), Value, 6), m("pSplitInstanceBindRegions", 40, Nested(1017), Pointer(Count(4)), 0)]),
    s("VkBindImageMemoryInfo", 40, Some(1000157001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0), m("memory", 24, Handle(8), Value, 6), m("memoryOffset", 32, Scalar(U64), Value, 0)]),
    s("VkBindImageMemorySwapchainInfoKHR", 32, Some(1000060009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchain", 16, Handle(1000001000), Value, 0), m("imageIndex", 24, Scalar(U32), Value, 0)]),
    s("VkBindImagePlaneMemoryInfo", 24, Some(1000156002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("planeAspect", 16, Flags(128), Value, 0)]),
    s("VkBindIndexBufferIndirectCommandEXT", 16, None, 1, &[m("bufferAddress", 0, Scalar(Address), Value, 0), m("size", 8, Scalar(U32), Value, 0), m("indexType", 12, Enum(140), Value, 0)]),
    s("VkBindIndexBufferIndirectCommandNV", 16, None, 1, &[m("bufferAddress", 0, Scalar(Address), Value, 0), m("size", 8, Scalar(U32), Value, 0), m("indexType", 12, Enum(140), Value, 0)]),
    s("VkBindMemoryStatus", 24, Some(1000545002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pResult", 16, Enum(240), Pointer(One), 1)]),
    s("VkBindPipelineIndirectCommandNV", 8, None, 1, &[m("pipelineAddress", 0, Scalar(Address), Value, 0)]),
    s("VkBindShaderGroupIndirectCommandNV", 4, None, 1, &[m("groupIndex", 0, Scalar(U32), Value, 0)]),
    s("VkBindSparseInfo", 96, Some(7), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphores", 24, Handle(5), Pointer(Count(2)), 0), m("bufferBindCount", 32, Scalar(U32), Value, 6), m("pBufferBinds", 40, Nested(1093), Pointer(Count(4)), 0), m("imageOpaqueBindCount", 48, Scalar(U32), Value, 6), m("pImageOpaqueBinds", 56, Nested(1100), Pointer(Count(6)), 0), m("imageBindCount", 64, Scalar(U32), Value, 6), m("pImageBinds", 72, Nested(1097), Pointer(Count(8)), 0), m("signalSemaphoreCount", 80, Scalar(U32), Value, 6), m("pSignalSemaphores", 88, Handle(5), Pointer(Count(10)), 0)]),
    s("VkBindTensorMemoryInfoARM", 40, Some(1000460002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensor", 16, Handle(1000460000), Value, 0), m("memory", 24, Handle(8), Value, 0), m("memoryOffset", 32, Scalar(U64), Value, 0)]),
    s("VkBindVertexBufferIndirectCommandEXT", 16, None, 1, &[m("bufferAddress", 0, Scalar(Address), Value, 0), m("size", 8, Scalar(U32), Value, 0), m("stride", 12, Scalar(U32), Value, 0)]),
    s("VkBindVertexBufferIndirectCommandNV", 16, None, 1, &[m("bufferAddress", 0, Scalar(Address), Value, 0), m("size", 8, Scalar(U32), Value, 0), m("stride", 12, Scalar(U32), Value, 0)]),
    s("VkBlitImageCubicWeightsInfoQCOM", 24, Some(1000519002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cubicWeights", 16, Enum(56), Value, 0)]),
    s("VkBlitImageInfo2", 64, Some(1000337004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcImage", 16, Handle(10), Value, 0), m("srcImageLayout", 24, Enum(134), Value, 0), m("dstImage", 32, Handle(10), Value, 0), m("dstImageLayout", 40, Enum(134), Value, 0), m("regionCount", 44, Scalar(U32), Value, 0), m("pRegions", 48, Nested(367), Pointer(Count(6)), 0), m("filter", 56, Enum(112), Value, 0)]),
    s("VkBufferCaptureDescriptorDataInfoEXT", 24, Some(1000316005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0)]),
    s("VkBufferCollectionBufferCreateInfoFUCHSIA", 32, Some(1000366005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("collection", 16, Handle(1000366000), Value, 0), m("index", 24, Scalar(U32), Value, 0)]),
    s("VkBufferCollectionConstraintsInfoFUCHSIA", 40, Some(1000366009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minBufferCount", 16, Scalar(U32), Value, 0), m("maxBufferCount", 20, Scalar(U32), Value, 0), m("minBufferCountForCamping", 24, Scalar(U32), Value, 0), m("minBufferCountForDedicatedSlack", 28, Scalar(U32), Value, 0), m("minBufferCountForSharedSlack", 32, Scalar(U32), Value, 0)]),
    s("VkBufferCollectionCreateInfoFUCHSIA", 24, Some(1000366000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("collectionToken", 16, Scalar(U32), Value, 0)]),
    s("VkBufferCollectionImageCreateInfoFUCHSIA", 32, Some(1000366002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("collection", 16, Handle(1000366000), Value, 0), m("index", 24, Scalar(U32), Value, 0)]),
    s("VkBufferCollectionPropertiesFUCHSIA", 104, Some(1000366003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0), m("bufferCount", 20, Scalar(U32), Value, 0), m("createInfoIndex", 24, Scalar(U32), Value, 0), m("sysmemPixelFormat", 32, Scalar(U64), Value, 0), m("formatFeatures", 40, Flags(114), Value, 0), m("sysmemColorSpaceIndex", 48, Nested(1153), Value, 0), m("samplerYcbcrConversionComponents", 72, Nested(121), Value, 0), m("suggestedYcbcrModel", 88, Enum(246), Value, 0), m("suggestedYcbcrRange", 92, Enum(247), Value, 0), m("suggestedXChromaOffset", 96, Enum(28), Value, 0), m("suggestedYChromaOffset", 100, Enum(28), Value, 0)]),
    s("VkBufferConstraintsInfoFUCHSIA", 120, Some(1000366004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("createInfo", 16, Nested(77), Value, 0), m("requiredFormatFeatures", 72, Flags(114), Value, 6), m("bufferCollectionConstraints", 80, Nested(70), Value, 0)]),
    s("VkBufferCopy", 24, None, 1, &[m("srcOffset", 0, Scalar(U64), Value, 0), m("dstOffset", 8, Scalar(U64), Value, 0), m("size", 16, Scalar(U64), Value, 6)]),
    s("VkBufferCopy2", 40, Some(1000337006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcOffset", 16, Scalar(U64), Value, 0), m("dstOffset", 24, Scalar(U64), Value, 0), m("size", 32, Scalar(U64), Value, 6)]),
    s("VkBufferCreateInfo", 56, Some(12), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(21), Value, 6), m("size", 24, Scalar(U64), Value, 0), m("usage", 32, Flags(22), Value, 6), m("sharingMode", 36, Enum(264), Value, 0), m("queueFamilyIndexCount", 40, Scalar(U32), Value, 6), m("pQueueFamilyIndices", 48, Scalar(U32), Pointer(Count(6)), 6)]),
    s("VkBufferDeviceAddressCreateInfoEXT", 24, Some(1000244002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceAddress", 16, Scalar(Address), Value, 6)]),
    s("VkBufferDeviceAddressInfo", 24, Some(1000244001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0)]),
    s("VkBufferImageCopy", 56, None, 1, &[m("bufferOffset", 0, Scalar(U64), Value, 0), m("bufferRowLength", 8, Scalar(U32), Value, 0), m("bufferImageHeight", 12, Scalar(U32), Value, 0), m("imageSubresource", 16, Nested(394), Value, 0), m("imageOffset", 32, Nested(504), Value, 0), m("imageExtent", 44, Nested(309), Value, 0)]),
    s("VkBufferImageCopy2", 72, Some(1000337009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bufferOffset", 16, Scalar(U64), Value, 0), m("bufferRowLength", 24, Scalar(U32), Value, 0), m("bufferImageHeight", 28, Scalar(U32), Value, 0), m("imageSubresource", 32, Nested(394), Value, 0), m("imageOffset", 48, Nested(504), Value, 0), m("imageExtent", 60, Nested(309), Value, 0)]),
    s("VkBufferMemoryBarrier", 56, Some(44), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcAccessMask", 16, Flags(6), Value, 6), m("dstAccessMask", 20, Flags(6), Value, 6), m("srcQueueFamilyIndex", 24, Scalar(U32), Value, 0), m("dstQueueFamilyIndex", 28, Scalar(U32), Value, 0), m("buffer", 32, Handle(9), Value, 0), m("offset", 40, Scalar(U64), Value, 0), m("size", 48, Scalar(U64), Value, 0)]),
    s("VkBufferMemoryBarrier2", 80, Some(1000314001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcStageMask", 16, Flags64(209), Value, 6), m("srcAccessMask", 24, Flags64(7), Value, 6), m("dstStageMask", 32, Flags64(209), Value, 6), m("dstAccessMask", 40, Flags64(7), Value, 6), m("srcQueueFamilyIndex", 48, Scalar(U32), Value, 0), m("dstQueueFamilyIndex", 52, Scalar(U32), Value, 0), m("buffer", 56, Handle(9), Value, 0), m("offset", 64, Scalar(U64), Value, 0), m("size", 72, Scalar(U64), Value, 0)]),
    s("VkBufferMemoryRequirementsInfo2", 24, Some(1000146000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0)]),
    s("VkBufferOpaqueCaptureAddressCreateInfo", 24, Some(1000257002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("opaqueCaptureAddress", 16, Scalar(U64), Value, 0)]),
    s("VkBufferUsageFlags2CreateInfo", 24, Some(1000470006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("usage", 16, Flags64(23), Value, 0)]),
    s("VkBufferViewCreateInfo", 56, Some(13), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("buffer", 24, Handle(9), Value, 0), m("format", 32, Enum(113), Value, 0), m("offset", 40, Scalar(U64), Value, 0), m("range", 48, Scalar(U64), Value, 0)]),
    s("VkBuildPartitionedAccelerationStructureIndirectCommandNV", 24, None, 1, &[m("opType", 0, Enum(175), Value, 0), m("argCount", 4, Scalar(U32), Value, 0), m("argData", 8, Nested(1106), Value, 0)]),
    s("VkBuildPartitionedAccelerationStructureInfoNV", 96, Some(1000570004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("input", 16, Nested(514), Value, 0), m("srcAccelerationStructureData", 56, Scalar(Address), Value, 6), m("dstAccelerationStructureData", 64, Scalar(Address), Value, 0), m("scratchData", 72, Scalar(Address), Value, 6), m("srcInfos", 80, Scalar(Address), Value, 0), m("srcInfosCount", 88, Scalar(Address), Value, 0)]),
    s("VkCalibratedTimestampInfoKHR", 24, Some(1000184000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("timeDomain", 16, Enum(288), Value, 0)]),
    s("VkCheckpointData2NV", 32, Some(1000314009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stage", 16, Flags64(209), Value, 0), m("pCheckpointMarker", 24, Scalar(Byte), Pointer(ByRule), 7)]),
    s("VkCheckpointDataNV", 32, Some(1000206000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stage", 16, Flags(208), Value, 0), m("pCheckpointMarker", 24, Scalar(Byte), Pointer(ByRule), 7)]),
    s("VkClearAttachment", 24, None, 1, &[m("aspectMask", 0, Flags(128), Value, 0), m("colorAttachment", 4, Scalar(U32), Value, 0), m("clearValue", 8, Nested(97), Value, 6)]),
    s("VkClearColorValue", 16, None, 5, &[m("float32", 0, Scalar(F32), Array(4, None), 0), m("int32", 0, Scalar(I32), Array(4, None), 0), m("uint32", 0, Scalar(U32), Array(4, None), 0)]),
    s("VkClearDepthStencilValue", 8, None, 1, &[m("depth", 0, Scalar(F32), Value, 0), m("stencil", 4, Scalar(U32), Value, 0)]),
    s("VkClearRect", 24, None, 1, &[m("rect", 0, Nested(1017), Value, 0), m("baseArrayLayer", 16, Scalar(U32), Value, 0), m("layerCount", 20, Scalar(U32), Value, 0)]),
    s("VkClearValue", 16, None, 5, &[m("color", 0, Nested(94), Value, 6), m("depthStencil", 0, Nested(95), Value, 0)]),
    s("VkClusterAccelerationStructureBuildClustersBottomLevelInfoNV", 16, None, 1, &[m("clusterReferencesCount", 0, Scalar(U32), Value, 0), m("clusterReferencesStride", 4, Scalar(U32), Value, 0), m("clusterReferences", 8, Scalar(Address), Value, 0)]),
    s("VkClusterAccelerationStructureClustersBottomLevelInputNV", 24, Some(1000569002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxTotalClusterCount", 16, Scalar(U32), Value, 0), m("maxClusterCountPerAccelerationStructure", 20, Scalar(U32), Value, 0)]),
    s("VkClusterAccelerationStructureCommandsInfoNV", 160, Some(1000569006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("input", 16, Nested(102), Value, 0), m("dstImplicitData", 56, Scalar(Address), Value, 6), m("scratchData", 64, Scalar(Address), Value, 0), m("dstAddressesArray", 72, Nested(1108), Value, 0), m("dstSizesArray", 96, Nested(1108), Value, 0), m("srcInfosArray", 120, Nested(1108), Value, 0), m("srcInfosCount", 144, Scalar(Address), Value, 6), m("addressResolutionFlags", 152, Flags(29), Value, 6)]),
    s("VkClusterAccelerationStructureGetTemplateIndicesInfoNV", 8, None, 1, &[m("clusterTemplateAddress", 0, Scalar(Address), Value, 0)]),
    s("VkClusterAccelerationStructureInputInfoNV", 40, Some(1000569005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxAccelerationStructureCount", 16, Scalar(U32), Value, 0), m("flags", 20, Flags(24), Value, 6), m("opType", 24, Enum(34), Value, 0), m("opMode", 28, Enum(33), Value, 0), m("opInput", 32, Nested(105), Selected(4), 0)]),
    s("VkClusterAccelerationStructureMoveObjectsInfoNV", 8, None, 1, &[m("srcAccelerationStructure", 0, Scalar(Address), Value, 0)]),
    s("VkClusterAccelerationStructureMoveObjectsInputNV", 32, Some(1000569004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(35), Value, 0), m("noMoveOverlap", 20, Scalar(Bool), Value, 0), m("maxMovedBytes", 24, Scalar(U64), Value, 0)]),
    s("VkClusterAccelerationStructureOpInputNV", 8, None, 6, &[m("pClustersBottomLevel", 0, Nested(99), Pointer(One), 1).when(&[1]), m("pTriangleClusters", 0, Nested(106), Pointer(One), 1).when(&[2, 3, 4, 5]), m("pMoveObjects", 0, Nested(104), Pointer(One), 1).when(&[0])]),
    s("VkClusterAccelerationStructureTriangleClusterInputNV", 48, Some(1000569003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexFormat", 16, Enum(113), Value, 0), m("maxGeometryIndexValue", 20, Scalar(U32), Value, 0), m("maxClusterUniqueGeometryCount", 24, Scalar(U32), Value, 0), m("maxClusterTriangleCount", 28, Scalar(U32), Value, 0), m("maxClusterVertexCount", 32, Scalar(U32), Value, 0), m("maxTotalTriangleCount", 36, Scalar(U32), Value, 0), m("maxTotalVertexCount", 40, Scalar(U32), Value, 0), m("minPositionTruncateBitCount", 44, Scalar(U32), Value, 0)]),
    s("VkCoarseSampleLocationNV", 12, None, 1, &[m("pixelX", 0, Scalar(U32), Value, 0), m("pixelY", 4, Scalar(U32), Value, 0), m("sample", 8, Scalar(U32), Value, 0)]),
    s("VkCoarseSampleOrderCustomNV", 24, None, 0, &[m("shadingRate", 0, Enum(263), Value, 0), m("sampleCount", 4, Scalar(U32), Value, 0), m("sampleLocationCount", 8, Scalar(U32), Value, 0), m("pSampleLocations", 16, Nested(107), Pointer(Count(2)), 0)]),
    s("VkColorBlendAdvancedEXT", 20, None, 1, &[m("advancedBlendOp", 0, Enum(17), Value, 0), m("srcPremultiplied", 4, Scalar(Bool), Value, 0), m("dstPremultiplied", 8, Scalar(Bool), Value, 0), m("blendOverlap", 12, Enum(18), Value, 0), m("clampResults", 16, Scalar(Bool), Value, 0)]),
    s("VkColorBlendEquationEXT", 24, None, 1, &[m("srcColorBlendFactor", 0, Enum(16), Value, 0), m("dstColorBlendFactor", 4, Enum(16), Value, 0), m("colorBlendOp", 8, Enum(17), Value, 0), m("srcAlphaBlendFactor", 12, Enum(16), Value, 0), m("dstAlphaBlendFactor", 16, Enum(16), Value, 0), m("alphaBlendOp", 20, Enum(17), Value, 0)]),
    s("VkCommandBufferAllocateInfo", 32, Some(40), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("commandPool", 16, Handle(25), Value, 0), m("level", 24, Enum(39), Value, 0), m("commandBufferCount", 28, Scalar(U32), Value, 0)]),
    s("VkCommandBufferBeginInfo", 32, Some(42), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(41), Value, 6), m("pInheritanceInfo", 24, Nested(115), Pointer(One), 6)]),
    s("VkCommandBufferInheritanceConditionalRenderingInfoEXT", 24, Some(1000081000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("conditionalRenderingEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkCommandBufferInheritanceDescriptorHeapInfoEXT", 32, Some(1000135010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pSamplerHeapBindInfo", 16, Nested(52), Pointer(One), 2), m("pResourceHeapBindInfo", 24, Nested(52), Pointer(One), 2)]),
    s("VkCommandBufferInheritanceInfo", 56, Some(41), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("renderPass", 16, Handle(18), Value, 6), m("subpass", 24, Scalar(U32), Value, 0), m("framebuffer", 32, Handle(24), Value, 6), m("occlusionQueryEnable", 40, Scalar(Bool), Value, 0), m("queryFlags", 44, Flags(220), Value, 6), m("pipelineStatistics", 48, Flags(221), Value, 6)]),
    s("VkCommandBufferInheritanceRenderPassTransformInfoQCOM", 40, Some(1000282000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("transform", 16, Flags(277), Value, 6), m("renderArea", 20, Nested(1017), Value, 0)]),
    s("VkCommandBufferInheritanceRenderingInfo", 56, Some(1000044004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(237), Value, 6), m("viewMask", 20, Scalar(U32), Value, 0), m("colorAttachmentCount", 24, Scalar(U32), Value, 6), m("pColorAttachmentFormats", 32, Enum(113), Pointer(Count(4)), 0), m("depthAttachmentFormat", 40, Enum(113), Value, 0), m("stencilAttachmentFormat", 44, Enum(113), Value, 0), m("rasterizationSamples", 48, Flags(241), Value, 6)]),
    s("VkCommandBufferInheritanceViewportScissorInfoNV", 32, Some(1000278001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("viewportScissor2D", 16, Scalar(Bool), Value, 0), m("viewportDepthCount", 20, Scalar(U32), Value, 0), m("pViewportDepths", 24, Nested(1184), Pointer(One), 6)]),
    s("VkCommandBufferSubmitInfo", 32, Some(1000314006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("commandBuffer", 16, Handle(6), Value, 0), m("deviceMask", 24, Scalar(U32), Value, 0)]),
    s("VkCommandPoolCreateInfo", 24, Some(39), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(42), Value, 6), m("queueFamilyIndex", 20, Scalar(U32), Value, 0)]),
    s("VkComponentMapping", 16, None, 1, &[m("r", 0, Enum(45), Value, 0), m("g", 4, Enum(45), Value, 0), m("b", 8, Enum(45), Value, 0), m("a", 12, Enum(45), Value, 0)]),
    s("VkComputeOccupancyPriorityParametersNV", 24, Some(1000645000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("occupancyPriority", 16, Scalar(F32), Value, 0), m("occupancyThrottling", 20, Scalar(F32), Value, 0)]),
    s("VkComputePipelineCreateInfo", 96, Some(29), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(198), Value, 6), m("stage", 24, Nested(963), Value, 0), m("layout", 72, Handle(17), Value, 6), m("basePipelineHandle", 80, Handle(19), Value, 6), m("basePipelineIndex", 88, Scalar(I32), Value, 0)]),
    s("VkComputePipelineIndirectBufferInfoNV", 40, Some(1000428001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceAddress", 16, Scalar(Address), Value, 0), m("size", 24, Scalar(U64), Value, 0), m("pipelineDeviceAddressCaptureReplay", 32, Scalar(Address), Value, 6)]),
    s("VkConditionalRenderingBeginInfoEXT", 40, Some(1000081002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0), m("offset", 24, Scalar(U64), Value, 0), m("flags", 32, Flags(49), Value, 6)]),
    s("VkConformanceVersion", 4, None, 1, &[m("major", 0, Scalar(U8), Value, 0), m("minor", 1, Scalar(U8), Value, 0), m("subminor", 2, Scalar(U8), Value, 0), m("patch", 3, Scalar(U8), Value, 0)]),
    s("VkConvertCooperativeVectorMatrixInfoNV", 96, Some(1000491004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSize", 16, Scalar(U64), Value, 0), m("srcData", 24, Nested(249), Value, 0), m("pDstSize", 32, Scalar(U64), Pointer(One), 5), m("dstData", 40, Nested(250), Value, 0), m("srcComponentType", 48, Enum(46), Value, 0), m("dstComponentType", 52, Enum(46), Value, 0), m("numRows", 56, Scalar(U32), Value, 0), m("numColumns", 60, Scalar(U32), Value, 0), m("srcLayout", 64, Enum(51), Value, 0), m("srcStride", 72, Scalar(U64), Value, 0), m("dstLayout", 80, Enum(51), Value, 0), m("dstStride", 88, Scalar(U64), Value, 0)]),
    s("VkCooperativeMatrixFlexibleDimensionsPropertiesNV", 56, Some(1000593001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("MGranularity", 16, Scalar(U32), Value, 0), m("NGranularity", 20, Scalar(U32), Value, 0), m("KGranularity", 24, Scalar(U32), Value, 0), m("AType", 28, Enum(46), Value, 0), m("BType", 32, Enum(46), Value, 0), m("CType", 36, Enum(46), Value, 0), m("ResultType", 40, Enum(46), Value, 0), m("saturatingAccumulation", 44, Scalar(Bool), Value, 0), m("scope", 48, Enum(250), Value, 0), m("workgroupInvocations", 52, Scalar(U32), Value, 0)]),
    s("VkCooperativeMatrixPropertiesKHR", 56, Some(1000506001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("MSize", 16, Scalar(U32), Value, 0), m("NSize", 20, Scalar(U32), Value, 0), m("KSize", 24, Scalar(U32), Value, 0), m("AType", 28, Enum(46), Value, 0), m("BType", 32, Enum(46), Value, 0), m("CType", 36, Enum(46), Value, 0), m("ResultType", 40, Enum(46), Value, 0), m("saturatingAccumulation", 44, Scalar(Bool), Value, 0), m("scope", 48, Enum(250), Value, 0)]),
    s("VkCooperativeMatrixPropertiesNV", 48, Some(1000249001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("MSize", 16, Scalar(U32), Value, 0), m("NSize", 20, Scalar(U32), Value, 0), m("KSize", 24, Scalar(U32), Value, 0), m("AType", 28, Enum(46), Value, 0), m("BType", 32, Enum(46), Value, 0), m("CType", 36, Enum(46), Value, 0), m("DType", 40, Enum(46), Value, 0), m("scope", 44, Enum(250), Value, 0)]),
    s("VkCooperativeVectorPropertiesNV", 40, Some(1000491002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("inputType", 16, Enum(46), Value, 0), m("inputInterpretation", 20, Enum(46), Value, 0), m("matrixInterpretation", 24, Enum(46), Value, 0), m("biasInterpretation", 28, Enum(46), Value, 0), m("resultType", 32, Enum(46), Value, 0), m("transpose", 36, Scalar(Bool), Value, 0)]),
    s("VkCopyAccelerationStructureInfoKHR", 40, Some(1000150010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Handle(1000150000), Value, 0), m("dst", 24, Handle(1000150000), Value, 0), m("mode", 32, Enum(52), Value, 0)]),
    s("VkCopyAccelerationStructureToMemoryInfoKHR", 40, Some(1000150011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Handle(1000150000), Value, 0), m("dst", 24, Nested(250), Value, 6), m("mode", 32, Enum(52), Value, 0)]),
    s("VkCopyBufferInfo2", 48, Some(1000337000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcBuffer", 16, Handle(9), Value, 0), m("dstBuffer", 24, Handle(9), Value, 0), m("regionCount", 32, Scalar(U32), Value, 0), m("pRegions", 40, Nested(76), Pointer(Count(4)), 0)]),
    s("VkCopyBufferToImageInfo2", 48, Some(1000337002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcBuffer", 16, Handle(9), Value, 0), m("dstImage", 24, Handle(10), Value, 0), m("dstImageLayout", 32, Enum(134), Value, 0), m("regionCount", 36, Scalar(U32), Value, 0), m("pRegions", 40, Nested(81), Pointer(Count(5)), 0)]),
    s("VkCopyCommandTransformInfoQCOM", 24, Some(1000333000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("transform", 16, Flags(277), Value, 6)]),
    s("VkCopyDescriptorSet", 56, Some(36), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSet", 16, Handle(23), Value, 0), m("srcBinding", 24, Scalar(U32), Value, 0), m("srcArrayElement", 28, Scalar(U32), Value, 0), m("dstSet", 32, Handle(23), Value, 0), m("dstBinding", 40, Scalar(U32), Value, 0), m("dstArrayElement", 44, Scalar(U32), Value, 0), m("descriptorCount", 48, Scalar(U32), Value, 0)]),
    s("VkCopyImageInfo2", 56, Some(1000337001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcImage", 16, Handle(10), Value, 0), m("srcImageLayout", 24, Enum(134), Value, 0), m("dstImage", 32, Handle(10), Value, 0), m("dstImageLayout", 40, Enum(134), Value, 0), m("regionCount", 44, Scalar(U32), Value, 0), m("pRegions", 48, Nested(373), Pointer(Count(6)), 0)]),
    s("VkCopyImageToBufferInfo2", 56, Some(1000337003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcImage", 16, Handle(10), Value, 0), m("srcImageLayout", 24, Enum(134), Value, 0), m("dstBuffer", 32, Handle(9), Value, 0), m("regionCount", 40, Scalar(U32), Value, 0), m("pRegions", 48, Nested(81), Pointer(Count(5)), 0)]),
    s("VkCopyImageToImageInfo", 64, Some(1000270007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(127), Value, 6), m("srcImage", 24, Handle(10), Value, 0), m("srcImageLayout", 32, Enum(134), Value, 0), m("dstImage", 40, Handle(10), Value, 0), m("dstImageLayout", 48, Enum(134), Value, 0), m("regionCount", 52, Scalar(U32), Value, 0), m("pRegions", 56, Nested(373), Pointer(Count(7)), 0)]),
    s("VkCopyImageToMemoryInfo", 48, Some(1000270004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(127), Value, 6), m("srcImage", 24, Handle(10), Value, 0), m("srcImageLayout", 32, Enum(134), Value, 0), m("regionCount", 36, Scalar(U32), Value, 0), m("pRegions", 40, Nested(397), Pointer(Count(5)), 0)]),
    s("VkCopyMemoryIndirectCommandKHR", 24, None, 1, &[m("srcAddress", 0, Scalar(Address), Value, 0), m("dstAddress", 8, Scalar(Address), Value, 0), m("size", 16, Scalar(U64), Value, 0)]),
    s("VkCopyMemoryIndirectInfoKHR", 56, Some(1000549002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcCopyFlags", 16, Flags(10), Value, 6), m("dstCopyFlags", 20, Flags(10), Value, 6), m("copyCount", 24, Scalar(U32), Value, 0), m("copyAddressRange", 32, Nested(1107), Value, 0)]),
    s("VkCopyMemoryToAccelerationStructureInfoKHR", 40, Some(1000150012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Nested(249), Value, 6), m("dst", 24, Handle(1000150000), Value, 0), m("mode", 32, Enum(52), Value, 0)]),
    s("VkCopyMemoryToImageIndirectCommandKHR", 56, None, 1, &[m("srcAddress", 0, Scalar(Address), Value, 0), m("bufferRowLength", 8, Scalar(U32), Value, 0), m("bufferImageHeight", 12, Scalar(U32), Value, 0), m("imageSubresource", 16, Nested(394), Value, 0), m("imageOffset", 32, Nested(504), Value, 0), m("imageExtent", 44, Nested(309), Value, 0)]),
    s("VkCopyMemoryToImageIndirectInfoKHR", 72, Some(1000549003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcCopyFlags", 16, Flags(10), Value, 6), m("copyCount", 20, Scalar(U32), Value, 0), m("copyAddressRange", 24, Nested(1107), Value, 0), m("dstImage", 48, Handle(10), Value, 0), m("dstImageLayout", 56, Enum(134), Value, 0), m("pImageSubresources", 64, Nested(394), Pointer(Count(3)), 0)]),
    s("VkCopyMemoryToImageInfo", 48, Some(1000270005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(127), Value, 6), m("dstImage", 24, Handle(10), Value, 0), m("dstImageLayout", 32, Enum(134), Value, 0), m("regionCount", 36, Scalar(U32), Value, 0), m("pRegions", 40, Nested(480), Pointer(Count(5)), 0)]),
    s("VkCopyMemoryToMicromapInfoEXT", 40, Some(1000396004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Nested(249), Value, 6), m("dst", 24, Handle(1000396000), Value, 0), m("mode", 32, Enum(53), Value, 0)]),
    s("VkCopyMicromapInfoEXT", 40, Some(1000396002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Handle(1000396000), Value, 0), m("dst", 24, Handle(1000396000), Value, 0), m("mode", 32, Enum(53), Value, 0)]),
    s("VkCopyMicromapToMemoryInfoEXT", 40, Some(1000396003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("src", 16, Handle(1000396000), Value, 0), m("dst", 24, Nested(250), Value, 6), m("mode", 32, Enum(53), Value, 0)]),
    s("VkCopyTensorInfoARM", 48, Some(1000460011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcTensor", 16, Handle(1000460000), Value, 0), m("dstTensor", 24, Handle(1000460000), Value, 0), m("regionCount", 32, Scalar(U32), Value, 0), m("pRegions", 40, Nested(1155), Pointer(Count(4)), 0)]),
    s("VkCuFunctionCreateInfoNVX", 32, Some(1000029001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("module", 16, Handle(1000029000), Value, 0), m("pName", 24, Text, Value, 0)]),
    s("VkCuLaunchInfoNVX", 88, Some(1000029002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("function", 16, Handle(1000029001), Value, 0), m("gridDimX", 24, Scalar(U32), Value, 0), m("gridDimY", 28, Scalar(U32), Value, 0), m("gridDimZ", 32, Scalar(U32), Value, 0), m("blockDimX", 36, Scalar(U32), Value, 0), m("blockDimY", 40, Scalar(U32), Value, 0), m("blockDimZ", 44, Scalar(U32), Value, 0), m("sharedMemBytes", 48, Scalar(U32), Value, 0), m("paramCount", 56, Scalar(U64), Value, 6), m("pParams", 64, HostPointer, Value, 0), m("extraCount", 72, Scalar(U64), Value, 6), m("pExtras", 80, HostPointer, Value, 0)]),
    s("VkCuModuleCreateInfoNVX", 32, Some(1000029000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dataSize", 16, Scalar(U64), Value, 6), m("pData", 24, Scalar(Byte), Pointer(Count(2)), 0)]),
    s("VkCuModuleTexturingModeCreateInfoNVX", 24, Some(1000029004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("use64bitTexturing", 16, Scalar(Bool), Value, 0)]),
    s("VkCustomResolveCreateInfoEXT", 40, Some(1000628002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("customResolve", 16, Scalar(Bool), Value, 0), m("colorAttachmentCount", 20, Scalar(U32), Value, 6), m("pColorAttachmentFormats", 24, Enum(113), Pointer(Count(3)), 6), m("depthAttachmentFormat", 32, Enum(113), Value, 6), m("stencilAttachmentFormat", 36, Enum(113), Value, 6)]),
    s("VkD3D12FenceSubmitInfoKHR", 48, Some(1000078002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreValuesCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphoreValues", 24, Scalar(U64), Pointer(Count(2)), 2), m("signalSemaphoreValuesCount", 32, Scalar(U32), Value, 6), m("pSignalSemaphoreValues", 40, Scalar(U64), Pointer(Count(4)), 2)]),
    s("VkDataGraphPipelineBuiltinModelCreateInfoQCOM", 24, Some(1000629001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pOperation", 16, Nested(586), Pointer(One), 0)]),
    s("VkDataGraphPipelineCompilerControlCreateInfoARM", 24, Some(1000507010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pVendorOptions", 16, Text, Value, 0)]),
    s("VkDataGraphPipelineConstantARM", 32, Some(1000507003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("id", 16, Scalar(U32), Value, 0), m("pConstantData", 24, Scalar(Byte), Pointer(ByRule), 0)]),
    s("VkDataGraphPipelineConstantTensorSemiStructuredSparsityInfoARM", 32, Some(1000507015), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dimension", 16, Scalar(U32), Value, 0), m("zeroCount", 20, Scalar(U32), Value, 0), m("groupSize", 24, Scalar(U32), Value, 0)]),
    s("VkDataGraphPipelineCreateInfoARM", 48, Some(1000507000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(199), Value, 6), m("layout", 24, Handle(17), Value, 0), m("resourceInfoCount", 32, Scalar(U32), Value, 6), m("pResourceInfos", 40, Nested(167), Pointer(Count(4)), 0)]),
    s("VkDataGraphPipelineDispatchInfoARM", 24, Some(1000507014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(59), Value, 6)]),
    s("VkDataGraphPipelineIdentifierCreateInfoARM", 32, Some(1000507013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("identifierSize", 16, Scalar(U32), Value, 0), m("pIdentifier", 24, Scalar(U8), Pointer(Count(2)), 0)]),
    s("VkDataGraphPipelineInfoARM", 24, Some(1000507009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dataGraphPipeline", 16, Handle(19), Value, 0)]),
    s("VkDataGraphPipelinePropertyQueryResultARM", 40, Some(1000507008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("property", 16, Enum(60), Value, 0), m("isText", 20, Scalar(Bool), Value, 0), m("dataSize", 24, Scalar(U64), Value, 6), m("pData", 32, Scalar(Byte), Pointer(Count(4)), 3)]),
    s("VkDataGraphPipelineResourceInfoARM", 32, Some(1000507002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorSet", 16, Scalar(U32), Value, 0), m("binding", 20, Scalar(U32), Value, 0), m("arrayElement", 24, Scalar(U32), Value, 6)]),
    s("VkDataGraphPipelineSessionBindPointRequirementARM", 32, Some(1000507012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bindPoint", 16, Enum(61), Value, 0), m("bindPointType", 20, Enum(62), Value, 0), m("numObjects", 24, Scalar(U32), Value, 0)]),
    s("VkDataGraphPipelineSessionBindPointRequirementsInfoARM", 24, Some(1000507011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("session", 16, Handle(1000507000), Value, 0)]),
    s("VkDataGraphPipelineSessionCreateInfoARM", 32, Some(1000507001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(63), Value, 6), m("dataGraphPipeline", 24, Handle(19), Value, 0)]),
    s("VkDataGraphPipelineSessionMemoryRequirementsInfoARM", 32, Some(1000507004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("session", 16, Handle(1000507000), Value, 0), m("bindPoint", 24, Enum(61), Value, 0), m("objectIndex", 28, Scalar(U32), Value, 0)]),
    s("VkDataGraphPipelineShaderModuleCreateInfoARM", 56, Some(1000507007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("module", 16, Handle(15), Value, 6), m("pName", 24, Text, Value, 0), m("pSpecializationInfo", 32, Nested(1102), Pointer(One), 2), m("constantCount", 40, Scalar(U32), Value, 6), m("pConstants", 48, Nested(160), Pointer(Count(5)), 2)]),
    s("VkDataGraphProcessingEngineCreateInfoARM", 32, Some(1000507016), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("processingEngineCount", 16, Scalar(U32), Value, 0), m("pProcessingEngines", 24, Nested(587), Pointer(Count(2)), 1)]),
    s("VkDebugMarkerMarkerInfoEXT", 40, Some(1000022002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pMarkerName", 16, Text, Value, 0), m("color", 24, Scalar(F32), Array(4, None), 0)]),
    s("VkDebugMarkerObjectNameInfoEXT", 40, Some(1000022000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("objectType", 16, Enum(65), Value, 0), m("object", 24, AnyHandle(2), Value, 6), m("pObjectName", 32, Text, Value, 0)]),
    s("VkDebugMarkerObjectTagInfoEXT", 56, Some(1000022001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("objectType", 16, Enum(65), Value, 0), m("object", 24, AnyHandle(2), Value, 6), m("tagName", 32, Scalar(U64), Value, 0), m("tagSize", 40, Scalar(U64), Value, 0), m("pTag", 48, Scalar(Byte), Pointer(Count(5)), 0)]),
    s("VkDebugReportCallbackCreateInfoEXT", 40, Some(1000011000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(64), Value, 6), m("pfnCallback", 24, HostPointer, Value, 0), m("pUserData", 32, HostPointer, Value, 6)]),
    s("VkDebugUtilsLabelEXT", 40, Some(1000128002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pLabelName", 16, Text, Value, 0), m("color", 24, Scalar(F32), Array(4, None), 0)]),
    s("VkDebugUtilsMessengerCallbackDataEXT", 96, Some(1000128003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("pMessageIdName", 24, Text, Value, 6), m("messageIdNumber", 32, Scalar(I32), Value, 0), m("pMessage", 40, Text, Value, 6), m("queueLabelCount", 48, Scalar(U32), Value, 6), m("pQueueLabels", 56, Nested(178), Pointer(Count(6)), 0), m("cmdBufLabelCount", 64, Scalar(U32), Value, 6), m("pCmdBufLabels", 72, Nested(178), Pointer(Count(8)), 0), m("objectCount", 80, Scalar(U32), Value, 6), m("pObjects", 88, Nested(181), Pointer(Count(10)), 0)]),
    s("VkDebugUtilsMessengerCreateInfoEXT", 48, Some(1000128004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("messageSeverity", 20, Flags(66), Value, 0), m("messageType", 24, Flags(67), Value, 0), m("pfnUserCallback", 32, HostPointer, Value, 0), m("pUserData", 40, HostPointer, Value, 6)]),
    s("VkDebugUtilsObjectNameInfoEXT", 40, Some(1000128000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("objectType", 16, Enum(164), Value, 0), m("objectHandle", 24, AnyHandle(2), Value, 6), m("pObjectName", 32, Text, Value, 6)]),
    s("VkDebugUtilsObjectTagInfoEXT", 56, Some(1000128001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("objectType", 16, Enum(164), Value, 0), m("objectHandle", 24, AnyHandle(2), Value, 6), m("tagName", 32, Scalar(U64), Value, 0), m("tagSize", 40, Scalar(U64), Value, 0), m("pTag", 48, Scalar(Byte), Pointer(Count(5)), 0)]),
    s("VkDecompressMemoryInfoEXT", 40, Some(1000550002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("decompressionMethod", 16, Flags64(156), Value, 0), m("regionCount", 24, Scalar(U32), Value, 0), m("pRegions", 32, Nested(184), Pointer(Count(3)), 0)]),
    s("VkDecompressMemoryRegionEXT", 32, None, 1, &[m("srcAddress", 0, Scalar(Address), Value, 0), m("dstAddress", 8, Scalar(Address), Value, 0), m("compressedSize", 16, Scalar(U64), Value, 0), m("decompressedSize", 24, Scalar(U64), Value, 0)]),
    s("VkDecompressMemoryRegionNV", 40, None, 1, &[m("srcAddress", 0, Scalar(Address), Value, 0), m("dstAddress", 8, Scalar(Address), Value, 0), m("compressedSize", 16, Scalar(U64), Value, 0), m("decompressedSize", 24, Scalar(U64), Value, 0), m("decompressionMethod", 32, Flags64(156), Value, 0)]),
    s("VkDedicatedAllocationBufferCreateInfoNV", 24, Some(1000026001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dedicatedAllocation", 16, Scalar(Bool), Value, 0)]),
    s("VkDedicatedAllocationImageCreateInfoNV", 24, Some(1000026000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dedicatedAllocation", 16, Scalar(Bool), Value, 0)]),
    s("VkDedicatedAllocationMemoryAllocateInfoNV", 32, Some(1000026002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 6), m("buffer", 24, Handle(9), Value, 6)]),
    s("VkDependencyInfo", 64, Some(1000314003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dependencyFlags", 16, Flags(69), Value, 6), m("memoryBarrierCount", 20, Scalar(U32), Value, 6), m("pMemoryBarriers", 24, Nested(458), Pointer(Count(3)), 0), m("bufferMemoryBarrierCount", 32, Scalar(U32), Value, 6), m("pBufferMemoryBarriers", 40, Nested(83), Pointer(Count(5)), 0), m("imageMemoryBarrierCount", 48, Scalar(U32), Value, 6), m("pImageMemoryBarriers", 56, Nested(384), Pointer(Count(7)), 0)]),
    s("VkDepthBiasInfoEXT", 32, Some(1000283001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthBiasConstantFactor", 16, Scalar(F32), Value, 0), m("depthBiasClamp", 20, Scalar(F32), Value, 0), m("depthBiasSlopeFactor", 24, Scalar(F32), Value, 0)]),
    s("VkDepthBiasRepresentationInfoEXT", 24, Some(1000283002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthBiasRepresentation", 16, Enum(70), Value, 0), m("depthBiasExact", 20, Scalar(Bool), Value, 0)]),
    s("VkDepthClampRangeEXT", 8, None, 1, &[m("minDepthClamp", 0, Scalar(F32), Value, 0), m("maxDepthClamp", 4, Scalar(F32), Value, 0)]),
    s("VkDescriptorAddressInfoEXT", 40, Some(1000316003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("address", 16, Scalar(Address), Value, 6), m("range", 24, Scalar(U64), Value, 0), m("format", 32, Enum(113), Value, 0)]),
    s("VkDescriptorBufferBindingInfoEXT", 32, Some(1000316011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("address", 16, Scalar(Address), Value, 0), m("usage", 24, Flags(22), Value, 6)]),
    s("VkDescriptorBufferBindingPushDescriptorBufferHandleEXT", 24, Some(1000316012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, Handle(9), Value, 0)]),
    s("VkDescriptorBufferInfo", 24, None, 3, &[m("buffer", 0, Handle(9), Value, 6), m("offset", 8, Scalar(U64), Value, 0), m("range", 16, Scalar(U64), Value, 0)]),
    s("VkDescriptorDataEXT", 8, None, 6, &[m("pSampler", 0, Handle(21), Pointer(One), 0).when(&[0]), m("pCombinedImageSampler", 0, Nested(200), Pointer(One), 0).when(&[1]), m("pInputAttachmentImage", 0, Nested(200), Pointer(One), 0).when(&[10]), m("pSampledImage", 0, Nested(200), Pointer(One), 2).when(&[2]), m("pStorageImage", 0, Nested(200), Pointer(One), 2).when(&[3]), m("pUniformTexelBuffer", 0, Nested(193), Pointer(One), 2).when(&[4]), m("pStorageTexelBuffer", 0, Nested(193), Pointer(One), 2).when(&[5]), m("pUniformBuffer", 0, Nested(193), Pointer(One), 2).when(&[6]), m("pStorageBuffer", 0, Nested(193), Pointer(One), 2).when(&[7]), m("accelerationStructure", 0, Scalar(Address), Value, 0).when(&[1000150000, 1000165000])]),
    s("VkDescriptorGetInfoEXT", 32, Some(1000316004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(76), Value, 0), m("data", 24, Nested(197), Selected(2), 6)]),
    s("VkDescriptorGetTensorInfoARM", 24, Some(1000460020), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorView", 16, Handle(1000460001), Value, 6)]),
    s("VkDescriptorImageInfo", 24, None, 2, &[m("sampler", 0, Handle(21), Value, 6), m("imageView", 8, Handle(14), Value, 6), m("imageLayout", 16, Enum(134), Value, 6)]),
    s("VkDescriptorMappingSourceConstantOffsetEXT", 24, None, 2, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("heapArrayStride", 4, Scalar(U32), Value, 0), m("pEmbeddedSampler", 8, Nested(1061), Pointer(One), 2), m("samplerHeapOffset", 16, Scalar(U32), Value, 0), m("samplerHeapArrayStride", 20, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourceDataEXT", 56, None, 6, &[m("constantOffset", 0, Nested(201), Value, 0).when(&[0]), m("pushIndex", 0, Nested(207), Value, 0).when(&[1]), m("indirectIndex", 0, Nested(206), Value, 0).when(&[2]), m("indirectIndexArray", 0, Nested(205), Value, 0).when(&[3]), m("heapData", 0, Nested(203), Value, 0).when(&[4]), m("pushDataOffset", 0, Scalar(U32), Value, 0).when(&[5]), m("pushAddressOffset", 0, Scalar(U32), Value, 0).when(&[6]), m("indirectAddress", 0, Nested(204), Value, 0).when(&[7]), m("shaderRecordIndex", 0, Nested(208), Value, 0).when(&[8]), m("shaderRecordDataOffset", 0, Scalar(U32), Value, 0).when(&[9]), m("shaderRecordAddressOffset", 0, Scalar(U32), Value, 0).when(&[10])]),
    s("VkDescriptorMappingSourceHeapDataEXT", 8, None, 1, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("pushOffset", 4, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourceIndirectAddressEXT", 8, None, 1, &[m("pushOffset", 0, Scalar(U32), Value, 0), m("addressOffset", 4, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourceIndirectIndexArrayEXT", 48, None, 2, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("pushOffset", 4, Scalar(U32), Value, 0), m("addressOffset", 8, Scalar(U32), Value, 0), m("heapIndexStride", 12, Scalar(U32), Value, 0), m("pEmbeddedSampler", 16, Nested(1061), Pointer(One), 2), m("useCombinedImageSamplerIndex", 24, Scalar(Bool), Value, 0), m("samplerHeapOffset", 28, Scalar(U32), Value, 0), m("samplerPushOffset", 32, Scalar(U32), Value, 0), m("samplerAddressOffset", 36, Scalar(U32), Value, 0), m("samplerHeapIndexStride", 40, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourceIndirectIndexEXT", 56, None, 2, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("pushOffset", 4, Scalar(U32), Value, 0), m("addressOffset", 8, Scalar(U32), Value, 0), m("heapIndexStride", 12, Scalar(U32), Value, 0), m("heapArrayStride", 16, Scalar(U32), Value, 0), m("pEmbeddedSampler", 24, Nested(1061), Pointer(One), 2), m("useCombinedImageSamplerIndex", 32, Scalar(Bool), Value, 0), m("samplerHeapOffset", 36, Scalar(U32), Value, 0), m("samplerPushOffset", 40, Scalar(U32), Value, 0), m("samplerAddressOffset", 44, Scalar(U32), Value, 0), m("samplerHeapIndexStride", 48, Scalar(U32), Value, 0), m("samplerHeapArrayStride", 52, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourcePushIndexEXT", 48, None, 2, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("pushOffset", 4, Scalar(U32), Value, 0), m("heapIndexStride", 8, Scalar(U32), Value, 0), m("heapArrayStride", 12, Scalar(U32), Value, 0), m("pEmbeddedSampler", 16, Nested(1061), Pointer(One), 2), m("useCombinedImageSamplerIndex", 24, Scalar(Bool), Value, 0), m("samplerHeapOffset", 28, Scalar(U32), Value, 0), m("samplerPushOffset", 32, Scalar(U32), Value, 0), m("samplerHeapIndexStride", 36, Scalar(U32), Value, 0), m("samplerHeapArrayStride", 40, Scalar(U32), Value, 0)]),
    s("VkDescriptorMappingSourceShaderRecordIndexEXT", 48, None, 2, &[m("heapOffset", 0, Scalar(U32), Value, 0), m("shaderRecordOffset", 4, Scalar(U32), Value, 0), m("heapIndexStride", 8, Scalar(U32), Value, 0), m("heapArrayStride", 12, Scalar(U32), Value, 0), m("pEmbeddedSampler", 16, Nested(1061), Pointer(One), 2), m("useCombinedImageSamplerIndex", 24, Scalar(Bool), Value, 0), m("samplerHeapOffset", 28, Scalar(U32), Value, 0), m("samplerShaderRecordOffset", 32, Scalar(U32), Value, 0), m("samplerHeapIndexStride", 36, Scalar(U32), Value, 0), m("samplerHeapArrayStride", 40, Scalar(U32), Value, 0)]),
    s("VkDescriptorPoolCreateInfo", 40, Some(33), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(74), Value, 6), m("maxSets", 20, Scalar(U32), Value, 0), m("poolSizeCount", 24, Scalar(U32), Value, 6), m("pPoolSizes", 32, Nested(211), Pointer(Count(4)), 0)]),
    s("VkDescriptorPoolInlineUniformBlockCreateInfo", 24, Some(1000138003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxInlineUniformBlockBindings", 16, Scalar(U32), Value, 0)]),
    s("VkDescriptorPoolSize", 8, None, 1, &[m("type", 0, Enum(76), Value, 0), m("descriptorCount", 4, Scalar(U32), Value, 0)]),
    s("VkDescriptorSetAllocateInfo", 40, Some(34), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorPool", 16, Handle(22), Value, 0), m("descriptorSetCount", 24, Scalar(U32), Value, 0), m("pSetLayouts", 32, Handle(20), Pointer(Count(3)), 0)]),
    s("VkDescriptorSetAndBindingMappingEXT", 96, Some(1000135005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorSet", 16, Scalar(U32), Value, 0), m("firstBinding", 20, Scalar(U32), Value, 0), m("bindingCount", 24, Scalar(U32), Value, 0), m("resourceMask", 28, Flags(267), Value, 0), m("source", 32, Enum(73), Value, 0), m("sourceData", 40, Nested(202), Selected(6), 0)]),
    s("VkDescriptorSetBindingReferenceVALVE", 32, Some(1000420001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorSetLayout", 16, Handle(20), Value, 0), m("binding", 24, Scalar(U32), Value, 0)]),
    s("VkDescriptorSetLayoutBinding", 24, None, 2, &[m("binding", 0, Scalar(U32), Value, 0), m("descriptorType", 4, Enum(76), Value, 0), m("descriptorCount", 8, Scalar(U32), Value, 6), m("stageFlags", 12, Flags(262), Value, 6), m("pImmutableSamplers", 16, Handle(21), Pointer(Count(2)), 6)]),
    s("VkDescriptorSetLayoutBindingFlagsCreateInfo", 32, Some(1000161000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bindingCount", 16, Scalar(U32), Value, 6), m("pBindingFlags", 24, Flags(72), Pointer(Count(2)), 4)]),
    s("VkDescriptorSetLayoutCreateInfo", 32, Some(32), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(75), Value, 6), m("bindingCount", 20, Scalar(U32), Value, 6), m("pBindings", 24, Nested(215), Pointer(Count(3)), 0)]),
    s("VkDescriptorSetLayoutHostMappingInfoVALVE", 32, Some(1000420002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorOffset", 16, Scalar(U64), Value, 0), m("descriptorSize", 24, Scalar(U32), Value, 0)]),
    s("VkDescriptorSetLayoutSupport", 24, Some(1000168001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supported", 16, Scalar(Bool), Value, 0)]),
    s("VkDescriptorSetVariableDescriptorCountAllocateInfo", 32, Some(1000161003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorSetCount", 16, Scalar(U32), Value, 6), m("pDescriptorCounts", 24, Scalar(U32), Pointer(Count(2)), 0)]),
    s("VkDescriptorSetVariableDescriptorCountLayoutSupport", 24, Some(1000161004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxVariableDescriptorCount", 16, Scalar(U32), Value, 0)]),
    s("VkDescriptorUpdateTemplateCreateInfo", 72, Some(1000085000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("descriptorUpdateEntryCount", 20, Scalar(U32), Value, 0), m("pDescriptorUpdateEntries", 24, Nested(223), Pointer(Count(3)), 0), m("templateType", 32, Enum(77), Value, 0), m("descriptorSetLayout", 40, Handle(20), Value, 6), m("pipelineBindPoint", 48, Enum(192), Value, 6), m("pipelineLayout", 56, Handle(17), Value, 6), m("set", 64, Scalar(U32), Value, 6)]),
    s("VkDescriptorUpdateTemplateEntry", 32, None, 1, &[m("dstBinding", 0, Scalar(U32), Value, 0), m("dstArrayElement", 4, Scalar(U32), Value, 0), m("descriptorCount", 8, Scalar(U32), Value, 0), m("descriptorType", 12, Enum(76), Value, 0), m("offset", 16, Scalar(U64), Value, 0), m("stride", 24, Scalar(U64), Value, 0)]),
    s("VkDeviceAddressBindingCallbackDataEXT", 48, Some(1000354001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(78), Value, 6), m("baseAddress", 24, Scalar(Address), Value, 0), m("size", 32, Scalar(U64), Value, 0), m("bindingType", 40, Enum(79), Value, 0)]),
    s("VkDeviceAddressRangeEXT", 16, None, 1, &[m("address", 0, Scalar(Address), Value, 6), m("size", 8, Scalar(U64), Value, 0)]),
    s("VkDeviceBufferMemoryRequirements", 24, Some(1000413002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pCreateInfo", 16, Nested(77), Pointer(One), 0)]),
    s("VkDeviceCreateInfo", 72, Some(3), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("queueCreateInfoCount", 20, Scalar(U32), Value, 6), m("pQueueCreateInfos", 24, Nested(253), Pointer(Count(3)), 0), m("enabledLayerCount", 32, Scalar(U32), Value, 6), m("ppEnabledLayerNames", 40, Text, Pointer(Count(5)), 0), m("enabledExtensionCount", 48, Scalar(U32), Value, 6), m("ppEnabledExtensionNames", 56, Text, Pointer(Count(7)), 0), m("pEnabledFeatures", 64, Nested(639), Pointer(One), 2)]),
    s("VkDeviceDeviceMemoryReportCreateInfoEXT", 40, Some(1000284001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 0), m("pfnUserCallback", 24, HostPointer, Value, 0), m("pUserData", 32, HostPointer, Value, 6)]),
    s("VkDeviceDiagnosticsConfigCreateInfoNV", 24, Some(1000300001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(81), Value, 6)]),
    s("VkDeviceEventInfoEXT", 24, Some(1000091001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceEvent", 16, Enum(82), Value, 0)]),
    s("VkDeviceFaultAddressInfoEXT", 24, None, 0, &[m("addressType", 0, Enum(83), Value, 0), m("reportedAddress", 8, Scalar(Address), Value, 0), m("addressPrecision", 16, Scalar(U64), Value, 0)]),
    s("VkDeviceFaultCountsEXT", 32, Some(1000341001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("addressInfoCount", 16, Scalar(U32), Value, 6), m("vendorInfoCount", 20, Scalar(U32), Value, 6), m("vendorBinarySize", 24, Scalar(U64), Value, 6)]),
    s("VkDeviceFaultInfoEXT", 296, Some(1000341002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("description", 16, Scalar(Char), Array(256, None), 6), m("pAddressInfos", 272, Nested(231), Pointer(One), 3), m("pVendorInfos", 280, Nested(235), Pointer(One), 3), m("pVendorBinaryData", 288, Scalar(Byte), Pointer(ByRule), 3)]),
    s("VkDeviceFaultVendorBinaryHeaderVersionOneEXT", 56, None, 1, &[m("headerSize", 0, Scalar(U32), Value, 0), m("headerVersion", 4, Enum(84), Value, 0), m("vendorID", 8, Scalar(U32), Value, 0), m("deviceID", 12, Scalar(U32), Value, 0), m("driverVersion", 16, Scalar(U32), Value, 0), m("pipelineCacheUUID", 20, Scalar(U8), Array(16, None), 0), m("applicationNameOffset", 36, Scalar(U32), Value, 0), m("applicationVersion", 40, Scalar(U32), Value, 0), m("engineNameOffset", 44, Scalar(U32), Value, 0), m("engineVersion", 48, Scalar(U32), Value, 0), m("apiVersion", 52, Scalar(U32), Value, 0)]),
    s("VkDeviceFaultVendorInfoEXT", 272, None, 0, &[m("description", 0, Scalar(Char), Array(256, None), 6), m("vendorFaultCode", 256, Scalar(U64), Value, 0), m("vendorFaultData", 264, Scalar(U64), Value, 0)]),
    s("VkDeviceGroupBindSparseInfo", 24, Some(1000060006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("resourceDeviceIndex", 16, Scalar(U32), Value, 0), m("memoryDeviceIndex", 20, Scalar(U32), Value, 0)]),
    s("VkDeviceGroupCommandBufferBeginInfo", 24, Some(1000060004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceMask", 16, Scalar(U32), Value, 0)]),
    s("VkDeviceGroupDeviceCreateInfo", 32, Some(1000070001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("physicalDeviceCount", 16, Scalar(U32), Value, 6), m("pPhysicalDevices", 24, Handle(2), Pointer(Count(2)), 0)]),
    s("VkDeviceGroupPresentCapabilitiesKHR", 152, Some(1000060007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentMask", 16, Scalar(U32), Array(32, None), 0), m("modes", 144, Flags(85), Value, 0)]),
    s("VkDeviceGroupPresentInfoKHR", 40, Some(1000060011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 6), m("pDeviceMasks", 24, Scalar(U32), Pointer(Count(2)), 0), m("mode", 32, Flags(85), Value, 0)]),
    s("VkDeviceGroupRenderPassBeginInfo", 32, Some(1000060003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceMask", 16, Scalar(U32), Value, 0), m("deviceRenderAreaCount", 20, Scalar(U32), Value, 6), m("pDeviceRenderAreas", 24, Nested(1017), Pointer(Count(3)), 0)]),
    s("VkDeviceGroupSubmitInfo", 64, Some(1000060005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphoreDeviceIndices", 24, Scalar(U32), Pointer(Count(2)), 0), m("commandBufferCount", 32, Scalar(U32), Value, 6), m("pCommandBufferDeviceMasks", 40, Scalar(U32), Pointer(Count(4)), 0), m("signalSemaphoreCount", 48, Scalar(U32), Value, 6), m("pSignalSemaphoreDeviceIndices", 56, Scalar(U32), Pointer(Count(6)), 0)]),
    s("VkDeviceGroupSwapchainCreateInfoKHR", 24, Some(1000060012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("modes", 16, Flags(85), Value, 0)]),
    s("VkDeviceImageMemoryRequirements", 32, Some(1000413003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pCreateInfo", 16, Nested(374), Pointer(One), 0), m("planeAspect", 24, Flags(128), Value, 6)]),
    s("VkDeviceImageSubresourceInfo", 32, Some(1000470004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pCreateInfo", 16, Nested(374), Pointer(One), 0), m("pSubresource", 24, Nested(393), Pointer(One), 0)]),
    s("VkDeviceMemoryOpaqueCaptureAddressInfo", 24, Some(1000257004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0)]),
    s("VkDeviceMemoryOverallocationCreateInfoAMD", 24, Some(1000189000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("overallocationBehavior", 16, Enum(159), Value, 0)]),
    s("VkDeviceMemoryReportCallbackDataEXT", 64, Some(1000284002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 0), m("type", 20, Enum(86), Value, 0), m("memoryObjectId", 24, Scalar(U64), Value, 0), m("size", 32, Scalar(U64), Value, 0), m("objectType", 40, Enum(164), Value, 0), m("objectHandle", 48, AnyHandle(6), Value, 6), m("heapIndex", 56, Scalar(U32), Value, 0)]),
    s("VkDeviceOrHostAddressConstKHR", 8, None, 5, &[m("deviceAddress", 0, Scalar(Address), Value, 6), m("hostAddress", 0, Scalar(Byte), Pointer(ByRule), 6)]),
    s("VkDeviceOrHostAddressKHR", 8, None, 5, &[m("deviceAddress", 0, Scalar(Address), Value, 6), m("hostAddress", 0, Scalar(Byte), Pointer(ByRule), 7)]),
    s("VkDevicePipelineBinaryInternalCacheControlKHR", 24, Some(1000483008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("disableInternalCache", 16, Scalar(Bool), Value, 0)]),
    s("VkDevicePrivateDataCreateInfo", 24, Some(1000295001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("privateDataSlotRequestCount", 16, Scalar(U32), Value, 0)]),
    s("VkDeviceQueueCreateInfo", 40, Some(2), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(87), Value, 6), m("queueFamilyIndex", 20, Scalar(U32), Value, 0), m("queueCount", 24, Scalar(U32), Value, 0), m("pQueuePriorities", 32, Scalar(F32), Pointer(Count(4)), 0)]),
    s("VkDeviceQueueGlobalPriorityCreateInfo", 24, Some(1000174000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("globalPriority", 16, Enum(228), Value, 0)]),
    s("VkDeviceQueueInfo2", 32, Some(1000145003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(87), Value, 6), m("queueFamilyIndex", 20, Scalar(U32), Value, 0), m("queueIndex", 24, Scalar(U32), Value, 0)]),
    s("VkDeviceQueueShaderCoreControlCreateInfoARM", 24, Some(1000417000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCoreCount", 16, Scalar(U32), Value, 0)]),
    s("VkDeviceTensorMemoryRequirementsARM", 24, Some(1000460010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pCreateInfo", 16, Nested(1156), Pointer(One), 0)]),
    s("VkDirectDriverLoadingInfoLUNARG", 32, Some(1000459000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 0), m("pfnGetInstanceProcAddr", 24, HostPointer, Value, 6)]),
    s("VkDirectDriverLoadingListLUNARG", 32, Some(1000459001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mode", 16, Enum(88), Value, 0), m("driverCount", 20, Scalar(U32), Value, 0), m("pDrivers", 24, Nested(258), Pointer(Count(3)), 0)]),
    s("VkDirectFBSurfaceCreateInfoEXT", 40, Some(1000346000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("dfb", 24, HostPointer, Value, 6), m("surface", 32, HostPointer, Value, 6)]),
    s("VkDispatchIndirectCommand", 12, None, 1, &[m("x", 0, Scalar(U32), Value, 6), m("y", 4, Scalar(U32), Value, 6), m("z", 8, Scalar(U32), Value, 6)]),
    s("VkDispatchTileInfoQCOM", 16, Some(1000309005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkDisplayEventInfoEXT", 24, Some(1000091002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("displayEvent", 16, Enum(91), Value, 0)]),
    s("VkDisplayModeCreateInfoKHR", 32, Some(1000002000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("parameters", 20, Nested(265), Value, 0)]),
    s("VkDisplayModeParametersKHR", 12, None, 1, &[m("visibleRegion", 0, Nested(308), Value, 0), m("refreshRate", 8, Scalar(U32), Value, 6)]),
    s("VkDisplayModeProperties2KHR", 40, Some(1000121002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("displayModeProperties", 16, Nested(267), Value, 0)]),
    s("VkDisplayModePropertiesKHR", 24, None, 2, &[m("displayMode", 0, Handle(1000002001), Value, 0), m("parameters", 8, Nested(265), Value, 0)]),
    s("VkDisplayModeStereoPropertiesNV", 24, Some(1000551001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hdmi3DSupported", 16, Scalar(Bool), Value, 0)]),
    s("VkDisplayNativeHdrSurfaceCapabilitiesAMD", 24, Some(1000213000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("localDimmingSupport", 16, Scalar(Bool), Value, 0)]),
    s("VkDisplayPlaneCapabilities2KHR", 88, Some(1000121004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("capabilities", 16, Nested(271), Value, 0)]),
    s("VkDisplayPlaneCapabilitiesKHR", 68, None, 1, &[m("supportedAlpha", 0, Flags(92), Value, 6), m("minSrcPosition", 4, Nested(503), Value, 0), m("maxSrcPosition", 12, Nested(503), Value, 0), m("minSrcExtent", 20, Nested(308), Value, 0), m("maxSrcExtent", 28, Nested(308), Value, 0), m("minDstPosition", 36, Nested(503), Value, 0), m("maxDstPosition", 44, Nested(503), Value, 0), m("minDstExtent", 52, Nested(308), Value, 0), m("maxDstExtent", 60, Nested(308), Value, 0)]),
    s("VkDisplayPlaneInfo2KHR", 32, Some(1000121003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mode", 16, Handle(1000002001), Value, 0), m("planeIndex", 24, Scalar(U32), Value, 0)]),
    s("VkDisplayPlaneProperties2KHR", 32, Some(1000121001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("displayPlaneProperties", 16, Nested(274), Value, 0)]),
    s("VkDisplayPlanePropertiesKHR", 16, None, 2, &[m("currentDisplay", 0, Handle(1000002000), Value, 0), m("currentStackIndex", 8, Scalar(U32), Value, 0)]),
    s("VkDisplayPowerInfoEXT", 24, Some(1000091000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("powerState", 16, Enum(93), Value, 0)]),
    s("VkDisplayPresentInfoKHR", 56, Some(1000003000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcRect", 16, Nested(1017), Value, 0), m("dstRect", 32, Nested(1017), Value, 0), m("persistent", 48, Scalar(Bool), Value, 0)]),
    s("VkDisplayProperties2KHR", 64, Some(1000121000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("displayProperties", 16, Nested(278), Value, 0)]),
    s("VkDisplayPropertiesKHR", 48, None, 2, &[m("display", 0, Handle(1000002000), Value, 0), m("displayName", 8, Text, Value, 0), m("physicalDimensions", 16, Nested(308), Value, 0), m("physicalResolution", 24, Nested(308), Value, 0), m("supportedTransforms", 32, Flags(277), Value, 6), m("planeReorderPossible", 36, Scalar(Bool), Value, 0), m("persistentContent", 40, Scalar(Bool), Value, 0)]),
    s("VkDisplaySurfaceCreateInfoKHR", 64, Some(1000002001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("displayMode", 24, Handle(1000002001), Value, 0), m("planeIndex", 32, Scalar(U32), Value, 0), m("planeStackIndex", 36, Scalar(U32), Value, 0), m("transform", 40, Flags(277), Value, 0), m("globalAlpha", 44, Scalar(F32), Value, 0), m("alphaMode", 48, Flags(92), Value, 0), m("imageExtent", 52, Nested(308), Value, 0)]),
    s("VkDisplaySurfaceStereoCreateInfoNV", 24, Some(1000551000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stereoType", 16, Enum(94), Value, 0)]),
    s("VkDrawIndexedIndirectCommand", 20, None, 1, &[m("indexCount", 0, Scalar(U32), Value, 0), m("instanceCount", 4, Scalar(U32), Value, 0), m("firstIndex", 8, Scalar(U32), Value, 0), m("vertexOffset", 12, Scalar(I32), Value, 0), m("firstInstance", 16, Scalar(U32), Value, 6)]),
    s("VkDrawIndirectCommand", 16, None, 1, &[m("vertexCount", 0, Scalar(U32), Value, 0), m("instanceCount", 4, Scalar(U32), Value, 0), m("firstVertex", 8, Scalar(U32), Value, 0), m("firstInstance", 12, Scalar(U32), Value, 6)]),
    s("VkDrawIndirectCountIndirectCommandEXT", 16, None, 1, &[m("bufferAddress", 0, Scalar(Address), Value, 0), m("stride", 8, Scalar(U32), Value, 0), m("commandCount", 12, Scalar(U32), Value, 0)]),
    s("VkDrawMeshTasksIndirectCommandEXT", 12, None, 1, &[m("groupCountX", 0, Scalar(U32), Value, 6), m("groupCountY", 4, Scalar(U32), Value, 6), m("groupCountZ", 8, Scalar(U32), Value, 6)]),
    s("VkDrawMeshTasksIndirectCommandNV", 8, None, 1, &[m("taskCount", 0, Scalar(U32), Value, 0), m("firstTask", 4, Scalar(U32), Value, 0)]),
    s("VkDrmFormatModifierProperties2EXT", 24, None, 0, &[m("drmFormatModifier", 0, Scalar(U64), Value, 0), m("drmFormatModifierPlaneCount", 8, Scalar(U32), Value, 0), m("drmFormatModifierTilingFeatures", 16, Flags64(115), Value, 0)]),
    s("VkDrmFormatModifierPropertiesEXT", 16, None, 1, &[m("drmFormatModifier", 0, Scalar(U64), Value, 0), m("drmFormatModifierPlaneCount", 8, Scalar(U32), Value, 0), m("drmFormatModifierTilingFeatures", 12, Flags(114), Value, 0)]),
    s("VkDrmFormatModifierPropertiesList2EXT", 32, Some(1000158006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifierCount", 16, Scalar(U32), Value, 6), m("pDrmFormatModifierProperties", 24, Nested(286), Pointer(Count(2)), 3)]),
    s("VkDrmFormatModifierPropertiesListEXT", 32, Some(1000158000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifierCount", 16, Scalar(U32), Value, 6), m("pDrmFormatModifierProperties", 24, Nested(287), Pointer(Count(2)), 3)]),
    s("VkEventCreateInfo", 24, Some(10), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(97), Value, 6)]),
    s("VkExportFenceCreateInfo", 24, Some(1000113000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(100), Value, 6)]),
    s("VkExportFenceWin32HandleInfoKHR", 40, Some(1000114001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pAttributes", 16, HostPointer, Value, 6), m("dwAccess", 24, Scalar(U32), Value, 0), m("name", 32, HostPointer, Value, 0)]),
    s("VkExportMemoryAllocateInfo", 24, Some(1000072002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(103), Value, 6)]),
    s("VkExportMemoryAllocateInfoNV", 24, Some(1000056001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(104), Value, 6)]),
    s("VkExportMemoryWin32HandleInfoKHR", 40, Some(1000073001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pAttributes", 16, HostPointer, Value, 6), m("dwAccess", 24, Scalar(U32), Value, 0), m("name", 32, HostPointer, Value, 0)]),
    s("VkExportMemoryWin32HandleInfoNV", 32, Some(1000057001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pAttributes", 16, HostPointer, Value, 6), m("dwAccess", 24, Scalar(U32), Value, 6)]),
    s("VkExportMetalBufferInfoEXT", 32, Some(1000311004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("mtlBuffer", 24, HostPointer, Value, 0)]),
    s("VkExportMetalCommandQueueInfoEXT", 32, Some(1000311003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queue", 16, Handle(4), Value, 0), m("mtlCommandQueue", 24, HostPointer, Value, 0)]),
    s("VkExportMetalDeviceInfoEXT", 24, Some(1000311002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mtlDevice", 16, HostPointer, Value, 0)]),
    s("VkExportMetalIOSurfaceInfoEXT", 32, Some(1000311008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0), m("ioSurface", 24, HostPointer, Value, 0)]),
    s("VkExportMetalObjectCreateInfoEXT", 24, Some(1000311000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("exportObjectType", 16, Flags(98), Value, 6)]),
    s("VkExportMetalObjectsInfoEXT", 16, Some(1000311001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkExportMetalSharedEventInfoEXT", 40, Some(1000311010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 6), m("event", 24, Handle(11), Value, 6), m("mtlSharedEvent", 32, HostPointer, Value, 0)]),
    s("VkExportMetalTextureInfoEXT", 56, Some(1000311006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 6), m("imageView", 24, Handle(14), Value, 6), m("bufferView", 32, Handle(13), Value, 6), m("plane", 40, Flags(128), Value, 0), m("mtlTexture", 48, HostPointer, Value, 0)]),
    s("VkExportSemaphoreCreateInfo", 24, Some(1000077000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(106), Value, 6)]),
    s("VkExportSemaphoreWin32HandleInfoKHR", 40, Some(1000078001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pAttributes", 16, HostPointer, Value, 6), m("dwAccess", 24, Scalar(U32), Value, 0), m("name", 32, HostPointer, Value, 0)]),
    s("VkExtensionProperties", 260, None, 0, &[m("extensionName", 0, Scalar(Char), Array(256, None), 0), m("specVersion", 256, Scalar(U32), Value, 0)]),
    s("VkExtent2D", 8, None, 1, &[m("width", 0, Scalar(U32), Value, 0), m("height", 4, Scalar(U32), Value, 0)]),
    s("VkExtent3D", 12, None, 1, &[m("width", 0, Scalar(U32), Value, 0), m("height", 4, Scalar(U32), Value, 0), m("depth", 8, Scalar(U32), Value, 0)]),
    s("VkExternalBufferProperties", 32, Some(1000071003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalMemoryProperties", 16, Nested(324), Value, 0)]),
    s("VkExternalComputeQueueCreateInfoNV", 24, Some(1000556001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("preferredQueue", 16, Handle(4), Value, 0)]),
    s("VkExternalComputeQueueDataParamsNV", 24, Some(1000556002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceIndex", 16, Scalar(U32), Value, 0)]),
    s("VkExternalComputeQueueDeviceCreateInfoNV", 24, Some(1000556000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("reservedExternalQueues", 16, Scalar(U32), Value, 0)]),
    s("VkExternalFenceProperties", 32, Some(1000112001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("exportFromImportedHandleTypes", 16, Flags(100), Value, 0), m("compatibleHandleTypes", 20, Flags(100), Value, 0), m("externalFenceFeatures", 24, Flags(99), Value, 6)]),
    s("VkExternalFormatANDROID", 24, Some(1000129005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalFormat", 16, Scalar(U64), Value, 0)]),
    s("VkExternalFormatOHOS", 24, Some(1000452005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalFormat", 16, Scalar(U64), Value, 0)]),
    s("VkExternalFormatQNX", 24, Some(1000529003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalFormat", 16, Scalar(U64), Value, 0)]),
    s("VkExternalImageFormatProperties", 32, Some(1000071001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalMemoryProperties", 16, Nested(324), Value, 0)]),
    s("VkExternalImageFormatPropertiesNV", 48, None, 0, &[m("imageFormatProperties", 0, Nested(381), Value, 0), m("externalMemoryFeatures", 32, Flags(102), Value, 6), m("exportFromImportedHandleTypes", 36, Flags(104), Value, 6), m("compatibleHandleTypes", 40, Flags(104), Value, 6)]),
    s("VkExternalMemoryAcquireUnmodifiedEXT", 24, Some(1000453000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("acquireUnmodifiedMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkExternalMemoryBufferCreateInfo", 24, Some(1000072000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(103), Value, 6)]),
    s("VkExternalMemoryImageCreateInfo", 24, Some(1000072001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(103), Value, 6)]),
    s("VkExternalMemoryImageCreateInfoNV", 24, Some(1000056000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(104), Value, 6)]),
    s("VkExternalMemoryProperties", 12, None, 1, &[m("externalMemoryFeatures", 0, Flags(101), Value, 0), m("exportFromImportedHandleTypes", 4, Flags(103), Value, 6), m("compatibleHandleTypes", 8, Flags(103), Value, 0)]),
    s("VkExternalMemoryTensorCreateInfoARM", 24, Some(1000460017), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleTypes", 16, Flags(103), Value, 6)]),
    s("VkExternalSemaphoreProperties", 32, Some(1000076001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("exportFromImportedHandleTypes", 16, Flags(106), Value, 0), m("compatibleHandleTypes", 20, Flags(106), Value, 0), m("externalSemaphoreFeatures", 24, Flags(105), Value, 6)]),
    s("VkExternalTensorPropertiesARM", 32, Some(1000460016), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalMemoryProperties", 16, Nested(324), Value, 0)]),
    s("VkFenceCreateInfo", 24, Some(8), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(110), Value, 6)]),
    s("VkFenceGetFdInfoKHR", 32, Some(1000115001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fence", 16, Handle(7), Value, 0), m("handleType", 24, Flags(100), Value, 0)]),
    s("VkFenceGetWin32HandleInfoKHR", 32, Some(1000114002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fence", 16, Handle(7), Value, 0), m("handleType", 24, Flags(100), Value, 0)]),
    s("VkFilterCubicImageViewImageFormatPropertiesEXT", 24, Some(1000170001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("filterCubic", 16, Scalar(Bool), Value, 0), m("filterCubicMinmax", 20, Scalar(Bool), Value, 0)]),
    s("VkFormatProperties", 12, None, 1, &[m("linearTilingFeatures", 0, Flags(114), Value, 6), m("optimalTilingFeatures", 4, Flags(114), Value, 6), m("bufferFeatures", 8, Flags(114), Value, 6)]),
    s("VkFormatProperties2", 32, Some(1000059002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("formatProperties", 16, Nested(332), Value, 0)]),
    s("VkFormatProperties3", 40, Some(1000360000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("linearTilingFeatures", 16, Flags64(115), Value, 6), m("optimalTilingFeatures", 24, Flags64(115), Value, 6), m("bufferFeatures", 32, Flags64(115), Value, 6)]),
    s("VkFragmentShadingRateAttachmentInfoKHR", 32, Some(1000226000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pFragmentShadingRateAttachment", 16, Nested(39), Pointer(One), 2), m("shadingRateAttachmentTexelSize", 24, Nested(308), Value, 0)]),
    s("VkFrameBoundaryEXT", 88, Some(1000375001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(119), Value, 6), m("frameID", 24, Scalar(U64), Value, 0), m("imageCount", 32, Scalar(U32), Value, 6), m("pImages", 40, Handle(10), Pointer(Count(4)), 2), m("bufferCount", 48, Scalar(U32), Value, 6), m("pBuffers", 56, Handle(9), Pointer(Count(6)), 2), m("tagName", 64, Scalar(U64), Value, 6), m("tagSize", 72, Scalar(U64), Value, 6), m("pTag", 80, Scalar(Byte), Pointer(Count(9)), 2)]),
    s("VkFrameBoundaryTensorsARM", 32, Some(1000460023), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorCount", 16, Scalar(U32), Value, 0), m("pTensors", 24, Handle(1000460000), Pointer(Count(2)), 0)]),
    s("VkFramebufferAttachmentImageInfo", 48, Some(1000108002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(132), Value, 6), m("usage", 20, Flags(137), Value, 0), m("width", 24, Scalar(U32), Value, 0), m("height", 28, Scalar(U32), Value, 0), m("layerCount", 32, Scalar(U32), Value, 0), m("viewFormatCount", 36, Scalar(U32), Value, 6), m("pViewFormats", 40, Enum(113), Pointer(Count(7)), 0)]),
    s("VkFramebufferAttachmentsCreateInfo", 32, Some(1000108001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentImageInfoCount", 16, Scalar(U32), Value, 6), m("pAttachmentImageInfos", 24, Nested(338), Pointer(Count(2)), 0)]),
    s("VkFramebufferCreateInfo", 64, Some(37), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(120), Value, 6), m("renderPass", 24, Handle(18), Value, 0), m("attachmentCount", 32, Scalar(U32), Value, 6), m("pAttachments", 40, Handle(14), Pointer(Count(4)), 6), m("width", 48, Scalar(U32), Value, 0), m("height", 52, Scalar(U32), Value, 0), m("layers", 56, Scalar(U32), Value, 0)]),
    s("VkFramebufferMixedSamplesCombinationNV", 32, Some(1000250002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("coverageReductionMode", 16, Enum(55), Value, 0), m("rasterizationSamples", 20, Flags(241), Value, 0), m("depthStencilSamples", 24, Flags(241), Value, 0), m("colorSamples", 28, Flags(241), Value, 0)]),
    s("VkGeneratedCommandsInfoEXT", 96, Some(1000572004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderStages", 16, Flags(262), Value, 0), m("indirectExecutionSet", 24, Handle(1000572001), Value, 6), m("indirectCommandsLayout", 32, Handle(1000572000), Value, 0), m("indirectAddress", 40, Scalar(Address), Value, 0), m("indirectAddressSize", 48, Scalar(U64), Value, 0), m("preprocessAddress", 56, Scalar(Address), Value, 6), m("preprocessSize", 64, Scalar(U64), Value, 0), m("maxSequenceCount", 72, Scalar(U32), Value, 0), m("sequenceCountAddress", 80, Scalar(Address), Value, 6), m("maxDrawCount", 88, Scalar(U32), Value, 0)]),
    s("VkGeneratedCommandsInfoNV", 120, Some(1000277005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBindPoint", 16, Enum(192), Value, 0), m("pipeline", 24, Handle(19), Value, 6), m("indirectCommandsLayout", 32, Handle(1000277000), Value, 0), m("streamCount", 40, Scalar(U32), Value, 0), m("pStreams", 48, Nested(434), Pointer(Count(5)), 0), m("sequencesCount", 56, Scalar(U32), Value, 0), m("preprocessBuffer", 64, Handle(9), Value, 0), m("preprocessOffset", 72, Scalar(U64), Value, 0), m("preprocessSize", 80, Scalar(U64), Value, 0), m("sequencesCountBuffer", 88, Handle(9), Value, 6), m("sequencesCountOffset", 96, Scalar(U64), Value, 0), m("sequencesIndexBuffer", 104, Handle(9), Value, 6), m("sequencesIndexOffset", 112, Scalar(U64), Value, 0)]),
    s("VkGeneratedCommandsMemoryRequirementsInfoEXT", 40, Some(1000572002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("indirectExecutionSet", 16, Handle(1000572001), Value, 6), m("indirectCommandsLayout", 24, Handle(1000572000), Value, 0), m("maxSequenceCount", 32, Scalar(U32), Value, 0), m("maxDrawCount", 36, Scalar(U32), Value, 0)]),
    s("VkGeneratedCommandsMemoryRequirementsInfoNV", 48, Some(1000277006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBindPoint", 16, Enum(192), Value, 0), m("pipeline", 24, Handle(19), Value, 6), m("indirectCommandsLayout", 32, Handle(1000277000), Value, 0), m("maxSequencesCount", 40, Scalar(U32), Value, 0)]),
    s("VkGeneratedCommandsPipelineInfoEXT", 24, Some(1000572013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipeline", 16, Handle(19), Value, 0)]),
    s("VkGeneratedCommandsShaderInfoEXT", 32, Some(1000572014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCount", 16, Scalar(U32), Value, 0), m("pShaders", 24, Handle(1000482000), Pointer(Count(2)), 0)]),
    s("VkGeometryAABBNV", 40, Some(1000165005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("aabbData", 16, Handle(9), Value, 6), m("numAABBs", 24, Scalar(U32), Value, 0), m("stride", 28, Scalar(U32), Value, 0), m("offset", 32, Scalar(U64), Value, 0)]),
    s("VkGeometryDataNV", 136, None, 2, &[m("triangles", 0, Nested(351), Value, 0), m("aabbs", 96, Nested(348), Value, 0)]),
    s("VkGeometryNV", 168, Some(1000165003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("geometryType", 16, Enum(125), Value, 0), m("geometry", 24, Nested(349), Value, 0), m("flags", 160, Flags(123), Value, 6)]),
    s("VkGeometryTrianglesNV", 96, Some(1000165004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexData", 16, Handle(9), Value, 6), m("vertexOffset", 24, Scalar(U64), Value, 0), m("vertexCount", 32, Scalar(U32), Value, 0), m("vertexStride", 40, Scalar(U64), Value, 0), m("vertexFormat", 48, Enum(113), Value, 0), m("indexData", 56, Handle(9), Value, 6), m("indexOffset", 64, Scalar(U64), Value, 0), m("indexCount", 72, Scalar(U32), Value, 0), m("indexType", 76, Enum(140), Value, 0), m("transformData", 80, Handle(9), Value, 6), m("transformOffset", 88, Scalar(U64), Value, 0)]),
    s("VkGetLatencyMarkerInfoNV", 32, Some(1000505003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("timingCount", 16, Scalar(U32), Value, 6), m("pTimings", 24, Nested(449), Pointer(Count(2)), 3)]),
    s("VkGraphicsPipelineCreateInfo", 144, Some(28), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(198), Value, 6), m("stageCount", 20, Scalar(U32), Value, 6), m("pStages", 24, Nested(963), Pointer(Count(3)), 6), m("pVertexInputState", 32, Nested(969), Pointer(One), 6), m("pInputAssemblyState", 40, Nested(947), Pointer(One), 6), m("pTessellationState", 48, Nested(967), Pointer(One), 6), m("pViewportState", 56, Nested(975), Pointer(One), 6), m("pRasterizationState", 64, Nested(956), Pointer(One), 6), m("pMultisampleState", 72, Nested(950), Pointer(One), 6), m("pDepthStencilState", 80, Nested(934), Pointer(One), 6), m("pColorBlendState", 88, Nested(924), Pointer(One), 6), m("pDynamicState", 96, Nested(936), Pointer(One), 2), m("layout", 104, Handle(17), Value, 6), m("renderPass", 112, Handle(18), Value, 6), m("subpass", 120, Scalar(U32), Value, 6), m("basePipelineHandle", 128, Handle(19), Value, 6), m("basePipelineIndex", 136, Scalar(I32), Value, 0)]),
    s("VkGraphicsPipelineLibraryCreateInfoEXT", 24, Some(1000320002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(126), Value, 0)]),
    s("VkGraphicsPipelineShaderGroupsCreateInfoNV", 48, Some(1000277002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("groupCount", 16, Scalar(U32), Value, 6), m("pGroups", 24, Nested(356), Pointer(Count(2)), 0), m("pipelineCount", 32, Scalar(U32), Value, 6), m("pPipelines", 40, Handle(19), Pointer(Count(4)), 0)]),
    s("VkGraphicsShaderGroupCreateInfoNV", 48, Some(1000277001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stageCount", 16, Scalar(U32), Value, 0), m("pStages", 24, Nested(963), Pointer(Count(2)), 0), m("pVertexInputState", 32, Nested(969), Pointer(One), 6), m("pTessellationState", 40, Nested(967), Pointer(One), 6)]),
    s("VkHdrMetadataEXT", 64, Some(1000105000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("displayPrimaryRed", 16, Nested(1199), Value, 6), m("displayPrimaryGreen", 24, Nested(1199), Value, 6), m("displayPrimaryBlue", 32, Nested(1199), Value, 6), m("whitePoint", 40, Nested(1199), Value, 6), m("maxLuminance", 48, Scalar(F32), Value, 6), m("minLuminance", 52, Scalar(F32), Value, 6), m("maxContentLightLevel", 56, Scalar(F32), Value, 6), m("maxFrameAverageLightLevel", 60, Scalar(F32), Value, 6)]),
    s("VkHdrVividDynamicMetadataHUAWEI", 32, Some(1000590001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dynamicMetadataSize", 16, Scalar(U64), Value, 0), m("pDynamicMetadata", 24, Scalar(Byte), Pointer(Count(2)), 0)]),
    s("VkHeadlessSurfaceCreateInfoEXT", 24, Some(1000256000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6)]),
    s("VkHostAddressRangeConstEXT", 16, None, 0, &[m("address", 0, Scalar(Byte), Pointer(Count(1)), 0), m("size", 8, Scalar(U64), Value, 0)]),
    s("VkHostAddressRangeEXT", 16, None, 0, &[m("address", 0, Scalar(Byte), Pointer(Count(1)), 1), m("size", 8, Scalar(U64), Value, 0)]),
    s("VkHostImageCopyDevicePerformanceQuery", 24, Some(1000270009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("optimalDeviceAccess", 16, Scalar(Bool), Value, 0), m("identicalMemoryLayout", 20, Scalar(Bool), Value, 0)]),
    s("VkHostImageLayoutTransitionInfo", 56, Some(1000270006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0), m("oldLayout", 24, Enum(134), Value, 0), m("newLayout", 28, Enum(134), Value, 0), m("subresourceRange", 32, Nested(395), Value, 0)]),
    s("VkIOSSurfaceCreateInfoMVK", 32, Some(1000122000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("pView", 24, Scalar(Byte), Pointer(ByRule), 6)]),
    s("VkImageAlignmentControlCreateInfoMESA", 24, Some(1000575002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maximumRequestedAlignment", 16, Scalar(U32), Value, 0)]),
    s("VkImageBlit", 80, None, 1, &[m("srcSubresource", 0, Nested(394), Value, 0), m("srcOffsets", 16, Nested(504), Array(2, None), 0), m("dstSubresource", 40, Nested(394), Value, 0), m("dstOffsets", 56, Nested(504), Array(2, None), 0)]),
    s("VkImageBlit2", 96, Some(1000337008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSubresource", 16, Nested(394), Value, 0), m("srcOffsets", 32, Nested(504), Array(2, None), 0), m("dstSubresource", 56, Nested(394), Value, 0), m("dstOffsets", 72, Nested(504), Array(2, None), 0)]),
    s("VkImageCaptureDescriptorDataInfoEXT", 24, Some(1000316006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0)]),
    s("VkImageCompressionControlEXT", 32, Some(1000338001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(130), Value, 6), m("compressionControlPlaneCount", 20, Scalar(U32), Value, 6), m("pFixedRateFlags", 24, Flags(129), Pointer(Count(3)), 7)]),
    s("VkImageCompressionPropertiesEXT", 24, Some(1000338004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageCompressionFlags", 16, Flags(130), Value, 0), m("imageCompressionFixedRateFlags", 20, Flags(129), Value, 0)]),
    s("VkImageConstraintsInfoFUCHSIA", 80, Some(1000366006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("formatConstraintsCount", 16, Scalar(U32), Value, 0), m("pFormatConstraints", 24, Nested(379), Pointer(Count(2)), 0), m("bufferCollectionConstraints", 32, Nested(70), Value, 0), m("flags", 72, Flags(131), Value, 6)]),
    s("VkImageCopy", 68, None, 1, &[m("srcSubresource", 0, Nested(394), Value, 0), m("srcOffset", 16, Nested(504), Value, 0), m("dstSubresource", 28, Nested(394), Value, 0), m("dstOffset", 44, Nested(504), Value, 0), m("extent", 56, Nested(309), Value, 0)]),
    s("VkImageCopy2", 88, Some(1000337007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSubresource", 16, Nested(394), Value, 0), m("srcOffset", 32, Nested(504), Value, 0), m("dstSubresource", 44, Nested(394), Value, 0), m("dstOffset", 60, Nested(504), Value, 0), m("extent", 72, Nested(309), Value, 0)]),
    s("VkImageCreateInfo", 88, Some(14), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(132), Value, 6), m("imageType", 20, Enum(136), Value, 0), m("format", 24, Enum(113), Value, 0), m("extent", 28, Nested(309), Value, 0), m("mipLevels", 40, Scalar(U32), Value, 0), m("arrayLayers", 44, Scalar(U32), Value, 0), m("samples", 48, Flags(241), Value, 0), m("tiling", 52, Enum(135), Value, 0), m("usage", 56, Flags(137), Value, 0), m("sharingMode", 60, Enum(264), Value, 0), m("queueFamilyIndexCount", 64, Scalar(U32), Value, 6), m("pQueueFamilyIndices", 72, Scalar(U32), Pointer(Count(12)), 6), m("initialLayout", 80, Enum(134), Value, 0)]),
    s("VkImageDescriptorInfoEXT", 32, Some(1000135001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pView", 16, Nested(401), Pointer(One), 0), m("layout", 24, Enum(134), Value, 0)]),
    s("VkImageDrmFormatModifierExplicitCreateInfoEXT", 40, Some(1000158004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifier", 16, Scalar(U64), Value, 0), m("drmFormatModifierPlaneCount", 24, Scalar(U32), Value, 0), m("pPlaneLayouts", 32, Nested(1122), Pointer(Count(3)), 0)]),
    s("VkImageDrmFormatModifierListCreateInfoEXT", 32, Some(1000158003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifierCount", 16, Scalar(U32), Value, 0), m("pDrmFormatModifiers", 24, Scalar(U64), Pointer(Count(2)), 0)]),
    s("VkImageDrmFormatModifierPropertiesEXT", 24, Some(1000158005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifier", 16, Scalar(U64), Value, 0)]),
    s("VkImageFormatConstraintsInfoFUCHSIA", 136, Some(1000366007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageCreateInfo", 16, Nested(374), Value, 0), m("requiredFormatFeatures", 104, Flags(114), Value, 0), m("flags", 108, Scalar(U32), Value, 6), m("sysmemPixelFormat", 112, Scalar(U64), Value, 6), m("colorSpaceCount", 120, Scalar(U32), Value, 0), m("pColorSpaces", 128, Nested(1153), Pointer(Count(6)), 0)]),
    s("VkImageFormatListCreateInfo", 32, Some(1000147000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("viewFormatCount", 16, Scalar(U32), Value, 6), m("pViewFormats", 24, Enum(113), Pointer(Count(2)), 0)]),
    s("VkImageFormatProperties", 32, None, 1, &[m("maxExtent", 0, Nested(309), Value, 0), m("maxMipLevels", 12, Scalar(U32), Value, 0), m("maxArrayLayers", 16, Scalar(U32), Value, 0), m("sampleCounts", 20, Flags(241), Value, 6), m("maxResourceSize", 24, Scalar(U64), Value, 0)]),
    s("VkImageFormatProperties2", 48, Some(1000059003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageFormatProperties", 16, Nested(381), Value, 0)]),
    s("VkImageMemoryBarrier", 72, Some(45), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcAccessMask", 16, Flags(6), Value, 6), m("dstAccessMask", 20, Flags(6), Value, 6), m("oldLayout", 24, Enum(134), Value, 0), m("newLayout", 28, Enum(134), Value, 0), m("srcQueueFamilyIndex", 32, Scalar(U32), Value, 0), m("dstQueueFamilyIndex", 36, Scalar(U32), Value, 0), m("image", 40, Handle(10), Value, 0), m("subresourceRange", 48, Nested(395), Value, 0)]),
    s("VkImageMemoryBarrier2", 96, Some(1000314002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcStageMask", 16, Flags64(209), Value, 6), m("srcAccessMask", 24, Flags64(7), Value, 6), m("dstStageMask", 32, Flags64(209), Value, 6), m("dstAccessMask", 40, Flags64(7), Value, 6), m("oldLayout", 48, Enum(134), Value, 0), m("newLayout", 52, Enum(134), Value, 0), m("srcQueueFamilyIndex", 56, Scalar(U32), Value, 0), m("dstQueueFamilyIndex", 60, Scalar(U32), Value, 0), m("image", 64, Handle(10), Value, 0), m("subresourceRange", 72, Nested(395), Value, 0)]),
    s("VkImageMemoryRequirementsInfo2", 24, Some(1000146001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0)]),
    s("VkImagePipeSurfaceCreateInfoFUCHSIA", 24, Some(1000214000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("imagePipeHandle", 20, Scalar(U32), Value, 0)]),
    s("VkImagePlaneMemoryRequirementsInfo", 24, Some(1000156003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("planeAspect", 16, Flags(128), Value, 0)]),
    s("VkImageResolve", 68, None, 1, &[m("srcSubresource", 0, Nested(394), Value, 0), m("srcOffset", 16, Nested(504), Value, 0), m("dstSubresource", 28, Nested(394), Value, 0), m("dstOffset", 44, Nested(504), Value, 0), m("extent", 56, Nested(309), Value, 0)]),
    s("VkImageResolve2", 88, Some(1000337010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSubresource", 16, Nested(394), Value, 0), m("srcOffset", 32, Nested(504), Value, 0), m("dstSubresource", 44, Nested(394), Value, 0), m("dstOffset", 60, Nested(504), Value, 0), m("extent", 72, Nested(309), Value, 0)]),
    s("VkImageSparseMemoryRequirementsInfo2", 24, Some(1000146002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 0)]),
    s("VkImageStencilUsageCreateInfo", 24, Some(1000246000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stencilUsage", 16, Flags(137), Value, 0)]),
    s("VkImageSubresource", 12, None, 1, &[m("aspectMask", 0, Flags(128), Value, 0), m("mipLevel", 4, Scalar(U32), Value, 0), m("arrayLayer", 8, Scalar(U32), Value, 0)]),
    s("VkImageSubresource2", 32, Some(1000338003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageSubresource", 16, Nested(392), Value, 0)]),
    s("VkImageSubresourceLayers", 16, None, 1, &[m("aspectMask", 0, Flags(128), Value, 0), m("mipLevel", 4, Scalar(U32), Value, 0), m("baseArrayLayer", 8, Scalar(U32), Value, 0), m("layerCount", 12, Scalar(U32), Value, 0)]),
    s("VkImageSubresourceRange", 20, None, 1, &[m("aspectMask", 0, Flags(128), Value, 0), m("baseMipLevel", 4, Scalar(U32), Value, 0), m("levelCount", 8, Scalar(U32), Value, 0), m("baseArrayLayer", 12, Scalar(U32), Value, 0), m("layerCount", 16, Scalar(U32), Value, 0)]),
    s("VkImageSwapchainCreateInfoKHR", 24, Some(1000060008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchain", 16, Handle(1000001000), Value, 6)]),
    s("VkImageToMemoryCopy", 72, Some(1000270003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pHostPointer", 16, Scalar(Byte), Pointer(ByRule), 1), m("memoryRowLength", 24, Scalar(U32), Value, 0), m("memoryImageHeight", 28, Scalar(U32), Value, 0), m("imageSubresource", 32, Nested(394), Value, 0), m("imageOffset", 48, Nested(504), Value, 0), m("imageExtent", 60, Nested(309), Value, 0)]),
    s("VkImageViewASTCDecodeModeEXT", 24, Some(1000067000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("decodeMode", 16, Enum(113), Value, 0)]),
    s("VkImageViewAddressPropertiesNVX", 32, Some(1000030001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceAddress", 16, Scalar(Address), Value, 0), m("size", 24, Scalar(U64), Value, 0)]),
    s("VkImageViewCaptureDescriptorDataInfoEXT", 24, Some(1000316007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageView", 16, Handle(14), Value, 0)]),
    s("VkImageViewCreateInfo", 80, Some(15), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(138), Value, 6), m("image", 24, Handle(10), Value, 0), m("viewType", 32, Enum(139), Value, 0), m("format", 36, Enum(113), Value, 0), m("components", 40, Nested(121), Value, 0), m("subresourceRange", 56, Nested(395), Value, 0)]),
    s("VkImageViewHandleInfoNVX", 40, Some(1000030000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageView", 16, Handle(14), Value, 0), m("descriptorType", 24, Enum(76), Value, 0), m("sampler", 32, Handle(21), Value, 6)]),
    s("VkImageViewMinLodCreateInfoEXT", 24, Some(1000391001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minLod", 16, Scalar(F32), Value, 0)]),
    s("VkImageViewSampleWeightCreateInfoQCOM", 40, Some(1000440002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("filterCenter", 16, Nested(503), Value, 0), m("filterSize", 24, Nested(308), Value, 0), m("numPhases", 32, Scalar(U32), Value, 0)]),
    s("VkImageViewSlicedCreateInfoEXT", 24, Some(1000418001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sliceOffset", 16, Scalar(U32), Value, 0), m("sliceCount", 20, Scalar(U32), Value, 0)]),
    s("VkImageViewUsageCreateInfo", 24, Some(1000117002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("usage", 16, Flags(137), Value, 0)]),
    s("VkImportAndroidHardwareBufferInfoANDROID", 24, Some(1000129003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, HostPointer, Value, 0)]),
    s("VkImportFenceFdInfoKHR", 40, Some(1000115000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fence", 16, Handle(7), Value, 0), m("flags", 24, Flags(111), Value, 6), m("handleType", 28, Flags(100), Value, 0), m("fd", 32, Scalar(I32), Value, 0)]),
    s("VkImportFenceWin32HandleInfoKHR", 48, Some(1000114000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fence", 16, Handle(7), Value, 0), m("flags", 24, Flags(111), Value, 6), m("handleType", 28, Flags(100), Value, 6), m("handle", 32, HostPointer, Value, 6), m("name", 40, HostPointer, Value, 6)]),
    s("VkImportMemoryBufferCollectionFUCHSIA", 32, Some(1000366001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("collection", 16, Handle(1000366000), Value, 0), m("index", 24, Scalar(U32), Value, 0)]),
    s("VkImportMemoryFdInfoKHR", 24, Some(1000074000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 6), m("fd", 20, Scalar(I32), Value, 0)]),
    s("VkImportMemoryHostPointerInfoEXT", 32, Some(1000178000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 0), m("pHostPointer", 24, Scalar(Byte), Pointer(ByRule), 1)]),
    s("VkImportMemoryMetalHandleInfoEXT", 32, Some(1000602000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 6), m("handle", 24, Scalar(Byte), Pointer(ByRule), 3)]),
    s("VkImportMemoryWin32HandleInfoKHR", 40, Some(1000073000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 6), m("handle", 24, HostPointer, Value, 6), m("name", 32, HostPointer, Value, 6)]),
    s("VkImportMemoryWin32HandleInfoNV", 32, Some(1000057000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(104), Value, 6), m("handle", 24, HostPointer, Value, 6)]),
    s("VkImportMemoryZirconHandleInfoFUCHSIA", 24, Some(1000364000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 6), m("handle", 20, Scalar(U32), Value, 6)]),
    s("VkImportMetalBufferInfoEXT", 24, Some(1000311005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mtlBuffer", 16, HostPointer, Value, 0)]),
    s("VkImportMetalIOSurfaceInfoEXT", 24, Some(1000311009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("ioSurface", 16, HostPointer, Value, 6)]),
    s("VkImportMetalSharedEventInfoEXT", 24, Some(1000311011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mtlSharedEvent", 16, HostPointer, Value, 0)]),
    s("VkImportMetalTextureInfoEXT", 32, Some(1000311007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("plane", 16, Flags(128), Value, 0), m("mtlTexture", 24, HostPointer, Value, 0)]),
    s("VkImportNativeBufferInfoOHOS", 24, Some(1000452003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, HostPointer, Value, 0)]),
    s("VkImportScreenBufferInfoQNX", 24, Some(1000529002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("buffer", 16, HostPointer, Value, 6)]),
    s("VkImportSemaphoreFdInfoKHR", 40, Some(1000079000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("flags", 24, Flags(252), Value, 6), m("handleType", 28, Flags(106), Value, 0), m("fd", 32, Scalar(I32), Value, 0)]),
    s("VkImportSemaphoreWin32HandleInfoKHR", 48, Some(1000078000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("flags", 24, Flags(252), Value, 6), m("handleType", 28, Flags(106), Value, 6), m("handle", 32, HostPointer, Value, 6), m("name", 40, HostPointer, Value, 6)]),
    s("VkImportSemaphoreZirconHandleInfoFUCHSIA", 40, Some(1000365000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("flags", 24, Flags(252), Value, 6), m("handleType", 28, Flags(106), Value, 0), m("zirconHandle", 32, Scalar(U32), Value, 0)]),
    s("VkIndirectCommandsExecutionSetTokenEXT", 8, None, 1, &[m("type", 0, Enum(146), Value, 0), m("shaderStages", 4, Flags(262), Value, 0)]),
    s("VkIndirectCommandsIndexBufferTokenEXT", 4, None, 1, &[m("mode", 0, Flags(141), Value, 0)]),
    s("VkIndirectCommandsLayoutCreateInfoEXT", 56, Some(1000572006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(142), Value, 6), m("shaderStages", 20, Flags(262), Value, 0), m("indirectStride", 24, Scalar(U32), Value, 0), m("pipelineLayout", 32, Handle(17), Value, 6), m("tokenCount", 40, Scalar(U32), Value, 0), m("pTokens", 48, Nested(431), Pointer(Count(6)), 0)]),
    s("VkIndirectCommandsLayoutCreateInfoNV", 56, Some(1000277004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(143), Value, 6), m("pipelineBindPoint", 20, Enum(192), Value, 0), m("tokenCount", 24, Scalar(U32), Value, 0), m("pTokens", 32, Nested(432), Pointer(Count(4)), 0), m("streamCount", 40, Scalar(U32), Value, 0), m("pStreamStrides", 48, Scalar(U32), Pointer(Count(6)), 0)]),
    s("VkIndirectCommandsLayoutPushDataTokenNV", 24, Some(1000135012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pushDataOffset", 16, Scalar(U32), Value, 0), m("pushDataSize", 20, Scalar(U32), Value, 0)]),
    s("VkIndirectCommandsLayoutTokenEXT", 40, Some(1000572007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(144), Value, 0), m("data", 24, Nested(435), Selected(2), 6), m("offset", 32, Scalar(U32), Value, 0)]),
    s("VkIndirectCommandsLayoutTokenNV", 88, Some(1000277003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tokenType", 16, Enum(145), Value, 0), m("stream", 20, Scalar(U32), Value, 0), m("offset", 24, Scalar(U32), Value, 0), m("vertexBindingUnit", 28, Scalar(U32), Value, 0), m("vertexDynamicStride", 32, Scalar(Bool), Value, 0), m("pushconstantPipelineLayout", 40, Handle(17), Value, 6), m("pushconstantShaderStageFlags", 48, Flags(262), Value, 6), m("pushconstantOffset", 52, Scalar(U32), Value, 0), m("pushconstantSize", 56, Scalar(U32), Value, 0), m("indirectStateFlags", 60, Flags(147), Value, 6), m("indexTypeCount", 64, Scalar(U32), Value, 6), m("pIndexTypes", 72, Enum(140), Pointer(Count(12)), 0), m("pIndexTypeValues", 80, Scalar(U32), Pointer(Count(12)), 0)]),
    s("VkIndirectCommandsPushConstantTokenEXT", 12, None, 1, &[m("updateRange", 0, Nested(994), Value, 0)]),
    s("VkIndirectCommandsStreamNV", 16, None, 3, &[m("buffer", 0, Handle(9), Value, 0), m("offset", 8, Scalar(U64), Value, 0)]),
    s("VkIndirectCommandsTokenDataEXT", 8, None, 4, &[m("pPushConstant", 0, Nested(433), Pointer(One), 0).when(&[1, 2, 1000135000, 1000135001]), m("pVertexBuffer", 0, Nested(436), Pointer(One), 0).when(&[4]), m("pIndexBuffer", 0, Nested(427), Pointer(One), 0).when(&[3]), m("pExecutionSet", 0, Nested(426), Pointer(One), 0).when(&[0])]),
    s("VkIndirectCommandsVertexBufferTokenEXT", 4, None, 1, &[m("vertexBindingUnit", 0, Scalar(U32), Value, 0)]),
    s("VkIndirectExecutionSetCreateInfoEXT", 32, Some(1000572003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(146), Value, 0), m("info", 24, Nested(438), Selected(2), 6)]),
    s("VkIndirectExecutionSetInfoEXT", 8, None, 6, &[m("pPipelineInfo", 0, Nested(439), Pointer(One), 0).when(&[0]), m("pShaderInfo", 0, Nested(440), Pointer(One), 0).when(&[1])]),
    s("VkIndirectExecutionSetPipelineInfoEXT", 32, Some(1000572010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("initialPipeline", 16, Handle(19), Value, 0), m("maxPipelineCount", 24, Scalar(U32), Value, 0)]),
    s("VkIndirectExecutionSetShaderInfoEXT", 56, Some(1000572011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCount", 16, Scalar(U32), Value, 0), m("pInitialShaders", 24, Handle(1000482000), Pointer(Count(2)), 0), m("pSetLayoutInfos", 32, Nested(441), Pointer(Count(2)), 2), m("maxShaderCount", 40, Scalar(U32), Value, 0), m("pushConstantRangeCount", 44, Scalar(U32), Value, 6), m("pPushConstantRanges", 48, Nested(994), Pointer(Count(6)), 0)]),
    s("VkIndirectExecutionSetShaderLayoutInfoEXT", 32, Some(1000572012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("setLayoutCount", 16, Scalar(U32), Value, 6), m("pSetLayouts", 24, Handle(20), Pointer(Count(2)), 4)]),
    s("VkInitializePerformanceApiInfoINTEL", 24, Some(1000210001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pUserData", 16, HostPointer, Value, 6)]),
    s("VkInputAttachmentAspectReference", 12, None, 1, &[m("subpass", 0, Scalar(U32), Value, 0), m("inputAttachmentIndex", 4, Scalar(U32), Value, 0), m("aspectMask", 8, Flags(128), Value, 0)]),
    s("VkInstanceCreateInfo", 64, Some(1), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(148), Value, 6), m("pApplicationInfo", 24, Nested(33), Pointer(One), 2), m("enabledLayerCount", 32, Scalar(U32), Value, 6), m("ppEnabledLayerNames", 40, Text, Pointer(Count(4)), 0), m("enabledExtensionCount", 48, Scalar(U32), Value, 6), m("ppEnabledExtensionNames", 56, Text, Pointer(Count(6)), 0)]),
    s("VkLatencySleepInfoNV", 32, Some(1000505001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("signalSemaphore", 16, Handle(5), Value, 0), m("value", 24, Scalar(U64), Value, 0)]),
    s("VkLatencySleepModeInfoNV", 32, Some(1000505000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("lowLatencyMode", 16, Scalar(Bool), Value, 0), m("lowLatencyBoost", 20, Scalar(Bool), Value, 0), m("minimumIntervalUs", 24, Scalar(U32), Value, 0)]),
    s("VkLatencySubmissionPresentIdNV", 24, Some(1000505005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentID", 16, Scalar(U64), Value, 0)]),
    s("VkLatencySurfaceCapabilitiesNV", 32, Some(1000505008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentModeCount", 16, Scalar(U32), Value, 6), m("pPresentModes", 24, Enum(213), Pointer(Count(2)), 3)]),
    s("VkLatencyTimingsFrameReportNV", 128, Some(1000505004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentID", 16, Scalar(U64), Value, 0), m("inputSampleTimeUs", 24, Scalar(U64), Value, 0), m("simStartTimeUs", 32, Scalar(U64), Value, 0), m("simEndTimeUs", 40, Scalar(U64), Value, 0), m("renderSubmitStartTimeUs", 48, Scalar(U64), Value, 0), m("renderSubmitEndTimeUs", 56, Scalar(U64), Value, 0), m("presentStartTimeUs", 64, Scalar(U64), Value, 0), m("presentEndTimeUs", 72, Scalar(U64), Value, 0), m("driverStartTimeUs", 80, Scalar(U64), Value, 0), m("driverEndTimeUs", 88, Scalar(U64), Value, 0), m("osRenderQueueStartTimeUs", 96, Scalar(U64), Value, 0), m("osRenderQueueEndTimeUs", 104, Scalar(U64), Value, 0), m("gpuRenderStartTimeUs", 112, Scalar(U64), Value, 0), m("gpuRenderEndTimeUs", 120, Scalar(U64), Value, 0)]),
    s("VkLayerProperties", 520, None, 0, &[m("layerName", 0, Scalar(Char), Array(256, None), 0), m("specVersion", 256, Scalar(U32), Value, 0), m("implementationVersion", 260, Scalar(U32), Value, 0), m("description", 264, Scalar(Char), Array(256, None), 0)]),
    s("VkLayerSettingEXT", 32, None, 0, &[m("pLayerName", 0, Text, Value, 0), m("pSettingName", 8, Text, Value, 0), m("type", 16, Enum(151), Value, 0), m("valueCount", 20, Scalar(U32), Value, 6), m("pValues", 24, Scalar(Byte), Pointer(Count(3)), 6)]),
    s("VkLayerSettingsCreateInfoEXT", 32, Some(1000496000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("settingCount", 16, Scalar(U32), Value, 6), m("pSettings", 24, Nested(451), Pointer(Count(2)), 0)]),
    s("VkMacOSSurfaceCreateInfoMVK", 32, Some(1000123000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("pView", 24, Scalar(Byte), Pointer(ByRule), 6)]),
    s("VkMappedMemoryRange", 40, Some(6), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("offset", 24, Scalar(U64), Value, 0), m("size", 32, Scalar(U64), Value, 0)]),
    s("VkMemoryAllocateFlagsInfo", 24, Some(1000060000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(155), Value, 6), m("deviceMask", 20, Scalar(U32), Value, 0)]),
    s("VkMemoryAllocateInfo", 32, Some(5), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allocationSize", 16, Scalar(U64), Value, 0), m("memoryTypeIndex", 24, Scalar(U32), Value, 0)]),
    s("VkMemoryBarrier", 24, Some(46), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcAccessMask", 16, Flags(6), Value, 6), m("dstAccessMask", 20, Flags(6), Value, 6)]),
    s("VkMemoryBarrier2", 48, Some(1000314000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcStageMask", 16, Flags64(209), Value, 6), m("srcAccessMask", 24, Flags64(7), Value, 6), m("dstStageMask", 32, Flags64(209), Value, 6), m("dstAccessMask", 40, Flags64(7), Value, 6)]),
    s("VkMemoryBarrierAccessFlags3KHR", 32, Some(1000574002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcAccessMask3", 16, Flags64(8), Value, 6), m("dstAccessMask3", 24, Flags64(8), Value, 6)]),
    s("VkMemoryDedicatedAllocateInfo", 32, Some(1000127001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image", 16, Handle(10), Value, 6), m("buffer", 24, Handle(9), Value, 6)]),
    s("VkMemoryDedicatedAllocateInfoTensorARM", 24, Some(1000460014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensor", 16, Handle(1000460000), Value, 0)]),
    s("VkMemoryDedicatedRequirements", 24, Some(1000127000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("prefersDedicatedAllocation", 16, Scalar(Bool), Value, 0), m("requiresDedicatedAllocation", 20, Scalar(Bool), Value, 0)]),
    s("VkMemoryFdPropertiesKHR", 24, Some(1000074001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMemoryGetAndroidHardwareBufferInfoANDROID", 24, Some(1000129004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0)]),
    s("VkMemoryGetFdInfoKHR", 32, Some(1000074002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkMemoryGetMetalHandleInfoEXT", 32, Some(1000602002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkMemoryGetNativeBufferInfoOHOS", 24, Some(1000452004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0)]),
    s("VkMemoryGetRemoteAddressInfoNV", 32, Some(1000371000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkMemoryGetWin32HandleInfoKHR", 32, Some(1000073003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkMemoryGetZirconHandleInfoFUCHSIA", 32, Some(1000364002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkMemoryHeap", 16, None, 0, &[m("size", 0, Scalar(U64), Value, 0), m("flags", 8, Flags(157), Value, 6)]),
    s("VkMemoryHostPointerPropertiesEXT", 24, Some(1000178001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMemoryMapInfo", 48, Some(1000271000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(158), Value, 6), m("memory", 24, Handle(8), Value, 0), m("offset", 32, Scalar(U64), Value, 0), m("size", 40, Scalar(U64), Value, 0)]),
    s("VkMemoryMapPlacedInfoEXT", 24, Some(1000272002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pPlacedAddress", 16, Scalar(Byte), Pointer(ByRule), 7)]),
    s("VkMemoryMetalHandlePropertiesEXT", 24, Some(1000602001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMemoryOpaqueCaptureAddressAllocateInfo", 24, Some(1000257003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("opaqueCaptureAddress", 16, Scalar(U64), Value, 0)]),
    s("VkMemoryPriorityAllocateInfoEXT", 24, Some(1000238001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("priority", 16, Scalar(F32), Value, 0)]),
    s("VkMemoryRequirements", 24, None, 0, &[m("size", 0, Scalar(U64), Value, 0), m("alignment", 8, Scalar(U64), Value, 0), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMemoryRequirements2", 40, Some(1000146003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryRequirements", 16, Nested(478), Value, 0)]),
    s("VkMemoryToImageCopy", 72, Some(1000270002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pHostPointer", 16, Scalar(Byte), Pointer(ByRule), 0), m("memoryRowLength", 24, Scalar(U32), Value, 0), m("memoryImageHeight", 28, Scalar(U32), Value, 0), m("imageSubresource", 32, Nested(394), Value, 0), m("imageOffset", 48, Nested(504), Value, 0), m("imageExtent", 60, Nested(309), Value, 0)]),
    s("VkMemoryType", 8, None, 1, &[m("propertyFlags", 0, Flags(160), Value, 6), m("heapIndex", 4, Scalar(U32), Value, 0)]),
    s("VkMemoryUnmapInfo", 32, Some(1000271001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(161), Value, 6), m("memory", 24, Handle(8), Value, 0)]),
    s("VkMemoryWin32HandlePropertiesKHR", 24, Some(1000073002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMemoryZirconHandlePropertiesFUCHSIA", 24, Some(1000364001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryTypeBits", 16, Scalar(U32), Value, 0)]),
    s("VkMetalSurfaceCreateInfoEXT", 32, Some(1000217000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("pLayer", 24, HostPointer, Value, 6)]),
    s("VkMicromapBuildInfoEXT", 96, Some(1000396000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(163), Value, 0), m("flags", 20, Flags(26), Value, 6), m("mode", 24, Enum(27), Value, 6), m("dstMicromap", 32, Handle(1000396000), Value, 6), m("usageCountsCount", 40, Scalar(U32), Value, 6), m("pUsageCounts", 48, Nested(490), Pointer(Count(6)), 2), m("ppUsageCounts", 56, Nested(490), Pointers(Count(6)), 2), m("data", 64, Nested(249), Value, 6), m("scratchData", 72, Nested(250), Value, 6), m("triangleArray", 80, Nested(249), Value, 6), m("triangleArrayStride", 88, Scalar(U64), Value, 0)]),
    s("VkMicromapBuildSizesInfoEXT", 40, Some(1000396008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("micromapSize", 16, Scalar(U64), Value, 0), m("buildScratchSize", 24, Scalar(U64), Value, 0), m("discardable", 32, Scalar(Bool), Value, 0)]),
    s("VkMicromapCreateInfoEXT", 64, Some(1000396007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("createFlags", 16, Flags(162), Value, 6), m("buffer", 24, Handle(9), Value, 0), m("offset", 32, Scalar(U64), Value, 0), m("size", 40, Scalar(U64), Value, 0), m("type", 48, Enum(163), Value, 0), m("deviceAddress", 56, Scalar(Address), Value, 6)]),
    s("VkMicromapTriangleEXT", 8, None, 1, &[m("dataOffset", 0, Scalar(U32), Value, 0), m("subdivisionLevel", 4, Scalar(U16), Value, 0), m("format", 6, Scalar(U16), Value, 0)]),
    s("VkMicromapUsageEXT", 12, None, 1, &[m("count", 0, Scalar(U32), Value, 0), m("subdivisionLevel", 4, Scalar(U32), Value, 0), m("format", 8, Scalar(U32), Value, 0)]),
    s("VkMicromapVersionInfoEXT", 24, Some(1000396001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pVersionData", 16, Scalar(U8), Pointer(Fixed(32)), 0)]),
    s("VkMultiDrawIndexedInfoEXT", 12, None, 1, &[m("firstIndex", 0, Scalar(U32), Value, 0), m("indexCount", 4, Scalar(U32), Value, 0), m("vertexOffset", 8, Scalar(I32), Value, 0)]),
    s("VkMultiDrawInfoEXT", 8, None, 1, &[m("firstVertex", 0, Scalar(U32), Value, 0), m("vertexCount", 4, Scalar(U32), Value, 0)]),
    s("VkMultisamplePropertiesEXT", 24, Some(1000143004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxSampleLocationGridSize", 16, Nested(308), Value, 0)]),
    s("VkMultisampledRenderToSingleSampledInfoEXT", 24, Some(1000376002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multisampledRenderToSingleSampledEnable", 16, Scalar(Bool), Value, 0), m("rasterizationSamples", 20, Flags(241), Value, 0)]),
    s("VkMultiviewPerViewAttributesInfoNVX", 24, Some(1000044009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("perViewAttributes", 16, Scalar(Bool), Value, 0), m("perViewAttributesPositionXOnly", 20, Scalar(Bool), Value, 0)]),
    s("VkMultiviewPerViewRenderAreasRenderPassBeginInfoQCOM", 32, Some(1000510001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("perViewRenderAreaCount", 16, Scalar(U32), Value, 6), m("pPerViewRenderAreas", 24, Nested(1017), Pointer(Count(2)), 0)]),
    s("VkMutableDescriptorTypeCreateInfoEXT", 32, Some(1000351002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mutableDescriptorTypeListCount", 16, Scalar(U32), Value, 6), m("pMutableDescriptorTypeLists", 24, Nested(499), Pointer(Count(2)), 0)]),
    s("VkMutableDescriptorTypeListEXT", 16, None, 0, &[m("descriptorTypeCount", 0, Scalar(U32), Value, 6), m("pDescriptorTypes", 8, Enum(76), Pointer(Count(0)), 0)]),
    s("VkNativeBufferFormatPropertiesOHOS", 72, Some(1000452002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("externalFormat", 24, Scalar(U64), Value, 0), m("formatFeatures", 32, Flags(114), Value, 0), m("samplerYcbcrConversionComponents", 36, Nested(121), Value, 0), m("suggestedYcbcrModel", 52, Enum(246), Value, 0), m("suggestedYcbcrRange", 56, Enum(247), Value, 0), m("suggestedXChromaOffset", 60, Enum(28), Value, 0), m("suggestedYChromaOffset", 64, Enum(28), Value, 0)]),
    s("VkNativeBufferPropertiesOHOS", 32, Some(1000452001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allocationSize", 16, Scalar(U64), Value, 0), m("memoryTypeBits", 24, Scalar(U32), Value, 0)]),
    s("VkNativeBufferUsageOHOS", 24, Some(1000452000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("OHOSNativeBufferUsage", 16, Scalar(U64), Value, 0)]),
    s("VkOffset2D", 8, None, 1, &[m("x", 0, Scalar(I32), Value, 0), m("y", 4, Scalar(I32), Value, 0)]),
    s("VkOffset3D", 12, None, 1, &[m("x", 0, Scalar(I32), Value, 0), m("y", 4, Scalar(I32), Value, 0), m("z", 8, Scalar(I32), Value, 0)]),
    s("VkOpaqueCaptureDataCreateInfoEXT", 24, Some(1000135007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pData", 16, Nested(360), Pointer(One), 2)]),
    s("VkOpaqueCaptureDescriptorDataCreateInfoEXT", 24, Some(1000316010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("opaqueCaptureDescriptorData", 16, Scalar(Byte), Pointer(ByRule), 0)]),
    s("VkOpticalFlowExecuteInfoNV", 32, Some(1000464005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(167), Value, 6), m("regionCount", 20, Scalar(U32), Value, 6), m("pRegions", 24, Nested(1017), Pointer(Count(3)), 0)]),
    s("VkOpticalFlowImageFormatInfoNV", 24, Some(1000464002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("usage", 16, Flags(172), Value, 0)]),
    s("VkOpticalFlowImageFormatPropertiesNV", 24, Some(1000464003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0)]),
    s("VkOpticalFlowSessionCreateInfoNV", 56, Some(1000464004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("width", 16, Scalar(U32), Value, 0), m("height", 20, Scalar(U32), Value, 0), m("imageFormat", 24, Enum(113), Value, 0), m("flowVectorFormat", 28, Enum(113), Value, 0), m("costFormat", 32, Enum(113), Value, 6), m("outputGridSize", 36, Flags(168), Value, 0), m("hintGridSize", 40, Flags(168), Value, 6), m("performanceLevel", 44, Enum(169), Value, 6), m("flags", 48, Flags(171), Value, 6)]),
    s("VkOpticalFlowSessionCreatePrivateDataInfoNV", 32, Some(1000464010), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("id", 16, Scalar(U32), Value, 0), m("size", 20, Scalar(U32), Value, 0), m("pPrivateData", 24, Scalar(Byte), Pointer(ByRule), 0)]),
    s("VkOutOfBandQueueTypeInfoNV", 24, Some(1000505006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queueType", 16, Enum(173), Value, 0)]),
    s("VkPartitionedAccelerationStructureFlagsNV", 24, Some(1000570005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("enablePartitionTranslation", 16, Scalar(Bool), Value, 0)]),
    s("VkPartitionedAccelerationStructureInstancesInputNV", 40, Some(1000570003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(24), Value, 6), m("instanceCount", 20, Scalar(U32), Value, 0), m("maxInstancePerPartitionCount", 24, Scalar(U32), Value, 0), m("partitionCount", 28, Scalar(U32), Value, 0), m("maxInstanceInGlobalPartitionCount", 32, Scalar(U32), Value, 0)]),
    s("VkPartitionedAccelerationStructureUpdateInstanceDataNV", 16, None, 1, &[m("instanceIndex", 0, Scalar(U32), Value, 0), m("instanceContributionToHitGroupIndex", 4, Scalar(U32), Value, 0), m("accelerationStructure", 8, Scalar(Address), Value, 0)]),
    s("VkPartitionedAccelerationStructureWriteInstanceDataNV", 104, None, 1, &[m("transform", 0, Nested(1173), Value, 0), m("explicitAABB", 48, Scalar(F32), Array(6, None), 0), m("instanceID", 72, Scalar(U32), Value, 0), m("instanceMask", 76, Scalar(U32), Value, 0), m("instanceContributionToHitGroupIndex", 80, Scalar(U32), Value, 0), m("instanceFlags", 84, Flags(174), Value, 6), m("instanceIndex", 88, Scalar(U32), Value, 0), m("partitionIndex", 92, Scalar(U32), Value, 0), m("accelerationStructure", 96, Scalar(Address), Value, 0)]),
    s("VkPartitionedAccelerationStructureWritePartitionTranslationDataNV", 16, None, 1, &[m("partitionIndex", 0, Scalar(U32), Value, 0), m("partitionTranslation", 4, Scalar(F32), Array(3, None), 0)]),
    s("VkPastPresentationTimingEXT", 72, Some(1000208007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentId", 16, Scalar(U64), Value, 0), m("targetTime", 24, Scalar(U64), Value, 0), m("presentStageCount", 32, Scalar(U32), Value, 0), m("pPresentStages", 40, Nested(984), Pointer(Count(4)), 1), m("timeDomain", 48, Enum(288), Value, 0), m("timeDomainId", 56, Scalar(U64), Value, 0), m("reportComplete", 64, Scalar(Bool), Value, 0)]),
    s("VkPastPresentationTimingGOOGLE", 40, None, 0, &[m("presentID", 0, Scalar(U32), Value, 0), m("desiredPresentTime", 8, Scalar(U64), Value, 0), m("actualPresentTime", 16, Scalar(U64), Value, 0), m("earliestPresentTime", 24, Scalar(U64), Value, 0), m("presentMargin", 32, Scalar(U64), Value, 0)]),
    s("VkPastPresentationTimingInfoEXT", 32, Some(1000208005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(176), Value, 6), m("swapchain", 24, Handle(1000001000), Value, 0)]),
    s("VkPastPresentationTimingPropertiesEXT", 48, Some(1000208006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("timingPropertiesCounter", 16, Scalar(U64), Value, 0), m("timeDomainsCounter", 24, Scalar(U64), Value, 0), m("presentationTimingCount", 32, Scalar(U32), Value, 0), m("pPresentationTimings", 40, Nested(518), Pointer(Count(4)), 1)]),
    s("VkPerTileBeginInfoQCOM", 16, Some(1000309003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkPerTileEndInfoQCOM", 16, Some(1000309004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkPerformanceConfigurationAcquireInfoINTEL", 24, Some(1000210005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(178), Value, 0)]),
    s("VkPerformanceCounterARM", 24, Some(1000605002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("counterID", 16, Scalar(U32), Value, 0)]),
    s("VkPerformanceCounterDescriptionARM", 280, Some(1000605003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("name", 20, Scalar(Char), Array(256, None), 0)]),
    s("VkPerformanceCounterDescriptionKHR", 792, Some(1000116006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(180), Value, 6), m("name", 20, Scalar(Char), Array(256, None), 0), m("category", 276, Scalar(Char), Array(256, None), 0), m("description", 532, Scalar(Char), Array(256, None), 0)]),
    s("VkPerformanceCounterKHR", 48, Some(1000116005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("unit", 16, Enum(183), Value, 0), m("scope", 20, Enum(181), Value, 0), m("storage", 24, Enum(182), Value, 0), m("uuid", 28, Scalar(U8), Array(16, None), 0)]),
    s("VkPerformanceCounterResultKHR", 8, None, 5, &[m("int32", 0, Scalar(I32), Value, 0), m("int64", 0, Scalar(I64), Value, 0), m("uint32", 0, Scalar(U32), Value, 0), m("uint64", 0, Scalar(U64), Value, 0), m("float32", 0, Scalar(F32), Value, 0), m("float64", 0, Scalar(F64), Value, 0)]),
    s("VkPerformanceMarkerInfoINTEL", 24, Some(1000210002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("marker", 16, Scalar(U64), Value, 0)]),
    s("VkPerformanceOverrideInfoINTEL", 32, Some(1000210004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(184), Value, 0), m("enable", 20, Scalar(Bool), Value, 0), m("parameter", 24, Scalar(U64), Value, 0)]),
    s("VkPerformanceQuerySubmitInfoKHR", 24, Some(1000116003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("counterPassIndex", 16, Scalar(U32), Value, 0)]),
    s("VkPerformanceStreamMarkerInfoINTEL", 24, Some(1000210003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("marker", 16, Scalar(U32), Value, 0)]),
    s("VkPerformanceValueDataINTEL", 8, None, 4, &[m("value32", 0, Scalar(U32), Value, 0).when(&[0]), m("value64", 0, Scalar(U64), Value, 0).when(&[1]), m("valueFloat", 0, Scalar(F32), Value, 0).when(&[2]), m("valueBool", 0, Scalar(Bool), Value, 0).when(&[3]), m("valueString", 0, Text, Value, 0).when(&[4])]),
    s("VkPerformanceValueINTEL", 16, None, 0, &[m("type", 0, Enum(186), Value, 0), m("data", 8, Nested(534), Selected(0), 6)]),
    s("VkPhysicalDevice16BitStorageFeatures", 32, Some(1000083000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("storageBuffer16BitAccess", 16, Scalar(Bool), Value, 0), m("uniformAndStorageBuffer16BitAccess", 20, Scalar(Bool), Value, 0), m("storagePushConstant16", 24, Scalar(Bool), Value, 0), m("storageInputOutput16", 28, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevice4444FormatsFeaturesEXT", 24, Some(1000340000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("formatA4R4G4B4", 16, Scalar(Bool), Value, 0), m("formatA4B4G4R4", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevice8BitStorageFeatures", 32, Some(1000177000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("storageBuffer8BitAccess", 16, Scalar(Bool), Value, 0), m("uniformAndStorageBuffer8BitAccess", 20, Scalar(Bool), Value, 0), m("storagePushConstant8", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceASTCDecodeFeaturesEXT", 24, Some(1000067001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("decodeModeSharedExponent", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAccelerationStructureFeaturesKHR", 40, Some(1000150013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructure", 16, Scalar(Bool), Value, 0), m("accelerationStructureCaptureReplay", 20, Scalar(Bool), Value, 0), m("accelerationStructureIndirectBuild", 24, Scalar(Bool), Value, 0), m("accelerationStructureHostCommands", 28, Scalar(Bool), Value, 0), m("descriptorBindingAccelerationStructureUpdateAfterBind", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAccelerationStructurePropertiesKHR", 64, Some(1000150014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxGeometryCount", 16, Scalar(U64), Value, 0), m("maxInstanceCount", 24, Scalar(U64), Value, 0), m("maxPrimitiveCount", 32, Scalar(U64), Value, 0), m("maxPerStageDescriptorAccelerationStructures", 40, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindAccelerationStructures", 44, Scalar(U32), Value, 0), m("maxDescriptorSetAccelerationStructures", 48, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindAccelerationStructures", 52, Scalar(U32), Value, 0), m("minAccelerationStructureScratchOffsetAlignment", 56, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceAddressBindingReportFeaturesEXT", 24, Some(1000354000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("reportAddressBinding", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAmigoProfilingFeaturesSEC", 24, Some(1000485000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("amigoProfiling", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAntiLagFeaturesAMD", 24, Some(1000476000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("antiLag", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAttachmentFeedbackLoopDynamicStateFeaturesEXT", 24, Some(1000524000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentFeedbackLoopDynamicState", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT", 24, Some(1000339000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentFeedbackLoopLayout", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceBlendOperationAdvancedFeaturesEXT", 24, Some(1000148000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("advancedBlendCoherentOperations", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceBlendOperationAdvancedPropertiesEXT", 40, Some(1000148001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("advancedBlendMaxColorAttachments", 16, Scalar(U32), Value, 0), m("advancedBlendIndependentBlend", 20, Scalar(Bool), Value, 0), m("advancedBlendNonPremultipliedSrcColor", 24, Scalar(Bool), Value, 0), m("advancedBlendNonPremultipliedDstColor", 28, Scalar(Bool), Value, 0), m("advancedBlendCorrelatedOverlap", 32, Scalar(Bool), Value, 0), m("advancedBlendAllOperations", 36, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceBorderColorSwizzleFeaturesEXT", 24, Some(1000411000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("borderColorSwizzle", 16, Scalar(Bool), Value, 0), m("borderColorSwizzleFromImage", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceBufferDeviceAddressFeatures", 32, Some(1000257000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bufferDeviceAddress", 16, Scalar(Bool), Value, 0), m("bufferDeviceAddressCaptureReplay", 20, Scalar(Bool), Value, 0), m("bufferDeviceAddressMultiDevice", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceBufferDeviceAddressFeaturesEXT", 32, Some(1000244000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bufferDeviceAddress", 16, Scalar(Bool), Value, 0), m("bufferDeviceAddressCaptureReplay", 20, Scalar(Bool), Value, 0), m("bufferDeviceAddressMultiDevice", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceClusterAccelerationStructureFeaturesNV", 24, Some(1000569000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("clusterAccelerationStructure", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceClusterAccelerationStructurePropertiesNV", 48, Some(1000569001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxVerticesPerCluster", 16, Scalar(U32), Value, 0), m("maxTrianglesPerCluster", 20, Scalar(U32), Value, 0), m("clusterScratchByteAlignment", 24, Scalar(U32), Value, 0), m("clusterByteAlignment", 28, Scalar(U32), Value, 0), m("clusterTemplateByteAlignment", 32, Scalar(U32), Value, 0), m("clusterBottomLevelByteAlignment", 36, Scalar(U32), Value, 0), m("clusterTemplateBoundsByteAlignment", 40, Scalar(U32), Value, 0), m("maxClusterGeometryIndex", 44, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceClusterCullingShaderFeaturesHUAWEI", 24, Some(1000404000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("clustercullingShader", 16, Scalar(Bool), Value, 0), m("multiviewClusterCullingShader", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceClusterCullingShaderPropertiesHUAWEI", 56, Some(1000404001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxWorkGroupCount", 16, Scalar(U32), Array(3, None), 0), m("maxWorkGroupSize", 28, Scalar(U32), Array(3, None), 0), m("maxOutputClusterCount", 40, Scalar(U32), Value, 0), m("indirectBufferOffsetAlignment", 48, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceClusterCullingShaderVrsFeaturesHUAWEI", 24, Some(1000404002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("clusterShadingRate", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCoherentMemoryFeaturesAMD", 24, Some(1000229000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceCoherentMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceColorWriteEnableFeaturesEXT", 24, Some(1000381000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorWriteEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCommandBufferInheritanceFeaturesNV", 24, Some(1000559000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("commandBufferInheritance", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceComputeOccupancyPriorityFeaturesNV", 24, Some(1000645001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("computeOccupancyPriority", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR", 24, Some(1000201000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("computeDerivativeGroupQuads", 16, Scalar(Bool), Value, 0), m("computeDerivativeGroupLinear", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR", 24, Some(1000511000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("meshAndTaskShaderDerivatives", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceConditionalRenderingFeaturesEXT", 24, Some(1000081001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("conditionalRendering", 16, Scalar(Bool), Value, 0), m("inheritedConditionalRendering", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceConservativeRasterizationPropertiesEXT", 56, Some(1000101000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("primitiveOverestimationSize", 16, Scalar(F32), Value, 0), m("maxExtraPrimitiveOverestimationSize", 20, Scalar(F32), Value, 0), m("extraPrimitiveOverestimationSizeGranularity", 24, Scalar(F32), Value, 0), m("primitiveUnderestimation", 28, Scalar(Bool), Value, 0), m("conservativePointAndLineRasterization", 32, Scalar(Bool), Value, 0), m("degenerateTrianglesRasterized", 36, Scalar(Bool), Value, 0), m("degenerateLinesRasterized", 40, Scalar(Bool), Value, 0), m("fullyCoveredFragmentShaderInputVariable", 44, Scalar(Bool), Value, 0), m("conservativeRasterizationPostDepthCoverage", 48, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrix2FeaturesNV", 48, Some(1000593000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrixWorkgroupScope", 16, Scalar(Bool), Value, 0), m("cooperativeMatrixFlexibleDimensions", 20, Scalar(Bool), Value, 0), m("cooperativeMatrixReductions", 24, Scalar(Bool), Value, 0), m("cooperativeMatrixConversions", 28, Scalar(Bool), Value, 0), m("cooperativeMatrixPerElementOperations", 32, Scalar(Bool), Value, 0), m("cooperativeMatrixTensorAddressing", 36, Scalar(Bool), Value, 0), m("cooperativeMatrixBlockLoads", 40, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrix2PropertiesNV", 32, Some(1000593002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", 16, Scalar(U32), Value, 0), m("cooperativeMatrixFlexibleDimensionsMaxDimension", 20, Scalar(U32), Value, 0), m("cooperativeMatrixWorkgroupScopeReservedSharedMemory", 24, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM", 24, Some(1000172000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrixConversion", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrixFeaturesKHR", 24, Some(1000506000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrix", 16, Scalar(Bool), Value, 0), m("cooperativeMatrixRobustBufferAccess", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrixFeaturesNV", 24, Some(1000249000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrix", 16, Scalar(Bool), Value, 0), m("cooperativeMatrixRobustBufferAccess", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrixPropertiesKHR", 24, Some(1000506002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrixSupportedStages", 16, Flags(262), Value, 0)]),
    s("VkPhysicalDeviceCooperativeMatrixPropertiesNV", 24, Some(1000249002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeMatrixSupportedStages", 16, Flags(262), Value, 0)]),
    s("VkPhysicalDeviceCooperativeVectorFeaturesNV", 24, Some(1000491000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeVector", 16, Scalar(Bool), Value, 0), m("cooperativeVectorTraining", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCooperativeVectorPropertiesNV", 32, Some(1000491001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cooperativeVectorSupportedStages", 16, Flags(262), Value, 0), m("cooperativeVectorTrainingFloat16Accumulation", 20, Scalar(Bool), Value, 0), m("cooperativeVectorTrainingFloat32Accumulation", 24, Scalar(Bool), Value, 0), m("maxCooperativeVectorComponents", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceCopyMemoryIndirectFeaturesKHR", 24, Some(1000549000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("indirectMemoryCopy", 16, Scalar(Bool), Value, 0), m("indirectMemoryToImageCopy", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCopyMemoryIndirectFeaturesNV", 24, Some(1000426000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("indirectCopy", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCopyMemoryIndirectPropertiesKHR", 24, Some(1000426001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportedQueues", 16, Flags(227), Value, 6)]),
    s("VkPhysicalDeviceCornerSampledImageFeaturesNV", 24, Some(1000050000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cornerSampledImage", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCoverageReductionModeFeaturesNV", 24, Some(1000250000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("coverageReductionMode", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCubicClampFeaturesQCOM", 24, Some(1000521000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cubicRangeClamp", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCubicWeightsFeaturesQCOM", 24, Some(1000519001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("selectableCubicWeights", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCustomBorderColorFeaturesEXT", 24, Some(1000287002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("customBorderColors", 16, Scalar(Bool), Value, 0), m("customBorderColorWithoutFormat", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceCustomBorderColorPropertiesEXT", 24, Some(1000287001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxCustomBorderColorSamplers", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceCustomResolveFeaturesEXT", 24, Some(1000628000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("customResolve", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDataGraphFeaturesARM", 40, Some(1000507006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dataGraph", 16, Scalar(Bool), Value, 0), m("dataGraphUpdateAfterBind", 20, Scalar(Bool), Value, 0), m("dataGraphSpecializationConstants", 24, Scalar(Bool), Value, 0), m("dataGraphDescriptorBuffer", 28, Scalar(Bool), Value, 0), m("dataGraphShaderModule", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDataGraphModelFeaturesQCOM", 24, Some(1000629000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dataGraphModel", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDataGraphOperationSupportARM", 136, None, 0, &[m("operationType", 0, Enum(187), Value, 6), m("name", 4, Scalar(Char), Array(128, None), 6), m("version", 132, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceDataGraphProcessingEngineARM", 8, None, 1, &[m("type", 0, Enum(188), Value, 6), m("isForeign", 4, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDedicatedAllocationImageAliasingFeaturesNV", 24, Some(1000240000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dedicatedAllocationImageAliasing", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthBiasControlFeaturesEXT", 32, Some(1000283000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthBiasControl", 16, Scalar(Bool), Value, 0), m("leastRepresentableValueForceUnormRepresentation", 20, Scalar(Bool), Value, 0), m("floatRepresentation", 24, Scalar(Bool), Value, 0), m("depthBiasExact", 28, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthClampControlFeaturesEXT", 24, Some(1000582000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthClampControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthClampZeroOneFeaturesKHR", 24, Some(1000421000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthClampZeroOne", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthClipControlFeaturesEXT", 24, Some(1000355000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthClipControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthClipEnableFeaturesEXT", 24, Some(1000102000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthClipEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDepthStencilResolveProperties", 32, Some(1000199000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportedDepthResolveModes", 16, Flags(239), Value, 0), m("supportedStencilResolveModes", 20, Flags(239), Value, 0), m("independentResolveNone", 24, Scalar(Bool), Value, 0), m("independentResolve", 28, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorBufferDensityMapPropertiesEXT", 24, Some(1000316001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("combinedImageSamplerDensityMapDescriptorSize", 16, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceDescriptorBufferFeaturesEXT", 32, Some(1000316002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorBuffer", 16, Scalar(Bool), Value, 0), m("descriptorBufferCaptureReplay", 20, Scalar(Bool), Value, 0), m("descriptorBufferImageLayoutIgnored", 24, Scalar(Bool), Value, 0), m("descriptorBufferPushDescriptors", 28, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorBufferPropertiesEXT", 256, Some(1000316000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("combinedImageSamplerDescriptorSingleArray", 16, Scalar(Bool), Value, 0), m("bufferlessPushDescriptors", 20, Scalar(Bool), Value, 0), m("allowSamplerImageViewPostSubmitCreation", 24, Scalar(Bool), Value, 0), m("descriptorBufferOffsetAlignment", 32, Scalar(U64), Value, 0), m("maxDescriptorBufferBindings", 40, Scalar(U32), Value, 0), m("maxResourceDescriptorBufferBindings", 44, Scalar(U32), Value, 0), m("maxSamplerDescriptorBufferBindings", 48, Scalar(U32), Value, 0), m("maxEmbeddedImmutableSamplerBindings", 52, Scalar(U32), Value, 0), m("maxEmbeddedImmutableSamplers", 56, Scalar(U32), Value, 0), m("bufferCaptureReplayDescriptorDataSize", 64, Scalar(U64), Value, 0), m("imageCaptureReplayDescriptorDataSize", 72, Scalar(U64), Value, 0), m("imageViewCaptureReplayDescriptorDataSize", 80, Scalar(U64), Value, 0), m("samplerCaptureReplayDescriptorDataSize", 88, Scalar(U64), Value, 0), m("accelerationStructureCaptureReplayDescriptorDataSize", 96, Scalar(U64), Value, 0), m("samplerDescriptorSize", 104, Scalar(U64), Value, 0), m("combinedImageSamplerDescriptorSize", 112, Scalar(U64), Value, 0), m("sampledImageDescriptorSize", 120, Scalar(U64), Value, 0), m("storageImageDescriptorSize", 128, Scalar(U64), Value, 0), m("uniformTexelBufferDescriptorSize", 136, Scalar(U64), Value, 0), m("robustUniformTexelBufferDescriptorSize", 144, Scalar(U64), Value, 0), m("storageTexelBufferDescriptorSize", 152, Scalar(U64), Value, 0), m("robustStorageTexelBufferDescriptorSize", 160, Scalar(U64), Value, 0), m("uniformBufferDescriptorSize", 168, Scalar(U64), Value, 0), m("robustUniformBufferDescriptorSize", 176, Scalar(U64), Value, 0), m("storageBufferDescriptorSize", 184, Scalar(U64), Value, 0), m("robustStorageBufferDescriptorSize", 192, Scalar(U64), Value, 0), m("inputAttachmentDescriptorSize", 200, Scalar(U64), Value, 0), m("accelerationStructureDescriptorSize", 208, Scalar(U64), Value, 0), m("maxSamplerDescriptorBufferRange", 216, Scalar(U64), Value, 0), m("maxResourceDescriptorBufferRange", 224, Scalar(U64), Value, 0), m("samplerDescriptorBufferAddressSpaceSize", 232, Scalar(U64), Value, 0), m("resourceDescriptorBufferAddressSpaceSize", 240, Scalar(U64), Value, 0), m("descriptorBufferAddressSpaceSize", 248, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceDescriptorBufferTensorFeaturesARM", 24, Some(1000460018), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorBufferTensorDescriptors", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorBufferTensorPropertiesARM", 40, Some(1000460019), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorCaptureReplayDescriptorDataSize", 16, Scalar(U64), Value, 0), m("tensorViewCaptureReplayDescriptorDataSize", 24, Scalar(U64), Value, 0), m("tensorDescriptorSize", 32, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceDescriptorHeapFeaturesEXT", 24, Some(1000135009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorHeap", 16, Scalar(Bool), Value, 0), m("descriptorHeapCaptureReplay", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorHeapPropertiesEXT", 152, Some(1000135008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("samplerHeapAlignment", 16, Scalar(U64), Value, 0), m("resourceHeapAlignment", 24, Scalar(U64), Value, 0), m("maxSamplerHeapSize", 32, Scalar(U64), Value, 0), m("maxResourceHeapSize", 40, Scalar(U64), Value, 0), m("minSamplerHeapReservedRange", 48, Scalar(U64), Value, 0), m("minSamplerHeapReservedRangeWithEmbedded", 56, Scalar(U64), Value, 0), m("minResourceHeapReservedRange", 64, Scalar(U64), Value, 0), m("samplerDescriptorSize", 72, Scalar(U64), Value, 0), m("imageDescriptorSize", 80, Scalar(U64), Value, 0), m("bufferDescriptorSize", 88, Scalar(U64), Value, 0), m("samplerDescriptorAlignment", 96, Scalar(U64), Value, 0), m("imageDescriptorAlignment", 104, Scalar(U64), Value, 0), m("bufferDescriptorAlignment", 112, Scalar(U64), Value, 0), m("maxPushDataSize", 120, Scalar(U64), Value, 0), m("imageCaptureReplayOpaqueDataSize", 128, Scalar(U64), Value, 0), m("maxDescriptorHeapEmbeddedSamplers", 136, Scalar(U32), Value, 0), m("samplerYcbcrConversionCount", 140, Scalar(U32), Value, 0), m("sparseDescriptorHeaps", 144, Scalar(Bool), Value, 0), m("protectedDescriptorHeaps", 148, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorHeapTensorPropertiesARM", 40, Some(1000135014), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorDescriptorSize", 16, Scalar(U64), Value, 0), m("tensorDescriptorAlignment", 24, Scalar(U64), Value, 0), m("tensorCaptureReplayOpaqueDataSize", 32, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceDescriptorIndexingFeatures", 96, Some(1000161001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderInputAttachmentArrayDynamicIndexing", 16, Scalar(Bool), Value, 0), m("shaderUniformTexelBufferArrayDynamicIndexing", 20, Scalar(Bool), Value, 0), m("shaderStorageTexelBufferArrayDynamicIndexing", 24, Scalar(Bool), Value, 0), m("shaderUniformBufferArrayNonUniformIndexing", 28, Scalar(Bool), Value, 0), m("shaderSampledImageArrayNonUniformIndexing", 32, Scalar(Bool), Value, 0), m("shaderStorageBufferArrayNonUniformIndexing", 36, Scalar(Bool), Value, 0), m("shaderStorageImageArrayNonUniformIndexing", 40, Scalar(Bool), Value, 0), m("shaderInputAttachmentArrayNonUniformIndexing", 44, Scalar(Bool), Value, 0), m("shaderUniformTexelBufferArrayNonUniformIndexing", 48, Scalar(Bool), Value, 0), m("shaderStorageTexelBufferArrayNonUniformIndexing", 52, Scalar(Bool), Value, 0), m("descriptorBindingUniformBufferUpdateAfterBind", 56, Scalar(Bool), Value, 0), m("descriptorBindingSampledImageUpdateAfterBind", 60, Scalar(Bool), Value, 0), m("descriptorBindingStorageImageUpdateAfterBind", 64, Scalar(Bool), Value, 0), m("descriptorBindingStorageBufferUpdateAfterBind", 68, Scalar(Bool), Value, 0), m("descriptorBindingUniformTexelBufferUpdateAfterBind", 72, Scalar(Bool), Value, 0), m("descriptorBindingStorageTexelBufferUpdateAfterBind", 76, Scalar(Bool), Value, 0), m("descriptorBindingUpdateUnusedWhilePending", 80, Scalar(Bool), Value, 0), m("descriptorBindingPartiallyBound", 84, Scalar(Bool), Value, 0), m("descriptorBindingVariableDescriptorCount", 88, Scalar(Bool), Value, 0), m("runtimeDescriptorArray", 92, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorIndexingProperties", 112, Some(1000161002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxUpdateAfterBindDescriptorsInAllPools", 16, Scalar(U32), Value, 0), m("shaderUniformBufferArrayNonUniformIndexingNative", 20, Scalar(Bool), Value, 0), m("shaderSampledImageArrayNonUniformIndexingNative", 24, Scalar(Bool), Value, 0), m("shaderStorageBufferArrayNonUniformIndexingNative", 28, Scalar(Bool), Value, 0), m("shaderStorageImageArrayNonUniformIndexingNative", 32, Scalar(Bool), Value, 0), m("shaderInputAttachmentArrayNonUniformIndexingNative", 36, Scalar(Bool), Value, 0), m("robustBufferAccessUpdateAfterBind", 40, Scalar(Bool), Value, 0), m("quadDivergentImplicitLod", 44, Scalar(Bool), Value, 0), m("maxPerStageDescriptorUpdateAfterBindSamplers", 48, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindUniformBuffers", 52, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindStorageBuffers", 56, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindSampledImages", 60, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindStorageImages", 64, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindInputAttachments", 68, Scalar(U32), Value, 0), m("maxPerStageUpdateAfterBindResources", 72, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindSamplers", 76, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindUniformBuffers", 80, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindUniformBuffersDynamic", 84, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageBuffers", 88, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageBuffersDynamic", 92, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindSampledImages", 96, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageImages", 100, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindInputAttachments", 104, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceDescriptorPoolOverallocationFeaturesNV", 24, Some(1000546000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorPoolOverallocation", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDescriptorSetHostMappingFeaturesVALVE", 24, Some(1000420000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorSetHostMapping", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV", 32, Some(1000428000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceGeneratedCompute", 16, Scalar(Bool), Value, 0), m("deviceGeneratedComputePipelines", 20, Scalar(Bool), Value, 0), m("deviceGeneratedComputeCaptureReplay", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT", 24, Some(1000572000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceGeneratedCommands", 16, Scalar(Bool), Value, 0), m("dynamicGeneratedPipelineLayout", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDeviceGeneratedCommandsFeaturesNV", 24, Some(1000277007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceGeneratedCommands", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDeviceGeneratedCommandsPropertiesEXT", 64, Some(1000572001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxIndirectPipelineCount", 16, Scalar(U32), Value, 0), m("maxIndirectShaderObjectCount", 20, Scalar(U32), Value, 0), m("maxIndirectSequenceCount", 24, Scalar(U32), Value, 0), m("maxIndirectCommandsTokenCount", 28, Scalar(U32), Value, 0), m("maxIndirectCommandsTokenOffset", 32, Scalar(U32), Value, 0), m("maxIndirectCommandsIndirectStride", 36, Scalar(U32), Value, 0), m("supportedIndirectCommandsInputModes", 40, Flags(141), Value, 0), m("supportedIndirectCommandsShaderStages", 44, Flags(262), Value, 0), m("supportedIndirectCommandsShaderStagesPipelineBinding", 48, Flags(262), Value, 0), m("supportedIndirectCommandsShaderStagesShaderBinding", 52, Flags(262), Value, 0), m("deviceGeneratedCommandsTransformFeedback", 56, Scalar(Bool), Value, 0), m("deviceGeneratedCommandsMultiDrawIndirectCount", 60, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDeviceGeneratedCommandsPropertiesNV", 56, Some(1000277000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxGraphicsShaderGroupCount", 16, Scalar(U32), Value, 0), m("maxIndirectSequenceCount", 20, Scalar(U32), Value, 0), m("maxIndirectCommandsTokenCount", 24, Scalar(U32), Value, 0), m("maxIndirectCommandsStreamCount", 28, Scalar(U32), Value, 0), m("maxIndirectCommandsTokenOffset", 32, Scalar(U32), Value, 0), m("maxIndirectCommandsStreamStride", 36, Scalar(U32), Value, 0), m("minSequencesCountBufferOffsetAlignment", 40, Scalar(U32), Value, 0), m("minSequencesIndexBufferOffsetAlignment", 44, Scalar(U32), Value, 0), m("minIndirectCommandsBufferOffsetAlignment", 48, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceDeviceMemoryReportFeaturesEXT", 24, Some(1000284000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceMemoryReport", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDiagnosticsConfigFeaturesNV", 24, Some(1000300000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("diagnosticsConfig", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDiscardRectanglePropertiesEXT", 24, Some(1000099000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxDiscardRectangles", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceDriverProperties", 536, Some(1000196000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("driverID", 16, Enum(95), Value, 0), m("driverName", 20, Scalar(Char), Array(256, None), 0), m("driverInfo", 276, Scalar(Char), Array(256, None), 0), m("conformanceVersion", 532, Nested(126), Value, 0)]),
    s("VkPhysicalDeviceDrmPropertiesEXT", 56, Some(1000353000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hasPrimary", 16, Scalar(Bool), Value, 0), m("hasRender", 20, Scalar(Bool), Value, 0), m("primaryMajor", 24, Scalar(I64), Value, 0), m("primaryMinor", 32, Scalar(I64), Value, 0), m("renderMajor", 40, Scalar(I64), Value, 0), m("renderMinor", 48, Scalar(I64), Value, 0)]),
    s("VkPhysicalDeviceDynamicRenderingFeatures", 24, Some(1000044003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dynamicRendering", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDynamicRenderingLocalReadFeatures", 24, Some(1000232000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dynamicRenderingLocalRead", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceDynamicRenderingUnusedAttachmentsFeaturesEXT", 24, Some(1000499000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dynamicRenderingUnusedAttachments", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExclusiveScissorFeaturesNV", 24, Some(1000205002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("exclusiveScissor", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedDynamicState2FeaturesEXT", 32, Some(1000377000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("extendedDynamicState2", 16, Scalar(Bool), Value, 0), m("extendedDynamicState2LogicOp", 20, Scalar(Bool), Value, 0), m("extendedDynamicState2PatchControlPoints", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedDynamicState3FeaturesEXT", 144, Some(1000455000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("extendedDynamicState3TessellationDomainOrigin", 16, Scalar(Bool), Value, 0), m("extendedDynamicState3DepthClampEnable", 20, Scalar(Bool), Value, 0), m("extendedDynamicState3PolygonMode", 24, Scalar(Bool), Value, 0), m("extendedDynamicState3RasterizationSamples", 28, Scalar(Bool), Value, 0), m("extendedDynamicState3SampleMask", 32, Scalar(Bool), Value, 0), m("extendedDynamicState3AlphaToCoverageEnable", 36, Scalar(Bool), Value, 0), m("extendedDynamicState3AlphaToOneEnable", 40, Scalar(Bool), Value, 0), m("extendedDynamicState3LogicOpEnable", 44, Scalar(Bool), Value, 0), m("extendedDynamicState3ColorBlendEnable", 48, Scalar(Bool), Value, 0), m("extendedDynamicState3ColorBlendEquation", 52, Scalar(Bool), Value, 0), m("extendedDynamicState3ColorWriteMask", 56, Scalar(Bool), Value, 0), m("extendedDynamicState3RasterizationStream", 60, Scalar(Bool), Value, 0), m("extendedDynamicState3ConservativeRasterizationMode", 64, Scalar(Bool), Value, 0), m("extendedDynamicState3ExtraPrimitiveOverestimationSize", 68, Scalar(Bool), Value, 0), m("extendedDynamicState3DepthClipEnable", 72, Scalar(Bool), Value, 0), m("extendedDynamicState3SampleLocationsEnable", 76, Scalar(Bool), Value, 0), m("extendedDynamicState3ColorBlendAdvanced", 80, Scalar(Bool), Value, 0), m("extendedDynamicState3ProvokingVertexMode", 84, Scalar(Bool), Value, 0), m("extendedDynamicState3LineRasterizationMode", 88, Scalar(Bool), Value, 0), m("extendedDynamicState3LineStippleEnable", 92, Scalar(Bool), Value, 0), m("extendedDynamicState3DepthClipNegativeOneToOne", 96, Scalar(Bool), Value, 0), m("extendedDynamicState3ViewportWScalingEnable", 100, Scalar(Bool), Value, 0), m("extendedDynamicState3ViewportSwizzle", 104, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageToColorEnable", 108, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageToColorLocation", 112, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageModulationMode", 116, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageModulationTableEnable", 120, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageModulationTable", 124, Scalar(Bool), Value, 0), m("extendedDynamicState3CoverageReductionMode", 128, Scalar(Bool), Value, 0), m("extendedDynamicState3RepresentativeFragmentTestEnable", 132, Scalar(Bool), Value, 0), m("extendedDynamicState3ShadingRateImageEnable", 136, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedDynamicState3PropertiesEXT", 24, Some(1000455001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dynamicPrimitiveTopologyUnrestricted", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedDynamicStateFeaturesEXT", 24, Some(1000267000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("extendedDynamicState", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedSparseAddressSpaceFeaturesNV", 24, Some(1000492000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("extendedSparseAddressSpace", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExtendedSparseAddressSpacePropertiesNV", 32, Some(1000492001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("extendedSparseAddressSpaceSize", 16, Scalar(U64), Value, 0), m("extendedSparseImageUsageFlags", 24, Flags(137), Value, 0), m("extendedSparseBufferUsageFlags", 28, Flags(22), Value, 0)]),
    s("VkPhysicalDeviceExternalBufferInfo", 32, Some(1000071002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(21), Value, 6), m("usage", 20, Flags(22), Value, 6), m("handleType", 24, Flags(103), Value, 0)]),
    s("VkPhysicalDeviceExternalComputeQueuePropertiesNV", 24, Some(1000556003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalDataSize", 16, Scalar(U32), Value, 0), m("maxExternalQueues", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceExternalFenceInfo", 24, Some(1000112000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(100), Value, 0)]),
    s("VkPhysicalDeviceExternalFormatResolveFeaturesANDROID", 24, Some(1000468000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalFormatResolve", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExternalFormatResolvePropertiesANDROID", 32, Some(1000468001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("nullColorAttachmentWithExternalFormatResolve", 16, Scalar(Bool), Value, 0), m("externalFormatResolveChromaOffsetX", 20, Enum(28), Value, 0), m("externalFormatResolveChromaOffsetY", 24, Enum(28), Value, 0)]),
    s("VkPhysicalDeviceExternalImageFormatInfo", 24, Some(1000071000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(103), Value, 6)]),
    s("VkPhysicalDeviceExternalMemoryHostPropertiesEXT", 24, Some(1000178002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minImportedHostPointerAlignment", 16, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceExternalMemoryRDMAFeaturesNV", 24, Some(1000371001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("externalMemoryRDMA", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExternalMemoryScreenBufferFeaturesQNX", 24, Some(1000529004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("screenBufferImport", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceExternalSemaphoreInfo", 24, Some(1000076000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("handleType", 16, Flags(106), Value, 0)]),
    s("VkPhysicalDeviceExternalTensorInfoARM", 40, Some(1000460015), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(282), Value, 6), m("pDescription", 24, Nested(1158), Pointer(One), 0), m("handleType", 32, Flags(103), Value, 0)]),
    s("VkPhysicalDeviceFaultFeaturesEXT", 24, Some(1000341000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceFault", 16, Scalar(Bool), Value, 0), m("deviceFaultVendorBinary", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFeatures", 220, None, 1, &[m("robustBufferAccess", 0, Scalar(Bool), Value, 0), m("fullDrawIndexUint32", 4, Scalar(Bool), Value, 0), m("imageCubeArray", 8, Scalar(Bool), Value, 0), m("independentBlend", 12, Scalar(Bool), Value, 0), m("geometryShader", 16, Scalar(Bool), Value, 0), m("tessellationShader", 20, Scalar(Bool), Value, 0), m("sampleRateShading", 24, Scalar(Bool), Value, 0), m("dualSrcBlend", 28, Scalar(Bool), Value, 0), m("logicOp", 32, Scalar(Bool), Value, 0), m("multiDrawIndirect", 36, Scalar(Bool), Value, 0), m("drawIndirectFirstInstance", 40, Scalar(Bool), Value, 0), m("depthClamp", 44, Scalar(Bool), Value, 0), m("depthBiasClamp", 48, Scalar(Bool), Value, 0), m("fillModeNonSolid", 52, Scalar(Bool), Value, 0), m("depthBounds", 56, Scalar(Bool), Value, 0), m("wideLines", 60, Scalar(Bool), Value, 0), m("largePoints", 64, Scalar(Bool), Value, 0), m("alphaToOne", 68, Scalar(Bool), Value, 0), m("multiViewport", 72, Scalar(Bool), Value, 0), m("samplerAnisotropy", 76, Scalar(Bool), Value, 0), m("textureCompressionETC2", 80, Scalar(Bool), Value, 0), m("textureCompressionASTC_LDR", 84, Scalar(Bool), Value, 0), m("textureCompressionBC", 88, Scalar(Bool), Value, 0), m("occlusionQueryPrecise", 92, Scalar(Bool), Value, 0), m("pipelineStatisticsQuery", 96, Scalar(Bool), Value, 0), m("vertexPipelineStoresAndAtomics", 100, Scalar(Bool), Value, 0), m("fragmentStoresAndAtomics", 104, Scalar(Bool), Value, 0), m("shaderTessellationAndGeometryPointSize", 108, Scalar(Bool), Value, 0), m("shaderImageGatherExtended", 112, Scalar(Bool), Value, 0), m("shaderStorageImageExtendedFormats", 116, Scalar(Bool), Value, 0), m("shaderStorageImageMultisample", 120, Scalar(Bool), Value, 0), m("shaderStorageImageReadWithoutFormat", 124, Scalar(Bool), Value, 0), m("shaderStorageImageWriteWithoutFormat", 128, Scalar(Bool), Value, 0), m("shaderUniformBufferArrayDynamicIndexing", 132, Scalar(Bool), Value, 0), m("shaderSampledImageArrayDynamicIndexing", 136, Scalar(Bool), Value, 0), m("shaderStorageBufferArrayDynamicIndexing", 140, Scalar(Bool), Value, 0), m("shaderStorageImageArrayDynamicIndexing", 144, Scalar(Bool), Value, 0), m("shaderClipDistance", 148, Scalar(Bool), Value, 0), m("shaderCullDistance", 152, Scalar(Bool), Value, 0), m("shaderFloat64", 156, Scalar(Bool), Value, 0), m("shaderInt64", 160, Scalar(Bool), Value, 0), m("shaderInt16", 164, Scalar(Bool), Value, 0), m("shaderResourceResidency", 168, Scalar(Bool), Value, 0), m("shaderResourceMinLod", 172, Scalar(Bool), Value, 0), m("sparseBinding", 176, Scalar(Bool), Value, 0), m("sparseResidencyBuffer", 180, Scalar(Bool), Value, 0), m("sparseResidencyImage2D", 184, Scalar(Bool), Value, 0), m("sparseResidencyImage3D", 188, Scalar(Bool), Value, 0), m("sparseResidency2Samples", 192, Scalar(Bool), Value, 0), m("sparseResidency4Samples", 196, Scalar(Bool), Value, 0), m("sparseResidency8Samples", 200, Scalar(Bool), Value, 0), m("sparseResidency16Samples", 204, Scalar(Bool), Value, 0), m("sparseResidencyAliased", 208, Scalar(Bool), Value, 0), m("variableMultisampleRate", 212, Scalar(Bool), Value, 0), m("inheritedQueries", 216, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFeatures2", 240, Some(1000059000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("features", 16, Nested(639), Value, 0)]),
    s("VkPhysicalDeviceFloatControlsProperties", 88, Some(1000197000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("denormBehaviorIndependence", 16, Enum(258), Value, 0), m("roundingModeIndependence", 20, Enum(258), Value, 0), m("shaderSignedZeroInfNanPreserveFloat16", 24, Scalar(Bool), Value, 0), m("shaderSignedZeroInfNanPreserveFloat32", 28, Scalar(Bool), Value, 0), m("shaderSignedZeroInfNanPreserveFloat64", 32, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat16", 36, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat32", 40, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat64", 44, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat16", 48, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat32", 52, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat64", 56, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat16", 60, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat32", 64, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat64", 68, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat16", 72, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat32", 76, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat64", 80, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFormatPackFeaturesARM", 24, Some(1000609000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("formatPack", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMap2FeaturesEXT", 24, Some(1000332000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityMapDeferred", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMap2PropertiesEXT", 32, Some(1000332001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subsampledLoads", 16, Scalar(Bool), Value, 0), m("subsampledCoarseReconstructionEarlyAccess", 20, Scalar(Bool), Value, 0), m("maxSubsampledArrayLayers", 24, Scalar(U32), Value, 0), m("maxDescriptorSetSubsampledSamplers", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapFeaturesEXT", 32, Some(1000218000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityMap", 16, Scalar(Bool), Value, 0), m("fragmentDensityMapDynamic", 20, Scalar(Bool), Value, 0), m("fragmentDensityMapNonSubsampledImages", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE", 24, Some(1000611000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityMapLayered", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapLayeredPropertiesVALVE", 24, Some(1000611001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxFragmentDensityMapLayers", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapOffsetFeaturesEXT", 24, Some(1000425000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityMapOffset", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapOffsetPropertiesEXT", 24, Some(1000425001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityOffsetGranularity", 16, Nested(308), Value, 0)]),
    s("VkPhysicalDeviceFragmentDensityMapPropertiesEXT", 40, Some(1000218001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minFragmentDensityTexelSize", 16, Nested(308), Value, 0), m("maxFragmentDensityTexelSize", 24, Nested(308), Value, 0), m("fragmentDensityInvocations", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR", 24, Some(1000203000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentShaderBarycentric", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShaderBarycentricPropertiesKHR", 24, Some(1000322000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("triStripVertexOrderIndependentOfProvokingVertex", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT", 32, Some(1000251000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentShaderSampleInterlock", 16, Scalar(Bool), Value, 0), m("fragmentShaderPixelInterlock", 20, Scalar(Bool), Value, 0), m("fragmentShaderShadingRateInterlock", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV", 32, Some(1000326001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentShadingRateEnums", 16, Scalar(Bool), Value, 0), m("supersampleFragmentShadingRates", 20, Scalar(Bool), Value, 0), m("noInvocationFragmentShadingRates", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShadingRateEnumsPropertiesNV", 24, Some(1000326000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxFragmentShadingRateInvocationCount", 16, Flags(241), Value, 0)]),
    s("VkPhysicalDeviceFragmentShadingRateFeaturesKHR", 32, Some(1000226003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineFragmentShadingRate", 16, Scalar(Bool), Value, 0), m("primitiveFragmentShadingRate", 20, Scalar(Bool), Value, 0), m("attachmentFragmentShadingRate", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFragmentShadingRateKHR", 32, Some(1000226004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampleCounts", 16, Flags(241), Value, 0), m("fragmentSize", 20, Nested(308), Value, 0)]),
    s("VkPhysicalDeviceFragmentShadingRatePropertiesKHR", 96, Some(1000226002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minFragmentShadingRateAttachmentTexelSize", 16, Nested(308), Value, 0), m("maxFragmentShadingRateAttachmentTexelSize", 24, Nested(308), Value, 0), m("maxFragmentShadingRateAttachmentTexelSizeAspectRatio", 32, Scalar(U32), Value, 0), m("primitiveFragmentShadingRateWithMultipleViewports", 36, Scalar(Bool), Value, 0), m("layeredShadingRateAttachments", 40, Scalar(Bool), Value, 0), m("fragmentShadingRateNonTrivialCombinerOps", 44, Scalar(Bool), Value, 0), m("maxFragmentSize", 48, Nested(308), Value, 0), m("maxFragmentSizeAspectRatio", 56, Scalar(U32), Value, 0), m("maxFragmentShadingRateCoverageSamples", 60, Scalar(U32), Value, 0), m("maxFragmentShadingRateRasterizationSamples", 64, Flags(241), Value, 0), m("fragmentShadingRateWithShaderDepthStencilWrites", 68, Scalar(Bool), Value, 0), m("fragmentShadingRateWithSampleMask", 72, Scalar(Bool), Value, 0), m("fragmentShadingRateWithShaderSampleMask", 76, Scalar(Bool), Value, 0), m("fragmentShadingRateWithConservativeRasterization", 80, Scalar(Bool), Value, 0), m("fragmentShadingRateWithFragmentShaderInterlock", 84, Scalar(Bool), Value, 0), m("fragmentShadingRateWithCustomSampleLocations", 88, Scalar(Bool), Value, 0), m("fragmentShadingRateStrictMultiplyCombiner", 92, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceFrameBoundaryFeaturesEXT", 24, Some(1000375000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("frameBoundary", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceGlobalPriorityQueryFeatures", 24, Some(1000388000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("globalPriorityQuery", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT", 24, Some(1000320000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("graphicsPipelineLibrary", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT", 24, Some(1000320001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("graphicsPipelineLibraryFastLinking", 16, Scalar(Bool), Value, 0), m("graphicsPipelineLibraryIndependentInterpolationDecoration", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceGroupProperties", 288, Some(1000070000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("physicalDeviceCount", 16, Scalar(U32), Value, 0), m("physicalDevices", 24, Handle(2), Array(32, Some(2)), 0), m("subsetAllocation", 280, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceHdrVividFeaturesHUAWEI", 24, Some(1000590000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hdrVivid", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceHostImageCopyFeatures", 24, Some(1000270000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hostImageCopy", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceHostImageCopyProperties", 72, Some(1000270001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("copySrcLayoutCount", 16, Scalar(U32), Value, 6), m("pCopySrcLayouts", 24, Enum(134), Pointer(Count(2)), 3), m("copyDstLayoutCount", 32, Scalar(U32), Value, 6), m("pCopyDstLayouts", 40, Enum(134), Pointer(Count(4)), 3), m("optimalTilingLayoutUUID", 48, Scalar(U8), Array(16, None), 6), m("identicalMemoryTypeRequirements", 64, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceHostQueryResetFeatures", 24, Some(1000261000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hostQueryReset", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceIDProperties", 64, Some(1000071004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceUUID", 16, Scalar(U8), Array(16, None), 0), m("driverUUID", 32, Scalar(U8), Array(16, None), 0), m("deviceLUID", 48, Scalar(U8), Array(8, None), 0), m("deviceNodeMask", 56, Scalar(U32), Value, 0), m("deviceLUIDValid", 60, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImage2DViewOf3DFeaturesEXT", 24, Some(1000393000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image2DViewOf3D", 16, Scalar(Bool), Value, 0), m("sampler2DViewOf3D", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageAlignmentControlFeaturesMESA", 24, Some(1000575000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageAlignmentControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageAlignmentControlPropertiesMESA", 24, Some(1000575001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportedImageAlignmentMask", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceImageCompressionControlFeaturesEXT", 24, Some(1000338000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageCompressionControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageCompressionControlSwapchainFeaturesEXT", 24, Some(1000437000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageCompressionControlSwapchain", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageDrmFormatModifierInfoEXT", 40, Some(1000158002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("drmFormatModifier", 16, Scalar(U64), Value, 0), m("sharingMode", 24, Enum(264), Value, 0), m("queueFamilyIndexCount", 28, Scalar(U32), Value, 6), m("pQueueFamilyIndices", 32, Scalar(U32), Pointer(Count(4)), 6)]),
    s("VkPhysicalDeviceImageFormatInfo2", 40, Some(1000059004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("type", 20, Enum(136), Value, 0), m("tiling", 24, Enum(135), Value, 0), m("usage", 28, Flags(137), Value, 0), m("flags", 32, Flags(132), Value, 6)]),
    s("VkPhysicalDeviceImageProcessing2FeaturesQCOM", 24, Some(1000518000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("textureBlockMatch2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageProcessing2PropertiesQCOM", 24, Some(1000518001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxBlockMatchWindow", 16, Nested(308), Value, 6)]),
    s("VkPhysicalDeviceImageProcessingFeaturesQCOM", 32, Some(1000440000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("textureSampleWeighted", 16, Scalar(Bool), Value, 0), m("textureBoxFilter", 20, Scalar(Bool), Value, 0), m("textureBlockMatch", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageProcessingPropertiesQCOM", 48, Some(1000440001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxWeightFilterPhases", 16, Scalar(U32), Value, 6), m("maxWeightFilterDimension", 20, Nested(308), Value, 6), m("maxBlockMatchRegion", 28, Nested(308), Value, 6), m("maxBoxFilterBlockSize", 36, Nested(308), Value, 6)]),
    s("VkPhysicalDeviceImageRobustnessFeatures", 24, Some(1000335000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("robustImageAccess", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageSlicedViewOf3DFeaturesEXT", 24, Some(1000418000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageSlicedViewOf3D", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImageViewImageFormatInfoEXT", 24, Some(1000170000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageViewType", 16, Enum(139), Value, 0)]),
    s("VkPhysicalDeviceImageViewMinLodFeaturesEXT", 24, Some(1000391000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minLod", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceImagelessFramebufferFeatures", 24, Some(1000108000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imagelessFramebuffer", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceIndexTypeUint8Features", 24, Some(1000265000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("indexTypeUint8", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceInheritedViewportScissorFeaturesNV", 24, Some(1000278000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("inheritedViewportScissor2D", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceInlineUniformBlockFeatures", 24, Some(1000138000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("inlineUniformBlock", 16, Scalar(Bool), Value, 0), m("descriptorBindingInlineUniformBlockUpdateAfterBind", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceInlineUniformBlockProperties", 40, Some(1000138001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxInlineUniformBlockSize", 16, Scalar(U32), Value, 0), m("maxPerStageDescriptorInlineUniformBlocks", 20, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks", 24, Scalar(U32), Value, 0), m("maxDescriptorSetInlineUniformBlocks", 28, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindInlineUniformBlocks", 32, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR", 24, Some(1000504000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("internallySynchronizedQueues", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceInvocationMaskFeaturesHUAWEI", 24, Some(1000370000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("invocationMask", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceLayeredApiPropertiesKHR", 288, Some(1000562003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vendorID", 16, Scalar(U32), Value, 0), m("deviceID", 20, Scalar(U32), Value, 0), m("layeredAPI", 24, Enum(189), Value, 0), m("deviceName", 28, Scalar(Char), Array(256, None), 0)]),
    s("VkPhysicalDeviceLayeredApiPropertiesListKHR", 32, Some(1000562002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("layeredApiCount", 16, Scalar(U32), Value, 6), m("pLayeredApis", 24, Nested(691), Pointer(Count(2)), 3)]),
    s("VkPhysicalDeviceLayeredApiVulkanPropertiesKHR", 856, Some(1000562004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("properties", 16, Nested(776), Value, 0)]),
    s("VkPhysicalDeviceLayeredDriverPropertiesMSFT", 24, Some(1000530000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("underlyingAPI", 16, Enum(152), Value, 0)]),
    s("VkPhysicalDeviceLegacyDitheringFeaturesEXT", 24, Some(1000465000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("legacyDithering", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceLegacyVertexAttributesFeaturesEXT", 24, Some(1000495000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("legacyVertexAttributes", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceLegacyVertexAttributesPropertiesEXT", 24, Some(1000495001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("nativeUnalignedPerformance", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceLimits", 504, None, 0, &[m("maxImageDimension1D", 0, Scalar(U32), Value, 0), m("maxImageDimension2D", 4, Scalar(U32), Value, 0), m("maxImageDimension3D", 8, Scalar(U32), Value, 0), m("maxImageDimensionCube", 12, Scalar(U32), Value, 0), m("maxImageArrayLayers", 16, Scalar(U32), Value, 0), m("maxTexelBufferElements", 20, Scalar(U32), Value, 0), m("maxUniformBufferRange", 24, Scalar(U32), Value, 0), m("maxStorageBufferRange", 28, Scalar(U32), Value, 0), m("maxPushConstantsSize", 32, Scalar(U32), Value, 0), m("maxMemoryAllocationCount", 36, Scalar(U32), Value, 0), m("maxSamplerAllocationCount", 40, Scalar(U32), Value, 0), m("bufferImageGranularity", 48, Scalar(U64), Value, 0), m("sparseAddressSpaceSize", 56, Scalar(U64), Value, 0), m("maxBoundDescriptorSets", 64, Scalar(U32), Value, 0), m("maxPerStageDescriptorSamplers", 68, Scalar(U32), Value, 0), m("maxPerStageDescriptorUniformBuffers", 72, Scalar(U32), Value, 0), m("maxPerStageDescriptorStorageBuffers", 76, Scalar(U32), Value, 0), m("maxPerStageDescriptorSampledImages", 80, Scalar(U32), Value, 0), m("maxPerStageDescriptorStorageImages", 84, Scalar(U32), Value, 0), m("maxPerStageDescriptorInputAttachments", 88, Scalar(U32), Value, 0), m("maxPerStageResources", 92, Scalar(U32), Value, 0), m("maxDescriptorSetSamplers", 96, Scalar(U32), Value, 0), m("maxDescriptorSetUniformBuffers", 100, Scalar(U32), Value, 0), m("maxDescriptorSetUniformBuffersDynamic", 104, Scalar(U32), Value, 0), m("maxDescriptorSetStorageBuffers", 108, Scalar(U32), Value, 0), m("maxDescriptorSetStorageBuffersDynamic", 112, Scalar(U32), Value, 0), m("maxDescriptorSetSampledImages", 116, Scalar(U32), Value, 0), m("maxDescriptorSetStorageImages", 120, Scalar(U32), Value, 0), m("maxDescriptorSetInputAttachments", 124, Scalar(U32), Value, 0), m("maxVertexInputAttributes", 128, Scalar(U32), Value, 0), m("maxVertexInputBindings", 132, Scalar(U32), Value, 0), m("maxVertexInputAttributeOffset", 136, Scalar(U32), Value, 0), m("maxVertexInputBindingStride", 140, Scalar(U32), Value, 0), m("maxVertexOutputComponents", 144, Scalar(U32), Value, 0), m("maxTessellationGenerationLevel", 148, Scalar(U32), Value, 0), m("maxTessellationPatchSize", 152, Scalar(U32), Value, 0), m("maxTessellationControlPerVertexInputComponents", 156, Scalar(U32), Value, 0), m("maxTessellationControlPerVertexOutputComponents", 160, Scalar(U32), Value, 0), m("maxTessellationControlPerPatchOutputComponents", 164, Scalar(U32), Value, 0), m("maxTessellationControlTotalOutputComponents", 168, Scalar(U32), Value, 0), m("maxTessellationEvaluationInputComponents", 172, Scalar(U32), Value, 0), m("maxTessellationEvaluationOutputComponents", 176, Scalar(U32), Value, 0), m("maxGeometryShaderInvocations", 180, Scalar(U32), Value, 0), m("maxGeometryInputComponents", 184, Scalar(U32), Value, 0), m("maxGeometryOutputComponents", 188, Scalar(U32), Value, 0), m("maxGeometryOutputVertices", 192, Scalar(U32), Value, 0), m("maxGeometryTotalOutputComponents", 196, Scalar(U32), Value, 0), m("maxFragmentInputComponents", 200, Scalar(U32), Value, 0), m("maxFragmentOutputAttachments", 204, Scalar(U32), Value, 0), m("maxFragmentDualSrcAttachments", 208, Scalar(U32), Value, 0), m("maxFragmentCombinedOutputResources", 212, Scalar(U32), Value, 0), m("maxComputeSharedMemorySize", 216, Scalar(U32), Value, 0), m("maxComputeWorkGroupCount", 220, Scalar(U32), Array(3, None), 0), m("maxComputeWorkGroupInvocations", 232, Scalar(U32), Value, 0), m("maxComputeWorkGroupSize", 236, Scalar(U32), Array(3, None), 0), m("subPixelPrecisionBits", 248, Scalar(U32), Value, 0), m("subTexelPrecisionBits", 252, Scalar(U32), Value, 0), m("mipmapPrecisionBits", 256, Scalar(U32), Value, 0), m("maxDrawIndexedIndexValue", 260, Scalar(U32), Value, 0), m("maxDrawIndirectCount", 264, Scalar(U32), Value, 0), m("maxSamplerLodBias", 268, Scalar(F32), Value, 0), m("maxSamplerAnisotropy", 272, Scalar(F32), Value, 0), m("maxViewports", 276, Scalar(U32), Value, 0), m("maxViewportDimensions", 280, Scalar(U32), Array(2, None), 0), m("viewportBoundsRange", 288, Scalar(F32), Array(2, None), 0), m("viewportSubPixelBits", 296, Scalar(U32), Value, 0), m("minMemoryMapAlignment", 304, Scalar(U64), Value, 0), m("minTexelBufferOffsetAlignment", 312, Scalar(U64), Value, 0), m("minUniformBufferOffsetAlignment", 320, Scalar(U64), Value, 0), m("minStorageBufferOffsetAlignment", 328, Scalar(U64), Value, 0), m("minTexelOffset", 336, Scalar(I32), Value, 0), m("maxTexelOffset", 340, Scalar(U32), Value, 0), m("minTexelGatherOffset", 344, Scalar(I32), Value, 0), m("maxTexelGatherOffset", 348, Scalar(U32), Value, 0), m("minInterpolationOffset", 352, Scalar(F32), Value, 0), m("maxInterpolationOffset", 356, Scalar(F32), Value, 0), m("subPixelInterpolationOffsetBits", 360, Scalar(U32), Value, 0), m("maxFramebufferWidth", 364, Scalar(U32), Value, 0), m("maxFramebufferHeight", 368, Scalar(U32), Value, 0), m("maxFramebufferLayers", 372, Scalar(U32), Value, 0), m("framebufferColorSampleCounts", 376, Flags(241), Value, 6), m("framebufferDepthSampleCounts", 380, Flags(241), Value, 6), m("framebufferStencilSampleCounts", 384, Flags(241), Value, 6), m("framebufferNoAttachmentsSampleCounts", 388, Flags(241), Value, 6), m("maxColorAttachments", 392, Scalar(U32), Value, 0), m("sampledImageColorSampleCounts", 396, Flags(241), Value, 6), m("sampledImageIntegerSampleCounts", 400, Flags(241), Value, 6), m("sampledImageDepthSampleCounts", 404, Flags(241), Value, 6), m("sampledImageStencilSampleCounts", 408, Flags(241), Value, 6), m("storageImageSampleCounts", 412, Flags(241), Value, 6), m("maxSampleMaskWords", 416, Scalar(U32), Value, 0), m("timestampComputeAndGraphics", 420, Scalar(Bool), Value, 0), m("timestampPeriod", 424, Scalar(F32), Value, 0), m("maxClipDistances", 428, Scalar(U32), Value, 0), m("maxCullDistances", 432, Scalar(U32), Value, 0), m("maxCombinedClipAndCullDistances", 436, Scalar(U32), Value, 0), m("discreteQueuePriorities", 440, Scalar(U32), Value, 0), m("pointSizeRange", 444, Scalar(F32), Array(2, None), 0), m("lineWidthRange", 452, Scalar(F32), Array(2, None), 0), m("pointSizeGranularity", 460, Scalar(F32), Value, 0), m("lineWidthGranularity", 464, Scalar(F32), Value, 0), m("strictLines", 468, Scalar(Bool), Value, 0), m("standardSampleLocations", 472, Scalar(Bool), Value, 0), m("optimalBufferCopyOffsetAlignment", 480, Scalar(U64), Value, 0), m("optimalBufferCopyRowPitchAlignment", 488, Scalar(U64), Value, 0), m("nonCoherentAtomSize", 496, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceLineRasterizationFeatures", 40, Some(1000259000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rectangularLines", 16, Scalar(Bool), Value, 0), m("bresenhamLines", 20, Scalar(Bool), Value, 0), m("smoothLines", 24, Scalar(Bool), Value, 0), m("stippledRectangularLines", 28, Scalar(Bool), Value, 0), m("stippledBresenhamLines", 32, Scalar(Bool), Value, 0), m("stippledSmoothLines", 36, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceLineRasterizationProperties", 24, Some(1000259002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("lineSubPixelPrecisionBits", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceLinearColorAttachmentFeaturesNV", 24, Some(1000430000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("linearColorAttachment", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance10FeaturesKHR", 24, Some(1000630000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance10", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance10PropertiesKHR", 32, Some(1000630001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rgba4OpaqueBlackSwizzled", 16, Scalar(Bool), Value, 0), m("resolveSrgbFormatAppliesTransferFunction", 20, Scalar(Bool), Value, 0), m("resolveSrgbFormatSupportsTransferFunctionControl", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance3Properties", 32, Some(1000168000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxPerSetDescriptors", 16, Scalar(U32), Value, 0), m("maxMemoryAllocationSize", 24, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceMaintenance4Features", 24, Some(1000413000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance4", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance4Properties", 24, Some(1000413001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxBufferSize", 16, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceMaintenance5Features", 24, Some(1000470000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance5", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance5Properties", 40, Some(1000470001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("earlyFragmentMultisampleCoverageAfterSampleCounting", 16, Scalar(Bool), Value, 0), m("earlyFragmentSampleMaskTestBeforeSampleCounting", 20, Scalar(Bool), Value, 0), m("depthStencilSwizzleOneSupport", 24, Scalar(Bool), Value, 0), m("polygonModePointSize", 28, Scalar(Bool), Value, 0), m("nonStrictSinglePixelWideLinesUseParallelogram", 32, Scalar(Bool), Value, 0), m("nonStrictWideLinesUseParallelogram", 36, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance6Features", 24, Some(1000545000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance6", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance6Properties", 32, Some(1000545001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("blockTexelViewCompatibleMultipleLayers", 16, Scalar(Bool), Value, 0), m("maxCombinedImageSamplerDescriptorCount", 20, Scalar(U32), Value, 0), m("fragmentShadingRateClampCombinerInputs", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance7FeaturesKHR", 24, Some(1000562000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance7", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance7PropertiesKHR", 48, Some(1000562001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("robustFragmentShadingRateAttachmentAccess", 16, Scalar(Bool), Value, 0), m("separateDepthStencilAttachmentAccess", 20, Scalar(Bool), Value, 0), m("maxDescriptorSetTotalUniformBuffersDynamic", 24, Scalar(U32), Value, 0), m("maxDescriptorSetTotalStorageBuffersDynamic", 28, Scalar(U32), Value, 0), m("maxDescriptorSetTotalBuffersDynamic", 32, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic", 36, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic", 40, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindTotalBuffersDynamic", 44, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceMaintenance8FeaturesKHR", 24, Some(1000574000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance8", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance9FeaturesKHR", 24, Some(1000584000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maintenance9", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMaintenance9PropertiesKHR", 24, Some(1000584001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("image2DViewOf3DSparse", 16, Scalar(Bool), Value, 0), m("defaultVertexAttributeValue", 20, Enum(68), Value, 0)]),
    s("VkPhysicalDeviceMapMemoryPlacedFeaturesEXT", 32, Some(1000272000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryMapPlaced", 16, Scalar(Bool), Value, 0), m("memoryMapRangePlaced", 20, Scalar(Bool), Value, 0), m("memoryUnmapReserve", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMapMemoryPlacedPropertiesEXT", 24, Some(1000272001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minPlacedMemoryMapAlignment", 16, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceMemoryBudgetPropertiesEXT", 272, Some(1000237000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("heapBudget", 16, Scalar(U64), Array(16, None), 0), m("heapUsage", 144, Scalar(U64), Array(16, None), 0)]),
    s("VkPhysicalDeviceMemoryDecompressionFeaturesEXT", 24, Some(1000427000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryDecompression", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMemoryDecompressionPropertiesEXT", 32, Some(1000427001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("decompressionMethods", 16, Flags64(156), Value, 0), m("maxDecompressionIndirectCount", 24, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceMemoryPriorityFeaturesEXT", 24, Some(1000238000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryPriority", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMemoryProperties", 520, None, 0, &[m("memoryTypeCount", 0, Scalar(U32), Value, 0), m("memoryTypes", 4, Nested(481), Array(32, Some(0)), 0), m("memoryHeapCount", 260, Scalar(U32), Value, 0), m("memoryHeaps", 264, Nested(471), Array(16, Some(2)), 0)]),
    s("VkPhysicalDeviceMemoryProperties2", 536, Some(1000059006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryProperties", 16, Nested(722), Value, 0)]),
    s("VkPhysicalDeviceMeshShaderFeaturesEXT", 40, Some(1000328000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("taskShader", 16, Scalar(Bool), Value, 0), m("meshShader", 20, Scalar(Bool), Value, 0), m("multiviewMeshShader", 24, Scalar(Bool), Value, 0), m("primitiveFragmentShadingRateMeshShader", 28, Scalar(Bool), Value, 0), m("meshShaderQueries", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMeshShaderFeaturesNV", 24, Some(1000202000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("taskShader", 16, Scalar(Bool), Value, 0), m("meshShader", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMeshShaderPropertiesEXT", 160, Some(1000328001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxTaskWorkGroupTotalCount", 16, Scalar(U32), Value, 0), m("maxTaskWorkGroupCount", 20, Scalar(U32), Array(3, None), 0), m("maxTaskWorkGroupInvocations", 32, Scalar(U32), Value, 0), m("maxTaskWorkGroupSize", 36, Scalar(U32), Array(3, None), 0), m("maxTaskPayloadSize", 48, Scalar(U32), Value, 0), m("maxTaskSharedMemorySize", 52, Scalar(U32), Value, 0), m("maxTaskPayloadAndSharedMemorySize", 56, Scalar(U32), Value, 0), m("maxMeshWorkGroupTotalCount", 60, Scalar(U32), Value, 0), m("maxMeshWorkGroupCount", 64, Scalar(U32), Array(3, None), 0), m("maxMeshWorkGroupInvocations", 76, Scalar(U32), Value, 0), m("maxMeshWorkGroupSize", 80, Scalar(U32), Array(3, None), 0), m("maxMeshSharedMemorySize", 92, Scalar(U32), Value, 0), m("maxMeshPayloadAndSharedMemorySize", 96, Scalar(U32), Value, 0), m("maxMeshOutputMemorySize", 100, Scalar(U32), Value, 0), m("maxMeshPayloadAndOutputMemorySize", 104, Scalar(U32), Value, 0), m("maxMeshOutputComponents", 108, Scalar(U32), Value, 0), m("maxMeshOutputVertices", 112, Scalar(U32), Value, 0), m("maxMeshOutputPrimitives", 116, Scalar(U32), Value, 0), m("maxMeshOutputLayers", 120, Scalar(U32), Value, 0), m("maxMeshMultiviewViewCount", 124, Scalar(U32), Value, 0), m("meshOutputPerVertexGranularity", 128, Scalar(U32), Value, 0), m("meshOutputPerPrimitiveGranularity", 132, Scalar(U32), Value, 0), m("maxPreferredTaskWorkGroupInvocations", 136, Scalar(U32), Value, 0), m("maxPreferredMeshWorkGroupInvocations", 140, Scalar(U32), Value, 0), m("prefersLocalInvocationVertexOutput", 144, Scalar(Bool), Value, 0), m("prefersLocalInvocationPrimitiveOutput", 148, Scalar(Bool), Value, 0), m("prefersCompactVertexOutput", 152, Scalar(Bool), Value, 0), m("prefersCompactPrimitiveOutput", 156, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMeshShaderPropertiesNV", 88, Some(1000202001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxDrawMeshTasksCount", 16, Scalar(U32), Value, 0), m("maxTaskWorkGroupInvocations", 20, Scalar(U32), Value, 0), m("maxTaskWorkGroupSize", 24, Scalar(U32), Array(3, None), 0), m("maxTaskTotalMemorySize", 36, Scalar(U32), Value, 0), m("maxTaskOutputCount", 40, Scalar(U32), Value, 0), m("maxMeshWorkGroupInvocations", 44, Scalar(U32), Value, 0), m("maxMeshWorkGroupSize", 48, Scalar(U32), Array(3, None), 0), m("maxMeshTotalMemorySize", 60, Scalar(U32), Value, 0), m("maxMeshOutputVertices", 64, Scalar(U32), Value, 0), m("maxMeshOutputPrimitives", 68, Scalar(U32), Value, 0), m("maxMeshMultiviewViewCount", 72, Scalar(U32), Value, 0), m("meshOutputPerVertexGranularity", 76, Scalar(U32), Value, 0), m("meshOutputPerPrimitiveGranularity", 80, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceMultiDrawFeaturesEXT", 24, Some(1000392000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multiDraw", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiDrawPropertiesEXT", 24, Some(1000392001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxMultiDrawCount", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT", 24, Some(1000376000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multisampledRenderToSingleSampled", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiviewFeatures", 32, Some(1000053001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multiview", 16, Scalar(Bool), Value, 0), m("multiviewGeometryShader", 20, Scalar(Bool), Value, 0), m("multiviewTessellationShader", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiviewPerViewAttributesPropertiesNVX", 24, Some(1000097000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("perViewPositionAllComponents", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiviewPerViewRenderAreasFeaturesQCOM", 24, Some(1000510000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multiviewPerViewRenderAreas", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiviewPerViewViewportsFeaturesQCOM", 24, Some(1000488000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("multiviewPerViewViewports", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceMultiviewProperties", 24, Some(1000053002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxMultiviewViewCount", 16, Scalar(U32), Value, 0), m("maxMultiviewInstanceIndex", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT", 24, Some(1000351000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mutableDescriptorType", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceNestedCommandBufferFeaturesEXT", 32, Some(1000451000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("nestedCommandBuffer", 16, Scalar(Bool), Value, 0), m("nestedCommandBufferRendering", 20, Scalar(Bool), Value, 0), m("nestedCommandBufferSimultaneousUse", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceNestedCommandBufferPropertiesEXT", 24, Some(1000451001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxCommandBufferNestingLevel", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT", 24, Some(1000422000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("nonSeamlessCubeMap", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceOpacityMicromapFeaturesEXT", 32, Some(1000396005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("micromap", 16, Scalar(Bool), Value, 0), m("micromapCaptureReplay", 20, Scalar(Bool), Value, 0), m("micromapHostCommands", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceOpacityMicromapPropertiesEXT", 24, Some(1000396006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxOpacity2StateSubdivisionLevel", 16, Scalar(U32), Value, 0), m("maxOpacity4StateSubdivisionLevel", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceOpticalFlowFeaturesNV", 24, Some(1000464000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("opticalFlow", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceOpticalFlowPropertiesNV", 64, Some(1000464001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportedOutputGridSizes", 16, Flags(168), Value, 0), m("supportedHintGridSizes", 20, Flags(168), Value, 0), m("hintSupported", 24, Scalar(Bool), Value, 0), m("costSupported", 28, Scalar(Bool), Value, 0), m("bidirectionalFlowSupported", 32, Scalar(Bool), Value, 0), m("globalFlowSupported", 36, Scalar(Bool), Value, 0), m("minWidth", 40, Scalar(U32), Value, 0), m("minHeight", 44, Scalar(U32), Value, 0), m("maxWidth", 48, Scalar(U32), Value, 0), m("maxHeight", 52, Scalar(U32), Value, 0), m("maxNumRegionsOfInterest", 56, Scalar(U32), Value, 0)]),
    s("VkPhysicalDevicePCIBusInfoPropertiesEXT", 32, Some(1000212000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pciDomain", 16, Scalar(U32), Value, 0), m("pciBus", 20, Scalar(U32), Value, 0), m("pciDevice", 24, Scalar(U32), Value, 0), m("pciFunction", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDevicePageableDeviceLocalMemoryFeaturesEXT", 24, Some(1000412000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pageableDeviceLocalMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePartitionedAccelerationStructureFeaturesNV", 24, Some(1000570000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("partitionedAccelerationStructure", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePartitionedAccelerationStructurePropertiesNV", 24, Some(1000570001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxPartitionCount", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDevicePerStageDescriptorSetFeaturesNV", 24, Some(1000516000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("perStageDescriptorSet", 16, Scalar(Bool), Value, 0), m("dynamicPipelineLayout", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePerformanceCountersByRegionFeaturesARM", 24, Some(1000605000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("performanceCountersByRegion", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePerformanceCountersByRegionPropertiesARM", 40, Some(1000605001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxPerRegionPerformanceCounters", 16, Scalar(U32), Value, 0), m("performanceCounterRegionSize", 20, Nested(308), Value, 0), m("rowStrideAlignment", 28, Scalar(U32), Value, 0), m("regionAlignment", 32, Scalar(U32), Value, 0), m("identityTransformOrder", 36, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePerformanceQueryFeaturesKHR", 24, Some(1000116000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("performanceCounterQueryPools", 16, Scalar(Bool), Value, 0), m("performanceCounterMultipleQueryPools", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePerformanceQueryPropertiesKHR", 24, Some(1000116001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allowCommandBufferQueryCopies", 16, Scalar(Bool), Value, 6)]),
    s("VkPhysicalDevicePipelineBinaryFeaturesKHR", 24, Some(1000483000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBinaries", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineBinaryPropertiesKHR", 40, Some(1000483004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBinaryInternalCache", 16, Scalar(Bool), Value, 0), m("pipelineBinaryInternalCacheControl", 20, Scalar(Bool), Value, 0), m("pipelineBinaryPrefersInternalCache", 24, Scalar(Bool), Value, 0), m("pipelineBinaryPrecompiledInternalCache", 28, Scalar(Bool), Value, 0), m("pipelineBinaryCompressedData", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineCacheIncrementalModeFeaturesSEC", 24, Some(1000637000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineCacheIncrementalMode", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineCreationCacheControlFeatures", 24, Some(1000297000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineCreationCacheControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR", 24, Some(1000269000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineExecutableInfo", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT", 24, Some(1000498000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineLibraryGroupHandles", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineOpacityMicromapFeaturesARM", 24, Some(1000596000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineOpacityMicromap", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelinePropertiesFeaturesEXT", 24, Some(1000372001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelinePropertiesIdentifier", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineProtectedAccessFeatures", 24, Some(1000466000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineProtectedAccess", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineRobustnessFeatures", 24, Some(1000068001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineRobustness", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePipelineRobustnessProperties", 32, Some(1000068002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("defaultRobustnessStorageBuffers", 16, Enum(205), Value, 0), m("defaultRobustnessUniformBuffers", 20, Enum(205), Value, 0), m("defaultRobustnessVertexInputs", 24, Enum(205), Value, 0), m("defaultRobustnessImages", 28, Enum(206), Value, 0)]),
    s("VkPhysicalDevicePointClippingProperties", 24, Some(1000117000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pointClippingBehavior", 16, Enum(210), Value, 0)]),
    s("VkPhysicalDevicePresentBarrierFeaturesNV", 24, Some(1000292000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentBarrier", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentId2FeaturesKHR", 24, Some(1000479002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentId2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentIdFeaturesKHR", 24, Some(1000294001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentId", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentModeFifoLatestReadyFeaturesKHR", 24, Some(1000361000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentModeFifoLatestReady", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentTimingFeaturesEXT", 32, Some(1000208000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentTiming", 16, Scalar(Bool), Value, 0), m("presentAtAbsoluteTime", 20, Scalar(Bool), Value, 0), m("presentAtRelativeTime", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentWait2FeaturesKHR", 24, Some(1000480001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentWait2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePresentWaitFeaturesKHR", 24, Some(1000248000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentWait", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT", 24, Some(1000356000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("primitiveTopologyListRestart", 16, Scalar(Bool), Value, 0), m("primitiveTopologyPatchListRestart", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT", 32, Some(1000382000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("primitivesGeneratedQuery", 16, Scalar(Bool), Value, 0), m("primitivesGeneratedQueryWithRasterizerDiscard", 20, Scalar(Bool), Value, 0), m("primitivesGeneratedQueryWithNonZeroStreams", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePrivateDataFeatures", 24, Some(1000295000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("privateData", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceProperties", 824, None, 0, &[m("apiVersion", 0, Scalar(U32), Value, 0), m("driverVersion", 4, Scalar(U32), Value, 0), m("vendorID", 8, Scalar(U32), Value, 0), m("deviceID", 12, Scalar(U32), Value, 0), m("deviceType", 16, Enum(191), Value, 0), m("deviceName", 20, Scalar(Char), Array(256, None), 0), m("pipelineCacheUUID", 276, Scalar(U8), Array(16, None), 0), m("limits", 296, Nested(698), Value, 0), m("sparseProperties", 800, Nested(863), Value, 0)]),
    s("VkPhysicalDeviceProperties2", 840, Some(1000059001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("properties", 16, Nested(775), Value, 0)]),
    s("VkPhysicalDeviceProtectedMemoryFeatures", 24, Some(1000145001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("protectedMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceProtectedMemoryProperties", 24, Some(1000145002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("protectedNoFault", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceProvokingVertexFeaturesEXT", 24, Some(1000254000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("provokingVertexLast", 16, Scalar(Bool), Value, 0), m("transformFeedbackPreservesProvokingVertex", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceProvokingVertexPropertiesEXT", 24, Some(1000254002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("provokingVertexModePerPipeline", 16, Scalar(Bool), Value, 0), m("transformFeedbackPreservesTriangleFanProvokingVertex", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePushConstantBankFeaturesNV", 24, Some(1000580001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pushConstantBank", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDevicePushConstantBankPropertiesNV", 32, Some(1000580002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxGraphicsPushConstantBanks", 16, Scalar(U32), Value, 0), m("maxComputePushConstantBanks", 20, Scalar(U32), Value, 0), m("maxGraphicsPushDataBanks", 24, Scalar(U32), Value, 0), m("maxComputePushDataBanks", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDevicePushDescriptorProperties", 24, Some(1000080000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxPushDescriptors", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceQueueFamilyDataGraphProcessingEngineInfoARM", 24, Some(1000507019), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queueFamilyIndex", 16, Scalar(U32), Value, 0), m("engineType", 20, Enum(188), Value, 0)]),
    s("VkPhysicalDeviceRGBA10X6FormatsFeaturesEXT", 24, Some(1000344000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("formatRgba10x6WithoutYCbCrSampler", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT", 32, Some(1000342000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rasterizationOrderColorAttachmentAccess", 16, Scalar(Bool), Value, 0), m("rasterizationOrderDepthAttachmentAccess", 20, Scalar(Bool), Value, 0), m("rasterizationOrderStencilAttachmentAccess", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRawAccessChainsFeaturesNV", 24, Some(1000555000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderRawAccessChains", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayQueryFeaturesKHR", 24, Some(1000348013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayQuery", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingInvocationReorderFeaturesEXT", 24, Some(1000581000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingInvocationReorder", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingInvocationReorderFeaturesNV", 24, Some(1000490000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingInvocationReorder", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingInvocationReorderPropertiesEXT", 24, Some(1000581001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingInvocationReorderReorderingHint", 16, Enum(230), Value, 0), m("maxShaderBindingTableRecordIndex", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceRayTracingInvocationReorderPropertiesNV", 24, Some(1000490001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingInvocationReorderReorderingHint", 16, Enum(230), Value, 0)]),
    s("VkPhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV", 24, Some(1000429008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("spheres", 16, Scalar(Bool), Value, 0), m("linearSweptSpheres", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR", 24, Some(1000386000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingMaintenance1", 16, Scalar(Bool), Value, 0), m("rayTracingPipelineTraceRaysIndirect2", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingMotionBlurFeaturesNV", 24, Some(1000327001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingMotionBlur", 16, Scalar(Bool), Value, 0), m("rayTracingMotionBlurPipelineTraceRaysIndirect", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingPipelineFeaturesKHR", 40, Some(1000347000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingPipeline", 16, Scalar(Bool), Value, 0), m("rayTracingPipelineShaderGroupHandleCaptureReplay", 20, Scalar(Bool), Value, 0), m("rayTracingPipelineShaderGroupHandleCaptureReplayMixed", 24, Scalar(Bool), Value, 0), m("rayTracingPipelineTraceRaysIndirect", 28, Scalar(Bool), Value, 0), m("rayTraversalPrimitiveCulling", 32, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingPipelinePropertiesKHR", 48, Some(1000347001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderGroupHandleSize", 16, Scalar(U32), Value, 0), m("maxRayRecursionDepth", 20, Scalar(U32), Value, 0), m("maxShaderGroupStride", 24, Scalar(U32), Value, 0), m("shaderGroupBaseAlignment", 28, Scalar(U32), Value, 0), m("shaderGroupHandleCaptureReplaySize", 32, Scalar(U32), Value, 0), m("maxRayDispatchInvocationCount", 36, Scalar(U32), Value, 0), m("shaderGroupHandleAlignment", 40, Scalar(U32), Value, 0), m("maxRayHitAttributeSize", 44, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR", 24, Some(1000481000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingPositionFetch", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRayTracingPropertiesNV", 64, Some(1000165009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderGroupHandleSize", 16, Scalar(U32), Value, 0), m("maxRecursionDepth", 20, Scalar(U32), Value, 0), m("maxShaderGroupStride", 24, Scalar(U32), Value, 0), m("shaderGroupBaseAlignment", 28, Scalar(U32), Value, 0), m("maxGeometryCount", 32, Scalar(U64), Value, 0), m("maxInstanceCount", 40, Scalar(U64), Value, 0), m("maxTriangleCount", 48, Scalar(U64), Value, 0), m("maxDescriptorSetAccelerationStructures", 56, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceRayTracingValidationFeaturesNV", 24, Some(1000568000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rayTracingValidation", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRelaxedLineRasterizationFeaturesIMG", 24, Some(1000110000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("relaxedLineRasterization", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRenderPassStripedFeaturesARM", 24, Some(1000424000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("renderPassStriped", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRenderPassStripedPropertiesARM", 32, Some(1000424001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("renderPassStripeGranularity", 16, Nested(308), Value, 0), m("maxRenderPassStripes", 24, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceRepresentativeFragmentTestFeaturesNV", 24, Some(1000166000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("representativeFragmentTest", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRobustness2FeaturesKHR", 32, Some(1000286000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("robustBufferAccess2", 16, Scalar(Bool), Value, 0), m("robustImageAccess2", 20, Scalar(Bool), Value, 0), m("nullDescriptor", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceRobustness2PropertiesKHR", 32, Some(1000286001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("robustStorageBufferAccessSizeAlignment", 16, Scalar(U64), Value, 0), m("robustUniformBufferAccessSizeAlignment", 24, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceSampleLocationsPropertiesEXT", 48, Some(1000143003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampleLocationSampleCounts", 16, Flags(241), Value, 0), m("maxSampleLocationGridSize", 20, Nested(308), Value, 0), m("sampleLocationCoordinateRange", 28, Scalar(F32), Array(2, None), 0), m("sampleLocationSubPixelBits", 36, Scalar(U32), Value, 0), m("variableSampleLocations", 40, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSamplerFilterMinmaxProperties", 24, Some(1000130000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("filterMinmaxSingleComponentFormats", 16, Scalar(Bool), Value, 0), m("filterMinmaxImageComponentMapping", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSamplerYcbcrConversionFeatures", 24, Some(1000156004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("samplerYcbcrConversion", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceScalarBlockLayoutFeatures", 24, Some(1000221000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("scalarBlockLayout", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSchedulingControlsFeaturesARM", 24, Some(1000417001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("schedulingControls", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSchedulingControlsPropertiesARM", 24, Some(1000417002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("schedulingControlsFlags", 16, Flags64(190), Value, 0)]),
    s("VkPhysicalDeviceSeparateDepthStencilLayoutsFeatures", 24, Some(1000241000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("separateDepthStencilLayouts", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShader64BitIndexingFeaturesEXT", 24, Some(1000627000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shader64BitIndexing", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderAtomicFloat16VectorFeaturesNV", 24, Some(1000563000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderFloat16VectorAtomics", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT", 64, Some(1000273000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderBufferFloat16Atomics", 16, Scalar(Bool), Value, 0), m("shaderBufferFloat16AtomicAdd", 20, Scalar(Bool), Value, 0), m("shaderBufferFloat16AtomicMinMax", 24, Scalar(Bool), Value, 0), m("shaderBufferFloat32AtomicMinMax", 28, Scalar(Bool), Value, 0), m("shaderBufferFloat64AtomicMinMax", 32, Scalar(Bool), Value, 0), m("shaderSharedFloat16Atomics", 36, Scalar(Bool), Value, 0), m("shaderSharedFloat16AtomicAdd", 40, Scalar(Bool), Value, 0), m("shaderSharedFloat16AtomicMinMax", 44, Scalar(Bool), Value, 0), m("shaderSharedFloat32AtomicMinMax", 48, Scalar(Bool), Value, 0), m("shaderSharedFloat64AtomicMinMax", 52, Scalar(Bool), Value, 0), m("shaderImageFloat32AtomicMinMax", 56, Scalar(Bool), Value, 0), m("sparseImageFloat32AtomicMinMax", 60, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", 64, Some(1000260000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderBufferFloat32Atomics", 16, Scalar(Bool), Value, 0), m("shaderBufferFloat32AtomicAdd", 20, Scalar(Bool), Value, 0), m("shaderBufferFloat64Atomics", 24, Scalar(Bool), Value, 0), m("shaderBufferFloat64AtomicAdd", 28, Scalar(Bool), Value, 0), m("shaderSharedFloat32Atomics", 32, Scalar(Bool), Value, 0), m("shaderSharedFloat32AtomicAdd", 36, Scalar(Bool), Value, 0), m("shaderSharedFloat64Atomics", 40, Scalar(Bool), Value, 0), m("shaderSharedFloat64AtomicAdd", 44, Scalar(Bool), Value, 0), m("shaderImageFloat32Atomics", 48, Scalar(Bool), Value, 0), m("shaderImageFloat32AtomicAdd", 52, Scalar(Bool), Value, 0), m("sparseImageFloat32Atomics", 56, Scalar(Bool), Value, 0), m("sparseImageFloat32AtomicAdd", 60, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderAtomicInt64Features", 24, Some(1000180000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderBufferInt64Atomics", 16, Scalar(Bool), Value, 0), m("shaderSharedInt64Atomics", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderBfloat16FeaturesKHR", 32, Some(1000141000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderBFloat16Type", 16, Scalar(Bool), Value, 0), m("shaderBFloat16DotProduct", 20, Scalar(Bool), Value, 0), m("shaderBFloat16CooperativeMatrix", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderClockFeaturesKHR", 24, Some(1000181000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSubgroupClock", 16, Scalar(Bool), Value, 0), m("shaderDeviceClock", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM", 24, Some(1000497000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCoreBuiltins", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM", 32, Some(1000497001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCoreMask", 16, Scalar(U64), Value, 0), m("shaderCoreCount", 24, Scalar(U32), Value, 0), m("shaderWarpsPerCore", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderCoreProperties2AMD", 24, Some(1000227000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderCoreFeatures", 16, Flags(256), Value, 0), m("activeComputeUnitCount", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderCorePropertiesAMD", 72, Some(1000185000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderEngineCount", 16, Scalar(U32), Value, 0), m("shaderArraysPerEngineCount", 20, Scalar(U32), Value, 0), m("computeUnitsPerShaderArray", 24, Scalar(U32), Value, 0), m("simdPerComputeUnit", 28, Scalar(U32), Value, 0), m("wavefrontsPerSimd", 32, Scalar(U32), Value, 0), m("wavefrontSize", 36, Scalar(U32), Value, 0), m("sgprsPerSimd", 40, Scalar(U32), Value, 0), m("minSgprAllocation", 44, Scalar(U32), Value, 0), m("maxSgprAllocation", 48, Scalar(U32), Value, 0), m("sgprAllocationGranularity", 52, Scalar(U32), Value, 0), m("vgprsPerSimd", 56, Scalar(U32), Value, 0), m("minVgprAllocation", 60, Scalar(U32), Value, 0), m("maxVgprAllocation", 64, Scalar(U32), Value, 0), m("vgprAllocationGranularity", 68, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderCorePropertiesARM", 32, Some(1000415000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pixelRate", 16, Scalar(U32), Value, 0), m("texelRate", 20, Scalar(U32), Value, 0), m("fmaRate", 24, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures", 24, Some(1000276000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderDemoteToHelperInvocation", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderDrawParametersFeatures", 24, Some(1000063000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderDrawParameters", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD", 24, Some(1000321000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderEarlyAndLateFragmentTests", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderExpectAssumeFeatures", 24, Some(1000544000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderExpectAssume", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderFloat16Int8Features", 24, Some(1000082000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderFloat16", 16, Scalar(Bool), Value, 0), m("shaderInt8", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderFloat8FeaturesEXT", 24, Some(1000567000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderFloat8", 16, Scalar(Bool), Value, 0), m("shaderFloat8CooperativeMatrix", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderFloatControls2Features", 24, Some(1000528000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderFloatControls2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderFmaFeaturesKHR", 32, Some(1000579000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderFmaFloat16", 16, Scalar(Bool), Value, 0), m("shaderFmaFloat32", 20, Scalar(Bool), Value, 0), m("shaderFmaFloat64", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT", 24, Some(1000234000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderImageInt64Atomics", 16, Scalar(Bool), Value, 0), m("sparseImageInt64Atomics", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderImageFootprintFeaturesNV", 24, Some(1000204000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageFootprint", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderIntegerDotProductFeatures", 24, Some(1000280000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderIntegerDotProduct", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderIntegerDotProductProperties", 136, Some(1000280001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("integerDotProduct8BitUnsignedAccelerated", 16, Scalar(Bool), Value, 0), m("integerDotProduct8BitSignedAccelerated", 20, Scalar(Bool), Value, 0), m("integerDotProduct8BitMixedSignednessAccelerated", 24, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedUnsignedAccelerated", 28, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedSignedAccelerated", 32, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedMixedSignednessAccelerated", 36, Scalar(Bool), Value, 0), m("integerDotProduct16BitUnsignedAccelerated", 40, Scalar(Bool), Value, 0), m("integerDotProduct16BitSignedAccelerated", 44, Scalar(Bool), Value, 0), m("integerDotProduct16BitMixedSignednessAccelerated", 48, Scalar(Bool), Value, 0), m("integerDotProduct32BitUnsignedAccelerated", 52, Scalar(Bool), Value, 0), m("integerDotProduct32BitSignedAccelerated", 56, Scalar(Bool), Value, 0), m("integerDotProduct32BitMixedSignednessAccelerated", 60, Scalar(Bool), Value, 0), m("integerDotProduct64BitUnsignedAccelerated", 64, Scalar(Bool), Value, 0), m("integerDotProduct64BitSignedAccelerated", 68, Scalar(Bool), Value, 0), m("integerDotProduct64BitMixedSignednessAccelerated", 72, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitUnsignedAccelerated", 76, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitSignedAccelerated", 80, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitMixedSignednessAccelerated", 84, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedUnsignedAccelerated", 88, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedSignedAccelerated", 92, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedMixedSignednessAccelerated", 96, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitUnsignedAccelerated", 100, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitSignedAccelerated", 104, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitMixedSignednessAccelerated", 108, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitUnsignedAccelerated", 112, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitSignedAccelerated", 116, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitMixedSignednessAccelerated", 120, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitUnsignedAccelerated", 124, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitSignedAccelerated", 128, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated", 132, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderIntegerFunctions2FeaturesINTEL", 24, Some(1000209000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderIntegerFunctions2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderLongVectorFeaturesEXT", 24, Some(1000635000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("longVector", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderLongVectorPropertiesEXT", 24, Some(1000635001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxVectorComponents", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR", 24, Some(1000434000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderMaximalReconvergence", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT", 24, Some(1000462000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderModuleIdentifier", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT", 32, Some(1000462001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderModuleIdentifierAlgorithmUUID", 16, Scalar(U8), Array(16, None), 0)]),
    s("VkPhysicalDeviceShaderObjectFeaturesEXT", 24, Some(1000482000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderObject", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderObjectPropertiesEXT", 40, Some(1000482001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderBinaryUUID", 16, Scalar(U8), Array(16, None), 0), m("shaderBinaryVersion", 32, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderQuadControlFeaturesKHR", 24, Some(1000235000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderQuadControl", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR", 24, Some(1000558000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderRelaxedExtendedInstruction", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT", 24, Some(1000564000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderReplicatedComposites", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderSMBuiltinsFeaturesNV", 24, Some(1000154000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSMBuiltins", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderSMBuiltinsPropertiesNV", 24, Some(1000154001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSMCount", 16, Scalar(U32), Value, 0), m("shaderWarpsPerSM", 20, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures", 24, Some(1000175000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSubgroupExtendedTypes", 16, Scalar(Bool), Value, 6)]),
    s("VkPhysicalDeviceShaderSubgroupPartitionedFeaturesEXT", 24, Some(1000662000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSubgroupPartitioned", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderSubgroupRotateFeatures", 24, Some(1000416000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSubgroupRotate", 16, Scalar(Bool), Value, 0), m("shaderSubgroupRotateClustered", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR", 24, Some(1000323000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderSubgroupUniformControlFlow", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderTerminateInvocationFeatures", 24, Some(1000215000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderTerminateInvocation", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderTileImageFeaturesEXT", 32, Some(1000395000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderTileImageColorReadAccess", 16, Scalar(Bool), Value, 0), m("shaderTileImageDepthReadAccess", 20, Scalar(Bool), Value, 0), m("shaderTileImageStencilReadAccess", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderTileImagePropertiesEXT", 32, Some(1000395001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderTileImageCoherentReadAccelerated", 16, Scalar(Bool), Value, 0), m("shaderTileImageReadSampleFromPixelRateInvocation", 20, Scalar(Bool), Value, 0), m("shaderTileImageReadFromHelperInvocation", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT", 24, Some(1000642000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderUniformBufferUnsizedArray", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShaderUntypedPointersFeaturesKHR", 24, Some(1000387000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderUntypedPointers", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShadingRateImageFeaturesNV", 24, Some(1000164001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shadingRateImage", 16, Scalar(Bool), Value, 0), m("shadingRateCoarseSampleOrder", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceShadingRateImagePropertiesNV", 32, Some(1000164002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shadingRateTexelSize", 16, Nested(308), Value, 0), m("shadingRatePaletteSize", 24, Scalar(U32), Value, 0), m("shadingRateMaxCoarseSamples", 28, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceSparseImageFormatInfo2", 40, Some(1000059008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("type", 20, Enum(136), Value, 0), m("samples", 24, Flags(241), Value, 0), m("usage", 28, Flags(137), Value, 0), m("tiling", 32, Enum(135), Value, 0)]),
    s("VkPhysicalDeviceSparseProperties", 20, None, 1, &[m("residencyStandard2DBlockShape", 0, Scalar(Bool), Value, 0), m("residencyStandard2DMultisampleBlockShape", 4, Scalar(Bool), Value, 0), m("residencyStandard3DBlockShape", 8, Scalar(Bool), Value, 0), m("residencyAlignedMipSize", 12, Scalar(Bool), Value, 0), m("residencyNonResidentStrict", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSubgroupProperties", 32, Some(1000094000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subgroupSize", 16, Scalar(U32), Value, 6), m("supportedStages", 20, Flags(262), Value, 6), m("supportedOperations", 24, Flags(271), Value, 6), m("quadOperationsInAllStages", 28, Scalar(Bool), Value, 6)]),
    s("VkPhysicalDeviceSubgroupSizeControlFeatures", 24, Some(1000225002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subgroupSizeControl", 16, Scalar(Bool), Value, 0), m("computeFullSubgroups", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSubgroupSizeControlProperties", 32, Some(1000225000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minSubgroupSize", 16, Scalar(U32), Value, 6), m("maxSubgroupSize", 20, Scalar(U32), Value, 6), m("maxComputeWorkgroupSubgroups", 24, Scalar(U32), Value, 6), m("requiredSubgroupSizeStages", 28, Flags(262), Value, 0)]),
    s("VkPhysicalDeviceSubpassMergeFeedbackFeaturesEXT", 24, Some(1000458000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subpassMergeFeedback", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSubpassShadingFeaturesHUAWEI", 24, Some(1000369001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subpassShading", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSubpassShadingPropertiesHUAWEI", 24, Some(1000369002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxSubpassShadingWorkgroupSizeAspectRatio", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceSurfaceInfo2KHR", 24, Some(1000119000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("surface", 16, Handle(1000000000), Value, 6)]),
    s("VkPhysicalDeviceSwapchainMaintenance1FeaturesKHR", 24, Some(1000275000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainMaintenance1", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceSynchronization2Features", 24, Some(1000314007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("synchronization2", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTensorFeaturesARM", 40, Some(1000460009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorNonPacked", 16, Scalar(Bool), Value, 0), m("shaderTensorAccess", 20, Scalar(Bool), Value, 0), m("shaderStorageTensorArrayDynamicIndexing", 24, Scalar(Bool), Value, 0), m("shaderStorageTensorArrayNonUniformIndexing", 28, Scalar(Bool), Value, 0), m("descriptorBindingStorageTensorUpdateAfterBind", 32, Scalar(Bool), Value, 0), m("tensors", 36, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTensorPropertiesARM", 88, Some(1000460004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxTensorDimensionCount", 16, Scalar(U32), Value, 0), m("maxTensorElements", 24, Scalar(U64), Value, 0), m("maxPerDimensionTensorElements", 32, Scalar(U64), Value, 0), m("maxTensorStride", 40, Scalar(I64), Value, 0), m("maxTensorSize", 48, Scalar(U64), Value, 0), m("maxTensorShaderAccessArrayLength", 56, Scalar(U32), Value, 0), m("maxTensorShaderAccessSize", 60, Scalar(U32), Value, 0), m("maxDescriptorSetStorageTensors", 64, Scalar(U32), Value, 0), m("maxPerStageDescriptorSetStorageTensors", 68, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageTensors", 72, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindStorageTensors", 76, Scalar(U32), Value, 0), m("shaderStorageTensorArrayNonUniformIndexingNative", 80, Scalar(Bool), Value, 0), m("shaderTensorSupportedStages", 84, Flags(262), Value, 0)]),
    s("VkPhysicalDeviceTexelBufferAlignmentFeaturesEXT", 24, Some(1000281000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("texelBufferAlignment", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTexelBufferAlignmentProperties", 48, Some(1000281001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("storageTexelBufferOffsetAlignmentBytes", 16, Scalar(U64), Value, 0), m("storageTexelBufferOffsetSingleTexelAlignment", 24, Scalar(Bool), Value, 0), m("uniformTexelBufferOffsetAlignmentBytes", 32, Scalar(U64), Value, 0), m("uniformTexelBufferOffsetSingleTexelAlignment", 40, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTextureCompressionASTC3DFeaturesEXT", 24, Some(1000288000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("textureCompressionASTC_3D", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTextureCompressionASTCHDRFeatures", 24, Some(1000066000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("textureCompressionASTC_HDR", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTileMemoryHeapFeaturesQCOM", 24, Some(1000547000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tileMemoryHeap", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTileMemoryHeapPropertiesQCOM", 24, Some(1000547001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queueSubmitBoundary", 16, Scalar(Bool), Value, 0), m("tileBufferTransfers", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTilePropertiesFeaturesQCOM", 24, Some(1000484000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tileProperties", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTileShadingFeaturesQCOM", 72, Some(1000309000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tileShading", 16, Scalar(Bool), Value, 0), m("tileShadingFragmentStage", 20, Scalar(Bool), Value, 0), m("tileShadingColorAttachments", 24, Scalar(Bool), Value, 0), m("tileShadingDepthAttachments", 28, Scalar(Bool), Value, 0), m("tileShadingStencilAttachments", 32, Scalar(Bool), Value, 0), m("tileShadingInputAttachments", 36, Scalar(Bool), Value, 0), m("tileShadingSampledAttachments", 40, Scalar(Bool), Value, 0), m("tileShadingPerTileDraw", 44, Scalar(Bool), Value, 0), m("tileShadingPerTileDispatch", 48, Scalar(Bool), Value, 0), m("tileShadingDispatchTile", 52, Scalar(Bool), Value, 0), m("tileShadingApron", 56, Scalar(Bool), Value, 0), m("tileShadingAnisotropicApron", 60, Scalar(Bool), Value, 0), m("tileShadingAtomicOps", 64, Scalar(Bool), Value, 0), m("tileShadingImageProcessing", 68, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTileShadingPropertiesQCOM", 40, Some(1000309001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxApronSize", 16, Scalar(U32), Value, 0), m("preferNonCoherent", 20, Scalar(Bool), Value, 0), m("tileGranularity", 24, Nested(308), Value, 0), m("maxTileShadingRate", 32, Nested(308), Value, 0)]),
    s("VkPhysicalDeviceTimelineSemaphoreFeatures", 24, Some(1000207000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("timelineSemaphore", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTimelineSemaphoreProperties", 24, Some(1000207001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxTimelineSemaphoreValueDifference", 16, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceToolProperties", 1048, Some(1000245000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("name", 16, Scalar(Char), Array(256, None), 0), m("version", 272, Scalar(Char), Array(256, None), 0), m("purposes", 528, Flags(289), Value, 0), m("description", 532, Scalar(Char), Array(256, None), 0), m("layer", 788, Scalar(Char), Array(256, None), 0)]),
    s("VkPhysicalDeviceTransformFeedbackFeaturesEXT", 24, Some(1000028000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("transformFeedback", 16, Scalar(Bool), Value, 0), m("geometryStreams", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceTransformFeedbackPropertiesEXT", 64, Some(1000028001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxTransformFeedbackStreams", 16, Scalar(U32), Value, 0), m("maxTransformFeedbackBuffers", 20, Scalar(U32), Value, 0), m("maxTransformFeedbackBufferSize", 24, Scalar(U64), Value, 0), m("maxTransformFeedbackStreamDataSize", 32, Scalar(U32), Value, 0), m("maxTransformFeedbackBufferDataSize", 36, Scalar(U32), Value, 0), m("maxTransformFeedbackBufferDataStride", 40, Scalar(U32), Value, 0), m("transformFeedbackQueries", 44, Scalar(Bool), Value, 0), m("transformFeedbackStreamsLinesTriangles", 48, Scalar(Bool), Value, 0), m("transformFeedbackRasterizationStreamSelect", 52, Scalar(Bool), Value, 0), m("transformFeedbackDraw", 56, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceUnifiedImageLayoutsFeaturesKHR", 24, Some(1000527000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("unifiedImageLayouts", 16, Scalar(Bool), Value, 0), m("unifiedImageLayoutsVideo", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceUniformBufferStandardLayoutFeatures", 24, Some(1000253000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("uniformBufferStandardLayout", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVariablePointersFeatures", 24, Some(1000120000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("variablePointersStorageBuffer", 16, Scalar(Bool), Value, 0), m("variablePointers", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVertexAttributeDivisorFeatures", 24, Some(1000190002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexAttributeInstanceRateDivisor", 16, Scalar(Bool), Value, 0), m("vertexAttributeInstanceRateZeroDivisor", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVertexAttributeDivisorProperties", 24, Some(1000525000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxVertexAttribDivisor", 16, Scalar(U32), Value, 0), m("supportsNonZeroFirstInstance", 20, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT", 24, Some(1000190000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxVertexAttribDivisor", 16, Scalar(U32), Value, 0)]),
    s("VkPhysicalDeviceVertexAttributeRobustnessFeaturesEXT", 24, Some(1000608000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexAttributeRobustness", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT", 24, Some(1000352000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexInputDynamicState", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkan11Features", 64, Some(49), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("storageBuffer16BitAccess", 16, Scalar(Bool), Value, 0), m("uniformAndStorageBuffer16BitAccess", 20, Scalar(Bool), Value, 0), m("storagePushConstant16", 24, Scalar(Bool), Value, 0), m("storageInputOutput16", 28, Scalar(Bool), Value, 0), m("multiview", 32, Scalar(Bool), Value, 0), m("multiviewGeometryShader", 36, Scalar(Bool), Value, 0), m("multiviewTessellationShader", 40, Scalar(Bool), Value, 0), m("variablePointersStorageBuffer", 44, Scalar(Bool), Value, 0), m("variablePointers", 48, Scalar(Bool), Value, 0), m("protectedMemory", 52, Scalar(Bool), Value, 0), m("samplerYcbcrConversion", 56, Scalar(Bool), Value, 0), m("shaderDrawParameters", 60, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkan11Properties", 112, Some(50), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("deviceUUID", 16, Scalar(U8), Array(16, None), 0), m("driverUUID", 32, Scalar(U8), Array(16, None), 0), m("deviceLUID", 48, Scalar(U8), Array(8, None), 0), m("deviceNodeMask", 56, Scalar(U32), Value, 0), m("deviceLUIDValid", 60, Scalar(Bool), Value, 0), m("subgroupSize", 64, Scalar(U32), Value, 6), m("subgroupSupportedStages", 68, Flags(262), Value, 6), m("subgroupSupportedOperations", 72, Flags(271), Value, 6), m("subgroupQuadOperationsInAllStages", 76, Scalar(Bool), Value, 6), m("pointClippingBehavior", 80, Enum(210), Value, 0), m("maxMultiviewViewCount", 84, Scalar(U32), Value, 0), m("maxMultiviewInstanceIndex", 88, Scalar(U32), Value, 0), m("protectedNoFault", 92, Scalar(Bool), Value, 0), m("maxPerSetDescriptors", 96, Scalar(U32), Value, 0), m("maxMemoryAllocationSize", 104, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceVulkan12Features", 208, Some(51), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("samplerMirrorClampToEdge", 16, Scalar(Bool), Value, 0), m("drawIndirectCount", 20, Scalar(Bool), Value, 0), m("storageBuffer8BitAccess", 24, Scalar(Bool), Value, 0), m("uniformAndStorageBuffer8BitAccess", 28, Scalar(Bool), Value, 0), m("storagePushConstant8", 32, Scalar(Bool), Value, 0), m("shaderBufferInt64Atomics", 36, Scalar(Bool), Value, 0), m("shaderSharedInt64Atomics", 40, Scalar(Bool), Value, 0), m("shaderFloat16", 44, Scalar(Bool), Value, 0), m("shaderInt8", 48, Scalar(Bool), Value, 0), m("descriptorIndexing", 52, Scalar(Bool), Value, 0), m("shaderInputAttachmentArrayDynamicIndexing", 56, Scalar(Bool), Value, 0), m("shaderUniformTexelBufferArrayDynamicIndexing", 60, Scalar(Bool), Value, 0), m("shaderStorageTexelBufferArrayDynamicIndexing", 64, Scalar(Bool), Value, 0), m("shaderUniformBufferArrayNonUniformIndexing", 68, Scalar(Bool), Value, 0), m("shaderSampledImageArrayNonUniformIndexing", 72, Scalar(Bool), Value, 0), m("shaderStorageBufferArrayNonUniformIndexing", 76, Scalar(Bool), Value, 0), m("shaderStorageImageArrayNonUniformIndexing", 80, Scalar(Bool), Value, 0), m("shaderInputAttachmentArrayNonUniformIndexing", 84, Scalar(Bool), Value, 0), m("shaderUniformTexelBufferArrayNonUniformIndexing", 88, Scalar(Bool), Value, 0), m("shaderStorageTexelBufferArrayNonUniformIndexing", 92, Scalar(Bool), Value, 0), m("descriptorBindingUniformBufferUpdateAfterBind", 96, Scalar(Bool), Value, 0), m("descriptorBindingSampledImageUpdateAfterBind", 100, Scalar(Bool), Value, 0), m("descriptorBindingStorageImageUpdateAfterBind", 104, Scalar(Bool), Value, 0), m("descriptorBindingStorageBufferUpdateAfterBind", 108, Scalar(Bool), Value, 0), m("descriptorBindingUniformTexelBufferUpdateAfterBind", 112, Scalar(Bool), Value, 0), m("descriptorBindingStorageTexelBufferUpdateAfterBind", 116, Scalar(Bool), Value, 0), m("descriptorBindingUpdateUnusedWhilePending", 120, Scalar(Bool), Value, 0), m("descriptorBindingPartiallyBound", 124, Scalar(Bool), Value, 0), m("descriptorBindingVariableDescriptorCount", 128, Scalar(Bool), Value, 0), m("runtimeDescriptorArray", 132, Scalar(Bool), Value, 0), m("samplerFilterMinmax", 136, Scalar(Bool), Value, 0), m("scalarBlockLayout", 140, Scalar(Bool), Value, 0), m("imagelessFramebuffer", 144, Scalar(Bool), Value, 0), m("uniformBufferStandardLayout", 148, Scalar(Bool), Value, 0), m("shaderSubgroupExtendedTypes", 152, Scalar(Bool), Value, 0), m("separateDepthStencilLayouts", 156, Scalar(Bool), Value, 0), m("hostQueryReset", 160, Scalar(Bool), Value, 0), m("timelineSemaphore", 164, Scalar(Bool), Value, 0), m("bufferDeviceAddress", 168, Scalar(Bool), Value, 0), m("bufferDeviceAddressCaptureReplay", 172, Scalar(Bool), Value, 0), m("bufferDeviceAddressMultiDevice", 176, Scalar(Bool), Value, 0), m("vulkanMemoryModel", 180, Scalar(Bool), Value, 0), m("vulkanMemoryModelDeviceScope", 184, Scalar(Bool), Value, 0), m("vulkanMemoryModelAvailabilityVisibilityChains", 188, Scalar(Bool), Value, 0), m("shaderOutputViewportIndex", 192, Scalar(Bool), Value, 0), m("shaderOutputLayer", 196, Scalar(Bool), Value, 0), m("subgroupBroadcastDynamicId", 200, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkan12Properties", 736, Some(52), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("driverID", 16, Enum(95), Value, 0), m("driverName", 20, Scalar(Char), Array(256, None), 0), m("driverInfo", 276, Scalar(Char), Array(256, None), 0), m("conformanceVersion", 532, Nested(126), Value, 0), m("denormBehaviorIndependence", 536, Enum(258), Value, 0), m("roundingModeIndependence", 540, Enum(258), Value, 0), m("shaderSignedZeroInfNanPreserveFloat16", 544, Scalar(Bool), Value, 0), m("shaderSignedZeroInfNanPreserveFloat32", 548, Scalar(Bool), Value, 0), m("shaderSignedZeroInfNanPreserveFloat64", 552, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat16", 556, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat32", 560, Scalar(Bool), Value, 0), m("shaderDenormPreserveFloat64", 564, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat16", 568, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat32", 572, Scalar(Bool), Value, 0), m("shaderDenormFlushToZeroFloat64", 576, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat16", 580, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat32", 584, Scalar(Bool), Value, 0), m("shaderRoundingModeRTEFloat64", 588, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat16", 592, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat32", 596, Scalar(Bool), Value, 0), m("shaderRoundingModeRTZFloat64", 600, Scalar(Bool), Value, 0), m("maxUpdateAfterBindDescriptorsInAllPools", 604, Scalar(U32), Value, 0), m("shaderUniformBufferArrayNonUniformIndexingNative", 608, Scalar(Bool), Value, 0), m("shaderSampledImageArrayNonUniformIndexingNative", 612, Scalar(Bool), Value, 0), m("shaderStorageBufferArrayNonUniformIndexingNative", 616, Scalar(Bool), Value, 0), m("shaderStorageImageArrayNonUniformIndexingNative", 620, Scalar(Bool), Value, 0), m("shaderInputAttachmentArrayNonUniformIndexingNative", 624, Scalar(Bool), Value, 0), m("robustBufferAccessUpdateAfterBind", 628, Scalar(Bool), Value, 0), m("quadDivergentImplicitLod", 632, Scalar(Bool), Value, 0), m("maxPerStageDescriptorUpdateAfterBindSamplers", 636, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindUniformBuffers", 640, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindStorageBuffers", 644, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindSampledImages", 648, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindStorageImages", 652, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindInputAttachments", 656, Scalar(U32), Value, 0), m("maxPerStageUpdateAfterBindResources", 660, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindSamplers", 664, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindUniformBuffers", 668, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindUniformBuffersDynamic", 672, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageBuffers", 676, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageBuffersDynamic", 680, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindSampledImages", 684, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindStorageImages", 688, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindInputAttachments", 692, Scalar(U32), Value, 0), m("supportedDepthResolveModes", 696, Flags(239), Value, 0), m("supportedStencilResolveModes", 700, Flags(239), Value, 0), m("independentResolveNone", 704, Scalar(Bool), Value, 0), m("independentResolve", 708, Scalar(Bool), Value, 0), m("filterMinmaxSingleComponentFormats", 712, Scalar(Bool), Value, 0), m("filterMinmaxImageComponentMapping", 716, Scalar(Bool), Value, 0), m("maxTimelineSemaphoreValueDifference", 720, Scalar(U64), Value, 0), m("framebufferIntegerColorSampleCounts", 728, Flags(241), Value, 6)]),
    s("VkPhysicalDeviceVulkan13Features", 80, Some(53), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("robustImageAccess", 16, Scalar(Bool), Value, 0), m("inlineUniformBlock", 20, Scalar(Bool), Value, 0), m("descriptorBindingInlineUniformBlockUpdateAfterBind", 24, Scalar(Bool), Value, 0), m("pipelineCreationCacheControl", 28, Scalar(Bool), Value, 0), m("privateData", 32, Scalar(Bool), Value, 0), m("shaderDemoteToHelperInvocation", 36, Scalar(Bool), Value, 0), m("shaderTerminateInvocation", 40, Scalar(Bool), Value, 0), m("subgroupSizeControl", 44, Scalar(Bool), Value, 0), m("computeFullSubgroups", 48, Scalar(Bool), Value, 0), m("synchronization2", 52, Scalar(Bool), Value, 0), m("textureCompressionASTC_HDR", 56, Scalar(Bool), Value, 0), m("shaderZeroInitializeWorkgroupMemory", 60, Scalar(Bool), Value, 0), m("dynamicRendering", 64, Scalar(Bool), Value, 0), m("shaderIntegerDotProduct", 68, Scalar(Bool), Value, 0), m("maintenance4", 72, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkan13Properties", 216, Some(54), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minSubgroupSize", 16, Scalar(U32), Value, 6), m("maxSubgroupSize", 20, Scalar(U32), Value, 6), m("maxComputeWorkgroupSubgroups", 24, Scalar(U32), Value, 6), m("requiredSubgroupSizeStages", 28, Flags(262), Value, 0), m("maxInlineUniformBlockSize", 32, Scalar(U32), Value, 0), m("maxPerStageDescriptorInlineUniformBlocks", 36, Scalar(U32), Value, 0), m("maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks", 40, Scalar(U32), Value, 0), m("maxDescriptorSetInlineUniformBlocks", 44, Scalar(U32), Value, 0), m("maxDescriptorSetUpdateAfterBindInlineUniformBlocks", 48, Scalar(U32), Value, 0), m("maxInlineUniformTotalSize", 52, Scalar(U32), Value, 0), m("integerDotProduct8BitUnsignedAccelerated", 56, Scalar(Bool), Value, 0), m("integerDotProduct8BitSignedAccelerated", 60, Scalar(Bool), Value, 0), m("integerDotProduct8BitMixedSignednessAccelerated", 64, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedUnsignedAccelerated", 68, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedSignedAccelerated", 72, Scalar(Bool), Value, 0), m("integerDotProduct4x8BitPackedMixedSignednessAccelerated", 76, Scalar(Bool), Value, 0), m("integerDotProduct16BitUnsignedAccelerated", 80, Scalar(Bool), Value, 0), m("integerDotProduct16BitSignedAccelerated", 84, Scalar(Bool), Value, 0), m("integerDotProduct16BitMixedSignednessAccelerated", 88, Scalar(Bool), Value, 0), m("integerDotProduct32BitUnsignedAccelerated", 92, Scalar(Bool), Value, 0), m("integerDotProduct32BitSignedAccelerated", 96, Scalar(Bool), Value, 0), m("integerDotProduct32BitMixedSignednessAccelerated", 100, Scalar(Bool), Value, 0), m("integerDotProduct64BitUnsignedAccelerated", 104, Scalar(Bool), Value, 0), m("integerDotProduct64BitSignedAccelerated", 108, Scalar(Bool), Value, 0), m("integerDotProduct64BitMixedSignednessAccelerated", 112, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitUnsignedAccelerated", 116, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitSignedAccelerated", 120, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating8BitMixedSignednessAccelerated", 124, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedUnsignedAccelerated", 128, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedSignedAccelerated", 132, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating4x8BitPackedMixedSignednessAccelerated", 136, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitUnsignedAccelerated", 140, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitSignedAccelerated", 144, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating16BitMixedSignednessAccelerated", 148, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitUnsignedAccelerated", 152, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitSignedAccelerated", 156, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating32BitMixedSignednessAccelerated", 160, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitUnsignedAccelerated", 164, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitSignedAccelerated", 168, Scalar(Bool), Value, 0), m("integerDotProductAccumulatingSaturating64BitMixedSignednessAccelerated", 172, Scalar(Bool), Value, 0), m("storageTexelBufferOffsetAlignmentBytes", 176, Scalar(U64), Value, 0), m("storageTexelBufferOffsetSingleTexelAlignment", 184, Scalar(Bool), Value, 0), m("uniformTexelBufferOffsetAlignmentBytes", 192, Scalar(U64), Value, 0), m("uniformTexelBufferOffsetSingleTexelAlignment", 200, Scalar(Bool), Value, 0), m("maxBufferSize", 208, Scalar(U64), Value, 0)]),
    s("VkPhysicalDeviceVulkan14Features", 104, Some(55), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("globalPriorityQuery", 16, Scalar(Bool), Value, 0), m("shaderSubgroupRotate", 20, Scalar(Bool), Value, 0), m("shaderSubgroupRotateClustered", 24, Scalar(Bool), Value, 0), m("shaderFloatControls2", 28, Scalar(Bool), Value, 0), m("shaderExpectAssume", 32, Scalar(Bool), Value, 0), m("rectangularLines", 36, Scalar(Bool), Value, 0), m("bresenhamLines", 40, Scalar(Bool), Value, 0), m("smoothLines", 44, Scalar(Bool), Value, 0), m("stippledRectangularLines", 48, Scalar(Bool), Value, 0), m("stippledBresenhamLines", 52, Scalar(Bool), Value, 0), m("stippledSmoothLines", 56, Scalar(Bool), Value, 0), m("vertexAttributeInstanceRateDivisor", 60, Scalar(Bool), Value, 0), m("vertexAttributeInstanceRateZeroDivisor", 64, Scalar(Bool), Value, 0), m("indexTypeUint8", 68, Scalar(Bool), Value, 0), m("dynamicRenderingLocalRead", 72, Scalar(Bool), Value, 0), m("maintenance5", 76, Scalar(Bool), Value, 0), m("maintenance6", 80, Scalar(Bool), Value, 0), m("pipelineProtectedAccess", 84, Scalar(Bool), Value, 0), m("pipelineRobustness", 88, Scalar(Bool), Value, 0), m("hostImageCopy", 92, Scalar(Bool), Value, 0), m("pushDescriptor", 96, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkan14Properties", 144, Some(56), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("lineSubPixelPrecisionBits", 16, Scalar(U32), Value, 0), m("maxVertexAttribDivisor", 20, Scalar(U32), Value, 0), m("supportsNonZeroFirstInstance", 24, Scalar(Bool), Value, 0), m("maxPushDescriptors", 28, Scalar(U32), Value, 0), m("dynamicRenderingLocalReadDepthStencilAttachments", 32, Scalar(Bool), Value, 0), m("dynamicRenderingLocalReadMultisampledAttachments", 36, Scalar(Bool), Value, 0), m("earlyFragmentMultisampleCoverageAfterSampleCounting", 40, Scalar(Bool), Value, 0), m("earlyFragmentSampleMaskTestBeforeSampleCounting", 44, Scalar(Bool), Value, 0), m("depthStencilSwizzleOneSupport", 48, Scalar(Bool), Value, 0), m("polygonModePointSize", 52, Scalar(Bool), Value, 0), m("nonStrictSinglePixelWideLinesUseParallelogram", 56, Scalar(Bool), Value, 0), m("nonStrictWideLinesUseParallelogram", 60, Scalar(Bool), Value, 0), m("blockTexelViewCompatibleMultipleLayers", 64, Scalar(Bool), Value, 0), m("maxCombinedImageSamplerDescriptorCount", 68, Scalar(U32), Value, 0), m("fragmentShadingRateClampCombinerInputs", 72, Scalar(Bool), Value, 0), m("defaultRobustnessStorageBuffers", 76, Enum(205), Value, 0), m("defaultRobustnessUniformBuffers", 80, Enum(205), Value, 0), m("defaultRobustnessVertexInputs", 84, Enum(205), Value, 0), m("defaultRobustnessImages", 88, Enum(206), Value, 0), m("copySrcLayoutCount", 92, Scalar(U32), Value, 6), m("pCopySrcLayouts", 96, Enum(134), Pointer(Count(21)), 3), m("copyDstLayoutCount", 104, Scalar(U32), Value, 6), m("pCopyDstLayouts", 112, Enum(134), Pointer(Count(23)), 3), m("optimalTilingLayoutUUID", 120, Scalar(U8), Array(16, None), 6), m("identicalMemoryTypeRequirements", 136, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceVulkanMemoryModelFeatures", 32, Some(1000211000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vulkanMemoryModel", 16, Scalar(Bool), Value, 0), m("vulkanMemoryModelDeviceScope", 20, Scalar(Bool), Value, 0), m("vulkanMemoryModelAvailabilityVisibilityChains", 24, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR", 32, Some(1000336000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("workgroupMemoryExplicitLayout", 16, Scalar(Bool), Value, 0), m("workgroupMemoryExplicitLayoutScalarBlockLayout", 20, Scalar(Bool), Value, 0), m("workgroupMemoryExplicitLayout8BitAccess", 24, Scalar(Bool), Value, 0), m("workgroupMemoryExplicitLayout16BitAccess", 28, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceYcbcr2Plane444FormatsFeaturesEXT", 24, Some(1000330000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("ycbcr2plane444Formats", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceYcbcrDegammaFeaturesQCOM", 24, Some(1000520000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("ycbcrDegamma", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceYcbcrImageArraysFeaturesEXT", 24, Some(1000252000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("ycbcrImageArrays", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT", 24, Some(1000620000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("zeroInitializeDeviceMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures", 24, Some(1000325000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shaderZeroInitializeWorkgroupMemory", 16, Scalar(Bool), Value, 0)]),
    s("VkPipelineBinaryCreateInfoKHR", 40, Some(1000483001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pKeysAndDataInfo", 16, Nested(918), Pointer(One), 2), m("pipeline", 24, Handle(19), Value, 6), m("pPipelineCreateInfo", 32, Nested(931), Pointer(One), 2)]),
    s("VkPipelineBinaryDataInfoKHR", 24, Some(1000483006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBinary", 16, Handle(1000483000), Value, 0)]),
    s("VkPipelineBinaryDataKHR", 16, None, 0, &[m("dataSize", 0, Scalar(U64), Value, 0), m("pData", 8, Scalar(Byte), Pointer(Count(0)), 1)]),
    s("VkPipelineBinaryHandlesInfoKHR", 32, Some(1000483009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBinaryCount", 16, Scalar(U32), Value, 0), m("pPipelineBinaries", 24, Handle(1000483000), Pointer(Count(2)), 3)]),
    s("VkPipelineBinaryInfoKHR", 32, Some(1000483002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("binaryCount", 16, Scalar(U32), Value, 6), m("pPipelineBinaries", 24, Handle(1000483000), Pointer(Count(2)), 0)]),
    s("VkPipelineBinaryKeyKHR", 56, Some(1000483003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("keySize", 16, Scalar(U32), Value, 6), m("key", 20, Scalar(U8), Array(32, None), 0)]),
    s("VkPipelineBinaryKeysAndDataKHR", 24, None, 2, &[m("binaryCount", 0, Scalar(U32), Value, 0), m("pPipelineBinaryKeys", 8, Nested(917), Pointer(Count(0)), 0), m("pPipelineBinaryData", 16, Nested(914), Pointer(Count(0)), 0)]),
    s("VkPipelineCacheCreateInfo", 40, Some(17), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(193), Value, 6), m("initialDataSize", 24, Scalar(U64), Value, 6), m("pInitialData", 32, Scalar(Byte), Pointer(Count(3)), 0)]),
    s("VkPipelineCacheHeaderVersionDataGraphQCOM", 28, None, 1, &[m("headerSize", 0, Scalar(U32), Value, 0), m("headerVersion", 4, Enum(194), Value, 0), m("cacheType", 8, Enum(58), Value, 0), m("cacheVersion", 12, Scalar(U32), Value, 0), m("toolchainVersion", 16, Scalar(U32), Array(3, None), 0)]),
    s("VkPipelineCacheHeaderVersionOne", 32, None, 1, &[m("headerSize", 0, Scalar(U32), Value, 0), m("headerVersion", 4, Enum(194), Value, 0), m("vendorID", 8, Scalar(U32), Value, 0), m("deviceID", 12, Scalar(U32), Value, 0), m("pipelineCacheUUID", 16, Scalar(U8), Array(16, None), 0)]),
    s("VkPipelineColorBlendAdvancedStateCreateInfoEXT", 32, Some(1000148002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcPremultiplied", 16, Scalar(Bool), Value, 0), m("dstPremultiplied", 20, Scalar(Bool), Value, 0), m("blendOverlap", 24, Enum(18), Value, 0)]),
    s("VkPipelineColorBlendAttachmentState", 32, None, 1, &[m("blendEnable", 0, Scalar(Bool), Value, 0), m("srcColorBlendFactor", 4, Enum(16), Value, 0), m("dstColorBlendFactor", 8, Enum(16), Value, 0), m("colorBlendOp", 12, Enum(17), Value, 0), m("srcAlphaBlendFactor", 16, Enum(16), Value, 0), m("dstAlphaBlendFactor", 20, Enum(16), Value, 0), m("alphaBlendOp", 24, Enum(17), Value, 0), m("colorWriteMask", 28, Flags(37), Value, 6)]),
    s("VkPipelineColorBlendStateCreateInfo", 56, Some(26), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(196), Value, 6), m("logicOpEnable", 20, Scalar(Bool), Value, 0), m("logicOp", 24, Enum(154), Value, 6), m("attachmentCount", 28, Scalar(U32), Value, 6), m("pAttachments", 32, Nested(923), Pointer(Count(5)), 2), m("blendConstants", 40, Scalar(F32), Array(4, None), 0)]),
    s("VkPipelineColorWriteCreateInfoEXT", 32, Some(1000381001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentCount", 16, Scalar(U32), Value, 6), m("pColorWriteEnables", 24, Scalar(Bool), Pointer(Count(2)), 0)]),
    s("VkPipelineCompilerControlCreateInfoAMD", 24, Some(1000183000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("compilerControlFlags", 16, Flags(197), Value, 6)]),
    s("VkPipelineCoverageModulationStateCreateInfoNV", 40, Some(1000152000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("coverageModulationMode", 20, Enum(54), Value, 0), m("coverageModulationTableEnable", 24, Scalar(Bool), Value, 0), m("coverageModulationTableCount", 28, Scalar(U32), Value, 6), m("pCoverageModulationTable", 32, Scalar(F32), Pointer(Count(5)), 6)]),
    s("VkPipelineCoverageReductionStateCreateInfoNV", 24, Some(1000250001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("coverageReductionMode", 20, Enum(55), Value, 0)]),
    s("VkPipelineCoverageToColorStateCreateInfoNV", 32, Some(1000149000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("coverageToColorEnable", 20, Scalar(Bool), Value, 0), m("coverageToColorLocation", 24, Scalar(U32), Value, 6)]),
    s("VkPipelineCreateFlags2CreateInfo", 24, Some(1000470005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(199), Value, 6)]),
    s("VkPipelineCreateInfoKHR", 16, Some(1000483007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkPipelineCreationFeedback", 16, None, 0, &[m("flags", 0, Flags(200), Value, 0), m("duration", 8, Scalar(U64), Value, 0)]),
    s("VkPipelineCreationFeedbackCreateInfo", 40, Some(1000192000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pPipelineCreationFeedback", 16, Nested(932), Pointer(One), 1), m("pipelineStageCreationFeedbackCount", 24, Scalar(U32), Value, 6), m("pPipelineStageCreationFeedbacks", 32, Nested(932), Pointer(Count(3)), 1)]),
    s("VkPipelineDepthStencilStateCreateInfo", 104, Some(25), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(201), Value, 6), m("depthTestEnable", 20, Scalar(Bool), Value, 0), m("depthWriteEnable", 24, Scalar(Bool), Value, 0), m("depthCompareOp", 28, Enum(44), Value, 0), m("depthBoundsTestEnable", 32, Scalar(Bool), Value, 0), m("stencilTestEnable", 36, Scalar(Bool), Value, 0), m("front", 40, Nested(1104), Value, 0), m("back", 68, Nested(1104), Value, 0), m("minDepthBounds", 96, Scalar(F32), Value, 0), m("maxDepthBounds", 100, Scalar(F32), Value, 0)]),
    s("VkPipelineDiscardRectangleStateCreateInfoEXT", 40, Some(1000099001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("discardRectangleMode", 20, Enum(89), Value, 0), m("discardRectangleCount", 24, Scalar(U32), Value, 6), m("pDiscardRectangles", 32, Nested(1017), Pointer(Count(4)), 6)]),
    s("VkPipelineDynamicStateCreateInfo", 32, Some(27), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("dynamicStateCount", 20, Scalar(U32), Value, 6), m("pDynamicStates", 24, Enum(96), Pointer(Count(3)), 0)]),
    s("VkPipelineExecutableInfoKHR", 32, Some(1000269003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipeline", 16, Handle(19), Value, 0), m("executableIndex", 24, Scalar(U32), Value, 0)]),
    s("VkPipelineExecutableInternalRepresentationKHR", 552, Some(1000269005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("name", 16, Scalar(Char), Array(256, None), 0), m("description", 272, Scalar(Char), Array(256, None), 0), m("isText", 528, Scalar(Bool), Value, 0), m("dataSize", 536, Scalar(U64), Value, 0), m("pData", 544, Scalar(Byte), Pointer(Count(5)), 3)]),
    s("VkPipelineExecutablePropertiesKHR", 536, Some(1000269002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stages", 16, Flags(262), Value, 0), m("name", 20, Scalar(Char), Array(256, None), 0), m("description", 276, Scalar(Char), Array(256, None), 0), m("subgroupSize", 532, Scalar(U32), Value, 0)]),
    s("VkPipelineExecutableStatisticKHR", 544, Some(1000269004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("name", 16, Scalar(Char), Array(256, None), 0), m("description", 272, Scalar(Char), Array(256, None), 0), m("format", 528, Enum(202), Value, 0), m("value", 536, Nested(941), Selected(4), 6)]),
    s("VkPipelineExecutableStatisticValueKHR", 8, None, 4, &[m("b32", 0, Scalar(Bool), Value, 0).when(&[0]), m("i64", 0, Scalar(I64), Value, 0).when(&[1]), m("u64", 0, Scalar(U64), Value, 0).when(&[2]), m("f64", 0, Scalar(F64), Value, 0).when(&[3])]),
    s("VkPipelineFragmentDensityMapLayeredCreateInfoVALVE", 24, Some(1000611002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxFragmentDensityMapLayers", 16, Scalar(U32), Value, 0)]),
    s("VkPipelineFragmentShadingRateEnumStateCreateInfoNV", 32, Some(1000326002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shadingRateType", 16, Enum(118), Value, 6), m("shadingRate", 20, Enum(117), Value, 6), m("combinerOps", 24, Enum(116), Array(2, None), 6)]),
    s("VkPipelineFragmentShadingRateStateCreateInfoKHR", 32, Some(1000226001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentSize", 16, Nested(308), Value, 0), m("combinerOps", 24, Enum(116), Array(2, None), 6)]),
    s("VkPipelineIndirectDeviceAddressInfoNV", 32, Some(1000428002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineBindPoint", 16, Enum(192), Value, 0), m("pipeline", 24, Handle(19), Value, 0)]),
    s("VkPipelineInfoKHR", 24, Some(1000269001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipeline", 16, Handle(19), Value, 0)]),
    s("VkPipelineInputAssemblyStateCreateInfo", 32, Some(20), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("topology", 20, Enum(217), Value, 0), m("primitiveRestartEnable", 24, Scalar(Bool), Value, 0)]),
    s("VkPipelineLayoutCreateInfo", 48, Some(30), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(203), Value, 6), m("setLayoutCount", 20, Scalar(U32), Value, 6), m("pSetLayouts", 24, Handle(20), Pointer(Count(3)), 4), m("pushConstantRangeCount", 32, Scalar(U32), Value, 6), m("pPushConstantRanges", 40, Nested(994), Pointer(Count(5)), 0)]),
    s("VkPipelineLibraryCreateInfoKHR", 32, Some(1000290000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("libraryCount", 16, Scalar(U32), Value, 6), m("pLibraries", 24, Handle(19), Pointer(Count(2)), 0)]),
    s("VkPipelineMultisampleStateCreateInfo", 48, Some(24), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("rasterizationSamples", 20, Flags(241), Value, 0), m("sampleShadingEnable", 24, Scalar(Bool), Value, 0), m("minSampleShading", 28, Scalar(F32), Value, 0), m("pSampleMask", 32, Scalar(U32), Pointer(SampleMask(3)), 6), m("alphaToCoverageEnable", 40, Scalar(Bool), Value, 0), m("alphaToOneEnable", 44, Scalar(Bool), Value, 0)]),
    s("VkPipelinePropertiesIdentifierEXT", 32, Some(1000372000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipelineIdentifier", 16, Scalar(U8), Array(16, None), 0)]),
    s("VkPipelineRasterizationConservativeStateCreateInfoEXT", 32, Some(1000101001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("conservativeRasterizationMode", 20, Enum(50), Value, 0), m("extraPrimitiveOverestimationSize", 24, Scalar(F32), Value, 0)]),
    s("VkPipelineRasterizationDepthClipStateCreateInfoEXT", 24, Some(1000102001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("depthClipEnable", 20, Scalar(Bool), Value, 0)]),
    s("VkPipelineRasterizationLineStateCreateInfo", 32, Some(1000259001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("lineRasterizationMode", 16, Enum(153), Value, 0), m("stippledLineEnable", 20, Scalar(Bool), Value, 0), m("lineStippleFactor", 24, Scalar(U32), Value, 0), m("lineStipplePattern", 28, Scalar(U16), Value, 0)]),
    s("VkPipelineRasterizationProvokingVertexStateCreateInfoEXT", 24, Some(1000254001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("provokingVertexMode", 16, Enum(219), Value, 0)]),
    s("VkPipelineRasterizationStateCreateInfo", 64, Some(23), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("depthClampEnable", 20, Scalar(Bool), Value, 0), m("rasterizerDiscardEnable", 24, Scalar(Bool), Value, 0), m("polygonMode", 28, Enum(211), Value, 0), m("cullMode", 32, Flags(57), Value, 6), m("frontFace", 36, Enum(121), Value, 0), m("depthBiasEnable", 40, Scalar(Bool), Value, 0), m("depthBiasConstantFactor", 44, Scalar(F32), Value, 0), m("depthBiasClamp", 48, Scalar(F32), Value, 0), m("depthBiasSlopeFactor", 52, Scalar(F32), Value, 0), m("lineWidth", 56, Scalar(F32), Value, 0)]),
    s("VkPipelineRasterizationStateRasterizationOrderAMD", 24, Some(1000018000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("rasterizationOrder", 16, Enum(229), Value, 0)]),
    s("VkPipelineRasterizationStateStreamCreateInfoEXT", 24, Some(1000028002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("rasterizationStream", 20, Scalar(U32), Value, 0)]),
    s("VkPipelineRenderingCreateInfo", 40, Some(1000044002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("viewMask", 16, Scalar(U32), Value, 0), m("colorAttachmentCount", 20, Scalar(U32), Value, 6), m("pColorAttachmentFormats", 24, Enum(113), Pointer(Count(3)), 6), m("depthAttachmentFormat", 32, Enum(113), Value, 6), m("stencilAttachmentFormat", 36, Enum(113), Value, 6)]),
    s("VkPipelineRepresentativeFragmentTestStateCreateInfoNV", 24, Some(1000166001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("representativeFragmentTestEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkPipelineRobustnessCreateInfo", 32, Some(1000068000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("storageBuffers", 16, Enum(205), Value, 0), m("uniformBuffers", 20, Enum(205), Value, 0), m("vertexInputs", 24, Enum(205), Value, 0), m("images", 28, Enum(206), Value, 0)]),
    s("VkPipelineSampleLocationsStateCreateInfoEXT", 64, Some(1000143002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampleLocationsEnable", 16, Scalar(Bool), Value, 0), m("sampleLocationsInfo", 24, Nested(1057), Value, 0)]),
    s("VkPipelineShaderStageCreateInfo", 48, Some(18), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(207), Value, 6), m("stage", 20, Flags(262), Value, 0), m("module", 24, Handle(15), Value, 6), m("pName", 32, Text, Value, 0), m("pSpecializationInfo", 40, Nested(1102), Pointer(One), 2)]),
    s("VkPipelineShaderStageModuleIdentifierCreateInfoEXT", 32, Some(1000462002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("identifierSize", 16, Scalar(U32), Value, 6), m("pIdentifier", 24, Scalar(U8), Pointer(Count(2)), 0)]),
    s("VkPipelineShaderStageRequiredSubgroupSizeCreateInfo", 24, Some(1000225001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("requiredSubgroupSize", 16, Scalar(U32), Value, 0)]),
    s("VkPipelineTessellationDomainOriginStateCreateInfo", 24, Some(1000117003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("domainOrigin", 16, Enum(286), Value, 0)]),
    s("VkPipelineTessellationStateCreateInfo", 24, Some(21), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("patchControlPoints", 20, Scalar(U32), Value, 0)]),
    s("VkPipelineVertexInputDivisorStateCreateInfo", 32, Some(1000190001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("vertexBindingDivisorCount", 16, Scalar(U32), Value, 0), m("pVertexBindingDivisors", 24, Nested(1182), Pointer(Count(2)), 0)]),
    s("VkPipelineVertexInputStateCreateInfo", 48, Some(19), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("vertexBindingDescriptionCount", 20, Scalar(U32), Value, 6), m("pVertexBindingDescriptions", 24, Nested(1180), Pointer(Count(3)), 0), m("vertexAttributeDescriptionCount", 32, Scalar(U32), Value, 6), m("pVertexAttributeDescriptions", 40, Nested(1178), Pointer(Count(5)), 0)]),
    s("VkPipelineViewportCoarseSampleOrderStateCreateInfoNV", 32, Some(1000164005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampleOrderType", 16, Enum(36), Value, 0), m("customSampleOrderCount", 20, Scalar(U32), Value, 6), m("pCustomSampleOrders", 24, Nested(108), Pointer(Count(3)), 0)]),
    s("VkPipelineViewportDepthClampControlCreateInfoEXT", 32, Some(1000582001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthClampMode", 16, Enum(71), Value, 0), m("pDepthClampRange", 24, Nested(192), Pointer(One), 2)]),
    s("VkPipelineViewportDepthClipControlCreateInfoEXT", 24, Some(1000355001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("negativeOneToOne", 16, Scalar(Bool), Value, 0)]),
    s("VkPipelineViewportExclusiveScissorStateCreateInfoNV", 32, Some(1000205000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("exclusiveScissorCount", 16, Scalar(U32), Value, 6), m("pExclusiveScissors", 24, Nested(1017), Pointer(Count(2)), 6)]),
    s("VkPipelineViewportShadingRateImageStateCreateInfoNV", 32, Some(1000164000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("shadingRateImageEnable", 16, Scalar(Bool), Value, 0), m("viewportCount", 20, Scalar(U32), Value, 6), m("pShadingRatePalettes", 24, Nested(1091), Pointer(Count(3)), 6)]),
    s("VkPipelineViewportStateCreateInfo", 48, Some(22), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("viewportCount", 20, Scalar(U32), Value, 6), m("pViewports", 24, Nested(1184), Pointer(Count(3)), 6), m("scissorCount", 32, Scalar(U32), Value, 6), m("pScissors", 40, Nested(1017), Pointer(Count(5)), 6)]),
    s("VkPipelineViewportSwizzleStateCreateInfoNV", 32, Some(1000098000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("viewportCount", 20, Scalar(U32), Value, 0), m("pViewportSwizzles", 24, Nested(1185), Pointer(Count(3)), 0)]),
    s("VkPipelineViewportWScalingStateCreateInfoNV", 32, Some(1000087000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("viewportWScalingEnable", 16, Scalar(Bool), Value, 0), m("viewportCount", 20, Scalar(U32), Value, 0), m("pViewportWScalings", 24, Nested(1186), Pointer(Count(3)), 6)]),
    s("VkPresentFrameTokenGGP", 24, Some(1000191000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("frameToken", 16, Scalar(U64), Value, 0)]),
    s("VkPresentId2KHR", 32, Some(1000479001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pPresentIds", 24, Scalar(U64), Pointer(Count(2)), 2)]),
    s("VkPresentIdKHR", 32, Some(1000294000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pPresentIds", 24, Scalar(U64), Pointer(Count(2)), 2)]),
    s("VkPresentInfoKHR", 64, Some(1000001001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphores", 24, Handle(5), Pointer(Count(2)), 0), m("swapchainCount", 32, Scalar(U32), Value, 0), m("pSwapchains", 40, Handle(1000001000), Pointer(Count(4)), 0), m("pImageIndices", 48, Scalar(U32), Pointer(Count(4)), 0), m("pResults", 56, Enum(240), Pointer(Count(4)), 3)]),
    s("VkPresentRegionKHR", 16, None, 0, &[m("rectangleCount", 0, Scalar(U32), Value, 6), m("pRectangles", 8, Nested(1018), Pointer(Count(0)), 2)]),
    s("VkPresentRegionsKHR", 32, Some(1000084000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pRegions", 24, Nested(982), Pointer(Count(2)), 2)]),
    s("VkPresentStageTimeEXT", 16, None, 0, &[m("stage", 0, Flags(215), Value, 0), m("time", 8, Scalar(U64), Value, 0)]),
    s("VkPresentTimeGOOGLE", 16, None, 0, &[m("presentID", 0, Scalar(U32), Value, 0), m("desiredPresentTime", 8, Scalar(U64), Value, 0)]),
    s("VkPresentTimesInfoGOOGLE", 32, Some(1000092000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pTimes", 24, Nested(985), Pointer(Count(2)), 2)]),
    s("VkPresentTimingInfoEXT", 48, Some(1000208004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(216), Value, 6), m("targetTime", 24, Scalar(U64), Value, 0), m("timeDomainId", 32, Scalar(U64), Value, 0), m("presentStageQueries", 40, Flags(215), Value, 6), m("targetTimeDomainPresentStage", 44, Flags(215), Value, 6)]),
    s("VkPresentTimingSurfaceCapabilitiesEXT", 32, Some(1000208008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentTimingSupported", 16, Scalar(Bool), Value, 0), m("presentAtAbsoluteTimeSupported", 20, Scalar(Bool), Value, 0), m("presentAtRelativeTimeSupported", 24, Scalar(Bool), Value, 0), m("presentStageQueries", 28, Flags(215), Value, 0)]),
    s("VkPresentTimingsInfoEXT", 32, Some(1000208003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pTimingInfos", 24, Nested(987), Pointer(Count(2)), 2)]),
    s("VkPresentWait2InfoKHR", 32, Some(1000480002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentId", 16, Scalar(U64), Value, 0), m("timeout", 24, Scalar(U64), Value, 0)]),
    s("VkPrivateDataSlotCreateInfo", 24, Some(1000295002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 0)]),
    s("VkProtectedSubmitInfo", 24, Some(1000145000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("protectedSubmit", 16, Scalar(Bool), Value, 0)]),
    s("VkPushConstantBankInfoNV", 24, Some(1000580000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("bank", 16, Scalar(U32), Value, 0)]),
    s("VkPushConstantRange", 12, None, 1, &[m("stageFlags", 0, Flags(262), Value, 0), m("offset", 4, Scalar(U32), Value, 0), m("size", 8, Scalar(U32), Value, 0)]),
    s("VkPushConstantsInfo", 48, Some(1000545004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("layout", 16, Handle(17), Value, 6), m("stageFlags", 24, Flags(262), Value, 0), m("offset", 28, Scalar(U32), Value, 6), m("size", 32, Scalar(U32), Value, 0), m("pValues", 40, Scalar(Byte), Pointer(Count(5)), 0)]),
    s("VkPushDataInfoEXT", 40, Some(1000135004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("offset", 16, Scalar(U32), Value, 0), m("data", 24, Nested(360), Value, 0)]),
    s("VkPushDescriptorSetInfo", 48, Some(1000545005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stageFlags", 16, Flags(262), Value, 0), m("layout", 24, Handle(17), Value, 6), m("set", 32, Scalar(U32), Value, 6), m("descriptorWriteCount", 36, Scalar(U32), Value, 0), m("pDescriptorWrites", 40, Nested(1191), Pointer(Count(5)), 0)]),
    s("VkPushDescriptorSetWithTemplateInfo", 48, Some(1000545006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("descriptorUpdateTemplate", 16, Handle(1000085000), Value, 0), m("layout", 24, Handle(17), Value, 6), m("set", 32, Scalar(U32), Value, 6), m("pData", 40, Nested(1191), Pointer(ByRule), 0)]),
    s("VkQueryLowLatencySupportNV", 24, Some(1000310000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pQueriedLowLatencyData", 16, Scalar(Byte), Pointer(ByRule), 1)]),
    s("VkQueryPoolCreateInfo", 32, Some(11), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(222), Value, 6), m("queryType", 20, Enum(226), Value, 0), m("queryCount", 24, Scalar(U32), Value, 0), m("pipelineStatistics", 28, Flags(221), Value, 6)]),
    s("VkQueryPoolPerformanceCreateInfoKHR", 32, Some(1000116002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queueFamilyIndex", 16, Scalar(U32), Value, 0), m("counterIndexCount", 20, Scalar(U32), Value, 0), m("pCounterIndices", 24, Scalar(U32), Pointer(Count(3)), 0)]),
    s("VkQueryPoolPerformanceQueryCreateInfoINTEL", 24, Some(1000210000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("performanceCountersSampling", 16, Enum(223), Value, 0)]),
    s("VkQueueFamilyCheckpointProperties2NV", 24, Some(1000314008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("checkpointExecutionStageMask", 16, Flags64(209), Value, 0)]),
    s("VkQueueFamilyCheckpointPropertiesNV", 24, Some(1000206001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("checkpointExecutionStageMask", 16, Flags(208), Value, 0)]),
    s("VkQueueFamilyDataGraphProcessingEnginePropertiesARM", 24, Some(1000507017), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("foreignSemaphoreHandleTypes", 16, Flags(106), Value, 0), m("foreignMemoryHandleTypes", 20, Flags(103), Value, 0)]),
    s("VkQueueFamilyDataGraphPropertiesARM", 160, Some(1000507018), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("engine", 16, Nested(587), Value, 0), m("operation", 24, Nested(586), Value, 0)]),
    s("VkQueueFamilyGlobalPriorityProperties", 88, Some(1000388001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("priorityCount", 16, Scalar(U32), Value, 0), m("priorities", 20, Enum(228), Array(16, Some(2)), 0)]),
    s("VkQueueFamilyOwnershipTransferPropertiesKHR", 24, Some(1000584002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("optimalImageTransferToQueueFamilies", 16, Scalar(U32), Value, 0)]),
    s("VkQueueFamilyProperties", 24, None, 1, &[m("queueFlags", 0, Flags(227), Value, 6), m("queueCount", 4, Scalar(U32), Value, 0), m("timestampValidBits", 8, Scalar(U32), Value, 0), m("minImageTransferGranularity", 12, Nested(309), Value, 0)]),
    s("VkQueueFamilyProperties2", 40, Some(1000059005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("queueFamilyProperties", 16, Nested(1009), Value, 0)]),
    s("VkRayTracingPipelineClusterAccelerationStructureCreateInfoNV", 24, Some(1000569007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allowClusterAccelerationStructure", 16, Scalar(Bool), Value, 0)]),
    s("VkRayTracingPipelineCreateInfoKHR", 104, Some(1000150015), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(198), Value, 6), m("stageCount", 20, Scalar(U32), Value, 6), m("pStages", 24, Nested(963), Pointer(Count(3)), 0), m("groupCount", 32, Scalar(U32), Value, 6), m("pGroups", 40, Nested(1015), Pointer(Count(5)), 0), m("maxPipelineRayRecursionDepth", 48, Scalar(U32), Value, 0), m("pLibraryInfo", 56, Nested(949), Pointer(One), 2), m("pLibraryInterface", 64, Nested(1014), Pointer(One), 2), m("pDynamicState", 72, Nested(936), Pointer(One), 2), m("layout", 80, Handle(17), Value, 6), m("basePipelineHandle", 88, Handle(19), Value, 6), m("basePipelineIndex", 96, Scalar(I32), Value, 0)]),
    s("VkRayTracingPipelineCreateInfoNV", 80, Some(1000165000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(198), Value, 6), m("stageCount", 20, Scalar(U32), Value, 0), m("pStages", 24, Nested(963), Pointer(Count(3)), 0), m("groupCount", 32, Scalar(U32), Value, 0), m("pGroups", 40, Nested(1016), Pointer(Count(5)), 0), m("maxRecursionDepth", 48, Scalar(U32), Value, 0), m("layout", 56, Handle(17), Value, 6), m("basePipelineHandle", 64, Handle(19), Value, 6), m("basePipelineIndex", 72, Scalar(I32), Value, 0)]),
    s("VkRayTracingPipelineInterfaceCreateInfoKHR", 24, Some(1000150018), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("maxPipelineRayPayloadSize", 16, Scalar(U32), Value, 0), m("maxPipelineRayHitAttributeSize", 20, Scalar(U32), Value, 0)]),
    s("VkRayTracingShaderGroupCreateInfoKHR", 48, Some(1000150016), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(233), Value, 0), m("generalShader", 20, Scalar(U32), Value, 0), m("closestHitShader", 24, Scalar(U32), Value, 0), m("anyHitShader", 28, Scalar(U32), Value, 0), m("intersectionShader", 32, Scalar(U32), Value, 0), m("pShaderGroupCaptureReplayHandle", 40, Scalar(Byte), Pointer(ByRule), 2)]),
    s("VkRayTracingShaderGroupCreateInfoNV", 40, Some(1000165011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(233), Value, 0), m("generalShader", 20, Scalar(U32), Value, 0), m("closestHitShader", 24, Scalar(U32), Value, 0), m("anyHitShader", 28, Scalar(U32), Value, 0), m("intersectionShader", 32, Scalar(U32), Value, 0)]),
    s("VkRect2D", 16, None, 1, &[m("offset", 0, Nested(503), Value, 0), m("extent", 8, Nested(308), Value, 0)]),
    s("VkRectLayerKHR", 20, None, 1, &[m("offset", 0, Nested(503), Value, 0), m("extent", 8, Nested(308), Value, 6), m("layer", 16, Scalar(U32), Value, 0)]),
    s("VkRefreshCycleDurationGOOGLE", 8, None, 1, &[m("refreshDuration", 0, Scalar(U64), Value, 0)]),
    s("VkReleaseCapturedPipelineDataInfoKHR", 24, Some(1000483005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pipeline", 16, Handle(19), Value, 0)]),
    s("VkReleaseSwapchainImagesInfoKHR", 40, Some(1000275005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchain", 16, Handle(1000001000), Value, 0), m("imageIndexCount", 24, Scalar(U32), Value, 0), m("pImageIndices", 32, Scalar(U32), Pointer(Count(3)), 0)]),
    s("VkRenderPassAttachmentBeginInfo", 32, Some(1000108003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentCount", 16, Scalar(U32), Value, 6), m("pAttachments", 24, Handle(14), Pointer(Count(2)), 0)]),
    s("VkRenderPassBeginInfo", 64, Some(43), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("renderPass", 16, Handle(18), Value, 0), m("framebuffer", 24, Handle(24), Value, 0), m("renderArea", 32, Nested(1017), Value, 0), m("clearValueCount", 48, Scalar(U32), Value, 6), m("pClearValues", 56, Nested(97), Pointer(Count(5)), 6)]),
    s("VkRenderPassCreateInfo", 64, Some(38), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(235), Value, 6), m("attachmentCount", 20, Scalar(U32), Value, 6), m("pAttachments", 24, Nested(34), Pointer(Count(3)), 0), m("subpassCount", 32, Scalar(U32), Value, 0), m("pSubpasses", 40, Nested(1114), Pointer(Count(5)), 0), m("dependencyCount", 48, Scalar(U32), Value, 6), m("pDependencies", 56, Nested(1112), Pointer(Count(7)), 0)]),
    s("VkRenderPassCreateInfo2", 80, Some(1000109004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(235), Value, 6), m("attachmentCount", 20, Scalar(U32), Value, 6), m("pAttachments", 24, Nested(35), Pointer(Count(3)), 0), m("subpassCount", 32, Scalar(U32), Value, 0), m("pSubpasses", 40, Nested(1115), Pointer(Count(5)), 0), m("dependencyCount", 48, Scalar(U32), Value, 6), m("pDependencies", 56, Nested(1113), Pointer(Count(7)), 0), m("correlatedViewMaskCount", 64, Scalar(U32), Value, 6), m("pCorrelatedViewMasks", 72, Scalar(U32), Pointer(Count(9)), 0)]),
    s("VkRenderPassCreationControlEXT", 24, Some(1000458001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("disallowMerging", 16, Scalar(Bool), Value, 0)]),
    s("VkRenderPassCreationFeedbackCreateInfoEXT", 24, Some(1000458002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pRenderPassFeedback", 16, Nested(1028), Pointer(One), 1)]),
    s("VkRenderPassCreationFeedbackInfoEXT", 4, None, 1, &[m("postMergeSubpassCount", 0, Scalar(U32), Value, 0)]),
    s("VkRenderPassFragmentDensityMapCreateInfoEXT", 24, Some(1000218002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityMapAttachment", 16, Nested(38), Value, 0)]),
    s("VkRenderPassFragmentDensityMapOffsetEndInfoEXT", 32, Some(1000425002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fragmentDensityOffsetCount", 16, Scalar(U32), Value, 6), m("pFragmentDensityOffsets", 24, Nested(503), Pointer(Count(2)), 0)]),
    s("VkRenderPassInputAttachmentAspectCreateInfo", 32, Some(1000117001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("aspectReferenceCount", 16, Scalar(U32), Value, 0), m("pAspectReferences", 24, Nested(443), Pointer(Count(2)), 0)]),
    s("VkRenderPassMultiviewCreateInfo", 64, Some(1000053000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subpassCount", 16, Scalar(U32), Value, 6), m("pViewMasks", 24, Scalar(U32), Pointer(Count(2)), 0), m("dependencyCount", 32, Scalar(U32), Value, 6), m("pViewOffsets", 40, Scalar(I32), Pointer(Count(4)), 0), m("correlationMaskCount", 48, Scalar(U32), Value, 6), m("pCorrelationMasks", 56, Scalar(U32), Pointer(Count(6)), 0)]),
    s("VkRenderPassPerformanceCountersByRegionBeginInfoARM", 48, Some(1000605004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("counterAddressCount", 16, Scalar(U32), Value, 0), m("pCounterAddresses", 24, Scalar(Address), Pointer(One), 0), m("serializeRegions", 32, Scalar(Bool), Value, 0), m("counterIndexCount", 36, Scalar(U32), Value, 0), m("pCounterIndices", 40, Scalar(U32), Pointer(One), 1)]),
    s("VkRenderPassSampleLocationsBeginInfoEXT", 48, Some(1000143001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("attachmentInitialSampleLocationsCount", 16, Scalar(U32), Value, 6), m("pAttachmentInitialSampleLocations", 24, Nested(42), Pointer(Count(2)), 0), m("postSubpassSampleLocationsCount", 32, Scalar(U32), Value, 6), m("pPostSubpassSampleLocations", 40, Nested(1119), Pointer(Count(4)), 0)]),
    s("VkRenderPassStripeBeginInfoARM", 32, Some(1000424002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stripeInfoCount", 16, Scalar(U32), Value, 0), m("pStripeInfos", 24, Nested(1036), Pointer(Count(2)), 0)]),
    s("VkRenderPassStripeInfoARM", 32, Some(1000424003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stripeArea", 16, Nested(1017), Value, 0)]),
    s("VkRenderPassStripeSubmitInfoARM", 32, Some(1000424004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stripeSemaphoreInfoCount", 16, Scalar(U32), Value, 0), m("pStripeSemaphoreInfos", 24, Nested(1078), Pointer(Count(2)), 0)]),
    s("VkRenderPassSubpassFeedbackCreateInfoEXT", 24, Some(1000458003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("pSubpassFeedback", 16, Nested(1039), Pointer(One), 1)]),
    s("VkRenderPassSubpassFeedbackInfoEXT", 264, None, 0, &[m("subpassMergeStatus", 0, Enum(275), Value, 0), m("description", 4, Scalar(Char), Array(256, None), 0), m("postMergeIndex", 260, Scalar(U32), Value, 0)]),
    s("VkRenderPassTileShadingCreateInfoQCOM", 32, Some(1000309002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(287), Value, 6), m("tileApronSize", 20, Nested(308), Value, 6)]),
    s("VkRenderPassTransformBeginInfoQCOM", 24, Some(1000282001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("transform", 16, Flags(277), Value, 6)]),
    s("VkRenderingAreaInfo", 40, Some(1000470003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("viewMask", 16, Scalar(U32), Value, 0), m("colorAttachmentCount", 20, Scalar(U32), Value, 6), m("pColorAttachmentFormats", 24, Enum(113), Pointer(Count(3)), 6), m("depthAttachmentFormat", 32, Enum(113), Value, 6), m("stencilAttachmentFormat", 36, Enum(113), Value, 6)]),
    s("VkRenderingAttachmentFlagsInfoKHR", 24, Some(1000630002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(236), Value, 6)]),
    s("VkRenderingAttachmentInfo", 72, Some(1000044001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageView", 16, Handle(14), Value, 6), m("imageLayout", 24, Enum(134), Value, 0), m("resolveMode", 28, Flags(239), Value, 6), m("resolveImageView", 32, Handle(14), Value, 6), m("resolveImageLayout", 40, Enum(134), Value, 0), m("loadOp", 44, Enum(14), Value, 0), m("storeOp", 48, Enum(15), Value, 0), m("clearValue", 52, Nested(97), Value, 0)]),
    s("VkRenderingAttachmentLocationInfo", 32, Some(1000232001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorAttachmentCount", 16, Scalar(U32), Value, 6), m("pColorAttachmentLocations", 24, Scalar(U32), Pointer(Count(2)), 6)]),
    s("VkRenderingEndInfoKHR", 16, Some(1000619003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkRenderingFragmentDensityMapAttachmentInfoEXT", 32, Some(1000044007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageView", 16, Handle(14), Value, 0), m("imageLayout", 24, Enum(134), Value, 0)]),
    s("VkRenderingFragmentShadingRateAttachmentInfoKHR", 40, Some(1000044006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("imageView", 16, Handle(14), Value, 6), m("imageLayout", 24, Enum(134), Value, 0), m("shadingRateAttachmentTexelSize", 28, Nested(308), Value, 0)]),
    s("VkRenderingInfo", 72, Some(1000044000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(237), Value, 6), m("renderArea", 20, Nested(1017), Value, 0), m("layerCount", 36, Scalar(U32), Value, 0), m("viewMask", 40, Scalar(U32), Value, 0), m("colorAttachmentCount", 44, Scalar(U32), Value, 6), m("pColorAttachments", 48, Nested(1044), Pointer(Count(6)), 0), m("pDepthAttachment", 56, Nested(1044), Pointer(One), 2), m("pStencilAttachment", 64, Nested(1044), Pointer(One), 2)]),
    s("VkRenderingInputAttachmentIndexInfo", 48, Some(1000232002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorAttachmentCount", 16, Scalar(U32), Value, 6), m("pColorAttachmentInputIndices", 24, Scalar(U32), Pointer(Count(2)), 2), m("pDepthInputAttachmentIndex", 32, Scalar(U32), Pointer(One), 2), m("pStencilInputAttachmentIndex", 40, Scalar(U32), Pointer(One), 2)]),
    s("VkResolveImageInfo2", 56, Some(1000337005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcImage", 16, Handle(10), Value, 0), m("srcImageLayout", 24, Enum(134), Value, 0), m("dstImage", 32, Handle(10), Value, 0), m("dstImageLayout", 40, Enum(134), Value, 0), m("regionCount", 44, Scalar(U32), Value, 0), m("pRegions", 48, Nested(389), Pointer(Count(6)), 0)]),
    s("VkResolveImageModeInfoKHR", 32, Some(1000630004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(238), Value, 6), m("resolveMode", 20, Flags(239), Value, 6), m("stencilResolveMode", 24, Flags(239), Value, 6)]),
    s("VkResourceDescriptorDataEXT", 8, None, 6, &[m("pImage", 0, Nested(375), Pointer(One), 2).when(&[2, 3, 10, 1000440001, 1000440000]), m("pTexelBuffer", 0, Nested(1164), Pointer(One), 2).when(&[4, 5]), m("pAddressRange", 0, Nested(225), Pointer(One), 2).when(&[1000150000, 6, 7]), m("pTensorARM", 0, Nested(1163), Pointer(One), 2).when(&[1000460000])]),
    s("VkResourceDescriptorInfoEXT", 32, Some(1000135002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("type", 16, Enum(76), Value, 0), m("data", 24, Nested(1053), Selected(2), 0)]),
    s("VkSRTDataNV", 64, None, 1, &[m("sx", 0, Scalar(F32), Value, 0), m("a", 4, Scalar(F32), Value, 0), m("b", 8, Scalar(F32), Value, 0), m("pvx", 12, Scalar(F32), Value, 0), m("sy", 16, Scalar(F32), Value, 0), m("c", 20, Scalar(F32), Value, 0), m("pvy", 24, Scalar(F32), Value, 0), m("sz", 28, Scalar(F32), Value, 0), m("pvz", 32, Scalar(F32), Value, 0), m("qx", 36, Scalar(F32), Value, 0), m("qy", 40, Scalar(F32), Value, 0), m("qz", 44, Scalar(F32), Value, 0), m("qw", 48, Scalar(F32), Value, 0), m("tx", 52, Scalar(F32), Value, 0), m("ty", 56, Scalar(F32), Value, 0), m("tz", 60, Scalar(F32), Value, 0)]),
    s("VkSampleLocationEXT", 8, None, 1, &[m("x", 0, Scalar(F32), Value, 0), m("y", 4, Scalar(F32), Value, 0)]),
    s("VkSampleLocationsInfoEXT", 40, Some(1000143000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampleLocationsPerPixel", 16, Flags(241), Value, 6), m("sampleLocationGridSize", 20, Nested(308), Value, 0), m("sampleLocationsCount", 28, Scalar(U32), Value, 6), m("pSampleLocations", 32, Nested(1056), Pointer(Count(4)), 0)]),
    s("VkSamplerBlockMatchWindowCreateInfoQCOM", 32, Some(1000518002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("windowExtent", 16, Nested(308), Value, 0), m("windowCompareMode", 24, Enum(19), Value, 0)]),
    s("VkSamplerBorderColorComponentMappingCreateInfoEXT", 40, Some(1000411001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("components", 16, Nested(121), Value, 0), m("srgb", 32, Scalar(Bool), Value, 0)]),
    s("VkSamplerCaptureDescriptorDataInfoEXT", 24, Some(1000316008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sampler", 16, Handle(21), Value, 0)]),
    s("VkSamplerCreateInfo", 80, Some(31), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(243), Value, 6), m("magFilter", 20, Enum(112), Value, 0), m("minFilter", 24, Enum(112), Value, 0), m("mipmapMode", 28, Enum(244), Value, 0), m("addressModeU", 32, Enum(242), Value, 0), m("addressModeV", 36, Enum(242), Value, 0), m("addressModeW", 40, Enum(242), Value, 0), m("mipLodBias", 44, Scalar(F32), Value, 0), m("anisotropyEnable", 48, Scalar(Bool), Value, 0), m("maxAnisotropy", 52, Scalar(F32), Value, 0), m("compareEnable", 56, Scalar(Bool), Value, 0), m("compareOp", 60, Enum(44), Value, 6), m("minLod", 64, Scalar(F32), Value, 0), m("maxLod", 68, Scalar(F32), Value, 0), m("borderColor", 72, Enum(20), Value, 6), m("unnormalizedCoordinates", 76, Scalar(Bool), Value, 0)]),
    s("VkSamplerCubicWeightsCreateInfoQCOM", 24, Some(1000519000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("cubicWeights", 16, Enum(56), Value, 0)]),
    s("VkSamplerCustomBorderColorCreateInfoEXT", 40, Some(1000287000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("customBorderColor", 16, Nested(94), Value, 6), m("format", 32, Enum(113), Value, 0)]),
    s("VkSamplerCustomBorderColorIndexCreateInfoEXT", 24, Some(1000135011), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("index", 16, Scalar(U32), Value, 0)]),
    s("VkSamplerReductionModeCreateInfo", 24, Some(1000130001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("reductionMode", 16, Enum(245), Value, 0)]),
    s("VkSamplerYcbcrConversionCreateInfo", 64, Some(1000156000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("ycbcrModel", 20, Enum(246), Value, 0), m("ycbcrRange", 24, Enum(247), Value, 0), m("components", 28, Nested(121), Value, 0), m("xChromaOffset", 44, Enum(28), Value, 0), m("yChromaOffset", 48, Enum(28), Value, 0), m("chromaFilter", 52, Enum(112), Value, 0), m("forceExplicitReconstruction", 56, Scalar(Bool), Value, 0)]),
    s("VkSamplerYcbcrConversionImageFormatProperties", 24, Some(1000156005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("combinedImageSamplerDescriptorCount", 16, Scalar(U32), Value, 0)]),
    s("VkSamplerYcbcrConversionInfo", 24, Some(1000156001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("conversion", 16, Handle(1000156000), Value, 0)]),
    s("VkSamplerYcbcrConversionYcbcrDegammaCreateInfoQCOM", 24, Some(1000520001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("enableYDegamma", 16, Scalar(Bool), Value, 0), m("enableCbCrDegamma", 20, Scalar(Bool), Value, 0)]),
    s("VkScreenBufferFormatPropertiesQNX", 80, Some(1000529001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("externalFormat", 24, Scalar(U64), Value, 0), m("screenUsage", 32, Scalar(U64), Value, 0), m("formatFeatures", 40, Flags(114), Value, 0), m("samplerYcbcrConversionComponents", 44, Nested(121), Value, 0), m("suggestedYcbcrModel", 60, Enum(246), Value, 0), m("suggestedYcbcrRange", 64, Enum(247), Value, 0), m("suggestedXChromaOffset", 68, Enum(28), Value, 0), m("suggestedYChromaOffset", 72, Enum(28), Value, 0)]),
    s("VkScreenBufferPropertiesQNX", 32, Some(1000529000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("allocationSize", 16, Scalar(U64), Value, 0), m("memoryTypeBits", 24, Scalar(U32), Value, 0)]),
    s("VkScreenSurfaceCreateInfoQNX", 40, Some(1000378000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("context", 24, HostPointer, Value, 6), m("window", 32, HostPointer, Value, 6)]),
    s("VkSemaphoreCreateInfo", 24, Some(9), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6)]),
    s("VkSemaphoreGetFdInfoKHR", 32, Some(1000079001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("handleType", 24, Flags(106), Value, 0)]),
    s("VkSemaphoreGetWin32HandleInfoKHR", 32, Some(1000078003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("handleType", 24, Flags(106), Value, 0)]),
    s("VkSemaphoreGetZirconHandleInfoFUCHSIA", 32, Some(1000365001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("handleType", 24, Flags(106), Value, 0)]),
    s("VkSemaphoreSignalInfo", 32, Some(1000207005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("value", 24, Scalar(U64), Value, 0)]),
    s("VkSemaphoreSubmitInfo", 48, Some(1000314005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphore", 16, Handle(5), Value, 0), m("value", 24, Scalar(U64), Value, 0), m("stageMask", 32, Flags64(209), Value, 6), m("deviceIndex", 40, Scalar(U32), Value, 0)]),
    s("VkSemaphoreTypeCreateInfo", 32, Some(1000207002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("semaphoreType", 16, Enum(253), Value, 0), m("initialValue", 24, Scalar(U64), Value, 0)]),
    s("VkSemaphoreWaitInfo", 40, Some(1000207004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(254), Value, 6), m("semaphoreCount", 20, Scalar(U32), Value, 0), m("pSemaphores", 24, Handle(5), Pointer(Count(3)), 0), m("pValues", 32, Scalar(U64), Pointer(Count(3)), 0)]),
    s("VkSetDescriptorBufferOffsetsInfoEXT", 56, Some(1000545007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("stageFlags", 16, Flags(262), Value, 0), m("layout", 24, Handle(17), Value, 6), m("firstSet", 32, Scalar(U32), Value, 6), m("setCount", 36, Scalar(U32), Value, 0), m("pBufferIndices", 40, Scalar(U32), Pointer(Count(5)), 0), m("pOffsets", 48, Scalar(U64), Pointer(Count(5)), 0)]),
    s("VkSetLatencyMarkerInfoNV", 32, Some(1000505002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentID", 16, Scalar(U64), Value, 0), m("marker", 24, Enum(150), Value, 0)]),
    s("VkSetStateFlagsIndirectCommandNV", 4, None, 1, &[m("data", 0, Scalar(U32), Value, 0)]),
    s("VkShaderCreateInfoEXT", 96, Some(1000482002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(257), Value, 6), m("stage", 20, Flags(262), Value, 0), m("nextStage", 24, Flags(262), Value, 6), m("codeType", 28, Enum(255), Value, 0), m("codeSize", 32, Scalar(U64), Value, 0), m("pCode", 40, Scalar(Byte), Pointer(Count(6)), 0), m("pName", 48, Text, Value, 6), m("setLayoutCount", 56, Scalar(U32), Value, 6), m("pSetLayouts", 64, Handle(20), Pointer(Count(9)), 2), m("pushConstantRangeCount", 72, Scalar(U32), Value, 6), m("pPushConstantRanges", 80, Nested(994), Pointer(Count(11)), 2), m("pSpecializationInfo", 88, Nested(1102), Pointer(One), 2)]),
    s("VkShaderDescriptorSetAndBindingMappingInfoEXT", 32, Some(1000135006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("mappingCount", 16, Scalar(U32), Value, 6), m("pMappings", 24, Nested(213), Pointer(Count(2)), 0)]),
    s("VkShaderModuleCreateInfo", 40, Some(16), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("codeSize", 24, Scalar(U64), Value, 0), m("pCode", 32, Scalar(U32), Pointer(Words(3)), 0)]),
    s("VkShaderModuleIdentifierEXT", 56, Some(1000462003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("identifierSize", 16, Scalar(U32), Value, 6), m("identifier", 20, Scalar(U8), Array(32, Some(2)), 0)]),
    s("VkShaderModuleValidationCacheCreateInfoEXT", 24, Some(1000160001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("validationCache", 16, Handle(1000160000), Value, 0)]),
    s("VkShaderResourceUsageAMD", 32, None, 0, &[m("numUsedVgprs", 0, Scalar(U32), Value, 0), m("numUsedSgprs", 4, Scalar(U32), Value, 0), m("ldsSizePerLocalWorkGroup", 8, Scalar(U32), Value, 0), m("ldsUsageSizeInBytes", 16, Scalar(U64), Value, 0), m("scratchMemUsageInBytes", 24, Scalar(U64), Value, 0)]),
    s("VkShaderStatisticsInfoAMD", 72, None, 0, &[m("shaderStageMask", 0, Flags(262), Value, 0), m("resourceUsage", 8, Nested(1089), Value, 0), m("numPhysicalVgprs", 40, Scalar(U32), Value, 0), m("numPhysicalSgprs", 44, Scalar(U32), Value, 0), m("numAvailableVgprs", 48, Scalar(U32), Value, 0), m("numAvailableSgprs", 52, Scalar(U32), Value, 0), m("computeWorkGroupSize", 56, Scalar(U32), Array(3, None), 0)]),
    s("VkShadingRatePaletteNV", 16, None, 0, &[m("shadingRatePaletteEntryCount", 0, Scalar(U32), Value, 0), m("pShadingRatePaletteEntries", 8, Enum(263), Pointer(Count(0)), 0)]),
    s("VkSharedPresentSurfaceCapabilitiesKHR", 24, Some(1000111000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("sharedPresentSupportedUsageFlags", 16, Flags(137), Value, 6)]),
    s("VkSparseBufferMemoryBindInfo", 24, None, 2, &[m("buffer", 0, Handle(9), Value, 0), m("bindCount", 8, Scalar(U32), Value, 0), m("pBinds", 16, Nested(1101), Pointer(Count(1)), 0)]),
    s("VkSparseImageFormatProperties", 20, None, 1, &[m("aspectMask", 0, Flags(128), Value, 6), m("imageGranularity", 4, Nested(309), Value, 0), m("flags", 16, Flags(265), Value, 6)]),
    s("VkSparseImageFormatProperties2", 40, Some(1000059007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("properties", 16, Nested(1094), Value, 0)]),
    s("VkSparseImageMemoryBind", 64, None, 2, &[m("subresource", 0, Nested(392), Value, 0), m("offset", 12, Nested(504), Value, 0), m("extent", 24, Nested(309), Value, 0), m("memory", 40, Handle(8), Value, 6), m("memoryOffset", 48, Scalar(U64), Value, 0), m("flags", 56, Flags(266), Value, 6)]),
    s("VkSparseImageMemoryBindInfo", 24, None, 2, &[m("image", 0, Handle(10), Value, 0), m("bindCount", 8, Scalar(U32), Value, 0), m("pBinds", 16, Nested(1096), Pointer(Count(1)), 0)]),
    s("VkSparseImageMemoryRequirements", 48, None, 1, &[m("formatProperties", 0, Nested(1094), Value, 0), m("imageMipTailFirstLod", 20, Scalar(U32), Value, 0), m("imageMipTailSize", 24, Scalar(U64), Value, 0), m("imageMipTailOffset", 32, Scalar(U64), Value, 0), m("imageMipTailStride", 40, Scalar(U64), Value, 0)]),
    s("VkSparseImageMemoryRequirements2", 64, Some(1000146004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memoryRequirements", 16, Nested(1098), Value, 0)]),
    s("VkSparseImageOpaqueMemoryBindInfo", 24, None, 2, &[m("image", 0, Handle(10), Value, 0), m("bindCount", 8, Scalar(U32), Value, 0), m("pBinds", 16, Nested(1101), Pointer(Count(1)), 0)]),
    s("VkSparseMemoryBind", 40, None, 2, &[m("resourceOffset", 0, Scalar(U64), Value, 0), m("size", 8, Scalar(U64), Value, 0), m("memory", 16, Handle(8), Value, 6), m("memoryOffset", 24, Scalar(U64), Value, 0), m("flags", 32, Flags(266), Value, 6)]),
    s("VkSpecializationInfo", 32, None, 0, &[m("mapEntryCount", 0, Scalar(U32), Value, 6), m("pMapEntries", 8, Nested(1103), Pointer(Count(0)), 0), m("dataSize", 16, Scalar(U64), Value, 6), m("pData", 24, Scalar(Byte), Pointer(Count(2)), 0)]),
    s("VkSpecializationMapEntry", 16, None, 1, &[m("constantID", 0, Scalar(U32), Value, 0), m("offset", 4, Scalar(U32), Value, 0), m("size", 8, Scalar(U64), Value, 6)]),
    s("VkStencilOpState", 28, None, 1, &[m("failOp", 0, Enum(269), Value, 0), m("passOp", 4, Enum(269), Value, 0), m("depthFailOp", 8, Enum(269), Value, 0), m("compareOp", 12, Enum(44), Value, 0), m("compareMask", 16, Scalar(U32), Value, 0), m("writeMask", 20, Scalar(U32), Value, 0), m("reference", 24, Scalar(U32), Value, 0)]),
    s("VkStreamDescriptorSurfaceCreateInfoGGP", 24, Some(1000049000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("streamDescriptor", 20, Scalar(U32), Value, 0)]),
    s("VkStridedDeviceAddressNV", 16, None, 1, &[m("startAddress", 0, Scalar(Address), Value, 0), m("strideInBytes", 8, Scalar(U64), Value, 0)]),
    s("VkStridedDeviceAddressRangeKHR", 24, None, 1, &[m("address", 0, Scalar(Address), Value, 6), m("size", 8, Scalar(U64), Value, 0), m("stride", 16, Scalar(U64), Value, 0)]),
    s("VkStridedDeviceAddressRegionKHR", 24, None, 1, &[m("deviceAddress", 0, Scalar(Address), Value, 6), m("stride", 8, Scalar(U64), Value, 0), m("size", 16, Scalar(U64), Value, 0)]),
    s("VkSubmitInfo", 72, Some(4), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphores", 24, Handle(5), Pointer(Count(2)), 0), m("pWaitDstStageMask", 32, Flags(208), Pointer(Count(2)), 4), m("commandBufferCount", 40, Scalar(U32), Value, 6), m("pCommandBuffers", 48, Handle(6), Pointer(Count(5)), 0), m("signalSemaphoreCount", 56, Scalar(U32), Value, 6), m("pSignalSemaphores", 64, Handle(5), Pointer(Count(7)), 0)]),
    s("VkSubmitInfo2", 64, Some(1000314004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(272), Value, 6), m("waitSemaphoreInfoCount", 20, Scalar(U32), Value, 6), m("pWaitSemaphoreInfos", 24, Nested(1078), Pointer(Count(3)), 0), m("commandBufferInfoCount", 32, Scalar(U32), Value, 6), m("pCommandBufferInfos", 40, Nested(119), Pointer(Count(5)), 0), m("signalSemaphoreInfoCount", 48, Scalar(U32), Value, 6), m("pSignalSemaphoreInfos", 56, Nested(1078), Pointer(Count(7)), 0)]),
    s("VkSubpassBeginInfo", 24, Some(1000109005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("contents", 16, Enum(273), Value, 0)]),
    s("VkSubpassDependency", 28, None, 1, &[m("srcSubpass", 0, Scalar(U32), Value, 0), m("dstSubpass", 4, Scalar(U32), Value, 0), m("srcStageMask", 8, Flags(208), Value, 6), m("dstStageMask", 12, Flags(208), Value, 6), m("srcAccessMask", 16, Flags(6), Value, 6), m("dstAccessMask", 20, Flags(6), Value, 6), m("dependencyFlags", 24, Flags(69), Value, 6)]),
    s("VkSubpassDependency2", 48, Some(1000109003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcSubpass", 16, Scalar(U32), Value, 0), m("dstSubpass", 20, Scalar(U32), Value, 0), m("srcStageMask", 24, Flags(208), Value, 6), m("dstStageMask", 28, Flags(208), Value, 6), m("srcAccessMask", 32, Flags(6), Value, 6), m("dstAccessMask", 36, Flags(6), Value, 6), m("dependencyFlags", 40, Flags(69), Value, 6), m("viewOffset", 44, Scalar(I32), Value, 0)]),
    s("VkSubpassDescription", 72, None, 0, &[m("flags", 0, Flags(274), Value, 6), m("pipelineBindPoint", 4, Enum(192), Value, 0), m("inputAttachmentCount", 8, Scalar(U32), Value, 6), m("pInputAttachments", 16, Nested(38), Pointer(Count(2)), 0), m("colorAttachmentCount", 24, Scalar(U32), Value, 6), m("pColorAttachments", 32, Nested(38), Pointer(Count(4)), 0), m("pResolveAttachments", 40, Nested(38), Pointer(Count(4)), 2), m("pDepthStencilAttachment", 48, Nested(38), Pointer(One), 2), m("preserveAttachmentCount", 56, Scalar(U32), Value, 6), m("pPreserveAttachments", 64, Scalar(U32), Pointer(Count(8)), 0)]),
    s("VkSubpassDescription2", 88, Some(1000109002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(274), Value, 6), m("pipelineBindPoint", 20, Enum(192), Value, 0), m("viewMask", 24, Scalar(U32), Value, 0), m("inputAttachmentCount", 28, Scalar(U32), Value, 6), m("pInputAttachments", 32, Nested(39), Pointer(Count(5)), 0), m("colorAttachmentCount", 40, Scalar(U32), Value, 6), m("pColorAttachments", 48, Nested(39), Pointer(Count(7)), 0), m("pResolveAttachments", 56, Nested(39), Pointer(Count(7)), 2), m("pDepthStencilAttachment", 64, Nested(39), Pointer(One), 2), m("preserveAttachmentCount", 72, Scalar(U32), Value, 6), m("pPreserveAttachments", 80, Scalar(U32), Pointer(Count(11)), 0)]),
    s("VkSubpassDescriptionDepthStencilResolve", 32, Some(1000199001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("depthResolveMode", 16, Flags(239), Value, 6), m("stencilResolveMode", 20, Flags(239), Value, 6), m("pDepthStencilResolveAttachment", 24, Nested(39), Pointer(One), 2)]),
    s("VkSubpassEndInfo", 16, Some(1000109006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6)]),
    s("VkSubpassResolvePerformanceQueryEXT", 24, Some(1000376001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("optimal", 16, Scalar(Bool), Value, 0)]),
    s("VkSubpassSampleLocationsEXT", 48, None, 2, &[m("subpassIndex", 0, Scalar(U32), Value, 0), m("sampleLocationsInfo", 8, Nested(1057), Value, 0)]),
    s("VkSubpassShadingPipelineCreateInfoHUAWEI", 32, Some(1000369000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("renderPass", 16, Handle(18), Value, 0), m("subpass", 24, Scalar(U32), Value, 0)]),
    s("VkSubresourceHostMemcpySize", 24, Some(1000270008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("size", 16, Scalar(U64), Value, 0)]),
    s("VkSubresourceLayout", 40, None, 1, &[m("offset", 0, Scalar(U64), Value, 0), m("size", 8, Scalar(U64), Value, 0), m("rowPitch", 16, Scalar(U64), Value, 0), m("arrayPitch", 24, Scalar(U64), Value, 0), m("depthPitch", 32, Scalar(U64), Value, 0)]),
    s("VkSubresourceLayout2", 56, Some(1000338002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subresourceLayout", 16, Nested(1122), Value, 0)]),
    s("VkSubsampledImageFormatPropertiesEXT", 24, Some(1000135013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("subsampledImageDescriptorCount", 16, Scalar(U32), Value, 0)]),
    s("VkSurfaceCapabilities2EXT", 72, Some(1000090000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("minImageCount", 16, Scalar(U32), Value, 0), m("maxImageCount", 20, Scalar(U32), Value, 0), m("currentExtent", 24, Nested(308), Value, 0), m("minImageExtent", 32, Nested(308), Value, 0), m("maxImageExtent", 40, Nested(308), Value, 0), m("maxImageArrayLayers", 48, Scalar(U32), Value, 0), m("supportedTransforms", 52, Flags(277), Value, 0), m("currentTransform", 56, Flags(277), Value, 0), m("supportedCompositeAlpha", 60, Flags(47), Value, 0), m("supportedUsageFlags", 64, Flags(137), Value, 0), m("supportedSurfaceCounters", 68, Flags(276), Value, 6)]),
    s("VkSurfaceCapabilities2KHR", 72, Some(1000119001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("surfaceCapabilities", 16, Nested(1128), Value, 0)]),
    s("VkSurfaceCapabilitiesFullScreenExclusiveEXT", 24, Some(1000255002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fullScreenExclusiveSupported", 16, Scalar(Bool), Value, 0)]),
    s("VkSurfaceCapabilitiesKHR", 52, None, 1, &[m("minImageCount", 0, Scalar(U32), Value, 0), m("maxImageCount", 4, Scalar(U32), Value, 0), m("currentExtent", 8, Nested(308), Value, 0), m("minImageExtent", 16, Nested(308), Value, 0), m("maxImageExtent", 24, Nested(308), Value, 0), m("maxImageArrayLayers", 32, Scalar(U32), Value, 0), m("supportedTransforms", 36, Flags(277), Value, 0), m("currentTransform", 40, Flags(277), Value, 0), m("supportedCompositeAlpha", 44, Flags(47), Value, 0), m("supportedUsageFlags", 48, Flags(137), Value, 0)]),
    s("VkSurfaceCapabilitiesPresentBarrierNV", 24, Some(1000292001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentBarrierSupported", 16, Scalar(Bool), Value, 0)]),
    s("VkSurfaceCapabilitiesPresentId2KHR", 24, Some(1000479000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentId2Supported", 16, Scalar(Bool), Value, 0)]),
    s("VkSurfaceCapabilitiesPresentWait2KHR", 24, Some(1000480000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentWait2Supported", 16, Scalar(Bool), Value, 0)]),
    s("VkSurfaceCreateInfoOHOS", 32, Some(1000685000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("window", 24, HostPointer, Value, 6)]),
    s("VkSurfaceFormat2KHR", 24, Some(1000119002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("surfaceFormat", 16, Nested(1134), Value, 0)]),
    s("VkSurfaceFormatKHR", 8, None, 1, &[m("format", 0, Enum(113), Value, 0), m("colorSpace", 4, Enum(38), Value, 0)]),
    s("VkSurfaceFullScreenExclusiveInfoEXT", 24, Some(1000255000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("fullScreenExclusive", 16, Enum(122), Value, 0)]),
    s("VkSurfaceFullScreenExclusiveWin32InfoEXT", 24, Some(1000255001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("hmonitor", 16, HostPointer, Value, 0)]),
    s("VkSurfacePresentModeCompatibilityKHR", 32, Some(1000274002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentModeCount", 16, Scalar(U32), Value, 6), m("pPresentModes", 24, Enum(213), Pointer(Count(2)), 3)]),
    s("VkSurfacePresentModeKHR", 24, Some(1000274000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentMode", 16, Enum(213), Value, 0)]),
    s("VkSurfacePresentScalingCapabilitiesKHR", 48, Some(1000274001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportedPresentScaling", 16, Flags(214), Value, 6), m("supportedPresentGravityX", 20, Flags(212), Value, 6), m("supportedPresentGravityY", 24, Flags(212), Value, 6), m("minScaledImageExtent", 28, Nested(308), Value, 6), m("maxScaledImageExtent", 36, Nested(308), Value, 6)]),
    s("VkSurfaceProtectedCapabilitiesKHR", 24, Some(1000239000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportsProtected", 16, Scalar(Bool), Value, 0)]),
    s("VkSwapchainCalibratedTimestampInfoEXT", 40, Some(1000208009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchain", 16, Handle(1000001000), Value, 0), m("presentStage", 24, Flags(215), Value, 0), m("timeDomainId", 32, Scalar(U64), Value, 0)]),
    s("VkSwapchainCounterCreateInfoEXT", 24, Some(1000091003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("surfaceCounters", 16, Flags(276), Value, 6)]),
    s("VkSwapchainCreateInfoKHR", 104, Some(1000001000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags(278), Value, 6), m("surface", 24, Handle(1000000000), Value, 0), m("minImageCount", 32, Scalar(U32), Value, 0), m("imageFormat", 36, Enum(113), Value, 0), m("imageColorSpace", 40, Enum(38), Value, 0), m("imageExtent", 44, Nested(308), Value, 0), m("imageArrayLayers", 52, Scalar(U32), Value, 0), m("imageUsage", 56, Flags(137), Value, 0), m("imageSharingMode", 60, Enum(264), Value, 0), m("queueFamilyIndexCount", 64, Scalar(U32), Value, 6), m("pQueueFamilyIndices", 72, Scalar(U32), Pointer(Count(11)), 6), m("preTransform", 80, Flags(277), Value, 0), m("compositeAlpha", 84, Flags(47), Value, 0), m("presentMode", 88, Enum(213), Value, 0), m("clipped", 92, Scalar(Bool), Value, 0), m("oldSwapchain", 96, Handle(1000001000), Value, 6)]),
    s("VkSwapchainDisplayNativeHdrCreateInfoAMD", 24, Some(1000213001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("localDimmingEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkSwapchainLatencyCreateInfoNV", 24, Some(1000505007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("latencyModeEnable", 16, Scalar(Bool), Value, 6)]),
    s("VkSwapchainPresentBarrierCreateInfoNV", 24, Some(1000292002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentBarrierEnable", 16, Scalar(Bool), Value, 0)]),
    s("VkSwapchainPresentFenceInfoKHR", 32, Some(1000275001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pFences", 24, Handle(7), Pointer(Count(2)), 4)]),
    s("VkSwapchainPresentModeInfoKHR", 32, Some(1000275003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("swapchainCount", 16, Scalar(U32), Value, 0), m("pPresentModes", 24, Enum(213), Pointer(Count(2)), 0)]),
    s("VkSwapchainPresentModesCreateInfoKHR", 32, Some(1000275002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("presentModeCount", 16, Scalar(U32), Value, 0), m("pPresentModes", 24, Enum(213), Pointer(Count(2)), 0)]),
    s("VkSwapchainPresentScalingCreateInfoKHR", 32, Some(1000275004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("scalingBehavior", 16, Flags(214), Value, 6), m("presentGravityX", 20, Flags(212), Value, 6), m("presentGravityY", 24, Flags(212), Value, 6)]),
    s("VkSwapchainTimeDomainPropertiesEXT", 40, Some(1000208002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("timeDomainCount", 16, Scalar(U32), Value, 0), m("pTimeDomains", 24, Enum(288), Pointer(Count(2)), 3), m("pTimeDomainIds", 32, Scalar(U64), Pointer(Count(2)), 3)]),
    s("VkSwapchainTimingPropertiesEXT", 32, Some(1000208001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("refreshDuration", 16, Scalar(U64), Value, 0), m("refreshInterval", 24, Scalar(U64), Value, 0)]),
    s("VkSysmemColorSpaceFUCHSIA", 24, Some(1000366008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("colorSpace", 16, Scalar(U32), Value, 0)]),
    s("VkTensorCaptureDescriptorDataInfoARM", 24, Some(1000460021), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensor", 16, Handle(1000460000), Value, 0)]),
    s("VkTensorCopyARM", 48, Some(1000460012), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dimensionCount", 16, Scalar(U32), Value, 6), m("pSrcOffset", 24, Scalar(U64), Pointer(Count(2)), 2), m("pDstOffset", 32, Scalar(U64), Pointer(Count(2)), 2), m("pExtent", 40, Scalar(U64), Pointer(Count(2)), 2)]),
    s("VkTensorCreateInfoARM", 48, Some(1000460000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(282), Value, 6), m("pDescription", 24, Nested(1158), Pointer(One), 0), m("sharingMode", 32, Enum(264), Value, 0), m("queueFamilyIndexCount", 36, Scalar(U32), Value, 6), m("pQueueFamilyIndices", 40, Scalar(U32), Pointer(Count(5)), 6)]),
    s("VkTensorDependencyInfoARM", 32, Some(1000460013), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorMemoryBarrierCount", 16, Scalar(U32), Value, 0), m("pTensorMemoryBarriers", 24, Nested(1160), Pointer(One), 0)]),
    s("VkTensorDescriptionARM", 56, Some(1000460006), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tiling", 16, Enum(283), Value, 0), m("format", 20, Enum(113), Value, 0), m("dimensionCount", 24, Scalar(U32), Value, 0), m("pDimensions", 32, Scalar(I64), Pointer(Count(4)), 0), m("pStrides", 40, Scalar(I64), Pointer(Count(4)), 2), m("usage", 48, Flags64(284), Value, 0)]),
    s("VkTensorFormatPropertiesARM", 32, Some(1000460005), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("optimalTilingTensorFeatures", 16, Flags64(115), Value, 0), m("linearTilingTensorFeatures", 24, Flags64(115), Value, 0)]),
    s("VkTensorMemoryBarrierARM", 64, Some(1000460008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("srcStageMask", 16, Flags64(209), Value, 6), m("srcAccessMask", 24, Flags64(7), Value, 6), m("dstStageMask", 32, Flags64(209), Value, 6), m("dstAccessMask", 40, Flags64(7), Value, 6), m("srcQueueFamilyIndex", 48, Scalar(U32), Value, 0), m("dstQueueFamilyIndex", 52, Scalar(U32), Value, 0), m("tensor", 56, Handle(1000460000), Value, 0)]),
    s("VkTensorMemoryRequirementsInfoARM", 24, Some(1000460007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensor", 16, Handle(1000460000), Value, 0)]),
    s("VkTensorViewCaptureDescriptorDataInfoARM", 24, Some(1000460022), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorView", 16, Handle(1000460001), Value, 0)]),
    s("VkTensorViewCreateInfoARM", 40, Some(1000460001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Flags64(285), Value, 6), m("tensor", 24, Handle(1000460000), Value, 0), m("format", 32, Enum(113), Value, 0)]),
    s("VkTexelBufferDescriptorInfoEXT", 40, Some(1000135000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("format", 16, Enum(113), Value, 0), m("addressRange", 24, Nested(225), Value, 0)]),
    s("VkTextureLODGatherFormatPropertiesAMD", 24, Some(1000041000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("supportsTextureGatherLODBiasAMD", 16, Scalar(Bool), Value, 0)]),
    s("VkTileMemoryBindInfoQCOM", 24, Some(1000547003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("memory", 16, Handle(8), Value, 0)]),
    s("VkTileMemoryRequirementsQCOM", 32, Some(1000547002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("size", 16, Scalar(U64), Value, 0), m("alignment", 24, Scalar(U64), Value, 0)]),
    s("VkTileMemorySizeInfoQCOM", 24, Some(1000547004), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("size", 16, Scalar(U64), Value, 0)]),
    s("VkTilePropertiesQCOM", 48, Some(1000484001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tileSize", 16, Nested(309), Value, 0), m("apronSize", 28, Nested(308), Value, 0), m("origin", 36, Nested(503), Value, 0)]),
    s("VkTimelineSemaphoreSubmitInfo", 48, Some(1000207003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("waitSemaphoreValueCount", 16, Scalar(U32), Value, 6), m("pWaitSemaphoreValues", 24, Scalar(U64), Pointer(Count(2)), 2), m("signalSemaphoreValueCount", 32, Scalar(U32), Value, 6), m("pSignalSemaphoreValues", 40, Scalar(U64), Pointer(Count(4)), 2)]),
    s("VkTraceRaysIndirectCommand2KHR", 104, None, 0, &[m("raygenShaderRecordAddress", 0, Scalar(Address), Value, 0), m("raygenShaderRecordSize", 8, Scalar(U64), Value, 0), m("missShaderBindingTableAddress", 16, Scalar(Address), Value, 0), m("missShaderBindingTableSize", 24, Scalar(U64), Value, 0), m("missShaderBindingTableStride", 32, Scalar(U64), Value, 0), m("hitShaderBindingTableAddress", 40, Scalar(Address), Value, 0), m("hitShaderBindingTableSize", 48, Scalar(U64), Value, 0), m("hitShaderBindingTableStride", 56, Scalar(U64), Value, 0), m("callableShaderBindingTableAddress", 64, Scalar(Address), Value, 0), m("callableShaderBindingTableSize", 72, Scalar(U64), Value, 0), m("callableShaderBindingTableStride", 80, Scalar(U64), Value, 0), m("width", 88, Scalar(U32), Value, 0), m("height", 92, Scalar(U32), Value, 0), m("depth", 96, Scalar(U32), Value, 0)]),
    s("VkTraceRaysIndirectCommandKHR", 12, None, 1, &[m("width", 0, Scalar(U32), Value, 0), m("height", 4, Scalar(U32), Value, 0), m("depth", 8, Scalar(U32), Value, 0)]),
    s("VkTransformMatrixKHR", 48, None, 1, &[m("matrix", 0, Scalar(F32), Array(12, None), 0)]),
    s("VkUbmSurfaceCreateInfoSEC", 40, Some(1000664000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("ubm_device", 24, HostPointer, Value, 6), m("ubm_surface", 32, HostPointer, Value, 6)]),
    s("VkValidationCacheCreateInfoEXT", 40, Some(1000160000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("initialDataSize", 24, Scalar(U64), Value, 6), m("pInitialData", 32, Scalar(Byte), Pointer(Count(3)), 0)]),
    s("VkValidationFeaturesEXT", 48, Some(1000247000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("enabledValidationFeatureCount", 16, Scalar(U32), Value, 6), m("pEnabledValidationFeatures", 24, Enum(293), Pointer(Count(2)), 0), m("disabledValidationFeatureCount", 32, Scalar(U32), Value, 6), m("pDisabledValidationFeatures", 40, Enum(292), Pointer(Count(4)), 0)]),
    s("VkValidationFlagsEXT", 32, Some(1000061000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("disabledValidationCheckCount", 16, Scalar(U32), Value, 0), m("pDisabledValidationChecks", 24, Enum(291), Pointer(Count(2)), 0)]),
    s("VkVertexInputAttributeDescription", 16, None, 1, &[m("location", 0, Scalar(U32), Value, 0), m("binding", 4, Scalar(U32), Value, 0), m("format", 8, Enum(113), Value, 0), m("offset", 12, Scalar(U32), Value, 0)]),
    s("VkVertexInputAttributeDescription2EXT", 32, Some(1000352002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("location", 16, Scalar(U32), Value, 0), m("binding", 20, Scalar(U32), Value, 0), m("format", 24, Enum(113), Value, 0), m("offset", 28, Scalar(U32), Value, 0)]),
    s("VkVertexInputBindingDescription", 12, None, 1, &[m("binding", 0, Scalar(U32), Value, 0), m("stride", 4, Scalar(U32), Value, 0), m("inputRate", 8, Enum(295), Value, 0)]),
    s("VkVertexInputBindingDescription2EXT", 32, Some(1000352001), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("binding", 16, Scalar(U32), Value, 0), m("stride", 20, Scalar(U32), Value, 0), m("inputRate", 24, Enum(295), Value, 0), m("divisor", 28, Scalar(U32), Value, 0)]),
    s("VkVertexInputBindingDivisorDescription", 8, None, 1, &[m("binding", 0, Scalar(U32), Value, 0), m("divisor", 4, Scalar(U32), Value, 0)]),
    s("VkViSurfaceCreateInfoNN", 32, Some(1000062000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("window", 24, Scalar(Byte), Pointer(ByRule), 7)]),
    s("VkViewport", 24, None, 1, &[m("x", 0, Scalar(F32), Value, 6), m("y", 4, Scalar(F32), Value, 6), m("width", 8, Scalar(F32), Value, 6), m("height", 12, Scalar(F32), Value, 6), m("minDepth", 16, Scalar(F32), Value, 0), m("maxDepth", 20, Scalar(F32), Value, 0)]),
    s("VkViewportSwizzleNV", 16, None, 1, &[m("x", 0, Enum(331), Value, 0), m("y", 4, Enum(331), Value, 0), m("z", 8, Enum(331), Value, 0), m("w", 12, Enum(331), Value, 0)]),
    s("VkViewportWScalingNV", 8, None, 1, &[m("xcoeff", 0, Scalar(F32), Value, 0), m("ycoeff", 4, Scalar(F32), Value, 0)]),
    s("VkWaylandSurfaceCreateInfoKHR", 40, Some(1000006000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("display", 24, HostPointer, Value, 6), m("surface", 32, HostPointer, Value, 6)]),
    s("VkWin32KeyedMutexAcquireReleaseInfoKHR", 72, Some(1000075000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("acquireCount", 16, Scalar(U32), Value, 6), m("pAcquireSyncs", 24, Handle(8), Pointer(Count(2)), 0), m("pAcquireKeys", 32, Scalar(U64), Pointer(Count(2)), 0), m("pAcquireTimeouts", 40, Scalar(U32), Pointer(Count(2)), 0), m("releaseCount", 48, Scalar(U32), Value, 6), m("pReleaseSyncs", 56, Handle(8), Pointer(Count(6)), 0), m("pReleaseKeys", 64, Scalar(U64), Pointer(Count(6)), 0)]),
    s("VkWin32KeyedMutexAcquireReleaseInfoNV", 72, Some(1000058000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("acquireCount", 16, Scalar(U32), Value, 6), m("pAcquireSyncs", 24, Handle(8), Pointer(Count(2)), 0), m("pAcquireKeys", 32, Scalar(U64), Pointer(Count(2)), 0), m("pAcquireTimeoutMilliseconds", 40, Scalar(U32), Pointer(Count(2)), 0), m("releaseCount", 48, Scalar(U32), Value, 6), m("pReleaseSyncs", 56, Handle(8), Pointer(Count(6)), 0), m("pReleaseKeys", 64, Scalar(U64), Pointer(Count(6)), 0)]),
    s("VkWin32SurfaceCreateInfoKHR", 40, Some(1000009000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("hinstance", 24, HostPointer, Value, 0), m("hwnd", 32, HostPointer, Value, 0)]),
    s("VkWriteDescriptorSet", 64, Some(35), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dstSet", 16, Handle(23), Value, 6), m("dstBinding", 24, Scalar(U32), Value, 0), m("dstArrayElement", 28, Scalar(U32), Value, 0), m("descriptorCount", 32, Scalar(U32), Value, 0), m("descriptorType", 36, Enum(76), Value, 0), m("pImageInfo", 40, Nested(200), Pointer(Count(5)), 6), m("pBufferInfo", 48, Nested(196), Pointer(Count(5)), 6), m("pTexelBufferView", 56, Handle(13), Pointer(Count(5)), 6)]),
    s("VkWriteDescriptorSetAccelerationStructureKHR", 32, Some(1000150007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructureCount", 16, Scalar(U32), Value, 0), m("pAccelerationStructures", 24, Handle(1000150000), Pointer(Count(2)), 4)]),
    s("VkWriteDescriptorSetAccelerationStructureNV", 32, Some(1000165007), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructureCount", 16, Scalar(U32), Value, 0), m("pAccelerationStructures", 24, Handle(1000165000), Pointer(Count(2)), 4)]),
    s("VkWriteDescriptorSetInlineUniformBlock", 32, Some(1000138002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("dataSize", 16, Scalar(U32), Value, 0), m("pData", 24, Scalar(Byte), Pointer(Count(2)), 0)]),
    s("VkWriteDescriptorSetPartitionedAccelerationStructureNV", 32, Some(1000570002), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("accelerationStructureCount", 16, Scalar(U32), Value, 0), m("pAccelerationStructures", 24, Scalar(Address), Pointer(Count(2)), 4)]),
    s("VkWriteDescriptorSetTensorARM", 32, Some(1000460003), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("tensorViewCount", 16, Scalar(U32), Value, 0), m("pTensorViews", 24, Handle(1000460001), Pointer(Count(2)), 4)]),
    s("VkWriteIndirectExecutionSetPipelineEXT", 32, Some(1000572008), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("index", 16, Scalar(U32), Value, 0), m("pipeline", 24, Handle(19), Value, 0)]),
    s("VkWriteIndirectExecutionSetShaderEXT", 32, Some(1000572009), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("index", 16, Scalar(U32), Value, 0), m("shader", 24, Handle(1000482000), Value, 0)]),
    s("VkXYColorEXT", 8, None, 1, &[m("x", 0, Scalar(F32), Value, 0), m("y", 4, Scalar(F32), Value, 0)]),
    s("VkXcbSurfaceCreateInfoKHR", 40, Some(1000005000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("connection", 24, HostPointer, Value, 6), m("window", 32, Scalar(U32), Value, 0)]),
    s("VkXlibSurfaceCreateInfoKHR", 40, Some(1000004000), 2, &[m("sType", 0, SType, Value, 0), m("pNext", 8, Next, Value, 6), m("flags", 16, Scalar(U32), Value, 6), m("dpy", 24, HostPointer, Value, 6), m("window", 32, Scalar(U64), Value, 0)]),
];

pub(crate) static BY_S_TYPE: &[(i32, u16)] = &[
    (0, 33),
    (1, 444),
    (2, 253),
    (3, 227),
    (4, 1109),
    (5, 456),
    (6, 454),
    (7, 62),
    (8, 328),
    (9, 1073),
    (10, 290),
    (11, 1000),
    (12, 77),
    (13, 87),
    (14, 374),
    (15, 401),
    (16, 1086),
    (17, 919),
    (18, 963),
    (19, 969),
    (20, 947),
    (21, 967),
    (22, 975),
    (23, 956),
    (24, 950),
    (25, 934),
    (26, 924),
    (27, 936),
    (28, 353),
    (29, 123),
    (30, 948),
    (31, 1061),
    (32, 217),
    (33, 209),
    (34, 212),
    (35, 1191),
    (36, 137),
    (37, 340),
    (38, 1024),
    (39, 120),
    (40, 111),
    (41, 115),
    (42, 112),
    (43, 1023),
    (44, 82),
    (45, 383),
    (46, 457),
    (49, 897),
    (50, 898),
    (51, 899),
    (52, 900),
    (53, 901),
    (54, 902),
    (55, 903),
    (56, 904),
    (1000001000, 1143),
    (1000001001, 981),
    (1000002000, 264),
    (1000002001, 279),
    (1000003000, 276),
    (1000004000, 1201),
    (1000005000, 1200),
    (1000006000, 1187),
    (1000008000, 30),
    (1000009000, 1190),
    (1000011000, 177),
    (1000018000, 957),
    (1000022000, 175),
    (1000022001, 176),
    (1000022002, 174),
    (1000026000, 187),
    (1000026001, 186),
    (1000026002, 188),
    (1000028000, 887),
    (1000028001, 888),
    (1000028002, 958),
    (1000029000, 154),
    (1000029001, 152),
    (1000029002, 153),
    (1000029004, 155),
    (1000030000, 402),
    (1000030001, 399),
    (1000041000, 1165),
    (1000044000, 1049),
    (1000044001, 1044),
    (1000044002, 959),
    (1000044003, 617),
    (1000044004, 117),
    (1000044006, 1048),
    (1000044007, 1047),
    (1000044008, 41),
    (1000044009, 496),
    (1000049000, 1105),
    (1000050000, 577),
    (1000053000, 1032),
    (1000053001, 731),
    (1000053002, 735),
    (1000056000, 323),
    (1000056001, 294),
    (1000057000, 415),
    (1000057001, 296),
    (1000058000, 1189),
    (1000059000, 640),
    (1000059001, 776),
    (1000059002, 333),
    (1000059003, 382),
    (1000059004, 675),
    (1000059005, 1010),
    (1000059006, 723),
    (1000059007, 1095),
    (1000059008, 862),
    (1000060000, 455),
    (1000060003, 241),
    (1000060004, 237),
    (1000060005, 242),
    (1000060006, 236),
    (1000060007, 239),
    (1000060008, 396),
    (1000060009, 55),
    (1000060010, 21),
    (1000060011, 240),
    (1000060012, 243),
    (1000060013, 47),
    (1000060014, 53),
    (1000061000, 1177),
    (1000062000, 1183),
    (1000063000, 827),
    (1000066000, 878),
    (1000067000, 398),
    (1000067001, 539),
    (1000068000, 961),
    (1000068001, 762),
    (1000068002, 763),
    (1000070000, 663),
    (1000070001, 238),
    (1000071000, 632),
    (1000071001, 318),
    (1000071002, 627),
    (1000071003, 310),
    (1000071004, 668),
    (1000072000, 321),
    (1000072001, 322),
    (1000072002, 293),
    (1000073000, 414),
    (1000073001, 295),
    (1000073002, 483),
    (1000073003, 469),
    (1000074000, 411),
    (1000074001, 463),
    (1000074002, 465),
    (1000075000, 1188),
    (1000076000, 636),
    (1000076001, 326),
    (1000077000, 305),
    (1000078000, 424),
    (1000078001, 306),
    (1000078002, 157),
    (1000078003, 1075),
    (1000079000, 423),
    (1000079001, 1074),
    (1000080000, 783),
    (1000081000, 113),
    (1000081001, 563),
    (1000081002, 125),
    (1000082000, 830),
    (1000083000, 536),
    (1000084000, 983),
    (1000085000, 222),
    (1000087000, 977),
    (1000090000, 1125),
    (1000091000, 275),
    (1000091001, 230),
    (1000091002, 263),
    (1000091003, 1142),
    (1000092000, 986),
    (1000094000, 864),
    (1000097000, 732),
    (1000098000, 976),
    (1000099000, 614),
    (1000099001, 935),
    (1000101000, 564),
    (1000101001, 952),
    (1000102000, 593),
    (1000102001, 953),
    (1000105000, 357),
    (1000108000, 684),
    (1000108001, 339),
    (1000108002, 338),
    (1000108003, 1022),
    (1000109000, 35),
    (1000109001, 39),
    (1000109002, 1115),
    (1000109003, 1113),
    (1000109004, 1025),
    (1000109005, 1111),
    (1000109006, 1117),
    (1000110000, 801),
    (1000111000, 1092),
    (1000112000, 629),
    (1000112001, 314),
    (1000113000, 291),
    (1000114000, 409),
    (1000114001, 292),
    (1000114002, 330),
    (1000115000, 408),
    (1000115001, 329),
    (1000116000, 751),
    (1000116001, 752),
    (1000116002, 1001),
    (1000116003, 532),
    (1000116004, 22),
    (1000116005, 528),
    (1000116006, 527),
    (1000117000, 764),
    (1000117001, 1031),
    (1000117002, 406),
    (1000117003, 966),
    (1000119000, 870),
    (1000119001, 1126),
    (1000119002, 1133),
    (1000120000, 891),
    (1000121000, 277),
    (1000121001, 273),
    (1000121002, 266),
    (1000121003, 272),
    (1000121004, 270),
    (1000122000, 364),
    (1000123000, 453),
    (1000127000, 462),
    (1000127001, 460),
    (1000128000, 181),
    (1000128001, 182),
    (1000128002, 178),
    (1000128003, 179),
    (1000128004, 180),
    (1000129000, 29),
    (1000129001, 28),
    (1000129002, 26),
    (1000129003, 407),
    (1000129004, 464),
    (1000129005, 315),
    (1000129006, 25),
    (1000130000, 808),
    (1000130001, 1065),
    (1000135000, 1164),
    (1000135001, 375),
    (1000135002, 1054),
    (1000135003, 52),
    (1000135004, 996),
    (1000135005, 213),
    (1000135006, 1085),
    (1000135007, 505),
    (1000135008, 601),
    (1000135009, 600),
    (1000135010, 114),
    (1000135011, 1064),
    (1000135012, 430),
    (1000135013, 1124),
    (1000135014, 602),
    (1000138000, 687),
    (1000138001, 688),
    (1000138002, 1194),
    (1000138003, 210),
    (1000141000, 819),
    (1000143000, 1057),
    (1000143001, 1034),
    (1000143002, 962),
    (1000143003, 807),
    (1000143004, 494),
    (1000145000, 992),
    (1000145001, 777),
    (1000145002, 778),
    (1000145003, 255),
    (1000146000, 84),
    (1000146001, 385),
    (1000146002, 390),
    (1000146003, 479),
    (1000146004, 1099),
    (1000147000, 380),
    (1000148000, 547),
    (1000148001, 548),
    (1000148002, 922),
    (1000149000, 929),
    (1000150000, 1),
    (1000150002, 7),
    (1000150003, 8),
    (1000150004, 10),
    (1000150005, 15),
    (1000150006, 11),
    (1000150007, 1192),
    (1000150009, 20),
    (1000150010, 132),
    (1000150011, 133),
    (1000150012, 144),
    (1000150013, 540),
    (1000150014, 541),
    (1000150015, 1012),
    (1000150016, 1015),
    (1000150017, 5),
    (1000150018, 1014),
    (1000150020, 3),
    (1000152000, 927),
    (1000154000, 849),
    (1000154001, 850),
    (1000156000, 1066),
    (1000156001, 1068),
    (1000156002, 56),
    (1000156003, 387),
    (1000156004, 809),
    (1000156005, 1067),
    (1000157000, 48),
    (1000157001, 54),
    (1000158000, 289),
    (1000158002, 674),
    (1000158003, 377),
    (1000158004, 376),
    (1000158005, 378),
    (1000158006, 288),
    (1000160000, 1175),
    (1000160001, 1088),
    (1000161000, 216),
    (1000161001, 603),
    (1000161002, 604),
    (1000161003, 220),
    (1000161004, 221),
    (1000164000, 974),
    (1000164001, 860),
    (1000164002, 861),
    (1000164005, 970),
    (1000165000, 1013),
    (1000165001, 6),
    (1000165003, 350),
    (1000165004, 351),
    (1000165005, 348),
    (1000165006, 46),
    (1000165007, 1193),
    (1000165008, 17),
    (1000165009, 799),
    (1000165011, 1016),
    (1000165012, 16),
    (1000166000, 804),
    (1000166001, 960),
    (1000168000, 704),
    (1000168001, 219),
    (1000170000, 682),
    (1000170001, 331),
    (1000172000, 567),
    (1000174000, 254),
    (1000175000, 851),
    (1000177000, 538),
    (1000178000, 412),
    (1000178001, 472),
    (1000178002, 633),
    (1000180000, 818),
    (1000181000, 820),
    (1000183000, 926),
    (1000184000, 90),
    (1000185000, 824),
    (1000189000, 247),
    (1000190000, 894),
    (1000190001, 968),
    (1000190002, 892),
    (1000191000, 978),
    (1000192000, 933),
    (1000196000, 615),
    (1000197000, 641),
    (1000199000, 594),
    (1000199001, 1116),
    (1000201000, 561),
    (1000202000, 725),
    (1000202001, 727),
    (1000203000, 651),
    (1000204000, 835),
    (1000205000, 973),
    (1000205002, 620),
    (1000206000, 92),
    (1000206001, 1004),
    (1000207000, 884),
    (1000207001, 885),
    (1000207002, 1079),
    (1000207003, 1170),
    (1000207004, 1080),
    (1000207005, 1077),
    (1000208000, 769),
    (1000208001, 1152),
    (1000208002, 1151),
    (1000208003, 989),
    (1000208004, 987),
    (1000208005, 520),
    (1000208006, 521),
    (1000208007, 518),
    (1000208008, 988),
    (1000208009, 1141),
    (1000209000, 838),
    (1000210000, 1002),
    (1000210001, 442),
    (1000210002, 530),
    (1000210003, 533),
    (1000210004, 531),
    (1000210005, 524),
    (1000211000, 905),
    (1000212000, 744),
    (1000213000, 269),
    (1000213001, 1144),
    (1000214000, 386),
    (1000215000, 855),
    (1000217000, 485),
    (1000218000, 645),
    (1000218001, 650),
    (1000218002, 1029),
    (1000221000, 810),
    (1000225000, 866),
    (1000225001, 965),
    (1000225002, 865),
    (1000226000, 335),
    (1000226001, 944),
    (1000226002, 658),
    (1000226003, 656),
    (1000226004, 657),
    (1000227000, 823),
    (1000229000, 557),
    (1000232000, 618),
    (1000232001, 1045),
    (1000232002, 1050),
    (1000234000, 834),
    (1000235000, 846),
    (1000237000, 718),
    (1000238000, 721),
    (1000238001, 477),
    (1000239000, 1140),
    (1000240000, 588),
    (1000241000, 813),
    (1000241001, 40),
    (1000241002, 36),
    (1000244000, 551),
    (1000244001, 79),
    (1000244002, 78),
    (1000245000, 886),
    (1000246000, 391),
    (1000247000, 1176),
    (1000248000, 771),
    (1000249000, 569),
    (1000249001, 130),
    (1000249002, 571),
    (1000250000, 578),
    (1000250001, 928),
    (1000250002, 341),
    (1000251000, 653),
    (1000252000, 909),
    (1000253000, 890),
    (1000254000, 779),
    (1000254001, 955),
    (1000254002, 780),
    (1000255000, 1135),
    (1000255001, 1136),
    (1000255002, 1127),
    (1000256000, 359),
    (1000257000, 550),
    (1000257002, 85),
    (1000257003, 476),
    (1000257004, 246),
    (1000259000, 699),
    (1000259001, 954),
    (1000259002, 700),
    (1000260000, 817),
    (1000261000, 667),
    (1000265000, 685),
    (1000267000, 624),
    (1000269000, 757),
    (1000269001, 946),
    (1000269002, 939),
    (1000269003, 937),
    (1000269004, 940),
    (1000269005, 938),
    (1000270000, 665),
    (1000270001, 666),
    (1000270002, 480),
    (1000270003, 397),
    (1000270004, 141),
    (1000270005, 147),
    (1000270006, 363),
    (1000270007, 140),
    (1000270008, 1121),
    (1000270009, 362),
    (1000271000, 473),
    (1000271001, 482),
    (1000272000, 716),
    (1000272001, 717),
    (1000272002, 474),
    (1000273000, 816),
    (1000274000, 1138),
    (1000274001, 1139),
    (1000274002, 1137),
    (1000275000, 871),
    (1000275001, 1147),
    (1000275002, 1149),
    (1000275003, 1148),
    (1000275004, 1150),
    (1000275005, 1021),
    (1000276000, 826),
    (1000277000, 611),
    (1000277001, 356),
    (1000277002, 355),
    (1000277003, 432),
    (1000277004, 429),
    (1000277005, 343),
    (1000277006, 345),
    (1000277007, 609),
    (1000278000, 686),
    (1000278001, 118),
    (1000280000, 836),
    (1000280001, 837),
    (1000281000, 875),
    (1000281001, 876),
    (1000282000, 116),
    (1000282001, 1041),
    (1000283000, 589),
    (1000283001, 190),
    (1000283002, 191),
    (1000284000, 612),
    (1000284001, 228),
    (1000284002, 248),
    (1000286000, 805),
    (1000286001, 806),
    (1000287000, 1063),
    (1000287001, 582),
    (1000287002, 581),
    (1000288000, 877),
    (1000290000, 949),
    (1000292000, 765),
    (1000292001, 1129),
    (1000292002, 1146),
    (1000294000, 980),
    (1000294001, 767),
    (1000295000, 774),
    (1000295001, 252),
    (1000295002, 991),
    (1000297000, 756),
    (1000300000, 613),
    (1000300001, 229),
    (1000309000, 882),
    (1000309001, 883),
    (1000309002, 1040),
    (1000309003, 522),
    (1000309004, 523),
    (1000309005, 262),
    (1000310000, 999),
    (1000311000, 301),
    (1000311001, 302),
    (1000311002, 299),
    (1000311003, 298),
    (1000311004, 297),
    (1000311005, 417),
    (1000311006, 304),
    (1000311007, 420),
    (1000311008, 300),
    (1000311009, 418),
    (1000311010, 303),
    (1000311011, 419),
    (1000314000, 458),
    (1000314001, 83),
    (1000314002, 384),
    (1000314003, 189),
    (1000314004, 1110),
    (1000314005, 1078),
    (1000314006, 119),
    (1000314007, 872),
    (1000314008, 1003),
    (1000314009, 91),
    (1000316000, 597),
    (1000316001, 595),
    (1000316002, 596),
    (1000316003, 193),
    (1000316004, 198),
    (1000316005, 68),
    (1000316006, 368),
    (1000316007, 400),
    (1000316008, 1060),
    (1000316009, 4),
    (1000316010, 506),
    (1000316011, 194),
    (1000316012, 195),
    (1000320000, 661),
    (1000320001, 662),
    (1000320002, 354),
    (1000321000, 828),
    (1000322000, 652),
    (1000323000, 854),
    (1000325000, 911),
    (1000326000, 655),
    (1000326001, 654),
    (1000326002, 943),
    (1000327000, 13),
    (1000327001, 795),
    (1000327002, 18),
    (1000328000, 724),
    (1000328001, 726),
    (1000330000, 907),
    (1000332000, 643),
    (1000332001, 644),
    (1000333000, 136),
    (1000335000, 680),
    (1000336000, 906),
    (1000337000, 134),
    (1000337001, 138),
    (1000337002, 135),
    (1000337003, 139),
    (1000337004, 67),
    (1000337005, 1051),
    (1000337006, 76),
    (1000337007, 373),
    (1000337008, 367),
    (1000337009, 81),
    (1000337010, 389),
    (1000338000, 672),
    (1000338001, 369),
    (1000338002, 1123),
    (1000338003, 393),
    (1000338004, 370),
    (1000339000, 546),
    (1000340000, 537),
    (1000341000, 638),
    (1000341001, 232),
    (1000341002, 233),
    (1000342000, 786),
    (1000344000, 785),
    (1000346000, 260),
    (1000347000, 796),
    (1000347001, 797),
    (1000348013, 788),
    (1000351000, 736),
    (1000351002, 498),
    (1000352000, 896),
    (1000352001, 1181),
    (1000352002, 1179),
    (1000353000, 616),
    (1000354000, 542),
    (1000354001, 224),
    (1000355000, 592),
    (1000355001, 972),
    (1000356000, 772),
    (1000360000, 334),
    (1000361000, 768),
    (1000364000, 416),
    (1000364001, 484),
    (1000364002, 470),
    (1000365000, 425),
    (1000365001, 1076),
    (1000366000, 71),
    (1000366001, 410),
    (1000366002, 72),
    (1000366003, 73),
    (1000366004, 74),
    (1000366005, 69),
    (1000366006, 371),
    (1000366007, 379),
    (1000366008, 1153),
    (1000366009, 70),
    (1000369000, 1120),
    (1000369001, 868),
    (1000369002, 869),
    (1000370000, 690),
    (1000371000, 468),
    (1000371001, 634),
    (1000372000, 951),
    (1000372001, 760),
    (1000375000, 659),
    (1000375001, 336),
    (1000376000, 730),
    (1000376001, 1118),
    (1000376002, 495),
    (1000377000, 621),
    (1000378000, 1072),
    (1000381000, 558),
    (1000381001, 925),
    (1000382000, 773),
    (1000386000, 794),
    (1000387000, 859),
    (1000388000, 660),
    (1000388001, 1007),
    (1000391000, 683),
    (1000391001, 403),
    (1000392000, 728),
    (1000392001, 729),
    (1000393000, 669),
    (1000395000, 856),
    (1000395001, 857),
    (1000396000, 486),
    (1000396001, 491),
    (1000396002, 149),
    (1000396003, 150),
    (1000396004, 148),
    (1000396005, 740),
    (1000396006, 741),
    (1000396007, 488),
    (1000396008, 487),
    (1000396009, 19),
    (1000404000, 554),
    (1000404001, 555),
    (1000404002, 556),
    (1000411000, 549),
    (1000411001, 1059),
    (1000412000, 745),
    (1000413000, 705),
    (1000413001, 706),
    (1000413002, 226),
    (1000413003, 244),
    (1000415000, 825),
    (1000416000, 853),
    (1000417000, 256),
    (1000417001, 811),
    (1000417002, 812),
    (1000418000, 681),
    (1000418001, 405),
    (1000420000, 606),
    (1000420001, 214),
    (1000420002, 218),
    (1000421000, 591),
    (1000422000, 739),
    (1000424000, 802),
    (1000424001, 803),
    (1000424002, 1035),
    (1000424003, 1036),
    (1000424004, 1037),
    (1000425000, 648),
    (1000425001, 649),
    (1000425002, 1030),
    (1000426000, 575),
    (1000426001, 576),
    (1000427000, 719),
    (1000427001, 720),
    (1000428000, 607),
    (1000428001, 124),
    (1000428002, 945),
    (1000429008, 793),
    (1000429009, 12),
    (1000429010, 14),
    (1000430000, 701),
    (1000434000, 841),
    (1000437000, 673),
    (1000440000, 678),
    (1000440001, 679),
    (1000440002, 404),
    (1000451000, 737),
    (1000451001, 738),
    (1000452000, 502),
    (1000452001, 501),
    (1000452002, 500),
    (1000452003, 421),
    (1000452004, 467),
    (1000452005, 316),
    (1000453000, 320),
    (1000455000, 622),
    (1000455001, 623),
    (1000458000, 867),
    (1000458001, 1026),
    (1000458002, 1027),
    (1000458003, 1038),
    (1000459000, 258),
    (1000459001, 259),
    (1000460000, 1156),
    (1000460001, 1163),
    (1000460002, 63),
    (1000460003, 1196),
    (1000460004, 874),
    (1000460005, 1159),
    (1000460006, 1158),
    (1000460007, 1161),
    (1000460008, 1160),
    (1000460009, 873),
    (1000460010, 257),
    (1000460011, 151),
    (1000460012, 1155),
    (1000460013, 1157),
    (1000460014, 461),
    (1000460015, 637),
    (1000460016, 327),
    (1000460017, 325),
    (1000460018, 598),
    (1000460019, 599),
    (1000460020, 199),
    (1000460021, 1154),
    (1000460022, 1162),
    (1000460023, 337),
    (1000462000, 842),
    (1000462001, 843),
    (1000462002, 964),
    (1000462003, 1087),
    (1000464000, 742),
    (1000464001, 743),
    (1000464002, 508),
    (1000464003, 509),
    (1000464004, 510),
    (1000464005, 507),
    (1000464010, 511),
    (1000465000, 695),
    (1000466000, 761),
    (1000468000, 630),
    (1000468001, 631),
    (1000468002, 27),
    (1000470000, 707),
    (1000470001, 708),
    (1000470003, 1042),
    (1000470004, 245),
    (1000470005, 930),
    (1000470006, 86),
    (1000476000, 544),
    (1000476001, 31),
    (1000476002, 32),
    (1000479000, 1130),
    (1000479001, 979),
    (1000479002, 766),
    (1000480000, 1131),
    (1000480001, 770),
    (1000480002, 990),
    (1000481000, 798),
    (1000482000, 844),
    (1000482001, 845),
    (1000482002, 1084),
    (1000483000, 753),
    (1000483001, 912),
    (1000483002, 916),
    (1000483003, 917),
    (1000483004, 754),
    (1000483005, 1020),
    (1000483006, 913),
    (1000483007, 931),
    (1000483008, 251),
    (1000483009, 915),
    (1000484000, 881),
    (1000484001, 1169),
    (1000485000, 543),
    (1000485001, 24),
    (1000488000, 734),
    (1000490000, 790),
    (1000490001, 792),
    (1000491000, 572),
    (1000491001, 573),
    (1000491002, 131),
    (1000491004, 127),
    (1000492000, 625),
    (1000492001, 626),
    (1000495000, 696),
    (1000495001, 697),
    (1000496000, 452),
    (1000497000, 821),
    (1000497001, 822),
    (1000498000, 758),
    (1000499000, 619),
    (1000504000, 689),
    (1000505000, 446),
    (1000505001, 445),
    (1000505002, 1082),
    (1000505003, 352),
    (1000505004, 449),
    (1000505005, 447),
    (1000505006, 512),
    (1000505007, 1145),
    (1000505008, 448),
    (1000506000, 568),
    (1000506001, 129),
    (1000506002, 570),
    (1000507000, 162),
    (1000507001, 170),
    (1000507002, 167),
    (1000507003, 160),
    (1000507004, 171),
    (1000507005, 49),
    (1000507006, 584),
    (1000507007, 172),
    (1000507008, 166),
    (1000507009, 165),
    (1000507010, 159),
    (1000507011, 169),
    (1000507012, 168),
    (1000507013, 164),
    (1000507014, 163),
    (1000507015, 161),
    (1000507016, 173),
    (1000507017, 1005),
    (1000507018, 1006),
    (1000507019, 784),
    (1000510000, 733),
    (1000510001, 497),
    (1000511000, 562),
    (1000516000, 748),
    (1000518000, 676),
    (1000518001, 677),
    (1000518002, 1058),
    (1000519000, 1062),
    (1000519001, 580),
    (1000519002, 66),
    (1000520000, 908),
    (1000520001, 1069),
    (1000521000, 579),
    (1000524000, 545),
    (1000525000, 893),
    (1000527000, 889),
    (1000527001, 37),
    (1000528000, 832),
    (1000529000, 1071),
    (1000529001, 1070),
    (1000529002, 422),
    (1000529003, 317),
    (1000529004, 635),
    (1000530000, 694),
    (1000544000, 829),
    (1000545000, 709),
    (1000545001, 710),
    (1000545002, 59),
    (1000545003, 51),
    (1000545004, 995),
    (1000545005, 997),
    (1000545006, 998),
    (1000545007, 1081),
    (1000545008, 50),
    (1000546000, 605),
    (1000547000, 879),
    (1000547001, 880),
    (1000547002, 1167),
    (1000547003, 1166),
    (1000547004, 1168),
    (1000549000, 574),
    (1000549002, 143),
    (1000549003, 146),
    (1000550002, 183),
    (1000551000, 280),
    (1000551001, 268),
    (1000555000, 787),
    (1000556000, 313),
    (1000556001, 311),
    (1000556002, 312),
    (1000556003, 628),
    (1000558000, 847),
    (1000559000, 559),
    (1000562000, 711),
    (1000562001, 712),
    (1000562002, 692),
    (1000562003, 691),
    (1000562004, 693),
    (1000563000, 815),
    (1000564000, 848),
    (1000567000, 831),
    (1000568000, 800),
    (1000569000, 552),
    (1000569001, 553),
    (1000569002, 99),
    (1000569003, 106),
    (1000569004, 104),
    (1000569005, 102),
    (1000569006, 100),
    (1000569007, 1011),
    (1000570000, 746),
    (1000570001, 747),
    (1000570002, 1195),
    (1000570003, 514),
    (1000570004, 89),
    (1000570005, 513),
    (1000572000, 608),
    (1000572001, 610),
    (1000572002, 344),
    (1000572003, 437),
    (1000572004, 342),
    (1000572006, 428),
    (1000572007, 431),
    (1000572008, 1197),
    (1000572009, 1198),
    (1000572010, 439),
    (1000572011, 440),
    (1000572012, 441),
    (1000572013, 346),
    (1000572014, 347),
    (1000574000, 713),
    (1000574002, 459),
    (1000575000, 670),
    (1000575001, 671),
    (1000575002, 365),
    (1000579000, 833),
    (1000580000, 993),
    (1000580001, 781),
    (1000580002, 782),
    (1000581000, 789),
    (1000581001, 791),
    (1000582000, 590),
    (1000582001, 971),
    (1000584000, 714),
    (1000584001, 715),
    (1000584002, 1008),
    (1000590000, 664),
    (1000590001, 358),
    (1000593000, 565),
    (1000593001, 128),
    (1000593002, 566),
    (1000596000, 759),
    (1000602000, 413),
    (1000602001, 475),
    (1000602002, 466),
    (1000605000, 749),
    (1000605001, 750),
    (1000605002, 525),
    (1000605003, 526),
    (1000605004, 1033),
    (1000608000, 895),
    (1000609000, 642),
    (1000611000, 646),
    (1000611001, 647),
    (1000611002, 942),
    (1000619003, 1046),
    (1000620000, 910),
    (1000627000, 814),
    (1000628000, 583),
    (1000628001, 45),
    (1000628002, 156),
    (1000629000, 585),
    (1000629001, 158),
    (1000630000, 702),
    (1000630001, 703),
    (1000630002, 1043),
    (1000630004, 1052),
    (1000635000, 839),
    (1000635001, 840),
    (1000637000, 755),
    (1000642000, 858),
    (1000645000, 122),
    (1000645001, 560),
    (1000662000, 852),
    (1000664000, 1174),
    (1000685000, 1132),
];

described! {
    AabbPositionsKHR 0 24
    AccelerationStructureBuildGeometryInfoKHR 1 80
    AccelerationStructureBuildRangeInfoKHR 2 16
    AccelerationStructureBuildSizesInfoKHR 3 40
    AccelerationStructureCaptureDescriptorDataInfoEXT 4 32
    AccelerationStructureCreateInfoKHR 5 64
    AccelerationStructureCreateInfoNV 6 64
    AccelerationStructureDeviceAddressInfoKHR 7 24
    AccelerationStructureGeometryAabbsDataKHR 8 32
    AccelerationStructureGeometryDataKHR 9 64
    AccelerationStructureGeometryInstancesDataKHR 10 32
    AccelerationStructureGeometryKHR 11 96
    AccelerationStructureGeometryLinearSweptSpheresDataNV 12 96
    AccelerationStructureGeometryMotionTrianglesDataNV 13 24
    AccelerationStructureGeometrySpheresDataNV 14 88
    AccelerationStructureGeometryTrianglesDataKHR 15 64
    AccelerationStructureInfoNV 16 40
    AccelerationStructureMemoryRequirementsInfoNV 17 32
    AccelerationStructureMotionInfoNV 18 24
    AccelerationStructureTrianglesOpacityMicromapEXT 19 72
    AccelerationStructureVersionInfoKHR 20 24
    AcquireNextImageInfoKHR 21 56
    AcquireProfilingLockInfoKHR 22 32
    AllocationCallbacks 23 48
    AmigoProfilingSubmitInfoSEC 24 32
    AndroidHardwareBufferFormatProperties2ANDROID 25 72
    AndroidHardwareBufferFormatPropertiesANDROID 26 72
    AndroidHardwareBufferFormatResolvePropertiesANDROID 27 24
    AndroidHardwareBufferPropertiesANDROID 28 32
    AndroidHardwareBufferUsageANDROID 29 24
    AndroidSurfaceCreateInfoKHR 30 32
    AntiLagDataAMD 31 32
    AntiLagPresentationInfoAMD 32 32
    ApplicationInfo 33 48
    AttachmentDescription 34 36
    AttachmentDescription2 35 56
    AttachmentDescriptionStencilLayout 36 24
    AttachmentFeedbackLoopInfoEXT 37 24
    AttachmentReference 38 8
    AttachmentReference2 39 32
    AttachmentReferenceStencilLayout 40 24
    AttachmentSampleCountInfoAMD 41 40
    AttachmentSampleLocationsEXT 42 48
    BaseInStructure 43 16
    BaseOutStructure 44 16
    BeginCustomResolveInfoEXT 45 16
    BindAccelerationStructureMemoryInfoNV 46 56
    BindBufferMemoryDeviceGroupInfo 47 32
    BindBufferMemoryInfo 48 40
    BindDataGraphPipelineSessionMemoryInfoARM 49 48
    BindDescriptorBufferEmbeddedSamplersInfoEXT 50 40
    BindDescriptorSetsInfo 51 64
    BindHeapInfoEXT 52 48
    BindImageMemoryDeviceGroupInfo 53 48
    BindImageMemoryInfo 54 40
    BindImageMemorySwapchainInfoKHR 55 32
    BindImagePlaneMemoryInfo 56 24
    BindIndexBufferIndirectCommandEXT 57 16
    BindIndexBufferIndirectCommandNV 58 16
    BindMemoryStatus 59 24
    BindPipelineIndirectCommandNV 60 8
    BindShaderGroupIndirectCommandNV 61 4
    BindSparseInfo 62 96
    BindTensorMemoryInfoARM 63 40
    BindVertexBufferIndirectCommandEXT 64 16
    BindVertexBufferIndirectCommandNV 65 16
    BlitImageCubicWeightsInfoQCOM 66 24
    BlitImageInfo2 67 64
    BufferCaptureDescriptorDataInfoEXT 68 24
    BufferCollectionBufferCreateInfoFUCHSIA 69 32
    BufferCollectionConstraintsInfoFUCHSIA 70 40
    BufferCollectionCreateInfoFUCHSIA 71 24
    BufferCollectionImageCreateInfoFUCHSIA 72 32
    BufferCollectionPropertiesFUCHSIA 73 104
    BufferConstraintsInfoFUCHSIA 74 120
    BufferCopy 75 24
    BufferCopy2 76 40
    BufferCreateInfo 77 56
    BufferDeviceAddressCreateInfoEXT 78 24
    BufferDeviceAddressInfo 79 24
    BufferImageCopy 80 56
    BufferImageCopy2 81 72
    BufferMemoryBarrier 82 56
    BufferMemoryBarrier2 83 80
    BufferMemoryRequirementsInfo2 84 24
    BufferOpaqueCaptureAddressCreateInfo 85 24
    BufferUsageFlags2CreateInfo 86 24
    BufferViewCreateInfo 87 56
    BuildPartitionedAccelerationStructureIndirectCommandNV 88 24
    BuildPartitionedAccelerationStructureInfoNV 89 96
    CalibratedTimestampInfoKHR 90 24
    CheckpointData2NV 91 32
    CheckpointDataNV 92 32
    ClearAttachment 93 24
    ClearColorValue 94 16
    ClearDepthStencilValue 95 8
    ClearRect 96 24
    ClearValue 97 16
    ClusterAccelerationStructureBuildClustersBottomLevelInfoNV 98 16
    ClusterAccelerationStructureClustersBottomLevelInputNV 99 24
    ClusterAccelerationStructureCommandsInfoNV 100 160
    ClusterAccelerationStructureGetTemplateIndicesInfoNV 101 8
    ClusterAccelerationStructureInputInfoNV 102 40
    ClusterAccelerationStructureMoveObjectsInfoNV 103 8
    ClusterAccelerationStructureMoveObjectsInputNV 104 32
    ClusterAccelerationStructureOpInputNV 105 8
    ClusterAccelerationStructureTriangleClusterInputNV 106 48
    CoarseSampleLocationNV 107 12
    CoarseSampleOrderCustomNV 108 24
    ColorBlendAdvancedEXT 109 20
    ColorBlendEquationEXT 110 24
    CommandBufferAllocateInfo 111 32
    CommandBufferBeginInfo 112 32
    CommandBufferInheritanceConditionalRenderingInfoEXT 113 24
    CommandBufferInheritanceDescriptorHeapInfoEXT 114 32
    CommandBufferInheritanceInfo 115 56
    CommandBufferInheritanceRenderPassTransformInfoQCOM 116 40
    CommandBufferInheritanceRenderingInfo 117 56
    CommandBufferInheritanceViewportScissorInfoNV 118 32
    CommandBufferSubmitInfo 119 32
    CommandPoolCreateInfo 120 24
    ComponentMapping 121 16
    ComputeOccupancyPriorityParametersNV 122 24
    ComputePipelineCreateInfo 123 96
    ComputePipelineIndirectBufferInfoNV 124 40
    ConditionalRenderingBeginInfoEXT 125 40
    ConformanceVersion 126 4
    ConvertCooperativeVectorMatrixInfoNV 127 96
    CooperativeMatrixFlexibleDimensionsPropertiesNV 128 56
    CooperativeMatrixPropertiesKHR 129 56
    CooperativeMatrixPropertiesNV 130 48
    CooperativeVectorPropertiesNV 131 40
    CopyAccelerationStructureInfoKHR 132 40
    CopyAccelerationStructureToMemoryInfoKHR 133 40
    CopyBufferInfo2 134 48
    CopyBufferToImageInfo2 135 48
    CopyCommandTransformInfoQCOM 136 24
    CopyDescriptorSet 137 56
    CopyImageInfo2 138 56
    CopyImageToBufferInfo2 139 56
    CopyImageToImageInfo 140 64
    CopyImageToMemoryInfo 141 48
    CopyMemoryIndirectCommandKHR 142 24
    CopyMemoryIndirectInfoKHR 143 56
    CopyMemoryToAccelerationStructureInfoKHR 144 40
    CopyMemoryToImageIndirectCommandKHR 145 56
    CopyMemoryToImageIndirectInfoKHR 146 72
    CopyMemoryToImageInfo 147 48
    CopyMemoryToMicromapInfoEXT 148 40
    CopyMicromapInfoEXT 149 40
    CopyMicromapToMemoryInfoEXT 150 40
    CopyTensorInfoARM 151 48
    CuFunctionCreateInfoNVX 152 32
    CuLaunchInfoNVX 153 88
    CuModuleCreateInfoNVX 154 32
    CuModuleTexturingModeCreateInfoNVX 155 24
    CustomResolveCreateInfoEXT 156 40
    D3D12FenceSubmitInfoKHR 157 48
    DataGraphPipelineBuiltinModelCreateInfoQCOM 158 24
    DataGraphPipelineCompilerControlCreateInfoARM 159 24
    DataGraphPipelineConstantARM 160 32
    DataGraphPipelineConstantTensorSemiStructuredSparsityInfoARM 161 32
    DataGraphPipelineCreateInfoARM 162 48
    DataGraphPipelineIdentifierCreateInfoARM 164 32
    DataGraphPipelineInfoARM 165 24
    DataGraphPipelinePropertyQueryResultARM 166 40
    DataGraphPipelineResourceInfoARM 167 32
    DataGraphPipelineSessionBindPointRequirementARM 168 32
    DataGraphPipelineSessionBindPointRequirementsInfoARM 169 24
    DataGraphPipelineSessionMemoryRequirementsInfoARM 171 32
    DataGraphPipelineShaderModuleCreateInfoARM 172 56
    DataGraphProcessingEngineCreateInfoARM 173 32
    DebugMarkerMarkerInfoEXT 174 40
    DebugMarkerObjectNameInfoEXT 175 40
    DebugMarkerObjectTagInfoEXT 176 56
    DebugReportCallbackCreateInfoEXT 177 40
    DebugUtilsLabelEXT 178 40
    DebugUtilsMessengerCallbackDataEXT 179 96
    DebugUtilsMessengerCreateInfoEXT 180 48
    DebugUtilsObjectNameInfoEXT 181 40
    DebugUtilsObjectTagInfoEXT 182 56
    DecompressMemoryRegionEXT 184 32
    DedicatedAllocationBufferCreateInfoNV 186 24
    DedicatedAllocationImageCreateInfoNV 187 24
    DedicatedAllocationMemoryAllocateInfoNV 188 32
    DependencyInfo 189 64
    DepthBiasInfoEXT 190 32
    DepthBiasRepresentationInfoEXT 191 24
    DepthClampRangeEXT 192 8
    DescriptorAddressInfoEXT 193 40
    DescriptorBufferBindingInfoEXT 194 32
    DescriptorBufferBindingPushDescriptorBufferHandleEXT 195 24
    DescriptorBufferInfo 196 24
    DescriptorDataEXT 197 8
    DescriptorGetInfoEXT 198 32
    DescriptorGetTensorInfoARM 199 24
    DescriptorImageInfo 200 24
    DescriptorMappingSourceConstantOffsetEXT 201 24
    DescriptorMappingSourceDataEXT 202 56
    DescriptorMappingSourceHeapDataEXT 203 8
    DescriptorMappingSourceIndirectAddressEXT 204 8
    DescriptorMappingSourceIndirectIndexArrayEXT 205 48
    DescriptorMappingSourceIndirectIndexEXT 206 56
    DescriptorMappingSourcePushIndexEXT 207 48
    DescriptorMappingSourceShaderRecordIndexEXT 208 48
    DescriptorPoolCreateInfo 209 40
    DescriptorPoolInlineUniformBlockCreateInfo 210 24
    DescriptorPoolSize 211 8
    DescriptorSetAllocateInfo 212 40
    DescriptorSetAndBindingMappingEXT 213 96
    DescriptorSetBindingReferenceVALVE 214 32
    DescriptorSetLayoutBinding 215 24
    DescriptorSetLayoutBindingFlagsCreateInfo 216 32
    DescriptorSetLayoutCreateInfo 217 32
    DescriptorSetLayoutHostMappingInfoVALVE 218 32
    DescriptorSetLayoutSupport 219 24
    DescriptorSetVariableDescriptorCountAllocateInfo 220 32
    DescriptorSetVariableDescriptorCountLayoutSupport 221 24
    DescriptorUpdateTemplateCreateInfo 222 72
    DescriptorUpdateTemplateEntry 223 32
    DeviceAddressBindingCallbackDataEXT 224 48
    DeviceAddressRangeEXT 225 16
    DeviceBufferMemoryRequirements 226 24
    DeviceCreateInfo 227 72
    DeviceDeviceMemoryReportCreateInfoEXT 228 40
    DeviceDiagnosticsConfigCreateInfoNV 229 24
    DeviceEventInfoEXT 230 24
    DeviceFaultAddressInfoEXT 231 24
    DeviceFaultCountsEXT 232 32
    DeviceFaultInfoEXT 233 296
    DeviceFaultVendorBinaryHeaderVersionOneEXT 234 56
    DeviceFaultVendorInfoEXT 235 272
    DeviceGroupBindSparseInfo 236 24
    DeviceGroupCommandBufferBeginInfo 237 24
    DeviceGroupDeviceCreateInfo 238 32
    DeviceGroupPresentCapabilitiesKHR 239 152
    DeviceGroupPresentInfoKHR 240 40
    DeviceGroupRenderPassBeginInfo 241 32
    DeviceGroupSubmitInfo 242 64
    DeviceGroupSwapchainCreateInfoKHR 243 24
    DeviceImageMemoryRequirements 244 32
    DeviceImageSubresourceInfo 245 32
    DeviceMemoryOpaqueCaptureAddressInfo 246 24
    DeviceMemoryOverallocationCreateInfoAMD 247 24
    DeviceMemoryReportCallbackDataEXT 248 64
    DeviceOrHostAddressConstKHR 249 8
    DeviceOrHostAddressKHR 250 8
    DevicePipelineBinaryInternalCacheControlKHR 251 24
    DevicePrivateDataCreateInfo 252 24
    DeviceQueueCreateInfo 253 40
    DeviceQueueGlobalPriorityCreateInfo 254 24
    DeviceQueueInfo2 255 32
    DeviceQueueShaderCoreControlCreateInfoARM 256 24
    DeviceTensorMemoryRequirementsARM 257 24
    DirectDriverLoadingInfoLUNARG 258 32
    DirectDriverLoadingListLUNARG 259 32
    DirectFBSurfaceCreateInfoEXT 260 40
    DispatchIndirectCommand 261 12
    DispatchTileInfoQCOM 262 16
    DisplayEventInfoEXT 263 24
    DisplayModeCreateInfoKHR 264 32
    DisplayModeParametersKHR 265 12
    DisplayModeProperties2KHR 266 40
    DisplayModePropertiesKHR 267 24
    DisplayModeStereoPropertiesNV 268 24
    DisplayNativeHdrSurfaceCapabilitiesAMD 269 24
    DisplayPlaneCapabilities2KHR 270 88
    DisplayPlaneCapabilitiesKHR 271 68
    DisplayPlaneInfo2KHR 272 32
    DisplayPlaneProperties2KHR 273 32
    DisplayPlanePropertiesKHR 274 16
    DisplayPowerInfoEXT 275 24
    DisplayPresentInfoKHR 276 56
    DisplayProperties2KHR 277 64
    DisplayPropertiesKHR 278 48
    DisplaySurfaceCreateInfoKHR 279 64
    DisplaySurfaceStereoCreateInfoNV 280 24
    DrawIndexedIndirectCommand 281 20
    DrawIndirectCommand 282 16
    DrawIndirectCountIndirectCommandEXT 283 16
    DrawMeshTasksIndirectCommandEXT 284 12
    DrawMeshTasksIndirectCommandNV 285 8
    DrmFormatModifierProperties2EXT 286 24
    DrmFormatModifierPropertiesEXT 287 16
    DrmFormatModifierPropertiesList2EXT 288 32
    DrmFormatModifierPropertiesListEXT 289 32
    EventCreateInfo 290 24
    ExportFenceCreateInfo 291 24
    ExportFenceWin32HandleInfoKHR 292 40
    ExportMemoryAllocateInfo 293 24
    ExportMemoryAllocateInfoNV 294 24
    ExportMemoryWin32HandleInfoKHR 295 40
    ExportMemoryWin32HandleInfoNV 296 32
    ExportMetalBufferInfoEXT 297 32
    ExportMetalCommandQueueInfoEXT 298 32
    ExportMetalDeviceInfoEXT 299 24
    ExportMetalIOSurfaceInfoEXT 300 32
    ExportMetalObjectCreateInfoEXT 301 24
    ExportMetalObjectsInfoEXT 302 16
    ExportMetalSharedEventInfoEXT 303 40
    ExportMetalTextureInfoEXT 304 56
    ExportSemaphoreCreateInfo 305 24
    ExportSemaphoreWin32HandleInfoKHR 306 40
    ExtensionProperties 307 260
    Extent2D 308 8
    Extent3D 309 12
    ExternalBufferProperties 310 32
    ExternalComputeQueueCreateInfoNV 311 24
    ExternalComputeQueueDataParamsNV 312 24
    ExternalComputeQueueDeviceCreateInfoNV 313 24
    ExternalFenceProperties 314 32
    ExternalFormatANDROID 315 24
    ExternalFormatOHOS 316 24
    ExternalFormatQNX 317 24
    ExternalImageFormatProperties 318 32
    ExternalImageFormatPropertiesNV 319 48
    ExternalMemoryAcquireUnmodifiedEXT 320 24
    ExternalMemoryBufferCreateInfo 321 24
    ExternalMemoryImageCreateInfo 322 24
    ExternalMemoryImageCreateInfoNV 323 24
    ExternalMemoryProperties 324 12
    ExternalMemoryTensorCreateInfoARM 325 24
    ExternalSemaphoreProperties 326 32
    ExternalTensorPropertiesARM 327 32
    FenceCreateInfo 328 24
    FenceGetFdInfoKHR 329 32
    FenceGetWin32HandleInfoKHR 330 32
    FilterCubicImageViewImageFormatPropertiesEXT 331 24
    FormatProperties 332 12
    FormatProperties2 333 32
    FormatProperties3 334 40
    FragmentShadingRateAttachmentInfoKHR 335 32
    FrameBoundaryEXT 336 88
    FrameBoundaryTensorsARM 337 32
    FramebufferAttachmentImageInfo 338 48
    FramebufferAttachmentsCreateInfo 339 32
    FramebufferCreateInfo 340 64
    FramebufferMixedSamplesCombinationNV 341 32
    GeneratedCommandsInfoEXT 342 96
    GeneratedCommandsInfoNV 343 120
    GeneratedCommandsMemoryRequirementsInfoEXT 344 40
    GeneratedCommandsMemoryRequirementsInfoNV 345 48
    GeneratedCommandsPipelineInfoEXT 346 24
    GeneratedCommandsShaderInfoEXT 347 32
    GeometryAABBNV 348 40
    GeometryDataNV 349 136
    GeometryNV 350 168
    GeometryTrianglesNV 351 96
    GetLatencyMarkerInfoNV 352 32
    GraphicsPipelineCreateInfo 353 144
    GraphicsPipelineLibraryCreateInfoEXT 354 24
    GraphicsPipelineShaderGroupsCreateInfoNV 355 48
    GraphicsShaderGroupCreateInfoNV 356 48
    HdrMetadataEXT 357 64
    HdrVividDynamicMetadataHUAWEI 358 32
    HeadlessSurfaceCreateInfoEXT 359 24
    HostAddressRangeConstEXT 360 16
    HostAddressRangeEXT 361 16
    HostImageCopyDevicePerformanceQuery 362 24
    HostImageLayoutTransitionInfo 363 56
    IOSSurfaceCreateInfoMVK 364 32
    ImageAlignmentControlCreateInfoMESA 365 24
    ImageBlit 366 80
    ImageBlit2 367 96
    ImageCaptureDescriptorDataInfoEXT 368 24
    ImageCompressionControlEXT 369 32
    ImageCompressionPropertiesEXT 370 24
    ImageConstraintsInfoFUCHSIA 371 80
    ImageCopy 372 68
    ImageCopy2 373 88
    ImageCreateInfo 374 88
    ImageDescriptorInfoEXT 375 32
    ImageDrmFormatModifierExplicitCreateInfoEXT 376 40
    ImageDrmFormatModifierListCreateInfoEXT 377 32
    ImageDrmFormatModifierPropertiesEXT 378 24
    ImageFormatConstraintsInfoFUCHSIA 379 136
    ImageFormatListCreateInfo 380 32
    ImageFormatProperties 381 32
    ImageFormatProperties2 382 48
    ImageMemoryBarrier 383 72
    ImageMemoryBarrier2 384 96
    ImageMemoryRequirementsInfo2 385 24
    ImagePipeSurfaceCreateInfoFUCHSIA 386 24
    ImagePlaneMemoryRequirementsInfo 387 24
    ImageResolve 388 68
    ImageResolve2 389 88
    ImageSparseMemoryRequirementsInfo2 390 24
    ImageStencilUsageCreateInfo 391 24
    ImageSubresource 392 12
    ImageSubresource2 393 32
    ImageSubresourceLayers 394 16
    ImageSubresourceRange 395 20
    ImageSwapchainCreateInfoKHR 396 24
    ImageToMemoryCopy 397 72
    ImageViewASTCDecodeModeEXT 398 24
    ImageViewAddressPropertiesNVX 399 32
    ImageViewCaptureDescriptorDataInfoEXT 400 24
    ImageViewCreateInfo 401 80
    ImageViewHandleInfoNVX 402 40
    ImageViewMinLodCreateInfoEXT 403 24
    ImageViewSampleWeightCreateInfoQCOM 404 40
    ImageViewSlicedCreateInfoEXT 405 24
    ImageViewUsageCreateInfo 406 24
    ImportAndroidHardwareBufferInfoANDROID 407 24
    ImportFenceFdInfoKHR 408 40
    ImportFenceWin32HandleInfoKHR 409 48
    ImportMemoryBufferCollectionFUCHSIA 410 32
    ImportMemoryFdInfoKHR 411 24
    ImportMemoryHostPointerInfoEXT 412 32
    ImportMemoryMetalHandleInfoEXT 413 32
    ImportMemoryWin32HandleInfoKHR 414 40
    ImportMemoryWin32HandleInfoNV 415 32
    ImportMemoryZirconHandleInfoFUCHSIA 416 24
    ImportMetalBufferInfoEXT 417 24
    ImportMetalIOSurfaceInfoEXT 418 24
    ImportMetalSharedEventInfoEXT 419 24
    ImportMetalTextureInfoEXT 420 32
    ImportNativeBufferInfoOHOS 421 24
    ImportScreenBufferInfoQNX 422 24
    ImportSemaphoreFdInfoKHR 423 40
    ImportSemaphoreWin32HandleInfoKHR 424 48
    ImportSemaphoreZirconHandleInfoFUCHSIA 425 40
    IndirectCommandsExecutionSetTokenEXT 426 8
    IndirectCommandsIndexBufferTokenEXT 427 4
    IndirectCommandsLayoutCreateInfoEXT 428 56
    IndirectCommandsLayoutCreateInfoNV 429 56
    IndirectCommandsLayoutPushDataTokenNV 430 24
    IndirectCommandsLayoutTokenEXT 431 40
    IndirectCommandsLayoutTokenNV 432 88
    IndirectCommandsPushConstantTokenEXT 433 12
    IndirectCommandsStreamNV 434 16
    IndirectCommandsTokenDataEXT 435 8
    IndirectCommandsVertexBufferTokenEXT 436 4
    IndirectExecutionSetCreateInfoEXT 437 32
    IndirectExecutionSetInfoEXT 438 8
    IndirectExecutionSetPipelineInfoEXT 439 32
    IndirectExecutionSetShaderInfoEXT 440 56
    IndirectExecutionSetShaderLayoutInfoEXT 441 32
    InitializePerformanceApiInfoINTEL 442 24
    InputAttachmentAspectReference 443 12
    InstanceCreateInfo 444 64
    LatencySleepInfoNV 445 32
    LatencySleepModeInfoNV 446 32
    LatencySubmissionPresentIdNV 447 24
    LatencySurfaceCapabilitiesNV 448 32
    LatencyTimingsFrameReportNV 449 128
    LayerProperties 450 520
    LayerSettingEXT 451 32
    LayerSettingsCreateInfoEXT 452 32
    MacOSSurfaceCreateInfoMVK 453 32
    MappedMemoryRange 454 40
    MemoryAllocateFlagsInfo 455 24
    MemoryAllocateInfo 456 32
    MemoryBarrier 457 24
    MemoryBarrier2 458 48
    MemoryDedicatedAllocateInfo 460 32
    MemoryDedicatedAllocateInfoTensorARM 461 24
    MemoryDedicatedRequirements 462 24
    MemoryFdPropertiesKHR 463 24
    MemoryGetAndroidHardwareBufferInfoANDROID 464 24
    MemoryGetFdInfoKHR 465 32
    MemoryGetMetalHandleInfoEXT 466 32
    MemoryGetNativeBufferInfoOHOS 467 24
    MemoryGetRemoteAddressInfoNV 468 32
    MemoryGetWin32HandleInfoKHR 469 32
    MemoryGetZirconHandleInfoFUCHSIA 470 32
    MemoryHeap 471 16
    MemoryHostPointerPropertiesEXT 472 24
    MemoryMapInfo 473 48
    MemoryMapPlacedInfoEXT 474 24
    MemoryMetalHandlePropertiesEXT 475 24
    MemoryOpaqueCaptureAddressAllocateInfo 476 24
    MemoryPriorityAllocateInfoEXT 477 24
    MemoryRequirements 478 24
    MemoryRequirements2 479 40
    MemoryToImageCopy 480 72
    MemoryType 481 8
    MemoryUnmapInfo 482 32
    MemoryWin32HandlePropertiesKHR 483 24
    MemoryZirconHandlePropertiesFUCHSIA 484 24
    MetalSurfaceCreateInfoEXT 485 32
    MicromapBuildInfoEXT 486 96
    MicromapBuildSizesInfoEXT 487 40
    MicromapCreateInfoEXT 488 64
    MicromapTriangleEXT 489 8
    MicromapUsageEXT 490 12
    MicromapVersionInfoEXT 491 24
    MultiDrawIndexedInfoEXT 492 12
    MultiDrawInfoEXT 493 8
    MultisamplePropertiesEXT 494 24
    MultisampledRenderToSingleSampledInfoEXT 495 24
    MultiviewPerViewAttributesInfoNVX 496 24
    MultiviewPerViewRenderAreasRenderPassBeginInfoQCOM 497 32
    MutableDescriptorTypeCreateInfoEXT 498 32
    MutableDescriptorTypeListEXT 499 16
    NativeBufferFormatPropertiesOHOS 500 72
    NativeBufferPropertiesOHOS 501 32
    NativeBufferUsageOHOS 502 24
    Offset2D 503 8
    Offset3D 504 12
    OpaqueCaptureDataCreateInfoEXT 505 24
    OpaqueCaptureDescriptorDataCreateInfoEXT 506 24
    OpticalFlowExecuteInfoNV 507 32
    OpticalFlowImageFormatInfoNV 508 24
    OpticalFlowImageFormatPropertiesNV 509 24
    OpticalFlowSessionCreateInfoNV 510 56
    OpticalFlowSessionCreatePrivateDataInfoNV 511 32
    OutOfBandQueueTypeInfoNV 512 24
    PartitionedAccelerationStructureFlagsNV 513 24
    PartitionedAccelerationStructureInstancesInputNV 514 40
    PartitionedAccelerationStructureUpdateInstanceDataNV 515 16
    PartitionedAccelerationStructureWriteInstanceDataNV 516 104
    PartitionedAccelerationStructureWritePartitionTranslationDataNV 517 16
    PastPresentationTimingEXT 518 72
    PastPresentationTimingGOOGLE 519 40
    PastPresentationTimingInfoEXT 520 32
    PastPresentationTimingPropertiesEXT 521 48
    PerTileBeginInfoQCOM 522 16
    PerTileEndInfoQCOM 523 16
    PerformanceConfigurationAcquireInfoINTEL 524 24
    PerformanceCounterARM 525 24
    PerformanceCounterDescriptionARM 526 280
    PerformanceCounterDescriptionKHR 527 792
    PerformanceCounterKHR 528 48
    PerformanceCounterResultKHR 529 8
    PerformanceMarkerInfoINTEL 530 24
    PerformanceOverrideInfoINTEL 531 32
    PerformanceQuerySubmitInfoKHR 532 24
    PerformanceStreamMarkerInfoINTEL 533 24
    PerformanceValueDataINTEL 534 8
    PerformanceValueINTEL 535 16
    PhysicalDevice16BitStorageFeatures 536 32
    PhysicalDevice4444FormatsFeaturesEXT 537 24
    PhysicalDevice8BitStorageFeatures 538 32
    PhysicalDeviceASTCDecodeFeaturesEXT 539 24
    PhysicalDeviceAccelerationStructureFeaturesKHR 540 40
    PhysicalDeviceAccelerationStructurePropertiesKHR 541 64
    PhysicalDeviceAddressBindingReportFeaturesEXT 542 24
    PhysicalDeviceAmigoProfilingFeaturesSEC 543 24
    PhysicalDeviceAntiLagFeaturesAMD 544 24
    PhysicalDeviceAttachmentFeedbackLoopDynamicStateFeaturesEXT 545 24
    PhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT 546 24
    PhysicalDeviceBlendOperationAdvancedFeaturesEXT 547 24
    PhysicalDeviceBlendOperationAdvancedPropertiesEXT 548 40
    PhysicalDeviceBorderColorSwizzleFeaturesEXT 549 24
    PhysicalDeviceBufferDeviceAddressFeatures 550 32
    PhysicalDeviceBufferDeviceAddressFeaturesEXT 551 32
    PhysicalDeviceClusterAccelerationStructureFeaturesNV 552 24
    PhysicalDeviceClusterAccelerationStructurePropertiesNV 553 48
    PhysicalDeviceClusterCullingShaderFeaturesHUAWEI 554 24
    PhysicalDeviceClusterCullingShaderPropertiesHUAWEI 555 56
    PhysicalDeviceClusterCullingShaderVrsFeaturesHUAWEI 556 24
    PhysicalDeviceCoherentMemoryFeaturesAMD 557 24
    PhysicalDeviceColorWriteEnableFeaturesEXT 558 24
    PhysicalDeviceCommandBufferInheritanceFeaturesNV 559 24
    PhysicalDeviceComputeOccupancyPriorityFeaturesNV 560 24
    PhysicalDeviceComputeShaderDerivativesFeaturesKHR 561 24
    PhysicalDeviceComputeShaderDerivativesPropertiesKHR 562 24
    PhysicalDeviceConditionalRenderingFeaturesEXT 563 24
    PhysicalDeviceConservativeRasterizationPropertiesEXT 564 56
    PhysicalDeviceCooperativeMatrix2FeaturesNV 565 48
    PhysicalDeviceCooperativeMatrix2PropertiesNV 566 32
    PhysicalDeviceCooperativeMatrixConversionFeaturesQCOM 567 24
    PhysicalDeviceCooperativeMatrixFeaturesKHR 568 24
    PhysicalDeviceCooperativeMatrixFeaturesNV 569 24
    PhysicalDeviceCooperativeMatrixPropertiesKHR 570 24
    PhysicalDeviceCooperativeMatrixPropertiesNV 571 24
    PhysicalDeviceCooperativeVectorFeaturesNV 572 24
    PhysicalDeviceCooperativeVectorPropertiesNV 573 32
    PhysicalDeviceCopyMemoryIndirectFeaturesKHR 574 24
    PhysicalDeviceCopyMemoryIndirectFeaturesNV 575 24
    PhysicalDeviceCopyMemoryIndirectPropertiesKHR 576 24
    PhysicalDeviceCornerSampledImageFeaturesNV 577 24
    PhysicalDeviceCoverageReductionModeFeaturesNV 578 24
    PhysicalDeviceCubicClampFeaturesQCOM 579 24
    PhysicalDeviceCubicWeightsFeaturesQCOM 580 24
    PhysicalDeviceCustomBorderColorFeaturesEXT 581 24
    PhysicalDeviceCustomBorderColorPropertiesEXT 582 24
    PhysicalDeviceCustomResolveFeaturesEXT 583 24
    PhysicalDeviceDataGraphFeaturesARM 584 40
    PhysicalDeviceDataGraphModelFeaturesQCOM 585 24
    PhysicalDeviceDataGraphOperationSupportARM 586 136
    PhysicalDeviceDataGraphProcessingEngineARM 587 8
    PhysicalDeviceDedicatedAllocationImageAliasingFeaturesNV 588 24
    PhysicalDeviceDepthBiasControlFeaturesEXT 589 32
    PhysicalDeviceDepthClampControlFeaturesEXT 590 24
    PhysicalDeviceDepthClampZeroOneFeaturesKHR 591 24
    PhysicalDeviceDepthClipControlFeaturesEXT 592 24
    PhysicalDeviceDepthClipEnableFeaturesEXT 593 24
    PhysicalDeviceDepthStencilResolveProperties 594 32
    PhysicalDeviceDescriptorBufferDensityMapPropertiesEXT 595 24
    PhysicalDeviceDescriptorBufferFeaturesEXT 596 32
    PhysicalDeviceDescriptorBufferPropertiesEXT 597 256
    PhysicalDeviceDescriptorBufferTensorFeaturesARM 598 24
    PhysicalDeviceDescriptorBufferTensorPropertiesARM 599 40
    PhysicalDeviceDescriptorHeapFeaturesEXT 600 24
    PhysicalDeviceDescriptorHeapPropertiesEXT 601 152
    PhysicalDeviceDescriptorHeapTensorPropertiesARM 602 40
    PhysicalDeviceDescriptorIndexingFeatures 603 96
    PhysicalDeviceDescriptorIndexingProperties 604 112
    PhysicalDeviceDescriptorPoolOverallocationFeaturesNV 605 24
    PhysicalDeviceDescriptorSetHostMappingFeaturesVALVE 606 24
    PhysicalDeviceDeviceGeneratedCommandsComputeFeaturesNV 607 32
    PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT 608 24
    PhysicalDeviceDeviceGeneratedCommandsFeaturesNV 609 24
    PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT 610 64
    PhysicalDeviceDeviceGeneratedCommandsPropertiesNV 611 56
    PhysicalDeviceDeviceMemoryReportFeaturesEXT 612 24
    PhysicalDeviceDiagnosticsConfigFeaturesNV 613 24
    PhysicalDeviceDiscardRectanglePropertiesEXT 614 24
    PhysicalDeviceDriverProperties 615 536
    PhysicalDeviceDrmPropertiesEXT 616 56
    PhysicalDeviceDynamicRenderingFeatures 617 24
    PhysicalDeviceDynamicRenderingLocalReadFeatures 618 24
    PhysicalDeviceDynamicRenderingUnusedAttachmentsFeaturesEXT 619 24
    PhysicalDeviceExclusiveScissorFeaturesNV 620 24
    PhysicalDeviceExtendedDynamicState2FeaturesEXT 621 32
    PhysicalDeviceExtendedDynamicState3FeaturesEXT 622 144
    PhysicalDeviceExtendedDynamicState3PropertiesEXT 623 24
    PhysicalDeviceExtendedDynamicStateFeaturesEXT 624 24
    PhysicalDeviceExtendedSparseAddressSpaceFeaturesNV 625 24
    PhysicalDeviceExtendedSparseAddressSpacePropertiesNV 626 32
    PhysicalDeviceExternalBufferInfo 627 32
    PhysicalDeviceExternalComputeQueuePropertiesNV 628 24
    PhysicalDeviceExternalFenceInfo 629 24
    PhysicalDeviceExternalFormatResolveFeaturesANDROID 630 24
    PhysicalDeviceExternalFormatResolvePropertiesANDROID 631 32
    PhysicalDeviceExternalImageFormatInfo 632 24
    PhysicalDeviceExternalMemoryHostPropertiesEXT 633 24
    PhysicalDeviceExternalMemoryRDMAFeaturesNV 634 24
    PhysicalDeviceExternalMemoryScreenBufferFeaturesQNX 635 24
    PhysicalDeviceExternalSemaphoreInfo 636 24
    PhysicalDeviceFaultFeaturesEXT 638 24
    PhysicalDeviceFeatures 639 220
    PhysicalDeviceFeatures2 640 240
    PhysicalDeviceFloatControlsProperties 641 88
    PhysicalDeviceFormatPackFeaturesARM 642 24
    PhysicalDeviceFragmentDensityMap2FeaturesEXT 643 24
    PhysicalDeviceFragmentDensityMap2PropertiesEXT 644 32
    PhysicalDeviceFragmentDensityMapFeaturesEXT 645 32
    PhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE 646 24
    PhysicalDeviceFragmentDensityMapLayeredPropertiesVALVE 647 24
    PhysicalDeviceFragmentDensityMapOffsetFeaturesEXT 648 24
    PhysicalDeviceFragmentDensityMapOffsetPropertiesEXT 649 24
    PhysicalDeviceFragmentDensityMapPropertiesEXT 650 40
    PhysicalDeviceFragmentShaderBarycentricFeaturesKHR 651 24
    PhysicalDeviceFragmentShaderBarycentricPropertiesKHR 652 24
    PhysicalDeviceFragmentShaderInterlockFeaturesEXT 653 32
    PhysicalDeviceFragmentShadingRateEnumsFeaturesNV 654 32
    PhysicalDeviceFragmentShadingRateEnumsPropertiesNV 655 24
    PhysicalDeviceFragmentShadingRateFeaturesKHR 656 32
    PhysicalDeviceFragmentShadingRateKHR 657 32
    PhysicalDeviceFragmentShadingRatePropertiesKHR 658 96
    PhysicalDeviceFrameBoundaryFeaturesEXT 659 24
    PhysicalDeviceGlobalPriorityQueryFeatures 660 24
    PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT 661 24
    PhysicalDeviceGraphicsPipelineLibraryPropertiesEXT 662 24
    PhysicalDeviceGroupProperties 663 288
    PhysicalDeviceHdrVividFeaturesHUAWEI 664 24
    PhysicalDeviceHostImageCopyFeatures 665 24
    PhysicalDeviceHostImageCopyProperties 666 72
    PhysicalDeviceHostQueryResetFeatures 667 24
    PhysicalDeviceIDProperties 668 64
    PhysicalDeviceImage2DViewOf3DFeaturesEXT 669 24
    PhysicalDeviceImageAlignmentControlFeaturesMESA 670 24
    PhysicalDeviceImageAlignmentControlPropertiesMESA 671 24
    PhysicalDeviceImageCompressionControlFeaturesEXT 672 24
    PhysicalDeviceImageCompressionControlSwapchainFeaturesEXT 673 24
    PhysicalDeviceImageDrmFormatModifierInfoEXT 674 40
    PhysicalDeviceImageFormatInfo2 675 40
    PhysicalDeviceImageProcessing2FeaturesQCOM 676 24
    PhysicalDeviceImageProcessing2PropertiesQCOM 677 24
    PhysicalDeviceImageProcessingFeaturesQCOM 678 32
    PhysicalDeviceImageProcessingPropertiesQCOM 679 48
    PhysicalDeviceImageRobustnessFeatures 680 24
    PhysicalDeviceImageSlicedViewOf3DFeaturesEXT 681 24
    PhysicalDeviceImageViewImageFormatInfoEXT 682 24
    PhysicalDeviceImageViewMinLodFeaturesEXT 683 24
    PhysicalDeviceImagelessFramebufferFeatures 684 24
    PhysicalDeviceIndexTypeUint8Features 685 24
    PhysicalDeviceInheritedViewportScissorFeaturesNV 686 24
    PhysicalDeviceInlineUniformBlockFeatures 687 24
    PhysicalDeviceInlineUniformBlockProperties 688 40
    PhysicalDeviceInternallySynchronizedQueuesFeaturesKHR 689 24
    PhysicalDeviceInvocationMaskFeaturesHUAWEI 690 24
    PhysicalDeviceLayeredApiPropertiesKHR 691 288
    PhysicalDeviceLayeredApiPropertiesListKHR 692 32
    PhysicalDeviceLayeredApiVulkanPropertiesKHR 693 856
    PhysicalDeviceLayeredDriverPropertiesMSFT 694 24
    PhysicalDeviceLegacyDitheringFeaturesEXT 695 24
    PhysicalDeviceLegacyVertexAttributesFeaturesEXT 696 24
    PhysicalDeviceLegacyVertexAttributesPropertiesEXT 697 24
    PhysicalDeviceLimits 698 504
    PhysicalDeviceLineRasterizationFeatures 699 40
    PhysicalDeviceLineRasterizationProperties 700 24
    PhysicalDeviceLinearColorAttachmentFeaturesNV 701 24
    PhysicalDeviceMaintenance10FeaturesKHR 702 24
    PhysicalDeviceMaintenance10PropertiesKHR 703 32
    PhysicalDeviceMaintenance3Properties 704 32
    PhysicalDeviceMaintenance4Features 705 24
    PhysicalDeviceMaintenance4Properties 706 24
    PhysicalDeviceMaintenance5Features 707 24
    PhysicalDeviceMaintenance5Properties 708 40
    PhysicalDeviceMaintenance6Features 709 24
    PhysicalDeviceMaintenance6Properties 710 32
    PhysicalDeviceMaintenance7FeaturesKHR 711 24
    PhysicalDeviceMaintenance7PropertiesKHR 712 48
    PhysicalDeviceMaintenance8FeaturesKHR 713 24
    PhysicalDeviceMaintenance9FeaturesKHR 714 24
    PhysicalDeviceMaintenance9PropertiesKHR 715 24
    PhysicalDeviceMapMemoryPlacedFeaturesEXT 716 32
    PhysicalDeviceMapMemoryPlacedPropertiesEXT 717 24
    PhysicalDeviceMemoryBudgetPropertiesEXT 718 272
    PhysicalDeviceMemoryDecompressionFeaturesEXT 719 24
    PhysicalDeviceMemoryPriorityFeaturesEXT 721 24
    PhysicalDeviceMemoryProperties 722 520
    PhysicalDeviceMemoryProperties2 723 536
    PhysicalDeviceMeshShaderFeaturesEXT 724 40
    PhysicalDeviceMeshShaderFeaturesNV 725 24
    PhysicalDeviceMeshShaderPropertiesEXT 726 160
    PhysicalDeviceMeshShaderPropertiesNV 727 88
    PhysicalDeviceMultiDrawFeaturesEXT 728 24
    PhysicalDeviceMultiDrawPropertiesEXT 729 24
    PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT 730 24
    PhysicalDeviceMultiviewFeatures 731 32
    PhysicalDeviceMultiviewPerViewAttributesPropertiesNVX 732 24
    PhysicalDeviceMultiviewPerViewRenderAreasFeaturesQCOM 733 24
    PhysicalDeviceMultiviewPerViewViewportsFeaturesQCOM 734 24
    PhysicalDeviceMultiviewProperties 735 24
    PhysicalDeviceMutableDescriptorTypeFeaturesEXT 736 24
    PhysicalDeviceNestedCommandBufferFeaturesEXT 737 32
    PhysicalDeviceNestedCommandBufferPropertiesEXT 738 24
    PhysicalDeviceNonSeamlessCubeMapFeaturesEXT 739 24
    PhysicalDeviceOpacityMicromapFeaturesEXT 740 32
    PhysicalDeviceOpacityMicromapPropertiesEXT 741 24
    PhysicalDeviceOpticalFlowFeaturesNV 742 24
    PhysicalDeviceOpticalFlowPropertiesNV 743 64
    PhysicalDevicePCIBusInfoPropertiesEXT 744 32
    PhysicalDevicePageableDeviceLocalMemoryFeaturesEXT 745 24
    PhysicalDevicePartitionedAccelerationStructureFeaturesNV 746 24
    PhysicalDevicePartitionedAccelerationStructurePropertiesNV 747 24
    PhysicalDevicePerStageDescriptorSetFeaturesNV 748 24
    PhysicalDevicePerformanceCountersByRegionFeaturesARM 749 24
    PhysicalDevicePerformanceCountersByRegionPropertiesARM 750 40
    PhysicalDevicePerformanceQueryFeaturesKHR 751 24
    PhysicalDevicePerformanceQueryPropertiesKHR 752 24
    PhysicalDevicePipelineBinaryFeaturesKHR 753 24
    PhysicalDevicePipelineBinaryPropertiesKHR 754 40
    PhysicalDevicePipelineCacheIncrementalModeFeaturesSEC 755 24
    PhysicalDevicePipelineCreationCacheControlFeatures 756 24
    PhysicalDevicePipelineExecutablePropertiesFeaturesKHR 757 24
    PhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT 758 24
    PhysicalDevicePipelineOpacityMicromapFeaturesARM 759 24
    PhysicalDevicePipelinePropertiesFeaturesEXT 760 24
    PhysicalDevicePipelineProtectedAccessFeatures 761 24
    PhysicalDevicePipelineRobustnessFeatures 762 24
    PhysicalDevicePipelineRobustnessProperties 763 32
    PhysicalDevicePointClippingProperties 764 24
    PhysicalDevicePresentBarrierFeaturesNV 765 24
    PhysicalDevicePresentId2FeaturesKHR 766 24
    PhysicalDevicePresentIdFeaturesKHR 767 24
    PhysicalDevicePresentModeFifoLatestReadyFeaturesKHR 768 24
    PhysicalDevicePresentTimingFeaturesEXT 769 32
    PhysicalDevicePresentWait2FeaturesKHR 770 24
    PhysicalDevicePresentWaitFeaturesKHR 771 24
    PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT 772 24
    PhysicalDevicePrimitivesGeneratedQueryFeaturesEXT 773 32
    PhysicalDevicePrivateDataFeatures 774 24
    PhysicalDeviceProperties 775 824
    PhysicalDeviceProperties2 776 840
    PhysicalDeviceProtectedMemoryFeatures 777 24
    PhysicalDeviceProtectedMemoryProperties 778 24
    PhysicalDeviceProvokingVertexFeaturesEXT 779 24
    PhysicalDeviceProvokingVertexPropertiesEXT 780 24
    PhysicalDevicePushConstantBankFeaturesNV 781 24
    PhysicalDevicePushConstantBankPropertiesNV 782 32
    PhysicalDevicePushDescriptorProperties 783 24
    PhysicalDeviceQueueFamilyDataGraphProcessingEngineInfoARM 784 24
    PhysicalDeviceRGBA10X6FormatsFeaturesEXT 785 24
    PhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT 786 32
    PhysicalDeviceRawAccessChainsFeaturesNV 787 24
    PhysicalDeviceRayQueryFeaturesKHR 788 24
    PhysicalDeviceRayTracingInvocationReorderFeaturesEXT 789 24
    PhysicalDeviceRayTracingInvocationReorderFeaturesNV 790 24
    PhysicalDeviceRayTracingInvocationReorderPropertiesEXT 791 24
    PhysicalDeviceRayTracingInvocationReorderPropertiesNV 792 24
    PhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV 793 24
    PhysicalDeviceRayTracingMaintenance1FeaturesKHR 794 24
    PhysicalDeviceRayTracingMotionBlurFeaturesNV 795 24
    PhysicalDeviceRayTracingPipelineFeaturesKHR 796 40
    PhysicalDeviceRayTracingPipelinePropertiesKHR 797 48
    PhysicalDeviceRayTracingPositionFetchFeaturesKHR 798 24
    PhysicalDeviceRayTracingPropertiesNV 799 64
    PhysicalDeviceRayTracingValidationFeaturesNV 800 24
    PhysicalDeviceRelaxedLineRasterizationFeaturesIMG 801 24
    PhysicalDeviceRenderPassStripedFeaturesARM 802 24
    PhysicalDeviceRenderPassStripedPropertiesARM 803 32
    PhysicalDeviceRepresentativeFragmentTestFeaturesNV 804 24
    PhysicalDeviceRobustness2FeaturesKHR 805 32
    PhysicalDeviceRobustness2PropertiesKHR 806 32
    PhysicalDeviceSampleLocationsPropertiesEXT 807 48
    PhysicalDeviceSamplerFilterMinmaxProperties 808 24
    PhysicalDeviceSamplerYcbcrConversionFeatures 809 24
    PhysicalDeviceScalarBlockLayoutFeatures 810 24
    PhysicalDeviceSchedulingControlsFeaturesARM 811 24
    PhysicalDeviceSeparateDepthStencilLayoutsFeatures 813 24
    PhysicalDeviceShader64BitIndexingFeaturesEXT 814 24
    PhysicalDeviceShaderAtomicFloat16VectorFeaturesNV 815 24
    PhysicalDeviceShaderAtomicFloat2FeaturesEXT 816 64
    PhysicalDeviceShaderAtomicFloatFeaturesEXT 817 64
    PhysicalDeviceShaderAtomicInt64Features 818 24
    PhysicalDeviceShaderBfloat16FeaturesKHR 819 32
    PhysicalDeviceShaderClockFeaturesKHR 820 24
    PhysicalDeviceShaderCoreBuiltinsFeaturesARM 821 24
    PhysicalDeviceShaderCoreBuiltinsPropertiesARM 822 32
    PhysicalDeviceShaderCoreProperties2AMD 823 24
    PhysicalDeviceShaderCorePropertiesAMD 824 72
    PhysicalDeviceShaderCorePropertiesARM 825 32
    PhysicalDeviceShaderDemoteToHelperInvocationFeatures 826 24
    PhysicalDeviceShaderDrawParametersFeatures 827 24
    PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD 828 24
    PhysicalDeviceShaderExpectAssumeFeatures 829 24
    PhysicalDeviceShaderFloat16Int8Features 830 24
    PhysicalDeviceShaderFloat8FeaturesEXT 831 24
    PhysicalDeviceShaderFloatControls2Features 832 24
    PhysicalDeviceShaderFmaFeaturesKHR 833 32
    PhysicalDeviceShaderImageAtomicInt64FeaturesEXT 834 24
    PhysicalDeviceShaderImageFootprintFeaturesNV 835 24
    PhysicalDeviceShaderIntegerDotProductFeatures 836 24
    PhysicalDeviceShaderIntegerDotProductProperties 837 136
    PhysicalDeviceShaderIntegerFunctions2FeaturesINTEL 838 24
    PhysicalDeviceShaderLongVectorFeaturesEXT 839 24
    PhysicalDeviceShaderLongVectorPropertiesEXT 840 24
    PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR 841 24
    PhysicalDeviceShaderModuleIdentifierFeaturesEXT 842 24
    PhysicalDeviceShaderModuleIdentifierPropertiesEXT 843 32
    PhysicalDeviceShaderObjectFeaturesEXT 844 24
    PhysicalDeviceShaderObjectPropertiesEXT 845 40
    PhysicalDeviceShaderQuadControlFeaturesKHR 846 24
    PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR 847 24
    PhysicalDeviceShaderReplicatedCompositesFeaturesEXT 848 24
    PhysicalDeviceShaderSMBuiltinsFeaturesNV 849 24
    PhysicalDeviceShaderSMBuiltinsPropertiesNV 850 24
    PhysicalDeviceShaderSubgroupExtendedTypesFeatures 851 24
    PhysicalDeviceShaderSubgroupPartitionedFeaturesEXT 852 24
    PhysicalDeviceShaderSubgroupRotateFeatures 853 24
    PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR 854 24
    PhysicalDeviceShaderTerminateInvocationFeatures 855 24
    PhysicalDeviceShaderTileImageFeaturesEXT 856 32
    PhysicalDeviceShaderTileImagePropertiesEXT 857 32
    PhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT 858 24
    PhysicalDeviceShaderUntypedPointersFeaturesKHR 859 24
    PhysicalDeviceShadingRateImageFeaturesNV 860 24
    PhysicalDeviceShadingRateImagePropertiesNV 861 32
    PhysicalDeviceSparseImageFormatInfo2 862 40
    PhysicalDeviceSparseProperties 863 20
    PhysicalDeviceSubgroupProperties 864 32
    PhysicalDeviceSubgroupSizeControlFeatures 865 24
    PhysicalDeviceSubgroupSizeControlProperties 866 32
    PhysicalDeviceSubpassMergeFeedbackFeaturesEXT 867 24
    PhysicalDeviceSubpassShadingFeaturesHUAWEI 868 24
    PhysicalDeviceSubpassShadingPropertiesHUAWEI 869 24
    PhysicalDeviceSurfaceInfo2KHR 870 24
    PhysicalDeviceSwapchainMaintenance1FeaturesKHR 871 24
    PhysicalDeviceSynchronization2Features 872 24
    PhysicalDeviceTensorFeaturesARM 873 40
    PhysicalDeviceTensorPropertiesARM 874 88
    PhysicalDeviceTexelBufferAlignmentFeaturesEXT 875 24
    PhysicalDeviceTexelBufferAlignmentProperties 876 48
    PhysicalDeviceTextureCompressionASTC3DFeaturesEXT 877 24
    PhysicalDeviceTextureCompressionASTCHDRFeatures 878 24
    PhysicalDeviceTileMemoryHeapFeaturesQCOM 879 24
    PhysicalDeviceTileMemoryHeapPropertiesQCOM 880 24
    PhysicalDeviceTilePropertiesFeaturesQCOM 881 24
    PhysicalDeviceTileShadingFeaturesQCOM 882 72
    PhysicalDeviceTileShadingPropertiesQCOM 883 40
    PhysicalDeviceTimelineSemaphoreFeatures 884 24
    PhysicalDeviceTimelineSemaphoreProperties 885 24
    PhysicalDeviceToolProperties 886 1048
    PhysicalDeviceTransformFeedbackFeaturesEXT 887 24
    PhysicalDeviceTransformFeedbackPropertiesEXT 888 64
    PhysicalDeviceUnifiedImageLayoutsFeaturesKHR 889 24
    PhysicalDeviceUniformBufferStandardLayoutFeatures 890 24
    PhysicalDeviceVariablePointersFeatures 891 24
    PhysicalDeviceVertexAttributeDivisorFeatures 892 24
    PhysicalDeviceVertexAttributeDivisorProperties 893 24
    PhysicalDeviceVertexAttributeDivisorPropertiesEXT 894 24
    PhysicalDeviceVertexAttributeRobustnessFeaturesEXT 895 24
    PhysicalDeviceVertexInputDynamicStateFeaturesEXT 896 24
    PhysicalDeviceVulkan11Features 897 64
    PhysicalDeviceVulkan11Properties 898 112
    PhysicalDeviceVulkan12Features 899 208
    PhysicalDeviceVulkan12Properties 900 736
    PhysicalDeviceVulkan13Features 901 80
    PhysicalDeviceVulkan13Properties 902 216
    PhysicalDeviceVulkan14Features 903 104
    PhysicalDeviceVulkan14Properties 904 144
    PhysicalDeviceVulkanMemoryModelFeatures 905 32
    PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR 906 32
    PhysicalDeviceYcbcr2Plane444FormatsFeaturesEXT 907 24
    PhysicalDeviceYcbcrDegammaFeaturesQCOM 908 24
    PhysicalDeviceYcbcrImageArraysFeaturesEXT 909 24
    PhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT 910 24
    PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures 911 24
    PipelineBinaryCreateInfoKHR 912 40
    PipelineBinaryDataInfoKHR 913 24
    PipelineBinaryDataKHR 914 16
    PipelineBinaryHandlesInfoKHR 915 32
    PipelineBinaryInfoKHR 916 32
    PipelineBinaryKeyKHR 917 56
    PipelineBinaryKeysAndDataKHR 918 24
    PipelineCacheCreateInfo 919 40
    PipelineCacheHeaderVersionDataGraphQCOM 920 28
    PipelineCacheHeaderVersionOne 921 32
    PipelineColorBlendAdvancedStateCreateInfoEXT 922 32
    PipelineColorBlendAttachmentState 923 32
    PipelineColorBlendStateCreateInfo 924 56
    PipelineColorWriteCreateInfoEXT 925 32
    PipelineCompilerControlCreateInfoAMD 926 24
    PipelineCoverageModulationStateCreateInfoNV 927 40
    PipelineCoverageReductionStateCreateInfoNV 928 24
    PipelineCoverageToColorStateCreateInfoNV 929 32
    PipelineCreateFlags2CreateInfo 930 24
    PipelineCreateInfoKHR 931 16
    PipelineCreationFeedback 932 16
    PipelineCreationFeedbackCreateInfo 933 40
    PipelineDepthStencilStateCreateInfo 934 104
    PipelineDiscardRectangleStateCreateInfoEXT 935 40
    PipelineDynamicStateCreateInfo 936 32
    PipelineExecutableInfoKHR 937 32
    PipelineExecutableInternalRepresentationKHR 938 552
    PipelineExecutablePropertiesKHR 939 536
    PipelineExecutableStatisticKHR 940 544
    PipelineExecutableStatisticValueKHR 941 8
    PipelineFragmentDensityMapLayeredCreateInfoVALVE 942 24
    PipelineFragmentShadingRateEnumStateCreateInfoNV 943 32
    PipelineFragmentShadingRateStateCreateInfoKHR 944 32
    PipelineIndirectDeviceAddressInfoNV 945 32
    PipelineInfoKHR 946 24
    PipelineInputAssemblyStateCreateInfo 947 32
    PipelineLayoutCreateInfo 948 48
    PipelineLibraryCreateInfoKHR 949 32
    PipelineMultisampleStateCreateInfo 950 48
    PipelinePropertiesIdentifierEXT 951 32
    PipelineRasterizationConservativeStateCreateInfoEXT 952 32
    PipelineRasterizationDepthClipStateCreateInfoEXT 953 24
    PipelineRasterizationLineStateCreateInfo 954 32
    PipelineRasterizationProvokingVertexStateCreateInfoEXT 955 24
    PipelineRasterizationStateCreateInfo 956 64
    PipelineRasterizationStateRasterizationOrderAMD 957 24
    PipelineRasterizationStateStreamCreateInfoEXT 958 24
    PipelineRenderingCreateInfo 959 40
    PipelineRepresentativeFragmentTestStateCreateInfoNV 960 24
    PipelineRobustnessCreateInfo 961 32
    PipelineSampleLocationsStateCreateInfoEXT 962 64
    PipelineShaderStageCreateInfo 963 48
    PipelineShaderStageModuleIdentifierCreateInfoEXT 964 32
    PipelineShaderStageRequiredSubgroupSizeCreateInfo 965 24
    PipelineTessellationDomainOriginStateCreateInfo 966 24
    PipelineTessellationStateCreateInfo 967 24
    PipelineVertexInputDivisorStateCreateInfo 968 32
    PipelineVertexInputStateCreateInfo 969 48
    PipelineViewportCoarseSampleOrderStateCreateInfoNV 970 32
    PipelineViewportDepthClampControlCreateInfoEXT 971 32
    PipelineViewportDepthClipControlCreateInfoEXT 972 24
    PipelineViewportExclusiveScissorStateCreateInfoNV 973 32
    PipelineViewportShadingRateImageStateCreateInfoNV 974 32
    PipelineViewportStateCreateInfo 975 48
    PipelineViewportSwizzleStateCreateInfoNV 976 32
    PipelineViewportWScalingStateCreateInfoNV 977 32
    PresentFrameTokenGGP 978 24
    PresentId2KHR 979 32
    PresentIdKHR 980 32
    PresentInfoKHR 981 64
    PresentRegionKHR 982 16
    PresentRegionsKHR 983 32
    PresentStageTimeEXT 984 16
    PresentTimeGOOGLE 985 16
    PresentTimesInfoGOOGLE 986 32
    PresentTimingInfoEXT 987 48
    PresentTimingSurfaceCapabilitiesEXT 988 32
    PresentTimingsInfoEXT 989 32
    PresentWait2InfoKHR 990 32
    PrivateDataSlotCreateInfo 991 24
    ProtectedSubmitInfo 992 24
    PushConstantBankInfoNV 993 24
    PushConstantRange 994 12
    PushConstantsInfo 995 48
    PushDataInfoEXT 996 40
    PushDescriptorSetInfo 997 48
    PushDescriptorSetWithTemplateInfo 998 48
    QueryLowLatencySupportNV 999 24
    QueryPoolCreateInfo 1000 32
    QueryPoolPerformanceCreateInfoKHR 1001 32
    QueryPoolPerformanceQueryCreateInfoINTEL 1002 24
    QueueFamilyCheckpointProperties2NV 1003 24
    QueueFamilyCheckpointPropertiesNV 1004 24
    QueueFamilyDataGraphProcessingEnginePropertiesARM 1005 24
    QueueFamilyDataGraphPropertiesARM 1006 160
    QueueFamilyGlobalPriorityProperties 1007 88
    QueueFamilyOwnershipTransferPropertiesKHR 1008 24
    QueueFamilyProperties 1009 24
    QueueFamilyProperties2 1010 40
    RayTracingPipelineClusterAccelerationStructureCreateInfoNV 1011 24
    RayTracingPipelineCreateInfoKHR 1012 104
    RayTracingPipelineCreateInfoNV 1013 80
    RayTracingPipelineInterfaceCreateInfoKHR 1014 24
    RayTracingShaderGroupCreateInfoKHR 1015 48
    RayTracingShaderGroupCreateInfoNV 1016 40
    Rect2D 1017 16
    RectLayerKHR 1018 20
    RefreshCycleDurationGOOGLE 1019 8
    ReleaseCapturedPipelineDataInfoKHR 1020 24
    ReleaseSwapchainImagesInfoKHR 1021 40
    RenderPassAttachmentBeginInfo 1022 32
    RenderPassBeginInfo 1023 64
    RenderPassCreateInfo 1024 64
    RenderPassCreateInfo2 1025 80
    RenderPassCreationControlEXT 1026 24
    RenderPassCreationFeedbackCreateInfoEXT 1027 24
    RenderPassCreationFeedbackInfoEXT 1028 4
    RenderPassFragmentDensityMapCreateInfoEXT 1029 24
    RenderPassFragmentDensityMapOffsetEndInfoEXT 1030 32
    RenderPassInputAttachmentAspectCreateInfo 1031 32
    RenderPassMultiviewCreateInfo 1032 64
    RenderPassPerformanceCountersByRegionBeginInfoARM 1033 48
    RenderPassSampleLocationsBeginInfoEXT 1034 48
    RenderPassStripeBeginInfoARM 1035 32
    RenderPassStripeInfoARM 1036 32
    RenderPassStripeSubmitInfoARM 1037 32
    RenderPassSubpassFeedbackCreateInfoEXT 1038 24
    RenderPassSubpassFeedbackInfoEXT 1039 264
    RenderPassTileShadingCreateInfoQCOM 1040 32
    RenderPassTransformBeginInfoQCOM 1041 24
    RenderingAreaInfo 1042 40
    RenderingAttachmentFlagsInfoKHR 1043 24
    RenderingAttachmentInfo 1044 72
    RenderingAttachmentLocationInfo 1045 32
    RenderingEndInfoKHR 1046 16
    RenderingFragmentDensityMapAttachmentInfoEXT 1047 32
    RenderingFragmentShadingRateAttachmentInfoKHR 1048 40
    RenderingInfo 1049 72
    RenderingInputAttachmentIndexInfo 1050 48
    ResolveImageInfo2 1051 56
    ResolveImageModeInfoKHR 1052 32
    ResourceDescriptorDataEXT 1053 8
    ResourceDescriptorInfoEXT 1054 32
    SRTDataNV 1055 64
    SampleLocationEXT 1056 8
    SampleLocationsInfoEXT 1057 40
    SamplerBlockMatchWindowCreateInfoQCOM 1058 32
    SamplerBorderColorComponentMappingCreateInfoEXT 1059 40
    SamplerCaptureDescriptorDataInfoEXT 1060 24
    SamplerCreateInfo 1061 80
    SamplerCubicWeightsCreateInfoQCOM 1062 24
    SamplerCustomBorderColorCreateInfoEXT 1063 40
    SamplerCustomBorderColorIndexCreateInfoEXT 1064 24
    SamplerReductionModeCreateInfo 1065 24
    SamplerYcbcrConversionCreateInfo 1066 64
    SamplerYcbcrConversionImageFormatProperties 1067 24
    SamplerYcbcrConversionInfo 1068 24
    SamplerYcbcrConversionYcbcrDegammaCreateInfoQCOM 1069 24
    ScreenBufferFormatPropertiesQNX 1070 80
    ScreenBufferPropertiesQNX 1071 32
    ScreenSurfaceCreateInfoQNX 1072 40
    SemaphoreCreateInfo 1073 24
    SemaphoreGetFdInfoKHR 1074 32
    SemaphoreGetWin32HandleInfoKHR 1075 32
    SemaphoreGetZirconHandleInfoFUCHSIA 1076 32
    SemaphoreSignalInfo 1077 32
    SemaphoreSubmitInfo 1078 48
    SemaphoreTypeCreateInfo 1079 32
    SemaphoreWaitInfo 1080 40
    SetDescriptorBufferOffsetsInfoEXT 1081 56
    SetLatencyMarkerInfoNV 1082 32
    SetStateFlagsIndirectCommandNV 1083 4
    ShaderCreateInfoEXT 1084 96
    ShaderDescriptorSetAndBindingMappingInfoEXT 1085 32
    ShaderModuleCreateInfo 1086 40
    ShaderModuleIdentifierEXT 1087 56
    ShaderModuleValidationCacheCreateInfoEXT 1088 24
    ShaderResourceUsageAMD 1089 32
    ShaderStatisticsInfoAMD 1090 72
    ShadingRatePaletteNV 1091 16
    SharedPresentSurfaceCapabilitiesKHR 1092 24
    SparseBufferMemoryBindInfo 1093 24
    SparseImageFormatProperties 1094 20
    SparseImageFormatProperties2 1095 40
    SparseImageMemoryBind 1096 64
    SparseImageMemoryBindInfo 1097 24
    SparseImageMemoryRequirements 1098 48
    SparseImageMemoryRequirements2 1099 64
    SparseImageOpaqueMemoryBindInfo 1100 24
    SparseMemoryBind 1101 40
    SpecializationInfo 1102 32
    SpecializationMapEntry 1103 16
    StencilOpState 1104 28
    StreamDescriptorSurfaceCreateInfoGGP 1105 24
    StridedDeviceAddressNV 1106 16
    StridedDeviceAddressRangeKHR 1107 24
    StridedDeviceAddressRegionKHR 1108 24
    SubmitInfo 1109 72
    SubmitInfo2 1110 64
    SubpassBeginInfo 1111 24
    SubpassDependency 1112 28
    SubpassDependency2 1113 48
    SubpassDescription 1114 72
    SubpassDescription2 1115 88
    SubpassDescriptionDepthStencilResolve 1116 32
    SubpassEndInfo 1117 16
    SubpassResolvePerformanceQueryEXT 1118 24
    SubpassSampleLocationsEXT 1119 48
    SubpassShadingPipelineCreateInfoHUAWEI 1120 32
    SubresourceHostMemcpySize 1121 24
    SubresourceLayout 1122 40
    SubresourceLayout2 1123 56
    SubsampledImageFormatPropertiesEXT 1124 24
    SurfaceCapabilities2EXT 1125 72
    SurfaceCapabilities2KHR 1126 72
    SurfaceCapabilitiesFullScreenExclusiveEXT 1127 24
    SurfaceCapabilitiesKHR 1128 52
    SurfaceCapabilitiesPresentBarrierNV 1129 24
    SurfaceCapabilitiesPresentId2KHR 1130 24
    SurfaceCapabilitiesPresentWait2KHR 1131 24
    SurfaceCreateInfoOHOS 1132 32
    SurfaceFormat2KHR 1133 24
    SurfaceFormatKHR 1134 8
    SurfaceFullScreenExclusiveInfoEXT 1135 24
    SurfaceFullScreenExclusiveWin32InfoEXT 1136 24
    SurfacePresentModeCompatibilityKHR 1137 32
    SurfacePresentModeKHR 1138 24
    SurfacePresentScalingCapabilitiesKHR 1139 48
    SurfaceProtectedCapabilitiesKHR 1140 24
    SwapchainCalibratedTimestampInfoEXT 1141 40
    SwapchainCounterCreateInfoEXT 1142 24
    SwapchainCreateInfoKHR 1143 104
    SwapchainDisplayNativeHdrCreateInfoAMD 1144 24
    SwapchainLatencyCreateInfoNV 1145 24
    SwapchainPresentBarrierCreateInfoNV 1146 24
    SwapchainPresentFenceInfoKHR 1147 32
    SwapchainPresentModeInfoKHR 1148 32
    SwapchainPresentModesCreateInfoKHR 1149 32
    SwapchainPresentScalingCreateInfoKHR 1150 32
    SwapchainTimeDomainPropertiesEXT 1151 40
    SwapchainTimingPropertiesEXT 1152 32
    SysmemColorSpaceFUCHSIA 1153 24
    TensorCaptureDescriptorDataInfoARM 1154 24
    TensorCopyARM 1155 48
    TensorDependencyInfoARM 1157 32
    TensorFormatPropertiesARM 1159 32
    TensorMemoryBarrierARM 1160 64
    TensorMemoryRequirementsInfoARM 1161 24
    TensorViewCaptureDescriptorDataInfoARM 1162 24
    TexelBufferDescriptorInfoEXT 1164 40
    TextureLODGatherFormatPropertiesAMD 1165 24
    TileMemoryBindInfoQCOM 1166 24
    TileMemoryRequirementsQCOM 1167 32
    TileMemorySizeInfoQCOM 1168 24
    TilePropertiesQCOM 1169 48
    TimelineSemaphoreSubmitInfo 1170 48
    TraceRaysIndirectCommand2KHR 1171 104
    TraceRaysIndirectCommandKHR 1172 12
    TransformMatrixKHR 1173 48
    UbmSurfaceCreateInfoSEC 1174 40
    ValidationCacheCreateInfoEXT 1175 40
    ValidationFeaturesEXT 1176 48
    ValidationFlagsEXT 1177 32
    VertexInputAttributeDescription 1178 16
    VertexInputAttributeDescription2EXT 1179 32
    VertexInputBindingDescription 1180 12
    VertexInputBindingDescription2EXT 1181 32
    VertexInputBindingDivisorDescription 1182 8
    ViSurfaceCreateInfoNN 1183 32
    Viewport 1184 24
    ViewportSwizzleNV 1185 16
    ViewportWScalingNV 1186 8
    WaylandSurfaceCreateInfoKHR 1187 40
    Win32KeyedMutexAcquireReleaseInfoKHR 1188 72
    Win32KeyedMutexAcquireReleaseInfoNV 1189 72
    Win32SurfaceCreateInfoKHR 1190 40
    WriteDescriptorSet 1191 64
    WriteDescriptorSetAccelerationStructureKHR 1192 32
    WriteDescriptorSetAccelerationStructureNV 1193 32
    WriteDescriptorSetInlineUniformBlock 1194 32
    WriteDescriptorSetPartitionedAccelerationStructureNV 1195 32
    WriteDescriptorSetTensorARM 1196 32
    WriteIndirectExecutionSetPipelineEXT 1197 32
    WriteIndirectExecutionSetShaderEXT 1198 32
    XYColorEXT 1199 8
    XcbSurfaceCreateInfoKHR 1200 40
    XlibSurfaceCreateInfoKHR 1201 40
}
