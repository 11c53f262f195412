//! The viewer's server. The page has its own tests, in `viewer/tests`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use crate::support::*;

struct Viewer {
    process: Child,
    port: u16,
    token: String,
}

impl Viewer {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut process = sandbox
            .command(VKREEL, arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let address = lines
            .find_map(|line| Some(line.strip_prefix("http://127.0.0.1:")?.to_owned()))
            .unwrap();
        let (port, token) = address.trim_end_matches('/').split_once('/').unwrap();
        Self {
            process,
            port: port.parse().unwrap(),
            token: token.to_owned(),
        }
    }

    /// The status and the body. `TOKEN` and `PORT` in `head` stand for the server's own.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let head = head
            .replace("TOKEN", &self.token)
            .replace("PORT", &self.port.to_string());
        let (target, headers) = head.split_once('\n').unwrap();
        let headers = format!(
            "{headers}\nContent-Type: application/json\nContent-Length: {}",
            body.len()
        );
        let request = format!("{target} HTTP/1.1\n{headers}\nConnection: close\n\n").replace('\n', "\r\n") + body;
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let mut reply = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    fn post(&self, route: &str, body: &Value) -> (u16, String) {
        self.send(
            &format!("POST /TOKEN/api/{route}\nHost: 127.0.0.1:PORT"),
            &body.to_string(),
        )
    }

    #[track_caller]
    fn ask(&self, route: &str, body: Value) -> Value {
        let (status, text) = self.post(route, &body);
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().unwrap();
    }
}

#[test]
fn only_the_page_itself_is_let_in() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    let mut viewer = Viewer::start(&sandbox, "view test.reel --no-open");
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    assert!(
        sockets.contains(&format!("0100007F:{:04X} 00000000:0000 0A", viewer.port)),
        "{sockets}"
    );
    let wrong_token = format!(
        "GET /{}/api/session\nHost: 127.0.0.1:PORT",
        "0".repeat(viewer.token.len())
    );
    for (head, status) in [
        ("GET /TOKEN/\nHost: 127.0.0.1:PORT", 200),
        ("GET /TOKEN\nHost: 127.0.0.1:PORT", 307),
        ("GET /TOKEN/main.js\nHost: localhost:7000", 200),
        (
            "GET /TOKEN/api/session\nHost: localhost:7000\nOrigin: http://localhost:7000",
            200,
        ),
        ("GET /\nHost: 127.0.0.1:PORT", 403),
        ("GET /api/session\nHost: 127.0.0.1:PORT", 403),
        ("GET /TOKEN0/\nHost: 127.0.0.1:PORT", 403),
        (&wrong_token, 403),
        ("GET /TOKEN/\nHost: example.test:PORT", 403),
        ("GET /TOKEN/\nHost: localhost.example.test", 403),
        (
            "GET /TOKEN/api/session\nHost: 127.0.0.1:PORT\nOrigin: http://example.test",
            403,
        ),
        (
            "GET /TOKEN/api/session\nHost: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:1",
            403,
        ),
        ("GET /TOKEN/api/session\nHost: 127.0.0.1:PORT\nOrigin: null", 403),
        ("GET /TOKEN/test.reel\nHost: 127.0.0.1:PORT", 404),
        ("GET /TOKEN/../test.reel\nHost: 127.0.0.1:PORT", 404),
    ] {
        assert_eq!(viewer.send(head, "").0, status, "{head}");
    }
    assert_ne!(Viewer::start(&sandbox, "view test.reel").token, viewer.token);
    sandbox
        .vkreel(&format!("view test.reel --port {}", viewer.port))
        .exits(3)
        .says("cannot listen on port");

    let path = sandbox.path("written.png");
    for query in [
        "save_render_target",
        "save-render-target",
        "export_allocations",
        "export_metrics",
    ] {
        assert_eq!(
            viewer.post(&format!("query/{query}"), &json!({"path": path})).0,
            403,
            "{query}"
        );
    }
    assert_eq!(
        viewer.ask("query/get_texture_image", json!({"path": path}))["kind"],
        "usage"
    );
    assert!(!path.exists());

    // SAFETY: The process is this test's child, and has not been reaped.
    unsafe { libc::kill(viewer.process.id().cast_signed(), libc::SIGINT) };
    assert_eq!(viewer.process.wait().unwrap().code(), Some(0));
}

