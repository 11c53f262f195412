#version 450
#extension GL_GOOGLE_include_directive : require

#include "copies.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 15) out;

layout(location = 0) in vec4 unused_color[];
layout(location = 1) in vec2 unused_uv[];
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
    for (int copy = 0; copy < COPIES; copy++) {
        for (int corner = 0; corner < 3; corner++) {
            gl_Position = vec4(CORNERS[corner], DEPTHS[copy], 1);
            color = COLORS[copy] / 255;
            uv = vec2(0);
            EmitVertex();
        }
        EndPrimitive();
    }
}
