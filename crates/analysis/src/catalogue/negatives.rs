//! A negative event or coordinate fits no argument's type, but its error should give the frame's own range too.

use serde::Deserialize;
use serde_json::Value;
use vkreel_codec::ids::EventId;

use crate::contents::TexturePart;
use crate::values::ResourceRef;
use crate::{Inspector, QueryError, Result};

#[derive(Deserialize)]
struct Picture {
    event_id: Option<EventId>,
    resource_id: Option<ResourceRef>,
    #[serde(flatten)]
    part: TexturePart,
}

/// Passes any other argument, and any that the frame cannot judge.
pub(super) fn refuse(name: &str, arguments: &Value, frame: &Inspector) -> Result<()> {
    let Some(number @ ..0) = arguments[name].as_i64() else {
        return Ok(());
    };
    if name.starts_with("event_id") {
        return Err(frame.model()?.no_such_event(number));
    }
    let axis = ["x", "y"].iter().position(|axis| *axis == name);
    let (Some(axis), Ok(picture)) = (axis, Picture::deserialize(arguments)) else {
        return Ok(());
    };
    let size = frame
        .find_slice(picture.event_id, picture.resource_id.as_ref(), &picture.part)?
        .size[axis];
    Err(QueryError::bad_argument(
        name,
        number,
        format!("the valid range is 0 to {}", size.saturating_sub(1)),
    ))
}
