//! A capture of some frames that stands alone: a keyframe, and the records that follow it.

use rustc_hash::FxHashSet;
use vkreel_format::{Body, FormatError, Record, Writer};

use super::{Contents, KeyframeError, Selection, write_keyframe};
use crate::Tracker;

/// Where a cut begins.
pub struct Cut<'a> {
    pub state: &'a Tracker,
    pub frame: u64,
    /// The keyframe also holds the resources that the records do not use.
    pub has_all_resources: bool,
}

impl Cut<'_> {
    /// `records` gives the records that follow the state, each time that it is called.
    pub fn write<R: Iterator<Item = Result<Record, FormatError>>>(
        &self,
        writer: &mut Writer,
        contents: &mut dyn Contents,
        records: impl Fn() -> R,
    ) -> Result<(), KeyframeError> {
        if self.frame > 0 || self.state.objects().next().is_some() {
            let selection = match self.has_all_resources {
                true => Selection::everything(self.state),
                false => Selection::used_by(self.state, records())?,
            };
            write_keyframe(writer, self.frame, &selection, contents)?;
        }
        Ok(copy_records(writer, records())?)
    }
}

/// Copies records, but for the checksums of images that were read before the first.
pub fn copy_records(
    writer: &mut Writer,
    records: impl Iterator<Item = Result<Record, FormatError>>,
) -> Result<(), FormatError> {
    let mut open_probes = FxHashSet::default();
    for record in records {
        let record = record?;
        match record.body() {
            Body::ImageProbe(probe) => _ = open_probes.insert(probe.serial),
            Body::ImageHash(hash) if !open_probes.remove(&hash.serial) => continue,
            _ => {}
        }
        writer.copy(&record)?;
    }
    Ok(())
}
