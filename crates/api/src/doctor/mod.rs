//! Checks that this machine has what capturing and replaying need.

mod vulkan;

use std::env;
use std::path::{Path, PathBuf};

use serde::Serialize;
use vkreel_format::DeviceSummary;

const VALIDATION_LAYER: &str = "VK_LAYER_KHRONOS_validation";
/// Where distributions keep Mesa's OpenGL drivers.
const DRIVER_FOLDERS: [&str; 4] = [
    "/usr/lib/x86_64-linux-gnu/dri",
    "/usr/lib/aarch64-linux-gnu/dri",
    "/usr/lib64/dri",
    "/usr/lib/dri",
];

#[derive(Clone, Debug, Serialize)]
pub struct Checkup {
    /// No check has failed, so vkreel can capture and replay here.
    pub ready: bool,
    pub checks: Vec<Finding>,
    pub gpus: Vec<GpuReport>,
    /// Extensions of the loader that a captured program does not see.
    pub hidden_instance_extensions: Vec<HiddenExtension>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub verdict: Verdict,
    /// What was found or, if nothing was, what to do about it.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    /// Only some features need what is missing.
    Missing,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
pub struct GpuReport {
    /// What `replay --gpu` takes.
    pub index: usize,
    #[serde(flatten)]
    pub device: DeviceSummary,
    pub captured_extensions: Vec<String>,
    /// Those of the captured ones that questions about a frame take into account.
    pub inspected_extensions: Vec<String>,
    pub hidden_extensions: Vec<HiddenExtension>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HiddenExtension {
    pub name: String,
    pub reason: String,
}

impl Finding {
    fn required(name: &'static str, outcome: Result<String, String>) -> Self {
        match outcome {
            Ok(detail) => Self {
                name,
                verdict: Verdict::Ok,
                detail,
            },
            Err(detail) => Self {
                name,
                verdict: Verdict::Failed,
                detail,
            },
        }
    }

    fn optional(name: &'static str, found: Option<String>, advice: &str) -> Self {
        let verdict = if found.is_some() { Verdict::Ok } else { Verdict::Missing };
        Self {
            name,
            verdict,
            detail: found.unwrap_or_else(|| advice.to_owned()),
        }
    }
}

pub fn doctor() -> Checkup {
    let mut checks = Vec::new();
    let mut gpus = Vec::new();
    let mut hidden_instance_extensions = Vec::new();
    match vulkan::Loader::open() {
        Err(cause) => {
            checks.push(Finding::required(
                "loader",
                Err(format!("{cause}; install the package libvulkan1")),
            ));
        }
        Ok(loader) => {
            checks.push(Finding::required("loader", Ok(format!("Vulkan {}", loader.version))));
            let found = loader
                .gpus()
                .map(|found| gpus = found.into_iter().enumerate().map(gpu_report).collect());
            let found = found.map(|()| format!("{} found", gpus.len())).map_err(|cause| {
                format!("{cause}; install your GPU's Vulkan driver, or mesa-vulkan-drivers to run on the CPU")
            });
            checks.push(Finding::required("gpu", found));
            checks.push(Finding::optional(
                "validation",
                loader
                    .layer_version(VALIDATION_LAYER)
                    .map(|version| format!("{VALIDATION_LAYER} {version}")),
                "--validate needs the package vulkan-validationlayers",
            ));
            hidden_instance_extensions = sort_extensions(loader.extensions()).1;
        }
    }
    checks.push(Finding::optional(
        "zink",
        zink(),
        "capture --gl needs Mesa's Zink, in the package libgl1-mesa-dri",
    ));
    checks.push(Finding::optional(
        "display",
        display(),
        "none; programs with a window can run under xvfb-run",
    ));
    let ready = checks.iter().all(|check| check.verdict != Verdict::Failed);
    Checkup {
        ready,
        checks,
        gpus,
        hidden_instance_extensions,
    }
}

fn gpu_report((index, gpu): (usize, vulkan::Gpu)) -> GpuReport {
    let (captured_extensions, hidden_extensions) = sort_extensions(gpu.extensions);
    let is_inspected = |name: &&String| vkreel_schema::Extension::named(name).is_some_and(|one| one.is_inspected());
    let inspected_extensions = captured_extensions.iter().filter(is_inspected).cloned().collect();
    let device = DeviceSummary::from(&gpu.facts);
    GpuReport {
        index,
        device,
        captured_extensions,
        inspected_extensions,
        hidden_extensions,
    }
}

fn sort_extensions(mut names: Vec<String>) -> (Vec<String>, Vec<HiddenExtension>) {
    names.sort();
    let mut captured = Vec::new();
    let mut hidden = Vec::new();
    for name in names {
        match vkreel_schema::hidden_reason(&name) {
            Some(reason) => hidden.push(HiddenExtension { name, reason }),
            None => captured.push(name),
        }
    }
    (captured, hidden)
}

fn zink() -> Option<String> {
    let folders: Vec<PathBuf> = match env::var_os("LIBGL_DRIVERS_PATH") {
        Some(chosen) => env::split_paths(&chosen).collect(),
        None => DRIVER_FOLDERS.iter().map(PathBuf::from).collect(),
    };
    let driver = folders
        .iter()
        .map(|folder| folder.join("zink_dri.so"))
        .find(|path| Path::is_file(path))?;
    Some(driver.display().to_string())
}

fn display() -> Option<String> {
    let named = |(system, variable)| {
        Some(format!(
            "{system} {}",
            env::var(variable).ok().filter(|name| !name.is_empty())?
        ))
    };
    let displays: Vec<_> = [("X11", "DISPLAY"), ("Wayland", "WAYLAND_DISPLAY")]
        .into_iter()
        .filter_map(named)
        .collect();
    (!displays.is_empty()).then(|| displays.join(", "))
}
