//! A session's device, as probes use it.

use std::ops::Deref;

use vkreel_frame::{QueryError, Result};
use vkreel_replay::{ReplayError, SessionDevice};
use vkreel_schema::Args;
use vulkanalia::vk;

/// What it lacks only makes a question unanswerable, and does not end the session.
pub(crate) struct Device(pub SessionDevice);

impl Deref for Device {
    type Target = SessionDevice;

    fn deref(&self) -> &SessionDevice {
        &self.0
    }
}

impl Device {
    pub fn lacks(&self, what: &str) -> QueryError {
        QueryError::Unavailable(format!("{} lacks {what}", self.properties.device_name))
    }

    pub fn require(&self, feature: vk::Bool32, what: &str) -> Result<()> {
        if feature == vk::FALSE {
            Err(self.lacks(what))
        } else {
            Ok(())
        }
    }

    /// Calls a command by whichever of its names the device has.
    ///
    /// # Safety
    /// The call is valid.
    pub unsafe fn call<A: Args>(&self, args: A) -> Result<A::Output> {
        // SAFETY: The caller vouches for it.
        unsafe { self.dispatch.call(args) }.ok_or_else(|| self.lacks(A::COMMAND.name()))
    }
}

/// For an error of Vulkan's, or of `vkreel-device`.
pub(crate) fn driver_error(error: impl Into<ReplayError>) -> QueryError {
    error.into().into()
}
