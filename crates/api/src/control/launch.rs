//! Puts programs in standby, by launching them or through the global hook.

use std::path::{Path, PathBuf};

use vkreel_control::{CaptureOptions, EnvironmentChange, Hook, split_command_line};
use vkreel_recorder::{Detached, GlobalHook, HookStatus, Options, Program};

use super::targets::path_template;
use crate::{Result, own_command};

/// What [`execute_and_inject`] launches, and how.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// A path, or a name to look for in `PATH`.
    pub program: PathBuf,
    /// With none, the folder that holds the program.
    pub working_folder: Option<PathBuf>,
    /// The arguments, with a shell's quotes and backslashes.
    pub command_line: String,
    pub environment: Vec<EnvironmentChange>,
    /// A capture is `<template>_frame<N>.reel`. With none, it is in the cache folder under the program's name.
    pub path_template: Option<PathBuf>,
    pub options: CaptureOptions,
    pub wait_for_exit: bool,
}

/// Launches a program in standby, and gives its ident. Its recorder is a process of its own, which is started through
/// [`own_command`].
pub fn execute_and_inject(execution: &Execution) -> Result<u16> {
    let given_folder = execution.working_folder.clone().filter(|it| it != Path::new(""));
    let arguments = split_command_line(&execution.command_line)?;
    let program = Program {
        executable: execution.program.clone().into(),
        arguments: arguments.into_iter().map(Into::into).collect(),
        working_folder: given_folder.or_else(|| folder_of(&execution.program)),
        environment: execution.environment.clone(),
    };
    let detached = Detached::start(program, standby(execution.path_template.as_deref(), execution.options)?)?;
    let ident = detached.ident;
    if execution.wait_for_exit {
        detached.wait();
    }
    Ok(ident)
}

fn folder_of(program: &Path) -> Option<PathBuf> {
    match program.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) => program.exists().then(|| folder.to_owned()),
        None => std::env::split_paths(&std::env::var_os("PATH")?).find(|folder| folder.join(program).is_file()),
    }
}

fn standby(template: Option<&Path>, capture: CaptureOptions) -> Result<Options> {
    let mut options = Options::standby(path_template(template)?)?;
    (options.capture, options.own_command) = (capture, own_command());
    Ok(options)
}

/// Whether this user has a folder for the hook.
pub fn can_hook() -> bool {
    GlobalHook::of_user().is_ok()
}

/// From now until [`stop_hook`], matching programs of this user are in standby, even once this process has ended.
pub fn start_hook(hook: &Hook) -> Result<()> {
    let mut absolute = hook.clone();
    absolute.path_template = path_template(hook.path_template.as_deref())?;
    let options = standby(hook.path_template.as_deref(), hook.options)?;
    Ok(GlobalHook::of_user()?.start(absolute, options)?)
}

/// Removes all of the hook's files, and says whether there were any. Programs in which it has woken stay in standby.
pub fn stop_hook() -> Result<bool> {
    Ok(GlobalHook::of_user()?.stop()?)
}

/// `None` if no hook is installed.
pub fn hook_status() -> Result<Option<HookStatus>> {
    Ok(GlobalHook::of_user()?.status())
}
