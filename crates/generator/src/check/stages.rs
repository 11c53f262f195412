//! The stages of a check: the program alone, its capture, the replay and the questions.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::answers::Asker;
use super::case::{Blame, Case, Checked, Fault, Keyframe, Outcome, Query, Question, verify};
use super::tool::Tool;
use crate::model::Model;
use crate::program;
use crate::scene::Scene;

struct Files {
    executable: PathBuf,
    scene: PathBuf,
    capture: PathBuf,
}

/// Fails for a scene that the model refuses. With `suspects_driver`, a wrong answer is put down to vkreel only if the
/// driver is also right after each command of the scene, which takes a run for each. `beware` hears whose fault it is
/// if the process crashes from then on.
pub fn check(tool: &Tool, case: &Case, suspects_driver: bool, beware: fn(Blame)) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    let model = outcome.timed("model", || Model::of(&case.scene))?;
    let folder = tempfile::tempdir()?;
    let files = Files {
        executable: own_executable()?,
        scene: folder.path().join("scene.json"),
        capture: folder.path().join("scene.reel"),
    };
    std::fs::write(&files.scene, serde_json::json!({"scene": case.scene}).to_string())?;
    beware(Blame::Driver);
    let mut driver_fault = outcome.timed("program", || run_alone(&case.scene, &model));
    if driver_fault.is_none() && case.validates {
        driver_fault = outcome.timed("program, validated", || validation_error(&files))?;
    }
    if driver_fault.is_none() && !tool.without_vkreel {
        beware(Blame::Vkreel);
        let result = with_vkreel(tool, case, &model, &files, &mut outcome);
        outcome.faults.extend(result.err().map(|fault| *fault));
    }
    if suspects_driver && !outcome.faults.is_empty() && !outcome.faults.iter().any(Fault::is_device_loss) {
        // Later commands may have covered what the driver did wrong, and vkreel then only showed it.
        beware(Blame::Driver);
        let fault_in = |scene: &Scene| run_alone(scene, &Model::of(scene).ok()?);
        driver_fault = outcome.timed("program, in parts", || {
            case.scene.beginnings().iter().find_map(fault_in)
        });
    }
    if let Some(fault) = driver_fault {
        outcome.faults = vec![Fault {
            blame: Blame::Driver,
            ..fault
        }];
    }
    Ok(outcome)
}

/// Also once a new build has taken its place.
pub fn own_executable() -> Result<PathBuf> {
    let link = Path::new("/proc").join(std::process::id().to_string()).join("exe");
    Ok(if link.exists() { link } else { std::env::current_exe()? })
}

fn run_alone(scene: &Scene, model: &Model) -> Option<Fault> {
    match program::run(scene, &model.state) {
        Ok(difference) => difference.map(|difference| {
            let what = difference.split_whitespace().next().unwrap_or_default();
            Fault::new(format!("program: differs from the model: {what}"), &difference)
        }),
        Err(error) => Some(Fault::of_message("program", &format!("{error:#}"))),
    }
}

/// Runs the program in a process of its own, for what the layer prints.
fn validation_error(files: &Files) -> Result<Option<Fault>> {
    let mut command = Command::new(&files.executable);
    command.env("VK_INSTANCE_LAYERS", program::VALIDATION_LAYER);
    let output = command.arg("program").arg(&files.scene).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let error = printed
        .split("\n\n")
        .find(|message| message.contains("Validation Error"));
    let failure =
        || (!output.status.success()).then(|| Fault::of_message("program, validated", &output.status.to_string()));
    Ok(error
        .map(|message| Fault::of_validation("program", message))
        .or_else(failure))
}

fn with_vkreel(tool: &Tool, case: &Case, model: &Model, files: &Files, outcome: &mut Outcome) -> Checked {
    // One frame comes before the scene's, and one after them.
    let asked = case.scene.frames.len() as u64;
    let first = |earlier: u64| asked.saturating_sub(earlier).max(1);
    let options = match case.keyframe {
        Some(Keyframe::Captured(earlier)) => vec![format!("--frames={}-{}", first(earlier), asked + 1)],
        Some(Keyframe::EveryFrame) => vec!["--keyframe-every=1".to_owned()],
        Some(Keyframe::Trimmed(_)) | None => Vec::new(),
    };
    outcome.timed("capture", || {
        tool.capture(&files.executable, &options, &files.capture, &files.scene)
    })?;
    if let Some(Keyframe::Trimmed(earlier)) = case.keyframe {
        outcome.timed("trim", || tool.trim(&files.capture, first(earlier), asked + 1))?;
    }
    let report = outcome.timed("replay", || tool.verify(&files.capture, case.validates))?;
    if report["validation_errors"] != 0 {
        return Err(Box::new(Fault::of_validation("replay", &report.to_string())));
    }
    verify!(report["error"].is_null(), "replay: an error", "{report}");
    let checks = &report["checks"];
    verify!(
        checks["failed"] == 0 && checks["passed"] != 0,
        "replay: does not verify",
        "{report}"
    );
    let inspected = tool.inspect(&files.capture, asked, case.validates)?;
    let asker = outcome.timed("list_events", || Asker::new(&inspected, &case.scene, model))?;
    for question in &case.questions {
        let result = outcome.timed(&format!("{:?}", question.query), || ask(&asker, question));
        outcome.faults.extend(result.err().map(|fault| Fault {
            question: Some(question.clone()),
            ..*fault
        }));
        if outcome.faults.iter().any(Fault::is_device_loss) {
            break;
        }
    }
    Ok(())
}

/// A question about something that the scene no longer has passes.
fn ask(asker: &Asker<'_>, question: &Question) -> Checked {
    let needs_image = !matches!(question.query, Query::BufferData | Query::ExplainDraw);
    let has_image = asker.scene.images.get(&question.place.image).is_some_and(|image| {
        let has_place = question.place.layer < image.layers() && question.place.sample < image.samples();
        has_place && image.format.has(question.aspect) && (image.view.is_some() || !question.is_through_view)
    });
    if needs_image && !has_image {
        return Ok(());
    }
    let mut events = (0..asker.event_ids.len()).filter(|&index| question.event.is_none_or(|it| it == index));
    let mut draws = events
        .clone()
        .filter_map(|index| Some((index, asker.model.events[index].drawn.as_ref()?)));
    match question.query {
        Query::PixelHistory => asker.pixel_history(question),
        Query::Overdraw | Query::OverdrawAfterTests => asker.overdraw(question),
        Query::PickPixel => events.try_for_each(|index| asker.pick_pixel(question, index)),
        Query::BufferData => events.try_for_each(|index| asker.buffer_data(question, index)),
        Query::ExplainDraw => draws.try_for_each(|(index, drawn)| asker.explain_draw(index, drawn)),
        Query::DebugPixel => draws.try_for_each(|(index, drawn)| asker.debug_pixel(question, index, drawn)),
    }
}
