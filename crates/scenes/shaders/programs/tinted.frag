#version 450

layout(binding = 0) uniform Tints { vec4 used; vec4 spare; } tints;

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = color * tints.used;
}

// Compile with --target-env vulkan1.0
