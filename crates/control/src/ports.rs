//! Where targets listen.

use std::ops::RangeInclusive;

use crate::ControlError;

/// Replaces RenderDoc's ports with `A-B`. With `0`, targets listen on any free port and none is searched.
const PORTS_VARIABLE: &str = "VKREEL_CONTROL_PORTS";
const RENDERDOC_PORTS: RangeInclusive<u16> = 38920..=38927;

/// The ports that targets try first and that clients search.
pub fn ports() -> Result<Vec<u16>, ControlError> {
    let Ok(text) = std::env::var(PORTS_VARIABLE) else {
        return Ok(RENDERDOC_PORTS.collect());
    };
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    match (first.trim().parse::<u16>(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok((first.max(1)..=last).collect()),
        _ => Err(ControlError::Invalid(format!(
            "{PORTS_VARIABLE} must be a range of ports, such as 38920-38927"
        ))),
    }
}
