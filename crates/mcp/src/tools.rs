//! The tools: every query that touches no file, and a few of the server's own.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use schemars::{JsonSchema, Schema, schema_for};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use vkreel_api::compare::{DiffOptions, Tolerance};
use vkreel_api::{Answer, Capture, Effect, Entry, Error, Frame, FrameRange, GpuOptions, InspectOptions, Result};
use vkreel_platform::lock;

use crate::content;
use crate::pages::Pages;

/// Opens a capture for the other tools to ask about, and counts what is in one of its frames.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OpenCapture {
    /// A `.reel`, an `.rdc` or a `.gfxr`.
    filepath: PathBuf,
    /// By default the last that ends at a boundary, else the only one.
    frame: Option<u64>,
    /// The GPU for replays: its number, part of its name, or a driver's manifest.
    gpu: Option<String>,
}

/// What differs between two captures, two frames of one, or two drivers, and the first event whose output does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DiffCaptures {
    filepath: PathBuf,
    /// By default the first again.
    other_filepath: Option<PathBuf>,
    /// By default all frames.
    frame: Option<u64>,
    /// The second side's, if it is another.
    other_frame: Option<u64>,
    /// A GPU's number, part of its name, or a driver's manifest.
    gpu: Option<String>,
    /// The second side's, if it is another.
    other_gpu: Option<String>,
    #[serde(default)]
    tolerance: Tolerance,
    /// The most differences to list; 100 by default.
    limit: Option<usize>,
}

/// The next page of a long result: the `items` or the `text` that continue what lies at `path` in it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NextPage {
    /// A result's or a page's `next_cursor`.
    cursor: String,
}

#[derive(Default)]
pub struct Tools {
    /// The open capture, and the frame that questions are about.
    open: Mutex<Option<(Arc<Capture>, Arc<Frame>)>>,
    pages: Mutex<Pages>,
}

fn takes_a_frame(entry: &Entry) -> bool {
    entry.arguments().iter().any(|argument| argument.name == "frame")
}

pub fn list() -> Vec<Tool> {
    let tool = |name: &'static str, schema: Schema| {
        let mut schema = schema.as_object().cloned().unwrap_or_default();
        let description = schema
            .shift_remove("description")
            .and_then(|it| it.as_str().map(str::to_owned));
        schema.retain(|key, _| key != "title" && key != "$schema");
        schema.entry("properties").or_insert(json!({}));
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(name, description.unwrap_or_default(), schema).with_annotations(annotations)
    };
    let of_entry = |entry: &Entry| {
        let mut schema = entry.argument_schema();
        if !takes_a_frame(entry) {
            let frame =
                json!({"type": "integer", "minimum": 0, "description": "Turns to this frame, for later tools too."});
            schema.ensure_object().entry("properties").or_insert(json!({}))["frame"] = frame;
        }
        tool(entry.name, schema)
    };
    let own = [
        ("open_capture", schema_for!(OpenCapture)),
        ("diff_captures", schema_for!(DiffCaptures)),
        ("next_page", schema_for!(NextPage)),
    ];
    let queries = vkreel_api::catalogue()
        .iter()
        .filter(|it| it.effect != Effect::UsesFiles && it.name != "open_capture");
    own.into_iter()
        .map(|(name, schema)| tool(name, schema))
        .chain(queries.map(of_entry))
        .collect()
}

fn parse<T: DeserializeOwned>(arguments: impl Into<Value>) -> Result<T> {
    serde_json::from_value(arguments.into()).map_err(|error| Error::Usage(format!("bad arguments: {error}")))
}

