//! The worker's side.

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use vkreel_analysis::{Answer, Entry, GpuAccess, Inspector, QueryError};
use vkreel_compare::SideReplay;
use vkreel_format::{FrameRange, Reader};
use vkreel_platform::local_socket::LocalStream;
use vkreel_platform::lock;
use vkreel_replay::{GpuChoice, PlayOptions};

use super::protocol::{self, FrameToOpen, QueryReply, Question, Reply, Request, Task, Thumbnail};
use crate::{Error, Result};

const THUMBNAIL_SIDE: u32 = 176;

/// The process that started this one. When that has gone, this process ends.
struct Parent {
    socket: Mutex<Arc<LocalStream>>,
    requests: Mutex<Receiver<Request>>,
}

impl Parent {
    fn connect() -> io::Result<Arc<Self>> {
        let socket = Arc::new(LocalStream::to_parent()?);
        let input = socket.clone();
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = BufReader::new(&*input);
            let mut read = || protocol::read(&mut input).ok()?.decode().ok();
            while read().is_some_and(|request| sender.send(request).is_ok()) {}
            // The other thread may be stuck in the driver, and nobody is left to hear from it.
            std::process::exit(0);
        });
        let socket = Mutex::new(socket);
        let requests = Mutex::new(requests);
        Ok(Arc::new(Self { socket, requests }))
    }

    fn next_request(&self) -> Option<Request> {
        lock(&self.requests).recv().ok()
    }

    fn send(&self, reply: Reply<impl Serialize>) {
        let socket = lock(&self.socket);
        if protocol::write(&**socket, &reply).is_err() {
            socket.shut_down();
        }
    }
}

/// Does the tasks that the process which started this one sends, and ends this process when that one has gone.
pub fn serve_worker() -> Result<()> {
    serve().map_err(Error::io("talk to the process that started this worker"))
}

fn serve() -> io::Result<()> {
    let parent = Parent::connect()?;
    let mut frame = Err(QueryError::Usage("the worker was given no frame".to_owned()));
    let mut side = SideReplay::default();
    while let Some(request) = parent.next_request() {
        request.directory.map(std::env::set_current_dir).transpose()?;
        let capture = Path::new(&request.capture);
        match request.task {
            Task::Query(open, question) => {
                if let Some(open) = open {
                    // The old replay gives its memory back before the new one takes any.
                    drop(frame);
                    frame = open_frame(capture, open, parent.clone());
                }
                let opened = frame.as_ref().map_err(Clone::clone);
                let result = opened.clone().and_then(|frame| answer(question, frame));
                parent.send(Reply::Finished(Ok(QueryReply {
                    result: result.map(|answer| (answer.json.into_bytes().into(), answer.blobs)),
                    validation_errors: opened.iter().flat_map(|it| it.take_validation_errors()).collect(),
                    limitations: opened.iter().flat_map(|it| it.replay_limitations()).collect(),
                })));
            }
            Task::Diff(request) => parent.send(Reply::Finished(side.answer(capture, &request))),
            Task::Thumbnail { first, gpu } => {
                let ended = send_thumbnails(capture, first, gpu, parent.clone());
                parent.send(Reply::<Thumbnail>::Finished(ended.map(|()| None)));
            }
        }
    }
    Ok(())
}

fn open_frame(capture: &Path, open: FrameToOpen, parent: Arc<Parent>) -> Result<Inspector, QueryError> {
    let access = GpuAccess {
        options: open.options,
        on_activity: Arc::new(move |activity| parent.send(Reply::<()>::Activity(activity))),
    };
    let open_capture = |input| Reader::new(input).map_err(QueryError::from);
    let (reader, history) = crate::memory::open_for_queries(capture, open_capture)?;
    let frame = Inspector::new(reader, Some(open.frame), Some(access))?.with_history(history);
    for change in open.changes {
        answer(change, &frame)?;
    }
    Ok(frame)
}

fn answer(question: Question, frame: &Inspector) -> Result<Answer, QueryError> {
    frame.select_event(question.event_id);
    Entry::named(&question.query)?.run(question.arguments, frame)
}

/// Replays to the capture's end, and waits for another request after each picture.
fn send_thumbnails(capture: &Path, first: u64, gpu: Option<String>, parent: Arc<Parent>) -> Result<(), QueryError> {
    let capture = Reader::open(capture)?;
    let last = capture.frames().last().map(|last| last.number);
    let mut options = PlayOptions {
        frames: last.map(|last| FrameRange { first, last }),
        on_picture: Some(Arc::new(move |frame, texels| {
            let jpeg = texels.thumbnail_jpeg(THUMBNAIL_SIDE)?;
            parent.send(Reply::<Thumbnail>::Finished(Ok(Some((frame, jpeg.into())))));
            parent.next_request();
            Ok(())
        })),
        ..PlayOptions::default()
    };
    options.replay.gpu = GpuChoice::from_option(gpu.as_deref());
    let error = vkreel_replay::play(&capture, &options, |_, _| {})?.error;
    error.map_or(Ok(()), |error| Err(QueryError::Unavailable(error)))
}
