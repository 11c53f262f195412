//! The page's files, which `build.rs` makes.

use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::Redirect;
use axum::routing::get;

use crate::state::ViewerState;

macro_rules! file {
    ($name:literal, $type:literal) => {
        get(async || {
            let text = include_str!(concat!(env!("OUT_DIR"), "/", $name));
            ([(CONTENT_TYPE, concat!($type, "; charset=utf-8"))], text)
        })
    };
}

pub(crate) fn routes() -> Router<Arc<ViewerState>> {
    Router::new()
        .route(
            "/{token}",
            get(async |uri: axum::http::Uri| Redirect::temporary(&format!("{}/", uri.path()))),
        )
        .route("/{token}/", file!("index.html", "text/html"))
        .route("/{token}/main.js", file!("main.js", "text/javascript"))
        .route("/{token}/main.css", file!("main.css", "text/css"))
}
