//! The process that replays one side of a diff. Each side has its own, as two replays may need the same addresses,
//! and so that a driver's crash is an error like any other.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use vkreel_analysis::{QueryError, Result};
use vkreel_editing::Session;
use vkreel_format::{Body, Reader, Record, Records};
use vkreel_replay::{Options, Replayer, Subresource};
use vkreel_state::events::is_event;
use xxhash_rust::xxh3::xxh3_64;

use crate::frame::Part;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub path: OsString,
    pub gpu: Option<String>,
    pub frame: u64,
    /// Without one, the frame is run once to its last event, on the way to later frames.
    pub event: Option<u32>,
    /// Starts the replay anew. In what a frame makes, memory may still hold what an earlier run of it left.
    pub restarts: bool,
    pub parts: Vec<Part>,
    pub wants_bytes: bool,
}

/// A line of JSON. The bytes of the contents follow it, if they were asked for.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reply {
    /// `None` for a part that does not exist at that time.
    pub contents: Vec<Option<Contents>>,
    pub limitations: Vec<String>,
    pub gpu: Option<String>,
    /// What the frame took, if it was run on the way.
    pub milliseconds: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Contents {
    pub hash: u64,
    /// As this GPU has it. A buffer has none, and is one row of words.
    pub format: i32,
    pub size: [u32; 2],
    /// The number of its bytes that follow the reply.
    pub length: usize,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// A replay that only goes forward.
struct Stream {
    replayer: Replayer,
    records: Records,
    /// Read, and not yet executed.
    waiting: VecDeque<Record>,
    frame: Option<u64>,
}

#[derive(Default)]
enum Replay {
    #[default]
    None,
    Stream(Box<Stream>),
    Session(Box<Session>),
}

/// Answers the requests that arrive on stdin, which is a socket, and ends the process when that closes.
pub fn serve_worker() -> io::Result<()> {
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.local_addr()?;
    let (input, (sender, requests)) = (BufReader::new(socket.try_clone()?), mpsc::channel());
    std::thread::spawn(move || {
        input
            .lines()
            .map_while(io::Result::ok)
            .try_for_each(|line| sender.send(line))
            .ok();
        // The other thread may be stuck in the driver, and nobody is left to hear from it.
        std::process::exit(0);
    });
    let mut replay = Replay::None;
    for line in requests {
        let reply = replay.answer(&serde_json::from_str(&line)?);
        socket.write_all((serde_json::to_string(&reply)? + "\n").as_bytes())?;
        reply
            .iter()
            .flat_map(|it| it.contents.iter().flatten())
            .try_for_each(|it| socket.write_all(&it.bytes))?;
    }
    Ok(())
}

impl Replay {
    fn answer(&mut self, request: &Request) -> Result<Reply> {
        let mut reply = Reply::default();
        if request.restarts {
            *self = Self::None;
        }
        let replayer = loop {
            match (&mut *self, request.event) {
                (Self::Session(session), Some(event)) if session.frame() == request.frame => {
                    session.run_to(event)?;
                    break session.replayer();
                }
                (Self::Stream(stream), None) if stream.frame <= Some(request.frame) => {
                    reply.milliseconds = stream.run_to(request.frame)?;
                    break &mut stream.replayer;
                }
                _ => self.start(request)?,
            }
        };
        for part in &request.parts {
            let mut contents = read(replayer, *part)?;
            contents
                .iter_mut()
                .filter(|_| !request.wants_bytes)
                .for_each(|it| (it.length, it.bytes) = (0, Vec::new()));
            reply.contents.push(contents);
        }
        reply.gpu = replayer.gpu_name().map(str::to_owned);
        Ok(Reply {
            limitations: replayer.limitations(),
            ..reply
        })
    }

    fn start(&mut self, request: &Request) -> Result<()> {
        *self = Self::None;
        let reader = Reader::open(request.path.as_ref())?;
        let gpu = request
            .gpu
            .as_deref()
            .and_then(|gpu| gpu.parse().ok())
            .unwrap_or_default();
        let options = Options {
            gpu,
            ..Options::default()
        };
        *self = match request.event {
            Some(_) => Self::Session(Session::open(&reader, request.frame, options)?.into()),
            None => {
                let replayer = Replayer::new(options);
                let records = reader.records_to_reach(request.frame);
                Self::Stream(
                    Stream {
                        replayer,
                        records,
                        waiting: VecDeque::new(),
                        frame: None,
                    }
                    .into(),
                )
            }
        };
        Ok(())
    }
}

impl Stream {
    /// Stops after the frame's last event, while what it has written still exists.
    fn run_to(&mut self, frame: u64) -> Result<Option<f64>> {
        let mut milliseconds = None;
        while self.frame < Some(frame) {
            let missing = || QueryError::Capture(format!("the capture ends before frame {frame} does"));
            let record = self.records.next().ok_or_else(missing)??;
            let (ended, is_work) = match record.body() {
                Body::FrameEnd(end) => (Some(end.frame), false),
                Body::ApiCall(call) => (None, is_event(call.command())),
                _ => (None, false),
            };
            let is_due = is_work || record.is_in_keyframe() || (ended.is_some() && self.replayer.holds_work());
            self.waiting.push_back(record);
            let start = Instant::now();
            if is_due {
                self.waiting
                    .drain(..)
                    .try_for_each(|record| self.replayer.execute(&record))?;
            }
            if ended == Some(frame) {
                self.replayer.wait_idle()?;
            }
            let so_far = milliseconds.unwrap_or(0.0) + start.elapsed().as_secs_f64() * 1e3;
            milliseconds = Some(so_far).filter(|_| ended.is_none_or(|ended| ended == frame));
            self.frame = ended.or(self.frame);
        }
        Ok(milliseconds)
    }
}

fn read(replayer: &mut Replayer, part: Part) -> Result<Option<Contents>> {
    let (format, size, bytes) = match part {
        _ if !replayer.state().is_usable(part.resource()) => return Ok(None),
        Part::Bytes(span) if span.size == 0 => return Ok(None),
        Part::Bytes(span) => (
            0,
            [span.size.div_ceil(4) as u32, 1],
            replayer.read_buffer(span.buffer, span.offset, span.size)?,
        ),
        Part::Texels(slice) => {
            let subresource = Subresource {
                aspect: slice.aspect(),
                mip: slice.mip,
                layer: slice.layer,
                sample: None,
            };
            let image = replayer.read_image(slice.image, subresource)?;
            (image.format.as_raw(), [image.width, image.height], image.bytes)
        }
    };
    Ok(Some(Contents {
        hash: xxh3_64(&bytes),
        format,
        size,
        length: bytes.len(),
        bytes,
    }))
}
