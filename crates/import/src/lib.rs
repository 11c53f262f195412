//! Readers for RenderDoc and GFXReconstruct captures.
