//! The flags for screenshots, the call log and the HUD, which `capture` and `replay` share.

use std::path::PathBuf;

use vkreel_api::control::FrameList;
use vkreel_api::files::Destination;
use vkreel_api::{CallLogOptions, Error, FrameRange, Reader};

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
pub struct CallLogFile(Option<Destination>);

impl Extras {
    /// Comes before the run, so that a wrong path wastes no time.
    pub fn open_log(&self) -> Result<CallLogFile, Error> {
        let claim = |path| vkreel_api::claim_unless_capture(path, "the call log");
        Ok(CallLogFile(self.log_calls.as_deref().map(claim).transpose()?))
    }
}

impl CallLogFile {
    /// With no captures, an earlier log stays.
    pub fn write(
        &self,
        captures: impl IntoIterator<Item = Result<Reader, Error>>,
        frames: Option<FrameRange>,
    ) -> anyhow::Result<()> {
        let Some(destination) = &self.0 else { return Ok(()) };
        let mut output = destination.begin()?;
        let options = CallLogOptions {
            frames,
            ..Default::default()
        };
        let mut has_capture = false;
        for capture in captures {
            super::calls::write_log(&mut output, &capture?, options.clone(), false)?;
            has_capture = true;
        }
        has_capture.then(|| output.commit()).transpose()?;
        Ok(())
    }
}
