//! The public library: launch, open and the query catalogue.
