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
mod descriptors;
mod error;
mod gfxr;
mod input;
mod limits;
mod origin;
mod output;
mod paths;
mod rdc;
mod resources;
mod synthetic;
mod wire;

use std::path::Path;

pub use self::error::ImportError;
use self::error::Result;
use self::input::Input;
pub use self::origin::{Converted, Origin};
use self::paths::Paths;

/// Changes whenever the same file could convert differently.
pub const CONVERTER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

type Convert = fn(Input, Paths) -> Result<Converted>;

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
    let input = Input::open(source).map_err(|cause| ImportError::Read {
        path: source.to_owned(),
        cause,
    })?;
    convert_input(input, source, Some(target))
}

/// Does all that [`convert`] does with a file's bytes, and writes nothing.
pub fn check(bytes: &[u8]) -> Result<Converted, ImportError> {
    convert_input(Input::from_bytes(bytes), Path::new(""), None)
}

fn convert_input(mut input: Input, source: &Path, target: Option<&Path>) -> Result<Converted> {
    let convert = reader_for(&mut input).ok_or(ImportError::UnknownFormat)?;
    convert(input, Paths { source, target })
}

#[cfg(test)]
mod tests;
