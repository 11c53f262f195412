//! Pieces of buffers and images, and their bytes.

use std::collections::BTreeSet;
use std::fmt;

use vkreel_api::contents::{Slice, slice_size};
use vkreel_api::ids::{BufferId, ImageId, ObjectId};
use vkreel_api::model::{Event, Usage, UsageScanner};
use vkreel_api::{Inspector, QueryError};
use vkreel_replay::{Replayer, Subresource};

use crate::auditor::{Auditor, Result};

const MAX_BUFFER_BYTES: u64 = 8 << 20;
const MAX_PARTS_OF_AN_IMAGE: usize = 6;
/// An estimate of what one set of parts takes, at four bytes a texel.
const MAX_BYTES: u64 = 96 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Bytes { buffer: BufferId, offset: u64, size: u64 },
    Texels(ImageId, Subresource),
}

/// Of each part, if it exists at that time.
pub(crate) type Contents = Vec<Option<Vec<u8>>>;

impl Part {
    pub fn resource(&self) -> ObjectId {
        match *self {
            Self::Bytes { buffer, .. } => buffer.into(),
            Self::Texels(image, _) => image.into(),
        }
    }

    fn read(&self, replayer: &mut Replayer) -> Option<Vec<u8>> {
        if !replayer.state().is_usable(self.resource()) {
            return None;
        }
        match *self {
            Self::Bytes { buffer, offset, size } => replayer.read_buffer(buffer, offset, size).ok(),
            Self::Texels(image, subresource) => Some(replayer.read_image(image, subresource).ok()?.bytes),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bytes { offset, size, .. } => write!(formatter, "the {size} bytes from {offset} on"),
            Self::Texels(_, Subresource { aspect, mip, layer, .. }) => {
                write!(formatter, "mip {mip}, layer {layer} of the aspect {aspect:?}")
            }
        }
    }
}

pub(crate) fn read_parts(parts: &[Part], replayer: &mut Replayer) -> Contents {
    parts.iter().map(|part| part.read(replayer)).collect()
}

pub(crate) fn read_parts_after(parts: &[Part], frame: &Inspector, event: &Event) -> Result<Contents> {
    frame.run_to(event, |session| Ok(read_parts(parts, session.replayer())))
}

impl Auditor<'_> {
    /// Some of each resource, as far as a limit on memory allows.
    pub fn parts_of(&mut self, resources: impl IntoIterator<Item = ObjectId>) -> Vec<Part> {
        let objects = self.model.objects();
        let mut parts = Vec::new();
        let mut total = 0;
        for id in resources {
            let mut own = Vec::new();
            if let Some(buffer) = objects.buffer(id).filter(|buffer| buffer.size > 0) {
                let size = buffer.size.min(MAX_BUFFER_BYTES);
                let offset = self.random.u64(0..=buffer.size - size) & !3;
                let buffer = id.cast();
                own.push((Part::Bytes { buffer, offset, size }, size));
            } else if let Some(image) = objects.image(id) {
                for index in 0..MAX_PARTS_OF_AN_IMAGE {
                    // The first part of each aspect is where most work goes.
                    let aspects = image.layouts.aspects();
                    let is_first = index < aspects.len();
                    let mut below = |count: u32| if is_first { 0 } else { self.random.u32(..count) };
                    let mip = below(image.mips);
                    let subresource = Subresource {
                        aspect: aspects[index % aspects.len()],
                        mip,
                        layer: below(Slice::layer_count(image, mip)),
                        sample: Some(below(image.samples)),
                    };
                    let [width, height] = slice_size(image, mip, subresource.aspect).map(u64::from);
                    own.push((Part::Texels(id.cast(), subresource), 4 * width * height));
                }
            }
            for (part, size) in own {
                if total + size <= MAX_BYTES && !parts.contains(&part) {
                    total += size;
                    parts.push(part);
                }
            }
        }
        parts
    }

    /// What the frame's commands write and do not then throw away, in a random order.
    pub fn results_of_frame(&mut self) -> Result<Vec<ObjectId>> {
        let mut written = BTreeSet::new();
        let measured = self.frame.frame_use(false)?;
        let mut scanner = UsageScanner::measured(self.model, &measured);
        for event in self.model.events() {
            scanner.scan(event, &mut |usage, _, ids| match usage {
                Usage::Discard | Usage::BuildScratch => ids.iter().for_each(|id| _ = written.remove(id)),
                _ if usage.writes() => written.extend(ids),
                _ => {}
            })?;
        }
        let mut written = Vec::from_iter(written);
        self.random.shuffle(&mut written);
        Ok(written)
    }

    /// Whether a part holds the same after an event in each run of the frame.
    pub fn is_part_repeatable(&self, part: Part, event: &Event) -> Result<bool> {
        self.is_repeatable(|| read_parts_after(&[part], self.frame, event))
    }

    pub fn last_event(&self) -> Result<&Event> {
        let none = || QueryError::Unavailable("the frame has no event".to_owned());
        self.model.events().last().ok_or_else(none)
    }
}
