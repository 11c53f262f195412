//! A module for each subcommand, with its `Args` and its `run`. The comment on `Args` is the subcommand's help.

mod calls;
mod capture;
mod check;
mod completions;
mod doctor;
mod import;
mod info;
mod inspect;
mod replay;
mod targets;
mod trigger;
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
    Inspect => inspect,
    Import => import,
    Targets => targets,
    Trigger => trigger,
    Doctor => doctor,
    Completions => completions,
    Worker => worker,
}
