//! Finds the passes that test against depth from a keyframe.

use std::collections::BTreeSet;

use vulkanalia::vk;

#[derive(Clone, Default)]
pub(crate) struct RestoredDepth {
    /// The images, mips and layers that still hold what the keyframe gave them.
    held: BTreeSet<(u64, u32, u32)>,
    /// The images that a pass has loaded such depth from.
    pub loaded: BTreeSet<u64>,
}

impl RestoredDepth {
    pub fn restore(&mut self, image: u64, mip: u32, layer: u32) {
        self.held.insert((image, mip, layer));
    }

    /// Work begins on this range, with the depth that is there or without it.
    pub fn begin(&mut self, image: u64, range: &vk::ImageSubresourceRange, is_loaded: bool) {
        if self.held.is_empty() {
            return;
        }
        let first = range.base_array_layer;
        let end = range.base_array_layer.saturating_add(range.layer_count);
        // Sizes have 32 bits, so no image has more mips.
        for mip in range.base_mip_level..range.base_mip_level.saturating_add(range.level_count).min(u32::BITS) {
            let reached = self
                .held
                .extract_if((image, mip, first)..(image, mip, end), |_| true)
                .count();
            self.loaded.extend((is_loaded && reached > 0).then_some(image));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_one_layer_leaves_the_next_restored() {
        let layer = |base_array_layer| vk::ImageSubresourceRange {
            level_count: 1,
            base_array_layer,
            layer_count: 1,
            ..Default::default()
        };
        let mut depth = RestoredDepth::default();
        depth.restore(7, 0, 0);
        depth.restore(7, 0, 1);
        depth.begin(7, &layer(0), false);
        depth.begin(7, &layer(0), true);
        depth.begin(8, &layer(1), true);
        assert!(depth.loaded.is_empty());
        depth.begin(7, &layer(1), true);
        assert_eq!(depth.loaded, BTreeSet::from([7]));
    }
}
