//! The records that give a keyframe's resources their contents and layouts.

use std::collections::{BTreeMap, BTreeSet};

use vkreel_format::{
    Body, BufferContents, ImageContents, ImageState, Limitation, MemoryContents, MemoryWrite, QueryValues,
};

use super::pieces::has_texels;
use super::{Contents, ImagePiece, Keyframe, KeyframeError, Piece};

const PAGE_SIZE: usize = 4096;

impl Keyframe<'_> {
    pub(super) fn write_contents(&mut self, contents: &mut dyn Contents) -> Result<(), KeyframeError> {
        let (pieces, mut missing, mut unsaved) =
            (self.selection.pieces()?, BTreeMap::<u64, usize>::new(), BTreeSet::new());
        for piece in &pieces {
            match *piece {
                // A replay tells of these only once a frame needs them.
                Piece::Vacated { memory, offset, size } => _ = unsaved.insert((memory, offset, size)),
                Piece::Queries { .. }
                | Piece::Image(ImagePiece {
                    is_held_by_window: true,
                    ..
                }) => {}
                _ => *missing.entry(piece.object()).or_default() += 1,
            }
        }
        contents.read(&pieces, &mut |piece, bytes| {
            match *piece {
                Piece::Vacated { memory, offset, size } => _ = unsaved.remove(&(memory, offset, size)),
                _ => {
                    _ = missing
                        .entry(piece.object())
                        .and_modify(|count| *count = count.saturating_sub(1))
                }
            }
            self.write_piece(piece, bytes)
        })?;
        for object in &self.objects {
            let lacked = self
                .state
                .memory(object.id)
                .into_iter()
                .flat_map(|memory| memory.unsaved.iter());
            unsaved.extend(lacked.map(|range| (object.id, range.start, range.end - range.start)));
        }
        for (memory, offset, size) in unsaved {
            self.write(Body::MemoryContents(MemoryContents {
                memory,
                offset,
                size,
                data: &[],
            }))?;
        }
        missing
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .try_for_each(|(id, _)| {
                let text = format!("the contents of resource {id} could not be read for a keyframe");
                self.write(Body::Limitation(Limitation { text: text.as_bytes() }))
            })
    }

    fn write_piece(&mut self, piece: &Piece, data: &[u8]) -> Result<(), KeyframeError> {
        match *piece {
            Piece::Memory { memory, offset, .. } => {
                // Host-visible memory starts as zeros.
                let pages = data.chunks(PAGE_SIZE).zip((offset..).step_by(PAGE_SIZE));
                let mut runs = Vec::new();
                let mut data = Vec::new();
                for (page, offset) in pages.filter(|(page, _)| **page != [0; PAGE_SIZE][..page.len()]) {
                    runs.extend(MemoryWrite::run(offset, page.len() as u32));
                    data.extend_from_slice(page);
                }
                if data.is_empty() {
                    Ok(())
                } else {
                    self.write(Body::MemoryWrite(MemoryWrite {
                        memory,
                        runs: &runs,
                        data: &data,
                    }))
                }
            }
            Piece::Vacated {
                memory,
                offset: start,
                size,
            } => {
                for part in self.selection.reached_parts(memory, start..start + size) {
                    let offset = part.start;
                    let size = part.end - part.start;
                    let data = data
                        .get((offset - start) as usize..(part.end - start) as usize)
                        .unwrap_or_default();
                    self.write(Body::MemoryContents(MemoryContents {
                        memory,
                        offset,
                        size,
                        data,
                    }))?;
                }
                Ok(())
            }
            Piece::Queries { pool, first, .. } => self.write(Body::QueryValues(QueryValues {
                pool,
                first,
                results: data,
            })),
            Piece::Buffer { buffer, offset, .. } => {
                self.write(Body::BufferContents(BufferContents { buffer, offset, data }))
            }
            Piece::Image(ImagePiece {
                image,
                aspect,
                mip,
                layer,
                sample,
                first_slice,
                ..
            }) => self.write(Body::ImageContents(ImageContents {
                image,
                aspect,
                mip,
                layer,
                sample,
                first_slice,
                data,
            })),
        }
    }

    pub(super) fn describe_builds(&mut self) -> Result<(), KeyframeError> {
        for object in self
            .objects
            .clone()
            .into_iter()
            .filter(|object| self.selection.is_filled(object.id))
        {
            if let Some(build) = self
                .state
                .structure(object.id)
                .and_then(|structure| structure.build.as_ref())
            {
                self.write(Body::StructureBuild(build.to_record(object.id)))?;
            }
        }
        Ok(())
    }

    pub(super) fn set_image_states(&mut self) -> Result<(), KeyframeError> {
        let usable = self
            .objects
            .iter()
            .map(|object| object.id)
            .filter(|id| self.state.is_usable(*id));
        let mut images: Vec<_> = usable.filter_map(|id| Some((id, self.state.image(id)?))).collect();
        images.sort_by_key(|(_, image)| image.changed_at);
        for (id, image) in images {
            for (range, state) in image
                .layouts
                .ranges()
                .into_iter()
                .filter(|(_, state)| has_texels(state.layout))
            {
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
