//! RenderDoc's and GFXReconstruct's files, against what those tools made of them.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use crate::support::*;

const FILES: [&str; 4] = [
    "indirect-draws.rdc",
    "secondaries.rdc",
    "swapchain.gfxr",
    "swapchain-trimmed.gfxr",
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("crates/import/fixtures")
        .join(name)
}

/// It holds the fixtures, and has a cache of its own.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    FILES
        .iter()
        .for_each(|name| _ = fs::copy(fixture(name), sandbox.path(name)).unwrap());
    let cache = sandbox.path("cache");
    sandbox.env("XDG_CACHE_HOME", cache)
}

fn sandbox_with(name: &str) -> Sandbox {
    let sandbox = sandbox();
    fs::copy(fixture(name), sandbox.path(name)).unwrap();
    sandbox
}

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = sandbox
        .path(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
}

#[test]
fn each_file_replays_to_its_tools_picture_on_its_own_gpu_and_on_another() {
    for quirks in ["", DISCRETE_GPU] {
        let sandbox = sandbox().quirks(quirks);
        for name in FILES {
            sandbox
                .vkreel(&format!("replay {name} --validate --screenshots {name}.out"))
                .succeeds();
            let pictures = [
                files_in(&sandbox, &format!("{name}.out")).pop().unwrap(),
                fixture(name).with_extension("png"),
            ];
            let [ours, theirs] = pictures.map(|path| image::open(path).unwrap().into_rgb8());
            assert!(ours == theirs, "{name} on {quirks:?}");
        }
    }
}

/// What the buffer `output` holds at the end of the fixture, against what it held in the program.
fn assert_output_is_the_programs(sandbox: &Sandbox, file: &str, program: &str) {
    sandbox.capture("", program).succeeds();
    let output =
        |file: &str| sandbox.json(&format!("inspect {file} get-buffer-data --resource-id output"))["data"].take();
    let ours = output(file);
    let live = output(REEL);
    assert!(!live.is_null() && ours == live, "{file}");
}

#[test]
fn a_file_with_device_addresses_replays_on_its_own_driver_and_on_others() {
    for (file, frames) in [("device-addresses.rdc", 2), ("device-addresses.gfxr", 1)] {
        for quirks in ["capture-replay", "", "no-host-import,alignment"] {
            let sandbox = sandbox_with(file).quirks(quirks);
            sandbox.vkreel(&format!("replay {file} --validate")).succeeds();
            assert_output_is_the_programs(&sandbox, file, &format!("device-addresses --frames {frames}"));
        }
    }
}

#[test]
fn a_sparse_image_starts_with_its_memory_and_its_texels() {
    const FILE: &str = "sparse-image.rdc";
    let Some(sandbox) = sandbox_with(FILE).round_trip("sparse-image") else {
        return;
    };
    sandbox.vkreel(&format!("replay {REEL} --screenshots live")).succeeds();
    sandbox
        .vkreel(&format!("replay {FILE} --validate --screenshots ours"))
        .succeeds();
    assert!(sandbox.screenshot("ours", 0) == sandbox.screenshot("live", 2));
}

#[test]
fn queries_use_renderdocs_event_ids() {
    let listed = fs::read_to_string(fixture("secondaries.events")).unwrap();
    let theirs: Vec<u64> = listed
        .lines()
        .filter_map(|line| line.strip_suffix(" vkCmdDraw")?.parse().ok())
        .collect();
    let events = sandbox().json("inspect secondaries.rdc list-events --filter vkCmdDraw")["events"].take();
    let ours: Vec<u64> = events
        .as_array()
        .unwrap()
        .iter()
        .map(|event| event["event_id"].as_u64().unwrap())
        .collect();
    assert!(!ours.is_empty() && ours == theirs, "{ours:?} {theirs:?}");
}

#[test]
fn the_first_event_after_which_ids_may_not_be_renderdocs_is_named() {
    let listed = fs::read_to_string(fixture("indirect-draws.events")).unwrap();
    let first = listed
        .lines()
        .find(|line| line.ends_with("IndirectCount"))
        .and_then(|line| line.split(' ').next());
    let note = format!("event ids after {} depend on the counts", first.unwrap());
    let sandbox = sandbox();
    sandbox
        .vkreel("inspect indirect-draws.rdc list-events")
        .succeeds()
        .says(&note);
    sandbox.vkreel("info indirect-draws.rdc").succeeds().prints(&note);
}

