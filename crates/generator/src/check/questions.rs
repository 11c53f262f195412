//! Picks how a seed's scene is captured, and the questions that are most likely to get a wrong answer.

use super::case::{Case, Keyframe, Query, Question};
use crate::generate::{self, Device};
use crate::model::{Event, Kind, Model, Place, history};
use crate::random::Random;
use crate::scene::{Area, Aspect, BUFFERS, Scene};

/// How many places are looked at for each that is asked about.
const CANDIDATES: usize = 3;

pub fn case_of(seed: u64, device: &Device) -> Case {
    let (random, scene) = (Random::new(seed, 3), generate::scene(seed, device));
    let earlier_frames = random.index(scene.frames.len()) as u64;
    let keyframes = [
        Keyframe::Captured(earlier_frames),
        Keyframe::Trimmed(earlier_frames),
        Keyframe::EveryFrame,
    ];
    let keyframe = random.sometimes(30, || Some(random.pick(&keyframes)));
    // A capture of some frames need not keep a view or an alias that they do not use.
    let has_views = matches!(keyframe, None | Some(Keyframe::EveryFrame));
    let questions = Model::of(&scene).map(|model| questions(&random, &scene, &model, has_views));
    Case {
        keyframe,
        validates: device.abilities.has_validation_layer && random.percent(10),
        questions: questions.unwrap_or_default(),
        scene,
    }
}

fn questions(random: &Random, scene: &Scene, model: &Model, has_views: bool) -> Vec<Question> {
    let events = || model.events.iter().enumerate();
    let any_event = || random.any(events().map(|(index, _)| index));
    let any_draw = || {
        random.any(
            events()
                .filter(|(_, event)| event.drawn.is_some())
                .map(|(index, _)| index),
        )
    };
    let is_transfer = |event: &Event| {
        event
            .writes
            .iter()
            .any(|it| !matches!(it.kind, Kind::Clear | Kind::Discard))
    };
    let any_transfer = || random.any(events().filter(|(_, event)| is_transfer(event)).map(|(index, _)| index));
    let about = |query, index: usize| {
        let place = place_reached(random, scene, &model.events[index])?;
        let image = &scene.images[&place.image];
        let may_use_view = has_views && image.view.is_some() && matches!(query, Query::PixelHistory | Query::PickPixel);
        Some(Question {
            query,
            event: Some(index),
            place,
            aspect: random.pick(image.format.aspects()),
            is_through_view: may_use_view && random.percent(40),
            part: random.sometimes(
                if matches!(query, Query::PickPixel | Query::DebugPixel) {
                    50
                } else {
                    0
                },
                || Some(random.below(2)),
            ),
            buffer: 0,
        })
    };
    let of_frame = |question| Question {
        event: None,
        ..question
    };
    let length = |it: &Question| history(scene, &model.events, &it.place, it.aspect).len();
    let longest_history = |index: &dyn Fn() -> Option<usize>| {
        let candidates = (0..CANDIDATES).filter_map(|_| about(Query::PixelHistory, index()?));
        candidates.max_by_key(length).map(of_frame)
    };
    let buffer = |event| Question {
        query: Query::BufferData,
        event: Some(event),
        buffer: random.index(BUFFERS),
        is_through_view: has_views && random.percent(25),
        ..Question::default()
    };
    let changes_buffers = events().filter(|(_, event)| event.before.buffers != event.after.buffers);
    let overdraw = || {
        let question = about(random.pick(&[Query::Overdraw, Query::OverdrawAfterTests]), any_draw()?)?;
        (!scene.images[&question.place.image].is_multisampled).then(|| of_frame(question))
    };
    let explain = || {
        Some(Question {
            query: Query::ExplainDraw,
            event: Some(any_draw()?),
            ..Question::default()
        })
    };
    // Those that only read come last, to show any state that the others left changed.
    let questions = [
        longest_history(&any_draw),
        random.sometimes(70, || longest_history(&any_transfer)),
        random.sometimes(12, overdraw),
        random.sometimes(15, explain),
        random.sometimes(10, || {
            about(Query::DebugPixel, any_draw()?).filter(|it| it.aspect == Aspect::Color)
        }),
        any_draw().and_then(|index| about(Query::PickPixel, index)),
        any_event().and_then(|index| about(Query::PickPixel, index)),
        random
            .any(changes_buffers.map(|(index, _)| index))
            .or_else(any_event)
            .map(buffer),
    ];
    questions.into_iter().flatten().collect()
}

/// Mostly a sample that the event writes or tries to, and sometimes one that it must leave alone.
fn place_reached(random: &Random, scene: &Scene, event: &Event) -> Option<Place> {
    let (image, reached) = match &event.drawn {
        Some(drawn) => (
            random.any(drawn.targets.into_iter().flatten())?,
            random.any(&drawn.fragments).map(|it| (it.layer, it.sample, it.pixel)),
        ),
        None => {
            let write = random.any(&event.writes)?;
            let sample = random.below(scene.images[&write.image].samples());
            (
                write.image,
                Some((random.pick(&write.layers), sample, random.any(write.area.pixels())?)),
            )
        }
    };
    let (layers, samples) = (scene.images[&image].layers(), scene.images[&image].samples());
    let anywhere = (
        random.below(layers),
        random.below(samples),
        random.any(Area::default().pixels())?,
    );
    let (layer, sample, pixel) = reached.filter(|_| random.percent(88)).unwrap_or(anywhere);
    Some(Place {
        image,
        layer,
        sample,
        pixel,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::Failure;
    use crate::scene::Feature;

    #[test]
    fn the_histories_that_are_asked_for_have_every_kind_of_entry_and_mostly_known_values() {
        let (device, mut features) = (Device::ideal(), BTreeSet::new());
        let (mut kinds, mut failures, mut colors) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for seed in (0..2000).step_by(10) {
            let Case { scene, questions, .. } = case_of(seed, &device);
            let model = Model::of(&scene).unwrap();
            features.extend(scene.features());
            for question in questions.iter().filter(|it| it.query == Query::PixelHistory) {
                for entry in history(&scene, &model.events, &question.place, question.aspect) {
                    kinds.insert(entry.kind);
                    failures.extend(entry.fragment.and_then(|(it, _)| it.failure));
                    colors.extend(entry.after.color.map(|texel| texel[0]));
                }
            }
        }
        assert_eq!(Vec::from_iter(features), Feature::ALL);
        assert_eq!(Vec::from_iter(kinds), Kind::ALL);
        assert_eq!(Vec::from_iter(failures), Failure::ALL);
        let close = colors.iter().filter(|it| it.high - it.low < 0.02).count();
        assert!(close * 4 > colors.len() * 3, "{close} of {}", colors.len());
    }
}
