//! Finds the events that write NaN, infinite or negative values.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_editing::{QueryKind, Rewrites, RunPlan, RunStep, Setup};
use vkreel_schema::{Numeric, format_info};
use vkreel_shader::{EntryPoint, OutputCheck, Stage};
use vulkanalia::vk;

use super::{Finding, FindingCategory, Findings, Rule, Severity, checked_actions, summary};
use crate::explain::{add_notes, counted, previous};
use crate::lookups::color_blends;
use crate::model::{Action, Event, Subpass, Usage, UsageScanner};
use crate::values::Named;
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Each draw that is examined needs a pipeline of its own.
const EXAMINED_DRAWS: usize = 64;
/// Three counts and a pixel, for each of up to eight attachments.
const WORDS: usize = 4 * 8;
const KINDS: [&str; 3] = ["NaN", "infinite", "negative"];

rules! {
    NAN: High Correctness "nan_output" "NaN is written"
        "Step through it in the shader debugger, which names the first NaN and the first infinity.";
    INFINITE: Medium Correctness "infinite_output" "an infinity is written"
        "Step through it in the shader debugger, which names the first NaN and the first infinity.";
    NEGATIVE_UNSIGNED: Medium Correctness "negative_output" "negative values go to an unsigned format"
        "Clamp the output with max(value, 0.0).";
    NEGATIVE: Low Correctness "negative_output" "negative values are written"
        "If it is a colour, clamp it: pow, log and sqrt make NaN of it.";
}

/// Finds the draws and dispatches that write NaN, infinite or negative values, and the images that hold them.
///
/// Every fragment's output is checked, so a value is also found where the format clamps it or a later draw covers it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DiagnoseNegativeValues {
    /// An action, a label or the beginning of a pass; by default the whole frame.
    pub event_id: Option<EventId>,
}

/// Where the checked events write NaN, infinite or negative values.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InvalidValues {
    pub summary: String,
    /// `NEGATIVE_VALUES_DETECTED` or `NO_ANOMALIES_FOUND`.
    pub scan_result: String,
    pub findings: Vec<Finding>,
    /// The floating-point images that hold such values after they are last written.
    pub affected_targets: Vec<AffectedTarget>,
    pub notes: Vec<String>,
}

/// A floating-point image that is left with NaN, infinite or negative values.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AffectedTarget {
    pub resource_id: ImageId,
    pub name: String,
    pub format: Named<vk::Format>,
    pub size: [u32; 2],
    /// Of the `sample_count` pixels of one mip level and layer.
    pub nan_count: u64,
    pub inf_count: u64,
    pub negative_count: u64,
    pub sample_count: u64,
    /// Null if the image had them before the first event that was checked.
    pub first_introduced_at: Option<Introduction>,
}

/// The event that brings invalid values into an image.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Introduction {
    pub event_id: EventId,
    pub name: String,
}

fn numeric(format: vk::Format) -> Option<Numeric> {
    Some(format_info(format)?.component('R')?.numeric)
}

/// `kind` is an index in [`KINDS`]. A normalised format clamps all but NaN, as it is meant to.
fn rule(kind: usize, format: vk::Format) -> Option<Rule> {
    match (kind, numeric(format)?) {
        (0, _) => Some(NAN),
        (1, Numeric::Sfloat | Numeric::Ufloat) => Some(INFINITE),
        (2, Numeric::Ufloat) => Some(NEGATIVE_UNSIGNED),
        (2, Numeric::Sfloat) => Some(NEGATIVE),
        _ => None,
    }
}

/// The draw with a shader that checks its outputs, and writes none; `None` if it has none to check.
fn checking(
    step: &mut RunStep,
    subpass: &Subpass,
    address: Option<u64>,
    rewrites: &mut Rewrites<(Vec<OutputCheck>, Option<u64>)>,
) -> Result<Option<Setup>> {
    let Some(setup) = step.repeatable_setup()? else {
        return Ok(None);
    };
    let state = step.model().state(&step.event)?;
    let mut checks = vec![OutputCheck::default(); (subpass.color_slots as usize).min(WORDS / 4)];
    for (target, blend) in color_blends(Some(subpass), &setup.fixed) {
        let is_stored = |at: usize| {
            format_info(*target.format).is_some_and(|info| info.component(['R', 'G', 'B', 'A'][at]).is_some())
        };
        let channels =
            std::array::from_fn(|at| blend.writes() && blend.write_mask.bits() >> at & 1 != 0 && is_stored(at));
        let location = state.output_location(target.slot);
        location
            .and_then(|it| checks.get_mut(it as usize))
            .into_iter()
            .for_each(|check| {
                *check = OutputCheck {
                    channels,
                    finds_negative: rule(2, *target.format).is_some(),
                }
            });
    }
    let Some(shader) = setup
        .shader(Stage::Fragment)
        .filter(|_| checks.iter().any(|check| check.channels.contains(&true)))
    else {
        return Ok(None);
    };
    if setup.has_side_effects() {
        step.note("Draws whose shaders write memory cannot run twice, so only what they leave in images was checked.");
        return Ok(None);
    }
    let check = |entry: &EntryPoint| Ok((entry.with_output_checks(&checks, address)?, ()));
    let (shader, _) = rewrites.get(shader, (checks.clone(), address), check)?;
    Ok(Some(setup.with_shader(shader).without_writes()))
}

