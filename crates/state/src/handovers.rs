//! Transfers of ownership between queue families, of which only the first half has run.

use vulkanalia::vk;

use crate::Tracker;

/// Bounds what is kept of a program that releases parts of a resource and never acquires them.
const MAX_OPEN: usize = 4096;

/// What the barrier that releases and the one that acquires both say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handover {
    pub part: HandedPart,
    pub source: u32,
    pub destination: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandedPart {
    Buffer {
        offset: u64,
        size: u64,
    },
    Image {
        range: vk::ImageSubresourceRange,
        old_layout: vk::ImageLayout,
        new_layout: vk::ImageLayout,
    },
}

impl Handover {
    /// `None` unless these are two families of the device.
    pub(crate) fn new(part: HandedPart, [source, destination]: [u32; 2]) -> Option<Self> {
        let is_transfer = source != destination && source.max(destination) < vk::QUEUE_FAMILY_FOREIGN_EXT;
        is_transfer.then_some(Self {
            part,
            source,
            destination,
        })
    }
}

impl HandedPart {
    fn overlaps(&self, other: &Self) -> bool {
        let meet = |start: u64, size: u64, other_start: u64, other_size: u64| {
            start < other_start.saturating_add(other_size) && other_start < start.saturating_add(size)
        };
        match (*self, *other) {
            (
                Self::Buffer { offset, size },
                Self::Buffer {
                    offset: other,
                    size: other_size,
                },
            ) => meet(offset, size, other, other_size),
            (Self::Image { range, .. }, Self::Image { range: other, .. }) => {
                let mips = [
                    range.base_mip_level,
                    range.level_count,
                    other.base_mip_level,
                    other.level_count,
                ];
                let layers = [
                    range.base_array_layer,
                    range.layer_count,
                    other.base_array_layer,
                    other.layer_count,
                ];
                let mut axes = [mips, layers].into_iter().map(|axis| axis.map(u64::from));
                range.aspect_mask.intersects(other.aspect_mask) && axes.all(|[a, b, c, d]| meet(a, b, c, d))
            }
            _ => false,
        }
    }
}

impl Tracker {
    /// What has been released and not yet acquired, with its resource.
    pub fn open_handovers(&self) -> impl Iterator<Item = (u64, &Handover)> {
        let usable = self.handovers.iter().filter(|(resource, _)| self.is_usable(**resource));
        usable.flat_map(|(resource, open)| open.iter().map(|handover| (*resource, handover)))
    }

    /// A queue of `family` has run one half.
    pub(crate) fn hand_over(&mut self, resource: u64, handover: &Handover, family: u32) {
        self.close_handovers(resource, &handover.part);
        if family == handover.source && self.is_alive(resource) {
            let open = self.handovers.entry(resource).or_default();
            open.extend((open.len() < MAX_OPEN).then_some(*handover));
        }
    }

    /// Any later barrier ends a handover, as a family that does not want the contents need not acquire them.
    pub(crate) fn close_handovers(&mut self, resource: u64, part: &HandedPart) {
        if let Some(open) = self.handovers.get_mut(&resource) {
            open.retain(|handover| !handover.part.overlaps(part));
        }
    }
}
