//! The contents of every image and buffer.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::texels::{Texel, cleared};
use crate::scene::{
    Area, BUFFER_WORDS, BUFFERS, ImageKey, REGION_WORDS, REGIONS_PER_BUFFER, SIZE, Scene, first_word, plain_data,
};

plain_data! {
    /// One sample of one pixel.
    #[derive(Copy)]
    pub struct Place {
        pub image: ImageKey,
        pub layer: u32,
        pub sample: u32,
        pub pixel: [u32; 2],
    }
}

impl Place {
    /// By layer, sample, row and column.
    pub fn all_of(scene: &Scene, image: ImageKey) -> Vec<Self> {
        let planes = (0..scene.images[&image].layers())
            .flat_map(|layer| (0..scene.images[&image].samples()).map(move |sample| (layer, sample)));
        let pixels = |(layer, sample)| {
            Area::default().pixels().map(move |pixel| Self {
                image,
                layer,
                sample,
                pixel,
            })
        };
        planes.flat_map(pixels).collect()
    }
}

/// A copy shares what neither has changed.
#[derive(Clone)]
pub struct State {
    /// The pixels of each image, layer and sample, in the image's own format.
    planes: BTreeMap<(ImageKey, u32, u32), Rc<Vec<Texel>>>,
    /// A byte is `None` where it is not known.
    pub buffers: [Vec<Option<u8>>; BUFFERS],
}

impl State {
    /// After the program's frame 0.
    pub fn new(scene: &Scene) -> Self {
        let mut planes = BTreeMap::new();
        for (&key, image) in &scene.images {
            for layer in 0..image.layers() {
                let plane = Rc::new(vec![
                    cleared(image.format, image.fill_of(layer));
                    (SIZE * SIZE) as usize
                ]);
                planes.extend((0..image.samples()).map(|sample| ((key, layer, sample), plane.clone())));
            }
        }
        let bytes = |buffer| (0..BUFFER_WORDS).flat_map(move |at| first_word(buffer, at).to_le_bytes().map(Some));
        Self {
            planes,
            buffers: std::array::from_fn(|buffer| bytes(buffer).collect()),
        }
    }

    pub fn texel(&self, place: &Place) -> Texel {
        self.planes[&(place.image, place.layer, place.sample)][(place.pixel[1] * SIZE + place.pixel[0]) as usize]
    }

    /// Changes some channels of a texel.
    pub fn write(&mut self, place: &Place, channels: std::ops::Range<usize>, texel: Texel) {
        if let Some(plane) = self.planes.get_mut(&(place.image, place.layer, place.sample)) {
            let old = &mut Rc::make_mut(plane)[(place.pixel[1] * SIZE + place.pixel[0]) as usize];
            old[channels.clone()].copy_from_slice(&texel[channels]);
        }
    }

    pub fn word(&self, buffer: usize, index: usize) -> Option<u32> {
        let bytes = &self.buffers[buffer][index * 4..];
        Some(u32::from_le_bytes([bytes[0]?, bytes[1]?, bytes[2]?, bytes[3]?]))
    }

    /// The first word of a buffer that is not as the model has it.
    pub fn difference_in_buffer(&self, buffer: usize, found: &[u8]) -> Option<String> {
        let wanted = &self.buffers[buffer];
        if found.len() != wanted.len() {
            return Some(format!("buffer {buffer} has {} bytes", found.len()));
        }
        let at = (0..found.len()).find(|&at| wanted[at].is_some_and(|byte| byte != found[at]))? / 4;
        let (found, wanted) = (&found[at * 4..][..4], &wanted[at * 4..][..4]);
        Some(format!("word {at} of buffer {buffer} is {found:?}, not {wanted:?}"))
    }

    pub fn set_word(&mut self, buffer: usize, index: usize, word: Option<u32>) {
        let bytes = word.map_or([None; 4], |word| word.to_le_bytes().map(Some));
        self.buffers[buffer][index * 4..][..4].copy_from_slice(&bytes);
    }

    /// Changes a word of a region, and gives what it was.
    pub fn change_word(
        &mut self,
        region: usize,
        index: usize,
        change: impl FnOnce(Option<u32>) -> Option<u32>,
    ) -> Option<u32> {
        let (buffer, index) = (
            region / REGIONS_PER_BUFFER,
            region % REGIONS_PER_BUFFER * REGION_WORDS + index,
        );
        let old = self.word(buffer, index);
        self.set_word(buffer, index, change(old));
        old
    }
}
