//! What a program begins before a keyframe and finishes after it.

use vkreel_editing::Session;
use vkreel_format::{Body, MemoryContents, Reader, Record, is_submit};
use vkreel_replay::{Options, ValidationLog};
use vkreel_state::Tracker;

use crate::support::*;

const VALIDATED: &str = "--env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";

/// Asserts that the late frames of a program verify after each way of making a keyframe, and that taking one leaves
/// the program valid and right. The whole run is then `whole.reel`, and [`REEL`] is frame 3 alone.
#[track_caller]
fn every_keyframe_holds(sandbox: Sandbox, program: &str) -> Option<Sandbox> {
    let program = &format!("{program} --frames 5");
    let sandbox = sandbox.round_trip(program)?;
    let capture = |options: &str| {
        let run = sandbox.capture(&format!("{options} {VALIDATED}"), program).succeeds();
        assert!(!run.stdout.contains("Validation Error"), "{run}");
    };
    std::fs::rename(sandbox.path(REEL), sandbox.path("whole.reel")).unwrap();
    sandbox.vkreel("trim whole.reel --frames 2-4 -o cut.reel").succeeds();
    sandbox.verify("cut.reel");
    sandbox.vkreel("trim cut.reel --frames 3-4 -o cut.reel").succeeds();
    sandbox.verify("cut.reel");

    capture("--checksums --keyframe-every 2");
    sandbox.verify("test.reel --frames 2-4");
    for mode in ["--checksums --last 2", "--frames 3"] {
        capture(mode);
        sandbox.verify(REEL);
    }
    Some(sandbox)
}

/// Asserts that each of several runs of frame 3 gives the output that the program checked, from a keyframe or not.
#[track_caller]
fn every_run_holds(sandbox: Sandbox, program: &str) -> Option<Sandbox> {
    let sandbox = every_keyframe_holds(sandbox, program)?;
    let printed = sandbox.native(&format!("{program} --frames 5")).stdout;
    for file in [REEL, "whole.reel"] {
        let log = ValidationLog::default();
        let options = Options {
            validation: Some(log.clone()),
            ..Options::default()
        };
        let mut session = Session::open(&Reader::open(&sandbox.path(file)).unwrap(), 3, options).unwrap();
        let output = session
            .state()
            .objects()
            .find(|object| object.name.as_deref() == Some("output"))
            .unwrap()
            .id;
        let size = session.state().buffer(output).unwrap().size;
        for stop in (1..session.last_event().raw()).step_by(3) {
            session.run_to(stop.into()).unwrap();
            session.run_to(session.last_event()).unwrap();
            let hash = vkreel_scenes::programs::hash(&session.read_buffer(output.cast(), 0, size).unwrap());
            assert_eq!(
                printed.lines().nth(3),
                Some(&*format!("output: {hash}")),
                "{file}, after event {stop}"
            );
        }
        drop(session);
        assert_eq!(log.count(), 0, "{file}");
    }
    Some(sandbox)
}

/// Writes `edited.reel`: [`REEL`] with each record as `edit` leaves it.
fn edit_records(sandbox: &Sandbox, edit: impl Fn(Body) -> Option<Body>) {
    let edited = |record: &Record| Some(Record::new(&record.header(), &edit(record.body())?));
    sandbox.save_records(
        "edited.reel",
        &sandbox.records().iter().filter_map(edited).collect::<Vec<_>>(),
    );
}

macro_rules! on_a_discrete_gpu {
    ($($test:ident: $program:literal,)*) => {$(
        #[test]
        fn $test() {
            every_keyframe_holds(Sandbox::new().quirks(DISCRETE_GPU), $program);
        }
    )*};
}

on_a_discrete_gpu! {
    the_main_queue_acquires_after_the_keyframe: "late-acquires",
    another_queue_acquires_after_the_keyframe: "late-acquires --from-main true",
    a_preinitialized_image_keeps_its_texels_in_other_memory: "preinitialized-images",
    memory_that_cannot_be_mapped_is_inherited: "inherited-memory",
    memory_that_is_no_longer_mapped_is_inherited: "inherited-memory --memory host",
}

#[test]
fn an_acquire_follows_the_keyframe_on_this_gpu() {
    every_run_holds(Sandbox::new(), "late-acquires");
}

