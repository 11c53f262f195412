use std::path::{Path, PathBuf};

use vkreel_api::{Capture, Error, GpuOptions, InspectOptions, own_command};
use vkreel_platform::{graphics, process};
use vkreel_server::Server;

use crate::{Status, output};

/// Open a capture in the browser
#[derive(clap::Args)]
#[command(after_help = "It prints the page's address and serves it until Ctrl-C.

Examples:
  vkreel view game.reel
  vkreel view yesterday.reel today.reel        Side by side
  vkreel view game.reel --port 7000 --no-open  For `ssh -L 7000:127.0.0.1:7000`")]
pub struct Args {
    /// The capture, or a VMA recording
    file: PathBuf,
    /// A second capture to compare it with
    other: Option<PathBuf>,
    /// The GPU to replay on, by its number or part of its name
    #[arg(long, value_name = "N|NAME")]
    gpu: Option<String>,
    #[command(flatten)]
    flags: ServerFlags,
}

#[derive(clap::Args)]
pub struct ServerFlags {
    /// The viewer's port on 127.0.0.1; by default any that is free
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not start a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let files: Vec<_> = std::iter::once(args.file.as_path())
        .chain(args.other.as_deref())
        .collect();
    serve(&files, args.gpu, &args.flags)
}

pub fn serve(files: &[&Path], gpu: Option<String>, flags: &ServerFlags) -> anyhow::Result<Status> {
    // A software driver takes every core, and the page must stay quick meanwhile.
    let worker = process::at_low_priority(own_command());
    let options = InspectOptions {
        worker: Some(worker),
        replay: GpuOptions {
            gpu,
            ..GpuOptions::default()
        },
    };
    let mut captures = Vec::new();
    for file in files {
        let capture = Capture::open(file, options.clone())?;
        capture.frame(None).map_err(Error::from)?;
        capture.reader().damage().into_iter().for_each(output::warn);
        captures.push(capture);
    }
    let server = Server::bind(captures, flags.port.unwrap_or(0))?;
    output::print(server.address())?;
    // Without a display, the system would start a text browser on this terminal.
    let has_display = !graphics::displays().is_empty();
    if !has_display {
        let port = server.port();
        output::note(format_args!(
            "from another machine: ssh -L {port}:127.0.0.1:{port} HOST, then open that address"
        ));
    }
    let open_browser = || {
        server
            .start_page()
            .and_then(|page| open::that_detached(page.path()).map(|()| page))
    };
    let start_page = (has_display && !flags.no_open).then(open_browser);
    if let Some(Err(error)) = &start_page {
        output::warn(format_args!(
            "cannot start a browser ({error}); open that address yourself"
        ));
    }
    output::note("the viewer runs until Ctrl-C");
    server.run()?;
    Ok(Status::Done)
}
