#version 450

layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = subpassLoad(earlier).bgra;
}
