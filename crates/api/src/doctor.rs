//! Checks that this machine has what capturing and replaying need.

use serde::Serialize;
use vkreel_device::installed::{InstalledGpu, Loader, VALIDATION_LAYER};
use vkreel_format::DeviceSummary;
use vkreel_platform::graphics;

/// What [`doctor`] has found.
#[derive(Clone, Debug, Serialize)]
pub struct Checkup {
    /// No check has failed, so vkreel can capture and replay here.
    pub ready: bool,
    pub checks: Vec<Finding>,
    pub gpus: Vec<GpuReport>,
    /// Extensions of the loader that a captured program does not see.
    pub hidden_instance_extensions: Vec<HiddenExtension>,
}

/// The outcome of one check.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub verdict: Verdict,
    /// What was found or, if nothing was, what to do about it.
    pub detail: String,
}

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    /// Only some features need what is missing.
    Missing,
    Failed,
}

/// A GPU, and what vkreel does with each of its extensions.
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

/// An extension that a captured program is not offered.
#[derive(Clone, Debug, Serialize)]
pub struct HiddenExtension {
    pub name: String,
    pub reason: String,
}

impl Checkup {
    /// An error is what to do about it, and gets the verdict `without`.
    fn add(&mut self, name: &'static str, outcome: Result<String, impl Into<String>>, without: Verdict) {
        let verdict = if outcome.is_ok() { Verdict::Ok } else { without };
        let detail = outcome.unwrap_or_else(Into::into);
        self.ready &= verdict != Verdict::Failed;
        self.checks.push(Finding { name, verdict, detail });
    }

    fn add_vulkan(&mut self, loader: &Loader) {
        let advice = "install your GPU's Vulkan driver, or mesa-vulkan-drivers to run on the CPU";
        let gpus = loader.gpus().map_err(|cause| format!("{cause}; {advice}"));
        let count = gpus.as_ref().map(|gpus| format!("{} found", gpus.len()));
        self.add("gpu", count, Verdict::Failed);
        self.gpus = gpus.into_iter().flatten().enumerate().map(gpu_report).collect();
        let version = loader.layer_version(VALIDATION_LAYER);
        let layer = version.map(|version| format!("{VALIDATION_LAYER} {version}"));
        let advice = "--validate needs the package vulkan-validationlayers";
        self.add("validation", layer.ok_or(advice), Verdict::Missing);
        self.hidden_instance_extensions = sort_extensions(loader.extensions()).1;
    }
}

/// Examines this machine. It loads the drivers into this process.
pub fn doctor() -> Checkup {
    let mut checkup = Checkup {
        ready: true,
        checks: Vec::new(),
        gpus: Vec::new(),
        hidden_instance_extensions: Vec::new(),
    };
    let loader = Loader::open().map_err(|cause| format!("{cause}; install the package libvulkan1"));
    let version = loader.as_ref().map(|loader| format!("Vulkan {}", loader.version));
    checkup.add("loader", version, Verdict::Failed);
    loader.iter().for_each(|loader| checkup.add_vulkan(loader));
    let zink = graphics::zink_driver().map(|path| path.display().to_string());
    let advice = "capture --gl needs Mesa's Zink, in the package libgl1-mesa-dri";
    checkup.add("zink", zink.ok_or(advice), Verdict::Missing);
    let displays = Some(graphics::displays().join(", ")).filter(|text| !text.is_empty());
    let advice = "none; programs with a window can run under xvfb-run";
    checkup.add("display", displays.ok_or(advice), Verdict::Missing);
    checkup
}

fn gpu_report((index, gpu): (usize, InstalledGpu)) -> GpuReport {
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
