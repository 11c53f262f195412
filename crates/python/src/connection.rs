//! The client's end of target control.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::json;
use vkreel_api::control::{self, Message};
use vkreel_platform::lock;

use crate::errors::exception;
use crate::waiting::on_thread;

#[pyclass(frozen, module = "vkreel._native")]
pub struct Connection(Mutex<control::Connection>);

impl Connection {
    /// Another thread may hold the connection while it waits for the GIL to report progress.
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut control::Connection) -> T + Send) -> T {
        py.detach(|| work(&mut lock(&self.0)))
    }
}

#[pymethods]
impl Connection {
    #[new]
    fn open(py: Python<'_>, host: String, ident: u16, client_name: String, force: bool) -> PyResult<Self> {
        let open = move |_| control::Connection::open(&host, ident, &client_name, force).map_err(exception);
        Ok(Self(Mutex::new(on_thread(py, open)?)))
    }

    fn is_connected(&self, py: Python<'_>) -> bool {
        self.with(py, |it| it.is_connected())
    }

    fn target(&self, py: Python<'_>) -> String {
        self.with(py, |it| it.target().to_owned())
    }

    fn api(&self, py: Python<'_>) -> String {
        self.with(py, |it| it.api().to_owned())
    }

    fn pid(&self, py: Python<'_>) -> u32 {
        self.with(py, |it| it.pid())
    }

    fn busy_client(&self, py: Python<'_>) -> Option<String> {
        self.with(py, |it| it.busy_client().map(str::to_owned))
    }

    fn trigger(&self, py: Python<'_>, count: u32) {
        self.with(py, |it| it.trigger(count));
    }

    fn queue(&self, py: Python<'_>, first: u32, count: u32) {
        self.with(py, |it| it.queue(first, count));
    }

    fn copy(&self, py: Python<'_>, id: u32, path: PathBuf) {
        self.with(py, |it| it.copy(id, path));
    }

    fn delete(&self, py: Python<'_>, id: u32) {
        self.with(py, |it| it.delete(id));
    }

    fn cycle_window(&self, py: Python<'_>) {
        self.with(py, |it| it.cycle_window());
    }

    fn shut_down(&self, py: Python<'_>) {
        self.with(py, |it| it.shut_down());
    }

    /// Gives the message as JSON whose `type` is RenderDoc's name for it, and the RGB bytes of any thumbnail.
    fn receive<'py>(&self, py: Python<'py>, progress: Option<Py<PyAny>>) -> PyResult<(String, Bound<'py, PyBytes>)> {
        let mut raised = Ok(());
        let mut report = |fraction: f32| {
            if let (Some(progress), Ok(())) = (&progress, &raised) {
                raised = Python::attach(|py| progress.call1(py, (fraction,)).map(drop));
            }
        };
        let message = self.with(py, |it| it.receive(&mut report));
        raised?;
        let mut thumbnail = Vec::new();
        let fields = match message {
            Message::Disconnected => json!({"type": "Disconnected"}),
            Message::Busy { client } => json!({"type": "Busy", "client": client}),
            Message::Noop => json!({"type": "Noop"}),
            Message::NewCapture(capture) => {
                let (width, height, bytes) = control::thumbnail_rgb(&capture.thumbnail).unwrap_or_default();
                thumbnail = bytes;
                let capture = serde_json::to_value(capture).map_err(crate::errors::internal)?;
                json!({"type": "NewCapture", "capture": capture, "width": width, "height": height})
            }
            Message::CaptureCopied { id, path } => {
                json!({"type": "CaptureCopied", "id": id, "path": path.to_string_lossy()})
            }
            Message::RegisterApi {
                name,
                presenting,
                supported,
                support_message,
            } => json!({
                "type": "RegisterAPI",
                "name": name,
                "presenting": presenting,
                "supported": supported,
                "support_message": support_message,
            }),
            Message::NewChild { pid, ident } => json!({"type": "NewChild", "pid": pid, "ident": ident}),
            Message::CaptureProgress(fraction) => json!({"type": "CaptureProgress", "fraction": fraction}),
            Message::CapturableWindowCount(count) => json!({"type": "CapturableWindowCount", "count": count}),
            Message::RequestShow => json!({"type": "RequestShow"}),
            _ => json!({"type": "Unknown"}),
        };
        Ok((fields.to_string(), PyBytes::new(py, &thumbnail)))
    }
}
