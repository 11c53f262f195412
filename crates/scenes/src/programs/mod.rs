//! Small Vulkan programs with known right answers.
//!
//! Each prints what it computed, the same on every run, and fails where that is not the answer worked out by hand.
//! One that makes raw Vulkan calls is an `unsafe fn` throughout: what it must uphold is Vulkan's valid usage, and the
//! tests check that by running it under the validation layer.
#![allow(unsafe_op_in_unsafe_fn)]

mod addresses;
mod allocations;
mod assumptions;
mod attachments;
mod basics;
mod carried;
mod command_buffers;
mod configured;
mod contents;
mod copied_descriptors;
mod debugged;
mod descriptors;
mod devices;
mod draws;
mod explained;
mod extensions;
mod fragments;
mod gallery;
mod gallery_structures;
mod generated;
mod gpu_driven;
mod heaps;
mod host_images;
mod ignored;
mod inspected;
mod interrupted;
mod lifetimes;
mod linking;
mod load;
mod mapped;
mod on_demand;
mod planted;
mod processes;
mod ray_stripes;
mod rays;
mod results;
mod secrets;
mod sharing;
mod spanning;
mod sparse;
mod stages;
mod support;
mod synchronization;
mod transfers;
mod vertices;
mod windows;

use std::process::ExitCode;

use crate::kit::Unsupported;
use support::Args;
pub use support::hash;

/// The exit status of a program that needs something which the driver lacks.
pub const UNSUPPORTED_STATUS: u8 = 77;

type Program = unsafe fn(&Args) -> anyhow::Result<()>;

