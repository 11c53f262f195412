//! The client against the server, and both against bytes written out by hand.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::packets::{FromClient, FromTarget};
use crate::*;

struct Fixture {
    _server: Server,
    target: Target,
    ident: u16,
    folder: tempfile::TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let preferences = Preferences::new(CaptureOptions::default(), folder.path().join("new/game"));
        let target = Target::new(77, "game", preferences).unwrap();
        let _server = Server::start(target.clone(), Ipv4Addr::LOCALHOST.into(), &[]).unwrap();
        Self {
            _server,
            ident: target.status().ident,
            target,
            folder,
        }
    }

    fn connect(&self, name: &str, force: bool) -> Connection {
        Connection::open("", self.ident, name, force).unwrap()
    }

    fn raw(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.ident)).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    fn capture(&self, frame: u64, contents: &[u8]) -> PathBuf {
        let path = self.target.claim_capture(frame).unwrap().name().to_owned();
        std::fs::write(&path, contents).unwrap();
        self.target.finish_capture(&path, frame, b"picture".to_vec());
        path
    }

    /// Returns once the target has obeyed all that was sent before.
    fn settle(&self, connection: &mut Connection) {
        self.capture(0, b"");
        let Message::NewCapture(capture) = next(connection) else {
            panic!()
        };
        connection.copy(capture.id, self.folder.path().join("copy"));
        assert!(matches!(next(connection), Message::CaptureCopied { .. }));
    }
}

fn next(connection: &mut Connection) -> Message {
    (0..1000)
        .map(|_| connection.receive(&mut |_| ()))
        .find(|message| *message != Message::Noop)
        .unwrap()
}

fn padded(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = fields.concat();
    bytes.resize(bytes.len().next_multiple_of(64), 0);
    bytes
}

fn handshake(version: u8) -> Vec<u8> {
    padded(&[&[2, 0, 0, 0, 0, 0, 0, 0, version, 0, 0, 0, 2, 0, 0, 0], b"me", &[1]])
}

#[test]
fn packets_are_shaped_for_an_old_client() {
    let fixture = Fixture::new();
    fixture.target.start("game");
    fixture.target.add_window(1, None);
    fixture.target.add_child(78, 0x0102);
    let mut answer = [0; 192];
    fixture.raw(&handshake(3)).read_exact(&mut answer).unwrap();
    let expected = [
        padded(&[&[2, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 4, 0, 0, 0], b"game", &[77]]),
        padded(&[&[5, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 1]]),
        padded(&[&[10, 0, 0, 0, 0, 0, 0, 0, 78, 0, 0, 0, 2, 1]]),
    ];
    assert_eq!(answer[..], expected.concat());
    assert_eq!(fixture.raw(&handshake(10)).read(&mut answer).unwrap(), 0);
}

#[test]
fn every_message_reaches_the_client() {
    let Fixture {
        _server: server,
        target,
        ident,
        ..
    } = Fixture::new();
    assert_eq!(
        (next_listener("", &[ident], 0), next_listener("", &[ident], ident)),
        (Some(ident), None)
    );
    assert_eq!(
        vkreel_platform::tcp::port_of_process(std::process::id(), &[ident]),
        Some(ident)
    );
    let mut connection = Connection::open(&format!("127.0.0.1:{ident}"), 0, "me", false).unwrap();
    assert_eq!(
        (connection.target(), connection.pid(), connection.api()),
        ("game", 77, "")
    );
    target.start("game");
    assert!(matches!(
        next(&mut connection),
        Message::RegisterApi {
            presenting: false,
            supported: true,
            ..
        }
    ));
    target.add_window(1, None);
    assert_eq!(next(&mut connection), Message::CapturableWindowCount(1));
    target.present(1);
    assert!(matches!(
        next(&mut connection),
        Message::RegisterApi { presenting: true, .. }
    ));
    target.progress(0.5);
    assert_eq!(next(&mut connection), Message::CaptureProgress(0.5));
    assert!(target.show_client());
    assert_eq!(next(&mut connection), Message::RequestShow);
    target.add_child(5, 6);
    drop(server);
    assert_eq!(next(&mut connection), Message::NewChild { pid: 5, ident: 6 });
    assert_eq!(
        (next(&mut connection), connection.api()),
        (Message::Disconnected, "Vulkan")
    );
}

#[test]
fn a_capture_is_announced_copied_and_deleted() {
    let fixture = Fixture::new();
    let contents: Vec<u8> = (0..3_000_001u32).map(|index| (index % 251) as u8).collect();
    fixture.target.set_title(Some("boss".to_owned()));
    let path = fixture.capture(12, &contents);
    assert!(
        path.ends_with("new/game_frame12.reel")
            && fixture
                .target
                .claim_capture(12)
                .unwrap()
                .name()
                .ends_with("game_frame12_2.reel")
    );
    let mut connection = fixture.connect("me", false);
    let Message::NewCapture(capture) = next(&mut connection) else {
        panic!()
    };
    assert_eq!(
        (capture.frame, capture.size, &*capture.title, capture.is_local),
        (12, 3_000_001, "boss", true)
    );
    assert_eq!((&capture.path, &capture.thumbnail[..]), (&path, &b"picture"[..]));

    let copy = fixture.folder.path().join("copy.reel");
    let mut steps = Vec::new();
    connection.copy(99, &copy);
    connection.copy(capture.id, &copy);
    connection.delete(capture.id);
    while connection.receive(&mut |step| steps.push(step)) == Message::Noop {}
    assert!(steps.len() > 2 && steps.is_sorted() && steps.ends_with(&[1.0]));
    assert!(std::fs::read(copy).unwrap() == contents);
    fixture.settle(&mut connection);
    assert!(!path.exists());
}

