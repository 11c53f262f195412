//! Call stacks. They are stored as addresses, with the list of modules that gives those a meaning.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, RwLock};

use vkreel_control::Module;
use vkreel_control::local::Request;
use vkreel_schema::Command;

use crate::application::ask;
use crate::session::Session;
use crate::support::{read, write};

const MAX_DEPTH: usize = 64;

/// The process that the recorder has been told about, and the addresses that it has been told of.
static REPORTED: RwLock<(u32, Vec<Range<u64>>)> = RwLock::new((0, Vec::new()));

pub fn are_on(session: &Session) -> bool {
    session.switches().options.stacks.load(Relaxed)
}

/// The return addresses of the program's call to `command`, innermost first, or none if they are not wanted.
#[inline]
pub fn of_call(session: &Session, command: Command) -> Vec<u64> {
    let is_action = || command.info().is_action || command == Command::QueuePresentKHR;
    let is_wanted =
        are_on(session) && (!session.switches().options.stacks_only_for_actions.load(Relaxed) || is_action());
    if is_wanted { unwind() } else { Vec::new() }
}

#[cold]
fn unwind() -> Vec<u64> {
    static OWN: LazyLock<Range<u64>> = LazyLock::new(|| {
        let mut spans = modules().into_iter().map(|module| module.start..module.end);
        spans
            .find(|span| span.contains(&(unwind as *const () as u64)))
            .unwrap_or_default()
    });
    // The layer's own frames need room too.
    let mut frames = [std::ptr::null_mut(); 2 * MAX_DEPTH];
    // SAFETY: The array has that many places.
    let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) };
    let addresses = frames[..depth as usize].iter().map(|frame| *frame as u64);
    let stack: Vec<_> = addresses
        .skip_while(|address| OWN.contains(address))
        .take(MAX_DEPTH)
        .collect();
    report_modules(&stack);
    stack
}

fn report_modules(stack: &[u64]) {
    let is_among = |spans: &[Range<u64>], address: &u64| spans.iter().any(|span| span.contains(address));
    let pid = std::process::id();
    let reported = read(&REPORTED);
    if reported.0 == pid && stack.iter().all(|address| is_among(&reported.1, address)) {
        return;
    }
    drop(reported);
    // The dynamic loader's lock is taken before ours, as it is for a library that calls Vulkan while it is loaded.
    let mut modules = modules();
    let mut reported = write(&REPORTED);
    if reported.0 != pid {
        *reported = (pid, Vec::new());
    }
    let is_new = |module: &Module| !reported.1.contains(&(module.start..module.end));
    modules.retain(|module| is_new(module) && stack.iter().any(|address| (module.start..module.end).contains(address)));
    reported.1.extend(modules.iter().map(|module| module.start..module.end));
    // Generated code belongs to no module, and is not looked for again.
    let strays: Vec<_> = stack
        .iter()
        .filter(|address| !is_among(&reported.1, address))
        .map(|stray| *stray..stray + 1)
        .collect();
    reported.1.extend(strays);
    ask::<()>(Request::AddModules(modules));
}

fn modules() -> Vec<Module> {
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
        let name = OsStr::from_bytes(CStr::from_ptr(info.dlpi_name).to_bytes());
        let path = std::fs::canonicalize(if name.is_empty() {
            "/proc/self/exe".as_ref()
        } else {
            name
        })
        .ok()?;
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
