//! A GPU may offer a box that the ray's range or its hit rules out, which no scene can bring about on every driver.

use glam::DAffine3;
use vkreel_codec::ids::Id;
use vkreel_commands::{Instance, MissingInputs};
use vkreel_shader::{CastRay, MetPrimitive, PrimitiveKey, RayEvent, RayFlags, RayRecord, StructureSource};

use super::casts::casts;
use super::judging::judge;
use super::results::MissReason;
use crate::structures::{BottomLevel, Bounds, PlacedInstance, Scene, Shapes, point};

/// Boxes of size 1 that start at these distances along z.
fn boxes_at(starts: &[f32]) -> Scene {
    let corners = [[-0.5, -0.5, 0.0], [0.5, 0.5, 1.0]];
    let bounds = Bounds::of(corners.map(point));
    let shapes = Shapes {
        is_opaque: true,
        positions: Vec::new(),
        triangles: Vec::new(),
        boxes: vec![corners],
        bounds,
        inactive_count: 0,
    };
    let place = |(index, start): (u32, &f32)| {
        let transform = DAffine3::from_translation(point([0.0, 0.0, *start]));
        let instance = Instance {
            mask: 1,
            ..Instance::from(&[0; 64])
        };
        PlacedInstance {
            index,
            instance,
            bottom_level: Some(0),
            transform,
            bounds: bounds.and_then(|it| it.transformed(&transform)),
        }
    };
    Scene {
        id: Id::NULL,
        inputs: Err(MissingInputs::NeverBuilt),
        instances: (0..).zip(starts).map(place).collect(),
        bottom_levels: vec![BottomLevel {
            id: Id::NULL,
            shapes: Ok(vec![shapes]),
            bounds,
        }],
    }
}

#[test]
fn a_box_that_is_offered_in_vain_is_missed_for_where_it_lies() {
    let (scene, query) = (boxes_at(&[0.0, 3.0, 5.0, 7.0, 11.0]), [0; 2]);
    let ray = CastRay {
        site: 0,
        structure: StructureSource::Unknown,
        flags: RayFlags::empty(),
        cull_mask: 1,
        origin: [0.0; 3],
        t_min: 2.0,
        direction: [0.0, 0.0, 1.0],
        t_max: 10.0,
    };
    let met = |instance, t| MetPrimitive {
        key: PrimitiveKey {
            instance,
            ..PrimitiveKey::default()
        },
        t,
        is_front_face: None,
    };
    let mut events = vec![RayEvent::QueryStart(query, ray)];
    events.extend([4, 3, 0, 1, 2].map(|instance| RayEvent::Candidate(query, met(instance, None))));
    events.extend([
        RayEvent::Generate(query, 5.5),
        RayEvent::Committed(query, met(2, Some(5.5))),
        RayEvent::QueryEnd(query, false),
    ]);
    let records = Vec::from_iter(events.into_iter().map(|event| RayRecord {
        shader: 0,
        invocation: 0,
        event,
    }));
    let verdict = judge(&casts(&records, &|_| None)[0], &scene, RayFlags::empty(), None);
    let reasons = Vec::from_iter(verdict.misses.iter().map(|it| (it.placed.index, it.causes[0].reason())));
    use MissReason::*;
    assert_eq!(
        reasons,
        [(0, BeforeTMin), (1, NoIntersection), (3, Occluded), (4, BeyondTMax)]
    );
}
