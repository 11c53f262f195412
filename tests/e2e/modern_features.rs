//! Features of newer engines. Each test skips on a driver that lacks its feature.

use vkreel_schema::Command;

use crate::support::*;

/// Asserts that the whole run verifies, and frame 2 alone: cut from it, and taken from the running program.
#[track_caller]
fn whole_and_in_part(program: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new().round_trip(program)?;
    sandbox.vkreel("trim test.reel --frames 2 -o cut.reel").succeeds();
    sandbox.capture("--frames 2", program).succeeds();
    for file in ["cut.reel", REEL] {
        sandbox.verify(file);
    }
    Some(sandbox)
}

macro_rules! features {
    ($($test:ident: $program:literal,)*) => {$(
        #[test]
        fn $test() {
            whole_and_in_part($program);
        }
    )*};
}

features! {
    addresses_in_exportable_memory: "device-addresses --exportable true",
    ray_queries: "ray-query",
    refitted_structures: "ray-query --refit true",
    ray_pipelines: "ray-pipeline",
    refitted_structures_in_a_pipeline: "ray-pipeline --refit true",
    mesh_shaders: "mesh-shader",
    shader_objects: "shader-objects",
    buffers_in_a_descriptor_buffer: "descriptor-buffer",
    textures_in_a_descriptor_buffer: "descriptor-buffer-textures",
    descriptors_copied_to_a_descriptor_buffer: "descriptor-buffer-copied",
    descriptor_heaps: "descriptor-heap",
    descriptor_heaps_in_device_memory: "descriptor-heap --staged true",
    descriptor_heaps_that_shaders_index: "descriptor-heap-indexed",
    generated_draws: "generated-draws",
    generated_draws_that_are_prepared: "generated-draws --prepare true",
    generated_counts_of_draws: "generated-counts",
    generated_dispatches_of_shader_objects: "generated-shaders",
    generated_dispatches: "generated-dispatch",
    host_image_copies: "host-image-copy",
    images_read_by_the_host: "host-image-read",
    sparse_images: "sparse-image",
    memory_shared_by_file_descriptor: "shared-memory",
    semaphores_shared_by_file_descriptor: "shared-semaphore",
}

#[test]
fn verify_catches_a_change_in_what_only_the_host_reads() {
    let Some(sandbox) = Sandbox::new().round_trip("host-image-read") else {
        return;
    };
    sandbox.drop_last_command("edited.reel", Command::CmdClearColorImage);
    sandbox
        .vkreel("replay edited.reel --verify")
        .exits(1)
        .says("what the host read");
}

#[test]
fn a_hidden_extension_is_not_offered() {
    if Sandbox::new().native("push-descriptors").unless_unsupported().is_some() {
        let hiding = |name| Sandbox::new().capture(&format!("--hide-extension {name}"), "push-descriptors");
        hiding("vk_khr_push_descriptor").exits(77);
        hiding("VK_KHR_ray_query").succeeds();
        hiding("VK_KHR_push_descriptors")
            .exits(2)
            .says("no device extension of this name");
    }
}
