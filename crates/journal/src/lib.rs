//! The journal: how the layer in a captured program talks to its recorder, which is another process.
//!
//! Messages go through shared memory, so whatever the program has sent survives its death. A local socket carries
//! that memory's handle, the recorder's answers and wake-ups, and tells each side when the other has gone.
//! Both ends come from one build of vkreel, so nothing here is a lasting format.
#![allow(unsafe_code)]

mod contents;
mod message;
mod protocol;
mod receiver;
mod ring;
mod sender;

pub use contents::{OpenHandover, WantedPart, WantedPiece, WantedTexels};
pub use message::{Kind, Message, Origin, PictureHeader};
pub use protocol::{Answer, MappedTracking, Question, RECORDER_VARIABLE, Settings, Switches, TargetImage};
pub use receiver::{Listener, Received, Receiver, SharedSwitches};
pub use sender::{NextPlace, Sender};

#[cfg(test)]
mod tests;
