//! SPIR-V reflection, translation and instrumentation.
