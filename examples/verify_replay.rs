//! Replays a capture that was made with `--checksums`, and fails unless each checksum is the same again.
//!
//! ```sh
//! cargo run --example verify_replay -- game.reel
//! ```

use std::error::Error;

use vkreel::ReplayOptions;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: verify_replay CAPTURE")?;
    let capture = vkreel::open(path.as_ref())?;
    let options = ReplayOptions {
        verify: true,
        ..Default::default()
    };
    let report = vkreel::replay(&capture, &options, |done, total| eprintln!("frame {done} of {total}"))?.played;

    // An error after the first call is in the report, beside what was checked before it.
    if let Some(error) = report.error {
        return Err(error.into());
    }
    let checks = report.checks;
    println!("{} checks passed, {} failed", checks.passed, checks.failed);
    if checks.passed == 0 || checks.failed > 0 {
        return Err("the replay is not proven to be exact".into());
    }
    Ok(())
}
