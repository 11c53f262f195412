//! Turns the library's errors into the exceptions of `vkreel.errors`.

use pyo3::PyErr;
use vkreel_api::{Error, QueryError};

mod class {
    pyo3::import_exception!(vkreel.errors, Error);
    pyo3::import_exception!(vkreel.errors, CaptureError);
    pyo3::import_exception!(vkreel.errors, CrashError);
    pyo3::import_exception!(vkreel.errors, EventError);
    pyo3::import_exception!(vkreel.errors, FileError);
    pyo3::import_exception!(vkreel.errors, FrameError);
    pyo3::import_exception!(vkreel.errors, ReplayError);
    pyo3::import_exception!(vkreel.errors, ResourceError);
    pyo3::import_exception!(vkreel.errors, ShaderError);
    pyo3::import_exception!(vkreel.errors, UnavailableError);
    pyo3::import_exception!(vkreel.errors, UsageError);
}

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Query(error) => of_query(error),
        Error::Format(error) => of_query(error.into()),
        error if error.is_usage() => usage(error),
        error @ (Error::Io { .. } | Error::Write(_)) => class::FileError::new_err(error.to_string()),
        error @ (Error::Import { .. } | Error::Recorder(_)) => class::CaptureError::new_err(error.to_string()),
        error @ Error::Replay(_) => class::ReplayError::new_err(error.to_string()),
        error => class::UnavailableError::new_err(error.to_string()),
    }
}

fn of_query(error: QueryError) -> PyErr {
    let message = error.to_string();
    match error {
        QueryError::NoSuchFrame { .. } => class::FrameError::new_err(message),
        QueryError::NoSuchEvent { .. } | QueryError::WrongEvent { .. } => class::EventError::new_err(message),
        QueryError::BadArgument { name, .. } if name.contains("event_id") => class::EventError::new_err(message),
        QueryError::BadArgument { name, .. } if name == "resource_id" => class::ResourceError::new_err(message),
        QueryError::NoSuchResource { .. } => class::ResourceError::new_err(message),
        QueryError::Capture(_) => class::CaptureError::new_err(message),
        QueryError::File(_) => class::FileError::new_err(message),
        QueryError::Shader(_) => class::ShaderError::new_err(message),
        QueryError::Replay(_) => class::ReplayError::new_err(message),
        QueryError::Crashed { event_id, .. } => class::CrashError::new_err((message, event_id.map(u32::from))),
        error if error.is_usage() => usage(message),
        _ => class::UnavailableError::new_err(message),
    }
}

pub fn usage(cause: impl ToString) -> PyErr {
    class::UsageError::new_err(cause.to_string())
}

/// For a fault of vkreel's own.
pub fn internal(cause: impl std::fmt::Display) -> PyErr {
    class::Error::new_err(format!("internal error: {cause}"))
}