#[test]
fn a_second_client_is_refused_unless_it_forces() {
    let fixture = Fixture::new();
    let mut first = fixture.connect("first", false);
    let mut second = fixture.connect("second", false);
    assert_eq!((second.is_connected(), second.busy_client()), (false, Some("first")));
    assert_eq!(
        [next(&mut second), next(&mut second)],
        [Message::Busy { client: "first".into() }, Message::Disconnected]
    );
    let mut third = fixture.connect("third", true);
    assert_eq!(next(&mut first), Message::Disconnected);
    third.shut_down();
    assert!(fixture.connect("fourth", false).is_connected());
}

#[test]
fn triggers_take_the_next_frames_and_queues_their_own() {
    let fixture = Fixture::new();
    let mut connection = fixture.connect("me", false);
    connection.trigger(2);
    connection.queue(1, 1);
    connection.queue(7, 2);
    connection.queue(u32::MAX, u32::MAX);
    fixture.settle(&mut connection);
    assert_eq!(
        (3..12)
            .filter(|frame| fixture.target.take_frame(*frame))
            .collect::<Vec<_>>(),
        [3, 4, 7, 8]
    );
    fixture.target.watch(|next| assert_eq!(next, Some(u32::MAX.into())));
}

#[test]
fn a_trigger_takes_a_frame_of_the_active_window() {
    let fixture = Fixture::new();
    let target = &fixture.target;
    let mut connection = fixture.connect("me", false);
    for surface in 0..3 {
        target.add_window(surface, None);
        assert_eq!(
            next(&mut connection),
            Message::CapturableWindowCount(surface as u32 + 1)
        );
    }
    target.start("game");
    assert!(matches!(
        next(&mut connection),
        Message::RegisterApi { presenting: false, .. }
    ));
    (0..6).for_each(|frame| target.present(frame % 3));
    assert!(matches!(
        next(&mut connection),
        Message::RegisterApi { presenting: true, .. }
    ));
    connection.cycle_window();
    connection.trigger(2);
    fixture.settle(&mut connection);
    let run_frame = |frame: &u64| (target.take_frame(*frame), target.present(frame % 3)).0;
    assert_eq!((6..15).filter(run_frame).collect::<Vec<_>>(), [7, 10]);
}

#[test]
fn junk_half_packets_and_a_stalled_client_leave_the_target_serving() {
    let fixture = Fixture::new();
    fixture.capture(0, &vec![1; 20 << 20]);
    let copy = FromClient::Copy { id: 0 }.encode();
    let huge_name = padded(&[&[2, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 255, 255, 255, 255]]);
    let unannounced = FromClient::Trigger { count: 1 }.encode();
    let junk = [
        &b"GET / HTTP/1.1\r\n\r\n"[..],
        &huge_name,
        &unannounced,
        &handshake(9)[..30],
        &[],
    ];
    let _held: Vec<_> = junk.iter().cycle().take(100).map(|bytes| fixture.raw(bytes)).collect();
    let mut stalled = fixture.raw(&[handshake(9), copy.repeat(100)].concat());
    stalled.read_exact(&mut [0; 64]).unwrap();
    assert!(!fixture.target.take_frame(0));
    assert_eq!(fixture.connect("next", false).busy_client(), Some("me"));
    assert!(matches!(
        next(&mut fixture.connect("next", true)),
        Message::NewCapture(_)
    ));
}

#[test]
fn a_copy_that_breaks_off_keeps_the_old_file() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let port = listener.local_addr().unwrap().port();
    let path = folder.path().join("old");
    std::fs::write(&path, "old").unwrap();
    std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        stream
            .write_all(
                &FromTarget::Handshake {
                    version: 9,
                    name: "mock".into(),
                    pid: 1,
                }
                .encode(9),
            )
            .unwrap();
        stream.read_exact(&mut [0; 128]).unwrap();
        stream
            .write_all(&FromTarget::Copy { id: 0, size: u64::MAX }.encode(9))
            .unwrap();
    });
    let mut connection = Connection::open("", port, "me", false).unwrap();
    connection.copy(0, &path);
    assert_eq!(next(&mut connection), Message::Disconnected);
    assert!(connection.failure().unwrap().to_string().contains("the copy to"));
    assert_eq!(
        (std::fs::read(path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_read_is_written_back_the_same(kind in 0..16u8, fields in prop::collection::vec(prop_oneof![4 => Just(0u8), 1 => any::<u8>()], 0..300)) {
        let bytes = [&[kind, 0, 0, 0], &fields[..]].concat();
        if let Ok(packet) = FromClient::read(&bytes[..]) {
            prop_assert_eq!(FromClient::read(&packet.encode()[..]).unwrap(), packet);
        }
        if let Ok(packet) = FromTarget::read(&bytes[..], 9) {
            prop_assert_eq!(FromTarget::read(&packet.encode(9)[..], 9).unwrap().encode(9), packet.encode(9));
        }
    }

    #[test]
    fn options_survive_their_string(text in "[a-p]{48}") {
        let options = CaptureOptions::decode(&text).unwrap();
        prop_assert_eq!(CaptureOptions::decode(&options.encode()).unwrap(), options);
    }
}