#[test]
fn a_handover_is_open_from_its_release_to_its_acquire() {
    let sandbox = Sandbox::new().quirks(DISCRETE_GPU);
    sandbox.capture("", "late-acquires --frames 2").succeeds();
    let mut state = Tracker::default();
    let mut open = Vec::new();
    for record in sandbox.records() {
        state.apply(&record).unwrap();
        if matches!(record.body(), Body::ApiCall(call) if is_submit(call.command())) {
            open.push(state.open_handovers().count());
        }
    }
    assert_eq!(open, [2, 0, 2, 0, 2]);
}

#[test]
fn queries_keep_their_values_and_a_keyframe_without_them_says_so() {
    let Some(sandbox) = every_run_holds(Sandbox::new(), "earlier-queries") else {
        return;
    };
    edit_records(&sandbox, |body| {
        Some(body).filter(|body| !matches!(body, Body::QueryValues(_)))
    });
    sandbox.vkreel("replay edited.reel").exits(3).says("results of queries");
}

#[test]
fn a_preinitialized_image_keeps_its_texels_and_shows_them_before_its_first_barrier() {
    let sandbox = every_run_holds(Sandbox::new(), "preinitialized-images").unwrap();
    let mut session = Session::open(&Reader::open(&sandbox.path(REEL)).unwrap(), 3, Options::default()).unwrap();
    let image = session
        .state()
        .objects()
        .find(|object| object.name.as_deref() == Some("image 3"))
        .unwrap()
        .id;
    // The first word of the pattern with the seed 3.
    let texels = session.read_image(image.cast(), Default::default()).unwrap().bytes;
    assert_eq!(texels[..4], 0x9e37_79b9u32.wrapping_mul(4).to_le_bytes());
}

#[test]
fn a_wait_finds_its_event_set_as_the_program_set_it() {
    every_run_holds(Sandbox::new(), "split-barriers").unwrap();
}

#[test]
fn a_new_buffer_inherits_memory_and_a_keyframe_without_it_says_so() {
    let sandbox = every_run_holds(Sandbox::new(), "inherited-memory").unwrap();
    edit_records(&sandbox, |body| match body {
        Body::MemoryContents(contents) => Some(Body::MemoryContents(MemoryContents { data: &[], ..contents })),
        other => Some(other),
    });
    sandbox
        .vkreel("replay edited.reel")
        .exits(3)
        .says("whose contents the keyframe lacks");
}

#[test]
fn a_sparse_buffer_gets_back_a_block_that_was_unbound() {
    every_run_holds(Sandbox::new(), "sparse-buffer");
}

#[test]
fn a_keyframe_in_a_whole_run_gets_the_images_that_the_window_held() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    for options in ["", "--aliased true"] {
        let program = format!("swapchain --trail true --frames 14 {options}");
        let Some(_) = sandbox
            .capture("--checksums --keyframe-every 4", &program)
            .unless_unsupported()
        else {
            return;
        };
        sandbox.vkreel("trim test.reel --frames 9-13 -o cut.reel").succeeds();
        for file in [REEL, "test.reel --frames 8-13", "cut.reel"] {
            sandbox.verify(file);
        }
        sandbox.vkreel("trim test.reel --frames 8-13 -o test.reel").succeeds();
        edit_records(&sandbox, |body| {
            Some(body).filter(|body| !matches!(body, Body::AcquiredContents(_)))
        });
        sandbox.verify_fails("edited.reel");
    }
}

#[test]
fn the_hud_is_not_in_an_image_that_a_frame_draws_over() {
    let display = Display::start();
    let sandbox = Sandbox::new().env("DISPLAY", &display.name);
    for (mode, options) in [
        ("--checksums", ""),
        ("--checksums", "--fence true"),
        ("--frames 8-11", ""),
    ] {
        let program = format!("swapchain --trail true --frames 12 {options}");
        let Some(run) = sandbox
            .capture(&format!("--hud {mode} {VALIDATED}"), &program)
            .unless_unsupported()
        else {
            return;
        };
        assert!(!run.stdout.contains("Validation Error"), "{run}");
        sandbox.verify(REEL);
    }
}
