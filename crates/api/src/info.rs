//! What a capture holds and where it was made, read from its index alone.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use vkreel_format::{Attachment, DeviceSummary, FormatError, Host, Reader};

use crate::unfinished::{UnfinishedSubmit, unfinished_submits};
use crate::{Error, OtherApi, Result};

/// What a capture holds, and where it was made.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    pub format_version: u32,
    /// The path of the program's executable.
    pub program: String,
    pub arguments: Vec<String>,
    pub pid: u32,
    /// The name of the first GPU that the program used; empty if it used none.
    pub device: String,
    pub devices: Vec<DeviceSummary>,
    pub first_frame: u64,
    pub frames: u64,
    pub calls: u64,
    pub submits: u64,
    pub checksums: u64,
    /// The frames at which a replay can start.
    pub keyframes: Vec<u64>,
    pub complete: bool,
    /// Why the file is not complete.
    pub damage: Option<String>,
    /// `exit`, `range`, `device_lost`, `write_error`, `unknown` or a signal's name.
    pub ended_by: String,
    /// Where the device was lost: the submits whose end the program had not seen.
    pub unfinished_submits: Vec<UnfinishedSubmit>,
    /// What the recorder could not capture.
    pub limitations: Vec<String>,
    pub title: Option<String>,
    pub comments: Option<String>,
    pub has_thumbnail: bool,
    /// For an imported capture, the file that it came from.
    pub origin: Option<Value>,
    /// For an imported capture that is not of Vulkan.
    pub other_api: Option<OtherApi>,
    pub tool: String,
    /// Seconds since 1970.
    pub created: u64,
    pub file_size: u64,
    pub host: HostInfo,
}

/// The machine that made a capture, under the names of GPA's `StreamHeaderInfo`. What it did not tell is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct HostInfo {
    #[serde(flatten)]
    pub machine: Host,
    pub gpu_name: Option<String>,
    pub gpu_vendor: Option<String>,
    pub gpu_product_id: Option<u32>,
    pub gpu_driver_version: Option<String>,
    #[serde(rename = "graphics_API")]
    pub graphics_api: String,
    #[serde(rename = "graphics_API_version")]
    pub graphics_api_version: Option<String>,
    pub resolution_width: Option<u32>,
    pub resolution_height: Option<u32>,
    pub color_depth: Option<u32>,
}

/// Describes a capture, with no GPU. It reads little of the file, unless the device was lost.
pub fn info(capture: &Reader) -> Result<Info> {
    let description = capture.description();
    let summary = capture.summary();
    let gpu = summary.devices.first();
    let text = |attachment| -> Result<_> {
        Ok(capture
            .attachment(attachment)?
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    };
    let origin = text(Attachment::Origin)?
        .map(|json| serde_json::from_str(&json))
        .transpose();
    let other_api = crate::other_api(capture)?;
    let graphics_api = other_api.as_ref().map_or("Vulkan", |other| &other.api).to_owned();
    Ok(Info {
        format_version: capture.format_version(),
        program: description.program.path.clone(),
        arguments: description.program.arguments.clone(),
        pid: description.program.pid,
        device: gpu.map(|gpu| gpu.name.clone()).unwrap_or_default(),
        devices: summary.devices.clone(),
        first_frame: first_frame(capture),
        frames: capture.frames().len() as u64,
        calls: summary.calls,
        submits: summary.submits,
        checksums: summary.checksums,
        keyframes: capture.keyframes().iter().map(|keyframe| keyframe.frame).collect(),
        complete: capture.damage().is_none(),
        damage: capture.damage().map(str::to_owned),
        ended_by: summary.ended_by.clone(),
        unfinished_submits: unfinished_submits(capture)?,
        limitations: summary.limitations.clone(),
        title: text(Attachment::Title)?,
        comments: text(Attachment::Comments)?,
        has_thumbnail: capture.attachment(Attachment::Thumbnail)?.is_some(),
        origin: origin.map_err(|error| FormatError::Damaged(format!("its origin is not JSON: {error}")))?,
        other_api,
        tool: description.tool.clone(),
        created: description.created,
        file_size: capture.file_size(),
        host: HostInfo {
            machine: description.host.clone(),
            gpu_name: gpu.map(|gpu| gpu.name.clone()),
            gpu_vendor: gpu.map(|gpu| gpu.vendor.clone()),
            gpu_product_id: gpu.map(|gpu| gpu.device_id),
            gpu_driver_version: gpu.map(|gpu| gpu.driver_version.clone()),
            graphics_api,
            graphics_api_version: gpu.map(|gpu| gpu.api_version.clone()),
            resolution_width: summary.resolution.map(|[width, _]| width),
            resolution_height: summary.resolution.map(|[_, height]| height),
            color_depth: summary.color_depth,
        },
    })
}

/// Writes the image file that the capture holds: a JPEG from RenderDoc, and a PNG from vkreel.
pub fn save_thumbnail(capture: &Reader, path: &Path) -> Result<()> {
    let destination = crate::claim_unless_capture(path, "the thumbnail")?;
    let file = capture.attachment(Attachment::Thumbnail)?;
    let file = file.ok_or_else(|| Error::Unavailable("the capture has no thumbnail".to_owned()))?;
    Ok(destination.write(&file)?)
}

/// The frame that the capture begins with, even if it does not hold the whole of it.
pub(crate) fn first_frame(capture: &Reader) -> u64 {
    let whole = capture.frames().first().map(|frame| frame.number);
    whole
        .or(capture.keyframes().first().map(|keyframe| keyframe.frame))
        .unwrap_or(0)
}
