//! Decides which requests are let in.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::state::ViewerState;

/// The page runs no script but its own and talks to nobody else. The shader editor writes its own styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; \
    img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub(crate) async fn admit(State(state): State<Arc<ViewerState>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers(), request.uri().path(), &state.token) {
        Some(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(headers: &HeaderMap, path: &str, token: &str) -> Option<&'static str> {
    // Any port will do, since a tunnel's near end may have another.
    let is_loopback = |host: &Authority| {
        ["127.0.0.1", "localhost", "[::1]"]
            .iter()
            .any(|name| host.host().eq_ignore_ascii_case(name))
    };
    let host = headers
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let Some(host) = host.filter(is_loopback) else {
        return Some("The viewer answers only at 127.0.0.1 or localhost. From another machine, use an SSH tunnel.\n");
    };
    if headers
        .get(header::ORIGIN)
        .is_some_and(|origin| *origin != format!("http://{host}"))
    {
        return Some("The viewer answers only its own page.\n");
    }
    let given = path.split('/').nth(1).unwrap_or_default();
    // Every byte is compared, so that the time taken tells nothing.
    let difference = given.bytes().zip(token.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    (given.len() != token.len() || difference != 0)
        .then_some("The token is missing or wrong. Open the whole address that `vkreel view` printed.\n")
}
