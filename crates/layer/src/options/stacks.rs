//! Call stacks. They are stored as addresses, with the list of modules that gives those a meaning.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, RwLock};

use vkreel_control::Module;
use vkreel_control::local::Request;
use vkreel_platform::library::{call_stack, modules};
use vkreel_schema::Command;

use crate::activation::ask;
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
        let own = spans.find(|span| span.contains(&(unwind as *const () as u64)));
        own.unwrap_or_default()
    });
    // The layer's own frames need room too.
    let stack: Vec<_> = call_stack::<{ 2 * MAX_DEPTH }>()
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
    let strays = stack.iter().filter(|address| !is_among(&reported.1, address));
    let strays = Vec::from_iter(strays.map(|stray| *stray..stray + 1));
    reported.1.extend(strays);
    ask::<()>(Request::AddModules(modules));
}
