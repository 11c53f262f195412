//! Finds the passes that test against depth from a keyframe.

use std::collections::BTreeSet;
use std::ops::Range;

use vkreel_codec::ids::ImageId;

#[derive(Clone, Default)]
pub(crate) struct RestoredDepth {
    /// The images, mips and layers that still hold what the keyframe gave them.
    held: BTreeSet<(ImageId, u32, u32)>,
    /// The images that a pass has loaded such depth from.
    pub loaded: BTreeSet<ImageId>,
}

impl RestoredDepth {
    pub fn restore(&mut self, image: ImageId, mip: u32, layer: u32) {
        self.held.insert((image, mip, layer));
    }

    /// Work begins on these subresources, with the depth that is there or without it.
    pub fn begin(&mut self, image: ImageId, mips: Range<u32>, layers: Range<u32>, is_loaded: bool) {
        // Sizes have 32 bits, so no image has more mips.
        for mip in mips.start..mips.end.min(u32::BITS) {
            let subresources = (image, mip, layers.start)..(image, mip, layers.end);
            let reached = self.held.extract_if(subresources, |_| true).count();
            self.loaded.extend((is_loaded && reached > 0).then_some(image));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_one_layer_leaves_the_next_restored() {
        let mut depth = RestoredDepth::default();
        depth.restore(ImageId::new(7), 0, 0);
        depth.restore(ImageId::new(7), 0, 1);
        depth.begin(ImageId::new(7), 0..1, 0..1, false);
        depth.begin(ImageId::new(7), 0..1, 0..1, true);
        depth.begin(ImageId::new(8), 0..1, 1..2, true);
        assert!(depth.loaded.is_empty());
        depth.begin(ImageId::new(7), 0..1, 1..2, true);
        assert_eq!(depth.loaded, BTreeSet::from([ImageId::new(7)]));
    }
}
