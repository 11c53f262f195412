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
        output::print_table(
            &[],
            rows(&info).into_iter().map(|(label, value)| [label.to_owned(), value]),
        )?;
    }
    Ok(Status::after_reading(&capture))
}

fn rows(info: &Info) -> Vec<(&'static str, String)> {
    let host = &info.host;
    let machine = &info.host.machine;
    let list = |parts: &[Option<String>]| parts.iter().flatten().cloned().collect::<Vec<_>>().join(", ");
    let frames = match info.frames {
        0 => "0".to_owned(),
        1 => format!("1 (frame {})", info.first_frame),
        count => format!(
            "{count} ({} to {})",
            info.first_frame,
            info.first_frame.saturating_add(count - 1)
        ),
    };
    let mut rows = vec![
        ("Title", info.title.clone().unwrap_or_default()),
        ("Comments", info.comments.clone().unwrap_or_default()),
        ("Program", format!("{} {}", info.program, info.arguments.join(" "))),
    ];
    rows.extend(info.devices.iter().map(|device| {
        (
            "GPU",
            format!(
                "{}, driver {}, Vulkan {}",
                device.name, device.driver_version, device.api_version
            ),
        )
    }));
    let resolution = host.resolution_width.zip(host.resolution_height);
    rows.extend([
        ("Frames", frames),
        (
            "Resolution",
            resolution
                .map(|(width, height)| format!("{width} x {height}"))
                .unwrap_or_default(),
        ),
        ("Calls", info.calls.to_string()),
        ("Submits", info.submits.to_string()),
        ("Checksums", info.checksums.to_string()),
        ("Keyframes", info.keyframes.len().to_string()),
        ("Ended by", info.ended_by.clone()),
        (
            "Thumbnail",
            if info.has_thumbnail {
                "yes (--thumbnail saves it)"
            } else {
                ""
            }
            .to_owned(),
        ),
        ("Complete", if info.complete { "yes" } else { "no" }.to_owned()),
        (
            "File",
            format!(
                "{}, format {}, from {}",
                output::bytes(info.file_size),
                info.format_version,
                info.tool
            ),
        ),
        (
            "Host",
            list(&[
                machine.hostname.clone(),
                machine.os_version.clone(),
                machine.kernel.clone(),
            ]),
        ),
        (
            "Hardware",
            list(&[
                machine.cpu.clone(),
                machine.architecture.clone(),
                machine.cores_count.map(|count| counted(count.into(), "core")),
                machine.dram_memory.map(output::bytes),
            ]),
        ),
        ("BIOS", list(&[machine.bios_version.clone(), machine.bios_date.clone()])),
        ("Locale", machine.locale.clone().unwrap_or_default()),
    ]);
    if let Some(other) = &info.other_api {
        rows.splice(0..0, [("API", other.api.clone()), ("Replay", other.message.clone())]);
        rows.extend(
            other
                .chunk_counts
                .iter()
                .map(|(name, count)| ("Chunks", format!("{count} {name}"))),
        );
    }
    rows.extend(
        info.unfinished_submits
            .iter()
            .map(|submit| ("Never completed", describe(submit))),
    );
    rows.extend(
        info.limitations
            .iter()
            .map(|limitation| ("Not captured", limitation.clone())),
    );
    let notes = info
        .origin
        .iter()
        .filter_map(|origin| origin["notes"].as_array())
        .flatten();
    rows.extend(notes.filter_map(|note| Some(("Note", note.as_str()?.to_owned()))));
    rows.retain(|(_, value)| !value.trim().is_empty());
    rows
}

fn describe(
    UnfinishedSubmit {
        frame,
        submit,
        queue,
        command_buffers,
    }: &UnfinishedSubmit,
) -> String {
    let buffers = command_buffers.iter().map(|buffer| match &buffer.name {
        Some(name) => format!(", command buffer {} {name:?}", buffer.id),
        None => format!(", command buffer {}", buffer.id),
    });
    format!(
        "submit {submit} of frame {frame}, on queue {queue}{}",
        buffers.collect::<String>()
    )
}
