#version 450

// As rectangle.vert, with a rectangle for each instance in a vertex buffer.

layout(location = 0) in vec4 bounds;
layout(location = 1) in vec4 fill;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
    int corner = 1 << gl_VertexIndex % 6;
    uv = vec2((corner & 0x2c) != 0, (corner & 0x32) != 0);
    color = fill;
    gl_Position = vec4((bounds.xy + uv * bounds.zw) / 32.0 - 1.0, 0.5, 1.0);
}
