//! Tests that drive the `vkreel` command as a user does.
