#version 450

// Places a mesh, given in pixels of a 64 x 64 canvas, by a uniform block and a specialisation constant.

layout(constant_id = 7) const float SCALE = 1.0;

struct Paint {
    vec3 tint;
    int layer;
};

layout(binding = 0) uniform Placement {
    mat4 transform;
    Paint paints[2];
} placement;

layout(location = 0) in vec2 texcoord;
layout(location = 1) in vec3 position;
layout(location = 2) in vec4 normal;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
    uv = texcoord;
    color = vec4(placement.paints[1].tint * normal.z, 1.0);
    vec4 pixel = placement.transform * vec4(position * SCALE, 1.0);
    gl_Position = vec4(pixel.xy / 32.0 - 1.0, pixel.z, 1.0);
}
