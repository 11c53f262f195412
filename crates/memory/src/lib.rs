//! Memory reports and allocation replay.
