//! Writes the part of a frame that a pixel or an event depends on, as a capture that stands alone.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use vkreel_analysis::model::Action;
use vkreel_analysis::values::Real;
use vkreel_analysis::{GpuAccess, GpuOptions, Inspector};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_compare::{Goal, NeededContents, Reduction};
use vkreel_files::{Destination, Output};
use vkreel_format::{Position, Reader, Record, Writer};
use vkreel_replay::GpuChoice;
use vkreel_state::keyframe::copy_records;

use super::anonymous;
use super::replayed::ReplayedContents;
use crate::Result;

/// The capture that [`reduce`] has written.
#[derive(Clone, Debug, Serialize)]
pub struct Reduced {
    pub frame: u64,
    /// In the new capture, the event after which the values are those of the original.
    pub event_id: EventId,
    /// The pixel's image, which keeps its id.
    pub resource_id: Option<ImageId>,
    /// The pixel's red, green, blue and alpha.
    pub value: Option<[Real; 4]>,
    pub draws: usize,
    pub original_draws: usize,
    /// Ray launches among them.
    pub dispatches: usize,
    pub original_dispatches: usize,
    /// The ids that the remaining draws and dispatches have in the original.
    pub kept_event_ids: Vec<EventId>,
    pub replays: u32,
    /// The replays ran out before every draw had been tried.
    pub is_cut_short: bool,
    /// The work traces rays, or could not be measured, so every buffer that has an address keeps its contents.
    pub keeps_addressed_buffers: bool,
    pub file_size: u64,
    /// Why a replay of the new capture may differ from the program.
    pub limitations: Vec<String>,
}

/// The driver is loaded into this process. `output` is written only once a replay of it has given the same values.
/// It has no command line, paths or host name, and no contents that its work does not read.
/// `progress` hears the number of each replay.
pub fn reduce(
    capture: &Reader,
    frame: Option<u64>,
    goal: &Goal,
    output: &Path,
    gpu: Option<String>,
    mut progress: impl FnMut(u32),
) -> Result<Reduced> {
    let destination = Destination::claim(output)?;
    let choice = GpuChoice::from_option(gpu.as_deref());
    let access = GpuAccess {
        options: GpuOptions {
            gpu,
            ..GpuOptions::default()
        },
        on_activity: Arc::new(|_| {}),
    };
    let original = Inspector::new(capture.clone(), frame, Some(access.clone()))?;
    let mut reduction = vkreel_compare::reduce(&original, goal, &mut progress)?;
    let count = |actions: &[Action]| {
        [true, false].map(|draws| {
            actions
                .iter()
                .filter(|it| it.runs_shaders() && it.is_draw() == draws)
                .count()
        })
    };
    let [original_draws, original_dispatches] = count(original.model()?.actions());
    let frame = original.number();
    let limitations = original.replay_limitations();
    drop(original);

    let (written, contents, event_id) = loop {
        let (written, contents) = write(capture, frame, &reduction, &destination, choice.clone())?;
        match reduction.verify(Reader::open(&written.lasting_path())?, access.clone()) {
            Ok(event_id) => break (written, contents, event_id),
            Err(error) => reduction = reduction.widened().ok_or(error)?,
        }
    };
    let [draws, dispatches] = count(&reduction.kept);
    let file_size = written.size();
    written.commit()?;
    let (resource_id, value) = reduction.pixel.unzip();
    Ok(Reduced {
        frame,
        event_id,
        resource_id,
        value,
        draws,
        original_draws,
        dispatches,
        original_dispatches,
        kept_event_ids: reduction.kept.iter().map(|action| action.event.id).collect(),
        replays: reduction.replays,
        is_cut_short: reduction.is_cut_short,
        keeps_addressed_buffers: contents.follows_addresses,
        file_size,
        limitations,
    })
}

fn write(
    capture: &Reader,
    frame: u64,
    reduction: &Reduction,
    destination: &Destination,
    gpu: GpuChoice,
) -> Result<(Output, NeededContents)> {
    let scratch = destination.begin()?;
    let mut writer = Writer::new(scratch.file(), capture.description())?;
    let records = || reduction.records.iter().cloned().map(Ok);
    if let Some(start) = start_of(capture, frame)? {
        let replayed = ReplayedContents::up_to(capture, frame, start, gpu, |_| {})?;
        let mut state = replayed.state();
        reduction.replace_unused_textures(&mut state);
        replayed.write_cut(&mut writer, (frame, &state), false, records)?;
    } else {
        copy_records(&mut writer, records())?;
    }
    writer.finish("range")?;
    let cut = Reader::open(&scratch.lasting_path())?;
    let written = destination.begin()?;
    let contents = reduction.needed_contents(&cut)?;
    anonymous::copy(capture, &cut, &written, |number, record| contents.of(number, record))?;
    Ok((written, contents))
}

/// The end of the last record that a replay executes before a frame's own, if there is one.
fn start_of(capture: &Reader, frame: u64) -> Result<Option<Position>> {
    if capture.keyframes().iter().any(|keyframe| keyframe.frame == frame) {
        let records = capture.records_to_reach(frame).map_while(Result::ok);
        return Ok(records
            .take_while(Record::is_in_keyframe)
            .last()
            .map(|record| record.end()));
    }
    Ok(capture
        .frame_index(frame)?
        .checked_sub(1)
        .map(|previous| capture.frames()[previous].end))
}
