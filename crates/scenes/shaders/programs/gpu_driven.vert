#version 460
#extension GL_GOOGLE_include_directive : require

// Draws the rectangle of the object whose number is the instance.

#include "gpu_driven.glsl"

layout(location = 0) flat out uint object;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main() {
    object = gl_InstanceIndex;
    vec4 bounds = pointers.scene.objects[object].bounds;
    gl_Position = vec4((bounds.xy + CORNERS[gl_VertexIndex] * bounds.zw) / 32.0 - 1.0, 0.5, 1.0);
}
