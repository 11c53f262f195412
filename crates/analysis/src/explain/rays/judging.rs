//! Works out why a ray missed each instance: from the geometry and the flags, and from what its shaders really did.

use std::collections::BTreeMap;

use vkreel_commands::Instance;
use vkreel_shader::{MetPrimitive, PrimitiveKey, RayFlags};
use vulkanalia::vk::GeometryInstanceFlagsKHR as InstanceFlags;

use super::casts::{Cast, CastStep};
use super::causes::Cause;
use super::results::StepOutcome;
use crate::structures::{Crossing, EDGE_TOLERANCE, Line, PlacedInstance, Scene, point};

/// An instance is near if the ray's line passes its centre within this many of its own diagonals.
const NEAR_DIAGONALS: f64 = 2.5;
/// An inactive instance has no size, so the nearest of them count as near.
const NEAR_INACTIVE_INSTANCES: usize = 8;
/// Distances that differ by less than this part of the coordinates are the same to a GPU.
const ROUNDING: f64 = 1e-5;

/// One place where the ray's line meets a primitive.
#[derive(Clone)]
pub(super) struct Meeting {
    pub key: PrimitiveKey,
    /// Of a box that has no hit, where the line enters it.
    pub t: f64,
    /// As the geometry has it.
    pub crossing: Option<Crossing>,
    /// A shader has seen it.
    is_logged: bool,
    /// What keeps it from being the hit, in the order in which Vulkan tests that.
    pub causes: Vec<Cause>,
}

pub(super) struct Missed<'a> {
    pub placed: &'a PlacedInstance,
    /// The first is the one that counts.
    pub causes: Vec<Cause>,
    pub meeting: Option<Meeting>,
    /// From the ray's line to its centre.
    distance: f64,
}

pub(super) struct Hit {
    pub met: MetPrimitive,
    pub crossing: Option<Crossing>,
    pub is_computed: bool,
}

pub(super) struct Verdict<'a> {
    pub hit: Option<Hit>,
    pub misses: Vec<Missed<'a>>,
}

struct Judge<'a, 'b> {
    cast: &'b Cast,
    scene: &'a Scene,
    /// The ray's, and those that its pipeline adds.
    flags: RayFlags,
    line: Line,
    /// By instance.
    steps: BTreeMap<u32, Vec<CastStep>>,
}

/// With `wanted`, the misses are that instance alone, however far it is.
pub(super) fn judge<'a>(cast: &Cast, scene: &'a Scene, pipeline_flags: RayFlags, wanted: Option<u32>) -> Verdict<'a> {
    let mut judge = Judge {
        cast,
        scene,
        flags: cast.ray.flags | cast.records.map_or(RayFlags::empty(), |_| pipeline_flags),
        line: Line {
            origin: point(cast.ray.origin),
            direction: point(cast.ray.direction),
        },
        steps: BTreeMap::new(),
    };
    for step in cast.steps.iter().filter(|it| it.outcome != StepOutcome::Ran) {
        step.met
            .inspect(|met| judge.steps.entry(met.key.instance).or_default().push(*step));
    }
    let near = judge.near_instances(wanted).into_iter();
    let near = Vec::from_iter(near.map(|(distance, placed)| (distance, placed, judge.meetings(placed))));
    let meetings = || near.iter().flat_map(|(.., meetings)| meetings);
    let hit = match cast.known_hit() {
        Some(known) => known.map(|met| Hit {
            met,
            crossing: meetings().find(|it| it.key == met.key).and_then(|it| it.crossing),
            is_computed: false,
        }),
        None => nearest_possible(meetings()),
    };
    let met = hit.as_ref().map(|it| it.met);
    let is_listed = |index: u32| met.is_none_or(|it| it.key.instance != index) && wanted.is_none_or(|it| it == index);
    let missed = near.into_iter().filter(|(_, placed, _)| is_listed(placed.index));
    let mut misses =
        Vec::from_iter(missed.filter_map(|(distance, placed, all)| judge.missed(placed, distance, all, met)));
    let order = |it: &Missed| {
        it.meeting
            .as_ref()
            .map_or((1, it.distance), |meeting| (0, meeting.t.abs()))
    };
    misses.sort_by(|one, other| {
        order(one)
            .0
            .cmp(&order(other).0)
            .then(order(one).1.total_cmp(&order(other).1))
    });
    Verdict { hit, misses }
}

