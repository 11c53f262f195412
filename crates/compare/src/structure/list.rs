//! The list of differences, in which one that recurs appears once.

use rustc_hash::FxHashMap;
use vkreel_codec::ids::ObjectId;

use super::findings::Finding;
use crate::frame::{Frame, hash_of};
use crate::{Change, Difference, Kind, Place};

/// The number of a pair of frames, and of a row of their steps.
pub(crate) type Order = (u64, usize);

/// A step of a frame.
pub(crate) type Site<'a> = (&'a Frame, usize);

#[derive(Default)]
pub(crate) struct List {
    pub limit: usize,
    pub is_truncated: bool,
    entries: Vec<Listed>,
    /// By what was found.
    same: FxHashMap<u64, usize>,
    /// By the field and the kind of step, for values that change from frame to frame.
    alike: FxHashMap<u64, usize>,
}

struct Listed {
    first: Order,
    last: Order,
    difference: Difference,
}

pub(crate) fn place((frame, step): Site, resource_id: Option<ObjectId>) -> Place {
    Place {
        frame: frame.model.number(),
        event_id: frame.action(step).event.id,
        resource_id,
    }
}

impl Difference {
    /// With no values.
    pub(crate) fn new(
        kind: Kind,
        change: Change,
        places: [Option<Place>; 2],
        site: Option<Site>,
        summary: String,
    ) -> Self {
        let ([before, after], action) = (places, site.map(|(frame, step)| (&frame.model, frame.action(step))));
        let Place { frame, event_id, .. } = before.or(after).unwrap_or_default();
        let pass = action.and_then(|(model, action)| Some(&model.passes()[model.pass_at(&action.event)?]));
        Self {
            frame,
            event_id,
            kind,
            change,
            before,
            after,
            name: action.map(|(_, action)| action.name()).unwrap_or_default(),
            pass: pass.map(|pass| pass.name.clone()),
            field: String::new(),
            summary,
            before_value: Default::default(),
            after_value: Default::default(),
            patch: None,
            event_count: 1,
            frame_count: 1,
        }
    }
}

impl List {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, order: Order, change: Change, sites: [Option<Site>; 2], finding: &Finding) {
        let Some(site @ (frame, step)) = sites[0].or(sites[1]) else {
            return;
        };

        let [.., labels, shaders] = frame.steps[step].keys;
        let shape = (labels, shaders);
        let own_shape = (change != Change::Changed).then_some(shape);
        let same = hash_of(&(finding.kind, change, &finding.field, &finding.values, own_shape));
        let alike = hash_of(&(finding.kind, change, &finding.field, &finding.constants, shape));
        let of_earlier_frame = self
            .alike
            .get(&alike)
            .filter(|index| self.entries[**index].first.0 != order.0);
        if let Some(index) = self.same.get(&same).or(of_earlier_frame).copied() {
            let known = &mut self.entries[index];
            known.difference.event_count += u32::from(known.first.0 == order.0 && known.last != order);
            known.difference.frame_count += u32::from(known.last.0 != order.0);
            known.last = order;
            self.alike.entry(alike).or_insert(index);
            return;
        }
        let places = [0, 1].map(|side| sites[side].map(|site| place(site, finding.resources[side])));
        let mut difference = Difference::new(finding.kind, change, places, Some(site), finding.summary.clone());
        [difference.before_value, difference.after_value] = finding.values.clone();
        (difference.field, difference.patch) = (finding.field.clone(), finding.patch.clone());
        let index = self.entries.len();
        if self.push(order, difference) {
            self.same.insert(same, index);
            self.alike.entry(alike).or_insert(index);
        }
    }

    /// Says whether there was room.
    pub fn push(&mut self, order: Order, difference: Difference) -> bool {
        self.is_truncated |= self.entries.len() >= self.limit;
        self.entries.extend((!self.is_truncated).then_some(Listed {
            first: order,
            last: order,
            difference,
        }));
        !self.is_truncated
    }

    /// An output that differs is listed whatever the limit, after what else differs at its step.
    pub fn finish(mut self, output: Option<(Order, Difference)>) -> Vec<Difference> {
        self.entries.extend(output.map(|(first, difference)| Listed {
            first,
            last: first,
            difference,
        }));
        self.entries.sort_by_key(|entry| entry.first);
        self.entries.into_iter().map(|entry| entry.difference).collect()
    }
}
