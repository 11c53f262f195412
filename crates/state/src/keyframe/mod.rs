//! Writes a keyframe: ordinary calls and contents that build, from nothing, the state that a [`Tracker`] holds.
#![allow(unsafe_code)]

mod contents;
mod creation;
mod cut;
mod descriptors;
mod error;
mod pieces;
mod selection;
mod signals;
mod sparse;
mod structures;
mod usage;

pub use cut::{Cut, copy_records};
pub use error::KeyframeError;
pub use pieces::{ImagePiece, Piece};
pub use selection::Selection;
pub use sparse::calls_to_undo_sparse_binds;
use vkreel_codec::encode_args;
use vkreel_codec::ids::{AnyId, DeviceId, Id, QueueId};
use vkreel_format::{ApiCall, Body, Header, KeyframeBegin, KeyframeEnd, Writer};
use vkreel_schema::Args;
use vulkanalia::vk;

use crate::{Object, Tracker};

/// Takes the bytes of one piece.
pub type Deliver<'a> = dyn FnMut(&Piece, &[u8]) -> Result<(), KeyframeError> + 'a;

/// What resources hold in the tracked state: a replay, or what was saved from a running program.
pub trait Contents {
    /// Delivers the pieces in order. The keyframe tells of those that are left out.
    fn read(&mut self, pieces: &[Piece], deliver: &mut Deliver) -> Result<(), KeyframeError>;
}

/// Writes the keyframe in which `frame` begins, with the selected part of the state.
pub fn write_keyframe(
    writer: &mut Writer,
    frame: u64,
    selection: &Selection,
    contents: &mut dyn Contents,
) -> Result<(), KeyframeError> {
    let state = selection.state;
    if state.is_blocked() {
        return Err(KeyframeError::Blocked);
    }
    let objects = &selection.in_order();
    let mut keyframe = Keyframe {
        state,
        selection,
        objects,
        writer,
    };
    keyframe.write(Body::KeyframeBegin(KeyframeBegin { frame }))?;
    for limitation in &state.limitations {
        keyframe.writer.copy(limitation)?;
    }
    let dead = keyframe.make_objects()?;
    keyframe.bind_sparse_resources()?;
    keyframe.map_memory()?;
    keyframe.write_structures(contents)?;
    keyframe.set_query_states()?;
    keyframe.write_contents(contents)?;
    keyframe.set_image_states()?;
    keyframe.write_descriptors()?;
    for recording in selection.recordings() {
        keyframe.writer.copy(&recording.record)?;
    }
    keyframe.give_signals()?;
    keyframe.destroy(dead)?;
    keyframe.write(Body::KeyframeEnd(KeyframeEnd {}))
}

struct Keyframe<'a> {
    state: &'a Tracker,
    selection: &'a Selection<'a>,
    /// In the order in which they were made.
    objects: &'a [&'a Object],
    writer: &'a mut Writer,
}

impl Keyframe<'_> {
    fn write(&mut self, body: Body) -> Result<(), KeyframeError> {
        Ok(self.writer.write(&Header::default(), &body)?)
    }

    /// Whether the keyframe makes this object, and all that using it would reach.
    fn can_use(&self, id: impl AnyId) -> bool {
        self.selection.has(id) && self.state.is_usable(id)
    }

    /// # Safety
    /// Each pointer in the arguments is null or valid for its count.
    unsafe fn call<A: Args>(&mut self, args: A) -> Result<(), KeyframeError> {
        // SAFETY: The caller vouches for the pointers.
        self.write(Body::ApiCall(ApiCall::new(A::COMMAND, &unsafe { encode_args(&args) })))
    }
}

/// A queue of the device that has these abilities.
fn queue_of(state: &Tracker, device: DeviceId, abilities: vk::QueueFlags) -> Option<vk::Queue> {
    let is_able = |queue: &&QueueId| state.queue(**queue).is_some_and(|it| it.flags.contains(abilities));
    let queues = &state.device(device)?.queues;
    queues.iter().find(is_able).or(queues.first()).copied().map(Id::handle)
}
