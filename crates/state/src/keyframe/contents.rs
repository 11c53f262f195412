//! The records that give a keyframe's resources their contents and layouts.

use std::collections::BTreeMap;

use vkreel_format::{Body, BufferContents, ImageContents, ImageState, Limitation, MemoryWrite};

use super::pieces::has_texels;
use super::{Contents, ImagePiece, Keyframe, KeyframeError, Piece};

const PAGE_SIZE: usize = 4096;

impl Keyframe<'_> {
    pub(super) fn write_contents(&mut self, contents: &mut dyn Contents) -> Result<(), KeyframeError> {
        let (pieces, mut missing) = (self.selection.pieces(), BTreeMap::<u64, usize>::new());
        let is_optional = |piece: &Piece| matches!(piece, Piece::Image(piece) if piece.is_held_by_window);
        pieces
            .iter()
            .filter(|piece| !is_optional(piece))
            .for_each(|piece| *missing.entry(piece.object()).or_default() += 1);
        contents.read(&pieces, &mut |piece, bytes| {
            missing.entry(piece.object()).and_modify(|count| *count = count.saturating_sub(1));
            self.write_piece(piece, bytes)
        })?;
        missing.into_iter().filter(|(_, count)| *count > 0).try_for_each(|(id, _)| {
            let text = format!("the contents of resource {id} could not be read for a keyframe");
            self.write(Body::Limitation(Limitation { text: text.as_bytes() }))
        })
    }

    fn write_piece(&mut self, piece: &Piece, data: &[u8]) -> Result<(), KeyframeError> {
        match *piece {
            Piece::Memory { memory, offset, .. } => {
                // Host-visible memory starts as zeros.
                let pages = data.chunks(PAGE_SIZE).zip((offset..).step_by(PAGE_SIZE));
                let (mut runs, mut data) = (Vec::new(), Vec::new());
                for (page, offset) in pages.filter(|(page, _)| **page != [0; PAGE_SIZE][..page.len()]) {
                    runs.extend(MemoryWrite::run(offset, page.len() as u32));
                    data.extend_from_slice(page);
                }
                if data.is_empty() {
                    Ok(())
                } else {
                    self.write(Body::MemoryWrite(MemoryWrite { memory, runs: &runs, data: &data }))
                }
            }
            Piece::Buffer { buffer, offset, .. } => {
                self.write(Body::BufferContents(BufferContents { buffer, offset, data }))
            }
            Piece::Image(ImagePiece { image, aspect, mip, layer, sample, first_slice, .. }) => {
                self.write(Body::ImageContents(ImageContents { image, aspect, mip, layer, sample, first_slice, data }))
            }
        }
    }

    pub(super) fn set_image_states(&mut self) -> Result<(), KeyframeError> {
        let usable = self.objects.iter().map(|object| object.id).filter(|id| self.state.is_usable(*id));
        let mut images: Vec<_> = usable.filter_map(|id| Some((id, self.state.image(id)?))).collect();
        images.sort_by_key(|(_, image)| image.changed_at);
        for (id, image) in images {
            for (range, state) in image.layouts.ranges().into_iter().filter(|(_, state)| has_texels(state.layout)) {
                self.write(Body::ImageState(ImageState {
                    image: id,
                    aspect: range.aspect_mask,
                    first_mip: range.base_mip_level,
                    mips: range.level_count,
                    first_layer: range.base_array_layer,
                    layers: range.layer_count,
                    layout: state.layout,
                    queue_family: state.queue_family,
                }))?;
            }
        }
        Ok(())
    }
}
