#version 460
#extension GL_GOOGLE_include_directive : require

// Writes a draw for each object that begins on the canvas, in the objects' order.

#include "gpu_driven.glsl"

layout(local_size_x = 32) in;

bool is_visible(uint object) {
    return pointers.scene.objects[object].bounds.x < 64.0;
}

void main() {
    uint own = gl_LocalInvocationIndex;
    uint place = 0;
    for (uint earlier = 0; earlier < own; earlier++) {
        place += uint(is_visible(earlier));
    }
    if (is_visible(own)) {
        pointers.visible.draws[place++] = uvec4(6, 1, 0, own);
    }
    if (own == gl_WorkGroupSize.x - 1) {
        pointers.counter.count = place;
    }
}
