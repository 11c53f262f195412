#version 450
#extension GL_ARB_gpu_shader_int64 : require

// Values of many types, around a barrier.

layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) buffer Results { int results[]; };

struct Pair { bool is_odd; mat3x2 frame; };
shared int neighbours[4];

void main() {
    int index = int(gl_GlobalInvocationID.y * 4u + gl_GlobalInvocationID.x);
    neighbours[gl_LocalInvocationIndex] = index;
    barrier();
    Pair pair = Pair(index % 2 == 1, mat3x2(index, 2, 3, 4, 5, 6));
    int64_t large = -5000000000l * neighbours[gl_LocalInvocationIndex ^ 1u];
    double third = double(index) / 3.0lf;
    results[index] = int(large / 1000000000l) + int(third) + int(pair.frame[2].y);
}
