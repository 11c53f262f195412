//! The bytes of a buffer or an allocation that a replay need not reproduce.

use std::collections::BTreeMap;

use vkreel_codec::records::Unverifiable;

use super::ranges::{Ranges, Span};

/// No byte is in two of its sets.
#[derive(Default)]
pub struct Unrepeatable {
    /// Values that the program asked for, such as timestamps. A copy of one is unrepeatable too.
    results: BTreeMap<Unverifiable, Ranges>,
    /// Bytes that mean nothing to the program: acceleration structures, scratch memory, and what destroyed resources
    /// left behind. Whatever is seen to replace them is repeatable again.
    pub opaque: Ranges,
}

impl Unrepeatable {
    pub fn is_empty(&self) -> bool {
        self.opaque.is_empty() && self.results.values().all(Ranges::is_empty)
    }

    pub fn add_result(&mut self, cause: Unverifiable, span: Span) {
        self.remove(&span);
        self.results.entry(cause).or_default().insert(span);
    }

    pub fn add_opaque(&mut self, span: Span) {
        self.remove(&span);
        self.opaque.insert(span);
    }

    pub fn remove(&mut self, span: &Span) {
        self.results
            .values_mut()
            .chain([&mut self.opaque])
            .for_each(|ranges| ranges.remove(span));
    }

    /// The resource that had these bytes is gone. `is_opaque` if it was a tiled image.
    pub fn abandon(&mut self, span: Span, is_opaque: bool) {
        let left = match is_opaque {
            true => vec![span],
            false => self.results_within(&span).map(|(_, span)| span).collect(),
        };
        left.into_iter().for_each(|span| self.add_opaque(span));
    }

    pub fn results_within(&self, span: &Span) -> impl Iterator<Item = (Unverifiable, Span)> {
        self.results
            .iter()
            .flat_map(|(cause, ranges)| ranges.within(span.clone()).map(|part| (*cause, part)))
    }

    pub fn by_cause(&self) -> impl Iterator<Item = (Unverifiable, &Ranges)> {
        let results = self.results.iter().map(|(cause, ranges)| (*cause, ranges));
        results.chain([(Unverifiable::DriverData, &self.opaque)])
    }
}
