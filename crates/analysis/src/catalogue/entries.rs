//! The list of queries.

use super::Entry;
use crate::queries::*;

macro_rules! groups {
    ($($group:literal: [$($query:ty,)*])*) => {
        pub(super) fn all() -> Vec<Entry> {
            vec![$($(Entry::of::<$query>($group),)*)*]
        }
    };
}

groups! {
    "Session": [
        OpenCapture,
        CloseCapture,
        GetCaptureInfo,
        GetFrameOverview,
        ListFrames,
    ]
    "Events": [
        ListActions,
        GetActionTable,
        GetAction,
        SetEvent,
        SearchActions,
        FindDraws,
        ListEvents,
        GetEvent,
        ListMessages,
        AnalyzeRenderPasses,
        ListPasses,
    ]
    "Pipeline state": [
        GetPipelineState,
        GetShaderBindings,
        GetVertexInputs,
        GetDrawCallState,
        GetRayTracingState,
        GetAccelerationBuilds,
        DiffDrawCalls,
        AnalyzeStateChanges,
    ]
    "Resources": [
        ListTextures,
        ListBuffers,
        ListResources,
        GetResource,
        GetResourceUsage,
        GetEventUsage,
    ]
    "Contents": [
        PickPixel,
        ReadTexturePixels,
        GetTextureData,
        GetTextureStats,
        SamplePixelRegion,
        GetTextureImage,
        SaveTexture,
        SaveRenderTarget,
        ExportDrawTextures,
        GetBufferData,
        GetMesh,
        ExportMesh,
    ]
    "Shaders": [
        DisassembleShader,
        GetShaderReflection,
        GetCbufferContents,
    ]
    "Explaining": [
        PixelHistory,
        TracePixel,
        ExplainDraw,
        GetPostVsData,
        DebugShaderAtPixel,
        DebugVertex,
        DebugCompute,
    ]
    "Experiments": [
        AddExperiment,
        ListExperiments,
        RemoveExperiments,
        CompareExperiments,
        TryExperiment,
        CheckShader,
    ]
    "Performance": [
        GetMetrics,
        ExportMetrics,
        ListDriverCounters,
        GetPassTiming,
        AnalyzeOverdraw,
        AnalyzeBandwidth,
    ]
    "Diagnostics": [
        Report,
        DiagnoseNegativeValues,
        DiagnosePrecisionIssues,
        DiagnoseReflectionMismatch,
        DiagnoseMobileRisks,
    ]
    "Memory": [
        GetMemoryReport,
        GetMemoryTimeline,
        GetMemoryMap,
        ListMemoryResources,
        ListUnusedMemory,
        ListMemoryLeaks,
        ListMemoryChurn,
        DiffMemory,
        GetAllocationStatistics,
        ReplayAllocations,
        ExportAllocations,
    ]
}
