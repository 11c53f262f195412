//! The libraries in this process, and the call stacks that run through them.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::NonNull;

use crate::Module;

/// The file name of the Khronos validation layer.
pub const VALIDATION_LAYER: &CStr = c"libVkLayer_khronos_validation.so";

/// A path or another text that C code has given.
pub fn os_text(text: &CStr) -> &OsStr {
    OsStr::from_bytes(text.to_bytes())
}

/// The address of an export of a library, which is loaded for good. `None` if either is missing.
///
/// # Safety
/// The library may be loaded into this process.
pub unsafe fn load_export(library: &CStr, name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: The caller vouches for the library.
    unsafe {
        let library = NonNull::new(libc::dlopen(library.as_ptr(), libc::RTLD_NOW))?;
        NonNull::new(libc::dlsym(library.as_ptr(), name.as_ptr()))
    }
}

/// The path by which the library that holds an address was loaded.
///
/// # Safety
/// No other thread unloads that library meanwhile.
pub unsafe fn path_of(address: *const c_void) -> Option<PathBuf> {
    let path = locate(address)?.dli_fname;
    // SAFETY: The loader keeps a library's name for as long as the library.
    Some(os_text(unsafe { CStr::from_ptr(path) }).into())
}

fn locate(address: *const c_void) -> Option<libc::Dl_info> {
    // SAFETY: The info is plain data, and `dladdr` takes any address.
    unsafe {
        let mut info = std::mem::zeroed();
        (libc::dladdr(address, &raw mut info) != 0).then_some(info)
    }
}

/// Up to so many of this thread's return addresses, innermost first.
pub fn call_stack<const DEPTH: usize>() -> impl Iterator<Item = u64> {
    let mut frames = [std::ptr::null_mut(); DEPTH];
    // SAFETY: The array has that many places.
    let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), DEPTH as c_int) };
    frames.into_iter().take(depth as usize).map(|frame| frame as u64)
}

/// Whether an exported function of this name is among this thread's nearest callers.
pub fn is_called_from(function: &CStr) -> bool {
    let callers = call_stack::<26>().filter_map(|address| locate(address as *const c_void));
    let mut names = callers.map(|caller| caller.dli_sname).filter(|name| !name.is_null());
    // SAFETY: A symbol's name lives as long as the code that is running in it.
    names.any(|name| unsafe { CStr::from_ptr(name) } == function)
}

/// The executable and its libraries. It takes the dynamic loader's lock.
pub fn modules() -> Vec<Module> {
    unsafe extern "C" fn add(info: *mut libc::dl_phdr_info, _: usize, modules: *mut c_void) -> c_int {
        // SAFETY: The dynamic loader describes a loaded module, and passes on the list that it was given.
        unsafe { (*modules.cast::<Vec<Module>>()).extend(describe(&*info)) };
        0
    }
    let mut modules = Vec::<Module>::new();
    // SAFETY: `add` expects this list.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut modules).cast()) };
    modules
}

/// # Safety
/// The module is loaded.
unsafe fn describe(info: &libc::dl_phdr_info) -> Option<Module> {
    // SAFETY: Its headers, name and notes are in memory.
    unsafe {
        let bias = info.dlpi_addr;
        let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
        let spans = |kind| {
            let headers = headers.iter().filter(move |header| header.p_type == kind);
            headers.map(|header| (bias.wrapping_add(header.p_vaddr), header.p_memsz))
        };
        let start = spans(libc::PT_LOAD).map(|(start, _)| start).min()?;
        let end = spans(libc::PT_LOAD).map(|(start, size)| start + size).max()?;
        let mut notes = spans(libc::PT_NOTE).map(|(start, size)| std::slice::from_raw_parts(start as _, size as usize));
        let name = Some(CStr::from_ptr(info.dlpi_name)).filter(|name| !name.is_empty());
        let path = std::fs::canonicalize(os_text(name.unwrap_or(c"/proc/self/exe"))).ok()?;
        let build_id = notes.find_map(build_id).unwrap_or_default().to_vec();
        Some(Module {
            path: path.to_string_lossy().into_owned().into(),
            start,
            end,
            bias,
            build_id,
        })
    }
}

fn build_id(mut notes: &[u8]) -> Option<&[u8]> {
    const GNU_BUILD_ID: usize = 3;
    loop {
        let word = |index: usize| Some(u32::from_ne_bytes(*notes.get(4 * index..)?.first_chunk()?) as usize);
        let contents = 12 + word(0)?.next_multiple_of(4);
        let size = word(1)?;
        if word(2)? == GNU_BUILD_ID && notes.get(12..contents)? == b"GNU\0" {
            return notes.get(contents..contents + size);
        }
        notes = notes.get(contents + size.next_multiple_of(4)..)?;
    }
}
