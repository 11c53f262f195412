//! Launching into standby, the global hook and finding targets. Options and changes to the environment are JSON.

use std::path::PathBuf;

use pyo3::prelude::*;
use vkreel_api::control::{self, CaptureOptions, Execution, Hook, Injection};

use crate::errors::exception;
use crate::json::{from_json, to_json};
use crate::waiting::on_thread;

#[pyfunction]
pub fn encode_options(options: &str) -> PyResult<String> {
    Ok(from_json::<CaptureOptions>(options)?.encode())
}

#[pyfunction]
pub fn decode_options(text: &str) -> PyResult<String> {
    to_json(&CaptureOptions::decode(text).map_err(exception)?)
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn execute_and_inject(
    py: Python<'_>,
    program: PathBuf,
    working_folder: Option<PathBuf>,
    command_line: String,
    environment: &str,
    path_template: Option<PathBuf>,
    options: &str,
    wait_for_exit: bool,
) -> PyResult<u16> {
    let execution = Execution {
        program,
        working_folder,
        command_line,
        environment: from_json(environment)?,
        path_template,
        options: from_json(options)?,
        wait_for_exit,
    };
    on_thread(py, move |_| control::execute_and_inject(&execution).map_err(exception))
}

#[pyfunction]
pub fn inject(
    py: Python<'_>,
    pid: u32,
    environment: &str,
    path_template: Option<PathBuf>,
    options: &str,
    wait_for_exit: bool,
) -> PyResult<u16> {
    let injection = Injection {
        environment: from_json(environment)?,
        path_template,
        options: from_json(options)?,
        wait_for_exit,
    };
    on_thread(py, move |_| control::inject(pid, &injection).map_err(exception))
}

#[pyfunction]
pub fn start_hook(py: Python<'_>, path_match: String, path_template: Option<PathBuf>, options: &str) -> PyResult<()> {
    let hook = Hook {
        path_match,
        path_template,
        options: from_json(options)?,
    };
    py.detach(|| control::start_hook(&hook)).map_err(exception)
}

#[pyfunction]
pub fn stop_hook(py: Python<'_>) -> PyResult<bool> {
    py.detach(control::stop_hook).map_err(exception)
}

#[pyfunction]
pub fn is_hook_active(py: Python<'_>) -> bool {
    py.detach(|| control::hook_status().is_ok_and(|status| status.is_some_and(|status| status.is_active)))
}

#[pyfunction]
pub fn can_hook() -> bool {
    control::can_hook()
}

#[pyfunction]
pub fn next_target(py: Python<'_>, host: String, after: u16) -> PyResult<Option<u16>> {
    on_thread(py, move |_| Ok(control::next_target(&host, after)))
}
