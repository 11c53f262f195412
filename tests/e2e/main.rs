//! Tests that drive the `vkreel` command as a user does.
#![allow(unsafe_code, clippy::unwrap_used)]

mod support;
