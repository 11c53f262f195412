//! Features of newer engines. Each test skips, with the reason printed, on a driver that lacks its feature.

use crate::support::*;

round_trips! {
    ray_queries: "ray-query",
    ray_pipelines: "ray-pipeline",
    mesh_shaders: "mesh-shader",
    shader_objects: "shader-objects",
    buffers_in_a_descriptor_buffer: "descriptor-buffer",
    textures_in_a_descriptor_buffer: "descriptor-buffer-textures",
    sparse_buffers: "sparse-buffer",
    sparse_images: "sparse-image",
    memory_shared_by_file_descriptor: "shared-memory",
    semaphores_shared_by_file_descriptor: "shared-semaphore",
}
