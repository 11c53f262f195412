//! The two sides' replays, as the process that compares sees them.

use vkreel_analysis::{Activity, QueryError, Result};
use vkreel_codec::ids::EventId;

use super::side_replay::{Contents, SideReply, SideRequest, Wanted};
use crate::Progress;
use crate::frame::Part;

/// A process in which a [`SideReplay`](super::SideReplay) answers.
pub trait SideWorker {
    /// It returns at once. A failure shows in the reply.
    fn send(&mut self, request: SideRequest);

    /// Waits for the reply. A crash is put down to `activity`.
    fn receive(&mut self, activity: Activity, is_cancelled: &mut dyn FnMut() -> bool) -> Result<SideReply>;
}

/// A frame of one side and an event in it, or its end.
pub(super) type Stop = (u64, Option<EventId>);

pub(crate) struct Remote {
    worker: Box<dyn SideWorker>,
    choice: Option<String>,
    /// The next request starts the replay anew.
    pub(super) restarts: bool,
    pub gpu: Option<String>,
    pub limitations: Vec<String>,
    /// Of the frames that it has run to their end.
    pub milliseconds: Vec<f64>,
}

impl Remote {
    pub fn new(worker: Box<dyn SideWorker>, choice: Option<String>) -> Self {
        Self {
            worker,
            choice,
            restarts: false,
            gpu: None,
            limitations: Vec::new(),
            milliseconds: Vec::new(),
        }
    }

    fn receive(&mut self, name: &str, stop: Stop, progress: &mut Progress) -> Result<SideReply> {
        let (frame, event_id) = stop;
        let to_event = event_id.map(|event| format!(" to event {event}")).unwrap_or_default();
        let doing = format!("replaying frame {frame} of the {name} side{to_event}");
        let text = doing.clone();
        let mut reply = match self
            .worker
            .receive(Activity { text, event_id }, &mut || !progress(&doing))
        {
            Err(error @ (QueryError::Cancelled | QueryError::Crashed { .. })) => return Err(error),
            reply => reply.map_err(|error| QueryError::Replay(format!("{doing}: {error}")))?,
        };
        self.gpu = reply.gpu.take().or(self.gpu.take());
        self.milliseconds.extend(reply.milliseconds);
        let mut new = std::mem::take(&mut reply.limitations);
        new.retain(|it| !self.limitations.contains(it));
        self.limitations.extend(new);
        Ok(reply)
    }
}

/// Has both sides replay at once.
pub(super) fn ask(
    remotes: &mut [Remote; 2],
    stops: [Stop; 2],
    wanted: [Wanted; 2],
    wants_bytes: bool,
    progress: &mut Progress,
) -> Result<[SideReply; 2]> {
    for ((remote, (frame, event)), wanted) in remotes.iter_mut().zip(stops).zip(wanted) {
        remote.worker.send(SideRequest {
            gpu: remote.choice.clone(),
            frame,
            event,
            restarts: std::mem::take(&mut remote.restarts),
            wanted,
            wants_bytes,
        });
    }
    let first = remotes[0].receive("first", stops[0], progress)?;
    Ok([first, remotes[1].receive("second", stops[1], progress)?])
}

/// Gives the contents of each pair of parts, or nothing where one does not exist.
pub(super) fn read(
    remotes: &mut [Remote; 2],
    stops: [Stop; 2],
    pairs: &[[Part; 2]],
    wants_bytes: bool,
    progress: &mut Progress,
) -> Result<Vec<Option<[Contents; 2]>>> {
    let wanted = [0, 1].map(|side| Wanted::Parts(pairs.iter().map(|pair| pair[side]).collect()));
    let [first, second] = ask(remotes, stops, wanted, wants_bytes, progress)?;
    let sides = first.contents.into_iter().zip(second.contents);
    Ok(sides.map(|(first, second)| Some([first?, second?])).collect())
}
