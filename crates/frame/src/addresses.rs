//! Which buffer a device address lies in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_state::{Details, Object};

/// A place that a command gives by its device address.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BufferPlace {
    pub resource_id: u64,
    pub byte_offset: u64,
}

struct Span {
    start: u64,
    end: u64,
    buffer: u64,
    /// The greatest end of this span and those before it.
    reach: u64,
}

/// The buffers whose address the program has asked for, in the order of those addresses.
pub(crate) struct Addresses(Vec<Span>);

impl Addresses {
    pub fn of<'a>(objects: impl Iterator<Item = &'a Object>) -> Self {
        let span = |object: &Object| {
            let Details::Buffer(buffer) = &object.details else {
                return None;
            };
            let start = buffer.address?;
            Some(Span {
                start,
                end: start.saturating_add(buffer.size),
                buffer: object.id,
                reach: 0,
            })
        };
        let mut spans = Vec::from_iter(objects.filter_map(span));
        let mut reach = 0;
        spans.sort_unstable_by_key(|span| span.start);
        for span in &mut spans {
            reach = span.end.max(reach);
            span.reach = reach;
        }
        Self(spans)
    }

    /// Of several buffers that hold the address, the one that was made last.
    pub fn find(&self, address: u64) -> Option<BufferPlace> {
        let before = self.0[..self.0.partition_point(|span| span.start <= address)]
            .iter()
            .rev();
        let holding = before
            .take_while(|span| span.reach > address)
            .filter(|span| span.end > address);
        let span = holding.max_by_key(|span| span.buffer)?;
        Some(BufferPlace {
            resource_id: span.buffer,
            byte_offset: address - span.start,
        })
    }
}