impl Tools {
    pub fn call(&self, name: &str, arguments: JsonObject, is_cancelled: &dyn Fn() -> bool) -> Result<CallToolResult> {
        let (answer, mut warnings) = match name {
            "next_page" => {
                let page = lock(&self.pages).at(&parse::<NextPage>(arguments)?.cursor);
                let unknown = || Error::Usage("no recent result has that cursor: ask the question again".to_owned());
                return Ok(result(page.ok_or_else(unknown)?, Vec::new()));
            }
            "open_capture" => self.open(parse(arguments)?)?,
            "diff_captures" => (diff(parse(arguments)?, is_cancelled)?, Vec::new()),
            _ => (self.ask(Entry::named(name)?, arguments, is_cancelled)?, Vec::new()),
        };
        let (value, mut blocks) = content::split(answer)?;
        // A long result is cut into pages, and its last keys may not be on the first.
        let limitations = value["limitations"].as_array().filter(|_| name != "diff_captures");
        let limitations = limitations.into_iter().flatten().filter_map(Value::as_str);
        warnings.extend(limitations.map(|text| format!("the replay may differ from the program: {text}")));
        blocks.extend(
            warnings
                .into_iter()
                .map(|warning| ContentBlock::text(format!("Warning: {warning}"))),
        );
        Ok(result(lock(&self.pages).first(value), blocks))
    }

    fn open(&self, OpenCapture { filepath, frame, gpu }: OpenCapture) -> Result<(Answer, Vec<String>)> {
        let replay = GpuOptions {
            gpu,
            ..GpuOptions::default()
        };
        let worker = Some(vkreel_api::own_command());
        let capture = Capture::open(&filepath, InspectOptions { worker, replay })?;
        let frame = capture.frame(frame)?;
        let query = match capture.is_vma_recording() {
            true => "list_frames",
            false => "open_capture",
        };
        let answer = frame.call(query, Value::Null)?;
        let damage = capture.reader().damage().map(str::to_owned);
        *lock(&self.open) = Some((capture.into(), frame));
        Ok((answer, Vec::from_iter(damage)))
    }

    fn ask(&self, entry: &Entry, mut arguments: JsonObject, is_cancelled: &dyn Fn() -> bool) -> Result<Answer> {
        if entry.effect == Effect::UsesFiles {
            return Err(Error::Usage(format!(
                "{} uses files, so it is not offered here: use vkreel inspect",
                entry.name
            )));
        }
        let number = if takes_a_frame(entry) {
            None
        } else {
            parse(arguments.remove("frame"))?
        };
        let frame = {
            let mut open = lock(&self.open);
            let (capture, frame) = open
                .as_mut()
                .ok_or_else(|| Error::Usage("no capture is open: call open_capture".to_owned()))?;
            *frame = capture.frame(number.or(Some(frame.number())))?;
            frame.clone()
        };
        Ok(frame.call_until(entry.name, arguments.into(), &mut || is_cancelled())?)
    }
}

fn diff(given: DiffCaptures, is_cancelled: &dyn Fn() -> bool) -> Result<Answer> {
    if given.other_filepath.is_none() && given.other_gpu.is_none() && given.other_frame.is_none() {
        return Err(Error::Usage("give other_filepath, other_frame or other_gpu".to_owned()));
    }
    let before = vkreel_api::open(&given.filepath)?;
    let after = given
        .other_filepath
        .as_deref()
        .map_or(Ok(before.clone()), vkreel_api::open)?;
    let options = DiffOptions {
        frames: [given.frame, given.other_frame.or(given.frame)].map(|frame| frame.map(FrameRange::single)),
        worker: Some(vkreel_api::own_command()),
        gpus: [given.gpu.clone(), given.other_gpu.or(given.gpu)],
        tolerance: given.tolerance,
        limit: given.limit,
        images: true,
        alignment: false,
    };
    let diff = vkreel_api::compare::diff(&before, &after, &options, &mut |_| !is_cancelled())?;
    Ok(Answer::of(&diff)?)
}

fn result(value: Value, mut blocks: Vec<ContentBlock>) -> CallToolResult {
    blocks.insert(0, ContentBlock::text(value.to_string()));
    CallToolResult::success(blocks)
}
