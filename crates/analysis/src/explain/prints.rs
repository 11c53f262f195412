//! What shaders print with `debugPrintfEXT`, by event.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ObjectId};
use vkreel_editing::{Rewrites, RunPlan};
use vkreel_shader::{Identity, LogBuffer, MAX_LOGGING_SHADERS, Print, PrintLayout, Selection, Stage};

use crate::explain::{EventChoice, add_notes};
use crate::lookups::NameFilter;
use crate::model::{Event, Shader};
use crate::{GpuUse, Inspector, Query, QueryError, Result};

/// Room for some 300,000 short messages.
const LOG_BYTES: u64 = 16 << 20;
/// The events after one that fills the log take another run.
const MAX_RUNS: usize = 8;
const DEFAULT_LIMIT: usize = 1000;
/// In one answer, whatever its `limit`.
const MAX_MESSAGES: usize = 1 << 20;

/// What the shaders of each event print with `debugPrintfEXT`, or with `printf` in HLSL and Slang.
///
/// The shaders are the program's, or those of experiments. No validation layer is needed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListShaderPrints {
    #[serde(flatten)]
    pub events: EventChoice,
    /// Only the shaders of this stage.
    pub stage: Option<String>,
    /// Only this pixel, vertex index, global invocation id or launch id: x, and perhaps y and z.
    pub invocation: Option<Vec<u32>>,
    /// Only messages that hold this text, in any letter case.
    pub filter: Option<String>,
    /// The most messages to give of each event; 1000 by default.
    pub limit: Option<usize>,
}

/// The messages of the events whose shaders can print.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShaderPrints {
    pub events: Vec<EventPrints>,
    pub notes: Vec<String>,
}

/// The messages of one event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EventPrints {
    pub event_id: EventId,
    /// Generated commands have an entry for each sequence, and this is its first sub-draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sub_draw: Option<u32>,
    /// All that were printed, whatever the `filter` and the `limit`.
    pub message_count: u32,
    /// More were printed than the log holds, and which of them it has is up to the GPU.
    pub is_incomplete: bool,
    /// By stage and invocation, and then in the order in which they were printed.
    pub messages: Vec<ShaderPrint>,
}

/// One message, and the invocation that printed it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShaderPrint {
    pub text: String,
    pub stage: Stage,
    pub shader_resource_id: ObjectId,
    /// Null where the module has no line numbers.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub pixel: Option<[u32; 2]>,
    /// The global invocation id, the launch id or `gl_InvocationID`.
    pub invocation: Option<[u32; 3]>,
    pub vertex_index: Option<u32>,
    pub instance: Option<u32>,
    pub primitive_id: Option<u32>,
}

/// A shader's number in the log, and how its messages are read.
type NumberedLayout = (usize, PrintLayout);

/// The shaders that print, each rewritten once.
#[derive(Default)]
struct Printers {
    /// By a shader's hash, stage and entry point.
    prints: FxHashMap<(u64, Stage, String), bool>,
    /// By the address of the log too.
    rewrites: Rewrites<u64, NumberedLayout>,
    /// By the number of each.
    numbered: Vec<(Arc<Shader>, Arc<NumberedLayout>)>,
}

impl Printers {
    /// A shader without code prints nothing.
    fn prints(&mut self, shader: &Shader) -> bool {
        let key = (shader.hash, shader.stage, shader.entry_point.clone());
        let prints = || {
            Some(
                shader
                    .module()
                    .ok()?
                    .entry_point(&shader.entry_point, shader.stage)
                    .ok()?
                    .prints(),
            )
        };
        *self.prints.entry(key).or_insert_with(|| prints().unwrap_or(false))
    }

    fn logging(&mut self, shader: &Arc<Shader>, selection: Selection, buffer: LogBuffer) -> Result<Arc<Shader>> {
        let number = self.numbered.len();
        if number == MAX_LOGGING_SHADERS {
            return Err(QueryError::Unavailable(format!(
                "more than {number} shaders print: choose fewer events"
            )));
        }
        let selection = Selection {
            shader_number: number as u32,
            ..selection
        };
        let (logging, layout) = self.rewrites.get(shader, buffer.address, |entry| {
            let (words, layout) = entry.with_print_log(&selection, buffer)?;
            Ok((words, (number, layout)))
        })?;
        self.numbered
            .extend((layout.0 == number).then(|| (shader.clone(), layout)));
        Ok(logging)
    }

    fn describe(&self, print: Print) -> ShaderPrint {
        let shader = &self.numbered[print.shader_number as usize].0;
        let Identity {
            frag_coord,
            global_id,
            invocation,
            ..
        } = print.identity;
        ShaderPrint {
            text: print.text,
            stage: shader.stage,
            shader_resource_id: shader.id,
            file: print.file,
            line: print.line,
            pixel: frag_coord.map(|[x, y, ..]| [x as u32, y as u32]),
            invocation: global_id.or(invocation.map(|id| [id, 0, 0])),
            vertex_index: print.identity.vertex_index,
            instance: print.identity.instance_index,
            primitive_id: print.identity.primitive,
        }
    }
}

