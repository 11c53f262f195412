//! Small pictures of a capture's frames, from a replay in a process of its own that goes only as far as it is asked.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use vkreel_analysis::Blob;
use vkreel_files::Input;
use vkreel_format::{FrameRange, Reader};
use vkreel_replay::{Options, PlayOptions};

use crate::{Error, Result, own_command};

const LONGEST_SIDE: u32 = 176;
/// A replay also gives this many frames before those wanted, if it has to run them anyway.
const LEAD_FRAMES: u64 = 500;
/// After this long, a request gives what it has.
const PATIENCE: Duration = Duration::from_secs(1);

/// A frame's number and its JPEG, or why the replay has ended early.
type Message = Result<(u64, Blob), String>;

pub struct Thumbnails {
    capture: Reader,
    gpu: Option<String>,
    replay: Option<Replay>,
}

struct Replay {
    process: Child,
    socket: BufReader<UnixStream>,
    next_frame: u64,
}

impl Thumbnails {
    pub fn new(capture: Reader, gpu: Option<String>) -> Self {
        Self {
            capture,
            gpu,
            replay: None,
        }
    }

    /// Works towards the `wanted` frames for about a second, and gives every frame that it passed: a JPEG, or `None`
    /// where a frame has no picture. The caller asks again for those that it still lacks.
    pub fn advance(&mut self, wanted: FrameRange) -> Result<BTreeMap<u64, Option<Blob>>> {
        let start = Instant::now();
        let mut pictures = BTreeMap::new();
        let frames = self.capture.frames();
        let first = self.capture.frame_index(wanted.first)?;
        let last = frames[frames.len() - 1].number;
        let keyframe = self
            .capture
            .keyframes()
            .iter()
            .rfind(|keyframe| keyframe.frame <= wanted.first);
        let from = keyframe
            .map_or(0, |it| it.frame)
            .max(frames[first.saturating_sub(LEAD_FRAMES as usize)].number);
        let input = self.capture.input()?;
        let usable = self
            .replay
            .take()
            .filter(|replay| (from..=wanted.first).contains(&replay.next_frame));
        let mut replay = usable
            .map_or_else(|| self.start(from, input), Ok)
            .map_err(Error::io("start a replay"))?;
        while replay.next_frame <= wanted.last.min(last) && (pictures.is_empty() || start.elapsed() < PATIENCE) {
            let (frame, jpeg) = match replay.next() {
                Ok(Some((frame, jpeg))) => (frame, Some(jpeg)),
                Ok(None) => (last, None),
                Err(error) if pictures.is_empty() => return Err(error),
                Err(_) => return Ok(pictures),
            };
            pictures.extend(
                (replay.next_frame..frame)
                    .map(|passed| (passed, None))
                    .chain([(frame, jpeg)]),
            );
            replay.next_frame = frame + 1;
        }
        self.replay = Some(replay).filter(|replay| replay.next_frame <= last);
        Ok(pictures)
    }

    fn start(&self, first: u64, input: &Input) -> io::Result<Replay> {
        let handover = input.hand_over()?;
        let (vkreel, (socket, its_end)) = (own_command(), UnixStream::pair()?);
        let mut command = Command::new(&vkreel[0]);
        command
            .args(&vkreel[1..])
            .args(["thumbnails", "--first", &first.to_string()]);
        command
            .args(self.gpu.iter().map(|gpu| format!("--gpu={gpu}")))
            .arg("--")
            .arg(&handover.path);
        let process = command
            .stdin(OwnedFd::from(its_end))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Replay {
            process,
            socket: BufReader::new(socket),
            next_frame: first,
        })
    }
}

impl Replay {
    /// `None` once every frame has run.
    fn next(&mut self) -> Result<Option<(u64, Blob)>> {
        let mut line = String::new();
        // Either fails only if the process has gone, and its status says why.
        self.socket.get_mut().write_all(b"\n").ok();
        self.socket.read_line(&mut line).ok();
        match serde_json::from_str::<Message>(&line) {
            Ok(message) => message.map(Some).map_err(Error::Unavailable),
            Err(_) => match self.process.wait().map_err(Error::io("wait for a replay"))? {
                status if status.success() => Ok(None),
                status => Err(Error::Unavailable(format!(
                    "the replay for the thumbnails failed ({status})"
                ))),
            },
        }
    }
}

impl Drop for Replay {
    fn drop(&mut self) {
        // Both fail only if the process has already been reaped.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// The other side of [`Thumbnails`]: sends a picture for each byte that arrives on stdin, which is a socket.
pub fn serve_thumbnails(capture: &Reader, first: u64, gpu: Option<&str>) -> Result<()> {
    let socket = UnixStream::from(
        io::stdin()
            .as_fd()
            .try_clone_to_owned()
            .map_err(Error::io("read stdin"))?,
    );
    let send = Arc::new(move |message: Message| {
        let line = serde_json::to_string(&message).unwrap_or_default() + "\n";
        if (&socket)
            .read_exact(&mut [0])
            .and_then(|()| (&socket).write_all(line.as_bytes()))
            .is_err()
        {
            // Nobody is left to hear of it.
            std::process::exit(0);
        }
    });
    let send_picture = send.clone();
    let options = PlayOptions {
        replay: Options {
            gpu: gpu.and_then(|gpu| gpu.parse().ok()).unwrap_or_default(),
            ..Options::default()
        },
        frames: capture.frames().last().map(|last| FrameRange {
            first,
            last: last.number,
        }),
        on_picture: Some(Arc::new(move |frame, texels| {
            texels
                .thumbnail_jpeg(LONGEST_SIDE)
                .map(|jpeg| send_picture(Ok((frame, jpeg.into()))))
        })),
        ..PlayOptions::default()
    };
    if let Some(error) = vkreel_replay::play(capture, &options, |_, _| {})?.error {
        send(Err(error));
    }
    Ok(())
}
