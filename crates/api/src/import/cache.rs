//! Keeps converted captures, and forgets those used least recently once they take too much room.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use vkreel_files::{Destination, Input, WriteError};
use vkreel_format::{Reader, open_input};
use vkreel_import::Origin;
use vkreel_platform::file;

use super::convert::{convert, with_assets};
use crate::{Error, Result};

const LIMIT_VARIABLE: &str = "VKREEL_IMPORT_CACHE_MB";
const DEFAULT_LIMIT_MB: u64 = 4096;

/// Opens the conversion of an `.rdc` or a `.gfxr`, which is made if the cache lacks a sound one.
pub(crate) fn open_converted(source: Input) -> Result<Reader> {
    let limit = limit()?;
    let folder =
        dirs::cache_dir().ok_or_else(|| Error::Unavailable("neither XDG_CACHE_HOME nor HOME is set".to_owned()))?;
    let folder = folder.join("vkreel/imports");
    let sources = with_assets(source);
    let key = key(&sources).map_err(Error::io(format!("read {}", sources[0].name().display())))?;
    let path = folder.join(format!("{key:016x}.reel"));
    let open = |path: &Path| Reader::new(open_input(path)?.converted_from(&sources));
    if let Some(capture) = open(&path).ok().filter(is_sound) {
        // A cache that cannot be written still serves.
        capture.input()?.file().set_modified(SystemTime::now()).ok();
        return Ok(capture);
    }
    fs::create_dir_all(&folder).map_err(Error::io(format!(
        "make the cache {} (XDG_CACHE_HOME moves it)",
        folder.display()
    )))?;
    let output = Destination::unclaimed(&path)?.begin()?;
    output
        .file()
        .set_permissions(file::private_permissions())
        .map_err(WriteError::at(&path))?;
    convert(&sources[0], &output)?;
    let capture = open(&output.lasting_path())?;
    output.commit()?;
    evict(&folder, &path, limit).map_err(Error::io(format!("tidy the cache {}", folder.display())))?;
    Ok(capture)
}

/// Damage that the source did not have is the cached file's own.
fn is_sound(capture: &Reader) -> bool {
    Origin::of(capture).is_some_and(|origin| origin.damage.as_deref() == capture.damage())
        && capture.check_blocks().is_ok()
}

fn limit() -> Result<u64> {
    let megabytes = match std::env::var(LIMIT_VARIABLE) {
        Ok(text) => text
            .trim()
            .parse()
            .map_err(|_| Error::Usage(format!("{LIMIT_VARIABLE} is {text:?}, not a number")))?,
        Err(_) => DEFAULT_LIMIT_MB,
    };
    Ok(megabytes.saturating_mul(1 << 20))
}

/// Changes with the file, with the asset files beside it and with the converter, without reading any of them.
fn key(sources: &[Input]) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    vkreel_import::CONVERTER_VERSION.hash(&mut hasher);
    for source in sources {
        (source.name().file_name(), file::version(source.file())?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// `kept` stays even if it alone is above the limit. Other processes may be removing the same files.
fn evict(folder: &Path, kept: &Path, limit: u64) -> io::Result<()> {
    let mut files: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let Ok((used, size)) = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))) else {
            continue;
        };
        if path.extension().is_some_and(|ending| ending == "reel") {
            files.push((used, size, path));
        }
    }
    files.sort_unstable();
    let mut total: u64 = files.iter().map(|file| file.1).sum();
    for (_, size, path) in files.iter().filter(|file| file.2 != kept) {
        if total > limit {
            fs::remove_file(path).ok();
            total -= size;
        }
    }
    Ok(())
}
