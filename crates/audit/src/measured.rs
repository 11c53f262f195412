//! Measured use, against what changes across an event, and against what its results depend on.

use vkreel_api::Query;
use vkreel_api::ids::ObjectId;
use vkreel_api::model::{Action, Event};
use vkreel_api::queries::{
    AddExperiment, EventChoice, EventUsage, ExperimentKind, GetEventUsage, GetShaderBindings, RemoveExperiments,
};
use vkreel_editing::UseEdits;
use vkreel_pixels::{FileType, Texels};
use vulkanalia::vk;

use crate::auditor::{Auditor, Result};
use crate::contents::{Part, read_parts, read_parts_after};
use crate::report::Check;

/// Of the elements that an event is said not to use.
const SWAPPED_TEXTURES: usize = 256;
const WATCHED_RESULTS: usize = 8;

impl Auditor<'_> {
    /// A frame whose shaders note their use must leave what it leaves untouched.
    pub fn check_measuring_run(&mut self, last: &Event) -> Result<()> {
        if self.model.events_needing_run()?.is_empty() {
            return Ok(());
        }
        let results = self.results_of_frame()?;
        let parts = self.parts_of(results);
        let untouched = read_parts_after(&parts, self.frame, last)?;
        self.frame.measure_use(&UseEdits {
            stop: Some(last.id),
            ..UseEdits::default()
        })?;
        let measured = self
            .frame
            .with_session(|session| Ok(read_parts(&parts, session.replayer())))?;
        for (index, part) in parts.into_iter().enumerate() {
            let message = || format!("With shaders that note their use, the frame leaves other values in {part}.");
            self.expect_of_part(
                Check::Measured,
                (part, None),
                last,
                measured[index] == untouched[index],
                message,
            )?;
        }
        Ok(())
    }

    pub fn check_measured_use(&mut self, action: &Action) -> Result<()> {
        if !self.model.needs_run(&action.event)? {
            return Ok(());
        }
        let query = GetEventUsage {
            event_id: Some(action.event.id),
            ..Default::default()
        };
        let usage = query.run(self.frame)?;
        usage
            .basis
            .notes
            .iter()
            .for_each(|note| self.report.leave_out(Check::Measured, note));
        if usage.basis.is_exact {
            self.check_written_ranges(action, &usage)?;
            self.check_unused_textures(action, &usage)?;
        }
        Ok(())
    }

    /// In a buffer that is written through addresses alone, no byte changes outside the ranges.
    fn check_written_ranges(&mut self, action: &Action, usage: &EventUsage) -> Result<()> {
        let described = GetEventUsage {
            event_id: Some(action.event.id),
            may_use: true,
            ..Default::default()
        }
        .run(self.frame)?;
        let is_described = |id: ObjectId| described.usages.iter().any(|it| it.writes && it.resource_id == id);
        let written = usage
            .usages
            .iter()
            .filter(|it| it.writes && !is_described(it.resource_id));
        let parts = self.parts_of(Vec::from_iter(written.map(|it| it.resource_id).take(WATCHED_RESULTS)));
        let before = read_parts_after(&parts, self.frame, self.previous(&action.event))?;
        let after = read_parts_after(&parts, self.frame, &action.event)?;
        for (part, contents) in parts.into_iter().zip(before.into_iter().zip(after)) {
            let (Part::Bytes { offset, .. }, (Some(before), Some(mut after))) = (part, contents) else {
                continue;
            };
            let own = usage.usages.iter().filter(|it| it.resource_id == part.resource());
            for range in own.flat_map(|it| &it.ranges).filter(|it| it.is_write) {
                let [start, end] = [range.byte_offset, range.byte_offset + range.byte_size]
                    .map(|at| before.len().min(at.saturating_sub(offset) as usize));
                after[start..end].copy_from_slice(&before[start..end]);
            }
            let stray = before.iter().zip(&after).position(|(before, after)| before != after);
            let message = || {
                format!(
                    "The event changes byte {}, which is in no range that it is said to write.",
                    offset + stray.unwrap_or(0) as u64
                )
            };
            self.expect_of_part(
                Check::Measured,
                (part, Some(action)),
                &action.event,
                stray.is_none(),
                message,
            )?;
        }
        Ok(())
    }

    /// Its results stay the same with another texture in the elements that it is said not to use.
    fn check_unused_textures(&mut self, action: &Action, usage: &EventUsage) -> Result<()> {
        let event_id = Some(action.event.id);
        let elements = |may_use| -> Result<std::collections::BTreeSet<_>> {
            let bindings = GetShaderBindings {
                event_id,
                may_use,
                limit: Some(usize::MAX),
                ..Default::default()
            }
            .run(self.frame)?;
            let used = bindings
                .read_only_resources
                .iter()
                .chain(&bindings.read_write_resources)
                .filter(|it| it.is_used);
            let textures = used.flat_map(|it| {
                it.bindings
                    .iter()
                    .filter(|bound| bound.size.is_some())
                    .map(|bound| [it.set, it.binding, bound.element])
            });
            Ok(textures.collect())
        };
        let mut unused = Vec::from_iter(elements(true)?.difference(&elements(false)?).copied());
        self.random.shuffle(&mut unused);
        unused.truncate(SWAPPED_TEXTURES);
        let results = usage.usages.iter().filter(|it| it.writes).map(|it| it.resource_id);
        let parts = self.parts_of(Vec::from_iter(results.take(WATCHED_RESULTS)));
        let untouched = read_parts_after(&parts, self.frame, &action.event)?;
        let texel = Texels::new(
            &[201u8, 17, 143, 99][..],
            vk::Format::R8G8B8A8_UNORM,
            vk::ImageAspectFlags::COLOR,
            1,
            1,
        )?;
        let image = texel.encode(FileType::Png, &Default::default())?;
        let swap = |[set, binding, element]: &[u32; 3]| {
            let experiment = AddExperiment {
                kind: ExperimentKind::Texture,
                events: EventChoice {
                    event_ids: Some(vec![action.event.id]),
                    ..Default::default()
                },
                set: Some(*set),
                binding: Some(*binding),
                element: Some(*element),
                image: Some(image.clone().into()),
                ..Default::default()
            };
            // Depth images and descriptor buffers take no other texture.
            experiment.run(self.frame).is_ok()
        };
        if unused.iter().filter(|it| swap(it)).count() == 0 {
            return Ok(());
        }
        let swapped = read_parts_after(&parts, self.frame, &action.event);
        RemoveExperiments::default().run(self.frame)?;
        for ((part, swapped), untouched) in parts.into_iter().zip(swapped?).zip(untouched) {
            let message =
                || format!("The event leaves other values in {part} once textures change that it is said not to use.");
            self.expect_of_part(
                Check::Measured,
                (part, Some(action)),
                &action.event,
                swapped == untouched,
                message,
            )?;
        }
        Ok(())
    }
}
