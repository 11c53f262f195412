//! Asks vkreel a question, and compares its answer with the model.

use base64::Engine;
use serde_json::{Value as Json, json};

use super::case::{Checked, Query, Question, verify};
use super::history::{self, Showing, is_allowed, is_color, is_output, is_primitive, name_of};
use super::tool::Inspected;
use crate::model::{self, Drawn, Failure, Fragment, Model, Texel, seen_through};
use crate::scene::{Area, Aspect, DEPTH_SLOT, SIZE, Scene, buffer_name, image_name, view_name};

pub struct Asker<'a> {
    inspected: &'a Inspected,
    scene: &'a Scene,
    model: &'a Model,
    /// vkreel's id of each of the model's events.
    event_ids: Vec<u64>,
}

fn list(value: &Json) -> &[Json] {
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

    /// A question about something that the scene no longer has passes.
    pub fn check(&self, question: &Question) -> Checked {
        let needs_image = !matches!(question.query, Query::BufferData | Query::ExplainDraw);
        let has_image = self.scene.images.get(&question.place.image).is_some_and(|image| {
            let has_place = question.place.layer < image.layers() && question.place.sample < image.samples();
            has_place && image.format.has(question.aspect) && (image.view.is_some() || !question.is_through_view)
        });
        if needs_image && !has_image {
            return Ok(());
        }
        let mut events = (0..self.event_ids.len()).filter(|&index| question.event.is_none_or(|it| it == index));
        let mut draws = events
            .clone()
            .filter_map(|index| Some((index, self.model.events[index].drawn.as_ref()?)));
        match question.query {
            Query::PixelHistory => self.pixel_history(question),
            Query::Overdraw | Query::OverdrawAfterTests => self.overdraw(question),
            Query::PickPixel => events.try_for_each(|index| self.pick_pixel(question, index)),
            Query::BufferData => events.try_for_each(|index| self.buffer_data(question, index)),
            Query::ExplainDraw => draws.try_for_each(|(index, drawn)| self.explain_draw(index, drawn)),
            Query::DebugPixel => draws.try_for_each(|(index, drawn)| self.debug_pixel(question, index, drawn)),
        }
    }

    fn pixel_arguments(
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
    fn output_format(&self, question: &Question) -> Option<crate::scene::Format> {
        let format = self.scene.images[&question.place.image].format;
        let mut attachments = self.scene.passes().flat_map(|pass| pass.slots.values());
        let attached_as = attachments
            .find(|it| it.image == question.place.image)
            .map(|it| self.scene.format_of(it));
        attached_as.or(Some(format)).filter(|_| !question.is_through_view)
    }

    fn pixel_history(&self, question: &Question) -> Checked {
        let answer = self
            .inspected
            .ask("pixel_history", self.pixel_arguments(question, None))?;
        let wanted = model::history(self.scene, &self.model.events, &question.place, question.aspect);
        let showing = Showing {
            event_ids: &self.event_ids,
            color: &|texel| self.shown(question, texel),
            output_format: self.output_format(question),
        };
        history::compare(&wanted, list(&answer["modifications"]), &showing).map_err(|mut fault| {
            fault.detail += &format!("\nnotes: {}", answer["notes"]);
            fault
        })
    }

    fn pick_pixel(&self, question: &Question, index: usize) -> Checked {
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

    fn buffer_data(&self, question: &Question, index: usize) -> Checked {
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

    fn overdraw(&self, question: &Question) -> Checked {
        let after_tests = question.query == Query::OverdrawAfterTests;
        let draws = self.model.events.iter().filter_map(|event| event.drawn.as_ref());
        let draws = Vec::from_iter(draws.filter(|drawn| drawn.slot_of(&question.place).is_some()));
        if !draws.iter().any(|drawn| drawn.layers.contains(&question.place.layer)) {
            return Ok(());
        }
        let name = image_name(question.place.image);
        let arguments = json!({"resource_id": name, "layer": question.place.layer, "after_tests": after_tests, "sample_count": SIZE * SIZE});
        let answer = self.inspected.ask("analyze_overdraw", arguments)?;
        // A fragment that its own shader drops has been paid for, so it may count or not.
        let is_estimate = after_tests && answer["notes"].to_string().contains("estimates");
        let counts = |fragment: &Fragment| match fragment.failure {
            None | Some(Failure::DepthBoundsFailed | Failure::StencilTestFailed | Failure::DepthTestFailed)
                if is_estimate =>
            {
                [0, 1]
            }
            None => [1, 1],
            Some(Failure::ShaderDiscarded | Failure::SampleMasked) => [0, 1],
            Some(Failure::DepthBoundsFailed | Failure::StencilTestFailed | Failure::DepthTestFailed)
                if !after_tests =>
            {
                [u64::from(fragment.colors.is_some()), 1]
            }
            Some(_) => [0, 0],
        };
        for pixel in Area::default().pixels() {
            let fragments = draws
                .iter()
                .flat_map(|drawn| &drawn.fragments)
                .filter(|it| (it.layer, it.pixel) == (question.place.layer, pixel));
            let [least, most] = fragments
                .map(counts)
                .fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
            let hotspot = list(&answer["hotspots"]).iter().find(|it| it["pixel"] == json!(pixel));
            let count = hotspot.and_then(|it| it["count"].as_u64()).unwrap_or(0);
            let kind = format!(
                "{:?}: too {}",
                question.query,
                if count < least { "few" } else { "many" }
            );
            verify!(
                (least..=most).contains(&count),
                kind,
                "{count} at {pixel:?}, not {least} to {most}; {}",
                answer["notes"]
            );
        }
        Ok(())
    }

    fn explain_draw(&self, index: usize, drawn: &Drawn) -> Checked {
        let answer = self
            .inspected
            .ask("explain_draw", json!({"event_id": self.event_ids[index]}))?;
        let failures = Vec::from_iter(drawn.fragments.iter().map(|it| it.failure));
        let verdicts_of = |failure: &Option<Failure>| -> &[&str] {
            match failure {
                None => &["visible", "overdrawn", "unchanged", "blending", "write_mask"],
                Some(Failure::UserClipped | Failure::DepthClipped) => &["off_screen"],
                Some(Failure::BackfaceCulled) => &["culled"],
                Some(Failure::DiscardRectangle) => &["scissor"],
                // The scissor is cut to the render area.
                Some(Failure::ScissorClipped) => &["scissor", "off_screen"],
                Some(Failure::SampleMasked) => &["sample_mask", "discard"],
                Some(Failure::ShaderDiscarded) => &["discard"],

                Some(Failure::StencilTestFailed) => &["stencil"],
                Some(Failure::DepthBoundsFailed | Failure::DepthTestFailed) => &["depth"],
            }
        };
        let writes_nonetheless = drawn
            .fragments
            .iter()
            .any(|it| it.before[DEPTH_SLOT] != it.after[DEPTH_SLOT]);
        let mut allowed = match () {
            () if drawn.discards_all => vec!["rasterizer_discard", "no_vertices"],
            () if failures.is_empty() => vec!["no_vertices", "off_screen", "degenerate"],
            () if failures.contains(&None) => verdicts_of(&None).to_vec(),
            () => failures.iter().flat_map(verdicts_of).copied().collect(),
        };
        allowed.extend(verdicts_of(&None).iter().filter(|_| writes_nonetheless));
        let verdict = answer["verdict"].as_str().unwrap_or_default();
        let kind = format!("explain_draw: {verdict} for {}", allowed[0]);
        verify!(allowed.contains(&verdict), kind, "{answer}");
        Ok(())
    }

    fn debug_pixel(&self, question: &Question, index: usize, drawn: &Drawn) -> Checked {
        let fragments = drawn.fragments_at(&question.place);
        let named = question.part.filter(|&part| (part as usize) < fragments.len());
        let by_default = fragments.iter().rfind(|it| it.failure.is_none()).or(fragments.last());
        let chosen = named.map_or(by_default, |part| fragments.get(part as usize));
        let slot = drawn.slot_of(&question.place).filter(|&slot| slot != DEPTH_SLOT);
        let (Some(fragment), Some(slot), Some(format)) = (chosen, slot, self.output_format(question)) else {
            return Ok(());
        };
        let Some(colors) = fragment.colors else { return Ok(()) };
        let mut arguments = self.pixel_arguments(question, Some(index));
        (arguments["limit"], arguments["fragment_index"]) = (1.into(), named.into());
        let answer = self.inspected.ask("debug_shader_at_pixel", arguments)?;
        let keys = [
            "event_id",
            "primitive_id",
            "failure_reason",
            "output_rgba",
            "matches_untouched",
            "notes",
        ];
        let found = Json::from_iter(keys.map(|key| (key, answer[key].clone())));
        let is_same =
            is_primitive(fragment, &answer["primitive_id"]) && answer["failure_reason"] == name_of(fragment.failure);
        verify!(
            is_same,
            "debug_shader_at_pixel: another fragment",
            "not {:?} {:?} in {found}",
            fragment.primitives,
            fragment.failure
        );
        let output = colors[slot];
        verify!(
            is_output(output, format, &answer["output_rgba"]),
            "debug_shader_at_pixel: output_rgba",
            "not {output:?} in {found}"
        );
        verify!(
            answer["matches_untouched"] != false,
            "debug_shader_at_pixel: matches_untouched",
            "{found}"
        );
        Ok(())
    }
}
