//! Errors, as the page hears of them.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use vkreel_api::{Error, QueryError, Result};

/// Why a request that was let in has no answer.
pub(crate) struct Failure(Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    /// The status is 200, with the kind in a header. A browser logs any other status as a fault of the page, and
    /// "this draw has no fragment shader" is an answer.
    fn into_response(self) -> Response {
        let (kind, event_id) = match &self.0 {
            Error::Query(QueryError::Crashed { event_id, .. }) => ("crashed", *event_id),
            Error::Query(QueryError::Cancelled) => ("cancelled", None),
            error if error.is_usage() => ("usage", None),
            _ => ("unavailable", None),
        };
        let body = json!({"error": self.0.to_string(), "kind": kind, "event_id": event_id});
        (StatusCode::OK, [("vkreel-error", kind)], Json(body)).into_response()
    }
}

/// Runs `work` on a thread of its own, so that a slow answer holds up no other.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Failure> {
    let outcome = tokio::task::spawn_blocking(work).await;
    Ok(outcome.map_err(|panic| Error::Unavailable(format!("a fault in vkreel: {panic}")))??)
}
