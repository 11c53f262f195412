//! Lists the passes of a capture's last frame, with their draws. This needs no GPU.
//!
//! ```sh
//! cargo run --example list_draws -- game.reel
//! ```

use std::error::Error;

use vkreel::queries::{FindDraws, ListPasses};
use vkreel::{Capture, InspectOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: list_draws CAPTURE")?;
    let capture = Capture::open(path.as_ref(), InspectOptions::default())?;
    let frame = capture.frame(None)?;

    // Each query is a type, whose fields are its arguments.
    let draws = frame.ask(&FindDraws::default())?.matches;
    for pass in frame.ask(&ListPasses::default())?.passes {
        println!("{}", pass.name);
        let events = pass.start_event..=pass.end_event;
        for draw in draws.iter().filter(|draw| events.contains(&draw.event_id)) {
            println!("  {} {}", draw.event_id, draw.name);
        }
    }
    Ok(())
}
