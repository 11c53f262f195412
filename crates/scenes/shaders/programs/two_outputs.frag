#version 450

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out uvec4 numbers;
layout(location = 1) out vec4 target;

void main() {
    numbers = uvec4(color * vec4(1, 2, 3, 4));
    target = color;
}
