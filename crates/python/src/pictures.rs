//! Compares pictures.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use vkreel_api::QueryError;
use vkreel_api::compare::{self, Tolerance};
use vkreel_pixels::{Texels, load_image};
use vulkanalia::vk::{Format, ImageAspectFlags};

use crate::errors::{exception, usage};
use crate::json::{from_json, to_json};

#[derive(FromPyObject)]
pub enum Picture {
    /// RGBA, the width, the height, and whether a channel is a float or a byte.
    Pixels(PyBackedBytes, u32, u32, bool),
    File(PathBuf),
}

impl Picture {
    fn texels(&self) -> PyResult<Texels<'_>> {
        match self {
            Self::File(path) => load_image(path).map_err(|error| exception(QueryError::from(error))),
            Self::Pixels(bytes, width, height, has_floats) => {
                let format = if *has_floats {
                    Format::R32G32B32A32_SFLOAT
                } else {
                    Format::R8G8B8A8_UNORM
                };
                Texels::new(bytes, format, ImageAspectFlags::COLOR, *width, *height).map_err(usage)
            }
        }
    }
}

/// Gives the comparison's JSON and, on request, a PNG of the difference.
#[pyfunction]
pub fn compare_pictures<'py>(
    py: Python<'py>,
    before: Picture,
    after: Picture,
    tolerance: &str,
    illustrates: bool,
) -> PyResult<(String, Option<Bound<'py, PyBytes>>)> {
    let tolerance: Tolerance = from_json(tolerance)?;
    let (json, images) = py.detach(|| {
        let before = before.texels()?;
        let after = after.texels()?;
        let comparison = compare::compare_pictures(&before, &after, &tolerance).map_err(exception)?;
        let images = illustrates
            .then(|| compare::illustrate(&before, &after, &comparison))
            .transpose();
        PyResult::Ok((to_json(&comparison)?, images.map_err(exception)?))
    })?;
    Ok((json, images.map(|images| PyBytes::new(py, &images.difference))))
}

/// Gives a 32-bit float for each pixel, and the width.
#[pyfunction]
pub fn flip_errors(py: Python<'_>, before: Picture, after: Picture) -> PyResult<(Bound<'_, PyBytes>, u32)> {
    let (bytes, width) = py.detach(|| {
        let before = before.texels()?;
        let after = after.texels()?;
        let errors = compare::flip_errors(&before, &after).map_err(exception)?;
        PyResult::Ok((
            errors.into_iter().flat_map(f32::to_ne_bytes).collect::<Vec<_>>(),
            before.width(),
        ))
    })?;
    Ok((PyBytes::new(py, &bytes), width))
}
