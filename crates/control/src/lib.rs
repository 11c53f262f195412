//! RenderDoc's target control protocol and capture options.
