//! Compares two captures frame by frame.

use std::ffi::OsString;

use vkreel_analysis::{QueryError, Result};
use vkreel_codec::ids::EventId;
use vkreel_format::{FrameRange, Reader};
use vkreel_state::{Details, Object};

use crate::frame::{Frame, Frames, Step};
use crate::outputs::{Found, Remote, Search, SideWorker, StructureFindings};
use crate::structure::{Aligned, List, Lists, PieceCache};
use crate::{Change, Diff, Difference, Kind, Place, Progress, Tolerance};

const DEFAULT_LIMIT: usize = 100;
/// How many frames of the longer capture are tried as the counterpart of one of the shorter.
const LOOK_AHEAD: usize = 8;
const SIDES: [&str; 2] = ["first", "second"];

/// What a diff compares, and how much it tells.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// Of each side. By default all or, where the captures begin at different frames, those that both hold.
    pub frames: [Option<FrameRange>; 2],
    /// The command line that runs `vkreel`. Without it nothing is replayed, so outputs are not compared.
    pub worker: Option<Vec<OsString>>,
    /// For each side: a GPU's number, part of its name, or a driver's manifest.
    pub gpus: [Option<String>; 2],
    /// For outputs. Calls, state and supplied data are always compared exactly.
    pub tolerance: Tolerance,
    /// The most differences to list; 100 by default.
    pub limit: Option<usize>,
    /// Gives pictures of the first output that differs.
    pub images: bool,
    /// Gives the steps of the first pair of frames side by side.
    pub alignment: bool,
}

/// Starts the process for one side, given [`DiffOptions::worker`] and that side's capture.
pub type StartWorker = fn(&[OsString], &Reader) -> Result<Box<dyn SideWorker>>;

