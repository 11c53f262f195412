//! What a converted capture remembers of the file that it came from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use vkreel_format::{Attachment, Reader};

/// Stored as JSON in the converted capture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Origin {
    /// `rdc` or `gfxr`.
    pub format: String,
    /// The file's name, without its folder.
    pub file: String,
    /// `RenderDoc` or `GFXReconstruct`.
    pub tool: String,
    /// Empty if the file does not say.
    pub tool_version: String,
    /// The version of the file's layout, as the tool writes it.
    pub format_version: String,
    /// `Vulkan`, `D3D11`, `D3D12`, `OpenGL`, `OpenGL ES` or `Metal`.
    pub api: String,
    /// How many chunks of each kind an `.rdc` holds, by name or, where vkreel has none, by number.
    pub chunks: BTreeMap<String, u64>,
    /// What was left out or made up without changing what a replay draws.
    pub notes: Vec<String>,
    /// Why only the first part of the file was converted.
    pub damage: Option<String>,
}

impl Origin {
    /// `None` for a capture that vkreel recorded itself.
    pub fn of(capture: &Reader) -> Option<Self> {
        serde_json::from_slice(&capture.attachment(Attachment::Origin).ok()??).ok()
    }

    /// For a capture of another API than Vulkan: why it has no frames, and what to do instead.
    pub fn why_not_replayable(&self) -> Option<String> {
        let advice = match self.api.as_str() {
            "Vulkan" | "" => return None,
            "OpenGL" | "OpenGL ES" => "Capture the program on Zink with `vkreel capture --gl -- PROGRAM`",
            "D3D11" => "Capture the program under Wine with DXVK: `vkreel capture -- wine PROGRAM.exe`",
            "D3D12" => "Capture the program under Wine with vkd3d: `vkreel capture -- wine PROGRAM.exe`",
            _ => "Capture a Vulkan build of the program with `vkreel capture -- PROGRAM`",
        };
        Some(format!(
            "this {} capture uses {} and cannot be replayed: vkreel replays Vulkan. {advice}",
            self.tool, self.api
        ))
    }
}

/// What a conversion found.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Converted {
    pub origin: Origin,
    /// What could not be converted, so that a replay may differ from the program.
    pub limitations: Vec<String>,
}
