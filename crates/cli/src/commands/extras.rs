//! The flags for screenshots, the call log and the HUD, which `capture` and `replay` share.

use std::fs::File;
use std::path::{Path, PathBuf};

use vkreel_api::control::FrameList;
use vkreel_api::{CallLogOptions, Error, FrameRange};

#[derive(clap::Args)]
pub struct Extras {
    /// Save screenshots of these frames only, such as 0,5-9,100-:10
    #[arg(long, value_name = "LIST", requires = "screenshots", allow_hyphen_values = true)]
    pub screenshot_frames: Option<FrameList>,
    /// Write the calls to this file, as `vkreel calls` prints them
    #[arg(long, value_name = "FILE")]
    log_calls: Option<PathBuf>,
    /// Show the frame's number, the frame time and the capture state in the window
    #[arg(long)]
    pub hud: bool,
}

/// Does nothing unless a log was asked for.
pub struct Log(Option<File>);

impl Extras {
    /// Comes before the run, so that a wrong path wastes no time.
    pub fn open_log(&self) -> Result<Log, Error> {
        let Some(path) = &self.log_calls else { return Ok(Log(None)) };
        if path.is_file() && vkreel_api::open(path).is_ok() {
            return Err(Error::Usage(format!("the call log would overwrite the capture {}", path.display())));
        }
        Ok(Log(Some(File::create(path).map_err(Error::io(format!("create {}", path.display())))?)))
    }
}

impl Log {
    pub fn write(&self, capture: &Path, frames: Option<FrameRange>) -> anyhow::Result<()> {
        let Some(file) = &self.0 else { return Ok(()) };
        super::calls::write_log(
            file,
            &vkreel_api::open(capture)?,
            CallLogOptions { frames, ..Default::default() },
            false,
        )
    }
}
