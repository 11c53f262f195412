//! Compares the entries of a pixel's history with the model's.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::case::{Checked, verify};
use crate::model::{Entry, Fragment, Ordinal, Range, Texel, Value};
use crate::program;
use crate::scene::{DEPTH_SLOT, Feature, Format};

/// For the rounding of an answer's own floats.
const TOLERANCE: f64 = 2e-6;

/// The name that a value has in vkreel's answers.
pub fn name_of(value: impl serde::Serialize) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}

pub fn is_allowed(wanted: Range, found: &Json) -> bool {
    !wanted.is_known() || found.as_f64().is_some_and(|value| wanted.allows(value, TOLERANCE))
}

pub fn is_color(wanted: Texel, found: &Json) -> bool {
    ["r", "g", "b", "a"]
        .iter()
        .zip(wanted)
        .all(|(key, range)| is_allowed(range, &found[key]))
}

/// In the channels that the attachment has, which are all that a shader's output means.
pub fn is_output(wanted: Texel, format: Format, found: &Json) -> bool {
    let channels = format.channels();
    is_color(
        std::array::from_fn(|at| channels[at].map_or(Range::UNKNOWN, |_| wanted[at])),
        found,
    )
}

/// Without geometry shaders, a device's shaders have no number of a primitive. An answer may then lack such a number,
/// if its notes speak of it.
fn is_excused(found: &Json, notes: &Json, what: &str) -> bool {
    static HAS_NUMBERS: LazyLock<bool> = LazyLock::new(|| program::has(Feature::GeometryShader).unwrap_or(true));
    found.is_null() && notes.to_string().replace('_', "-").contains(what) && !*HAS_NUMBERS
}

pub fn is_primitive(fragment: &Fragment, found: &Json, notes: &Json) -> bool {
    fragment.primitives.iter().any(|id| found == id) || is_excused(found, notes, "primitive")
}

/// How the answer shows the image.
pub struct Showing<'a> {
    /// vkreel's id of each of the model's events.
    pub event_ids: &'a [u64],
    pub color: &'a dyn Fn(Texel) -> Texel,
    /// `None` where a shader's output need not have the type of what is shown.
    pub output_format: Option<Format>,
    pub notes: &'a Json,
}

/// A fragment's wrong name would hide any wrong value after it, so names are compared last.
pub fn compare(wanted: &[Entry<'_>], found: &[Json], showing: &Showing<'_>) -> Checked {
    compare_each(wanted, found, showing, compare_entry)?;
    compare_each(wanted, found, showing, |entry, answer, showing| {
        entry
            .fragment
            .map_or(Ok(()), |(it, _)| compare_names(it, answer, showing.notes))
    })
}

fn compare_each(
    wanted: &[Entry<'_>],
    found: &[Json],
    showing: &Showing<'_>,
    compare: fn(&Entry<'_>, &Json, &Showing<'_>) -> Checked,
) -> Checked {
    let describe = |entry: &Entry<'_>| {
        let fragment = entry
            .fragment
            .map(|(it, _)| (it.sub_draw.number, it.instance.number, it.primitives[0], it.failure));
        format!("event {} {:?} {fragment:?}", showing.event_ids[entry.event], entry.kind)
    };
    let listed = |it: &Json| {
        let keys = [
            "event_id",
            "kind",
            "sub_draw",
            "instance_index",
            "primitive_id",
            "failure_reasons",
        ];
        Vec::from_iter(keys.map(|key| it[key].to_string())).join(" ")
    };
    let lists = format!(
        "wanted:\n  {}\nfound:\n  {}",
        Vec::from_iter(wanted.iter().map(describe)).join("\n  "),
        Vec::from_iter(found.iter().map(listed)).join("\n  ")
    );
    let mut found = found.iter().peekable();
    for entry in wanted {
        let id = showing.event_ids[entry.event];
        if let Some(extra) = found.next_if(|it| it["event_id"].as_u64() < Some(id)) {
            verify!(
                false,
                format!("pixel_history: an extra {} {}", extra["kind"], extra["failure_reasons"]),
                "{lists}"
            );
        }
        let Some(answer) = found.next_if(|it| it["event_id"] == id) else {
            let failure = entry.fragment.and_then(|(it, _)| it.failure);
            let kind = format!("pixel_history: a missing {} {}", name_of(entry.kind), name_of(failure));
            verify!(entry.is_optional, kind, "{lists}");
            continue;
        };
        compare(entry, answer, showing).map_err(|mut fault| {
            fault.kind.insert_str(0, "pixel_history: ");
            fault.detail = format!("{} in {answer}\n{lists}", fault.detail);
            fault
        })?;
    }
    if let Some(extra) = found.next() {
        verify!(
            false,
            format!("pixel_history: an extra {} {}", extra["kind"], extra["failure_reasons"]),
            "{lists}"
        );
    }
    Ok(())
}

fn compare_entry(wanted: &Entry<'_>, found: &Json, showing: &Showing<'_>) -> Checked {
    let kind = name_of(wanted.kind);
    verify!(
        found["kind"] == kind,
        format!("{} for {kind}", found["kind"]),
        "not {kind}"
    );
    let failure = wanted.fragment.and_then(|(it, _)| it.failure);
    let reasons = name_of(failure.as_slice());
    let is_judged = found["failure_reasons"] == reasons && found["passed"] == failure.is_none();
    verify!(
        is_judged,
        format!("{} for {reasons}", found["failure_reasons"]),
        "not {reasons}"
    );
    for (key, value) in [("pre_value", &wanted.before), ("post_value", &wanted.after)] {
        compare_value(value, &found[key], showing).map_err(|mut fault| {
            fault.kind = format!("{} in the {key} of a {kind}", fault.kind);
            fault
        })?;
    }
    if let Some((fragment, slot)) = wanted.fragment {
        let output = &found["shader_output"];
        if let (Some(colors), Some(format)) = (fragment.colors, showing.output_format.filter(|_| slot != DEPTH_SLOT)) {
            verify!(!output["r"].is_null(), "no shader_output", "not {:?}", colors[slot]);
            verify!(
                is_output(colors[slot], format, output),
                "shader_output",
                "not {:?}",
                colors[slot]
            );
        }
        if let Some(depth) = fragment.shader_depth {
            verify!(
                is_allowed(depth, &output["depth"]),
                "depth of shader_output",
                "not {depth:?}"
            );
        }
    }
    Ok(())
}

fn compare_names(fragment: &Fragment, found: &Json, notes: &Json) -> Checked {
    let is_named =
        |wanted: Ordinal, found: &Json| *found == wanted.number || (found.is_null() && !wanted.is_one_of_several);
    verify!(
        is_primitive(fragment, &found["primitive_id"], notes),
        "primitive_id",
        "not {:?}",
        fragment.primitives
    );
    verify!(
        is_named(fragment.instance, &found["instance_index"]),
        "instance_index",
        "not {:?}",
        fragment.instance
    );
    verify!(
        is_named(fragment.sub_draw, &found["sub_draw"]) || is_excused(&found["sub_draw"], notes, "sub-draw"),
        "sub_draw",
        "not {:?}",
        fragment.sub_draw
    );
    Ok(())
}

fn compare_value(wanted: &Value, found: &Json, showing: &Showing<'_>) -> Checked {
    if let Some(color) = wanted.color.map(showing.color) {
        verify!(is_color(color, found), "colour", "not {color:?}");
    }
    for (key, range) in [("depth", wanted.depth), ("stencil", wanted.stencil)] {
        verify!(
            range.is_none_or(|range| is_allowed(range, &found[key])),
            key,
            "not {range:?}"
        );
    }
    Ok(())
}
