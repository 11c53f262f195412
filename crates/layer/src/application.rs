//! RenderDoc's in-application API, version 1.6. All its state is in the recorder, so it works before the program
//! has made an instance.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::slice;
use vkreel_control::local::Request;
use vkreel_control::{Key, NewCapture, Preferences, Status, path_template};
use vkreel_platform::library::os_text;

use crate::activation::{ARE_HOOKS_REMOVED, ask};
use crate::captures;
use crate::support::{guarded, lock};

const VERSIONS: [c_int; 13] = [
    10000, 10001, 10002, 10100, 10101, 10102, 10200, 10300, 10400, 10401, 10402, 10500, 10600,
];

/// Of the capture that the program has begun.
static TITLE: Mutex<Option<String>> = Mutex::new(None);

struct FunctionTable([*const (); 27]);

// SAFETY: The pointers are to functions.
unsafe impl Sync for FunctionTable {}

macro_rules! table {
    ($($function:ident)*) => { FunctionTable([$($function as *const ()),*]) };
}

/// Every version gets this table, which has only ever grown at its end.
static TABLE: FunctionTable = table! {
    get_api_version set_option set_float_option get_option get_float_option set_window_keys set_capture_keys
    get_overlay_bits mask_overlay_bits remove_hooks unload_crash_handler set_path_template get_path_template
    get_capture_count get_capture trigger_capture is_client_connected launch_viewer set_active_window start_capture
    is_capturing end_capture trigger_captures set_comments discard_capture show_client set_title
};

/// Gives 1 and the table, or 0 for an unknown version and in a process that is not captured.
///
/// # Safety
/// `table` is null or can be written.
#[unsafe(export_name = "RENDERDOC_GetAPI")]
pub unsafe extern "C" fn get_api(version: c_int, table: *mut *const c_void) -> c_int {
    static IS_CAPTURED: AtomicBool = AtomicBool::new(false);
    // Some programs look the table up at every use.
    let is_captured = IS_CAPTURED.load(Relaxed) || ask::<Status>(Request::Status).is_some();
    IS_CAPTURED.store(is_captured, Relaxed);
    let is_offered = VERSIONS.contains(&version) && is_captured && !table.is_null();
    // SAFETY: The caller vouches for it.
    unsafe { put(table, if is_offered { TABLE.0.as_ptr().cast() } else { null() }) };
    is_offered.into()
}

fn tell(request: Request) {
    ask::<()>(request);
}

/// # Safety
/// `place` is null or can be written.
unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: The caller vouches for it.
        unsafe { place.write(value) };
    }
}

/// `None` for a null or empty text.
///
/// # Safety
/// `text` is null or ends with a NUL.
unsafe fn text<'a>(text: *const c_char) -> Option<&'a OsStr> {
    // SAFETY: The caller vouches for it.
    (!text.is_null())
        .then(|| os_text(unsafe { CStr::from_ptr(text) }))
        .filter(|text| !text.is_empty())
}

/// # Safety
/// `keys` is null or valid for `count` elements.
unsafe fn keys(keys: *const u32, count: c_int) -> Vec<Key> {
    // SAFETY: The caller vouches for it.
    let keys = unsafe { slice(keys, count.max(0) as u32) };
    keys.iter().copied().map(Key).collect()
}

fn absolute(path: &OsStr) -> Option<PathBuf> {
    std::path::absolute(path).ok()
}

unsafe extern "C" fn get_api_version(major: *mut c_int, minor: *mut c_int, patch: *mut c_int) {
    for (place, number) in [(major, 1), (minor, 6), (patch, 0)] {
        // SAFETY: The API lets each be null.
        unsafe { put(place, number) };
    }
}

extern "C" fn set_option(number: u32, value: u32) -> c_int {
    ask(Request::SetOption { number, value }).unwrap_or(false).into()
}

extern "C" fn set_float_option(number: u32, value: f32) -> c_int {
    set_option(number, value.abs().ceil() as u32)
}

fn option(number: u32) -> Option<u32> {
    ask::<Preferences>(Request::Preferences)?.options.get(number)
}

extern "C" fn get_option(number: u32) -> u32 {
    option(number).unwrap_or(u32::MAX)
}

extern "C" fn get_float_option(number: u32) -> f32 {
    option(number).map_or(-f32::MAX, |value| value as f32)
}

unsafe extern "C" fn set_window_keys(list: *const u32, count: c_int) {
    // SAFETY: The API asks for such an array.
    tell(Request::SetWindowKeys(unsafe { keys(list, count) }));
}

unsafe extern "C" fn set_capture_keys(list: *const u32, count: c_int) {
    // SAFETY: As above.
    tell(Request::SetCaptureKeys(unsafe { keys(list, count) }));
}

