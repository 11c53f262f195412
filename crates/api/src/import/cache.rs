//! Keeps converted captures, and forgets those used least recently once they take too much room.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use vkreel_format::Reader;

use crate::{Error, Result};

const LIMIT_VARIABLE: &str = "VKREEL_IMPORT_CACHE_MB";
const DEFAULT_LIMIT_MB: u64 = 4096;
/// A conversion that has written nothing for this long was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Opens the conversion of an `.rdc` or a `.gfxr`, which is made if the cache lacks it.
pub(crate) fn open_converted(source: &Path) -> Result<Reader> {
    let limit = limit()?;
    let folder =
        dirs::cache_dir().ok_or_else(|| Error::Unavailable("neither XDG_CACHE_HOME nor HOME is set".to_owned()))?;
    let folder = folder.join("vkreel/imports");
    let key = key(source).map_err(Error::io(format!("read {}", source.display())))?;
    let path = folder.join(format!("{key:016x}.reel"));
    // Damage that the source did not have is the cached file's own.
    let is_sound = |capture: &Reader| {
        capture.damage().is_none() || vkreel_import::Origin::of(capture).is_some_and(|origin| origin.damage.is_some())
    };
    if let Some(capture) = Reader::open(&path).ok().filter(is_sound) {
        // A cache that cannot be written still serves.
        File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        return Ok(capture);
    }
    fs::create_dir_all(&folder)
        .map_err(Error::io(format!("make the cache {} (XDG_CACHE_HOME moves it)", folder.display())))?;
    super::convert_whole(source, &path, 0o600)?;
    let capture = Reader::open(&path)?;
    evict(&folder, &path, limit).map_err(Error::io(format!("tidy the cache {}", folder.display())))?;
    Ok(capture)
}

fn limit() -> Result<u64> {
    let megabytes = match std::env::var(LIMIT_VARIABLE) {
        Ok(text) => {
            text.trim().parse().map_err(|_| Error::Usage(format!("{LIMIT_VARIABLE} is {text:?}, not a number")))?
        }
        Err(_) => DEFAULT_LIMIT_MB,
    };
    Ok(megabytes.saturating_mul(1 << 20))
}

/// Changes with the file, with the asset files beside it and with the converter, without reading any of them.
fn key(source: &Path) -> io::Result<u64> {
    let identity =
        |file: Metadata| (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec(), file.modified().ok());
    let source = std::path::absolute(source)?;
    let siblings = source.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let assets =
        siblings.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|ending| ending == "gfxa"));
    let mut assets: Vec<_> = assets.filter_map(|path| path.metadata().ok()).map(identity).collect();
    assets.sort_unstable();
    let mut hasher = DefaultHasher::new();
    (vkreel_import::CONVERTER_VERSION, source.file_name(), identity(source.metadata()?), assets).hash(&mut hasher);
    Ok(hasher.finish())
}

/// `kept` stays even if it alone is above the limit. Other processes may be removing the same files.
fn evict(folder: &Path, kept: &Path, limit: u64) -> io::Result<()> {
    let mut files: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let Ok((used, size)) = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))) else { continue };
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("reel") => files.push((used, size, path)),
            Some("partial") if used.elapsed().is_ok_and(|idle| idle > ABANDONED_AFTER) => drop(fs::remove_file(path)),
            _ => {}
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
