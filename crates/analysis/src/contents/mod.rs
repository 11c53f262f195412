//! What buffers and images hold after an event.

mod finding;
mod slice;

use vkreel_codec::ids::BufferId;
use vkreel_editing::{Experiment, Session};
use vkreel_pixels::Texels;
use vkreel_replay::Subresource;

pub(crate) use self::finding::check_view;
pub use self::slice::{Aspect, Slice, TexturePart, slice_size};
use crate::model::{ActionFlag, Event};
use crate::{Inspector, QueryError, Result};

impl Inspector {
    /// Replays up to the slice's event.
    pub fn read_texels(&self, slice: &Slice) -> Result<Texels<'static>> {
        let read = |session: &mut Session| self.read_slice(slice, session);
        self.up_to_sub_draw(&slice.event, slice.sub_draw, || {
            self.read_after(&slice.event, slice.image, read)
        })
    }

    fn read_slice(&self, slice: &Slice, session: &mut Session) -> Result<Texels<'static>> {
        let mut read = |sample| {
            let data = session.read_image(
                slice.image,
                Subresource {
                    sample,
                    ..slice.subresource()
                },
            )?;
            Ok(slice.decode(&data)?.into_owned())
        };
        let samples = slice.image_in(self.model()?.objects())?.samples;
        // The GPU would average the samples in the image's own format.
        if samples > 1 && slice.sample.is_none() && slice.format != slice.stored_format {
            let samples = (0..samples).map(Some).map(read).collect::<Result<Vec<_>>>()?;
            return Ok(Texels::resolve(&samples)?);
        }
        read(slice.sample)
    }

    /// Does something while an indirect draw or a multi-draw ends after one of its draws, if one is given.
    pub(crate) fn up_to_sub_draw<T>(
        &self,
        event: &Event,
        sub_draw: Option<u32>,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(sub_draw) = sub_draw else { return act() };
        let action = self.model()?.draw(event.id)?;
        let count = match action.flags.has(ActionFlag::MeshDispatch) {
            true => self.group_counts(action)?.len(),
            false => self.draw_arguments(action)?.len(),
        };
        QueryError::check_index("sub_draw", sub_draw, count as u64)?;
        let mut experiments = self.experiments()?;
        experiments.push(Experiment::ending_after(event, sub_draw));
        self.with_experiments(experiments, act)
    }

    /// Replays up to the event. It is an error if the buffer ends first.
    pub fn read_buffer(&self, event: &Event, buffer: BufferId, offset: u64, size: u64) -> Result<Vec<u8>> {
        let bytes = self.read_buffer_as_far_as_it_goes(event, buffer, offset, size)?;
        if bytes.len() as u64 == size {
            return Ok(bytes);
        }
        let name = self.model()?.objects().name(buffer);
        Err(QueryError::Unavailable(format!(
            "event {} reads {size} bytes at {offset}, past the end of '{name}'",
            event.id
        )))
    }

    /// As [`Inspector::read_buffer`], with fewer bytes where the buffer ends first.
    pub fn read_buffer_as_far_as_it_goes(
        &self,
        event: &Event,
        buffer: BufferId,
        offset: u64,
        size: u64,
    ) -> Result<Vec<u8>> {
        let described = self.model()?.objects().buffer(buffer);
        let room = described.map_or(0, |buffer| buffer.size.saturating_sub(offset));
        match size.min(room) {
            0 => Ok(Vec::new()),
            size => self.read_after(event, buffer, |session| session.read_buffer(buffer, offset, size)),
        }
    }
}
