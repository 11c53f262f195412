//! The differences between two frames.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use vkreel_api::compare::{Diff, DiffOptions, diff};
use vkreel_api::{FrameRange, own_command};

use crate::queries::Subject;
use crate::{Failure, Shared, off_thread};

#[derive(Deserialize)]
pub(crate) struct Question {
    sides: [Subject; 2],
    /// Whether to replay both, for the first result that differs.
    outputs: bool,
}

pub(crate) async fn answer(
    State(shared): State<Arc<Shared>>,
    Json(question): Json<Question>,
) -> Result<Json<Diff>, Failure> {
    let compare = move || {
        let [first, second] = &question.sides;
        let captures = [shared.capture(first.capture)?, shared.capture(second.capture)?];
        let frames = [captures[0].frame(first.frame)?, captures[1].frame(second.frame)?];
        let options = DiffOptions {
            frames: frames.map(|frame| Some(FrameRange::single(frame.number()))),
            worker: question.outputs.then(own_command),
            gpus: captures.map(|capture| capture.options().replay.gpu.clone()),
            alignment: !question.outputs,
            ..DiffOptions::default()
        };
        let cancellations = || shared.cancellations.load(Ordering::Relaxed);
        let before = cancellations();
        Ok(diff(captures[0].reader(), captures[1].reader(), &options, &mut |_| {
            cancellations() == before
        })?)
    };
    Ok(Json(off_thread(compare).await?))
}
