//! Converts RenderDoc's `.rdc` and GFXReconstruct's `.gfxr` files into `.reel` files, with neither tool installed.
//!
//! Both readers walk the schema's tables. Every file is untrusted: see `docs/importing.md` for the limits.
//!
//! ```no_run
//! let converted = vkreel_import::convert("frame.rdc".as_ref(), "frame.reel".as_ref())?;
//! println!("from {} {}", converted.origin.tool, converted.origin.tool_version);
//! # Ok::<(), vkreel_import::ImportError>(())
//! ```

mod contents;
mod error;
mod gfxr;
mod input;
mod limits;
mod origin;
mod output;
mod rdc;
mod resources;
mod synthetic;
mod wire;

use std::path::Path;

use vkreel_format::{Description, Host, Program};
use vulkanalia::vk;

pub use self::error::ImportError;
use self::error::Result;
use self::input::Input;
use self::limits::Budget;
pub use self::origin::Origin;
use self::output::Output;

/// Changes whenever the same file could convert differently.
pub const CONVERTER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

/// What a conversion found.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Converted {
    pub origin: Origin,
    /// What could not be converted, so that a replay may differ from the program.
    pub limitations: Vec<String>,
}

type Convert = fn(Input, Job) -> Result<Converted>;

fn reader_for(input: &mut Input) -> Option<Convert> {
    match input.bytes(0, 4).ok()?.try_into().ok()? {
        gfxr::MAGIC => Some(gfxr::convert),
        rdc::MAGIC => Some(rdc::convert),
        _ => None,
    }
}

/// Whether a file starts as an `.rdc` or a `.gfxr` does, whatever its name.
pub fn is_importable(path: &Path) -> bool {
    Input::open(path).is_ok_and(|mut input| reader_for(&mut input).is_some())
}

/// Converts `source` into a capture at `target`, which may be left half written after an error.
///
/// A `.gfxr` that is damaged after its first call, and outside a trimmed state, is converted up to there: see [`Origin::damage`].
pub fn convert(source: &Path, target: &Path) -> Result<Converted, ImportError> {
    let mut input = Input::open(source).map_err(|cause| ImportError::Read {
        path: source.to_owned(),
        cause,
    })?;
    reader_for(&mut input).ok_or(ImportError::UnknownFormat)?(
        input,
        Job {
            source,
            target: Some(target),
        },
    )
}

/// Does all that [`convert`] does with a file's bytes, and writes nothing.
pub fn check(bytes: &[u8]) -> Result<Converted, ImportError> {
    let mut input = Input::from_bytes(bytes);
    reader_for(&mut input).ok_or(ImportError::UnknownFormat)?(
        input,
        Job {
            source: Path::new(""),
            target: None,
        },
    )
}

#[derive(Clone, Copy)]
struct Job<'a> {
    source: &'a Path,
    target: Option<&'a Path>,
}

impl Job<'_> {
    fn origin(self, format: &str, tool: &str, tool_version: &str) -> Origin {
        Origin {
            format: format.to_owned(),
            file: self
                .source
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            tool: tool.to_owned(),
            tool_version: tool_version.to_owned(),
            api: "Vulkan".to_owned(),
            ..Default::default()
        }
    }

    fn start(self, origin: Origin, program: &str, host: Option<Host>, budget: Budget) -> Result<Output> {
        let modified = self.source.metadata().and_then(|metadata| metadata.modified()).ok();
        let description = Description {
            tool: format!("{} {}", origin.tool, origin.tool_version).trim_end().to_owned(),
            created: modified
                .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok())
                .unwrap_or_default()
                .as_secs(),
            program: Program {
                path: program.to_owned(),
                ..Default::default()
            },
            host: host.unwrap_or_default(),
        };
        Output::create(self.target, &description, origin, budget)
    }
}

/// A driver's name and version text. The file need not end either with a NUL.
fn driver_text(driver: &vk::PhysicalDeviceDriverProperties) -> String {
    let [name, info] =
        [&driver.driver_name, &driver.driver_info].map(|text| input::text(&text.as_array().map(|byte| byte as u8)));
    format!("{name} {info}").trim().to_owned()
}

#[cfg(test)]
mod tests;
