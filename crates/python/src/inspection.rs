//! Open captures and their frames.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::Value;
use vkreel_api::{Answer, CallLogOptions, FrameRange, GpuOptions, InspectOptions, own_command};
use vkreel_platform::lock;

use crate::errors::exception;
use crate::forks::{Working, between_forks};
use crate::json::{from_json, to_json};
use crate::waiting::{check_signals, on_thread, without_panic};

#[pyclass(frozen, module = "vkreel._native")]
pub struct Capture(Arc<vkreel_api::Capture>);

#[pyclass(frozen, module = "vkreel._native")]
pub struct Frame {
    frame: Arc<vkreel_api::Frame>,
    /// The queries that have been answered before, and so have built the models that they need.
    answered: Mutex<HashSet<String>>,
}

#[pyclass(frozen, module = "vkreel._native")]
pub struct CallLog(Arc<Mutex<vkreel_api::CallLog>>);

#[pymethods]
impl Capture {
    #[new]
    fn open(py: Python<'_>, path: PathBuf, gpu: Option<String>, validate: bool) -> PyResult<Self> {
        let options = InspectOptions {
            worker: Some(own_command()),
            replay: GpuOptions { gpu, validate },
        };
        on_thread(py, move |_| {
            let _working = Working::begin();
            let capture = vkreel_api::Capture::open(&path, options).map_err(exception)?;
            Ok(Self(Arc::new(capture)))
        })
    }

    /// The path by which this very file is opened again, here or in a process that inherits these descriptors.
    fn to_inherit(&self) -> PyResult<(OsString, Vec<i32>)> {
        Ok(self.0.reader().input().map_err(exception)?.to_inherit())
    }

    fn info(&self, py: Python<'_>) -> PyResult<String> {
        between_forks(py, |_| to_json(&vkreel_api::info(self.0.reader()).map_err(exception)?))
    }

    fn check(&self, py: Python<'_>) -> PyResult<String> {
        let capture = self.0.clone();
        on_thread(py, move |_| {
            let working = Working::begin();
            to_json(&vkreel_api::check(capture.reader(), |_| working.pause(|| ())))
        })
    }

    fn damage(&self) -> Option<&str> {
        self.0.reader().damage()
    }

    fn frame_numbers(&self) -> Vec<u64> {
        self.0.reader().frames().iter().map(|frame| frame.number).collect()
    }

    fn frame(&self, py: Python<'_>, number: Option<u64>) -> PyResult<Frame> {
        let frame = between_forks(py, |_| self.0.frame(number)).map_err(exception)?;
        Ok(Frame {
            frame,
            answered: Mutex::default(),
        })
    }

    fn calls(&self, frames: Option<(u64, u64)>, names: Vec<String>) -> PyResult<CallLog> {
        let frames = frames.map(|(first, last)| FrameRange { first, last });
        let options = CallLogOptions {
            frames,
            names,
            ..Default::default()
        };
        let log = vkreel_api::calls(self.0.reader(), options);
        Ok(CallLog(Arc::new(Mutex::new(log.map_err(exception)?))))
    }

    fn release(&self, py: Python<'_>) {
        between_forks(py, |working| self.0.release_until(&mut || working.pause(|| false)));
    }
}

#[pymethods]
impl Frame {
    fn number(&self) -> u64 {
        self.frame.number()
    }

    /// Gives the result's JSON, and the bytes that each `{"$blob": index}` in it stands for.
    fn call<'py>(&self, py: Python<'py>, name: &str, arguments: &str) -> PyResult<(String, Vec<Bound<'py, PyBytes>>)> {
        let arguments = from_json(arguments)?;
        // A query's first run may build a model, which cannot be cancelled. Later ones are spared the cost of a thread.
        let answer = if lock(&self.answered).contains(name) {
            between_forks(py, |working| without_panic(|| self.call_here(name, arguments, working)))?
        } else {
            let frame = self.frame.clone();
            let query = name.to_owned();
            let answer = on_thread(py, move |caller| {
                let working = Working::begin();
                frame
                    .call_until(&query, arguments, &mut || working.pause(|| caller.has_left()))
                    .map_err(exception)
            })?;
            lock(&self.answered).insert(name.to_owned());
            answer
        };
        Ok((
            answer.json,
            answer.blobs.into_iter().map(|blob| PyBytes::new(py, &blob)).collect(),
        ))
    }

    fn take_validation_errors(&self) -> Vec<String> {
        self.frame.take_validation_errors()
    }
}

impl Frame {
    fn call_here(&self, name: &str, arguments: Value, working: &Working) -> PyResult<Answer> {
        let mut raised = Ok(());
        let answer = self.frame.call_until(name, arguments, &mut || {
            raised = working.pause(check_signals);
            raised.is_err()
        });
        raised.and_then(|()| answer.map_err(exception))
    }
}

#[pymethods]
impl CallLog {
    /// The next calls, each as JSON; none at the end. The calls before an error are given before it is raised.
    fn read(&self, py: Python<'_>, count: usize) -> PyResult<(Vec<String>, Option<PyErr>)> {
        let log = self.0.clone();
        on_thread(py, move |_| {
            let mut calls = Vec::new();
            let _working = Working::begin();
            for call in lock(&log).by_ref().take(count) {
                match call {
                    Ok(call) => calls.push(to_json(&call)?),
                    Err(error) => return Ok((calls, Some(exception(error)))),
                }
            }
            Ok((calls, None))
        })
    }
}
