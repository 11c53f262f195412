#version 460
#extension GL_GOOGLE_include_directive : require
#include "gallery_query.glsl"

// A triangle over the whole target. Each vertex casts the ray of the lane with its number.

layout(location = 0) flat out uint vertexResult;

void main() {
    vertexResult = castRay(uint(gl_VertexIndex));
    gl_Position = vec4(4.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0, 0.5, 1.0);
}
