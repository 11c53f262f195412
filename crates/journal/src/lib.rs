//! The shared memory and messages between a captured program and its recorder.
