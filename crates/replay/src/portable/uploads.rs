//! The images that stand in for compressed ones, and the recorded copies into them.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{BufferId, CommandBufferId, ImageId};
use vkreel_commands::{Class, ImageInfo, class};
use vkreel_device::HostBuffer;
use vkreel_schema::Command;
use vulkanalia::vk;

use super::decompress::Blocks;

#[derive(Default)]
pub(crate) struct Compressed {
    /// Each such image, as the program described it.
    pub(super) images: FxHashMap<ImageId, ImageInfo>,
    /// By this device's command buffer.
    pub(super) recorded: RefCell<FxHashMap<vk::CommandBuffer, Uploads>>,
}

#[derive(Default)]
pub(super) struct Uploads {
    /// The program's command buffer; null for one that is submitted only once.
    pub(super) owner: CommandBufferId,
    pub(super) has_run: bool,
    pub(super) copies: Vec<Arc<Upload>>,
}

/// One copy from a buffer to an image.
pub(super) struct Upload {
    pub(super) source: BufferId,
    /// With their offsets in the source. Their texels lie end to end in `decoded`.
    pub(super) regions: Vec<(u64, Blocks)>,
    pub(super) decoded: Mutex<HostBuffer>,
}

impl Compressed {
    /// Whether a recorded command must go through `Device::redirect_copy`.
    #[inline]
    pub fn concerns(&self, command: Command) -> bool {
        !self.images.is_empty() && matches!(class(command), Class::Copy | Class::ExecuteCommands)
    }

    /// `handle` starts a new recording, for the program's command buffer `owner` or, with 0, for one submit.
    pub fn begin(&self, handle: vk::CommandBuffer, owner: CommandBufferId) {
        if !self.images.is_empty() {
            let uploads = Uploads {
                owner,
                ..Uploads::default()
            };
            self.recorded.borrow_mut().insert(handle, uploads);
        }
    }
}
