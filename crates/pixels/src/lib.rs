//! Texel formats and image files.