#[test]
fn answers_are_those_of_the_command_line() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    let viewer = Viewer::start(&sandbox, "view test.reel");
    let pixel = viewer.ask("query/pick_pixel?frame=1", json!({"x": 30, "y": 10}));
    assert_eq!(pixel["rgba"], json!({"r": 0.0, "g": 1.0, "b": 0.0, "a": 1.0}));
    assert_eq!(
        pixel,
        sandbox.json("inspect test.reel pick-pixel --frame 1 --x 30 --y 10")
    );
    assert_eq!(viewer.ask("query/list_frames?frame=9", json!({}))["kind"], "usage");
    assert_eq!(viewer.ask("query/list_frames?capture=2", json!({}))["kind"], "usage");
    assert_eq!(viewer.post("query/no_such_query", &json!({})).0, 404);

    // The replay behind the thumbnails goes on from where it was, and starts again for an earlier frame.
    for frame in [1, 2, 0] {
        let wanted = json!({"first": frame, "last": frame});
        let jpeg = eventually("a thumbnail", || {
            viewer.ask("thumbnails", wanted.clone()).get(frame.to_string()).cloned()
        });
        assert!(jpeg.as_str().unwrap().starts_with("/9j/"), "{jpeg}");
    }
}

#[test]
fn the_token_reaches_the_browser_on_no_command_line() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    std::fs::write(
        sandbox.path("browser"),
        "#!/bin/sh\necho \"$@\" > started && mv started opened\n",
    )
    .unwrap();
    Run::of(&mut sandbox.command("install", "browser xdg-open")).succeeds();
    let folders = format!("{}:{}", sandbox.path("").display(), std::env::var("PATH").unwrap());
    let sandbox = sandbox.env("PATH", folders).env("WAYLAND_DISPLAY", "none");
    let mut viewer = Viewer::start(&sandbox, "view test.reel");
    let argument = eventually("the browser", || std::fs::read_to_string(sandbox.path("opened")).ok());
    let page = std::path::Path::new(argument.trim());
    assert!(!argument.contains(&viewer.token), "{argument}");
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let address = format!("url=http://127.0.0.1:{}/{}/", viewer.port, viewer.token);
    assert!(std::fs::read_to_string(page).unwrap().contains(&address));

    viewer.ask("query/pick_pixel", json!({"x": 0, "y": 0}));
    // SAFETY: The process is this test's child, and has not been reaped.
    unsafe { libc::kill(viewer.process.id().cast_signed(), libc::SIGTERM) };
    assert!(viewer.process.wait().unwrap().success() && !page.exists());
}

#[test]
fn a_file_that_is_moved_over_the_open_one_changes_nothing() {
    let sandbox = Sandbox::with_capture("labelled-meshes");
    let viewer = Viewer::start(&sandbox, "view test.reel");
    std::fs::write(sandbox.path("other"), "not a capture").unwrap();
    std::fs::rename(sandbox.path("other"), sandbox.path(REEL)).unwrap();
    assert_eq!(
        viewer.ask("query/pick_pixel", json!({"x": 30, "y": 10}))["rgba"]["g"],
        1.0
    );
    assert!(viewer.ask("thumbnails", json!({"first": 0, "last": 0}))["0"].is_string());
    let diff = viewer.ask("diff", json!({"sides": [{"frame": 1}, {"frame": 1}], "outputs": true}));
    assert_eq!(
        (&diff["identical"], &diff["limitations"]),
        (&json!(true), &json!([])),
        "{diff}"
    );
}

#[test]
fn a_crash_of_the_driver_is_an_answer() {
    let sandbox = Sandbox::with_capture("labelled-meshes").quirks("crash=vkCmdDrawIndexed:1");
    let viewer = Viewer::start(&sandbox, "view test.reel");
    let crash = viewer.ask("query/pick_pixel", json!({"x": 0, "y": 0}));
    assert_eq!(crash["kind"], "crashed", "{crash}");
    assert!(
        viewer.ask("thumbnails", json!({"first": 0, "last": 0}))["error"]
            .as_str()
            .unwrap()
            .contains("SIGABRT")
    );
    assert_eq!(viewer.ask("query/find_draws", json!({}))["count"], 3);
}

#[test]
fn a_file_that_is_no_capture_starts_no_server() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("notes.reel"), "not a capture").unwrap();
    sandbox.vkreel("view notes.reel").exits(3).says("notes.reel");
}

#[test]
fn the_demo_ends_in_the_viewer_unless_it_has_no_terminal() {
    let sandbox = Sandbox::new();
    sandbox
        .vkreel("demo --frames 1")
        .succeeds()
        .prints("vkreel view vkreel-demo.reel");
    let viewer = Viewer::start(&sandbox, "demo --frames 1 --view");
    assert_eq!(viewer.ask("query/list_frames", json!({}))["count"], 1);
}
