//! Running one frame again and again, to any event and with edits.

use std::path::Path;

use vkreel_codec::ids::{EventId, ImageId, ObjectId};
use vkreel_commands::class;
use vkreel_editing::{Edit, Recorder, Result, Session};
use vkreel_format::{Body, Reader, is_submit};
use vkreel_replay::{Options, Replayer, Subresource, ValidationLog};
use vkreel_state::events::RecordedEvent;

use crate::support::*;

const BLACK: [u8; 3] = [0, 0, 0];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// An edit that does something in place of each draw.
struct AtDraws<F>(F);

impl<F: FnMut(&RecordedEvent, &mut Recorder) -> Result<()>> Edit for AtDraws<F> {
    fn command(&mut self, event: &RecordedEvent, out: &mut Recorder) -> Result<()> {
        if class(event.item.entry.command()).is_draw() {
            self.0(event, out)
        } else {
            out.keep(event)
        }
    }
}

fn at_draws(edit: impl FnMut(&RecordedEvent, &mut Recorder) -> Result<()>) -> impl Edit {
    AtDraws(edit)
}

/// The session, and the log of its validation errors.
fn open(file: &Path, frame: u64) -> (Session, ValidationLog) {
    crate::support::require_validation_layer();
    let log = ValidationLog::default();
    let options = Options {
        validation: Some(log.clone()),
        ..Options::default()
    };
    (
        Session::open(&Reader::open(file).unwrap(), frame, options).unwrap(),
        log,
    )
}

fn draws(session: &mut Session) -> Vec<EventId> {
    let mut draws = Vec::new();
    let mut note = at_draws(|event, out| {
        draws.push(event.id);
        out.keep(event)
    });
    session.run_edited(session.last_event(), &mut note).unwrap();
    drop(note);
    draws
}

/// The default target, and every buffer that is in host memory.
fn results(replayer: &mut Replayer) -> Vec<(ObjectId, Vec<u8>)> {
    let state = replayer.state().clone();
    let picture = state.default_target().map(|target| {
        let wanted = Subresource {
            mip: target.mip,
            layer: target.layer,
            ..Subresource::default()
        };
        (
            target.image.untyped(),
            replayer.read_image(target.image, wanted).unwrap().bytes,
        )
    });
    let mut results = Vec::from_iter(picture);
    for object in state.objects().filter(|object| state.is_usable(object.id)) {
        let Some(buffer) = state.buffer(object.id) else {
            continue;
        };
        if buffer
            .binding
            .is_some_and(|binding| state.memory(binding.memory).unwrap().is_used_by_host)
        {
            results.push((
                object.id,
                replayer.read_buffer(object.id.cast(), 0, buffer.size).unwrap(),
            ));
        }
    }
    results.sort();
    results
}

/// The results of a plain replay after a frame's last queue call.
fn plain_results(file: &Path, frame: u64) -> Vec<(ObjectId, Vec<u8>)> {
    let capture = Reader::open(file).unwrap();
    let end = capture.frames()[capture.frame_index(frame).unwrap()].end;
    let records: Vec<_> = capture.records().map(|record| record.unwrap()).collect();
    let is_work = |body| matches!(body, Body::ApiCall(call) if is_submit(call.command()));
    let last = records
        .iter()
        .rposition(|record| record.end() <= end && is_work(record.body()))
        .unwrap();
    let mut replayer = Replayer::new(Options {
        single_queue: true,
        ..Options::default()
    });
    for (index, record) in records.iter().enumerate() {
        if index > last && !replayer.holds_work() {
            break;
        }
        replayer.execute(record).unwrap();
    }
    results(&mut replayer)
}

/// Asserts that neither stopping anywhere nor leaving every pass changes what a frame gives, and returns the ids of
/// the validation errors.
#[track_caller]
fn runs_leave_no_trace(file: &Path, frame: u64, stops: u32) -> Vec<String> {
    let expected = plain_results(file, frame);
    let (mut session, log) = open(file, frame);
    let last = session.last_event().raw();
    for event in (1..=last).step_by(last.div_ceil(stops) as usize).chain([last]) {
        session.run_to(event.into()).unwrap();
        results(session.replayer());
    }
    assert!(
        results(session.replayer()) == expected,
        "{} frame {frame}, after stops",
        file.display()
    );
    session.run_edited(last.into(), &mut at_draws(|_, _| Ok(()))).unwrap();
    let mut leave = at_draws(
        |event, out| match out.keep(event).and_then(|()| out.outside_pass(|_| Ok(()))) {
            Err(error) if error.to_string().contains("transform feedback") => Ok(()),
            outcome => outcome,
        },
    );
    session.run_edited(last.into(), &mut leave).unwrap();
    assert!(
        results(session.replayer()) == expected,
        "{} frame {frame}, with passes left",
        file.display()
    );
    drop(session);
    log.errors().into_iter().map(|error| error.message).collect()
}

