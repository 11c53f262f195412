//! A module for each subcommand, with its `Args` and its `run`. The comment on `Args` is the subcommand's help.

mod audit;
mod calls;
mod capture;
mod capture_modes;
mod check;
mod completions;
mod demo;
mod diff;
mod doctor;
mod extras;
mod hook;
mod import;
mod info;
mod inject;
mod inspect;
mod mcp;
mod memory;
mod options;
mod recorder;
mod reduce;
mod replay;
mod targets;
mod trigger;
mod trim;
mod view;
mod worker;

macro_rules! commands {
    ($whole:ident; $($variant:ident => $module:ident $(($extra:expr))?,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            /// Runs it, given a way to get the definition of the whole command line.
            pub fn run(self, $whole: fn() -> clap::Command) -> anyhow::Result<crate::Status> {
                match self {
                    $(Self::$variant(args) => $module::run(*args $(, $extra)?),)*
                }
            }
        }
    };
}

// In the order in which the help lists them.
commands! {
    whole;
    Capture => capture,
    Replay => replay,
    Info => info,
    Check => check,
    Calls => calls,
    Trim => trim,
    View => view,
    Inspect => inspect,
    Audit => audit,
    Memory => memory,
    Diff => diff,
    Reduce => reduce,
    Import => import,
    Targets => targets,
    Trigger => trigger,
    Inject => inject,
    Hook => hook,
    Mcp => mcp,
    Doctor => doctor,
    Demo => demo,
    Completions => completions(whole()),
    Worker => worker,
    Recorder => recorder,
}