/// Compares two captures. `progress` hears what is being done, and cancels by answering false.
pub fn diff(
    [before, after]: [&Reader; 2],
    options: &DiffOptions,
    start_worker: StartWorker,
    progress: &mut Progress,
) -> Result<Diff> {
    options.tolerance.check()?;
    let readers = [before, after];
    let mut result = Diff::default();
    let ranges = ranges(readers, options.frames, &mut result.notes)?;
    let mut sides = [Frames::new(before, ranges[0])?, Frames::new(after, ranges[1])?];
    let start = |worker: &[OsString], side: usize| {
        start_worker(worker, readers[side]).map(|worker| Remote::new(worker, options.gpus[side].clone()))
    };
    let start_both = |worker| -> Result<_> { Ok([start(worker, 0)?, start(worker, 1)?]) };
    let remotes = options.worker.as_deref().map(start_both).transpose()?;
    let mut search = remotes.map(|remotes| Search::new(remotes, options.tolerance, options.images));
    let list = || List::new(options.limit.unwrap_or(DEFAULT_LIMIT).max(1));
    let mut lists = Lists {
        differences: list(),
        without_effect: list(),
        idle_constants: Default::default(),
    };
    let mut found = None::<Found>;
    let mut memory = [0; 2];
    let mut is_searching = search.is_some();
    let (mut has_failed, mut has_skipped_data) = (false, false);
    let mut piece_cache = PieceCache::default();
    let is_one_capture = before.input()?.is_same_file(after.input()?) && ranges[0] == ranges[1];

    while let Some(frames) = next_pair(&mut sides, &mut lists.differences, result.frames_compared)? {
        if !progress(&format!("comparing frame {}", frames[0].model.number())) {
            return Err(QueryError::Cancelled);
        }
        let aligned = Aligned::new(frames.each_ref(), result.frames_compared);

        if options.alignment && result.frames_compared == 0 {
            let event = |side: usize, step: Option<usize>| step.map(|step| frames[side].action(step).event.id);
            result.alignment = aligned
                .rows
                .iter()
                .map(|row| [event(0, row[0]), event(1, row[1])])
                .collect();
        }
        result.frames_compared += 1;
        memory = [0, 1].map(|side| allocated(&frames[side]).max(memory[side]));
        // Once an output differs, so may all that follows it, and only measuring each frame could tell the causes.
        let pieces = match found {
            Some(_) => Vec::new(),
            None => aligned.differing_pieces(&mut piece_cache, !is_searching),
        };
        let is_hidden = |step: &Step| step.reads_addresses || step.finds_structures || !step.structures.is_empty();
        has_skipped_data |= found.is_some() && frames[0].steps.iter().any(is_hidden);
        let (mut agreed, mut found_here, mut structures) = (0, None, StructureFindings::default());
        if let Some(search) = search.as_mut().filter(|_| is_searching) {
            match search.look_in(&aligned, &pieces, sides.iter().any(|side| side.left == 0), progress) {
                Ok(results) => {
                    (found_here, structures) = results;
                    agreed = found_here.as_ref().map_or(usize::MAX, |found| found.order.1);
                    is_searching = found_here.is_none();
                }
                Err(QueryError::Cancelled) => return Err(QueryError::Cancelled),
                Err(error) => {
                    result
                        .limitations
                        .push(format!("Outputs were not compared from here on: {error}"));
                    (is_searching, has_failed) = (false, true);
                }
            }
        } else if search.is_none() && ranges.iter().any(|it| it.first > 0) {
            let traces = |step: &Step| step.finds_structures || !step.structures.is_empty();
            let sentence =
                "Acceleration structures that were built before the compared frames need a replay to be compared.";
            structures
                .not_compared
                .extend(frames[0].steps.iter().any(traces).then(|| (0, sentence.to_owned())));
        }
        if let Some(event) = frames[0].model.unknown_events().next().filter(|_| search.is_none()) {
            let sentence = format!(
                "Not all that event {} uses is known, so it needs a replay to be compared.",
                event.id
            );
            structures.not_compared.push((0, sentence));
        }
        let mut has_cause = aligned.compare(&mut lists, agreed)?;
        let mut further = aligned.addressed_findings(&pieces)?;
        // In one capture, structures differ only as a result of outputs that do.
        if !is_one_capture {
            further.append(&mut structures.findings);
            for (_, sentence) in structures.not_compared {
                result
                    .limitations
                    .extend((!result.limitations.contains(&sentence)).then_some(sentence));
                has_failed = true;
            }
        }
        has_cause |= further.iter().any(|(row, _)| *row == agreed);
        if let Some(found) = &mut found_here {
            found.output.inputs_equal &= !has_cause;
            further.extend(found.rebindings.drain(..).filter(|_| !has_cause).map(|it| (agreed, it)));
        }
        further
            .iter()
            .for_each(|(row, finding)| aligned.add(&mut lists, agreed, (*row, finding)));
        found = found.or(found_here);
        if lists.differences.is_truncated && !is_searching {
            break;
        }
    }

    if let [Some(first), Some(second)] = readers.map(|reader| reader.summary().devices.first().map(|it| &it.name))
        && first != second
        && options.gpus[0] == options.gpus[1]
    {
        let advice = "To compare the GPUs, replay one capture on both.";
        result.notes.push(format!(
            "The captures were made on different GPUs, {first} and {second}. {advice}"
        ));
    }
    if has_skipped_data && !is_one_capture {
        let note = "Data behind addresses and acceleration structures are compared only up to the first frame whose output differs.";
        result.notes.push(note.to_owned());
    }
    let mut times = [0, 1].map(|side| captured_times(readers[side], ranges[side]));
    for (side, reader) in SIDES.iter().zip(readers) {
        result
            .limitations
            .extend(reader.damage().map(|damage| format!("The {side} capture: {damage}")));
    }
    if let Some(search) = search {
        let remotes = search.remotes;
        result.replays = search.replays;
        result.gpus = remotes.each_ref().map(|remote| remote.gpu.clone()).into();
        match found {
            Some(_) => result.notes.extend(search.notes),
            None => result.limitations.extend(search.notes),
        }

        for (side, remote) in SIDES.iter().zip(&remotes) {
            let named = |text| format!("The {side} replay: {text}");
            result.limitations.extend(remote.limitations.iter().map(named));
        }
        if is_one_capture {
            times = remotes.each_ref().map(|remote| remote.milliseconds.clone());
        }
    }
    let (output, first_output) = found
        .map(|found| ((found.order, found.difference), found.output))
        .unzip();
    let is_truncated = lists.differences.is_truncated;
    let differences = lists.differences.finish(output);
    result.without_effect = lists.without_effect.finish(None);
    let identical = differences.is_empty() && !has_failed;
    let first_difference = differences.first().cloned();
    let time = times.map(median).into();
    let memory = memory.into();
    Ok(Diff {
        identical,
        first_difference,
        differences,
        is_truncated,
        first_output,
        time,
        memory,
        ..result
    })
}

