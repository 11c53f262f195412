//! Which resource of one capture stands for which of the other, and so which addresses mean the same.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use vkreel_analysis::model::{Event, FrameModel};
use vkreel_analysis::values::little_endian;
use vkreel_codec::ids::{AnyId, ObjectId};
use vkreel_state::{Details, Object};

use crate::frame::hash_of;

/// Bytes that are compared at once before their words are.
const CHUNK: usize = 256;

pub(crate) struct Counterparts {
    /// By the first side's id.
    seconds: FxHashMap<ObjectId, ObjectId>,
    firsts: FxHashMap<ObjectId, ObjectId>,
    /// All that the first side's buffers span.
    addresses: Range<u64>,
}

/// A hash of how a resource was made; `None` for other objects.
fn shape(object: &Object) -> Option<u64> {
    Some(match &object.details {
        Details::Buffer(it) => hash_of(&(it.size, it.usage)),
        Details::Image(it) => hash_of(&(it.format, it.extent, it.mips, it.layers, it.usage)),
        Details::Structure(it) => it.info.size,
        _ => return None,
    })
}

impl Counterparts {
    /// Resources are paired in the order of their making: first those with the same name and shape, then with the same
    /// name, then with the same shape, and then the rest.
    pub fn new(models: [&FrameModel; 2]) -> Self {
        let mut unpaired = models.map(|model| model.objects().living());
        unpaired.iter_mut().for_each(|all| all.retain(|it| shape(it).is_some()));
        let spans = unpaired[0].iter().filter_map(|it| {
            let buffer = models[0].objects().buffer(it.id)?;
            Some(buffer.address?..buffer.address?.saturating_add(buffer.size))
        });
        let addresses = spans.reduce(|all, it| all.start.min(it.start)..all.end.max(it.end));
        let mut seconds = FxHashMap::default();
        for (by_name, by_shape) in [(true, true), (true, false), (false, true), (false, false)] {
            let key = |it: &Object| {
                let name = it.name.clone().filter(|_| by_name);
                (name.is_some() || by_shape || !by_name).then(|| (it.object_type, name, shape(it).filter(|_| by_shape)))
            };
            let mut waiting = FxHashMap::<_, VecDeque<&Object>>::default();
            unpaired[1]
                .drain(..)
                .for_each(|it| waiting.entry(key(it)).or_default().push_back(it));
            unpaired[0].retain(|first| {
                let second = key(first).and_then(|key| waiting.get_mut(&Some(key))?.pop_front());
                seconds.extend(second.map(|second| (first.id, second.id)));
                second.is_none()
            });
            unpaired[1].extend(waiting.into_values().flatten());
            unpaired[1].sort_unstable_by_key(|it| it.id);
        }
        Self {
            firsts: seconds.iter().map(|(first, second)| (*second, *first)).collect(),
            seconds,
            addresses: addresses.unwrap_or_default(),
        }
    }

    /// Of a resource of the first side.
    pub fn second(&self, first: impl AnyId) -> Option<ObjectId> {
        self.seconds.get(&first.into()).copied()
    }

    /// A resource of either side and its counterpart, in the order of the sides.
    pub fn pair_of(&self, side: usize, id: impl AnyId) -> Option<[ObjectId; 2]> {
        let first = if side == 0 {
            id.into()
        } else {
            *self.firsts.get(&id.into())?
        };
        Some([first, self.second(first)?])
    }

    /// Whether the second stands for another resource than the first.
    pub fn are_others(&self, [first, second]: [ObjectId; 2]) -> bool {
        self.second(first) != Some(second)
    }

    fn is_same_place(&self, models: [&FrameModel; 2], events: [&Event; 2], addresses: [u64; 2]) -> bool {
        let places = || {
            let [first, second] = [0, 1].map(|side| models[side].buffer_place(events[side], addresses[side]));
            let (first, second) = first.zip(second)?;
            Some(
                first.byte_offset == second.byte_offset
                    && self.second(first.resource_id)? == second.resource_id.untyped(),
            )
        };
        self.addresses.contains(&addresses[0]) && places() == Some(true)
    }

    /// Makes the second side's bytes agree with the first's wherever both hold the address of the same place.
    pub fn equalise_pointers(&self, models: [&FrameModel; 2], events: [&Event; 2], first: &[u8], second: &mut [u8]) {
        let length = first.len().min(second.len()) * usize::from(!self.addresses.is_empty());
        for chunk in (0..length)
            .step_by(CHUNK)
            .map(|start| start..length.min(start + CHUNK + 4))
        {
            if first[chunk.clone()] == second[chunk.clone()] {
                continue;
            }
            for start in chunk.step_by(4).filter(|start| start + 8 <= length) {
                let bytes = start..start + 8;
                let addresses = [first, second].map(|it| little_endian(&it[bytes.clone()]));
                if addresses[0] != addresses[1] && self.is_same_place(models, events, addresses) {
                    second[bytes.clone()].copy_from_slice(&first[bytes]);
                }
            }
        }
    }
}

/// An address as the user reads it; `None` if it lies in no buffer.
pub(super) fn name_address(model: &FrameModel, event: &Event, address: u64) -> Option<String> {
    let place = model.buffer_place(event, address)?;
    Some(format!(
        "'{}' + {}",
        model.objects().name(place.resource_id),
        place.byte_offset
    ))
}
