//! Asks vkreel about pixels and buffers, and compares its answers with the model.

use base64::Engine;
use serde_json::{Value as Json, json};

use super::case::{Checked, Question, verify};
use super::history::{self, Showing, is_allowed, is_color};
use super::tool::Inspected;
use crate::model::{self, Model, Texel, seen_through};
use crate::scene::{Aspect, Format, Scene, buffer_name, image_name, view_name};

pub struct Asker<'a> {
    pub inspected: &'a Inspected,
    pub scene: &'a Scene,
    pub model: &'a Model,
    /// vkreel's id of each of the model's events.
    pub event_ids: Vec<u64>,
}

pub fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl<'a> Asker<'a> {
    pub fn new(inspected: &'a Inspected, scene: &'a Scene, model: &'a Model) -> Checked<Self> {
        let answer = inspected.ask("list_events", json!({}))?;
        let mut listed = list(&answer["events"]).iter();
        let mut id_of =
            |name| listed.find(|it| it["name"].as_str().is_some_and(|it| it.starts_with(name)))?["event_id"].as_u64();
        let event_ids = Vec::from_iter(model.events.iter().map_while(|event| id_of(event.name)));
        verify!(
            event_ids.len() == model.events.len(),
            "list_events: an event is missing",
            "{answer}"
        );
        Ok(Self {
            inspected,
            scene,
            model,
            event_ids,
        })
    }

    pub fn pixel_arguments(
        &self,
        Question {
            place,
            aspect,
            is_through_view,
            ..
        }: &Question,
        event: Option<usize>,
    ) -> Json {
        let image = &self.scene.images[&place.image];
        json!({
            "resource_id": if *is_through_view { view_name(place.image) } else { image_name(place.image) },
            "event_id": event.map(|index| self.event_ids[index]),
            "x": place.pixel[0],
            "y": place.pixel[1],
            "mip": (!is_through_view).then(|| image.mip()),
            "layer": place.layer,
            "sample": image.is_multisampled.then_some(place.sample),
            "aspect": aspect,
        })
    }

    fn shown(&self, question: &Question, texel: Texel) -> Texel {
        let image = &self.scene.images[&question.place.image];
        match image.view.as_ref().filter(|_| question.is_through_view) {
            Some(view) => seen_through(view, image.format, texel),
            None => texel,
        }
    }

    /// The format whose channels a shader's output is checked in, if every pass writes the image in its own.
    pub fn output_format(&self, question: &Question) -> Option<Format> {
        let format = self.scene.images[&question.place.image].format;
        let mut attachments = self.scene.passes().flat_map(|pass| pass.slots.values());
        let attached_as = attachments
            .find(|it| it.image == question.place.image)
            .map(|it| self.scene.format_of(it));
        attached_as.or(Some(format)).filter(|_| !question.is_through_view)
    }

    pub fn pixel_history(&self, question: &Question) -> Checked {
        let answer = self
            .inspected
            .ask("pixel_history", self.pixel_arguments(question, None))?;
        let wanted = model::history(self.scene, &self.model.events, &question.place, question.aspect);
        let showing = Showing {
            event_ids: &self.event_ids,
            color: &|texel| self.shown(question, texel),
            output_format: self.output_format(question),
            notes: &answer["notes"],
        };
        history::compare(&wanted, list(&answer["modifications"]), &showing).map_err(|mut fault| {
            fault.detail += &format!("\nnotes: {}", answer["notes"]);
            fault
        })
    }

    pub fn pick_pixel(&self, question: &Question, index: usize) -> Checked {
        let (event, mut arguments) = (&self.model.events[index], self.pixel_arguments(question, Some(index)));
        let mut texel = event.after.texel(&question.place);
        if let Some((drawn, sub_draw)) = event
            .drawn
            .as_ref()
            .zip(question.part)
            .filter(|(drawn, part)| drawn.sub_draws > 1.max(*part))
        {
            arguments["sub_draw"] = sub_draw.into();
            texel = drawn.texel_before(&question.place, sub_draw + 1).unwrap_or(texel);
        }
        let answer = self.inspected.ask("pick_pixel", arguments)?;
        let wanted = &self.shown(question, texel);
        let agrees = match question.aspect {
            Aspect::Color => is_color(*wanted, &answer["rgba"]),
            other => is_allowed(wanted[other.channels().start], &answer["rgba"]["r"]),
        };
        verify!(
            agrees,
            format!("pick_pixel: {:?} after {}", question.aspect, event.name),
            "not {wanted:?} in {answer}"
        );
        Ok(())
    }

    pub fn buffer_data(&self, question: &Question, index: usize) -> Checked {
        let arguments = json!({"resource_id": buffer_name(question.buffer, question.is_through_view), "event_id": self.event_ids[index]});
        let answer = self.inspected.ask("get_buffer_data", arguments)?;
        let bytes = base64::prelude::BASE64_STANDARD.decode(answer["data"].as_str().unwrap_or_default());
        let event = &self.model.events[index];
        if let Some(difference) = event
            .after
            .difference_in_buffer(question.buffer, &bytes.unwrap_or_default())
        {
            verify!(
                false,
                format!("get_buffer_data: after {}", event.name),
                "{difference} at event {}",
                answer["event_id"]
            );
        }
        Ok(())
    }
}
