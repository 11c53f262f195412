//! What the layer keeps of an instance.

use std::ffi::CStr;

use vkreel_schema::{Dispatch, EntryPoint, Function};
use vulkanalia::vk;
use vulkanalia_sys::layer as loader;

use crate::options::validation;
use crate::session::Session;
use crate::support::Registry;

pub static INSTANCES: Registry<Instance> = Registry::new();

pub struct Instance {
    pub handle: vk::Instance,
    pub next_lookup: vk::PFN_vkGetInstanceProcAddr,
    pub next_physical_device_lookup: Option<loader::PFN_vkGetPhysicalDeviceProcAddr>,
    pub dispatch: Dispatch,
    /// `None` if there is no recorder.
    pub session: Option<&'static Session>,
    /// The validation layer, if it is next and the loader does not know of it.
    pub inserted: Option<validation::Layer>,
    /// The validation layer sees the calls that this layer makes.
    pub is_validated: bool,
    /// Null unless validation messages are stored.
    pub messenger: vk::DebugUtilsMessengerEXT,
}

impl Instance {
    /// The next layer's function. Asking the loader now would give the top of the chain, and so this layer again.
    pub fn find(&self, name: &CStr) -> Option<Function> {
        self.dispatch.get(EntryPoint::from_name(name.to_str().ok()?)?)
    }
}
