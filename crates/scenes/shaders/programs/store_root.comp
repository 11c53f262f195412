#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform writeonly image2D image;
layout(push_constant) uniform Push { float square; } push;

void main() {
    imageStore(image, ivec2(gl_GlobalInvocationID.xy), vec4(sqrt(push.square)));
}

// Compile with --target-env vulkan1.0
