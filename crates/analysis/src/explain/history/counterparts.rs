//! Finds the fragments of a clipped draw among those of the same draw without clipping.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use vkreel_shader::{Identity, Invocation};

/// How far apart the depths of two primitives may be at a sample on the edge that they share.
const DEPTH_ALONG_AN_EDGE: f64 = 1.0 / 1024.0;

pub(super) fn primitive_of(identity: &Identity) -> [Option<u32>; 3] {
    [identity.draw_index, identity.instance_index, identity.primitive]
}

pub(super) fn depth_of(identity: &Identity) -> f64 {
    identity.frag_coord.map_or(0.0, |position| position[2].into())
}

/// For each of `all`, its index among `some`, which more clipping has left. Of several that a primitive has, it is the
/// nearest in depth.
pub(super) fn counterparts(all: &[Invocation], some: impl Iterator<Item = Identity>) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        all: all.iter().map(|it| it.identity).collect(),
        found: vec![None; all.len()],
    };
    let left = pairing.pair(
        some.enumerate(),
        |it| (primitive_of(it), it.front_facing),
        f64::INFINITY,
    );
    // Clipping moves edges a little, which can give a sample to the next primitive.
    let surface = |it: &Identity| (it.draw_index, it.instance_index, it.front_facing);
    pairing.pair(left, surface, DEPTH_ALONG_AN_EDGE);
    pairing.found
}

struct Pairing {
    all: Vec<Identity>,
    found: Vec<Option<usize>>,
}

impl Pairing {
    /// Gives those that have no partner with their key and a depth within `reach`.
    fn pair<Key: Eq + Hash>(
        &mut self,
        some: impl IntoIterator<Item = (usize, Identity)>,
        key_of: impl Fn(&Identity) -> Key,
        reach: f64,
    ) -> Vec<(usize, Identity)> {
        let mut unmatched = FxHashMap::<_, Vec<usize>>::default();
        for index in (0..self.all.len()).filter(|index| self.found[*index].is_none()) {
            unmatched.entry(key_of(&self.all[index])).or_default().push(index);
        }
        let mut left = Vec::new();
        for (index, identity) in some {
            let candidates = unmatched.entry(key_of(&identity)).or_default();
            let distance = |at: usize| {
                let other = &self.all[candidates[at]];
                let primitives = other.primitive.zip(identity.primitive);
                (
                    (depth_of(other) - depth_of(&identity)).abs(),
                    primitives.map_or(0, |(one, other)| one.abs_diff(other)),
                )
            };
            let within = (0..candidates.len()).filter(|at| !reach.lt(&distance(*at).0));
            let nearest = within.clone().find(|at| distance(*at) == (0.0, 0)).or_else(|| {
                within.min_by(|one, other| {
                    let [one, other] = [one, other].map(|at| distance(*at));
                    one.1.cmp(&other.1).then(one.0.total_cmp(&other.0))
                })
            });
            match nearest {
                Some(at) => self.found[candidates.remove(at)] = Some(index),
                None => left.push((index, identity)),
            }
        }
        left
    }
}
