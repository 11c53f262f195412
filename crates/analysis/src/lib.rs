//! Questions about frames.
