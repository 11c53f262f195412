//! What each part of a captured device needs of it: the way down to its driver, and the way out to the recorder.

use std::sync::Mutex;

use vkreel_codec::encode_args;
use vkreel_codec::records::{ApiCall, Body};
use vkreel_device::{Gpu, Semaphores};
use vkreel_journal::Origin;
use vkreel_schema::Args;
use vulkanalia::vk::{self, Handle};

use crate::session::Session;

/// A clone is cheap.
#[derive(Clone)]
pub struct DeviceLink {
    pub handle: vk::Device,
    /// Calls through this go to the next layer, and are not captured.
    pub gpu: Gpu,
    pub session: &'static Session,
}

pub struct Queue {
    pub handle: vk::Queue,
    pub family: u32,
    pub flags: vk::QueueFlags,
    /// Its place among the device's queues.
    pub index: usize,
    /// Held during each of the program's calls on the queue, so that the layer can use it between them.
    pub access: Mutex<()>,
}

impl DeviceLink {
    /// What tells the recorder whose handles a message names.
    pub fn scope(&self) -> u64 {
        self.handle.as_raw() as u64
    }

    pub fn origin(&self) -> Origin<'static> {
        self.session.origin(self.scope())
    }

    pub fn send(&self, body: &Body) {
        self.session.send(&self.origin(), body);
    }

    /// See [`Session::limitation`].
    pub fn limitation(&self, text: impl Into<String>) {
        self.session.limitation(text);
    }

    /// Stores a successful call that vkreel has made, and that a replay has to make too.
    ///
    /// # Safety
    /// The arguments are valid.
    pub unsafe fn store_own_call<A: Args>(&self, args: A) {
        let mut origin = self.origin();
        origin.thread = 0;
        // SAFETY: The caller vouches for it.
        let bytes = unsafe { encode_args(&args) };
        let call = ApiCall::new(A::COMMAND, &bytes);
        self.session.send(&origin, &Body::ApiCall(call));
    }
}

impl Queue {
    /// For vkreel's own work, while `access` is held.
    pub fn lend(&self) -> vkreel_device::Queue {
        let Self { handle, family, .. } = *self;
        vkreel_device::Queue { handle, family }
    }
}

/// For work that goes between a signal of the program's and its wait.
pub fn wait_and_signal(wait: &[vk::Semaphore]) -> Semaphores<'_> {
    Semaphores { wait, signal: wait }
}
