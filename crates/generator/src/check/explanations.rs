//! Compares overdraw, the verdict on a draw and the debugger's result with the model's fragments.

use serde_json::{Value as Json, json};

use super::answers::{Asker, list};
use super::case::{Checked, Query, Question, verify};
use super::history::{is_output, is_primitive, name_of};
use crate::model::{Drawn, Failure, Fragment};
use crate::scene::{Area, DEPTH_SLOT, SIZE, image_name};

impl Asker<'_> {
    pub fn overdraw(&self, question: &Question) -> Checked {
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

    pub fn explain_draw(&self, index: usize, drawn: &Drawn) -> Checked {
        let answer = self
            .inspected
            .ask("explain_draw", json!({"event_id": self.event_ids[index]}))?;
        let failures = Vec::from_iter(drawn.fragments.iter().map(|it| it.failure));
        let verdicts_of = |failure: &Option<Failure>| -> &[&str] {
            match failure {
                None => &["visible", "overdrawn", "unchanged", "blending", "write_mask"],
                // What clipping leaves may lie between samples.
                Some(Failure::UserClipped | Failure::DepthClipped) => &["off_screen", "degenerate"],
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

    pub fn debug_pixel(&self, question: &Question, index: usize, drawn: &Drawn) -> Checked {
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
        let is_same = is_primitive(fragment, &answer["primitive_id"], &answer["notes"])
            && answer["failure_reason"] == name_of(fragment.failure);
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
