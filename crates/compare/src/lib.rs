//! Finds what differs between captures, drivers and pictures.
