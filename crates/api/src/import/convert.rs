//! Converts a file into a capture.

use std::fs;
use std::path::Path;

use vkreel_files::{Destination, Input, Output};
use vkreel_format::{Reader, open_input};
use vkreel_import::Converted;

use crate::{Error, Result};

/// Converts an `.rdc` or a `.gfxr` into a capture at `target`. After an error, whatever was at `target` is untouched.
pub fn import(source: &Path, target: &Path) -> Result<Converted> {
    import_and_open(source, target).map(|(converted, _)| converted)
}

/// As [`import`], and gives the new capture, even if `target` is a pipe or a device.
pub fn import_and_open(source: &Path, target: &Path) -> Result<(Converted, Reader)> {
    let inputs = with_assets(open_input(source)?);
    let output = Destination::claim(target)?.begin()?;
    let converted = convert(&inputs[0], &output)?;
    let capture = Reader::open(&output.lasting_path())?;
    if converted.origin.damage.is_some() && Reader::open(target).is_ok_and(|old| old.damage().is_none()) {
        let damage = capture.damage().unwrap_or_default();
        let target = target.display();
        return Err(Error::Unavailable(format!(
            "{target} is left as it was, because it is whole and {damage}"
        )));
    }
    output.commit()?;
    Ok((converted, capture))
}

/// The source, and then the asset files that lie beside it, which a `.gfxr` may refer to.
pub(super) fn with_assets(source: Input) -> Vec<Input> {
    let folder = Path::new(".").join(source.name()).with_file_name("");
    let siblings = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut assets: Vec<_> = siblings.map(|entry| entry.path()).collect();
    assets.retain(|path| path.extension().is_some_and(|ending| ending == "gfxa"));
    assets.sort_unstable();
    [source]
        .into_iter()
        .chain(assets.iter().filter_map(|path| Input::open(path).ok()))
        .collect()
}

/// The converter opens the source by its name, as it keeps that name and looks for assets beside it.
pub(super) fn convert(source: &Input, output: &Output) -> Result<Converted> {
    let path = source.name();
    let converted = vkreel_import::convert(path, &output.lasting_path());
    if !Input::open(path).is_ok_and(|now| now.is_same_file(source)) {
        return Err(Error::Unavailable(format!(
            "{} was replaced while it was being converted",
            path.display()
        )));
    }
    converted.map_err(|cause| Error::Import {
        path: path.to_owned(),
        cause,
    })
}
