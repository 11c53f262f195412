//! The Vulkan layer that runs inside a captured program. It turns calls into bytes and sends them to the recorder.
//!
//! Handles are not wrapped, and nothing here writes a file. A failure of the layer's own is reported as a limitation
//! of the capture, and the program runs on.
//!
//! [`entry_points`] lead to [`recording`] and to [`hooks`], which work on a [`device`]. That owns parts which know only its
//! [`link`] to the driver and to the [`session`].
//!
//! Locks are taken in this order: the [`gate`], a queue, [`probes`], [`mapped`] memory, [`objects`], the journal.
#![allow(unsafe_code)]

mod activation;
mod application;
mod call;
mod captures;
mod creation;
mod device;
mod drain;
mod effects;
mod entry_points;
mod frame_count;
mod frames;
mod gate;
mod hooks;
mod instance;
mod keyframes;
mod link;
mod mapped;
mod objects;
mod options;
mod pictures;
mod probes;
mod recording;
mod session;
mod shader_binary;
mod storage_descriptors;
mod support;

use vulkanalia::vk;
use vulkanalia_sys::layer as loader;

/// The loader's first call.
///
/// # Safety
/// The pointer is valid, as the loader's interface promises.
#[unsafe(export_name = "vkNegotiateLoaderLayerInterfaceVersion")]
pub unsafe extern "system" fn negotiate(interface: *mut loader::NegotiateLayerInterface) -> vk::Result {
    const VERSION: u32 = 2;
    // SAFETY: The caller vouches for it. No reference is made, as the function pointers are still null.
    unsafe {
        if (*interface).loader_layer_interface_version < VERSION {
            return vk::Result::ERROR_INITIALIZATION_FAILED;
        }
        (*interface).loader_layer_interface_version = VERSION;
        (*interface).get_instance_proc_addr = entry_points::get_instance_proc_addr;
        (*interface).get_device_proc_addr = entry_points::get_device_proc_addr;
        (*interface).get_get_physical_device_proc_addr = entry_points::get_physical_device_proc_addr;
    }
    vk::Result::SUCCESS
}
