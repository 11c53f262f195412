//! Runs the Khronos validation layer beneath this one, and stores each of its messages with the call that caused it.
//!
//! The loader has chosen the layers before it calls the first, so this layer puts the validation layer into the chain
//! itself, by handing it the link that the loader meant for this one.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::records::{Body, Message};
use vkreel_codec::{Arena, chain, slice};
use vkreel_platform::library::{self, VALIDATION_LAYER};
use vulkanalia::vk::{self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
use vulkanalia_sys::layer::LayerInstanceLink;

use crate::session::Session;
use crate::support::warn;

/// What the messages that now arise on a thread are about.
#[derive(Clone, Copy)]
pub enum Cause {
    Unknown,
    /// vkreel's own work, which is not the program's concern.
    Layer,
    Call,
    /// A recorded command: its device, its command buffer, and its index there.
    Command(u64, u64, u32),
}

struct HeldMessage {
    severity: u32,
    id: Vec<u8>,
    text: Vec<u8>,
}

thread_local! {
    static CAUSE: Cell<Cause> = const { Cell::new(Cause::Unknown) };
    /// Messages wait here until their call has been stored.
    static HELD: RefCell<Vec<HeldMessage>> = const { RefCell::new(Vec::new()) };
}

/// The validation layer's entry points.
#[derive(Clone, Copy)]
pub struct Layer {
    pub instance_lookup: vk::PFN_vkGetInstanceProcAddr,
    pub device_lookup: vk::PFN_vkGetDeviceProcAddr,
}

fn load() -> Option<Layer> {
    // SAFETY: The library is a layer, whose exports of these names have these types. It is never unloaded.
    unsafe {
        let instance = library::load_export(VALIDATION_LAYER, c"vkGetInstanceProcAddr")?;
        let device = library::load_export(VALIDATION_LAYER, c"vkGetDeviceProcAddr")?;
        Some(Layer {
            instance_lookup: transmute::<NonNull<c_void>, vk::PFN_vkGetInstanceProcAddr>(instance),
            device_lookup: transmute::<NonNull<c_void>, vk::PFN_vkGetDeviceProcAddr>(device),
        })
    }
}

/// Whether the program or its environment has put the layer beneath this one.
///
/// # Safety
/// `link` is the loader's link for this layer.
pub unsafe fn is_beneath(link: *const LayerInstanceLink) -> bool {
    // SAFETY: The links form a list that ends with null, and their layers stay loaded.
    unsafe {
        let links = std::iter::successors(link.as_ref(), |link| link.next.as_ref());
        let mut paths = links.filter_map(|link| library::path_of(link.next_get_instance_proc_addr as *const c_void));
        paths.any(|path| path.ends_with(library::os_text(VALIDATION_LAYER)))
    }
}

/// The layer, if it is wanted and is not beneath this one yet.
///
/// # Safety
/// `link` is the loader's link for this layer.
pub unsafe fn layer_to_insert(session: Option<&Session>, link: *mut LayerInstanceLink) -> Option<Layer> {
    static LAYER: LazyLock<Option<Layer>> = LazyLock::new(load);
    // SAFETY: The caller vouches for the link.
    session.filter(|session| session.settings.validates && !unsafe { is_beneath(link) })?;
    if LAYER.is_none() {
        let text = "the Khronos validation layer is not installed, so nothing is validated";
        report(Severity::WARNING, "vkreel-no-validation", text);
    }
    *LAYER
}

pub fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT {
    vk::DebugUtilsMessengerCreateInfoEXT {
        message_severity: Severity::ERROR | Severity::WARNING,
        message_type: Type::VALIDATION | Type::PERFORMANCE,
        user_callback: Some(on_message),
        ..Default::default()
    }
}

/// # Safety
/// The info is valid.
pub unsafe fn patch_instance(info: &mut vk::InstanceCreateInfo, arena: &Arena) {
    let name: &'static vk::ExtensionName = &vk::EXT_DEBUG_UTILS_EXTENSION.name;
    // SAFETY: The caller vouches for the names.
    unsafe {
        let names = slice(info.enabled_extension_names, info.enabled_extension_count);
        if names.iter().all(|other| CStr::from_ptr(*other) != name.as_cstr()) {
            info.enabled_extension_names = arena.slice(&[names, &[name.as_ptr()]].concat()).as_ptr();
            info.enabled_extension_count += 1;
        }
    }
    chain::push(&mut info.next, messenger_info(), arena);
}

pub fn is_muted(session: &Session) -> bool {
    session.settings.validates && session.switches().options.mutes_messages.load(Relaxed)
}

#[inline]
pub fn set_cause(session: &Session, cause: Cause) {
    if session.settings.validates {
        CAUSE.set(cause);
    }
}

/// Holds the messages that arise while `forward` passes on the program's call.
#[inline]
pub fn of_call(session: &Session, forward: impl FnOnce() -> u64) -> u64 {
    set_cause(session, Cause::Call);
    let returned = forward();
    set_cause(session, Cause::Layer);
    returned
}

/// Follows the storing of a call that has been made.
#[inline]
pub fn send_held(session: &Session) {
    if session.settings.validates || session.settings.guards_mappings {
        for held in HELD.try_with(RefCell::take).unwrap_or_default() {
            held.send(session, 0, 0, 0);
        }
    }
}

/// Tells the user something that vkreel has found, and stores it with the call that the thread is making.
pub fn report(severity: Severity, id: &str, text: &str) {
    warn(text);
    HeldMessage::new(severity, id.as_bytes(), text.as_bytes()).hold();
}

impl HeldMessage {
    fn new(severity: Severity, id: &[u8], text: &[u8]) -> Self {
        Self {
            severity: severity.bits(),
            id: id.into(),
            text: text.into(),
        }
    }

    fn hold(self) {
        HELD.try_with(|held| held.borrow_mut().push(self)).ok();
    }

    fn send(&self, session: &Session, device: u64, command_buffer: u64, command_index: u32) {
        let message = Message {
            severity: self.severity,
            command_buffer: command_buffer.into(),
            command_index,
            id: &self.id,
            text: &self.text,
        };
        session.send(&session.origin(device), &Body::Message(message));
    }
}

unsafe extern "system" fn on_message(
    severity: Severity,
    _: Type,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    let cause = CAUSE.get();
    let Some(session) = Session::current().filter(|_| !matches!(cause, Cause::Layer)) else {
        return vk::FALSE;
    };
    // SAFETY: The validation layer passes valid data, whose texts are null or end with a NUL.
    let held = unsafe {
        let bytes = |text: *const c_char| text.as_ref().map_or(&[][..], |_| CStr::from_ptr(text).to_bytes());
        HeldMessage::new(severity, bytes((*data).message_id_name), bytes((*data).message))
    };
    if !is_muted(session) {
        std::io::stderr().write_all(&[&held.text[..], b"\n"].concat()).ok();
    }
    match cause {
        Cause::Command(device, command_buffer, index) => held.send(session, device, command_buffer, index),
        Cause::Call => held.hold(),
        _ => held.send(session, 0, 0, 0),
    }
    vk::FALSE
}

pub extern "system" fn ignore_message(
    _: Severity,
    _: Type,
    _: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    vk::FALSE
}
