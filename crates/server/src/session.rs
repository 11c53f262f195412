//! What is open, and what the replays are doing.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use axum::Json;
use axum::extract::{Query, State};
use serde_json::{Map, Value, json};
use vkreel_api::{Capture, FrameRange, Result, catalogue};

use crate::queries::{Subject, is_offered};
use crate::{Failure, Shared, off_thread};

pub(crate) async fn describe(State(shared): State<Arc<Shared>>) -> Result<Json<Value>, Failure> {
    let offered = catalogue().iter().filter(|entry| is_offered(entry));
    let queries: Map<_, _> = offered.map(|entry| (entry.name.to_owned(), json!(entry.gpu))).collect();
    let captures = off_thread(move || {
        shared.captures[..shared.opened]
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

pub(crate) async fn activity(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let limitations: Vec<_> = shared.captures.iter().flat_map(Capture::replay_limitations).collect();
    Json(json!({"activity": shared.captures.iter().find_map(Capture::activity), "limitations": limitations}))
}

pub(crate) async fn thumbnails(
    State(shared): State<Arc<Shared>>,
    Query(subject): Query<Subject>,
    Json(wanted): Json<FrameRange>,
) -> Result<Json<Value>, Failure> {
    shared.capture(subject.capture)?;
    let advance = move || {
        shared.thumbnails[subject.capture]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .advance(wanted)
    };
    Ok(Json(json!(off_thread(advance).await?)))
}

/// Ends the queries that are using the GPU or waiting for it.
pub(crate) async fn cancel(State(shared): State<Arc<Shared>>) -> Json<Value> {
    shared.cancellations.fetch_add(1, Ordering::Relaxed);
    Json(json!({}))
}
