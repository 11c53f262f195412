#version 460
#extension GL_ARB_gpu_shader_int64 : require

// Outputs that a double, or a float, cannot hold, and more than 64 words in one array.

layout(location = 0) in float start;

layout(location = 0) out double tenth;
layout(location = 1) out uint64_t tag;
layout(location = 2) out int64_t debt;
layout(location = 3) out vec4 many[17];

void main() {
    gl_Position = vec4(start, 0, 0, 1);
    tenth = 0.1lf;
    tag = 0x8000000000000001ul + gl_VertexIndex;
    debt = -0x4000000000000001l;
    for (int index = 0; index < 17; index++) {
        many[index] = vec4(index);
    }
}
