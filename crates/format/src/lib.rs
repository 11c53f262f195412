//! The .reel container.
