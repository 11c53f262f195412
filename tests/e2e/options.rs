//! How a program is launched, and what each capture option does.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, ImageFormat, PropMode};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::support::*;

/// The logged calls that have this key.
fn calls_with(sandbox: &Sandbox, key: &str) -> Vec<Value> {
    let log = sandbox.vkreel("calls test.reel --json").succeeds().stdout;
    log.lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|call| call.get(key).is_some())
        .collect()
}

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut names: Vec<_> = sandbox
        .path(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Starts a program that presents without end, and gives its window.
fn present(sandbox: &Sandbox, display: &Display, options: &str) -> (Background, RustConnection, u32) {
    let mut command = sandbox.command(VKREEL, &format!("capture --standby {options} --"));
    let program = Background::start(command.args([TEST_PROGRAM, "swapchain", "--frames", "100000"]));
    let (connection, _) = RustConnection::connect(Some(&display.name)).unwrap();
    let root = connection.setup().roots[0].root;
    let window = eventually("a window", || {
        connection.query_tree(root).unwrap().reply().unwrap().children.pop()
    });
    (program, connection, window)
}

#[test]
fn the_folder_and_the_environment_are_the_programs_alone() {
    let sandbox = Sandbox::new().env("LIST", "b");
    std::fs::create_dir(sandbox.path("work")).unwrap();
    let options = "--working-dir work --env NEW=x=y --env LIST^=a --env LIST+=c --env LIST[;]+=d --env LIST[]+=e";
    let mut command = sandbox.command(VKREEL, &format!("capture -o test.reel {options} -- sh -c"));
    let run = Run::of(command.arg(format!("echo $PWD $NEW $LIST; exec '{TEST_PROGRAM}' rectangles")));
    run.succeeds().prints("/work x=y a:b:c;de\n");
    assert_eq!(sandbox.json("info test.reel")["frames"], 3);
    sandbox
        .capture("--working-dir missing", "rectangles")
        .exits(3)
        .says("missing");
}

#[test]
fn children_can_be_left_alone() {
    Sandbox::new()
        .capture("--no-children", "start-child")
        .exits(3)
        .says("no Vulkan call")
        .prints("canvas");
}

#[test]
fn the_options_string_goes_both_ways() {
    let sandbox = Sandbox::new();
    let text = sandbox
        .vkreel("capture --print-options --no-vsync --no-children --debugger-delay 3")
        .succeeds()
        .stdout;
    assert_eq!(text, "aaabaaaaaaaaaaaaadaaaaaaaaaaaaaaabaaaaaaaaaaaaaa\n");
    sandbox
        .capture("--options ababaaababaaaaaaaaaaaaaaaaaaaaaaabaahcip", "rectangles")
        .succeeds();
    assert!(!calls_with(&sandbox, "stack").is_empty());
    sandbox.capture("--options abc", "rectangles").exits(2).says("letters");
}

#[test]
fn validation_messages_are_stored_with_their_calls() {
    let sandbox = Sandbox::new();
    let muted = sandbox.capture("--validate", "invalid-calls").succeeds();
    assert!(
        !muted.stdout.contains("VUID") && !muted.stderr.contains("VUID"),
        "{muted}"
    );
    let summary = |call: &Value| json!([call["name"], call["args"]["lineWidth"], call["messages"][0]["id"]]);
    let is_error = |call: &&Value| call["messages"][0]["severity"] == "error";
    let expected = [
        json!(["vkCreateSampler", null, "VUID-VkSamplerCreateInfo-maxLod-01973"]),
        json!(["vkCmdSetLineWidth", 2.0, "VUID-vkCmdSetLineWidth-lineWidth-00788"]),
    ];
    let stored = || {
        calls_with(&sandbox, "messages")
            .iter()
            .filter(is_error)
            .map(summary)
            .collect::<Vec<_>>()
    };
    assert_eq!(stored(), expected);

    let options = "--validate --show-messages --env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";
    sandbox
        .capture(options, "invalid-calls")
        .succeeds()
        .says("lineWidth-00788")
        .prints("heard: \"VUID-VkSampler");
    assert_eq!(stored(), expected);
}

#[test]
fn a_valid_program_verifies_with_every_option_on() {
    let sandbox = Sandbox::new();
    for program in ["secondaries", "short-mappings"] {
        sandbox
            .capture("--checksums --validate --callstacks --verify-buffer-access", program)
            .succeeds();
        assert!(
            calls_with(&sandbox, "messages")
                .iter()
                .all(|call| call["messages"][0]["severity"] != "error")
        );
        sandbox.verify(REEL);
    }
}

#[test]
fn call_stacks_are_symbolised_for_all_calls_or_for_actions() {
    let sandbox = Sandbox::new();
    sandbox.capture("--callstacks", "rectangles --frames 1").succeeds();
    let calls = calls_with(&sandbox, "stack");
    assert_eq!(calls.len() as u64, sandbox.json("info test.reel")["calls"]);
    let draw = calls.iter().find(|call| call["name"] == "vkCmdDraw").unwrap();
    // One of Rust's two ways to name symbols puts a method's type in angle brackets.
    let name = |frame: &Value| Some(frame["function"].as_str()?.replace('>', ""));
    let functions: Vec<_> = draw["stack"].as_array().unwrap().iter().filter_map(name).collect();
    let place = |name| {
        functions
            .iter()
            .position(|function| function.ends_with(name))
            .unwrap_or_else(|| panic!("{functions:?}"))
    };
    assert!(place("Rectangle::draw") < place("basics::rectangles"));
    assert!(functions.iter().all(|function| !function.contains("vkreel_layer")));

    sandbox
        .capture("--callstacks=actions", "rectangles --frames 1")
        .succeeds();
    let names: Vec<_> = calls_with(&sandbox, "stack")
        .iter()
        .map(|call| call["name"].clone())
        .collect();
    assert!(
        names.contains(&json!("vkCmdDraw")) && !names.contains(&json!("vkCmdBindPipeline")),
        "{names:?}"
    );
}

#[test]
fn a_program_that_has_been_replaced_gives_no_names() {
    let sandbox = Sandbox::new();
    std::fs::copy(TEST_PROGRAM, sandbox.path("game")).unwrap();
    sandbox
        .vkreel("capture -o test.reel --callstacks=actions -- ./game rectangles")
        .succeeds();
    std::fs::copy(VKREEL, sandbox.path("game")).unwrap();
    let frame = &calls_with(&sandbox, "stack")[0]["stack"][1];
    assert!(
        frame["module"].as_str().unwrap().ends_with("/game") && frame["function"].is_null(),
        "{frame}"
    );
}

#[test]
fn an_overrun_is_reported_with_its_allocation() {
    let sandbox = Sandbox::new();
    for (at, report) in [
        (1000, "past the end"),
        (4200, "past the end"),
        (-300, "before the start"),
    ] {
        let run = sandbox
            .capture("--checksums --verify-buffer-access", &format!("overrun --at {at}"))
            .succeeds();
        run.says(report).says("victim").says(&format!("bytes {at} to {at}"));
        assert_eq!(
            calls_with(&sandbox, "messages")[0]["messages"][0]["id"],
            "vkreel-overrun"
        );
    }
    sandbox.verify(REEL);
    sandbox.capture("--verify-buffer-access", "overrun --at 999").succeeds();
    assert_eq!(calls_with(&sandbox, "messages").len(), 0);
}

#[test]
fn the_program_waits_for_a_debugger() {
    for options in ["--debugger-delay 1", "--debugger-delay 1 --no-preload"] {
        let start = std::time::Instant::now();
        let run = Sandbox::new().capture(options, "rectangles").succeeds();
        assert!(
            start.elapsed().as_secs() >= 1 && run.stderr.matches("for a debugger").count() == 1,
            "{run}"
        );
    }
}

#[test]
fn vsync_can_be_forbidden() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    for (options, mode) in [
        ("", "VK_PRESENT_MODE_FIFO_KHR"),
        ("--no-vsync", "VK_PRESENT_MODE_IMMEDIATE_KHR"),
    ] {
        let Some(_) = sandbox.capture(options, "swapchain --frames 1").unless_unsupported() else {
            return;
        };
        assert_eq!(
            sandbox.calls("vkCreateSwapchainKHR")[0]["pCreateInfo"]["presentMode"],
            mode
        );
    }
}