const PROGRAMS: &[(&str, Program)] = &[
    ("abandoned-recording", command_buffers::abandoned_recording),
    ("aliased-buffers", mapped::aliased_buffers),
    ("assumed-extension", assumptions::assumed_extension),
    ("bindless-compute", descriptors::bindless_compute),
    ("carried-signals", synchronization::carried_signals),
    ("change-directory", processes::change_directory),
    ("compile-required", lifetimes::compile_required),
    ("compressed-mips", contents::compressed_mips),
    ("compute", basics::compute),
    ("compute-queue", devices::compute_queue),
    ("conditional-rendering", extensions::conditional_rendering),
    ("configured-shaders", configured::configured_shaders),
    ("counted-condition", interrupted::counted_condition),
    ("counter-in-flight", results::counter_in_flight),
    ("dead-descriptors", descriptors::dead_descriptors),
    ("debugged-shaders", debugged::debugged_shaders),
    ("demo", basics::demo),
    ("depth-without-stencil", ignored::depth_without_stencil),
    ("descriptor-buffer", extensions::descriptor_buffer),
    ("descriptor-buffer-copied", copied_descriptors::descriptor_buffer_copied),
    ("descriptor-buffer-textures", extensions::descriptor_buffer_textures),
    ("descriptor-heap", heaps::descriptor_heap),
    ("descriptor-heap-indexed", heaps::descriptor_heap_indexed),
    ("descriptor-overflow", descriptors::descriptor_overflow),
    ("device-addresses", addresses::device_addresses),
    ("diagnosed-faults", explained::diagnosed_faults),
    ("direct-driver", processes::direct_driver),
    ("dynamic-blending", ignored::dynamic_blending),
    ("dynamic-discard", ignored::dynamic_discard),
    ("earlier-queries", spanning::earlier_queries),
    ("early-destruction", lifetimes::early_destruction),
    ("fence-polls", synchronization::fence_polls),
    ("first-layer", attachments::first_layer),
    ("fork-and-draw", processes::fork_and_draw),
    ("fork-and-exit", processes::fork_and_exit),
    ("frames-in-flight", mapped::frames_in_flight),
    ("generated-counts", generated::generated_counts),
    ("generated-dispatch", generated::generated_dispatch),
    ("generated-draws", generated::generated_draws),
    ("generated-shaders", generated::generated_shaders),
    ("geometry-streams", vertices::geometry_streams),
    ("gpu-dependent", configured::gpu_dependent),
    ("gallery", gallery::gallery),
    ("gpu-driven", gpu_driven::gpu_driven),
    ("growing-samples", carried::growing_samples),
    ("handle-churn", lifetimes::handle_churn),
    ("hidden-samples", interrupted::hidden_samples),
    ("host-image-copy", host_images::host_image_copy),
    ("host-image-read", host_images::host_image_read),
    ("host-pointer", mapped::host_pointer),
    ("host-uploads", host_images::host_uploads),
    ("image-on-other-queue", carried::image_on_other_queue),
    ("immutable-sampler", ignored::immutable_sampler),
    ("in-application", on_demand::in_application),
    ("indirect-draws", draws::indirect_draws),
    ("inherited-memory", spanning::inherited_memory),
    ("inline-shaders", ignored::inline_shaders),
    ("inline-uniforms", descriptors::inline_uniforms),
    ("invalid-calls", on_demand::invalid_calls),
    ("junk-inheritance", ignored::junk_inheritance),
    ("junk-library-formats", ignored::junk_library_formats),
    ("junk-queue-families", ignored::junk_queue_families),
    ("junk-unused-state", ignored::junk_unused_state),
    ("known-allocations", allocations::known_allocations),
    ("labelled-meshes", inspected::labelled_meshes),
    ("labelled-queue", transfers::labelled_queue),
    ("late-acquires", spanning::late_acquires),
    ("late-host-write", mapped::late_host_write),
    ("load", load::load),
    ("look-ups", fragments::look_ups),
    ("mapped-image", mapped::mapped_image),
    ("mapped-in-flight", results::mapped_in_flight),
    ("mesh-shader", extensions::mesh_shader),
    ("multisampled-depth", contents::multisampled_depth),
    ("multiview", extensions::multiview),
    ("no-attachments", fragments::no_attachments),
    ("no-frames", devices::no_frames),
    ("noise", basics::noise),
    ("overrun", on_demand::overrun),
    ("paced", on_demand::paced),
    ("partial-flush", mapped::partial_flush),
    ("planted", planted::planted),
    ("pointer-walk", addresses::pointer_walk),
    ("polling", synchronization::polling),
    ("preinitialized-images", spanning::preinitialized_images),
    ("push-descriptors", descriptors::push_descriptors),
    ("queries", draws::queries),
    ("queue-handover", synchronization::queue_handover),
    ("queues-out-of-order", synchronization::queues_out_of_order),
    ("racing-writer", results::racing_writer),
    ("ray-pipeline", rays::ray_pipeline),
    ("ray-query", rays::ray_query),
    ("ray-relay", stages::ray_relay),
    ("ray-stripes", ray_stripes::ray_stripes),
    ("rectangles", basics::rectangles),
    ("relayed-timestamp", transfers::relayed_timestamp),
    ("rerecorded-buffer", command_buffers::rerecorded_buffer),
    ("reset-counter", results::reset_counter),
    ("resolved-input", interrupted::resolved_input),
    ("result-beside-writes", results::result_beside_writes),
    ("reused-image-memory", results::reused_image_memory),
    ("rewritten-word", mapped::rewritten_word),
    ("secondaries", command_buffers::secondaries),
    ("secrets", secrets::secrets),
    ("shader-cache", assumptions::shader_cache),
    ("shader-objects", extensions::shader_objects),
    ("shared-memory", sharing::shared_memory),
    ("shared-page", mapped::shared_page),
    ("shared-semaphore", sharing::shared_semaphore),
    ("short-buffers", vertices::short_buffers),
    ("short-lived-device", devices::short_lived_device),
    ("short-mappings", mapped::short_mappings),
    ("signal-after-frame", carried::signal_after_frame),
    ("sparse-buffer", sparse::sparse_buffer),
    ("sparse-image", sparse::sparse_image),
    ("spinning-host", results::spinning_host),
    ("split-barriers", spanning::split_barriers),
    ("stacked-quads", explained::stacked_quads),
    ("staged-vertices", vertices::staged_vertices),
    ("start-child", processes::start_child),
    ("stencil-only", contents::stencil_only),
    ("sub-draws", fragments::sub_draws),
    ("subpasses", draws::subpasses),
    ("suspended-rendering", command_buffers::suspended_rendering),
    ("swapchain", windows::swapchain),
    ("swapped-locations", attachments::swapped_locations),
    ("template-layout", descriptors::template_layout),
    ("template-strides", descriptors::template_strides),
    ("texel-formats", inspected::texel_formats),
    ("tiled-meshes", stages::tiled_meshes),
    ("timestamp-among-results", results::timestamp_among_results),
    ("transform-feedback", interrupted::transform_feedback),
    ("twin-samplers", lifetimes::twin_samplers),
    ("two-devices", devices::two_devices),
    ("unmap-race", mapped::unmap_race),
    ("unnumbered-primitives", fragments::unnumbered_primitives),
    ("unstored-subpass", attachments::unstored_subpass),
    ("unused-slot", attachments::unused_slot),
    ("vanishing-draws", explained::vanishing_draws),
    ("wait-before-submit", synchronization::wait_before_submit),
    ("wide-vertices", vertices::wide_vertices),
];

/// Runs the program that the first argument names, with the rest as its options.
pub fn main(mut arguments: impl Iterator<Item = String>) -> ExitCode {
    let wanted = arguments.next().unwrap_or_default();
    let Some((name, program)) = PROGRAMS.iter().find(|(name, _)| *name == wanted) else {
        eprintln!("usage: vkreel-test-program NAME [--OPTION VALUE]...\n\nNAME is one of:");
        PROGRAMS.iter().for_each(|(name, _)| eprintln!("  {name}"));
        return ExitCode::from(2);
    };
    // SAFETY: the programs keep to Vulkan's valid usage.
    let Err(error) = (unsafe { program(&Args(arguments.collect())) }) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{name}: {error:#}");
    ExitCode::from(if error.is::<Unsupported>() {
        UNSUPPORTED_STATUS
    } else {
        1
    })
}
