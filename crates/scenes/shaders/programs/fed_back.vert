#version 450

// As rectangle.vert. Each vertex also feeds the rectangle back, 32 pixels further down.

layout(push_constant) uniform Rectangle {
    vec4 bounds;
    vec4 color;
} rectangle;

layout(location = 0, xfb_buffer = 0, xfb_stride = 36, xfb_offset = 16) out vec4 color;
layout(location = 1) out vec2 uv;
layout(location = 2, xfb_buffer = 0, xfb_offset = 0) out vec4 lower_bounds;

void main() {
    int corner = 1 << gl_VertexIndex % 6;
    uv = vec2((corner & 0x2c) != 0, (corner & 0x32) != 0);
    color = rectangle.color;
    lower_bounds = rectangle.bounds + vec4(0, 32, 0, 0);
    gl_Position = vec4((rectangle.bounds.xy + uv * rectangle.bounds.zw) / 32.0 - 1.0, 0.5, 1.0);
}