macro_rules! traceless_runs {
    ($($test:ident: $program:literal,)*) => {$(
        #[test]
        fn $test() {
            let sandbox = Sandbox::new();
            if sandbox.capture("", $program).unless_unsupported().is_some() {
                for frame in [0, 2] {
                    assert_eq!(runs_leave_no_trace(&sandbox.path(REEL), frame, 24), [""; 0]);
                }
            }
        }
    )*};
}

traceless_runs! {
    runs_of_secondaries: "secondaries",
    runs_of_a_suspended_pass: "suspended-rendering",
    runs_of_subpasses: "subpasses",
    runs_of_an_imageless_framebuffer: "subpasses --imageless true",
    runs_of_a_buffer_that_is_recorded_three_times: "rerecorded-buffer",
    runs_of_multisampled_passes: "multisampled-depth",
    runs_of_conditional_rendering: "conditional-rendering",
    runs_of_indirect_draws: "indirect-draws",
    runs_that_carry_signals: "carried-signals",
    runs_that_wait_for_the_host: "late-host-write",
    runs_that_build_on_the_frame_before: "growing-samples",
    runs_that_use_addresses: "device-addresses",
    runs_that_make_and_destroy_objects: "early-destruction",
    runs_that_write_descriptors: "template-strides",
}

/// For captures of real programs: `VKREEL_TEST_CAPTURE=game.reel cargo test --test e2e given_capture -- --ignored`.
#[test]
#[ignore = "needs a capture"]
fn runs_of_a_given_capture() {
    let file = std::path::PathBuf::from(std::env::var_os("VKREEL_TEST_CAPTURE").unwrap());
    let frames = Reader::open(&file).unwrap().frames().to_vec();
    assert_eq!(runs_leave_no_trace(&file, frames[frames.len() / 2].number, 16), [""; 0]);
}

/// The colours at the top left corners of the three squares of frame 0.
fn corners(session: &mut Session, image: ImageId) -> [[u8; 3]; 3] {
    let bytes = session.read_image(image, Subresource::default()).unwrap().bytes;
    [0, 8, 16].map(|at| *bytes[(at * 64 + at) * 4..].first_chunk().unwrap())
}

#[test]
fn a_run_stops_inside_secondaries_and_suspended_passes_and_can_skip_a_draw() {
    for program in ["secondaries", "suspended-rendering"] {
        let sandbox = Sandbox::with_capture(program);
        let (mut session, log) = open(&sandbox.path(REEL), 0);
        let draws = draws(&mut session);
        let image = session.state().default_target().unwrap().image;
        let stops = [draws[2], draws[0].previous(), draws[1], draws[0]].map(|event| {
            session.run_to(event).unwrap();
            corners(&mut session, image)
        });
        assert_eq!(
            stops,
            [[RED, GREEN, BLUE], [BLACK; 3], [RED, GREEN, GREEN], [RED; 3]],
            "{program}"
        );

        let mut skip_green = at_draws(|event, out| if event.id == draws[1] { Ok(()) } else { out.keep(event) });
        session.run_edited(session.last_event(), &mut skip_green).unwrap();
        assert_eq!(
            (corners(&mut session, image), log.count()),
            ([RED, RED, BLUE], 0),
            "{program}"
        );
        let error = session.run_to(session.last_event().next()).unwrap_err().to_string();
        assert!(error.contains(&format!("1 to {}", session.last_event())), "{error}");
    }
}

#[test]
fn a_stop_in_the_first_subpass_keeps_what_the_pass_would_discard() {
    let sandbox = Sandbox::with_capture("subpasses");
    let (mut session, _) = open(&sandbox.path(REEL), 0);
    let first = draws(&mut session)[0];
    session.run_to(first).unwrap();
    let transient = session.state().default_target().unwrap().image;
    assert_eq!(
        session.state().object(transient).unwrap().name.as_deref(),
        Some("transient")
    );
    assert_eq!(corners(&mut session, transient), [BLACK, RED, RED]);
}
