//! Bundles the page in `viewer/`, which the server carries inside itself. Nothing is written to the source tree.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const LOCK_FILE: &str = "package-lock.json";

fn main() -> Result {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let viewer = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../viewer");
    for source in ["src", "package.json", LOCK_FILE] {
        println!("cargo::rerun-if-changed={}", viewer.join(source).display());
    }
    // Builds, checks and lints of a profile share the packages. Cargo runs one of them at a time.
    let work = out
        .ancestors()
        .nth(3)
        .ok_or("OUT_DIR is not inside a target folder")?
        .join("viewer");
    install(&viewer, &work)?;
    fs::remove_dir_all(work.join("src")).ok();
    copy_folder(&viewer.join("src"), &work.join("src"))?;
    fs::copy(viewer.join("src/index.html"), out.join("index.html"))?;
    run(
        Command::new("npm")
            .args(["run", "--silent", "bundle", "--"])
            .arg(format!("--outdir={}", out.display())),
        &work,
    )
}

/// Installs the packages, unless those of this lock file are there already.
fn install(viewer: &Path, work: &Path) -> Result {
    let wanted = fs::read(viewer.join(LOCK_FILE))?;
    let installed = work.join("node_modules/.installed");
    fs::create_dir_all(work)?;
    fs::write(work.join("package.json"), fs::read(viewer.join("package.json"))?)?;
    if fs::read(&installed).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    fs::write(work.join(LOCK_FILE), &wanted)?;
    run(
        Command::new("npm").args(["ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit"]),
        work,
    )?;
    Ok(fs::write(installed, wanted)?)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let from = entry.path();
        let to = to.join(entry.file_name());
        if from.is_dir() {
            copy_folder(&from, &to)?
        } else {
            fs::write(to, fs::read(from)?)?
        }
    }
    Ok(())
}

fn run(npm: &mut Command, folder: &Path) -> Result {
    let status = npm.current_dir(folder).stdout(io::stderr()).status().map_err(|error| {
        format!("cannot run npm ({error}): the viewer needs Node.js 18 or later to build (apt install nodejs npm)")
    })?;
    if status.success() {
        Ok(())
    } else {
        Err(format!("the viewer did not build: {npm:?} failed").into())
    }
}
