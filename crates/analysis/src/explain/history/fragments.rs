//! One fragment of a draw, and what became of it.

use std::ops::Range;

use vkreel_shader::{FragmentKey, Identity, Invocation, SignatureElement};

use super::kinds::FailureReason as Reason;
use super::site::Stored;
use crate::explain::interface::takes;
use crate::model::Event;

/// What a fragment brings to the tests and to blending.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct Shaded {
    pub depth: f64,
    /// The first and the second source.
    pub colors: [Option<[f64; 4]>; 2],
}

#[derive(Clone, Debug, Default)]
pub(in crate::explain) struct Fragment {
    /// Empty for an event that is no draw.
    pub identity: Identity,
    pub key: FragmentKey,
    /// Others at the pixel have the same key.
    pub has_twins: bool,
    /// Until the fragment has been through the tests, only what rejects it before them and before its shader.
    pub failure: Option<Reason>,
    /// Its shader has logged it.
    pub is_logged: bool,
    /// Its shader discards it, or masks its sample out.
    pub rejection_by_shader: Option<Reason>,
    /// Before the shader has its say, at the sample.
    pub depth: f64,
    /// `None` unless the shader ran to its end.
    pub shaded: Option<Shaded>,
    pub output_words: Vec<u32>,
    pub before: Stored,
    pub after: Stored,
    /// `after` and `failure` are the CPU's.
    pub is_computed: bool,
}

impl Fragment {
    /// Stands for all that an event did to the pixel.
    pub fn of_event([before, after]: [Stored; 2]) -> Self {
        Self {
            before,
            after,
            ..Self::default()
        }
    }

    pub fn is_front(&self) -> bool {
        self.identity.front_facing != Some(false)
    }

    /// Whether it gets as far as the depth and stencil tests, which come before the shader if `has_early_tests`.
    pub fn is_tested(&self, has_early_tests: bool) -> bool {
        self.failure.is_none() && (has_early_tests || self.rejection_by_shader.is_none())
    }
}

/// Numbers the fragments of each event at a pixel, on through all its sequences.
#[derive(Default)]
pub(in crate::explain) struct FragmentNumbers {
    position: u32,
    count: usize,
}

impl FragmentNumbers {
    /// For the next launch, which has `count` fragments.
    pub fn next(&mut self, launch: &Event, count: usize) -> Range<usize> {
        let goes_on = launch.sequence.is_some() && launch.position == self.position;
        let first = if goes_on { self.count } else { 0 };
        (self.position, self.count) = (launch.position, first + count);
        first..self.count
    }
}

/// What an invocation gave a colour attachment, as its first or second source.
pub(in crate::explain) fn color_at(
    outputs: &[SignatureElement],
    invocation: &Invocation,
    slot: u32,
    index: u32,
) -> Option<[f64; 4]> {
    let mut color = None;
    for (output, value) in outputs
        .iter()
        .zip(&invocation.outputs)
        .filter(|(it, _)| takes(it, slot) && it.index == index)
    {
        let numbers = value.numbers();
        let width = output.data_type.innermost_numeric()?.columns as usize;
        let own = numbers.chunks(width).nth((slot - output.location?) as usize)?;
        let channels = color
            .get_or_insert([0.0, 0.0, 0.0, 1.0])
            .iter_mut()
            .skip(output.component as usize);
        channels.zip(own).for_each(|(channel, number)| *channel = *number);
    }
    color
}