fn nearest_possible<'a>(meetings: impl Iterator<Item = &'a Meeting>) -> Option<Hit> {
    let is_inside = |it: &Meeting| {
        it.crossing
            .and_then(|it| it.face)
            .is_some_and(|face| face.margin() >= 0.0)
    };
    let possible = meetings.filter(|it| it.causes.is_empty() && (it.is_logged || is_inside(it)));
    possible.min_by(|one, other| one.t.total_cmp(&other.t)).map(|it| Hit {
        met: MetPrimitive {
            key: it.key,
            t: Some(it.t as f32),
            is_front_face: it.crossing.and_then(|it| Some(it.face?.is_front)),
        },
        crossing: it.crossing,
        is_computed: true,
    })
}

impl<'a> Judge<'a, '_> {
    /// Each with its distance from the line.
    fn near_instances(&self, wanted: Option<u32>) -> Vec<(f64, &'a PlacedInstance)> {
        let (mut near, mut inactive) = (Vec::new(), Vec::new());
        for placed in &self.scene.instances {
            let centre = placed.bounds.map_or(placed.transform.translation, |it| it.centre());
            let distance = self.line.distance_to(centre);
            let is_named = wanted == Some(placed.index) || self.steps.contains_key(&placed.index);
            match placed.bounds {
                Some(bounds) if distance <= NEAR_DIAGONALS * bounds.diagonal() => near.push((distance, placed)),
                _ if is_named => near.push((distance, placed)),
                Some(_) => {}
                None => inactive.push((distance, placed)),
            }
        }
        inactive.sort_by(|one, other| one.0.total_cmp(&other.0));
        near.extend(inactive.into_iter().take(NEAR_INACTIVE_INSTANCES));
        near
    }

    fn is_masked(&self, instance: &Instance) -> bool {
        instance.mask & self.cast.ray.cull_mask == 0
    }

    fn is_opaque(&self, placed: &PlacedInstance, geometry: u32) -> bool {
        let forced = [
            (self.flags.contains(RayFlags::OPAQUE_KHR), true),
            (self.flags.contains(RayFlags::NO_OPAQUE_KHR), false),
            (placed.instance.flags.contains(InstanceFlags::FORCE_OPAQUE), true),
            (placed.instance.flags.contains(InstanceFlags::FORCE_NO_OPAQUE), false),
        ];
        let own = || {
            Some(
                self.scene
                    .bottom_level(placed)?
                    .geometries()
                    .get(geometry as usize)?
                    .is_opaque,
            )
        };
        let forced = forced.into_iter().find(|it| it.0).map(|it| it.1);
        forced.or_else(own).unwrap_or(false)
    }

    fn culling(&self, placed: &PlacedInstance, crossing: &Crossing) -> Option<Cause> {
        let has_faces = !(placed.instance.flags).contains(InstanceFlags::TRIANGLE_FACING_CULL_DISABLE);
        let is_front = crossing.face.filter(|_| has_faces).map(|it| it.is_front);
        let is_opaque = self.is_opaque(placed, crossing.geometry);
        let rules = [
            (crossing.face.is_some(), "a triangle", RayFlags::SKIP_TRIANGLES_KHR),
            (crossing.face.is_none(), "a box", RayFlags::SKIP_AAB_BS_KHR),
            (
                is_front == Some(false),
                "a back face",
                RayFlags::CULL_BACK_FACING_TRIANGLES_KHR,
            ),
            (
                is_front == Some(true),
                "a front face",
                RayFlags::CULL_FRONT_FACING_TRIANGLES_KHR,
            ),
            (is_opaque, "opaque geometry", RayFlags::CULL_OPAQUE_KHR),
            (!is_opaque, "geometry that is not opaque", RayFlags::CULL_NO_OPAQUE_KHR),
        ];
        let (_, what, flag) = rules.into_iter().find(|it| it.0 && self.flags.contains(it.2))?;
        Some(Cause::Culled(what, flag_names(flag).next()?))
    }

    /// A triangle at either end of the range is outside it, and a box or a hit in one is inside.
    fn range_cause(&self, [enters, leaves]: [f64; 2], is_triangle: bool) -> Option<Cause> {
        let (t_min, t_max) = (f64::from(self.cast.ray.t_min), f64::from(self.cast.ray.t_max));
        if leaves < t_min || (is_triangle && leaves == t_min) {
            Some(Cause::BeforeTMin)
        } else {
            (enters > t_max || (is_triangle && enters == t_max)).then_some(Cause::BeyondTMax)
        }
    }

    /// All that does not depend on the ray's other hits. Where a shader has seen a primitive, that counts.
    fn meetings(&self, placed: &PlacedInstance) -> Vec<Meeting> {
        let crossings = self.scene.crossings(placed, &self.line);
        let key_of = |crossing: &Crossing| PrimitiveKey {
            instance: placed.index,
            geometry: crossing.geometry,
            primitive: crossing.primitive,
        };
        let is_query = self.cast.records.is_none();
        let mut all: Vec<Meeting> = Vec::new();
        for step in self.steps.get(&placed.index).into_iter().flatten() {
            let Some(met) = step.met else { continue };
            let crossing = crossings.iter().find(|it| key_of(it) == met.key).copied();
            let t = met.t.map(f64::from).or(crossing.map(|it| it.t[0])).unwrap_or(f64::NAN);
            let cause = match step.outcome {
                StepOutcome::Ignored if is_query => Some(Cause::NotConfirmed),
                StepOutcome::Ignored => Some(Cause::IgnoredByShader),
                StepOutcome::NoHit if is_query => Some(Cause::NotGenerated),
                StepOutcome::NoHit => Some(Cause::NotReported),
                StepOutcome::Reported => self.range_cause([t; 2], false),
                _ => None,
            };
            // A GPU may offer a box that lies outside the ray's range, and a shader can then find no hit in it.
            let out_of_range = crossing.filter(|_| step.outcome == StepOutcome::NoHit);
            let out_of_range = out_of_range.and_then(|it| self.range_cause(it.t, false));
            // An any-hit shader has the last word on a hit that was reported.
            all.pop_if(|last| last.key == met.key && last.t == t);
            all.push(Meeting {
                key: met.key,
                t,
                crossing,
                is_logged: true,
                causes: Vec::from_iter(out_of_range.or(cause)),
            });
        }
        let logged = all.len();
        for crossing in crossings {
            let key = key_of(&crossing);
            if all[..logged].iter().all(|it| it.key != key) {
                let causes = [
                    self.is_masked(&placed.instance).then_some(Cause::Mask),
                    self.range_cause(crossing.t, crossing.face.is_some()),
                    self.culling(placed, &crossing),
                ];
                all.push(Meeting {
                    key,
                    t: crossing.t[0],
                    crossing: Some(crossing),
                    is_logged: false,
                    causes: causes.into_iter().flatten().collect(),
                });
            }
        }
        all
    }

    /// Adds what the ray's hit, or its lack of one, means for another meeting.
    fn conclude(&self, meeting: &mut Meeting, hit: Option<MetPrimitive>) {
        let (ray, t) = (&self.cast.ray, meeting.t);
        let rounding = ROUNDING * (self.line.origin.length() / self.line.direction.length() + t.abs());
        let hit_t = hit.and_then(|it| Some((it.key.instance, f64::from(it.t?))));
        if let Some((instance, hit_t)) = hit_t.filter(|(_, hit_t)| t >= hit_t - rounding) {
            // Whether a shader gets to see a hit behind the nearest depends on the driver.
            let is_turned_down = matches!(
                meeting.causes[..],
                [Cause::IgnoredByShader | Cause::NotConfirmed | Cause::NotReported | Cause::NotGenerated]
            );
            let is_first = is_turned_down && t > hit_t + rounding;
            let place = if is_first { 0 } else { meeting.causes.len() };
            return meeting.causes.insert(place, Cause::Behind(instance, hit_t));
        } else if !meeting.causes.is_empty() {
            return;
        }
        let face = meeting.crossing.and_then(|it| it.face);
        let [enters, leaves] = meeting
            .crossing
            .filter(|_| !meeting.is_logged)
            .map_or([t; 2], |it| it.t);
        meeting.causes.push(match hit {
            _ if face.is_some_and(|it| it.margin() < 0.0) => Cause::OnEdge,
            _ if leaves <= f64::from(ray.t_min) + rounding => Cause::BeforeTMin,
            _ if enters >= f64::from(ray.t_max) - rounding => Cause::BeyondTMax,
            Some(hit) if self.cast.may_have_stopped_early(true) => Cause::SearchEndedOnHit(hit.key.instance),
            None if self.cast.records.is_none() && self.cast.may_have_stopped_early(false) => Cause::QueryAbandoned,
            _ if face.map_or(leaves - enters <= rounding, |it| it.margin() < EDGE_TOLERANCE) => Cause::OnEdge,
            _ => Cause::Unexplained,
        });
    }

    /// `None` if too little is known of the instance.
    fn missed(
        &self,
        placed: &'a PlacedInstance,
        distance: f64,
        mut meetings: Vec<Meeting>,
        hit: Option<MetPrimitive>,
    ) -> Option<Missed<'a>> {
        meetings.iter_mut().for_each(|it| self.conclude(it, hit));
        let rank = |it: &Meeting| it.causes.first().map(|cause| cause.rank());
        let closer =
            |one: &Meeting, other: &Meeting| rank(one).cmp(&rank(other)).then(other.t.abs().total_cmp(&one.t.abs()));
        let meeting = meetings.into_iter().max_by(closer);
        let causes = meeting.as_ref().map(|it| it.causes.clone()).unwrap_or_else(|| {
            let mask = self.is_masked(&placed.instance).then_some(Cause::Mask);
            self.why_not_crossed(placed).into_iter().chain(mask).collect()
        });
        (!causes.is_empty()).then_some(Missed {
            placed,
            causes,
            meeting,
            distance,
        })
    }

    fn why_not_crossed(&self, placed: &PlacedInstance) -> Option<Cause> {
        let Some(bottom_level) = self.scene.bottom_level(placed) else {
            return Some(match placed.instance.reference {
                0 => Cause::NullReference,
                _ => Cause::DanglingReference,
            });
        };
        let shapes = bottom_level.shapes.as_ref().ok()?;
        Some(match bottom_level.bounds {
            None => Cause::NoActivePrimitive,
            Some(_) if !placed.transform.inverse().is_finite() => Cause::SingularTransform,
            Some(_) => Cause::NotCrossed(shapes.iter().map(|it| it.inactive_count).sum()),
        })
    }
}

/// By bit.
const FLAG_NAMES: [&str; 11] = [
    "OPAQUE",
    "NO_OPAQUE",
    "TERMINATE_ON_FIRST_HIT",
    "SKIP_CLOSEST_HIT_SHADER",
    "CULL_BACK_FACING_TRIANGLES",
    "CULL_FRONT_FACING_TRIANGLES",
    "CULL_OPAQUE",
    "CULL_NO_OPAQUE",
    "SKIP_TRIANGLES",
    "SKIP_AABBS",
    "FORCE_OPACITY_MICROMAP_2_STATE",
];

pub(super) fn flag_names(flags: RayFlags) -> impl Iterator<Item = &'static str> {
    let set = (0..)
        .zip(FLAG_NAMES)
        .filter(move |(bit, _)| flags.bits() >> bit & 1 != 0);
    set.map(|(_, name)| name)
}
