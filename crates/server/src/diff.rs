//! The differences between two frames.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use vkreel_api::compare::{Diff, DiffOptions, diff};
use vkreel_api::{FrameRange, own_command};

use crate::failure::{Failure, off_thread};
use crate::queries::FrameChoice;
use crate::state::ViewerState;

#[derive(Deserialize)]
pub(crate) struct Question {
    sides: [FrameChoice; 2],
    /// Whether to replay both, for the first result that differs.
    outputs: bool,
}

pub(crate) async fn answer(
    State(state): State<Arc<ViewerState>>,
    Json(question): Json<Question>,
) -> Result<Json<Diff>, Failure> {
    let compare = move || {
        let [first, second] = &question.sides;
        let captures = [state.capture(first.capture)?, state.capture(second.capture)?];
        let frames = [captures[0].frame(first.frame)?, captures[1].frame(second.frame)?];
        let options = DiffOptions {
            frames: frames.map(|frame| Some(FrameRange::single(frame.number()))),
            worker: question.outputs.then(own_command),
            gpus: captures.map(|capture| capture.options().replay.gpu.clone()),
            alignment: !question.outputs,
            ..DiffOptions::default()
        };
        let is_cancelled = state.cancellation();
        Ok(diff(captures[0].reader(), captures[1].reader(), &options, &mut |_| {
            !is_cancelled()
        })?)
    };
    Ok(Json(off_thread(compare).await?))
}
