use std::path::PathBuf;

use vkreel_api::{Info, UnfinishedSubmit};

use crate::Status;
use crate::output::{self, counted};

/// Describe a capture: its program, GPU, frames and host
#[derive(clap::Args)]
#[command(after_help = "The exit status is 3 if the file is not complete.

Examples:
  vkreel info game.reel
  vkreel info game.reel --json | jq .frames")]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// Save the thumbnail as it is stored: a JPEG from an .rdc, otherwise a PNG
    #[arg(long, value_name = "FILE")]
    thumbnail: Option<PathBuf>,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open_to_describe(&args.file)?;
    let info = vkreel_api::info(&capture)?;
    args.thumbnail
        .iter()
        .try_for_each(|path| vkreel_api::save_thumbnail(&capture, path))?;
    if args.json {
        output::print_json(&info)?;
    } else {
        output::print_labelled(rows(&info))?;
    }
    Ok(Status::after_reading(&capture))
}

/// Those with nothing to say are left out.
fn rows(info: &Info) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    let mut add = |label, value: String| rows.extend((!value.trim().is_empty()).then_some((label, value)));
    let list = |parts: &[&Option<String>]| parts.iter().copied().flatten().cloned().collect::<Vec<_>>().join(", ");
    if let Some(other) = &info.other_api {
        add("API", other.api.clone());
        add("Replay", other.message.clone());
    }
    add("Title", list(&[&info.title]));
    add("Comments", list(&[&info.comments]));
    add("Program", format!("{} {}", info.program, info.arguments.join(" ")));
    for gpu in &info.devices {
        let text = format!(
            "{}, driver {}, Vulkan {}",
            gpu.name, gpu.driver_version, gpu.api_version
        );
        add("GPU", text);
    }
    let first = info.first_frame;
    let frames = match info.frames {
        0 => "0".to_owned(),
        1 => format!("1 (frame {first})"),
        count => format!("{count} ({first} to {})", first.saturating_add(count - 1)),
    };
    add("Frames", frames);
    if let Some((width, height)) = info.host.resolution_width.zip(info.host.resolution_height) {
        add("Resolution", format!("{width} x {height}"));
    }
    add("Calls", info.calls.to_string());
    add("Submits", info.submits.to_string());
    add("Checksums", info.checksums.to_string());
    add("Keyframes", info.keyframes.len().to_string());
    add("Ended by", info.ended_by.clone());
    if info.has_thumbnail {
        add("Thumbnail", "yes (--thumbnail saves it)".to_owned());
    }
    add("Complete", if info.complete { "yes" } else { "no" }.to_owned());
    let size = output::bytes(info.file_size);
    add(
        "File",
        format!("{size}, format {}, from {}", info.format_version, info.tool),
    );
    let machine = &info.host.machine;
    let cores = machine.cores_count.map(|count| counted(count.into(), "core"));
    let memory = machine.dram_memory.map(output::bytes);
    add("Host", list(&[&machine.hostname, &machine.os_version, &machine.kernel]));
    add(
        "Hardware",
        list(&[&machine.cpu, &machine.architecture, &cores, &memory]),
    );
    add("BIOS", list(&[&machine.bios_version, &machine.bios_date]));
    add("Locale", list(&[&machine.locale]));
    for (name, count) in info.other_api.iter().flat_map(|other| &other.chunk_counts) {
        add("Chunks", format!("{count} {name}"));
    }
    for submit in &info.unfinished_submits {
        add("Never completed", describe(submit));
    }
    for limitation in &info.limitations {
        add("Not captured", limitation.clone());
    }
    let notes = info.origin.iter().filter_map(|origin| origin["notes"].as_array());
    for note in notes.flatten().filter_map(|note| note.as_str()) {
        add("Note", note.to_owned());
    }
    rows
}

fn describe(unfinished: &UnfinishedSubmit) -> String {
    let buffers = unfinished.command_buffers.iter().map(|buffer| match &buffer.name {
        Some(name) => format!(", command buffer {} {name:?}", buffer.id),
        None => format!(", command buffer {}", buffer.id),
    });
    let place = format!("submit {} of frame {}", unfinished.submit, unfinished.frame);
    format!("{place}, on queue {}{}", unfinished.queue, buffers.collect::<String>())
}