/// One run finds the draws that have such fragments, and another counts them by kind and attachment.
fn check_outputs(
    frame: &Inspector,
    actions: &[&Action],
    findings: &mut Findings,
    notes: &mut Vec<String>,
) -> Result<()> {
    let model = frame.model()?;
    let mut rewrites = Rewrites::default();
    let mut draws = Vec::new();
    for (action, subpass) in actions.iter().filter_map(|it| Some((it, model.subpass_at(&it.event)?))) {
        draws.extend(
            frame
                .launches(&action.event)?
                .into_iter()
                .map(|launch| (launch, subpass)),
        );
    }
    let plan = RunPlan::at(draws.iter().map(|draw| draw.0)).with(QueryKind::Samples, 1);
    let (slots, measured) = frame.run("checking fragments' outputs", &plan, |step, index| {
        let setup = checking(step, draws[index].1, None, &mut rewrites)?;
        let slot = setup.map(|setup| step.count_samples(&setup)).transpose()?;
        step.keep().map(|()| slot)
    })?;
    // The first draw of each shader and target stands for the rest.
    let mut groups = Vec::<(Event, &Subpass, Vec<EventId>)>::new();
    let mut places = FxHashMap::default();
    for ((event, subpass), _) in draws
        .iter()
        .zip(slots)
        .filter(|(_, slot)| slot.is_some_and(|slot| measured.samples(slot) > 0))
    {
        let key = (
            frame.setup(event)?.fragment_shader()?.hash,
            Vec::from_iter(subpass.colors.iter().map(|it| it.resource_id)),
        );
        let place = *places.entry(key).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.2.push(event.id),
            None => groups.push((*event, subpass, vec![event.id])),
        }
    }
    add_notes(notes, measured.notes);
    if groups.len() > EXAMINED_DRAWS {
        notes.push(format!(
            "{} shaders have such outputs, of which the first {EXAMINED_DRAWS} are listed.",
            groups.len()
        ));
        groups.truncate(EXAMINED_DRAWS);
    }
    let mut plan = RunPlan::at(groups.iter().map(|group| group.0)).with(QueryKind::Samples, 1);
    plan.scratch_bytes = (4 * WORDS * EXAMINED_DRAWS) as u64;
    let (devices, measured) = frame.run("counting invalid outputs", &plan, |step, index| {
        let address = step.scratch_address()? + (4 * WORDS * index) as u64;
        if let Some(setup) = checking(step, groups[index].1, Some(address), &mut rewrites)? {
            step.run_for_side_effects(&setup)?;
        }
        step.keep().map(|()| step.device_id())
    })?;
    for (index, ((event, subpass, event_ids), device)) in groups.iter().zip(devices).enumerate() {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&measured.scratch(device)[4 * WORDS * index..][..4 * WORDS]);
        let state = frame.model()?.state(event)?;
        for (target, counts) in subpass.colors.iter().filter_map(|it| {
            Some((
                it,
                words.as_chunks::<4>().0.get(state.output_location(it.slot)? as usize)?,
            ))
        }) {
            for (kind, rule) in (0..3)
                .filter(|kind| counts[*kind] > 0)
                .filter_map(|kind| Some((kind, rule(kind, *target.format)?)))
            {
                let (fragments, [x, y]) = (counted(counts[kind], "fragment"), [counts[3] & 0xffff, counts[3] >> 16]);
                let detail = format!(
                    "Event {} gives '{}' {} values in {fragments}. Pixel ({x}, {y}) gets an invalid value.",
                    event.id, target.name, KINDS[kind]
                );
                event_ids
                    .iter()
                    .for_each(|id| findings.add(rule, *id, Some(target.resource_id.into()), detail.clone()));
            }
        }
    }
    Ok(())
}

