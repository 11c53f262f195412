//! The native half of the Python package, `vkreel._native`. It moves values and errors across, and holds no logic.
//! `python/vkreel/_native.pyi` declares what is here.
#![forbid(unsafe_code)]

mod connection;
mod control;
mod errors;
mod files;
mod forks;
mod inspection;
mod json;
mod pictures;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use vkreel_api::values::parse_format;
    use vkreel_api::{Entry, QueryError};
    use vkreel_pixels::{FileType, Texels, load_image};

    #[pymodule_export]
    use crate::connection::Connection;
    #[pymodule_export]
    use crate::control::{
        can_hook, decode_options, encode_options, execute_and_inject, inject, is_hook_active, next_target, start_hook,
        stop_hook,
    };
    use crate::errors::{exception, usage};
    #[pymodule_export]
    use crate::files::{Destination, check_folder};
    use crate::forks::between_forks;
    #[pymodule_export]
    use crate::forks::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use crate::inspection::{CallLog, Capture, Frame};
    #[pymodule_export]
    use crate::pictures::{compare_pictures, flip_errors};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `vkreel` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| vkreel_cli::run(arguments))
    }

    #[pyfunction]
    fn set_own_command(command: Vec<OsString>) {
        vkreel_api::set_own_command(command);
    }

    /// The target's extension gives its type.
    #[pyfunction]
    fn convert_picture(py: Python<'_>, source: PathBuf, target: PathBuf) -> PyResult<()> {
        let convert = |_: &_| load_image(&source)?.save(&target, FileType::from_path(&target)?, &Default::default());
        between_forks(py, convert).map_err(|error| exception(QueryError::from(error)))
    }

    /// Tightly packed texels of a colour format, as the bytes of an image file that keeps their values.
    #[pyfunction]
    fn encode_picture(data: &[u8], format: &str, width: u32, height: u32) -> PyResult<Vec<u8>> {
        let format = parse_format(format).map_err(exception)?;
        let texels = Texels::of_colour(data, format, width, height).map_err(usage)?;
        let file_type = if texels.fits_in_bytes() {
            FileType::Png
        } else {
            FileType::Exr
        };
        texels.encode(file_type, &Default::default()).map_err(usage)
    }

    #[pyfunction]
    fn result_schema(query: &str) -> PyResult<String> {
        crate::json::to_json(&Entry::named(query).map_err(exception)?.result_schema())
    }
}
