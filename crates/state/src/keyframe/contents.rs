//! The records that give a keyframe's resources their contents and layouts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use vkreel_codec::ids::{MemoryId, ObjectId};
use vkreel_format::{
    Body, BufferContents, ImageContents, ImageState, Limitation, MemoryContents, MemoryWrite, QueryValues,
};

use super::pieces::has_texels;
use super::{Contents, Keyframe, KeyframeError, Piece};

const PAGE_SIZE: usize = 4096;

impl Keyframe<'_> {
    pub(super) fn write_contents(&mut self, contents: &mut dyn Contents) -> Result<(), KeyframeError> {
        let mut pieces = self.selection.pieces()?;
        pieces.retain(|piece| !matches!(piece, Piece::Structure(_)));
        let mut missing = BTreeMap::<ObjectId, usize>::new();
        let mut unsaved = BTreeSet::new();
        for piece in &pieces {
            match *piece {
                // A replay tells of these only once a frame needs them.
                Piece::Vacated { memory, offset, size } => _ = unsaved.insert((memory, offset, size)),
                Piece::Queries { .. } => {}
                Piece::Image(piece) if piece.is_held_by_window => {}
                _ => *missing.entry(piece.object()).or_default() += 1,
            }
        }
        contents.read(&pieces, &mut |piece, bytes| {
            if let Piece::Vacated { memory, offset, size } = *piece {
                unsaved.remove(&(memory, offset, size));
            } else if let Some(count) = missing.get_mut(&piece.object()) {
                *count = count.saturating_sub(1);
            }
            self.write_piece(piece, bytes)
        })?;
        for object in self.objects {
            let lacked = self
                .state
                .memory(object.id)
                .into_iter()
                .flat_map(|it| it.unsaved.iter());
            unsaved.extend(lacked.map(|range| (object.id.cast(), range.start, range.end - range.start)));
        }
        for (memory, offset, size) in unsaved {
            self.write_vacated(memory, offset..offset + size, &[])?;
        }
        for (id, _) in missing.into_iter().filter(|(_, count)| *count > 0) {
            let text = format!("the contents of resource {id} could not be read for a keyframe");
            self.write(Body::Limitation(Limitation { text: text.as_bytes() }))?;
        }
        Ok(())
    }

    fn write_vacated(&mut self, memory: MemoryId, bytes: Range<u64>, data: &[u8]) -> Result<(), KeyframeError> {
        self.write(Body::MemoryContents(MemoryContents {
            memory,
            offset: bytes.start,
            size: bytes.end - bytes.start,
            data,
        }))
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
                    return Ok(());
                }
                let (runs, data) = (&runs[..], &data[..]);
                self.write(Body::MemoryWrite(MemoryWrite { memory, runs, data }))
            }
            Piece::Vacated { memory, offset, size } => {
                for part in self.selection.reached_parts(memory, offset..offset + size) {
                    let data = data.get((part.start - offset) as usize..(part.end - offset) as usize);
                    self.write_vacated(memory, part, data.unwrap_or_default())?;
                }
                Ok(())
            }
            Piece::Queries { pool, first, .. } => self.write(Body::QueryValues(QueryValues {
                pool,
                first,
                results: data,
            })),
            Piece::Structure(_) => Ok(()),
            Piece::Buffer { buffer, offset, .. } => {
                self.write(Body::BufferContents(BufferContents { buffer, offset, data }))
            }
            Piece::Image(piece) => self.write(Body::ImageContents(ImageContents {
                image: piece.image,
                aspect: piece.aspect,
                mip: piece.mip,
                layer: piece.layer,
                sample: piece.sample,
                first_slice: piece.first_slice,
                data,
            })),
        }
    }

    pub(super) fn set_image_states(&mut self) -> Result<(), KeyframeError> {
        let all = self.objects.iter().map(|object| object.id);
        let usable = all.filter(|id| self.state.is_usable(*id));
        let mut images: Vec<_> = usable.filter_map(|id| Some((id, self.state.image(id)?))).collect();
        images.sort_by_key(|(_, image)| image.changed_at);
        for (id, image) in images {
            let ranges = image.layouts.ranges().into_iter();
            for (range, state) in ranges.filter(|(_, state)| has_texels(state.layout)) {
                self.write(Body::ImageState(ImageState {
                    image: id.cast(),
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
