//! Finds the fragment that the debugger's arguments name.

use crate::contents::{Slice, TexturePart, check_view};
use crate::explain::history::{Fragment, FragmentNumbers, ModificationKind, PixelEvent, PixelLocation, Site};
use crate::model::{Action, Event, Subpass};
use crate::values::ResourceRef;
use crate::{Inspector, QueryError, Result};

pub(in crate::explain) struct FragmentChoice {
    pub pixel: [u32; 2],
    pub part: TexturePart,
    pub primitive: Option<u32>,
    pub fragment_index: Option<usize>,
}

pub(in crate::explain) struct Chosen {
    pub site: Site,
    pub fragment: Fragment,
    /// The colour after the fragment's draw.
    pub pixel_after: Option<[f64; 4]>,
}

impl FragmentChoice {
    /// Of the event if that is a draw, and else of any draw before it.
    pub fn find(
        &self,
        frame: &Inspector,
        event: &Event,
        resource: Option<&ResourceRef>,
        notes: &mut Vec<String>,
    ) -> Result<Chosen> {
        let model = frame.model()?;
        let is_draw = model.action_at(event).is_some_and(Action::is_draw);
        for launch in frame.launches(event)? {
            model.refuse_generated(&launch, "debug the fragments of")?;
        }
        let subpass = model.subpass_at(event).filter(|subpass| subpass.colors.is_empty());
        let depth = subpass
            .and_then(Subpass::depth_or_stencil)
            .map(|target| target.view_id.into());
        let (found, place) = match (subpass, resource.or(depth.as_ref())) {
            (Some(subpass), None) if is_draw => (
                self.without_attachments(frame, event, subpass, notes)?,
                "the pass".to_owned(),
            ),
            (_, resource) => {
                let slice = frame.find_slice(Some(event.id), resource, &self.part)?;
                (
                    self.in_image(frame, slice, is_draw, notes)?,
                    format!("'{}'", model.objects().name(slice.image)),
                )
            }
        };
        found.ok_or_else(|| {
            let ([x, y], id) = (self.pixel, event.id);
            let subject = if is_draw { "event" } else { "any draw up to event" };
            QueryError::Unavailable(format!(
                "pixel ({x}, {y}) of {place} gets no such fragment from {subject} {id}: see pixel_history or trace_pixel"
            ))
        })
    }

    /// The last that passes, or else the last. `earlier` is how many belong to sub-draws that do not count.
    fn among(&self, draws: impl Iterator<Item = (Site, Vec<Fragment>)>, earlier: usize) -> Option<Chosen> {
        let is_wanted = |(index, fragment): &(usize, Fragment)| {
            fragment.identity.frag_coord.is_some()
                && *index >= earlier
                && self
                    .primitive
                    .is_none_or(|primitive| fragment.identity.primitive == Some(primitive))
                && self.fragment_index.is_none_or(|wanted| wanted == *index)
        };
        let mut numbers = FragmentNumbers::default();
        let candidates = draws.flat_map(|(site, fragments)| {
            let pixel_after = fragments.last().and_then(|last| last.after.color);
            let wanted = numbers
                .next(&site.event, fragments.len())
                .zip(fragments)
                .filter(is_wanted);
            wanted.map(move |(_, fragment)| Chosen {
                site,
                fragment,
                pixel_after,
            })
        });
        candidates.max_by_key(|chosen| chosen.fragment.failure.is_none())
    }

    /// `draws_at` gives the fragments at a sample, up to a sub-draw.
    fn at_best_sample(
        &self,
        sample_count: u32,
        mut draws_at: impl FnMut(Option<u32>, Option<u32>) -> Result<Vec<(Site, Vec<Fragment>)>>,
    ) -> Result<Option<Chosen>> {
        // An index is one of `pixel_history`, which follows the first sample.
        let given = self.part.sample.or(self.fragment_index.map(|_| 0));
        let given = given
            .map(|sample| QueryError::check_index("sample", sample, sample_count.into()))
            .transpose()?;
        let mut failing = None;
        for sample in given.map_or(0..sample_count, |sample| sample..sample + 1) {
            let sample = Some(sample).filter(|_| sample_count > 1);
            let draws = draws_at(sample, self.part.sub_draw)?;
            let mut earlier = 0;
            if let Some((sub_draw, (site, fragments))) = self.part.sub_draw.filter(|it| *it > 0).zip(draws.first()) {
                earlier =
                    match !site.event.is_generated() && fragments.iter().all(|it| it.identity.draw_index.is_some()) {
                        true => fragments
                            .iter()
                            .filter(|it| it.identity.draw_index < Some(sub_draw))
                            .count(),
                        false => draws_at(sample, Some(sub_draw - 1))?.iter().map(|it| it.1.len()).sum(),
                    };
            }
            match self.among(draws.into_iter(), earlier) {
                Some(chosen) if chosen.fragment.failure.is_none() => return Ok(Some(chosen)),
                other => failing = failing.or(other),
            }
        }
        Ok(failing)
    }

    fn in_image(
        &self,
        frame: &Inspector,
        slice: Slice,
        is_draw: bool,
        notes: &mut Vec<String>,
    ) -> Result<Option<Chosen>> {
        let model = frame.model()?;
        let is_examined = |touch: &PixelEvent| {
            touch.kind == ModificationKind::Draw && (!is_draw || touch.event.position == slice.event.position)
        };
        self.at_best_sample(slice.image_in(model.objects())?.samples, |sample, sub_draw| {
            let location = PixelLocation::new(
                model,
                Slice {
                    sample,
                    sub_draw,
                    ..slice
                },
                self.pixel,
            )?;
            let outcomes = location.history_among(frame, is_examined, notes)?;
            let passes = |fragments: &[Fragment]| fragments.iter().any(|it| it.failure.is_none());
            if let Some(last) = outcomes.iter().rfind(|it| passes(&it.fragments)) {
                model.refuse_generated(&last.touch.event, "debug the fragments of")?;
            }
            Ok(outcomes
                .into_iter()
                .filter_map(|it| Some((it.site?, it.fragments)))
                .collect())
        })
    }

    fn without_attachments(
        &self,
        frame: &Inspector,
        event: &Event,
        subpass: &Subpass,
        notes: &mut Vec<String>,
    ) -> Result<Option<Chosen>> {
        let area = subpass.render_area;
        if !area.holds(self.pixel) {
            let valid = format!(
                "the render area is {} x {} at ({}, {})",
                area.width, area.height, area.x, area.y
            );
            return Err(QueryError::bad_argument("x and y", format!("{:?}", self.pixel), valid));
        }
        let view = self.part.view.map(|view| check_view(Some(subpass), view)).transpose()?;
        let first_layer = subpass.view_mask.trailing_zeros() % u32::BITS;
        self.at_best_sample(frame.setup(event)?.fixed.multisample.samples, |sample, sub_draw| {
            let site_of = |launch: Event| Site {
                event: launch,
                pixel: self.pixel,
                sample,
                layer: view.or(self.part.layer).unwrap_or(first_layer),
                slices: [None; 3],
                color_slot: None,
            };
            frame.up_to_sub_draw(event, sub_draw, || {
                let sites = frame.launches(event)?.into_iter().map(site_of);
                sites
                    .map(|site| Ok((site, site.fragments(frame, subpass, notes)?)))
                    .collect()
            })
        })
    }
}
