//! Answers the in-application API, and processes that list targets or attach to one.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use vkreel_control::Target;
use vkreel_control::local::{Envelope, Request, TIME_LIMIT, read_line, write_line};
use vkreel_format::Attachment;
use vkreel_platform::local_socket::{LocalListener, LocalStream};
use vkreel_platform::process;

use super::table::Targets;
use crate::error::warn;

/// How often ended processes are looked for.
const TICK: Duration = Duration::from_millis(400);

/// Answers on a thread of its own, until the last clone of `targets` is dropped.
pub(crate) fn serve_requests(targets: &Arc<Targets>) -> io::Result<()> {
    let listener = LocalListener::bind(&targets.recorder.address())?;
    let targets = Arc::downgrade(targets);
    let run = move || {
        loop {
            let stream = listener.accept(TICK).ok().flatten();
            let Some(targets) = targets.upgrade() else { return };
            if stream.is_none() && !targets.has_ended_process() {
                continue;
            }
            // A request that gets no thread gets no answer, which its sender reports.
            let converse = move || {
                stream.map(|(stream, sender)| converse(&targets, &stream, sender));
                targets.forget_ended();
            };
            std::thread::Builder::new().spawn(converse).ok();
        }
    };
    std::thread::Builder::new()
        .name("requests".to_owned())
        .spawn(run)
        .map(drop)
}

fn converse(targets: &Targets, stream: &LocalStream, sender: u32) -> io::Result<()> {
    stream.set_time_limit(TIME_LIMIT)?;
    let Envelope { pid, request } = read_line(stream)?;
    let answer = match request {
        Request::Ping => Ok(json!(std::process::id())),
        // The recorder may end as soon as it sees the flag.
        Request::StopHook => return write_line(stream, &Ok::<(), String>(())).map(|()| targets.stop_hook()),
        request => {
            let served = pid.map_or_else(|| targets.admit(sender), |pid| targets.get(pid));
            let served = served.ok_or_else(|| "the process is not captured".to_owned());
            served.and_then(|served| answer(targets, &served.target, request))
        }
    };
    write_line(stream, &answer)
}

fn answer(targets: &Targets, target: &Target, request: Request) -> Result<Value, String> {
    let or_last = |path: Option<PathBuf>| {
        let last = || Some(target.capture(target.status().captures.checked_sub(1)?)?.path);
        path.or_else(last).ok_or_else(|| "there is no capture yet".to_owned())
    };
    match request {
        Request::Status => return to_json(target.status()),
        Request::Preferences => return to_json(target.preferences()),
        Request::Capture(id) => return to_json(target.capture(id)),
        Request::ShowClient => return to_json(target.show_client()),
        Request::View(path) => return to_json(view(targets, or_last(path)?).map_err(|error| error.to_string())?),
        Request::SetOption { number, value } => {
            return to_json(target.change_preferences(|preferences| preferences.options.set(number, value)));
        }
        Request::SetOptions(options) => target.change_preferences(|preferences| preferences.options = options),
        Request::SetPathTemplate(path) => target.change_preferences(|preferences| preferences.path_template = path),
        Request::SetCaptureKeys(keys) => target.change_preferences(|preferences| preferences.capture_keys = keys),
        Request::SetWindowKeys(keys) => target.change_preferences(|preferences| preferences.window_keys = keys),
        Request::MaskOverlay { and, or } => {
            target.change_preferences(|preferences| preferences.overlay = preferences.overlay & and | or);
        }
        Request::SetTitle(title) => target.set_title(title),
        Request::SetComments { path, comments } => {
            let attached = vkreel_format::attach(&or_last(path)?, Attachment::Comments, comments.as_bytes());
            attached.unwrap_or_else(|error| warn(format!("the program's comments are not stored: {error}")));
        }
        Request::ChooseWindow(handle) => target.choose_window(handle),
        Request::Trigger(count) => target.trigger(count),
        Request::AddModules(modules) => target.add_modules(modules),
        Request::Ping | Request::StopHook => {}
    }
    Ok(Value::Null)
}

fn to_json(value: impl serde::Serialize) -> Result<Value, String> {
    serde_json::to_value(value).map_err(|error| error.to_string())
}

/// Starts the viewer, and gives its pid.
fn view(targets: &Targets, path: PathBuf) -> io::Result<u32> {
    let mut viewer = process::command(&targets.options.own_command)
        .arg("view")
        .arg(path)
        .stdin(Stdio::null())
        .spawn()?;
    let pid = viewer.id();
    std::thread::spawn(move || viewer.wait());
    Ok(pid)
}
