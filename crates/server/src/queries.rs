//! The catalogue's queries.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;
use vkreel_api::{Effect, Entry};

use crate::failure::{Failure, off_thread};
use crate::state::ViewerState;

/// The frame that a request is about.
#[derive(Deserialize)]
pub(crate) struct FrameChoice {
    #[serde(default)]
    pub capture: usize,
    pub frame: Option<u64>,
}

pub(crate) fn is_offered(entry: &Entry) -> bool {
    entry.effect != Effect::UsesFiles
}

/// A query that has begun runs to its end even if the page has lost interest, since stopping it costs the replay.
pub(crate) async fn answer(
    State(state): State<Arc<ViewerState>>,
    Path((_token, name)): Path<(String, String)>,
    Query(choice): Query<FrameChoice>,
    Json(arguments): Json<Value>,
) -> Result<Response, Failure> {
    let entry = match Entry::named(&name) {
        Ok(entry) => entry,
        Err(error) => return Ok((StatusCode::NOT_FOUND, error.to_string()).into_response()),
    };
    if !is_offered(entry) {
        let cause = format!("the viewer does not offer {name}, which reads or writes files: use `vkreel inspect`");
        return Ok((StatusCode::FORBIDDEN, cause).into_response());
    }
    let json = off_thread(move || {
        let frame = state.capture(choice.capture)?.frame(choice.frame)?;
        let mut is_cancelled = state.cancellation();
        Ok(frame
            .call_until(entry.name, arguments, &mut is_cancelled)?
            .into_plain_json()?)
    });
    Ok(([(CONTENT_TYPE, "application/json")], json.await?).into_response())
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_offered_query_takes_a_path() {
        for entry in vkreel_api::catalogue().iter().filter(|entry| super::is_offered(entry)) {
            for argument in entry.arguments() {
                let is_path = |word| ["path", "file", "output", "folder", "directory", "gpu"].contains(&word);
                assert!(
                    !argument.name.split('_').any(is_path),
                    "{} takes {}",
                    entry.name,
                    argument.name
                );
            }
        }
    }
}
