#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require

// Compile with -DRED=0.2 -DWITH_GREEN

#ifndef RED
#define RED 1.0
#endif
#include "palette.glsl"

layout(binding = 0, std430) uniform Part {
    float amounts[2];
} parts[3];

layout(binding = 1) readonly buffer Extra {
    float unread;
} extras[2];

layout(binding = 2) readonly buffer Bonus {
    mat2 amounts;
} bonus;

layout(push_constant) uniform Rectangle {
    layout(offset = 28) float alpha;
} rectangle;

// Nothing is read from location 0.
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    mat2 extra = bonus.amounts;
    float blue = parts[0].amounts[0] + parts[1].amounts[1] + parts[2].amounts[1] + extra[0][1];
    target = vec4(RED, green(), blue / 255.0, rectangle.alpha * step(uv.x, 0.99));
}
