//! Mishaps with outputs: none may lose a file, or leave one behind.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use crate::support::*;

/// Commands that read [`REEL`], each ending where its output's path goes.
const WRITERS: [&str; 8] = [
    "reduce test.reel --x 30 --y 10 -o",
    "memory test.reel --export",
    "replay test.reel --log-calls",
    "inspect test.reel export-metrics --path",
    "inspect test.reel export-allocations --output-path",
    "inspect test.reel save-texture --resource-id canvas --fmt png --path",
    "inspect test.reel export-mesh --fmt obj --event-id DRAW --path",
    "trim test.reel --frames 1 -o",
];

fn with_writers() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    let draw = sandbox.json("inspect test.reel find-draws")["matches"][0]["event_id"].to_string();
    (sandbox, WRITERS.map(|writer| writer.replace("DRAW", &draw)).into())
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path(".").read_dir().unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn read(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777
}

fn make_private(sandbox: &Sandbox, name: &str) {
    fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o600)).unwrap();
}

/// A capture that goes on until it is ended.
fn endless_capture(sandbox: &Sandbox, options: &str) -> Background {
    let mut command = sandbox.command(VKREEL, &format!("capture {options} --"));
    Background::start(command.args([TEST_PROGRAM, "compute", "--frames", "100000000"]))
}

fn has_frames(sandbox: &Sandbox, name: &str) -> bool {
    vkreel_format::Reader::open(&sandbox.path(name)).is_ok_and(|capture| !capture.frames().is_empty())
}

fn holds_nameless_file(pid: u32) -> bool {
    let mut open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    open.any(|entry| {
        entry
            .path()
            .read_link()
            .is_ok_and(|path| path.to_string_lossy().ends_with("(deleted)"))
    })
}

#[test]
fn no_command_overwrites_its_input_under_any_name() {
    let (sandbox, writers) = with_writers();
    let original = read(&sandbox, REEL);
    symlink(REEL, sandbox.path("soft")).unwrap();
    fs::hard_link(sandbox.path(REEL), sandbox.path("hard")).unwrap();
    symlink(".", sandbox.path("here")).unwrap();
    for writer in &writers {
        // Under its own name, a trim replaces its input on purpose.
        let own_name = Some(REEL).filter(|_| !writer.starts_with("trim"));
        for name in ["soft", "hard", "here/test.reel"].into_iter().chain(own_name) {
            sandbox
                .vkreel(&format!("{writer} {name}"))
                .exits(2)
                .says("would overwrite");
        }
    }
    assert!(read(&sandbox, REEL) == original);

    fs::copy(TEST_PROGRAM, sandbox.path("game")).unwrap();
    sandbox
        .vkreel("capture -o game -- ./game compute")
        .exits(2)
        .says("would overwrite");
    sandbox
        .vkreel("capture -o soft -- ./game compute --out test.reel")
        .exits(2)
        .says("would overwrite");
}

#[test]
fn an_unwritable_output_is_told_before_the_work() {
    let (sandbox, writers) = with_writers();
    fs::create_dir(sandbox.path("folder")).unwrap();
    for options in [
        "-o missing/a.reel",
        "-o folder",
        "--frames 1 -o test.reel/a",
        "--standby -o test.reel/a",
    ] {
        sandbox
            .vkreel(&format!("capture {options} -- touch started"))
            .exits(3)
            .says("cannot write");
    }
    for options in [
        "--screenshots test.reel/a",
        "--log-calls missing/a",
        "--no-wait -o missing/a",
    ] {
        sandbox
            .vkreel(&format!("capture {options} -- touch started"))
            .exits(3)
            .says("cannot write");
    }
    assert_eq!(names(&sandbox), ["folder", REEL]);

    // Any replay would now end in a crash.
    let sandbox = sandbox.quirks("crash=vkQueueSubmit:1");
    let others = ["replay test.reel --screenshots", "diff test.reel test.reel --images"].map(str::to_owned);
    for writer in writers.iter().chain(&others) {
        sandbox
            .vkreel(&format!("{writer} test.reel/a"))
            .exits(3)
            .says("cannot write test.reel/a");
    }
}

#[test]
fn outputs_go_through_links_and_keep_their_mode() {
    let (sandbox, mut writers) = with_writers();
    writers.push("import frame.rdc -o".to_owned());
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/import/fixtures/secondaries.rdc");
    fs::copy(source, sandbox.path("frame.rdc")).unwrap();
    symlink("private", sandbox.path("link")).unwrap();
    let check = |write: &dyn Fn() -> Run| {
        fs::write(sandbox.path("private"), "old").unwrap();
        make_private(&sandbox, "private");
        let run = write().succeeds();
        assert!(
            sandbox.path("link").is_symlink() && read(&sandbox, "private").len() > 3,
            "{run}"
        );
        assert_eq!(mode(&sandbox, "private"), 0o600, "{run}");
    };
    writers
        .iter()
        .for_each(|writer| check(&|| sandbox.vkreel(&format!("{writer} link"))));
    for options in ["", "--frames 1", "--last 1"] {
        check(&|| sandbox.vkreel(&format!("capture -o link {options} -- {TEST_PROGRAM} rectangles")));
    }
    assert_eq!(names(&sandbox), ["frame.rdc", "link", "private", REEL]);
}

