//! Tells whether logging has changed what an event writes.

use xxhash_rust::xxh3::xxh3_64;

use super::logging::LoggedInvocation;
use crate::lookups::first_descriptor;
use crate::model::Action;
use crate::{Inspector, Result};

/// The last run was the one that logged. `None` if the event writes nothing that can be compared.
pub(super) fn matches_untouched(
    frame: &Inspector,
    action: &Action,
    subject: Option<&LoggedInvocation>,
    notes: &mut Vec<String>,
) -> Result<Option<bool>> {
    let logged = written(frame, action, subject)?;
    frame.run_to(&action.event, |_| Ok(()))?;
    let matches = (!logged.is_empty()).then_some(logged == written(frame, action, subject)?);
    if matches == Some(false) {
        let causes = "the driver may have compiled it otherwise, or the result may depend on the order of invocations";
        notes.push(format!(
            "The event wrote other values with the logging shader than without: {causes}."
        ));
    }
    Ok(matches)
}

/// Hashes of what the event writes, as the last run has left it: of a fragment's pixel, or of all attachments and
/// storage resources.
fn written(frame: &Inspector, action: &Action, subject: Option<&LoggedInvocation>) -> Result<Vec<u64>> {
    let state = frame.model()?.state(&action.event)?;
    let mut hashes = Vec::new();
    let mut slices = Vec::new();
    if let Some(LoggedInvocation::Fragment(site, fragment)) = subject {
        if fragment.failure.is_some() {
            return Ok(hashes);
        }
        if let Some(slice) = site.slices.iter().flatten().next() {
            let texel = frame.texels_as_left(slice)?.texel(site.pixel[0], site.pixel[1])?;
            return Ok(vec![xxh3_64(bytemuck::cast_slice(&texel.to_bits()))]);
        }
    }
    for target in state.subpass().iter().flat_map(|subpass| subpass.targets()) {
        slices.push(frame.first_slice(&action.event, target.view_id)?);
    }
    for shader in frame.setup(&action.event)?.shaders {
        let resources = shader.reflection()?.resources.iter();
        let stored = resources.filter(|it| it.is_written && it.array_size == Some(1));
        for bound in stored.filter_map(|it| first_descriptor(&state, shader.stage, it)) {
            match (bound.resource_id, bound.view_id, bound.byte_offset.zip(bound.byte_size)) {
                (Some(buffer), _, Some((offset, size))) => {
                    let described = state.model().objects().buffer(buffer);
                    let room = described.map_or(0, |it| it.size.saturating_sub(offset));
                    let bytes =
                        frame.with_session(|session| session.read_buffer(buffer.cast(), offset, size.min(room)))?;
                    hashes.push(xxh3_64(&bytes));
                }
                (_, Some(view), None) => slices.push(frame.first_slice(&action.event, view)?),
                _ => {}
            }
        }
    }
    for slice in slices {
        hashes.push(xxh3_64(frame.texels_as_left(&slice)?.stored_bytes()));
    }
    Ok(hashes)
}
