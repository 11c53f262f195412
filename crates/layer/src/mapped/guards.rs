//! Guard bytes on both sides of a mapping, which show writes outside it.
//!
//! They lie in the program's shadow and outside the part of it that is compared, so neither they nor a stray write
//! reach the driver or the capture.

use vkreel_journal::{Answer, Question};
use vulkanalia::vk::{self, Handle};

use super::ranges::Span;
use crate::link::DeviceLink;
use crate::options::validation;

/// A shadow has this much room before and after the allocation. It keeps the mapping's alignment.
pub const GUARD_SIZE: u64 = 64 << 10;
/// No run of equal bytes, words or floats looks like this.
const PATTERN: [u8; 7] = [0xd5, 0x9b, 0xe7, 0xad, 0xc3, 0xf1, 0x8f];

static GUARD: [u8; GUARD_SIZE as usize] = {
    let mut bytes = [0; _];
    let mut index = 0;
    while index < bytes.len() {
        bytes[index] = PATTERN[index % PATTERN.len()];
        index += 1;
    }
    bytes
};

pub struct Guards {
    memory: vk::DeviceMemory,
    mapping: Span,
    /// Where the program has the allocation's first byte.
    shadow: *mut u8,
    /// What the two guards cover.
    covered: [Vec<u8>; 2],
    has_reported: bool,
}

// SAFETY: The shadow stays valid on any thread for as long as the guards.
unsafe impl Send for Guards {}

impl Guards {
    /// # Safety
    /// The shadow holds the mapping and [`GUARD_SIZE`] more on both sides, and outlives the result.
    pub unsafe fn new(memory: vk::DeviceMemory, shadow: *mut u8, mapping: Span) -> Self {
        let mut guards = Self {
            memory,
            mapping,
            shadow,
            covered: Default::default(),
            has_reported: false,
        };
        guards.covered = guards.sides().map(|(_, bytes)| {
            let covered = bytes.to_vec();
            bytes.copy_from_slice(&GUARD);
            covered
        });
        guards
    }

    /// Each guard, after its offset from the start of the mapping.
    fn sides(&mut self) -> [(i64, &mut [u8]); 2] {
        [-(GUARD_SIZE as i64), (self.mapping.end - self.mapping.start) as i64].map(|offset| {
            // SAFETY: See `new`. The guards do not overlap, and only a faulty program touches them.
            (offset, unsafe {
                let start = self.shadow.add(self.mapping.start as usize).offset(offset as isize);
                std::slice::from_raw_parts_mut(start, GUARD.len())
            })
        })
    }

    /// Reports the first overrun of this mapping.
    pub fn check(&mut self, link: &DeviceLink) {
        if self.has_reported {
            return;
        }
        let damaged = self
            .sides()
            .into_iter()
            .filter(|(_, bytes)| **bytes != GUARD)
            .find_map(|(offset, bytes)| {
                let mut changed = (offset..)
                    .zip(bytes.iter().zip(&GUARD))
                    .filter(|(_, (now, guard))| now != guard);
                let first = changed.next()?.0;
                Some((first, changed.last().map_or(first, |last| last.0)))
            });
        let Some((first, last)) = damaged else { return };
        self.has_reported = true;
        let (device, memory) = (link.scope(), self.memory.as_raw());
        let allocation = match link.session.ask(&Question::DescribeMemory { device, memory }) {
            Some(Answer::Description(description)) => description,
            _ => format!("memory {memory:#x}"),
        };
        let offset = self.mapping.start;
        let size = self.mapping.end - self.mapping.start;
        let side = if first < 0 { "before the start" } else { "past the end" };
        let text = format!(
            "overrun: the program wrote {side} of a mapping of {allocation}, at bytes {first} to {last}; \
             the mapping is {size} bytes from offset {offset}"
        );
        validation::report(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR, "vkreel-overrun", &text);
    }

    /// Checks them a last time, and puts back what they covered.
    pub fn remove(mut self, link: &DeviceLink) {
        self.check(link);
        let covered = std::mem::take(&mut self.covered);
        for ((_, bytes), covered) in self.sides().into_iter().zip(covered) {
            bytes.copy_from_slice(&covered);
        }
    }
}
