//! Running targets: listing, triggering, target control, the hot key, the in-application API and the hook.
//!
//! Each test has a runtime folder of its own, and its targets listen on ports that the system picks.

use std::io::{Read, Write};
use std::net::TcpStream;

use vkreel_api::control::{Connection, Message, thumbnail_rgb};
use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt as _;

use crate::support::*;

fn start(sandbox: &Sandbox, options: &str, program: &str) -> Background {
    Background::start(
        sandbox
            .command(VKREEL, &format!("capture -o game.reel {options} --"))
            .arg(TEST_PROGRAM)
            .args(program.split(' ')),
    )
}

/// The only target that draws.
fn drawing_target(sandbox: &Sandbox) -> Value {
    let is_drawing = |target: &&Value| target["frame"].as_u64() > Some(0);
    eventually("a target", || {
        sandbox
            .json("targets")
            .as_array()
            .unwrap()
            .iter()
            .find(is_drawing)
            .cloned()
    })
}

fn ident(target: &Value) -> u16 {
    target["ident"].as_u64().unwrap() as u16
}

fn stop(sandbox: &Sandbox) {
    std::fs::write(sandbox.path("stop"), "").unwrap();
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = sandbox.path(folder).read_dir().unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn trigger_prints_a_file_for_each_frame() {
    let sandbox = Sandbox::new();
    let recorder = start(&sandbox, "--standby", "paced");
    let target = drawing_target(&sandbox);
    assert_eq!(target["name"], "vkreel-test-program");
    let paths = sandbox
        .vkreel(&format!("trigger {} --count 2", target["pid"]))
        .succeeds()
        .stdout;
    let frames: Vec<_> = paths
        .lines()
        .map(|path| sandbox.json(&format!("info {path}"))["first_frame"].as_u64().unwrap())
        .collect();
    assert_eq!(frames, [frames[0], frames[0] + 1]);
    assert!(paths.ends_with(&format!("/game_frame{}.reel\n", frames[1])), "{paths}");

    let later = drawing_target(&sandbox)["frame"].as_u64().unwrap() + 150;
    let copies = sandbox
        .vkreel(&format!("trigger {} --frame {later} --copy-to copies", recorder.pid()))
        .succeeds();
    assert_eq!(copies.stdout, format!("copies/game_frame{later}.reel\n"));
    sandbox.verify(copies.stdout.trim());
    sandbox
        .vkreel(&format!("trigger {} --frame 1", recorder.pid()))
        .exits(3)
        .says("too late");
    stop(&sandbox);
    recorder.succeeds();
    assert_eq!(sandbox.json("targets"), json!([]));
}

#[test]
fn a_process_that_is_no_target_is_explained() {
    let sandbox = Sandbox::new();
    let process = Background::start(&mut sandbox.command("sleep", "60"));
    sandbox
        .vkreel(&format!("inject {}", process.pid()))
        .exits(3)
        .says("Vulkan fixes a program's layers");
}

#[test]
fn junk_and_a_stalled_client_do_not_stop_the_program() {
    let sandbox = Sandbox::new();
    let recorder = start(&sandbox, "--standby", "paced");
    let target = drawing_target(&sandbox);
    let stalled = Connection::open("", ident(&target), "stalled", false).unwrap();
    let send = |bytes: &[u8]| {
        let mut stream = TcpStream::connect(("127.0.0.1", ident(&target))).unwrap();
        stream.write_all(bytes).map(|()| stream).unwrap()
    };
    let _half_packet = send(&[2, 0, 0, 0, 0, 0, 0, 0, 9, 0]);
    assert_eq!(send(&[0xee; 64]).read(&mut [0]).unwrap(), 0);
    sandbox
        .vkreel(&format!("trigger {}", stalled.pid()))
        .exits(3)
        .says("busy with stalled");
    sandbox.verify(
        sandbox
            .vkreel(&format!("trigger {} --force", stalled.pid()))
            .succeeds()
            .stdout
            .trim(),
    );
    stop(&sandbox);
    recorder.succeeds();
}

#[test]
fn a_launch_that_does_not_wait_leaves_a_target_whose_children_are_announced() {
    let sandbox = Sandbox::new();
    let mut launch = sandbox.command(VKREEL, "capture --standby --no-wait --json -o game.reel -- sh -c");
    let launched = Run::of(launch.arg(format!("'{TEST_PROGRAM}' paced >/dev/null; true")))
        .succeeds()
        .json();
    let mut parent = Connection::open("", ident(&launched), "test", false).unwrap();
    assert_eq!(launched["pid"], parent.pid());
    let child = eventually("the child", || match parent.receive(&mut |_| ()) {
        Message::NewChild { ident, .. } => Some(ident),
        _ => None,
    });
    let pid = drawing_target(&sandbox)["pid"].clone();
    assert_eq!(
        sandbox.json(&format!("inject {pid} -o moved/scene --callstacks"))["ident"],
        child
    );
    sandbox
        .vkreel(&format!("inject {pid} --validate"))
        .exits(3)
        .says("too late");

    let mut child = Connection::open("", child, "test", false).unwrap();
    child.trigger(1);
    let capture = eventually("the capture", || match child.receive(&mut |_| ()) {
        Message::NewCapture(capture) => Some(capture),
        _ => None,
    });
    stop(&sandbox);
    assert_eq!(names(&sandbox, "moved"), [format!("scene_frame{}.reel", capture.frame)]);
    assert_eq!(
        (child.api(), capture.size),
        ("Vulkan", capture.path.metadata().unwrap().len())
    );
    assert!(matches!(thumbnail_rgb(&capture.thumbnail), Some((64, 64, _))));
    sandbox
        .vkreel(&format!("calls {} --name Draw", capture.path.display()))
        .succeeds()
        .prints("on_demand::paced");
    eventually("the end", || {
        (parent.receive(&mut |_| ()) == Message::Disconnected).then_some(())
    });
}

#[test]
fn the_hot_key_captures_a_frame() {
    const F12: u32 = 0xffc9;
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    let recorder = start(&sandbox, "--standby", "paced");
    assert_eq!(drawing_target(&sandbox)["captures"], 0);
    let (connection, _) = x11rb::connect(Some(&display.name)).unwrap();
    let has_f12 = |code: &u8| {
        connection
            .get_keyboard_mapping(*code, 1)
            .unwrap()
            .reply()
            .unwrap()
            .keysyms[0]
            == F12
    };
    let code = (connection.setup().min_keycode..=u8::MAX).find(has_f12).unwrap();
    eventually("a capture", || {
        for event in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
            connection
                .xtest_fake_input(event, code, 0, 0, 0, 0, 0)
                .unwrap()
                .check()
                .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        (drawing_target(&sandbox)["captures"] != 0).then_some(())
    });
    stop(&sandbox);
    recorder.succeeds();
    sandbox.verify(
        names(&sandbox, ".")
            .iter()
            .find(|name| name.starts_with("game_frame"))
            .unwrap(),
    );
}

#[test]
fn an_engine_finds_renderdocs_api_and_captures_through_it() {
    let sandbox = Sandbox::new();
    sandbox.capture("--standby", "in-application").succeeds();
    let files = names(&sandbox, "own")
        .into_iter()
        .map(|name| format!("own/{name}"))
        .collect::<Vec<_>>();
    assert_eq!((files.len(), &*files[0]), (3, "own/scene_frame1.reel"), "{files:?}");
    let info = sandbox.json(&format!("info {}", files[0]));
    assert_eq!(
        (&info["title"], &info["comments"]),
        (&json!("the title"), &json!("the comments"))
    );
    sandbox.vkreel(&format!("check {}", files[0])).succeeds();
    sandbox
        .vkreel(&format!("calls {}", files[0]))
        .succeeds()
        .prints("on_demand::in_application");
    files.iter().for_each(|file| drop(sandbox.verify(file)));
    sandbox.capture("--standby --no-preload", "in-application").exits(77);
}

/// Stops the hook even if the test fails.
struct Hooked(Sandbox);

impl Drop for Hooked {
    fn drop(&mut self) {
        self.0.vkreel("hook stop");
    }
}

#[test]
fn the_hook_wakes_only_in_matching_programs_and_leaves_no_trace() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("home")).unwrap();
    let data = sandbox.path("home/data");
    let hooked = Hooked(sandbox.env("XDG_DATA_HOME", data));
    let sandbox = &hooked.0;
    std::fs::copy(TEST_PROGRAM, sandbox.path("wanted-game")).unwrap();
    assert_eq!(sandbox.json("hook status")["active"], false);
    sandbox.vkreel("hook start wanted- -o hooked/game").succeeds();
    sandbox.vkreel("hook start other").exits(3).says("hook stop");
    assert_eq!(sandbox.json("hook status")["path_match"], "wanted-");

    let other = Background::start(&mut sandbox.command(TEST_PROGRAM, "paced"));
    let wanted = Background::start(&mut sandbox.command(sandbox.path("wanted-game").to_str().unwrap(), "paced"));
    sandbox.capture("--checksums", "rectangles").succeeds();
    sandbox.verify(REEL);
    assert_eq!(drawing_target(sandbox)["pid"], wanted.pid());
    assert_eq!(sandbox.json("targets").as_array().unwrap().len(), 1);
    sandbox.vkreel("hook stop").succeeds();
    assert_eq!(
        (names(sandbox, "home").len(), &sandbox.json("hook status")["active"]),
        (0, &json!(false))
    );

    let path = sandbox
        .vkreel(&format!("trigger {}", wanted.pid()))
        .succeeds()
        .prints("/hooked/game_frame")
        .stdout;
    stop(sandbox);
    other.succeeds();
    wanted.succeeds();
    sandbox.verify(path.trim());
}
