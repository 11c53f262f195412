//! Turns rays and verdicts into the answer.

use vkreel_shader::RayFlags;

use super::casts::Cast;
use super::causes::Cause;
use super::judging::{Hit, Missed, Verdict, flag_names, judge};
use super::logging::Logged;
use super::results::{Ray, RayHit, RayInstance, RayKind, RayMiss, RayStep};
use crate::explain::add_notes;
use crate::model::{Objects, RayShader};
use crate::structures::{Scene, point};
use crate::values::Real;

pub(super) struct Describer<'a> {
    pub objects: &'a Objects,
    pub logged: &'a Logged,
    /// Those that the pipeline adds to each trace.
    pub pipeline_flags: RayFlags,
    pub instance: Option<u32>,
    pub miss_limit: usize,
}

impl Describer<'_> {
    fn shader(&self, number: u32) -> Option<RayShader> {
        let shaders = &self.logged.shaders;
        Some(RayShader::new(shaders.get(number as usize)?, shaders, self.objects))
    }

    fn instance(&self, scene: Option<&Scene>, instance: u32) -> RayInstance {
        let placed = scene.and_then(|scene| Some((scene, scene.instances.get(instance as usize)?)));
        let resource_id = placed.and_then(|(scene, placed)| Some(scene.bottom_level(placed)?.id));
        RayInstance {
            instance,
            custom_index: placed.map(|(_, placed)| placed.instance.custom_index),
            resource_id,
            name: resource_id.map(|id| self.objects.name(id)),
        }
    }

    fn hit(&self, cast: &Cast, scene: Option<&Scene>, hit: &Hit) -> RayHit {
        let (key, t) = (hit.met.key, f64::from(hit.met.t.unwrap_or(f32::NAN)));
        let face = hit.crossing.and_then(|it| it.face);
        let record = |[offset, stride, _]: [u32; 3]| {
            let first = scene?.instances.get(key.instance as usize)?.instance.record_offset;
            Some(first + key.geometry * stride + offset)
        };
        RayHit {
            instance: self.instance(scene, key.instance),
            geometry: key.geometry,
            primitive: key.primitive,
            t: Real(t),
            position: (point(cast.ray.origin) + t * point(cast.ray.direction))
                .to_array()
                .map(Real),
            is_front_face: hit.met.is_front_face,
            barycentrics: face.map(|it| it.barycentrics.map(Real)),
            record: cast.records.and_then(record),
            is_computed: hit.is_computed,
        }
    }

    fn miss(&self, cast: &Cast, scene: Option<&Scene>, missed: &Missed) -> RayMiss {
        let meeting = missed.meeting.as_ref();
        let t = meeting.map(|it| it.t).filter(|t| !t.is_nan());
        RayMiss {
            instance: self.instance(scene, missed.placed.index),
            reason: missed.causes[0].reason(),
            other_reasons: missed.causes[1..].iter().map(|it| it.reason()).collect(),
            message: missed.causes[0].sentence(&cast.ray, &missed.placed.instance, t),
            geometry: meeting.map(|it| it.key.geometry),
            primitive: meeting.map(|it| it.key.primitive),
            t: t.map(Real),
        }
    }

    /// `None` for a record that no shader can have written.
    pub fn ray(&self, index: usize, cast: &Cast, scene: Option<&Scene>, notes: &mut Vec<String>) -> Option<Ray> {
        let ray = &cast.ray;
        let verdict = match scene {
            Some(scene) => judge(cast, scene, self.pipeline_flags, self.instance),
            None => Verdict {
                hit: cast.known_hit().flatten().map(|met| Hit {
                    met,
                    crossing: None,
                    is_computed: false,
                }),
                misses: Vec::new(),
            },
        };
        add_notes(notes, doubts(index, cast, scene, &verdict));
        let logger = self.logged.loggers.get(cast.shader as usize)?.as_ref()?;
        let (file, line) = logger.sites.get(ray.site as usize)?.clone().unzip();
        let steps = cast.steps.iter().map(|step| RayStep {
            shader: step.shader.and_then(|number| self.shader(number)),
            outcome: step.outcome,
            instance: step.met.map(|it| it.key.instance),
            geometry: step.met.map(|it| it.key.geometry),
            primitive: step.met.map(|it| it.key.primitive),
            t: step.met.and_then(|it| it.t).map(Real::from),
        });
        let misses = verdict.misses.iter().take(self.miss_limit);
        Some(Ray {
            ray: index,
            parent: cast.parent,
            depth: cast.depth,
            kind: cast.records.map_or(RayKind::Query, |_| RayKind::Pipeline),
            cast_by: self.shader(cast.shader)?,
            file,
            line,
            resource_id: scene.map(|it| it.id),
            name: scene.map(|it| self.objects.name(it.id)),
            origin: ray.origin.map(Real::from),
            direction: ray.direction.map(Real::from),
            t_min: ray.t_min.into(),
            t_max: ray.t_max.into(),
            flags: flag_names(ray.flags).map(str::to_owned).collect(),
            cull_mask: ray.cull_mask,
            record_offset: cast.records.map(|it| it[0]),
            record_stride: cast.records.map(|it| it[1]),
            miss_index: cast.records.map(|it| it[2]),
            hit: verdict.hit.as_ref().map(|hit| self.hit(cast, scene, hit)),
            steps: steps.collect(),
            miss_count: verdict.misses.len(),
            misses: misses.map(|missed| self.miss(cast, scene, missed)).collect(),
        })
    }
}

/// What cannot be trusted about a ray, as sentences.
fn doubts(index: usize, cast: &Cast, scene: Option<&Scene>, verdict: &Verdict) -> impl Iterator<Item = String> + use<> {
    let ray = &cast.ray;
    let is_finite = ray.origin.iter().chain(&ray.direction).all(|it| it.is_finite());
    let is_valid = is_finite && 0.0 <= ray.t_min && ray.t_min <= ray.t_max;
    let is_known = |scene: &Scene| scene.inputs.is_ok() && scene.bottom_levels.iter().all(|it| it.shapes.is_ok());
    let is_unseen = cast.known_hit().is_none();
    let doubts = [
        (
            !is_valid,
            format!("Ray {index} is not valid: it must be finite, and its t_min must lie between 0 and its t_max."),
        ),
        (
            is_unseen,
            "No closest-hit or miss shader runs for some rays, so their hits are estimated from the geometry."
                .to_owned(),
        ),
        (
            is_unseen && !scene.is_some_and(is_known),
            format!("What ray {index} hit is not known: no shader saw it, and geometry is missing."),
        ),
        (
            verdict.misses.iter().any(|it| it.causes[0] == Cause::Unexplained),
            format!("By its geometry, ray {index} should have hit an instance that the GPU did not find."),
        ),
    ];
    doubts.into_iter().filter(|it| it.0).map(|it| it.1)
}
