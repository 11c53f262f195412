//! What is open, and what the replays are doing.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::{Query, State};
use serde_json::{Map, Value, json};
use vkreel_api::{Capture, FrameRange, Result, catalogue};
use vkreel_platform::lock;

use crate::failure::{Failure, off_thread};
use crate::queries::{FrameChoice, is_offered};
use crate::state::ViewerState;

pub(crate) async fn describe(State(state): State<Arc<ViewerState>>) -> Result<Json<Value>, Failure> {
    let offered = catalogue().iter().filter(|entry| is_offered(entry));
    let queries: Map<_, _> = offered.map(|entry| (entry.name.to_owned(), json!(entry.gpu))).collect();
    let captures = off_thread(move || {
        state.captures[..state.opened]
            .iter()
            .map(describe_capture)
            .collect::<Result<Vec<_>>>()
    });
    Ok(Json(json!({"captures": captures.await?, "queries": queries})))
}

fn describe_capture(capture: &Capture) -> Result<Value> {
    Ok(json!({
        "name": capture.reader().path().file_name().unwrap_or_default().to_string_lossy(),
        "is_vma_recording": capture.is_vma_recording(),
        "default_frame": capture.frame(None)?.number(),
        "info": vkreel_api::info(capture.reader())?,
    }))
}

pub(crate) async fn activity(State(state): State<Arc<ViewerState>>) -> Json<Value> {
    let limitations: Vec<_> = state.captures.iter().flat_map(Capture::replay_limitations).collect();
    Json(json!({"activity": state.captures.iter().find_map(Capture::activity), "limitations": limitations}))
}

pub(crate) async fn thumbnails(
    State(state): State<Arc<ViewerState>>,
    Query(choice): Query<FrameChoice>,
    Json(wanted): Json<FrameRange>,
) -> Result<Json<Value>, Failure> {
    state.capture(choice.capture)?;
    let advance = move || lock(&state.thumbnails[choice.capture]).advance(wanted);
    Ok(Json(json!(off_thread(advance).await?)))
}

/// Ends the queries that are using the GPU or waiting for it.
pub(crate) async fn cancel(State(state): State<Arc<ViewerState>>) -> Json<Value> {
    state.cancellations.fetch_add(1, Ordering::Relaxed);
    Json(json!({}))
}