fn ranges(readers: [&Reader; 2], given: [Option<FrameRange>; 2], notes: &mut Vec<String>) -> Result<[FrameRange; 2]> {
    let held = |side: usize| match (readers[side].frames().first(), readers[side].frames().last()) {
        (Some(first), Some(last)) => Ok(FrameRange {
            first: first.number,
            last: last.number,
        }),
        _ => {
            let cause = readers[side].damage().unwrap_or("the program submitted no work");
            Err(QueryError::Capture(format!(
                "the {} capture holds no whole frame: {cause}",
                SIDES[side]
            )))
        }
    };
    let held = [held(0)?, held(1)?];
    let shared = FrameRange {
        first: held[0].first.max(held[1].first),
        last: held[0].last.min(held[1].last),
    };
    if given == [None; 2] && held[0].first != held[1].first && shared.first <= shared.last {
        notes.push(format!(
            "Only frames {} to {} are compared, which both captures hold.",
            shared.first, shared.last
        ));
        return Ok([shared; 2]);
    }
    Ok([0, 1].map(|side| given[side].unwrap_or(held[side])))
}

/// The next two frames that stand for each other. Frames that only one side has are listed on the way.
fn next_pair(sides: &mut [Frames; 2], list: &mut List, number: u64) -> Result<Option<[Frame; 2]>> {
    let longer = usize::from(sides[1].left > sides[0].left);
    let surplus = sides[longer].left - sides[1 - longer].left;
    let [first, second] = sides;
    std::thread::scope(|scope| {
        let reading = scope.spawn(|| first.read_ahead(1));
        second
            .read_ahead(1)
            .and(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    let skipped = match sides[1 - longer]
        .ahead
        .front()
        .map(|frame| [frame.key(0), frame.key(2)])
    {
        None => surplus,
        Some(keys) if surplus > 0 && sides[longer].ahead.front().is_some_and(|frame| frame.key(0) != keys[0]) => {
            sides[longer].read_ahead(1 + surplus.min(LOOK_AHEAD))?;
            let find = |level, key| {
                sides[longer]
                    .ahead
                    .iter()
                    .take(1 + surplus)
                    .position(|frame| frame.key(level) == key)
            };
            find(0, keys[0]).or_else(|| find(2, keys[1])).unwrap_or(0)
        }
        Some(_) => 0,
    };
    if let Some(frame) = sides[longer].ahead.front().filter(|_| skipped > 0) {
        let (change, verb) = [(Change::Removed, "removed"), (Change::Added, "added")][longer];
        let mut places = [None; 2];
        places[longer] = Some(Place {
            frame: frame.model.number(),
            event_id: EventId::new(1),
            resource_id: None,
        });
        let summary = format!("{skipped} frame{} {verb}", if skipped == 1 { " is" } else { "s are" });
        let difference = Difference::new(Kind::Call, change, places, None, summary);
        list.push(
            (number, 0),
            Difference {
                name: "frame".to_owned(),
                frame_count: skipped as u32,
                ..difference
            },
        );
        (0..skipped).for_each(|_| drop(sides[longer].take()));
    }
    Ok(sides[0].take().zip(sides[1].take()).map(Into::into))
}

fn allocated(frame: &Frame) -> u64 {
    let size = |object: &Object| {
        if let Details::Memory(memory) = &object.details {
            memory.size
        } else {
            0
        }
    };
    frame
        .model
        .objects()
        .living()
        .into_iter()
        .map(size)
        .fold(0, u64::saturating_add)
}

/// A capture's first frame has none, as it holds the program's start or lacks a beginning.
fn captured_times(reader: &Reader, range: FrameRange) -> Vec<f64> {
    let timed = reader
        .frames()
        .windows(2)
        .filter(|pair| range.contains(pair[1].number) && pair[0].time > 0);
    timed
        .map(|pair| pair[1].time.saturating_sub(pair[0].time) as f64 / 1e6)
        .collect()
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied()
}