#[test]
fn pipes_and_devices_are_written_to_and_stay() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    Run::of(&mut sandbox.command("mkfifo", "pipe")).succeeds();
    symlink("/dev/null", sandbox.path("null")).unwrap();
    let capture = |options| format!("capture {options} -o OUT -- {TEST_PROGRAM} rectangles");
    let others = [
        "trim test.reel --frames 1 -o OUT",
        "reduce test.reel --x 30 --y 10 -o OUT",
    ]
    .map(str::to_owned);
    for writer in [capture(""), capture("--frames 1")].iter().chain(&others) {
        let pipe = sandbox.path("pipe");
        let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
        sandbox.vkreel(&writer.replace("OUT", "pipe")).succeeds();
        assert!(sandbox.path("pipe").metadata().unwrap().file_type().is_fifo());
        fs::write(sandbox.path("copy.reel"), reader.join().unwrap()).unwrap();
        sandbox.vkreel("check copy.reel").succeeds();
        sandbox.vkreel(&writer.replace("OUT", "null")).succeeds();
    }
    assert_eq!(names(&sandbox), ["copy.reel", "null", "pipe", REEL]);
    let printed = sandbox
        .vkreel("memory test.reel --export /dev/stdout")
        .succeeds()
        .stdout;
    assert!(printed.starts_with("Vulkan Memory Allocator,"), "{printed}");
}

#[test]
fn a_second_writer_of_one_name_is_refused_before_it_starts() {
    let sandbox = Sandbox::with_capture("rectangles");
    symlink("out.reel", sandbox.path("link")).unwrap();
    let first = endless_capture(&sandbox, "-o out.reel");
    eventually("the first capture's frames", || {
        has_frames(&sandbox, "out.reel").then_some(())
    });
    for second in [
        "capture -o out.reel -- touch started",
        "capture -o link -- true",
        "trim test.reel --frames 1 -o link",
    ] {
        sandbox.vkreel(second).exits(3).says("already writing");
    }
    first.end_with(libc::SIGINT);
    sandbox.vkreel("check out.reel").succeeds();
    assert_eq!(names(&sandbox), ["link", "out.reel", REEL]);
    sandbox.vkreel("trim test.reel --frames 1 -o link").succeeds();
}

#[test]
fn a_triggered_capture_leaves_the_names_alone_that_another_is_about_to_write() {
    let sandbox = Sandbox::new();
    let captures = || {
        sandbox.capture("--standby", "in-application").succeeds();
        Vec::from_iter(
            sandbox
                .path("own")
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().path()),
        )
    };
    let usual = captures();
    let claim = |path: &std::path::PathBuf| {
        fs::remove_file(path).unwrap();
        vkreel::files::Destination::claim(path).unwrap()
    };
    let claims: Vec<_> = usual.iter().map(claim).collect();
    let others = captures();
    assert!(!claims.is_empty() && others.len() == usual.len(), "{others:?}");
    assert!(others.iter().all(|name| !usual.contains(name)), "{others:?}");
}

#[test]
fn a_failed_or_empty_run_leaves_a_good_capture_alone() {
    let sandbox = Sandbox::with_capture("rectangles");
    let good = read(&sandbox, REEL);
    sandbox.vkreel("capture -o test.reel -- true").exits(3);
    sandbox.capture("--frames 50", "rectangles").exits(3);
    // Under this limit, the new file cannot be finished.
    let program = format!("'{TEST_PROGRAM}' compute --frames 10000");
    let limited = format!("ulimit -f 10000; exec '{VKREEL}' capture -o test.reel -- {program}");
    Run::of(sandbox.command("bash", "-c").arg(limited))
        .exits(3)
        .says("left as it was");
    let sandbox = sandbox.quirks("crash=vkCreateDevice:1");
    let before = names(&sandbox);
    for options in ["", "--last 2"] {
        sandbox
            .capture(options, "rectangles")
            .exits(128 + libc::SIGABRT)
            .says("test.reel is left as it was");
    }
    assert!(read(&sandbox, REEL) == good);
    assert_eq!(names(&sandbox), before);
}

