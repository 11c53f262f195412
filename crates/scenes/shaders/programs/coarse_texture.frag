#version 450

// As texture.frag, with coordinates that a phone keeps in 16 bits.

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    mediump vec2 coordinates = uv;
    target = color * texture(image, coordinates);
}

// Compile with --target-env vulkan1.0
