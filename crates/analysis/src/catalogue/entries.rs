//! The list of queries.

use std::sync::LazyLock;

use super::Entry;
use crate::queries::*;
use crate::{QueryError, Result};

macro_rules! groups {
    ($($group:literal: [$($query:ty,)*])*) => {
        /// Every query, group by group.
        pub fn catalogue() -> &'static [Entry] {
            static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| vec![$($(Entry::of::<$query>($group),)*)*]);
            &ENTRIES
        }
    };
}

impl Entry {
    /// Finds a query by its name, written with underscores or dashes.
    pub fn named(name: &str) -> Result<&'static Self> {
        let wanted = name.replace('-', "_");
        let unknown = || QueryError::NoSuchQuery {
            name: name.to_owned(),
            valid: Vec::from_iter(catalogue().iter().map(|entry| entry.name)).join(", "),
        };
        catalogue().iter().find(|it| it.name == wanted).ok_or_else(unknown)
    }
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
    "Rays": [
        ListAccelerationStructures,
        GetAccelerationStructure,
        GetAccelerationGeometry,
        PickAccelerationStructure,
        ExportAccelerationStructure,
        ExplainRay,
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
        DebugTessellation,
        DebugGeometry,
        DebugMesh,
        DebugRay,
        ListShaderPrints,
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
