//! The values that a reduced frame must keep.

use std::ops::Range;

use vkreel_analysis::contents::Slice;
use vkreel_analysis::{Inspector, QueryError, Result};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_editing::Session;
use vkreel_replay::Subresource;

/// Some bytes of a buffer or of an image's slice.
#[derive(Clone)]
pub(super) struct Probe {
    pub resource: ObjectId,
    /// `None` for a buffer.
    subresource: Option<Subresource>,
    size: u64,
    pub ranges: Vec<Range<usize>>,
    expected: Vec<u8>,
    /// Of a texel, or of a word of a buffer.
    element_size: usize,
}

impl Probe {
    pub fn of_slice(slice: &Slice) -> Self {
        let size = u64::from(slice.size[0]) * u64::from(slice.size[1]);
        Self {
            subresource: Some(slice.subresource()),
            ..Self::of_buffer(slice.image.into(), size)
        }
    }

    pub fn of_buffer(resource: ObjectId, size: u64) -> Self {
        Self {
            resource,
            subresource: None,
            size,
            ranges: Vec::new(),
            expected: Vec::new(),
            element_size: 4,
        }
    }

    /// Of what an event writes. Anything but an image or a buffer has none.
    pub fn of_output(frame: &Inspector, event_id: EventId, resource: ObjectId) -> Result<Option<Self>> {
        let objects = frame.model()?.objects();
        let slice = objects
            .image(resource)
            .map(|_| frame.find_slice(Some(event_id), Some(&resource.into()), &Default::default()));
        Ok(slice
            .transpose()?
            .as_ref()
            .map(Self::of_slice)
            .or(objects.buffer(resource).map(|it| Self::of_buffer(resource, it.size))))
    }

    /// `None` while the resource does not exist.
    fn read(&self, session: &mut Session) -> Result<Option<Vec<u8>>> {
        Ok(match self.subresource {
            _ if !session.state().is_usable(self.resource) => None,
            Some(subresource) => Some(session.read_image(self.resource.cast(), subresource)?.bytes),
            None => Some(session.read_buffer(self.resource.cast(), 0, self.size)?),
        })
    }

    /// Expects all that the resource holds now.
    pub fn expect(&mut self, session: &mut Session) -> Result<()> {
        let gone = || QueryError::Unavailable(format!("resource {} has no contents at that event", self.resource));
        self.expected = self.read(session)?.ok_or_else(gone)?;
        self.ranges = Vec::from([0..self.expected.len(); 1]);
        if self.subresource.is_some() {
            self.element_size = (self.expected.len() / self.size as usize).max(1);
        }
        Ok(())
    }

    /// A compressed image stays whole.
    pub fn narrow_to_element(&mut self, index: usize) {
        if self.expected.len() == self.size as usize * self.element_size {
            self.ranges[0] = index * self.element_size..(index + 1) * self.element_size;
        }
    }

    /// The elements that differ now from what is expected.
    pub fn changes(&self, session: &mut Session) -> Result<Vec<Range<usize>>> {
        let now = self.read(session)?.unwrap_or_default();
        let size = self.element_size;
        let pairs = now.chunks(size).zip(self.expected.chunks(size)).enumerate();
        Ok(pairs
            .filter(|(_, (now, expected))| now != expected)
            .map(|(at, it)| at * size..at * size + it.1.len())
            .collect())
    }

    pub fn holds(&self, session: &mut Session) -> Result<bool> {
        let is_expected = |now: Vec<u8>| {
            self.ranges
                .iter()
                .all(|it| now.get(it.clone()) == self.expected.get(it.clone()))
        };
        Ok(self.read(session)?.is_some_and(is_expected))
    }
}
