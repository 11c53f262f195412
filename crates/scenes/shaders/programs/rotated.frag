#version 450

// As color.frag, but red becomes blue, green red and blue green.

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = color.gbra;
}
