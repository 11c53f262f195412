use std::time::Duration;

use crate::ring::CAPACITY;
use crate::*;

const LIMIT: Duration = Duration::from_millis(20);

fn connect(test: &str) -> (Sender, Receiver) {
    let name = format!("vkreel-test-{}-{test}", std::process::id());
    let listener = Listener::bind(&name).unwrap();
    let sender = std::thread::spawn(move || Sender::connect(&name).unwrap());
    let mut receiver = listener.accept(Duration::from_secs(60)).unwrap().unwrap();
    let settings = Settings {
        frame_per_submit: true,
        ..Settings::default()
    };
    receiver.start(&settings).unwrap();
    let (sender, received) = sender.join().unwrap();
    assert_eq!(received, settings);
    (sender, receiver)
}

#[test]
fn each_threads_messages_arrive_whole_and_in_order_however_large() {
    let (sender, mut receiver) = connect("order");
    let sizes = [0, 1, 70_000, CAPACITY as usize + 5, 3];
    let senders = std::thread::spawn(move || {
        std::thread::scope(|scope| {
            for thread in 0..2 {
                let sender = &sender;
                let origin = Origin {
                    thread,
                    stack: b"12345678",
                    ..Origin::default()
                };
                let send = move |size| sender.send(Kind::Record(3), &origin, b"a", &[&vec![thread as u8; size]]);
                scope.spawn(move || sizes.into_iter().try_for_each(send).unwrap());
            }
        });
    });
    let mut seen = [Vec::new(), Vec::new()];
    loop {
        match receiver.receive(LIMIT).unwrap() {
            Received::Message(Message { kind, origin, body }) => {
                assert_eq!((kind, origin.stack, body[0]), (Kind::Record(3), &b"12345678"[..], b'a'));
                assert!(body[1..] == vec![origin.thread as u8; body.len() - 1]);
                seen[origin.thread as usize].push(body.len() - 1);
            }
            Received::Nothing => {}
            Received::End => break,
        }
    }
    senders.join().unwrap();
    assert_eq!(seen, [sizes, sizes]);
}

#[test]
fn only_a_thread_that_sends_alone_is_told_its_next_place() {
    let (sender, _receiver) = connect("place");
    let told_after = |thread| {
        sender
            .send(
                Kind::Commands,
                &Origin {
                    thread,
                    ..Origin::default()
                },
                b"a",
                &[],
            )
            .unwrap();
        [1, 2].map(|asking| sender.next_place(asking).is_some())
    };
    assert_eq!(
        [1, 1, 2, 2].map(told_after),
        [[false, false], [true, false], [false, false], [false, true]]
    );
}

#[test]
fn a_question_gets_its_answer() {
    let (sender, mut receiver) = connect("question");
    let asking = std::thread::spawn(move || sender.ask(&Origin::default(), &Question::DefaultTarget).unwrap());
    while !matches!(
        receiver.receive(LIMIT).unwrap(),
        Received::Message(Message {
            kind: Kind::Question,
            ..
        })
    ) {}
    receiver.answer(&Answer::Continue);
    assert_eq!(asking.join().unwrap(), Answer::Continue);
}

#[test]
fn a_sender_whose_recorder_has_gone_does_not_wait_for_room() {
    let (sender, receiver) = connect("gone");
    drop(receiver);
    let error = sender
        .send(Kind::Intent(1), &Origin::default(), &vec![0; CAPACITY as usize], &[])
        .unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::BrokenPipe);
}
