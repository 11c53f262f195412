//! A module for each subcommand, with its `Args` and its `run`. The comment on `Args` is the subcommand's help.

mod calls;
mod capture;
mod capture_modes;
mod check;
mod completions;
mod demo;
mod doctor;
mod import;
mod extras;
mod hook;
mod info;
mod inject;
mod inspect;
mod replay;
mod options;
mod recorder;
mod targets;
mod trigger;
mod trim;
mod memory;
mod worker;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            pub fn run(self) -> anyhow::Result<crate::Status> {
                match self {
                    $(Self::$variant(args) => $module::run(*args),)*
                }
            }
        }
    };
}

// In the order in which the help lists them.
commands! {
    Capture => capture,
    Replay => replay,
    Info => info,
    Check => check,
    Calls => calls,
    Trim => trim,
    Inspect => inspect,
    Memory => memory,
    Import => import,
    Targets => targets,
    Trigger => trigger,
    Inject => inject,
    Hook => hook,
    Doctor => doctor,
    Demo => demo,
    Completions => completions,
    Worker => worker,
    Recorder => recorder,
}
