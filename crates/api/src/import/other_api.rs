//! What can be told of a capture that has no Vulkan calls to replay.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use vkreel_format::{Attachment, Reader};
use vkreel_import::Origin;

use crate::Result;

/// A capture of Direct3D, OpenGL or Metal.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OtherApi {
    pub api: String,
    pub tool: String,
    pub tool_version: String,
    pub chunk_counts: BTreeMap<String, u64>,
    /// An image file, as base64.
    pub thumbnail: Option<String>,
    /// Why it cannot be replayed, and how to capture its program with vkreel.
    pub message: String,
}

/// `None` for a capture of Vulkan.
pub fn other_api(capture: &Reader) -> Result<Option<OtherApi>> {
    let with_message = |origin: Origin| Some((origin.why_not_replayable()?, origin));
    let Some((message, origin)) = Origin::of(capture).and_then(with_message) else {
        return Ok(None);
    };
    let thumbnail = capture
        .attachment(Attachment::Thumbnail)?
        .map(|file| BASE64_STANDARD.encode(file));
    Ok(Some(OtherApi {
        api: origin.api,
        tool: origin.tool,
        tool_version: origin.tool_version,
        chunk_counts: origin.chunks,
        thumbnail,
        message,
    }))
}
