use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish};
use vkreel_api::compare::{Change, Diff, DiffOptions, Difference, Illustration, Tolerance};
use vkreel_api::files::{Destination, check_folder};
use vkreel_api::{Error, FrameRange};

use crate::Status;
use crate::output::{self, counted};

/// Find what differs between two captures, or between two drivers on one
#[derive(clap::Args)]
#[command(
    after_help = "Draws are paired by their labels, shaders, state and data, not by their ids. Both sides are \
replayed to find the first event whose output differs. The exit status is 1 if something differs.

Examples:
  vkreel diff good.reel bad.reel --images out
  vkreel diff game.reel --frames 100 --other-frames 101
  vkreel diff game.reel --gpu nvidia --gpu llvmpipe --channel-tolerance 2/255 --pixel-share 0.1%"
)]
pub struct Args {
    /// The first capture
    file: PathBuf,
    /// The second capture; by default the first again
    other: Option<PathBuf>,
    /// The frames to compare; by default all
    #[arg(long, alias = "frame", value_name = "A[-B]")]
    frames: Option<FrameRange>,
    /// The second side's frames, if they are other ones
    #[arg(long, alias = "other-frame", value_name = "A[-B]", requires = "frames")]
    other_frames: Option<FrameRange>,
    /// A GPU's number, part of its name, or a driver's manifest; twice, for one on each side
    #[arg(long, value_name = "N|NAME")]
    gpu: Vec<String>,
    /// How far a channel of an output may be off, such as 2/255; or four values for R,G,B,A
    #[arg(long, value_name = "VALUE", value_parser = channels)]
    channel_tolerance: Option<[f64; 4]>,
    /// The share of an output's pixels that may differ, such as 0.001 or 0.1%
    #[arg(long, value_name = "SHARE", value_parser = number)]
    pixel_share: Option<f64>,
    /// The highest mean FLIP error of an image, from 0 to 1
    #[arg(long, value_name = "ERROR", value_parser = number)]
    flip: Option<f64>,
    /// Save before.png, after.png and difference.png of the first image that differs
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,
    /// Compare calls, state, shaders and supplied data only, with no GPU
    #[arg(long, conflicts_with_all = ["gpu", "channel_tolerance", "pixel_share", "flip", "images"])]
    no_replay: bool,
    /// The most differences to list [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn number(text: &str) -> Result<f64, String> {
    let percent = text.strip_suffix('%').map(|it| (it, "100"));
    let (above, below) = percent.or(text.split_once('/')).unwrap_or((text, "1"));
    let hint = |_| "give a number such as 0.01, 1% or 2/255".to_owned();
    let parse = |text: &str| text.trim().parse::<f64>().map_err(hint);
    Ok(parse(above)? / parse(below)?)
}

fn channels(text: &str) -> Result<[f64; 4], String> {
    match text.split(',').map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [all] => Ok([all; 4]),
        [red, green, blue, alpha] => Ok([red, green, blue, alpha]),
        _ => Err("give one value, or four".to_owned()),
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if args.gpu.len() > 2 {
        return Err(Error::Usage("give --gpu once for both sides, or twice".to_owned()).into());
    } else if args.other.is_none() && args.other_frames.is_none() && args.gpu.len() < 2 {
        return Err(Error::Usage("give a second capture, --other-frames, or --gpu twice".to_owned()).into());
    }
    let before = vkreel_api::open(&args.file)?;
    let after = args.other.as_deref().map_or(Ok(before.clone()), vkreel_api::open)?;
    args.images.as_deref().map(check_folder).transpose()?;
    let options = DiffOptions {
        frames: [args.frames, args.other_frames.or(args.frames)],
        worker: (!args.no_replay).then(vkreel_api::own_command),
        gpus: [args.gpu.first().cloned(), args.gpu.last().cloned()],
        tolerance: Tolerance {
            channel: args.channel_tolerance,
            pixel_share: args.pixel_share,
            flip: args.flip,
        },
        limit: args.limit,
        images: args.images.is_some(),
        alignment: false,
    };
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let mut progress = move |activity: &str| {
        spinner.set_message(activity.to_owned());
        true
    };
    let diff = vkreel_api::compare::diff(&before, &after, &options, &mut progress).map_err(Error::from)?;
    drop(progress);
    let images = args
        .images
        .as_deref()
        .zip(diff.first_output.as_ref().and_then(|output| output.images.as_ref()));
    images.map(|(folder, images)| save(folder, images)).transpose()?;
    diff.notes.iter().for_each(output::note);
    diff.limitations.iter().for_each(output::warn);
    if args.json {
        output::print_json(&diff)?;
    } else {
        print(&diff, images.map(|(folder, _)| folder))?;
    }
    Ok(match diff.first_difference {
        _ if before.damage().or(after.damage()).is_some() => Status::Failed,
        Some(_) => Status::Differs,
        None => Status::done_if(diff.limitations.is_empty()),
    })
}