#[test]
fn a_killed_recorder_leaves_its_frames_and_the_old_capture() {
    let sandbox = Sandbox::new();
    let capture = endless_capture(&sandbox, "-o test.reel");
    eventually("frames in the file", || has_frames(&sandbox, REEL).then_some(()));
    capture.end_with(libc::SIGKILL);
    assert!(
        sandbox
            .vkreel("replay test.reel --frames 0 --json")
            .exits(3)
            .says("cut off")
            .json()["frames"]
            == 1
    );

    make_private(&sandbox, REEL);
    let old = read(&sandbox, REEL);
    let capture = endless_capture(&sandbox, "-o test.reel");
    let new = eventually("a second file", || {
        names(&sandbox)
            .into_iter()
            .find(|it| it != REEL && has_frames(&sandbox, it))
    });
    capture.end_with(libc::SIGKILL);
    assert!(read(&sandbox, REEL) == old && has_frames(&sandbox, &new) && new.starts_with("test."));
    assert_eq!((mode(&sandbox, &new), names(&sandbox).len()), (0o600, 2));
}

#[test]
fn an_interrupted_writer_leaves_nothing_behind() {
    let sandbox = Sandbox::with_capture("compute --frames 3000");
    fs::write(sandbox.path("out.reel"), "old").unwrap();
    for signal in [libc::SIGINT, libc::SIGKILL] {
        let trim = Background::start(&mut sandbox.command(VKREEL, "trim test.reel --frames 2999 -o out.reel"));
        eventually("the trim's output", || holds_nameless_file(trim.pid()).then_some(()));
        trim.end_with(signal);
    }
    let flight = endless_capture(&sandbox, "--last 2 -o out.reel");
    eventually("the program's recorder", || {
        let threads = fs::read_dir(format!("/proc/{}/task", flight.pid())).unwrap().flatten();
        threads
            .filter_map(|it| fs::read(it.path().join("comm")).ok())
            .find(|name| name == b"compress\n")
    });
    flight.end_with(libc::SIGKILL);
    // The sandbox is also where targets are listed, and looking at that list tidies it.
    eventually("only the two files", || {
        (sandbox.vkreel("targets").status == 0 && names(&sandbox) == ["out.reel", REEL]).then_some(())
    });
    assert!(read(&sandbox, "out.reel") == b"old" || sandbox.vkreel("check out.reel").status == 0);
}

#[test]
fn capturing_again_leaves_an_open_file_as_it_was() {
    let sandbox = Sandbox::with_capture("rectangles");
    let old = read(&sandbox, REEL);
    let mut open = fs::File::open(sandbox.path(REEL)).unwrap();
    let mut now = Vec::new();
    sandbox.capture("--checksums", "rectangles --frames 5").succeeds();
    open.read_to_end(&mut now).unwrap();
    assert!(now == old && sandbox.verify(REEL)["frames"] == 5);
    assert_eq!(names(&sandbox), [REEL]);
}

/// It holds `frame.rdc`, and has a cache of its own.
fn with_import() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/import/fixtures/secondaries.rdc");
    fs::copy(source, sandbox.path("frame.rdc")).unwrap();
    let cache = sandbox.path("cache");
    sandbox.env("XDG_CACHE_HOME", cache)
}

#[test]
fn an_import_goes_by_its_sources_name_and_guards_it() {
    let sandbox = with_import();
    let original = read(&sandbox, "frame.rdc");
    for query in ["open-capture", "get-capture-info", "close-capture"] {
        assert_eq!(
            sandbox.json(&format!("inspect frame.rdc {query}"))["filepath"],
            "frame.rdc"
        );
    }
    for writer in [
        "trim frame.rdc --frames 0 -o",
        "memory frame.rdc --export",
        "inspect frame.rdc export-metrics --path",
    ] {
        sandbox
            .vkreel(&format!("{writer} frame.rdc"))
            .exits(2)
            .says("would overwrite");
    }
    assert!(read(&sandbox, "frame.rdc") == original);
}

#[test]
fn a_damaged_cache_entry_or_layer_is_made_again() {
    let sandbox = with_import();
    let calls = sandbox.vkreel("calls frame.rdc").succeeds().stdout;
    let entry = sandbox
        .path("cache/vkreel/imports")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let whole = fs::read(&entry).unwrap();
    for offset in (0..whole.len()).step_by(whole.len() / 16).chain([12, whole.len() - 1]) {
        let mut damaged = whole.clone();
        damaged[offset] ^= 0xff;
        fs::write(&entry, damaged).unwrap();
        assert!(
            sandbox.vkreel("calls frame.rdc").succeeds().stdout == calls,
            "byte {offset}"
        );
    }

    sandbox.capture("", "rectangles").succeeds();
    let mut folders = sandbox
        .path("cache/vkreel")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let layer = folders.find(|folder| !folder.ends_with("imports")).unwrap();
    for file in ["libvkreel_layer.so", "vulkan/implicit_layer.d/vkreel.json"].map(|name| layer.join(name)) {
        fs::write(&file, vec![0; file.metadata().unwrap().len() as usize]).unwrap();
        sandbox.capture("", "rectangles").succeeds();
    }
}
