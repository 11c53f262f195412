#version 450

// Draws a rectangle, given in pixels of a 64 x 64 canvas, as six vertices with no buffer.

layout(push_constant) uniform Rectangle {
    vec4 bounds;
    vec4 color;
    float depth;
} rectangle;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main() {
    uv = CORNERS[gl_VertexIndex % 6];
    color = rectangle.color;
    vec2 pixel = rectangle.bounds.xy + uv * rectangle.bounds.zw;
    gl_Position = vec4(pixel / 32.0 - 1.0, rectangle.depth, 1.0);
}
