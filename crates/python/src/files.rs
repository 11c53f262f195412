//! Outputs that Python itself makes.

use std::path::PathBuf;

use pyo3::prelude::*;
use vkreel_api::files;

use crate::errors::exception;
use crate::forks::between_forks;

/// A path that is claimed for a picture or a report, for as long as this exists.
#[pyclass(frozen, module = "vkreel._native")]
pub struct Destination(files::Destination);

#[pymethods]
impl Destination {
    #[new]
    fn claim(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        between_forks(py, |_| vkreel_api::claim_unless_capture(&path, "the output"))
            .map(Self)
            .map_err(exception)
    }

    fn write(&self, py: Python<'_>, contents: &[u8]) -> PyResult<()> {
        py.detach(|| self.0.write(contents)).map_err(exception)
    }
}

#[pyfunction]
pub fn check_folder(folder: PathBuf) -> PyResult<()> {
    files::check_folder(&folder).map_err(exception)
}