#[test]
fn import_writes_a_capture_that_stands_alone_and_never_loses_a_file() {
    let sandbox = sandbox();
    sandbox
        .vkreel("import swapchain-trimmed.gfxr -o test.reel")
        .succeeds()
        .prints("2 frames");
    fs::remove_file(sandbox.path("swapchain-trimmed.gfxr")).unwrap();
    fs::write(sandbox.path("cut.rdc"), &fs::read(fixture(FILES[0])).unwrap()[..999]).unwrap();
    sandbox.vkreel("import cut.rdc -o test.reel").exits(3).says("cut off");
    sandbox.vkreel("import swapchain.gfxr -o swapchain.gfxr").exits(2);
    assert_eq!(sandbox.json("info test.reel")["first_frame"], 3);
    assert_eq!(sandbox.json("replay test.reel")["frames"], 2);
}

#[test]
fn the_cache_follows_a_changed_file_and_keeps_to_its_limit() {
    let sandbox = sandbox();
    assert_eq!(
        [(); 2].map(|()| sandbox.json("info swapchain.gfxr")["frames"].take()),
        [3, 3]
    );
    assert_eq!(files_in(&sandbox, "cache/vkreel/imports").len(), 1);
    fs::copy(fixture("swapchain-trimmed.gfxr"), sandbox.path("swapchain.gfxr")).unwrap();
    assert_eq!(sandbox.json("info swapchain.gfxr")["frames"], 2);
    let sandbox = sandbox.env("VKREEL_IMPORT_CACHE_MB", "0");
    sandbox.json("info secondaries.rdc");
    assert_eq!(files_in(&sandbox, "cache/vkreel/imports").len(), 1);
}

#[test]
fn a_capture_of_another_api_is_described_and_says_how_to_capture_its_program() {
    // The fixture has no thumbnail. It gets one, which moves its first section, and Direct3D 12 for its driver.
    let sandbox = sandbox();
    let mut file = fs::read(fixture(FILES[0])).unwrap();
    file[48] = 4;
    file[12] += 3;
    file.splice(36..40, *b"\x03\0\0\0JPG");
    fs::write(sandbox.path("d3d.rdc"), file).unwrap();

    sandbox
        .vkreel("info d3d.rdc --thumbnail small.jpg")
        .succeeds()
        .prints("D3D12")
        .prints("1 CaptureEnd");
    assert_eq!(fs::read(sandbox.path("small.jpg")).unwrap(), b"JPG");
    let opened = sandbox.json("inspect d3d.rdc open-capture");
    assert_eq!([&opened["api"], &opened["thumbnail"]], ["D3D12", "SlBH"]);
    assert!(opened["tool_version"].as_str().unwrap().starts_with("1.24") && opened["chunk_counts"]["DriverInit"] == 1);
    for command in ["replay d3d.rdc", "inspect d3d.rdc list-actions"] {
        sandbox
            .vkreel(command)
            .exits(3)
            .says("cannot be replayed")
            .says("vkreel capture -- wine");
    }
}

#[test]
fn no_huge_count_in_a_header_crashes_within_two_gigabytes() {
    let sandbox = Sandbox::with_capture("compute");
    for source in [fixture(FILES[0]), fixture(FILES[3]), sandbox.path(REEL)] {
        let whole = fs::read(&source).unwrap();
        let command = if source.ends_with(REEL) {
            "check huge"
        } else {
            "import huge -o out.reel"
        };
        for offset in (4..124).step_by(6) {
            let mut file = whole.clone();
            file[offset..offset + 8].copy_from_slice(&(u64::MAX >> 1).to_le_bytes());
            fs::write(sandbox.path("huge"), file).unwrap();
            let mut command = sandbox.command(VKREEL, command);
            let cap = libc::rlimit {
                rlim_cur: 2 << 30,
                rlim_max: 2 << 30,
            };
            // SAFETY: The call is allowed between a fork and an exec.
            let run = Run::of(unsafe { command.pre_exec(move || Ok(_ = libc::setrlimit(libc::RLIMIT_AS, &cap))) });
            assert!(
                run.status == 0 || (run.status == 3 && run.stderr.starts_with("vkreel: ")),
                "byte {offset}: {run}"
            );
        }
    }
}
