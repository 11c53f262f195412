#version 460
#extension GL_GOOGLE_include_directive : require
#include "gallery_query.glsl"

layout(local_size_x = 4) in;
layout(binding = 1) writeonly buffer Output { uint words[]; } result;

void main() {
    result.words[gl_GlobalInvocationID.x] = castRay(gl_GlobalInvocationID.x);
}
