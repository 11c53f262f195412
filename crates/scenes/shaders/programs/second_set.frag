#version 450

layout(set = 1, binding = 0) uniform sampler2D image;

layout(location = 0) out vec4 target;

void main() {
    target = texture(image, vec2(0.5));
}