extern "C" fn get_overlay_bits() -> u32 {
    ask::<Preferences>(Request::Preferences).map_or(0, |preferences| preferences.overlay)
}

extern "C" fn mask_overlay_bits(and: u32, or: u32) {
    tell(Request::MaskOverlay { and, or });
}

extern "C" fn remove_hooks() {
    ARE_HOOKS_REMOVED.store(true, Relaxed);
}

/// vkreel installs no crash handler.
extern "C" fn unload_crash_handler() {}

unsafe extern "C" fn set_path_template(template: *const c_char) {
    // SAFETY: The API asks for such a text.
    if let Some(template) = unsafe { text(template) }.and_then(|template| path_template(Path::new(template)).ok()) {
        tell(Request::SetPathTemplate(template));
    }
}

extern "C" fn get_path_template() -> *const c_char {
    /// The program may keep the pointer for as long as it likes.
    static GIVEN: Mutex<Vec<CString>> = Mutex::new(Vec::new());
    let template = ask::<Preferences>(Request::Preferences).map(|preferences| preferences.path_template);
    let template = CString::new(template.unwrap_or_default().into_os_string().into_encoded_bytes()).unwrap_or_default();
    let mut given = lock(&GIVEN);
    match given.iter().find(|given| **given == template) {
        Some(given) => given.as_ptr(),
        None => given.push_mut(template).as_ptr(),
    }
}

extern "C" fn get_capture_count() -> u32 {
    guarded(captures::wait_for_captures);
    ask::<Status>(Request::Status).map_or(0, |status| status.captures)
}

unsafe extern "C" fn get_capture(index: u32, path: *mut c_char, length: *mut u32, timestamp: *mut u64) -> u32 {
    guarded(captures::wait_for_captures);
    let Some(capture) = ask::<Option<NewCapture>>(Request::Capture(index)).flatten() else {
        return 0;
    };
    let bytes = [capture.path.as_os_str().as_encoded_bytes(), &[0]].concat();
    // SAFETY: The API lets each be null, and has the program learn the path's length before it asks for the path.
    unsafe {
        if !path.is_null() {
            path.copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len());
        }
        put(length, bytes.len() as u32);
        put(timestamp, capture.timestamp);
    }
    1
}

extern "C" fn trigger_capture() {
    trigger_captures(1);
}

extern "C" fn trigger_captures(count: u32) {
    tell(Request::Trigger(count));
}

extern "C" fn is_client_connected() -> u32 {
    u32::from(ask::<Status>(Request::Status).is_some_and(|status| status.client.is_some()))
}

unsafe extern "C" fn launch_viewer(_connect: u32, command_line: *const c_char) -> u32 {
    // SAFETY: The API asks for such a text.
    let path =
        unsafe { text(command_line) }.and_then(|line| absolute(line.to_str()?.trim().trim_matches('"').as_ref()));
    guarded(captures::wait_for_captures);
    ask(Request::View(path.filter(|path| path.is_file()))).unwrap_or(0)
}

extern "C" fn show_client() -> u32 {
    ask(Request::ShowClient).unwrap_or(false).into()
}

extern "C" fn set_active_window(_device: *mut c_void, window: *mut c_void) {
    tell(Request::ChooseWindow(window as u64));
}

/// A capture holds all of a process's devices and windows, so these functions need neither.
extern "C" fn start_capture(_device: *mut c_void, _window: *mut c_void) {
    *lock(&TITLE) = None;
    guarded(captures::begin_capture);
}

extern "C" fn is_capturing() -> u32 {
    guarded(captures::is_capturing).into()
}

extern "C" fn end_capture(_device: *mut c_void, _window: *mut c_void) -> u32 {
    // A title goes to the next file that is finished, which must be this capture's.
    let title = lock(&TITLE).take();
    if title.is_some() {
        guarded(captures::wait_for_captures);
        tell(Request::SetTitle(title));
    }
    guarded(|| captures::end_capture(true)).into()
}

extern "C" fn discard_capture(_device: *mut c_void, _window: *mut c_void) -> u32 {
    *lock(&TITLE) = None;
    guarded(|| captures::end_capture(false)).into()
}

unsafe extern "C" fn set_title(title: *const c_char) {
    // SAFETY: The API asks for such a text.
    *lock(&TITLE) = unsafe { text(title) }.map(|title| title.to_string_lossy().into_owned());
}

unsafe extern "C" fn set_comments(path: *const c_char, comments: *const c_char) {
    // SAFETY: The API asks for such texts.
    let (path, comments) = unsafe { (text(path).and_then(absolute), text(comments).unwrap_or_default()) };
    guarded(captures::wait_for_captures);
    let comments = comments.to_string_lossy().into_owned();
    tell(Request::SetComments { path, comments });
}
