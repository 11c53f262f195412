//! Collects what the validation layer says.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use vkreel_platform::lock;
use vulkanalia::prelude::v1_0::*;

/// Errors with further ids than this are only counted.
const MAX_KINDS: usize = 1000;

/// The validation errors of any number of instances. Clones share them.
#[derive(Clone, Default)]
pub struct ValidationLog(Arc<Mutex<Errors>>);

#[derive(Default)]
struct Errors {
    count: u64,
    kinds: Vec<ValidationError>,
}

/// All errors with one id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ValidationError {
    pub id: String,
    pub count: u64,
    /// Of the first.
    pub message: String,
}

impl ValidationLog {
    /// All errors so far, repeats included.
    pub fn count(&self) -> u64 {
        lock(&self.0).count
    }

    /// In the order in which they first arose.
    pub fn errors(&self) -> Vec<ValidationError> {
        lock(&self.0).kinds.clone()
    }

    /// The messenger must be destroyed before the last clone of this log is dropped.
    pub(crate) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT {
        vk::DebugUtilsMessengerCreateInfoEXT {
            message_severity: vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            message_type: vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION,
            user_callback: Some(on_message),
            user_data: Arc::as_ptr(&self.0).cast_mut().cast(),
            ..Default::default()
        }
    }
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: The layer passes null or text that ends with a NUL.
    let text = |start: *const c_char| unsafe {
        if start.is_null() {
            String::new()
        } else {
            CStr::from_ptr(start).to_string_lossy().into_owned()
        }
    };
    // SAFETY: The user data is the log that the messenger was made from, and the layer passes valid data.
    let (mut errors, data) = unsafe { (lock(&*errors.cast::<Mutex<Errors>>()), &*data) };
    errors.count += 1;
    let id = text(data.message_id_name);
    match errors.kinds.iter().position(|kind| kind.id == id) {
        Some(index) => errors.kinds[index].count += 1,
        None if errors.kinds.len() < MAX_KINDS => {
            errors.kinds.push(ValidationError {
                id,
                message: text(data.message),
                count: 1,
            });
        }
        None => {}
    }
    vk::FALSE
}
