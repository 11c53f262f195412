#version 450

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = color * texture(image, uv);
}