fn save(folder: &Path, images: &Illustration) -> Result<(), Error> {
    let write = |name, png| Destination::claim_with_folder(&folder.join(name))?.write(png);
    write("before.png", &images.before)?;
    write("after.png", &images.after)?;
    Ok(write("difference.png", &images.difference)?)
}

fn print(diff: &Diff, image_folder: Option<&Path>) -> std::io::Result<()> {
    let frames = counted(diff.frames_compared, "frame");
    output::print(match diff.differences.len() as u64 {
        0 if diff.identical => format!("Identical over {frames}"),
        0 => format!("No difference found in {frames}, but the comparison is not complete"),
        count if diff.is_truncated => format!("The first {} in {frames}", counted(count, "difference")),
        count => format!("{} in {frames}", counted(count, "difference")),
    })?;
    for difference in &diff.differences {
        output::print(format_args!("\n{}", output::escape(heading(difference))))?;
        let kind = format!("{:?}", difference.kind).to_lowercase();
        output::print(format_args!("  {kind}: {}", output::escape(&difference.summary)))?;
        for line in difference.patch.iter().flat_map(|patch| patch.lines()) {
            output::print(format_args!("    {line}"))?;
        }
    }
    let mut rows = Vec::new();
    let mut add = |label, value| rows.push((label, value));
    if let Some(output) = &diff.first_output {
        let inputs = match output.differing_inputs.join(", ") {
            _ if output.inputs_equal => "its inputs are equal".to_owned(),
            names if names.is_empty() && !output.not_compared.is_empty() => output.not_compared.join(" "),
            names if names.is_empty() => "the images and buffers that it uses are equal before it".to_owned(),
            names => format!("these differ before it: {names}"),
        };
        let frame = output.before.frame;
        add("First output", format!("{} in frame {frame}; {inputs}", output.name));
    }
    if let Some(Difference { field, .. }) = diff.without_effect.first() {
        let count = counted(diff.without_effect.len() as u64, "difference");
        add(
            "Without effect",
            format!("{count} in constants and unread data, such as {field}; --json lists them"),
        );
    }
    if let Some(folder) = image_folder {
        add("Images", folder.display().to_string());
    }
    if let (Some(before), Some(after)) = (&diff.gpus.before, &diff.gpus.after)
        && before != after
    {
        add("GPU", format!("{before} -> {after}"));
    }
    if let Some((before, after)) = diff.time.before.zip(diff.time.after) {
        add("Frame time", format!("{before:.2} ms -> {after:.2} ms"));
    }
    let [before, after] = [diff.memory.before, diff.memory.after].map(output::bytes);
    add("Memory", format!("{before} -> {after}"));
    output::print("")?;
    output::print_labelled(rows)
}

/// Such as `Frame 3, event 20 (23 in the second): vkCmdDraw(3, 1) in 'Scene'`.
fn heading(difference: &Difference) -> String {
    let event_id = difference.event_id;
    let other = match (difference.before, difference.after) {
        _ if difference.change == Change::Added => " of the second".to_owned(),
        (Some(before), Some(after)) if before.frame != after.frame => {
            format!(" (frame {}, event {} of the second)", after.frame, after.event_id)
        }
        (_, Some(after)) if after.event_id != event_id => format!(" ({} in the second)", after.event_id),
        _ => String::new(),
    };
    let pass = difference
        .pass
        .as_ref()
        .map(|pass| format!(" in '{pass}'"))
        .unwrap_or_default();
    let more = |count: u32, noun: &str| match count {
        0 | 1 => String::new(),
        _ => format!(", and {}", counted((count - 1).into(), noun)),
    };
    let more = more(difference.event_count, "more event") + &more(difference.frame_count, "more frame");
    let Difference { frame, name, .. } = difference;
    format!("Frame {frame}, event {event_id}{other}: {name}{pass}{more}")
}