#[test]
fn the_window_manager_is_asked_to_undo_full_screen() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    let Some(_) = sandbox.native("swapchain --frames 1").unless_unsupported() else {
        return;
    };
    let (_program, manager, window) = present(&sandbox, &display, "--no-fullscreen");
    let listening = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    manager
        .change_window_attributes(manager.setup().roots[0].root, &listening)
        .unwrap();
    let atom = |name: &str| {
        manager
            .intern_atom(false, name.as_bytes())
            .unwrap()
            .reply()
            .unwrap()
            .atom
    };
    let state = atom("_NET_WM_STATE");
    let fullscreen = atom("_NET_WM_STATE_FULLSCREEN");
    manager
        .change_property32(PropMode::REPLACE, window, state, AtomEnum::ATOM, &[fullscreen])
        .unwrap()
        .check()
        .unwrap();
    let request = eventually("the request", || match manager.poll_for_event().unwrap()? {
        Event::ClientMessage(request) => Some(request),
        _ => None,
    });
    assert_eq!(
        (request.window, request.type_, &request.data.as_data32()[..2]),
        (window, state, &[0, fullscreen][..])
    );
}

#[test]
fn the_hud_is_on_the_screen_and_not_in_the_capture() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    let run = sandbox.capture(
        "--hud --checksums --env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
        "swapchain",
    );
    let Some(run) = run.unless_unsupported() else { return };
    assert!(!run.stdout.contains("Validation Error"), "{run}");
    sandbox.verify(REEL);
    let (_program, connection, window) = present(&sandbox, &display, "--hud");
    // The program draws only red and black. This is the top of the F of "FRAME".
    eventually("the HUD", || {
        let row = connection
            .get_image(ImageFormat::Z_PIXMAP, window, 0, 4, 10, 1, !0)
            .unwrap()
            .reply()
            .ok()?
            .data;
        row.chunks(4)
            .map(|pixel| pixel[0])
            .eq([0, 0, 255, 255, 255, 255, 255, 255, 0, 0])
            .then_some(())
    });
}

#[test]
fn screenshots_and_the_call_log_are_options_of_capture_and_replay() {
    let sandbox = Sandbox::new();
    let frames = "--screenshot-frames 0,3-:2";
    sandbox
        .capture(
            &format!("--screenshots live {frames} --log-calls live.log"),
            "rectangles --frames 7",
        )
        .succeeds();
    sandbox
        .vkreel(&format!(
            "replay test.reel --screenshots replayed {frames} --log-calls replayed.log"
        ))
        .succeeds();
    let log = sandbox.vkreel("calls test.reel").succeeds().stdout;
    for name in ["live", "replayed"] {
        assert_eq!(
            files_in(&sandbox, name),
            ["frame-000000.png", "frame-000003.png", "frame-000005.png"]
        );
        assert!(std::fs::read_to_string(sandbox.path(&format!("{name}.log"))).unwrap() == log);
    }
}
