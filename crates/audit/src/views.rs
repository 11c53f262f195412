//! The texels that a shader fetches, against those texels of its views.

use vkreel_api::contents::TexturePart;
use vkreel_api::model::{Action, Event};
use vkreel_api::queries::{GetEventUsage, PickPixel, TexelRead};
use vkreel_api::{Query, ids::ImageId};
use vkreel_schema::format_info;
use vkreel_shader::Stage;

use crate::auditor::{Auditor, Result, Subject};
use crate::pixels::Place;
use crate::report::Check;

const COMPARED_READS: usize = 3;
/// A GPU may decode sRGB and compressed blocks coarsely.
const TOLERANCE: f64 = 0.02;

impl Auditor<'_> {
    fn reads_images(&self, event: &Event, stage: Stage) -> Result<bool> {
        let setup = self.frame.setup(event)?;
        let reflection = setup.shader(stage).map(|shader| shader.reflection()).transpose()?;
        Ok(reflection.is_some_and(|it| it.resources.iter().any(|it| it.is_read && it.image.is_some())))
    }

    pub fn check_reads_at_pixel(&mut self, place: &Place) -> Result<()> {
        if !self.reads_images(&place.event, Stage::Fragment)? {
            return Ok(());
        }
        let slice = self
            .frame
            .find_slice(Some(place.event.id), Some(&place.resource.into()), &place.part)?;
        let reads = self.frame.texels_read_at_pixel(slice, place.pixel)?;
        self.check_reads(&place.event, reads)
    }

    pub fn check_reads_of_dispatch(&mut self, action: &Action) -> Result<()> {
        let event = &action.event;
        let is_plain = self.model.state(event)?.condition().is_none()
            && event.command() != vkreel_schema::Command::CmdDispatchBase;
        let groups = self
            .frame
            .group_counts(action)?
            .first()
            .copied()
            .filter(|it| !it.contains(&0));
        let size = self
            .frame
            .setup(event)?
            .needed_shader(Stage::Compute)?
            .reflection()?
            .workgroup_size;
        let Some((groups, size)) = groups.zip(size).filter(|_| is_plain) else {
            return Ok(());
        };
        if self.reads_images(event, Stage::Compute)? {
            let id = [0, 1, 2].map(|axis| self.random.u32(..groups[axis].saturating_mul(size[axis]).max(1)));
            let reads = self.frame.texels_read_by_invocation(event.id, id)?;
            self.check_reads(event, reads)?;
        }
        Ok(())
    }

    fn check_reads(&mut self, event: &Event, mut reads: Vec<TexelRead>) -> Result<()> {
        let query = GetEventUsage {
            event_id: Some(event.id),
            ..Default::default()
        };
        let usages = query.run(self.frame)?.usages;
        let is_written = |image: ImageId| usages.iter().any(|it| it.writes && it.resource_id == image);
        reads.retain(|read| !read.value.is_empty() && !is_written(read.image));
        for read in self.some_of(reads, COMPARED_READS) {
            let query = PickPixel {
                x: read.pixel[0],
                y: read.pixel[1],
                event_id: Some(self.previous(event).id),
                resource_id: Some(read.view.into()),
                part: TexturePart {
                    mip: Some(read.mip),
                    layer: Some(read.layer),
                    sample: read.sample,
                    ..TexturePart::default()
                },
            };
            let picked = query.run(self.frame)?;
            let rgba = [picked.rgba.r.0, picked.rgba.g.0, picked.rgba.b.0, picked.rgba.a.0];
            // Of depth and stencil, only the first channel is defined.
            let is_color =
                format_info(*picked.format).is_some_and(|it| it.component('D').or(it.component('S')).is_none());
            let mut channels = rgba.iter().zip(&read.value).take(if is_color { 4 } else { 1 });
            let holds = channels.all(|(one, other)| {
                one == other || !one.is_finite() || (one - other).abs() <= TOLERANCE * one.abs().max(1.0)
            });
            let subject = Subject {
                event_id: Some(event.id),
                resource_id: Some(read.image.into()),
            };
            self.expect(Check::Views, subject, holds, || {
                format!(
                    "A shader fetches {:?} at {:?} of view {}, but the texel there is {rgba:?}.",
                    read.value, read.pixel, read.view
                )
            });
        }
        Ok(())
    }
}
