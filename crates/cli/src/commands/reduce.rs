use std::path::PathBuf;

use vkreel_api::compare::Goal;
use vkreel_api::contents::{Aspect, TexturePart};
use vkreel_api::ids::EventId;

use crate::output::{self, counted};
use crate::{Status, progress};

/// Shrink a frame to the work that a pixel or an event depends on, for a bug report
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").args(["x", "event_id"]).required(true).multiple(true))]
#[command(
    after_help = "The new capture stands alone. It is written only if a replay of it gives the exact same values.
It has no command line, paths or host name, and no contents of the resources that its work does not use.

Examples:
  vkreel reduce game.reel --frame 100 --x 320 --y 200 -o bug.reel
  vkreel reduce game.reel --frame 100 --event-id 2041 -o bug.reel"
)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// The new capture
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The frame; by default the last that ends at a boundary
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// The pixel's column, from the left
    #[arg(long, requires = "y")]
    x: Option<u32>,
    /// The pixel's row, from the top
    #[arg(long, requires = "x")]
    y: Option<u32>,
    /// The event after which the pixel is read or, without a pixel, whose results are kept
    #[arg(long, alias = "event", value_name = "ID")]
    event_id: Option<EventId>,
    /// The pixel's image, by id or name; by default the event's target
    #[arg(long, value_name = "IMAGE", requires = "x")]
    resource_id: Option<String>,
    /// The pixel's mip level
    #[arg(long, value_name = "N", requires = "x")]
    mip: Option<u32>,
    /// The pixel's array layer, cube face or depth slice
    #[arg(long, value_name = "N", requires = "x")]
    layer: Option<u32>,
    /// The pixel's sample
    #[arg(long, value_name = "N", requires = "x")]
    sample: Option<u32>,
    /// The pixel's aspect: color, depth or stencil
    #[arg(long, requires = "x", value_parser = |name: &str| serde_json::from_value::<Aspect>(name.into()))]
    aspect: Option<Aspect>,
    /// The most replays to spend on taking draws away
    #[arg(long, value_name = "N", default_value_t = 500)]
    max_replays: u32,
    /// The GPU to replay on: its number, part of its name, or a driver's manifest
    #[arg(long, value_name = "N|NAME")]
    gpu: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let capture = vkreel_api::open(&args.file)?;
    let part = TexturePart {
        mip: args.mip,
        layer: args.layer,
        sample: args.sample,
        aspect: args.aspect,
        ..TexturePart::default()
    };
    let pixel = args.x.zip(args.y).map(Into::into);
    let goal = Goal {
        pixel,
        event_id: args.event_id,
        resource: args.resource_id.as_deref().map(Into::into),
        part,
        max_replays: args.max_replays,
    };
    let bar = progress::count("Trying", args.max_replays.into());
    let reduced = vkreel_api::reduce(&capture, args.frame, &goal, &args.output, args.gpu, move |at| {
        bar.set_position(at.into())
    })?;
    if reduced.is_cut_short {
        output::note("not every draw was tried; a higher --max-replays may take more away");
    }
    if reduced.keeps_addressed_buffers {
        output::note("this work may reach any buffer that has a device address, so each keeps its contents");
    }
    reduced.limitations.iter().for_each(output::warn);
    let all = counted(reduced.original_draws as u64, "draw");
    let size = output::bytes(reduced.file_size);
    let dispatches = match reduced.original_dispatches {
        0 => String::new(),
        all => format!(", {} of {all} dispatches", reduced.dispatches),
    };
    let event = reduced.event_id;
    let value = reduced.value.map(|value| value.map(|it| it.0 as f32));
    let outcome = match (pixel, reduced.resource_id, value) {
        (Some([x, y]), Some(image), Some(value)) => {
            format!("After its event {event}, pixel ({x}, {y}) of image {image} is still {value:?}")
        }
        _ => format!("The event is {event} there, and has the same results"),
    };
    let path = args.output.display();
    let text = format!(
        "Wrote {path}: {} of {all}{dispatches}, {size}\n{outcome}",
        reduced.draws
    );
    output::print_either(args.json, &reduced, text)?;
    Ok(Status::done_if(reduced.limitations.is_empty()))
}
