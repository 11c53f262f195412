//! The worker's side.

use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, mpsc};

use vkreel_analysis::{Answer, Entry, GpuAccess, Inspector, QueryError};
use vkreel_format::Reader;

use super::protocol::{FrameToOpen, Question, Remarks, Reply, Request, read_line};
use crate::inspection::lock;
use crate::{Error, Result};

/// Answers the queries that arrive on stdin, which is a socket, and ends the process when that closes.
pub fn serve_worker() -> Result<()> {
    serve().map_err(Error::io("talk to the process that started this worker"))
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.local_addr()?;
    let mut input = BufReader::new(socket.try_clone()?);
    let (sender, requests) = mpsc::channel::<Request>();
    std::thread::spawn(move || {
        while read_line(&mut input).is_ok_and(|request| sender.send(request).is_ok()) {}
        // The other thread may be stuck in the driver, and nobody is left to hear from it.
        std::process::exit(0);
    });
    let output = Arc::new(Mutex::new(socket));
    let mut frame = Err(QueryError::Usage("the worker was given no frame".to_owned()));
    for Request {
        open,
        directory,
        question,
    } in requests
    {
        if let Some(directory) = directory {
            std::env::set_current_dir(directory)?;
        }
        if let Some(open) = open {
            // The old replay gives its memory back before the new one takes any.
            drop(frame);
            frame = open_frame(open, output.clone());
        }
        let result = frame
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|frame| answer(question, frame));
        let remarks = frame.as_ref().map(|frame| Remarks {
            validation_errors: frame.take_validation_errors(),
            limitations: frame.replay_limitations(),
        });
        Reply::Finished {
            result,
            remarks: remarks.unwrap_or_default(),
        }
        .write(&mut *lock(&output))?;
    }
    Ok(())
}

fn open_frame(open: FrameToOpen, output: Arc<Mutex<UnixStream>>) -> Result<Inspector, QueryError> {
    // If the socket has closed, the reading thread ends the process.
    let on_activity = Arc::new(move |activity| drop(Reply::Activity(activity).write(&mut *lock(&output))));
    let access = GpuAccess {
        options: open.options,
        on_activity,
    };
    let open_capture = |input| Reader::new(input).map_err(QueryError::from);
    let (reader, history) = crate::memory::open_for_queries(open.path.as_ref(), open_capture)?;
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