/// Also finds what blending and storage writes bring in, by halving the events that write an image.
fn scan_images(frame: &Inspector, actions: &[&Action], findings: &mut Findings) -> Result<Vec<AffectedTarget>> {
    let (model, mut writers, mut affected) = (frame.model()?, BTreeMap::<ImageId, Vec<&Action>>::new(), Vec::new());
    let measured = frame.frame_use_in_replay()?;
    let mut scanner = UsageScanner::measured(model, &measured);
    let numeric_of = |id| numeric(model.objects().image(id)?.format);
    let holds_floats = |id: &&ObjectId| matches!(numeric_of(**id), Some(Numeric::Sfloat | Numeric::Ufloat));
    for action in actions {
        scanner.scan(&action.event, &mut |usage, _, ids| {
            let written = ids
                .iter()
                .filter(|_| matches!(usage, Usage::ColorTarget | Usage::ShaderWrite | Usage::ShaderReadWrite));
            written
                .filter(holds_floats)
                .for_each(|id| writers.entry(id.cast()).or_default().push(action));
        })?;
    }
    for (image, writers) in writers {
        let slice = frame.first_slice(&writers[writers.len() - 1].event, image)?;
        let counts_at = |event: &Event| match frame.read_texels(&slice.after(event)) {
            Ok(texels) => Ok(Some(texels.statistics())
                .map(|it| [it.nan_texels, it.infinite_texels, it.negative_texels])
                .unwrap_or_default()),
            Err(QueryError::Unavailable(_)) => Ok([0; 3]),
            Err(other) => Err(other),
        };
        let counts = counts_at(&slice.event)?;
        let Some(kind) = counts.iter().position(|count| *count > 0) else {
            continue;
        };
        let name = model.objects().name(image);
        let code = rule(kind, slice.format).map(|rule| rule.code);
        let known = findings
            .list
            .iter()
            .find(|it| it.resource_id == Some(image.into()) && Some(it.code.as_str()) == code);
        let mut culprit = known.map(|finding| model.action(finding.event_id)).transpose()?;
        let at_start = if culprit.is_some() {
            0
        } else {
            counts_at(previous(model, &writers[0].event))?[kind]
        };
        if let Some(rule) = rule(kind, slice.format).filter(|_| culprit.is_none()) {
            let mut range = 0..writers.len() - 1;
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                match counts_at(&writers[middle].event)?[kind] == at_start {
                    true => range.start = middle + 1,
                    false => range.end = middle,
                }
            }
            culprit = Some(writers[range.start]).filter(|_| counts[kind] != at_start);
            let when = if culprit.is_some() {
                ""
            } else {
                ", as many as before the event"
            };
            let detail = format!(
                "'{name}' ends up with {} values in {}{when}.",
                KINDS[kind],
                counted(counts[kind], "pixel")
            );
            findings.add(rule, culprit.unwrap_or(writers[0]).event.id, Some(image.into()), detail);
        }
        let [nan_count, inf_count, negative_count] = counts;
        affected.push(AffectedTarget {
            resource_id: image,
            name,
            format: Named(slice.format),
            size: slice.size,
            nan_count,
            inf_count,
            negative_count,
            sample_count: u64::from(slice.size[0]) * u64::from(slice.size[1]),
            first_introduced_at: culprit.map(|action| Introduction {
                event_id: action.event.id,
                name: action.name(),
            }),
        });
    }
    Ok(affected)
}

impl Query for DiagnoseNegativeValues {
    const NAME: &'static str = "diagnose_negative_values";
    const GPU: GpuUse = GpuUse::Always;
    type Output = InvalidValues;

    fn run(&self, frame: &Inspector) -> Result<InvalidValues> {
        let actions = checked_actions(frame.model()?, self.event_id)?;
        let mut findings = Findings::default();
        let mut notes = Vec::new();
        check_outputs(frame, &actions, &mut findings, &mut notes)?;
        let affected_targets = scan_images(frame, &actions, &mut findings)?;
        let findings = findings.sorted();
        let scan_result = match findings.is_empty() {
            true => "NO_ANOMALIES_FOUND".to_owned(),
            false => "NEGATIVE_VALUES_DETECTED".to_owned(),
        };
        Ok(InvalidValues {
            summary: summary(&findings),
            scan_result,
            findings,
            affected_targets,
            notes,
        })
    }
}
