#version 460
#extension GL_GOOGLE_include_directive : require
#include "gallery_query.glsl"

layout(location = 0) flat in uint vertexResult;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(castRay(uint(gl_FragCoord.x) % LANE_COUNT), vertexResult, 0, 255) / 255.0;
}
