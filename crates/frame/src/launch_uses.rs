//! Gathers what a run has measured at each launch into the use of whole events.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{ElementUse, Event, EventUse, FrameModel, MeasuredUse, RangeUse, Result, UsageScanner};

const MAX_STRAY_ADDRESSES: usize = 16;

impl MeasuredUse {
    /// `launches` are those of `events`, each with its use or, as a clause, why that was not measured.
    pub fn of_launches(
        model: &FrameModel,
        events: &[&Event],
        launches: impl Iterator<Item = (Event, Result<EventUse, String>)>,
    ) -> Result<Self> {
        let mut all = Self::not_measured("the run ended before it");
        all.events
            .extend(events.iter().map(|it| (it.position, Ok(EventUse::default()))));
        for (launch, used) in launches {
            let stores = used.iter().flat_map(|it| &it.ranges).filter(|it| it.mode.writes);
            for range in stores.filter(|it| model.objects.descriptor_memory.of(it.buffer).is_some()) {
                all.descriptor_stores.entry(range.buffer).or_insert(launch.id);
            }
            match (
                all.events.get_mut(&launch.position),
                launch.sequence,
                used.map(EventUse::sorted),
            ) {
                (Some(Ok(whole)), Some(index), Ok(used)) => _ = whole.sequences.insert(index, used),
                (Some(whole @ Ok(_)), _, used) => *whole = used,
                _ => {}
            }
        }
        for event in events.iter().filter(|it| it.is_generated()) {
            let joined = all.joined(model, event)?;
            if let Some(Ok(whole)) = all
                .events
                .get_mut(&event.position)
                .filter(|_| !joined.generated.is_empty())
            {
                *whole = EventUse {
                    sequences: std::mem::take(&mut whole.sequences),
                    ..joined
                };
            }
        }
        Ok(all)
    }

    /// What the sequences of an event use together.
    fn joined(&self, model: &FrameModel, event: &Event) -> Result<EventUse> {
        let possible = model.state(event)?.possible_shaders()?;
        let (mut all, mut seen) = (EventUse::default(), FxHashSet::default());
        let mut scanner = UsageScanner::measured(model, self);
        for (index, own) in self.at(event).into_iter().flat_map(|it| &it.sequences) {
            let state = model.state(&event.in_sequence(*index))?;
            let shaders = state.shaders()?;
            let place = |own: usize| {
                possible
                    .iter()
                    .position(|it| shaders.get(own).is_some_and(|own| Arc::ptr_eq(it, own)))
            };
            all.elements.extend(own.elements.iter().filter_map(|it| {
                Some(ElementUse {
                    shader: place(it.shader)?,
                    ..*it
                })
            }));
            all.ranges.extend(own.ranges.iter().filter_map(|it| {
                Some(RangeUse {
                    shader: place(it.shader)?,
                    ..it.clone()
                })
            }));
            all.structures.extend(
                own.structures
                    .iter()
                    .filter_map(|(shader, id)| Some((place(*shader)?, *id))),
            );
            all.stray_addresses.extend(&own.stray_addresses);
            for sentence in state.blind_spots() {
                all.blind_spots
                    .extend((!all.blind_spots.contains(&sentence)).then_some(sentence));
            }
            scanner.scan(&state.event, &mut |usage, stage, ids| {
                let uses = ids.iter().map(|id| (usage, stage, *id));
                all.generated.extend(uses.filter(|used| seen.insert(*used)));
            })?;
        }
        Ok(all.sorted())
    }
}

impl EventUse {
    fn sorted(mut self) -> Self {
        self.elements.sort_unstable();
        self.elements.dedup();
        self.ranges
            .sort_unstable_by_key(|it| (it.shader, it.buffer, it.bytes.start, it.site));
        self.ranges.dedup();
        self.structures.sort_unstable();
        self.stray_addresses.sort_unstable();
        self.stray_addresses.dedup();
        self.stray_addresses.truncate(MAX_STRAY_ADDRESSES);
        self
    }
}
