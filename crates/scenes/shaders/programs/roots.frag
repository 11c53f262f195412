#version 450

// A negative red gives NaN, and a green of 0 gives infinity.

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(sqrt(color.r), 1.0 / color.g, color.b, 1.0);
}

// Compile with --target-env vulkan1.0
