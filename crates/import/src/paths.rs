//! The two files of a conversion, and what the new one says of the old.

use std::path::Path;

use vkreel_format::{Description, Host, Program};

use crate::error::Result;
use crate::limits::Budget;
use crate::origin::Origin;
use crate::output::Output;

#[derive(Clone, Copy)]
pub(crate) struct Paths<'a> {
    pub source: &'a Path,
    /// `None` when the file is only being checked.
    pub target: Option<&'a Path>,
}

impl Paths<'_> {
    pub fn origin(self, format: &str, tool: &str, tool_version: &str) -> Origin {
        let file = self.source.file_name().unwrap_or_default();
        Origin {
            format: format.to_owned(),
            file: file.to_string_lossy().into_owned(),
            tool: tool.to_owned(),
            tool_version: tool_version.to_owned(),
            api: "Vulkan".to_owned(),
            ..Default::default()
        }
    }

    pub fn start(self, origin: Origin, program: &str, host: Option<Host>, budget: Budget) -> Result<Output> {
        let modified = self.source.metadata().and_then(|metadata| metadata.modified()).ok();
        let since_epoch = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let description = Description {
            tool: format!("{} {}", origin.tool, origin.tool_version).trim_end().to_owned(),
            created: since_epoch.unwrap_or_default().as_secs(),
            program: Program {
                path: program.to_owned(),
                ..Default::default()
            },
            host: host.unwrap_or_default(),
        };
        Output::create(self.target, &description, origin, budget)
    }
}