impl ShaderPrint {
    /// The shaders of one ray stay in their order, and so does a fragment's primitive, which is not known.
    fn place(&self) -> impl Ord + use<> {
        let id = self
            .invocation
            .or(self.pixel.map(|[x, y]| [x, y, 0]))
            .map(|[x, y, z]| [z, y, x]);
        match self.stage.traces_rays() {
            true => (Stage::RayGeneration, None, None, id),
            false => (self.stage, self.instance, self.vertex_index.or(self.primitive_id), id),
        }
    }
}

impl ListShaderPrints {
    fn selection(&self) -> Result<Selection> {
        let id = match self.invocation.as_deref() {
            None => None,
            Some(given @ ([_] | [_, _] | [_, _, _])) => {
                Some([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(0)))
            }
            Some(other) => {
                return Err(QueryError::bad_argument(
                    "invocation",
                    format!("{other:?}"),
                    "give one to three numbers",
                ));
            }
        };
        Ok(Selection {
            pixel: id.map(|[x, y, _]| [x, y]),
            vertex_index: id.map(|[x, ..]| x),
            global_id: id,
            ..Selection::default()
        })
    }

    /// Adds the events up to the first that fills the log, and gives those after it.
    fn run_once<'a>(
        &self,
        frame: &Inspector,
        events: &'a [Event],
        (printers, stage): (&mut Printers, Option<Stage>),
        found: &mut ShaderPrints,
    ) -> Result<&'a [Event]> {
        let selection = self.selection()?;
        let plan = RunPlan {
            scratch_bytes: LOG_BYTES,
            readings: events.len(),
            ..RunPlan::at(events.iter().copied())
        };
        let (readings, measured) = frame.run("logging what shaders print", &plan, |step, _| {
            let buffer = LogBuffer {
                address: step.scratch_address()?,
                size: LOG_BYTES,
            };
            let setup = step.setup()?.with_each_shader(|_, shader| {
                if stage.is_some_and(|stage| stage != shader.stage) || !printers.prints(shader) {
                    return Ok(shader.clone());
                } else if shader.stage < Stage::Fragment {
                    step.check_vertex_logging(&selection)?;
                }
                printers.logging(shader, selection, buffer)
            })?;
            step.keep_as(&setup)?;
            Ok((step.device_id(), step.read([None; 3], &[0, 4])?.1))
        })?;
        let layouts = Vec::from_iter(printers.numbered.iter().map(|(_, layout)| &layout.1));
        let filter = NameFilter::new(&self.filter);
        let mut room = MAX_MESSAGES - found.events.iter().map(|it| it.messages.len()).sum::<usize>();
        let mut counters = FxHashMap::default();
        let mut rest = events;
        for (event, (device, reading)) in events.iter().zip(readings) {
            let after @ [end, printed] = [0, 1].map(|index| measured.word(reading, index));
            let [start, printed_before] = counters.insert(device, after).unwrap_or_default();
            let prints = Vec::from_iter(PrintLayout::decode(&layouts, measured.scratch(device), [start, end]));
            let message_count = printed.wrapping_sub(printed_before);
            let is_incomplete = prints.len() < message_count as usize;
            if is_incomplete && start > 0 {
                // It may fit once it has the log to itself.
                break;
            }
            let wanted = prints.into_iter().filter(|print| filter.matches(&print.text));
            let mut messages = Vec::from_iter(wanted.map(|print| printers.describe(print)));
            messages.sort_by_key(ShaderPrint::place);
            messages.truncate(self.limit.unwrap_or(DEFAULT_LIMIT).min(room));
            room -= messages.len();
            found.events.push(EventPrints {
                event_id: event.id,
                sub_draw: frame.model()?.sub_draws_of(event).map(|own| own.start),
                message_count,
                is_incomplete,
                messages,
            });
            rest = &rest[1..];
        }
        add_notes(&mut found.notes, measured.notes);
        Ok(rest)
    }
}

impl Query for ListShaderPrints {
    const NAME: &'static str = "list_shader_prints";
    const GPU: GpuUse = GpuUse::Always;
    type Output = ShaderPrints;

    fn run(&self, frame: &Inspector) -> Result<ShaderPrints> {
        self.selection()?;
        let stage = self.stage.as_deref().map(str::parse::<Stage>).transpose()?;
        let mut printers = Printers::default();
        let mut events = Vec::new();
        for action in self.events.actions(frame.model()?)? {
            if action.runs_shaders() && !frame.is_skipped(&action.event)? {
                for launch in frame.launches(&action.event)? {
                    let shaders = frame.setup(&launch)?.shaders;
                    let mut chosen = shaders.iter().filter(|it| stage.is_none_or(|stage| stage == it.stage));
                    events.extend(chosen.any(|it| printers.prints(it)).then_some(launch));
                }
            }
        }
        let mut found = ShaderPrints {
            events: Vec::new(),
            notes: Vec::new(),
        };
        let mut rest = &events[..];
        for _ in 0..MAX_RUNS {
            rest = self.run_once(frame, rest, (&mut printers, stage), &mut found)?;
        }
        let unlisted = |first: &Event| {
            format!(
                "The events from {} on are left out, since earlier ones print too much.",
                first.id
            )
        };
        found.notes.extend(rest.first().map(unlisted));
        if found.events.iter().any(|it| it.is_incomplete) {
            found.notes.push(format!(
                "An event prints more than {LOG_BYTES} bytes can hold: choose an 'invocation'."
            ));
        }
        Ok(found)
    }
}
